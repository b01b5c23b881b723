//! Bare `floppy`.

use std::fmt;

use floppy_lint::{Printer, Severity};
use floppy_model::{Thousands, clip, count};
use floppy_repo::Origin;
use floppy_report::Verdict;
use serde::Serialize;

use crate::pending::Inbox;
use crate::{Failure, Outcome, Session};

/// How the memory is, and what to run next.
#[derive(Debug, Serialize)]
pub struct Overview {
    memory: String,
    origin: Origin,
    notes: usize,
    errors: usize,
    warnings: usize,
    /// How many changes wait for approval.
    inbox: usize,
    next: String,
    #[serde(skip)]
    lines: Vec<String>,
}

/// Looks the memory over.
pub fn overview(session: &Session) -> Result<Overview, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    site.require_router(memory)?;
    session.notice_passed_over(session.workspace()?);
    let findings = session.findings(site, &snapshot);
    let inbox = Inbox::of(site).ids().len();
    let verdict = Verdict::new(memory, &findings, inbox);
    let mut lines = vec![format!("Notes   {}, {}", Thousands(findings.notes()), verdict.size())];
    if let Some(router) = verdict.router() {
        lines.push(format!("Router  {router}"));
    }
    lines.push(format!("Lint    {}", findings.tally()));
    for finding in verdict.worst() {
        lines.push(format!("        {}", clip(&Printer::new().line(finding), 240)));
    }
    if inbox > 0 {
        lines.push(format!("Inbox   {}", count(inbox, "change")));
    }
    Ok(Overview {
        memory: site.dir().display().to_string(),
        origin: site.origin(),
        notes: findings.notes(),
        errors: findings.count(Severity::Error),
        warnings: findings.count(Severity::Warning),
        inbox,
        next: session.command(&verdict.next()),
        lines,
    })
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.origin {
            Origin::Floppy => "A floppy memory",
            Origin::AutoMemory => "Claude Code's auto-memory",
            _ => "A plain folder",
        };
        writeln!(
            f,
            "{kind} of {} at {}\n{}\nNext    {}",
            count(self.notes, "note"),
            self.memory,
            self.lines.join("\n"),
            self.next
        )
    }
}

impl Outcome for Overview {}

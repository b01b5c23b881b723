//! Bare `floppy`.

use std::fmt;

use floppy_index::Load;
use floppy_lint::{Diagnostic, Printer, Severity};
use floppy_model::{Thousands, clip, count};
use floppy_quota::{Fill, Quota, Usage};
use floppy_repo::Origin;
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
    let chars = Usage::of(memory).chars(None);
    let size = match Quota::of(memory).and_then(|quota| quota.chars_max(None)) {
        Some(cap) => Fill::new(chars, cap).to_string(),
        None => Thousands(chars).to_string(),
    };
    let mut lines = vec![format!("Notes   {}, {size} characters", Thousands(findings.notes()))];
    if let Some(router) = memory.router() {
        let chars_max = memory.config().index_chars_max();
        let load = Load::by_host(router.as_str());
        let mut line = format!(
            "Router  {} lines, {} characters",
            Fill::new(load.lines, Load::LINES_MAX),
            Fill::new(load.chars, chars_max)
        );
        if load.units > load.chars {
            line += &format!(", {} UTF-16 units", Fill::new(load.units, Load::UNITS_MAX));
        }
        lines.push(line);
    }
    lines.push(format!("Lint    {}", findings.tally()));
    let firsts: Vec<&Diagnostic> = findings.kinds().map(|kind| &kind[0]).collect();
    let errors = firsts.iter().filter(|first| first.severity() == Severity::Error).count();
    for first in firsts.iter().take(errors.clamp(1, 3)) {
        lines.push(format!("        {}", clip(&Printer::new().line(first), 240)));
    }
    let inbox = Inbox::of(site).ids().len();
    if inbox > 0 {
        lines.push(format!("Inbox   {}", count(inbox, "change")));
    }
    let next = match firsts.first() {
        // A finding whose help is one command needs no detour through `lint`.
        Some(first) => first.command().unwrap_or("lint"),
        None if inbox > 0 => "inbox",
        None if findings.notes() == 0 => "add SLUG -d \"one fact\"",
        None => "start",
    };
    Ok(Overview {
        memory: site.dir().display().to_string(),
        origin: site.origin(),
        notes: findings.notes(),
        errors: findings.count(Severity::Error),
        warnings: findings.count(Severity::Warning),
        inbox,
        next: session.command(next),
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

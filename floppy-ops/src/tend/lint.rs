//! `lint`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use floppy_gate::Comparison;
use floppy_lint::{Findings, Linter, Printer};
use floppy_model::{Location, RelPath, clip, count};
use floppy_repo::{PassedOver, Site};
use serde::Serialize;

use crate::refusal::exposure_hint;
use crate::{Failure, Outcome, Session, Written, safe_text};

/// How findings are written.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// For a person or an agent.
    Text {
        /// With ANSI colours.
        color: bool,
        /// Every finding, however many there are of one kind.
        all: bool,
    },
    /// As GitHub workflow commands.
    Github,
    /// As SARIF.
    Sarif,
}

/// What `lint` found.
#[derive(Serialize)]
pub struct Linted<'a> {
    /// The findings.
    #[serde(flatten)]
    pub findings: Findings,
    /// What `--fix` did before they were gathered.
    pub fixed: Option<Fixed>,
    /// How many findings `--since` or `--staged` left out, because they were there before.
    earlier: Option<usize>,
    passed_over: PassedOver,
    #[serde(skip)]
    site: &'a Site,
}

/// Checks the memory.
pub fn lint(session: &Session) -> Result<Linted<'_>, Failure> {
    let findings = session.site()?.lint(&*session.snapshot()?, Linter::new())?;
    Linted::new(session, findings)
}

/// Checks only what has changed since a revision, by the rule that gates a commit.
pub fn since<'a>(session: &'a Session, revision: &str) -> Result<Linted<'a>, Failure> {
    let comparison = session.site()?.lint_since(&*session.snapshot()?, revision, Linter::new())?;
    Linted::of_change(session, comparison, revision)
}

/// Checks only what the staged changes bring, by the bytes that `git commit` would commit.
pub fn staged(session: &Session) -> Result<Linted<'_>, Failure> {
    let on_disk = session.snapshot()?;
    let comparison = session.site()?.lint_staged(&on_disk, Linter::new(), exposure_hint)?;
    Linted::of_change(session, comparison, "HEAD")
}

/// The repairs that were made.
#[derive(Debug, Serialize)]
pub struct Fixed {
    #[serde(flatten)]
    written: Written,
    repairs: BTreeMap<&'static str, usize>,
    /// The files whose repair would cross a ceiling.
    held_back: Vec<RelPath>,
    /// Those whose repair would bring more errors than it mends.
    spared: Vec<RelPath>,
}

/// Makes every repair that it can, then checks what is left.
pub fn fix(session: &Session, allow_unsafe: bool) -> Result<Linted<'_>, Failure> {
    let site = session.site()?;
    let transaction = session.begin()?;
    let linter = site.with_lint_levels(Linter::new())?;
    let snapshot = transaction.snapshot();
    site.require_router(snapshot.memory())?;
    let surroundings = site.surroundings(&snapshot);
    let repairs = if site.files_notes() {
        linter.fix(snapshot.memory(), &site.surroundings(&snapshot).filing_notes(), allow_unsafe)
    } else {
        linter.fix(snapshot.memory(), &surroundings, allow_unsafe)
    };
    let written = transaction.commit(&repairs.plan, "lint --fix")?;

    if written.is_waiting() {
        let findings = linter.check(snapshot.memory(), &surroundings);
        let fixed =
            Fixed { written, repairs: BTreeMap::new(), held_back: Vec::new(), spared: Vec::new() };
        return Ok(Linted { fixed: Some(fixed), ..Linted::new(session, findings)? });
    }
    let after = snapshot.memory().after(&repairs.plan);
    if allow_unsafe {
        session.notice_lost_rules(snapshot.memory(), &after);
    }
    let findings = linter.check(&after, &surroundings);
    let held_back = repairs.held_back.into_iter().collect();
    let spared = repairs.spared.into_iter().collect();
    let fixed = Fixed { written, repairs: repairs.made, held_back, spared };
    Ok(Linted { fixed: Some(fixed), ..Linted::new(session, findings)? })
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.written)?;
        for (rule, made) in &self.repairs {
            writeln!(f, "{rule}: {}", count(*made, "repair"))?;
        }
        if !self.held_back.is_empty() {
            let files = count(self.held_back.len(), "file");
            writeln!(
                f,
                "Repairs to {files} would cross a ceiling: `--unsafe-fixes` splits a full index, and `floppy consolidate` makes room for notes."
            )?;
        }
        if !self.spared.is_empty() {
            let names: Vec<&str> = self.spared.iter().map(RelPath::as_str).collect();
            writeln!(
                f,
                "Left as they are, since a repair would bring to light errors that `--unsafe-fixes` or a person must mend: {}",
                clip(&names.join(", "), 300)
            )?;
        }
        writeln!(f)
    }
}

impl<'a> Linted<'a> {
    fn new(session: &'a Session, findings: Findings) -> Result<Self, Failure> {
        let workspace = session.workspace()?;
        let site = workspace.site();
        session.notice_heat_problems(site);
        session.notice_passed_over(workspace);
        let passed_over = match session.past() {
            Some(_) => PassedOver::default(),
            None => workspace.listing().passed_over().clone(),
        };
        Ok(Self { findings, fixed: None, earlier: None, passed_over, site })
    }

    /// What the memory has that it did not have at `revision`.
    fn of_change(
        session: &'a Session,
        comparison: Comparison,
        revision: &str,
    ) -> Result<Self, Failure> {
        let Comparison { brought, earlier, .. } = comparison;
        if earlier > 0 {
            let findings = count(earlier, "finding");
            session.notice(format!("left out: {findings} that {revision} had too"));
        }
        Ok(Self { earlier: Some(earlier), ..Self::new(session, brought)? })
    }

    /// The findings in `format`. Nothing in them needs masking.
    pub fn render(&self, format: Format) -> String {
        let site = self.site;
        let in_repository = |location: &Location| {
            // GitHub cannot show a finding in a file that is named through a symlink.
            let named = site.path_of(location);
            let paths = [floppy_repo::real_path(&named), named];
            match paths.iter().find_map(|path| RelPath::below(site.project().root(), path)) {
                Some(path) => path.to_string(),
                None => location.to_string(),
            }
        };
        let for_reader = |location: &Location| {
            let path = site.display(location);
            // A long path before every finding would hide the finding.
            let is_far = site.layout().is_plain() && Path::new(&path).is_absolute();
            if is_far { location.to_string() } else { path }
        };
        match format {
            Format::Text { color, all } => {
                let printer = Printer::new().with_paths(for_reader).with_color(color);
                let fixed = self.fixed.as_ref().map(safe_text).unwrap_or_default();
                fixed + &printer.with_folding(!all).text(&self.findings)
            }
            Format::Github => Printer::new().with_paths(in_repository).github(&self.findings),
            Format::Sarif => {
                Printer::new().with_paths(in_repository).sarif(&self.findings, &Linter::new())
            }
        }
    }
}

impl fmt::Display for Linted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Format::Text { color: false, all: false }))
    }
}

impl Outcome for Linted<'_> {
    fn failed(&self) -> bool {
        self.findings.failed() || self.fixed.as_ref().is_some_and(|fixed| fixed.written.failed())
    }
}

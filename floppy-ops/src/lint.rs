//! `lint`.

use std::collections::BTreeMap;
use std::fmt;

use floppy_lint::{Findings, Levels, Linter, Printer, Surroundings};
use floppy_model::{Location, Memory, ROUTER_FILE, RelPath, Text, count};
use floppy_repo::{Error, ExposureKind, Site, StatusFile};
use serde::Serialize;

use crate::{Failure, FailureKind, Outcome, Session, Written, safe_text, wrap};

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
    #[serde(skip)]
    site: &'a Site,
}

/// Checks the memory.
pub fn lint(session: &Session) -> Result<Linted<'_>, Failure> {
    let (site, memory) = session.load()?;
    require_router(site, &memory)?;
    Ok(Linted {
        findings: linter(site)?.check(&memory, &surroundings(session, site)),
        fixed: None,
        earlier: None,
        site,
    })
}

/// Checks only what has changed since a revision, by the rule that gates a commit.
pub fn since<'a>(session: &'a Session, revision: &str) -> Result<Linted<'a>, Failure> {
    let (site, now) = session.load()?;
    require_router(site, &now)?;
    let (linter, holders) = (linter(site)?, site.holders());
    let findings = linter.check(&now, &surroundings(session, site));
    // Before the first commit everything is new, and a pre-commit hook must work then too.
    let past = if revision == "HEAD" { site.committed(&holders) } else { site.past(revision) }?;
    // A scope with no history is not part of the change.
    let memory = wrap::with_unheld(&past.memory, &now, &holders);
    let before = linter.check(&memory, &surroundings_with(session, site, &past.statuses));
    Ok(Linted::brought(session, site, &findings, &before, revision))
}

/// Checks only what the staged changes bring, by the bytes that `git commit` would commit.
pub fn staged(session: &Session) -> Result<Linted<'_>, Failure> {
    let (site, working) = session.load()?;
    require_router(site, &working)?;
    let (linter, holders) = (linter(site)?, site.holders());
    // The project's own repository comes last, and is the one whose hook runs this.
    let holder = holders.last().ok_or_else(|| Error::NotARepository(site.dir().to_owned()))?;
    let snapshot = site.staged(holder)?;
    let mut before = site.committed(&holders)?;
    before.memory = wrap::with_unheld(&before.memory, &working, &holders);
    let after = site.after_snapshot(&before, holder, &snapshot, &working)?;
    let found_before =
        linter.check(&before.memory, &surroundings_with(session, site, &before.statuses));
    let mut around = surroundings_with(session, site, &after.statuses);
    let mut findings = linter.check(&after.memory, &around);

    let mut is_exposed = false;
    for exposure in site.exposures(holder, &snapshot, "", &working)? {
        let Some(file) = wrap::exposed_file(holder, &exposure) else { continue };
        // A secret in the project's code is for the project's own checks.
        let is_code =
            matches!(exposure.kind, ExposureKind::Secret(_)) && file.in_memory().is_none();
        if !is_code
            && !wrap::is_linted_secret(&exposure, Some(&file), &findings.since(&found_before))
        {
            let (_, help) = wrap::exposure_advice(&exposure.kind);
            around =
                around.with_exposure(file, &format!("the staged file {}", exposure.kind), &help);
            is_exposed = true;
        }
    }
    if is_exposed {
        findings = linter.check(&after.memory, &around);
    }
    Ok(Linted::brought(session, site, &findings, &found_before, "HEAD"))
}

/// The repairs that were made.
#[derive(Debug, Serialize)]
pub struct Fixed {
    #[serde(flatten)]
    written: Written,
    repairs: BTreeMap<&'static str, usize>,
    /// The files whose repair would cross a ceiling.
    held_back: Vec<RelPath>,
}

/// Makes every repair that it can, then checks what is left.
pub fn fix(session: &Session, allow_unsafe: bool) -> Result<Linted<'_>, Failure> {
    let site = session.site()?;
    let (pending, linter, around) =
        (session.begin(site)?, linter(site)?, surroundings(session, site));
    let memory = site.load();
    require_router(site, &memory)?;
    let repairs = linter.fix(&memory, &around, allow_unsafe);
    let written = pending.commit(&repairs.plan, "lint --fix")?;
    let fixed = Fixed {
        written,
        repairs: repairs.made,
        held_back: repairs.held_back.into_iter().collect(),
    };
    Ok(Linted {
        findings: linter.check(&memory.after(&repairs.plan), &around),
        fixed: Some(fixed),
        earlier: None,
        site,
    })
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.written)?;
        self.repairs
            .iter()
            .try_for_each(|(rule, made)| writeln!(f, "{rule}: {}", count(*made, "repair")))?;
        if !self.held_back.is_empty() {
            let files = count(self.held_back.len(), "file");
            writeln!(
                f,
                "Repairs to {files} would cross a ceiling: make room with `floppy index split` or `floppy consolidate`, and fix again."
            )?;
        }
        writeln!(f)
    }
}

impl<'a> Linted<'a> {
    /// Those of the `findings` that the memory did not have `before`, at `revision`.
    fn brought(
        session: &Session,
        site: &'a Site,
        findings: &Findings,
        before: &Findings,
        revision: &str,
    ) -> Self {
        let brought = findings.since(before);
        let earlier = findings.diagnostics().len() - brought.diagnostics().len();
        if earlier > 0 {
            session
                .notice(format!("left out: {} that {revision} had too", count(earlier, "finding")));
        }
        Self { findings: brought, fixed: None, earlier: Some(earlier), site }
    }

    /// The findings in `format`. Nothing in them needs masking.
    pub fn render(&self, format: Format) -> String {
        let in_repository = |location: &Location| {
            let path = self.site.path_of(location);
            RelPath::below(self.site.project().root(), &path)
                .map_or(location.to_string(), |path| path.to_string())
        };
        // A long path before every finding would hide the finding.
        let for_reader = |location: &Location| match self.site.display(location) {
            absolute
                if std::path::Path::new(&absolute).is_absolute()
                    && self.site.layout().is_plain() =>
            {
                location.to_string()
            }
            path => path,
        };
        match format {
            Format::Text { color, all } => {
                self.fixed.as_ref().map(safe_text).unwrap_or_default()
                    + &Printer::new()
                        .with_paths(for_reader)
                        .with_color(color)
                        .with_folding(!all)
                        .text(&self.findings)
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

pub(crate) fn require_router(site: &Site, memory: &Memory) -> Result<(), Failure> {
    if site.layout().is_plain() || memory.file(ROUTER_FILE).is_some() {
        return Ok(());
    }
    Err(Failure::new(
        FailureKind::NoMemory,
        format!("{} has no {ROUTER_FILE}", site.dir().display()),
        "run `floppy init`, which overwrites nothing",
    ))
}

/// The built-in rules at the project's levels.
pub(crate) fn linter(site: &Site) -> Result<Linter, Failure> {
    let linter = Linter::new();
    let file = Location::Project(RelPath::fixed(Levels::PATH));
    let Some(text) = (if site.layout().is_plain() { None } else { site.read(&file)? }) else {
        return Ok(linter);
    };
    let levels = Levels::parse(&text, &linter).map_err(|error| {
        Failure::new(
            FailureKind::Config,
            error,
            "`floppy explain` lists the rules; a level is \"off\", \"warning\" or \"error\"",
        )
    })?;
    Ok(linter.with_levels(levels))
}

/// The findings for a command that must work whatever is broken.
pub fn findings(session: &Session, site: &Site, memory: &Memory) -> Findings {
    let linter = linter(site).unwrap_or_else(|failure| {
        session.notice(format!("{}; the default levels apply", failure.message));
        Linter::new()
    });
    linter.check(memory, &surroundings(session, site))
}

/// The same as [`surroundings`], with these versions of the status files.
pub(crate) fn surroundings_with(
    session: &Session,
    site: &Site,
    statuses: &[(Location, Text)],
) -> Surroundings {
    surroundings(session, site).with_statuses(
        statuses.iter().map(|(location, text)| (location.clone(), Ok(text.clone()))).collect(),
    )
}

pub(crate) fn surroundings(session: &Session, site: &Site) -> Surroundings {
    let mut around = Surroundings::new().with_today(session.today());
    if site.layout().is_plain() {
        return around;
    }
    if let Some(log) = crate::heat::log(session, site).filter(|_| session.past().is_none()) {
        around = around.with_heat(log);
    }
    if let Some(config) = site.config_text() {
        around = around.with_config(config.clone());
    }
    if site.status_location(StatusFile::Project).is_some() {
        around = around.with_statuses(session.statuses(site));
    }
    let project = site.project().clone();
    if session.past().is_none() {
        let project = project.clone();
        around = around.with_code(move |path| crate::drift::read(&project, path));
    }
    around.with_project(move |path| crate::drift::exists(&project, path))
}

//! `lint` and `explain`.

use std::collections::BTreeMap;
use std::fmt;

use floppy_lint::{Findings, Level, Levels, Linter, Printer, Surroundings};
use floppy_model::{Config, Layout, Location, Memory, ROUTER_FILE, RelPath, Text, count};
use floppy_repo::{Site, StatusFile};
use floppy_text::nearest;
use serde::Serialize;

use crate::{Failure, FailureKind, Outcome, Session, Written, safe_text};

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
    /// How many findings `--since` left out, because they were there before.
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
    let memory = crate::wrap::with_unheld(&past.memory, &now, &holders);
    let brought =
        findings.since(&linter.check(&memory, &surroundings_with(session, site, &past.statuses)));
    let earlier = findings.diagnostics().len() - brought.diagnostics().len();
    if earlier > 0 {
        session.notice(format!("left out: {} that {revision} had too", count(earlier, "finding")));
    }
    Ok(Linted { findings: brought, fixed: None, earlier: Some(earlier), site })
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

impl Linted<'_> {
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
    let root = site.project().root().to_owned();
    if session.past().is_none() {
        let root = root.clone();
        around = around.with_code(move |path| crate::drift::read(&root, path));
    }
    around.with_project(move |path| root.join(path.as_str()).symlink_metadata().is_ok())
}

/// The manual page of one rule, or the summaries of all.
#[derive(Debug, Serialize)]
pub struct Explained {
    /// The rules, the gravest first.
    pub rules: Vec<RulePage>,
}

/// What `explain` says of a rule. It displays as its manual page.
#[derive(Debug, Serialize)]
pub struct RulePage {
    /// Its name.
    pub name: &'static str,
    level: &'static str,
    plain_level: &'static str,
    summary: String,
    explanation: String,
}

/// Explains `rule`, or lists every rule.
pub fn explain(rule: Option<&str>) -> Result<Explained, Failure> {
    let linter = Linter::new();
    let word = |level| match level {
        Level::Off => "off",
        Level::Warning => "warning",
        Level::Error => "error",
    };
    let pages =
        linter.rules().filter(|known| rule.is_none_or(|name| name == known.name())).map(|rule| {
            RulePage {
                name: rule.name(),
                level: word(rule.default_level(&Layout::floppy(Config::default()))),
                plain_level: word(rule.default_level(&Layout::plain())),
                summary: floppy_model::one_line(
                    rule.explanation().split("\n\n").next().unwrap_or_default(),
                ),
                explanation: rule.explanation(),
            }
        });
    let rules: Vec<RulePage> = pages.collect();
    if let Some(name) = rule.filter(|_| rules.is_empty()) {
        let similar = nearest(name, linter.rules().map(|rule| rule.name()), 1).pop();
        let hint = similar.map_or("`floppy explain` lists the rules".to_owned(), |rule| {
            format!("did you mean `{rule}`?")
        });
        return Err(Failure::usage(format!("no rule is named `{name}`"), hint));
    }
    Ok(Explained { rules })
}

impl fmt::Display for RulePage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "## {}\n\nIn a floppy memory: {}. In a plain folder: {}.\n",
            self.name, self.level, self.plain_level
        )?;
        writeln!(f, "{}", self.explanation.replace("\n# ", "\n### "))
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rules.as_slice() {
            [only] => only.fmt(f),
            all => all.iter().try_for_each(|rule| {
                writeln!(f, "{:20}{:9}{}", rule.name, rule.level, rule.summary)
            }),
        }
    }
}

impl Outcome for Explained {}

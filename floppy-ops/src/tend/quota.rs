//! `quota`.

use std::collections::BTreeMap;
use std::fmt;

use floppy_index::Tree;
use floppy_model::{Audience, File, Location, Memory, Plan, QUOTA_FILE, RelPath, Thousands};
use floppy_quota::{Band, CapMove, Fill, Pins, Quota, RatchetError, Usage};
use floppy_repo::StatusFile;
use serde::Serialize;

use super::consolidate::last_pass;
use crate::editing::ignored_files;
use crate::{Failure, FailureKind, Outcome, Session, Written};

/// The use of each ceiling.
#[derive(Debug, Serialize)]
pub struct Ceilings {
    #[serde(flatten)]
    corpus: Share,
    halves: BTreeMap<String, Share>,
    router: Option<Measure>,
    status: Option<Measure>,
    largest_note: Option<Measure>,
    fullest_index: Option<Measure>,
    /// The shared ones.
    pins: usize,
    pins_max: usize,
}

#[derive(Debug, Serialize)]
struct Share {
    notes: usize,
    chars: usize,
    chars_max: Option<usize>,
}

#[derive(Debug, Serialize)]
struct Measure {
    path: String,
    used: usize,
    max: Option<usize>,
}

/// Measures the memory against its ceilings.
pub fn ceilings(session: &Session) -> Result<Ceilings, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    session.notice_config_problems(site);
    notice_quota_problems(session, memory);
    let usage = Usage::of(memory);
    let quota = Quota::of(memory).unwrap_or_default();
    let config = memory.config();

    let share = |half| Share {
        notes: usage.notes(half),
        chars: usage.chars(half),
        chars_max: quota.chars_max(half),
    };
    let halves = usage.halves().chain(quota.capped_halves());
    let mut ceilings = Ceilings {
        corpus: share(None),
        halves: halves.map(|half| (half.to_owned(), share(Some(half)))).collect(),
        router: None,
        status: None,
        largest_note: None,
        fullest_index: None,
        pins: Pins::of(memory).fill(Audience::Shared).used,
        pins_max: quota.pins_max(),
    };
    if let Some(router) = memory.router() {
        let chars = floppy_index::Load::by_host(router.as_str()).chars;
        ceilings.router = Some(Measure::new(router.path(), chars, Some(config.index_chars_max())));
    }
    if let Some(location) = site.status_location(StatusFile::Project)
        && let Some(text) = snapshot.status(&location)
    {
        ceilings.status =
            Some(Measure::new(&location, text.size(), Some(config.status_chars_max())));
    }
    let corpus = memory.notes().filter(|note| note.scope().is_corpus());
    if let Some(note) = corpus.max_by_key(|note| note.size()) {
        ceilings.largest_note =
            Some(Measure::new(note.path(), note.size(), quota.note_chars_max()));
    }
    if let Some((path, pointers)) = fullest_index(snapshot.tree()) {
        ceilings.fullest_index = Some(Measure::new(path, pointers, quota.pointers_max()));
    }
    Ok(ceilings)
}

impl Measure {
    fn new(path: &impl fmt::Display, used: usize, max: Option<usize>) -> Self {
        Self { path: path.to_string(), used, max }
    }
}

fn notice_quota_problems(session: &Session, memory: &Memory) {
    if let Some(quota) = Quota::of(memory) {
        for problem in quota.problems() {
            session.notice(format!("{QUOTA_FILE}: {}", problem.message));
        }
    } else if !memory.layout().is_plain() {
        match memory.file(QUOTA_FILE).and_then(File::unreadable) {
            Some(reason) => session.notice(format!("{QUOTA_FILE}: {reason}")),
            None => session.notice("there are no ceilings yet: run `floppy quota init`"),
        }
    }
}

/// The index with the most pointers, and how many it has.
fn fullest_index<'a>(tree: &'a Tree) -> Option<(&'a RelPath, usize)> {
    let sizes = tree.indexes().iter().map(|index| (index.path(), index.entries().count()));
    sizes.max_by_key(|(_, pointers)| *pointers)
}

impl fmt::Display for Ceilings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BAR: usize = 20;
        let share_row = |name: String, share: &Share| {
            (name, share.chars, share.chars_max, "characters".to_owned())
        };
        let mut rows = vec![share_row("corpus".to_owned(), &self.corpus)];
        for (half, share) in &self.halves {
            rows.push(share_row(format!("  {half}"), share));
        }
        let singles = [
            ("router", &self.router, "characters"),
            ("status file", &self.status, "characters"),
            ("largest note", &self.largest_note, "characters"),
            ("fullest index", &self.fullest_index, "pointers"),
        ];
        for (name, measure, unit) in singles {
            if let Some(Measure { path, used, max }) = measure {
                rows.push((name.to_owned(), *used, *max, format!("{unit} in {path}")));
            }
        }
        if self.pins > 0 {
            rows.push(("pins".to_owned(), self.pins, Some(self.pins_max), "notes".to_owned()));
        }
        let width = rows.iter().map(|(name, ..)| name.chars().count()).max().unwrap_or(0);
        for (name, used, cap, unit) in rows {
            let Some(fill) = cap.map(|cap| Fill::new(used, cap)) else {
                writeln!(f, "{name:width$}  {:BAR$}  {} {unit}", "", Thousands(used))?;
                continue;
            };
            let bar = "█".repeat((fill.percent() * BAR / 100).min(BAR));
            let verdict = match fill.band() {
                Band::Clear => "",
                Band::Near => ", nearly full",
                Band::Over => ", over",
            };
            writeln!(f, "{name:width$}  {bar:░<BAR$}  {fill} {unit}{verdict}")?;
        }
        Ok(())
    }
}

impl Outcome for Ceilings {}

/// Measures a first `quota.lock`. One that exists is kept.
pub fn init(session: &Session) -> Result<Written, Failure> {
    let site = session.floppy_site("quota init")?;
    let transaction = session.begin()?;
    let snapshot = transaction.snapshot();
    let plan = first_lock(snapshot.memory(), snapshot.tree());
    if plan.is_empty() {
        session.notice(
            "quota.lock exists; `floppy quota raise` and `floppy quota tighten` move its caps",
        );
    }
    for warning in ignored_files(site, &[&Location::Memory(RelPath::fixed(QUOTA_FILE))]) {
        session.notice(warning);
    }
    transaction.commit(&plan, "quota init")
}

/// The plan that gives a memory its first `quota.lock`; empty if it has one.
pub(crate) fn first_lock(memory: &Memory, tree: &Tree) -> Plan {
    let mut plan = Plan::new();
    if memory.file(QUOTA_FILE).is_none() {
        let longest = fullest_index(tree).map_or(0, |(_, pointers)| pointers);
        plan.write(&RelPath::fixed(QUOTA_FILE), None, &floppy_quota::first_lock(memory, longest));
    }
    plan
}

/// The caps that moved.
#[derive(Debug, Serialize)]
pub struct Moved {
    caps: Vec<CapMove>,
    /// What was tried before a raise.
    last_pass: Option<String>,
    #[serde(flatten)]
    written: Written,
}

/// Raises one half's cap, or each cap that is over 96%.
pub fn raise(session: &Session, half: Option<&str>) -> Result<Moved, Failure> {
    ratchet(session, "quota raise", |quota, usage| floppy_quota::raise(quota, usage, half))
}

/// Lowers one half's cap, or each cap, to the rule's.
pub fn tighten(session: &Session, half: Option<&str>) -> Result<Moved, Failure> {
    ratchet(session, "quota tighten", |quota, usage| floppy_quota::tighten(quota, usage, half))
}

fn ratchet(
    session: &Session,
    command: &str,
    moves: impl FnOnce(&Quota, &Usage) -> Result<Vec<CapMove>, RatchetError>,
) -> Result<Moved, Failure> {
    session.floppy_site(command)?;
    let transaction = session.begin()?;
    let snapshot = transaction.snapshot();
    let memory = snapshot.memory();
    let Some(lock) = memory.document(QUOTA_FILE) else {
        let hint = "run `floppy quota init`";
        return Err(Failure::not_found("there is no quota.lock that can be read", hint));
    };
    let caps = moves(&Quota::parse(lock.as_str()), &Usage::of(memory)).map_err(ratchet_failure)?;
    let mut plan = Plan::new();
    plan.write(lock.path(), Some(lock.text()), &CapMove::apply(&caps, lock.as_str()));
    let is_raise = caps.iter().any(|cap| cap.from.is_some_and(|from| cap.to > from));
    let last_pass = if is_raise { Some(last_pass(memory)) } else { None };
    Ok(Moved { caps, last_pass, written: transaction.commit(&plan, command)? })
}

fn ratchet_failure(error: RatchetError) -> Failure {
    if matches!(error, RatchetError::BelowBand { .. }) {
        return Failure::of(FailureKind::Refused, error, "there is still room: write the note");
    }
    Failure::of(FailureKind::NotFound, error, "`floppy quota` shows the halves and their caps")
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cap in &self.caps {
            let from = cap.from.map_or("unset".to_owned(), |from| Thousands(from).to_string());
            writeln!(
                f,
                "{}: {from} to {}, for {} characters",
                cap.key,
                Thousands(cap.to),
                Thousands(cap.chars)
            )?;
        }
        if let Some(sentence) = &self.last_pass {
            writeln!(f, "{sentence}")?;
        }
        self.written.fmt(f)
    }
}

impl Outcome for Moved {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

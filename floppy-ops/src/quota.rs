//! `quota`.

use std::collections::BTreeMap;
use std::fmt;

use floppy_index::Tree;
use floppy_model::{Location, Memory, Plan, QUOTA_FILE, RelPath, Thousands};
use floppy_quota::{Band, CapMove, Fill, Quota, RatchetError, Usage};
use floppy_repo::StatusFile;
use serde::Serialize;

use crate::{Failure, Outcome, Session, Written};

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
    let (site, memory) = session.load()?;
    session.notice_config_problems(site);
    let (usage, quota, config) = (Usage::of(&memory), Quota::of(&memory), memory.config());
    match (&quota, memory.file(QUOTA_FILE).and_then(|file| file.unreadable())) {
        (Some(quota), _) => quota
            .problems()
            .iter()
            .for_each(|problem| session.notice(format!("{QUOTA_FILE}: {}", problem.message))),
        _ if memory.layout().is_plain() => {}
        (None, Some(reason)) => session.notice(format!("{QUOTA_FILE}: {reason}")),
        (None, None) => session.notice("there are no ceilings yet: run `floppy quota init`"),
    }
    let quota = quota.unwrap_or_default();
    let share = |half| Share {
        notes: usage.notes(half),
        chars: usage.chars(half),
        chars_max: quota.chars_max(half),
    };
    let measure =
        |path: &dyn fmt::Display, used, max| Measure { path: path.to_string(), used, max };
    let largest =
        memory.notes().filter(|note| note.scope().is_corpus()).max_by_key(|note| note.size());
    let status = site.status_location(StatusFile::Project).and_then(|location| {
        let inside = location
            .in_memory()
            .and_then(|path| memory.document(path.as_str()))
            .map(|document| document.size());
        let outside = || {
            Some(
                session
                    .statuses(site)
                    .into_iter()
                    .find(|(known, _)| *known == location)?
                    .1
                    .ok()?
                    .size(),
            )
        };
        inside.or_else(outside).map(|size| (location, size))
    });
    Ok(Ceilings {
        corpus: share(None),
        halves: usage
            .halves()
            .chain(quota.capped_halves())
            .map(|half| (half.to_owned(), share(Some(half))))
            .collect(),
        router: memory
            .router()
            .map(|router| measure(router.path(), router.size(), Some(config.index_chars_max()))),
        status: status
            .map(|(location, size)| measure(&location, size, Some(config.status_chars_max()))),
        largest_note: largest.map(|note| measure(note.path(), note.size(), quota.note_chars_max())),
        fullest_index: fullest_index(&memory)
            .map(|(path, pointers)| measure(path, pointers, quota.pointers_max())),
    })
}

fn fullest_index(memory: &Memory) -> Option<(&RelPath, usize)> {
    Tree::new(memory)
        .indexes()
        .iter()
        .map(|index| (index.path(), index.entries().count()))
        .max_by_key(|(_, pointers)| *pointers)
}

impl fmt::Display for Ceilings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BAR: usize = 20;
        let mut rows = vec![(
            "corpus".to_owned(),
            self.corpus.chars,
            self.corpus.chars_max,
            "characters".to_owned(),
        )];
        rows.extend(self.halves.iter().map(|(half, share)| {
            (format!("  {half}"), share.chars, share.chars_max, "characters".to_owned())
        }));
        let singles = [
            ("router", &self.router, "characters"),
            ("status file", &self.status, "characters"),
            ("largest note", &self.largest_note, "characters"),
            ("fullest index", &self.fullest_index, "pointers"),
        ];
        for (name, measure, unit) in singles {
            rows.extend(measure.iter().map(|measure| {
                (name.to_owned(), measure.used, measure.max, format!("{unit} in {}", measure.path))
            }));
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
    let pending = session.begin(site)?;
    let plan = first_lock(&site.load());
    if plan.is_empty() {
        session.notice(
            "quota.lock exists; `floppy quota raise` and `floppy quota tighten` move its caps",
        );
    }
    for warning in
        crate::aftermath::ignored_files(site, &[&Location::Memory(RelPath::fixed(QUOTA_FILE))])
    {
        session.notice(warning);
    }
    pending.commit(&plan, "quota init")
}

pub(crate) fn first_lock(memory: &Memory) -> Plan {
    let mut plan = Plan::new();
    if memory.file(QUOTA_FILE).is_none() {
        let longest = fullest_index(memory).map_or(0, |(_, pointers)| pointers);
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
    ratchet(session, "quota raise", |_, quota, usage| floppy_quota::raise(quota, usage, half))
}

/// Lowers one half's cap, or each cap, to the rule's.
pub fn tighten(session: &Session, half: Option<&str>) -> Result<Moved, Failure> {
    ratchet(session, "quota tighten", |_, quota, usage| floppy_quota::tighten(quota, usage, half))
}

fn ratchet(
    session: &Session,
    command: &str,
    moves: impl FnOnce(&Memory, &Quota, &Usage) -> Result<Vec<CapMove>, RatchetError>,
) -> Result<Moved, Failure> {
    let site = session.floppy_site(command)?;
    let pending = session.begin(site)?;
    let memory = site.load();
    let lock = memory.document(QUOTA_FILE).ok_or_else(|| {
        Failure::not_found("there is no quota.lock that can be read", "run `floppy quota init`")
    })?;
    let caps =
        moves(&memory, &Quota::parse(lock.as_str()), &Usage::of(&memory)).map_err(|error| {
            match error {
                RatchetError::BelowBand { .. } => {
                    Failure::refused(error, "there is still room: write the note")
                }
                _ => Failure::not_found(error, "`floppy quota` shows the halves and their caps"),
            }
        })?;
    let mut plan = Plan::new();
    plan.write(lock.path(), Some(lock.text()), &CapMove::apply(&caps, lock.as_str()));
    let is_raise = caps.iter().any(|cap| cap.from.is_some_and(|from| cap.to > from));
    let last_pass = is_raise.then(|| crate::consolidate::last_pass(&memory));
    Ok(Moved { caps, last_pass, written: pending.commit(&plan, command)? })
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
        self.last_pass.iter().try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        self.written.fmt(f)
    }
}

impl Outcome for Moved {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

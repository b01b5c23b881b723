//! `capture`: a short digest of a transcript, for the agent to select from. It never writes a note.

mod choice;
mod done;
mod ledger;
mod seen;
mod signs;
mod source;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use choice::Unreadable;
pub use done::{Marked, mark_done};
use floppy_model::count;
use floppy_ops::{Failure, Outcome, Session, shell_word};
use floppy_repo::Workspace;
use floppy_search::{Hit, Query, Searcher};
use floppy_text::{Analyzer, Term};
use ledger::{Entry, Ledger, Position};
pub(crate) use seen::{SeenSession, note_session, unreviewed_besides};
use serde::Serialize;
pub use source::{Sources, sources};

use crate::transcript::{self, LINE_BYTES_MAX, Reading, Role, Transcript, Turn};

/// Twenty of these, each under its heading, fit in 9,000 characters.
const CANDIDATE_CHARS: usize = 360;
/// How many turns are kept in hand for each that is asked for, as some will prove to be repeats.
const POOL_FACTOR: usize = 15;

/// What may be worth a note, the likeliest first.
#[derive(Debug, Default, Serialize)]
pub struct Digest {
    candidates: Vec<Candidate>,
    transcripts: Vec<PathBuf>,
    /// How many turns were read.
    turns: usize,
    /// How many were left out because the memory holds them.
    known: usize,
    unreadable: Vec<Unreadable>,
    /// The path that was asked for, which `--done` needs too.
    #[serde(skip)]
    named: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
struct Candidate {
    line: usize,
    role: Role,
    text: String,
    /// What `add --source` takes.
    source: String,
    score: f64,
    signs: Vec<&'static str>,
    /// The lines that say it again.
    restated: Vec<usize>,
    /// The note that may cover it in other words, if a model is installed.
    near: Option<String>,
}

impl Candidate {
    /// Its source is left empty, since a transcript may name its session late.
    fn of(turn: &Turn) -> Option<Self> {
        let weighed = signs::weigh(turn, CANDIDATE_CHARS)?;
        Some(Self {
            line: turn.line,
            role: turn.role,
            text: weighed.text,
            source: String::new(),
            score: (weighed.score * 100.0).round() / 100.0,
            signs: weighed.signs,
            restated: Vec::new(),
            near: None,
        })
    }
}

/// How many candidates a digest has, unless another number is asked for.
pub const USUAL_LIMIT: std::num::NonZeroUsize = std::num::NonZeroUsize::new(20).unwrap();

/// The `limit` likeliest moments of what is `named`, or of all that the hooks have seen. `whole` includes what is marked as done.
pub fn capture(
    session: &Session,
    named: Option<&Path>,
    limit: usize,
    whole: bool,
) -> Result<Digest, Failure> {
    let ledger = Ledger::of(session.site()?);
    let entries = match named {
        Some(path) => choice::named(session, &ledger, path)?,
        None if whole => ledger.all().into_iter().filter(|entry| entry.is_hooked).collect(),
        None => ledger.unreviewed(),
    };
    let mut digest = Digest { named: named.map(Path::to_owned), ..Digest::default() };
    let mut pool = Vec::new();
    for entry in entries {
        let transcript = &entry.transcript;
        let reviewed = if whole { 0 } else { entry.reviewed_lines() };
        let scan = match scan(transcript, reviewed, limit) {
            Ok(scan) => scan,
            Err(error) if named.is_some() => {
                return Err(choice::failure(&transcript.name(), error));
            }
            Err(error) => {
                digest.unreadable.push(Unreadable::new(transcript, &error));
                record(session, &ledger, transcript, |entry| entry.is_set_aside = true);
                continue;
            }
        };
        notice_skipped(session, transcript, &scan.reading, reviewed);
        record(session, &ledger, transcript, |entry| {
            entry.session = Some(session_id(transcript, &scan.reading));
            entry.offered = Some(Position::after(&scan.reading));
            entry.is_set_aside = false;
        });
        digest.turns += scan.turns;
        digest.transcripts.push(transcript.name());
        pool.extend(scan.candidates);
        keep_best(&mut pool, limit);
    }
    select(session, session.workspace()?, pool, limit, &mut digest);
    Ok(digest)
}

/// What one transcript has after its reviewed lines.
struct Scan {
    reading: Reading,
    turns: usize,
    candidates: Vec<Candidate>,
}

fn scan(transcript: &Transcript, reviewed: usize, limit: usize) -> Result<Scan, transcript::Error> {
    let mut turns = 0;
    let mut candidates = Vec::new();
    let reading = transcript.read(|turn| {
        if turn.line > reviewed {
            turns += 1;
            candidates.extend(Candidate::of(&turn));
        }
        if candidates.len() / POOL_FACTOR / 2 > limit {
            keep_best(&mut candidates, limit);
        }
        ControlFlow::Continue(())
    })?;
    let id = session_id(transcript, &reading);
    for candidate in &mut candidates {
        candidate.source = format!("{}:{id}:{}", reading.format, candidate.line);
    }
    Ok(Scan { reading, turns, candidates })
}

/// A digest is worth having even where the ledger cannot be written, as in a host's sandbox.
fn record(
    session: &Session,
    ledger: &Ledger,
    transcript: &Transcript,
    change: impl FnOnce(&mut Entry),
) {
    if !session.is_dry_run()
        && let Err(error) = ledger.update(transcript, change)
    {
        tracing::debug!(%error, "the ledger was not written");
        session.notice(format!(
            "{} cannot be written, so how far this digest read is not recorded",
            session.environment().state_dir.display()
        ));
    }
}

/// The session's id in the letters that a source may have, or else the file's name.
fn session_id(transcript: &Transcript, reading: &Reading) -> String {
    let stem = transcript.path.file_stem().unwrap_or_default().to_string_lossy().replace('_', "-");
    let id = reading.session.as_ref().filter(|id| !id.is_empty()).unwrap_or(&stem);
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
    id.chars().map(plain).take(80).collect()
}

fn notice_skipped(session: &Session, transcript: &Transcript, reading: &Reading, reviewed: usize) {
    if let Some(first) = reading.damaged.first {
        session.notice(format!(
            "{transcript}: skipped {} that could not be parsed, from line {first}",
            count(reading.damaged.count, "line")
        ));
    }
    if let Some(first) = reading.too_long.first {
        session.notice(format!(
            "{transcript}: skipped {} past the limit of {} MiB, from line {first}",
            count(reading.too_long.count, "line"),
            LINE_BYTES_MAX >> 20
        ));
    }
    if reviewed > 0 {
        // The same words for each session of a database make one notice.
        let part = match transcript.database_session {
            Some(_) => "some messages".to_owned(),
            None => format!("the first {}", count(reviewed, "line")),
        };
        let path = transcript.path.display();
        session.notice(format!("{path}: {part} were marked as done; `--all` reads them too"));
    }
}

/// A text that comes many times takes one place.
fn keep_best(pool: &mut Vec<Candidate>, limit: usize) {
    pool.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.line.cmp(&b.line)));
    let mut seen = BTreeSet::new();
    pool.retain(|candidate| seen.insert(candidate.text.clone()));
    pool.truncate(limit.saturating_mul(POOL_FACTOR));
}

/// Takes the best that neither restate a better one nor are in the memory.
fn select(
    session: &Session,
    workspace: &Workspace,
    pool: Vec<Candidate>,
    limit: usize,
    digest: &mut Digest,
) {
    let site = workspace.site();
    let snapshot = workspace.snapshot();
    let memory = snapshot.memory();
    let mut searcher = session.searcher(workspace);
    session.catch_up(&mut searcher);
    let mut analyzer = Analyzer::new(site.config().language());
    let saved: BTreeSet<&str> = memory.notes().filter_map(|note| note.value("source")).collect();
    let mut taken: Vec<(BTreeSet<Term>, Option<usize>)> = Vec::new();
    for mut candidate in pool {
        let terms = telling_terms(&mut analyzer, &candidate.text);
        let restates = |(other, _): &&(BTreeSet<Term>, _)| {
            let shared = terms.intersection(other).count();
            shared >= 4
                && shared * 10 >= terms.len().min(other.len()) * 6
                && shared * 3 >= terms.len()
        };
        if let Some((_, place)) = taken.iter().find(restates) {
            let first =
                place.map(|at| &mut digest.candidates[at]).filter(|first| first.restated.len() < 5);
            first
                .into_iter()
                .filter(|first| {
                    first.source.rsplit_once(':').map(|part| part.0)
                        == candidate.source.rsplit_once(':').map(|part| part.0)
                })
                .for_each(|first| first.restated.push(candidate.line));
        } else if digest.candidates.len() < limit {
            let hits = nearest(session, &mut searcher, &candidate.text);
            let is_known = saved.contains(candidate.source.as_str()) || hits.iter().any(holds);
            candidate.near = hits.into_iter().find(means_the_same).map(|hit| hit.slug);
            taken.push((terms, (!is_known).then_some(digest.candidates.len())));
            digest.known += usize::from(is_known);
            digest.candidates.extend((!is_known).then_some(candidate));
        }
    }
}

/// The stems of a text, without stop words.
fn telling_terms(analyzer: &mut Analyzer, text: &str) -> BTreeSet<Term> {
    let tokens = analyzer.tokens(text).into_iter();
    tokens.filter(|token| token.kind.is_telling()).map(|token| token.term).collect()
}

fn nearest(session: &Session, searcher: &mut Searcher, text: &str) -> Vec<Hit> {
    let mut query = Query::of_words(text);
    query.limit = 3;
    let found = searcher.search(&query).unwrap_or_default();
    session.notice_fallback(&found);
    found.hits
}

fn holds(hit: &Hit) -> bool {
    hit.coverage >= 0.7 && hit.matched >= 3
}

/// A correction lies as near to a note as a repeat does, so such a moment is marked and never left out.
fn means_the_same(hit: &Hit) -> bool {
    hit.fit.similarity >= Some(0.6)
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for unreadable in &self.unreadable {
            write!(f, "{unreadable}")?;
        }
        if self.transcripts.is_empty() && self.failed() {
            return Ok(());
        }
        if self.transcripts.is_empty() {
            return writeln!(
                f,
                "No transcript is waiting. `floppy setup HOST` installs the hooks that note them, or name a file."
            );
        }
        for Candidate { role, text, source, near, .. } in &self.candidates {
            write!(f, "{source} {}", if *role == Role::User { "user" } else { "assistant" })?;
            if let Some(slug) = near {
                write!(f, " (near {slug})")?;
            }
            writeln!(f, "\n  {text}")?;
        }
        writeln!(
            f,
            "\n{} from {}; the memory held {} more.",
            count(self.candidates.len(), "candidate"),
            count(self.turns, "turn"),
            self.known
        )?;
        let named = match &self.named {
            Some(path) => format!(" {}", shell_word(&path.to_string_lossy())),
            None => String::new(),
        };
        writeln!(
            f,
            "Most are not worth a note. Save one that cost work, outlives the task and is not in the repository with `floppy add SLUG -d TEXT --source SOURCE`, then run `floppy capture{named} --done`."
        )
    }
}

impl Outcome for Digest {
    fn failed(&self) -> bool {
        !self.unreadable.is_empty()
    }
}

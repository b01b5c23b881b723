//! `capture`: a short digest of a transcript, for the agent to select from. It never writes a note.

pub(crate) mod ledger;
mod signs;
mod source;

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use floppy_model::count;
use floppy_ops::{Failure, Outcome, Session};
use floppy_repo::{Error, Workspace};
use floppy_search::{Query, Searcher};
use floppy_text::{Analyzer, Term};
use ledger::{Entry, Ledger, Position};
use serde::Serialize;
pub use source::{Sources, sources};

use crate::transcript::{LINE_BYTES_MAX, Reader, Role};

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
}

/// The `limit` likeliest moments of one transcript, or of all that the hooks have seen. `whole` includes what is marked as done.
pub fn capture(
    session: &Session,
    transcript: Option<&Path>,
    limit: usize,
    whole: bool,
) -> Result<Digest, Failure> {
    let site = session.site()?;
    let (ledger, mut digest, mut pool) = (Ledger::of(site)?, Digest::default(), Vec::new());
    for entry in chosen(session, &ledger, transcript, whole) {
        // A transcript that has shrunk is another one.
        let skipped = if whole || entry.size() < entry.done.bytes { 0 } else { entry.done.lines };
        let mut reader = open(&entry.path)?;
        while let Some(turn) = reader.next() {
            let turn = turn.map_err(|source| Error::Io {
                action: "read",
                path: entry.path.clone(),
                source,
            })?;
            digest.turns += usize::from(turn.line > skipped);
            if let Some(weighed) =
                (turn.line > skipped).then(|| signs::weigh(&turn, CANDIDATE_CHARS)).flatten()
            {
                let source = format!(
                    "{}:{}:{}",
                    reader.host.unwrap_or_default(),
                    session_id(&reader, &entry.path),
                    turn.line
                );
                let score = (weighed.score * 100.0).round() / 100.0;
                pool.push(Candidate {
                    line: turn.line,
                    role: turn.role,
                    text: weighed.text,
                    source,
                    score,
                    signs: weighed.signs,
                    restated: Vec::new(),
                });
            }
            if pool.len() / POOL_FACTOR / 2 > limit {
                keep_best(&mut pool, limit);
            }
        }
        if reader.host.is_none() && reader.lines > 0 {
            let message =
                format!("{} is not a Claude Code or Codex transcript", entry.path.display());
            if transcript.is_some() {
                return Err(Failure::usage(
                    message,
                    "give a session's .jsonl file as the host wrote it: UTF-8, with one object on each line",
                ));
            }
            session.notice(message);
        }
        notice_skipped(session, &reader, &entry.path, skipped);
        if !session.is_dry_run() {
            let (id, offered) = (
                session_id(&reader, &entry.path),
                Position { lines: reader.lines, bytes: reader.bytes },
            );
            ledger.update(&entry.path, |entry| {
                (entry.session, entry.offered) = (Some(id), Some(offered))
            })?;
        }
        digest.transcripts.push(entry.path);
    }
    keep_best(&mut pool, limit);
    select(session.workspace()?, pool, limit, &mut digest);
    Ok(digest)
}

fn chosen(
    session: &Session,
    ledger: &Ledger,
    transcript: Option<&Path>,
    whole: bool,
) -> Vec<Entry> {
    match transcript {
        Some(path) => vec![ledger.get(&session.environment().cwd.join(path))],
        None => ledger
            .all()
            .into_iter()
            .filter(|entry| entry.is_unreviewed() || whole && entry.is_hooked)
            .collect(),
    }
}

fn open(path: &Path) -> Result<Reader<BufReader<File>>, Failure> {
    if !path.is_file() {
        return Err(Failure::not_found(
            format!("there is no transcript at {}", path.display()),
            "Claude Code keeps them in ~/.claude/projects, and Codex in ~/.codex/sessions",
        ));
    }
    let file = File::open(path).map_err(|source| Error::Io {
        action: "open",
        path: path.to_owned(),
        source,
    })?;
    Ok(Reader::new(BufReader::with_capacity(1 << 16, file)))
}

fn session_id<R>(reader: &Reader<R>, path: &Path) -> String {
    let id = reader
        .session
        .clone()
        .unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    id.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).take(80).collect()
}

fn notice_skipped<R>(session: &Session, reader: &Reader<R>, path: &Path, done: usize) {
    let path = path.display();
    if let (lines, Some(first)) = reader.damaged {
        session.notice(format!(
            "{path}: skipped {} that could not be parsed, from line {first}",
            count(lines, "line")
        ));
    }
    if let [first, ..] = reader.too_long[..] {
        session.notice(format!(
            "{path}: skipped {} past the limit of {} MiB, from line {first}",
            count(reader.too_long.len(), "line"),
            LINE_BYTES_MAX >> 20
        ));
    }
    if done > 0 {
        session.notice(format!(
            "{path}: the first {} were marked as done; `--all` reads them too",
            count(done, "line")
        ));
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
fn select(workspace: &Workspace, pool: Vec<Candidate>, limit: usize, digest: &mut Digest) {
    let site = workspace.site();
    let snapshot = workspace.snapshot();
    let memory = snapshot.memory();
    let mut searcher = Searcher::of_workspace(workspace);
    let mut analyzer = Analyzer::new(site.config().language());
    let saved: BTreeSet<&str> = memory.notes().filter_map(|note| note.value("source")).collect();
    let mut taken: Vec<(BTreeSet<Term>, Option<usize>)> = Vec::new();
    for candidate in pool {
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
            let is_known = saved.contains(candidate.source.as_str())
                || is_held(&mut searcher, &candidate.text);
            taken.push((terms, (!is_known).then_some(digest.candidates.len())));
            digest.known += usize::from(is_known);
            digest.candidates.extend((!is_known).then_some(candidate));
        }
    }
}

/// The stems of a text, without stop words.
pub(crate) fn telling_terms(analyzer: &mut Analyzer, text: &str) -> BTreeSet<Term> {
    let tokens = analyzer.tokens(text).into_iter();
    tokens.filter(|token| token.kind.is_telling()).map(|token| token.term).collect()
}

fn is_held(searcher: &mut Searcher, text: &str) -> bool {
    let mut query = Query::of_words(text);
    query.limit = 3;
    searcher
        .search(&query)
        .is_ok_and(|found| found.hits.iter().any(|hit| hit.coverage >= 0.7 && hit.matched >= 3))
}

/// The transcripts that were marked as reviewed.
#[derive(Debug, Serialize)]
pub struct Marked {
    done: Vec<PathBuf>,
}

/// Marks what the last digest covered as reviewed, or with no digest yet all that there is.
pub fn mark_done(session: &Session, transcript: Option<&Path>) -> Result<Marked, Failure> {
    let (ledger, mut done) = (Ledger::of(session.site()?)?, Vec::new());
    let mut entries = chosen(session, &ledger, transcript, false);
    // A session that began after the digest was made has not been looked at.
    if entries.iter().any(|entry| entry.offered.is_some()) {
        entries.retain(|entry| entry.offered.is_some());
    }
    for entry in entries {
        let mut reader = open(&entry.path)?;
        let end = entry.offered.unwrap_or_else(|| {
            reader.by_ref().map_while(Result::ok).for_each(drop);
            Position { lines: reader.lines, bytes: reader.bytes }
        });
        if !session.is_dry_run() {
            ledger.update(&entry.path, |entry| {
                (entry.done, entry.offered, entry.is_resumed) = (end, None, false)
            })?;
        }
        done.push(entry.path);
    }
    Ok(Marked { done })
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.transcripts.is_empty() {
            return writeln!(
                f,
                "No transcript is waiting. `floppy setup HOST` installs the hooks that note them, or name a file."
            );
        }
        for Candidate { role, text, source, .. } in &self.candidates {
            writeln!(
                f,
                "{source} {}\n  {text}",
                if *role == Role::User { "user" } else { "assistant" }
            )?;
        }
        writeln!(
            f,
            "\n{} from {}; the memory held {} more.",
            count(self.candidates.len(), "candidate"),
            count(self.turns, "turn"),
            self.known
        )?;
        writeln!(
            f,
            "Most are not worth a note. Save one that cost work, outlives the task and is not in the repository with `floppy add SLUG -d TEXT --source SOURCE`, then run `floppy capture --done`."
        )
    }
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Marked {} as reviewed.", count(self.done.len(), "transcript"))
    }
}

impl Outcome for Digest {}
impl Outcome for Marked {}

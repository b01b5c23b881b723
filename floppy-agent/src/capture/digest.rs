//! `capture`: a short digest of transcripts, for an agent or a person to select from.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use floppy_model::count;
use floppy_ops::{Failure, Outcome, Session, shell_word};
use serde::Serialize;

use super::choice::{self, Unreadable};
use super::ledger::{Entry, Ledger, Position};
use super::scan::{Stretch, notice_skipped, scan};
use super::selection::{Chosen, covering, select};
use crate::moments::{Moment, Pool, shorten_together};
use crate::transcript::{Role, Transcript};

/// How many candidates a digest has, unless another number is asked for.
pub const USUAL_LIMIT: NonZeroUsize = NonZeroUsize::new(20).unwrap();
/// The characters that a digest has for each candidate that is asked for.
pub const CHARS_FOR_EACH: usize = 440;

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
    /// What the agent had just said, if these are a few words of the person's.
    answers: Option<String>,
    /// What `add --source` takes.
    source: String,
    score: f64,
    signs: Vec<&'static str>,
    /// The lines that say it again.
    restated: Vec<usize>,
    /// The note that may cover it, or need correcting.
    near: Option<String>,
}

impl From<Chosen> for Candidate {
    fn from(Chosen { moment, restated, nearest }: Chosen) -> Self {
        Self {
            line: moment.line,
            role: moment.role,
            text: moment.text(),
            source: moment.source(),
            score: (moment.worth * 1000.0).round() / 1000.0,
            answers: moment.answers,
            signs: moment.kinds,
            restated,
            near: covering(&nearest).map(|hit| hit.slug.clone()),
        }
    }
}

/// The `limit` likeliest moments of what is `named`, or of all that the hooks have seen. `whole` includes what is marked as done.
pub fn capture(
    session: &Session,
    named: Option<&Path>,
    limit: usize,
    whole: bool,
) -> Result<Digest, Failure> {
    let ledger = Ledger::of(session.site()?);
    let mut digest = Digest { named: named.map(Path::to_owned), ..Digest::default() };
    let mut pool = Pool::new(limit);
    for entry in choice::entries(session, &ledger, named, whole)? {
        let transcript = &entry.transcript;
        let reviewed = if whole { 0 } else { entry.reviewed_lines() };
        let scan = match scan(transcript, Stretch::after(reviewed), limit) {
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
        notice_skipped(session, transcript, &scan.reading);
        choice::notice_reviewed(session, transcript, reviewed);
        record(session, &ledger, transcript, |entry| {
            entry.session = Some(transcript.session_id(&scan.reading));
            entry.offered = Some(Position::after(&scan.reading));
            entry.is_set_aside = false;
        });
        digest.turns += scan.turns;
        digest.transcripts.push(transcript.name());
        pool.extend(scan.moments);
    }

    let workspace = session.workspace()?;
    let mut searcher = session.searcher(workspace);
    session.catch_up(&mut searcher);
    let mut selection = select(session, workspace, &mut searcher, pool, limit);
    let mut moments: Vec<&mut Moment> =
        selection.chosen.iter_mut().map(|chosen| &mut chosen.moment).collect();
    shorten_together(&mut moments, limit.saturating_mul(CHARS_FOR_EACH));
    digest.known = selection.known;
    digest.candidates = selection.chosen.into_iter().map(Candidate::from).collect();
    Ok(digest)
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
        for Candidate { role, text, answers, source, near, .. } in &self.candidates {
            write!(f, "{source} {}", role.name())?;
            if let Some(slug) = near {
                write!(f, " (near {slug})")?;
            }
            if let Some(answered) = answers {
                write!(f, "\n  > {answered}")?;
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

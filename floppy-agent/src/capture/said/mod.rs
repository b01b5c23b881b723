//! `search --transcripts`: what was said in this project's sessions. It keeps no index and no text.

mod finder;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;

use finder::Finder;
use floppy_model::count;
use floppy_ops::{Failure, Outcome, Session};
use floppy_repo::Site;
use serde::Serialize;

use super::choice;
use super::ledger::Ledger;
use super::scan::notice_skipped;
use crate::transcript::{Format, Role, Transcript};

/// The turns that match, the best first.
#[derive(Debug, Serialize)]
pub struct Said {
    hits: Vec<Hit>,
    /// How many transcripts were searched.
    searched: usize,
}

#[derive(Debug, Serialize)]
struct Hit {
    /// What `add --source` takes.
    source: String,
    transcript: PathBuf,
    line: usize,
    role: Role,
    text: String,
    score: f64,
}

/// Reads each of the project's transcripts once, and gives the `limit` turns that match `query` best.
pub fn search(session: &Session, query: &str, limit: usize) -> Result<Said, Failure> {
    let site = session.site()?;
    let Some(mut finder) = Finder::new(query, site.config().language(), limit) else {
        return Err(Failure::usage("the query has no word", "give the words that were said"));
    };
    let transcripts = of_project(site);
    let mut source_starts = Vec::new();
    for (number, transcript) in transcripts.iter().enumerate() {
        let read = transcript.read(|turn| {
            finder.read(number, &turn);
            ControlFlow::Continue(())
        });
        source_starts.push(match read {
            Ok(reading) => {
                notice_skipped(session, transcript, &reading);
                Some(transcript.source_start(&reading))
            }
            Err(error) => {
                session.notice(choice::failure(&transcript.name(), error).message);
                None
            }
        });
    }
    let mut hits = Vec::new();
    for (found, score) in finder.best() {
        let Some(start) = &source_starts[found.transcript] else { continue };
        hits.push(Hit {
            source: format!("{start}:{}", found.line),
            transcript: transcripts[found.transcript].name(),
            line: found.line,
            role: found.role,
            text: found.excerpt,
            score: (score * 100.0).round() / 100.0,
        });
    }
    Ok(Said { hits, searched: source_starts.iter().flatten().count() })
}

/// Those that a hook or `capture` has met, and those in the hosts' folders. The newest come first.
fn of_project(site: &Site) -> Vec<Transcript> {
    let met = Ledger::of(site).all().into_iter().map(|entry| entry.transcript);
    let mut all: BTreeSet<Transcript> = met.collect();
    for format in Format::ALL {
        all.extend(format.sessions_of(site.environment(), site.project()));
    }
    let mut transcripts = Vec::from_iter(all);
    transcripts.sort_by_cached_key(|transcript| Reverse(transcript.modified()));
    transcripts
}

impl fmt::Display for Said {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.searched == 0 {
            return writeln!(
                f,
                "No transcript of this project was found. `floppy capture FILE` makes one known."
            );
        }
        let searched = count(self.searched, "transcript");
        if self.hits.is_empty() {
            return writeln!(f, "Nothing matches in {searched}.");
        }
        for Hit { source, role, text, .. } in &self.hits {
            writeln!(f, "{source} {}\n  {text}", role.name())?;
        }
        writeln!(
            f,
            "\nFrom {searched}. Nobody has checked these words; `floppy add SLUG -d TEXT --source SOURCE` keeps what still holds."
        )
    }
}

impl Outcome for Said {}

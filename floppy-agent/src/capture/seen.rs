//! What the hooks tell capture, and ask of it. Neither reads a transcript.

use std::path::PathBuf;

use floppy_ops::Failure;
use floppy_repo::{Environment, Site};

use super::ledger::Ledger;
use crate::transcript::{Format, Transcript};

/// A session as a host's event names it.
#[derive(Clone, Debug)]
pub(crate) struct SeenSession {
    pub(crate) format: Format,
    pub(crate) id: Option<String>,
    pub(crate) path: Option<PathBuf>,
}

impl SeenSession {
    pub(super) fn transcript(&self, environment: &Environment) -> Option<Transcript> {
        self.format.locate(environment, self.id.as_deref(), self.path.as_deref())
    }
}

/// Records that a session is this project's, and whether the person has just spoken in it.
/// An event that does not say where its session is kept is passed over.
pub(crate) fn note_session(
    site: &Site,
    environment: &Environment,
    seen: &SeenSession,
    is_prompt: bool,
) -> Result<(), Failure> {
    let Some(transcript) = seen.transcript(environment) else {
        tracing::debug!(?seen, "the event names no transcript");
        return Ok(());
    };
    Ledger::of(site).update(&transcript, |entry| {
        entry.is_hooked = true;
        if is_prompt {
            entry.is_resumed = true;
            entry.is_set_aside = false;
        }
    })?;
    Ok(())
}

/// How many transcripts wait for a review, not counting the session that asks.
pub(crate) fn unreviewed_besides(
    site: &Site,
    environment: &Environment,
    own: Option<&SeenSession>,
) -> usize {
    let own = own.and_then(|own| own.transcript(environment));
    let waiting = Ledger::of(site).unreviewed();
    waiting.iter().filter(|entry| Some(&entry.transcript) != own.as_ref()).count()
}

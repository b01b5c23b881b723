//! `reflect`: asks the user's own agent what the unreviewed moments mean for the memory.
//!
//! The answer is data. It is checked against what was sent, and goes to the inbox and never into a note.

mod answer;
mod dossier;
mod presets;
mod proposing;
mod reasoner;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use answer::Answer;
use dossier::Dossier;
use floppy_model::count;
use floppy_ops::pending::{Inbox, Item};
use floppy_ops::{Failure, Outcome, Session};
use floppy_repo::Environment;
pub use reasoner::Reasoner;
use serde::Serialize;

/// What to reflect on, and with whom.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// A transcript. Without it, those that the hooks have seen.
    pub named: Option<&'a Path>,
    /// Include what is marked as reviewed.
    pub whole: bool,
    /// The most moments of each transcript.
    pub limit: usize,
    /// Who is asked. A dry run needs nobody.
    pub reasoner: Option<Reasoner>,
    /// How long the answer may take.
    pub patience: Duration,
}

/// What was asked, and what came of it.
#[derive(Debug, Default, Serialize)]
pub struct Reflected {
    /// What a dry run would have sent.
    prompt: Option<String>,
    moments: usize,
    proposals: usize,
    /// What was put into the inbox.
    items: Vec<Queued>,
    /// The parts of the answer that were not taken, each with the reason.
    rejected: Vec<String>,
    /// The transcripts that were marked as reviewed.
    reviewed: Vec<PathBuf>,
    /// How many transcripts had no room in the prompt.
    left: usize,
    #[serde(skip)]
    inbox_command: String,
}

#[derive(Debug, Serialize)]
struct Queued {
    id: String,
    title: String,
}

/// Sends one prompt, and puts what is sound in the answer into the inbox.
///
/// The transcripts count as reviewed only if all of the answer is sound.
pub fn reflect(session: &Session, options: &Options) -> Result<Reflected, Failure> {
    let site = session.site()?;
    if options.reasoner.is_none() && !session.is_dry_run() {
        return Err(Failure::usage(
            "no agent was named",
            "give `--with claude`, `codex`, `gemini` or a command; `--dry-run` shows what it would be sent",
        ));
    }
    // No lock is held while the agent thinks. The inbox refuses an item whose notes changed meanwhile.
    let snapshot = session.snapshot()?;
    let dossier = Dossier::gather(session, &snapshot, options)?;
    let mut reflected = Reflected {
        moments: dossier.moments(),
        proposals: dossier.proposals(),
        left: dossier.left,
        inbox_command: session.command("inbox"),
        ..Reflected::default()
    };
    let has_question = reflected.moments + reflected.proposals > 0;
    let Some(reasoner) = options.reasoner.as_ref().filter(|_| !session.is_dry_run()) else {
        reflected.prompt = has_question.then(|| dossier.prompt());
        return Ok(reflected);
    };

    if has_question {
        // A state folder that cannot be written must show before the answer is paid for.
        for transcript in &dossier.transcripts {
            transcript.remember(session)?;
        }
        // Not the memory's own state folder, where a sandboxed agent could leave settings for the host.
        let Environment { cwd, state_dir, .. } = session.environment();
        let output = reasoner.ask(&dossier.prompt(), cwd, state_dir, options.patience)?;
        let answer = Answer::read(&output)?;
        let inbox = Inbox::of(site);
        for result in proposing::items(session, snapshot.memory(), &dossier, &answer) {
            match result {
                Ok(item) => {
                    inbox.add(&item)?;
                    let Item { id, title, .. } = item;
                    reflected.items.push(Queued { id, title });
                }
                Err(reason) => reflected.rejected.push(reason),
            }
        }
    }
    if reflected.rejected.is_empty() {
        for transcript in &dossier.transcripts {
            transcript.mark_done(session)?;
            reflected.reviewed.push(transcript.name());
        }
    }
    Ok(reflected)
}

impl fmt::Display for Reflected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(prompt) = &self.prompt {
            return f.write_str(prompt);
        }
        if self.moments + self.proposals == 0 {
            return writeln!(
                f,
                "There is no unreviewed moment and no proposal, so nobody is asked."
            );
        }
        for Queued { id, title } in &self.items {
            writeln!(f, "{id}  {title}")?;
        }
        for reason in &self.rejected {
            writeln!(f, "error: {reason}")?;
        }
        writeln!(
            f,
            "From {} and {}, {} went to `{}`.",
            count(self.moments, "moment"),
            count(self.proposals, "proposal"),
            count(self.items.len(), "change"),
            self.inbox_command
        )?;
        if self.failed() {
            writeln!(
                f,
                "Part of the answer was not taken, so nothing is marked as reviewed. Run this again, or use `floppy capture`."
            )?;
        } else {
            writeln!(f, "Marked {} as reviewed.", count(self.reviewed.len(), "transcript"))?;
        }
        if self.left > 0 {
            writeln!(
                f,
                "{} had no room in the prompt; run this again.",
                count(self.left, "more transcript")
            )?;
        }
        Ok(())
    }
}

impl Outcome for Reflected {
    fn failed(&self) -> bool {
        !self.rejected.is_empty()
    }
}

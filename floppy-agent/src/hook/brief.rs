//! The brief, at a session's start and again after a compaction, and a subagent's pins.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use floppy_ops::read::start;
use floppy_repo::Origin;
use floppy_report::Brief;

use super::{CONTEXT_BYTES, Hook};
use crate::host::Compaction;
use crate::label::LABEL;

const OWED: &str = "brief owed";

impl Hook<'_> {
    pub(super) fn at_start(&self, say: &dyn Fn(Vec<String>)) {
        say(vec!["The brief was not ready in time. `floppy start` prints it.".to_owned()]);
        self.session.record_use();
        // What a resumed transcript holds of compactions is past.
        self.was_compaction_recorded();
        let brief = self.brief();
        let mut recap = Vec::from_iter(self.unreviewed_count());
        let first = self.fitted(brief.as_ref(), recap.clone());
        if self.marks.is_echo(&format!("{:?} {first:?}", self.event.source)) {
            tracing::debug!("the same brief was given a moment ago");
            return say(Vec::new());
        }
        // Transcripts are read last, so that the brief stands if they take too long.
        say(first);
        match self.event.source.as_deref() {
            Some("compact") => recap.extend(self.hand_back()),
            // A host drops a brief that is the same as the one which it has.
            Some("resume") => return,
            _ => recap.extend(self.best_unreviewed()),
        }
        say(self.fitted(brief.as_ref(), recap));
    }

    /// Gives the brief again with the first event after a compaction, and then that event's own lines.
    pub(super) fn after_compaction(&self, say: &dyn Fn(Vec<String>)) {
        let brief = self.brief();
        let mut recap = Vec::from_iter(self.unreviewed_count());
        say(self.fitted(brief.as_ref(), recap.clone()));
        recap.extend(self.hand_back());
        let say_after = |lines| say(self.fitted(brief.as_ref(), [recap.clone(), lines].concat()));
        say_after(Vec::new());
        self.bring_notes(&say_after);
    }

    pub(super) fn before_compaction(&self) {
        match self.dialect.compaction {
            Compaction::Restarts => self.marks.forget(),
            Compaction::Recorded(_) if self.event.trigger.as_deref() == Some("auto") => {
                tracing::debug!("the host only considers a compaction");
            }
            Compaction::Announced | Compaction::Recorded(_) => {
                self.marks.first(OWED);
            }
        }
    }

    /// Whether the context has lost the brief since the last event. It says so once.
    pub(super) fn has_lost_brief(&self) -> bool {
        let was_announced = self.marks.take(OWED);
        let was_recorded = self.was_compaction_recorded();
        was_announced || was_recorded
    }

    /// Looks at what the transcript has gained since the last event.
    fn was_compaction_recorded(&self) -> bool {
        let Compaction::Recorded(sign) = self.dialect.compaction else { return false };
        let Some(path) = self.transcript_file() else { return false };
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        let Some(from) = self.marks.swap_position("offset", size) else { return false };
        // The hooks of parallel tool calls start from the same place, and only one may answer.
        from < size
            && holds(&path, from..size, sign).unwrap_or(false)
            && !self.marks.is_echo(&format!("compacted after {from}"))
    }

    fn transcript_file(&self) -> Option<PathBuf> {
        let id = self.event.session_id.as_deref();
        let path = self.event.transcript_path.as_deref();
        Some(self.dialect.transcript?.locate(self.session.environment(), id, path)?.path)
    }

    /// The brief for a context that has just lost everything else.
    fn brief(&self) -> Option<Brief> {
        if self.event.source.as_deref() != Some("resume") {
            self.marks.forget();
        }
        let brief = start::start_within(self.session, Some(self.call.limit / 2))
            .inspect_err(|failure| tracing::warn!(reason = failure.message, "there is no brief"))
            .ok()?;
        let is_auto_memory = self.site.origin() == Origin::AutoMemory
            || self.site.host_links().iter().any(|link| link.is_wired());
        if self.dialect.loads_auto_memory && is_auto_memory {
            return Some(brief.without("router"));
        }
        Some(brief)
    }

    /// As much of the brief as leaves room for `lines`, and then those.
    fn fitted(&self, brief: Option<&Brief>, lines: Vec<String>) -> Vec<String> {
        let Some(brief) = brief else { return lines };
        let last_lines = [Vec::from_iter(self.folder_hint()), lines].concat();
        let taken: usize = last_lines.iter().map(|line| line.len() + 1).sum();
        let room = CONTEXT_BYTES.saturating_sub(LABEL.len() + 2 + taken);
        std::iter::once(brief.within(room).to_string()).chain(last_lines).collect()
    }

    /// All that a subagent gets of the brief.
    pub(super) fn pins(&self) -> Vec<String> {
        if !self.is_on("start") {
            return Vec::new();
        }
        let pins = start::pins(self.session).unwrap_or_default().to_string();
        if pins.trim().is_empty() { Vec::new() } else { vec![pins] }
    }

    fn folder_hint(&self) -> Option<String> {
        self.session.dir()?;
        let example = self.session.command("search WORDS");
        Some(format!("In a shell, each command needs the folder, as in `{example}`."))
    }
}

fn holds(path: &Path, bytes: std::ops::Range<u64>, sign: &str) -> io::Result<bool> {
    const READ_BYTES_MAX: u64 = 64 << 20;
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(bytes.start))?;
    let mut gained = Vec::new();
    file.take((bytes.end - bytes.start).min(READ_BYTES_MAX)).read_to_end(&mut gained)?;
    Ok(String::from_utf8_lossy(&gained).contains(sign))
}

//! Takes a recorded write to its end, at once or after a crash.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Writer;
use super::journal::{Record, State};
use super::step::{Finish, Origin, Step};
use crate::Error;
use crate::files::sync_dir;

/// A file that did not end as its write meant it to.
pub(super) struct Miss {
    pub(super) target: PathBuf,
    pub(super) reason: String,
}

impl Writer<'_> {
    /// Puts a committed write in place.
    pub(super) fn finish(&self, record: &Record) -> Result<Vec<Miss>, Error> {
        self.journal.sync()?;
        let mut steps: Vec<&Step> = record.steps.iter().collect();
        // Deletions come after the new files, so that a moved note is never in neither place.
        steps.sort_by_key(|step| (step.origin == Origin::PullMarker, step.after.is_none()));
        let mut misses = Vec::new();
        let mut has_all_files = None;
        for step in steps {
            let may_go_on = match step.origin {
                Origin::PullMarker => misses.is_empty(),
                _ if step.after.is_some() || step.is_in_place()? => true,
                Origin::Pull => misses.is_empty(),
                Origin::Plan => is_saved_elsewhere(step, record, &mut has_all_files)?,
            };
            let reason = if may_go_on {
                match step.finish(record.id)? {
                    Finish::Done => continue,
                    Finish::Missed(reason) => reason,
                }
            } else {
                step.unstage()?;
                if step.origin != Origin::Plan {
                    continue;
                }
                format!(
                    "{} was kept, since its text did not reach its new place",
                    step.target.display()
                )
            };
            misses.push(Miss { target: step.target.clone(), reason });
        }
        sync_dirs(record)?;
        if record.is_pull() {
            // Git has both versions of these files, so there is nothing for `undo` to keep.
            self.journal.remove(record.id, State::Committed)?;
        } else {
            let done = if record.undoes.is_some() { State::Undo } else { State::Done };
            self.journal.advance(record.id, State::Committed, done)?;
        }
        Ok(misses)
    }

    pub(super) fn roll_back(&self, record: &Record, state: State) -> Result<(), Error> {
        for step in &record.steps {
            step.unstage()?;
        }
        self.journal.remove(record.id, state)
    }

    /// Settles each write that was interrupted. One that cannot be settled yet stops no other.
    pub(super) fn recover(&mut self) -> Result<(), Error> {
        for (id, state) in self.journal.list() {
            if state.is_finished() {
                continue;
            }
            let Some(record) = self.journal.read(id, state) else {
                // The record was torn while it was written, so nothing was staged.
                self.journal.remove(id, state)?;
                continue;
            };
            let lines = self.settle(&record, state).unwrap_or_else(|error| {
                vec![format!(
                    "`{}` was interrupted, and cannot be settled yet: {error}",
                    record.label
                )]
            });
            self.recovered.extend(lines);
        }
        Ok(())
    }

    fn settle(&self, record: &Record, state: State) -> Result<Vec<String>, Error> {
        let Record { id, label, .. } = record;
        if state == State::Staging || is_hollow(record)? {
            self.roll_back(record, state)?;
            return Ok(vec![format!(
                "rolled back `{label}`, which was interrupted before it changed anything"
            )]);
        }
        let mut lines = vec![format!("finished operation {id} ({label}), which was interrupted")];
        lines.extend(self.finish(record)?.into_iter().map(|miss| miss.reason));
        Ok(lines)
    }
}

/// Whether the text of a file that is to be deleted is where the write meant to put it.
fn is_saved_elsewhere(
    deletion: &Step,
    record: &Record,
    has_all_files: &mut Option<bool>,
) -> Result<bool, Error> {
    if let Some(destination) =
        record.steps.iter().find(|step| Some(&step.location) == deletion.moved_to.as_ref())
    {
        return destination.is_in_place();
    }
    // A merged note may have gone into any of the files.
    if has_all_files.is_none() {
        let mut all = true;
        for step in record.steps.iter().filter(|step| step.after.is_some()) {
            all &= step.is_in_place()?;
        }
        *has_all_files = Some(all);
    }
    Ok(*has_all_files == Some(true))
}

/// Whether a write has changed nothing yet and has lost a staged file, as to `git clean`.
fn is_hollow(record: &Record) -> Result<bool, Error> {
    if record.steps.iter().all(|step| step.after.is_none() || step.is_staged()) {
        return Ok(false);
    }
    for step in &record.steps {
        if !step.is_untouched()? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn sync_dirs(record: &Record) -> Result<(), Error> {
    let dirs: BTreeSet<&Path> = record.steps.iter().flat_map(Step::changed_dirs).collect();
    dirs.into_iter().try_for_each(sync_dir)
}

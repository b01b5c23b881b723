//! One line at the moment when there may be something to save.

use floppy_model::clip;
use floppy_repo::Writes;
use floppy_search::Searcher;

use super::run::{Run, Status};
use super::{Hook, shell};
use crate::capture::covering;
use crate::moments::lasting_sentence;

/// A person who corrects the agent often goes on doing so for a moment, and one line serves for all that.
const QUIET_PROMPTS: usize = 2;
const QUIET: &str = "quiet prompts";
/// One failure is everyday work.
const FAILURES_MIN: usize = 2;

impl Hook<'_> {
    /// If `prompt` corrects the agent or states a lasting preference.
    pub(super) fn nudge_after_prompt(&self, prompt: &str) -> Option<String> {
        let quiet = self.marks.number(QUIET);
        if quiet > 0 {
            self.marks.set_number(QUIET, quiet - 1);
            return None;
        }
        let sentence = lasting_sentence(prompt)?;
        if !self.may_nudge() || !self.marks.make(&format!("nudge {sentence}")) {
            return None;
        }
        self.marks.set_number(QUIET, QUIET_PROMPTS);
        let advice = self.advice(&sentence, self.session.searcher(self.workspace));
        Some(format!(
            "The person may have just corrected you or stated a lasting preference. If it holds beyond this task, {advice}"
        ))
    }

    /// If a command that kept failing has now worked.
    pub(super) fn nudge_after_run(&self, run: &Run) -> Option<String> {
        if run.status == Status::Unknown || shell::only_reads(&run.command) {
            return None;
        }
        let job = shell::job(&run.command)?;
        let mark = format!("failures {job}");
        let failures = self.marks.number(&mark);
        if run.status == Status::Failed {
            self.marks.set_number(&mark, failures + 1);
            return None;
        }
        self.marks.take(&mark);
        if failures < FAILURES_MIN || !self.may_nudge() || !self.marks.make(&format!("nudge {job}"))
        {
            return None;
        }
        let advice = self.advice(&job, Searcher::of_workspace(self.workspace));
        let job = clip(&job, 80);
        Some(format!(
            "`{job}` works after {failures} failures. If the cause will come again and the repository does not show it, {advice}"
        ))
    }

    /// Whether the agent could act on being asked to save something.
    pub(super) fn may_nudge(&self) -> bool {
        self.is_on("reminder") && self.site.personal().writes != Writes::Off
    }

    fn advice(&self, subject: &str, searcher: Searcher) -> String {
        let found = searcher.with_deadline(self.deadline()).search(&self.query(subject, 3));
        let add = self.session.command("add");
        match covering(&found.unwrap_or_default().hits) {
            Some(hit) => {
                let slug = &hit.slug;
                format!(
                    "see whether the note {slug} covers it or needs correcting, or else save it with `{add}`."
                )
            }
            None => format!("save it with `{add}`."),
        }
    }
}

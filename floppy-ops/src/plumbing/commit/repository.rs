//! What became of one repository's commit and sync.

use std::fmt;

use floppy_repo::{Holder, Holding, Remedy, SyncReport, Synced};
use serde::Serialize;

use crate::shell_word;

const AGAIN: &str = "then run `floppy wrap -m MESSAGE` again";
/// Git's guess at renames would join any two short notes. Before 2.50 only this strategy can do without it.
const PULL: &str = "pull --rebase -s recursive -X no-renames";

#[derive(Debug, Serialize)]
pub(super) struct Repository {
    repository: Holding,
    path: String,
    pub(super) commit: Option<String>,
    sync: SyncState,
    message: String,
    hint: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum SyncState {
    Done,
    Skipped,
    HeldBack,
    Conflict,
    Unrelated,
    Private,
    Refused,
    Protected,
    Failed,
}

impl Repository {
    pub(super) fn new(holder: &Holder, commit: Option<String>, report: SyncReport) -> Self {
        let path = holder.git().root().display().to_string();
        let git = match holder.holding() {
            Holding::Code => "git".to_owned(),
            _ => format!("git -C {}", shell_word(&path)),
        };
        let hint = match &report.remedy {
            Some(remedy) => remedy_hint(&git, remedy),
            None => usual_hint(&git, &report.synced),
        };
        let (sync, message) = describe(report.synced);
        Self { repository: holder.holding(), path, commit, sync, message, hint }
    }

    pub(super) fn failed(&self) -> bool {
        !matches!(self.sync, SyncState::Done | SyncState::Skipped | SyncState::HeldBack)
    }
}

fn describe(synced: Synced) -> (SyncState, String) {
    match synced {
        Synced::Done(what) => (SyncState::Done, what),
        Synced::Skipped(why) => (SyncState::Skipped, format!("not synced, as {why}")),
        Synced::HeldBack(why) => (SyncState::HeldBack, format!("not synced, as {why}")),
        Synced::Conflict(files) => (
            SyncState::Conflict,
            format!("not synced: the remote has another version of {}", files.join(", ")),
        ),
        Synced::Unrelated(branch) => (
            SyncState::Unrelated,
            format!(
                "not synced: {branch} has an unrelated history, so nothing was pulled or pushed"
            ),
        ),
        Synced::Private(slug) => (
            SyncState::Private,
            format!(
                "not pushed: an unpushed commit has the text of `{slug}`, which is private now"
            ),
        ),
        Synced::Refused(what) => (SyncState::Refused, format!("not pushed: {what}")),
        Synced::Protected(output) => {
            (SyncState::Protected, format!("not pushed: the branch is protected\n{output}"))
        }
        Synced::Failed(output) => (SyncState::Failed, format!("not synced: {output}")),
        _ => (SyncState::Failed, "not synced".to_owned()),
    }
}

fn usual_hint(git: &str, synced: &Synced) -> Option<String> {
    Some(match synced {
        Synced::HeldBack(_) => {
            "push when that work is ready, or sync it all with `--push`".to_owned()
        }
        Synced::Conflict(_) => format!(
            "with other changes committed or stashed, run `{git} {PULL}`, keep what is true in each file, `{git} add` it and `{git} rebase --continue`; {AGAIN}"
        ),
        Synced::Unrelated(_) => {
            format!("check `{git} remote -v`, and find out who replaced that branch")
        }
        Synced::Protected(_) => format!(
            "run `{git} push origin HEAD:refs/heads/memory-update`, and open a pull request from that branch"
        ),
        Synced::Failed(_) => format!("mend that, {AGAIN}"),
        _ => return None,
    })
}

fn remedy_hint(git: &str, remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::Recommit { onto } => {
            let command = match onto {
                Some(commit) => format!("reset {commit:.12}"),
                None => "update-ref -d HEAD".to_owned(),
            };
            format!(
                "take back that commit and the later ones with `{git} {command}`, which unstages everything and changes no file; see that no file and no message holds it, {AGAIN}. If it may be published, run `{git} push` yourself"
            )
        }
        Remedy::CommitFirst => format!("commit those files or move them away, {AGAIN}"),
        Remedy::PullByHand => format!(
            "move away any ignored file that is in the way, since git overwrites those; run `{git} {PULL}`, {AGAIN}"
        ),
        Remedy::ForcePushOrPull => format!(
            "if that was meant, run `{git} push --force-with-lease` yourself, and if not, `{git} {PULL}`"
        ),
        Remedy::DropOrPushByHand => format!(
            "drop it with `{git} rebase --interactive`, or if it should be there, run `{git} push` yourself"
        ),
        _ => return None,
    })
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.commit {
            Some(id) => write!(f, "Committed {id:.8} in {}", self.repository.name())?,
            None => write!(f, "Nothing to commit in {}", self.repository.name())?,
        }
        if self.failed() && self.commit.is_some() {
            f.write_str(", and the commit is kept")?;
        }
        writeln!(f, "; {}", self.message)?;
        if let Some(hint) = &self.hint {
            writeln!(f, "  hint: {hint}")?;
        }
        Ok(())
    }
}

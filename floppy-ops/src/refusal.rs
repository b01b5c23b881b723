//! Puts into words what stands in the way of a commit.

use std::fmt;

use floppy_model::Location;
use floppy_repo::{
    ExposureKind, Ignored, LooseEnd, NameFault, Site, StatusFault, StatusFile, WiringFault,
};
use floppy_text::ALLOW_MARKER;
use serde::Serialize;

use crate::{Failure, shell_word};

/// One reason not to commit, and the next step. It displays as one line.
#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    rule: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do next.
    pub hint: String,
}

impl Refusal {
    pub(crate) fn new(rule: &'static str, message: String, hint: &str) -> Self {
        Self { rule, message, hint: hint.to_owned() }
    }

    /// A fault in how the memory is joined to its repositories.
    pub fn of_wiring(fault: &WiringFault) -> Self {
        let hint = match fault {
            WiringFault::PrivateStoreIsPublic => "name a repository of your own",
            WiringFault::MemoryIgnored(_) => "take that rule out of .gitignore",
            WiringFault::NoRepository(_) => "run `floppy store`, or `git init` there",
            WiringFault::LinkNotIgnored(name) => &format!("add `/{name}` to .gitignore"),
            WiringFault::FilesBesideStore(_) => "run `floppy store --migrate`",
        };
        Self::new("wiring", fault.to_string(), hint)
    }

    /// Something that refuses nothing yet, and that a person should see to.
    pub fn of_loose_end(end: &LooseEnd) -> Self {
        let hint = match end {
            LooseEnd::PrivateStoreNotSetUp => "run `floppy workplace --migrate-local`",
            LooseEnd::Stash { name, root } => {
                &format!("run `git stash pop {}` in {}", shell_word(name), root.display())
            }
        };
        Self::new("loose-end", end.to_string(), hint)
    }

    /// A file that git would pass over, and the rule that hides it.
    pub fn of_ignored(site: &Site, ignored: &Ignored) -> Self {
        let name = site.project_name(&ignored.location);
        Self::new(
            "ignored",
            format!("git ignores {name} by the rule `{}`, so it is not committed", ignored.rule),
            "make an exception to that rule, give the file another place, or track it with `git add --force`",
        )
    }

    pub(crate) fn of_name(site: &Site, fault: &NameFault) -> Self {
        match fault {
            NameFault::OutsideGit(name, scope) => {
                let message = format!(
                    "`{name}` is in the {} scope, which no store holds, so it stays on this machine",
                    scope.name()
                );
                let hint = if scope.is_private() {
                    "leave it out, or with `private_repo` set run `floppy workplace --migrate-local`"
                } else {
                    "leave it out, or set `public_repo` and run `floppy store`"
                };
                Self::new("unheld-scope", message, hint)
            }
            NameFault::Ignored(ignored) => Self::of_ignored(site, ignored),
            NameFault::Unwatched(name) => Self::new(
                "unwatched",
                format!("`{name}` is not a file that floppy watches"),
                "commit it with git, or add it to `watched_dirs` or `watched_files`",
            ),
            NameFault::Unchanged(name) => Self::new(
                "unchanged",
                format!("`{name}` has no uncommitted change"),
                "leave it out of the list",
            ),
        }
    }

    pub(crate) fn of_status(site: &Site, fault: &StatusFault) -> Self {
        let status = site.status_location(StatusFile::Project);
        let name = status.map(|location| site.project_name(&location)).unwrap_or_default();
        match fault {
            StatusFault::JournalAlone(journal) => Self::new(
                "journal",
                format!("{journal} is listed without {name}"),
                "bring the status file up to date, and list it too",
            ),
            StatusFault::LostRow(row) => Self::new(
                "lost-row",
                format!("{name} has lost its table row `{row}`"),
                "put it back with its new value; `statuses_regress_marks` narrows which rows are protected",
            ),
        }
    }

    /// Something that a commit would give away, in `file` or else in its message.
    pub(crate) fn of_exposure(site: &Site, file: Option<&Location>, kind: &ExposureKind) -> Self {
        let name = match file {
            Some(location) => site.project_name(location),
            None => "the message".to_owned(),
        };
        let rule = match kind {
            ExposureKind::Secret(_) => "secret",
            ExposureKind::PrivateText(_) | ExposureKind::PrivateFile => "private-text",
            _ => "unreadable",
        };
        Self::new(rule, format!("{name} {kind}"), &exposure_hint(kind))
    }
}

pub(crate) fn exposure_hint(kind: &ExposureKind) -> String {
    let hint = match kind {
        ExposureKind::Secret(_) => &format!(
            "take it out, and replace the credential; if it is harmless, put `{ALLOW_MARKER}` on its line"
        ),
        ExposureKind::PrivateText(_) => {
            "remove or reword each line that repeats that note, or share it with `floppy mv NOTE --scope project`"
        }
        ExposureKind::PrivateFile => "unstage it with `git rm --cached`, and run `floppy init`",
        _ => "unpack it, or keep it outside the memory",
    };
    hint.to_owned()
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.hint)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::refused(refusal.message, refusal.hint)
    }
}

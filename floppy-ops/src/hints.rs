//! The next step for each error of the libraries, which state facts and know no command.

use floppy_edit::EditError;
use floppy_model::Unreadable;
use floppy_repo::{CiteError, Error, NameError};
use floppy_report::PartError;

use crate::{Failure, FailureKind as Kind, shell_word};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (kind, hint) = match &error {
            Error::NoMemory(_) => (
                Kind::NoMemory,
                "run `floppy init` to start one, or name a folder of notes with `--dir`",
            ),
            Error::MissingMemory(_) => (
                Kind::NoMemory,
                "run `floppy store` if the memory is kept in a store, or else `floppy init`",
            ),
            Error::NoRouter(_) => (Kind::NoMemory, "run `floppy init`, which overwrites nothing"),
            Error::Levels(_) => (
                Kind::Config,
                "`floppy explain` lists the rules; a level is \"off\", \"warning\" or \"error\"",
            ),
            Error::NoRange { .. } => (Kind::Usage, "give one as git names it, such as main..HEAD"),
            Error::NotAFolder(_) => (Kind::NoMemory, "check the path"),
            Error::NotARepository(_) => {
                (Kind::Usage, "run `git init` first, or go to a repository with `-C DIR`")
            }
            Error::Untrusted(_) => (
                Kind::Untrusted,
                "see what it asks for with `floppy trust --dry-run`, and allow it with `floppy trust`",
            ),
            Error::NotCheckedOut(_) => {
                (Kind::Refused, "check it out with `git sparse-checkout add FOLDER`, and try again")
            }
            Error::SharedHostFolder { .. } => (
                Kind::Refused,
                "give this project a folder of its own with `autoMemoryDirectory` in .claude/settings.local.json; if the notes there are this project's, name their folder, as in `floppy import DIR`",
            ),
            Error::HostSettings { .. } => (Kind::Config, "correct that file"),
            Error::HeadMoved(_) => (Kind::Conflict, "run this again"),
            Error::Config(_) => (Kind::Config, "correct that line"),
            Error::Unreadable { reason: Unreadable::TooLarge, .. } => {
                (Kind::Io, "split it into smaller files")
            }
            Error::Unreadable { .. } => (Kind::Io, "make it a UTF-8 text file that you can read"),
            Error::Busy(_) => (Kind::Conflict, "try again when it has finished"),
            Error::Locked(_) => (
                Kind::Conflict,
                "try again in a minute; if that session has ended, run `floppy lock release`",
            ),
            Error::NoRevision(_) => {
                (Kind::NotFound, "give a commit, a branch, a tag or a day such as 2026-03-04")
            }
            Error::Shallow(_) => (
                Kind::NotFound,
                "fetch the rest with `git fetch --unshallow`; in GitHub Actions, set `fetch-depth: 0`",
            ),
            Error::Stale(_) => (Kind::Conflict, "look at the file as it is now, and try again"),
            Error::Unfinished(_) => {
                (Kind::Io, "mend the cause; the next command that writes finishes it")
            }
            Error::NoOperation(_) => {
                (Kind::NotFound, "`floppy undo --list` shows what can be undone")
            }
            Error::Git { .. } => (Kind::Git, "mend what git reports, and try again"),
            Error::Io { .. } if error.is_read_only_file() => {
                (Kind::Io, "if it may be changed, make it writable with `chmod u+w`")
            }
            Error::StateReadOnly { .. } => (
                Kind::Io,
                "in a host's sandbox, use floppy's MCP tools, which run outside it; `floppy setup codex`, run outside it too, lets Codex's sandbox write there. Otherwise make the folder writable, or set XDG_STATE_HOME",
            ),
            Error::TrustReadOnly(_) => (
                Kind::Io,
                "run this outside the host's sandbox; otherwise make the folder writable, or set XDG_STATE_HOME",
            ),
            Error::GitReadOnly(_) => (
                Kind::Io,
                "in a host's sandbox, commit with the MCP tool `wrap`, which runs outside it, or run this outside the sandbox; otherwise make the folder writable",
            ),
            Error::Io { .. } if error.is_forbidden() => (
                Kind::Io,
                "check the permissions of that path; if a host's sandbox guards it, run this outside the sandbox",
            ),
            Error::Occupied(_) => (Kind::Refused, "move it out of the way, and try again"),
            _ => (
                Kind::Io,
                "check the permissions and the free space; XDG_STATE_HOME moves floppy's own files",
            ),
        };
        Self::of(kind, error, hint)
    }
}

impl From<NameError> for Failure {
    fn from(error: NameError) -> Self {
        let (kind, hint) = match &error {
            NameError::Unknown { similar, .. } if !similar.is_empty() => {
                let hint = format!("did you mean `{}`?", similar.join("`, `"));
                return Self::of(Kind::NotFound, error, hint);
            }
            NameError::Ambiguous { .. } => (Kind::Usage, "name it by its path"),
            NameError::Replaced { .. } => (Kind::NotFound, "name that note, if you mean it"),
            NameError::Unreadable { .. } => (Kind::Io, "`floppy lint` says how to mend it"),
            NameError::Ignored(_) => {
                (Kind::NotFound, "if it is a note, make an exception to that rule")
            }
            NameError::NotANote(_) => (Kind::Usage, "name a note by its slug or path"),
            _ => (Kind::NotFound, "`floppy search WORDS` finds notes by what they say"),
        };
        Self::of(kind, error, hint)
    }
}

impl From<CiteError> for Failure {
    fn from(error: CiteError) -> Self {
        Self::of(Kind::Usage, error, "give a file of the project, as in `--cite src/db.rs:10-24`")
    }
}

impl From<PartError> for Failure {
    fn from(error: PartError) -> Self {
        let hint = match &error {
            PartError::NoHeading { similar: Some(title), .. } => format!("did you mean `{title}`?"),
            PartError::NoHeading { .. } => "`--outline` lists its headings".to_owned(),
            PartError::NoLine { last, .. } => format!("its last line is {last}"),
        };
        Self::of(Kind::NotFound, error, hint)
    }
}

impl From<floppy_search::Error> for Failure {
    fn from(error: floppy_search::Error) -> Self {
        use floppy_search::Error;
        let (kind, hint) = match error {
            Error::Pattern(_) => {
                (Kind::Usage, "correct the pattern, or leave `--regex` out to search for the words")
            }
            Error::Model(_) => (Kind::Config, "run `floppy model install` again"),
            Error::Vectors(_) => (Kind::Io, "check that you may write to floppy's cache folder"),
            _ => (Kind::Io, "try again; `--regex` needs no index"),
        };
        Self::of(kind, error, hint)
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        let kind = match &error {
            EditError::BadSlug(_)
            | EditError::BadHalf(_)
            | EditError::Empty(_)
            | EditError::Itself(_) => Kind::Usage,
            EditError::Missing(_) | EditError::NoMatch(_) | EditError::NoSection(_) => {
                Kind::NotFound
            }
            _ => Kind::Refused,
        };
        let hint = edit_hint(&error);
        Self::of(kind, error, hint)
    }
}

fn edit_hint(error: &EditError) -> String {
    let hint = match error {
        EditError::Occupied(path) => &format!(
            "pick another slug, or change that note with `floppy edit {}`",
            shell_word(path.stem())
        ),
        EditError::Duplicate(path) => &format!(
            "nothing needs saving; to rename or move it, use `floppy mv {}`",
            shell_word(path.stem())
        ),
        EditError::NoMatch(path) => {
            &format!("copy the text exactly from `floppy show {}`", shell_word(path.stem()))
        }
        EditError::Private(path) => &format!(
            "if it may be shared, first run `floppy mv {} --scope project`",
            shell_word(path.stem())
        ),
        EditError::BadSlug(_) => {
            "give a few words, such as `staging-port`; `--half` names a folder"
        }
        EditError::BadHalf(_) => {
            "give `HALF` or `HALF/GROUP` inside the memory; `--scope` chooses a scope"
        }
        EditError::Empty(_) => "give some text",
        EditError::Missing(_) => "`floppy index` shows the indexes",
        EditError::Ambiguous(..) => "give more of the text around it, or replace each with `--all`",
        EditError::Linked { .. } => {
            "say what takes its place with `--replaced-by`, or make the links plain text with `--force`"
        }
        EditError::Itself(_) => "name another note",
        EditError::NoSection(_) => "`floppy now` prints the file",
        EditError::NoHeadings(_) => "put a `##` heading before each fact, and split it again",
        EditError::Unclosed => "close it, in the text or in the file",
        EditError::Unreadable(..) => "keep the fact short, and point at the long text",
        _ => "`floppy lint` says how to mend it",
    };
    hint.to_owned()
}

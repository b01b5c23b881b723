//! The tools that change notes and the status file.

use floppy_edit::Revision;
use floppy_model::{Evidence, NoteType, ScopeName};
use floppy_ops::write::edit::{Links, Target};
use floppy_ops::write::now::{Change, Which};
use floppy_ops::write::{add, edit, now};
use floppy_ops::{Attributes, Failure, Session, Triggers, safe_text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Reply;
use super::values::{Verbatim, Word, day};

// The fields that both `add` and `edit` set.
#[derive(Deserialize, JsonSchema)]
struct Fields {
    #[serde(rename = "type")]
    note_type: Option<Word<NoteType>>,
    evidence: Option<Word<Evidence>>,
    /// The day the fact was checked
    as_of: Option<String>,
    /// Code it rests on: PATH[:FROM-TO]
    #[serde(default)]
    cite: Vec<String>,
    /// In every brief; only for the few rules that always hold
    #[serde(default)]
    pin: bool,
    /// Show it for files matching these globs
    #[serde(default)]
    on_path: Vec<String>,
    /// Show it for commands with these words
    #[serde(default)]
    on_command: Vec<String>,
    /// Show it for output with this text
    #[serde(default)]
    on_error: Vec<String>,
}

impl Fields {
    fn attributes(self) -> Result<Attributes, Failure> {
        Ok(Attributes {
            note_type: self.note_type.map(Word::get),
            evidence: self.evidence.map(Word::get),
            as_of: day("as_of", self.as_of.as_deref())?,
            cite: self.cite,
            // Some clients fill in `false` for every switch, and that must unpin nothing.
            pinned: self.pin.then_some(true),
            triggers: Triggers {
                paths: self.on_path,
                commands: self.on_command,
                errors: self.on_error,
                dropped: Vec::new(),
            },
            ..Attributes::default()
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Add {
    /// A few words
    slug: String,
    /// The fact in one line
    description: String,
    /// Why, and how to apply it
    body: Option<String>,
    #[serde(flatten)]
    fields: Fields,
    /// Its folder
    half: Option<String>,
    scope: Option<Word<ScopeName>>,
    /// From `capture`
    source: Option<String>,
}

impl Add {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        let attributes = Attributes {
            description: Some(self.description),
            half: self.half,
            scope: self.scope.map(Word::get),
            source: self.source,
            ..self.fields.attributes()?
        };
        let body = self.body.unwrap_or_default();
        Ok(Reply::of(&add::add(session, &self.slug, &body, &attributes)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Edit {
    /// A slug or path
    note: String,
    rev: Option<String>,
    append: Option<String>,
    /// Text that occurs once; `new` replaces it
    old: Option<Verbatim>,
    new: Option<Verbatim>,
    body: Option<String>,
    description: Option<String>,
    #[serde(flatten)]
    fields: Fields,
    #[serde(default)]
    unpin: bool,
    #[serde(default)]
    drop_trigger: Vec<String>,
}

impl Edit {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        let target = Target { name: &self.note, if_rev: self.rev.as_deref() };
        if self.body.is_some() || self.description.is_some() {
            require_rev(target)?;
        }
        let mut revision = Revision::default();
        revision.body = self.body;
        revision.append = self.append;
        revision.replace.extend(replacement(self.old, self.new)?);
        let mut attributes = self.fields.attributes()?;
        attributes.description = self.description;
        attributes.triggers.dropped = self.drop_trigger;
        if self.unpin {
            attributes.pinned = Some(false);
        }
        Ok(Reply::of(&edit::edit(session, target, revision, &attributes)?))
    }
}

/// The text to replace and what replaces it, unless the client only filled the two in.
fn replacement(
    old: Option<Verbatim>,
    new: Option<Verbatim>,
) -> Result<Option<(String, String)>, Failure> {
    let are_fillers = old.iter().chain(&new).all(Verbatim::may_be_filler);
    if let (Some(old), Some(new)) = (old, new) {
        // `None` may become `null` or go, and two blank lines may become one.
        let changes_nothing = old.0 == new.0 || old.is_blank() && new.0.is_empty();
        let is_unmeant = old.0.is_empty() || are_fillers && changes_nothing;
        if !is_unmeant {
            return Ok(Some((old.0, new.0)));
        }
    }
    if are_fillers {
        return Ok(None);
    }
    Err(Failure::usage("`old` and `new` go together", "give both; an empty `new` deletes `old`"))
}

fn require_rev(target: Target) -> Result<(), Failure> {
    if target.if_rev.is_none() {
        let hint = "`read` the note, and pass the rev that it shows";
        return Err(Failure::usage("this loses text, so it needs the note's `rev`", hint));
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MoveOrRemove {
    note: String,
    rev: Option<String>,
    /// Its new slug
    slug: Option<String>,
    /// Its new folder
    half: Option<String>,
    scope: Option<Word<ScopeName>>,
    #[serde(default)]
    remove: bool,
    /// A note, path or URL
    replaced_by: Option<String>,
}

impl MoveOrRemove {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        let target = Target { name: &self.note, if_rev: self.rev.as_deref() };
        if self.remove || self.replaced_by.is_some() {
            require_rev(target)?;
            let links = self.replaced_by.as_deref().map_or(Links::Refuse, Links::Repoint);
            return Ok(Reply::of(&edit::rm(session, target, links)?));
        }
        let scope = self.scope.map(Word::get);
        let place = Attributes { half: self.half, scope, ..Attributes::default() };
        Ok(Reply::of(&edit::mv(session, target, self.slug.as_deref(), &place)?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Now {
    action: Option<Action>,
    section: Option<String>,
    text: Option<Verbatim>,
    rev: Option<String>,
    /// This person's own file
    #[serde(default)]
    personal: bool,
    /// This branch's own file
    #[serde(default)]
    branch: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Read,
    Set,
    Append,
    Remove,
}

impl Now {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        let which = Which::of(self.personal, self.branch)?;
        // "None" is a fair text for a section such as Blockers, and a filler where no text is wanted.
        let wants_text =
            self.section.is_some() && !matches!(self.action, Some(Action::Read | Action::Remove));
        let text =
            self.text.filter(|text| !text.is_blank() && (wants_text || !text.may_be_filler()));
        let (section, change) = match (self.action, self.section, text) {
            (None | Some(Action::Read), _, None) => {
                let status = now::read(session, which)?;
                let text = format!("(rev {})\n{}", status.rev, safe_text(&status));
                return Ok(Reply { text, failed: false });
            }
            (None | Some(Action::Set), Some(section), Some(text)) => (section, Change::Set(text.0)),
            (Some(Action::Append), Some(section), Some(text)) => (section, Change::Append(text.0)),
            (Some(Action::Remove), Some(section), None) => (section, Change::Remove),
            _ => {
                return Err(Failure::usage(
                    "the arguments do not fit the action",
                    "`set` and `append` take `section` and `text`, and `remove` takes `section`",
                ));
            }
        };
        // No file has the empty rev, so without one only an empty section can be set.
        let rev = self.rev.unwrap_or_default();
        Ok(Reply::of(&now::change(session, which, &section, &change, Some(&rev))?))
    }
}

#[cfg(test)]
mod tests {
    use super::{Verbatim, replacement};

    fn read(old: Option<&str>, new: Option<&str>) -> Result<Option<(String, String)>, String> {
        let verbatim = |text: Option<&str>| text.map(|text| Verbatim(text.to_owned()));
        replacement(verbatim(old), verbatim(new)).map_err(|failure| failure.message)
    }

    #[test]
    fn a_replacement_is_told_from_two_fillers() {
        let meant =
            [("a", ""), ("a", " "), ("a", "null"), ("None", ""), ("null", "None"), ("\n\n", "\n")];
        for (old, new) in meant {
            assert_eq!(read(Some(old), Some(new)), Ok(Some((old.to_owned(), new.to_owned()))));
        }
        for (old, new) in [("", ""), (" ", " "), (" ", ""), ("null", "null"), ("", "None")] {
            assert_eq!(read(Some(old), Some(new)), Ok(None));
            assert_eq!(read(Some(old), None), Ok(None));
            assert_eq!(read(None, Some(new)), Ok(None));
        }
        for (old, new) in [(Some("a"), None), (None, Some("a")), (Some(""), Some("a"))] {
            assert_eq!(read(old, new).unwrap_err(), "`old` and `new` go together");
        }
    }
}

//! Checks each entry of an answer against what was sent, and makes an item for the inbox of it.

use std::str::FromStr;

use floppy_edit::{Draft, Editor, Revision, Whereabouts};
use floppy_model::{Date, Memory, NoteType, ScopeName, UnknownValue, clip, one_line};
use floppy_ops::Session;
use floppy_ops::pending::{Item, Origin};
use floppy_text::{ALLOW_MARKER, find_secrets};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::answer::{Answer, Correction, Ground, Merge, NewNote};
use super::dossier::Dossier;

/// A shorter quote would be found in almost any turn.
const QUOTE_BYTES_MIN: usize = 12;
const QUOTE_CHARS_SHOWN: usize = 400;

/// An item for each entry, or what is wrong with the entry.
pub(super) fn items(
    session: &Session,
    memory: &Memory,
    dossier: &Dossier,
    answer: &Answer,
) -> Vec<Result<Item, String>> {
    let checker = Checker { session, memory, dossier };
    let mut items = each("notes", &answer.notes, |entry| checker.new_note(entry));
    items.extend(each("corrections", &answer.corrections, |entry| checker.correction(entry)));
    items.extend(each("merges", &answer.merges, |entry| checker.merge(entry)));
    items
}

fn each<T: DeserializeOwned>(
    list: &str,
    entries: &Option<Vec<Value>>,
    check: impl Fn(T) -> Result<Item, String>,
) -> Vec<Result<Item, String>> {
    let mut results = Vec::new();
    for (number, entry) in (1..).zip(entries.iter().flatten()) {
        let read = refuse_unsafe_text(entry)
            .and_then(|()| T::deserialize(entry).map_err(|it| it.to_string()));
        let named = |reason: String| {
            format!("entry {number} of `{list}`: {}", clip(&one_line(&reason), 300))
        };
        results.push(read.and_then(&check).map_err(named));
    }
    results
}

/// Only a person may vouch for what looks like a secret, and nobody can review what does not show.
fn refuse_unsafe_text(entry: &Value) -> Result<(), String> {
    for text in entry.as_object().into_iter().flat_map(|it| it.values()).filter_map(Value::as_str) {
        if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
            return Err("it holds a control character".to_owned());
        }
        if let Some(secret) = find_secrets(&text.replace(ALLOW_MARKER, "")).into_iter().next() {
            return Err(format!("it holds a secret ({})", secret.kind));
        }
    }
    Ok(())
}

struct Checker<'a> {
    session: &'a Session,
    memory: &'a Memory,
    dossier: &'a Dossier,
}

impl Checker<'_> {
    fn new_note(&self, new: NewNote) -> Result<Item, String> {
        let date = self.date_of(&new.ground)?;
        let mut draft =
            Draft::new(&new.slug, &one_line(&new.description)).map_err(|it| it.to_string())?;
        draft.body = new.body.unwrap_or_default();
        draft.today = Some(date);
        draft.fields.note_type = parsed("type", new.note_type)?;
        draft.fields.evidence = parsed("evidence", new.evidence)?;
        draft.fields.source = Some(new.ground.source.trim().to_owned());
        if draft.fields.note_type == Some(NoteType::User) && !self.memory.layout().is_plain() {
            // What is about a person stays out of the shared repository.
            let place = self.session.site().map_err(|failure| failure.message)?.place();
            draft.whereabouts = Whereabouts::new(ScopeName::Private.at(&place), None);
        }
        let mut editor = Editor::new(self.memory);
        // It may be approved on any branch.
        if self.memory.config().leaves_branch_notes_unfiled() {
            editor = editor.leaving_notes_unfiled();
        }
        let path = editor.add(&draft).map_err(|error| error.to_string())?;
        let title = format!("add {}: {}", path.stem(), new.description);
        self.grounded(&title, &editor, &new.ground)
    }

    fn correction(&self, correction: Correction) -> Result<Item, String> {
        let date = self.date_of(&correction.ground)?;
        let name = correction.note.trim();
        let mut whole = self.dossier.whole_notes.iter();
        let path = whole.find(|path| path.as_str() == name || path.stem() == name);
        let Some(note) = path.and_then(|path| self.memory.note(path.as_str())) else {
            return Err(format!("`{name}` is no note whose body was sent"));
        };
        let mut revision = Revision::default();
        (revision.fields.description, revision.body) =
            texts(correction.description, correction.body)?;
        revision.fields.source = Some(correction.ground.source.trim().to_owned());
        // What was measured was the old claim.
        revision.fields.evidence =
            Some(parsed("evidence", correction.evidence)?.unwrap_or_default());
        revision.fields.as_of = note.as_of().max(Some(date));
        let mut editor = Editor::new(self.memory);
        editor.revise(note.path(), &revision).map_err(|error| error.to_string())?;
        let description = revision.fields.description.as_deref().unwrap_or(note.summary());
        self.grounded(
            &format!("correct {}: {description}", note.slug()),
            &editor,
            &correction.ground,
        )
    }

    fn merge(&self, merge: Merge) -> Result<Item, String> {
        let id = merge.proposal.trim();
        let Some(proposal) = self.dossier.proposed.iter().find(|proposal| proposal.id == id) else {
            return Err(format!("`{id}` is no proposal that was sent"));
        };
        let (description, body) = texts(merge.description, merge.body)?;
        Ok(Item::of_proposal(Origin::Reflect, proposal, description, body))
    }

    fn grounded(&self, title: &str, editor: &Editor, ground: &Ground) -> Result<Item, String> {
        if editor.plan().is_empty() {
            return Err("the memory has it already".to_owned());
        }
        let source = ground.source.trim();
        let mut item = Item::of_plan(Origin::Reflect, title, editor.plan(), self.memory);
        item.reason =
            Some(format!("{source} says “{}”", clip(&one_line(&ground.quote), QUOTE_CHARS_SHOWN)));
        item.source = Some(source.to_owned());
        Ok(item)
    }

    /// The date of the session, if the quote is in the turn that the source names.
    fn date_of(&self, Ground { source, quote }: &Ground) -> Result<Date, String> {
        let Some(sent) = self.dossier.turns.get(source.trim()) else {
            return Err(format!("`{source}` is no turn that was sent"));
        };
        let quoted = comparable(quote);
        let is_in = |text: &String| {
            let said = comparable(text);
            said.contains(&quoted) && quoted.len() >= QUOTE_BYTES_MIN.min(said.len())
        };
        if quoted.is_empty() || !sent.texts.iter().any(is_in) {
            return Err(format!("its quote is not a sentence or a clause of {source}: “{quote}”"));
        }
        Ok(sent.date)
    }
}

/// Models drop markdown's marks and straighten quotes as they copy.
fn comparable(text: &str) -> String {
    one_line(&text.replace(['*', '`'], "").replace(['’', '‘'], "'").replace(['“', '”'], "\""))
}

/// The description and the body, without those that are blank. One must be left.
fn texts(
    description: Option<String>,
    body: Option<String>,
) -> Result<(Option<String>, Option<String>), String> {
    match (filled(description), filled(body)) {
        (None, None) => Err("it has neither a description nor a body".to_owned()),
        (description, body) => Ok((description.as_deref().map(one_line), body)),
    }
}

fn filled(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

fn parsed<T: FromStr<Err = UnknownValue>>(
    key: &str,
    word: Option<String>,
) -> Result<Option<T>, String> {
    filled(word)
        .map(|word| word.parse())
        .transpose()
        .map_err(|error| format!("its `{key}`: {error}"))
}

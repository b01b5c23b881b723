//! The frontmatter that a caller sets.

use floppy_model::{
    Date, Document, Evidence, Frontmatter, Header, Note, NoteType, Trigger, TriggerKind,
};

use crate::EditError;

/// Values for a note's fields. One that is not given stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fields {
    /// The fact in one line.
    pub description: Option<String>,
    /// What kind of fact it is.
    pub note_type: Option<NoteType>,
    /// How it is known.
    pub evidence: Option<Evidence>,
    /// The date of the evidence.
    pub as_of: Option<Date>,
    /// The whole list of citations.
    pub cites: Option<Vec<String>>,
    /// Where the fact came from.
    pub source: Option<String>,
    /// Whether its line is in every brief.
    pub pinned: Option<bool>,
    /// Triggers to add to those that it has.
    pub triggers: Vec<Trigger>,
    /// The texts of triggers to take out, of whichever kind.
    pub dropped_triggers: Vec<String>,
}

impl Fields {
    /// The text of `note` with the fields set that differ.
    pub(crate) fn set_in(&self, note: &Note) -> Result<String, EditError> {
        if self.description.as_ref().is_some_and(|text| text.trim().is_empty()) {
            return Err(EditError::Empty("description"));
        }
        let texts = [
            (
                "description",
                self.description
                    .as_deref()
                    .map(str::trim)
                    .filter(|new| Some(*new) != note.description()),
            ),
            (
                "type",
                self.note_type.filter(|new| Some(*new) != note.note_type()).map(NoteType::as_str),
            ),
            (
                "evidence",
                self.evidence.filter(|new| Some(*new) != note.evidence()).map(Evidence::as_str),
            ),
        ];
        let mut text = note.as_str().to_owned();
        for (key, value) in texts.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            text = Frontmatter::set(&text, key, value);
        }
        if let Some(date) = self.as_of.filter(|new| Some(*new) != note.as_of()) {
            text = Frontmatter::set_date(&text, "as_of", date);
        }
        if let Some(cites) = self.cites.as_ref().filter(|new| **new != note.values("cites")) {
            text = Frontmatter::set_list(&text, "cites", cites);
        }
        if let Some(source) =
            self.source.as_deref().filter(|new| Some(*new) != note.value("source"))
        {
            text = Frontmatter::set(&text, "source", source);
        }
        match self.pinned {
            Some(true) if !note.is_pinned() => text = Frontmatter::set_true(&text, "pinned"),
            Some(false) => text = Frontmatter::remove(&text, "pinned"),
            _ => {}
        }
        for kind in TriggerKind::ALL {
            text = self.with_triggers(text, note, *kind);
        }
        if text != note.as_str() {
            require_header(note)?;
        }
        Ok(text)
    }

    fn with_triggers(&self, text: String, note: &Note, kind: TriggerKind) -> String {
        let old = note.trigger_texts(kind);
        let mut new = old.clone();
        new.retain(|item| !self.dropped_triggers.iter().any(|dropped| dropped.trim() == *item));
        for added in self.triggers.iter().filter(|trigger| trigger.kind() == kind) {
            if !new.contains(&added.as_str()) {
                new.push(added.as_str());
            }
        }
        if new == old { text } else { Frontmatter::set_list(&text, kind.key(), &new) }
    }
}

/// Setting a field in frontmatter that is not closed would stack a second one on top of it.
pub(crate) fn require_header(document: &Document) -> Result<(), EditError> {
    match document.header() {
        Header::Unclosed => Err(EditError::Damaged(document.path().clone())),
        _ => Ok(()),
    }
}

/// `text`, a version of `note`, with `more` in the list `key`. A note never lists its own `slug`.
pub(crate) fn with_items(text: &str, note: &Note, key: &str, more: &[&str], slug: &str) -> String {
    let mut items: Vec<&str> = Vec::new();
    for item in note.values(key).into_iter().chain(more.iter().copied()) {
        if item != slug && !items.contains(&item) {
            items.push(item);
        }
    }
    if items == note.values(key) {
        text.to_owned()
    } else {
        Frontmatter::set_list(text, key, &items)
    }
}

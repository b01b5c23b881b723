//! A loose fact, and the note that it becomes.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::Slug;
use floppy_model::{Frontmatter, clip, fingerprint, one_line, plain_text};
use serde::{Deserialize, Serialize};

const DESCRIPTION_CHARS_MAX: usize = 240;

/// One statement that a tool stored by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Fact {
    /// What it says.
    pub text: String,
    /// `approve`, `decline` or nothing.
    #[serde(default)]
    pub decision: String,
    /// The slug that it would get.
    #[serde(default)]
    pub slug: String,
    /// Its type, in floppy's words or the source's.
    #[serde(default, rename = "type")]
    pub note_type: String,
    /// What the source calls it.
    pub id: String,
    /// What tells a later import whether it has changed.
    pub rev: String,
    /// Its other keys, as text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub keys: BTreeMap<String, String>,
}

impl Fact {
    pub(crate) fn new(
        id: Option<String>,
        text: String,
        note_type: Option<String>,
        keys: BTreeMap<String, String>,
    ) -> Self {
        let slug = slug_of(&text);
        let id = id.unwrap_or_else(|| fingerprint(text.as_bytes()));
        Self {
            slug,
            id,
            text,
            note_type: note_type.unwrap_or("project".to_owned()),
            keys,
            ..Self::default()
        }
    }

    /// Gives it a new text, and the slug that goes with that. A later import still knows it.
    pub fn reword(&mut self, text: &str) {
        self.slug = slug_of(text);
        self.text = text.to_owned();
    }

    /// Whether it was approved.
    pub fn is_approved(&self) -> bool {
        self.decision.trim().to_lowercase().starts_with("approve")
    }

    /// Its slug, and a note that holds all of it.
    pub(crate) fn as_note(&self) -> (String, String) {
        const OWN: [&str; 10] = [
            "name",
            "description",
            "metadata",
            "type",
            "evidence",
            "as_of",
            "cites",
            "replaces",
            "source",
            "superseded_by",
        ];
        let line = Some(plain_text(&self.text)).filter(|line| !line.is_empty());
        let line = line.unwrap_or_else(|| one_line(&self.text));
        let description = clip(&line, DESCRIPTION_CHARS_MAX);
        let body = if description == self.text.trim() { "" } else { &self.text };
        let mut text = Frontmatter::set(
            &Frontmatter::set("", "description", &description),
            "type",
            &self.note_type,
        );
        let mut taken = BTreeSet::new();
        for (key, value) in &self.keys {
            let mut key = key.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            while OWN.contains(&key.as_str())
                || !key.starts_with(char::is_alphabetic)
                || !taken.insert(key.clone())
            {
                key.insert_str(0, "original_");
            }
            text = Frontmatter::set(&text, &key, value);
        }
        (
            Slug::new(&self.slug).map_or("fact".to_owned(), |slug| slug.to_string()),
            format!("{text}\n{body}\n"),
        )
    }
}

fn slug_of(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().take(7).collect();
    Slug::new(&format!(" {}", clip(&words.join(" "), 48)))
        .map_or("fact".to_owned(), |slug| slug.to_string())
}

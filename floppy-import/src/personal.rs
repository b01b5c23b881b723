//! Tells what is about a person, and so must be imported as private.
//!
//! A private note can be shared later and a pushed one cannot be taken back, so doubt means private.

use floppy_model::Note;

use crate::Format;

/// The words by which other tools' types, entities and folders name a person.
const PERSON_WORDS: [&str; 14] = [
    "user",
    "person",
    "persons",
    "people",
    "member",
    "human",
    "profile",
    "preference",
    "preferences",
    "individual",
    "contact",
    "employee",
    "colleague",
    "teammate",
];

/// The folders in which people keep notes about a person.
const PERSON_FOLDERS: [&str; 4] = ["people", "persons", "user-preferences", "user_preferences"];

/// Whether a source's name for a type stands for a person. `default_user` does, and `user story` does not.
pub(crate) fn is_personal_type(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    PERSON_WORDS.contains(&last_word) || name.starts_with("personal")
}

/// Whether a section of an index is about the person.
pub(crate) fn is_personal_heading(title: &str) -> bool {
    let title = title.to_lowercase();
    ["user", "about me", "about the user", "personal"].iter().any(|start| title.starts_with(start))
}

pub(crate) fn is_about_a_person(format: Format, note: &Note) -> bool {
    let written_type = note.value("type").or(note.value("entity_type"));
    if written_type.is_some_and(is_personal_type) {
        return true;
    }
    let in_folder = |names: &[&str]| {
        note.path().dir().split('/').any(|dir| names.contains(&dir.to_lowercase().as_str()))
    };
    if format == Format::AgentMemory && in_folder(&["user"]) {
        return true;
    }
    // Whoever gave a note one of floppy's own shared types has already decided.
    if format != Format::Letta && note.note_type().is_some() {
        return false;
    }
    let mut parts = note.path().as_str().split('/');
    let is_letta_human = parts.any(|part| part.to_lowercase().starts_with("human"));
    is_letta_human || in_folder(&PERSON_FOLDERS) || has_profile(note)
}

/// Codex keeps what it knows of the person under these headings.
fn has_profile(note: &Note) -> bool {
    let is_profile = |title: &str| {
        ["user profile", "user preferences"].contains(&title.trim().to_lowercase().as_str())
    };
    note.outline().iter().any(|heading| is_profile(&heading.title))
}

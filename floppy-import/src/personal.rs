//! Tells what is about a person, and so must be imported as private.
//!
//! A private note can be shared later and a pushed one cannot be taken back, so doubt means private.

use floppy_model::Note;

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
    const STARTS: [&str; 9] = [
        "user",
        "about me",
        "about the user",
        "personal",
        "preferences",
        "my ",
        "о пользователе",
        "обо мне",
        "ユーザーについて",
    ];
    // These are about the product's users, and not about the person.
    const OF_THE_PRODUCT: [&str; 12] = [
        "users",
        "user auth",
        "user interface",
        "user experience",
        "user stor",
        "user guide",
        "user manag",
        "user model",
        "user service",
        "user account",
        "user input",
        "user flow",
    ];
    let title = title.to_lowercase();
    let starts_with = |starts: &[&str]| starts.iter().any(|start| title.starts_with(start));
    starts_with(&STARTS) && !starts_with(&OF_THE_PRODUCT)
}

/// Whether the source gives a note a type that stands for a person.
pub(crate) fn has_personal_type(note: &Note) -> bool {
    note.value("type").or(note.value("entity_type")).is_some_and(is_personal_type)
}

/// Whether a note's path or headings say that it is about a person.
pub(crate) fn looks_personal(note: &Note) -> bool {
    let mut parts = note.path().as_str().split('/');
    let is_human = parts.any(|part| part.to_lowercase().starts_with("human"));
    let is_local_instructions = note.slug() == "CLAUDE.local";
    is_human || is_local_instructions || is_in_folder(note, &PERSON_FOLDERS) || has_profile(note)
}

/// Whether a folder above the note has one of these names, in any letter case.
pub(crate) fn is_in_folder(note: &Note, names: &[&str]) -> bool {
    note.path().dir().split('/').any(|dir| names.contains(&dir.to_lowercase().as_str()))
}

/// Codex keeps what it knows of the person under these headings.
fn has_profile(note: &Note) -> bool {
    let is_profile = |title: &str| {
        ["user profile", "user preferences"].contains(&title.trim().to_lowercase().as_str())
    };
    note.outline().iter().any(|heading| is_profile(&heading.title))
}

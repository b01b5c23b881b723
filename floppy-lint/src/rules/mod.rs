//! The built-in rules. A new one is a file here, and a line in the list below.
//!
//! `cargo fmt` does not look inside the list, so format the files with
//! `rustfmt --edition 2024 floppy-lint/src/rules/*.rs`.

mod citations;
mod paths;
mod phrases;
mod retarget;

use crate::Rule;

macro_rules! rules {
    ($($module:ident::$rule:ident,)+) => {
        $(mod $module;)+

        pub(crate) fn built_in() -> Vec<Box<dyn Rule>> {
            vec![$(Box::new($module::$rule)),+]
        }
    };
}

// In the order that findings are shown: what loses the most comes first.
rules! {
    unreadable_file::UnreadableFile,
    secret::Secret,
    exposure::Exposure,
    conflict_marker::ConflictMarker,
    unparsed_markdown::UnparsedMarkdown,
    index_truncated::IndexTruncated,
    missing_frontmatter::MissingFrontmatter,
    second_frontmatter::SecondFrontmatter,
    missing_field::MissingField,
    invalid_field::InvalidField,
    invalid_trigger::InvalidTrigger,
    future_date::FutureDate,
    name_mismatch::NameMismatch,
    duplicate_slug::DuplicateSlug,
    name_collision::NameCollision,
    dangling_pointer::DanglingPointer,
    orphan_note::OrphanNote,
    unreachable_index::UnreachableIndex,
    too_deep::TooDeep,
    long_pointer::LongPointer,
    broken_link::BrokenLink,
    missing_heading::MissingHeading,
    private_link::PrivateLink,
    invalid_quota::InvalidQuota,
    ratchet::Ratchet,
    unknown_setting::UnknownSetting,
    status_quota::StatusQuota,
    corpus_quota::CorpusQuota,
    half_quota::HalfQuota,
    note_quota::NoteQuota,
    pointer_quota::PointerQuota,
    pin_quota::PinQuota,
    missing_quota::MissingQuota,
    fragile_yaml::FragileYaml,
    drifted_note::DriftedNote,
    renamed_citation::RenamedCitation,
    stale_note::StaleNote,
    undated_notes::UndatedNotes,
    cold_notes::ColdNotes,
    bash_incompatible::BashIncompatible,
}

//! The built-in rules, one to a file.

mod bash_incompatible;
mod broken_link;
mod cold_notes;
mod conflict_marker;
mod corpus_quota;
mod dangling_pointer;
mod drifted_note;
mod duplicate_slug;
mod exposure;
mod fragile_yaml;
mod future_date;
mod half_quota;
mod index_truncated;
mod invalid_field;
mod invalid_quota;
mod long_pointer;
mod missing_field;
mod missing_frontmatter;
mod missing_quota;
mod name_mismatch;
mod note_quota;
mod orphan_note;
mod phrases;
mod pointer_quota;
mod private_link;
mod retarget;
mod secret;
mod stale_note;
mod status_quota;
mod too_deep;
mod undated_notes;
mod unknown_setting;
mod unreachable_index;
mod unreadable_file;

use crate::Rule;

/// In the order that findings are shown: what loses the most comes first.
pub(crate) fn built_in() -> Vec<Box<dyn Rule>> {
    vec![
        Box::new(unreadable_file::UnreadableFile),
        Box::new(secret::Secret),
        Box::new(exposure::Exposure),
        Box::new(conflict_marker::ConflictMarker),
        Box::new(index_truncated::IndexTruncated),
        Box::new(missing_frontmatter::MissingFrontmatter),
        Box::new(missing_field::MissingField),
        Box::new(invalid_field::InvalidField),
        Box::new(future_date::FutureDate),
        Box::new(name_mismatch::NameMismatch),
        Box::new(duplicate_slug::DuplicateSlug),
        Box::new(dangling_pointer::DanglingPointer),
        Box::new(orphan_note::OrphanNote),
        Box::new(unreachable_index::UnreachableIndex),
        Box::new(too_deep::TooDeep),
        Box::new(long_pointer::LongPointer),
        Box::new(broken_link::BrokenLink),
        Box::new(private_link::PrivateLink),
        Box::new(invalid_quota::InvalidQuota),
        Box::new(unknown_setting::UnknownSetting),
        Box::new(status_quota::StatusQuota),
        Box::new(corpus_quota::CorpusQuota),
        Box::new(half_quota::HalfQuota),
        Box::new(note_quota::NoteQuota),
        Box::new(pointer_quota::PointerQuota),
        Box::new(missing_quota::MissingQuota),
        Box::new(fragile_yaml::FragileYaml),
        Box::new(drifted_note::DriftedNote),
        Box::new(stale_note::StaleNote),
        Box::new(undated_notes::UndatedNotes),
        Box::new(cold_notes::ColdNotes),
        Box::new(bash_incompatible::BashIncompatible),
    ]
}

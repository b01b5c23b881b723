//! The values that several commands' flags share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use floppy_model::{Evidence, NoteType};

pub(super) const SCOPES: [&str; 6] =
    ["project", "private", "workplace", "machine", "common", "common-private"];

pub(super) fn note_type() -> impl TypedValueParser<Value = NoteType> {
    PossibleValuesParser::new(NoteType::NAMES).try_map(|word| word.parse::<NoteType>())
}

pub(super) fn evidence() -> impl TypedValueParser<Value = Evidence> {
    PossibleValuesParser::new(Evidence::NAMES).try_map(|word| word.parse::<Evidence>())
}

//! The values that several tools' arguments share.

use std::borrow::Cow;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;

use floppy_model::{Date, Evidence, NoteType, ScopeName};
use floppy_ops::Failure;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

use super::arguments::is_filler_text;

/// A type of the model that is one of a few words.
pub(super) trait Vocabulary: FromStr<Err: Display> {
    const WORDS: &[&str];
}

impl Vocabulary for NoteType {
    const WORDS: &[&str] = Self::NAMES;
}

impl Vocabulary for Evidence {
    const WORDS: &[&str] = Self::NAMES;
}

impl Vocabulary for ScopeName {
    const WORDS: &[&str] = Self::NAMES;
}

/// One word of a vocabulary. It keeps schemars out of the model.
pub(super) struct Word<T>(T);

impl<T> Word<T> {
    pub(super) fn get(self) -> T {
        self.0
    }
}

impl<'de, T: Vocabulary> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

impl<T: Vocabulary> JsonSchema for Word<T> {
    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": T::WORDS})
    }
}

// Text in which a blank, or a word such as `None`, may be meant. It reaches its request as it was
// sent, since only the other arguments can tell. A doc comment here would go into each schema.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("verbatim" = true))]
pub(super) struct Verbatim(pub(super) String);

impl Verbatim {
    pub(super) fn is_blank(&self) -> bool {
        self.0.trim().is_empty()
    }

    pub(super) fn may_be_filler(&self) -> bool {
        // The number 0 has become text by now.
        is_filler_text(&self.0) || self.0 == "0"
    }
}

/// The limit that was asked for, as far as a result has room for it, or else the `usual` one.
pub(super) fn limit(asked: Option<NonZeroUsize>, usual: usize) -> usize {
    const LIMIT_MAX: usize = 100;
    asked.map_or(usual, |limit| limit.get().min(LIMIT_MAX))
}

/// The day in the argument `name`, if it was given.
pub(super) fn day(name: &str, text: Option<&str>) -> Result<Option<Date>, Failure> {
    text.map(floppy_ops::parse_day).transpose().map_err(|error| {
        Failure::usage(format!("`{name}`: {error}"), "write it as YYYY-MM-DD").caused_by(error)
    })
}

//! `quota.lock`.

use std::ops::Range;

use floppy_model::{Memory, Problem, QUOTA_FILE, RelPath, Setting, Settings};

use crate::{Fill, Usage};

const REQUIRED: [&str; 3] = ["chars_max", "note_chars_max", "pointers_max"];
const OPTIONAL: [&str; 2] = ["pointer_line_max", "pins_max"];
const HALF_PREFIX: &str = "half_chars_max.";

fn is_ceiling(key: &str) -> bool {
    REQUIRED.contains(&key) || OPTIONAL.contains(&key) || key.starts_with(HALF_PREFIX)
}

/// The ceilings of a memory. One that is absent or invalid reads as `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quota(Settings);

impl Quota {
    /// Reads any text. What is wrong with it is in [`Quota::problems`].
    pub fn parse(text: &str) -> Self {
        Self(Settings::parse(text))
    }

    /// The ceilings in a floppy memory's `quota.lock`, if it has one that can be read.
    pub fn of(memory: &Memory) -> Option<Self> {
        let lock = memory.document(QUOTA_FILE).filter(|_| !memory.layout().is_plain())?;
        Some(Self::parse(lock.as_str()))
    }

    /// The key of one half's cap, or with `None` of the corpus's.
    pub fn key(half: Option<&str>) -> String {
        half.map_or("chars_max".to_owned(), |half| format!("{HALF_PREFIX}{half}"))
    }

    /// The required keys that are missing, and the values that are not numbers.
    pub fn problems(&self) -> Vec<Problem> {
        let missing = REQUIRED.iter().filter(|key| self.0.filled(key).is_none());
        let is_number = |setting: &&Setting| !setting.value.is_empty() && is_ceiling(&setting.key);
        let invalid = self.0.iter().filter(is_number).filter_map(|setting| setting.number().err());
        missing
            .map(|key| Problem::new(None, format!("`{key}` is not set")))
            .chain(invalid)
            .collect()
    }

    /// The settings whose key has no meaning.
    pub fn unknown_settings(&self) -> impl Iterator<Item = &Setting> {
        self.0.iter().filter(|setting| !is_ceiling(&setting.key) && setting.key != "grandfathered")
    }

    /// The most characters in one half, or with `None` in the whole corpus.
    pub fn chars_max(&self, half: Option<&str>) -> Option<usize> {
        self.number(&Self::key(half))
    }

    /// The halves with a cap of their own.
    pub fn capped_halves(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|setting| setting.key.strip_prefix(HALF_PREFIX))
    }

    /// Each cap that the ratchet moves, with its use: the corpus (`None`), then the halves.
    pub fn fills(&self, usage: &Usage) -> Vec<(Option<&str>, Fill)> {
        let halves = std::iter::once(None).chain(self.capped_halves().map(Some));
        halves
            .filter_map(|half| Some((half, Fill::new(usage.chars(half), self.chars_max(half)?))))
            .collect()
    }

    /// The most characters in one note.
    pub fn note_chars_max(&self) -> Option<usize> {
        self.number("note_chars_max")
    }

    /// The most pointer lines in one index.
    pub fn pointers_max(&self) -> Option<usize> {
        self.number("pointers_max")
    }

    /// The most characters in one pointer line.
    pub fn pointer_line_max(&self) -> usize {
        self.number("pointer_line_max").unwrap_or(170)
    }

    /// The most pinned notes that everyone shares, and the most that a person may have besides.
    pub fn pins_max(&self) -> usize {
        self.number("pins_max").unwrap_or(10)
    }

    /// The notes that were over the note cap when it was set, as the file names them.
    pub fn grandfathered(&self) -> Vec<&str> {
        self.0.get("grandfathered").map(|setting| setting.items().collect()).unwrap_or_default()
    }

    /// Whether the note at `path` may stay over the note cap.
    pub fn is_grandfathered(&self, path: &RelPath) -> bool {
        self.grandfathered()
            .iter()
            .any(|named| [path.as_str(), path.file_name(), path.stem()].contains(named))
    }

    /// Where a key's value is in the file.
    pub fn span(&self, key: &str) -> Option<Range<usize>> {
        self.0.get(key).map(|setting| setting.span.clone())
    }

    fn number(&self, key: &str) -> Option<usize> {
        self.0.get(key)?.number().ok()
    }
}

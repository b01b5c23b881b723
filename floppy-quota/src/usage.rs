//! How large a corpus is.

use std::collections::BTreeMap;

use floppy_model::Memory;

/// The characters in the shared project notes. Indexes and other scopes do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    halves: BTreeMap<String, (usize, usize)>,
}

impl Usage {
    /// Measures `memory`.
    pub fn of(memory: &Memory) -> Self {
        let mut usage = Self::default();
        for note in memory.notes() {
            if let Some(half) = memory.layout().half(note.path()) {
                usage.add(half, note.size());
            }
        }
        usage
    }

    /// Counts one more note of `chars` characters in `half`.
    pub fn add(&mut self, half: &str, chars: usize) {
        let totals = self.halves.entry(half.to_owned()).or_default();
        *totals = (totals.0 + 1, totals.1 + chars);
    }

    /// The characters in one half, or with `None` in the whole corpus.
    pub fn chars(&self, half: Option<&str>) -> usize {
        self.totals(half).map(|(_, chars)| chars).sum()
    }

    /// The notes in one half, or with `None` in the whole corpus.
    pub fn notes(&self, half: Option<&str>) -> usize {
        self.totals(half).map(|(notes, _)| notes).sum()
    }

    /// The halves that hold a note, by name. The notes at the top are the half `root`.
    pub fn halves(&self) -> impl Iterator<Item = &str> {
        self.halves.keys().map(String::as_str)
    }

    /// The half with the most characters.
    pub fn largest_half(&self) -> Option<&str> {
        self.halves().max_by_key(|half| self.chars(Some(half)))
    }

    fn totals(&self, half: Option<&str>) -> impl Iterator<Item = &(usize, usize)> {
        let all = half.is_none().then(|| self.halves.values());
        all.into_iter().flatten().chain(half.and_then(|half| self.halves.get(half)))
    }
}

//! Reads the files that a walk has listed.

use std::collections::BTreeSet;
use std::time::SystemTime;

use floppy_model::{File, Memory, RelPath};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::entry::Entry;
use super::folder;
use super::listing::{Listing, PassedOver};
use super::stamp::Stamp;
use crate::Site;

impl Site {
    /// Lists the memory and reads all of it.
    pub(crate) fn walk_and_read(&self) -> (Listing, Memory) {
        let now = Stamp::nanoseconds(SystemTime::now());
        let mut listing = self.walk_at(None);
        let entries = listing.entries.par_iter_mut();
        let files = entries.map(|entry| entry.read_and_stamp(&self.layout, now)).collect();
        let memory = self.memory_of(files, &listing);
        (listing, memory)
    }

    /// Reads each listed file, but for those that `known` gives.
    pub(crate) fn read_listed(
        &self,
        listing: &Listing,
        known: impl Fn(&Entry) -> Option<File> + Sync,
    ) -> Memory {
        let read = |entry: &Entry| known(entry).unwrap_or_else(|| entry.read(&self.layout));
        self.memory_of(listing.entries().par_iter().map(read).collect(), listing)
    }

    fn memory_of(&self, files: Vec<File>, listing: &Listing) -> Memory {
        tracing::debug!(files = files.len(), "loaded the memory");
        self.with_ignored_targets(Memory::new(self.layout.clone(), files), listing.passed_over())
    }

    /// Adds the ignored files that some link may name, unread, so that such a link is not taken for broken.
    fn with_ignored_targets(&self, memory: Memory, passed_over: &PassedOver) -> Memory {
        if passed_over.ignored_folders.is_empty() && passed_over.ignored_notes.is_empty() {
            return memory;
        }
        let mut wanted = BTreeSet::new();
        for document in memory.documents() {
            for link in document.links() {
                if memory.linked_file(document.path(), link).is_none() {
                    wanted.extend(link.target().rsplit('/').next().map(comparable));
                }
            }
        }
        if wanted.is_empty() {
            return memory;
        }
        let mut files = memory.files().to_vec();
        for path in self.ignored_paths(passed_over) {
            if wanted.contains(&comparable(path.file_name())) {
                files.push(File::attachment(path));
            }
        }
        Memory::new(self.layout.clone(), files)
    }

    /// Every file that a `.gitignore` hides. None of them is opened.
    fn ignored_paths(&self, passed_over: &PassedOver) -> Vec<RelPath> {
        let mut paths = passed_over.ignored_notes.clone();
        for ignored in &passed_over.ignored_folders {
            let dir = self.dir.join(ignored.as_str());
            if !dir.is_symlink() {
                let contents = folder::list(ignored.as_str(), &dir, None, None);
                let entries = contents.files.iter().chain(&contents.links);
                paths.extend(entries.map(|entry| entry.path().clone()));
            }
        }
        paths
    }
}

/// A file's name without what a link may spell differently: its case, its `.md` and its punctuation.
fn comparable(name: &str) -> String {
    let lower = name.to_lowercase();
    lower.trim_end_matches(".md").nfc().filter(|c| c.is_alphanumeric()).collect()
}

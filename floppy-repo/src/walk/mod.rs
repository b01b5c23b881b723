//! Lists the files of a memory.

mod entry;
mod folder;
mod gitignore;
mod listing;
mod read;
mod stamp;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use entry::Entry;
use floppy_model::{Memory, Plan, ROUTER_FILE, RelPath, Role, Thousands, Unreadable, limits};
use folder::{Contents, NOT_REGULAR};
use gitignore::IgnoreRules;
pub use listing::{Listing, PassedOver};
use rayon::prelude::*;
pub use stamp::Stamp;

use crate::files::real_path;
use crate::{Origin, Site};

/// A real folder that is part of the memory, and the path that it has there.
struct Root {
    prefix: String,
    dir: PathBuf,
}

impl Site {
    /// Every file in the memory but hidden ones, in path order, with stamps if `stamped`.
    ///
    /// A symlink is followed if it is trusted, and no folder is listed twice. A file that a
    /// sparse checkout leaves out is listed too, and is read from git. In a plain folder, the
    /// folders and notes that a `.gitignore` hides are left out.
    pub fn entries(&self, stamped: bool) -> Vec<Entry> {
        let listing = if stamped { self.walk() } else { self.walk_at(None) };
        listing.entries
    }

    /// Reads and parses the whole memory. What cannot be read is in it, with the reason.
    ///
    /// This reads the disk each time. A [`Workspace`](crate::Workspace) keeps what it has read.
    pub fn load(&self) -> Memory {
        self.walk_and_read().1
    }

    /// Lists the memory, with stamps.
    pub(crate) fn walk(&self) -> Listing {
        self.walk_at(Some(Stamp::nanoseconds(SystemTime::now())))
    }

    fn walk_at(&self, stamped_at: Option<i128>) -> Listing {
        let mut roots = vec![Root { prefix: String::new(), dir: self.dir.clone() }];
        for (prefix, dir) in self.mounts.iter().filter(|(_, dir)| dir.is_dir()) {
            roots.push(Root { prefix: prefix.clone(), dir: dir.clone() });
        }
        let mut passed_over = PassedOver::default();
        let mut entries = self.list_roots(roots, stamped_at, &mut passed_over);
        self.add_left_out_files(&mut entries);
        self.add_common_home(&mut entries, stamped_at);
        entries.par_sort_unstable_by(|a, b| a.path().cmp(b.path()));
        self.limit_notes(&mut entries);

        passed_over.ignored_folders.sort();
        passed_over.ignored_notes.sort();
        if self.layout.is_plain() {
            let paths = entries.iter().map(Entry::path);
            passed_over.other_formats =
                paths.filter(|path| listing::is_other_format(path)).cloned().collect();
        }
        tracing::debug!(files = entries.len(), dir = %self.dir.display(), "walked the memory");
        Listing { entries, passed_over }
    }

    /// The files below `roots`, and below each folder that a symlink in them leads to.
    fn list_roots(
        &self,
        mut roots: Vec<Root>,
        stamped_at: Option<i128>,
        passed_over: &mut PassedOver,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut walked = 0;
        while let Some(root) = roots.get(walked) {
            let mut contents = self.list_trusted(root, stamped_at);
            entries.append(&mut contents.files);
            passed_over.ignored_folders.append(&mut contents.ignored_folders);
            passed_over.ignored_notes.append(&mut contents.ignored_notes);
            contents.links.sort_by(|a, b| a.path().cmp(b.path()));
            for link in contents.links {
                entries.extend(self.follow(link, &mut roots, stamped_at));
            }
            walked += 1;
        }
        entries
    }

    /// Adds the person's notes for all projects, but for those whose path the memory has itself.
    fn add_common_home(&self, entries: &mut Vec<Entry>, stamped_at: Option<i128>) {
        let Some(home) = self.common_home.as_ref().filter(|home| home.is_dir()) else { return };
        let root = Root { prefix: self.common_private(), dir: home.clone() };
        let mut found = self.list_roots(vec![root], stamped_at, &mut PassedOver::default());
        found.retain(|entry| self.in_common_home(&entry.path().into()).is_some());
        entries.append(&mut found);
    }

    /// `listing` once `plan` has been applied, with no new walk.
    pub(crate) fn listing_after(&self, listing: &Listing, plan: &Plan) -> Listing {
        let mut after = listing.clone();
        for change in plan.changes() {
            let Some(path) = change.location().in_memory() else { continue };
            let on_disk = self.path_of(change.location());
            let entry = Entry::new(path.clone(), on_disk.parent().unwrap_or(&self.dir).into());
            let found = after.entries.binary_search_by(|entry| entry.path().cmp(path));
            match (found, change.after()) {
                (Ok(position), Some(_)) => after.entries[position] = entry,
                (Ok(position), None) => drop(after.entries.remove(position)),
                (Err(position), Some(_)) => after.entries.insert(position, entry),
                (Err(_), None) => {}
            }
        }
        after
    }

    /// Whether a `.gitignore` hides the note at `path`, so that a plain folder is read without it.
    pub fn passes_over(&self, path: &RelPath) -> bool {
        if self.origin != Origin::Folder {
            return false;
        }
        let mut rules = IgnoreRules::at_top(&self.dir);
        let mut dir = self.dir.clone();
        for name in path.dir().split_terminator('/') {
            dir.push(name);
            if rules.hides(&dir, true) {
                return true;
            }
            rules = rules.entering(&dir);
        }
        rules.hides(&dir.join(path.file_name()), false)
    }

    /// The files of one real folder tree, but for ignored ones that the repository may not reach.
    fn list_trusted(&self, root: &Root, stamped_at: Option<i128>) -> Contents {
        let Root { prefix, dir } = root;
        let untrusted: BTreeSet<RelPath> = match self.ignored_below(prefix, dir) {
            Ok(ignored) => ignored,
            Err(_) if self.trust.allows_claimed(dir) => BTreeSet::new(),
            Err(error) => {
                let folder = Entry::of_folder(prefix, dir, Unreadable::Access(error.to_string()));
                return Contents { files: vec![folder], ..Contents::default() };
            }
        };
        // Claude Code loads its auto-memory whatever git thinks of it.
        let rules = match self.origin {
            Origin::Folder => Some(IgnoreRules::at_top(dir)),
            Origin::Floppy | Origin::AutoMemory => None,
        };
        let mut contents = folder::list(prefix, dir, stamped_at, rules.as_ref());
        if untrusted.is_empty() {
            return contents;
        }
        let is_allowed =
            |entry: &Entry| !untrusted.contains(entry.path()) || self.trust.allows_claimed(dir);
        // An asset is never read.
        let is_asset = |entry: &Entry| self.layout.role(entry.path()) == Role::Asset;
        contents.files.retain(|entry| is_asset(entry) || is_allowed(entry));
        contents.links.retain(|link| !link.path().is_markdown() || is_allowed(link));
        contents
    }

    /// The file that a symlink stands for. A folder is added to `roots` instead.
    fn follow(&self, mut link: Entry, roots: &mut Vec<Root>, now: Option<i128>) -> Option<Entry> {
        let path = link.on_disk();
        let Ok(metadata) = fs::metadata(&path) else {
            let target = fs::read_link(&path).unwrap_or_default();
            let reason = format!("this symlink to {} leads nowhere", target.display());
            return Some(link.faulty(reason));
        };
        let real = real_path(&path);
        let overlaps = |root: &Root| root.dir.starts_with(&real) || real.starts_with(&root.dir);
        if metadata.is_dir() && roots.iter().any(overlaps) {
            let reason = "this symlink loops, or leads to a folder that is already read";
            return Some(link.faulty(reason));
        }
        if !self.allows_link_to(&real) {
            return None;
        }
        if metadata.is_dir() {
            roots.push(Root { prefix: link.path().to_string(), dir: real });
            return None;
        }
        if !metadata.is_file() {
            return Some(link.faulty(NOT_REGULAR));
        }
        link.set_stamp(Stamp::of(&metadata), now.unwrap_or_default());
        Some(link)
    }

    fn allows_link_to(&self, real: &Path) -> bool {
        if self.layout.is_plain() {
            self.trust.allows_path(real)
        } else {
            self.trust.allows_detour(real)
        }
    }

    /// Adds the files that a sparse checkout leaves out.
    fn add_left_out_files(&self, entries: &mut Vec<Entry>) {
        match self.left_out_files() {
            Ok(left_out) => {
                for (path, bytes) in left_out {
                    entries.push(Entry::new(path, self.dir.as_path().into()).tracked(bytes));
                }
            }
            Err(error) => {
                entries.retain(|entry| entry.path().as_str() != ROUTER_FILE);
                let fault = Unreadable::Access(error.to_string());
                entries.push(Entry::of_folder("", &self.dir, fault));
            }
        }
    }

    /// Leaves out the notes past the limit, and makes the first of them say so.
    fn limit_notes(&self, entries: &mut Vec<Entry>) {
        if entries.len() <= limits::NOTES {
            return;
        }
        let mut notes = 0;
        let is_past_limit = |entry: &mut Entry| {
            let is_note = self.layout.role(entry.path()) == Role::Note;
            notes += usize::from(is_note);
            is_note && notes > limits::NOTES
        };
        let unread: Vec<Entry> = entries.extract_if(.., is_past_limit).collect();
        let Some(first) = unread.first() else { return };
        let reason = format!(
            "the memory is past the limit of {} notes, so {} from here on are not read",
            Thousands(limits::NOTES),
            Thousands(unread.len())
        );
        let position = entries.partition_point(|entry| entry.path() < first.path());
        entries.insert(position, first.clone().faulty(reason));
    }
}

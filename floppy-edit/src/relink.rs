//! Moves and removes files, with the pointers, links and settings that name them.

use std::collections::BTreeMap;

use floppy_index::{Index, Pointer, Tree, clip_markdown};
use floppy_model::{
    Document, Frontmatter, LinkKind, Location, Memory, Note, Plan, QUOTA_FILE, RelPath, Settings,
    Splice, Text, splice,
};
use floppy_quota::Quota;

pub(crate) use crate::repairs::Fate;
use crate::repairs::{Repairs, spliced_part};
use crate::slug::{is_same, title_of};

pub(crate) struct Relink<'a> {
    pub(crate) memory: &'a Memory,
    pub(crate) fates: BTreeMap<RelPath, Fate>,
    pub(crate) line_max: usize,
    /// Whether an index is a text like any other, in which only the links' targets change.
    pub(crate) leaves_pointers: bool,
}

impl Relink<'_> {
    /// Moves and deletes the files, and repairs every link. A pointer that no longer belongs goes.
    pub(crate) fn plan(&self, statuses: &[(Location, Text)]) -> Plan {
        let after = self.memory_after();
        let repairs = Repairs { before: self.memory, after: &after, fates: &self.fates };
        let tree = Tree::new(self.memory);
        let mut plan = Plan::new();
        for document in self.memory.documents() {
            let path = document.path();
            let text = document.text();
            if let Some(Fate::Moved(to)) = self.fates.get(path) {
                let moved = splice(text.as_str(), repairs.of_document(document, to));
                plan.rename(path.into(), to.into(), text, &moved);
            } else if self.fates.contains_key(path) {
                plan.delete(path, text);
            } else if let Some(index) = tree.index(path.as_str())
                && !self.leaves_pointers
            {
                plan.write(path, Some(text), &self.index_text(index, &repairs));
            } else if path.as_str() == QUOTA_FILE {
                plan.write(path, Some(text), &self.quota_text(text.as_str()));
            } else {
                let splices = repairs.of_document(document, path);
                if !splices.is_empty() {
                    plan.write(path, Some(text), &splice(text.as_str(), splices));
                }
            }
        }
        for (location, text) in statuses {
            plan.write(location.clone(), Some(text), &repairs.status_text(location, text));
        }
        plan
    }

    /// The text of `document` as it must read in a file at `home`.
    pub(crate) fn text_at(&self, document: &Document, home: &RelPath) -> String {
        let after = self.memory_after();
        let repairs = Repairs { before: self.memory, after: &after, fates: &self.fates };
        splice(document.as_str(), repairs.of_document(document, home))
    }

    /// The memory with each note where it will be, under the name that it will have.
    fn memory_after(&self) -> Memory {
        let mut plan = Plan::new();
        for (path, fate) in &self.fates {
            let Some(note) = self.memory.note(path.as_str()) else {
                // Only the path of an index or an attachment counts, so it may as well be empty.
                plan.change(path.into(), Some(Vec::new()), None);
                if let Fate::Moved(to) = fate {
                    plan.change(to.into(), None, Some(Vec::new()));
                }
                continue;
            };
            match fate {
                Fate::Moved(to) if is_renamed(self.memory, note, to) => {
                    let text = Frontmatter::set(note.as_str(), "name", to.stem());
                    plan.rename(path.into(), to.into(), note.text(), &text);
                }
                Fate::Moved(to) => plan.rename(path.into(), to.into(), note.text(), note.as_str()),
                _ => plan.delete(path, note.text()),
            }
        }
        self.memory.after(&plan)
    }

    fn index_text(&self, index: &Index, repairs: &Repairs) -> String {
        let mut splices = Vec::new();
        for entry in index.sole_entries() {
            let Some(old) = entry.target() else { continue };
            match self.fates.get(old) {
                None => {}
                Some(Fate::Moved(to)) if self.stays_in(index, old, to) => {
                    splices.extend(self.followed_entry(index, entry, old, to, repairs));
                }
                Some(_) => splices.push(Splice::new(entry.item(), "")),
            }
        }
        // Of two splices that overlap the earlier wins, and these start no later than the links in them.
        splices.extend(repairs.of_document(index.document(), index.path()));
        splice(index.document().as_str(), splices)
    }

    /// Whether `index` keeps its pointer to a note that moves from `old` to `to`.
    fn stays_in(&self, index: &Index, old: &RelPath, to: &RelPath) -> bool {
        let leaves_its_folder = index.path().dir() == old.dir() && to.dir() != old.dir();
        self.memory.layout().scope(to).is_corpus() && !leaves_its_folder
    }

    /// Leads a pointer to its note's new path. A title that was only the slug follows, and the
    /// hook is cut if the line would outgrow its cap.
    fn followed_entry(
        &self,
        index: &Index,
        entry: &Pointer,
        old: &RelPath,
        to: &RelPath,
        repairs: &Repairs,
    ) -> Vec<Splice> {
        // A wikilink has no title of its own, and is repaired like any other link.
        if entry.link().kind() != LinkKind::Markdown {
            return Vec::new();
        }
        let text = index.document().as_str();
        let span = entry.link().span();
        let repair = repairs.of_link(index.document(), entry.link(), index.path());
        let mut link = spliced_part(text, span.clone(), repair);
        if is_same(entry.title(), old.stem()) && to.stem() != old.stem() {
            link = link.replacen(entry.title(), &title_of(to.stem()), 1);
        }
        let old_length = text[entry.line()].chars().count();
        let new_length =
            (old_length + link.chars().count()).saturating_sub(text[span.clone()].chars().count());
        let excess = new_length.saturating_sub(self.line_max.max(old_length));
        let mut splices = vec![Splice::new(span, link)];
        if excess > 0 && !self.memory.layout().is_plain() {
            let room = entry.hook().chars().count().saturating_sub(excess);
            splices.push(Splice::new(entry.hook_span(), clip_markdown(entry.hook(), room)));
        }
        splices
    }

    fn quota_text(&self, text: &str) -> String {
        let quota = Quota::parse(text);
        let old_names = quota.grandfathered();
        let names: Vec<String> = old_names.iter().filter_map(|name| self.followed(name)).collect();
        if names == old_names {
            return text.to_owned();
        }
        Settings::set(text, "grandfathered", &names.join(","))
    }

    /// What `quota.lock` must call the note that it calls `name`. `None` if the note goes.
    fn followed(&self, name: &str) -> Option<String> {
        let is_named = |old: &RelPath| [old.as_str(), old.file_name(), old.stem()].contains(&name);
        let Some((old, fate)) = self.fates.iter().find(|(old, _)| is_named(old)) else {
            return Some(name.to_owned());
        };
        let Fate::Moved(to) = fate else { return None };
        if name == old.as_str() || old.stem() != to.stem() {
            return Some(to.to_string());
        }
        Some(name.to_owned())
    }
}

/// Whether the `name` follows the file. In a plain folder a name that is a title of its own stays.
pub(crate) fn is_renamed(memory: &Memory, note: &Note, to: &RelPath) -> bool {
    let follows = |name: &str| !memory.layout().is_plain() || is_same(name, note.slug());
    note.slug() != to.stem() && note.value("name").is_some_and(follows)
}

//! All the indexes of a memory, and what they reach.

use floppy_model::{File, INDEX_FILE, Memory, Note, ROUTER_FILE, RelPath, Role, dir_and_parents};
use foldhash::{HashMap, HashSet};

use crate::{Index, Pointer};

/// The most folders between the root and a note: a half, then a group.
pub const DEPTH_MAX: usize = 2;

/// An index as a reader comes to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit<'t> {
    /// The index.
    pub index: &'t Index<'t>,
    /// How many indexes were passed on the way.
    pub depth: usize,
    /// Whether the way starts at a router.
    pub reachable: bool,
}

/// The indexes of a memory.
///
/// In a floppy memory they are the index files of the shared project scope. In a
/// plain folder they are each `MEMORY.md`, and the lists of pointers that those lead to.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    memory: &'a Memory,
    indexes: Vec<Index<'a>>,
    /// For each file with a pointer, the positions of the indexes that hold one.
    listed_in: HashMap<&'a RelPath, Vec<usize>>,
}

impl<'a> Tree<'a> {
    /// Reads the indexes of `memory`.
    pub fn new(memory: &'a Memory) -> Self {
        Self::of_some(memory, |_| true)
    }

    /// Reads only the indexes whose path passes `keep`, for a caller that looks at no other.
    ///
    /// Such a tree cannot tell which notes are orphans, or which indexes are unreachable.
    pub fn of_some(memory: &'a Memory, keep: impl Fn(&RelPath) -> bool) -> Self {
        let mut indexes = Vec::new();
        if memory.layout().is_plain() {
            indexes = plain_indexes(memory);
            indexes.retain(|index| keep(index.path()));
        } else {
            for file in memory.files().iter().filter(|file| file.role() == Role::Index) {
                if keep(file.path()) && memory.layout().scope(file.path()).is_corpus() {
                    indexes.extend(file.document().map(|document| Index::new(memory, document)));
                }
            }
        }
        indexes.sort_by_key(Index::path);
        let mut listed_in: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, index) in indexes.iter().enumerate() {
            for file in index.pointers().iter().filter_map(|pointer| pointed_file(memory, pointer))
            {
                listed_in.entry(file.path()).or_default().push(position);
            }
        }
        for positions in listed_in.values_mut() {
            positions.dedup();
        }
        Self { memory, indexes, listed_in }
    }

    /// Every index, in path order.
    pub fn indexes(&self) -> &[Index<'a>] {
        &self.indexes
    }

    /// The index at `path`.
    pub fn index(&self, path: &str) -> Option<&Index<'a>> {
        let found = self.indexes.binary_search_by(|index| index.path().as_str().cmp(path));
        found.ok().map(|position| &self.indexes[position])
    }

    /// The `MEMORY.md` or else the `INDEX.md` of the folder `dir`.
    pub fn index_of(&self, dir: &str) -> Option<&Index<'a>> {
        [ROUTER_FILE, INDEX_FILE]
            .iter()
            .find_map(|name| self.index(RelPath::resolve(dir, name)?.as_str()))
    }

    /// The indexes that point at `path`.
    pub fn listing(&self, path: &RelPath) -> impl Iterator<Item = &Index<'a>> {
        self.listed_in.get(path).into_iter().flatten().map(|position| &self.indexes[*position])
    }

    /// The notes that should have a pointer and have none.
    ///
    /// Below an unreadable index nothing can be told, so no note there is an orphan.
    pub fn orphans(&self) -> impl Iterator<Item = &'a Note> {
        let dirs_of = |keep: fn(&File) -> bool| -> HashSet<&str> {
            let files =
                self.memory.files().iter().filter(|file| file.role() == Role::Index && keep(file));
            files.map(|file| file.path().dir()).collect()
        };
        let unknown = dirs_of(|file| file.unreadable().is_some());
        let routed = dirs_of(|file| file.path().file_name() == ROUTER_FILE);
        self.memory.notes().filter(move |note| {
            let is_below = |dirs: &HashSet<&str>| {
                dir_and_parents(note.path().dir()).any(|dir| dirs.contains(dir))
            };
            !self.listed_in.contains_key(note.path())
                && note.scope().is_corpus()
                && (is_below(&routed) || !self.memory.layout().is_plain())
                && !is_below(&unknown)
        })
    }

    /// Each index once, each followed by those that it leads to. The routers' branches come first.
    pub fn walk(&self) -> Vec<Visit<'_>> {
        let is_root = |index: &Index| {
            index.is_router() && (index.path().depth() == 0 || self.memory.layout().is_plain())
        };
        let mut tops: Vec<&Index> = self.indexes.iter().collect();
        tops.sort_by_key(|index| (!is_root(index), index.path().depth()));
        let mut seen = HashSet::default();
        let mut visits = Vec::new();
        for top in tops {
            let mut pending = vec![Visit { index: top, depth: 0, reachable: is_root(top) }];
            while let Some(visit) = pending.pop() {
                if seen.insert(visit.index.path()) {
                    let children = self
                        .children(visit.index)
                        .into_iter()
                        .rev()
                        .filter(|child| !is_root(child));
                    pending.extend(children.map(|index| Visit {
                        index,
                        depth: visit.depth + 1,
                        ..visit
                    }));
                    visits.push(visit);
                }
            }
        }
        visits
    }

    /// The top index of each branch that no router leads to.
    pub fn unreachable(&self) -> Vec<&Index<'_>> {
        self.walk()
            .into_iter()
            .filter(|visit| !visit.reachable && visit.depth == 0)
            .map(|visit| visit.index)
            .collect()
    }

    /// The indexes that `index` points at.
    pub fn children(&self, index: &Index) -> Vec<&Index<'a>> {
        let targets = index.pointers().iter().filter_map(Pointer::target);
        targets.filter_map(|target| self.index(target.as_str())).collect()
    }

    /// The files that `index` names only from the offset `cut` on, in order.
    pub fn past<'t>(&self, index: &'t Index, cut: usize) -> Vec<&'t RelPath> {
        let mut seen = HashSet::default();
        let mut past = Vec::new();
        for pointer in index.pointers() {
            let Some(target) = pointer.target() else { continue };
            let is_first_mention =
                self.memory.file(target.as_str()).is_some() && seen.insert(target);
            if is_first_mention && pointer.line().start >= cut {
                past.push(target);
            }
        }
        past
    }
}

fn pointed_file<'a>(memory: &'a Memory, pointer: &Pointer) -> Option<&'a File> {
    memory.file(pointer.target()?.as_str())
}

fn plain_indexes(memory: &Memory) -> Vec<Index<'_>> {
    let routers = memory.documents().filter(|document| document.path().file_name() == ROUTER_FILE);
    let mut pending: Vec<Index> = routers.map(|document| Index::new(memory, document)).collect();
    let mut seen: HashSet<&RelPath> = pending.iter().map(Index::path).collect();
    let mut indexes = Vec::new();
    while let Some(index) = pending.pop() {
        for file in index.pointers().iter().filter_map(|pointer| pointed_file(memory, pointer)) {
            let unseen = file.document().filter(|document| seen.insert(document.path()));
            let linked = unseen.map(|document| Index::new(memory, document));
            pending.extend(linked.filter(|list| file.role() == Role::Index || is_list(file, list)));
        }
        indexes.push(index);
    }
    indexes
}

/// A note that ends in a few wikilinks is still a note, so it takes more of them to make a list.
fn is_list(file: &File, index: &Index) -> bool {
    let is_described = file.note().is_some_and(|note| note.description().is_some());
    index.is_mostly_pointers() && (!is_described || index.entries().count() >= 5)
}

#[cfg(test)]
mod tests {
    use floppy_testing::{memory, plain};

    use super::*;

    fn orphans(memory: &Memory) -> Vec<&str> {
        Tree::new(memory).orphans().map(|note| note.path().as_str()).collect()
    }

    #[test]
    fn a_linked_list_of_pointers_is_an_index_and_a_note_with_a_link_is_not() {
        let folder = plain(
            "
=== MEMORY.md
More: [old](MEMORY-archive.md), [note](note.md)
=== MEMORY-archive.md
# Archive
- [A](a.md): hook
=== note.md
Prose that mentions
[B](b.md).
=== a.md
=== b.md
",
        );
        assert_eq!(orphans(&folder), ["b.md"]);
    }

    #[test]
    fn each_router_covers_its_own_folder() {
        let folder = plain(
            "\n=== top.md\n=== agent/MEMORY.md\n- [[a]]\n=== agent/a.md\n=== agent/old/b.md\n",
        );
        assert_eq!(orphans(&folder), ["agent/old/b.md"]);
    }

    #[test]
    fn only_the_top_of_a_lost_branch_is_unreachable() {
        let memory = memory(
            "\n=== MEMORY.md\n=== h/INDEX.md\n- [G](g/INDEX.md)\n=== h/g/INDEX.md\n- [Up](../INDEX.md)\n",
        );
        let tree = Tree::new(&memory);
        let lost: Vec<_> = tree.unreachable().iter().map(|index| index.path().as_str()).collect();
        assert_eq!(lost, ["h/INDEX.md"]);
    }
}

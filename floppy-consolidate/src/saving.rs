//! What approving a proposal takes off the corpus, found by trying it.

use std::collections::BTreeSet;

use floppy_edit::Editor;
use floppy_index::Tree;
use floppy_model::{Memory, RelPath, name_key};
use floppy_quota::Usage;
use foldhash::HashMap;

use crate::decision::carry_out;
use crate::{Decision, Proposal, Verdict};

/// Tries proposals on the few files that they touch, since an edit reads all of the memory that it is given.
pub(crate) struct Trials<'a> {
    memory: &'a Memory,
    /// The indexes, if any of them is a note and so counts. Only a plain folder has such.
    indexes: Vec<&'a RelPath>,
    /// The files that answer to each name. A link is spelt so as to tell them apart.
    namesakes: HashMap<String, Vec<&'a RelPath>>,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(memory: &'a Memory, tree: &Tree<'a>) -> Self {
        let all = tree.indexes().iter().filter_map(|index| memory.file(index.path().as_str()));
        let mut indexes = Vec::new();
        if all.clone().any(|file| file.note().is_some()) {
            indexes.extend(all.map(|file| file.path()));
        }
        let mut namesakes: HashMap<String, Vec<&RelPath>> = HashMap::default();
        for file in memory.files() {
            for name in names(memory, file.path()) {
                namesakes.entry(name).or_default().push(file.path());
            }
        }
        Self { memory, indexes, namesakes }
    }

    /// The characters in the files that `proposal` touches, before and after it is approved with no new text.
    pub(crate) fn chars(&self, proposal: &Proposal) -> (usize, usize) {
        let before = self.excerpt(&proposal.notes);
        let mut editor = Editor::new(&before);
        let decision = Decision::new(proposal, Verdict::Approve);
        let chars = |memory: &Memory| Usage::of(memory).chars(None);
        match carry_out(&mut editor, &decision, &mut BTreeSet::new()) {
            Ok(()) => (chars(&before), chars(editor.memory())),
            // One that needs a text changes nothing without it.
            Err(_) => (chars(&before), chars(&before)),
        }
    }

    /// `notes`, the notes that link to them, and all that the links in those need to resolve as they do.
    fn excerpt(&self, notes: &[RelPath]) -> Memory {
        let graph = self.memory.link_graph();
        let mut changed: BTreeSet<&RelPath> = notes.iter().collect();
        let linking = notes.iter().flat_map(|path| graph.backlinks(path));
        changed.extend(linking.filter(|path| self.memory.note(path.as_str()).is_some()));
        changed.extend(&self.indexes);

        let mut paths = changed.clone();
        paths.extend(changed.iter().flat_map(|path| graph.outgoing(path)));
        let names: BTreeSet<String> =
            paths.iter().flat_map(|path| names(self.memory, path)).collect();
        paths.extend(names.iter().filter_map(|name| self.namesakes.get(name)).flatten());
        let files = paths.iter().filter_map(|path| self.memory.file(path.as_str()));
        Memory::new(self.memory.layout().clone(), files.cloned())
    }
}

fn names(memory: &Memory, path: &RelPath) -> Vec<String> {
    let name = memory.note(path.as_str()).and_then(|note| note.name());
    [Some(path.stem()), name].into_iter().flatten().map(name_key).collect()
}

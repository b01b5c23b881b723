//! The edits that add each new pointer.
//!
//! Placing a pointer reads its whole index. So all are placed at once, and each one's edit is then
//! read off the result.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::Editor;
use floppy_index::{Index, NewPointer};
use floppy_model::{Document, Memory, RelPath, dir_and_parents};

use super::{Offer, WHOLE_FILE};
use crate::Edit;

pub(super) fn offers(memory: &Memory, pointers: Vec<NewPointer>) -> Vec<Offer> {
    if pointers.is_empty() {
        return Vec::new();
    }
    let targets: Vec<RelPath> = pointers.iter().map(|pointer| pointer.target().clone()).collect();
    let mut editor = Editor::new(memory);
    if editor.point(pointers).is_err() {
        return Vec::new();
    }
    let after = editor.memory().clone();
    let mut lines = BTreeMap::new();
    let mut created = Vec::new();
    for change in editor.into_plan().changes() {
        let Some(path) = change.location().in_memory() else { continue };
        let Some(new) = after.document(path.as_str()) else { continue };
        match memory.document(path.as_str()) {
            Some(old) => {
                lines.extend(added_lines(&Index::new(memory, old), &Index::new(&after, new)));
            }
            None => created.push(new),
        }
    }

    let mut branches = branches(created, &mut lines);
    let mut offers = Vec::new();
    for target in targets {
        let edits = match lines.remove(&target) {
            Some(line) => Some(vec![line]),
            None => dir_and_parents(target.dir()).find_map(|dir| branches.remove(dir)),
        };
        if let Some(edits) = edits {
            offers.push(Offer { at_fault: target, span: WHOLE_FILE, edits });
        }
    }
    offers
}

/// For each pointer that `new` has and `old` lacks, its target and the edit that adds it to `old`.
fn added_lines(old: &Index, new: &Index) -> BTreeMap<RelPath, Edit> {
    let known: BTreeSet<&RelPath> = old.entries().filter_map(|entry| entry.target()).collect();
    let old_text = old.document().as_str();
    let new_text = new.document().as_str();
    let mut edits = BTreeMap::new();
    // The new text, as far as `copied`, without the added lines.
    let mut kept = String::new();
    let mut copied = 0;
    for entry in new.entries() {
        let Some(target) = entry.target() else { continue };
        let line = new.document().text().whole_line(entry.line().start);
        if known.contains(target) || line.start < copied {
            continue;
        }
        kept += &new_text[copied..line.start];
        copied = line.end;
        // A pointer at the very end may need line ends before it.
        let at = kept.len().min(old_text.len());
        let text = format!("{}{}", kept.get(at..).unwrap_or_default(), &new_text[line]);
        edits.insert(target.clone(), Edit { location: old.path().into(), span: at..at, text });
    }
    kept += &new_text[copied..];
    let only_lines_were_added = kept.trim_end() == old_text.trim_end();
    if only_lines_were_added { edits } else { BTreeMap::new() }
}

/// New indexes point at each other, so all those below one folder are one repair, with the line that
/// leads to the topmost. The key is that folder.
fn branches<'a>(
    mut created: Vec<&'a Document>,
    lines: &mut BTreeMap<RelPath, Edit>,
) -> BTreeMap<&'a str, Vec<Edit>> {
    created.sort_by_key(|index| index.path().depth());
    let mut branches: BTreeMap<&str, Vec<Edit>> = BTreeMap::new();
    for index in created {
        let path = index.path();
        let top = dir_and_parents(path.dir()).find(|dir| branches.contains_key(dir));
        let edits = branches.entry(top.unwrap_or(path.dir())).or_default();
        edits.push(Edit { location: path.into(), span: 0..0, text: index.as_str().to_owned() });
        edits.extend(lines.remove(path));
    }
    branches
}

//! Joins two sets of changes to one tree.

use std::collections::BTreeMap;
use std::fs;

use floppy_edit::{is_moved_note, merge_moved_note, merge_versions};
use floppy_model::{File, Layout, Note, RelPath, Text};

use crate::error::At;
use crate::files::private_temp_dir;
use crate::trees::{Delta, Edits, TreeEntry};
use crate::{Error, Git};

pub(super) struct Merger<'a> {
    pub(super) git: &'a Git,
    /// Whether a path that both sides changed may be merged. If not, it is a conflict.
    pub(super) may_merge: &'a dyn Fn(&str) -> bool,
}

#[derive(Debug, Default)]
pub(super) struct Merged {
    pub(super) edits: Edits,
    pub(super) conflicts: Vec<String>,
}

impl Merger<'_> {
    /// The edits that bring `changes` to a tree which differs from their base by `others`.
    pub(super) fn apply(&self, changes: &[Delta], others: &[Delta]) -> Result<Merged, Error> {
        let others_by_path: BTreeMap<&str, &Delta> =
            others.iter().map(|delta| (delta.path.as_str(), delta)).collect();
        let mut merged = Merged::default();
        let mut contested = Vec::new();
        for change in changes {
            match others_by_path.get(change.path.as_str()) {
                None => drop(merged.edits.insert(change.path.clone(), change.after.clone())),
                Some(other) if other.after == change.after => {}
                Some(other) => contested.push((change, *other)),
            }
        }
        for (change, other) in contested {
            let path = &change.path;
            let settled = match (&change.before, &change.after, &other.after) {
                _ if !(self.may_merge)(path) => None,
                (base, Some(ours), Some(theirs)) => self
                    .merge_file(path, base.as_ref(), theirs, ours)?
                    .map(|entry| (path.clone(), entry)),
                (Some(base), Some(edited), None) => {
                    self.follow_rename(path, base, edited, others)?
                }
                (Some(base), None, Some(edited)) => {
                    merged.edits.insert(path.clone(), None);
                    self.follow_rename(path, base, edited, changes)?
                }
                _ => None,
            };
            match settled {
                Some((path, entry)) => drop(merged.edits.insert(path, Some(entry))),
                None => merged.conflicts.push(path.clone()),
            }
        }
        Ok(merged)
    }

    /// One file that both sides changed or added. `None` if they conflict.
    fn merge_file(
        &self,
        path: &str,
        base: Option<&TreeEntry>,
        first: &TreeEntry,
        second: &TreeEntry,
    ) -> Result<Option<TreeEntry>, Error> {
        if !first.is_file() || !second.is_file() || base.is_some_and(|base| !base.is_file()) {
            return Ok(None);
        }
        let old = match base {
            Some(base) => self.bytes(base)?,
            None => Vec::new(),
        };
        let versions = [self.bytes(first)?, old, self.bytes(second)?];
        let merged = match self.git.attribute("merge", path)?.as_str() {
            "floppy" => merge_by_parts(path, versions),
            "union" => self.merge_by_lines(&["--union"], &versions)?,
            "unspecified" | "set" | "text" => self.merge_by_lines(&[], &versions)?,
            // A binary file, or one with a driver of the project's own.
            _ => None,
        };
        let Some(bytes) = merged else { return Ok(None) };
        let keeps_mode = base.is_some_and(|base| base.mode == first.mode);
        let mode = if keeps_mode { &second.mode } else { &first.mode };
        Ok(Some(TreeEntry { mode: mode.clone(), id: self.git.store_blob(&bytes)? }))
    }

    /// Git's own merge of one side, the base and the other side.
    fn merge_by_lines(
        &self,
        options: &[&str],
        versions: &[Vec<u8>; 3],
    ) -> Result<Option<Vec<u8>>, Error> {
        let dir = private_temp_dir()?;
        let files = ["first", "base", "second"].map(|name| dir.path().join(name));
        for (file, bytes) in files.iter().zip(versions) {
            fs::write(file, bytes).at("write", file)?;
        }
        let names = files.each_ref().map(|file| file.to_string_lossy());
        let command =
            [&["merge-file", "--stdout"], options, &names.each_ref().map(|name| &**name)].concat();
        let output = self.git.output(&command, &[])?;
        Ok(output.status.success().then_some(output.stdout))
    }

    /// Where the side that `removed` the note at `path` has moved it, and its entry there with the other side's edit.
    fn follow_rename(
        &self,
        path: &str,
        base: &TreeEntry,
        edited: &TreeEntry,
        removed: &[Delta],
    ) -> Result<Option<(String, TreeEntry)>, Error> {
        let is_note = |path: &str| RelPath::new(path).is_ok_and(|path| path.is_markdown());
        if !is_note(path) || !base.is_file() || !edited.is_file() {
            return Ok(None);
        }
        let mut created = Vec::new();
        for delta in removed.iter().filter(|delta| delta.before.is_none() && is_note(&delta.path)) {
            created.extend(
                delta
                    .after
                    .iter()
                    .filter(|entry| entry.is_file())
                    .map(|entry| (&delta.path, entry)),
            );
        }
        let entries = created.iter().map(|(_, entry)| *entry).chain([base, edited]);
        let blobs = self.git.read_texts(&entries.map(|entry| entry.id.as_str()).collect())?;
        let note = |path: &str, entry: &TreeEntry| -> Option<Note> {
            let bytes = blobs.get(&entry.id)?.clone();
            File::parse(&Layout::plain(), RelPath::new(path).ok()?, Ok(bytes)).note().cloned()
        };
        let (Some(old), Some(edited)) = (note(path, base), note(path, edited)) else {
            return Ok(None);
        };
        let mut heirs = Vec::new();
        for (new_path, entry) in created {
            heirs.extend(
                note(new_path, entry)
                    .filter(|new| is_moved_note(&old, new))
                    .map(|new| (new, entry)),
            );
        }
        let [(moved, entry)] = &heirs[..] else { return Ok(None) };
        let Some(text) = merge_moved_note(&old, moved, &edited) else { return Ok(None) };
        let id = self.git.store_blob(&moved.text().encode(&text))?;
        Ok(Some((moved.path().to_string(), TreeEntry { mode: entry.mode.clone(), id })))
    }

    fn bytes(&self, entry: &TreeEntry) -> Result<Vec<u8>, Error> {
        self.git.read_blob(&entry.id)
    }
}

/// What `floppy merge-driver` does with one side, the base and the other side.
fn merge_by_parts(path: &str, versions: [Vec<u8>; 3]) -> Option<Vec<u8>> {
    let [first, base, second] = versions.map(|bytes| Text::decode(bytes).ok());
    let first = first?;
    let merged = merge_versions(path, base?.as_str(), first.as_str(), second?.as_str());
    (merged.conflicts == 0).then(|| first.encode(&merged.text))
}

//! Git's trees, compared and built without touching the user's index or files.

mod blobs;
mod scratch;

pub(crate) use blobs::{Database, damaged, parse_id};
pub(crate) use scratch::Scratch;
use std::collections::BTreeMap;

use crate::git::{list_input, text_of};
use crate::{Error, Git};

/// What a tree has at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TreeEntry {
    /// In octal, as git writes it.
    pub(crate) mode: String,
    pub(crate) id: String,
}

impl TreeEntry {
    pub(crate) fn is_file(&self) -> bool {
        self.mode.starts_with("100")
    }

    fn is_folder(&self) -> bool {
        self.mode == "040000"
    }

    pub(crate) fn is_submodule(&self) -> bool {
        self.mode == "160000"
    }
}

/// How two trees differ at one path. `None` means that there is nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Delta {
    pub(crate) path: String,
    pub(crate) before: Option<TreeEntry>,
    pub(crate) after: Option<TreeEntry>,
}

/// What to put at each path of a tree or an index. `None` removes it.
pub(crate) type Edits = BTreeMap<String, Option<TreeEntry>>;

/// What one commit changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changeset {
    /// `None` for a commit that is not made yet.
    pub(crate) commit: Option<String>,
    /// For a merge: the paths that differ from all its parents, once for each parent.
    pub(crate) deltas: Vec<Delta>,
}

/// Git's guess at renames is never used: it joins any two short notes.
const RAW: [&str; 5] = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];

impl Git {
    /// `commit`, or the empty tree in place of none.
    pub(crate) fn tree_or_empty(&self, commit: Option<&str>) -> Result<String, Error> {
        match commit {
            Some(commit) => Ok(commit.to_owned()),
            None => self.run(&["hash-object", "-t", "tree", "--stdin"]),
        }
    }

    /// How one commit or tree differs from another.
    pub(crate) fn deltas(&self, from: &str, to: &str) -> Result<Vec<Delta>, Error> {
        let printed =
            self.feed(&[&["diff-tree", "-r"], &RAW[..], &[from, to, "--"]].concat(), &[])?;
        Ok(parse(printed)?.pop().unwrap_or_default().deltas)
    }

    /// How the index differs from a commit or a tree, at `pathspecs` or with none everywhere.
    pub(crate) fn staged_deltas(
        &self,
        from: &str,
        pathspecs: &[String],
    ) -> Result<Vec<Delta>, Error> {
        let mut command = vec!["diff-index", "--cached", "--ita-invisible-in-index"];
        command.extend(RAW);
        command.extend([from, "--"]);
        command.extend(pathspecs.iter().map(String::as_str));
        Ok(parse(self.feed(&command, &[])?)?.pop().unwrap_or_default().deltas)
    }

    /// What a commit or a tree has at `pathspecs`. A folder on the way to one may have its files listed too.
    fn tree_entries(
        &self,
        tree: &str,
        pathspecs: &[String],
    ) -> Result<BTreeMap<String, TreeEntry>, Error> {
        let mut command = vec!["ls-tree", "-z", "--full-tree", tree, "--"];
        command.extend(pathspecs.iter().map(String::as_str));
        let mut entries = BTreeMap::new();
        // Each record is `MODE TYPE ID`, a tab and the path.
        for record in self.run(&command)?.split_terminator('\0') {
            if let Some((fields, path)) = record.split_once('\t')
                && let [mode, _, id] = fields.split(' ').collect::<Vec<_>>()[..]
            {
                entries.insert(path.to_owned(), TreeEntry { mode: mode.into(), id: id.into() });
            }
        }
        Ok(entries)
    }

    /// What each of these commits changes, in their order.
    pub(crate) fn changesets(&self, commits: &[&str]) -> Result<Vec<Changeset>, Error> {
        let command = ["diff-tree", "--stdin", "-r", "-c", "--root", "--always"];
        parse(self.feed(&[&command[..], &RAW].concat(), &list_input(commits, b'\n'))?)
    }

    /// Sets entries of the index in one step. No file is read or written.
    pub(crate) fn edit_index(&self, edits: &Edits) -> Result<(), Error> {
        self.edit_index_with(&[], edits)
    }

    /// As [`Git::edit_index`], with git's own `options` before the command.
    fn edit_index_with(&self, options: &[&str], edits: &Edits) -> Result<(), Error> {
        if edits.is_empty() {
            return Ok(());
        }
        // A removal needs some id of the right length.
        let no_id = if edits.values().any(Option::is_none) {
            self.tree_or_empty(None)?
        } else {
            String::new()
        };
        let lines = edits.iter().map(|(path, entry)| match entry {
            Some(TreeEntry { mode, id }) => format!("{mode} {id}\t{path}"),
            None => format!("0 {no_id}\t{path}"),
        });
        let command = [options, &["update-index", "-z", "--index-info"]].concat();
        self.feed(&command, &list_input(lines, 0)).map(drop)
    }

    /// Spares the next git command from reading the files again. If it fails, only time is lost.
    pub(crate) fn refresh_index(&self) {
        self.succeeds(&["update-index", "-q", "--refresh"]);
    }

    /// Stores the bytes of a blob, and gives its id.
    pub(crate) fn store_blob(&self, bytes: &[u8]) -> Result<String, Error> {
        self.feed(&["hash-object", "-w", "--no-filters", "--stdin"], bytes).map(|id| text_of(&id))
    }
}

/// Reads git's raw diff format, in which a commit's id may stand before its changes.
fn parse(printed: Vec<u8>) -> Result<Vec<Changeset>, Error> {
    let unusable = |output: String| Error::Git { command: "diff".to_owned(), output };
    if let Some(name) =
        printed.split(|byte| *byte == 0).find(|field| str::from_utf8(field).is_err())
    {
        let name = text_of(name);
        return Err(unusable(format!(
            "the name `{name}` is not UTF-8, so only git itself can pull or push it"
        )));
    }
    let printed = String::from_utf8_lossy(&printed);
    let mut changesets = Vec::new();
    let mut current: Option<Changeset> = None;
    let mut fields = printed.split_terminator('\0');
    while let Some(field) = fields.next() {
        let parents = field.len() - field.trim_start_matches(':').len();
        if parents == 0 {
            let commit = Some(field.trim().to_owned());
            changesets.extend(current.replace(Changeset { commit, deltas: Vec::new() }));
            continue;
        }
        // The modes of the parents and the result, then their ids, then the status.
        let words: Vec<&str> = field[parents..].split(' ').collect();
        let path = fields.next().unwrap_or_default();
        if words.len() != 2 * parents + 3 {
            return Err(unusable(format!("the change to `{path}` is not understood")));
        }
        if words.last() == Some(&"U") {
            return Err(unusable(format!("`{path}` has a merge conflict")));
        }
        let entry = |side: usize| match (words[side], words[parents + 1 + side]) {
            ("000000", _) => None,
            (mode, id) => Some(TreeEntry { mode: mode.to_owned(), id: id.to_owned() }),
        };
        for parent in 0..parents {
            let delta =
                Delta { path: path.to_owned(), before: entry(parent), after: entry(parents) };
            current.get_or_insert_default().deltas.push(delta);
        }
    }
    changesets.extend(current);
    Ok(changesets)
}

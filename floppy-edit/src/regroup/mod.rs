//! Files many notes anew in one step, with the indexes, titles and lines of their folders.

mod file;
mod indexes;
mod listing;
mod propose;

use std::collections::{BTreeMap, BTreeSet};

use floppy_index::{Tree, escape};
use floppy_model::{INDEX_FILE, Memory, Plan, RelPath, Role, dir_and_parents, parent_dir};
use floppy_quota::Quota;

pub use file::{RegroupFileError, read_regrouping, write_regrouping};
use listing::Listing;
pub use propose::propose_regrouping;

use crate::repairs::Fate;
use crate::route::{index_of, is_routed};
use crate::shelves::last_name;
use crate::slug::title_of;
use crate::{EditError, Editor, StandingRule, Whereabouts};

/// A half or a group as it is to be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Folder {
    /// A half, `HALF/GROUP`, or `root`.
    pub name: String,
    /// The heading of its index and the title of its pointer, if they are to be set.
    pub title: Option<String>,
    /// What its pointer says of it, if that is to be set.
    pub line: Option<String>,
    /// The notes that are to be in it. Any other stays where it is.
    pub notes: Vec<RelPath>,
}

impl Folder {
    /// The folder `name` with these notes, and the title and line that it has or would get.
    pub fn new(name: &str, notes: Vec<RelPath>) -> Self {
        Self { name: name.to_owned(), notes, ..Self::default() }
    }
}

/// What a regrouping did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Regrouped {
    /// The new path of each note that moved.
    pub moved: BTreeMap<RelPath, RelPath>,
    /// The rules whose pointers left the router, and which it now states as standing rules.
    pub rules_kept: Vec<StandingRule>,
    /// Those for which it had no room, and which no longer load.
    pub rules_left_out: Vec<StandingRule>,
    /// The folders whose lines were cut to fit.
    pub lines_cut: Vec<String>,
}

impl Editor<'_> {
    /// Moves the notes into their folders, and gives those their titles and lines.
    ///
    /// A folder that loses all its notes goes, and what else its index said follows most of them. One
    /// that would be over its ceiling gets groups.
    pub fn regroup(&mut self, folders: &[Folder]) -> Result<Regrouped, EditError> {
        let memory = self.memory().clone();
        let tree = Tree::new(&memory);
        let listing = Listing::new(&memory, &tree);
        let mut dirs = Vec::new();
        let mut moved = BTreeMap::new();
        for folder in folders {
            let dir = dir_named(&memory, &folder.name)?;
            for path in &folder.notes {
                let note = self.note(path)?;
                if note.scope().is_corpus() && listing.home(path) != dir {
                    let to = RelPath::resolve(&dir, path.file_name());
                    moved.insert(path.clone(), to.ok_or(EditError::BadHalf(dir.clone()))?);
                }
            }
            dirs.push(dir);
        }
        require_free(&memory, &moved)?;
        let heirs = listing.heirs(&moved);
        let rules = listing.rules_leaving(&moved);

        self.all_or_none(|editor| {
            let renamed = editor.move_to_folders(&listing, &moved, &heirs)?;
            for (old, heir) in heirs.iter().rev().filter(|(old, _)| !renamed.contains_key(*old)) {
                editor.dissolve_index(old, heir)?;
            }
            editor.drop_emptied_headings(&tree)?;
            let labels = labels(&listing, &moved, &renamed, dirs.iter().zip(folders));
            let mut cut = BTreeSet::new();
            // A half's line may name its groups, so those come first.
            for (dir, label) in labels.iter().rev().filter(|(dir, _)| !dir.is_empty()) {
                if editor.label_folder(dir, label.title.as_deref(), label.line.as_deref())? {
                    cut.insert(dir);
                }
            }
            let lines_cut = dirs.iter().filter(|dir| cut.contains(dir)).cloned().collect();
            editor.follow_half_caps(&renamed)?;
            editor.split_overfilled(&mut moved)?;
            let rules_left_out = editor.keep_rules(rules.clone())?;
            let mut rules_kept = rules;
            rules_kept.retain(|rule| !rules_left_out.contains(rule));
            Ok(Regrouped { moved, rules_kept, rules_left_out, lines_cut })
        })
    }

    /// Renames the half or group `from`, or merges it into `to` if that is there. Its groups go along.
    pub fn move_folder(&mut self, from: &str, to: &str) -> Result<Regrouped, EditError> {
        let mut folders: BTreeMap<String, Vec<RelPath>> = BTreeMap::new();
        let tree = Tree::new(self.memory());
        let listing = Listing::new(self.memory(), &tree);
        for note in listing.notes() {
            let home = listing.home(note.path());
            if let Some(group) = home.strip_prefix(from).filter(|_| is_within(home, from)) {
                let name = if to == "root" && !group.is_empty() {
                    &group[1..]
                } else {
                    &format!("{to}{group}")
                };
                folders.entry(name.to_owned()).or_default().push(note.path().clone());
            }
        }
        let folders = folders.into_iter().map(|(name, notes)| Folder::new(&name, notes));
        self.regroup(&folders.collect::<Vec<_>>())
    }

    /// Splits each index that the `moved` notes have put over its ceiling, and follows them there.
    fn split_overfilled(
        &mut self,
        moved: &mut BTreeMap<RelPath, RelPath>,
    ) -> Result<(), EditError> {
        let Some(cap) = Quota::of(self.memory()).and_then(|quota| quota.pointers_max()) else {
            return Ok(());
        };
        let dirs: BTreeSet<String> = moved.values().map(|to| to.dir().to_owned()).collect();
        let tree = Tree::new(self.memory());
        let is_over =
            |dir: &&String| tree.index_of(dir).is_some_and(|it| it.entries().count() > cap);
        for dir in Vec::from_iter(dirs.iter().filter(is_over)).into_iter().rev() {
            self.split(dir)?;
        }
        for to in moved.values_mut().filter(|to| self.memory().note(to.as_str()).is_none()) {
            if let Some(note) = self.memory().find(to.stem()) {
                to.clone_from(note.path());
            }
        }
        Ok(())
    }

    /// Moves the notes with their pointers. Gives the folders whose index went along to a new folder.
    fn move_to_folders(
        &mut self,
        listing: &Listing,
        moved: &BTreeMap<RelPath, RelPath>,
        heirs: &BTreeMap<String, String>,
    ) -> Result<BTreeMap<String, String>, EditError> {
        let index_path = |dir: &str| {
            RelPath::resolve(dir, INDEX_FILE).ok_or_else(|| EditError::BadHalf(dir.to_owned()))
        };
        let mut fates: BTreeMap<RelPath, Fate> = BTreeMap::new();
        let mut renamed = BTreeMap::new();
        let mut claimed = BTreeSet::new();
        for (old, heir) in heirs {
            if index_of(self.memory(), heir).is_none() && claimed.insert(heir.as_str()) {
                fates.insert(index_path(old)?, Fate::Moved(index_path(heir)?));
                renamed.insert(old.clone(), heir.clone());
            }
        }
        let (without_pointers, pointers) = listing.take_pointers(moved, &renamed);
        self.apply(without_pointers)?;
        let leaving = moved.iter().filter(|(from, to)| from != to);
        fates.extend(leaving.map(|(from, to)| (from.clone(), Fate::Moved(to.clone()))));
        self.relink(fates)?;

        // The pointers to these indexes come with their labels.
        let mut stubs = Plan::new();
        let routed = moved.values().filter(|to| is_routed(self.memory(), to));
        let dirs: BTreeSet<&str> = routed.flat_map(|to| dir_and_parents(to.dir())).collect();
        for dir in dirs.into_iter().filter(|dir| !dir.is_empty()) {
            if index_of(self.memory(), dir).is_none() {
                let heading = format!("# {}\n", escape(&title_of(last_name(dir))));
                stubs.write(&index_path(dir)?, None, &heading);
            }
        }
        self.apply(stubs)?;
        self.point(pointers)?;
        Ok(renamed)
    }
}

/// The folder that `name` stands for, such as `vacuum-line` for "Vacuum Line".
fn dir_named(memory: &Memory, name: &str) -> Result<String, EditError> {
    let inside = Whereabouts::new(None, Some(name.to_owned())).path(memory, None, "note")?;
    Ok(inside.dir().to_owned())
}

/// The folders whose pointers must be written, each with the title and line that it is to get, if any.
fn labels<'a>(
    listing: &Listing,
    moved: &BTreeMap<RelPath, RelPath>,
    renamed: &BTreeMap<String, String>,
    asked: impl Iterator<Item = (&'a String, &'a Folder)>,
) -> BTreeMap<String, Folder> {
    let mut labels: BTreeMap<String, Folder> = BTreeMap::new();
    let gaining = moved.values().flat_map(|to| dir_and_parents(to.dir()));
    for dir in gaining.filter(|dir| !listing.has_index(dir)) {
        labels.entry(dir.to_owned()).or_default();
    }
    for (old, new) in renamed {
        labels.insert(new.clone(), listing.label_after_renaming(old, new));
    }
    for (dir, folder) in asked {
        let label = labels.entry(dir.clone()).or_default();
        label.title = folder.title.clone().or(label.title.take());
        label.line = folder.line.clone().or(label.line.take());
    }
    labels
}

/// Whether the folder `dir` is `outer`, or lies in it.
fn is_within(dir: &str, outer: &str) -> bool {
    dir == outer || !dir.is_empty() && is_within(parent_dir(dir), outer)
}

/// Fails if a note would land on another file, as it can where a plain folder repeats a name.
fn require_free(memory: &Memory, moved: &BTreeMap<RelPath, RelPath>) -> Result<(), EditError> {
    let key = |path: &RelPath| floppy_model::without_case(path.as_str()).into_owned();
    let paths = memory.files().iter().map(|file| file.path());
    let staying = paths.filter(|path| !moved.contains_key(*path));
    let mut taken: BTreeSet<String> = staying.map(key).collect();
    for (from, to) in moved {
        let is_vacated = to != from && moved.contains_key(to);
        if !taken.insert(key(to)) || is_vacated || memory.layout().role(to) != Role::Note {
            return Err(EditError::Occupied(to.clone()));
        }
    }
    Ok(())
}

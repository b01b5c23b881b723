//! Which uncommitted files a commit is about.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use floppy_gate::{ChangedFile, IndexDrafts};
use floppy_model::{ChangeKind, Location, Memory, RelPath, Role, Scope};

use super::wiring::WiringFault;
use crate::files::real_path;
use crate::{
    Error, Holder, Holding, Ignored, PendingCommit, Purpose, Site, StatusFile, Uncommitted, Watch,
};

/// What a list of names stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Every change to the memory and the status files. This is what an empty list means.
    Everything,
    /// Exactly these files, each of which must have changed.
    Exact,
    /// These files if they have changed, and the pointers to them.
    Loose,
}

/// Why a name that was given cannot be committed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NameFault {
    /// The file of this name is in this scope, which no store holds.
    OutsideGit(String, Scope),
    /// Git ignores it.
    Ignored(Ignored),
    /// The file of this name is somebody's other work.
    Unwatched(String),
    /// The file of this name has no uncommitted change.
    Unchanged(String),
}

/// Every uncommitted file around a memory, and which of them are chosen.
#[derive(Clone, Debug)]
pub struct Selection {
    holders: Vec<Holder>,
    files: Vec<Candidate>,
    naming: Naming,
    wiring_faults: Vec<WiringFault>,
    name_faults: Vec<NameFault>,
    already_committed: Vec<String>,
    ignored: Vec<Ignored>,
}

#[derive(Clone, Debug)]
struct Candidate {
    /// The position of its repository.
    holder: usize,
    change: Uncommitted,
    is_chosen: bool,
}

impl Selection {
    /// Asks git what is uncommitted. Nothing is chosen yet.
    pub fn of(site: &Site) -> Result<Self, Error> {
        site.project().git()?;
        let holders = site.holders();
        let mut ignored = site.ignored_files(&holders)?;
        let wiring_faults = site.wiring_faults()?;
        if !wiring_faults.is_empty() {
            // A memory that is ignored as a whole is one fault, and not one for each file.
            ignored.clear();
        }
        let mut files = Vec::new();
        for (position, holder) in holders.iter().enumerate() {
            for change in site.uncommitted(holder)? {
                files.push(Candidate { holder: position, change, is_chosen: false });
            }
        }
        Ok(Self {
            holders,
            files,
            naming: Naming::Exact,
            wiring_faults,
            name_faults: Vec::new(),
            already_committed: Vec::new(),
            ignored,
        })
    }

    /// Chooses the files with these `names`: paths from the working directory, the project or the memory, or slugs.
    pub fn choose(&mut self, site: &Site, memory: &Memory, names: &[String], naming: Naming) {
        self.naming = if names.is_empty() { Naming::Everything } else { naming };
        if self.naming == Naming::Everything {
            for file in &mut self.files {
                file.is_chosen = file.change.watch == Watch::Memory;
            }
        }
        let mut unmatched = Vec::new();
        for name in names {
            let mut meanings = meanings_as_path(site, name);
            if meanings.iter().any(|meaning| self.choose_covered(meaning)) {
                continue;
            }
            // A slug is tried last, since looking for one builds tables over all the notes.
            let as_slug = memory.find(name).map(|note| Meaning::At(note.path().into()));
            if as_slug.as_ref().is_some_and(|meaning| self.choose_covered(meaning)) {
                continue;
            }
            meanings.extend(as_slug);
            unmatched.push((name, meanings));
        }
        for (name, meanings) in unmatched {
            match self.fault_of(site, name, &meanings) {
                Some(fault) => self.name_faults.push(fault),
                None => self.already_committed.push(name.clone()),
            }
        }
        self.choose_what_goes_along(memory);
    }

    /// Takes the chosen files as they are now, as one pending commit for each repository.
    ///
    /// An index that other sessions have changed too gets only the pointers to the chosen notes.
    pub fn prepare(
        &mut self,
        site: &Site,
        on_disk: &Memory,
        committed: &Memory,
        purpose: Purpose,
    ) -> Result<Vec<PendingCommit>, Error> {
        let drafter = IndexDrafts::new(on_disk, committed);
        let drafts = match self.naming {
            Naming::Everything => BTreeMap::new(),
            Naming::Exact => self.draft_indexes(site, drafter),
            Naming::Loose => self.draft_indexes(site, drafter.adding_indexes()),
        };
        let mut commits = Vec::new();
        for holder in &self.holders {
            commits.push(holder.prepare_commit(&self.chosen_in(holder), &drafts, purpose)?);
        }
        Ok(commits)
    }

    /// The repositories, in the order that they are committed.
    pub fn holders(&self) -> &[Holder] {
        &self.holders
    }

    /// What the names stood for.
    pub fn naming(&self) -> Naming {
        self.naming
    }

    /// The chosen files, each with its repository.
    pub fn chosen(&self) -> impl Iterator<Item = (&Holder, &Uncommitted)> {
        let chosen = self.files.iter().filter(|file| file.is_chosen);
        chosen.map(|file| (&self.holders[file.holder], &file.change))
    }

    /// The chosen files of one repository.
    pub fn chosen_in(&self, holder: &Holder) -> Vec<&Uncommitted> {
        self.chosen().filter(|(own, _)| *own == holder).map(|(_, file)| file).collect()
    }

    /// The watched changes that are not chosen.
    pub fn unlisted(&self) -> impl Iterator<Item = &Uncommitted> {
        let left_out = self.files.iter().filter(|file| !file.is_chosen && is_watched(file));
        left_out.map(|file| &file.change)
    }

    /// How many changed files git sees in the private and common scopes, which are never committed here.
    pub fn unignored_local_files(&self) -> usize {
        self.files.iter().filter(|file| file.change.watch == Watch::Local).count()
    }

    /// The faults in how the memory is joined to its repositories.
    pub fn wiring_faults(&self) -> &[WiringFault] {
        &self.wiring_faults
    }

    /// The names that cannot be committed.
    pub fn name_faults(&self) -> &[NameFault] {
        &self.name_faults
    }

    /// The names that are committed as they are, as when another session's wrap took them along.
    pub fn already_committed(&self) -> &[String] {
        &self.already_committed
    }

    /// The files that should be committed and that git ignores, but for those that were named.
    pub fn ignored(&self) -> &[Ignored] {
        &self.ignored
    }

    /// Chooses the watched changes that `meaning` covers. Gives whether there was one.
    fn choose_covered(&mut self, meaning: &Meaning) -> bool {
        let mut is_found = false;
        for file in &mut self.files {
            if is_watched(file) && meaning.covers(&file.change.location) {
                file.is_chosen = true;
                is_found = true;
            }
        }
        is_found
    }

    /// Why a name chose no file, unless its file is simply committed already.
    fn fault_of(&mut self, site: &Site, name: &str, meanings: &[Meaning]) -> Option<NameFault> {
        let existing = meanings.iter().find_map(|meaning| match meaning {
            Meaning::At(location) if site.path_of(location).exists() => Some(location),
            _ => None,
        });
        let in_memory = existing.and_then(Location::in_memory);
        if let Some(path) = in_memory {
            let scope = site.layout().scope(path);
            let mut mounts = self.holders.iter().flat_map(Holder::mounts);
            let is_in_store = mounts.any(|(dir, _)| !dir.is_empty() && path.inside(dir).is_some());
            if !scope.is_corpus() && !is_in_store {
                return Some(NameFault::OutsideGit(name.to_owned(), scope));
            }
        }
        let is_meant = |file: &Location| meanings.iter().any(|meaning| meaning.covers(file));
        if let Some(position) = self.ignored.iter().position(|file| is_meant(&file.location)) {
            return Some(NameFault::Ignored(self.ignored.remove(position)));
        }
        if self.files.iter().any(|file| is_meant(&file.change.location)) {
            return Some(NameFault::Unwatched(name.to_owned()));
        }
        let status = site.status_location(StatusFile::Project);
        let is_floppys = in_memory.is_some() || existing.is_some() && existing == status.as_ref();
        let is_index = in_memory.is_some_and(|path| site.layout().role(path) == Role::Index);
        let has_chosen = self.chosen().next().is_some();
        if self.naming == Naming::Loose && is_floppys || is_index && has_chosen {
            return None;
        }
        Some(NameFault::Unchanged(name.to_owned()))
    }

    /// A moved note takes its old path along, and a store its own `.gitignore`.
    fn choose_what_goes_along(&mut self, memory: &Memory) {
        let mut former_slugs = BTreeSet::new();
        let mut used_holders = BTreeSet::new();
        for file in self.files.iter().filter(|file| file.is_chosen) {
            used_holders.insert(file.holder);
            let path = file.change.location.in_memory();
            let Some(note) = path.and_then(|path| memory.note(path.as_str())) else { continue };
            former_slugs.extend(note.replaces());
            if file.change.kind == ChangeKind::Create {
                former_slugs.insert(note.slug());
            }
        }
        for file in self.files.iter_mut().filter(|file| file.change.watch == Watch::Memory) {
            file.is_chosen |= match &file.change.location {
                Location::Memory(path) => {
                    file.change.kind == ChangeKind::Delete && former_slugs.contains(path.stem())
                }
                Location::Outside(_) => {
                    let is_store = self.holders[file.holder].holding() != Holding::Code;
                    is_store && used_holders.contains(&file.holder)
                }
                _ => false,
            };
        }
    }

    fn draft_indexes(&mut self, site: &Site, drafter: IndexDrafts) -> BTreeMap<Location, Vec<u8>> {
        let mut candidates = Vec::new();
        let mut files = Vec::new();
        for candidate in self.files.iter_mut().filter(|file| file.change.watch == Watch::Memory) {
            let change = &candidate.change;
            let Some(path) = change.location.in_memory() else { continue };
            let mut file = ChangedFile::new(path.clone(), change.kind, candidate.is_chosen);
            file.is_symlink = site.path_of(&change.location).is_symlink();
            files.push(file);
            candidates.push(candidate);
        }
        let ignored: Vec<&RelPath> =
            self.ignored.iter().filter_map(|file| file.location.in_memory()).collect();
        let drafts = drafter.draft(&mut files, &ignored);
        for (candidate, file) in candidates.into_iter().zip(files) {
            candidate.is_chosen = file.is_chosen;
        }
        drafts.into_iter().map(|(path, bytes)| (Location::Memory(path), bytes)).collect()
    }
}

fn is_watched(file: &Candidate) -> bool {
    matches!(file.change.watch, Watch::Memory | Watch::Watched)
}

/// What a name may stand for.
enum Meaning {
    WholeMemory,
    /// A file, or a folder with all that is in it.
    At(Location),
}

impl Meaning {
    fn covers(&self, file: &Location) -> bool {
        match (self, file) {
            (Self::WholeMemory, file) => file.in_memory().is_some(),
            (Self::At(Location::Memory(dir)), Location::Memory(path))
            | (Self::At(Location::Project(dir)), Location::Project(path)) => {
                dir == path || path.inside(dir.as_str()).is_some()
            }
            (Self::At(other), file) => other == file,
        }
    }
}

/// A name as a path from the working directory, from the project and from the memory.
fn meanings_as_path(site: &Site, name: &str) -> Vec<Meaning> {
    let root = site.project().root();
    let from = |base: &Path| {
        let path = base.join(name);
        if real_path(&path) == site.dir() || path == root.join(site.config().memory_dir()) {
            Meaning::WholeMemory
        } else {
            Meaning::At(site.locate(&path))
        }
    };
    let mut meanings = vec![from(&real_path(&site.environment().cwd)), from(root)];
    if let Ok(path) = RelPath::new(name) {
        meanings.push(Meaning::At(Location::Memory(path)));
    }
    meanings
}

//! Which uncommitted files a command is about.

use std::path::Path;

use floppy_model::{ChangeKind, Location, Memory, RelPath, Role};
use floppy_repo::{Holder, Holding, Ignored, Site, StatusFile, Uncommitted, Watch};

use super::Refusal;
use super::wiring::{ignored_fault, wiring_faults};
use crate::Failure;

/// Every uncommitted file around a memory, and which of them are chosen.
pub(crate) struct Selection {
    pub(crate) holders: Vec<Holder>,
    pub(crate) files: Vec<Candidate>,
    /// The names that cannot be committed.
    pub(crate) refusals: Vec<Refusal>,
    pub(crate) naming: Naming,
    /// The names that are committed as they are, as when another session's wrap took them along.
    pub(crate) settled: Vec<String>,
    /// The files that should be committed, and that git ignores.
    pub(crate) ignored: Vec<Ignored>,
}

/// What a list of names stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Naming {
    /// There is no list, so it is every change to the memory and the status files.
    Everything,
    /// Exactly these files, each of which must have changed.
    Exact,
    /// These files if they have changed, and the pointers to them.
    Loose,
}

pub(crate) struct Candidate {
    /// The position of its repository.
    pub(crate) holder: usize,
    pub(crate) change: Uncommitted,
    pub(crate) is_chosen: bool,
}

impl Selection {
    /// The files with these `names`, or with none every change to the memory and the status files.
    pub(crate) fn new(
        site: &Site,
        memory: &Memory,
        names: &[String],
        naming: Naming,
    ) -> Result<Self, Failure> {
        site.project().git()?;
        let holders = site.holders();
        let mut selection = Self {
            ignored: site.ignored_files(&holders)?,
            holders,
            files: Vec::new(),
            refusals: wiring_faults(site)?,
            naming: if names.is_empty() { Naming::Everything } else { naming },
            settled: Vec::new(),
        };
        if !selection.refusals.is_empty() {
            // A memory that is ignored as a whole is one fault, and not one for each file.
            selection.ignored.clear();
        }
        for (at, holder) in selection.holders.iter().enumerate() {
            let candidate = |change: Uncommitted| Candidate {
                holder: at,
                is_chosen: names.is_empty() && change.watch == Watch::Memory,
                change,
            };
            selection.files.extend(site.uncommitted(holder)?.into_iter().map(candidate));
        }
        let mut unmatched = Vec::new();
        for name in names {
            let meanings = meanings(site, memory, name);
            if !selection.choose(&meanings) {
                unmatched.push((name, meanings));
            }
        }
        for (name, meanings) in unmatched {
            selection.excuse_or_refuse(site, name, &meanings);
        }
        selection.choose_what_goes_along(memory);
        Ok(selection)
    }

    pub(crate) fn chosen(&self) -> impl Iterator<Item = &Candidate> + Clone {
        self.files.iter().filter(|file| file.is_chosen)
    }

    /// The chosen files of the repository at this position.
    pub(crate) fn chosen_in(&self, holder: usize) -> Vec<&Uncommitted> {
        self.chosen().filter(|file| file.holder == holder).map(|file| &file.change).collect()
    }

    /// The watched changes that are not chosen.
    pub(crate) fn unlisted(&self) -> impl Iterator<Item = &Uncommitted> {
        let left = self.files.iter().filter(|file| !file.is_chosen).map(|file| &file.change);
        left.filter(|change| matches!(change.watch, Watch::Memory | Watch::Watched))
    }

    /// Chooses the changed files of the first meaning that has any. Gives whether there was one.
    fn choose(&mut self, meanings: &[Meaning]) -> bool {
        for meaning in meanings {
            let mut is_found = false;
            for file in &mut self.files {
                let is_takeable = matches!(file.change.watch, Watch::Memory | Watch::Watched);
                if is_takeable && meaning.covers(&file.change.location) {
                    file.is_chosen = true;
                    is_found = true;
                }
            }
            if is_found {
                return true;
            }
        }
        false
    }

    /// Deals with a name that chose no file.
    fn excuse_or_refuse(&mut self, site: &Site, name: &str, meanings: &[Meaning]) {
        let is_meant = |file: &Location| meanings.iter().any(|meaning| meaning.covers(file));
        let existing = meanings.iter().find_map(|meaning| match meaning {
            Meaning::At(location) if site.path_of(location).exists() => Some(location),
            _ => None,
        });
        let in_memory = existing.and_then(Location::in_memory);
        let mut mounts = self.holders.iter().flat_map(Holder::mounts);
        let is_held = in_memory.is_some_and(|path| {
            mounts.any(|(prefix, _)| !prefix.is_empty() && path.inside(prefix).is_some())
        });
        let unheld_scope = in_memory
            .map(|path| site.layout().scope(path))
            .filter(|scope| !scope.is_corpus() && !is_held);
        let is_index = in_memory.is_some_and(|path| site.layout().role(path) == Role::Index);
        let is_status =
            existing.is_some() && existing == site.status_location(StatusFile::Project).as_ref();

        let refusal = if let Some(scope) = unheld_scope {
            let message = format!(
                "`{name}` is in the {} scope, which no store holds, so it stays on this machine",
                scope.name()
            );
            let hint = if scope.is_private() {
                "leave it out, or with `private_repo` set run `floppy workplace --migrate-local`"
            } else {
                "leave it out, or set `public_repo` and run `floppy store`"
            };
            Refusal::new("unheld-scope", message, hint)
        } else if let Some(at) = self.ignored.iter().position(|file| is_meant(&file.location)) {
            ignored_fault(site, &self.ignored.remove(at))
        } else if self.files.iter().any(|file| is_meant(&file.change.location)) {
            Refusal::new(
                "unwatched",
                format!("`{name}` is not a file that floppy watches"),
                "commit it with git, or add it to `watched_dirs` or `watched_files`",
            )
        } else if self.naming == Naming::Loose && (in_memory.is_some() || is_status)
            || is_index && self.chosen().next().is_some()
        {
            return self.settled.push(name.to_owned());
        } else {
            Refusal::new(
                "unchanged",
                format!("`{name}` has no uncommitted change"),
                "leave it out of the list",
            )
        };
        self.refusals.push(refusal);
    }

    /// A moved note takes its old path along, and a store its own `.gitignore`.
    fn choose_what_goes_along(&mut self, memory: &Memory) {
        let notes = self.chosen().filter_map(|file| {
            Some((memory.note(file.change.location.in_memory()?.as_str())?, file.change.kind))
        });
        let former: Vec<&str> = notes
            .flat_map(|(note, kind)| {
                note.replaces().into_iter().chain((kind == ChangeKind::Create).then(|| note.slug()))
            })
            .collect();
        let used: Vec<usize> = self.chosen().map(|file| file.holder).collect();
        for file in self.files.iter_mut().filter(|file| file.change.watch == Watch::Memory) {
            file.is_chosen |= match &file.change.location {
                Location::Memory(path) => {
                    file.change.kind == ChangeKind::Delete && former.contains(&path.stem())
                }
                Location::Outside(_) => {
                    self.holders[file.holder].holding() != Holding::Code
                        && used.contains(&file.holder)
                }
                _ => false,
            };
        }
    }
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

/// A name is a path from the working directory, the project or the memory, or else a slug.
fn meanings(site: &Site, memory: &Memory, name: &str) -> Vec<Meaning> {
    let root = site.project().root();
    let on_disk = |base: &Path| {
        let path = base.join(name);
        let is_memory = floppy_repo::real_path(&path) == site.dir()
            || path == root.join(site.config().memory_dir());
        if is_memory { Meaning::WholeMemory } else { Meaning::At(site.locate(&path)) }
    };
    let mut meanings =
        vec![on_disk(&floppy_repo::real_path(&site.environment().cwd)), on_disk(root)];
    let in_memory = [RelPath::new(name).ok(), memory.find(name).map(|note| note.path().clone())];
    meanings
        .extend(in_memory.into_iter().flatten().map(|path| Meaning::At(Location::Memory(path))));
    meanings
}

/// A location as it is named in a list of files: from the top of the project.
pub(crate) fn listed_name(site: &Site, location: &Location) -> String {
    match location.in_memory() {
        Some(path) => format!("{}/{path}", site.config().memory_dir().trim_end_matches('/')),
        None => location.to_string(),
    }
}

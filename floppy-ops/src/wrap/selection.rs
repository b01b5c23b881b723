//! Which uncommitted files a command is about.

use std::path::Path;

use floppy_model::{ChangeKind, Location, Memory, RelPath};
use floppy_repo::{Holder, Holding, Site, Uncommitted, Watch};

use super::{Refusal, wiring_faults};
use crate::Failure;

/// Every uncommitted file around a memory, and which of them are chosen.
pub(crate) struct Selection {
    pub(crate) holders: Vec<Holder>,
    pub(crate) files: Vec<Candidate>,
    /// The names that cannot be committed.
    pub(crate) refusals: Vec<Refusal>,
}

pub(crate) struct Candidate {
    /// The position of its repository.
    pub(crate) holder: usize,
    pub(crate) change: Uncommitted,
    pub(crate) is_chosen: bool,
}

impl Selection {
    /// The files with these `names`, or with none every change to the memory and the status files.
    pub(crate) fn new(site: &Site, memory: &Memory, names: &[String]) -> Result<Self, Failure> {
        site.project().git()?;
        let mut selection =
            Self { holders: site.holders(), files: Vec::new(), refusals: wiring_faults(site) };
        for (at, holder) in selection.holders.iter().enumerate() {
            let candidate = |change: Uncommitted| Candidate {
                holder: at,
                is_chosen: names.is_empty() && change.watch == Watch::Memory,
                change,
            };
            selection.files.extend(site.uncommitted(holder)?.into_iter().map(candidate));
        }
        names.iter().for_each(|name| selection.choose(site, memory, name));
        selection.choose_what_goes_along(memory);
        Ok(selection)
    }

    pub(crate) fn chosen(&self) -> impl Iterator<Item = &Candidate> + Clone {
        self.files.iter().filter(|file| file.is_chosen)
    }

    /// The watched changes that are not chosen.
    pub(crate) fn unlisted(&self) -> impl Iterator<Item = &Uncommitted> {
        let left = self.files.iter().filter(|file| !file.is_chosen).map(|file| &file.change);
        left.filter(|change| matches!(change.watch, Watch::Memory | Watch::Watched))
    }

    fn choose(&mut self, site: &Site, memory: &Memory, name: &str) {
        let (root, cwd) = (site.project().root(), floppy_repo::real_path(&site.environment().cwd));
        let on_disk = |base: &Path| {
            let path = base.join(name);
            let is_memory = floppy_repo::real_path(&path) == site.dir()
                || path == root.join(site.config().memory_dir());
            if is_memory { None } else { Some(site.locate(&path)) }
        };
        let in_memory = RelPath::new(name)
            .ok()
            .into_iter()
            .chain(memory.find(name).map(|note| note.path().clone()));
        // `None` is the whole memory.
        let meanings: Vec<Option<Location>> = [on_disk(&cwd), on_disk(root)]
            .into_iter()
            .chain(in_memory.map(|path| Some(Location::Memory(path))))
            .collect();
        let is_meant = |meaning: &Option<Location>, file: &Location| match (meaning, file) {
            (None, file) => file.in_memory().is_some(),
            (Some(Location::Memory(dir)), Location::Memory(path))
            | (Some(Location::Project(dir)), Location::Project(path)) => {
                dir == path || path.inside(dir.as_str()).is_some()
            }
            (Some(other), file) => other == file,
        };
        let is_takeable =
            |file: &Candidate| matches!(file.change.watch, Watch::Memory | Watch::Watched);
        for meaning in &meanings {
            let mut files = self
                .files
                .iter_mut()
                .filter(|file| is_takeable(file) && is_meant(meaning, &file.change.location))
                .peekable();
            if files.peek().is_some() {
                return files.for_each(|file| file.is_chosen = true);
            }
        }
        let existing = meanings.iter().flatten().find(|location| site.path_of(location).exists());
        let scope = existing
            .and_then(Location::in_memory)
            .map(|path| site.layout().scope(path))
            .filter(|scope| !scope.is_corpus());
        let is_held = existing.and_then(Location::in_memory).is_some_and(|path| {
            self.holders
                .iter()
                .flat_map(Holder::mounts)
                .any(|(prefix, _)| !prefix.is_empty() && path.inside(prefix).is_some())
        });
        let is_other = self
            .files
            .iter()
            .any(|file| meanings.iter().any(|meaning| is_meant(meaning, &file.change.location)));
        self.refusals.push(match scope {
            Some(scope) if !is_held => Refusal::new(
                "unheld-scope",
                format!("`{name}` is in the {} scope, which no store holds, so it stays on this machine", scope.name()),
                if scope.is_private() { "leave it out, or with `private_repo` set run `floppy workplace --migrate-local`" } else { "leave it out, or set `public_repo` and run `floppy store`" },
            ),
            _ if is_other => Refusal::new("unwatched", format!("`{name}` is not a file that floppy watches"), "commit it with git, or add it to `watched_dirs` or `watched_files`"),
            _ => Refusal::new("unchanged", format!("`{name}` has no uncommitted change"), "leave it out of the list"),
        });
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

/// A location as it is named in a list of files: from the top of the project.
pub(crate) fn listed_name(site: &Site, location: &Location) -> String {
    match location.in_memory() {
        Some(path) => format!("{}/{path}", site.config().memory_dir().trim_end_matches('/')),
        None => location.to_string(),
    }
}

//! The uncommitted changes that are floppy's to commit.

use floppy_model::{ChangeKind, Location, RelPath, Role};
use serde::Serialize;

use crate::pathspec::literal;
use crate::{Error, Holder, Holding, Site, StatusFile};

/// What marks floppy's part of `AGENTS.md`.
pub const AGENTS_MARKER: &str = "<!-- floppy:agents-section -->";

/// What a changed file is to floppy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watch {
    /// It is in the memory, is a status file or is one of floppy's own files. A wrap takes it.
    Memory,
    /// The config watches it. It is committed only if it is named.
    Watched,
    /// It is in a private or common scope that no store holds, so it is never committed.
    Local,
    /// It is somebody's other work.
    Other,
}

/// A file that differs from `HEAD`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Uncommitted {
    /// The file.
    #[serde(flatten)]
    pub location: Location,
    /// What happened to it.
    pub kind: ChangeKind,
    /// Its path in its repository.
    #[serde(skip)]
    pub path: RelPath,
    /// What it is to floppy.
    #[serde(skip)]
    pub watch: Watch,
    /// Whether git does not know it at all.
    #[serde(skip)]
    pub is_untracked: bool,
}

impl Site {
    /// Every changed file of a repository, but for untracked ones far from anything watched.
    pub fn uncommitted(&self, holder: &Holder) -> Result<Vec<Uncommitted>, Error> {
        let mut arguments =
            vec!["--untracked-files=all".to_owned(), "--ignore-submodules=dirty".to_owned()];
        if holder.holding() != Holding::Code {
            arguments.extend(["--", ".gitignore", ".gitattributes"].map(str::to_owned));
            arguments.extend(holder.mounts().map(|(_, dir)| literal(dir)));
        }
        let position =
            holder.git().status(&arguments.iter().map(String::as_str).collect::<Vec<_>>())?;
        let watcher = self.watcher(holder);
        let mut changes: Vec<Uncommitted> = Vec::new();
        for change in position.changes.iter().filter(|change| change.code != "AD") {
            let Ok(path) = RelPath::new(&change.path) else { continue };
            let kind = match change.code.as_str() {
                code if code.contains('D') => ChangeKind::Delete,
                code if code.contains(['A', '?']) => ChangeKind::Create,
                _ => ChangeKind::Edit,
            };
            let watch = match watcher(&path) {
                Watch::Watched | Watch::Other if self.has_only_own_lines(holder, &path) => {
                    Watch::Memory
                }
                // What `store --migrate` took away.
                Watch::Other
                    if kind == ChangeKind::Delete
                        && self.is_external()
                        && path.inside(self.config().memory_dir()).is_some() =>
                {
                    Watch::Memory
                }
                watch => watch,
            };
            changes.push(Uncommitted {
                location: holder.location_of(&path),
                kind,
                watch,
                is_untracked: change.code == "??",
                path,
            });
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// Tells what each path of a repository is to floppy.
    pub(crate) fn watcher<'a>(&'a self, holder: &'a Holder) -> impl Fn(&RelPath) -> Watch + 'a {
        let (config, status) = (self.config(), self.status_location(StatusFile::Project));
        let dirs: Vec<RelPath> =
            config.watched_dirs().into_iter().filter_map(|dir| RelPath::new(dir).ok()).collect();
        let globs: Vec<glob::Pattern> = config
            .watched_files()
            .into_iter()
            .filter_map(|name| glob::Pattern::new(name).ok())
            .collect();
        move |path| match holder.location_of(path) {
            Location::Memory(inside) => {
                let in_scope = |dir: &str| inside.as_str() == dir || inside.inside(dir).is_some();
                let is_unshared = !self.layout.is_plain()
                    && (in_scope(config.private_dir()) || in_scope("common"));
                let is_mounted = holder
                    .mounts()
                    .any(|(prefix, dir)| !prefix.is_empty() && path.inside(dir).is_some());
                let is_litter = inside
                    .as_str()
                    .split('/')
                    .any(|part| part.starts_with('.') && !part.starts_with(".git"))
                    || self.layout.role(&inside) == Role::Asset && inside.as_str().ends_with('~');
                match (is_unshared && !is_mounted, is_litter) {
                    (true, _) => Watch::Local,
                    (_, true) => Watch::Other,
                    _ => Watch::Memory,
                }
            }
            Location::Outside(_) if matches!(path.as_str(), ".gitignore" | ".gitattributes") => {
                Watch::Memory
            }
            Location::Project(_) if path.as_str().starts_with(".floppy/heat.log") => Watch::Other,
            Location::Project(_) if path.as_str() == crate::personal::LOCAL_FILE => Watch::Other,
            location @ Location::Project(_) => {
                let is_journal = matches!(&status, Some(Location::Project(file)) if file.dir() == path.dir())
                    && path.as_str().ends_with("_status.md");
                if path.inside(".floppy").is_some()
                    || path.as_str() == ".gitattributes"
                    || is_journal
                    || status.as_ref() == Some(&location)
                {
                    Watch::Memory
                } else if dirs.iter().any(|dir| path.inside(dir.as_str()).is_some())
                    || globs.iter().any(|glob| glob.matches(path.as_str()))
                {
                    Watch::Watched
                } else {
                    Watch::Other
                }
            }
            _ => Watch::Other,
        }
    }

    /// Whether a file that floppy shares with people differs only by what `init` adds to it.
    fn has_only_own_lines(&self, holder: &Holder, path: &RelPath) -> bool {
        if !matches!(path.as_str(), ".gitignore" | "AGENTS.md") {
            return false;
        }
        let committed = committed_bytes(holder, path).unwrap_or_default();
        let old = String::from_utf8_lossy(&committed).trim_end().replace('\r', "");
        let new = std::fs::read_to_string(holder.git().root().join(path.as_str()))
            .unwrap_or_default()
            .replace('\r', "");
        let added = new.strip_prefix(&old).unwrap_or_default().trim();
        let memory = format!(
            "/{}",
            RelPath::new(self.config().memory_dir()).map(|dir| dir.to_string()).unwrap_or_default()
        );
        !added.is_empty()
            && (added.starts_with(AGENTS_MARKER)
                || memory != "/" && added.lines().all(|line| line.starts_with(&memory)))
    }
}

/// The file at `path` in the last commit, if git has one.
fn committed_bytes(holder: &Holder, path: &RelPath) -> Option<Vec<u8>> {
    let head = holder.git().head().ok()??;
    holder.git().objects().file(&head, path.as_str()).ok()?
}

//! What a path in a memory means.

use crate::{Audience, Config, RelPath, Scope, Subject, Validity};

/// The name of the index that the host loads in every session.
pub const ROUTER_FILE: &str = "MEMORY.md";
/// The name of a half's or a group's index.
pub const INDEX_FILE: &str = "INDEX.md";
/// The name of the file with the ceilings, at the memory's root.
pub const QUOTA_FILE: &str = "quota.lock";

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// One fact.
    Note,
    /// A `MEMORY.md` or an `INDEX.md`.
    Index,
    /// A status file.
    Status,
    /// A scope's `README.md`.
    Readme,
    /// A file that floppy keeps at the root, such as `quota.lock`.
    Record,
    /// Anything else. It is never read.
    Asset,
}

/// The conventions of one memory: a floppy memory with its config, or a plain folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    config: Config,
    plain: bool,
    status_files: Vec<RelPath>,
}

impl Layout {
    /// A floppy memory.
    pub fn floppy(config: Config) -> Self {
        let memory_dir = RelPath::new(config.memory_dir()).ok();
        let in_memory = |path: &str| {
            RelPath::new(RelPath::new(path).ok()?.inside(memory_dir.as_ref()?.as_str())?).ok()
        };
        let configured = [Some(config.status_file()), config.get("statuses_personal")];
        let status_files = configured.into_iter().flatten().filter_map(in_memory).collect();
        Self { config, plain: false, status_files }
    }

    /// Any folder of notes. It has no scopes and no required fields.
    pub fn plain() -> Self {
        Self::plain_with(Config::default())
    }

    /// As [`Layout::plain`], with settings other than the defaults.
    pub fn plain_with(config: Config) -> Self {
        Self { config, plain: true, status_files: Vec::new() }
    }

    /// Whether this is a plain folder.
    pub fn is_plain(&self) -> bool {
        self.plain
    }

    /// The config; all defaults for a plain folder.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// What the file at `path` is for.
    pub fn role(&self, path: &RelPath) -> Role {
        let name = path.file_name();
        match name {
            ROUTER_FILE | INDEX_FILE => Role::Index,
            QUOTA_FILE | "consolidate.toml" if path.depth() == 0 => Role::Record,
            _ if !path.is_markdown() => Role::Asset,
            _ if self.status_files.contains(path) => Role::Status,
            "NOW.md" if !self.scope(path).is_corpus() => Role::Status,
            "README.md" if !self.scope(path).is_corpus() => Role::Readme,
            _ => Role::Note,
        }
    }

    /// The scope of the file at `path`.
    pub fn scope(&self, path: &RelPath) -> Scope {
        if self.plain {
            return Scope::default();
        }
        let private = self.config.private_dir();
        // Nearly every file is in the corpus, and this tells so without taking its path apart.
        let special = [private, "common", "machines", "workplaces"];
        if special.iter().all(|folder| path.inside(folder).is_none()) {
            return Scope::default();
        }
        let folders: Vec<&str> = path.dir().splitn(5, '/').collect();
        let (audience, subject, rest) = match folders.as_slice() {
            [first, rest @ ..] if *first == private => (Audience::Private, Subject::Project, rest),
            ["common", second, rest @ ..] if *second == private => {
                (Audience::Private, Subject::Common, rest)
            }
            ["common", "shared", rest @ ..] | ["common", rest @ ..] => {
                (Audience::Shared, Subject::Common, rest)
            }
            rest => (Audience::Shared, Subject::Project, rest),
        };
        let validity = match rest {
            ["machines", name, ..] => Validity::Machine((*name).to_owned()),
            ["workplaces", key, ..] => Validity::Workplace((*key).to_owned()),
            _ => Validity::Everywhere,
        };
        Scope { audience, subject, validity }
    }

    /// The folder that holds a scope's notes; empty for the memory's root.
    pub fn scope_dir(&self, scope: &Scope) -> String {
        let private = self.config.private_dir();
        let mut folders = match (scope.audience, scope.subject) {
            (Audience::Shared, Subject::Project) => vec![],
            (Audience::Private, Subject::Project) => vec![private],
            (Audience::Shared, Subject::Common) => vec!["common", "shared"],
            (Audience::Private, Subject::Common) => vec!["common", private],
        };
        match &scope.validity {
            Validity::Everywhere => {}
            Validity::Workplace(key) => folders.extend(["workplaces", key]),
            Validity::Machine(name) => folders.extend(["machines", name]),
        }
        folders.join("/")
    }

    /// The top-level folder of a file in the corpus, or `root`. Other scopes have no half.
    pub fn half<'a>(&self, path: &'a RelPath) -> Option<&'a str> {
        let half = path.as_str().split_once('/').map_or("root", |(first, _)| first);
        self.scope(path).is_corpus().then_some(half)
    }
}

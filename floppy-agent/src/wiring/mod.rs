//! The parts that wire floppy into a host. Each can be looked for, put in and taken out.
//!
//! Nothing here knows a host. The files in `host` say which parts each host needs, and where.

mod draft;
mod hooks;
mod instructions;
mod launch;
mod own_file;
mod server;
mod setting;

use std::path::{Path, PathBuf};

pub(crate) use draft::{Draft, read_setting};
use floppy_ops::Failure;
use floppy_repo::real_path;
pub(crate) use hooks::{Found, Hooks, hooks_in};
pub(crate) use instructions::Instructions;
pub(crate) use launch::{Launch, is_on_path, split_variables};
pub(crate) use own_file::{OwnFile, skill_files};
pub(crate) use server::Server;
pub(crate) use setting::Setting;

/// All that one host needs for one audience.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wiring {
    pub(crate) parts: Vec<Part>,
    /// What an earlier floppy wrote, or what is no longer called for. Any set-up takes it out.
    pub(crate) retired: Vec<Part>,
    /// Personal files in the work tree that git is to ignore.
    pub(crate) hidden: Vec<Hidden>,
    /// What a person should know after the set-up.
    pub(crate) remarks: Vec<String>,
}

/// A line of git's `info/exclude`.
#[derive(Clone, Debug)]
pub(crate) struct Hidden {
    pub(crate) pattern: &'static str,
    /// A file that it covers. The line stays for as long as that file is there and is not the team's.
    pub(crate) file: PathBuf,
}

/// One thing that floppy puts into a host's files.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    Hooks(Hooks),
    /// A script that the host loads, and that calls `floppy hook`.
    Plugin(OwnFile),
    Server(Server),
    Skill(OwnFile),
    Instructions(Instructions),
    Setting(Setting),
}

impl Part {
    pub(crate) fn file(&self) -> &Path {
        match self {
            Self::Hooks(hooks) => &hooks.file,
            Self::Plugin(own) | Self::Skill(own) => &own.file,
            Self::Server(server) => &server.file,
            Self::Instructions(instructions) => &instructions.file,
            Self::Setting(setting) => &setting.file,
        }
    }

    /// Whether the two are one thing on disk, which must stay for as long as either is wanted.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Setting(a), Self::Setting(b)) => a.is_same_as(b),
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && real_path(self.file()) == real_path(other.file())
            }
        }
    }

    /// Whether it is there, as this floppy or an earlier one writes it.
    pub(crate) fn is_present(&self, draft: &mut Draft) -> Result<bool, Failure> {
        match self {
            Self::Hooks(hooks) => hooks.is_present(draft),
            Self::Plugin(own) | Self::Skill(own) => own.is_present(draft),
            Self::Server(server) => Ok(!server.found(draft)?.is_null()),
            Self::Instructions(instructions) => instructions.is_present(draft),
            Self::Setting(setting) => setting.is_present(draft),
        }
    }

    /// Puts it in, or brings it up to date.
    pub(crate) fn install(&self, draft: &mut Draft) -> Result<(), Failure> {
        match self {
            Self::Hooks(hooks) => hooks.install(draft),
            Self::Plugin(own) | Self::Skill(own) => own.install(draft),
            Self::Server(server) => server.install(draft),
            Self::Instructions(instructions) => instructions.install(draft),
            Self::Setting(setting) => setting.install(draft),
        }
    }

    pub(crate) fn remove(&self, draft: &mut Draft) -> Result<(), Failure> {
        match self {
            Self::Hooks(hooks) => hooks.remove(draft),
            Self::Plugin(own) | Self::Skill(own) => own.remove(draft),
            Self::Server(server) => server.remove(draft),
            Self::Instructions(instructions) => instructions.remove(draft),
            Self::Setting(setting) => setting.remove(draft),
        }
    }
}

impl Wiring {
    /// Whether the host was set up this way.
    ///
    /// Hosts share skills, instructions and some servers, so hooks decide wherever a host has them.
    pub(crate) fn is_present(&self, draft: &mut Draft) -> Result<bool, Failure> {
        match self.telling_part() {
            Some(part) => part.is_present(draft),
            None => Ok(false),
        }
    }

    /// Whether it has a part that is one host's own. A section of `AGENTS.md` could be any host's.
    pub(crate) fn is_recognisable(&self) -> bool {
        self.telling_part().is_some()
    }

    fn telling_part(&self) -> Option<&Part> {
        let hooks = self.parts.iter().find(|part| matches!(part, Part::Hooks(_) | Part::Plugin(_)));
        hooks.or_else(|| self.parts.iter().find(|part| matches!(part, Part::Server(_))))
    }

    /// The retired parts that neither this wiring nor one of `others` needs, under whatever name.
    pub(crate) fn unneeded<'a>(&'a self, others: &'a [Self]) -> impl Iterator<Item = &'a Part> {
        let is_needed = |part| self.needs(part) || others.iter().any(|other| other.needs(part));
        self.retired.iter().filter(move |part| !is_needed(part))
    }

    pub(crate) fn needs(&self, part: &Part) -> bool {
        self.parts.iter().any(|own| own.is_shared_with(part))
    }
}

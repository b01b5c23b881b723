//! Who may read a note, what it is about, and where it is true.

use std::fmt;
use std::str::FromStr;

/// Who may read a note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Audience {
    /// Everyone with the repository.
    #[default]
    Shared,
    /// Its owner.
    Private,
}

/// What a note is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Subject {
    /// This project.
    #[default]
    Project,
    /// Any project.
    Common,
}

/// Where a note is true.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Validity {
    /// On every machine.
    #[default]
    Everywhere,
    /// At the workplace with this key.
    Workplace(String),
    /// On the machine with this name.
    Machine(String),
}

/// The machine and the workplace where the reader is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "Machine")]
pub struct Place {
    machine: String,
    workplace: Option<String>,
}

impl Place {
    /// A machine, by its key or host name, and its workplace's key.
    ///
    /// The name ends at its first dot, and a `/` in either becomes `-`.
    pub fn new(machine: &str, workplace: Option<&str>) -> Self {
        let name = machine.split('.').next().filter(|name| !name.is_empty()).unwrap_or("unknown");
        let workplace = workplace.filter(|key| !matches!(*key, "" | "." | ".."));
        Self {
            machine: name.replace('/', "-"),
            workplace: workplace.map(|key| key.replace('/', "-")),
        }
    }

    /// The machine's folder name.
    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// The workplace's folder name.
    pub fn workplace(&self) -> Option<&str> {
        self.workplace.as_deref()
    }
}

/// A note's scope, which its folder decides. The default is the shared project scope.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    /// Who may read it.
    pub audience: Audience,
    /// What it is about.
    pub subject: Subject,
    /// Where it is true.
    pub validity: Validity,
}

impl Scope {
    /// Whether it is shared and about this project. Only such notes have pointers and a quota.
    pub fn is_corpus(&self) -> bool {
        self.audience == Audience::Shared && self.subject == Subject::Project
    }

    /// Whether only its owner may read it.
    pub fn is_private(&self) -> bool {
        self.audience == Audience::Private
    }

    /// Whether it is private and about any project, so that its notes are in all of its owner's memories.
    pub fn is_common_private(&self) -> bool {
        self.is_private() && self.subject == Subject::Common
    }

    /// Whether its notes are true for a reader at `place`.
    pub fn holds_at(&self, place: &Place) -> bool {
        match &self.validity {
            Validity::Everywhere => true,
            Validity::Workplace(key) => place.workplace() == Some(key),
            Validity::Machine(name) => place.machine.eq_ignore_ascii_case(name),
        }
    }

    /// `project`, `private`, `workplace`, `machine`, `common` or `common-private`.
    pub fn name(&self) -> &'static str {
        match (self.audience, self.subject, &self.validity) {
            (Audience::Shared, Subject::Project, _) => "project",
            (Audience::Shared, Subject::Common, _) => "common",
            (Audience::Private, Subject::Common, _) => "common-private",
            (Audience::Private, Subject::Project, Validity::Everywhere) => "private",
            (Audience::Private, Subject::Project, Validity::Workplace(_)) => "workplace",
            (Audience::Private, Subject::Project, Validity::Machine(_)) => "machine",
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reach = Self { validity: Validity::Everywhere, ..*self }.name();
        match &self.validity {
            Validity::Everywhere => f.write_str(reach),
            Validity::Workplace(key) => write!(f, "{reach}, workplace {key}"),
            Validity::Machine(name) => write!(f, "{reach}, machine {name}"),
        }
    }
}

/// A scope as a person names it. The machine or the workplace that it means is the reader's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScopeName {
    /// Shared, and about this project.
    Project,
    /// Private, and about this project.
    Private,
    /// Private, and true only at this workplace.
    Workplace,
    /// Private, and true only on this machine.
    Machine,
    /// Shared, and about any project.
    Common,
    /// Private, and about any project.
    CommonPrivate,
}

/// A word that names no scope.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no scope is named `{0}`")]
pub struct UnknownScope(String);

impl ScopeName {
    /// Every name, as it is typed.
    pub const NAMES: &[&str] =
        &["project", "private", "workplace", "machine", "common", "common-private"];

    /// The scope that it means for a reader at `place`. `None` for a workplace that has no key.
    pub fn at(self, place: &Place) -> Option<Scope> {
        let validity = match self {
            Self::Workplace => Validity::Workplace(place.workplace()?.to_owned()),
            Self::Machine => Validity::Machine(place.machine().to_owned()),
            _ => Validity::Everywhere,
        };
        let audience = match self {
            Self::Project | Self::Common => Audience::Shared,
            _ => Audience::Private,
        };
        let subject = match self {
            Self::Common | Self::CommonPrivate => Subject::Common,
            _ => Subject::Project,
        };
        Some(Scope { audience, subject, validity })
    }
}

impl FromStr for ScopeName {
    type Err = UnknownScope;

    fn from_str(name: &str) -> Result<Self, UnknownScope> {
        match name {
            "project" => Ok(Self::Project),
            "private" => Ok(Self::Private),
            "workplace" => Ok(Self::Workplace),
            "machine" => Ok(Self::Machine),
            "common" => Ok(Self::Common),
            "common-private" => Ok(Self::CommonPrivate),
            _ => Err(UnknownScope(name.to_owned())),
        }
    }
}

impl fmt::Display for ScopeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::{Place, ScopeName};

    #[test]
    fn each_name_leads_to_the_scope_that_has_it() {
        let place = Place::new("laptop", Some("office"));
        for word in ScopeName::NAMES {
            let name: ScopeName = word.parse().unwrap();
            assert_eq!(name.to_string(), *word);
            assert_eq!(name.at(&place).unwrap().name(), *word);
        }
        assert_eq!(ScopeName::Workplace.at(&Place::new("laptop", None)), None);
    }
}

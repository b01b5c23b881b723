//! What floppy must be told about each host.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_ops::{Failure, Session};
use floppy_repo::{Environment, Project, Site};

use super::dialect::Dialect;
use crate::wiring::{Instructions, Launch, Part, Wiring, skill_files};

/// One host. No method has a default, so a new host must answer each question.
pub(crate) trait Profile {
    /// Its name in a sentence.
    fn title(&self) -> &'static str;

    /// Whether `.ci/hosts` runs it. The others are known only from their documentation.
    fn is_tested(&self) -> bool;

    /// Whose settings `setup` changes unless it is told.
    fn usual_audiences(&self) -> &'static [Audience];

    fn wiring(&self, situation: &Situation) -> Wiring;

    /// What in the host's own settings keeps it from using that wiring.
    fn obstacles(&self, situation: &Situation) -> Vec<Obstacle>;

    /// `None` if floppy has no hooks for it.
    fn dialect(&self) -> Option<Dialect>;
}

/// Whose settings are changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Those that are not committed.
    Me,
    /// Those that are.
    Team,
}

impl Audience {
    pub(crate) const BOTH: &[Self] = &[Self::Me, Self::Team];
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Me => "me",
            Self::Team => "team",
        })
    }
}

/// Something that only a person can mend, such as trust that is not yet given.
#[derive(Debug)]
pub(crate) struct Obstacle {
    pub(crate) problem: String,
    pub(crate) remedy: String,
}

impl Obstacle {
    pub(super) fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { problem: problem.into(), remedy: remedy.into() }
    }

    /// A setting in `file` that switches `what` off.
    pub(super) fn switched_off(what: &str, key: &str, file: &Path) -> Self {
        Self::new(
            format!("`{key}` in {} switches off {what}", file.display()),
            "change that setting",
        )
    }
}

/// The project, the machine and the audience that a host is wired for.
pub(crate) struct Situation<'a> {
    pub(crate) environment: &'a Environment,
    pub(crate) audience: Audience,
    pub(crate) launch: Launch,
    site: &'a Site,
    project: Project,
}

impl<'a> Situation<'a> {
    /// Fails if a host's settings cannot name floppy or its folder.
    pub(crate) fn to_install(session: &'a Session, audience: Audience) -> Result<Self, Failure> {
        let mut situation = Self::to_inspect(session, audience)?;
        situation.launch = Launch::new(session, situation.root(), audience == Audience::Team)?;
        Ok(situation)
    }

    /// For looking and for taking out, which need no exact command.
    pub(crate) fn to_inspect(session: &'a Session, audience: Audience) -> Result<Self, Failure> {
        let environment = session.environment();
        let project = Project::around(&environment.cwd);
        let is_shared = audience == Audience::Team;
        let launch = Launch::new(session, project.root(), is_shared)
            .unwrap_or_else(|_| Launch::usual(is_shared));
        Ok(Self { environment, audience, launch, site: session.site()?, project })
    }

    /// The top of this work tree.
    pub(crate) fn root(&self) -> &Path {
        self.project.root()
    }

    /// The top of the main work tree, which is this one unless it is linked.
    pub(crate) fn main_root(&self) -> &Path {
        self.project.main_root()
    }

    /// The host's folder for this audience: `personal`, or `name` in the project.
    pub(super) fn folder(&self, personal: &Path, name: &str) -> PathBuf {
        match self.audience {
            Audience::Me => personal.to_owned(),
            Audience::Team => self.root().join(name),
        }
    }

    /// The skills, in the one folder that every host but Claude Code reads.
    pub(super) fn common_skills(&self) -> Vec<Part> {
        let agents = self.folder(&self.environment.home.join(".agents"), ".agents");
        skills_in(&agents.join("skills"))
    }

    /// floppy's section of `AGENTS.md`.
    pub(crate) fn agents_section(&self) -> Part {
        let text = floppy_ops::set_up::init::instructions(self.site);
        Part::Instructions(Instructions { file: self.root().join("AGENTS.md"), text })
    }

    /// That section, for a host that also has the server's instructions and so can do without.
    pub(super) fn agents_section_if_harmless(&self) -> Option<Part> {
        // Some hosts read CLAUDE.md only for as long as there is no AGENTS.md.
        let would_hide_rules =
            !self.root().join("AGENTS.md").exists() && self.root().join("CLAUDE.md").exists();
        (self.audience == Audience::Team && !would_hide_rules).then(|| self.agents_section())
    }

    /// Who gets the set-up, for a host whose personal settings hold in every project.
    pub(super) fn reach(&self) -> String {
        let names_this_machine =
            self.site.origin() == floppy_repo::Origin::Folder && self.site.is_external();
        let reach = match self.audience {
            Audience::Me => {
                "These settings hold in all your projects. floppy is silent where there is no memory."
            }
            Audience::Team if names_this_machine => {
                "These files name a folder on this machine, so do not commit them."
            }
            Audience::Team => "Commit the files in the project to share them.",
        };
        reach.to_owned()
    }
}

pub(super) fn skills_in(dir: &Path) -> Vec<Part> {
    skill_files(dir).into_iter().map(Part::Skill).collect()
}

//! The notes of other branches and other projects, for a search that reaches beyond its memory.

use std::collections::BTreeSet;

use floppy_model::{Note, Subject};
use floppy_repo::{Origin, Site, Whence, Workspace};

use crate::{Failure, Session, shell_word};

/// Notes that the session's memory does not have.
#[derive(Default)]
pub(super) struct OtherNotes {
    notes: Vec<(Note, Home)>,
    sites: Vec<Site>,
}

enum Home {
    Branches(Vec<Whence>),
    /// The memory at this position of `sites`.
    Project(usize),
}

impl OtherNotes {
    pub(super) fn add_branches(
        &mut self,
        workspace: &Workspace,
        elsewhere: bool,
    ) -> Result<(), Failure> {
        let site = workspace.site();
        let mut found = site.notes_on_other_branches(workspace.snapshot().memory())?;
        found.retain(|it| elsewhere || it.note.scope().holds_at(&site.place()));
        self.notes.extend(found.into_iter().map(|it| (it.note, Home::Branches(it.whence))));
        Ok(())
    }

    /// `elsewhere` takes in the notes for other machines too.
    pub(super) fn add_projects(
        &mut self,
        session: &Session,
        own: Option<&Workspace>,
        elsewhere: bool,
    ) {
        let known = Site::all_known(session.environment());
        for (place, error) in known.failures {
            session.notice(format!("{} was not searched: {error}", place.display()));
        }
        // Many memories have the same common notes.
        let mut seen = BTreeSet::new();
        let mut is_new = |note: &Note| {
            note.scope().subject == Subject::Project || seen.insert(note.as_str().to_owned())
        };
        for note in own.map(Workspace::snapshot).iter().flat_map(|it| it.memory().notes()) {
            is_new(note);
        }
        for site in known.sites {
            if own.is_some_and(|own| is_same_memory(own.site(), &site)) {
                continue;
            }
            let place = site.place();
            for note in site.load().notes() {
                if (elsewhere || note.scope().holds_at(&place)) && is_new(note) {
                    self.notes.push((note.clone(), Home::Project(self.sites.len())));
                }
            }
            self.sites.push(site);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = Note> {
        self.notes.iter().map(|(note, _)| note.clone())
    }

    /// The other project that has the note at `position`.
    pub(super) fn site(&self, position: usize) -> Option<&Site> {
        match self.notes.get(position)? {
            (_, Home::Project(site)) => self.sites.get(*site),
            (_, Home::Branches(_)) => None,
        }
    }

    /// The branches and work trees that have the note at `position`.
    pub(super) fn whence(&self, position: usize) -> &[Whence] {
        match self.notes.get(position) {
            Some((_, Home::Branches(whence))) => whence,
            _ => &[],
        }
    }
}

/// The work trees of one repository are one project.
fn is_same_memory(a: &Site, b: &Site) -> bool {
    let are_of_projects = a.origin() != Origin::Folder && b.origin() != Origin::Folder;
    a.dir() == b.dir() || are_of_projects && a.project().main_root() == b.project().main_root()
}

/// The folder that stands for a memory's project.
pub(super) fn project_of(site: &Site) -> String {
    let dir = if site.origin() == Origin::Folder { site.dir() } else { site.project().root() };
    dir.display().to_string()
}

/// The command that prints a note of another project.
pub(super) fn show_in(site: &Site, slug: &str) -> String {
    let option = if site.origin() == Origin::Folder { "--dir" } else { "-C" };
    format!("floppy {option} {} show {}", shell_word(&project_of(site)), shell_word(slug))
}

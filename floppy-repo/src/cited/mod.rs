//! The code that notes cite, as it is now.

mod check;
mod commits;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::time::Instant;

pub use check::{CheckedCitation, CitationState, DeletedPaths};
use commits::Versions;
use floppy_lint::Code;
use floppy_model::{Citation, CitationError, Drift, RelPath, Scope, Subject};

use crate::files::real_path;
use crate::{Origin, Project, Site, Snapshot};

const CODE_BYTES_MAX: u64 = 64 << 20;

/// Why what was typed cannot be cited.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CiteError {
    /// The path or the lines cannot be.
    #[error(transparent)]
    Invalid(#[from] CitationError),
    /// There is no such file to read.
    #[error("`{0}` is not a file of this project that can be read")]
    NoFile(String),
}

impl Project {
    /// Whether it has a file or a folder, which a sparse checkout may have left out.
    pub fn has(&self, path: &RelPath) -> bool {
        self.root().join(path.as_str()).symlink_metadata().is_ok() || self.leaves_out(path)
    }

    /// One of its files. A file that a symlink takes elsewhere, or that is not checked out, is not read.
    pub fn code(&self, path: &RelPath) -> Code {
        let file = self.root().join(path.as_str());
        let metadata = match file.metadata() {
            Ok(metadata) => metadata,
            Err(error) => {
                let is_absent =
                    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
                return if is_absent && !self.leaves_out(path) {
                    Code::Gone
                } else {
                    Code::Unknown
                };
            }
        };
        let real = RelPath::below(self.root(), &real_path(&file));
        let is_inside = real.is_some_and(|real| real.inside(".git").is_none());
        if !is_inside || !metadata.is_file() || metadata.len() > CODE_BYTES_MAX {
            return Code::Unknown;
        }
        fs::read(&file).map_or(Code::Unknown, Code::Content)
    }
}

impl Site {
    /// Stops asking git where cited files went once `deadline` has passed. They then count as gone.
    pub fn follow_renames_until(&self, deadline: Instant) {
        self.renames.stop_at(deadline);
    }

    /// A cited file by the path that it has now, which is another one if it was renamed.
    pub(crate) fn cited_code(&self, path: &RelPath) -> (RelPath, Code) {
        let code = self.project.code(path);
        if code == Code::Gone
            && let Some(renamed) = self.renames.new_path(path)
        {
            let code = self.project.code(&renamed);
            return (renamed, code);
        }
        (path.clone(), code)
    }

    /// Whether the citations of a note in `scope` are about this project.
    pub fn owns_citations(&self, scope: &Scope) -> bool {
        let is_foreign_folder = self.origin == Origin::Folder && self.is_external();
        scope.subject == Subject::Project && !is_foreign_folder
    }

    /// Those of a note's `citations` whose code has changed or gone, each with which of the two.
    pub fn drifted_citations<'c>(
        &self,
        scope: &Scope,
        citations: &'c [Citation],
    ) -> Vec<(&'c Citation, Drift)> {
        let mut drifted = Vec::new();
        if !self.owns_citations(scope) {
            return drifted;
        }
        for citation in citations {
            if let Some(drift) = lost(&self.cited_code(citation.path()).1, citation) {
                drifted.push((citation, drift));
            }
        }
        drifted
    }

    /// The citation of the same code at the path and the lines that it has now. `None` if it has changed or gone.
    pub fn citation_now(&self, citation: &Citation) -> Option<Citation> {
        let (path, code) = self.cited_code(citation.path());
        unchanged_in(&path, &code, citation)
    }

    /// The path and the lines of what a note in `scope` cites, as they are now. Changed code is followed through git.
    pub fn place_now(&self, scope: &Scope, citation: &Citation) -> String {
        if !self.owns_citations(scope) {
            return citation.place();
        }
        let (path, code) = self.cited_code(citation.path());
        if let Some(now) = unchanged_in(&path, &code, citation) {
            return now.place();
        }
        let Code::Content(content) = code else { return citation.place() };
        let versions = Versions::of(&self.project, citation, &path);
        let followed = versions.and_then(|versions| versions.follow(&content));
        Citation::new(path, followed.map_or(citation.lines(), |it| it.lines)).place()
    }

    /// The notes whose cited code has changed or gone. Each cited file is read once.
    pub fn drifted_notes(&self, snapshot: &Snapshot) -> BTreeSet<RelPath> {
        let mut drifted = BTreeSet::new();
        for (file, citing) in snapshot.cited_by() {
            let (_, code) = self.cited_code(file);
            let is_lost = |cited: &Citation| cited.path() == file && lost(&code, cited).is_some();
            for note in citing.iter().filter_map(|path| snapshot.memory().note(path.as_str())) {
                if self.owns_citations(note.scope()) && note.citations().iter().any(is_lost) {
                    drifted.insert(note.path().clone());
                }
            }
        }
        drifted
    }

    /// `PATH[:LINES]` as it was typed, with the fingerprint that the code has now.
    pub fn cite(&self, typed: &str) -> Result<Citation, CiteError> {
        // Only the last part can be lines, and the rest may be absolute or start from the working directory.
        let name_start = typed.rfind(std::path::is_separator).map_or(0, |at| at + 1);
        let (dir, name) = typed.split_at(name_start);
        let named: Citation = name.parse()?;
        let file = format!("{dir}{}", named.path());
        if let Some(path) = self.find_project_file(&file)
            && let Code::Content(content) = self.project.code(&path)
        {
            return Ok(Citation::new(path, named.lines()).pinned(&content)?);
        }
        Err(CiteError::NoFile(file))
    }
}

/// The drift, if the cited code has changed or gone. Code that only moved still bears its note out.
fn lost(code: &Code, citation: &Citation) -> Option<Drift> {
    code.drift(citation).filter(|drift| matches!(drift, Drift::Changed | Drift::Gone))
}

/// The citation of the same code in the file at `path`, unless that has lost it.
fn unchanged_in(path: &RelPath, code: &Code, citation: &Citation) -> Option<Citation> {
    match code {
        _ if lost(code, citation).is_some() => None,
        Code::Content(content) => Some(citation.found_in(path, content)),
        _ => Some(citation.clone()),
    }
}

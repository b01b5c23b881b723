//! Follows cited code through git's history to where it is now.

use std::collections::BTreeSet;
use std::fmt;

use floppy_lint::Code;
use floppy_model::{Citation, Date, Drift, Markdown, Note, RelPath, Trigger};
use serde::Serialize;

use super::commits::Versions;
use crate::{Commit, Error, Project, Site};

/// What has become of one citation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CitationState {
    /// The code is as it was.
    Same,
    /// It is as it was, on other lines.
    Moved,
    /// The file no longer has it.
    Changed,
    /// The file is gone.
    Gone,
    /// The citation has no fingerprint to compare.
    Unpinned,
    /// The citation or its file cannot be read.
    Unreadable,
}

impl fmt::Display for CitationState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Same => "same",
            Self::Moved => "moved",
            Self::Changed => "changed",
            Self::Gone => "gone",
            Self::Unpinned => "unpinned",
            Self::Unreadable => "unreadable",
        })
    }
}

/// One citation, compared with the code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckedCitation {
    /// The path and the lines that it names.
    pub cites: String,
    /// What has become of them.
    pub state: CitationState,
    /// Where the code is now, if that is another place.
    pub now: Option<String>,
    /// The hunks that touch it, if git has the version that was cited. They may hold secrets.
    pub diff: Option<String>,
    /// The citation of the code as it is now, if that could be found.
    pub renewed: Option<Citation>,
    /// The commits that have changed or removed it since it was cited, newest first.
    pub commits: Vec<Commit>,
}

impl CheckedCitation {
    fn unreadable(cites: String) -> Self {
        Self {
            cites,
            state: CitationState::Unreadable,
            now: None,
            diff: None,
            renewed: None,
            commits: Vec::new(),
        }
    }
}

impl Site {
    /// Compares one item of a note's `cites` with the code, following renames and edits.
    ///
    /// Where git never had the cited version, the commits are those since `as_of`.
    pub fn check_citation(&self, item: &str, as_of: Option<Date>) -> CheckedCitation {
        let Ok(citation) = item.parse::<Citation>() else {
            return CheckedCitation::unreadable(item.to_owned());
        };
        let (path, code) = self.cited_code(citation.path());
        let state = match code.drift(&citation) {
            None => return CheckedCitation::unreadable(citation.place()),
            Some(Drift::Same) => CitationState::Same,
            Some(Drift::Moved(_)) => CitationState::Moved,
            Some(Drift::Changed) => CitationState::Changed,
            Some(Drift::Gone) => CitationState::Gone,
            Some(_) => CitationState::Unpinned,
        };
        let is_in_doubt = !matches!(state, CitationState::Same | CitationState::Moved);
        let versions =
            if is_in_doubt { Versions::of(&self.project, &citation, &path) } else { None };

        let mut lines = citation.lines();
        let mut diff = None;
        let mut renewed = None;
        if let Code::Content(content) = &code {
            match citation.drift(Some(content)) {
                Drift::Moved(moved) => lines = Some(moved),
                Drift::Changed => {
                    if let Some(followed) = versions.as_ref().and_then(|it| it.follow(content)) {
                        lines = followed.lines;
                        // A cloned note may cite a file that was once tracked, and is now the user's own.
                        if self.may_quote(&path) {
                            diff = Some(followed.hunks);
                        }
                    }
                }
                _ => {}
            }
            renewed = Citation::new(path.clone(), lines.clone()).pinned(content).ok();
        }
        let cites = citation.place();
        let place_now = Citation::new(path, lines).place();
        let now = if place_now == cites { None } else { Some(place_now) };
        let commits = versions.map(|it| it.commits_since_cited(as_of)).unwrap_or_default();
        CheckedCitation { cites, state, now, diff, renewed, commits }
    }
}

/// The files that a project once tracked, and has deleted.
#[derive(Clone, Debug, Default)]
pub struct DeletedPaths(BTreeSet<String>);

impl Project {
    /// Those of these globs that match none of the project's files, tracked or new. Ignored ones count by their folder.
    pub fn unmatched<'t>(&self, globs: &'t [Trigger]) -> Result<Vec<&'t Trigger>, Error> {
        let mut unmatched: Vec<&Trigger> = globs.iter().collect();
        let listings: [&[&str]; 2] =
            [&["--cached", "--others"], &["--others", "--ignored", "--directory"]];
        for which in listings {
            if !unmatched.is_empty() {
                let arguments = [&["ls-files", "-z", "--exclude-standard"], which].concat();
                let files = self.git()?.run(&arguments)?;
                unmatched
                    .retain(|glob| !files.split_terminator('\0').any(|file| glob.matches(file)));
            }
        }
        Ok(unmatched)
    }

    /// Every path that a commit on this branch or an uncommitted change deletes.
    pub fn deleted_paths(&self) -> Result<DeletedPaths, Error> {
        let git = self.git()?;
        let mut paths = BTreeSet::new();
        for commit in git.log(&["--diff-filter=D"], "HEAD", &[])? {
            paths.extend(commit.changes.into_iter().map(|change| change.path));
        }
        for change in git.position()?.changes {
            if change.code.contains('D') {
                paths.insert(change.path);
            }
        }
        Ok(DeletedPaths(paths))
    }
}

impl DeletedPaths {
    /// The paths in a note's backticks that were once tracked, and that `project` no longer has.
    pub fn named_in(&self, note: &Note, project: &Project) -> BTreeSet<RelPath> {
        let mut gone = BTreeSet::new();
        for code in code_spans(note) {
            if code.contains(['/', '.'])
                && let Ok(citation) = code.parse::<Citation>()
                && self.covers(citation.path())
                && !project.has(citation.path())
            {
                gone.insert(citation.path().clone());
            }
        }
        gone
    }

    /// Whether `path` is one of them, or a folder that held one.
    fn covers(&self, path: &RelPath) -> bool {
        let dir = format!("{path}/");
        let next = self.0.range(dir.clone()..).next();
        self.0.contains(path.as_str()) || next.is_some_and(|file| file.starts_with(&dir))
    }
}

/// The text of each code span in a note's description and body.
fn code_spans(note: &Note) -> Vec<&str> {
    let description = note.description().unwrap_or_default();
    let mut texts = Vec::new();
    for span in Markdown::parse(description).code_spans() {
        texts.push(&description[span.clone()]);
    }
    for span in note.markdown().code_spans() {
        texts.push(&note.as_str()[span.clone()]);
    }
    texts
}

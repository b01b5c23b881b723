//! `add`.

use std::fmt;

use floppy_edit::{Draft, EditError};
use floppy_model::{Memory, Note, RelPath, clip, one_line};
use floppy_repo::{Site, Workspace};
use floppy_search::Advice;
use serde::Serialize;

use crate::transaction::refuse_secrets;
use crate::{Attributes, Edited, Failure, Session, shell_word};

/// The note, and the notes that it may belong with.
#[derive(Debug, Serialize)]
pub struct Added {
    slug: String,
    path: RelPath,
    rev: String,
    neighbours: Vec<Neighbour>,
}

#[derive(Debug, Serialize)]
struct Neighbour {
    slug: String,
    path: RelPath,
    description: Option<String>,
    /// The share of the new note's words that it holds, weighted by rarity.
    score: f64,
    /// The cosine of their vectors, if a model is installed.
    similarity: Option<f64>,
    linked: bool,
    /// Its value and the new one, if they seem to disagree.
    clash: Option<[String; 2]>,
    /// The command that would fold the two.
    command: Option<String>,
}

/// Saves a note and its pointer, and names the nearest notes. It never retires one.
pub fn add(
    session: &Session,
    title: &str,
    body: &str,
    attributes: &Attributes,
) -> Result<Edited<Added>, Failure> {
    refuse_secrets([title, attributes.description.as_deref().unwrap_or_default()])?;
    let fields = attributes.fields(session)?;
    let mut destination = attributes.destination(session)?;
    let workspace = session.workspace()?;
    let mut title = title;
    if destination.half.is_none()
        && let Some((half, rest)) = title.rsplit_once('/')
        && is_half(workspace.site(), half)
    {
        destination.half = Some(half.to_owned());
        title = rest;
    }
    let mut draft = Draft::new(title, "")?;
    draft.fields = fields;
    draft.whereabouts = destination;
    draft.body = body.to_owned();
    draft.today = Some(session.today());

    session.edit_then(
        &format!("add {}", draft.slug),
        |_, editor| {
            let path = editor.add(&draft)?;
            let note = editor.memory().note(path.as_str()).cloned();
            Ok(note.ok_or(EditError::Missing(path))?)
        },
        |note, memory| Added::new(session, workspace, memory, &note),
    )
}

/// Copies a note from another branch, commit or work tree, and names the nearest notes.
pub fn bring(session: &Session, name: &str, place: &str) -> Result<Edited<Added>, Failure> {
    let workspace = session.workspace()?;
    let theirs = workspace.site().memory_at(place)?;
    let note = workspace.site().find_note(&theirs, name).map_err(|error| {
        let hint = "`floppy search --branches WORDS` says where a note is";
        Failure::not_found(format!("on {place}, {error}"), hint).caused_by(error)
    })?;
    session.edit_then(
        &format!("add {} --from {place}", note.slug()),
        |_, editor| Ok(editor.add_copy(note)?),
        |(), memory| Added::new(session, workspace, memory, note),
    )
}

impl Added {
    fn new(session: &Session, workspace: &Workspace, memory: &Memory, note: &Note) -> Self {
        Self {
            slug: note.slug().to_owned(),
            path: note.path().clone(),
            rev: note.rev(),
            neighbours: neighbours(session, workspace, memory, note),
        }
    }
}

/// Whether `name` is a folder of the memory, so that `name/slug` is a path and not a title with a slash.
fn is_half(site: &Site, name: &str) -> bool {
    RelPath::new(name).is_ok_and(|dir| dir.as_str() == name) && site.dir().join(name).is_dir()
}

fn neighbours(
    session: &Session,
    workspace: &Workspace,
    memory: &Memory,
    note: &Note,
) -> Vec<Neighbour> {
    let query = floppy_search::neighbours_query(note, workspace.site().place());
    let found = session.searcher(workspace).search(&query).unwrap_or_else(|error| {
        session.notice(format!("no neighbours were looked for: {error}"));
        Default::default()
    });
    // The new note has no vectors yet, and `Session::finish` names any others that lack them.
    if !found.model_errors.is_empty() {
        session.notice_fallback(&found);
    }
    let mut neighbours = Vec::new();
    for near in floppy_search::neighbours(memory, note, &found.hits) {
        let old = shell_word(near.path.stem());
        let new = note.slug();
        let (clash, command) = match near.advice {
            Some(Advice::Replace { old: theirs, new: ours }) => {
                (Some([theirs, ours]), Some(format!("rm {old} --replaced-by {new}")))
            }
            Some(Advice::Merge) => (None, Some(format!("merge {new} --into {old}"))),
            None => (None, None),
        };
        neighbours.push(Neighbour {
            slug: near.path.stem().to_owned(),
            path: near.path,
            description: near.description,
            score: near.score,
            similarity: near.similarity.map(|cosine| (cosine * 1000.0).round() / 1000.0),
            linked: near.is_linked,
            clash,
            command: command.map(|words| session.command(&words)),
        });
    }
    neighbours
}

impl fmt::Display for Added {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} is at rev {}.", self.path, self.rev)?;
        for Neighbour { slug, description, linked, clash, command, .. } in &self.neighbours {
            write!(f, "{} {slug}", if *linked { "linked:" } else { "near:  " })?;
            if let Some(description) = description {
                write!(f, " — {}", clip(&one_line(description), 120))?;
            }
            writeln!(f)?;
            let Some(command) = command else { continue };
            if let Some([old, new]) = clash {
                let values = format!("{old} there, {new} here");
                writeln!(f, "  It looks like the same subject with another value: {values}.")?;
                writeln!(f, "  If it is outdated: {command}")?;
            } else {
                writeln!(f, "  If the two are one fact: {command}")?;
            }
        }
        Ok(())
    }
}

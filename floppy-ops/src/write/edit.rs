//! `edit`, `mv`, `rm` and `merge`.

use std::fmt;
use std::path::PathBuf;

use floppy_edit::{EditError, Editor, Revision, Slug, Successor, Whereabouts};
use floppy_index::Tree;
use floppy_model::{Memory, Note, RelPath};
use floppy_repo::{Error, Site};
use serde::Serialize;

use crate::transaction::refuse_secrets;
use crate::{Attributes, Edited, Failure, FailureKind, Session, shell_word};

/// The note that a write leaves, if any.
#[derive(Debug, Default, Serialize)]
pub struct Resulting {
    path: Option<RelPath>,
    rev: Option<String>,
}

impl Resulting {
    fn at(editor: &Editor, path: RelPath) -> Self {
        let rev = editor.memory().document(path.as_str()).map(|document| document.rev());
        Self { path: Some(path), rev }
    }
}

impl fmt::Display for Resulting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self { path: Some(path), rev: Some(rev) } = self {
            writeln!(f, "{path} is at rev {rev}.")?;
        }
        Ok(())
    }
}

/// A note, and the `rev` that it must still have.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// A slug or a path.
    pub name: &'a str,
    /// The `rev` that was shown.
    pub if_rev: Option<&'a str>,
}

impl Target<'_> {
    fn find<'m>(self, site: &Site, memory: &'m Memory) -> Result<&'m Note, Failure> {
        let note = site.find_current_note(memory, self.name)?;
        if let Some(rev) = self.if_rev
            && rev.trim() != note.rev()
        {
            let path = note.path();
            let message = format!("`{path}` has changed since rev {rev}, so nothing was written");
            let hint = format!("read it again with `floppy show {}`", shell_word(note.slug()));
            return Err(Failure::new(FailureKind::Conflict, message, hint));
        }
        Ok(note)
    }

    pub(super) fn path(self, site: &Site, editor: &Editor) -> Result<RelPath, Failure> {
        Ok(self.find(site, editor.memory())?.path().clone())
    }
}

/// Whether these ask for any change.
pub fn is_change(revision: &Revision, attributes: &Attributes) -> bool {
    *revision != Revision::default() || *attributes != Attributes::default()
}

/// Changes a note's text, its fields or its folder.
pub fn edit(
    session: &Session,
    target: Target,
    mut revision: Revision,
    attributes: &Attributes,
) -> Result<Edited<Resulting>, Failure> {
    if !is_change(&revision, attributes) {
        let hint = "give a text to append or to replace, or a new body, description or other field";
        return Err(Failure::usage("no change was given", hint));
    }
    let fields = attributes.fields(session)?;
    let destination = attributes.destination(session)?;
    session.edit(&format!("edit {}", target.name), |site, editor| {
        let old = target.find(site, editor.memory())?.clone();
        let path = old.path();
        revision.fields = attributes.keeping_citations(
            site,
            fields,
            editor.memory(),
            std::slice::from_ref(path),
        )?;
        attributes.triggers.require_dropped(&old)?;
        editor.revise(path, &revision)?;
        if let Some(name) = &attributes.superseded_by {
            let successor = Target { name, if_rev: None }.path(site, editor)?;
            editor.supersede(path, &successor)?;
        }

        let new_summary = editor.memory().note(path.as_str()).map(Note::summary);
        let is_only_change = editor.plan().changes().count() == 1;
        if new_summary != Some(old.summary())
            && is_only_change
            && Tree::new(editor.memory()).listing(path).next().is_some()
        {
            session.notice(
                "its pointer has words of its own, which stay: see that they are still true",
            );
        }
        if new_summary != Some(old.summary()) && editor.has_rule_line(path) {
            session.notice(
                "its line under \"Standing rules\" in the router stays: see that it is still true",
            );
        }
        let path = editor.relocate(path, None, &destination)?;
        Ok(Resulting::at(editor, path))
    })
}

/// A copy of a note for a person's editor. No lock is held while it is open.
#[derive(Debug)]
pub struct Checkout {
    /// The copy. It stays until it is checked in.
    pub file: PathBuf,
    path: RelPath,
    rev: String,
}

/// Copies a note to a file outside the work tree.
pub fn check_out(session: &Session, target: Target) -> Result<Checkout, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let note = target.find(site, snapshot.memory())?;
    let name = format!("draft-{}-{}", std::process::id(), note.path().file_name());
    let file = site.state_dir()?.join(name);
    if let Err(source) = std::fs::write(&file, note.as_str()) {
        return Err(Error::Io { action: "write", path: file, source }
            .blame_state(&session.environment().state_dir)
            .into());
    }
    Ok(Checkout { file, rev: note.rev(), path: note.path().clone() })
}

/// Saves the edited copy, unless the note changed meanwhile. A refused draft is kept.
pub fn check_in(session: &Session, checkout: &Checkout) -> Result<Edited<Resulting>, Failure> {
    let saved = session.edit(&format!("edit {}", checkout.path.stem()), |site, editor| {
        let target = Target { name: checkout.path.as_str(), if_rev: Some(&checkout.rev) };
        let path = target.path(site, editor)?;
        let draft = floppy_repo::read_text(&checkout.file)?.unwrap_or_default();
        if draft.as_str().trim().is_empty() {
            return Err(EditError::Empty("draft").into());
        }
        editor.overwrite(&path, draft.as_str())?;
        Ok(Resulting::at(editor, path))
    });
    if saved.is_err() || std::fs::remove_file(&checkout.file).is_err() {
        session.notice(format!("your draft is kept at {}", checkout.file.display()));
    }
    saved
}

/// Renames or moves a note, and repairs the links to it. `new_name` is a slug, or `HALF/SLUG`.
pub fn mv(
    session: &Session,
    target: Target,
    new_name: Option<&str>,
    attributes: &Attributes,
) -> Result<Edited<Resulting>, Failure> {
    refuse_secrets(new_name)?;
    let mut destination = attributes.destination(session)?;
    let mut name = new_name.unwrap_or_default();
    // A name with a space is a title, in which a slash is only a word's end.
    if !name.contains(' ')
        && let Some((half, rest)) = name.rsplit_once('/')
    {
        destination.half.get_or_insert_with(|| format!("{half}/"));
        name = rest;
    }
    let slug = if name.is_empty() { None } else { Some(Slug::new(name)?) };
    if slug.is_none() && destination == Whereabouts::default() {
        let hint = "give a new slug, `--half` or `--scope`";
        return Err(Failure::usage("there is nowhere to move it", hint));
    }
    session.edit(&format!("mv {}", target.name), |site, editor| {
        let old = target.path(site, editor)?;
        let new = editor.relocate(&old, slug.as_ref(), &destination)?;
        if site.layout().scope(&new).is_private() && !site.layout().scope(&old).is_private() {
            session.notice("if it was ever committed, git's history still has its text");
        }
        Ok(Resulting::at(editor, new))
    })
}

/// What becomes of the links to a note that is removed.
#[derive(Clone, Copy, Debug)]
pub enum Links<'a> {
    /// There must be none.
    Refuse,
    /// They become plain text.
    Unlink,
    /// They lead to this note, path in the project or URL.
    Repoint(&'a str),
}

/// Removes a note.
pub fn rm(session: &Session, target: Target, links: Links) -> Result<Edited<Resulting>, Failure> {
    session.edit(&format!("rm {}", target.name), |site, editor| {
        let path = target.path(site, editor)?;
        let successor = match links {
            Links::Refuse => Successor::None,
            Links::Unlink => Successor::Unlinked,
            Links::Repoint(name) => successor(site, editor.memory(), name)?,
        };
        editor.remove(&path, &successor)?;
        match successor {
            Successor::Note(heir) => Ok(Resulting::at(editor, heir)),
            _ => Ok(Resulting::default()),
        }
    })
}

fn successor(site: &Site, memory: &Memory, name: &str) -> Result<Successor, Failure> {
    if name.contains("://") {
        return Ok(Successor::Elsewhere(name.to_owned()));
    }
    match site.find_note(memory, name) {
        Ok(note) => Ok(Successor::Note(note.path().clone())),
        Err(error) => {
            let file = site.find_project_file(name).ok_or(error)?;
            Ok(Successor::Elsewhere(file.to_string()))
        }
    }
}

/// Folds notes into one.
pub fn merge(
    session: &Session,
    names: &[String],
    into: Target,
    body: Option<&str>,
    attributes: &Attributes,
) -> Result<Edited<Resulting>, Failure> {
    let fields = attributes.fields(session)?;
    let destination = attributes.destination(session)?;
    session.edit(&format!("merge {} into {}", names.join(" "), into.name), |site, editor| {
        let mut absorbed = Vec::new();
        for name in names {
            absorbed.push(Target { name, if_rev: None }.path(site, editor)?);
        }
        let survivor = into.path(site, editor)?;
        let all = [std::slice::from_ref(&survivor), &absorbed].concat();
        let fields = attributes.keeping_citations(site, fields, editor.memory(), &all)?;
        editor.merge(&absorbed, &survivor, body, &fields)?;
        let path = editor.relocate(&survivor, None, &destination)?;
        Ok(Resulting::at(editor, path))
    })
}

//! `edit`, `mv`, `rm` and `merge`.

use std::fmt;
use std::path::PathBuf;

use floppy_edit::{Editor, Revision, Slug, Successor};
use floppy_model::{Document, RelPath};
use floppy_repo::Site;
use serde::Serialize;

use crate::editing::refuse_secrets;
use crate::{Attributes, Edited, Failure, FailureKind, Session, find};

/// The note that a write leaves, if any.
#[derive(Debug, Serialize)]
pub struct Left {
    path: Option<RelPath>,
    rev: Option<String>,
}

impl Left {
    fn at(editor: &Editor, path: Option<RelPath>) -> Self {
        Self {
            rev: path
                .as_ref()
                .and_then(|path| editor.memory().document(path.as_str()))
                .map(Document::rev),
            path,
        }
    }
}

impl fmt::Display for Left {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path
            .iter()
            .zip(&self.rev)
            .try_for_each(|(path, rev)| writeln!(f, "{path} is at rev {rev}."))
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
    fn find(self, site: &Site, editor: &Editor) -> Result<RelPath, Failure> {
        let note = find::living(site, editor.memory(), self.name)?;
        if let Some(rev) = self.if_rev.filter(|rev| rev.trim() != note.rev()) {
            let message =
                format!("`{}` has changed since rev {rev}, so nothing was written", note.path());
            return Err(Failure::new(
                FailureKind::Conflict,
                message,
                format!("read it again with `floppy show {}`", note.slug()),
            ));
        }
        Ok(note.path().clone())
    }
}

/// Changes a note's text, its fields or its folder.
pub fn edit(
    session: &Session,
    target: Target,
    mut revision: Revision,
    attributes: &Attributes,
) -> Result<Edited<Left>, Failure> {
    revision.fields = attributes.fields(session)?;
    let whereabouts = attributes.whereabouts(session)?;
    session.edit(&format!("edit {}", target.name), |site, editor| {
        let path = target.find(site, editor)?;
        let summary = |editor: &Editor| {
            editor.memory().note(path.as_str()).map(|note| note.summary().to_owned())
        };
        let before = summary(editor);
        revision.fields = attributes.keeping_citations(
            &revision.fields,
            editor.memory(),
            std::slice::from_ref(&path),
        )?;
        editor.revise(&path, &revision)?;
        let is_listed = floppy_index::Tree::new(editor.memory()).listing(&path).next().is_some();
        if is_listed && before != summary(editor) && editor.plan().changes().count() == 1 {
            session.notice(
                "its pointer has words of its own, which stay: see that they are still true",
            );
        }
        let path = editor.relocate(&path, None, &whereabouts)?;
        Ok(Left::at(editor, Some(path)))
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
    let (site, memory) = session.load()?;
    let path = target.find(site, &Editor::new(&memory))?;
    let note = find::living(site, &memory, path.as_str())?;
    let file = site.state_dir()?.join(format!("draft-{}-{}", std::process::id(), path.file_name()));
    std::fs::write(&file, note.as_str()).map_err(|source| floppy_repo::Error::Io {
        action: "write",
        path: file.clone(),
        source,
    })?;
    Ok(Checkout { file, rev: note.rev(), path })
}

/// Saves the edited copy, unless the note changed meanwhile. A refused draft is kept.
pub fn check_in(session: &Session, checkout: &Checkout) -> Result<Edited<Left>, Failure> {
    let saved = session.edit(&format!("edit {}", checkout.path.stem()), |site, editor| {
        let path = Target { name: checkout.path.as_str(), if_rev: Some(&checkout.rev) }
            .find(site, editor)?;
        let text =
            floppy_repo::read_text(&checkout.file)?.filter(|text| !text.as_str().trim().is_empty());
        editor.overwrite(&path, text.ok_or(floppy_edit::EditError::Empty("draft"))?.as_str())?;
        Ok(Left::at(editor, Some(path)))
    });
    if saved.is_err() || std::fs::remove_file(&checkout.file).is_err() {
        session.notice(format!("your draft is kept at {}", checkout.file.display()));
    }
    saved
}

/// Renames or moves a note, and repairs the links to it.
pub fn mv(
    session: &Session,
    target: Target,
    slug: Option<&str>,
    attributes: &Attributes,
) -> Result<Edited<Left>, Failure> {
    refuse_secrets(slug)?;
    let mut whereabouts = attributes.whereabouts(session)?;
    let (half, slug) = slug
        .and_then(|slug| slug.rsplit_once('/').filter(|_| !slug.contains(' ')))
        .map_or((None, slug), |(half, slug)| (Some(format!("{half}/")), Some(slug)));
    whereabouts.half = whereabouts.half.or(half);
    let slug = slug.filter(|slug| !slug.is_empty()).map(Slug::new).transpose()?;
    if slug.is_none() && whereabouts == Default::default() {
        return Err(Failure::usage(
            "there is nowhere to move it",
            "give a new slug, `--half` or `--scope`",
        ));
    }
    session.edit(&format!("mv {}", target.name), |site, editor| {
        let old = target.find(site, editor)?;
        let path = editor.relocate(&old, slug.as_ref(), &whereabouts)?;
        if site.layout().scope(&path).is_private() && !site.layout().scope(&old).is_private() {
            session.notice("if it was ever committed, git's history still has its text");
        }
        Ok(Left::at(editor, Some(path)))
    })
}

/// Removes a note. `replaced_by` is a note, a path in the project or a URL.
pub fn rm(
    session: &Session,
    target: Target,
    replaced_by: Option<&str>,
    force: bool,
) -> Result<Edited<Left>, Failure> {
    session.edit(&format!("rm {}", target.name), |site, editor| {
        let path = target.find(site, editor)?;
        let successor = match replaced_by {
            Some(url) if url.contains("://") => Successor::Elsewhere(url.to_owned()),
            Some(name) => {
                match (find::note(site, editor.memory(), name), find::project_file(site, name)) {
                    (Ok(note), _) => Successor::Note(note.path().clone()),
                    (Err(_), Some(file)) => Successor::Elsewhere(file.to_string()),
                    (Err(failure), None) => return Err(failure),
                }
            }
            None if force => Successor::Unlinked,
            None => Successor::None,
        };
        editor.remove(&path, &successor)?;
        Ok(Left::at(editor, if let Successor::Note(heir) = successor { Some(heir) } else { None }))
    })
}

/// Folds notes into one.
pub fn merge(
    session: &Session,
    names: &[String],
    into: Target,
    body: Option<&str>,
    attributes: &Attributes,
) -> Result<Edited<Left>, Failure> {
    let (fields, whereabouts) = (attributes.fields(session)?, attributes.whereabouts(session)?);
    session.edit(&format!("merge {} into {}", names.join(" "), into.name), |site, editor| {
        let notes = names.iter().map(|name| Target { name, if_rev: None }.find(site, editor));
        let (notes, into) = (notes.collect::<Result<Vec<_>, _>>()?, into.find(site, editor)?);
        let fields = attributes.keeping_citations(
            &fields,
            editor.memory(),
            &[std::slice::from_ref(&into), &notes].concat(),
        )?;
        editor.merge(&notes, &into, body, &fields)?;
        let path = editor.relocate(&into, None, &whereabouts)?;
        Ok(Left::at(editor, Some(path)))
    })
}

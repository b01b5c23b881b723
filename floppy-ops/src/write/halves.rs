//! `mv` and `edit` where they are given a half or many notes, and `edit --split`.

use std::fmt;

use floppy_edit::{Editor, FileBytes, Folder, Revision};
use floppy_model::{INDEX_FILE, Memory, RelPath, Role, count};
use floppy_repo::{Error, Site};
use serde::Serialize;

use super::edit::{self, Resulting, Target};
use crate::tend::regroup::Regrouped;
use crate::transaction::refuse_secrets;
use crate::{Attributes, Edited, Failure, Session};

/// What `mv` did.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Moved {
    /// It moved one note.
    Note(Resulting),
    /// It moved a half, or several notes.
    Many(Regrouped),
}

/// The half or group that `name` stands for. A note of that name wins, unless `name` ends in `/`.
pub fn half_named(session: &Session, name: &str) -> Result<Option<String>, Failure> {
    let site = session.site()?;
    let dir = name.strip_suffix(INDEX_FILE).unwrap_or(name);
    let is_marked = dir.ends_with('/');
    let in_memory =
        |path: &str| RelPath::new(path).ok().filter(|it| site.dir().join(it.as_str()).is_dir());
    let typed = || {
        RelPath::below(site.dir(), &floppy_repo::real_path(&session.environment().cwd.join(dir)))
    };
    let Some(dir) = in_memory(dir.trim_end_matches('/')).or_else(|| in_memory(typed()?.as_str()))
    else {
        return Ok(None);
    };
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    let has_notes =
        memory.notes().any(|it| it.scope().is_corpus() && it.path().inside(dir.as_str()).is_some());
    let is_note = !is_marked && site.find_note(memory, name).is_ok();
    Ok((has_notes && !is_note).then(|| dir.to_string()))
}

/// Moves or renames a note, a half, or many notes. `others` are the names after the first.
pub fn mv(
    session: &Session,
    first: Target,
    others: &[String],
    attributes: &Attributes,
) -> Result<Edited<Moved>, Failure> {
    refuse_secrets(others.iter().map(String::as_str))?;
    // A shell's `half/*.md` has the index among the notes.
    if let [second, rest @ ..] = others
        && !rest.is_empty()
        && first.name.ends_with(INDEX_FILE)
    {
        return mv(session, Target { name: second, ..first }, rest, attributes);
    }
    let half = half_named(session, first.name)?;
    if half.is_none() && !names_many(session, first, others, attributes)? {
        let moved = edit::mv(session, first, others.first().map(String::as_str), attributes)?;
        return Ok(moved.map(Moved::Note));
    }
    if first.if_rev.is_some() {
        return Err(Failure::usage("`--if-rev` is for one note", "leave it out"));
    }
    let moved = match half {
        Some(half) => move_half(session, &half, others, attributes)?,
        None => move_notes(session, first.name, others, attributes)?,
    };
    Ok(moved.map(Moved::Many))
}

/// Whether the names are several notes, and not one note and its new slug.
fn names_many(
    session: &Session,
    first: Target,
    others: &[String],
    attributes: &Attributes,
) -> Result<bool, Failure> {
    let [second] = others else { return Ok(!others.is_empty()) };
    if attributes.half.is_none() && attributes.scope.is_none() {
        return Ok(false);
    }
    let (site, snapshot) = (session.site()?, session.snapshot()?);
    let path = |name: &str| site.find_note(snapshot.memory(), name).ok().map(|note| note.path());
    Ok(path(second).is_some_and(|second| path(first.name) != Some(second)))
}

fn move_half(
    session: &Session,
    half: &str,
    others: &[String],
    attributes: &Attributes,
) -> Result<Edited<Regrouped>, Failure> {
    let own_name = half.rsplit('/').next().unwrap_or(half);
    let to = match (
        others,
        attributes.half.as_deref().map(|it| it.trim_matches('/')),
        attributes.scope,
    ) {
        ([name], None, None) => name.trim_end_matches('/').to_owned(),
        ([], Some("root"), None) => own_name.to_owned(),
        ([], Some(outer), None) => format!("{outer}/{own_name}"),
        _ => {
            let hint = "give its new name, another half to merge it into, or `--half` to make it a group there";
            return Err(Failure::usage(
                format!("`{half}` is a half, and needs one place to go"),
                hint,
            ));
        }
    };
    session.edit(&format!("mv {half} {to}"), |site, editor| {
        let attachments = attachments(site, editor.memory(), half)?;
        let done = editor.move_folder(half, &to)?;
        follow_with_attachments(editor, half, &done, attachments)?;
        Ok(done.into())
    })
}

/// The files in `half` that are no markdown.
fn attachments(site: &Site, memory: &Memory, half: &str) -> Result<FileBytes, Failure> {
    let mut files = FileBytes::new();
    for file in memory.files() {
        if file.role() == Role::Asset && file.path().inside(half).is_some() {
            let path = site.path_of(&file.path().into());
            let bytes = std::fs::read(&path).map_err(|source| Error::Io {
                action: "read",
                path,
                source,
            })?;
            files.insert(file.path().clone(), bytes);
        }
    }
    Ok(files)
}

/// Moves a half's attachments to the folder that its notes went to.
fn follow_with_attachments(
    editor: &mut Editor,
    half: &str,
    done: &floppy_edit::Regrouped,
    attachments: FileBytes,
) -> Result<(), Failure> {
    let new_dir =
        done.moved.iter().find_map(|(old, new)| new.as_str().strip_suffix(old.inside(half)?));
    if let Some(Ok(to)) = new_dir.map(|dir| RelPath::new(dir.trim_end_matches('/')))
        && let Ok(from) = RelPath::new(half)
        && !attachments.is_empty()
    {
        editor.move_files(&from, &to, attachments)?;
    }
    Ok(())
}

fn move_notes(
    session: &Session,
    first: &str,
    others: &[String],
    attributes: &Attributes,
) -> Result<Edited<Regrouped>, Failure> {
    let mut names: Vec<&str> =
        [first].into_iter().chain(others.iter().map(String::as_str)).collect();
    let mut destination = attributes.destination(session)?;
    if let Some(last) = others.last().filter(|_| destination.half.is_none()) {
        let half = half_named(session, last)?;
        destination.half = half.or_else(|| last.strip_suffix('/').map(str::to_owned));
        names.truncate(names.len() - usize::from(destination.half.is_some()));
    }
    if destination.half.is_none() && destination.scope.is_none() {
        let hint = "give `--half` or `--scope`, or end with `HALF/`";
        return Err(Failure::usage("there is nowhere to move them", hint));
    }
    names.retain(|name| !name.ends_with(INDEX_FILE));
    session.edit(&format!("mv {}", count(names.len(), "note")), |site, editor| {
        let mut paths = Vec::new();
        for name in &names {
            paths.push(site.find_current_note(editor.memory(), name)?.path().clone());
        }
        paths.sort();
        paths.dedup();
        let is_corpus = |path: &RelPath| site.layout().scope(path).is_corpus();
        if let (None, Some(half)) = (&destination.scope, &destination.half)
            && paths.iter().all(is_corpus)
        {
            return Ok(editor.regroup(&[Folder::new(half, paths)])?.into());
        }
        let mut done = floppy_edit::Regrouped::default();
        for old in paths {
            let new = editor.relocate(&old, None, &destination)?;
            done.moved.extend((new != old).then_some((old, new)));
        }
        let is_private = |path: &RelPath| site.layout().scope(path).is_private();
        if done.moved.iter().any(|(old, new)| is_private(new) && !is_private(old)) {
            session.notice("if they were ever committed, git's history still has their text");
        }
        Ok(done.into())
    })
}

/// Gives a half or a group a new title, or a new line in the index above it.
pub fn describe(
    session: &Session,
    half: &str,
    title: Option<String>,
    revision: &Revision,
    attributes: &Attributes,
) -> Result<Edited<Regrouped>, Failure> {
    let line = attributes.description.clone();
    let is_only_line =
        !edit::is_change(revision, &Attributes { description: None, ..attributes.clone() });
    let texts: Vec<&String> = title.iter().chain(&line).collect();
    if !is_only_line || texts.is_empty() || texts.iter().any(|text| text.trim().is_empty()) {
        let hint = "give `-d` with the line that says when to open it, or `--title`; `floppy mv` renames it";
        return Err(Failure::usage(
            format!("`{half}` is a half, which has only a line and a title"),
            hint,
        ));
    }
    refuse_secrets(texts.iter().map(|text| text.as_str()))?;
    let mut folder = Folder::new(half, Vec::new());
    (folder.title, folder.line) = (title, line);
    session.edit(&format!("edit {half}/"), |_, editor| Ok(editor.regroup(&[folder])?.into()))
}

/// The notes that the sections of one have become.
#[derive(Debug, Serialize)]
pub struct Parts {
    parts: Vec<RelPath>,
}

/// Makes a note of each of a note's top sections.
pub fn split_note(session: &Session, target: Target) -> Result<Edited<Parts>, Failure> {
    session.edit(&format!("edit {} --split", target.name), |site, editor| {
        let path = target.path(site, editor)?;
        Ok(Parts { parts: editor.split_note(&path)? })
    })
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(note) => note.fmt(f),
            Self::Many(regrouped) => regrouped.fmt(f),
        }
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notes = count(self.parts.len(), "new note");
        writeln!(f, "{notes}, each described by its first sentence: see that it states the fact.")
    }
}

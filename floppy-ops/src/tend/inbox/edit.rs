//! Changes the text that an item would write. The item goes on waiting.

use std::path::{Path, PathBuf};

use floppy_edit::{EditError, Editor, Revision};
use floppy_model::{ChangeKind, Location, Memory, Plan, Role, Text};
use floppy_repo::Error;

use super::{Diffs, Shown, find, staged};
use crate::pending::{Change, Files, Inbox, Item};
use crate::transaction::{masked_diff, refuse_new_secret};
use crate::{Failure, Session};

/// Copies the note or the status file that an item would write to a file for a person's editor.
pub fn check_out(session: &Session, id: &str) -> Result<PathBuf, Failure> {
    let item = find(session, id)?;
    let snapshot = session.snapshot()?;
    let (_, _, text) = opened(session, snapshot.memory(), &item)?;
    let file = session.site()?.state_dir()?.join(format!("draft-{}.md", item.id));
    std::fs::write(&file, text.as_str()).map_err(|source| {
        Error::Io { action: "write", path: file.clone(), source }
            .blame_state(&session.environment().state_dir)
    })?;
    Ok(file)
}

/// Makes the edited copy the item's text. A refused draft is kept.
pub fn check_in(session: &Session, id: &str, file: &Path) -> Result<Diffs, Failure> {
    let saved = change(session, find(session, id)?, |editor, location, old| {
        let draft = floppy_repo::read_text(file)?.unwrap_or_default();
        if draft.as_str().trim().is_empty() {
            return Err(EditError::Empty("draft").into());
        }
        match location.in_memory().filter(|path| editor.memory().note(path.as_str()).is_some()) {
            Some(path) => editor.overwrite(path, draft.as_str())?,
            None => {
                let mut step = Plan::new();
                step.write(location.clone(), Some(old), draft.as_str());
                editor.apply(step)?;
            }
        }
        Ok(())
    });
    if saved.is_err() || std::fs::remove_file(file).is_err() {
        session.notice(format!("your draft is kept at {}", file.display()));
    }
    saved
}

/// Revises the note that an item would write.
pub fn revise(session: &Session, id: &str, revision: &Revision) -> Result<Diffs, Failure> {
    let mut item = find(session, id)?;
    // A loose fact is named after its words, so it is given the new ones before it becomes a note.
    if let (Change::Fact { fact, .. }, Some(text)) =
        (&mut item.change, &revision.fields.description)
    {
        fact.reword(text);
    }
    change(session, item, |editor, location, _| {
        match location.in_memory().filter(|path| editor.memory().note(path.as_str()).is_some()) {
            Some(path) => Ok(editor.revise(path, revision)?),
            None => Err(Failure::usage(
                format!("{location} is no note, so it has no description or body"),
                "give no option, and it opens in $EDITOR",
            )),
        }
    })
}

fn change(
    session: &Session,
    mut item: Item,
    step: impl FnOnce(&mut Editor, &Location, &Text) -> Result<(), Failure>,
) -> Result<Diffs, Failure> {
    let snapshot = session.snapshot()?;
    let (mut editor, location, text) = opened(session, snapshot.memory(), &item)?;
    step(&mut editor, &location, &text)?;
    refuse_new_secret(editor.plan())?;
    item.edited = Some(Files::of(editor.plan(), snapshot.memory()));
    if let Some(note) = location.in_memory().and_then(|path| editor.memory().note(path.as_str())) {
        let verb = item.title.split([' ', ':']).next().unwrap_or_default().to_owned();
        item.set_title(&format!("{verb} {}: {}", note.slug(), note.summary()));
    }
    if !session.is_dry_run() {
        Inbox::of(session.site()?).replace(&item)?;
    }
    let diff = masked_diff(editor.plan());
    Ok(Diffs { items: vec![Shown::new(item, None, Some(diff))] })
}

/// An editor that holds an item's change, and the file to edit with its text.
fn opened<'m>(
    session: &Session,
    memory: &'m Memory,
    item: &Item,
) -> Result<(Editor<'m>, Location, Text), Failure> {
    let untouched = Editor::new(memory);
    if let Some(note) = item.unwritten_note().and_then(|path| memory.note(path.as_str()))
        && item.staleness(session.site()?, &untouched).is_none()
    {
        return Ok((untouched, note.path().into(), note.text().clone()));
    }
    let editor = staged(session, memory, item)?;
    let (location, text) = subject(&editor, item)?;
    Ok((editor, location, text))
}

/// The file that an item is about, and its text afterwards. Other files only follow with links and pointers.
fn subject(editor: &Editor, item: &Item) -> Result<(Location, Text), Failure> {
    let layout = editor.memory().layout();
    let mut written = Vec::new();
    for change in editor.plan().changes() {
        let location = change.location();
        let role = location.in_memory().map(|path| layout.role(path));
        let is_status =
            role == Some(Role::Status) || role.is_none() && location.to_string().ends_with(".md");
        let rank = match change.kind() {
            ChangeKind::Create | ChangeKind::Move if role == Some(Role::Note) => 0,
            _ if role == Some(Role::Note) => 1,
            _ if is_status => 2,
            _ => continue,
        };
        let Some(Ok(text)) = change.after().map(|bytes| Text::decode(bytes.to_vec())) else {
            continue;
        };
        written.push((
            rank,
            change.before().map_or(0, <[u8]>::len).abs_diff(text.as_str().len()),
            location,
            text,
        ));
    }
    // Of several notes, the one that changes most is the one whose text was written.
    let best =
        written.into_iter().min_by_key(|(rank, growth, ..)| (*rank, std::cmp::Reverse(*growth)));
    // Once it is edited, an item is a list of files, and a change to its rule file would go unseen.
    let Some((_, _, location, text)) = best.filter(|_| !item.has_replacement()) else {
        let message = format!("`{}` writes no text that could be edited", item.id);
        return Err(Failure::usage(message, "approve it or decline it"));
    };
    Ok((location.clone(), text))
}

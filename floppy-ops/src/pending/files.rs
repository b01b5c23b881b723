//! A plan that is kept for later, and fitted then to the files as they have become.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use floppy_edit::{Editor, merge_versions};
use floppy_index::Tree;
use floppy_model::{INDEX_FILE, Location, Memory, Plan, RelPath, Role, Text};
use floppy_repo::Site;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Files {
    files: Vec<File>,
    /// The notes that linked to one which it moves or removes.
    linking: BTreeSet<RelPath>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct File {
    location: Location,
    before: Option<Content>,
    after: Option<Content>,
    moved_from: Option<Location>,
}

/// Text where it can be, so that an item can be read without floppy.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl Content {
    fn of(bytes: &[u8]) -> Self {
        String::from_utf8(bytes.to_vec()).map_or_else(|it| Self::Bytes(it.into_bytes()), Self::Text)
    }

    fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.clone().into_bytes(),
            Self::Bytes(bytes) => bytes.clone(),
        }
    }
}

impl Files {
    /// `memory` is what `plan` was made for.
    pub(crate) fn of(plan: &Plan, memory: &Memory) -> Self {
        let files = plan.changes().map(|change| File {
            location: change.location().clone(),
            before: change.before().map(Content::of),
            after: change.after().map(Content::of),
            moved_from: change.moved_from().cloned(),
        });
        Self { files: files.collect(), linking: linking(plan, memory) }
    }

    /// What tells it from another change: its notes, since its indexes depend on when it was planned.
    pub(super) fn identity(&self, memory: &Memory) -> String {
        let is_note = |file: &&File| {
            file.location.in_memory().is_some_and(|path| memory.layout().role(path) == Role::Note)
        };
        let notes: Vec<&File> = self.files.iter().filter(is_note).collect();
        let telling = if notes.is_empty() { self.files.iter().collect() } else { notes };
        serde_json::to_string(&telling).unwrap_or_default()
    }

    /// The plan as it was made.
    pub(crate) fn as_planned(&self) -> Plan {
        let mut plan = Plan::new();
        for File { location, before, after, .. } in &self.files {
            let [before, after] = [before, after].map(|it| it.as_ref().map(Content::bytes));
            plan.change(location.clone(), before, after);
        }
        self.with_moves(plan)
    }

    /// The plan for the files as `editor` leaves them, or why there is none.
    ///
    /// A note must be as it was. An index or a status file changes with every write, so it is merged.
    pub(super) fn fitted(&self, site: &Site, editor: &Editor) -> Result<Plan, String> {
        let mut plan = Plan::new();
        for File { location, before, after, .. } in &self.files {
            let [before, after] = [before, after].map(|it| it.as_ref().map(Content::bytes));
            // Its path would count from wherever the command is run.
            if site.layout().is_plain() && location.in_memory().is_none() {
                return Err(format!(
                    "`{location}` is outside the folder, so answer it without `--dir`"
                ));
            }
            let current = current(site, editor, location)?;
            if current == before {
                plan.change(location.clone(), current, after);
            } else if current != after {
                let merged = merged(editor.memory(), location, before, current.clone(), after)
                    .ok_or_else(|| format!("`{location}` has changed since this was proposed"))?;
                plan.change(location.clone(), current, Some(merged));
            }
        }
        if let Some(new) = linking(&plan, editor.memory()).difference(&self.linking).next() {
            return Err(format!(
                "`{new}` links to a note that this moves or removes, and did not then"
            ));
        }
        Ok(self.with_moves(plan))
    }

    fn with_moves(&self, mut plan: Plan) -> Plan {
        for file in &self.files {
            if let Some(from) = &file.moved_from {
                plan.mark_moved(from.clone(), &file.location);
            }
        }
        plan
    }
}

/// The notes of `memory` that link to a file which `plan` deletes.
fn linking(plan: &Plan, memory: &Memory) -> BTreeSet<RelPath> {
    let deleted = plan.changes().filter(|change| change.after().is_none());
    let mut notes = BTreeSet::new();
    for path in deleted.filter_map(|change| change.location().in_memory()) {
        notes.extend(memory.link_graph().backlinks(path).into_iter().cloned());
    }
    notes.retain(|path| memory.note(path.as_str()).is_some());
    notes
}

fn current(site: &Site, editor: &Editor, location: &Location) -> Result<Option<Vec<u8>>, String> {
    if let Some(change) = editor.plan().get(location) {
        return Ok(change.after().map(<[u8]>::to_vec));
    }
    match std::fs::read(site.path_of(location)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("`{location}` cannot be read: {error}")),
    }
}

/// `None` for a note, for a file that one side deletes, and for a conflict.
fn merged(
    memory: &Memory,
    location: &Location,
    before: Option<Vec<u8>>,
    current: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let mut name = location.to_string();
    if let Some(path) = location.in_memory()
        && ![Role::Index, Role::Status, Role::Record].contains(&memory.layout().role(path))
    {
        // In a plain folder any note can serve as an index.
        Tree::new(memory).index(path.as_str())?;
        name = INDEX_FILE.to_owned();
    }
    let base = Text::decode(before.unwrap_or_default()).ok()?;
    let ours = Text::decode(current?).ok()?;
    let theirs = Text::decode(after?).ok()?;
    let merged = merge_versions(&name, base.as_str(), ours.as_str(), theirs.as_str());
    (merged.conflicts == 0).then(|| ours.encode(&merged.text))
}

//! A plan that is kept for later, and fitted then to the files as they have become.

use std::io::ErrorKind;

use floppy_edit::{Editor, merge_versions};
use floppy_index::Tree;
use floppy_model::{INDEX_FILE, Location, Memory, Plan, Role, Text};
use floppy_repo::Site;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Files(Vec<File>);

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
    pub(crate) fn of(plan: &Plan) -> Self {
        let files = plan.changes().map(|change| File {
            location: change.location().clone(),
            before: change.before().map(Content::of),
            after: change.after().map(Content::of),
            moved_from: change.moved_from().cloned(),
        });
        Self(files.collect())
    }

    /// The plan as it was made.
    pub(crate) fn as_planned(&self) -> Plan {
        let mut plan = Plan::new();
        for File { location, before, after, .. } in &self.0 {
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
        for File { location, before, after, .. } in &self.0 {
            let [before, after] = [before, after].map(|it| it.as_ref().map(Content::bytes));
            let current = current(site, editor, location)?;
            if current == before {
                plan.change(location.clone(), current, after);
            } else if current != after {
                let merged = merged(editor.memory(), location, before, current.clone(), after)
                    .ok_or_else(|| format!("`{location}` has changed since this was proposed"))?;
                plan.change(location.clone(), current, Some(merged));
            }
        }
        Ok(self.with_moves(plan))
    }

    fn with_moves(&self, mut plan: Plan) -> Plan {
        for file in &self.0 {
            if let Some(from) = &file.moved_from {
                plan.mark_moved(from.clone(), &file.location);
            }
        }
        plan
    }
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

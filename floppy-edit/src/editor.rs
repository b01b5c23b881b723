//! Gathers steps into one plan.

use std::borrow::Cow;
use std::collections::BTreeMap;

use floppy_model::{Document, File, Location, Memory, Note, Plan, RelPath, Text};
use floppy_quota::Quota;

use crate::EditError;
use crate::slug::is_same;

/// A memory with some changes planned. Each step sees what the earlier ones did.
#[derive(Clone, Debug)]
pub struct Editor<'a> {
    memory: Cow<'a, Memory>,
    plan: Plan,
    pub(crate) files_notes: bool,
    pub(crate) statuses: Vec<(Location, Text)>,
    pub(crate) dropped_fields: BTreeMap<RelPath, Vec<String>>,
}

impl<'a> Editor<'a> {
    /// An editor with nothing planned.
    pub fn new(memory: &'a Memory) -> Self {
        Self {
            memory: Cow::Borrowed(memory),
            plan: Plan::new(),
            files_notes: true,
            statuses: Vec::new(),
            dropped_fields: BTreeMap::new(),
        }
    }

    /// The same, also repairing the links in a status file that is kept outside the memory.
    pub fn with_status(mut self, location: Location, text: Text) -> Self {
        self.statuses.push((location, text));
        self
    }

    /// The same, giving no pointer to a note that has none, so that a new note changes no index.
    pub fn leaving_notes_unfiled(self) -> Self {
        Self { files_notes: false, ..self }
    }

    /// The memory as the plan leaves it.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Everything planned so far.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// For each note that a merge absorbed, the keys of its fields that the survivor did not get.
    pub fn dropped_fields(&self) -> &BTreeMap<RelPath, Vec<String>> {
        &self.dropped_fields
    }

    /// Everything planned.
    pub fn into_plan(self) -> Plan {
        self.plan
    }

    /// Adds a step that was planned for [`Editor::memory`], unless it leaves a file unreadable.
    pub fn apply(&mut self, step: Plan) -> Result<(), EditError> {
        if step.is_empty() {
            return Ok(());
        }
        let after = self.memory.after(&step);
        for path in step.changes().filter_map(|change| change.location().in_memory()) {
            let found = after.files().binary_search_by_key(&path, File::path).ok();
            if let Some(reason) = found.and_then(|at| after.files()[at].unreadable()) {
                return Err(EditError::Unreadable(path.clone(), reason.clone()));
            }
        }
        for (location, text) in &mut self.statuses {
            if let Some(new) =
                step.get(location).and_then(|change| Text::decode(change.after()?.to_vec()).ok())
            {
                *text = new;
            }
        }
        self.memory = Cow::Owned(after);
        self.plan.then(step);
        Ok(())
    }

    /// Runs several steps as one: if any fails, none is kept.
    pub(crate) fn all_or_none<T>(
        &mut self,
        steps: impl FnOnce(&mut Self) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut trial = self.clone();
        let result = steps(&mut trial)?;
        *self = trial;
        Ok(result)
    }

    pub(crate) fn rewrite(&mut self, document: &Document, text: &str) -> Result<(), EditError> {
        let mut step = Plan::new();
        step.write(document.path(), Some(document.text()), text);
        self.apply(step)
    }

    /// A copy, so that it can be held across steps.
    pub(crate) fn note(&self, path: &RelPath) -> Result<Note, EditError> {
        self.memory.note(path.as_str()).cloned().ok_or_else(|| EditError::Missing(path.clone()))
    }

    pub(crate) fn line_max(&self) -> usize {
        Quota::of(&self.memory).unwrap_or_default().pointer_line_max()
    }

    /// Whether the name of the file `old` is taken for a new note. One for all of a person's projects is in no project's way.
    pub(crate) fn has_say_over(&self, old: &RelPath, new: &RelPath) -> bool {
        let is_personal = |path| self.memory.layout().scope(path).is_common_private();
        !is_personal(old) || is_personal(new)
    }

    /// The file, other than `own`, that a new note at `path` would overwrite or be confused with.
    pub(crate) fn name_clash(&self, path: &RelPath, own: Option<&RelPath>) -> Option<&File> {
        let files = self
            .memory
            .files()
            .iter()
            .filter(|file| Some(file.path()) != own && file.path().is_markdown());
        let mut alike = files.filter(|file| {
            is_same(file.path().stem(), path.stem()) && self.has_say_over(file.path(), path)
        });
        // A plain folder may already repeat a stem, and then its notes can still move.
        let only_moves =
            self.memory.layout().is_plain() && own.is_some_and(|own| own.stem() == path.stem());
        alike.find(|file| !only_moves || is_same(file.path().dir(), path.dir()))
    }
}

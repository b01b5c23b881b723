//! What a rule can see.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use floppy_heat::HeatLog;
use floppy_index::Tree;
use floppy_model::{
    Citation, Date, Drift, File, Link, Location, Memory, RelPath, Text, Unreadable,
};
use floppy_quota::{Quota, Raise, Usage};

type Ask<Answer> = Box<dyn Fn(&RelPath) -> Answer + Send + Sync>;

/// A file of the project that a note cites.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// What it holds.
    Content(Vec<u8>),
    /// There is no such file.
    Gone,
    /// It could not be read.
    Unknown,
}

impl Code {
    /// What has become of a citation of this file, if that can be told.
    pub fn drift(&self, citation: &Citation) -> Option<Drift> {
        match self {
            Self::Content(content) => Some(citation.drift(Some(content))),
            Self::Gone => Some(Drift::Gone),
            Self::Unknown => None,
        }
    }
}

/// What the caller gathered from outside the memory. What it leaves out is not checked.
#[derive(Default)]
pub struct Surroundings {
    today: Option<Date>,
    heat: Option<HeatLog>,
    config: Option<Text>,
    statuses: Option<Vec<(Location, Result<Text, Unreadable>)>>,
    in_project: Option<Ask<bool>>,
    code: Option<Ask<Code>>,
    earlier_code: Option<Ask<Code>>,
    renames: Option<Ask<Option<RelPath>>>,
    exposures: Vec<Exposed>,
    illegal_raises: Vec<Raise>,
    files_notes: bool,
    focus: Option<BTreeSet<RelPath>>,
}

/// Something that a commit would give away.
pub(crate) struct Exposed {
    pub(crate) location: Location,
    pub(crate) message: String,
    pub(crate) help: String,
}

impl Surroundings {
    /// Nothing gathered.
    pub fn new() -> Self {
        Self::default()
    }

    /// With today's date in UTC.
    pub fn with_today(self, today: Date) -> Self {
        Self { today: Some(today), ..self }
    }

    /// With the heat log; an empty one if there is no file.
    pub fn with_heat(self, heat: HeatLog) -> Self {
        Self { heat: Some(heat), ..self }
    }

    /// With the text of `.floppy/config`, so that its faults can be shown in place.
    pub fn with_config(self, config: Text) -> Self {
        Self { config: Some(config), ..self }
    }

    /// With the status files that exist outside the memory folder.
    pub fn with_statuses(self, statuses: Vec<(Location, Result<Text, Unreadable>)>) -> Self {
        Self { statuses: Some(statuses), ..self }
    }

    /// With a reader for the project's files that notes cite.
    pub fn with_code(self, read: impl Fn(&RelPath) -> Code + Send + Sync + 'static) -> Self {
        Self { code: Some(Box::new(read)), ..self }
    }

    /// With a reader for those files as they were before a change, so that drift is shown in the change.
    pub fn with_earlier_code(
        self,
        read: impl Fn(&RelPath) -> Code + Send + Sync + 'static,
    ) -> Self {
        Self { earlier_code: Some(Box::new(read)), ..self }
    }

    /// With a way to find the new path of a cited file that is gone.
    pub fn with_renames(
        self,
        find: impl Fn(&RelPath) -> Option<RelPath> + Send + Sync + 'static,
    ) -> Self {
        Self { renames: Some(Box::new(find)), ..self }
    }

    /// With the raises in `quota.lock` that a change makes against the ratchet's rule.
    pub fn with_illegal_raises(self, illegal_raises: Vec<Raise>) -> Self {
        Self { illegal_raises, ..self }
    }

    /// Taking a note with no pointer for an orphan, even where notes from branches may wait for one.
    pub fn filing_notes(self) -> Self {
        Self { files_notes: true, ..self }
    }

    /// With a test for whether the project has a file, for links that leave the memory.
    pub fn with_project(self, exists: impl Fn(&RelPath) -> bool + Send + Sync + 'static) -> Self {
        Self { in_project: Some(Box::new(exists)), ..self }
    }

    /// Wanting only the findings in these files of the memory, which spares rules the work on the others.
    pub fn with_focus(self, files: impl IntoIterator<Item = RelPath>) -> Self {
        Self { focus: Some(files.into_iter().collect()), ..self }
    }

    /// With one more thing that the commit being checked would give away, which only git's bytes can show.
    pub fn with_exposure(mut self, location: Location, message: &str, help: &str) -> Self {
        self.exposures.push(Exposed {
            location,
            message: message.to_owned(),
            help: help.to_owned(),
        });
        self
    }
}

/// A memory, its surroundings, and what several rules derive from them.
pub struct Context<'a> {
    memory: &'a Memory,
    surroundings: &'a Surroundings,
    quota: Option<Quota>,
    tree: OnceLock<Tree<'a>>,
    focused_tree: OnceLock<Tree<'a>>,
    usage: OnceLock<Usage>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(memory: &'a Memory, surroundings: &'a Surroundings) -> Self {
        Self {
            memory,
            surroundings,
            quota: Quota::of(memory),
            tree: OnceLock::new(),
            focused_tree: OnceLock::new(),
            usage: OnceLock::new(),
        }
    }

    pub(crate) fn exposures(&self) -> &[Exposed] {
        &self.surroundings.exposures
    }

    /// The memory.
    pub fn memory(&self) -> &'a Memory {
        self.memory
    }

    /// Today's date, if it was gathered.
    pub fn today(&self) -> Option<Date> {
        self.surroundings.today
    }

    /// The heat log, if it was gathered.
    pub fn heat(&self) -> Option<&HeatLog> {
        self.surroundings.heat.as_ref()
    }

    /// The ceilings, if the memory has a `quota.lock`.
    pub fn quota(&self) -> Option<&Quota> {
        self.quota.as_ref()
    }

    /// The indexes.
    pub fn tree(&self) -> &Tree<'a> {
        self.tree.get_or_init(|| Tree::new(self.memory))
    }

    /// Whether the findings in a file of the memory are wanted. A rule need not look at any other file.
    pub fn is_in_focus(&self, path: &RelPath) -> bool {
        self.surroundings.focus.as_ref().is_none_or(|files| files.contains(path))
    }

    /// The files whose findings are wanted.
    pub(crate) fn focused_files(&self) -> Vec<&'a File> {
        let files = self.memory.files();
        let Some(focus) = &self.surroundings.focus else { return files.iter().collect() };
        let position = |path| files.binary_search_by_key(&path, File::path).ok();
        focus.iter().filter_map(position).map(|position| &files[position]).collect()
    }

    /// The indexes whose findings are wanted.
    pub(crate) fn focused_tree(&self) -> &Tree<'a> {
        if self.surroundings.focus.is_none() {
            return self.tree();
        }
        self.focused_tree.get_or_init(|| Tree::of_some(self.memory, |path| self.is_in_focus(path)))
    }

    /// The size of the corpus.
    pub fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::of(self.memory))
    }

    /// Whether a markdown link in the file `from` names a file of the project, read from
    /// that file's folder or from the project's root. `None` if that cannot be told.
    pub fn is_in_project(&self, from: &RelPath, link: &Link) -> Option<bool> {
        let exists = self.surroundings.in_project.as_ref()?;
        let memory_dir = RelPath::new(self.memory.config().memory_dir()).ok()?;
        let from_note = RelPath::resolve(&format!("{memory_dir}/{}", from.dir()), link.target())?;
        let leaves = from_note.inside(memory_dir.as_str()).is_none();
        Some(
            leaves && exists(&from_note)
                || RelPath::new(link.target()).is_ok_and(|path| exists(&path)),
        )
    }

    /// A file of the project, by its path from the top.
    pub fn code(&self, path: &RelPath) -> Code {
        self.surroundings.code.as_ref().map_or(Code::Unknown, |read| read(path))
    }

    pub(crate) fn has_project_file(&self, path: &RelPath) -> Option<bool> {
        self.surroundings.in_project.as_ref().map(|exists| exists(path))
    }

    /// A cited file by the path that it has now, which is another one if it was renamed.
    pub(crate) fn cited_code(&self, path: &RelPath) -> (RelPath, Code) {
        let code = self.code(path);
        if code == Code::Gone
            && let Some(renamed) = self.surroundings.renames.as_ref().and_then(|find| find(path))
        {
            let code = self.code(&renamed);
            return (renamed, code);
        }
        (path.clone(), code)
    }

    /// A file of the project before the change that is being checked, if one is.
    pub(crate) fn earlier_code(&self, path: &RelPath) -> Code {
        self.surroundings.earlier_code.as_ref().map_or(Code::Unknown, |read| read(path))
    }

    pub(crate) fn illegal_raises(&self) -> &[Raise] {
        &self.surroundings.illegal_raises
    }

    /// Whether a note may be without a pointer for now.
    pub(crate) fn lets_notes_wait(&self) -> bool {
        self.memory.config().leaves_branch_notes_unfiled() && !self.surroundings.files_notes
    }

    pub(crate) fn config_text(&self) -> Option<&Text> {
        self.surroundings.config.as_ref()
    }

    pub(crate) fn statuses(&self) -> Option<&[(Location, Result<Text, Unreadable>)]> {
        self.surroundings.statuses.as_deref()
    }

    /// Every text that an agent may be shown: the memory's files and the status files.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (Location, &Text)> {
        let statuses = self.statuses().unwrap_or_default().iter();
        let outside =
            statuses.filter_map(|(location, text)| Some((location.clone(), text.as_ref().ok()?)));
        self.memory
            .documents()
            .map(|document| (document.path().into(), document.text()))
            .chain(outside)
    }
}

//! A new note and its pointer.

use floppy_model::{Date, Document, NewNote, Note, Plan, RelPath, Role, one_line};

use crate::route::{route, titled};
use crate::slug::title_of;
use crate::{EditError, Editor, Fields, Slug, Whereabouts};

/// A note to be added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draft {
    /// Its slug.
    pub slug: Slug,
    /// The text of its pointer's link.
    pub title: String,
    /// Its fields. The type is `project` and the evidence `read` unless they are given.
    pub fields: Fields,
    /// Its body.
    pub body: String,
    /// Its folder.
    pub whereabouts: Whereabouts,
    /// Its `as_of`, if the fields have none. It is not compared when the call is repeated.
    pub today: Option<Date>,
}

impl Draft {
    /// A note with only a description, named by a slug or a title.
    pub fn new(title: &str, description: &str) -> Result<Self, EditError> {
        let slug = Slug::new(title)?;
        let is_prose = title.trim().contains(' ') || !title.is_ascii();
        Ok(Self {
            title: if is_prose { title.to_owned() } else { title_of(slug.as_str()) },
            slug,
            fields: Fields { description: Some(description.to_owned()), ..Fields::default() },
            body: String::new(),
            whereabouts: Whereabouts::default(),
            today: None,
        })
    }
}

impl Editor<'_> {
    /// Adds a note and its pointer, and gives its path. Adding the same note again changes nothing.
    pub fn add(&mut self, draft: &Draft) -> Result<RelPath, EditError> {
        let memory = self.memory();
        let path = draft.whereabouts.path(memory, None, draft.slug.as_str())?;
        let parse = |text: String| {
            Note::new(Document::parse(path.clone(), text.into()), memory.layout().scope(&path))
        };
        let description = draft.fields.description.as_deref().unwrap_or_default().trim();
        if description.is_empty() {
            return Err(EditError::Empty("description"));
        }
        let mut new = NewNote::new(draft.slug.as_str(), description);
        (new.as_of, new.body) = (draft.today, draft.body.replace("\r\n", "\n"));
        let note = parse(draft.fields.set_in(&parse(new.to_string()))?);

        if let Some(file) = self.occupant(&path, None) {
            // Nothing was asked about its place, so a note that has moved since is still this one.
            let is_there = *file.path() == path || draft.whereabouts == Whereabouts::default();
            let is_repeat = |old: &&Note| {
                is_there
                    && says_the_same(old, &note)
                    && draft.fields.set_in(old).is_ok_and(|text| text == old.as_str())
            };
            return file
                .note()
                .filter(is_repeat)
                .map(|old| old.path().clone())
                .ok_or_else(|| EditError::Occupied(file.path().clone()));
        }
        if let Some(named) = memory.notes().find(|old| old.name() == Some(draft.slug.as_str())) {
            return Err(EditError::Occupied(named.path().clone()));
        }
        if memory.layout().role(&path) != Role::Note {
            return Err(EditError::Occupied(path));
        }
        if let Some(twin) = memory
            .notes()
            .find(|old| old.scope().validity == note.scope().validity && says_the_same(old, &note))
        {
            return Err(EditError::Duplicate(twin.path().clone()));
        }
        let mut step = Plan::new();
        step.write(&path, None, note.as_str());
        step.then(route(memory, vec![titled(&note, &draft.title)], self.line_max())?);
        self.apply(step).map(|()| path)
    }
}

fn says_the_same(old: &Note, new: &Note) -> bool {
    let words = |note: &'_ Note| one_line(note.body());
    old.description()
        .zip(new.description())
        .is_some_and(|(old, new)| old.split_whitespace().eq(new.split_whitespace()))
        && words(old) == words(new)
}

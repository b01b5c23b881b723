//! A new note and its pointer.

use floppy_index::NewPointer;
use floppy_model::{
    Date, Document, File, Frontmatter, NewNote, Note, Plan, RelPath, Role, one_line,
};

use crate::body::with_body;
use crate::route::{pointer_for, route, titled};
use crate::slug::{is_same, title_of};
use crate::titles::{has_other_title, spells_out, with_title};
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
    /// The slug or title that it was made from.
    given_name: String,
}

impl Draft {
    /// A note with only a description, named by a slug or a title.
    pub fn new(title: &str, description: &str) -> Result<Self, EditError> {
        let slug = Slug::new(title)?;
        let is_prose =
            title.trim().contains(' ') || !title.is_ascii() || !spells_out(slug.as_str(), title);
        Ok(Self {
            title: if is_prose { title.to_owned() } else { title_of(slug.as_str()) },
            slug,
            fields: Fields { description: Some(description.to_owned()), ..Fields::default() },
            body: String::new(),
            whereabouts: Whereabouts::default(),
            today: None,
            given_name: one_line(title),
        })
    }

    /// The title that must lead to the note. A slug, whether given or set afterwards, needs none.
    fn given_title(&self) -> Option<&str> {
        let is_its_source = Slug::new(&self.given_name).is_ok_and(|slug| slug == self.slug);
        if is_its_source && self.given_name != self.slug.as_str() {
            return Some(&self.given_name);
        }
        None
    }
}

impl Editor<'_> {
    /// Adds a note and its pointer, and gives its path. Adding the same note again changes nothing.
    ///
    /// If a note with another title has the slug, the new one's is numbered.
    /// [`find_titled`](crate::find_titled) leads from each title to its own note.
    pub fn add(&mut self, draft: &Draft) -> Result<RelPath, EditError> {
        let memory = self.memory();
        let mut note = self.drafted(draft, &draft.slug)?;
        let mut rival = self.name_clash(note.path(), None);
        if let Some(title) = draft.given_title() {
            let mut titled = with_title(memory, title).into_iter();
            if let Some(titled) = titled.find(|old| self.has_say_over(old.path(), note.path())) {
                rival = memory.file(titled.path().as_str());
            } else if let Some(old) = rival.and_then(File::note)
                && !says_the_same(old, &note)
                && has_other_title(memory, old, title)
            {
                note = self.drafted(draft, &draft.slug.numbered(|slug| self.is_taken(slug)))?;
                rival = None;
            }
        }
        let path = note.path().clone();
        if let Some(file) = rival {
            return match file.note() {
                Some(old) if is_repeat(old, &note, draft) => Ok(old.path().clone()),
                _ => Err(EditError::Occupied(file.path().clone())),
            };
        }
        let has_name =
            |old: &&Note| old.name() == Some(note.slug()) && self.has_say_over(old.path(), &path);
        if let Some(named) = memory.notes().find(has_name) {
            return Err(EditError::Occupied(named.path().clone()));
        }
        if memory.layout().role(&path) != Role::Note {
            return Err(EditError::Occupied(path));
        }
        let is_twin = |old: &&Note| {
            old.scope().validity == note.scope().validity && says_the_same(old, &note)
        };
        if let Some(twin) = memory.notes().find(is_twin) {
            return Err(EditError::Duplicate(twin.path().clone()));
        }
        let mut step = Plan::new();
        step.write(&path, None, note.as_str());
        self.file_with(step, titled(&note, &draft.title))?;
        Ok(path)
    }

    /// Adds a note of another version of this memory, byte for byte, so that the two merge cleanly.
    pub fn add_copy(&mut self, note: &Note) -> Result<(), EditError> {
        match self.name_clash(note.path(), None) {
            Some(file) if file.note().is_some_and(|own| own.as_str() == note.as_str()) => Ok(()),
            Some(file) => Err(EditError::Occupied(file.path().clone())),
            None => {
                let mut step = Plan::new();
                step.change(note.path().into(), None, Some(note.text().to_bytes()));
                self.file_with(step, pointer_for(note))
            }
        }
    }

    /// Applies the `step` that creates a note, together with its pointer if notes get one.
    fn file_with(&mut self, mut step: Plan, pointer: NewPointer) -> Result<(), EditError> {
        if self.files_notes {
            step.then(route(self.memory(), vec![pointer], self.line_max())?);
        }
        self.apply(step)
    }

    /// The note that `draft` gives under the name `slug`.
    fn drafted(&self, draft: &Draft, slug: &Slug) -> Result<Note, EditError> {
        let memory = self.memory();
        let path = draft.whereabouts.path(memory, None, slug.as_str())?;
        let parse = |text: String| {
            Note::new(Document::parse(path.clone(), text.into()), memory.layout().scope(&path))
        };
        let description = draft.fields.description.as_deref().unwrap_or_default().trim();
        if description.is_empty() {
            return Err(EditError::Empty("description"));
        }
        let mut new = NewNote::new(slug.as_str(), description);
        new.as_of = draft.today;
        let note = parse(with_body(&parse(new.to_string()), &draft.body, &draft.fields));
        let mut text = note.as_str().to_owned();
        if let Some(title) = draft.given_title()
            && !spells_out(slug.as_str(), title)
        {
            if let Some(own) = note.value("title").filter(|own| *own != title) {
                text = Frontmatter::set(&text, "original_title", own);
            }
            text = Frontmatter::set(&text, "title", title);
        }
        Ok(parse(draft.fields.set_in(&parse(text))?))
    }

    /// Whether a file or a note has this name, or a note once had it.
    pub(crate) fn is_taken(&self, slug: &str) -> bool {
        let memory = self.memory();
        let has_it = |file: &File| is_same(file.path().stem(), slug);
        memory.files().iter().any(has_it)
            || memory.find(slug).is_some()
            || !memory.heirs(slug).is_empty()
    }
}

/// Whether `old` is what adding `draft` would write, which is `new`.
fn is_repeat(old: &Note, new: &Note, draft: &Draft) -> bool {
    // If nothing was asked about its place, a note that has moved since is still this one.
    let is_there =
        old.path().dir() == new.path().dir() || draft.whereabouts == Whereabouts::default();
    is_there
        && says_the_same(old, new)
        && draft.fields.set_in(old).is_ok_and(|text| text == old.as_str())
}

fn says_the_same(old: &Note, new: &Note) -> bool {
    let words = |note: &'_ Note| one_line(note.body());
    old.description()
        .zip(new.description())
        .is_some_and(|(old, new)| old.split_whitespace().eq(new.split_whitespace()))
        && words(old) == words(new)
}

//! Edits to one note's text and fields.

use floppy_index::{Tree, escape, fit_hook};
use floppy_model::{Header, Note, Plan, RelPath, Splice, splice};

use crate::body::{breaks_between, reread, with_body};
use crate::route::unmarked;
use crate::{EditError, Editor, Fields};

/// What to change in a note. The parts apply in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revision {
    /// A new body.
    pub body: Option<String>,
    /// Texts to replace in the description and the body, each with its replacement.
    pub replace: Vec<(String, String)>,
    /// Whether a text to replace may occur more than once in either.
    pub everywhere: bool,
    /// A paragraph or a list item to add at the end.
    pub append: Option<String>,
    /// New values for fields.
    pub fields: Fields,
}

impl Editor<'_> {
    /// Changes a note. A pointer that only repeats its description follows the new one.
    pub fn revise(&mut self, path: &RelPath, revision: &Revision) -> Result<(), EditError> {
        let old = self.note(path)?;
        let mut note = old.clone();
        if let Some(body) = &revision.body {
            note = reread(&note, with_body(&note, body, &revision.fields));
        }
        for (from, to) in &revision.replace {
            note = replace(&note, from, to, revision.everywhere)?;
        }
        if let Some(addition) = &revision.append {
            note = reread(&note, appended(&note, addition, &revision.fields)?);
        }
        self.overwrite(path, &revision.fields.set_in(&note)?)
    }

    /// Gives a note a whole new text, as an editor would.
    pub fn overwrite(&mut self, path: &RelPath, text: &str) -> Result<(), EditError> {
        let old = self.note(path)?;
        let mut step = self.follow_description(&old, &reread(&old, text.to_owned()));
        step.write(path, Some(old.text()), text);
        self.apply(step)
    }

    /// Lets a pointer that repeats the description of `old` follow the one that the note has now.
    pub fn follow_new_description(&mut self, old: &Note) -> Result<(), EditError> {
        self.apply(self.follow_description(old, &self.note(old.path())?))
    }

    fn follow_description(&self, old: &Note, new: &Note) -> Plan {
        let mut step = Plan::new();
        if old.summary() == new.summary() {
            return step;
        }
        let (tree, said) = (Tree::new(self.memory()), unmarked(old.summary()));
        for index in tree.listing(old.path()) {
            let text = index.document().as_str();
            let repeats = index.sole_entries().filter(|entry| {
                let start = entry.hook().trim_end_matches('…');
                let spellings = [escape(&said), said.clone(), said.replace('`', "\\`")];
                entry.target() == Some(old.path())
                    && !start.is_empty()
                    && spellings.iter().any(|whole| {
                        whole == start || start != entry.hook() && whole.starts_with(start)
                    })
            });
            let hooks = repeats.map(|entry| {
                let room = self.line_max().saturating_sub(
                    text[entry.line().start..entry.hook_span().start].chars().count(),
                );
                Splice::new(entry.hook_span(), fit_hook(&unmarked(new.summary()), room))
            });
            step.write(index.path(), Some(index.document().text()), &splice(text, hooks));
        }
        step
    }
}

fn appended(note: &Note, addition: &str, fields: &Fields) -> Result<String, EditError> {
    let addition = addition.trim_start_matches(['\r', '\n']);
    if addition.trim().is_empty() {
        return Err(EditError::Empty("text to append"));
    }
    if note.body().trim().is_empty() && Header::parse(addition).frontmatter().is_some() {
        return Ok(with_body(note, addition, fields));
    }
    Ok(note.text().appended(addition, breaks_between(note.body(), addition)))
}

fn replace(note: &Note, from: &str, to: &str, everywhere: bool) -> Result<Note, EditError> {
    if from.is_empty() {
        return Err(EditError::Empty("text to replace"));
    }
    let (in_file, description) =
        (note.text().with_newlines(from), note.description().unwrap_or_default());
    let counts = [note.body().matches(&in_file).count(), description.matches(from).count()];
    match counts {
        [0, 0] => return Err(EditError::NoMatch(note.path().clone())),
        [0..=1, 0..=1] => {}
        _ if everywhere => {}
        _ => return Err(EditError::Ambiguous(note.path().clone(), counts[0] + counts[1])),
    }
    let body = note.body().replace(&in_file, &note.text().with_newlines(to));
    let note = reread(note, format!("{}{body}", &note.as_str()[..note.body_start()]));
    let fields = Fields {
        description: (counts[1] > 0).then(|| description.replace(from, to)),
        ..Fields::default()
    };
    Ok(reread(&note, fields.set_in(&note)?))
}

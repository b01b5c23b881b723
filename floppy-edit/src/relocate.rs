//! Moves and removes notes.

use std::collections::BTreeMap;

use floppy_index::{NewPointer, Tree};
use floppy_model::{Frontmatter, Note, RelPath, Role};

use crate::adopt::with_name;
use crate::fields::{require_header, with_items};
use crate::relink::{Relink, is_renamed};
use crate::repairs::{Fate, rebased_part};
use crate::slug::{is_same, title_of};
use crate::{EditError, Editor, Slug, Whereabouts, pointer_for};

/// What takes a removed note's place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Successor {
    /// Nothing, so the removal is refused if the note is linked.
    None,
    /// Nothing, and the links to the note become plain text.
    Unlinked,
    /// Another note.
    Note(RelPath),
    /// A URL, or a path in the project.
    Elsewhere(String),
}

impl Editor<'_> {
    /// Renames a note, moves it, or both, and gives its new path.
    pub fn relocate(
        &mut self,
        from: &RelPath,
        slug: Option<&Slug>,
        destination: &Whereabouts,
    ) -> Result<RelPath, EditError> {
        let old = self.note(from)?;
        let to =
            destination.path(self.memory(), Some(from), slug.map_or(old.slug(), Slug::as_str))?;
        if to == *from {
            return Ok(to);
        }
        if let Some(taken) = self.name_clash(&to, Some(from)) {
            return Err(EditError::Occupied(taken.path().clone()));
        }
        if self.memory().layout().role(&to) != Role::Note {
            return Err(EditError::Occupied(to));
        }
        let renames = is_renamed(self.memory(), &old, &to);
        let carried = self.carried_pointer(&old, &to);
        self.all_or_none(|editor| {
            if !editor.memory().layout().scope(&to).is_corpus() {
                editor.drop_rules(from)?;
            }
            editor.relink([(from.clone(), Fate::Moved(to.clone()))].into())?;
            let moved = editor.note(&to)?;
            if old.slug() != moved.slug() {
                require_header(&moved)?;
                let mut text = moved.as_str().to_owned();
                if renames {
                    text = with_name(&moved, old.slug(), moved.slug());
                }
                let former = former_names(&old, &moved);
                editor.rewrite(
                    &moved,
                    &with_items(&text, &moved, "replaces", &former, moved.slug()),
                )?;
            }
            match carried {
                Some(pointer) if editor.carried_pointer(&moved, &to).is_none() => {
                    editor.point(vec![pointer])?;
                }
                _ => editor.ensure_pointer(pointer_for(&moved))?,
            }
            editor.prune(from.dir())
        })?;
        Ok(to)
    }

    /// Removes a note and its pointers, and leads its links to its successor.
    pub fn remove(&mut self, path: &RelPath, successor: &Successor) -> Result<(), EditError> {
        let old = self.note(path)?;
        let fate = match successor {
            Successor::Note(heir) if heir == path => return Err(EditError::Itself(path.clone())),
            Successor::Note(heir) => Fate::Replaced(self.note(heir)?.path().clone()),
            Successor::Elsewhere(place) => Fate::Elsewhere(floppy_model::one_line(place)),
            Successor::Unlinked => Fate::Gone,
            Successor::None => self.require_unlinked(path).map(|()| Fate::Gone)?,
        };
        self.all_or_none(|editor| {
            editor.drop_rules(path)?;
            editor.relink([(path.clone(), fate)].into())?;
            if let Successor::Note(heir) = successor {
                editor.inherit(heir, &[&old])?;
            }
            editor.prune(path.dir())
        })
    }

    pub(crate) fn relink(&mut self, fates: BTreeMap<RelPath, Fate>) -> Result<(), EditError> {
        let relink = Relink {
            memory: self.memory(),
            fates,
            line_max: self.line_max(),
            leaves_pointers: false,
        };
        let step = relink.plan(&self.statuses);
        self.apply(step)
    }

    /// Records that the note at `heir` stands for `former` ones, and sees that it has a pointer.
    pub(crate) fn inherit(&mut self, heir: &RelPath, former: &[&Note]) -> Result<(), EditError> {
        let heir = self.note(heir)?;
        require_header(&heir)?;
        let names: Vec<&str> = former.iter().flat_map(|old| former_names(old, &heir)).collect();
        let mut text = with_items(heir.as_str(), &heir, "replaces", &names, heir.slug());
        let is_former =
            |name: &str| names.iter().any(|former| is_same(former, name.trim_end_matches(".md")));
        if heir.superseded_by().is_some_and(is_former) {
            text = Frontmatter::remove(&text, "superseded_by");
        }
        self.rewrite(&heir, &text)?;
        self.hand_over(former, heir.path())?;
        self.ensure_pointer(pointer_for(&heir))
    }

    /// The pointer that `old` has, as it must read in the index of its new folder.
    fn carried_pointer(&self, old: &Note, to: &RelPath) -> Option<NewPointer> {
        self.carried_pointer_in(&Tree::new(self.memory()), old, to)
    }

    pub(crate) fn carried_pointer_in(
        &self,
        tree: &Tree,
        old: &Note,
        to: &RelPath,
    ) -> Option<NewPointer> {
        let mut entries = tree
            .listing(old.path())
            .flat_map(|index| index.sole_entries().map(|entry| (index.document(), entry)));
        let (index, entry) = entries.find(|(_, entry)| entry.target() == Some(old.path()))?;
        let hook =
            rebased_part(self.memory(), index, entry.hook_span().start..entry.item().end, to.dir());
        let title = if is_same(entry.title(), old.slug()) {
            title_of(to.stem())
        } else {
            entry.title().to_owned()
        };
        Some(NewPointer::new(to.clone(), &title, "").with_markdown(&hook).among(old.note_type()))
    }

    fn require_unlinked(&self, path: &RelPath) -> Result<(), EditError> {
        const NAMED: usize = 8;
        let tree = Tree::new(self.memory());
        let mut linking = self.memory().link_graph().backlinks(path);
        linking.retain(|from| *from != path && tree.index(from.as_str()).is_none());
        let from: Vec<String> = linking.iter().take(NAMED).map(ToString::to_string).collect();
        if from.is_empty() { Ok(()) } else { Err(EditError::Linked { note: path.clone(), from }) }
    }
}

/// The slugs that `heir` takes over from `old`. A private note's name stays out of a shared one.
pub(crate) fn former_names<'n>(old: &'n Note, heir: &Note) -> Vec<&'n str> {
    if old.scope().is_private() && !heir.scope().is_private() {
        return Vec::new();
    }
    old.replaces().into_iter().chain([old.slug()]).collect()
}

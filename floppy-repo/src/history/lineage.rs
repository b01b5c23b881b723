//! Follows a note back through renames, merges and replacements.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use floppy_model::{File, Note, RelPath, Role};

use super::events::{NoteEvent, events, has_same_text};
use crate::{Commit, Error, Holder, Objects, Site, escape_glob};

/// What happened to a note and to those that it took the place of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lineage {
    /// The events, newest first.
    pub events: Vec<NoteEvent>,
    /// Whether a shallow clone cuts them short.
    pub is_shallow: bool,
}

/// The versions of the followed notes that one commit replaced, and those that it made.
struct Step {
    commit: Commit,
    before: Vec<Note>,
    after: Vec<Note>,
}

impl Site {
    /// The history of the note `slug`, which is `current` now. A note that is gone has a history too.
    pub fn lineage(&self, slug: &str, current: Option<&Note>) -> Result<Lineage, Error> {
        let mut holders = self.holders();
        holders.retain(|holder| holder.mounts().next().is_some());
        if holders.is_empty() {
            return Err(Error::NotARepository(self.dir.clone()));
        }
        let mut slugs = BTreeSet::from([slug.to_owned()]);
        if let Some(note) = current {
            slugs.extend(note.replaces().into_iter().map(str::to_owned));
        }
        // Each version may name more former slugs, so the walk is repeated until none is new.
        let mut steps = Vec::new();
        let mut followed = 0;
        while followed < slugs.len() {
            followed = slugs.len();
            steps.clear();
            for holder in &holders {
                steps.extend(self.steps(holder, &mut slugs)?);
            }
        }
        steps.sort_by_key(|step| Reverse(step.commit.time));

        let mut all = current.map(|note| uncommitted_events(note, &steps)).unwrap_or_default();
        for step in &steps {
            all.extend(events(Some(&step.commit), &step.before, &step.after));
        }
        let is_shallow = holders.iter().any(|holder| holder.git().is_shallow());
        Ok(Lineage { events: all, is_shallow })
    }

    /// The commits of one repository that touch `slugs`. The former slugs that they show are added.
    fn steps(&self, holder: &Holder, slugs: &mut BTreeSet<String>) -> Result<Vec<Step>, Error> {
        let mut globs = Vec::new();
        for (_, dir) in holder.mounts() {
            for slug in slugs.iter() {
                let glob = format!("{}/**/{}.md", escape_glob(dir), escape_glob(slug));
                globs.push(format!(":(top,glob){}", glob.trim_start_matches('/')));
            }
        }
        let mut objects = holder.git().objects();
        let options = ["--full-history", "--no-merges", "--date-order"];
        let mut steps = Vec::new();
        for commit in holder.git().log(&options, "HEAD", &globs)? {
            let mut before = Vec::new();
            let mut after = Vec::new();
            for change in &commit.changes {
                let Some(path) = self.note_path(holder, &change.path) else { continue };
                if let Some(blob) = &change.before {
                    before.extend(self.parse_note(&path, objects.blob(blob)?));
                }
                let Some(blob) = &change.after else { continue };
                let Some(new) = self.parse_note(&path, objects.blob(blob)?) else { continue };
                slugs.extend(new.replaces().into_iter().map(str::to_owned));
                if change.before.is_none() {
                    let from = holder.git().renamed_from(&commit.id, &change.path);
                    slugs.extend(self.former_slug(&mut objects, &commit, from, &new)?);
                }
                after.push(new);
            }
            steps.push(Step { commit, before, after });
        }
        Ok(steps)
    }

    /// The path in the memory of a repository's file, if it is a note.
    fn note_path(&self, holder: &Holder, path: &str) -> Option<RelPath> {
        let location = holder.location_of(&RelPath::new(path).ok()?);
        location.in_memory().filter(|path| self.layout.role(path) == Role::Note).cloned()
    }

    fn parse_note(&self, path: &RelPath, bytes: Vec<u8>) -> Option<Note> {
        File::parse(&self.layout, path.clone(), Ok(bytes)).note().cloned()
    }

    /// The slug of the file `from`, which git takes `new` to be renamed from, if the text is the same.
    fn former_slug(
        &self,
        objects: &mut Objects,
        commit: &Commit,
        from: Option<String>,
        new: &Note,
    ) -> Result<Option<String>, Error> {
        let Some(from) = from.and_then(|from| RelPath::new(&from).ok()) else { return Ok(None) };
        let Some(parent) = commit.parents.first() else { return Ok(None) };
        let bytes = objects.file(parent, from.as_str())?.unwrap_or_default();
        match self.parse_note(new.path(), bytes) {
            Some(old) if has_same_text(&old, new) => Ok(Some(from.stem().to_owned())),
            _ => Ok(None),
        }
    }
}

/// How `note` differs from its last committed version.
fn uncommitted_events(note: &Note, steps: &[Step]) -> Vec<NoteEvent> {
    let is_version =
        |old: &&Note| old.slug() == note.slug() || note.replaces().contains(&old.slug());
    let committed = steps.iter().flat_map(|step| &step.after).find(is_version);
    if let Some(old) = committed
        && old.path() == note.path()
        && old.as_str().replace('\r', "") == note.as_str().replace('\r', "")
    {
        return Vec::new();
    }
    events(None, committed.cloned().as_slice(), std::slice::from_ref(note))
}

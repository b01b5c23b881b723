//! What becomes of a folder's own index and pointer.

use std::collections::BTreeMap;

use floppy_index::{Index, NewPointer, Pointer, Tree, escape};
use floppy_model::{Document, Heading, Plan, QUOTA_FILE, RelPath, Splice, parent_dir, splice};
use floppy_quota::Quota;

use crate::repairs::{Fate, rebased_part};
use crate::route::index_of;
use crate::shelves::{folder_line, folder_title};
use crate::{EditError, Editor};

impl Editor<'_> {
    /// Gives the folder `dir` a pointer in the index above it, with this title and line.
    ///
    /// What is not given stays. A folder that had no line gets one from its entries' titles.
    /// Tells whether `line` was cut to fit.
    pub(super) fn label_folder(
        &mut self,
        dir: &str,
        title: Option<&str>,
        line: Option<&str>,
    ) -> Result<bool, EditError> {
        let Some(document) = self.index_document(dir) else { return Ok(false) };
        let memory = self.memory();
        let index = Index::new(memory, &document);
        let tree = Tree::new(memory);
        let mut step = Plan::new();
        if let Some(title) = title
            && let Some(heading) = index.title().filter(|heading| heading.title != title)
        {
            let retitled = Splice::new(heading.title_span.clone(), escape(title));
            step.write(index.path(), Some(document.text()), &splice(document.as_str(), [retitled]));
        }
        let is_to_it = |entry: &&Pointer| entry.target() == Some(index.path());
        let old = tree.listing(index.path()).find_map(|above| above.sole_entries().find(is_to_it));
        let own_title = folder_title(memory, dir);
        let new_title = title.or(old.map(Pointer::title)).unwrap_or(&own_title);
        let pointer = |hook: &str| NewPointer::new(index.path().clone(), new_title, hook);
        let pointer = match (line, old) {
            (Some(line), _) => pointer(line),
            (None, Some(old)) => pointer("").with_markdown(old.hook()),
            (None, None) => {
                let entries: Vec<&str> = index.entries().map(Pointer::title).collect();
                pointer(&folder_line(memory, dir, new_title, &entries))
            }
        };

        let new = pointer.line(parent_dir(dir), self.line_max());
        let mut is_cut = new.ends_with('…') && line.is_some_and(|line| !line.ends_with('…'));
        let mut is_listed = false;
        for above in tree.listing(index.path()) {
            let text = above.document().as_str();
            let mut splices = Vec::new();
            for entry in above.sole_entries().filter(is_to_it) {
                if above.path().dir() != parent_dir(dir) {
                    splices.push(Splice::new(entry.item(), ""));
                    continue;
                }
                is_listed = true;
                let is_as_asked = entry.title() == new_title
                    && line.is_none_or(|line| [line, &escape(line)].contains(&entry.hook()));
                if is_as_asked {
                    is_cut = false;
                } else {
                    splices.push(Splice::new(entry.line(), new.clone()));
                }
            }
            step.write(above.path(), Some(above.document().text()), &splice(text, splices));
        }
        self.apply(step)?;
        if !is_listed {
            self.point(vec![pointer])?;
        }
        Ok(is_cut)
    }

    /// Removes the index of the emptied folder `dir`. Its prose and the links to it go to that of `heir`.
    pub(super) fn dissolve_index(&mut self, dir: &str, heir: &str) -> Result<(), EditError> {
        let Some((old, new)) = self.index_document(dir).zip(self.index_document(heir)) else {
            return Ok(());
        };
        let start = Index::new(self.memory(), &old).title().map_or(0, |title| title.content_start);
        let rest = rebased_part(self.memory(), &old, start..old.as_str().len(), heir);
        let rest = Document::parse(new.path().clone(), rest.into());
        let rest = without_headings(&rest, |_| true);
        if !rest.trim().is_empty() {
            let heading = escape(&folder_title(self.memory(), dir));
            let section = format!("## {heading}\n\n{}", rest.trim_matches(['\r', '\n']));
            self.rewrite(&new, &new.text().appended(&section, 2))?;
        }
        self.relink([(old.path().clone(), Fate::Replaced(new.path().clone()))].into())
    }

    /// Removes each heading that had pointers under it in the indexes `before`, and has nothing now.
    pub(super) fn drop_emptied_headings(&mut self, before: &Tree) -> Result<(), EditError> {
        let mut step = Plan::new();
        for old in before.indexes() {
            let Some(now) = self.memory().document(old.path().as_str()) else { continue };
            let own_title = old.title().map(|heading| &heading.title);
            let had_pointers = |heading: &Heading| {
                let mut same =
                    old.document().outline().iter().filter(|it| it.title == heading.title);
                same.any(|it| old.entries().any(|entry| it.section.contains(&entry.line().start)))
            };
            let text = without_headings(now, |it| Some(&it.title) != own_title && had_pointers(it));
            step.write(now.path(), Some(now.text()), &text);
        }
        self.apply(step)
    }

    /// Lets the ceiling of a half follow it to its new name.
    pub(super) fn follow_half_caps(
        &mut self,
        renamed: &BTreeMap<String, String>,
    ) -> Result<(), EditError> {
        let Some(lock) = self.memory().document(QUOTA_FILE).cloned() else { return Ok(()) };
        let quota = Quota::parse(lock.as_str());
        let mut splices = Vec::new();
        for (old, new) in renamed.iter().filter(|(_, new)| !new.contains('/')) {
            let key = Quota::key(Some(old));
            if let Some(value) = quota.span(&key).filter(|_| quota.chars_max(Some(new)).is_none())
                && let Some(start) = lock.as_str()[..value.start].rfind(&key)
            {
                splices.push(Splice::new(start..start + key.len(), Quota::key(Some(new))));
            }
        }
        self.rewrite(&lock, &splice(lock.as_str(), splices))
    }

    fn index_document(&self, dir: &str) -> Option<Document> {
        let path: RelPath = index_of(self.memory(), dir)?;
        self.memory().document(path.as_str()).cloned()
    }
}

/// The text of `document` without those of its `chosen` sections that hold only blank lines and headings.
fn without_headings(document: &Document, chosen: impl Fn(&Heading) -> bool) -> String {
    let text = document.as_str();
    let outline = document.outline();
    let has_own_text = |position: usize| {
        let end = outline.get(position + 1).map_or(text.len(), |next| next.section.start);
        !text[outline[position].content_start..end].trim().is_empty()
    };
    let mut removals = Vec::new();
    for (position, heading) in outline.iter().enumerate() {
        let inner =
            outline[position..].iter().take_while(|it| it.section.start < heading.section.end);
        if !(position..position + inner.count()).any(has_own_text) && chosen(heading) {
            removals.push(Splice::new(heading.section.clone(), ""));
        }
    }
    if removals.is_empty() {
        return text.to_owned();
    }
    splice(text, removals).trim_end().to_owned() + document.text().newline()
}

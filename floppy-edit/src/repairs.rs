//! What one link must say once notes have moved or gone.
//!
//! Every link is followed in the memory as it is and as it will be. One that would lead anywhere
//! but to its file's new place is written anew, in the form that it had. That includes a link to
//! a file that stays, if the move would let another file catch it.

use std::collections::BTreeMap;
use std::ops::Range;

use floppy_model::{
    Document, Link, LinkForm, LinkKind, Location, Memory, RelPath, Splice, Text, splice,
};

/// What becomes of a note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// It moves here.
    Moved(RelPath),
    /// It goes, and this note takes its place.
    Replaced(RelPath),
    /// It goes, and this URL or path outside the memory takes its place.
    Elsewhere(String),
    /// It goes.
    Gone,
}

pub(crate) struct Repairs<'a> {
    pub(crate) before: &'a Memory,
    /// The memory with the `fates` carried out. Only its paths and names count.
    pub(crate) after: &'a Memory,
    pub(crate) fates: &'a BTreeMap<RelPath, Fate>,
}

impl Repairs<'_> {
    /// The repairs to `document`, whose text will be in the file `home`.
    pub(crate) fn of_document(&self, document: &Document, home: &RelPath) -> Vec<Splice> {
        document.links().iter().filter_map(|link| self.of_link(document, link, home)).collect()
    }

    pub(crate) fn of_link(
        &self,
        document: &Document,
        link: &Link,
        home: &RelPath,
    ) -> Option<Splice> {
        let from = document.path();
        let Some(old) = self.before.linked_file(from, link) else {
            return rebased(link, from.dir(), home.dir());
        };
        let old = old.path();
        let new = match self.fates.get(old) {
            None => old,
            Some(Fate::Moved(new) | Fate::Replaced(new)) => new,
            Some(Fate::Elsewhere(place)) => return led_outside(document, link, place),
            Some(Fate::Gone) => return unlinked(document, link),
        };
        let is_bystander = new == old && from == home;
        let joins_its_target = new == home && old != from;
        if joins_its_target || !is_bystander && self.is_out_of_reach(link, home, new) {
            return unlinked(document, link);
        }
        self.respelled(document, link, old, home.dir(), new)
    }

    /// Makes a link that led to `old` lead to `new` from the folder `dir`, unless it does so already.
    fn respelled(
        &self,
        document: &Document,
        link: &Link,
        old: &RelPath,
        dir: &str,
        new: &RelPath,
    ) -> Option<Splice> {
        let resolver = self.after.resolver();
        let still_leads_there = resolver.file(dir, link).is_some_and(|file| file.path() == new);
        if still_leads_there && new == old && dir == document.path().dir() {
            return None;
        }
        let form = self.before.resolver().form(document.path().dir(), link, old);
        // A link by name has nothing of the path in it. Any other would work by accident.
        let is_unchanged = old.stem() == new.stem() && resolver.form(dir, link, new) == form;
        if still_leads_there && (form == LinkForm::Name || is_unchanged) {
            return None;
        }
        resolver.retarget(document, link, dir, form, new)
    }

    /// Whether other people's clones would have `home` and lack `target`.
    fn is_out_of_reach(&self, link: &Link, home: &RelPath, target: &RelPath) -> bool {
        let here = self.before.layout().scope(home);
        let there = self.before.layout().scope(target);
        let is_path = link.kind() == LinkKind::Markdown;
        there.is_private() && !here.is_private()
            || is_path && here.is_corpus() && !there.is_corpus()
    }

    /// The new text of a status file that is kept outside the memory.
    ///
    /// Its wikilinks resolve as at the memory's root, and its paths from its own folder in the project.
    pub(crate) fn status_text(&self, location: &Location, text: &Text) -> String {
        let document = Document::parse(RelPath::fixed("NOW.md"), text.clone());
        let mut splices = Vec::new();
        for link in document.links() {
            if link.kind() != LinkKind::Markdown || link.target().starts_with('/') {
                splices.extend(self.of_link(&document, link, document.path()));
            } else if let Location::Project(status) = location {
                splices.extend(self.of_project_path(&document, link, status));
            }
        }
        splice(text.as_str(), splices)
    }

    /// The repair to a relative path in the project's file `status`.
    fn of_project_path(
        &self,
        document: &Document,
        link: &Link,
        status: &RelPath,
    ) -> Option<Splice> {
        let memory_dir = RelPath::new(self.before.config().memory_dir()).ok()?;
        let in_project = link.path_from(status)?;
        let old = self.before.resolver().file_at(in_project.inside(memory_dir.as_str())?)?;
        match self.fates.get(old.path())? {
            Fate::Moved(new) | Fate::Replaced(new)
                if !self.before.layout().scope(new).is_private() =>
            {
                let new = RelPath::resolve(memory_dir.as_str(), new.as_str())?;
                let path = link.written_path(&new.relative_to(status.dir()));
                Some(Splice::new(link.target_span(), path))
            }
            _ => unlinked(document, link),
        }
    }
}

/// Some bytes of `document`, as they must be written in the folder `dir` of the same memory.
pub(crate) fn rebased_part(
    memory: &Memory,
    document: &Document,
    part: Range<usize>,
    dir: &str,
) -> String {
    let repairs = Repairs { before: memory, after: memory, fates: &BTreeMap::new() };
    let first = document.links().partition_point(|link| link.span().start < part.start);
    let mut splices = Vec::new();
    for link in document.links()[first..].iter().take_while(|link| link.span().end <= part.end) {
        splices.extend(match memory.linked_file(document.path(), link) {
            Some(file) => repairs.respelled(document, link, file.path(), dir, file.path()),
            None => rebased(link, document.path().dir(), dir),
        });
    }
    spliced_part(document.as_str(), part, splices)
}

/// The bytes `part` of `text`, with `splices` made. Their ranges are those of the whole text.
pub(crate) fn spliced_part(
    text: &str,
    part: Range<usize>,
    splices: impl IntoIterator<Item = Splice>,
) -> String {
    let shifted = splices.into_iter().map(|Splice { range, text }| {
        Splice::new(range.start - part.start..range.end - part.start, text)
    });
    splice(&text[part.clone()], shifted)
}

/// A path to no file of the memory, written in the folder `from`, as it must read in the folder `to`.
fn rebased(link: &Link, from: &str, to: &str) -> Option<Splice> {
    let is_markdown = link.kind() == LinkKind::Markdown;
    if from == to || !is_markdown && !link.target().starts_with("../") {
        return None;
    }
    // The link may climb out of the memory, so both folders are put below stand-ins for what is above it.
    let above = "\u{1}/".repeat(link.target().matches("../").count());
    let target = RelPath::resolve(&format!("{above}{from}"), link.target())?;
    let mut path = target.relative_to(format!("{above}{to}").trim_end_matches('/'));
    if link.target().ends_with('/') {
        path.push('/');
    }
    let written = if is_markdown { link.written_path(&path) } else { path };
    Some(Splice::new(link.target_span(), written))
}

/// Leaves only the words of a link.
fn unlinked(document: &Document, link: &Link) -> Option<Splice> {
    replaced(document, link, link.label(document.as_str()).to_owned())
}

/// Leads a link to a URL, or names a path in the project after its words.
fn led_outside(document: &Document, link: &Link, place: &str) -> Option<Splice> {
    let label = link.label(document.as_str());
    if link.kind() == LinkKind::Relation {
        return unlinked(document, link);
    }
    if place.contains("://") {
        let url = place.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        if link.kind() == LinkKind::Wiki {
            return replaced(document, link, format!("[{label}]({url})"));
        }
        let end = link.fragment_span().unwrap_or(link.target_span()).end;
        let url = url.replace('"', "%22").replace('\'', "%27");
        return Some(Splice::new(link.target_span().start..end, url));
    }
    replaced(document, link, format!("{label} (`{}`)", place.replace('`', "")))
}

/// Puts `text` in the place of a link. A bare name in frontmatter is text already, and stays.
fn replaced(document: &Document, link: &Link, text: String) -> Option<Splice> {
    if link.kind() == LinkKind::Relation && !document.as_str()[link.span()].contains('[') {
        return None;
    }
    Some(Splice::new(link.span(), text))
}

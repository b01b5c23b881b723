//! Rewrites the links that a move or a removal would break.

use std::collections::BTreeMap;
use std::ops::Range;

use floppy_index::{Index, Tree, clip_markdown};
use floppy_model::{
    Document, Link, LinkKind, Location, Memory, Note, Plan, QUOTA_FILE, RelPath, Settings, Splice,
    Text, splice,
};
use floppy_quota::Quota;

use crate::slug::{is_same, title_of};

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

pub(crate) struct Relink<'a> {
    pub(crate) memory: &'a Memory,
    pub(crate) fates: BTreeMap<RelPath, Fate>,
    pub(crate) line_max: usize,
}

impl Relink<'_> {
    /// Moves and deletes the files, and repairs every link. A pointer that no longer belongs goes.
    pub(crate) fn plan(&self, statuses: &[(Location, Text)]) -> Plan {
        let (tree, mut plan) = (Tree::new(self.memory), Plan::new());
        for document in self.memory.documents() {
            let (path, text) = (document.path(), document.text());
            match (self.fates.get(path), tree.index(path.as_str())) {
                (Some(Fate::Moved(to)), _) => {
                    plan.rename(path.into(), to.into(), text, &self.text_at(document, to))
                }
                (Some(_), _) => plan.delete(path, text),
                (None, Some(index)) => plan.write(path, Some(text), &self.index_text(index)),
                (None, None) if path.as_str() == QUOTA_FILE => {
                    plan.write(path, Some(text), &self.quota_text(text.as_str()))
                }
                (None, None) => {
                    let splices = self.splices(document, path);
                    if !splices.is_empty() {
                        plan.write(path, Some(text), &splice(text.as_str(), splices));
                    }
                }
            }
        }
        for (location, text) in statuses {
            plan.write(location.clone(), Some(text), &self.status_text(location, text));
        }
        plan
    }

    /// The text of `document` as it must read in a file at `home`.
    pub(crate) fn text_at(&self, document: &Document, home: &RelPath) -> String {
        splice(document.as_str(), self.splices(document, home))
    }

    fn splices(&self, document: &Document, home: &RelPath) -> Vec<Splice> {
        document.links().iter().filter_map(|link| self.repair(document, link, home)).collect()
    }

    fn repair(&self, document: &Document, link: &Link, home: &RelPath) -> Option<Splice> {
        let (from, label) = (document.path(), link.label(document.as_str()));
        let Some(old) = self.memory.linked_note(from, link) else {
            return rebased(link, from.dir(), home.dir());
        };
        let is_relation = link.kind() == LinkKind::Relation;
        let is_bare = is_relation && !document.as_str()[link.span()].contains('[');
        let as_text = |text: String| (!is_bare).then(|| Splice::new(link.span(), text));
        let (new, keeps_name) = match self.fates.get(old.path()) {
            None if from == home => return None,
            None => (old.path(), true),
            Some(Fate::Moved(to)) => (to, !is_renamed(self.memory, old, to)),
            Some(Fate::Replaced(by)) => (by, false),
            Some(Fate::Elsewhere(_)) if is_relation => return as_text(label.to_owned()),
            Some(Fate::Elsewhere(url)) if url.contains("://") => {
                return as_text(format!(
                    "[{label}]({})",
                    url.replace(' ', "%20").replace('(', "%28").replace(')', "%29")
                ));
            }
            Some(Fate::Elsewhere(path)) => {
                return as_text(format!("{label} (`{}`)", path.replace('`', "")));
            }
            Some(Fate::Gone) => return as_text(label.to_owned()),
        };
        let (here, there) = (self.memory.layout().scope(home), self.memory.layout().scope(new));
        // Other people's clones lack those scopes, so the link would be dead there.
        let is_out_of_reach = there.is_private() && !here.is_private()
            || link.kind() == LinkKind::Markdown && here.is_corpus() && !there.is_corpus();
        if is_out_of_reach || new == home && old.path() != from {
            return as_text(label.to_owned());
        }
        let target = match link.kind() {
            LinkKind::Markdown => Link::destination(&new.relative_to(home.dir())),
            _ if keeps_name && old.name() == Some(link.target()) => return None,
            _ => self.name_for(link, old, new)?,
        };
        (target != document.as_str()[link.target_span()])
            .then(|| Splice::new(link.target_span(), target))
    }

    /// What a wikilink must say to lead to `new`, if that is not what it says.
    fn name_for(&self, link: &Link, old: &Note, new: &RelPath) -> Option<String> {
        let is_path = link.target().contains('/');
        if !is_path
            && old.slug() == new.stem()
            && !matches!(self.fates.get(old.path()), Some(Fate::Replaced(_)))
        {
            return None;
        }
        let rivals = self.memory.candidates("", new.stem());
        let is_ambiguous = rivals
            .iter()
            .any(|rival| rival.path() != new && !self.fates.contains_key(rival.path()));
        let name = if is_path || is_ambiguous { new.as_str() } else { new.file_name() };
        Some(
            if link.names_markdown() { name } else { &name[..name.len() - ".md".len()] }.to_owned(),
        )
    }

    fn index_text(&self, index: &Index) -> String {
        let (document, text) = (index.document(), index.document().as_str());
        let mut splices = Vec::new();
        for entry in index.sole_entries() {
            let Some((old, fate)) =
                entry.target().and_then(|target| self.fates.get_key_value(target))
            else {
                continue;
            };
            let stays = |to: &RelPath| {
                self.memory.layout().scope(to).is_corpus()
                    && (to.dir() == old.dir() || index.path().dir() != old.dir())
            };
            let Fate::Moved(to) = fate else {
                splices.push(Splice::new(entry.item(), ""));
                continue;
            };
            if !stays(to) {
                splices.push(Splice::new(entry.item(), ""));
            } else if entry.link().kind() == LinkKind::Markdown {
                let title = if is_same(entry.title(), old.stem()) && to.stem() != old.stem() {
                    title_of(to.stem())
                } else {
                    entry.title().to_owned()
                };
                let link = entry.link().span();
                let retargeted = self.repair(document, entry.link(), index.path()).map(|change| {
                    Splice::new(
                        change.range.start - link.start..change.range.end - link.start,
                        change.text,
                    )
                });
                let new =
                    splice(&text[link.clone()], retargeted).replacen(entry.title(), &title, 1);
                let length = text[entry.line()].chars().count();
                let excess = (length + new.chars().count())
                    .saturating_sub(text[link.clone()].chars().count() + self.line_max.max(length));
                if excess > 0 && !self.memory.layout().is_plain() {
                    splices.push(Splice::new(
                        entry.hook_span(),
                        clip_markdown(
                            entry.hook(),
                            entry.hook().chars().count().saturating_sub(excess),
                        ),
                    ));
                }
                splices.push(Splice::new(link, new));
            }
        }
        // Of two splices that overlap the earlier wins, and these start no later than the links in them.
        splices.extend(self.splices(document, index.path()));
        splice(text, splices)
    }

    fn quota_text(&self, text: &str) -> String {
        let quota = Quota::parse(text);
        let follow = |named: &str| {
            let found = self
                .fates
                .iter()
                .find(|(old, _)| [old.as_str(), old.file_name(), old.stem()].contains(&named));
            match found {
                Some((old, Fate::Moved(to)))
                    if named.contains('/') || named == old.as_str() || old.stem() != to.stem() =>
                {
                    Some(to.to_string())
                }
                None | Some((_, Fate::Moved(_))) => Some(named.to_owned()),
                Some(_) => None,
            }
        };
        let names: Vec<String> = quota.grandfathered().into_iter().filter_map(follow).collect();
        if names == quota.grandfathered() {
            text.to_owned()
        } else {
            Settings::set(text, "grandfathered", &names.join(","))
        }
    }

    /// Its wikilinks resolve as at the memory's root, and its paths from its own folder in the project.
    fn status_text(&self, location: &Location, text: &Text) -> String {
        let document = Document::parse(RelPath::fixed("NOW.md"), text.clone());
        let by_path = |link: &Link| {
            let Location::Project(own) = location else { return None };
            let memory_dir = RelPath::new(self.memory.config().memory_dir()).ok()?;
            Some(match self.fates.get(link.path_from(own)?.inside(memory_dir.as_str())?)? {
                Fate::Moved(new) | Fate::Replaced(new)
                    if !self.memory.layout().scope(new).is_private() =>
                {
                    let new = RelPath::resolve(memory_dir.as_str(), new.as_str())?;
                    Splice::new(link.target_span(), Link::destination(&new.relative_to(own.dir())))
                }
                _ => Splice::new(link.span(), link.label(text.as_str())),
            })
        };
        let repair = |link: &Link| match link.kind() {
            LinkKind::Markdown => by_path(link),
            _ => self.repair(&document, link, document.path()),
        };
        splice(text.as_str(), document.links().iter().filter_map(repair))
    }
}

/// Whether the `name` follows the file. In a plain folder a name that is a title of its own stays.
pub(crate) fn is_renamed(memory: &Memory, note: &Note, to: &RelPath) -> bool {
    let follows = |name: &str| !memory.layout().is_plain() || is_same(name, note.slug());
    note.slug() != to.stem() && note.value("name").is_some_and(follows)
}

/// A markdown link from the folder `from`, as it must be written from the folder `to`.
fn rebased(link: &Link, from: &str, to: &str) -> Option<Splice> {
    if from == to || link.kind() != LinkKind::Markdown {
        return None;
    }
    // The link may climb out of the memory, so both folders are put below stand-ins for what is above it.
    let above = "\u{1}/".repeat(link.target().matches("../").count());
    let target = RelPath::resolve(&format!("{above}{from}"), link.target())?;
    let slash = if link.target().ends_with('/') { "/" } else { "" };
    let path = target.relative_to(format!("{above}{to}").trim_end_matches('/'));
    Some(Splice::new(link.target_span(), Link::destination(&path) + slash))
}

/// Some bytes of `document`, as they must be written in the folder `to`.
pub(crate) fn rebased_part(document: &Document, part: Range<usize>, to: &str) -> String {
    let links = &document.links()
        [document.links().partition_point(|link| link.span().start < part.start)..];
    let inside = links.iter().take_while(|link| link.span().end <= part.end);
    let moved = inside.filter_map(|link| rebased(link, document.path().dir(), to));
    let shifted = moved.map(|change| {
        Splice::new(change.range.start - part.start..change.range.end - part.start, change.text)
    });
    splice(&document.as_str()[part.clone()], shifted)
}

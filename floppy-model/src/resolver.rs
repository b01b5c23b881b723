//! From a link to its file, and from a file to a link that leads there.

use crate::names::{NameTables, name_key};
use crate::path::without_md;
use crate::{Document, File, Layout, Link, LinkKind, RelPath, Splice};

/// The way in which a link names its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkForm {
    /// By a `name`, `title` or `permalink` that is not the file's name: `[[Why rye sinks]]`.
    Name,
    /// By the file's name, in whichever folder it is: `[[pool]]`, `![[plan.png]]`.
    FileName,
    /// By the end of its path: `[[db/pool]]` for `work/db/pool.md`.
    Tail,
    /// By its path from the link's own folder: `[pool](../db/pool.md)`.
    Relative,
    /// By its whole path: `[[work/db/pool]]`.
    FullPath,
    /// By a slash and its whole path: `[pool](/work/db/pool.md)`.
    MemoryRoot,
    /// By its path from the project's root, as GitHub reads it: `[pool](/.agent-memory/pool.md)`.
    ProjectRoot,
}

/// Follows the links of one memory. [`Memory::resolver`](crate::Memory::resolver) gives it.
///
/// A **wikilink**, or a name in frontmatter, leads to the first of these that matches:
///
/// 1. a note's `name`, its slug, or its path from the link's folder or from the root;
/// 2. any of those, ignoring letter case and `_` or a space against `-`;
/// 3. the path of an index or an attachment, and then the end of any file's path.
///
/// Of several matches the one in the link's own folder wins, then the one at the root, then one
/// below the link's folder.
///
/// A **markdown or HTML link** is a path from the link's folder. In a plain folder, one that has
/// no file there is looked for by the end of a path too, as Obsidian does.
///
/// Either kind starts at the root if it starts with `/`. In a floppy memory that is the project's
/// root or else the memory's. The Unicode form of a name never matters.
///
/// ```
/// use floppy_model::{Layout, LinkForm, Memory};
///
/// let texts = [("a.md", "See [[db/pool]]."), ("work/db/pool.md", "")];
/// let memory = Memory::from_texts(Layout::plain(), texts)?;
/// let link = &memory.document("a.md").expect("a note").links()[0];
///
/// let file = memory.resolver().file("", link).expect("the end of a path");
/// assert_eq!(file.path().as_str(), "work/db/pool.md");
/// assert_eq!(memory.resolver().form("", link, file.path()), LinkForm::Tail);
/// # Ok::<(), floppy_model::PathError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Resolver<'a> {
    layout: &'a Layout,
    files: &'a [File],
    names: &'a NameTables,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(layout: &'a Layout, files: &'a [File], names: &'a NameTables) -> Self {
        Self { layout, files, names }
    }

    /// The file that a link leads to from the folder `dir`.
    pub fn file(&self, dir: &str, link: &Link) -> Option<&'a File> {
        self.matches(dir, link.kind(), link.target()).first().copied()
    }

    /// The file at `path`, in either Unicode form.
    pub fn file_at(&self, path: &str) -> Option<&'a File> {
        self.names.file_in_any_form(self.files, path)
    }

    /// The files that a wikilink to `name` can mean in the folder `dir`, nearest first.
    pub fn files_named(&self, dir: &str, name: &str) -> Vec<&'a File> {
        let mut found = self.names.with_name(self.files, name);
        if found.is_empty() {
            found = self.names.with_stem(self.files, without_md(name));
        }
        if found.is_empty() {
            let file_name = format!("{}.md", without_md(name));
            found.extend(self.by_path(dir, &file_name).find(|file| file.note().is_some()));
        }
        if found.is_empty() {
            found = self.names.with_loose_name(self.files, name);
        }
        if found.is_empty() {
            // An index, an attachment or an unreadable note has no name, but has a path.
            let file_name = format!("{name}.md");
            found.extend(self.by_path(dir, name).chain(self.by_path(dir, &file_name)).next());
        }
        if found.is_empty() {
            found = self.by_tail(dir, name);
        }
        nearest_first(dir, found)
    }

    /// The path that a reader would open for a markdown link in the folder `dir`, whether or not a
    /// file is there. No file is looked for by its name.
    ///
    /// It is `None` if the path leaves the memory, or starts with `/` and may lie outside it.
    pub fn named_path(&self, dir: &str, link: &Link) -> Option<RelPath> {
        match self.at_target(dir, link.target()) {
            Some(file) => Some(file.path().clone()),
            None if link.target().starts_with('/') => self.in_project_root(link.target()),
            None => RelPath::resolve(dir, link.target()),
        }
    }

    /// The way in which a link in the folder `dir` names `path`, the file that it leads to.
    pub fn form(&self, dir: &str, link: &Link, path: &RelPath) -> LinkForm {
        let target = link.target();
        let is_it = |named: Option<RelPath>| named.is_some_and(|named| is_alike(&named, path));
        if target.starts_with('/') {
            if is_it(self.in_project_root(target)) {
                return LinkForm::ProjectRoot;
            }
            return LinkForm::MemoryRoot;
        }
        let is_relative = is_it(RelPath::resolve(dir, target));
        if is_relative && (link.kind() == LinkKind::Markdown || is_dotted(target)) {
            LinkForm::Relative
        } else if name_key(target) == name_key(path.file_name()) {
            LinkForm::FileName
        } else if is_it(RelPath::new(target).ok()) {
            LinkForm::FullPath
        } else if is_relative {
            LinkForm::Relative
        } else if ends_in(path, target) {
            LinkForm::Tail
        } else {
            LinkForm::Name
        }
    }

    /// The edit that makes a link of `document` lead to the file `to` from the folder `dir`.
    ///
    /// The link gets `form` if that leaves no doubt about the file, and else a path. It keeps its
    /// words, its heading, and whether it has `.md` and `./`. `None` means that it reads so already.
    pub fn retarget(
        &self,
        document: &Document,
        link: &Link,
        dir: &str,
        form: LinkForm,
        to: &RelPath,
    ) -> Option<Splice> {
        let is_markdown = link.kind() == LinkKind::Markdown;
        let mut target = self.spelled(link, dir, form, to);
        if !self.leads_to(dir, link.kind(), &target, form, to) {
            let path = if is_markdown { LinkForm::Relative } else { LinkForm::FullPath };
            target = self.spelled(link, dir, path, to);
            if !self.leads_to(dir, link.kind(), &target, path, to) {
                target = self.spelled(link, dir, LinkForm::MemoryRoot, to);
            }
        }
        if target == link.target() {
            return None;
        }
        if is_markdown {
            target = link.written_path(&target);
            // Between angle brackets a space may stay a space.
            if document.as_str()[..link.target_span().start].ends_with('<') {
                target = target.replace("%20", " ");
            }
        }
        Some(Splice::new(link.target_span(), target))
    }

    /// The target that names `to` in one form, in the manner of `link`.
    fn spelled(&self, link: &Link, dir: &str, form: LinkForm, to: &RelPath) -> String {
        let path = match form {
            LinkForm::Name | LinkForm::FileName => to.file_name().to_owned(),
            LinkForm::Tail => {
                let parts: Vec<&str> = to.as_str().split('/').collect();
                let kept = link.target().split('/').count();
                parts[parts.len().saturating_sub(kept)..].join("/")
            }
            LinkForm::Relative => {
                let path = to.relative_to(dir);
                // Without its dots a wikilink would become a name.
                let wants_dot = link.target().starts_with("./")
                    || link.kind() != LinkKind::Markdown && is_dotted(link.target());
                if wants_dot && !is_dotted(&path) { format!("./{path}") } else { path }
            }
            LinkForm::FullPath => to.to_string(),
            LinkForm::MemoryRoot => format!("/{to}"),
            LinkForm::ProjectRoot => match self.memory_dir() {
                Some(memory_dir) => format!("/{memory_dir}/{to}"),
                None => format!("/{to}"),
            },
        };
        // A markdown link needs its ending wherever no file is looked for by name.
        let needs_ending = link.kind() == LinkKind::Markdown && !self.layout.is_plain();
        if link.names_markdown() || needs_ending { path } else { without_md(&path).to_owned() }
    }

    fn leads_to(
        &self,
        dir: &str,
        kind: LinkKind,
        target: &str,
        form: LinkForm,
        to: &RelPath,
    ) -> bool {
        let found = self.matches(dir, kind, target);
        // Other tools break a tie between names in other ways.
        let is_name = matches!(form, LinkForm::Name | LinkForm::FileName | LinkForm::Tail);
        found.first().is_some_and(|file| file.path() == to) && !(is_name && found.len() > 1)
    }

    fn matches(&self, dir: &str, kind: LinkKind, target: &str) -> Vec<&'a File> {
        if kind != LinkKind::Markdown {
            return self.files_named(dir, target);
        }
        match self.at_target(dir, target) {
            Some(file) => vec![file],
            None if self.layout.is_plain() && !self.is_folder(dir, target) => {
                nearest_first(dir, self.by_tail(dir, target))
            }
            None => Vec::new(),
        }
    }

    /// The file at the path `target`, which starts in the folder `dir` or with a slash.
    fn at_target(&self, dir: &str, target: &str) -> Option<&'a File> {
        let Some(from_root) = target.strip_prefix('/') else {
            return self.file_at(RelPath::resolve(dir, target)?.as_str());
        };
        let paths = [self.in_project_root(target), RelPath::new(from_root).ok()];
        paths.into_iter().flatten().find_map(|path| self.file_at(path.as_str()))
    }

    /// The files at the path `target`: from the folder `dir`, and then from the root.
    fn by_path(&self, dir: &str, target: &str) -> impl Iterator<Item = &'a File> {
        [dir, ""].into_iter().filter_map(move |dir| self.at_target(dir, target))
    }

    /// The files whose path ends in `target`, ignoring case. Dots or a slash tie it to one place.
    fn by_tail(&self, dir: &str, target: &str) -> Vec<&'a File> {
        let mut found = self.names.with_file_name(self.files, target);
        let place = match target.strip_prefix('/') {
            Some(from_root) => RelPath::new(from_root).ok(),
            None if is_dotted(target) => RelPath::resolve(dir, target),
            None => {
                found.retain(|file| ends_in(file.path(), target));
                return found;
            }
        };
        found.retain(|file| place.as_ref().is_some_and(|place| is_alike(place, file.path())));
        found
    }

    fn is_folder(&self, dir: &str, target: &str) -> bool {
        let Some(path) = RelPath::resolve(dir, target) else { return false };
        let prefix = format!("{path}/");
        let next = self.files.partition_point(|file| file.path().as_str() < prefix.as_str());
        self.files.get(next).is_some_and(|file| file.path().as_str().starts_with(&prefix))
    }

    /// The path in the memory that `target` names from the project's root, if it leads inside.
    fn in_project_root(&self, target: &str) -> Option<RelPath> {
        let in_project = RelPath::new(target.strip_prefix('/')?).ok()?;
        RelPath::new(in_project.inside(self.memory_dir()?.as_str())?).ok()
    }

    /// The memory's folder in the project. A plain folder has no project.
    fn memory_dir(&self) -> Option<RelPath> {
        if self.layout.is_plain() {
            return None;
        }
        RelPath::new(self.layout.config().memory_dir()).ok()
    }
}

fn nearest_first<'a>(dir: &str, mut files: Vec<&'a File>) -> Vec<&'a File> {
    files.sort_by_key(|file| {
        let path = file.path();
        (path.dir() != dir, path.depth() > 0, path.inside(dir).is_none())
    });
    files
}

fn is_dotted(target: &str) -> bool {
    target.starts_with("./") || target.starts_with("../")
}

fn is_alike(a: &RelPath, b: &RelPath) -> bool {
    name_key(a.as_str()) == name_key(b.as_str())
}

/// Whether the last parts of `path` are `tail`.
fn ends_in(path: &RelPath, tail: &str) -> bool {
    match name_key(path.as_str()).strip_suffix(&name_key(tail)) {
        Some(above) => above.is_empty() || above.ends_with('/'),
        None => false,
    }
}

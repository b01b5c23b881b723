//! Whether the path in a markdown link or a pointer can be opened.

use floppy_model::{Link, RelPath};

use crate::{Code, Context};

/// What is at the end of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Destination {
    /// A file of the memory or of the project.
    Found,
    /// Nothing, at this path in the memory.
    MissingInside(RelPath),
    /// Nothing, outside the memory or after a leading slash.
    MissingOutside,
    /// It lies outside what was gathered.
    Unknown,
}

pub(super) fn destination(context: &Context, from: &RelPath, link: &Link) -> Destination {
    let memory = context.memory();
    if let Some(path) = memory.resolver().named_path(from.dir(), link) {
        return match memory.file(path.as_str()) {
            Some(_) => Destination::Found,
            None => Destination::MissingInside(path),
        };
    }
    let exists = match link.target().strip_prefix('/') {
        Some(from_root) => exists_from_root(context, from_root),
        None => context.is_in_project(from, link),
    };
    match exists {
        Some(true) => Destination::Found,
        Some(false) => Destination::MissingOutside,
        None => Destination::Unknown,
    }
}

/// Whether there is a file for a path that came after a slash, and that the memory does not have.
fn exists_from_root(context: &Context, path: &str) -> Option<bool> {
    let path = RelPath::new(path).ok()?;
    if matches!(context.code(&path), Code::Content(_)) {
        return Some(true);
    }
    let Some((top, _)) = path.as_str().split_once('/') else { return Some(false) };
    // A path such as `/home/me/plan.md` starts at the root of a disk, which is not looked at.
    let is_in_memory =
        context.memory().files().iter().any(|file| file.path().inside(top).is_some());
    let is_beside_code = context.code(&path) == Code::Gone
        && RelPath::new(top).is_ok_and(|top| context.code(&top) != Code::Gone);
    if is_in_memory || is_beside_code { Some(false) } else { None }
}

/// Whether a link starts at a root, or stands in HTML or in frontmatter.
///
/// Tools read these in different ways, so a dead one is only a warning, and no fix removes it.
pub(super) fn is_uncertain(link: &Link) -> bool {
    link.target().starts_with('/') || link.is_html() || link.is_in_frontmatter()
}

//! The one note that a dead link can only have meant.

use floppy_model::{Document, Link, LinkKind, NoteType, Splice};

use crate::Context;

/// The repair for a dead `link`, if one note replaced its target or has its file name.
pub(super) fn retarget(context: &Context, document: &Document, link: &Link) -> Option<Splice> {
    let (memory, from) = (context.memory(), document.path());
    let is_path = link.kind() == LinkKind::Markdown;
    // A path that leaves the memory, or names a project file, is about something else.
    if link.path_from(from).is_none() || is_path && context.is_in_project(from, link) == Some(true)
    {
        return None;
    }
    let name = link.target().rsplit('/').next()?;
    let prefixed = || {
        NoteType::NAMES
            .iter()
            .flat_map(|kind| memory.candidates("", &format!("{kind}_{name}")))
            .collect()
    };
    let searches: [&dyn Fn() -> Vec<_>; 3] =
        [&|| memory.heirs(name), &|| memory.candidates("", name), &prefixed];
    let [note] = searches.iter().map(|search| search()).find(|found| !found.is_empty())?[..] else {
        return None;
    };
    let here = memory.layout().scope(from);
    if note.path() == from
        || note.scope().is_private() && !here.is_private()
        || is_path && here.is_corpus() && !note.scope().is_corpus()
    {
        return None;
    }
    let target = if is_path {
        Link::destination(&note.path().relative_to(from.dir()))
    } else {
        note.slug().to_owned()
    };
    Some(Splice::new(link.target_span(), target))
}

//! From what a person typed to the file that they meant.

use std::path::Path;

use floppy_model::{Document, File, INDEX_FILE, Memory, Note, RelPath};
use floppy_repo::Site;
use floppy_text::nearest;

use crate::{Failure, FailureKind};

/// The text file that `name` stands for: a slug or a path, a half's index, or a note that was replaced.
pub(crate) fn document<'a>(
    site: &Site,
    memory: &'a Memory,
    name: &str,
) -> Result<&'a Document, Failure> {
    let index = || memory.file(RelPath::resolve(name, INDEX_FILE)?.as_str());
    let heir = || memory.file(memory.heirs(name).first()?.path().as_str());
    readable(
        file(site, memory, name)?
            .or_else(index)
            .or_else(heir)
            .ok_or_else(|| unknown(memory, name))?,
    )
}

/// The note that `name` stands for, or that has taken its place.
pub(crate) fn note<'a>(site: &Site, memory: &'a Memory, name: &str) -> Result<&'a Note, Failure> {
    let path = document(site, memory, name)?.path();
    memory.note(path.as_str()).ok_or_else(|| {
        Failure::usage(format!("`{path}` is not a note"), "name a note by its slug or path")
    })
}

/// The note that `name` stands for. A former slug is refused, so that a write never lands on its heir.
pub(crate) fn living<'a>(site: &Site, memory: &'a Memory, name: &str) -> Result<&'a Note, Failure> {
    let note = note(site, memory, name)?;
    if file(site, memory, name)?.is_none() {
        return Err(Failure::not_found(
            format!("`{name}` was replaced by `{}`", note.slug()),
            "name that note, if you mean it",
        ));
    }
    Ok(note)
}

/// The project's file or folder that `name` leads to, from the working directory or the project's top.
pub(crate) fn project_file(site: &Site, name: &str) -> Option<RelPath> {
    let root = site.project().root();
    let found = [&site.environment().cwd, root]
        .map(|base| base.join(name))
        .into_iter()
        .find(|path| path.exists())?;
    RelPath::below(root, &floppy_repo::real_path(&found))
}

fn file<'a>(site: &Site, memory: &'a Memory, name: &str) -> Result<Option<&'a File>, Failure> {
    let in_memory = |path: &str| memory.file(RelPath::new(path).ok()?.as_str());
    let from = |base: &Path| memory.file(site.locate(&base.join(name)).in_memory()?.as_str());
    let by_path = in_memory(name)
        .or_else(|| from(&site.environment().cwd))
        .or_else(|| from(site.project().root()));
    if by_path.is_some() {
        return Ok(by_path);
    }
    // What floppy prints as a slug must lead back to its note, even if another note is so named.
    let by_slug: Vec<&File> = memory
        .files()
        .iter()
        .filter(|file| file.path().is_markdown() && file.path().stem() == name)
        .collect();
    let by_name = || {
        floppy_edit::find_titled(memory, name)
            .iter()
            .filter_map(|note| memory.file(note.path().as_str()))
            .collect()
    };
    let mut found: Vec<&File> = if by_slug.is_empty() { by_name() } else { by_slug };
    let holds_here = |file: &&File| memory.layout().scope(file.path()).holds_at(&site.place());
    if found.iter().any(holds_here) {
        found.retain(holds_here);
    }
    if found.len() > 1 {
        let paths: Vec<&str> = found.iter().take(8).map(|file| file.path().as_str()).collect();
        return Err(Failure::usage(
            format!("`{name}` could mean {}", paths.join(", ")),
            "name it by its path",
        ));
    }
    Ok(found.pop())
}

fn readable(file: &File) -> Result<&Document, Failure> {
    file.document().ok_or_else(|| {
        let reason =
            file.unreadable().map_or("it is not a markdown file".to_owned(), ToString::to_string);
        Failure::new(
            FailureKind::Io,
            format!("cannot read `{}`: {reason}", file.path()),
            "`floppy lint` says how to mend it",
        )
    })
}

fn unknown(memory: &Memory, name: &str) -> Failure {
    let wanted = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".md");
    let hint = match nearest(wanted, memory.notes().map(|note| note.slug()), 3).join("`, `") {
        none if none.is_empty() => "`floppy search WORDS` finds notes by what they say".to_owned(),
        names => format!("did you mean `{names}`?"),
    };
    Failure::not_found(format!("no note is named `{name}`"), hint)
}

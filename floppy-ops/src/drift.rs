//! Reads the code that notes cite.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Read};

use floppy_lint::Code;
use floppy_model::{Citation, Drift, Memory, RelPath, Scope, Subject};
use floppy_repo::{Origin, Project, Site, real_path};

use crate::{Failure, find};

const CODE_BYTES_MAX: u64 = 64 << 20;

/// Whether the project has a file or a folder, which a sparse checkout may have left out.
pub(crate) fn exists(project: &Project, path: &RelPath) -> bool {
    project.root().join(path.as_str()).symlink_metadata().is_ok() || project.leaves_out(path)
}

/// A file of the project. One that a symlink takes elsewhere, or that is not checked out, is not read.
pub(crate) fn read(project: &Project, path: &RelPath) -> Code {
    let root = project.root();
    let file = root.join(path.as_str());
    let is_inside = || {
        RelPath::below(root, &real_path(&file)).is_some_and(|real| real.inside(".git").is_none())
    };
    let mut content = Vec::new();
    match file.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            if project.leaves_out(path) {
                Code::Unknown
            } else {
                Code::Gone
            }
        }
        Ok(metadata) if metadata.is_file() && metadata.len() <= CODE_BYTES_MAX && is_inside() => {
            std::fs::File::open(&file)
                .and_then(|mut file| file.read_to_end(&mut content))
                .map_or(Code::Unknown, |_| Code::Content(content))
        }
        _ => Code::Unknown,
    }
}

/// Whether the citations of a note in `scope` are about the project around `site`.
pub(crate) fn applies(site: &Site, scope: &Scope) -> bool {
    scope.subject == Subject::Project && (site.origin() != Origin::Folder || !site.is_external())
}

/// One phrase for each of `citations` whose code has changed or gone.
pub(crate) fn cautions(site: &Site, scope: &Scope, citations: &[Citation]) -> Vec<String> {
    let caution = |cited: &Citation| match read(site.project(), cited.path()).drift(cited)? {
        Drift::Changed => Some(format!("{} has changed since it was cited", cited.place())),
        Drift::Gone => Some(format!("the cited file {} is gone", cited.path())),
        _ => None,
    };
    citations.iter().filter(|_| applies(site, scope)).filter_map(caution).collect()
}

/// The notes whose cited code has changed or gone.
pub(crate) fn drifted(site: &Site, memory: &Memory) -> BTreeSet<RelPath> {
    let notes =
        memory.notes().filter(|note| !cautions(site, note.scope(), &note.citations()).is_empty());
    notes.map(|note| note.path().clone()).collect()
}

/// `PATH[:LINES]` as it was typed, with the fingerprint that the code has now.
pub(crate) fn pin(site: &Site, typed: &str) -> Result<Citation, Failure> {
    let hint = "give a file of the project, as in `--cite src/db.rs:10-24`";
    // Only the last part can be lines, and the rest may be absolute or start from the working directory.
    let name_start = typed.rfind(std::path::is_separator).map_or(0, |at| at + 1);
    let last: Citation =
        typed[name_start..].parse().map_err(|error| Failure::usage(error, hint))?;
    let name = format!("{}{}", &typed[..name_start], last.path());
    let missing =
        || Failure::usage(format!("`{name}` is not a file of this project that can be read"), hint);
    let path = find::project_file(site, &name).ok_or_else(missing)?;
    let Code::Content(content) = read(site.project(), &path) else { return Err(missing()) };
    Citation::new(path, last.lines()).pinned(&content).map_err(|error| Failure::usage(error, hint))
}

/// A note's `old` citations with `new` ones, each of which takes the place of those that it overlaps.
pub(crate) fn joined(old: &[&str], new: &[String], dropped: &[String]) -> Vec<String> {
    let overlaps = |a: &Citation, b: &Citation| {
        a.path() == b.path()
            && a.lines()
                .zip(b.lines())
                .is_none_or(|(a, b)| a.start() <= b.end() && b.start() <= a.end())
    };
    let leaving: Vec<Citation> =
        new.iter().chain(dropped).filter_map(|item| item.parse().ok()).collect();
    let stays = |item: &&&str| match item.parse::<Citation>() {
        Ok(cited) => !leaving.iter().any(|other| overlaps(&cited, other)),
        Err(_) => !dropped.iter().any(|other| other == **item),
    };
    old.iter().filter(stays).map(|item| (*item).to_owned()).chain(new.iter().cloned()).collect()
}

//! Reads a source, and finds the files that it links to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use floppy_import::{Format, LinkedFile, Source};
use floppy_model::RelPath;
use floppy_repo::{Site, Workspace, real_path};

use crate::{Failure, Session, review_file};

/// A larger attachment is not worth its place in every clone.
const ATTACHMENT_BYTES_MAX: u64 = 5 << 20;

/// Where a tool keeps its memories, if it has one place for them.
pub(super) fn usual_place(session: &Session, site: &Site, format: Format) -> Option<PathBuf> {
    let codex = &session.environment().codex_dir;
    let places = match format {
        Format::Codex => vec![codex.join("memories"), codex.join("memories_v2")],
        Format::Serena => vec![site.project().root().join(".serena/memories")],
        _ => return None,
    };
    places.iter().find(|place| place.is_dir()).or(places.first()).map(|place| real_path(place))
}

/// The folder or file at `path`, as far as it is about this project.
pub(super) fn read(
    session: &Session,
    site: &Site,
    path: &Path,
    format: Option<Format>,
) -> Result<Source, Failure> {
    let origin = path.to_string_lossy();
    if path.starts_with(site.dir()) {
        let message = format!("{origin} is part of the memory itself");
        return Err(Failure::usage(message, "name another folder"));
    }
    if path.is_dir() {
        return read_folder(session, site, path, format);
    }
    let text = review_file::read(session, path)?;
    if let Ok(name) = RelPath::new(&path.file_name().unwrap_or_default().to_string_lossy())
        && is_note_file(&name)
    {
        return Ok(Source::of_folder(&origin, [(name, Ok(text.to_bytes()))], format));
    }
    Source::of_json(&origin, text.as_str(), format)
        .map_err(|error| unusable(path, &error.to_string()).caused_by(error))
}

fn read_folder(
    session: &Session,
    site: &Site,
    dir: &Path,
    format: Option<Format>,
) -> Result<Source, Failure> {
    if format.is_some_and(Format::is_loose) {
        return Err(unusable(dir, "that format is one file, and this is a folder"));
    }
    let folder = Workspace::new(Site::folder(session.environment(), dir)?);
    let listing = folder.listing();
    let mut files = Vec::new();
    for entry in listing.entries() {
        if !dir.join(entry.path().as_str()).starts_with(site.dir()) {
            let bytes = if is_note_file(entry.path()) { entry.bytes() } else { Ok(Vec::new()) };
            files.push((entry.path().clone(), bytes));
        }
    }
    // The summary lists the files of other formats as skipped.
    let mut passed_over = listing.passed_over().clone();
    passed_over.other_formats.clear();
    for line in passed_over.to_string().lines() {
        session.notice(line);
    }
    for claim in folder.site().untrusted() {
        let notice =
            format!("a symlink in the source leads out of it, to {claim}, which was not read");
        session.notice(notice);
    }
    if !files.iter().any(|(path, _)| is_note_file(path)) {
        let message = format!("{} has no .md or .mdc file", dir.display());
        let hint = "name the folder that holds the notes, or a JSON file itself";
        return Err(Failure::not_found(message, hint));
    }
    let project = site.project();
    let roots = [project.root(), project.main_root()].map(Path::to_string_lossy);
    Ok(Source::of_folder(&dir.to_string_lossy(), files, format)
        .for_project(&[&roots[0], &roots[1]]))
}

fn is_note_file(path: &RelPath) -> bool {
    path.is_markdown() || path.as_str().ends_with(".mdc")
}

fn unusable(source: &Path, reason: &str) -> Failure {
    let hint = format!("the formats are {}", Format::NAMES.join(", "));
    Failure::usage(format!("cannot import {}: {reason}", source.display()), hint)
}

/// The files that the links of the source at `path` name, as far as they are in the project or in the source.
pub(super) fn linked_files(
    site: &Site,
    source: &Source,
    path: &Path,
) -> BTreeMap<String, LinkedFile> {
    let dir = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let root = site.project().root();
    let in_project =
        |file: PathBuf| RelPath::below(root, &real_path(&file)).filter(|_| file.exists());
    let mut files = BTreeMap::new();
    for name in source.linked_files() {
        // Only a file that the source's own listing has is read: no hidden or ignored one.
        let is_listed = source.skipped().iter().any(|skipped| skipped.source == name);
        let found = if let Some(path) = in_project(dir.join(&name)) {
            Some(LinkedFile::InProject(path))
        } else if is_listed {
            attachment(&dir.join(&name)).map(LinkedFile::Attachment)
        } else {
            // An agent whose memory lies elsewhere names a file from the project's top.
            in_project(root.join(name.trim_start_matches("../").trim_start_matches('/')))
                .map(LinkedFile::InProject)
        };
        files.extend(found.map(|found| (name, found)));
    }
    files
}

/// The bytes of a file that may be copied into the memory.
fn attachment(path: &Path) -> Option<Vec<u8>> {
    let kind = path.symlink_metadata().ok()?;
    if !kind.is_file() || kind.len() > ATTACHMENT_BYTES_MAX {
        return None;
    }
    let bytes = std::fs::read(path).ok()?;
    floppy_text::find_secrets(&String::from_utf8_lossy(&bytes)).is_empty().then_some(bytes)
}

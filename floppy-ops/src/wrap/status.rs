//! What a commit must not do to the project's status file.

use floppy_model::{ChangeKind, Location, Text};
use floppy_repo::{Past, Site, StatusFile};

use super::Refusal;
use super::selection::{Selection, listed_name};

pub(super) fn status_text<'p>(past: &'p Past, location: &Location) -> Option<&'p Text> {
    match location.in_memory() {
        Some(path) => Some(past.memory.document(path.as_str())?.text()),
        None => past.statuses.iter().find(|(known, _)| known == location).map(|(_, text)| text),
    }
}

/// A journal without the status file, and rows that the status file has lost in its `new` text.
pub(super) fn status_faults(
    site: &Site,
    committed: &Past,
    selection: &Selection,
    new: Option<&Text>,
) -> Vec<Refusal> {
    let Some(location) = site.status_location(StatusFile::Project) else { return Vec::new() };
    let name = listed_name(site, &location);
    if selection.chosen().all(|file| file.change.location != location) {
        let dir = name.rsplit_once('/').map_or("", |(dir, _)| dir);
        let journal = selection.chosen().map(|file| &file.change).find(|change| {
            change.kind != ChangeKind::Delete
                && change.path.dir() == dir
                && change.path.as_str().ends_with("_status.md")
        });
        let fault = |journal: &floppy_repo::Uncommitted| {
            Refusal::new(
                "journal",
                format!("{} is listed without {name}", journal.path),
                "bring the status file up to date, and list it too",
            )
        };
        return Vec::from_iter(journal.map(fault));
    }
    let [old, new] =
        [status_text(committed, &location), new].map(|text| text.map_or("", Text::as_str));
    let lost = floppy_edit::status::lost_rows(old, new, &site.config().regress_marks());
    let remedy =
        "put it back with its new value; `statuses_regress_marks` narrows which rows are protected";
    lost.iter()
        .map(|row| {
            Refusal::new("lost-row", format!("{name} has lost its table row `{row}`"), remedy)
        })
        .collect()
}

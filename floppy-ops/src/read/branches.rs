//! What `start` and `status` say about branches.

use std::collections::BTreeMap;

use floppy_model::{clip, count};
use floppy_repo::{BranchNote, Site, Whence};
use floppy_report::Section;

/// The status file of the branch that is checked out, if it has one.
pub(super) fn own_status(site: &Site) -> Option<Section> {
    let location = site.own_branch_status()?;
    let text = site.read(&location).ok()??;
    let mut title = format!("Branch status ({location})");
    if site.is_own_status_merged().unwrap_or(false) {
        title += ", already merged, so it may be out of date";
    }
    Some(Section::new("branch-status", &title, text.as_str(), "floppy now --branch"))
}

/// The offer to clear the statuses of the branches that are merged or gone.
pub(super) fn finished_notice(site: &Site) -> Option<String> {
    let finished = match site.finished_statuses() {
        Ok(finished) => finished,
        Err(error) => return Some(format!("the branches' statuses were not checked: {error}")),
    };
    let mut names = Vec::new();
    for status in &finished {
        names.push(format!(
            "{} ({})",
            status.branch,
            if status.is_merged { "merged" } else { "gone" }
        ));
    }
    (!finished.is_empty()).then(|| {
        format!(
            "{} of finished branches: {}; save what lasts, and run `floppy now clear`",
            count(finished.len(), "status file"),
            clip(&names.join(", "), 240)
        )
    })
}

/// For each branch that is not merged, the notes that would go if it were deleted.
pub(super) fn unmerged_notes(site: &Site) -> Vec<String> {
    const BRANCHES_MAX: usize = 12;
    let notes = match site.unmerged_notes() {
        Ok(Some(notes)) => notes,
        Ok(None) => {
            return vec!["not checked: name the `default_branch` in .floppy/config".to_owned()];
        }
        // Notes that are in no repository are on no branch.
        Err(floppy_repo::Error::NotARepository(_)) => return Vec::new(),
        Err(error) => return vec![format!("not checked: {error}")],
    };
    let mut by_place: BTreeMap<&[Whence], Vec<&str>> = BTreeMap::new();
    for BranchNote { note, whence, .. } in &notes {
        by_place.entry(whence).or_default().push(note.slug());
    }
    let mut lines = Vec::new();
    for (whence, slugs) in by_place.iter().take(BRANCHES_MAX) {
        let branches: Vec<String> = whence.iter().map(ToString::to_string).collect();
        lines.push(format!(
            "{} on {}: {}",
            count(slugs.len(), "note"),
            clip(&branches.join(", "), 120),
            clip(&slugs.join(", "), 240)
        ));
    }
    let rest: usize = by_place.values().skip(BRANCHES_MAX).map(Vec::len).sum();
    if rest > 0 {
        lines.push(format!(
            "{} on other branches: `floppy search --branches WORDS`",
            count(rest, "note")
        ));
    }
    if !lines.is_empty() {
        lines.push("To keep one without its branch, run `floppy add NOTE --from BRANCH` on the default branch.".to_owned());
    }
    lines
}

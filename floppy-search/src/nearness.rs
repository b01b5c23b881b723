//! How much a note is about the folder that the reader works in.

use floppy_model::{Note, RelPath, TriggerKind, dir_and_parents};

/// From 0 to 1: how much of the way down to `dir` the note's closest sign of a place goes.
///
/// The signs are the files that it cites, its globs, its half, its tags and the paths in its text.
pub(crate) fn nearness(note: &Note, dir: &RelPath) -> f64 {
    let citations = note.citations();
    let mut paths = note.trigger_texts(TriggerKind::Path);
    paths.extend(citations.iter().map(|citation| citation.path().as_str()));
    let mut names = note.tags();
    names.extend(note.path().dir().split('/'));

    let is_about = |folder: &&str| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        let is_inside = |path: &&str| {
            dir_and_parents(path.trim_start_matches(['.', '/'])).any(|it| it == *folder)
        };
        let written =
            if folder.contains('/') { (*folder).to_owned() } else { format!("{folder}/") };
        paths.iter().any(is_inside)
            || names.iter().any(|other| other.eq_ignore_ascii_case(name))
            || has_path(note.as_str(), &written)
    };
    let closest = dir_and_parents(dir.as_str()).filter(|it| !it.is_empty()).find(is_about);
    closest.map_or(0.0, |folder| folder.split('/').count() as f64 / (dir.depth() + 1) as f64)
}

/// Whether `text` has `path`, and not just a longer name that starts or ends like it.
fn has_path(text: &str, path: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    text.match_indices(path).any(|(start, _)| {
        let goes_on = !path.ends_with('/') && text[start + path.len()..].starts_with(is_in_name);
        !goes_on && !text[..start].ends_with(is_in_name)
    })
}

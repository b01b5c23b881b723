//! Refuses a filter by a half that does not exist, whose empty result would read as "nothing is known".

use std::collections::BTreeSet;

use floppy_model::{Layout, RelPath, dir_and_parents};

use crate::Failure;

/// Fails unless one of `files` is in the half or group `name`, and then names those that there are.
///
/// `noun` is what the command looks at, such as `project note`.
pub(crate) fn require_half<'a>(
    layout: &Layout,
    files: impl Iterator<Item = &'a RelPath>,
    name: &str,
    noun: &str,
) -> Result<(), Failure> {
    const NAMED: usize = 30;
    let wanted = name.trim_matches('/');
    let mut halves = BTreeSet::new();
    let mut groups = BTreeSet::new();
    for path in files.filter(|path| path.is_markdown()) {
        let half = layout.half(path);
        if half == Some(wanted) || path.inside(wanted).is_some() {
            return Ok(());
        }
        if let Some(half) = half {
            halves.insert(half);
            groups.extend(dir_and_parents(path.dir()).filter(|dir| dir.contains('/')));
        }
    }
    let known: Vec<&str> = halves.into_iter().chain(groups).collect();
    let hint = match known.len() {
        0 => "leave it out, since there are no notes to choose from".to_owned(),
        1..=NAMED => format!("use one of {}, or leave it out", known.join(", ")),
        all => format!("use one of {} and {} more", known[..NAMED].join(", "), all - NAMED),
    };
    Err(Failure::not_found(format!("no {noun} is in a half named `{name}`"), hint))
}

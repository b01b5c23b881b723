//! Wording that several rules share.

use floppy_model::{Thousands, clip, count, one_line};
use floppy_text::{mask_secrets, nearest};

use crate::Report;

pub(super) const NO_DATE: &str = "today's date was not given";

/// A user's text in backticks, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    // Mask first: half a secret no longer looks like one.
    format!("`{}`", clip(&one_line(&mask_secrets(text)), 80))
}

/// The first ten names, and how many more there are.
pub(super) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const NAMED: usize = 10;
    let more = names.len().saturating_sub(NAMED);
    let list = names.take(NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {} more", Thousands(more)) }
}

/// The name that `wanted` most resembles.
///
/// Each guess reads every name, so a report with many findings stops guessing.
pub(super) fn guess<'a>(
    report: &Report,
    wanted: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    const GUESSES_MAX: usize = 25;
    (report.len() < GUESSES_MAX).then(|| nearest(wanted, names, 1).pop())?
}

/// Says how many links could not be followed out of the folder.
pub(super) fn report_unfollowed(report: &mut Report, number: usize, noun: &str) {
    if number > 0 {
        report.unchecked(format!("{} to files outside the folder", count(number, noun)));
    }
}

//! `view`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use floppy_model::{RelPath, Role, Text, dir_and_parents};
use floppy_repo::Browser;

use super::contract::{ContractError, LINES_MAX};
use super::{lines, path};
use crate::{Failure, Session};

/// The model has been told that a view is cut here, and that `view_range` gives the rest.
const CHARS_MAX: usize = 16_000;

/// A folder's listing, or a file's lines. Viewing a note counts as a read.
pub(super) fn view(session: &Session, written: &str, range: &[i64]) -> Result<String, Failure> {
    let site = session.site()?;
    let browser = site.browser()?;
    match path::resolve(&browser, written)? {
        None => folder(&browser, written, ""),
        Some(dir) if browser.is_folder(dir.as_str()) => folder(&browser, written, dir.as_str()),
        Some(path) if browser.is_file(path.as_str()) => {
            let shown = file(written, &read_text(&browser, &path)?, range)?;
            if site.layout().role(&path) == Role::Note {
                session.log_heat(site, &[path.stem()]);
            }
            Ok(shown)
        }
        Some(_) => Err(ContractError::NothingToView(written.to_owned()).into()),
    }
}

pub(super) fn read_text(browser: &Browser, file: &RelPath) -> Result<Text, Failure> {
    Text::decode(browser.bytes(file)?).map_err(|reason| {
        let message = format!("{} cannot be read as text: {reason}", path::shown(file));
        Failure::refused(message, "this tool shows and edits only text").caused_by(reason)
    })
}

fn file(written: &str, text: &Text, range: &[i64]) -> Result<String, Failure> {
    let count = text.as_str().lines().count();
    if count > LINES_MAX {
        return Err(ContractError::TooManyLines(written.to_owned()).into());
    }
    let Some(range) = line_range(range, count) else {
        return Err(Failure::usage(
            format!("`view_range` is {range:?}, and the last line of {written} is {count}"),
            "give [FROM, TO], counting from 1; a TO of -1 is the end",
        ));
    };
    let first = *range.start();
    let mut lines = lines::numbered(text.as_str(), range);
    let fitting = fitting(&lines);
    if fitting < lines.len() {
        lines.truncate(fitting);
        let next = first + fitting;
        lines.push(format!(
            "[Cut: the file has {count} lines. Go on with view_range [{next}, -1].]"
        ));
    }
    lines.insert(0, format!("Here's the content of {written} with line numbers:"));
    Ok(lines.join("\n"))
}

/// The lines that `view_range` asks for, in a file of `count` lines. It may end past the last.
fn line_range(range: &[i64], count: usize) -> Option<RangeInclusive<usize>> {
    let (from, to) = match *range {
        [] => (1, -1),
        [from, to] => (from, to),
        _ => return None,
    };
    let from = usize::try_from(from).ok()?.max(1);
    let to = if to == -1 { usize::MAX } else { usize::try_from(to).ok()? };
    (from <= to && from <= count.max(1)).then_some(from..=to)
}

fn folder(browser: &Browser, written: &str, dir: &str) -> Result<String, Failure> {
    let below = browser.below(dir, &["node_modules"])?;
    // A folder's size is that of all the files below it.
    let mut folders: BTreeMap<&str, u64> =
        below.folders.iter().map(|folder| (folder.as_str(), 0)).collect();
    for (file, bytes) in &below.files {
        for above in dir_and_parents(file.dir()) {
            folders.entry(above).and_modify(|sum| *sum += bytes);
        }
    }
    let files = below.files.iter().map(|(file, bytes)| (file.as_str(), "", *bytes));
    let mut entries = BTreeMap::new();
    for (path, slash, bytes) in files.chain(folders.iter().map(|(path, sum)| (*path, "/", *sum))) {
        let inside = path[dir.len()..].trim_start_matches('/');
        entries.insert(Vec::from_iter(inside.split('/')), (slash, bytes));
    }
    let top = written.trim_end_matches('/');
    let listed = |depth: usize| -> Vec<String> {
        let shown = entries.iter().filter(|(parts, _)| parts.len() <= depth);
        shown
            .map(|(parts, (slash, bytes))| {
                format!("{}\t{top}/{}{slash}", size(*bytes), parts.join("/"))
            })
            .collect()
    };

    let mut lines = listed(2);
    let all = lines.len();
    if fitting(&lines) < all {
        // A large first folder must not hide its siblings.
        lines = listed(1);
        lines.truncate(fitting(&lines));
        let left_out = all - lines.len();
        lines.push(format!("[Cut: {left_out} more entries. View a folder or an index for them.]"));
    }
    let total = below.files.iter().map(|(_, bytes)| bytes).sum();
    let heading = format!(
        "Here're the files and directories up to 2 levels deep in {written}, excluding hidden items and node_modules:\n{}\t{written}",
        size(total)
    );
    lines.insert(0, heading);
    Ok(lines.join("\n"))
}

/// How many of the first lines fit in a view. One always does, or a long line could never be read.
fn fitting(lines: &[String]) -> usize {
    let mut chars = 0;
    for (number, line) in lines.iter().enumerate() {
        chars += line.chars().count() + 1;
        if chars > CHARS_MAX && number > 0 {
            return number;
        }
    }
    lines.len()
}

/// A size such as `12B`, `4K` or `5.5M`.
fn size(bytes: u64) -> String {
    let units = [(1 << 30, 'G'), (1 << 20, 'M'), (1 << 10, 'K')];
    let (unit, letter) = units.into_iter().find(|(unit, _)| bytes >= *unit).unwrap_or((1, 'B'));
    let number = format!("{:.1}", bytes as f64 / unit as f64);
    format!("{}{letter}", number.strip_suffix(".0").unwrap_or(&number))
}

#[cfg(test)]
mod tests {
    use super::{file, line_range, size};

    #[test]
    fn a_range_may_overshoot_but_must_hold_a_line() {
        assert_eq!(line_range(&[2, 9], 3), Some(2..=9));
        assert_eq!(line_range(&[0, 1], 3), Some(1..=1));
        assert_eq!(line_range(&[1, -1], 0), Some(1..=usize::MAX));
        for range in [&[4, -1][..], &[3, 2], &[-2, -1], &[1, -2], &[1], &[1, 2, 3]] {
            assert_eq!(line_range(range, 3), None, "{range:?}");
        }
    }

    #[test]
    fn a_long_file_is_cut_at_a_line_and_says_where_to_go_on() {
        let text = format!("{}\n", "語".repeat(992)).repeat(40).into();
        assert!(
            file("p", &text, &[])
                .unwrap()
                .ends_with("語\n[Cut: the file has 40 lines. Go on with view_range [17, -1].]")
        );
        assert!(file("p", &text, &[17, -1]).unwrap().ends_with("[33, -1].]"));
        assert!(file("p", &text, &[33, -1]).unwrap().ends_with('語'));
    }

    #[test]
    fn a_million_lines_are_too_many() {
        let failure = file("p", &"\n".repeat(1_000_000).into(), &[1, 2]).unwrap_err();
        assert_eq!(failure.message, "File p exceeds maximum line limit of 999,999 lines.");
    }

    #[test]
    fn sizes_are_short() {
        assert_eq!([0, 1000, 4096, 5632, 3 << 20].map(size), ["0B", "1000B", "4K", "5.5K", "3M"]);
    }
}

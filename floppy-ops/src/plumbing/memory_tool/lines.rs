//! The contract's edits to a text, and its numbered lines.
//!
//! A model sees every line end as LF, so what it sends is given the line ends of the file.

use std::ops::RangeInclusive;

use floppy_model::Text;
use floppy_text::mask_secrets;

use super::contract::ContractError;

/// The lines in `range`, which counts from 1, each with its number.
///
/// The whole text is masked first, since a part of a secret is not recognised.
pub(super) fn numbered(text: &str, range: RangeInclusive<usize>) -> Vec<String> {
    let masked = mask_secrets(text);
    let lines = (1..).zip(masked.lines()).filter(|(number, _)| range.contains(number));
    lines.map(|(number, line)| format!("{number:>6}\t{line}")).collect()
}

/// `text` with its one `old` replaced, and the lines that `new` then takes up.
pub(super) fn replaced(
    path: &str,
    text: &Text,
    old: &str,
    new: &str,
) -> Result<(String, RangeInclusive<usize>), ContractError> {
    const LINES_NAMED: usize = 100;
    let content = text.as_str();
    // A file with mixed line ends may have the text only as it was sent.
    let spellings = [with_line_ends(text, old), old.to_owned()];
    let found =
        spellings.iter().find_map(|old| Some((old, content.find(old)?, content.rfind(old)?)));
    let Some((in_file, first, last)) = found else {
        return Err(ContractError::NoMatch { old: old.to_owned(), path: path.to_owned() });
    };
    // Comparing the first with the last also finds occurrences that overlap.
    if first != last {
        let starts = content.match_indices(in_file).map(|(start, _)| start).take(LINES_NAMED);
        let mut lines: Vec<String> =
            starts.chain([last]).map(|start| text.position(start).line.to_string()).collect();
        lines.dedup();
        return Err(ContractError::ManyMatches { old: old.to_owned(), lines: lines.join(", ") });
    }
    let line = text.position(first).line;
    let result = content.replacen(in_file, &with_line_ends(text, new), 1);
    Ok((result, line..=line + new.matches('\n').count()))
}

/// `text` with `addition` as whole lines after line number `line`. Line 0 is the top.
pub(super) fn inserted(text: &Text, line: i64, addition: &str) -> Result<String, ContractError> {
    let lines: Vec<&str> = text.as_str().split_inclusive('\n').collect();
    let parts = usize::try_from(line).ok().and_then(|line| lines.split_at_checked(line));
    let Some((before, after)) = parts else {
        return Err(ContractError::NoSuchLine { line, last: lines.len() });
    };
    let mut result = before.concat();
    if !result.is_empty() && !result.ends_with('\n') {
        result += text.newline();
    }
    result += &with_line_ends(text, addition);
    if !addition.ends_with('\n') {
        result += text.newline();
    }
    Ok(result + &after.concat())
}

fn with_line_ends(text: &Text, sent: &str) -> String {
    if text.newline() == "\n" { sent.to_owned() } else { text.with_newlines(sent) }
}

#[cfg(test)]
mod tests {
    use super::{ContractError, inserted, numbered, replaced};

    #[test]
    fn a_replacement_changes_only_its_text() {
        for (text, old, new, result, lines) in [
            ("a\nb\nc", "b", "x\ny", "a\nx\ny\nc", 2..=3),
            ("a\nb\n", "a\n", "", "b\n", 1..=1),
            ("a\r\nb\r\nc\r\n", "\nb\nc", "\nd", "a\r\nd\r\n", 1..=2),
            ("a\r\nb\nc\n", "b\nc", "d", "a\r\nd\n", 2..=2),
        ] {
            assert_eq!(replaced("p", &text.into(), old, new), Ok((result.to_owned(), lines)));
        }
    }

    #[test]
    fn a_text_that_occurs_twice_is_refused_even_if_the_two_overlap() {
        for (text, old, lines) in [("a a\nb\na", "a", "1, 3"), ("x\nx\nx\n", "x\nx", "1, 2")] {
            let error = ContractError::ManyMatches { old: old.to_owned(), lines: lines.to_owned() };
            assert_eq!(replaced("p", &text.into(), old, ""), Err(error));
        }
    }

    #[test]
    fn an_insertion_is_always_whole_lines() {
        for (text, line, addition, result) in [
            ("", 0, "x", "x\n"),
            ("a\nb\n", 0, "x\n", "x\na\nb\n"),
            ("a\nb", 1, "x\n\n", "a\nx\n\nb"),
            ("a\nb", 2, "x", "a\nb\nx\n"),
            ("a\r\nb\r\n", 1, "x\ny", "a\r\nx\r\ny\r\nb\r\n"),
        ] {
            assert_eq!(inserted(&text.into(), line, addition).unwrap(), result);
        }
        for line in [-1, 3] {
            let error = ContractError::NoSuchLine { line, last: 2 };
            assert_eq!(inserted(&"a\nb\n".into(), line, "x"), Err(error));
        }
    }

    #[test]
    fn lines_keep_their_numbers_in_a_range() {
        assert_eq!(numbered("a\r\n\r\nc\r\n", 2..=9), ["     2\t", "     3\tc"]);
    }
}

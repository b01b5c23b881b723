//! A description for a text that came without one.

use floppy_model::{BlockKind, Markdown, clip, plain_text};

use crate::route::unmarked;
use crate::rules::is_directive;

const CHARS_MAX: usize = 200;
/// Fewer words are a label, and stand for a text only if it has no more.
const WORDS_MIN: usize = 3;
/// A note says what it is about early on.
const BLOCKS_MAX: usize = 60;
/// The labels and headings under which people state a note's point.
const POINTS: [&str; 10] = [
    "statement",
    "pattern",
    "summary",
    "tl;dr",
    "rule",
    "decision",
    "lesson",
    "purpose",
    "overview",
    "problem",
];

/// The first sentence of `markdown`, without markup.
///
/// Headings, code, JSON, lines such as `Date: 2026-01-05` and a label such as "Summary" are passed over.
///
/// ```
/// let text = "# Ports\n\n**Date**: 2026-01-05\n\nStaging listens on **5433**, not 5432. It is set in the chart.\n";
/// assert_eq!(floppy_edit::first_sentence(text).as_deref(), Some("Staging listens on 5433, not 5432."));
/// ```
pub fn first_sentence(markdown: &str) -> Option<String> {
    let opening = opening(markdown, WORDS_MIN).or_else(|| opening(markdown, 1))?;
    Some(clip(&opening.sentence, CHARS_MAX).into_owned())
}

/// The same after the text's title, unless its author marked the sentence as its point.
///
/// An opening such as "Learned from the March outage." says little by itself.
pub(crate) fn description(markdown: &str, title: Option<&str>) -> Option<String> {
    let whole = match (title, opening(markdown, WORDS_MIN)) {
        (Some(title), Some(Opening { sentence, is_point: false })) => {
            format!("{title}: {sentence}")
        }
        (_, Some(opening)) => opening.sentence,
        (title, None) => title?.to_owned(),
    };
    Some(clip(&whole, CHARS_MAX).into_owned())
}

struct Opening {
    sentence: String,
    is_point: bool,
}

fn opening(markdown: &str, words_min: usize) -> Option<Opening> {
    let structure = Markdown::parse(markdown);
    let definitions =
        structure.blocks().iter().filter(|block| block.kind() == BlockKind::LinkDefinition);
    let definitions: String =
        definitions.flat_map(|block| ["\n\n", &markdown[block.span()]]).collect();
    let mut is_under_point = false;
    for block in structure.blocks().iter().take(BLOCKS_MAX) {
        let written = &markdown[block.span()];
        if block.kind() == BlockKind::Heading {
            is_under_point = is_point(&plain_text(written));
        } else if block.kind() == BlockKind::Paragraph {
            for statement in statements(written, &definitions) {
                // "Do not deploy unless:" and its list say something only together.
                if statement.ends_with(':')
                    && (statement.split(' ').count() >= WORDS_MIN || is_directive(&statement))
                {
                    let next =
                        structure.blocks_starting_in(block.span().end..markdown.len()).first();
                    let rest = next.map_or("", |next| &markdown[next.span()]);
                    let whole =
                        format!("{statement} {}", plain_text(&(unmarked(rest) + &definitions)));
                    return Some(Opening {
                        sentence: sentence(whole.trim_end()),
                        is_point: is_under_point,
                    });
                }
                let (label, words) = labelled(&statement);
                if is_sentence(words, 2) && label.map_or(is_under_point, is_point) {
                    return Some(Opening { sentence: sentence(words), is_point: true });
                }
                if is_sentence(&statement, words_min)
                    && !label.is_some_and(|label| is_field(label, words))
                {
                    return Some(Opening { sentence: sentence(&statement), is_point: false });
                }
            }
        }
    }
    None
}

/// A paragraph's words. Each line that starts with a label is a statement of its own.
///
/// Only with the text's `definitions` is a reference link seen as a link.
fn statements(paragraph: &str, definitions: &str) -> Vec<String> {
    let mut written: Vec<String> = Vec::new();
    for line in paragraph.lines().map(|line| line.trim_start_matches(['>', ' ', '\t'])) {
        match written.last_mut() {
            Some(last) if labelled(&line.replace("**", "")).0.is_none() => {
                last.extend(["\n", line])
            }
            _ => written.push(line.to_owned()),
        }
    }
    // A row of links is a menu.
    written.retain(|statement| !statement.starts_with('[') || !statement.ends_with([']', ')']));
    written.iter().map(|statement| plain_text(&(unmarked(statement) + definitions))).collect()
}

/// A label of up to three words before a colon, and the rest.
fn labelled(statement: &str) -> (Option<&str>, &str) {
    let is_label = |label: &str| {
        let is_plain = |c: char| c.is_alphanumeric() || " _-;".contains(c);
        label.split(' ').count() <= 3 && label.chars().all(is_plain)
    };
    match statement.split_once(": ") {
        Some((label, rest)) if is_label(label) => (Some(label), rest),
        _ => (None, statement),
    }
}

fn is_point(label: &str) -> bool {
    let label = label.to_lowercase();
    label.split(' ').count() <= 2 && label.split(' ').any(|word| POINTS.contains(&word))
}

/// Whether a labelled line is about the note, as `Source: the March review` is, and not its content.
fn is_field(label: &str, words: &str) -> bool {
    const FIELDS: [&str; 9] =
        ["source", "date", "status", "impact", "tags", "author", "from", "related", "evidence"];
    let label = label.to_lowercase();
    !words.contains(['.', '。'])
        || label.contains('_')
        || label.split(' ').any(|word| FIELDS.contains(&word))
}

fn is_sentence(words: &str, words_min: usize) -> bool {
    let is_data = words.starts_with(['{', '[', '|']);
    let unspaced = words.chars().filter(|c| floppy_text::is_unspaced(*c)).count();
    let worded = words.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
    !is_data && !words.ends_with(':') && (worded >= words_min || unspaced >= 2 * words_min)
}

/// The first sentence of `words`, or more if that alone would say too little.
fn sentence(words: &str) -> String {
    const CHARS_MIN: usize = 30;
    let is_end = |(at, mark): &(usize, &str)| {
        let (before, after) = words.split_at(at + mark.len());
        let starts_another =
            after.strip_prefix(' ').is_some_and(|next| !next.starts_with(char::is_lowercase));
        let is_abbreviation = ["e.g.", "i.e.", "vs."].iter().any(|short| before.ends_with(short));
        (*mark == "。" || starts_another && !is_abbreviation)
            && before.chars().count() >= CHARS_MIN
            && before.matches('`').count().is_multiple_of(2)
    };
    let end = words.match_indices(['.', '!', '?', '。']).find(is_end);
    let first = end.map_or(words, |(at, mark)| &words[..at + mark.len()]);
    without_marks(first.trim_end_matches(':'))
}

/// `words` without the marks that refer to something else in their text, such as `[^1]` and `[Task 2]`.
fn without_marks(words: &str) -> String {
    let is_mark = |inner: &str| inner.starts_with('^') || inner.starts_with("Task ");
    let mut parts = words.split('[');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']') {
            Some((inner, rest)) if is_mark(inner) => kept = kept.trim_end().to_owned() + rest,
            _ => kept.extend(["[", part]),
        }
    }
    kept
}

//! Tells frontmatter from prose that stands between two horizontal rules.
//!
//! Frontmatter is neither shown nor searched, so prose that is taken for it is lost to the reader.
//! Being valid YAML is no test: many real headers are not, and many sentences are.

use super::read::is_item;
use super::scalar::is_blank_or_comment;
use crate::text::lines;

/// A field with one of these keys settles the matter, however damaged the rest is.
const SURE_KEYS: [&str; 7] =
    ["name", "description", "metadata", "type", "evidence", "title", "abstract"];
/// A key may be `date created`, but more words before a colon are a sentence.
const KEY_WORDS_MAX: usize = 3;

/// Whether the lines after an opening `---` are fields. No lines at all are empty frontmatter.
pub(super) fn looks_like_fields(inner: &str) -> bool {
    if has_sure_key(inner)
        || inner.trim().is_empty()
        || first_paragraph(inner).lines().any(has_sure_key)
    {
        return true;
    }
    let mut filled = inner.lines().filter(|line| !is_blank_or_comment(line));
    // Comments alone are more likely headings.
    let Some(first) = filled.next() else { return false };
    // Frontmatter may be written as JSON.
    if first.starts_with('{') {
        return true;
    }
    if !is_field(first) {
        return false;
    }
    // Prose is set off by blank lines, and frontmatter seldom has any.
    let is_spaced = inner.lines().any(|line| line.trim().is_empty());
    let starts_spaced = inner.lines().next().is_some_and(|line| line.trim().is_empty());
    if starts_spaced && first.starts_with(char::is_uppercase) {
        // As in "Note: the job runs at night."
        return false;
    }
    !is_spaced
        || inner.lines().any(has_sure_key)
        || filled.all(|line| is_field(line) || continues_field(line))
}

fn has_sure_key(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| SURE_KEYS.contains(&key))
}

fn is_field(line: &str) -> bool {
    let line = line.trim();
    let key = match line.split_once(": ").or(line.split_once(":\t")) {
        Some((key, _)) => key,
        // Without the space only a word in lower case passes for a key, unless it starts a URL.
        None => match line.split_once(':') {
            Some((key, "")) => key,
            Some((key, value)) if is_lower_case_word(key) && !value.starts_with('/') => key,
            _ => return false,
        },
    };
    let is_markup = key.starts_with(['-', '*', '>', '|', '`', '[', '!', '<']);
    !is_markup && (1..=KEY_WORDS_MAX).contains(&key.split_whitespace().count())
}

fn is_lower_case_word(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '_' | '-'))
}

fn continues_field(line: &str) -> bool {
    line.starts_with([' ', '\t', ']', '}']) || is_item(line)
}

/// `text` up to the first blank line that follows a filled one.
pub(super) fn first_paragraph(text: &str) -> &str {
    let mut from_first = lines(text).skip_while(|(_, line)| line.trim().is_empty());
    match from_first.find(|(_, line)| line.trim().is_empty()) {
        Some((blank, _)) => &text[..blank],
        None => text,
    }
}

//! Writes text into a pointer line so that it stays text and fits.

use floppy_model::{Markdown, clip, one_line};

/// `text` on one line, as markdown that starts no link and no HTML. Harmless code spans stay.
///
/// ```
/// assert_eq!(floppy_index::escape("see [[a]],\n`Vec<T>`"), r"see \[\[a]], `Vec<T>`");
/// ```
pub fn escape(text: &str) -> String {
    let text = one_line(text);
    let is_paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let mut escaped = String::with_capacity(text.len());
    for (number, part) in text.split('`').enumerate() {
        // Tools that scan by line do not know code from prose.
        let looks_like_link = part.contains("[[") || part.contains("](");
        match (is_paired, number % 2) {
            (true, 1) if !looks_like_link => escaped.extend(["`", part, "`"]),
            (true, _) => escape_prose(part, &mut escaped),
            (false, _) => {
                escaped.push_str(if number > 0 { "\\`" } else { "" });
                escape_prose(part, &mut escaped);
            }
        }
    }
    escaped
}

fn escape_prose(text: &str, escaped: &mut String) {
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let next = chars.peek();
        let is_syntax = match c {
            '[' => true,
            '(' | ':' => escaped.ends_with(']'),
            '<' => next.is_some_and(|next| next.is_ascii_alphabetic() || "/!?".contains(*next)),
            '\\' => next.is_none_or(char::is_ascii_punctuation),
            _ => false,
        };
        escaped.extend(is_syntax.then_some('\\').into_iter().chain([c]));
    }
}

/// Plain `text`, [escaped](escape), in at most `room` characters.
pub fn fit_hook(text: &str, room: usize) -> String {
    let text = one_line(text);
    let tries = (0..=room.min(text.chars().count())).rev().map(|kept| escape(&clip(&text, kept)));
    tries.into_iter().find(|hook| hook.chars().count() <= room).unwrap_or_default()
}

/// Markdown in at most `room` characters, cut before a link or code span and not inside it.
pub fn clip_markdown(markdown: &str, room: usize) -> String {
    let clipped = clip(markdown, room);
    if clipped == markdown {
        return clipped.into_owned();
    }
    let Some(mut kept) = clipped.strip_suffix('…') else { return clipped.into_owned() };
    for code in Markdown::parse(markdown).code_spans() {
        let start = markdown[..code.start].trim_end().trim_end_matches('`').len();
        let end = markdown.len() - markdown[code.end..].trim_start().trim_start_matches('`').len();
        if start < kept.len() && kept.len() < end {
            kept = &kept[..kept.floor_char_boundary(start)];
        }
    }
    if let Some(open) = kept.rfind('[')
        && !kept[open..].contains(')')
        && !kept[open..].contains("]]")
    {
        kept = &kept[..open];
    }
    format!("{}…", kept.trim_end_matches([' ', '[', '\\']))
}

#[cfg(test)]
mod tests {
    use super::clip_markdown;

    #[test]
    fn a_code_span_is_never_cut() {
        assert_eq!(clip_markdown("run `make clean all` twice", 17), "run…");
        assert_eq!(clip_markdown("run ``make clean all`` twice", 18), "run…");
        assert_eq!(clip_markdown("run ``a`b`` and then some more", 18), "run ``a`b`` and…");
    }
}

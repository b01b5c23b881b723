//! Keeps a note's text from steering a terminal.

use std::borrow::Cow;

/// Whether a terminal would act on a character, or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with CRLF as a newline, and `�` for each [unprintable](is_unprintable) character.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\n", "\n").replace(is_unprintable, "\u{fffd}"))
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn escapes_and_overwrites_are_defused() {
        assert_eq!(printable("a\x1b[2Jb\rc\u{9b}\u{202e}\r\n\tя"), "a�[2Jb�c��\n\tя");
    }
}

//! Where words begin and end.

use unicode_normalization::char::is_combining_mark;

/// Whether a character belongs to a script that is written without spaces between words.
pub fn is_unspaced(c: char) -> bool {
    is_ideograph(c)
        || matches!(c,
            '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' // Thai, Lao, Myanmar, Khmer
            | '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}' | '\u{ac00}'..='\u{d7af}' // Hangul
            | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}') // kana
}

pub(crate) fn is_ideograph(c: char) -> bool {
    matches!(c, '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub(crate) fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{309f}')
}

/// What sits unseen inside words: soft hyphens, joiners, marks of direction, and selectors of a glyph's form.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}'
        | '\u{61c}' | '\u{200e}' | '\u{200f}'
        | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c) && !is_invisible(c)
    }
}

/// The runs of `text` that may hold terms, with their offsets.
///
/// A run is text without spaces, or words with the punctuation that joins them, as in `src/a_b.rs` and `C++`.
pub(crate) fn chunks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + text[done..].find(|c: char| is_letter(c) || is_unspaced(c))?;
        let rest = &text[start..];
        let length = if rest.starts_with(is_unspaced) {
            rest.find(|c| !is_unspaced(c) && !is_invisible(c)).unwrap_or(rest.len())
        } else {
            compound_len(rest)
        };
        done = start + length;
        Some((start, &rest[..length]))
    })
}

fn compound_len(text: &str) -> usize {
    let is_joiner = |c: char| matches!(c, '_' | '-' | '.' | '/' | '\\' | ':') || is_invisible(c);
    let run = &text[..text.find(|c| !is_letter(c) && !is_joiner(c)).unwrap_or(text.len())];
    let length = run.trim_end_matches(is_joiner).len();
    // `C++`, `g++` and `C#` are other things than their letter.
    let sign = ["++", "#"].into_iter().find(|sign| length == 1 && text[length..].starts_with(sign));
    length + sign.map_or(0, str::len)
}

/// A word cut where its case changes, or a number follows a name: `parse`, `HTTP`, `Header`, `2`.
pub(crate) fn humps(word: &str) -> Vec<&str> {
    let chars: Vec<(usize, char)> = word.char_indices().collect();
    // A hash has no parts.
    let is_hash =
        chars.windows(2).filter(|pair| pair[0].1.is_numeric() != pair[1].1.is_numeric()).count()
            > 2;
    let starts = (1..chars.len()).filter(|at| {
        let (before, here) = (chars[at - 1].1, chars[*at].1);
        let starts_name =
            chars.get(at + 1).is_some_and(|(_, next)| next.is_lowercase()) && chars.len() - at > 2;
        !is_hash
            && (before.is_numeric() != here.is_numeric()
                || here.is_uppercase() && (before.is_lowercase() || starts_name))
    });
    let bounds: Vec<usize> =
        std::iter::once(0).chain(starts.map(|at| chars[at].0)).chain([word.len()]).collect();
    bounds.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect()
}

//! The marks that a script lets its writers leave out.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

/// `text` without accents, vowel points, stress marks and the like, so that a word is the same with and without them.
///
/// A mark that makes another letter stays, as in `й`, `が` and the vowels of Indic scripts.
///
/// ```
/// assert_eq!(floppy_text::without_optional_marks("café שָׁלוֹם мой"), "cafe שלום мой");
/// ```
pub fn without_optional_marks(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut bare = String::with_capacity(text.len());
    for c in text.nfc() {
        match c {
            'ß' => bare.push_str("ss"),
            'æ' => bare.push_str("ae"),
            'œ' => bare.push_str("oe"),
            'ø' => bare.push('o'),
            'ł' => bare.push('l'),
            'đ' => bare.push('d'),
            'ı' => bare.push('i'),
            'ё' | 'ѐ' => bare.push('е'),
            'ѝ' => bare.push('и'),
            // The alef that carries a wasla, and the stroke that only stretches an Arabic word.
            'ٱ' => bare.push('ا'),
            'ـ' => {}
            // Hindi writes either sign for a nasal vowel.
            '\u{901}' => bare.push('\u{902}'),
            // Latin, Greek, Arabic and Devanagari have letters with the mark built in.
            '\0'..='\u{3ff}' | '\u{600}'..='\u{97f}' | '\u{1e00}'..='\u{1fff}' => {
                bare.extend(std::iter::once(c).nfd().filter(|part| !is_optional(*part)));
            }
            _ if is_optional(c) => {}
            _ => bare.push(c),
        }
    }
    Cow::Owned(bare)
}

/// Unicode's combining classes tell overlays (1), nuktas (7), Semitic vowel points (10 to 36) and
/// accents (from 200) from the marks that spelling needs.
fn is_optional(c: char) -> bool {
    matches!(canonical_combining_class(c), 1 | 7 | 10..=36 | 200..) || c == '\u{34f}'
}

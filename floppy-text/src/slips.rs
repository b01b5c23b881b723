//! What a word may have been before one slip of the keyboard.

/// A word of more letters is an identifier, and has too many neighbours to try.
const LETTERS_MAX: usize = 24;

/// How a word was mistyped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Slip {
    /// Two letters were swapped, or one came twice for once or once for twice.
    Fumbled,
    /// A letter is missing, wrong or extra. Names are often made from words in just this way.
    OtherLetter,
}

/// Every spelling that is one slip from the lower-case `word`.
pub(crate) fn undone(word: &str) -> Vec<(String, Slip)> {
    let letters: Vec<char> = word.chars().collect();
    let is_russian = letters.iter().any(|c| ('а'..='я').contains(c));
    let alphabet = if is_russian { 'а'..='я' } else { 'a'..='z' };
    let mut spellings = Vec::new();
    if letters.len() > LETTERS_MAX {
        return spellings;
    }
    let mut edit = |at: usize, removed: usize, inserted: &[char], slip: Slip| {
        if let Some(rest) = letters.get(at + removed..) {
            spellings.push((letters[..at].iter().chain(inserted).chain(rest).collect(), slip));
        }
    };
    for at in 0..=letters.len() {
        let kind = |letter: Option<&char>| {
            if letters[..at].last() == letter { Slip::Fumbled } else { Slip::OtherLetter }
        };
        edit(at, 1, &[], kind(letters.get(at)));
        if let Some([first, second]) = letters.get(at..at + 2) {
            edit(at, 2, &[*second, *first], Slip::Fumbled);
        }
        for letter in alphabet.clone() {
            edit(at, 0, &[letter], kind(Some(&letter)));
            edit(at, 1, &[letter], Slip::OtherLetter);
        }
    }
    spellings
}

/// Short words are one letter from many others, and people seldom mistype a word's first letter. A
/// name, such as `postgrest` or `sentry`, is often a word with another start or end.
pub(crate) fn is_likely(typed: &str, meant: &str, slip: Slip) -> bool {
    let letters = typed.chars().count();
    let same_start = typed.chars().next() == meant.chars().next();
    let same_end = typed.chars().last() == meant.chars().last();
    match slip {
        Slip::Fumbled => letters >= 5 && same_start,
        Slip::OtherLetter => letters >= 7 && same_start && same_end,
    }
}

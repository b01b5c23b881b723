//! Which words can name a topic.

use floppy_model::NoteType;
use floppy_text::{Analyzer, Term, TokenKind, is_unspaced};

/// Words that say what kind of note it is, when it was written or how far the work got.
const FILLER: &str = "\
    note notes memory memories index fact facts log logs session sessions entry entries item items \
    rule rules lesson lessons learning learnings observation observations pattern patterns tip tips \
    anti gotcha gotchas summary overview misc miscellaneous other others general more various topic topics \
    projects references users active recent current latest archive archived old older new newer earlier past previous history todo wip done \
    complete completed shipped fixed fix fixes update updates status progress phase step part round \
    day week today use uses using need needs must never always prefer avoid via vs file files \
    january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec";

/// A word of a name, and the term that stands for all its forms.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) term: Term,
    pub(crate) written: String,
}

/// The words of `text` that could name a topic, in order.
pub(crate) fn topic_words(analyzer: &mut Analyzer, text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    // A script without spaces gives whole clauses, which name nothing.
    for written in text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c)) {
        if is_filler(written) {
            continue;
        }
        let tokens = analyzer.tokens(&written.to_lowercase());
        // A word such as `e2e` is taken apart, and its whole form comes last.
        if let Some(token) = tokens.iter().rfind(|token| token.kind.is_telling())
            && (token.kind == TokenKind::Whole || tokens[0].kind != TokenKind::Stop)
        {
            words.push(Word { term: token.term, written: written.to_owned() });
        }
    }
    words
}

/// Whether a heading names a topic. A date does not, nor does a word such as "Feedback".
///
/// ```
/// assert!(floppy_topics::is_topic("Billing sessions"));
/// assert!(!floppy_topics::is_topic("Session notes (March 2026)"));
/// ```
pub fn is_topic(heading: &str) -> bool {
    let main_part = heading.split(['(', '（']).next().unwrap_or_default();
    main_part.contains(is_unspaced) || !topic_words(&mut Analyzer::new("en"), main_part).is_empty()
}

fn is_filler(word: &str) -> bool {
    let word = word.to_lowercase();
    // `phase4` is a phase, and `v2` a version.
    let bare = word.trim_end_matches(|c: char| c.is_ascii_digit());
    !word.starts_with(char::is_alphabetic)
        || bare == "v"
        || word.chars().nth(1).is_none()
        || NoteType::NAMES.contains(&bare)
        || FILLER.split(' ').any(|filler| filler == bare)
}

/// A title without the type, the number or the date that files it, as in "Feedback 012 keep tabs".
pub(crate) fn without_serials(title: &str) -> String {
    let is_number = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
    };
    let mut words: Vec<&str> = title.split(' ').collect();
    // A serial has three digits, and what stands before it only names the series.
    if let Some(at) = words.iter().take(3).position(|word| is_number(word) && word.len() == 3)
        && words.len() > at + 2
    {
        words.drain(..=at);
    }
    let is_filing = |word: &str| {
        is_number(word)
            || ["feedback", "project", "reference", "session"]
                .contains(&word.to_lowercase().as_str())
    };
    while let [first, second, _, ..] = words[..]
        && is_filing(first)
        && second.starts_with(char::is_alphanumeric)
    {
        words.remove(0);
    }
    while let [_, _, .., last] = words[..]
        && is_number(last)
    {
        words.pop();
    }
    words.join(" ")
}

/// `text` with a capital, unless its first word is a name with a spelling of its own.
pub(crate) fn capitalised(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if !first_word.chars().all(char::is_lowercase) {
        return text.to_owned();
    }
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

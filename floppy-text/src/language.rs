//! Stems and stop words, chosen by a word's script and the memory's language.

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};

use crate::irregular::base_form;
use crate::marks::without_optional_marks;

/// The Snowball languages in Latin script, by their ISO code and English name.
const LATIN: [(&str, &str, Algorithm); 15] = [
    ("da", "danish", Algorithm::Danish),
    ("de", "german", Algorithm::German),
    ("es", "spanish", Algorithm::Spanish),
    ("fi", "finnish", Algorithm::Finnish),
    ("fr", "french", Algorithm::French),
    ("hu", "hungarian", Algorithm::Hungarian),
    ("it", "italian", Algorithm::Italian),
    ("nb", "norwegian", Algorithm::Norwegian),
    ("nl", "dutch", Algorithm::Dutch),
    ("nn", "norwegian", Algorithm::Norwegian),
    ("no", "norwegian", Algorithm::Norwegian),
    ("pt", "portuguese", Algorithm::Portuguese),
    ("ro", "romanian", Algorithm::Romanian),
    ("sv", "swedish", Algorithm::Swedish),
    ("tr", "turkish", Algorithm::Turkish),
];

#[derive(Clone, Debug)]
pub(crate) struct Language {
    latin: Algorithm,
    stop_words: HashSet<&'static str>,
}

impl Language {
    /// From a code such as `pt-BR` or a name. One that is not known gives English.
    pub(crate) fn new(name: &str) -> Self {
        let name = name.to_lowercase();
        let name = name
            .split(|c: char| !c.is_alphabetic())
            .find(|part| !part.is_empty())
            .unwrap_or_default();
        let own = LATIN.iter().find(|(code, english, _)| name == *code || name == *english);
        let code = own.map(|(code, english, _)| if *english == "norwegian" { "no" } else { code });
        // Lists in other scripts cannot clash with the memory's own language.
        let lists = ["en", "ru", "el"].into_iter().chain(code).filter_map(stop_words::lookup);
        Self {
            latin: own.map_or(Algorithm::English, |(.., algorithm)| *algorithm),
            stop_words: lists.flatten().copied().collect(),
        }
    }

    pub(crate) fn is_stop_word(&self, lower: &str) -> bool {
        self.stop_words.contains(lower)
    }

    /// The stem of a lower-case word without its accents, and another if the accents change it.
    ///
    /// The first is found by someone who types no accents; the second joins inflections that need them.
    pub(crate) fn stems(&self, lower: &str) -> (String, Option<String>) {
        let bare = without_optional_marks(lower);
        let accented =
            (bare != lower).then(|| without_optional_marks(&self.stem(lower)).into_owned());
        let stem = self.stem(&bare);
        let other = accented.filter(|accented| *accented != stem);
        (stem, other)
    }

    fn stem(&self, word: &str) -> String {
        let algorithm = match word.chars().next() {
            Some('\u{370}'..='\u{3ff}') => Algorithm::Greek,
            Some('\u{400}'..='\u{4ff}') => Algorithm::Russian,
            Some('\u{600}'..='\u{6ff}') => Algorithm::Arabic,
            Some('\u{b80}'..='\u{bff}') => Algorithm::Tamil,
            Some(first) if first.is_alphabetic() => self.latin,
            _ => return word.to_owned(),
        };
        let word = if algorithm == Algorithm::English { base_form(word) } else { word };
        Some(Stemmer::create(algorithm).stem(word))
            .filter(|stem| !stem.is_empty())
            .map_or(word.to_owned(), Into::into)
    }
}

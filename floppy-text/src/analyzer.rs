//! Turns text into terms.

use std::sync::Arc;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::language::Language;
use crate::slips::{self, Slip};
use crate::split::{
    chunks, humps, is_hiragana, is_ideograph, is_invisible, is_letter, is_unspaced,
};

/// Longer than any word or path worth finding whole.
const TERM_BYTES_MAX: usize = 100;

/// A term's number in the [`Analyzer`] that made it. The numbers count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// The number, for use as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What part a token plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A stemmed word, a part of an identifier, or two characters of a script without spaces.
    Word,
    /// A word that carries grammar and no subject.
    Stop,
    /// A whole identifier, path or version, beside its parts.
    Whole,
    /// Another view of the text beside it: a second stem, or one character of a pair.
    Extra,
}

impl TokenKind {
    /// Whether such a token says what a text is about: a word or a whole identifier.
    pub fn is_telling(self) -> bool {
        matches!(self, Self::Word | Self::Whole)
    }
}

/// One term in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// The term.
    pub term: Term,
    /// Its part.
    pub kind: TokenKind,
    /// The offset of the word, identifier or run of characters that it comes from.
    pub offset: usize,
}

impl Token {
    /// Whether it is one of the tokens that spell the text out in order.
    pub fn is_sequential(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Stop)
    }
}

/// Splits, folds and stems text. It remembers each word, so reuse one for many texts.
///
/// ```
/// let mut analyzer = floppy_text::Analyzer::new("en");
/// assert_eq!(analyzer.terms("The cafés retried"), ["cafe", "retri"]);
/// assert_eq!(analyzer.terms("parseRetry"), ["pars", "retri", "parseretri"]);
/// ```
#[derive(Clone, Debug)]
pub struct Analyzer {
    language: Language,
    texts: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, Term>,
    known_chunks: HashMap<Box<str>, Box<[(Term, TokenKind)]>>,
}

type Pieces = Vec<(Term, TokenKind)>;

impl Analyzer {
    /// For words in Latin script `language` picks the stemmer. Other scripts pick their own.
    pub fn new(language: &str) -> Self {
        Self {
            language: Language::new(language),
            texts: Vec::new(),
            numbers: HashMap::default(),
            known_chunks: HashMap::default(),
        }
    }

    /// The tokens of `text`, in order.
    pub fn tokens(&mut self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(text.len() / 6);
        for (offset, chunk) in chunks(text) {
            let token =
                |(term, kind): &(Term, TokenKind)| Token { term: *term, kind: *kind, offset };
            if let Some(pieces) = self.known_chunks.get(chunk) {
                tokens.extend(pieces.iter().map(token));
                continue;
            }
            let normal: String = if chunk.is_ascii() {
                chunk.to_owned()
            } else {
                chunk.nfkc().filter(|c| !is_invisible(*c)).collect()
            };
            let pieces = if chunk.starts_with(is_unspaced) {
                self.pairs(&normal)
            } else {
                self.compound(&normal)
            };
            tokens.extend(pieces.iter().map(token));
            if chunk.len() <= TERM_BYTES_MAX {
                self.known_chunks.insert(chunk.into(), pieces.into());
            }
        }
        tokens
    }

    /// The texts of the words and whole identifiers in `text`.
    pub fn terms(&mut self, text: &str) -> Vec<String> {
        let tokens = self.tokens(text).into_iter().filter(|token| token.kind.is_telling());
        tokens.map(|token| self.text(token.term).to_owned()).collect()
    }

    /// A term's text; empty for a term from another analyzer that this one lacks.
    pub fn text(&self, term: Term) -> &str {
        self.texts.get(term.index()).map_or("", |text| text)
    }

    /// The term with exactly this text.
    pub fn term(&mut self, text: &str) -> Term {
        if let Some(term) = self.numbers.get(text) {
            return *term;
        }
        let (term, text) = (Term(self.texts.len() as u32), Arc::<str>::from(text));
        self.texts.push(Arc::clone(&text));
        self.numbers.insert(text, term);
        term
    }

    /// The stems of the words that are one slip of the keyboard from `word`.
    pub fn respellings(&self, word: &str) -> Vec<String> {
        let slips = slips::undone(&word.to_lowercase()).into_iter();
        let mut stems: Vec<String> =
            slips.map(|(meant, _)| self.language.stems(&meant).0).collect();
        stems.sort();
        stems.dedup();
        stems
    }

    /// Those of [`Analyzer::respellings`] that are likelier than that `word` is a name, each with its kind of slip.
    pub fn likely_respellings(&self, word: &str) -> Vec<(String, Slip)> {
        let word = word.to_lowercase();
        let mut stems = Vec::new();
        for (meant, slip) in slips::undone(&word) {
            if slips::is_likely(&word, &meant, slip) {
                stems.push((self.language.stems(&meant).0, slip));
            }
        }
        stems.sort();
        stems.dedup_by(|later, kept| later.0 == kept.0);
        stems
    }

    fn compound(&mut self, chunk: &str) -> Pieces {
        let mut pieces = Pieces::new();
        let words: Vec<&str> =
            chunk.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).collect();
        for word in &words {
            let parts = humps(word);
            parts.iter().for_each(|part| self.word(part, None, &mut pieces));
            if parts.len() > 1 {
                self.word(word, Some(TokenKind::Whole), &mut pieces);
            }
        }
        if words != [chunk] {
            let segments: Vec<&str> = chunk.split(['/', '\\', ':']).collect();
            let last_two = chunk.rmatch_indices('/').nth(1).map(|(at, _)| &chunk[at + 1..]);
            let names = segments
                .iter()
                .flat_map(|segment| segment.split('.'))
                .filter(|name| name.contains(['_', '-']));
            // Joined, so that `retry_after`, `retry-after` and `retryAfter` are one term.
            names.for_each(|name| {
                self.word(&name.replace(['_', '-'], ""), Some(TokenKind::Whole), &mut pieces)
            });
            let dotted =
                segments.iter().copied().filter(|segment| segment.contains(['.', '+', '#']));
            for literal in dotted.chain(last_two).chain((segments.len() > 1).then_some(chunk)) {
                self.literal(literal, &mut pieces);
            }
        }
        pieces
    }

    fn literal(&mut self, text: &str, pieces: &mut Pieces) {
        let lower = text.to_lowercase().replace('\\', "/");
        let number = lower.strip_prefix('v').unwrap_or(&lower);
        let is_version = number.starts_with(|c: char| c.is_ascii_digit());
        // `v1.2.3` is found as `1.2.3` and as `1.2`.
        let minor =
            number.match_indices('.').nth(1).map(|(at, _)| &number[..at]).filter(|_| is_version);
        for form in [if is_version { number } else { &lower }].into_iter().chain(minor) {
            if form.len() <= TERM_BYTES_MAX {
                pieces.push((self.term(form), TokenKind::Whole));
            }
        }
    }

    fn word(&mut self, word: &str, kind: Option<TokenKind>, pieces: &mut Pieces) {
        let lower = word[..word.floor_char_boundary(TERM_BYTES_MAX)].to_lowercase();
        let (stem, other) = self.language.stems(&lower);
        if !stem.is_empty() {
            let usual =
                if self.language.is_stop_word(&lower) { TokenKind::Stop } else { TokenKind::Word };
            pieces.push((self.term(&stem), kind.unwrap_or(usual)));
            pieces.extend(other.map(|other| (self.term(&other), TokenKind::Extra)));
        }
    }

    /// Without a dictionary, overlapping pairs of characters stand in for words.
    fn pairs(&mut self, run: &str) -> Pieces {
        let chars: Vec<(usize, char)> = run.char_indices().collect();
        let mut pieces = Pieces::new();
        for (number, (at, c)) in chars.iter().copied().enumerate() {
            if is_ideograph(c) || ('\u{ac00}'..='\u{d7af}').contains(&c) || chars.len() == 1 {
                let alone = if is_hiragana(c) { TokenKind::Stop } else { TokenKind::Word };
                pieces.push((
                    self.term(&run[at..at + c.len_utf8()]),
                    if chars.len() == 1 { alone } else { TokenKind::Extra },
                ));
            }
            if let Some((next_at, next)) = chars.get(number + 1).copied() {
                // Japanese writes its grammar in hiragana.
                let kind = if is_hiragana(c) && is_hiragana(next) {
                    TokenKind::Stop
                } else {
                    TokenKind::Word
                };
                pieces.push((self.term(&run[at..next_at + next.len_utf8()]), kind));
            }
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Analyzer;

    /// Whether each term of `query` is among the tokens of `text`.
    fn finds(language: &str, text: &str, query: &str) -> bool {
        let mut analyzer = Analyzer::new(language);
        let (tokens, terms) = (analyzer.tokens(text), analyzer.terms(query));
        !terms.is_empty()
            && terms.iter().all(|term| tokens.iter().any(|token| analyzer.text(token.term) == term))
    }

    #[test]
    fn a_word_is_found_in_its_other_forms() {
        for (language, text, query) in [
            ("en", "We rewrote the deployments", "rewrite deployment"),
            ("en", "Сервер падает из-за ошибок в ёлках", "серверы елка"),
            ("de", "Die Häuser der Straße", "Haus strasse"),
            ("Portuguese", "configurações", "configuracoes"),
            ("tr", "İstanbul evleri", "istanbul ev"),
            ("en", "cafe\u{301} ＡＰＩ co\u{ad}operate", "café api cooperate"),
            ("en", "验证用户身份后重跑gen-itgc", "用户身份 itgc 跑"),
            ("en", "ｻｰﾊﾞｰを再起動する", "サーバー 起動"),
            ("en", "데이터베이스를 백업한다", "데이터베이스 백업"),
            ("en", "call parseRetryAfter", "retry parse_retry_after parseretryafter"),
            ("en", "in crates/net/src/http_client.rs", "src/http_client.rs HttpClient"),
            ("en", "pinned to v1.24.3, in C++", "1.24.3 1.24 c++"),
        ] {
            assert!(finds(language, text, query), "{query} in {text}");
        }
    }

    #[test]
    fn a_mark_that_may_be_left_out_does_not_matter() {
        for (marked, bare) in [
            ("שָׁלוֹם עוֹלָ֑ם", "שלום עולם"),
            ("مُحَمَّد كـتـاب ٱلْخادم", "محمد كتاب الخادم"),
            ("ܫܠܳܡܳܐ", "ܫܠܡܐ"),
            ("за\u{301}мок се\u{300}рвер", "замок сервер"),
            ("ἀρχεῖον", "αρχειον"),
            ("फ़ाइल ज़रूरी हाँ", "फाइल जरूरी हां"),
            ("葛\u{e0100}飾区", "葛飾区"),
            ("Việt Nam", "Viet Nam"),
        ] {
            assert!(finds("en", marked, bare) && finds("en", bare, marked), "{marked}");
        }
        for (one, other) in [("かき", "がき"), ("किताब", "कताब"), ("войн", "воин"), ("ไม่", "ไม้")]
        {
            assert!(!finds("en", one, other), "{one}");
        }
    }

    #[test]
    fn wholes_tell_look_alikes_apart() {
        assert!(!finds("en", "plain C", "C++") && !finds("en", "version 3.24.1", "1.24.3"));
    }

    #[test]
    fn a_slip_leads_back_to_the_stem() {
        let analyzer = Analyzer::new("en");
        assert!(
            ["tiemouts", "timeots", "timeoutts", "timeoyts"]
                .iter()
                .all(|typo| analyzer.respellings(typo).contains(&"timeout".to_owned()))
        );
    }

    proptest! {
        #![proptest_config(floppy_testing::seeded(1000))]

        #[test]
        fn any_text_gives_terms_at_its_own_offsets(text in prop_oneof![any::<String>(), "[aBß1İя語ｻﾞ\u{301}\u{ad}\u{fe0f}\u{200e}_./+# -]{0,20}"]) {
            let mut analyzer = Analyzer::new("tr");
            for token in analyzer.tokens(&text) {
                prop_assert!(text.is_char_boundary(token.offset) && !analyzer.text(token.term).is_empty());
            }
        }
    }
}

//! Two short statements that give one subject different values.

use crate::Analyzer;

/// What two statements disagree on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clash {
    /// The value in the first.
    pub first: String,
    /// The value in the second.
    pub second: String,
}

/// A word as it is written, and its stem.
type Word<'t> = (&'t str, String);

impl Analyzer {
    /// Whether two statements say the same of one subject but for a number or one word.
    ///
    /// ```
    /// let mut analyzer = floppy_text::Analyzer::new("en");
    /// assert!(analyzer.clash("Staging port is 5433", "The port for staging is now 6543").is_some());
    /// assert!(analyzer.clash("Billing runs on Postgres", "Billing runs on MySQL").is_some());
    /// assert!(analyzer.clash("Billing runs on Postgres", "Billing backs Postgres up nightly").is_none());
    /// assert!(analyzer.clash("Staging port is 5433", "Production port is 6543").is_none());
    /// ```
    pub fn clash(&mut self, first: &str, second: &str) -> Option<Clash> {
        let [(numbers, words), (other_numbers, other_words)] =
            [first, second].map(|text| self.statement(text));
        let only = |own: &[Word], other: &[Word]| -> Vec<usize> {
            (0..own.len()).filter(|at| other.iter().all(|word| word.1 != own[*at].1)).collect()
        };
        let (own, other) = (only(&words, &other_words), only(&other_words, &words));
        let shared = words.len() - own.len();
        let clash = |first: &Word, second: &Word| Clash {
            first: first.0.to_owned(),
            second: second.0.to_owned(),
        };
        match (
            only(&numbers, &other_numbers).first(),
            only(&other_numbers, &numbers).first(),
            &own[..],
            &other[..],
        ) {
            // Where each has words of its own, they may name two subjects.
            (Some(at), Some(other_at), ..)
                if shared > 0
                    && shared >= own.len() + other.len()
                    && (own.is_empty()
                        || other.is_empty()
                        || shared > 1 && own[0] + other[0] > 0) =>
            {
                Some(clash(&numbers[*at], &other_numbers[*other_at]))
            }
            (None, None, [at], [other_at])
                if shared >= 2 && at == other_at && *at + 1 == words.len() =>
            {
                Some(clash(&words[*at], &other_words[*at]))
            }
            _ => None,
        }
    }

    /// The words with a digit, and the other words that are no stop words.
    fn statement<'t>(&mut self, text: &'t str) -> (Vec<Word<'t>>, Vec<Word<'t>>) {
        const WORDS_MAX: usize = 80;
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        let is_number = |c: char| c.is_ascii_digit() || c == '.';
        let parts = text.split_whitespace().take(WORDS_MAX).flat_map(|word| {
            // A script without spaces runs straight into its numbers.
            let unspaced = word
                .contains(crate::split::is_unspaced)
                .then(|| word.split(|c| !is_number(c)).chain(word.split(is_number)));
            unspaced.map_or_else(|| vec![word], Iterator::collect)
        });
        for word in parts.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())) {
            if word.contains(|c: char| c.is_ascii_digit()) {
                numbers.push((word, word.trim_start_matches('v').replace(',', "").to_lowercase()));
            } else {
                // An identifier counts once, by its whole form, which comes last.
                let terms = self.terms(word);
                let parts = if word.contains(crate::split::is_unspaced) {
                    0
                } else {
                    terms.len().saturating_sub(1)
                };
                words.extend(terms.into_iter().skip(parts).map(|term| (word, term)));
            }
        }
        (numbers, words)
    }
}

//! What a note asks or states, apart from its reasons.

use floppy_model::{BlockKind, Markdown, Note};
use floppy_text::{Analyzer, Term};
use foldhash::HashSet;

use crate::profile::unlinked_body;
use crate::rules::text_blocks;

/// A note as a rule file would have to repeat it.
pub(crate) struct Claim {
    /// The sentences of its description and its body.
    pub(crate) sentences: Vec<String>,
    /// Its code and its numbers, which no other wording can stand for.
    pub(crate) literals: Vec<String>,
    /// Its "Why" parts, which rule files seldom keep.
    pub(crate) why: String,
}

impl Claim {
    pub(crate) fn of(note: &Note) -> Self {
        let body = unlinked_body(note);
        let markdown = Markdown::parse(&body);
        let mut said = note.description().unwrap_or_default().to_owned();
        let mut why = String::new();
        for (kind, span) in text_blocks(&markdown) {
            said.push('\n');
            if kind == BlockKind::Heading {
                continue;
            }
            let mut is_why = false;
            for line in body[span].lines() {
                let (label, rest) = split_label(line.trim());
                if !label.is_empty() {
                    is_why = label.starts_with("Why");
                }
                let part = if is_why { &mut why } else { &mut said };
                part.push_str(rest);
                part.push(if kind == BlockKind::Paragraph { ' ' } else { '\n' });
            }
        }

        let code = markdown
            .code_spans()
            .iter()
            .map(|span| body[span.clone()].trim_matches(['`', '"', ' ']));
        let words =
            said.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
        let numbers = words.filter(|word| word.contains(|c: char| c.is_ascii_digit()));
        let literals = code.filter(|code| said.contains(code)).chain(numbers);
        Self {
            literals: literals.map(str::to_owned).collect(),
            sentences: sentences(&said).map(str::to_owned).collect(),
            why,
        }
    }
}

/// The label of a note's usual parts that opens `line`, if one does, and the rest.
fn split_label(line: &str) -> (&str, &str) {
    match line.strip_prefix("**").and_then(|rest| rest.split_once("**")) {
        Some((label, rest)) if label.starts_with("Why") || label.starts_with("How to apply") => {
            (label, rest)
        }
        _ => ("", line),
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(['\n', '。']).flat_map(|line| line.split(". "));
    parts.map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// Which words of a text are negated. Shared words alone would take a rule for its opposite.
#[derive(Default)]
pub(crate) struct Negations {
    /// Those right after a negation.
    denied: HashSet<Term>,
    /// Those anywhere in a clause after one.
    doubted: HashSet<Term>,
    /// Those before any in their clause.
    affirmed: HashSet<Term>,
}

impl Negations {
    pub(crate) fn of(analyzer: &mut Analyzer, text: &str) -> Self {
        const DENIED_TERMS: usize = 2;
        let mut negations = Self::default();
        for clause in sentences(text).flat_map(|it| it.split([',', ';', ':', '—', '(', ')'])) {
            let mut since_negation = None;
            for word in clause.split_whitespace() {
                if is_negation(word) {
                    since_negation = Some(0);
                    continue;
                }
                for token in analyzer.tokens(word).into_iter().filter(|it| it.kind.is_telling()) {
                    let Some(distance) = &mut since_negation else {
                        negations.affirmed.insert(token.term);
                        continue;
                    };
                    if *distance < DENIED_TERMS {
                        negations.denied.insert(token.term);
                    }
                    negations.doubted.insert(token.term);
                    *distance += 1;
                }
            }
        }
        negations
    }

    /// Whether it only denies a word that `other` only affirms.
    pub(crate) fn denies(&self, other: &Self) -> bool {
        let mut denied = self.denied.difference(&self.affirmed);
        denied.any(|term| other.affirmed.contains(term) && !other.doubted.contains(term))
    }
}

fn is_negation(word: &str) -> bool {
    const NEGATIONS: [&str; 14] = [
        "no",
        "not",
        "never",
        "cannot",
        "avoid",
        "without",
        "instead",
        "rather",
        "nor",
        "nicht",
        "nie",
        "pas",
        "не",
        "никогда",
    ];
    let word = word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    NEGATIONS.contains(&word.as_str()) || word.ends_with("n't") || word.ends_with("n’t")
}

//! Each note as weighted terms.

use floppy_model::{Date, Memory, Note, parse_date};
use floppy_text::{Analyzer, Term, TokenKind};
use foldhash::{HashMap, HashSet};

/// How many times a word of the slug or description counts, against once in the body.
const TITLE_WEIGHT: usize = 3;
/// A line that this many different notes have is a template.
const TEMPLATE_NOTES: usize = 3;

/// Terms in order, with weights whose squares add up to 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vector(pub(crate) Vec<(Term, f32)>);

impl Vector {
    pub(crate) fn cosine(&self, other: &Self) -> f32 {
        self.shared(other).map(|(_, a, b)| a * b).sum()
    }

    /// The terms that both have, with the weight in each.
    pub(crate) fn shared<'v>(
        &'v self,
        other: &'v Self,
    ) -> impl Iterator<Item = (Term, f32, f32)> + 'v {
        let mut theirs = other.0.iter().peekable();
        self.0.iter().filter_map(move |(term, weight)| {
            while theirs.next_if(|(other, _)| other < term).is_some() {}
            theirs.next_if(|(other, _)| other == term).map(|(_, other)| (*term, *weight, *other))
        })
    }

    /// The share of its weight that lies in terms which `other` has too.
    pub(crate) fn held_by(&self, other: &Self) -> f32 {
        self.shared(other).map(|(_, weight, _)| weight * weight).sum()
    }
}

pub(crate) struct Profile<'a> {
    pub(crate) note: &'a Note,
    pub(crate) text: Vector,
    /// Its slug and description alone.
    pub(crate) title: Vector,
    /// Its identifiers, paths, versions and cited files.
    pub(crate) names: Vector,
    /// Its `as_of`, or else the day that its host wrote it.
    pub(crate) date: Option<Date>,
}

pub(crate) struct Profiles<'a> {
    pub(crate) all: Vec<Profile<'a>>,
    pub(crate) analyzer: Analyzer,
    /// How many notes have each term.
    pub(crate) holders: Vec<u32>,
}

impl<'a> Profiles<'a> {
    pub(crate) fn new(memory: &Memory, notes: &[&'a Note]) -> Self {
        let mut analyzer = Analyzer::new(memory.config().language());
        let template = template_lines(notes);
        let bags: Vec<[Vec<Term>; 3]> =
            notes.iter().map(|note| bags(&mut analyzer, note, &template)).collect();
        let mut holders: Vec<u32> = Vec::new();
        for run in bags.iter().flat_map(|[text, ..]| text.chunk_by(Term::eq)) {
            holders.resize(holders.len().max(run[0].index() + 1), 0);
            holders[run[0].index()] += 1;
        }
        let mut profiles = Self { all: Vec::new(), analyzer, holders };
        let profile = |(note, [text, title, names]): (&&'a Note, [Vec<Term>; 3])| Profile {
            note,
            text: profiles.weigh(&text, notes.len()),
            title: profiles.weigh(&title, notes.len()),
            names: profiles.weigh(&names, notes.len()),
            date: note.as_of().or_else(|| parse_date(note.value("modified")?).ok()),
        };
        profiles.all = notes.iter().zip(bags).map(profile).collect();
        profiles
    }

    /// Any text, on the same scale.
    pub(crate) fn vector(&mut self, text: &str) -> Vector {
        let mut terms: Vec<Term> = self
            .analyzer
            .tokens(text)
            .into_iter()
            .filter(|token| token.kind.is_telling())
            .map(|token| token.term)
            .collect();
        terms.sort_unstable();
        self.weigh(&terms, self.all.len())
    }

    fn weigh(&self, sorted: &[Term], notes: usize) -> Vector {
        // In a tiny memory every shared word is in most notes, and must still count.
        let notes = notes.max(20) as f32;
        let weight = |run: &[Term]| {
            let holders =
                self.holders.get(run[0].index()).map_or(1, |holders| *holders).max(2) as f32;
            (run[0], (1.0 + (run.len() as f32).ln()) * ((notes + 1.0) / holders).ln())
        };
        let mut weights: Vec<(Term, f32)> = sorted.chunk_by(Term::eq).map(weight).collect();
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        for (_, weight) in &mut weights {
            *weight /= length;
        }
        Vector(weights)
    }
}

/// Copies of one body count once, so that three duplicates are not taken for a template.
fn template_lines<'a>(notes: &[&'a Note]) -> HashSet<&'a str> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for body in notes.iter().map(|note| note.body().trim()).collect::<HashSet<_>>() {
        for line in body.lines().map(str::trim).collect::<HashSet<_>>() {
            *counts.entry(line).or_default() += 1;
        }
    }
    counts.into_iter().filter(|(_, notes)| *notes >= TEMPLATE_NOTES).map(|(line, _)| line).collect()
}

/// The sorted terms of the whole note, of its title, and of its identifiers.
fn bags(analyzer: &mut Analyzer, note: &Note, template: &HashSet<&str>) -> [Vec<Term>; 3] {
    let heading = format!(
        "{} {}",
        note.slug().replace(['-', '_'], " "),
        note.description().or(note.name()).unwrap_or_default()
    );
    let title: Vec<Term> = analyzer
        .tokens(&heading)
        .into_iter()
        .filter(|token| token.kind.is_telling())
        .map(|token| token.term)
        .collect();
    // Links are the graph's to weigh. As words they would make any two neighbours look alike.
    let unlinked = floppy_model::splice(
        note.as_str(),
        note.links()
            .iter()
            .filter(|link| link.span().start >= note.body_start())
            .map(|link| floppy_model::Splice::new(link.span(), "")),
    );
    let lines =
        unlinked[note.body_start()..].lines().filter(|line| !template.contains(line.trim()));
    let mut text = title.repeat(TITLE_WEIGHT);
    let mut names = Vec::new();
    for token in
        lines.flat_map(|line| analyzer.tokens(line)).filter(|token| token.kind.is_telling())
    {
        text.push(token.term);
        if token.kind == TokenKind::Whole {
            names.push(token.term);
        }
    }
    for cited in note.values("cites") {
        let term = analyzer.term(&cited.split([':', '@']).next().unwrap_or(cited).to_lowercase());
        text.push(term);
        names.push(term);
    }
    [text, title, names].map(|mut terms| {
        terms.sort_unstable();
        terms
    })
}

//! Each note as weighted terms.

use floppy_model::{Date, Memory, Note, Splice, parse_date, splice};
use floppy_text::{Analyzer, Term, TokenKind};
use foldhash::{HashMap, HashSet};

/// How many times a word of the slug or description counts, against once in the body.
const TITLE_WEIGHT: usize = 3;
/// A line that this many different notes have is a template.
const TEMPLATE_NOTES: usize = 3;
/// In [`Profile::lead`], a term that first comes after this many others counts half.
const LEAD_TERMS: f32 = 120.0;

/// Terms in order, with weights whose squares add up to 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vector(pub(crate) Vec<(Term, f32)>);

impl Vector {
    fn normalised(mut weights: Vec<(Term, f32)>) -> Self {
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        for (_, weight) in &mut weights {
            *weight /= length;
        }
        Self(weights)
    }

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

    /// The share of its weight that lies in `terms`.
    pub(crate) fn share_in(&self, terms: &HashSet<Term>) -> f32 {
        let held = self.0.iter().filter(|(term, _)| terms.contains(term));
        held.map(|(_, weight)| weight * weight).sum()
    }
}

pub(crate) struct Profile<'a> {
    pub(crate) note: &'a Note,
    pub(crate) text: Vector,
    /// The same, with more weight on its start. A note states its fact first, and its history later.
    pub(crate) lead: Vector,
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
        let bags: Vec<Bags> =
            notes.iter().map(|note| Bags::of(&mut analyzer, note, &template)).collect();
        let mut holders: Vec<u32> = Vec::new();
        for run in bags.iter().flat_map(|bags| bags.text.chunk_by(Term::eq)) {
            holders.resize(holders.len().max(run[0].index() + 1), 0);
            holders[run[0].index()] += 1;
        }
        let mut profiles = Self { all: Vec::new(), analyzer, holders };
        let profile = |(note, bags): (&&'a Note, Bags)| {
            let text = profiles.weigh(&bags.text, notes.len());
            let faded =
                text.0.iter().zip(bags.first_places).map(|((term, weight), place)| {
                    (*term, weight / (1.0 + place as f32 / LEAD_TERMS))
                });
            Profile {
                note,
                lead: Vector::normalised(faded.collect()),
                text,
                title: profiles.weigh(&bags.title, notes.len()),
                names: profiles.weigh(&bags.names, notes.len()),
                date: note.as_of().or_else(|| parse_date(note.value("modified")?).ok()),
            }
        };
        profiles.all = notes.iter().zip(bags).map(profile).collect();
        profiles
    }

    /// The terms of any text, in its order.
    pub(crate) fn terms(&mut self, text: &str) -> Vec<Term> {
        telling_terms(&mut self.analyzer, text)
    }

    /// Whether a tenth of the notes have `term`, and more than a handful.
    pub(crate) fn is_common(&self, term: Term) -> bool {
        let holders = self.holders.get(term.index()).map_or(0, |holders| *holders as usize);
        holders > 5.max(self.all.len() / 10)
    }

    /// Any text, on the same scale.
    pub(crate) fn vector(&mut self, text: &str) -> Vector {
        let mut terms = self.terms(text);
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
        Vector::normalised(sorted.chunk_by(Term::eq).map(weight).collect())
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

/// A note's terms, sorted.
struct Bags {
    text: Vec<Term>,
    /// For each different term of `text`, how many terms of the body come before its first use.
    first_places: Vec<u32>,
    title: Vec<Term>,
    names: Vec<Term>,
}

impl Bags {
    fn of(analyzer: &mut Analyzer, note: &Note, template: &HashSet<&str>) -> Self {
        let heading = format!(
            "{} {}",
            note.slug().replace(['-', '_'], " "),
            note.description().or(note.name()).unwrap_or_default()
        );
        let mut title = telling_terms(analyzer, &heading);
        let mut placed: Vec<(Term, u32)> =
            title.repeat(TITLE_WEIGHT).into_iter().map(|term| (term, 0)).collect();
        let mut names = Vec::new();
        let body = unlinked_body(note);
        let lines = body.lines().filter(|line| !template.contains(line.trim()));
        let tokens = lines.flat_map(|line| analyzer.tokens(line));
        for (token, place) in tokens.filter(|token| token.kind.is_telling()).zip(0..) {
            placed.push((token.term, place));
            if token.kind == TokenKind::Whole {
                names.push(token.term);
            }
        }
        for cited in note.values("cites") {
            let file = cited.split([':', '@']).next().unwrap_or(cited);
            let term = analyzer.term(&file.to_lowercase());
            placed.push((term, 0));
            names.push(term);
        }
        placed.sort_unstable();
        title.sort_unstable();
        names.sort_unstable();
        Self {
            text: placed.iter().map(|(term, _)| *term).collect(),
            first_places: placed.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].1).collect(),
            title,
            names,
        }
    }
}

fn telling_terms(analyzer: &mut Analyzer, text: &str) -> Vec<Term> {
    let tokens = analyzer.tokens(text).into_iter();
    tokens.filter(|token| token.kind.is_telling()).map(|token| token.term).collect()
}

/// As words, links would make any two notes with one neighbour look alike.
pub(crate) fn unlinked_body(note: &Note) -> String {
    let in_body = note.links().iter().filter(|link| link.span().start >= note.body_start());
    let mut text = splice(note.as_str(), in_body.map(|link| Splice::new(link.span(), "")));
    text.split_off(note.body_start())
}

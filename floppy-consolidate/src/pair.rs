//! Judges two notes.

use floppy_edit::paragraphs;
use floppy_model::{Note, Thousands, count, one_line};
use foldhash::HashSet;

use crate::proposal::{Case, Judge, Kind};
use crate::succession::{banner, is_plan_and_outcome, succession};

/// Below this, two notes are only about one area.
const MERGE_SCORE_MIN: f32 = 0.3;
/// How alike two notes must be for a differing value, or a plan and an outcome, to be about one thing.
const RELATED_MIN: f32 = 0.2;

impl Judge<'_> {
    pub(crate) fn pair(&mut self, a: usize, b: usize) -> Option<Case> {
        let cosine = self.profiles.all[a].text.cosine(&self.profiles.all[b].text);
        // The earlier note first, where dates can tell.
        let (a, b) =
            if self.profiles.all[a].date > self.profiles.all[b].date { (b, a) } else { (a, b) };
        let mut case =
            [(a, b), (b, a)].into_iter().find_map(|(old, new)| self.retired(old, new, cosine));
        if case.is_none() && cosine >= RELATED_MIN {
            case = self.clashing(a, b, cosine).or_else(|| self.repeated(a, b, cosine));
        }
        let mut case = case?;
        case.reasons.push(format!("text similarity {cosine:.2}"));
        case.reasons.extend(self.circumstances(a, b));
        Some(case)
    }

    fn note(&self, number: usize) -> &Note {
        self.profiles.all[number].note
    }

    fn retired(&self, old: usize, new: usize, cosine: f32) -> Option<Case> {
        let (first, second) = (&self.profiles.all[old], &self.profiles.all[new]);
        let case = |kind, score, reason| {
            Some(Case { kind, notes: vec![old, new], score, reasons: vec![reason] })
        };
        match banner(self.memory, first.note, second.note)
            .or_else(|| succession(self.memory, first.note, second.note))
        {
            Some(found) if found.is_declared => {
                case(Kind::Delete, 0.8 + 0.2 * cosine, found.reason)
            }
            Some(found) => case(Kind::Rewrite, 0.5 + 0.4 * cosine, found.reason),
            None if cosine >= RELATED_MIN
                && first.title.cosine(&second.title) >= RELATED_MIN
                && first.date <= second.date.or(first.date)
                && is_plan_and_outcome(first.note, second.note) =>
            {
                case(
                    Kind::Rewrite,
                    0.3 + 0.6 * cosine,
                    format!(
                        "{} reads as a plan, and {} as its outcome",
                        first.note.slug(),
                        second.note.slug()
                    ),
                )
            }
            None => None,
        }
    }

    fn clashing(&mut self, old: usize, new: usize, cosine: f32) -> Option<Case> {
        let [first, second] = [old, new].map(|number| self.profiles.all[number].note);
        let clash = self.profiles.analyzer.clash(first.description()?, second.description()?)?;
        // A value that is in the slug names the subject, as in `phase-2` and `phase-3`.
        let is_named = |note: &Note, value: &str| {
            note.slug().split(['-', '_']).any(|part| part.eq_ignore_ascii_case(value))
                || note.slug().contains(&value.to_lowercase().replace('.', "-")) && value.len() > 3
        };
        if is_named(first, &clash.first) && is_named(second, &clash.second) {
            return None;
        }
        let reason = format!(
            "{} says {} where {} says {}",
            first.slug(),
            clash.first,
            second.slug(),
            clash.second
        );
        Some(Case {
            kind: Kind::Rewrite,
            notes: vec![old, new],
            score: 0.45 + 0.45 * cosine,
            reasons: vec![reason],
        })
    }

    fn repeated(&self, a: usize, b: usize, cosine: f32) -> Option<Case> {
        let (first, second) = (&self.profiles.all[a], &self.profiles.all[b]);
        let (links, titles) = (self.links.overlap(a, b), first.title.cosine(&second.title));
        // How much of what each says it is about occurs anywhere in the other.
        let held = [first.title.held_by(&second.text), second.title.held_by(&first.text)];
        let score = 0.5 * cosine
            + 0.15 * titles
            + 0.15 * held[0] * held[1]
            + 0.1 * first.names.cosine(&second.names)
            + 0.1 * links.strength;
        // A copied body is a repeat, however differently the two notes describe it.
        let copied = if cosine < 0.4 { 0.0 } else { copied_share(first.note, second.note) };
        let score = if copied >= 0.7 { score.max(0.4 * copied + 0.4 * cosine) } else { score };
        // Two long notes that only overlap would make one that is too long.
        let joined = (first.note.size() + second.note.size()) as f32 * (1.0 - cosine / 2.0);
        let is_too_long =
            cosine < 0.6 && joined > self.quota.note_chars_max().unwrap_or(10_000) as f32;
        if score < MERGE_SCORE_MIN || is_too_long || self.is_template(a, b) {
            return None;
        }
        let contained = [(b, a), (a, b)]
            .into_iter()
            .find(|(part, whole)| says_nothing_more(self.note(*part), self.note(*whole)));
        let (kept, why) = self.survivor(a, b);
        let gone = a + b - kept;
        Some(match contained {
            Some((part, whole)) if !says_nothing_more(self.note(whole), self.note(part)) => {
                let reason = format!(
                    "{} has every paragraph of {}",
                    self.note(whole).slug(),
                    self.note(part).slug()
                );
                Case {
                    kind: Kind::Delete,
                    notes: vec![part, whole],
                    score: score.max(0.8),
                    reasons: vec![reason],
                }
            }
            _ => Case {
                kind: Kind::Merge,
                notes: vec![gone, kept],
                score,
                reasons: vec![
                    format!("{} stays: {why}", self.note(kept).slug()),
                    format!("title similarity {titles:.2}"),
                ],
            },
        })
    }

    /// Whether the two are one wording filled in for two subjects.
    fn is_template(&self, a: usize, b: usize) -> bool {
        let [first, second] = [a, b].map(|number| self.note(number));
        let [own, other] = [(first, second), (second, first)].map(|(note, other)| {
            let (theirs, said): (HashSet<String>, HashSet<String>) =
                (words(other.as_str()).collect(), words(note.body()).collect());
            // A subject is a word of the title that the note goes on to use, and the other never does.
            words(&format!("{} {}", note.slug(), note.summary()))
                .any(|word| said.contains(&word) && !theirs.contains(&word))
        });
        own && other && copied_share(first, second) >= 0.4
    }

    /// The note that more depends on, and why.
    fn survivor(&self, a: usize, b: usize) -> (usize, String) {
        let measures: [(&str, &dyn Fn(usize) -> usize); 3] = [
            ("backlink", &|number| self.links.backlinks(number)),
            ("read", &|number| self.reads(number)),
            ("character", &|number| self.note(number).size()),
        ];
        let decided = measures.iter().find_map(|(noun, measure)| {
            let (more, less) = if measure(a) > measure(b) { (a, b) } else { (b, a) };
            (measure(more) > measure(less)).then(|| {
                (
                    more,
                    format!(
                        "it has {} against {}",
                        count(measure(more), noun),
                        Thousands(measure(less))
                    ),
                )
            })
        });
        decided.unwrap_or_else(|| (a, "they are level, and it comes first".to_owned()))
    }

    fn circumstances(&self, a: usize, b: usize) -> Vec<String> {
        let (first, second, links) =
            (&self.profiles.all[a], &self.profiles.all[b], self.links.overlap(a, b));
        let mut names: Vec<_> = first.names.shared(&second.names).collect();
        names.sort_by(|x, y| (y.1 * y.2).total_cmp(&(x.1 * x.2)));
        let written = names
            .iter()
            .map(|(term, ..)| self.profiles.analyzer.text(*term))
            .filter(|name| name.contains(['.', '/']));
        let examples = written
            .take(3)
            .map(|name| format!(", {name}"))
            .collect::<String>()
            .replacen(',', ", such as", 1);
        let each = |value: &dyn Fn(usize) -> String| {
            format!("{} in {}, {} in {}", value(a), first.note.slug(), value(b), second.note.slug())
        };
        let reasons = [
            (names.len() > 1).then(|| count(names.len(), "shared identifier") + &examples),
            (links.direct > 0).then(|| format!("{} between them", count(links.direct, "link"))),
            (links.shared > 0).then(|| count(links.shared, "shared neighbour")),
            links.cluster.map(|size| format!("in one cluster of {size} linked notes")),
            first.date.zip(second.date).filter(|(a, b)| a != b).map(|(a, b)| {
                format!("dated {a} in {}, {b} in {}", first.note.slug(), second.note.slug())
            }),
            (self.reads(a) + self.reads(b) > 0)
                .then(|| format!("reads: {}", each(&|number| self.reads(number).to_string()))),
        ];
        let drifted = [first, second]
            .into_iter()
            .filter(|profile| self.options.drifted.contains(profile.note.path()));
        reasons
            .into_iter()
            .flatten()
            .chain(
                drifted.map(|profile| {
                    format!("the code that {} cites has changed", profile.note.slug())
                }),
            )
            .collect()
    }
}

/// The share of the longer body's three-word runs that the other has too.
fn copied_share(first: &Note, second: &Note) -> f32 {
    let [first, second] = [first, second].map(|note| {
        let words: Vec<String> = words(note.body()).collect();
        words.windows(3).map(|run| run.join(" ")).collect::<HashSet<String>>()
    });
    first.intersection(&second).count() as f32 / first.len().max(second.len()).max(1) as f32
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

fn says_nothing_more(part: &Note, whole: &Note) -> bool {
    let said = one_line(&format!("{} {}", whole.summary(), whole.body()));
    paragraphs(part.body())
        .into_iter()
        .chain(part.description())
        .all(|paragraph| said.contains(&one_line(paragraph)))
}

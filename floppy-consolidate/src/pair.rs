//! Judges two notes.

use floppy_edit::paragraphs;
use floppy_model::{Note, Thousands, count, one_line};
use foldhash::HashSet;

use crate::Kind;
use crate::judge::{Case, Judge};
use crate::succession::{banner, is_plan_and_outcome, succession};

/// Below this, two notes are only about one area.
const MERGE_SCORE_MIN: f32 = 0.3;
/// How alike two notes must be for a differing value, or a plan and an outcome, to be about one thing.
const RELATED_MIN: f32 = 0.2;

impl Judge<'_> {
    pub(crate) fn pair(&mut self, mut a: usize, mut b: usize) -> Option<Case> {
        let by_words = self.profiles.all[a].text.cosine(&self.profiles.all[b].text);
        let by_meaning = self.alike.get(&(a.min(b), a.max(b))).copied();
        let cosine = by_meaning.map_or(by_words, |meaning| by_words.max(as_word_cosine(meaning)));
        // The earlier note first, where dates can tell.
        if self.profiles.all[a].date > self.profiles.all[b].date {
            std::mem::swap(&mut a, &mut b);
        }
        let mut case = self.retired(a, b, cosine).or_else(|| self.retired(b, a, cosine));
        if case.is_none() && cosine >= RELATED_MIN {
            case = self.clashing(a, b, cosine).or_else(|| self.repeated(a, b, cosine));
        }
        let mut case = case?;
        case.reasons.push(format!("text similarity {by_words:.2}"));
        case.reasons
            .extend(by_meaning.map(|meaning| format!("similarity in meaning {meaning:.2}")));
        case.reasons.extend(self.circumstances(a, b));
        Some(case)
    }

    /// The case that `new` has taken the place of `old`.
    fn retired(&self, old: usize, new: usize, cosine: f32) -> Option<Case> {
        let first = &self.profiles.all[old];
        let second = &self.profiles.all[new];
        let case = |kind, score, reason| Case {
            kind,
            notes: vec![old, new],
            score,
            reasons: vec![reason],
        };
        let said = banner(self.memory, first.note, second.note)
            .or_else(|| succession(self.memory, first.note, second.note));
        if let Some(said) = said {
            if said.is_declared {
                return Some(case(Kind::Delete, 0.8 + 0.2 * cosine, said.reason));
            }
            return Some(case(Kind::Rewrite, 0.5 + 0.4 * cosine, said.reason));
        }
        let is_related = cosine >= RELATED_MIN && first.title.cosine(&second.title) >= RELATED_MIN;
        let is_in_order = second.date.is_none() || first.date <= second.date;
        if is_related && is_in_order && is_plan_and_outcome(first.note, second.note) {
            let plan = first.note.slug();
            let reason =
                format!("{plan} reads as a plan, and {} as its outcome", second.note.slug());
            return Some(case(Kind::Rewrite, 0.3 + 0.6 * cosine, reason));
        }
        None
    }

    /// The case that the two give one subject different values.
    fn clashing(&mut self, old: usize, new: usize, cosine: f32) -> Option<Case> {
        let first = self.note(old);
        let second = self.note(new);
        let clash = self.profiles.analyzer.clash(first.description()?, second.description()?)?;
        // A value that is in the slug names the subject, as in `phase-2` and `phase-3`.
        if is_in_slug(first, &clash.first) && is_in_slug(second, &clash.second) {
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

    /// The case that the two say one thing.
    fn repeated(&self, a: usize, b: usize, cosine: f32) -> Option<Case> {
        let first = self.note(a);
        let second = self.note(b);
        let titles = self.profiles.all[a].title.cosine(&self.profiles.all[b].title);
        let score = self.likeness(a, b, cosine, titles);
        // Two long notes that only overlap would make one that is too long.
        let joined = (first.size() + second.size()) as f32 * (1.0 - cosine / 2.0);
        let is_too_long =
            cosine < 0.6 && joined > self.quota.note_chars_max().unwrap_or(10_000) as f32;
        if score < MERGE_SCORE_MIN || is_too_long || is_template(first, second) {
            return None;
        }
        match (says_nothing_more(first, second), says_nothing_more(second, first)) {
            (true, false) => return Some(self.contained(a, b, score)),
            (false, true) => return Some(self.contained(b, a, score)),
            _ => {}
        }
        let (kept, why) = self.survivor(a, b);
        let gone = if kept == a { b } else { a };
        let reasons = vec![
            format!("{} stays: {why}", self.note(kept).slug()),
            format!("title similarity {titles:.2}"),
        ];
        Some(Case { kind: Kind::Merge, notes: vec![gone, kept], score, reasons })
    }

    /// How alike two notes are, from 0 to 1, given the cosines of their texts and of their titles.
    fn likeness(&self, a: usize, b: usize, cosine: f32, titles: f32) -> f32 {
        let first = &self.profiles.all[a];
        let second = &self.profiles.all[b];
        // How much of what each says it is about occurs anywhere in the other.
        let first_held = first.title.held_by(&second.text);
        let second_held = second.title.held_by(&first.text);
        let score = 0.5 * cosine
            + 0.15 * titles
            + 0.15 * first_held * second_held
            + 0.1 * first.names.cosine(&second.names)
            + 0.1 * self.links.overlap(a, b).strength;
        // A copied body is a repeat, however differently the two notes describe it.
        let copied = if cosine < 0.4 { 0.0 } else { copied_share(first.note, second.note) };
        if copied >= 0.7 { score.max(0.4 * copied + 0.4 * cosine) } else { score }
    }

    /// The case for deleting `part`, all of which `whole` says too.
    fn contained(&self, part: usize, whole: usize, score: f32) -> Case {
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

    /// The note that more depends on, and why.
    fn survivor(&self, a: usize, b: usize) -> (usize, String) {
        let measures = [
            ("backlink", self.links.backlinks(a), self.links.backlinks(b)),
            ("read", self.reads(a), self.reads(b)),
            ("character", self.note(a).size(), self.note(b).size()),
        ];
        for (noun, of_a, of_b) in measures {
            if of_a != of_b {
                let kept = if of_a > of_b { a } else { b };
                let more = count(of_a.max(of_b), noun);
                return (kept, format!("it has {more} against {}", Thousands(of_a.min(of_b))));
            }
        }
        (a, "they are level, and it comes first".to_owned())
    }

    /// What else a person may want to know of the two.
    fn circumstances(&self, a: usize, b: usize) -> Vec<String> {
        let first = self.note(a).slug();
        let second = self.note(b).slug();
        let mut reasons = Vec::from_iter(self.shared_identifiers(a, b));
        let links = self.links.overlap(a, b);
        if links.direct > 0 {
            reasons.push(format!("{} between them", count(links.direct, "link")));
        }
        if links.shared > 0 {
            reasons.push(count(links.shared, "shared neighbour"));
        }
        if let Some(size) = links.cluster {
            reasons.push(format!("in one cluster of {size} linked notes"));
        }
        if let Some(first_date) = self.profiles.all[a].date
            && let Some(second_date) = self.profiles.all[b].date
            && first_date != second_date
        {
            reasons.push(format!("dated {first_date} in {first}, {second_date} in {second}"));
        }
        if self.reads(a) + self.reads(b) > 0 {
            reasons.push(format!(
                "reads: {} in {first}, {} in {second}",
                self.reads(a),
                self.reads(b)
            ));
        }
        for note in [self.note(a), self.note(b)] {
            if self.options.drifted.contains(note.path()) {
                reasons.push(format!("the code that {} cites has changed", note.slug()));
            }
        }
        reasons
    }

    /// How many identifiers both have, with the weightiest that look like files.
    fn shared_identifiers(&self, a: usize, b: usize) -> Option<String> {
        let mut shared: Vec<_> =
            self.profiles.all[a].names.shared(&self.profiles.all[b].names).collect();
        if shared.len() < 2 {
            return None;
        }
        shared.sort_by(|x, y| (y.1 * y.2).total_cmp(&(x.1 * x.2)));
        let written = shared.iter().map(|(term, ..)| self.profiles.analyzer.text(*term));
        let examples: Vec<_> = written.filter(|name| name.contains(['.', '/'])).take(3).collect();
        let number = count(shared.len(), "shared identifier");
        if examples.is_empty() {
            return Some(number);
        }
        Some(format!("{number}, such as {}", examples.join(", ")))
    }
}

/// Distinct notes of one project are often close in meaning. On real memories each lower floor that
/// was tried cost precision.
fn as_word_cosine(meaning: f32) -> f32 {
    const UNRELATED: f32 = 0.8;
    (meaning - UNRELATED) / (1.0 - UNRELATED)
}

fn is_in_slug(note: &Note, value: &str) -> bool {
    let is_a_word = note.slug().split(['-', '_']).any(|part| part.eq_ignore_ascii_case(value));
    is_a_word || value.len() > 3 && note.slug().contains(&value.to_lowercase().replace('.', "-"))
}

/// Whether the two are one wording filled in for two subjects.
fn is_template(first: &Note, second: &Note) -> bool {
    has_own_subject(first, second)
        && has_own_subject(second, first)
        && copied_share(first, second) >= 0.4
}

/// Whether `note` goes on to use a word of its title that `other` never does.
fn has_own_subject(note: &Note, other: &Note) -> bool {
    let theirs: HashSet<String> = words(other.as_str()).collect();
    let said: HashSet<String> = words(note.body()).collect();
    let title = format!("{} {}", note.slug(), note.summary());
    words(&title).any(|word| said.contains(&word) && !theirs.contains(&word))
}

/// The share of the longer body's three-word runs that the other has too.
fn copied_share(first: &Note, second: &Note) -> f32 {
    let runs = |note: &Note| -> HashSet<String> {
        let words: Vec<String> = words(note.body()).collect();
        words.windows(3).map(|run| run.join(" ")).collect()
    };
    let first = runs(first);
    let second = runs(second);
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

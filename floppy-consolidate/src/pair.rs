//! Judges two notes.

use floppy_edit::paragraphs;
use floppy_model::{Note, count, one_line};
use floppy_text::{Clash, Named};
use foldhash::HashSet;

use crate::Kind;
use crate::judge::{Case, Judge, ordered};
use crate::succession::{banner, is_plan_and_outcome, succession};

/// Below this, most pairs in real memories are two facts of one area.
const MERGE_SCORE_MIN: f32 = 0.45;
/// How alike two notes must be for a differing value, or a plan and an outcome, to be about one thing.
const RELATED_MIN: f32 = 0.2;
/// A note this many times as long as one that it overlaps is a collection of many facts.
const COLLECTION_RATIO: f32 = 2.5;

impl Judge<'_> {
    /// What to do about two notes, given their [closeness](Judge::closeness).
    pub(crate) fn pair(&mut self, mut a: usize, mut b: usize, closeness: f32) -> Option<Case> {
        let by_words = self.profiles.all[a].text.cosine(&self.profiles.all[b].text);
        let cosine = by_words.max(self.by_meaning(a, b));
        // The earlier note first, where dates can tell.
        if self.profiles.all[a].date > self.profiles.all[b].date {
            std::mem::swap(&mut a, &mut b);
        }
        let mut case = self.retired(a, b, cosine).or_else(|| self.retired(b, a, cosine));
        if case.is_none() && cosine >= RELATED_MIN {
            case = match self.clash(a, b) {
                Some(clash) => self.clashing(a, b, &clash, cosine),
                None => self.repeated(a, b, cosine, closeness),
            };
        }
        let mut case = case?;
        case.reasons.extend(self.circumstances(a, b));
        Some(case)
    }

    /// Why two notes of which nothing is proposed are worth reading side by side.
    pub(crate) fn reasons_to_compare(&mut self, a: usize, b: usize) -> Vec<String> {
        let mut reasons = Vec::from_iter(self.clash(a, b).map(|clash| self.values(a, b, &clash)));
        reasons.extend(self.circumstances(a, b));
        reasons
    }

    /// The case that `new` has taken the place of `old`.
    fn retired(&self, old: usize, new: usize, cosine: f32) -> Option<Case> {
        let first = &self.profiles.all[old];
        let second = &self.profiles.all[new];
        let case = |kind, score, reason| Case::new(kind, vec![old, new], score, vec![reason]);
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

    /// The two values, if the descriptions say the same but for them.
    fn clash(&mut self, a: usize, b: usize) -> Option<Clash> {
        let first = self.note(a).description()?;
        let second = self.note(b).description()?;
        self.profiles.analyzer.clash(first, second)
    }

    fn values(&self, a: usize, b: usize, clash: &Clash) -> String {
        let Clash { first, second, .. } = clash;
        format!("{} says {first} where {} says {second}", self.note(a).slug(), self.note(b).slug())
    }

    /// The case that the two values are of one subject.
    fn clashing(&mut self, old: usize, new: usize, clash: &Clash, cosine: f32) -> Option<Case> {
        let layout = self.memory.layout();
        let [first, second] = [self.note(old), self.note(new)];
        let first = Named { names: &first.naming(layout), statement: first.summary() };
        let second = Named { names: &second.naming(layout), statement: second.summary() };
        if self.profiles.analyzer.are_two_subjects(clash, first, second) {
            return None;
        }
        let reasons = vec![self.values(old, new, clash)];
        Some(Case::new(Kind::Rewrite, vec![old, new], 0.45 + 0.45 * cosine, reasons))
    }

    /// The case that the two say one thing.
    fn repeated(&self, a: usize, b: usize, cosine: f32, closeness: f32) -> Option<Case> {
        let first = self.note(a);
        let second = self.note(b);
        // A copied body is a repeat, however differently the two notes describe it.
        let is_near = cosine >= 0.4 || closeness >= MERGE_SCORE_MIN;
        let copied = if is_near { copied_share(first, second) } else { 0.0 };
        let score = if copied >= 0.7 { closeness.max((copied + cosine) / 2.0) } else { closeness };
        // Two long notes that only overlap would make one that is too long.
        let joined = (first.size() + second.size()) as f32 * (1.0 - cosine / 2.0);
        let is_too_long = cosine < 0.6 && joined > self.note_chars_max() as f32;
        let is_collection = cosine < 0.6
            && first.size().max(second.size()) as f32
                > COLLECTION_RATIO * first.size().min(second.size()) as f32;
        // One wording that is filled in for two subjects is a template.
        let is_template =
            || copied >= 0.4 && has_own_subject(first, second) && has_own_subject(second, first);
        if score < MERGE_SCORE_MIN || is_too_long || is_template() {
            return None;
        }
        let case = match (says_nothing_more(first, second), says_nothing_more(second, first)) {
            (true, false) => self.contained(a, b, score),
            (false, true) => self.contained(b, a, score),
            _ if is_collection => return None,
            _ => {
                let (kept, why) = self.survivor(&[a, b]);
                let gone = if kept == a { b } else { a };
                let reason = format!("{} stays: {why}", self.note(kept).slug());
                Case::new(Kind::Merge, vec![gone, kept], score, vec![reason])
            }
        };
        Some(Case { is_repeat: true, ..case })
    }

    /// The case for deleting `part`, all of which `whole` says too.
    fn contained(&self, part: usize, whole: usize, score: f32) -> Case {
        let reason = format!(
            "{} has every paragraph of {}",
            self.note(whole).slug(),
            self.note(part).slug()
        );
        Case::new(Kind::Delete, vec![part, whole], score.max(0.8), vec![reason])
    }

    /// What else a person may want to know of the two.
    fn circumstances(&self, a: usize, b: usize) -> Vec<String> {
        let first = self.note(a).slug();
        let second = self.note(b).slug();
        let by_words = self.profiles.all[a].text.cosine(&self.profiles.all[b].text);
        let mut reasons = vec![format!("text similarity {by_words:.2}")];
        if let Some(meaning) = self.alike.get(&ordered(a, b)) {
            reasons.push(format!("similarity in meaning {meaning:.2}"));
        }
        reasons.extend(self.shared_identifiers(a, b));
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

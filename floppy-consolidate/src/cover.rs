//! Finds the notes that a rule file or a skill already covers.

use std::ops::Range;

use floppy_model::{BlockKind, Markdown, Note, TriggerKind, one_line};
use floppy_text::Term;
use foldhash::{HashMap, HashSet};

use crate::claim::{Claim, Negations};
use crate::diff::excerpt;
use crate::judge::{Case, Cover, Judge};
use crate::profile::Vector;
use crate::rules::text_blocks;
use crate::{Kind, RuleFile};

/// The share of a note's title that a passage must hold to be compared with it.
const TITLE_SHARE_MIN: f32 = 0.3;
/// The share of what a note says from which on a passage is worth reading beside it.
const RELATED_SHARE_MIN: f32 = 0.4;
/// The share from which on the note may be deleted.
const COVERED_SHARE_MIN: f32 = 0.6;
/// A sentence with less than this share in the passage is a fact of the note's own.
const SENTENCE_SHARE_MIN: f32 = 0.25;
/// A sentence with fewer terms, such as "No exceptions", is no fact.
const SENTENCE_TERMS_MIN: usize = 3;
/// A term that more blocks have leads to none of them. It keeps the work linear.
const HOLDERS_MAX: usize = 200;

/// A paragraph, a list item, a table row or a piece of code in a rule file.
struct Block {
    /// Its file's position in [`Options::rules`](crate::Options::rules).
    file: usize,
    span: Range<usize>,
    /// The heading above it.
    heading: Range<usize>,
    /// Its terms, and those of its heading.
    terms: HashSet<Term>,
}

/// The blocks of all rule files, in order.
pub(crate) struct Rules<'a> {
    files: &'a [RuleFile],
    blocks: Vec<Block>,
    holders: HashMap<Term, Vec<usize>>,
}

/// What a rule file makes of a note.
pub(crate) enum Coverage {
    /// It says it all.
    Whole(Case),
    /// It says much of it, and a reader must judge the rest.
    Part { share: f32, reasons: Vec<String> },
}

impl<'a> Rules<'a> {
    pub(crate) fn new(judge: &mut Judge<'a>) -> Self {
        let files = &judge.options.rules;
        let mut rules = Self { files, blocks: Vec::new(), holders: HashMap::default() };
        for (file, RuleFile { text, .. }) in files.iter().enumerate() {
            let mut heading = 0..0;
            let mut heading_terms = Vec::new();
            for (kind, span) in text_blocks(&Markdown::parse_file(text.as_str())) {
                let own = judge.profiles.terms(&text.as_str()[span.clone()]);
                if kind == BlockKind::Heading {
                    heading = span;
                    heading_terms = own;
                    continue;
                }
                let terms: HashSet<Term> = own.iter().chain(&heading_terms).copied().collect();
                for term in &terms {
                    rules.holders.entry(*term).or_default().push(rules.blocks.len());
                }
                rules.blocks.push(Block { file, span, heading: heading.clone(), terms });
            }
        }
        rules
    }

    /// What the passage that is nearest to a note makes of it.
    pub(crate) fn coverage(&self, judge: &mut Judge, number: usize) -> Option<Coverage> {
        let anchor = self.anchor(judge, number)?;
        let note = judge.note(number);
        let Block { file, span, .. } = &self.blocks[anchor];
        let rule_file = &self.files[*file];
        let claim = Claim::of(note);
        let said = judge.profiles.vector(&claim.sentences.join("\n"));
        let passage = self.passage(anchor, said.0.len(), &judge.profiles.all[number].title);
        let share = said.share_in(&passage.terms);
        // A rule is often the note's description alone, without its examples.
        let summary_share = judge.profiles.vector(note.summary()).share_in(&passage.terms);
        if share < RELATED_SHARE_MIN && summary_share < COVERED_SHARE_MIN {
            return None;
        }
        // A rule that points to the note relies on it.
        if names(rule_file.text.as_str(), note) {
            return None;
        }

        let place = format!("{}:{}", rule_file.path(), rule_file.text.position(span.start).line);
        let mut reasons = vec![format!("{place} has {:.0}% of what it says", share * 100.0)];
        let doubt = doubt(judge, note, &claim, &passage);
        if share < COVERED_SHARE_MIN || doubt.is_some() {
            reasons.extend(doubt);
            return Some(Coverage::Part { share, reasons });
        }
        if judge.profiles.vector(&claim.why).share_in(&passage.terms) < COVERED_SHARE_MIN
            && !claim.why.is_empty()
        {
            reasons.push("its \"Why\" is not there, and would go with it".to_owned());
        }
        let mut case = Case::new(Kind::Delete, vec![number], 0.5 + 0.5 * share, reasons);
        case.cover = Some(Cover { file: *file, span: span.clone() });
        Some(Coverage::Whole(case))
    }

    /// The first of the blocks that hold the most of a note's title.
    fn anchor(&self, judge: &Judge, number: usize) -> Option<usize> {
        let mut shares: HashMap<usize, f32> = HashMap::default();
        for (term, weight) in &judge.profiles.all[number].title.0 {
            let holders = self.holders.get(term).filter(|holders| holders.len() <= HOLDERS_MAX);
            for block in holders.into_iter().flatten() {
                *shares.entry(*block).or_default() += weight * weight;
            }
        }
        let (block, share) =
            shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))?;
        (share >= TITLE_SHARE_MIN).then_some(block)
    }

    /// The block `anchor`, and those within about `reach` terms on either side.
    ///
    /// A whole file would hold most of any note's words by chance.
    fn passage(&self, anchor: usize, reach: usize, title: &Vector) -> Passage<'a> {
        let Block { file, span, .. } = &self.blocks[anchor];
        let within_reach = |side: &mut dyn Iterator<Item = &Block>| {
            let mut terms = 0;
            let near = side.take_while(|block| {
                let is_near = block.file == *file && terms < 2 * reach;
                terms += block.terms.len();
                is_near
            });
            near.count()
        };
        let before = within_reach(&mut self.blocks[..anchor].iter().rev());
        let after = within_reach(&mut self.blocks[anchor + 1..].iter());
        let blocks = &self.blocks[anchor - before..=anchor + after];
        let text = self.files[*file].text.as_str();
        let line = |block: &Block| one_line(&text[block.span.clone()]) + "\n";
        let is_on_subject = |block: &&Block| title.share_in(&block.terms) >= TITLE_SHARE_MIN / 2.0;
        Passage {
            anchor: &text[span.clone()],
            on_subject: blocks.iter().filter(is_on_subject).map(line).collect(),
            text: blocks
                .iter()
                .map(|it| format!("{} {}", &text[it.heading.clone()], line(it)))
                .collect(),
            terms: blocks.iter().flat_map(|block| &block.terms).copied().collect(),
        }
    }
}

/// The part of a rule file that a note is compared with.
struct Passage<'a> {
    /// The block that is nearest to the note.
    anchor: &'a str,
    /// One line for each block that has some of the note's title.
    on_subject: String,
    /// One line for each block, with its heading.
    text: String,
    terms: HashSet<Term>,
}

/// Why the note must not be deleted, although the passage has most of its words.
fn doubt(judge: &mut Judge, note: &Note, claim: &Claim, passage: &Passage) -> Option<String> {
    let has_triggers = TriggerKind::ALL.iter().any(|kind| !note.trigger_texts(*kind).is_empty());
    if note.is_pinned() || has_triggers {
        return Some("the note has a pin or a trigger, which would be lost".to_owned());
    }
    let said = claim.sentences.join("\n");
    let analyzer = &mut judge.profiles.analyzer;
    let summary = Negations::of(analyzer, note.summary());
    let anchor = Negations::of(analyzer, &one_line(passage.anchor));
    if summary.denies(&Negations::of(analyzer, &passage.on_subject))
        || anchor.denies(&Negations::of(analyzer, &said))
    {
        return Some("one of the two may deny what the other says".to_owned());
    }
    if let Some(literal) = claim.literals.iter().find(|it| !has_literal(&passage.text, it)) {
        return Some(format!("only the note has `{}`", excerpt(literal)));
    }
    // What both its slug and its description say is the note's subject, or its answer.
    let described = judge.profiles.terms(note.summary());
    let is_stress = |word: &&str| ["always", "never", "ever", "must", "only"].contains(word);
    for word in note.slug().split(['-', '_']).filter(|word| !is_stress(word)) {
        let is_lacking = |term: &Term| described.contains(term) && !passage.terms.contains(term);
        if judge.profiles.terms(word).iter().any(is_lacking) {
            return Some(format!("only the note has `{word}`"));
        }
    }
    if let Some(term) = swapped_term(judge, note, passage) {
        let mut words = note.summary().split_whitespace();
        let word = words.find(|word| judge.profiles.terms(word).contains(&term));
        return Some(format!(
            "the file has another word for \"{}\"",
            excerpt(word.unwrap_or_default())
        ));
    }
    // What ends with a colon only leads up to a list or to code.
    for sentence in claim.sentences.iter().filter(|sentence| !sentence.ends_with(':')) {
        let vector = judge.profiles.vector(sentence);
        if vector.0.len() >= SENTENCE_TERMS_MIN
            && vector.share_in(&passage.terms) < SENTENCE_SHARE_MIN
        {
            return Some(format!("only the note says \"{}\"", excerpt(sentence)));
        }
    }
    // So long a reason is a story, with facts of its own.
    let is_story = claim.why.len() > said.len().max(300)
        && judge.profiles.vector(&claim.why).share_in(&passage.terms) < COVERED_SHARE_MIN;
    is_story.then(|| "most of the note is its \"Why\", which is not there".to_owned())
}

/// A rare term of the description in whose place the passage has another, as in "billing runs on
/// Postgres" and "billing runs on MySQL".
fn swapped_term(judge: &mut Judge, note: &Note, passage: &Passage) -> Option<Term> {
    const RUN_TERMS: usize = 3;
    let own = judge.profiles.terms(note.summary());
    let theirs = judge.profiles.terms(&passage.on_subject);
    for run in own.windows(RUN_TERMS) {
        for other in theirs.windows(RUN_TERMS) {
            let mut differing = run.iter().zip(other).filter(|(a, b)| a != b);
            if let (Some((term, rival)), None) = (differing.next(), differing.next())
                && !passage.terms.contains(term)
                && !own.contains(rival)
                && !judge.profiles.is_common(*term)
            {
                return Some(*term);
            }
        }
    }
    None
}

/// Whether `literal` is in `text`, and not as a part of a longer word or number.
fn has_literal(text: &str, literal: &str) -> bool {
    text.match_indices(literal).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + literal.len()..].starts_with(char::is_alphanumeric)
    })
}

fn names(text: &str, note: &Note) -> bool {
    let slug = note.slug();
    let forms = [format!("{slug}.md"), format!("[[{slug}"), format!("show {slug}")];
    forms.iter().any(|form| has_literal(text, form))
}

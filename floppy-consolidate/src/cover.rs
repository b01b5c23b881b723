//! Finds the notes that a rule file or a skill already covers.

use std::ops::Range;

use floppy_model::{BlockKind, Note, TriggerKind, one_line};
use floppy_text::Term;
use foldhash::{HashMap, HashSet};

use crate::claim::{Claim, Negations};
use crate::diff::excerpt;
use crate::judge::{Case, Cover, Judge};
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
    /// Its terms, and those of the heading above it.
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
        for (file, RuleFile(document)) in files.iter().enumerate() {
            let mut heading = Vec::new();
            for (kind, span) in text_blocks(document.markdown()) {
                let own = judge.profiles.terms(&document.as_str()[span.clone()]);
                if kind == BlockKind::Heading {
                    heading = own;
                    continue;
                }
                let terms: HashSet<Term> = own.iter().chain(&heading).copied().collect();
                for term in &terms {
                    rules.holders.entry(*term).or_default().push(rules.blocks.len());
                }
                rules.blocks.push(Block { file, span, terms });
            }
        }
        rules
    }

    /// What the passage that is nearest to a note makes of it.
    pub(crate) fn coverage(&self, judge: &mut Judge, number: usize) -> Option<Coverage> {
        let anchor = self.anchor(judge, number)?;
        let note = judge.note(number);
        let Block { file, span, .. } = &self.blocks[anchor];
        let RuleFile(document) = &self.files[*file];
        // A rule that points to the note relies on it.
        if names(document.as_str(), note) {
            return None;
        }
        let claim = Claim::of(note);
        let said = judge.profiles.vector(&claim.sentences.join("\n"));
        let passage = self.passage(anchor, said.0.len());
        let share = said.share_in(&passage.terms);
        if share < RELATED_SHARE_MIN {
            return None;
        }

        let place = format!("{}:{}", document.path(), document.text().position(span.start).line);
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
    fn passage(&self, anchor: usize, reach: usize) -> Passage<'a> {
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
        let text = self.files[*file].0.as_str();
        let texts = blocks.iter().map(|block| one_line(&text[block.span.clone()]));
        Passage {
            anchor: &text[span.clone()],
            text: Vec::from_iter(texts).join("\n"),
            terms: blocks.iter().flat_map(|block| &block.terms).copied().collect(),
        }
    }
}

/// The part of a rule file that a note is compared with.
struct Passage<'a> {
    /// The block that is nearest to the note.
    anchor: &'a str,
    /// One line for each block.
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
    if summary.denies(&Negations::of(analyzer, &passage.text))
        || anchor.denies(&Negations::of(analyzer, &said))
    {
        return Some("one of the two may deny what the other says".to_owned());
    }
    if let Some(literal) = claim.literals.iter().find(|it| !has_literal(&passage.text, it)) {
        return Some(format!("only the note has `{}`", excerpt(literal)));
    }
    // What both its slug and its description say is the note's subject, or its answer.
    let described = judge.profiles.terms(note.summary());
    for word in note.slug().split(['-', '_']) {
        let is_lacking = |term: &Term| described.contains(term) && !passage.terms.contains(term);
        if judge.profiles.terms(word).iter().any(is_lacking) {
            return Some(format!("only the note has `{word}`"));
        }
    }
    for sentence in &claim.sentences {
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

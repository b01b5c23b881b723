//! Tells a rule from a remark, and puts it into one line that says the same.

use std::ops::Range;

use floppy_index::{Index, Pointer, escape};
use floppy_model::{BlockKind, Document, Note, NoteType, clip, plain_text};
use floppy_topics::is_topic;

use crate::route::unmarked;

/// A heading with one of these is a part of each rule under it, as "Never" is of "Push to main".
const DIRECTIVES: [&str; 10] = [
    "never",
    "always",
    "don't",
    "don’t",
    "do not",
    "avoid",
    "forbidden",
    "must",
    "никогда",
    "нельзя",
];
/// A heading with one of these says that rules follow.
const KINDS: [&str; 12] = [
    "rule",
    "standing",
    "critical",
    "safety",
    "invariant",
    "convention",
    "preference",
    "guideline",
    "feedback",
    "правил",
    "ルール",
    "规则",
];

/// A rule that is to load at every start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StandingRule {
    /// What it says, in plain text.
    pub text: String,
    /// The slug of its note.
    pub slug: String,
}

impl StandingRule {
    /// The rule that a pointer with this `title` and `hook` states for `note`, under `headings`.
    pub fn of_pointer(title: &str, hook: &str, headings: &[impl AsRef<str>], note: &Note) -> Self {
        let is_clipped =
            hook.strip_suffix('…').is_some_and(|start| note.summary().starts_with(start));
        let hook = if hook.is_empty() || is_clipped { &escape(note.summary()) } else { hook };
        // A title of one word is only a name.
        let is_name = title.is_ascii() && !title.contains(' ');
        let words = if is_name { hook.to_owned() } else { format!("{title} — {hook}") };
        // A pointer names its own subject, so only a directive is missing from it.
        let context =
            headings.iter().map(AsRef::as_ref).skip_while(|heading| !is_directive(heading));
        Self::new(context, &words, note.slug())
    }

    /// The rules in the text of `note`, which stood under `headings`. Each keeps what leads up to it.
    pub fn all_in(note: &Note, headings: &[String]) -> Vec<Self> {
        let mut rules = Vec::new();
        for span in statements(note) {
            // A heading that only repeats `headings` as a path is no part of them.
            let mut above = headings_at(note, span.start);
            above.retain(|heading| *heading != headings.join(" › "));
            let above: Vec<&str> = headings.iter().map(String::as_str).chain(above).collect();
            let is_rule = |block: &floppy_model::Block| {
                matches!(block.kind(), BlockKind::Paragraph | BlockKind::Cell)
                    && states_a_rule(&note.as_str()[block.span()], &above, None)
            };
            if note.markdown().blocks_starting_in(span.clone()).iter().any(is_rule) {
                let is_needed =
                    |it: &&str| is_directive(it) || is_topic(it) && !has_any(it, &KINDS);
                let context = above.iter().copied().filter(is_needed);
                rules.push(Self::new(context, &note.as_str()[span], note.slug()));
            }
        }
        rules
    }

    /// Whether the text of a router has its line.
    pub fn is_stated_in(&self, router: &str) -> bool {
        router.contains(self.line().trim_end())
    }

    pub(crate) fn line(&self) -> String {
        format!("- {} ([[{}]])\n", escape(&self.text), self.slug)
    }

    fn new<'a>(context: impl Iterator<Item = &'a str>, markdown: &str, slug: &str) -> Self {
        const CHARS_MAX: usize = 1000;
        let context: String =
            context.flat_map(|heading| [heading.trim_end_matches(':'), ": "]).collect();
        let text = unmarked(&context) + &plain_text(&unmarked(markdown));
        Self { text: clip(&text, CHARS_MAX).into_owned(), slug: slug.to_owned() }
    }
}

/// Whether a line of a router tells the agent what to do, where others say what a note holds.
///
/// `headings` are those that it stands under, and `note` is the one that it points at, if any.
pub fn states_a_rule(line: &str, headings: &[impl AsRef<str>], note: Option<&Note>) -> bool {
    const SHOUTED: [&str; 6] = ["NEVER", "ALWAYS", "MUST", "IMPORTANT", "CRITICAL", "DO NOT"];
    let line = plain_text(line);
    let opens_as_rule = |clause: &str| {
        let clause = clause.trim_start().to_lowercase();
        let mut openings = DIRECTIVES.iter().chain(&["prefer", "standing", "всегда"]);
        openings.any(|it| {
            clause.strip_prefix(it).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        })
    };
    matches!(note.and_then(Note::note_type), Some(NoteType::User | NoteType::Feedback))
        || headings.iter().any(|it| is_directive(it.as_ref()) || has_any(it.as_ref(), &KINDS))
        || SHOUTED.iter().any(|word| line.contains(word))
        || line.split(['—', ':']).take(2).any(opens_as_rule)
}

/// Whether a heading is a part of each rule under it.
pub fn is_directive(heading: &str) -> bool {
    has_any(heading, &DIRECTIVES)
}

/// The rule that an entry of a router states for `note`, if it states one.
pub(crate) fn rule_of(index: &Index, entry: &Pointer, note: &Note) -> Option<StandingRule> {
    let headings = headings_at(index.document(), entry.line().start);
    let line = &index.document().as_str()[entry.line()];
    let is_rule = index.is_router() && states_a_rule(line, &headings, Some(note));
    is_rule.then(|| StandingRule::of_pointer(entry.title(), entry.hook(), &headings, note))
}

/// The words of the headings that the byte at `offset` stands under.
pub(crate) fn headings_at(document: &Document, offset: usize) -> Vec<&str> {
    let above = document.outline().iter().filter(|heading| heading.section.contains(&offset));
    above.map(|heading| heading.title.as_str()).collect()
}

fn has_any(heading: &str, words: &[&str]) -> bool {
    let heading = heading.to_lowercase();
    // "Whenever" is no "never".
    let starts_a_word =
        |(at, _): (usize, &str)| !heading[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    words.iter().any(|word| heading.match_indices(word).any(starts_a_word))
}

/// The parts of a text that can be read alone: a paragraph with what it leads into, or an item with its own.
fn statements(document: &Document) -> Vec<Range<usize>> {
    let markdown = document.markdown();
    let mut statements: Vec<Range<usize>> = Vec::new();
    let mut leads_in = false;
    for block in markdown.top_blocks() {
        let span = block.span();
        match (block.kind(), statements.last_mut()) {
            (BlockKind::Heading, _) => {}
            (_, Some(last)) if leads_in => last.end = span.end,
            (BlockKind::List, _) => {
                let items = markdown.blocks_starting_in(span.clone()).iter();
                let own = items
                    .filter(|it| it.kind() == BlockKind::Item && it.depth() == block.depth() + 1);
                statements.extend(own.map(|item| item.span()));
            }
            _ => statements.push(span.clone()),
        }
        leads_in = block.kind() == BlockKind::Paragraph
            && plain_text(&document.as_str()[span]).ends_with(':');
    }
    statements
}

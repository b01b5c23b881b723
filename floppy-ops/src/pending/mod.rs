//! Changes that wait for a person's approval, and the folder outside git where they wait.

mod files;
mod staging;
mod store;

pub(crate) use files::Files;
use floppy_consolidate::{Decision, Kind, Proposal, RuleFile, Verdict};
use floppy_import::{Fact, Format};
use floppy_model::{Memory, Plan, RelPath, clip, fingerprint, one_line};
use floppy_repo::Site;
use floppy_text::mask_secrets;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
pub(crate) use staging::{Refused, stage};
pub use store::Inbox;

use crate::rule_files::rule_files;

const TITLE_CHARS: usize = 160;

/// What put an item into the inbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// An agent's write, under `writes=review`.
    Agent,
    /// `reflect`.
    Reflect,
    /// `consolidate --inbox`.
    Consolidate,
    /// An import of loose facts.
    Import,
}

impl Origin {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Reflect => "reflect",
            Self::Consolidate => "consolidate",
            Self::Import => "import",
        }
    }
}

/// One change that waits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    /// It follows from the change, so the same change waits only once.
    pub id: String,
    /// What put it there.
    pub origin: Origin,
    /// What it does, in one line.
    pub title: String,
    /// What speaks for it.
    pub reason: Option<String>,
    /// The line of a transcript that it rests on.
    pub source: Option<String>,
    pub(crate) time: Timestamp,
    pub(crate) change: Change,
    /// What a person has made of the change. It applies in its place.
    pub(crate) edited: Option<Files>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    /// A write that was planned in full.
    Files(Files),
    /// A proposal of `consolidate`, with any text that was written for it.
    Proposal(Proposed),
    /// A loose fact, with the name of the format that it came in.
    Fact { fact: Fact, format: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Proposed {
    id: String,
    kind: Kind,
    notes: Vec<RelPath>,
    revs: Vec<String>,
    replacement: Option<String>,
    replacement_rev: Option<String>,
    description: Option<String>,
    body: Option<String>,
}

impl Proposed {
    pub(crate) fn decision(&self, verdict: Verdict) -> Decision {
        let Self { id, kind, notes, revs, replacement, replacement_rev, description, body } =
            self.clone();
        let mut decision = Decision::of_parts(id, kind, notes, revs, verdict);
        decision.replacement = replacement;
        decision.replacement_rev = replacement_rev;
        decision.description = description;
        decision.body = body;
        decision
    }

    /// Why it no longer fits `memory`, if it does not.
    pub(crate) fn staleness(&self, memory: &Memory) -> Option<String> {
        let changed = self.notes.iter().find(|path| {
            memory.note(path.as_str()).is_none_or(|note| !self.revs.contains(&note.rev()))
        })?;
        Some(format!("`{changed}` has changed since this was proposed"))
    }

    /// Why the rule file that it rests on no longer does, if it has one.
    pub(crate) fn stale_replacement(&self, site: &Site) -> Option<String> {
        let path = self.replacement.as_ref()?;
        let (rules, _) = rule_files(site);
        RuleFile::staleness(&rules, path, self.replacement_rev.as_deref())
    }
}

impl Item {
    /// A write that is planned in full, for `memory`.
    pub fn of_plan(origin: Origin, title: &str, plan: &Plan, memory: &Memory) -> Self {
        let files = Files::of(plan, memory);
        let id = short_id(&files.identity(memory));
        Self::new(id, origin, title, Change::Files(files))
    }

    /// A proposal, with the description and the body that it is to be carried out with.
    pub fn of_proposal(
        origin: Origin,
        proposal: &Proposal,
        description: Option<String>,
        body: Option<String>,
    ) -> Self {
        let Proposal { id, kind, notes, revs, replacement, replacement_rev, .. } = proposal.clone();
        let proposed = Proposed {
            id: id.clone(),
            kind,
            notes,
            revs,
            replacement,
            replacement_rev,
            description,
            body,
        };
        let item = Self::new(id, origin, &proposal.action(), Change::Proposal(proposed));
        Self { reason: Some(proposal.reasons.join("; ")), ..item }
    }

    pub(crate) fn of_fact(fact: &Fact, format: Format) -> Self {
        let change = Change::Fact { fact: fact.clone(), format: format.to_string() };
        Self::new(Self::id_of_fact(fact), Origin::Import, &format!("add: {}", fact.text), change)
    }

    /// It stays the same when the fact's text is changed in a review file.
    pub(crate) fn id_of_fact(fact: &Fact) -> String {
        short_id(&format!("{}\n{}", fact.id, fact.rev))
    }

    /// Whether a model or a person has written text for it, which must not be lost.
    pub fn has_text(&self) -> bool {
        self.origin != Origin::Consolidate || self.edited.is_some()
    }

    /// Whether it is a proposal of `consolidate`, whose refusal is recorded.
    pub fn is_proposal(&self) -> bool {
        matches!(self.change, Change::Proposal(_))
    }

    /// Whether it deletes a note in favour of a rule file.
    pub(crate) fn has_replacement(&self) -> bool {
        matches!(&self.change, Change::Proposal(proposed) if proposed.replacement.is_some())
    }

    /// The note that it would rewrite, if nobody has written the new text yet.
    pub(crate) fn unwritten_note(&self) -> Option<&RelPath> {
        let Change::Proposal(proposed) = &self.change else { return None };
        let is_unwritten = proposed.kind == Kind::Rewrite && !self.has_text();
        proposed.notes.first().filter(|_| is_unwritten)
    }

    /// Whether it cannot be applied without that text. With a second note, it marks the first as superseded.
    pub fn needs_text(&self) -> bool {
        let is_alone =
            matches!(&self.change, Change::Proposal(proposed) if proposed.notes.len() == 1);
        is_alone && self.unwritten_note().is_some()
    }

    pub(crate) fn set_title(&mut self, title: &str) {
        self.title = one_safe_line(title);
    }

    /// The text that was written for a proposal.
    pub(crate) fn written_text(&self) -> Option<String> {
        let Change::Proposal(Proposed { description, body, .. }) = &self.change else {
            return None;
        };
        let text: String =
            [description, body].into_iter().flatten().map(|it| format!("{it}\n")).collect();
        Some(text).filter(|text| !text.is_empty())
    }

    fn new(id: String, origin: Origin, title: &str, change: Change) -> Self {
        let title = one_safe_line(title);
        let time = Timestamp::now();
        Self { id, origin, title, reason: None, source: None, time, change, edited: None }
    }
}

fn one_safe_line(title: &str) -> String {
    clip(&one_line(&mask_secrets(title)), TITLE_CHARS).into_owned()
}

/// As long as a proposal's id.
fn short_id(content: &str) -> String {
    fingerprint(content.as_bytes())[..8].to_owned()
}

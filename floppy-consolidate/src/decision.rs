//! Carries out what a person decided.

use std::collections::BTreeSet;

use floppy_edit::{Editor, Fields, Revision, Successor};
use floppy_model::{Date, Memory, Note, RelPath};
use floppy_quota::Usage;
use serde::{Deserialize, Serialize};

use crate::proposal::id_of;
use crate::record::Declined;
use crate::{Kind, PastPass, Proposal, Record, RuleFile};

/// An answer to a proposal. Silence is not approval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// No answer.
    #[default]
    #[serde(alias = "")]
    Skip,
    /// Do it.
    #[serde(alias = "approved", alias = "Approve")]
    Approve,
    /// Do not, and do not ask again until the notes change.
    #[serde(alias = "declined", alias = "Decline")]
    Decline,
}

/// A proposal and the answer to it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Decision {
    /// The proposal's id.
    pub id: String,
    /// What was proposed.
    pub kind: Kind,
    /// The notes that would change or go, then the one that stays.
    pub notes: Vec<RelPath>,
    /// The `rev` that each had, in any order.
    pub revs: Vec<String>,
    /// The rule file or skill that covers the one note.
    pub replacement: Option<String>,
    /// The `rev` that it had.
    pub replacement_rev: Option<String>,
    /// The answer.
    #[serde(default, rename = "decision")]
    pub verdict: Verdict,
    /// Why it is declined.
    pub reason: Option<String>,
    /// The description of the merged or rewritten note.
    pub description: Option<String>,
    /// Its body.
    pub body: Option<String>,
}

impl Decision {
    /// `verdict` on `proposal`, with no text.
    pub fn new(proposal: &Proposal, verdict: Verdict) -> Self {
        let Proposal { id, kind, notes, revs, replacement, replacement_rev, .. } = proposal.clone();
        Self { replacement, replacement_rev, ..Self::of_parts(id, kind, notes, revs, verdict) }
    }

    /// The same, for a proposal of which only these parts were kept.
    pub fn of_parts(
        id: String,
        kind: Kind,
        notes: Vec<RelPath>,
        revs: Vec<String>,
        verdict: Verdict,
    ) -> Self {
        Self {
            id,
            kind,
            notes,
            revs,
            replacement: None,
            replacement_rev: None,
            verdict,
            reason: None,
            description: None,
            body: None,
        }
    }
}

/// What became of some decisions, each by its id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Those that were carried out.
    pub applied: Vec<String>,
    /// Those that were recorded as declined.
    pub declined: Vec<String>,
    /// Those with no answer.
    pub skipped: Vec<String>,
    /// Those that could not be carried out, each with the reason after it.
    pub refused: Vec<String>,
    /// The corpus's characters before.
    pub chars_before: usize,
    /// Those after.
    pub chars_after: usize,
}

/// Plans the approved decisions and records the declined ones. One that is refused stops no other.
///
/// A deletion in favour of a rule file needs [`apply_with_rules`], and is refused here.
pub fn apply(
    editor: &mut Editor,
    decisions: &[Decision],
    today: Date,
) -> Result<Outcome, floppy_edit::EditError> {
    apply_with_rules(editor, decisions, &[], today)
}

/// As [`apply`], given the project's rule files as they are now.
pub fn apply_with_rules(
    editor: &mut Editor,
    decisions: &[Decision],
    rules: &[RuleFile],
    today: Date,
) -> Result<Outcome, floppy_edit::EditError> {
    let before = editor.memory().clone();
    let known = Record::of(&before)
        .map_err(|_| floppy_edit::EditError::Damaged(RelPath::fixed(Record::FILE)))?;
    let mut outcome =
        Outcome { chars_before: Usage::of(&before).chars(None), ..Outcome::default() };
    let mut record = Record::default();
    let mut rewritten = BTreeSet::new();
    for decision in decisions {
        let id = decision.id.clone();
        match (decision.verdict, unchanged(&before, rules, decision)) {
            (Verdict::Skip, _) => outcome.skipped.push(id),
            (_, Err(reason)) => outcome.refused.push(format!("{id}: {reason}")),
            (Verdict::Approve, Ok(_)) => match carry_out(editor, decision, &mut rewritten) {
                Ok(()) => outcome.applied.push(id),
                Err(reason) => outcome.refused.push(format!("{id}: {reason}")),
            },
            (Verdict::Decline, Ok(notes)) => {
                let declined = Declined {
                    id: id_of(&notes, decision.replacement.as_deref()),
                    notes: notes.iter().map(|note| note.slug().to_owned()).collect(),
                    date: Some(today),
                    reason: filled(&decision.reason),
                };
                if !known.is_declined(&declined.id) {
                    record.declined.push(declined);
                }
                outcome.declined.push(id);
            }
        }
    }
    outcome.chars_after = Usage::of(editor.memory()).chars(None);
    let applied = outcome.applied.len();
    let declined = record.declined.len();
    // Only a quota has a use for the passes, and a plain folder has none.
    if applied + declined > 0 && !before.layout().is_plain() {
        record.pass.push(PastPass {
            date: today,
            half: None,
            applied,
            declined,
            chars_before: outcome.chars_before,
            chars_after: outcome.chars_after,
        });
    }
    if record != Record::default() {
        editor.apply(record.appended_to(editor.memory()))?;
    }
    Ok(outcome)
}

fn filled(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.trim().is_empty())
}

fn unchanged<'m>(
    memory: &'m Memory,
    rules: &[RuleFile],
    decision: &Decision,
) -> Result<Vec<&'m Note>, String> {
    // A refusal is about the note, and holds whatever becomes of the file.
    if let (Verdict::Approve, Some(path)) = (decision.verdict, &decision.replacement)
        && let Some(reason) = RuleFile::staleness(rules, path, decision.replacement_rev.as_deref())
    {
        return Err(reason);
    }
    let note = |path: &RelPath| match memory.note(path.as_str()) {
        Some(note) if !note.scope().is_corpus() => {
            Err(format!("`{path}` is not in the project scope"))
        }
        Some(note) if decision.revs.contains(&note.rev()) => Ok(note),
        Some(_) => Err(format!("`{path}` has changed since this was proposed")),
        None => Err(format!("`{path}` is no longer there")),
    };
    decision.notes.iter().map(note).collect()
}

/// `rewritten` has the notes that earlier decisions gave new text, which nobody has read yet.
pub(crate) fn carry_out(
    editor: &mut Editor,
    decision: &Decision,
    rewritten: &mut BTreeSet<RelPath>,
) -> Result<(), String> {
    let mut revision = Revision::default();
    (revision.body, revision.fields.description) =
        (filled(&decision.body), filled(&decision.description));
    let has_text = revision != Revision::default();
    let at_risk = match (decision.kind, &decision.notes[..]) {
        (Kind::Merge, notes) if revision.body.is_some() => notes,
        (Kind::Merge, _) => &[],
        (_, notes) => &notes[..notes.len().min(1)],
    };
    if let Some(path) = at_risk.iter().find(|path| rewritten.contains(*path)) {
        return Err(format!("an earlier item changed `{path}`"));
    }
    let (done, changed) = match (decision.kind, &decision.notes[..]) {
        (Kind::Merge, [gone @ .., kept]) => {
            let fields: &Fields = &revision.fields;
            (editor.merge(gone, kept, revision.body.as_deref(), fields), Some(kept))
        }
        (Kind::Delete, [gone, kept]) if !has_text => {
            (editor.remove(gone, &Successor::Note(kept.clone())), None)
        }
        (Kind::Delete, [gone]) if !has_text => {
            let Some(file) = &decision.replacement else {
                return Err("a deletion needs the note that stays, or a `replacement`".to_owned());
            };
            (editor.remove(gone, &Successor::Elsewhere(file.clone())), None)
        }
        (Kind::Rewrite, [note, ..]) if has_text => (editor.revise(note, &revision), Some(note)),
        (Kind::Rewrite, [old, new]) => (editor.supersede(old, new), None),
        (Kind::Rewrite, _) => return Err("a rewrite needs a `body` or a `description`".to_owned()),
        _ => {
            return Err(
                "it needs the note that goes and the one that stays, and a deletion takes no text"
                    .to_owned(),
            );
        }
    };
    done.map(|()| rewritten.extend(changed.cloned())).map_err(|error| error.to_string())
}

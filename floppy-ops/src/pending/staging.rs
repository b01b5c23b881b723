//! Plans approved items on the memory as it is now.

use std::collections::BTreeMap;

use floppy_consolidate::{Decision, Verdict};
use floppy_edit::Editor;
use floppy_import::{Fact, Source};
use floppy_model::{Date, Memory};
use floppy_repo::Site;
use serde::Serialize;

use super::{Change, Files, Item};
use crate::rule_files::rule_files;

/// An item that cannot be applied.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Refused {
    pub(crate) id: String,
    pub(crate) reason: String,
}

impl Item {
    /// The files that it writes, if they have been planned already.
    pub(crate) fn files(&self) -> Option<&Files> {
        match (&self.edited, &self.change) {
            (Some(files), _) | (None, Change::Files(files)) => Some(files),
            _ => None,
        }
    }

    /// Why it no longer fits the memory of `editor`, if it does not. It is quicker than [`stage`].
    pub(crate) fn staleness(&self, site: &Site, editor: &Editor) -> Option<String> {
        if let Some(files) = self.files() {
            return files.fitted(site, editor).err();
        }
        let Change::Proposal(proposed) = &self.change else { return None };
        proposed.staleness(editor.memory()).or_else(|| proposed.stale_replacement(site))
    }

    /// Whether it could still be applied after `other`. Only planned writes are compared.
    pub(crate) fn can_follow(&self, other: &Item, site: &Site, memory: &Memory) -> bool {
        let mut editor = Editor::new(memory);
        let first = other.files().and_then(|files| files.fitted(site, &editor).ok());
        first.is_none_or(|plan| editor.apply(plan).is_err())
            || self.staleness(site, &editor).is_none()
    }
}

/// Adds `items` to the plan of `editor`, and gives those that it could not add. One stops no other.
///
/// `declined` are recorded in the same pass as the approved proposals.
pub(crate) fn stage(
    site: &Site,
    editor: &mut Editor,
    items: &[&Item],
    declined: Vec<Decision>,
    today: Date,
) -> Vec<Refused> {
    let mut refused = Vec::new();
    let mut decisions = Vec::new();
    let mut facts: BTreeMap<&str, Vec<&Fact>> = BTreeMap::new();
    for item in items {
        match (&item.edited, &item.change) {
            (Some(files), _) | (None, Change::Files(files)) => {
                let plan = files.fitted(site, editor);
                let applied = plan.and_then(|plan| editor.apply(plan).map_err(|it| it.to_string()));
                refused.extend(applied.err().map(|reason| Refused { id: item.id.clone(), reason }));
            }
            (None, Change::Proposal(proposed)) => {
                decisions.push(proposed.decision(Verdict::Approve))
            }
            (None, Change::Fact { fact, format }) => facts.entry(format).or_default().push(fact),
        }
    }
    decisions.extend(declined);
    if !decisions.is_empty() {
        refused.extend(stage_decisions(site, editor, &decisions, today));
    }
    for (format, facts) in facts {
        refused.extend(stage_facts(editor, &facts, format, today));
    }
    refused
}

fn stage_decisions(
    site: &Site,
    editor: &mut Editor,
    decisions: &[Decision],
    today: Date,
) -> Vec<Refused> {
    let mut trial = editor.clone();
    let (rules, _) = rule_files(site);
    let outcome = floppy_consolidate::apply_with_rules(&mut trial, decisions, &rules, today);
    let mut refused = Vec::new();
    for Decision { id, .. } in decisions {
        let reason = match &outcome {
            Ok(outcome) => {
                let mut lines = outcome.refused.iter();
                lines.find_map(|line| line.strip_prefix(&format!("{id}: "))).map(str::to_owned)
            }
            Err(error) => Some(error.to_string()),
        };
        refused.extend(reason.map(|reason| Refused { id: id.clone(), reason }));
    }
    if outcome.is_ok() {
        *editor = trial;
    }
    refused
}

fn stage_facts(editor: &mut Editor, facts: &[&Fact], format: &str, today: Date) -> Vec<Refused> {
    let mut options = floppy_import::Options::default();
    options.update = true;
    options.today = Some(today);
    let mut trial = editor.clone();
    let summary = format.parse().map_err(|it: floppy_import::SourceError| it.to_string()).and_then(
        |format| {
            let source = Source::of_facts(facts.iter().copied().cloned().collect(), format);
            floppy_import::import(&mut trial, &source, &options).map_err(|it| it.to_string())
        },
    );
    let mut refused = Vec::new();
    for fact in facts {
        let reason = match &summary {
            Ok(summary) => {
                let skipped = summary.skipped.iter().find(|skipped| skipped.source == fact.id);
                skipped.map(|skipped| skipped.reason.clone())
            }
            Err(reason) => Some(reason.clone()),
        };
        refused.extend(reason.map(|reason| Refused { id: Item::id_of_fact(fact), reason }));
    }
    if summary.is_ok() {
        *editor = trial;
    }
    refused
}

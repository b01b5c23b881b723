//! What is proposed, and what a decision does.
#![allow(clippy::unwrap_used)]

mod clusters;
mod covered;
mod related;
mod savings;

use floppy_consolidate::{
    Decision, Kind, Options, Outcome, Record, Verdict, apply, find_proposals, propose, read_review,
    write_review,
};
use floppy_edit::Editor;
use floppy_model::{Date, Memory, Plan};
use floppy_testing::{TODAY, memory, path, text};

const TWINS: &str = "
=== gateway.md
---
description: The gateway bans clients after three retries
---
A fourth retry within a minute returns 403 from `edge_proxy`.

Backoff must be exponential.
=== api/retry-ban.md
---
description: Three retries and the gateway bans the client
---
Backoff must be exponential.

`edge_proxy` returns 403 on the fourth retry in one minute.
=== deploys.md +
No deploys on Fridays. See [[retry-ban]].
";

/// A note for each path and description.
fn notes(described: &[(&str, &str)]) -> String {
    let note =
        |(name, text): &(&str, &str)| format!("=== {name}.md\n---\ndescription: \"{text}\"\n---\n");
    described.iter().map(note).collect()
}

fn options(memory: &Memory) -> Options {
    let mut options = Options::default();
    (options.today, options.record) = (Some(TODAY), Record::of(memory).unwrap());
    options
}

fn list(memory: &Memory) -> Vec<String> {
    propose(memory, &options(memory))
        .proposals
        .iter()
        .map(|proposal| proposal.to_string().split("  [").next().unwrap().to_owned())
        .collect()
}

fn decide(memory: &Memory, decisions: &[Decision]) -> (Memory, Outcome) {
    let mut editor = Editor::new(memory);
    let outcome = apply(&mut editor, decisions, TODAY).unwrap();
    (editor.memory().clone(), outcome)
}

fn first(memory: &Memory, verdict: Verdict) -> Decision {
    Decision::new(&propose(memory, &options(memory)).proposals[0], verdict)
}

fn appended(memory: &Memory, file: &str) -> Memory {
    let (note, mut plan) = (memory.note(file).unwrap(), Plan::new());
    plan.write(&path(file), Some(note.text()), &note.text().appended("Really.", 2));
    memory.after(&plan)
}

#[test]
fn a_reworded_note_is_merged_into_the_one_that_is_linked() {
    let before = memory(TWINS);
    let proposal = &propose(&before, &options(&before)).proposals[0];
    assert_eq!(list(&before), ["1. merge gateway.md into api/retry-ban.md"]);
    assert_eq!(proposal.reasons[0], "retry-ban stays: it has 1 backlink against 0");
    let (after, outcome) = decide(&before, &[first(&before, Verdict::Approve)]);
    assert_eq!(text(&after, "api/retry-ban.md").matches("Backoff").count(), 1);
    assert!(after.find("gateway").is_none() && outcome.chars_after < outcome.chars_before);
    assert_eq!(Record::of(&after).unwrap().last_pass().unwrap().applied, 1);
}

#[test]
fn a_shared_template_and_other_scopes_are_left_alone() {
    let runbook = |name: &str| {
        format!(
            "=== {name}.md\n---\ndescription: How to restart {name}\n---\nTo restart {name}, drain the queue first, then stop every worker and wait until the health check turns green again.\n"
        )
    };
    assert_eq!(list(&memory(&[runbook("billing"), runbook("search")].concat())), [""; 0]);
    assert_eq!(list(&memory(&TWINS.replace("=== api/", "=== private/"))), [""; 0]);
}

#[test]
fn a_superseded_note_is_marked_and_only_then_deleted() {
    let before = memory(
        "=== old.md +\nUse Jenkins.\n=== new.md +\nThis replaces [[old]]. It overrides that. See [[other]].\n=== other.md +\nLunch.\n",
    );
    assert_eq!(list(&before), ["1. rewrite old.md, given new.md"]);
    let (marked, _) = decide(&before, &[first(&before, Verdict::Approve)]);
    assert_eq!(list(&marked), ["1. delete old.md, replaced by new.md"]);
    let (after, _) = decide(&marked, &[first(&marked, Verdict::Approve)]);
    assert_eq!(after.heirs("old")[0].slug(), "new");
}

#[test]
fn age_and_several_facts_only_ask_for_a_rewrite() {
    let notes = memory("=== a.md +\n**Why:** one.\n\n**Why:** two.\n=== b.md +\nLunch.\n");
    let mut later = options(&notes);
    later.today = Some(Date::constant(2030, 1, 1));
    let proposals = propose(&notes, &later).proposals;
    assert_eq!(
        proposals
            .iter()
            .map(|proposal| (proposal.kind, proposal.reasons.len()))
            .collect::<Vec<_>>(),
        [(Kind::Rewrite, 2), (Kind::Rewrite, 1)]
    );
    assert!(
        decide(&notes, &[Decision::new(&proposals[0], Verdict::Approve)]).1.refused[0]
            .contains("needs a `body`")
    );
}

#[test]
fn a_declined_proposal_returns_only_when_its_notes_change() {
    let before = memory(TWINS);
    let mut decision = first(&before, Verdict::Decline);
    decision.reason = Some("Two \"audiences\"\n[[pass]]".into());
    let (after, _) = decide(&before, &[decision]);
    assert_eq!(
        (
            list(&after).len(),
            list(&appended(&after, "deploys.md")).len(),
            list(&appended(&after, "gateway.md")).len()
        ),
        (0, 0, 1)
    );
}

#[test]
fn silence_and_a_changed_note_apply_nothing() {
    let before = memory(TWINS);
    let file = write_review(&propose(&before, &options(&before)).proposals);
    let (after, outcome) = decide(&before, &read_review(&file.as_str().into()).unwrap());
    assert_eq!((after.files().len(), outcome.skipped.len()), (3, 1));
    let approved =
        read_review(&file.replace("decision = \"\"", "decision = \"approve\"").into()).unwrap();
    assert!(
        decide(&appended(&before, "gateway.md"), &approved).1.refused[0]
            .ends_with("`gateway.md` has changed since this was proposed")
    );
    assert!(
        read_review(&file.replace("decision = \"\"", "decision = \"sure\"").into())
            .unwrap_err()
            .to_string()
            .starts_with("line ")
    );
}

#[test]
fn the_ranking_is_the_same_every_time() {
    let many: String = (0..60)
        .map(|number| {
            format!(
                "=== n{number}.md +\nThe cache{0} of service{0} needs disk{0} and queue{0}, host{0}, user{0}, key{0}, job{0}, log{0} in zone{1}.\n",
                number / 3,
                number % 5
            )
        })
        .collect();
    let passes = [0; 3].map(|_| propose(&memory(&many), &Options::default()));
    assert!(passes[0].proposals.len() >= 20, "{:?}", passes[0]);
    assert!(passes[0] == passes[1] && passes[1] == passes[2]);
}

#[test]
fn an_id_is_found_in_whichever_pass_has_it() {
    // Over the whole memory `old` is deleted, which hides that `plan` calls it outdated.
    let memory = memory(
        "=== api/old.md\n---\nsuperseded_by: new\n---\nRye.\n=== api/new.md +\nOats.\n\
        === web/plan.md +\nThis replaces [[old]].\n",
    );
    let mut options = options(&memory);
    let whole = propose(&memory, &options).proposals;
    let mut hidden = Vec::new();
    for half in ["api", "web"] {
        options.half = Some(half.to_owned());
        hidden.extend(propose(&memory, &options).proposals);
    }
    hidden.retain(|proposal| whole.iter().all(|shown| shown.id != proposal.id));
    let found = find_proposals(&memory, &options, &[&whole[0].id, &hidden[0].id, "00000000"]);
    assert_eq!(found.len(), 2);
    assert_eq!(found[&whole[0].id], whole[0]);
    assert_eq!(found[&hidden[0].id].notes, hidden[0].notes);
}

#[test]
fn a_successor_may_be_declared_by_any_form_of_link() {
    for link in ["new", "\"[[db/new]]\"", "\"[the new one](work/db/new.md)\""] {
        let fixture = format!(
            "=== old.md\n---\nsuperseded_by: {link}\n---\nRye.\n=== work/db/new.md\nOats.\n"
        );
        assert_eq!(
            list(&memory(&fixture)),
            ["1. delete old.md, replaced by work/db/new.md"],
            "{link}"
        );
    }
}

#[test]
fn the_id_of_a_pair_stays_as_records_have_it() {
    assert_eq!(first(&memory(TWINS), Verdict::Decline).id, "e686522e");
}

//! Several notes in one proposal.

use floppy_consolidate::{Decision, Kind, Verdict, propose};
use floppy_testing::{memory, path, text};

use crate::{TWINS, decide, first, list, notes, options};

pub(crate) fn triplets() -> String {
    let third = "=== ban.md\n---\ndescription: After three retries the gateway bans a client\n---\n\
        On a fourth retry in a minute `edge_proxy` returns 403.\n\nBackoff must be exponential.\n";
    format!("{TWINS}{third}")
}

pub(crate) const LOGS: [(&str, &str); 4] = [
    ("billing-migration-plan", "Move invoices from MySQL in two phases"),
    ("billing-migration-phase-1", "Dual writes are switched on"),
    ("billing-migration-phase2-backfill", "Old rows were copied overnight"),
    ("billing-migration-outcome", "Shipped: Postgres serves every invoice"),
];

#[test]
fn three_notes_that_say_one_thing_are_one_proposal() {
    let before = memory(&triplets());
    assert_eq!(list(&before), ["1. merge 2 notes into api/retry-ban.md"]);
    let pass = propose(&before, &options(&before));
    assert!(pass.proposals[0].brief().contains("ban.md, gateway.md\n"));
    assert_eq!(pass.related, []);
    let (after, _) = decide(&before, &[first(&before, Verdict::Approve)]);
    assert_eq!(after.notes().count(), 2);
    assert_eq!(text(&after, "api/retry-ban.md").matches("Backoff").count(), 1);
}

#[test]
fn a_declined_cluster_does_not_return_as_pairs() {
    let before = memory(&triplets());
    let (after, _) = decide(&before, &[first(&before, Verdict::Decline)]);
    let pass = propose(&after, &options(&after));
    assert_eq!((pass.proposals.len(), pass.related.len(), pass.declined), (0, 0, 1));
}

#[test]
fn a_declined_pair_does_not_return_inside_a_cluster() {
    let before = memory(&triplets());
    let pair = [path("gateway.md"), path("ban.md")];
    let revs = pair.iter().map(|it| before.note(it.as_str()).unwrap().rev()).collect();
    let decision =
        Decision::of_parts("x".into(), Kind::Merge, pair.to_vec(), revs, Verdict::Decline);
    let (after, _) = decide(&before, &[decision]);
    let proposals = propose(&after, &options(&after)).proposals;
    assert!(!proposals.is_empty());
    assert!(proposals.iter().all(|it| !pair.iter().all(|path| it.notes.contains(path))));
}

#[test]
fn the_logs_of_finished_work_are_merged_in_order_into_the_last() {
    let fact = ("billing-migration-rounding", "Cents are rounded half to even");
    let before = memory(&(notes(&LOGS) + &notes(&[fact])));
    assert_eq!(list(&before), ["1. merge 3 notes into billing-migration-outcome.md"]);
    let proposal = &propose(&before, &options(&before)).proposals[0];
    assert_eq!(Vec::from_iter(proposal.notes.iter().map(|it| it.stem())), LOGS.map(|it| it.0));
    let (after, _) = decide(&before, &[first(&before, Verdict::Approve)]);
    let merged = text(&after, "billing-migration-outcome.md");
    assert!(LOGS.iter().all(|(_, description)| merged.contains(description)), "{merged}");
}

#[test]
fn logs_are_also_known_by_their_ticket() {
    let logs = [
        ("pr760-review", "Reviewers asked for smaller commits"),
        ("status-of-uploader", "CI is red on #760"),
        ("uploader-merged", "PR 760 went in on Monday"),
    ];
    assert_eq!(list(&memory(&notes(&logs))), ["1. merge 2 notes into uploader-merged.md"]);
}

#[test]
fn unfinished_work_rules_and_a_projects_name_make_no_cluster() {
    let has_cluster = |fixture: &str| list(&memory(fixture)).concat().contains("notes into");
    let logs = notes(&LOGS);
    assert!(has_cluster(&logs));
    assert!(!has_cluster(&logs.replace("Shipped:", "Not yet shipped:")));
    assert!(!has_cluster(&logs.replace("description:", "type: feedback\ndescription:")));

    let stages =
        [("ship-phase-1", "Done: hull"), ("ship-phase-2", "Done: mast"), ("ship-phase-3", "Sails")];
    assert!(!has_cluster(&notes(&stages)));
    assert!(has_cluster(&notes(&stages).replace("Sails", "Done: sails")));

    let days =
        [("2026-01-05", "Disk full"), ("2026-02-11", "DNS down"), ("2026-03-02", "Fixed: TLS")];
    let dated =
        |name: &str| days.map(|(day, text)| notes(&[(&format!("{name}-{day}"), text)])).concat();
    assert!(!has_cluster(&dated("incident")));
    assert!(has_cluster(&dated("cluster-upgrade")));

    let facts = ["tax", "locale", "fonts", "queue"]
        .map(|it| notes(&[(&format!("billing-migration-{it}"), it)]));
    assert!(!has_cluster(&(logs + &facts.concat())));
}

//! `search` and `links`.

use crate::{column, with_memory};

#[test]
fn a_hit_is_one_line_and_its_best_passage() {
    let sandbox = with_memory("");
    sandbox
        .ok(&["search", "who", "bans", "us"])
        .says("retries — About retries [read, ")
        .says("16: The gateway bans a fourth.");
    sandbox.ok(&["search", "importer"]).says("docs/statuses/NOW.md");
    sandbox.ok(&["search", "--", "-x NEAR( a:b \""]).says("No note matches.");
    sandbox.pipe(&["search", "-"], "thread 'main' panicked:\n  gateway.rs:12\n").says("retries");
    sandbox.run(&["search", "--regex", "("]).exits(2).complains("unclosed group");
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored", "--", "*.sqlite"]), "");
}

#[test]
fn notes_for_another_machine_are_left_out_unless_asked_for() {
    let sandbox = with_memory("=== private/machines/desktop/gpu.md +\nCUDA is here.\n");
    sandbox.ok(&["search", "cuda"]).says("No note matches.");
    sandbox.ok(&["search", "cuda", "--elsewhere"]).says("gpu");
}

#[test]
fn links_and_expand_reach_the_neighbours() {
    let sandbox = with_memory("");
    sandbox.ok(&["links", "retries"]).says("retries <- deploys");
    assert_eq!(
        column(&sandbox.json(&["search", "fridays", "--expand"])["hits"], "slug"),
        ["deploys", "retries"]
    );
    sandbox.run(&["links", "retrys"]).exits(1).complains("did you mean `retries`");
}

#[test]
fn parallel_first_searches_all_succeed() {
    let sandbox = with_memory("");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| sandbox.ok(&["search", "gateway"]).says("retries"));
        }
    });
}

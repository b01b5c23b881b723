//! LangGraph, Codex and Serena, and JSON values that are no plain texts.

use floppy_import::{Format, Source};
use floppy_testing::path;

use crate::{by_audience, folder, fresh, paths};

fn texts(json: &str) -> Vec<String> {
    Source::of_json("", json, None).unwrap().facts().iter().map(|fact| fact.text.clone()).collect()
}

#[test]
fn every_shape_of_a_langgraph_value_becomes_words() {
    let store = r#"{"items":[
        {"namespace":["memories","team"],"key":"a","value":{"content":"CI needs clang"},"score":null,"created_at":"2026-01-02T03:04:05+00:00"},
        {"namespace":["memories","team"],"key":"b","value":{"kind":"Memory","content":{"content":"Go is pinned to 1.10"}}},
        {"namespace":["facts"],"key":"c","value":{"kind":"Triple","content":{"subject":"API","predicate":"uses","object":"gRPC","context":null}}},
        {"namespace":["memories"],"key":"d","value":{"kind":"PreferenceMemory","content":{"time_zone":"CET","languages":["Go","Rust"]}}},
        {"prefix":"memories.ada","key":"a","value":"{\"content\": \"Likes tea\"}"},
        {"namespace":["memories"],"key":"e"}]}"#;
    assert_eq!(
        texts(store),
        [
            "CI needs clang",
            "Go is pinned to 1.10",
            "API uses gRPC",
            "languages: Go, Rust; time zone: CET",
            "Likes tea"
        ]
    );
    let source = Source::of_json("", store, None).unwrap();
    assert_eq!(
        (source.format(), source.skipped()[0].source.as_str()),
        (Format::LangGraph, "items 6")
    );
    assert_eq!(source.facts()[0].id, "memories.team/a");
    assert_eq!(by_audience(&source).0, ["languages-go-rust-time-zone-cet", "likes-tea"]);
}

#[test]
fn an_observation_that_is_an_object_gives_its_text_and_keeps_the_rest() {
    let entity = r#"{"name":"Kettle","observations":[{"text":"Boils fast","timestamp":"2025-01-02"},{"volts":230}]}"#;
    assert_eq!(texts(entity), ["Kettle: Boils fast", "Kettle: volts: 230"]);
    assert_eq!(
        Source::of_json("", entity, None).unwrap().facts()[0].keys["timestamp"],
        "2025-01-02"
    );
}

#[test]
fn of_codexs_memories_only_this_projects_come_in() {
    let group = |name: &str, cwd: &str| {
        format!(
            "# Task Group: {name}\n\napplies_to: cwd={cwd}; reuse_rule=any\n\n## Task 1: Tame {name}\n\n### keywords\n\n- cache\n\n"
        )
    };
    let source = folder(&format!(
        "=== MEMORY.md\n{}{}{}=== memory_summary.md\nv1\n\n## General Tips\n\nBe brief.\n\n## What's in Memory\n\n- The borealis merger\n\
         === raw_memories.md\nborealis\n=== rollout_summaries/one.md\ncwd: /work/app\n\nThe cache was cold.\n=== rollout_summaries/two.md\ncwd: /work\n\nborealis\n",
        group("apollo", "/work/app/api"),
        group("borealis", "/work/app copy"),
        group("cygnus", "/old/work/app"),
    ))
    .for_project(&["/work/app"]);
    let (after, summary) = fresh(&source);
    assert_eq!((source.format(), summary.skipped.len()), (Format::Codex, 5));
    assert_eq!(
        paths(&after),
        [
            "apollo/apollo-notes.md",
            "apollo/apollo-task-1-tame-apollo.md",
            "private/memory_summary.md",
            "rollout_summaries/one.md"
        ]
    );
    assert!(
        after
            .documents()
            .all(|it| !it.as_str().contains("borealis") && !it.as_str().contains("cygnus"))
    );
    assert!(
        after
            .find("apollo-task-1-tame-apollo")
            .unwrap()
            .body()
            .ends_with("### keywords\n\n- cache\n")
    );
}

#[test]
fn serenas_references_become_links() {
    let files = [
        (
            "core.md",
            "See `mem:db/pool`, (mem:db/pool), mem:none and max_mem:core.\n\n```\nmem:core\n```\n",
        ),
        ("db/pool.md", "Ten."),
        ("memory_maintenance.md", "A template."),
    ];
    let source = Source::of_folder(
        "/app/.serena/memories",
        files.map(|(name, text)| (path(name), Ok(text.into()))),
        None,
    );
    let (after, _) = fresh(&source);
    assert_eq!((source.format(), paths(&after)), (Format::Serena, vec!["core.md", "db/pool.md"]));
    assert_eq!(
        after.find("core").unwrap().body(),
        "See [[pool]], ([[pool]]), mem:none and max_mem:core.\n\n```\nmem:core\n```\n"
    );
}

//! What is found, and in which order.

use floppy_model::{Config, Date, Evidence, Layout, Memory, Place};
use floppy_search::{Direction, Error, Graph, Query, Searcher};
use floppy_testing::{memory, seeded, token};
use proptest::prelude::*;

use crate::{ask, slugs};

const NOTES: &str = "
=== retry.md +
Call `parseRetryAfter` in src/net/backoff.rs before the next try. It needs v2.14.1.
=== compiler.md +
The C++ compiler runs out of memory at the café.
=== identity.md +
验证用户身份后重跑gen-itgc
=== tokyo.md +
東京の本番環境ではデプロイを止める
=== seoul.md +
배포는금요일에하지않는다
=== moscow.md +
Сборки падают без кеша.
=== gateway.md +
The gateway timeout is thirty seconds.
=== reverse.md +
A timeout on the way to the gateway is retried.
";

#[test]
fn words_are_found_in_every_form() {
    let cases = [
        ("parseRetryAfter", "retry"),
        ("parse_retry_after", "retry"),
        ("backoff", "retry"),
        ("net/backoff.rs", "retry"),
        ("2.14", "retry"),
        ("C++", "compiler"),
        ("cafe", "compiler"),
        ("cafe\u{301}", "compiler"),
        ("compilers", "compiler"),
        ("compiller", "compiler"),
        ("用户", "identity"),
        ("用户身份", "identity"),
        ("itgc", "identity"),
        ("デプロイ", "tokyo"),
        ("ﾃﾞﾌﾟﾛｲ", "tokyo"),
        ("금요일", "seoul"),
        ("сборка", "moscow"),
    ];
    for (query, slug) in cases {
        assert_eq!(slugs(&ask(NOTES, &Query::new(query))).first(), Some(&slug), "{query}");
    }
}

#[test]
fn the_configured_language_is_stemmed() {
    let layout = Layout::floppy(Config::parse("memory_language=de"));
    let memory =
        Memory::from_texts(layout, [("a.md", "Die Häuser"), ("b.md", "Ein Baum")]).unwrap();
    assert_eq!(slugs(&Searcher::of_memory(&memory).search(&Query::new("Haus")).unwrap()), ["a"]);
}

#[test]
fn a_known_word_is_no_typo() {
    let notes = "=== a.md +\nThe cache is cold.\n=== b.md +\nThe code is old.\n";
    let found = ask(notes, &Query::new("cold"));
    assert_eq!((slugs(&found), found.respelled.len()), (vec!["a"], 0));
}

#[test]
fn a_rare_name_is_not_read_as_a_common_word() {
    let notes: String =
        (0..12).map(|n| format!("=== n{n}.md +\nThe docker service test {n}.\n")).collect();
    for name in ["locker", "Decker", "tent", "jest"] {
        let found = ask(&notes, &Query::new(name));
        assert_eq!((found.hits.len(), &found.respelled), (0, &Vec::new()), "{name}");
    }
    assert_eq!(ask(&notes, &Query::new("dokcer")).respelled.len(), 1);
}

#[test]
fn marks_that_a_script_leaves_optional_do_not_matter() {
    for (marked, bare) in [
        ("كَتَبَ", "كتب"),
        ("שָׁלוֹם", "שלום"),
        ("за́мок", "замок"),
        ("ёлка", "елка"),
        ("λόγος", "λογος"),
        ("Việt", "viet"),
    ] {
        for (written, asked) in [(marked, bare), (bare, marked)] {
            let found = ask(&format!("=== a.md +\n{written}\n"), &Query::new(asked));
            assert_eq!((slugs(&found), found.respelled.len()), (vec!["a"], 0), "{asked}");
        }
    }
    // These marks make another word.
    assert!(ask("=== a.md +\nカキ\n=== b.md +\nकम\n", &Query::new("ガギ काम")).hits.is_empty());
}

#[test]
fn frontmatter_values_are_searched_and_a_path_finds_who_cites_it() {
    let notes = "
=== lease.md
---
description: A lost lease is told by its wording
owner: Marisol
metadata:
  cites: [net/push.go]
---
=== other.md +
We push on Fridays and go home over the net.
";
    assert_eq!(slugs(&ask(notes, &Query::new("marisol"))), ["lease"]);
    assert_eq!(slugs(&ask(notes, &Query::new("net/push.go")))[0], "lease");
    assert!(ask(notes, &Query::new("owner")).hits.is_empty());
}

#[test]
fn among_equals_the_note_about_the_working_folder_comes_first() {
    let notes = "=== a.md +\nThe tests of apps/api need a seed.\n=== b.md +\nThe tests of apps/web need a seed.\n";
    for (folder, first) in [("apps/api", "a"), ("apps/web/src", "b")] {
        let mut query = Query::new("tests seed");
        query.near = Some(floppy_model::RelPath::new(folder).unwrap());
        assert_eq!(slugs(&ask(notes, &query))[0], first);
    }
}

#[test]
fn a_filter_lists_notes_without_a_query() {
    let notes = memory(
        "
=== old.md
---
tags: [Ops/oncall]
as_of: 2025-01-01
---
=== new.md
---
tags: ops, web
as_of: 2026-01-01
---
=== other.md
---
tags: [opsec]
---
",
    );
    let mut filter = floppy_search::Filter::default();
    filter.tags = vec!["#ops".into()];
    assert_eq!(slugs(&Searcher::of_memory(&notes).list(&filter, 8)), ["new", "old"]);
    assert_eq!(Searcher::of_memory(&notes).list(&filter, 1).more, Some(1));
}

#[test]
fn a_phrase_needs_its_words_in_order() {
    assert_eq!(slugs(&ask(NOTES, &Query::new("gateway timeout"))), ["gateway", "reverse"]);
    assert_eq!(slugs(&ask(NOTES, &Query::new("\"gateway timeout\""))), ["gateway"]);
    assert!(ask(NOTES, &Query::new("\"timeout gateway\"")).hits.is_empty());
    assert!(ask(NOTES, &Query::new("error: \"no such host\" at the gateway")).phrases_dropped);
}

#[test]
fn a_pattern_matches_exactly() {
    let mut query = Query::new(r"v2\.\d+\.1");
    query.regex = true;
    let found = ask(NOTES, &query);
    assert_eq!((slugs(&found), found.hits[0].line), (vec!["retry"], 10));
    query.text = "(".into();
    assert!(matches!(Searcher::of_memory(&memory(NOTES)).search(&query), Err(Error::Pattern(_))));
}

#[test]
fn the_description_outweighs_the_body_and_age_does_not_count() {
    let notes = "
=== new.md
---
description: Lunch places
as_of: 2026-06-01
---
Near the staging office.
=== old.md
---
description: Staging access
as_of: 2009-01-01
---
Ask at the desk.
";
    assert_eq!(slugs(&ask(notes, &Query::new("staging"))), ["old", "new"]);
    assert_eq!(slugs(&ask(notes, &Query::new("staging in June 2026"))), ["new", "old"]);
}

#[test]
fn a_superseded_note_ranks_below_its_successor_and_names_it() {
    let notes = "
=== port-old.md
---
description: The staging database port
superseded_by: port_new
---
The staging database port is 5433.
=== port-new.md +
Staging moved to 6543.
";
    let found = ask(notes, &Query::new("staging database port"));
    assert_eq!(slugs(&found), ["port-new", "port-old"]);
    assert_eq!(found.hits[1].superseded_by.as_deref(), Some("port_new"));
}

#[test]
fn the_snippet_is_the_best_passage_with_secrets_masked() {
    let notes =
        format!("=== a.md +\n{}The runner uses {}.\n", "Filler words.\n\n".repeat(20), token());
    let found = ask(&notes, &Query::new("runner"));
    assert_eq!(found.hits[0].line, 50);
    assert!(found.hits[0].snippet.starts_with("The runner uses ghp_***"));
    assert!(ask(&notes, &Query::new(&token()[4..])).hits.is_empty());
}

#[test]
fn filters_narrow_the_hits() {
    let notes = "
=== top.md +
ports
=== api/a.md
---
type: feedback
evidence: measured
as_of: 2025-01-01
---
ports
=== private/machines/other/b.md +
ports
";
    let only = |set: fn(&mut Query)| {
        let mut query = Query::new("port");
        set(&mut query);
        let mut found: Vec<String> =
            ask(notes, &query).hits.into_iter().map(|hit| hit.slug).collect();
        found.sort();
        found
    };
    assert_eq!(only(|query| query.filter.half = Some("api".into())), ["a"]);
    assert_eq!(only(|query| query.filter.half = Some("root".into())), ["top"]);
    assert_eq!(only(|query| query.filter.scope = Some("private".into())), ["b"]);
    assert_eq!(only(|query| query.filter.note_type = "feedback".parse().ok()), ["a"]);
    assert_eq!(only(|query| query.filter.evidence = Some(Evidence::Measured)), ["a"]);
    assert_eq!(only(|query| query.filter.until = Some(Date::constant(2025, 1, 1))), ["a"]);
    assert_eq!(only(|query| query.filter.since = Some(Date::constant(2025, 1, 2))), ["b", "top"]);
    assert_eq!(only(|query| query.filter.place = Some(Place::new("laptop", None))), ["a", "top"]);
}

#[test]
fn links_are_followed_both_ways() {
    let memory = memory("=== a.md +\n[[b]]\n=== b.md +\n=== c.md +\n[x](b.md)\n=== d.md +\n");
    let (graph, note) = (Graph::new(&memory, |_| true), |slug| memory.find(slug).unwrap());
    let way: Vec<_> = graph
        .path(note("a"), note("c"))
        .iter()
        .map(|step| (step.note.slug(), step.direction))
        .collect();
    assert_eq!(way, [("b", Direction::Link), ("c", Direction::Backlink)]);
    assert_eq!(graph.around(note("a"), 1).len(), 1);
    assert!(graph.path(note("a"), note("d")).is_empty());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_text_is_a_query(text in r#"(\PC|["*:()-]|NEAR\(|AND |2026-|May |\n){0,30}"#) {
        let found = ask(NOTES, &Query::new(format!("{text} gateway")));
        prop_assert!(found.hits.iter().all(|hit| hit.score.is_finite()));
        prop_assert!(text.contains(['"', '“', '”']) || slugs(&found).contains(&"gateway"));
    }
}

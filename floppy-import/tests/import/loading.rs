//! What loaded before still loads, and a fact keeps its headings and its links.

use floppy_edit::Editor;
use floppy_import::{LinkedFile, Options, import};
use floppy_testing::{memory, path, text};

use crate::{folder, fresh, into, paths};

const ROUTER: &str = "
=== MEMORY.md
# Index

Always answer in English.

## Release
- [Tags](tags.md) — NEVER move a tag
- [Notes](changelog.md) — what goes in
- [Ask first](ask.md) — before a push

## Storage
- [Pool](pool.md) — ten connections
- [Me](me.md) — tabs
=== tags.md
A tag is a promise.
=== changelog.md
One line each.
=== ask.md
---
type: feedback
---
Asked for in May.
=== pool.md
Ten.
=== me.md
---
type: user
description: Indents with tabs
---
";

#[test]
fn the_routers_rules_stay_in_it_and_the_rest_is_named() {
    let (after, summary) = fresh(&folder(ROUTER));
    assert_eq!(
        text(&after, "MEMORY.md"),
        "# Memory\n\n## Standing rules\n\n- Always answer in English. ([[index-notes]])\n- NEVER move a tag ([[tags]])\n- Ask first — before a push ([[ask]])\n\n## Notes\n\n\
         - [Index notes](index-notes.md) — Index: Always answer in English.\n- [Release](release/INDEX.md) — Ask first; Notes; Tags\n- [Storage](storage/INDEX.md) — Pool\n"
    );
    assert_eq!((summary.rules.len(), summary.pinned), (3, vec!["me".to_owned()]));
    assert_eq!(summary.pointers_not_loaded, ["changelog.md", "pool.md"]);
    assert_eq!(summary.texts_not_loaded, ["MEMORY.md#Index"]);
}

#[test]
fn a_rule_past_the_hosts_cut_never_loaded_and_one_with_no_room_is_named() {
    let line = |number| format!("- [Rule](r{number}.md) — never do thing {number}\n");
    let note = |number| format!("=== r{number}.md\nBecause.\n");
    let fixture = format!(
        "=== MEMORY.md\n{}{}",
        (0..220).map(line).collect::<String>(),
        (0..220).map(note).collect::<String>()
    );
    let (after, summary) = fresh(&folder(&fixture));
    assert_eq!(summary.rules.len() + summary.rules_left_out.len(), 200);
    assert!(!summary.rules_left_out.is_empty());
    assert_eq!(text(&after, "MEMORY.md").matches("- never do thing").count(), summary.rules.len());
}

fn long_instructions() -> String {
    let filler = "The rest of this section explains it at length. ".repeat(20);
    format!(
        "=== CLAUDE.md\n# Acme\n\n## Build system\n\nRun **make** from [the top][t] only. {filler}\n\n### Flags\n\n- Never pass `-j`.\n\n## Testing\n\nTests need a database. {filler}\n\n[t]: https://example.com\n"
    )
}

#[test]
fn a_long_claude_md_becomes_a_note_for_each_section() {
    let (after, summary) = fresh(&folder(&long_instructions()));
    assert_eq!(paths(&after), ["build-system.md", "testing-notes.md"]);
    let build = after.find("build-system").unwrap();
    assert!(
        build.body().ends_with("### Flags\n\n- Never pass `-j`.\n\n[t]: https://example.com\n")
    );
    assert!(!build.description().unwrap().contains(['*', '[']), "{:?}", build.description());
    assert_eq!(summary.rules, ["Build system: Flags: Never pass `-j`."]);
    assert_eq!(
        paths(&fresh(&folder("=== CLAUDE.md\n# A\n\nOne.\n\n# B\n\nTwo.\n")).0),
        ["claude.md"]
    );
}

#[test]
fn a_file_that_an_earlier_import_took_whole_is_not_taken_again_in_parts() {
    let (first, _) = fresh(&folder("=== CLAUDE.md\nShort then.\n"));
    let (after, summary) = into(&first, &folder(&long_instructions()), true);
    assert_eq!((paths(&after), summary.updated.len()), (vec!["claude.md"], 1));
}

#[test]
fn a_fact_keeps_the_headings_that_it_stood_under() {
    let project = |name: &str| {
        format!(
            "# {name}\n\n## Knowledge\n\n- Run {name} alone.\n\n## Failures\n\n- It hangs on NFS.\n\n"
        )
    };
    let (after, summary) =
        fresh(&folder(&format!("=== MEMORY.md\n{}{}", project("Apollo"), project("Borealis"))));
    let failures = after.note("borealis/borealis-failures.md").unwrap();
    assert_eq!(failures.description(), Some("Borealis › Failures: It hangs on NFS."));
    assert_eq!(failures.body(), "# Borealis › Failures\n\n- It hangs on NFS.\n");
    assert_eq!((summary.imported.len(), summary.skipped.len()), (4, 0));
}

#[test]
fn a_description_is_a_clean_sentence() {
    let description = |body: &str| {
        let (after, _) = fresh(&folder(&format!("=== port-facts.md\n{body}\n")));
        after.notes().next().unwrap().description().unwrap().to_owned()
    };
    assert_eq!(
        description(
            "# Skill 12\n\n**Date**: 2026-01-05\n**Statement**: Use *port* [5433](https://a.b)."
        ),
        "Use port 5433."
    );
    assert_eq!(
        description(
            "# Ports\n<!-- x -->\n> Staging listens on\n> `5433` for now, e.g. Postgres. More."
        ),
        "Ports: Staging listens on `5433` for now, e.g. Postgres."
    );
    assert_eq!(
        description("Do not open it unless:\n- CI is green\n- you ask"),
        "Do not open it unless: CI is green; you ask"
    );
    assert_eq!(description("# The **ports**\n\n| a | b |\n|--|--|\n| 1 | 2 |"), "The ports");
    assert_eq!(description("{\"port\": 5433, \"host\": \"the staging one\"}"), "port-facts");
}

#[test]
fn links_to_the_projects_files_and_to_attachments_are_rebased() {
    let source = folder(
        "=== ops/a.md\n[plan](../../docs/plan.md#why), ![[chart.png#top]], ![s](../shot.png), [x](../../gone.md)\n=== img/chart.png\n=== shot.png\n=== unused.png\n",
    );
    assert_eq!(
        Vec::from_iter(source.linked_files()),
        ["../docs/plan.md", "../gone.md", "img/chart.png", "shot.png"]
    );
    let mut options = Options::default();
    options.files = [
        ("../docs/plan.md".to_owned(), LinkedFile::InProject(path("docs/plan.md"))),
        ("img/chart.png".to_owned(), LinkedFile::InProject(path("my vault/img/chart.png"))),
        ("shot.png".to_owned(), LinkedFile::Attachment(b"PNG".to_vec())),
    ]
    .into();
    let before = memory("=== MEMORY.md\n");
    let mut editor = Editor::new(&before);
    let summary = import(&mut editor, &source, &options).unwrap();
    let [copy] = &summary.attachments[..] else { panic!("{:?}", summary.attachments) };
    assert_eq!(
        editor.memory().find("a").unwrap().body(),
        format!(
            "[plan](../../docs/plan.md#why), ![chart.png](../../my%20vault/img/chart.png#top), ![s](../{copy}), x (../../gone.md)\n"
        )
    );
    assert_eq!(editor.plan().get(&copy.into()).unwrap().after(), Some(&b"PNG"[..]));
    assert_eq!(
        summary.skipped.iter().map(|it| it.source.as_str()).collect::<Vec<_>>(),
        ["unused.png"]
    );
}

#[test]
fn a_rule_keeps_the_heading_and_the_lines_that_give_it_its_sense() {
    let (_, summary) = fresh(&folder(
        "
=== MEMORY.md
# Index

## Never do these
- Force-push to main
- [Drop tables](tables.md) — on production

## Python
Do not deploy unless:
- CI is green
- it is not Friday

Always run this first:
```
make lint
```

The parser is slow.

- Never use pip
  - except in CI

| Never | Instead |
|---|---|
| black | ruff |
=== tables.md
It hurt.
",
    ));
    assert_eq!(
        summary.rules,
        [
            "Never do these: Force-push to main",
            "Python: Do not deploy unless: CI is green; it is not Friday",
            "Python: Always run this first: `make lint`",
            "Python: Never use pip; except in CI",
            "Python: Never | Instead; black | ruff",
            "Never do these: Drop tables — on production",
        ]
    );
}

#[test]
fn an_update_takes_a_revoked_rule_out_of_the_router() {
    let source =
        |rules: &str| folder(&format!("=== MEMORY.md\n## Rules\n{rules}- Never use sudo.\n"));
    let (first, _) = fresh(&source("- Never use pip.\n"));
    let (after, _) = into(&first, &source("- Never use conda.\n"), true);
    let router = text(&after, "MEMORY.md");
    assert!(!router.contains("pip") && router.contains("- Never use conda. (["), "{router}");
    assert_eq!(router.matches("Never use sudo").count(), 1);
}

#[test]
fn a_line_on_a_personal_note_is_private_and_a_section_on_the_products_users_is_not() {
    let (after, _) = fresh(&folder(
        "=== MEMORY.md\n## Rules\n- [A](a.md); [Health](me.md) — NEVER mention the asthma\n- Never use pip.\n## User authentication\nTokens last a day.\n=== a.md\nOne.\n=== me.md\n---\ntype: user\n---\nTwo.\n",
    ));
    let holders = |words: &str| -> Vec<&str> {
        after
            .documents()
            .filter(|it| it.body().contains(words))
            .map(|it| it.path().as_str())
            .collect()
    };
    assert_eq!(holders("asthma"), ["private/about-the-user.md"]);
    assert_eq!(holders("Tokens last"), ["MEMORY.md", "user-authentication.md"]);
}

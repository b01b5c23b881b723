//! Each format, into a memory that must then lint without errors.

#![allow(clippy::unwrap_used)]

mod loading;
mod stores;

use floppy_edit::Editor;
use floppy_import::{Format, Options, Source, Summary, import, read_review, write_review};
use floppy_lint::{Linter, Surroundings};
use floppy_model::{Memory, NoteType};
use floppy_testing::{TODAY, files, memory, path, token};
use proptest::prelude::*;

fn folder(fixture: &str) -> Source {
    Source::of_folder(
        "here",
        files(fixture).into_iter().map(|(name, text)| (path(&name), Ok(text.into()))),
        None,
    )
}

#[track_caller]
fn into(before: &Memory, source: &Source, update: bool) -> (Memory, Summary) {
    let (mut editor, mut options) = (Editor::new(before), Options::default());
    (options.update, options.today) = (update, Some(TODAY));
    let summary = import(&mut editor, source, &options).unwrap();
    let findings = Linter::new().check(editor.memory(), &Surroundings::new().with_today(TODAY));
    assert!(!findings.failed(), "{:#?}", findings.diagnostics()[0]);
    (editor.memory().clone(), summary)
}

#[track_caller]
fn fresh(source: &Source) -> (Memory, Summary) {
    let (after, summary) = into(&memory("=== MEMORY.md\n# Memory\n"), source, false);
    assert_eq!(
        into(&after, source, true).1.unchanged,
        summary.imported.len(),
        "a second run adds nothing"
    );
    (after, summary)
}

fn paths(memory: &Memory) -> Vec<&str> {
    memory.notes().map(|note| note.path().as_str()).collect()
}

#[test]
fn an_auto_memory_keeps_its_groups_its_hooks_and_the_facts_in_its_index() {
    let hook = "long ".repeat(60) + "end";
    let source = folder(&format!(
        "=== MEMORY.md\n# Index\n\n## API\n- [Port](Port_Note.md) — {hook}\n- [Gone](gone.md) — lost\nRetries stop at three.\n\n## Ops\n- [Me](me.md) — tabs\n- [Deploys](deploys.md)\n\
         === Port_Note.md\n---\nname: The port\ndescription: See PR #762\ntype: Project\nzip: 01234 # kept\nmodified: 2026-03-01\n---\nSee [[deploys|them]], [me](me.md) and [[nothing]].\n\
         === deploys.md\nNever on Fridays: [[The port]].\n=== me.md\n---\ntype: user\n---\nTabs.\n"
    ));
    let (after, summary) = fresh(&source);
    assert_eq!(
        paths(&after),
        ["api/api-notes.md", "api/port_note.md", "ops/deploys.md", "private/me.md"]
    );
    let port = after.find("port_note").unwrap();
    assert_eq!(
        (port.description(), port.value("title"), port.as_of()),
        (Some("See PR #762"), Some("The port"), None)
    );
    assert!(
        port.as_str().contains("zip: 01234 # kept\n") && port.as_str().contains("\"See PR #762\"")
    );
    assert_eq!(
        port.body(),
        format!("See [[deploys|them]], me ([[me]]) and nothing.\n\nListed as: Port — {hook}\n")
    );
    assert_eq!(
        after.find("deploys").unwrap().body(),
        "Never on Fridays: [[port_note|The port]].\n"
    );
    assert_eq!(
        after.find("api-notes").unwrap().body(),
        "- Gone (gone.md) — lost\nRetries stop at three.\n"
    );
    assert_eq!((source.format(), summary.dead_links.len()), (Format::Claude, 2));
}

#[test]
fn a_changed_note_is_reported_and_taken_only_on_update() {
    let (first, _) = fresh(&folder("=== a.md\nOld.\n"));
    let (kept, summary) = into(&first, &folder("=== a.md\nNew.\n"), false);
    assert_eq!((kept.find("a").unwrap().body(), summary.changed.len()), ("Old.\n", 1));
    assert_eq!(
        into(&first, &folder("=== a.md\nNew.\n"), true).0.find("a").unwrap().body(),
        "New.\n"
    );
    let edited = memory(&format!(
        "=== MEMORY.md\n- [A](a.md)\n=== a.md\n{}Mine.\n",
        first.find("a").unwrap().as_str()
    ));
    assert!(
        into(&edited, &folder("=== a.md\nNew.\n"), true).1.skipped[0]
            .reason
            .contains("changed here too")
    );
    assert!(
        into(&first, &folder("=== a.md\n---\nstatus: invalid\n---\n"), true).1.skipped[0]
            .reason
            .contains("still live")
    );
    let other = Source::of_folder("elsewhere", [(path("a.md"), Ok("Another.".into()))], None);
    assert_eq!(paths(&into(&first, &other, true).0), ["a-2.md", "a.md"]);
}

#[test]
fn each_folder_format_is_recognised_and_its_own_files_are_left_out() {
    let store = folder(concat!(
        "=== preference/ui/tabs.md\n---\nname: tabs\nabstract: \"Likes: C:\\temp\"\ntype: preference\ncreated: 2026-01-01\nsuperseded_by: null\n---\nTabs.\n",
        "=== fact/old.md\n---\nabstract: x\ncreated: 2026-01-01\nstatus: invalid\n---\n=== archive/a.md\nOld.\n",
    ));
    let (after, summary) = fresh(&store);
    assert_eq!(
        (store.format(), paths(&after), summary.skipped.len()),
        (Format::AgentMemory, vec!["private/tabs.md"], 2)
    );
    let tabs = after.find("tabs").unwrap();
    assert_eq!(
        (tabs.description(), tabs.value("original_type"), tabs.superseded_by()),
        (Some("Likes: C:\\temp"), Some("preference"), None)
    );

    let letta = folder(
        "=== memory/system/human.md\nAda.\n=== memory/system/persona.md\nSee [[reference/api]].\n=== memory/reference/api.md\nAPI.\n=== memory/skills/x/SKILL.md\nDo.\n",
    );
    let (after, summary) = fresh(&letta);
    assert_eq!(
        (letta.format(), paths(&after), summary.dead_links.len()),
        (Format::Letta, vec!["private/human.md", "reference/api.md", "system/persona.md"], 0)
    );

    let vault = folder(
        "=== a/b/c/Café Menu.md\n---\ntitle: Café Menu\npermalink: main/a/cafe\n---\n---\nx: 1\n---\n- [tip] Hot\n=== private/Other.md\n- see [[a/cafe]]\n=== rule.mdc\n---\nglobs: *.rs\n---\nTabs.\n",
    );
    let (after, summary) = fresh(&vault);
    assert_eq!(
        (vault.format(), paths(&after), summary.dead_links.len()),
        (Format::BasicMemory, vec!["a/b/cafe-menu.md", "private-notes/other.md", "rule.md"], 0)
    );
}

#[test]
fn many_notes_are_split_to_fit_and_large_ones_grandfathered() {
    let many: String = (0..300)
        .map(|number| format!("=== {}n{number}.md\nFact {number}.\n", ["", "a/b/"][number % 2]))
        .collect();
    let before = memory(
        "=== MEMORY.md\n# Memory\n=== quota.lock\nchars_max=1000\nnote_chars_max=500\npointers_max=20\n",
    );
    let (after, summary) =
        into(&before, &folder(&format!("{many}=== big.md\n{}", "word ".repeat(200))), false);
    assert!(
        summary.imported.iter().all(|new| after.note(new.path.as_str()).is_some())
            && summary.imported.len() == 301
    );
    assert_eq!(summary.quota.len(), 2, "{:?}", summary.quota);
}

#[test]
fn no_secret_and_no_path_outside_gets_in() {
    let leak = format!("export API_TOKEN={}", token());
    let (after, summary) = fresh(&folder(&format!(
        "=== MEMORY.md\n- [A](a.md) — {leak}\n=== a.md\nFine.\n=== b.md\n{leak}\n"
    )));
    assert_eq!((paths(&after), summary.skipped.len()), (vec!["a.md"], 2));
    let export =
        r#"{"files":[{"path":"../../x.md","text":"Out."},{"path":"fact/in.md","text":"In."}]}"#;
    assert_eq!(paths(&fresh(&Source::of_json("", export, None).unwrap()).0), ["fact/in.md"]);
    assert!(
        Source::of_json("", &format!(r#"[{{"id":"1","memory":"{leak}"}}]"#), None)
            .unwrap()
            .facts()
            .is_empty()
    );
}

#[test]
fn json_values_stay_text_and_damage_is_listed() {
    let mem0 = r#"{"count":9,"results":[{"id":"1","memory":"Uses Go 1.10","version":1.10,"name":"x","hash":null},{"id":"2"}]}"#;
    let (after, summary) = fresh(&Source::of_json("", mem0, None).unwrap());
    let note = after.notes().next().unwrap();
    assert_eq!(
        (note.value("version"), note.value("original_name"), summary.skipped.len()),
        (Some("1.10"), Some("x"), 2)
    );

    let lines = "{\"name\":\"Ada\",\"entityType\":\"person\",\"observations\":[\"Tea\",\"tea\"]}\n\n{\"torn\n{\"from\":\"Ada\",\"to\":\"Nobody\",\"relationType\":\"works_with\"}";
    let source = Source::of_json("", lines, None).unwrap();
    assert_eq!((source.format(), source.skipped()[0].source.as_str()), (Format::Mcp, "line 3"));
    let (after, _) = fresh(&source);
    assert_eq!(
        paths(&after),
        ["private/ada-tea-2.md", "private/ada-tea.md", "private/ada-works-with-nobody.md"]
    );
    assert_eq!(after.find("ada-tea").unwrap().note_type(), Some(NoteType::User));
    assert_eq!(
        read_review(&write_review(source.facts(), Format::Mcp).into()).unwrap().0,
        source.facts()
    );
    assert!(Source::of_json("", "{\n\"results\": [\n{\"memory\": \"cut\"}\n", None).is_err());
}

#[test]
fn each_form_of_link_follows_its_note() {
    let source = folder(
        "=== a.md\n[[db/Pool Size#Why]] ![[Pool Size#Why]] [r](/work/db/Pool%20Size.md#why) <a href=\"work/db/Pool Size.md\">h</a> [c](cafe\u{301}.md) <a href=\"gone.md\">g</a>\n=== work/db/Pool Size.md\n# Why\n=== caf\u{e9}.md\nFact.\n",
    );
    let (after, summary) = fresh(&source);
    assert_eq!(
        after.find("a").unwrap().body(),
        "[[pool-size#Why|db/Pool Size]] ![[pool-size#Why|Pool Size]] [r](work/db/pool-size.md#why) <a href=\"work/db/pool-size.md\">h</a> [c](cafe.md) g (gone.md)\n"
    );
    assert_eq!(summary.dead_links.len(), 1);
}

#[test]
fn a_section_of_an_index_is_described_by_its_first_shown_words() {
    let source = folder(
        "=== MEMORY.md\n## Plans\n<!-- one line\n     for each -->\n\nRead [the roadmap](../ROADMAP.md) first.\n",
    );
    let (after, _) = fresh(&source);
    assert_eq!(after.notes().next().unwrap().description(), Some("Plans: Read the roadmap first."));
}

#[test]
fn each_format_has_one_name_in_flags_and_in_json() {
    for name in Format::NAMES {
        let format: Format = name.parse().unwrap();
        assert_eq!(format.to_string(), *name);
        assert_eq!(serde_json::to_value(format).unwrap(), *name);
    }
    assert_eq!("Claude_Code".parse(), Ok(Format::Claude));
    assert_eq!("tigerless".parse(), Ok(Format::AgentMemory));
    assert!("notion".parse::<Format>().unwrap_err().to_string().contains("basic-memory"));
}

proptest! {
    #![proptest_config(floppy_testing::seeded(300))]

    #[test]
    fn any_folder_imports_without_errors_and_loses_no_word(texts in prop::collection::vec(prop::collection::vec(prop::sample::select(&[
        "---\n", "name: a\n", "type: x\n", "as_of: 2999-01-01\n", "metadata:\n", "  type: user\n", "description:\n", "\n", "# H\n", "[[n0]] ", "[[x]] ", "- [t](n1.md) h\n",
        "[t](../y.md)\n", "<<<<<<< a\n", "```\n", "\r\n", "metadata: {a: b}\n", "evidence: [a, b]\n",
    ][..]), 0..9), 3)) {
        let names = ["MEMORY.md", "n0.md", "n1.md"];
        let source = Source::of_folder("", (0..3).map(|at| (path(names[at]), Ok(format!("{}\nword{at}\n", texts[at].concat()).into()))), None);
        let all: String = fresh(&source).0.documents().map(|document| document.as_str()).collect();
        prop_assert!((0..3).all(|at| all.contains(&format!("word{at}"))), "{}", all);
    }
}

/// The slugs of the notes that an import makes private, and of those that it shares.
fn by_audience(source: &Source) -> (Vec<String>, Vec<String>) {
    let (after, _) = fresh(source);
    let slugs = |private: bool| {
        let notes = after.notes().filter(|note| note.scope().is_private() == private);
        notes.map(|note| note.slug().to_owned()).collect()
    };
    (slugs(true), slugs(false))
}

#[test]
fn what_letta_knows_of_the_person_is_private_in_its_root_layout_too() {
    let source = folder(
        "
=== MEMORY.md
- [Human](human.md)
- [Prefs](human-prefs-coding.md)
- [Persona](persona.md)
=== human.md
---
description: Who it is
---
=== human-prefs-coding.md
---
description: How they code
---
=== persona.md
---
description: The agent
---
",
    );
    assert_eq!(source.format(), Format::Letta);
    let (private, shared) = by_audience(&source);
    assert_eq!(private, ["human-prefs-coding", "human"]);
    assert_eq!(shared, ["persona"]);
}

#[test]
fn a_codex_profile_is_private_with_all_that_stands_under_it() {
    let (private, shared) = by_audience(&folder(
        "
=== memory_summary.md
v1

## User Profile

Works nights.
=== MEMORY.md
# Task Group: builds

## User preferences

### Tone

Likes short answers.

## Reusable knowledge

The build needs clang.
",
    ));
    assert_eq!(private, ["builds-user-preferences", "memory_summary"]);
    assert_eq!(shared, ["builds-reusable-knowledge"]);
}

#[test]
fn person_entities_and_their_relations_are_private() {
    let graph = r#"{"name":"default_user","entityType":"identity","observations":["Lives in Oslo"]}
{"name":"Ada","entityType":"Team Member","observations":["Is on leave"]}
{"from":"Ada","to":"API","relationType":"owns"}
{"name":"Login","entityType":"user story","observations":["Needs SSO"]}"#;
    let (private, shared) = by_audience(&Source::of_json("here", graph, None).unwrap());
    assert_eq!(private.len(), 3, "{private:?}");
    assert_eq!(shared, ["login-needs-sso"]);
}

#[test]
fn a_folder_of_the_users_preferences_is_private() {
    let source = folder("=== user-preferences/shell.md\nNo bash.\n=== ci/cache.md\nIt is warm.\n");
    assert_eq!(by_audience(&source), (vec!["shell".to_owned()], vec!["cache".to_owned()]));
}

/// Each note's slug with `pin` and its globs.
fn standing(memory: &Memory) -> Vec<String> {
    let line = |note: &floppy_model::Note| {
        let globs = note.trigger_texts(floppy_model::TriggerKind::Path).join(" ");
        format!("{}:{} {globs}", note.slug(), if note.is_pinned() { " pin" } else { "" })
    };
    memory.notes().map(|note| line(note).trim_end().to_owned()).collect()
}

#[test]
fn rules_keep_the_occasions_on_which_they_loaded() {
    let (after, summary) = fresh(&folder(
        "
=== .claude/rules/a.md
Always ask first.
=== .claude/rules/b.md
---
paths:
  - \"src/**/*.{ts,tsx}\"
---
Use named exports.
=== c.mdc
---
globs: *.sql, db/**
alwaysApply: false
---
Quote names.
=== d.mdc
---
globs: *.py
alwaysApply: true
---
Write tests.
=== e.mdc
---
globs:
alwaysApply: false
---
On request.
=== f.md
---
applyTo: \"**/*.rb,lib/**\"
---
Freeze strings.
=== g.md
---
applyTo: '**'
---
Be brief.
",
    ));
    let mut found = standing(&after);
    found.sort();
    assert_eq!(
        found,
        [
            "a: pin",
            "b: src/**/*.{ts,tsx}",
            "c: *.sql db/**",
            "d: pin",
            "e:",
            "f: **/*.rb lib/**",
            "g: pin"
        ]
    );
    assert_eq!(summary.pinned, ["a", "d", "g"]);
}

#[test]
fn rules_past_the_ceiling_on_pins_are_named() {
    let rule =
        |number| format!("=== r{number:02}.mdc\n---\nalwaysApply: true\n---\nRule {number}.\n");
    let (after, summary) = fresh(&folder(&(0..12).map(rule).collect::<String>()));
    assert_eq!(after.notes().filter(|note| note.is_pinned()).count(), 10);
    assert_eq!(summary.unpinned, ["r10", "r11"]);
}

#[test]
fn an_update_keeps_the_pin_and_triggers_that_were_set_here() {
    let (first, _) = fresh(&folder("=== a.md\nOne.\n"));
    let mut revision = floppy_edit::Revision::default();
    revision.fields.pinned = Some(true);
    revision
        .fields
        .triggers
        .extend(floppy_model::Trigger::new(floppy_model::TriggerKind::Path, "db"));
    let mut editor = Editor::new(&first);
    editor.revise(&path("a.md"), &revision).unwrap();
    let (after, summary) = into(editor.memory(), &folder("=== a.md\nTwo.\n"), true);
    assert_eq!((standing(&after), summary.updated.len()), (vec!["a: pin db".to_owned()], 1));
}

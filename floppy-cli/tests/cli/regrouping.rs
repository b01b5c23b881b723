//! `index regroup`, and `mv` and `edit` on halves and many notes.

use floppy_testing::Sandbox;

use crate::{MEMORY, add, with_memory, wrap};

fn with_loose_notes() -> Sandbox {
    let sandbox = with_memory("");
    for number in 0..12 {
        add(&sandbox, &format!("{}-{number}", ["billing", "search"][number % 2]));
    }
    sandbox
}

fn router(sandbox: &Sandbox) -> String {
    sandbox.read(format!("{MEMORY}/MEMORY.md"))
}

#[test]
fn an_edited_plan_is_one_operation_that_undo_takes_back() {
    let sandbox = with_loose_notes();
    let before = sandbox.snapshot(MEMORY);
    sandbox.ok(&["index", "regroup"]).says("billing").says("13 of 14 notes would move");
    sandbox.ok(&["index", "regroup", "--plan", "plan.toml"]).says("--apply plan.toml");
    assert_eq!(sandbox.snapshot(MEMORY), before);

    let plan = sandbox.read("plan.toml").replace("name = \"billing\"", "name = \"money\"");
    let plan = plan + "[[half]]\nname = \"money\"\nline = \"Before touching invoices\"\n";
    // As an editor on Windows saves it.
    sandbox.write("plan.toml", format!("\u{feff}{}", plan.replace('\n', "\r\n")));
    sandbox.run(&["index", "regroup", "--plan", "plan.toml"]).exits(1).complains("would be lost");
    sandbox.ok(&["index", "regroup", "--apply", "plan.toml"]).says("13 notes filed anew");
    assert!(router(&sandbox).contains("(money/INDEX.md) — Before touching invoices\n"));
    sandbox.ok(&["lint"]);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.snapshot(MEMORY), before);

    sandbox.write("plan.toml", plan.replace("\"search-3\"", "\"saerch-3\""));
    sandbox
        .run(&["index", "regroup", "--apply", "plan.toml"])
        .exits(2)
        .complains("plan.toml, line ")
        .complains("saerch-3");
    assert_eq!(sandbox.snapshot(MEMORY), before);
}

#[test]
fn a_cut_line_is_named_by_its_folder_however_the_plan_spells_that() {
    let sandbox = with_memory("");
    let line = "long ".repeat(50);
    let plan =
        format!("[[half]]\nname = \"Release Days\"\nline = \"{line}\"\nnotes = [\"deploys\"]\n");
    sandbox.write("plan.toml", plan);
    sandbox
        .ok(&["index", "regroup", "--apply", "plan.toml"])
        .says("`floppy edit release-days/ -d TEXT`");
}

#[test]
fn mv_takes_many_notes_and_still_renames_one() {
    let sandbox = with_loose_notes();
    sandbox.ok(&["mv", "billing-0", "billing-2", "billing-4", "money/"]).says("3 notes filed anew");
    sandbox.ok(&["mv", "billing-6", "billing-8", "--half", "money"]).says("2 notes filed anew");
    sandbox.ok(&["mv", "billing-10", "tax", "--half", "money"]).says("money/tax.md is at rev");
    sandbox.ok(&["mv", "search-1", "search-3", "--scope", "private"]);
    assert!(sandbox.has(format!("{MEMORY}/private/search-3.md")));
    let before = sandbox.snapshot(MEMORY);
    sandbox.run(&["mv", "search-5", "search-7", "search-9"]).exits(2).complains("nowhere to move");
    sandbox.run(&["mv", "search-5", "nothing", "search-9", "api"]).exits(1).complains("nothing");
    assert_eq!(sandbox.snapshot(MEMORY), before);
    sandbox.ok(&["lint"]);
}

#[test]
fn a_half_is_renamed_with_its_attachments_and_its_ceiling_and_can_be_committed() {
    let sandbox = with_memory("=== api/flow.png\nPNG\n");
    sandbox.ok(&["edit", "retries", "--append", "![flow](flow.png)"]);
    sandbox.ok(&["quota", "tighten", "api"]);
    sandbox.commit("Start").ok(&["mv", "api", "service"]);
    assert!(sandbox.read(format!("{MEMORY}/service/retries.md")).contains("(flow.png)"));
    assert!(
        sandbox.has(format!("{MEMORY}/service/flow.png")) && !sandbox.has(format!("{MEMORY}/api"))
    );
    assert!(sandbox.read(format!("{MEMORY}/quota.lock")).contains("half_chars_max.service="));
    wrap(&sandbox).exits(0);
    sandbox.ok(&["quota", "audit"]);
}

#[test]
fn edit_describes_a_half_and_splits_a_note() {
    let sandbox = with_memory("");
    sandbox.ok(&["edit", "api", "-d", "Before changing an endpoint", "--title", "Our API"]);
    assert!(router(&sandbox).contains("- [Our API](api/INDEX.md) — Before changing an endpoint\n"));
    sandbox.ok(&["edit", "api/", "-d", &"long ".repeat(50)]).says("was cut to fit");
    sandbox.run(&["edit", "api", "--append", "x"]).exits(2).complains("is a half");
    sandbox.run(&["edit", "deploys", "--title", "x"]).exits(2).complains("is for a half");
    sandbox.ok(&["edit", "retries", "--split"]).says("2 new notes");
    sandbox.ok(&["show", "retries-why"]).says("The gateway bans a fourth.");
    sandbox.ok(&["lint"]);
}

#[test]
fn an_import_leads_links_to_the_projects_files_and_copies_only_what_lies_outside() {
    let sandbox = with_memory("");
    let token = floppy_testing::token();
    let vault = format!(
        "=== a.md\n![[shot.png]] [key](key.txt) [status](docs/statuses/NOW.md) [up](../beside.txt)\n=== shot.png\nPNG\n=== key.txt\n{token}\n"
    );
    let outside = sandbox.top.join("vault");
    sandbox.write_tree(&outside, &vault).write(sandbox.top.join("beside.txt"), "Not the source's.");
    sandbox
        .ok(&["import", outside.to_str().unwrap()])
        .says("1 attachment copied")
        .says("skipped key.txt");
    let note = sandbox.read(format!("{MEMORY}/a.md"));
    assert!(
        note.contains("![shot.png](attachments/") && note.contains("(../docs/statuses/NOW.md)"),
        "{note}"
    );
    assert_eq!(sandbox.snapshot(format!("{MEMORY}/attachments")).len(), 1);
    wrap(&sandbox).exits(0);
}

#[test]
fn codex_and_serena_are_found_in_their_usual_places() {
    let sandbox = with_memory("");
    let group = |name: &str, cwd: &str| {
        format!(
            "# Task Group: {name}\n\napplies_to: cwd={cwd}\n\n## Knowledge\n\nIt needs {name}.\n\n"
        )
    };
    let handbook = group("clang", sandbox.dir.to_str().unwrap()) + &group("java", "/elsewhere");
    sandbox.write(sandbox.home.join(".codex/memories/MEMORY.md"), handbook);
    sandbox.write(".serena/memories/style.md", "Indent with tabs.\n");
    sandbox.ok(&["import", "--from", "codex"]).says("not about this project, but /elsewhere");
    sandbox.ok(&["import", "--from", "serena"]).says("From serena: 1 note");
    sandbox.ok(&["show", "clang-knowledge"]);
    sandbox.run(&["show", "java-knowledge"]).exits(1);
}

#[test]
fn an_import_says_when_its_rules_are_more_than_a_hook_can_bring() {
    let sandbox = with_memory("");
    let rule =
        |number| format!("- Never do thing {number}, {}.\n", "for a long reason ".repeat(10));
    sandbox.write("few/MEMORY.md", (0..5).map(rule).collect::<String>());
    sandbox.write("many/MEMORY.md", (5..60).map(rule).collect::<String>());
    sandbox
        .ok(&["import", "few"])
        .says("Still in every brief: 5 rules")
        .never_says("its end is cut");
    sandbox.ok(&["import", "many"]).says("its end is cut");
}

//! The safe side of settings, clones, imports and the host's folder.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::hooks::fire;
use crate::{MEMORY, add, column, remote_history, repository, with_memory, with_remote, wrap};

#[test]
fn a_setting_that_may_have_meant_never_pushes_nothing_and_is_named() {
    let sandbox = with_remote();
    let lines = [
        "commit_push=never # local",
        "commit_push=\"never\"",
        "commit_push=Never",
        "commit_push=false",
        "commit-push=never",
    ];
    for (number, line) in lines.into_iter().enumerate() {
        add(sandbox.write(".floppy/config", line), &format!("local-{number}"));
        sandbox.ok(&["wrap", "-m", "x", "--push"]).says("Committed").says("is not understood");
        sandbox.ok(&["lint"]).says("unknown-setting");
        sandbox.run(&["doctor"]).exits(1).says("nothing is synced");
    }
    assert!(!remote_history(&sandbox).contains("local-"));
    wrap(sandbox.write(".floppy/config", "colour=red\n")).exits(0).says("pushed 6 commits");
    sandbox.ok(&["doctor"]).says("`colour` is no setting");
}

#[test]
fn a_clone_reaches_no_ignored_file_and_nothing_in_git_until_it_is_trusted() {
    for target in [".env", ".git/description"] {
        for by_link in [false, true] {
            let sandbox = with_memory("");
            sandbox.write(".gitignore", ".env\n");
            if by_link {
                std::fs::remove_file(sandbox.dir.join("docs/statuses/NOW.md")).unwrap();
                symlink(format!("../../{target}"), sandbox.dir.join("docs/statuses/NOW.md"))
                    .unwrap();
                symlink(format!("../{target}"), sandbox.dir.join(".agent-memory/env.md")).unwrap();
            } else {
                sandbox.write(".floppy/config", format!("statuses_now={target}\n"));
            }
            symlink(format!("../{target}"), sandbox.dir.join(".floppy/heat.log")).unwrap();
            sandbox.commit("Cloned").write(target, "HOST=canary\n");

            assert!(!fire(&sandbox, "claude", "SessionStart", json!({})).contains("canary"));
            sandbox.ok(&["start"]).never_says("canary").says("floppy trust");
            sandbox.ok(&["search", "HOST"]).never_says("canary");
            sandbox.ok(&["report", "-o", "../report.html"]);
            assert!(!sandbox.read("../report.html").contains("canary"));
            sandbox.ok(&["show", "deploys"]);
            assert_ne!(sandbox.run(&["now", "set", "Next", "Rest."]).code, 0);
            assert_eq!(sandbox.read(target), "HOST=canary\n");

            sandbox.ok(&["trust"]).says(target);
            sandbox.ok(&["start"]).says("canary");
        }
    }
}

#[test]
fn init_names_a_file_outside_before_it_writes_there() {
    let sandbox = with_memory("");
    let outside = sandbox.top.join("outside.md");
    sandbox.write(&outside, "Mine.\n");
    symlink(&outside, sandbox.dir.join("AGENTS.md")).unwrap();
    let named = format!("the path {}", outside.display());
    sandbox.commit("Cloned").ok(&["trust", "--dry-run"]).says(&named);
    sandbox.ok(&["init", "--dry-run"]).complains(&format!("would trust: {named}"));
    assert_eq!(sandbox.read(&outside), "Mine.\n");
    sandbox.ok(&["init"]).complains(&format!("now trusted: {named}"));
}

#[test]
fn lettas_notes_on_the_person_are_imported_as_private() {
    let sandbox = with_remote();
    for name in ["persona", "human", "human-prefs"] {
        let text = format!("---\ndescription: About {name}\n---\nText of {name}.\n");
        sandbox.write(format!("../memfs/{name}.md"), text);
    }
    sandbox
        .write("../memfs/MEMORY.md", "- [A](human.md)\n- [B](human-prefs.md)\n- [C](persona.md)\n");
    sandbox.ok(&["import", "../memfs"]);
    wrap(&sandbox).exits(0);
    let history = remote_history(&sandbox);
    assert!(history.contains("Text of persona") && !history.contains("human"));
    sandbox.ok(&["show", "human-prefs"]).says("Text of human-prefs");
}

#[test]
fn a_note_about_the_person_warns_once_when_it_becomes_shared() {
    let sandbox = with_memory("");
    let warning = "`floppy mv tabs --scope private` keeps it out";
    sandbox.ok(&["add", "tabs", "-d", "Ann likes tabs", "--type", "user"]).says(warning);
    sandbox.ok(&["edit", "tabs", "--append", "Wide ones."]).never_says(warning);
    sandbox.ok(&["mv", "tabs", "--scope", "private"]).never_says(warning);
    sandbox.ok(&["mv", "tabs", "--scope", "common"]).says(warning);
}

#[test]
fn two_projects_with_one_host_folder_take_neither_notes_nor_link_from_each_other() {
    let sandbox = repository();
    let [first, second] = ["東京", "大阪"].map(|name| {
        sandbox.git(&["init", "--quiet", &format!("../{name}")]);
        let project = sandbox.at(sandbox.top.join(name));
        project.ok(&["init"]);
        project
    });
    add(&first, "tangerines");
    first.ok(&["link"]);
    second.run(&["link"]).exits(1).says("東京").says("autoMemoryDirectory");
    for command in [&["import"][..], &["import", "--link"]] {
        second.run(command).exits(1).complains("東京").complains("autoMemoryDirectory");
    }
    assert!(!second.has(format!("{MEMORY}/tangerines.md")));
    first.ok(&["link", "--check"]);

    let own = json!({"autoMemoryDirectory": "~/osaka"});
    second.write(".claude/settings.local.json", own.to_string()).ok(&["trust"]);
    second.ok(&["link"]);
    assert!(column(&second.json(&["search", "tangerines"])["hits"], "slug").is_empty());
}

//! One person's notes in many projects.

use floppy_testing::Sandbox;
use serde_json::json;

use crate::hooks::fire;
use crate::{MEMORY, add, column, with_memory, with_remote, wrap};

const HOME_FOLDER: &str = ".local/share/floppy/common-private";

fn another_project(sandbox: &Sandbox, name: &str) -> Sandbox {
    sandbox.at(&sandbox.top).git(&["init", "--quiet", name]);
    let project = sandbox.at(sandbox.top.join(name));
    project.ok(&["init"]);
    project
}

fn add_for_all(sandbox: &Sandbox, slug: &str, more: &[&str]) {
    let fact = format!("I always want {slug} in my work");
    sandbox.ok(&[&["add", slug, "-d", &fact, "--scope", "common-private"], more].concat());
}

#[test]
fn a_common_private_note_holds_in_every_project_and_reaches_no_repository() {
    let first = with_remote();
    let second = another_project(&first, "second");
    add_for_all(&first, "tabs", &["--pin", "--body", "As [[deploys]] has it."]);
    assert!(first.home.join(HOME_FOLDER).join("tabs.md").is_file());
    assert!(fire(&second, "claude", "SessionStart", json!({})).contains("I always want tabs"));
    second.ok(&["lint", "--unsafe-fixes"]).says("warning[broken-link]").never_says("trust");
    second.ok(&["edit", "tabs", "--append", "Four wide."]);
    first.ok(&["show", "tabs"]).says("[[deploys]]").says("Four wide.");
    let view = r#"{"command": "view", "path": "/memories/common"}"#;
    second.pipe(&["memory-tool"], view).exits(0).says("common/private/tabs.md");

    second.ok(&["add", "copy", "-d", "I always want tabs in my work", "--body", "Shared."]);
    wrap(&second).exits(1).says("tabs");
    second.ok(&["rm", "copy"]);
    second.ok(&["rm", "tabs"]);
    second.ok(&["undo"]);
    first.ok(&["show", "tabs"]);
    assert_eq!(first.git(&["status", "--short"]), "");
}

#[test]
fn a_projects_own_note_is_not_hidden_by_one_with_its_slug() {
    let first = with_memory("");
    add_for_all(&another_project(&first, "second"), "deploys", &[]);
    first.ok(&["show", "deploys"]).says("Fridays");
    first.ok(&["lint"]).says("warning[duplicate-slug]").says("mv common/private/deploys.md");
    first.ok(&["edit", "deploys", "--append", "Nor on Sundays."]).says("changed deploys.md");
    add_for_all(&first, "tabs", &[]);
    first.ok(&["add", "tabs", "-d", "The Makefile needs them"]).says("created tabs.md");
}

#[test]
fn notes_that_the_first_release_kept_in_the_project_stay_found_beside_new_ones() {
    let sandbox = with_memory("=== common/private/old.md +\nA walrus.\n");
    add_for_all(&sandbox, "new", &[]);
    sandbox.ok(&["edit", "old", "--append", "Edited."]);
    assert!(sandbox.read(format!("{MEMORY}/common/private/old.md")).contains("Edited."));
    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "../linked"]);
    for place in [sandbox.clone(), sandbox.at("../linked")] {
        let hits = place.json(&["search", "--scope", "common-private"]);
        assert_eq!(column(&hits["hits"], "slug"), ["new", "old"]);
        let view = r#"{"command": "view", "path": "/memories/common/private"}"#;
        place.pipe(&["memory-tool"], view).exits(0).says("old.md").says("new.md");
    }
}

#[cfg(unix)]
#[test]
fn the_notes_for_all_projects_move_into_a_store_and_any_project_commits_them() {
    let first = with_memory("=== common/private/old.md +\nA walrus.\n");
    let second = another_project(&first, "second");
    add_for_all(&second, "tabs", &[]);
    let store = first.bare("private.git");
    first.write(".floppy/config.local", format!("private_repo={store}\nproject_key=app\n"));
    first.run(&["workplace"]).exits(1).complains("--migrate-local");
    first
        .ok(&["workplace", "--migrate-local"])
        .says("move tabs.md, which is for all your projects");
    first.ok(&["workplace", "--migrate-local", "--apply"]);
    add_for_all(&second, "spaces", &[]);
    wrap(&second).exits(0).says("in the private store; not synced");
    wrap(&second).exits(0).never_says("private store");
    assert_eq!(first.git(&["ls-remote", &store]), "");
    wrap(&first).exits(0).says("in the private store; pushed");
    assert_eq!(
        first.git(&["-C", &store, "ls-tree", "-r", "--name-only", "main"]),
        "private/common/old.md\nprivate/common/spaces.md\nprivate/common/tabs.md"
    );
    for project in [&first, &second] {
        let listed = project.json(&["search", "--scope", "common-private"]);
        assert_eq!(listed["hits"].as_array().unwrap().len(), 3);
    }
    assert!(!second.git(&["log", "--patch"]).contains("always want"));

    std::fs::remove_dir_all(first.home.join("agents_memory")).unwrap();
    let add = ["add", "late", "-d", "After the clone went", "--scope", "common-private"];
    second.run(&add).exits(1).complains("which is gone");
    first.ok(&["workplace"]);
    second.ok(&add);
}

#[cfg(unix)]
#[test]
fn a_second_store_does_not_get_the_notes_for_all_projects() {
    let hobby = with_memory("");
    let job = another_project(&hobby, "job");
    let [own, employers] = [(&hobby, "own"), (&job, "employers")].map(|(project, name)| {
        let store = project.bare(&format!("{name}.git"));
        project
            .write(".floppy/config.local", format!("private_repo={store}\nproject_key={name}\n"));
        project.ok(&["workplace"]);
        store
    });
    add_for_all(&job, "tabs", &[]);
    job.ok(&["add", "boss", "-d", "About this job", "--scope", "private"]);
    wrap(&job).exits(0).says("common/private/tabs.md");
    wrap(&hobby).exits(0);
    let files = |store: &str| hobby.git(&["-C", store, "ls-tree", "-r", "--name-only", "main"]);
    assert_eq!(files(&own), "private/common/tabs.md");
    assert_eq!(files(&employers), "private/projects/employers/boss.md");
}

#[cfg(unix)]
#[test]
fn a_cloned_link_to_the_persons_folder_does_not_share_it() {
    let sandbox = with_memory("");
    add_for_all(&sandbox, "tabs", &[]);
    let link = sandbox.dir.join(MEMORY).join("leak");
    std::os::unix::fs::symlink(sandbox.home.join(HOME_FOLDER), link).unwrap();
    assert_eq!(column(&sandbox.json(&["search", "tabs"])["hits"], "scope"), ["common-private"]);

    sandbox.write(format!("{MEMORY}/common/.keep"), "");
    let scope = sandbox.dir.join(MEMORY).join("common/private");
    std::os::unix::fs::symlink("../../docs", scope).unwrap();
    add_for_all(&sandbox, "health", &[]);
    assert!(sandbox.home.join(HOME_FOLDER).join("health.md").is_file());
}

#[test]
fn all_projects_are_searched_only_when_that_is_asked_for() {
    let first = with_memory("");
    let second = another_project(&first, "second");
    second.write("main.rs", "fn main() {}\n");
    let fact = "The walrus gateway drops chunked uploads";
    second.write(".floppy/config.local", "workplace_key=office\n");
    second.ok(&[
        "add",
        "walrus-gateway",
        "-d",
        fact,
        "--on-command",
        "curl",
        "--scope",
        "workplace",
    ]);
    add_for_all(&second, "walrus-tabs", &["--cite", "main.rs"]);
    let notes = first.top.join("notes");
    first.write(notes.join("walrus-diary.md"), "A walrus.\n").write("main.rs", "fn other() {}\n");
    first.ok(&["--dir", notes.to_str().unwrap(), "show", "walrus-diary"]);
    first.write("unused/walrus-docs.md", "A walrus.\n").ok(&["--dir", "unused", "lint"]);

    let hits = &first.json(&["search", "--all-projects", "walrus"])["hits"];
    let mut found: Vec<_> = column(hits, "slug").into_iter().zip(column(hits, "project")).collect();
    found.sort_unstable();
    let expected = [
        ("walrus-diary", notes.to_str().unwrap()),
        ("walrus-gateway", second.dir.to_str().unwrap()),
        ("walrus-tabs", "null"),
    ];
    assert_eq!(found, expected);
    let nowhere = first.at(&first.home);
    nowhere.ok(&["search", "--all-projects", "Fridays"]).says("deploys").says("floppy -C ");

    first.ok(&["search", "walrus"]).never_says("walrus-gateway");
    let prompt = fire(&first, "claude", "UserPromptSubmit", json!({"prompt": fact}));
    assert!(!prompt.contains("walrus-gateway"), "{prompt}");
    let tool = json!({"tool_name": "Bash", "tool_input": {"command": "cat main.rs; curl x"}});
    assert_eq!(fire(&first, "claude", "PostToolUse", tool), "");

    std::fs::remove_dir_all(&second.dir).unwrap();
    first.ok(&["search", "--all-projects", "walrus"]).never_says("second");
}

#[test]
fn a_memory_that_only_the_first_release_has_used_is_known_by_its_journal() {
    let first = with_memory("");
    add(&another_project(&first, "second"), "walrus");
    for state in first.home.join(".local/state/floppy/memories").read_dir().unwrap() {
        std::fs::remove_file(state.unwrap().path().join("place.json")).unwrap();
    }
    first.ok(&["search", "--all-projects", "walrus"]).says("second]");
}

//! `store`, `workplace`, `link` and `status`, and a wrap in each layout.

use floppy_testing::Sandbox;

use crate::{MEMORY, add, auto_memory, repository, script, with_memory, with_remote, wrap};

fn files_of(sandbox: &Sandbox, remote: &str) -> String {
    sandbox.git(&["-C", remote, "ls-tree", "-r", "--name-only", "main"])
}

fn add_in_each_scope(sandbox: &Sandbox) {
    for scope in ["project", "private", "common", "common-private"] {
        sandbox.ok(&[
            "add",
            &format!("a-{scope}"),
            "-d",
            &format!("In the {scope} scope"),
            "--scope",
            scope,
        ]);
    }
}

#[test]
fn each_scope_goes_to_its_own_store() {
    let sandbox = with_memory("");
    let (public, private) = (sandbox.bare("public.git"), sandbox.bare("private.git"));
    sandbox.commit("Start").write(
        ".floppy/config",
        format!("public_repo={public}\nprivate_repo={private}\nproject_key=app\n"),
    );
    sandbox.run(&["store", "--check"]).exits(1);
    sandbox.run(&["store"]).exits(1).complains("--migrate");
    sandbox.ok(&["store", "--migrate"]);
    sandbox.ok(&["store", "--check"]);
    sandbox.ok(&["workplace"]);
    add_in_each_scope(&sandbox);
    wrap(&sandbox).exits(0).says("in the private store; pushed");

    let shared = files_of(&sandbox, &public);
    assert!(
        shared.contains("public/projects/app/api/retries.md")
            && shared.contains("public/common/a-common.md")
            && !shared.contains("private"),
        "{shared}"
    );
    assert_eq!(
        files_of(&sandbox, &private),
        "private/common/a-common-private.md\nprivate/projects/app/a-private.md"
    );
    assert_eq!(sandbox.git(&["status", "--short"]), "");
    sandbox.ok(&["history", "a-private"]).says("added private/a-private.md");
    sandbox.ok(&["lock", "acquire"]);
    assert!(
        sandbox.has(sandbox.home.join("agents_memory/.clones/public/.git/wrap-app.lock/owner"))
    );
}

#[test]
fn two_machines_start_one_empty_store_in_both_roles() {
    let machines = [repository(), repository()];
    let store = machines[0].bare("store.git");
    for sandbox in &machines {
        sandbox.write(".floppy/config", format!("private_repo={store}\n"));
        sandbox.ok(&["init", "--memory-repo", &store, "--memory-key", "app"]);
        sandbox.ok(&["workplace"]);
    }
    add_in_each_scope(&machines[0]);
    add(&machines[1], "second");
    for sandbox in [&machines[0], &machines[1], &machines[0]] {
        wrap(sandbox).exits(0);
    }
    for sandbox in &machines {
        assert_eq!(sandbox.ok(&["lint", "--json"]).json()["notes"], 5);
    }
    assert_eq!(machines[0].git(&["-C", &store, "rev-list", "--count", "main"]), "2");
}

#[test]
fn local_private_notes_move_only_on_apply_and_never_over_others() {
    let sandbox = with_memory("=== private/mine.md +\nLocal.\n");
    let private = sandbox.bare("private.git");
    sandbox.run(&["workplace"]).exits(1).complains("private_repo");
    sandbox.write(".floppy/config", format!("private_repo={private}\nproject_key=app\n"));
    sandbox.run(&["workplace", "--apply"]).exits(2);
    sandbox.ok(&["workplace", "--migrate-local"]).says("move mine.md");
    let there = sandbox.home.join("agents_memory/app/private/mine.md");
    sandbox
        .write(&there, "Other.\n")
        .run(&["workplace", "--migrate-local", "--apply"])
        .exits(1)
        .says("conflict");
    std::fs::remove_file(&there).unwrap();
    sandbox.ok(&["workplace", "--migrate-local", "--apply"]);
    assert!(
        sandbox.dir.join(MEMORY).join("private").is_symlink()
            && sandbox.read(there).contains("Local.")
    );
    wrap(&sandbox).exits(0);
    assert!(
        files_of(&sandbox, &private).contains("mine.md")
            && !sandbox.git(&["ls-files"]).contains("private")
    );
}

#[test]
fn a_linked_work_tree_wraps_on_its_own_branch() {
    let sandbox = with_remote();
    sandbox.git(&["worktree", "add", "--quiet", "-b", "topic", "../topic"]);
    let linked = sandbox.at("../topic");
    add(&linked, "a");
    wrap(&linked).exits(0).says("origin/topic");
    linked.ok(&["link"]);
    assert_eq!(auto_memory(&sandbox).canonicalize().unwrap(), sandbox.dir.join(MEMORY));
}

#[test]
fn a_link_is_made_only_when_asked_for_and_replaces_no_notes() {
    let sandbox = with_memory("");
    sandbox.ok(&["status"]).says("run `floppy link`");
    sandbox.run(&["link", "--check"]).exits(1);
    sandbox
        .write(auto_memory(&sandbox).join("own.md"), "The host's.\n")
        .run(&["link"])
        .exits(1)
        .says("import --link");
    let elsewhere = sandbox.with("CLAUDE_CONFIG_DIR", "~/other");
    elsewhere.ok(&["link"]).says("/other/projects/");
    elsewhere.ok(&["link", "--check"]);
    repository().run(&["link"]).exits(2);
}

#[test]
fn status_runs_the_projects_script_only_once_it_is_trusted() {
    let sandbox = with_remote();
    script(&sandbox, ".floppy/workstatus-project.sh", "echo \"on $FLOPPY_MACHINE_KEY\"; exit 3");
    sandbox.ok(&["status"]).says("level with origin/main").never_says("on laptop");
    sandbox.ok(&["trust"]);
    sandbox
        .ok(&["status", "--flow"])
        .says("on laptop")
        .says("the script failed")
        .says("The wrap lock is free");
}

#[test]
fn private_notes_never_go_to_the_codes_remote_and_an_unsaved_one_is_said() {
    let sandbox = with_remote();
    let configure = |url: &str| {
        sandbox
            .write(".floppy/config", format!("private_repo={url}\nproject_key=app\n"))
            .ok(&["trust"])
    };
    configure(&sandbox.git(&["remote", "get-url", "origin"]));
    sandbox.run(&["workplace"]).exits(1).complains("this project's own remote");
    configure(&sandbox.bare("private.git"));
    sandbox.ok(&["add", "p", "-d", "Mine", "--scope", "private"]);
    wrap(&sandbox).exits(0).says("private notes stay on this machine");
}

#[test]
fn two_projects_join_one_store_at_once() {
    let projects = [repository(), repository()];
    let store = projects[0].bare("store.git");
    for (sandbox, key) in projects.iter().zip(["a", "b"]) {
        sandbox.ok(&["init", "--memory-repo", &store, "--memory-key", key]);
    }
    projects.iter().for_each(|sandbox| drop(wrap(sandbox).exits(0)));
}

#[test]
fn a_store_that_was_trusted_first_is_wired_too() {
    let sandbox = with_memory("");
    let config = format!("public_repo={}\nproject_key=app\n", sandbox.bare("public.git"));
    sandbox.write(".floppy/config", config).ok(&["trust"]);
    sandbox.ok(&["store", "--migrate"]);
    sandbox.ok(&["show", "deploys"]).says("Fridays");
}

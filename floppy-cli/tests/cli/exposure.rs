//! No secret and no private text reaches a remote, and `lint --staged` stops them at a commit.

use floppy_testing::{Sandbox, token};

use crate::{add, clone, column, remote_history, script, with_memory, with_remote, wrap};

const SALARY: &str = "Bob earns ninety thousand";

fn follow_reset_hint(sandbox: &Sandbox, said: &str) {
    let commit = said.split_once("`git reset ").unwrap().1.split('`').next().unwrap();
    sandbox.git(&["reset", "--quiet", commit]);
}

#[test]
fn a_secret_is_refused_in_any_encoding_and_size() {
    let sandbox = with_remote();
    let files = [
        [b"caf\xe9 ", token().as_bytes()].concat(),
        token().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ("\n".repeat(9_000_000) + &token()).into_bytes(),
    ];
    for bytes in files {
        sandbox.write(".agent-memory/notes.txt", bytes);
        wrap(&sandbox).exits(1).says("notes.txt brings a secret").never_says(&token());
    }
    for archive in [&b"\x1f\x8b\x08\0packed"[..], b"BZh11AY&SYpacked", b"BZh91AY&SYpacked"] {
        sandbox.write(".agent-memory/notes.txt", archive);
        wrap(&sandbox).exits(1).says("is an archive");
    }
    assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD"]), "1");
}

#[test]
fn a_secret_in_an_unpushed_commit_is_not_pushed_even_once_it_is_removed() {
    let sandbox = with_remote();
    add(&sandbox, "a");
    let clean = sandbox.read(".agent-memory/a.md");
    sandbox.write(".agent-memory/a.md", format!("{clean}{}\n", token())).commit("By hand");
    sandbox.write(".agent-memory/a.md", clean);
    let run = wrap(&sandbox).exits(1).says("a.md in the unpushed commit");
    assert_eq!(
        column(&sandbox.json(&["wrap", "-m", "x", "--push"])["repositories"], "sync"),
        ["refused"]
    );
    follow_reset_hint(&sandbox, &run.out);
    wrap(&sandbox).exits(0).says("pushed 1 commit");
    assert!(!remote_history(&sandbox).contains(&token()));
}

#[test]
fn a_secret_in_an_unpushed_message_is_not_pushed() {
    let sandbox = with_remote();
    wrap(sandbox.commit(&token())).exits(1).says("the message in the unpushed commit");
    assert!(!remote_history(&sandbox).contains(&token()));
}

#[test]
fn a_secret_in_base64_is_refused_in_a_message() {
    // In two parts, so that this file holds no token.
    let encoded = ["Z2hwX1p4ODFtUXAwTHc3Un", "QzVmI5S2QySHM2TmY0SmM1WWcwQWVVaQ=="].join("");
    let sandbox = with_remote();
    add(&sandbox, "a");
    sandbox.run(&["wrap", "-m", &encoded]).exits(1).says("the message brings a secret");
    assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD"]), "1");
    wrap(sandbox.commit(&encoded)).exits(1).says("the message in the unpushed commit");
    assert!(!remote_history(&sandbox).contains(&encoded));
}

#[test]
fn a_save_after_the_check_is_not_committed() {
    let sandbox = with_remote();
    add(&sandbox, "a");
    // This stands in for git, and for another agent that saves just before the commit.
    let save =
        format!("case \" $* \" in *' commit '*) echo {} >> .agent-memory/a.md;; esac", token());
    script(&sandbox, "../shim/git", &format!("{save}\nPATH=${{PATH#*:}} exec git \"$@\""));
    let path = format!("{}/shim:{}", sandbox.top.display(), std::env::var("PATH").unwrap());
    wrap(&sandbox.with("PATH", &path)).exits(0);
    assert!(!remote_history(&sandbox).contains(&token()));
    assert_eq!(sandbox.git(&["status", "--short"]), " M .agent-memory/a.md");
}

#[test]
fn what_a_hook_adds_to_the_commit_is_judged_too() {
    let sandbox = with_remote();
    add(&sandbox, "a");
    script(&sandbox, ".git/hooks/pre-commit", &format!("echo {} > key; git add key", token()));
    wrap(&sandbox).exits(1).says("which was taken back: key brings a secret");
    assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD"]), "1");
    assert_eq!(sandbox.git(&["diff", "--cached"]), "");
    assert!(sandbox.has(".agent-memory/a.md"));
}

#[test]
fn a_pointer_that_was_committed_without_its_note_stays_here_once_the_note_is_private() {
    let sandbox = with_remote();
    sandbox.ok(&["add", "salary", "-d", SALARY]);
    sandbox.git(&["commit", "--quiet", "--all", "-m", "Only the index"]);
    sandbox.ok(&["mv", "salary", "--scope", "private"]);
    wrap(&sandbox).exits(1).says("`salary`, which is private now");
    assert!(!remote_history(&sandbox).contains(SALARY));
}

#[test]
fn a_note_that_went_private_and_was_then_removed_stays_here() {
    let sandbox = with_remote();
    sandbox.ok(&["add", "salary", "-d", SALARY]);
    sandbox.ok(&["wrap", "-m", "x", "--no-push"]);
    sandbox.ok(&["mv", "salary", "--scope", "private"]);
    sandbox.ok(&["rm", "salary"]);
    add(&sandbox, "other");
    let run = wrap(&sandbox).exits(1).says("which is private now");
    follow_reset_hint(&sandbox, &run.out);
    wrap(&sandbox).exits(0).says("pushed 1 commit");
    assert!(!remote_history(&sandbox).contains(SALARY));
}

#[test]
fn a_short_addition_to_a_pushed_note_stays_here_once_the_note_is_private() {
    let sandbox = with_remote();
    add(&sandbox, "salary");
    wrap(&sandbox).exits(0).says("pushed 1 commit");
    sandbox.ok(&["edit", "salary", "--append", "Ann: 90,000"]);
    // So the commit also changes the index, which had the note's pointer already.
    add(&sandbox, "other");
    sandbox.ok(&["wrap", "-m", "x", "--no-push"]);
    sandbox.ok(&["mv", "salary", "--scope", "private"]);
    let run = wrap(&sandbox).exits(1).says("`salary`, which is private now");
    follow_reset_hint(&sandbox, &run.out);
    wrap(&sandbox).exits(0).says("pushed 1 commit");
    assert!(!remote_history(&sandbox).contains("90,000"));
}

#[test]
fn a_private_note_is_not_pushed_by_force_or_in_a_pointer_but_may_be_shared() {
    let sandbox = with_remote();
    sandbox.ok(&["add", "salary", "-d", SALARY, "--scope", "private"]);
    let router = sandbox.read(".agent-memory/MEMORY.md");
    sandbox.write(".agent-memory/MEMORY.md", format!("{router}\n- {SALARY}.\n"));
    assert_eq!(column(&sandbox.json(&["wrap", "-m", "x"])["refusals"], "rule"), ["private-text"]);
    sandbox.write(".agent-memory/MEMORY.md", router);

    sandbox.git(&["add", "--force", ".agent-memory/private/salary.md"]);
    sandbox.run(&["lint", "--staged"]).exits(1).says("is in a private scope");
    let run = wrap(sandbox.commit("Forced")).exits(1);
    assert!(!remote_history(&sandbox).contains(SALARY));

    follow_reset_hint(&sandbox, &run.out);
    sandbox.ok(&["mv", "salary", "--scope", "project"]);
    wrap(&sandbox).exits(0);
    assert!(remote_history(&sandbox).contains(SALARY));
}

#[test]
fn a_repository_that_git_refuses_passes_no_check() {
    let sandbox = with_memory("");
    sandbox.commit("Start");
    let refused = sandbox.with("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    // Git has refused another user's repository since 2.35.2, and a broken config since ever.
    let knows_owners = !refused.command("git", &["status"]).output().unwrap().status.success();
    let broken = sandbox.with("GIT_CONFIG_COUNT", "many");
    for sandbox in [Some(broken), knows_owners.then_some(refused)].into_iter().flatten() {
        for command in [
            &["quota", "audit"][..],
            &["lint", "--staged"],
            &["lint", "--since", "HEAD"],
            &["wrap", "-m", "x"],
        ] {
            sandbox.run(command).exits(1).complains("`git ");
        }
    }
}

#[test]
fn staged_judges_the_index_and_not_the_files() {
    let sandbox = with_memory("=== old.md\nBroken already.\n");
    add(sandbox.commit("Start"), "a");
    sandbox.ok(&["lint", "--staged"]);
    sandbox.git(&["add", ".agent-memory/MEMORY.md"]);
    sandbox.run(&["lint", "--staged"]).exits(1).says("dangling-pointer");

    let clean = sandbox.read(".agent-memory/a.md");
    sandbox.write(".agent-memory/a.md", format!("{clean}{}\n", token())).git(&["add", "."]);
    sandbox.write(".agent-memory/a.md", clean);
    assert_eq!(column(&sandbox.json(&["lint", "--staged"])["diagnostics"], "rule"), ["secret"]);
    sandbox.write(".agent-memory/log.txt", token()).write("fixture.rs", token()).git(&["add", "."]);
    assert_eq!(column(&sandbox.json(&["lint", "--staged"])["diagnostics"], "path"), ["log.txt"]);
}

#[test]
fn staged_as_a_hook_sees_what_each_form_of_commit_commits() {
    let sandbox = clone(&with_remote(), "other");
    script(&sandbox, ".git/hooks/pre-commit", "floppy lint --staged");
    let commits = |arguments: &[&str]| {
        let mut git = sandbox.command("git", &[&["commit", "-m", "x"], arguments].concat());
        git.output().unwrap().status.success()
    };
    std::fs::remove_file(sandbox.dir.join(".agent-memory/deploys.md")).unwrap();
    assert!(!commits(&["--all"]) && !commits(&[".agent-memory"]));
    sandbox.write("main.rs", "").git(&["add", "main.rs"]);
    assert!(commits(&[]));
    sandbox.git(&["checkout", "--", "."]);
    add(&sandbox, "a");
    wrap(&sandbox).exits(0).says("Committed");
}

#[test]
fn a_sentence_of_a_private_note_is_not_shared_by_copying_but_a_command_is_anyones() {
    let sandbox = with_remote();
    let (sentence, command) =
        ("Dana says that the office closes.", "cargo test --workspace --locked");
    let body = format!("{sentence}\n\n{command}");
    sandbox.ok(&["add", "office", "-d", "About the office", "--body", &body, "--scope", "private"]);
    sandbox.ok(&["add", "plan", "-d", "The plan", "--body", &format!("Soon.\n\n{body}")]);
    wrap(&sandbox).exits(1).says("plan.md has the text of `office`");
    sandbox.ok(&["edit", "plan", "--replace", sentence, "Plan for a move."]);
    sandbox.ok(&["wrap", "-m", command]).says("pushed 1 commit");
}

#[test]
fn a_file_that_cannot_be_read_by_its_name_is_refused() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = with_remote();
    sandbox.write(std::ffi::OsStr::from_bytes(b".agent-memory/caf\xe9.txt"), token());
    wrap(&sandbox).exits(1).complains("cannot read");
    wrap(sandbox.commit("By hand")).exits(1).says("is not UTF-8");
    assert!(!remote_history(&sandbox).contains(&token()));
}

#[test]
fn a_hook_that_stages_another_sessions_pointer_is_reported() {
    let sandbox = with_remote();
    script(&sandbox, ".git/hooks/pre-commit", "git add .agent-memory/MEMORY.md");
    add(&sandbox, "one");
    add(&sandbox, "two");
    sandbox.ok(&["wrap", "-m", "x", "one"]).says("until the file that is not listed is committed");
}

#[test]
fn a_sentence_that_a_shared_note_had_first_stays_shared() {
    let sandbox = with_remote();
    for slug in ["one", "two"] {
        sandbox.ok(&[
            "add",
            slug,
            "-d",
            &format!("Fact {slug}"),
            "--body",
            "These rules must be followed:",
        ]);
    }
    sandbox.ok(&["mv", "one", "--scope", "private"]);
    wrap(&sandbox).exits(0).says("pushed 1 commit");
}

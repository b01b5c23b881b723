use crate::{MEMORY, repository};

#[test]
fn a_new_memory_is_clean_and_a_second_init_changes_nothing() {
    let sandbox = repository();
    sandbox.ok(&["init", "--dry-run"]).says("+memory_dir=.agent-memory");
    assert!(sandbox.snapshot(".").is_empty());
    sandbox.ok(&["init", "--language", "ru"]);
    assert_eq!(sandbox.read(".floppy/config"), "memory_dir=.agent-memory\nmemory_language=ru\n");
    assert_eq!(sandbox.read(".gitignore"), "/.agent-memory/private\n/.agent-memory/common/\n");
    assert!(sandbox.has("docs/statuses/NOW.md") && !sandbox.has(".agent-memory/quota.lock"));
    sandbox.ok(&["lint"]).says("Found no notes");

    let before = sandbox.snapshot(".");
    sandbox
        .ok(&["init", "--language", "en"])
        .says("Nothing to change")
        .complains("memory_language=ru");
    assert_eq!(sandbox.snapshot("."), before);
}

#[test]
fn existing_files_keep_their_text_and_existing_notes_are_measured() {
    let sandbox = repository();
    sandbox
        .write("AGENTS.md", "# Rules\r\nBe kind.")
        .write_tree("notes", "=== MEMORY.md\nMine.\n=== a.md +\n");
    sandbox
        .at("..")
        .ok(&["init", "--repo", "my_app", "--memory-dir", "notes"])
        .says("1 orphan-note");
    assert!(
        sandbox
            .read("AGENTS.md")
            .starts_with("# Rules\r\nBe kind.\r\n\r\n<!-- floppy:agents-section -->\r\n")
    );
    assert_eq!(sandbox.read("notes/MEMORY.md"), "Mine.\n");
    assert!(
        sandbox.read("notes/quota.lock").contains("\nchars_max=5000\n") && !sandbox.has(MEMORY)
    );
}

#[test]
fn misuse_and_a_failed_clone_write_nothing() {
    let sandbox = repository();
    sandbox.at(&sandbox.home).run(&["init"]).exits(2).complains("git init");
    sandbox.run(&["init", "--memory-repo", "x"]).exits(2).complains("--memory-key");
    sandbox.run(&["init", "--language", "en\npublic_repo=x"]).exits(2);
    sandbox
        .run(&["init", "--memory-repo", "./missing.git", "--memory-key", "k"])
        .exits(1)
        .complains("git clone");
    assert!(sandbox.snapshot(".").is_empty());
}

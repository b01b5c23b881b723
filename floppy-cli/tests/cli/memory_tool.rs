//! `memory-tool`, in a plain folder and in a floppy memory.

use std::os::unix::fs::symlink;

use floppy_testing::{Run, Sandbox, token};
use serde_json::{Value, json};

use crate::{MEMORY, repository, with_memory};

/// Sends commands whose paths are below `/memories`.
struct Tool<'a> {
    sandbox: &'a Sandbox,
    options: &'a [&'a str],
}

impl<'a> Tool<'a> {
    fn of_memory(sandbox: &'a Sandbox) -> Self {
        Self { sandbox, options: &[] }
    }

    fn of_folder(sandbox: &'a Sandbox) -> Self {
        std::fs::create_dir_all(sandbox.dir.join("kept")).unwrap();
        Self { sandbox, options: &["--dir", "kept"] }
    }

    fn send(&self, command: &str, path: &str, mut fields: Value) -> Run {
        fields["command"] = json!(command);
        fields[if command == "rename" { "old_path" } else { "path" }] =
            json!(format!("/memories{path}"));
        self.sandbox.pipe(&[&["memory-tool"], self.options].concat(), &fields.to_string())
    }

    fn view(&self, path: &str) -> Run {
        self.send("view", path, json!({}))
    }

    fn create(&self, path: &str, text: &str) -> Run {
        self.send("create", path, json!({"file_text": text}))
    }

    fn replace(&self, path: &str, old: &str, new: &str) -> Run {
        self.send("str_replace", path, json!({"old_str": old, "new_str": new}))
    }

    fn insert(&self, path: &str, line: i64, text: &str) -> Run {
        self.send("insert", path, json!({"insert_line": line, "insert_text": text}))
    }

    fn delete(&self, path: &str) -> Run {
        self.send("delete", path, json!({}))
    }

    fn rename(&self, old: &str, new: &str) -> Run {
        self.send("rename", old, json!({"new_path": format!("/memories{new}")}))
    }

    /// Each command that writes, on `path`.
    fn every_write(&self, path: &str) -> [Run; 6] {
        [
            self.create(path, "x"),
            self.replace(path, "0\n", "00\n"),
            self.insert(path, 0, "x"),
            self.delete(path),
            self.rename(path, "/elsewhere.txt"),
            self.rename("/deploys.md", path),
        ]
    }
}

const LISTING: &str = "Here're the files and directories up to 2 levels deep in /memories, excluding hidden items and node_modules:";

#[test]
fn the_six_commands_answer_in_the_words_of_the_contract() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    let answers = [
        (tool.view(""), format!("{LISTING}\n0B\t/memories")),
        (tool.create("/a/b.xml", "<a>\n</a>"), "File created successfully at: /memories/a/b.xml".into()),
        (tool.create("/c.md", "Plain."), "File created successfully at: /memories/c.md".into()),
        (tool.insert("/a/b.xml", 1, "one"), "The file /memories/a/b.xml has been edited.".into()),
        (
            tool.replace("/a/b.xml", "one", "two"),
            "The memory file has been edited.\n     1\t<a>\n     2\ttwo\n     3\t</a>".into(),
        ),
        (tool.rename("/a", "/x/y"), "Successfully renamed /memories/a to /memories/x/y".into()),
        (
            tool.send("view", "/x/y/b.xml", json!({"view_range": [2, -1]})),
            "Here's the content of /memories/x/y/b.xml with line numbers:\n     2\ttwo\n     3\t</a>".into(),
        ),
        (
            tool.view(""),
            format!("{LISTING}\n18B\t/memories\n6B\t/memories/c.md\n12B\t/memories/x/\n12B\t/memories/x/y/"),
        ),
        (tool.delete("/x/"), "Successfully deleted /memories/x/".into()),
    ];
    for (run, expected) in answers {
        assert_eq!(run.exits(0).out, expected + "\n");
    }
    tool.send("str_replace", "/c.md", json!({"old_str": "."})).exits(0);
    assert_eq!(sandbox.snapshot("kept"), [("c.md".into(), b"Plain".to_vec())].into());
    assert!(!sandbox.has("kept/a") && !sandbox.has("kept/x"));
}

#[test]
fn each_failure_of_the_contract_is_on_stdout_and_changes_nothing() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    sandbox.write("kept/d/a.txt", "x\ny\nx\n").write("kept/map.png", b"\x89PNG\0");
    let before = sandbox.snapshot("kept");
    for (run, expected) in [
        (tool.view("/no"), "The path /memories/no does not exist. Please provide a valid path."),
        (tool.create("/d/a.txt", ""), "Error: File /memories/d/a.txt already exists"),
        (tool.create("", ""), "Error: File /memories already exists"),
        (
            tool.replace("/d", "x", ""),
            "Error: The path /memories/d does not exist. Please provide a valid path.",
        ),
        (
            tool.replace("/d/a.txt", "z", ""),
            "No replacement was performed, old_str `z` did not appear verbatim in /memories/d/a.txt.",
        ),
        (
            tool.replace("/d/a.txt", "x", ""),
            "No replacement was performed. Multiple occurrences of old_str `x` in lines: 1, 3. Please ensure it is unique",
        ),
        (tool.insert("/d", 0, "x"), "Error: The path /memories/d does not exist"),
        (
            tool.insert("/d/a.txt", 4, "x"),
            "Error: Invalid `insert_line` parameter: 4. It should be within the range of lines of the file: [0, 3]",
        ),
        (tool.delete("/no"), "Error: The path /memories/no does not exist"),
        (tool.rename("/no", "/b"), "Error: The path /memories/no does not exist"),
        (tool.rename("/map.png", "/d"), "Error: The destination /memories/d already exists"),
    ] {
        assert_eq!(run.exits(1).out, format!("{expected}\n"));
    }
    tool.delete("/").exits(1).says("itself cannot be deleted");
    tool.rename("", "/b").exits(1).says("itself cannot be deleted or renamed");
    tool.rename("/d", "/d/e").exits(1).says("into itself");
    tool.create("/d/a.txt/b", "").exits(1).says("/memories/d/a.txt is a file");
    tool.create("/e/", "").exits(2).says("names a folder");
    tool.view("/map.png").exits(1).says("cannot be read as text");
    tool.replace("/d/a.txt", "", "x").exits(2).says("`old_str` is empty");
    tool.send("create", "/b", json!({})).exits(2).says("missing field `file_text`");
    tool.send("copy", "/b", json!({})).exits(2).says("expected one of `view`");
    assert_eq!(sandbox.snapshot("kept"), before);
}

#[test]
fn a_file_keeps_its_byte_order_mark_and_line_ends() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    sandbox.write("kept/a.txt", "\u{feff}one\r\ntwo\r\n");
    tool.view("/a.txt").says("     1\tone\n     2\ttwo\n");
    tool.replace("/a.txt", "one\ntwo", "1\n2").exits(0);
    tool.insert("/a.txt", 0, "0").exits(0);
    assert_eq!(sandbox.read("kept/a.txt"), "\u{feff}0\r\n1\r\n2\r\n");
}

#[test]
fn a_folder_goes_in_one_operation_and_comes_back_whole() {
    let sandbox = with_memory("");
    sandbox.write(".agent-memory/api/img/map.png", b"\x89PNG\0\xff");
    let tool = Tool::of_memory(&sandbox);
    let before = sandbox.snapshot(MEMORY);
    let dry = Tool { sandbox: &sandbox, options: &["--dry-run"] };
    dry.delete("/api").exits(0).says("-Three tries.").never_says("Successfully");
    assert_eq!(sandbox.snapshot(MEMORY), before);

    tool.delete("/api").exits(0).says("updated in /memories/MEMORY.md").says("warning: deploys.md");
    assert!(!sandbox.has(".agent-memory/api"));
    assert!(!sandbox.read(".agent-memory/MEMORY.md").contains("api/"));
    sandbox.ok(&["undo"]).says("memory-tool: delete /memories/api");
    assert_eq!(sandbox.snapshot(MEMORY), before);
}

#[test]
fn empty_folders_go_too_and_hidden_files_stay() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    sandbox.write_tree("kept", "=== a/.keep\n=== a/b.txt\n=== node_modules/c.js\n");
    std::fs::create_dir_all(sandbox.dir.join("kept/empty/too")).unwrap();
    tool.view("").says("/memories/empty/too/").never_says(".keep").never_says("/node_modules");
    tool.rename("/empty", "/other").exits(1).says("holds no file");
    tool.delete("/empty").exits(0);
    tool.delete("/a").exits(0).says("warning: /memories/a/.keep");
    assert!(
        !sandbox.has("kept/empty") && !sandbox.has("kept/a/b.txt") && sandbox.has("kept/a/.keep")
    );
}

#[test]
fn a_large_listing_keeps_the_top_level() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    for number in 0..300 {
        sandbox.write(format!("kept/a/{number:060}.txt"), "");
    }
    sandbox.write("kept/z.txt", "");
    tool.view("").says("/memories/a/\n0B\t/memories/z.txt\n[Cut: 300 more entries.");
}

#[test]
fn a_new_note_is_stored_as_given_and_gets_a_pointer_and_its_faults_are_named() {
    let sandbox = with_memory("");
    let tool = Tool::of_memory(&sandbox);
    tool.create("/progress.md", "Half way.")
        .exits(0)
        .says("updated in /memories/MEMORY.md")
        .says("warning: progress.md:1: this note has no frontmatter");
    assert_eq!(sandbox.read(".agent-memory/progress.md"), "Half way.");
    let header = "---\nname: progress\ndescription: The import is half done\nmetadata:\n  type: project\n  evidence: read\n---";
    tool.insert("/progress.md", 0, header).exits(0).never_says("warning");
    assert!(
        sandbox.read(".agent-memory/MEMORY.md").contains("(progress.md) — The import is half done")
    );
    sandbox.ok(&["lint"]);

    tool.replace("/MEMORY.md", "(deploys.md)", "(deploy.md)").exits(0).says("warning: MEMORY.md:3");
    tool.view("/progress.md").exits(0);
    tool.view("/MEMORY.md").exits(0);
    let heat = sandbox.read(".floppy/heat.log");
    assert!(heat.ends_with(" progress\n") && heat.lines().count() == 1, "{heat}");
}

#[test]
fn a_rename_keeps_the_memory_whole() {
    let sandbox = with_memory("");
    sandbox.write("docs/statuses/NOW.md", "# Now\n\nSee [[retries]].\n");
    let tool = Tool::of_memory(&sandbox);
    tool.rename("/api/retries.md", "/api/tries.md")
        .says("/memories/deploys.md")
        .never_says("warning");
    tool.rename("/api", "/service").exits(0).never_says("warning");
    tool.rename("/deploys.md", "/ops/deploys.md").exits(0).never_says("warning");
    sandbox.ok(&["lint"]);
    sandbox.ok(&["links", "tries"]).says("tries <- deploys");
    sandbox.ok(&["now"]).says("[[tries]]");

    sandbox.ok(&["quota", "tighten", "ops"]);
    tool.rename("/ops", "/work").exits(0).says("the ceiling of `ops` does not follow it");
}

#[test]
fn a_secret_is_refused_in_any_file_and_in_a_name() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    tool.create("/a.txt", "x").exits(0);
    let token = token();
    for run in [
        tool.create("/b.xml", &token),
        tool.insert("/a.txt", 1, &token),
        tool.replace("/a.txt", "x", &token),
        tool.create(&format!("/{token}"), ""),
        tool.rename("/a.txt", &format!("/{token}")),
    ] {
        run.exits(1).says("holds a secret").never_says(&token);
    }
    // The check for secrets reads only text.
    tool.create("/b.txt", &format!("\0 {token}")).exits(1).says("binary");
    assert_eq!(sandbox.snapshot("kept"), [("a.txt".into(), b"x".to_vec())].into());
}

#[test]
fn nothing_outside_the_memory_and_no_setting_can_be_reached() {
    let sandbox = with_memory("=== .hidden/a.txt\nunseen 0\n");
    sandbox.write("src/a.txt", "unseen 0\n").write("../outside/a.txt", "unseen 0\n");
    for (target, link) in [
        ("../src", "code"),
        ("../src", "private"),
        ("../../outside", "out"),
        ("../../outside/new.txt", "dangling.txt"),
        (".hidden", "shown"),
        ("quota.lock", "alias.txt"),
    ] {
        symlink(target, sandbox.dir.join(MEMORY).join(link)).unwrap();
    }
    sandbox.ok(&["trust"]);
    let tool = Tool::of_memory(&sandbox);
    let files = || [sandbox.snapshot(""), sandbox.snapshot("../outside")];
    let before = files();
    let outside = ["/code/a.txt", "/private/a.txt", "/out/a.txt", "/dangling.txt", "/shown/a.txt"];
    for path in outside.into_iter().chain(["/../src/a.txt", "/.hidden/a.txt", "X/a.txt"]) {
        for run in tool.every_write(path).into_iter().chain([tool.view(path)]) {
            run.exits(1).says("Error: the path").never_says("unseen");
        }
    }
    for path in ["/quota.lock", "/alias.txt", "/QUOTA.lock", "/lint.toml", "/consolidate.toml"] {
        for run in tool.every_write(path) {
            run.exits(1);
        }
    }
    tool.insert("/alias.txt", 0, "x").says("quota.lock holds the memory's settings");
    tool.delete("/MEMORY.md").exits(1).says("every session starts from");
    tool.view("").exits(0).never_says("a.txt");
    assert_eq!(files(), before);
}

#[test]
fn a_cloned_config_does_not_open_the_ignored_files_of_another_folder() {
    let sandbox = repository();
    sandbox.write(".floppy/config", "memory_dir=conf\n").write(".gitignore", "local.json\n");
    sandbox.write("conf/MEMORY.md", "# Memory\n").commit("Start").write("conf/local.json", "{}");
    let tool = Tool::of_memory(&sandbox);
    tool.view("").says("MEMORY.md").never_says("local.json");
    tool.view("/local.json").exits(1).says("no part of /memories");
}

#[test]
fn a_private_store_is_part_of_the_memory_and_its_notes_stay_private() {
    let sandbox = with_memory("");
    let store = sandbox.bare("private.git");
    sandbox
        .commit("Start")
        .write(".floppy/config", format!("private_repo={store}\nproject_key=app\n"));
    sandbox.ok(&["workplace"]);
    let tool = Tool::of_memory(&sandbox);
    tool.create("/private/me/editor.txt", "Vim.").exits(0);
    tool.view("").says("4B\t/memories/private/me/");
    for (old, new) in
        [("/private/me/editor.txt", "/editor.txt"), ("/private/me", "/common/shared/me")]
    {
        tool.rename(old, new).exits(1).says("is private");
    }
    for run in [tool.delete("/private"), tool.rename("/private", "/mine"), tool.delete("/common")] {
        run.exits(1).says("a whole scope");
    }
    tool.rename("/deploys.md", "/private/deploys.md").exits(0).complains("git's history");
    assert!(!sandbox.read(".agent-memory/MEMORY.md").contains("deploys"));

    sandbox.commit("Keep the store").git(&["worktree", "add", "--quiet", "../tree"]);
    let tree = sandbox.at(sandbox.top.join("tree"));
    Tool::of_memory(&tree).view("").says("/memories/private/me/");
    Tool::of_memory(&tree).view("/private/me/editor.txt").says("Vim.");
}

#[test]
fn parallel_insertions_are_all_kept() {
    let sandbox = repository();
    let tool = Tool::of_folder(&sandbox);
    tool.create("/log.txt", "").exits(0);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| tool.insert("/log.txt", 0, "line").exits(0));
        }
    });
    assert_eq!(sandbox.read("kept/log.txt"), "line\n".repeat(8));
}

#[test]
fn a_note_does_not_stop_being_one_in_silence() {
    let sandbox = with_memory("");
    let tool = Tool::of_memory(&sandbox);
    tool.rename("/api/retries.md", "/archive/").exits(2).says("/memories/archive/retries.md");
    tool.rename("/api/retries.md", "/api/retries.txt").exits(0).says("it is no note");
}

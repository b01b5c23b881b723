//! `--cite` and `verify`.

use floppy_testing::Sandbox;

use crate::{column, with_memory};

fn with_citation() -> Sandbox {
    let sandbox = with_memory("");
    sandbox.write("src/db.rs", "// Database\nconst PORT: u16 = 5433;\nconst POOL: u8 = 4;\n");
    sandbox.at("src").ok(&[
        "add",
        "port",
        "-d",
        "Staging listens on 5433",
        "--cite",
        "db.rs:2-3",
        "--as-of",
        "2026-01-05",
    ]);
    sandbox.commit("Start");
    sandbox
}

#[test]
fn changed_code_marks_the_note_everywhere_until_it_is_confirmed() {
    let sandbox = with_citation();
    sandbox.write(
        "src/db.rs",
        "use a;\n\n// Database\nconst PORT: u16 = 5433;\nconst POOL: u8 = 4;\n",
    );
    sandbox.ok(&["lint"]).says("no problems");
    sandbox.ok(&["verify", "port"]).says("moved, now at src/db.rs:4-5");

    sandbox.write(
        "src/db.rs",
        "use a;\n\n// Database\nconst PORT: u16 = 6543;\nconst POOL: u8 = 4;\n",
    );
    sandbox.ok(&["lint"]).says("drifted-note");
    sandbox.ok(&["start"]).says("floppy verify port");
    sandbox.ok(&["show", "port"]).says("drifted").says("months old");
    sandbox.ok(&["search", "staging"]).says("drifted").says("months old");
    sandbox.ok(&["consolidate"]).says("the code that it cites has changed");
    sandbox.ok(&["verify"]).says("-const PORT: u16 = 5433;").says("+const PORT: u16 = 6543;");

    sandbox.ok(&["verify", "port", "--confirm"]);
    let note = &sandbox.json(&["show", "port"])["notes"][0];
    assert_eq!(
        (&note["cites"][0], &note["age_days"], &note["drifted"]),
        (&"src/db.rs:4-5".into(), &0.into(), &false.into())
    );
}

#[test]
fn a_renamed_file_is_followed_and_a_deleted_one_must_be_uncited() {
    let sandbox = with_citation();
    sandbox.git(&["mv", "src/db.rs", "src/store.rs"]);
    sandbox.commit("Rename").ok(&["verify", "port", "--confirm"]).says("now at src/store.rs:2-3");
    sandbox.git(&["rm", "--quiet", "src/store.rs"]);
    sandbox.run(&["verify", "port", "--confirm"]).exits(1).complains("--uncite src/store.rs:2-3");
    sandbox.ok(&["edit", "port", "--uncite", "src/store.rs", "--cite", ".gitignore"]);
    assert_eq!(
        column(&sandbox.json(&["verify", "port"])["notes"][0]["citations"], "cites"),
        [".gitignore"]
    );
}

#[test]
fn paths_in_backticks_are_named_once_they_are_gone() {
    let sandbox = with_citation();
    sandbox.ok(&[
        "add",
        "where",
        "-d",
        "Where",
        "--body",
        "See `src/db.rs:2`, `src/`, `never/was.rs` and `.gitignore`.",
    ]);
    sandbox.git(&["rm", "--quiet", "src/db.rs"]);
    assert_eq!(
        sandbox.commit("Drop").json(&["verify", "where"])["notes"][0]["gone"],
        serde_json::json!(["src", "src/db.rs"])
    );
}

#[test]
fn a_citation_stays_inside_the_project_and_the_file() {
    let sandbox = with_citation();
    for place in
        ["../home/.gitconfig", ".git/config", "src", "src/db.rs:9", "src/db.rs:0", "nothing.rs"]
    {
        sandbox
            .run(&["add", "x", "-d", "X", "--cite", place])
            .exits(2)
            .complains("--cite src/db.rs:10-24");
    }
}

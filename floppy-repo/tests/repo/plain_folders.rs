//! Which files of a plain folder are read.

use floppy_lint::Linter;
use floppy_testing::{Sandbox, path};

use crate::{folder, notes, repository};

fn read_in(sandbox: &Sandbox, dir: &str) -> Vec<String> {
    notes(folder(sandbox, dir).snapshot().memory()).into_iter().map(str::to_owned).collect()
}

const NESTED: &str = "
=== .gitignore
node_modules/
*.draft.md
=== v/.gitignore
/build
!keep.draft.md
=== v/a.md
=== v/x.draft.md
=== v/keep.draft.md
=== v/build/out.md
=== v/style.mdc
=== v/plan.png
=== v/sub/.gitignore
local.md
=== v/sub/local.md
=== v/sub/build/kept.md
=== v/sub/node_modules/p/README.md
";

#[test]
fn each_gitignore_applies_as_in_git_and_what_is_passed_over_is_named() {
    let sandbox = repository(NESTED);
    assert_eq!(read_in(&sandbox, "v"), ["a.md", "keep.draft.md", "sub/build/kept.md"]);
    let by_git = sandbox.at("v").git(&["ls-files", "--others", "--exclude-standard", "*.md"]);
    assert_eq!(read_in(&sandbox, "v"), by_git.lines().collect::<Vec<_>>());

    let workspace = folder(&sandbox, "v");
    assert_eq!(
        workspace.listing().passed_over().to_string(),
        "passed over, as a .gitignore hides them: build/, sub/node_modules/, sub/local.md, x.draft.md\n\
         passed over, as only .md files are notes: style.mdc\n"
    );
    let hides = |file| workspace.site().passes_over(&path(file));
    assert_eq!(["build/new.md", "sub/local.md", "sub/new.md"].map(hides), [true, true, false]);
}

#[test]
fn a_folder_that_is_ignored_as_a_whole_is_read_when_it_is_asked_for() {
    for (file, rules) in [
        (".gitignore", "/notes\n"),
        (".gitignore", "notes/v/*\n"),
        (".gitignore", "*\n"),
        (".gitignore", "*.md\n"),
        ("notes/v/.gitignore", "*\n!.gitignore\n"),
    ] {
        let sandbox = repository("=== notes/v/a.md\n=== notes/v/h/b.md\n");
        sandbox.write(file, rules);
        assert_eq!(read_in(&sandbox, "notes/v"), ["a.md", "h/b.md"], "{rules}");
    }
}

#[test]
fn the_scopes_of_a_floppy_memory_stay_when_it_is_opened_as_a_plain_folder() {
    let sandbox = repository("=== .gitignore\n/m/private\n=== m/a.md\n=== m/private/b.md\n");
    assert_eq!(read_in(&sandbox, "m"), ["a.md"]);
    sandbox.write("m/MEMORY.md", "");
    assert_eq!(read_in(&sandbox, "m"), ["a.md", "private/b.md"]);
}

#[test]
fn a_gitignore_works_however_it_was_saved_and_with_no_repository() {
    let utf16 = "\u{feff}old\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for rules in ["old".as_bytes(), "\u{feff}old\r\n".as_bytes(), b"[z-a]\nold  \n", &utf16] {
        let sandbox = repository("");
        let outside = sandbox.at(sandbox.top.join("home"));
        outside.write_tree("", "=== v/a.md\n=== v/old/b.md\n").write("v/.gitignore", rules);
        assert_eq!(read_in(&outside, "v"), ["a.md"]);
    }
}

#[test]
fn a_link_to_an_ignored_file_is_whole_and_is_never_fixed_away() {
    let sandbox = repository(
        "
=== v/.gitignore
files/
*.pdf
diary.md
=== v/a.md
![[plan.png]] [[spec.pdf]] [[Diary]] [old](files/old.md) [[gone]]
=== v/files/plan.png
=== v/files/old.md
[[broken]]
=== v/spec.pdf
=== v/diary.md
[[broken]]
",
    );
    let workspace = folder(&sandbox, "v");
    let findings = workspace.lint(Linter::new()).unwrap();
    let messages: Vec<&str> = findings.diagnostics().iter().map(|found| found.message()).collect();
    assert_eq!(messages, ["no note is named `gone`"]);
    assert_eq!(findings.notes(), 1);
}

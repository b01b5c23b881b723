use std::os::unix::fs::symlink;
use std::process::Stdio;

use floppy_testing::{Run, token};

use crate::{column, with_memory};

#[test]
fn each_unreadable_file_is_named_and_the_rest_is_checked() {
    let sandbox = with_memory("=== deploys.md +\n[[gone]]\n").at(".agent-memory");
    sandbox
        .write("api/binary.md", b"\x89PNG\0")
        .write("api/latin.md", b"caf\xe9")
        .write("api/huge.md", vec![b'x'; 9 << 20]);
    for (target, link) in
        [("nowhere.md", "api/dead.md"), ("self.md", "api/self.md"), ("..", "api/up")]
    {
        symlink(target, sandbox.dir.join(link)).unwrap();
    }
    assert!(sandbox.command("mkfifo", &["api/pipe.md"]).status().unwrap().success());
    let found = &sandbox.json(&["lint"])["diagnostics"];
    let unreadable = ["binary.md", "dead.md", "huge.md", "latin.md", "pipe.md", "self.md", "up"]
        .map(|name| format!("api/{name}"));
    assert_eq!(column(found, "path")[..7], unreadable);
    assert_eq!(column(found, "rule")[6..], ["unreadable-file", "broken-link"]);
    sandbox.ok(&["start"]).says("api/binary.md").says("Ship the importer");
    sandbox.run(&["show", "huge"]).exits(1).says("past the limit of 8 MiB");
}

#[test]
fn deep_nesting_is_survived() {
    let body = ["> ".repeat(20_000), "[".repeat(50_000), "[a](".repeat(20_000), "- ".repeat(5_000)]
        .join("x\n\n");
    let sandbox = with_memory(&format!("=== deploys.md +\n{body}"));
    assert_eq!(
        column(&sandbox.json(&["lint"])["diagnostics"], "rule"),
        ["corpus-quota", "note-quota"]
    );
    sandbox.ok(&["show", "deploys", "--outline"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = with_memory(&format!("=== deploys.md +\n{}", "words ".repeat(100_000)));
    let mut child = sandbox
        .floppy(&["show", "deploys"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).err, "");
}

#[test]
fn no_command_shows_a_secret_or_a_control_character() {
    let poison = format!("\x1b[2J\u{9b} {} [[gone]]", token());
    let sandbox = with_memory(&format!(
        "=== private/p.md\n---\ndescription: {poison}\ntype: {poison}\n---\n# {poison}\n"
    ));
    sandbox.write("docs/statuses/NOW.md", &poison);
    for command in [
        &["lint"][..],
        &["lint", "--format=sarif"],
        &["start"],
        &["show", "p"],
        &["show", "p", "--outline"],
        &[],
    ] {
        for json in [&[][..], &["--json"]] {
            sandbox
                .run(&[command, json].concat())
                .never_says("\x1b")
                .never_says("\u{9b}")
                .never_says(&token()[4..14]);
        }
    }
}

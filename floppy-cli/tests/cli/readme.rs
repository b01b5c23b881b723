//! The README shows what the hooks really say.

use serde_json::json;

use crate::hooks::fire;
use crate::repository;

const README: &str = include_str!("../../../README.md");

#[test]
fn its_first_example_is_what_an_agent_receives() {
    let sandbox = repository();
    sandbox.write("src/db.rs", "// Database\nconst POOL: u8 = 4;\n").ok(&["init"]);
    let first_example = README.split("```").nth(1).unwrap();
    for command in first_example.lines().filter_map(|line| line.strip_prefix("floppy ")) {
        let words = shlex::split(command).unwrap();
        sandbox.ok(&words.iter().map(String::as_str).collect::<Vec<_>>());
    }
    sandbox.write("src/db.rs", "// Database\nconst POOL: u8 = 8;\n");

    let prompt = "Fix the chunked uploads through the staging proxy";
    assert!(README.contains(prompt));
    let push = json!({"tool_name": "Bash", "tool_input": {"command": "git push"}});
    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": "src/db.rs"}});
    for (event, fields) in [
        ("UserPromptSubmit", json!({"prompt": prompt})),
        ("PostToolUse", push),
        ("PostToolUse", edit),
    ] {
        let context = fire(&sandbox, "claude", event, fields);
        assert_eq!(context.lines().count(), 2, "{event}: {context}");
        for line in context.lines() {
            assert!(README.lines().any(|shown| shown == line), "the README lacks: {line}");
        }
    }
}

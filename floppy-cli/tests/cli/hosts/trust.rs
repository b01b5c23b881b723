//! What `setup` and `doctor` say about a host's trust, and about work trees.

use serde_json::json;

use crate::{MEMORY, with_memory};

use super::settings;

#[test]
fn gemini_is_trusted_by_the_longest_rule_that_covers_the_project() {
    let sandbox = with_memory("");
    sandbox.ok(&["setup", "gemini"]).says("Still to do: start `gemini` here and trust");
    let [top, dir] = [&sandbox.top, &sandbox.dir].map(|path| path.to_str().unwrap());
    for (rules, is_trusted) in [
        (json!({}), false),
        (json!({top: "TRUST_FOLDER"}), true),
        (json!({top: "TRUST_FOLDER", dir: "DO_NOT_TRUST"}), false),
        (json!({format!("{top}/sibling"): "TRUST_PARENT"}), true),
        (json!({format!("{top}/sibling"): "TRUST_FOLDER"}), false),
    ] {
        sandbox.write(sandbox.home.join(".gemini/trustedFolders.json"), rules.to_string());
        let warns = sandbox.ok(&["doctor"]).out.contains("does not trust");
        assert_eq!(warns, !is_trusted, "{rules}");
    }
}

#[test]
fn copilot_needs_trust_only_for_the_teams_files() {
    let sandbox = with_memory("");
    sandbox.ok(&["setup", "copilot", "--for", "me"]).never_says("Still to do");
    sandbox.ok(&["setup", "copilot"]).says("Still to do");
    sandbox.ok(&["doctor"]).says("warning copilot for team");
    let config = format!("// Managed.\n{}", json!({"trustedFolders": [sandbox.top]}));
    sandbox.write(sandbox.home.join(".copilot/config.json"), config);
    sandbox.ok(&["doctor"]).never_says("warning copilot");
}

/// That the right hash ends the warning is checked against the real host, by `.ci/hosts`.
#[test]
fn codex_needs_trust_in_the_project_and_in_each_hook_as_it_is_now() {
    let sandbox = with_memory("");
    sandbox.ok(&["setup", "codex"]).says("trust the project").says("in /hooks");
    let config = sandbox.home.join(".codex/config.toml");
    let dir = sandbox.dir.display();
    let trust = format!(
        "[projects.\"{dir}\"]\ntrust_level = \"trusted\"\n\
         [hooks.state.\"{dir}/.codex/hooks.json:session_start:0:0\"]\ntrusted_hash = \"sha256:old\"\n"
    );
    sandbox.write(&config, sandbox.read(&config) + &trust);
    sandbox.ok(&["doctor"]).never_says("trust the project").says("skips 5 hooks");

    // A teammate has the project's files, and none of the personal settings.
    sandbox.write(&config, trust).ok(&["doctor"]).says("writable_roots");
}

#[test]
fn hooks_that_the_host_has_switched_off_are_named() {
    let sandbox = with_memory("");
    sandbox.ok(&["setup", "claude"]);
    sandbox.write(sandbox.home.join(".claude/settings.json"), r#"{"disableAllHooks": true}"#);
    sandbox.ok(&["doctor"]).says("`disableAllHooks` in");
}

#[test]
fn a_linked_work_tree_has_the_personal_wiring_of_the_main_one() {
    let sandbox = with_memory("");
    sandbox.ok(&["init"]);
    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "-b", "topic", "../topic"]);
    let linked = sandbox.at(sandbox.top.join("topic"));
    linked.ok(&["setup", "claude"]);
    linked.ok(&["link"]);
    assert!(!linked.has(".claude"));
    let local = settings(&sandbox, ".claude/settings.local.json");
    assert_eq!(local["autoMemoryDirectory"], json!(sandbox.dir.join(MEMORY)));
    for place in [&linked, &sandbox] {
        place.ok(&["doctor"]).says("claude for me: SessionStart: it answers").never_says("warning");
        place.ok(&["link", "--check"]);
        assert_eq!(place.git(&["status", "--short"]), "");
    }

    linked.ok(&["setup", "claude", "--remove"]);
    assert!(sandbox.read(".claude/settings.local.json").contains("autoMemoryDirectory"));
    assert_eq!(sandbox.git(&["status", "--short"]), "");
}

#[test]
fn a_copied_project_is_told_that_its_setting_names_the_other_memory() {
    let sandbox = with_memory("");
    let other = json!({"autoMemoryDirectory": sandbox.top.join("original").join(MEMORY)});
    sandbox.write(".claude/settings.local.json", other.to_string());
    sandbox.run(&["link"]).exits(1).says("which is not this memory");
}

//! Reads what a person has told Codex to trust. floppy never answers for them.

use std::path::Path;

use floppy_model::count;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::personal_hooks;
use crate::host::{Audience, Obstacle, Situation};
use crate::wiring::{Found, hooks_in, read_setting};

pub(super) fn covers_project(situation: &Situation, config: &Value) -> bool {
    let level_of =
        |root: &Path| config["projects"][&*root.to_string_lossy()]["trust_level"].as_str();
    level_of(situation.root()).or_else(|| level_of(situation.main_root())) == Some("trusted")
}

pub(super) fn skipped_hooks(situation: &Situation, config: &Value) -> Option<Obstacle> {
    let file = match situation.audience {
        Audience::Me => personal_hooks(situation),
        // A linked work tree gets the hooks of the main one.
        Audience::Team => situation.main_root().join(".codex/hooks.json"),
    };
    let hooks = hooks_in(&read_setting(&file, &["hooks"]));
    let is_linked = situation.root() != situation.main_root();
    if hooks.is_empty() && is_linked && situation.audience == Audience::Team {
        return Some(Obstacle::new(
            format!(
                "Codex takes this work tree's hooks from {}, which lacks floppy's",
                file.display()
            ),
            "run `floppy setup codex` in the main work tree, or merge these files into its branch",
        ));
    }
    let is_skipped = |hook: &&Found| {
        let state = &config["hooks"]["state"][trust_key(&file, hook)];
        state["trusted_hash"] != trust_hash(hook) || state["enabled"] == false
    };
    let skipped = hooks.iter().filter(is_skipped).count();
    (skipped > 0).then(|| {
        Obstacle::new(
            format!(
                "Codex skips {} of floppy's without a word, for want of trust",
                count(skipped, "hook")
            ),
            "start `codex` here, and trust and enable them in /hooks",
        )
    })
}

/// The event's name as Codex records it: `session_start` for `SessionStart`.
fn recorded_event(hook: &Found) -> String {
    let mut name = String::new();
    for c in hook.event.chars() {
        if c.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(c.to_ascii_lowercase());
    }
    name
}

fn trust_key(file: &Path, hook: &Found) -> String {
    let place = hook.hook_index.unwrap_or_default();
    format!("{}:{}:{}:{place}", file.display(), recorded_event(hook), hook.entry_index)
}

/// Codex trusts a hook as it was: a hash of its JSON, with sorted keys and the defaults filled in.
fn trust_hash(found: &Found) -> String {
    let mut hook = json!({"async": false, "timeout": 600});
    for (key, value) in found.hook.as_object().into_iter().flatten() {
        hook[key] = value.clone();
    }
    let mut identity = json!({"event_name": recorded_event(found), "hooks": [hook]});
    if let Some(matcher) = found.entry.get("matcher") {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    let digest = Sha256::digest(identity.to_string());
    let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::trust_hash;
    use crate::wiring::hooks_in;

    /// The hashes are those that `hooks/list` of Codex 0.177.3 gives for this command.
    #[test]
    fn a_hook_has_the_hash_that_codex_gives_it() {
        let hook = json!({"type": "command", "command": "floppy hook", "timeout": 10});
        let mut found = hooks_in(&json!({
            "SessionStart": [{"hooks": [hook]}],
            "PostToolUse": [{"matcher": "Bash", "hooks": [hook]}],
        }));
        for hook in &mut found {
            hook.hook["command"] = json!("floppy hook 2>${null-/dev/null}; exit 0");
        }
        assert_eq!(
            found.iter().map(trust_hash).collect::<Vec<_>>(),
            [
                "sha256:e04018f04729d71867247a813a70d56ebcf5cb6c2329220c1cda9e3d5c7c3ff7",
                "sha256:372d37fa006cd741bc1fd9701bd1f7c2d75d04ff77d7cd186d60255eef69cd7b",
            ]
        );
    }
}

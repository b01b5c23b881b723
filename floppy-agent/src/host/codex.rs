//! Codex CLI.

use std::path::{Path, PathBuf};

use floppy_model::count;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::dialect::{Compaction, Dialect, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation};
use crate::transcript::Format;
use crate::wiring::{Found, Hooks, Part, Server, Setting, Wiring};
use crate::wiring::{hooks_in, read_setting, skill_files};

const EVENTS: [(&str, Option<&str>); 3] =
    [("SessionStart", None), ("UserPromptSubmit", None), ("PostToolUse", Some("Bash|apply_patch"))];
/// Codex asks before it calls these, and cancels the call when nobody can answer. `consolidate` is
/// not among them, since a person is to approve what it does.
const APPROVED_TOOLS: [&str; 4] = ["edit", "move_or_remove", "now", "wrap"];
/// Codex gives a server only the variables that are named. Without these, the server and the hooks
/// would keep their state in different folders.
const PASSED_VARIABLES: [&str; 3] = ["XDG_STATE_HOME", "XDG_CACHE_HOME", "CODEX_HOME"];
const ROOTS_KEYS: &[&str] = &["sandbox_workspace_write", "writable_roots"];
/// The folders of floppy's state that a write needs. What the user has trusted is in neither.
const STATE_FOLDERS: [&str; 2] = ["memories", "locks"];

pub(super) struct Codex;

impl Profile for Codex {
    fn title(&self) -> &'static str {
        "Codex"
    }

    fn is_tested(&self) -> bool {
        true
    }

    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Team]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let folder = situation.folder(&situation.environment.codex_dir, ".codex");
        let launch = &situation.launch;
        let hooks = Hooks::grouped(folder.join("hooks.json"), launch, Some("codex"), 10, &EVENTS);
        let mut wiring = Wiring {
            parts: vec![Part::Hooks(hooks), server(situation, &folder)],
            remarks: vec![
                situation.reach(),
                format!("Codex will call {} without asking.", APPROVED_TOOLS.join(", ")),
            ],
            ..Wiring::default()
        };
        wiring.parts.extend(situation.common_skills());
        wiring.parts.extend(situation.agents_section_if_harmless());
        // Permission profiles take the place of the sandbox's settings, and must not be mixed with them.
        if !has_permission_profile(situation) {
            wiring.parts.extend(writable_roots(situation));
        }
        if has_skills_twice(situation) {
            wiring.parts.extend(project_skills_off(situation));
        } else {
            wiring.retired.extend(project_skills_off(situation));
        }
        wiring
    }

    fn obstacles(&self, situation: &Situation) -> Vec<Obstacle> {
        let config = read_setting(&user_config(situation), &[]);
        let mut obstacles = Vec::new();
        if config["features"]["hooks"] == false {
            let file = user_config(situation);
            obstacles.push(Obstacle::switched_off("every hook", "features.hooks", &file));
        }
        if situation.audience == Audience::Team && !trusts_project(situation, &config) {
            obstacles.push(Obstacle::new(
                "Codex reads .codex/ only in a trusted project, and this one is not",
                "start `codex` here and trust the project",
            ));
        }
        obstacles.extend(skipped_hooks(situation, &config));
        obstacles.extend(closed_sandbox(situation));
        obstacles
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            reply: Reply::Nested,
            compaction: Compaction::Restarts,
            transcript: Some(Format::Codex),
            loads_auto_memory: false,
            prompt_wrapper: None,
        })
    }
}

fn user_config(situation: &Situation) -> PathBuf {
    situation.environment.codex_dir.join("config.toml")
}

fn server(situation: &Situation, folder: &Path) -> Part {
    let mut server = Server::usual(folder.join("config.toml"), &situation.launch, &[]);
    server.servers = vec!["mcp_servers".to_owned()];
    server.entry["env_vars"] = json!(PASSED_VARIABLES);
    let approved =
        APPROVED_TOOLS.map(|tool| (tool.to_owned(), json!({"approval_mode": "approve"})));
    server.entry["tools"] = Map::from_iter(approved).into();
    Part::Server(server)
}

fn state_folders(situation: &Situation) -> [Value; 2] {
    STATE_FOLDERS.map(|name| json!(situation.environment.state_dir.join(name).to_string_lossy()))
}

/// These go into the person's own config even for a team. They are paths of this machine, and a
/// list in the project's config would take the place of each teammate's own.
fn writable_roots(situation: &Situation) -> [Part; 2] {
    state_folders(situation).map(|folder| {
        Part::Setting(Setting {
            file: user_config(situation),
            keys: ROOTS_KEYS,
            value: folder,
            is_list_item: true,
            purpose: "commands in Codex's sandbox can write floppy's journal and locks",
            is_needed_elsewhere: is_wired_in_another_project(situation),
        })
    })
}

fn is_wired_in_another_project(situation: &Situation) -> bool {
    let projects = read_setting(&user_config(situation), &["projects"]);
    let mut roots = projects.as_object().into_iter().flat_map(Map::keys).map(Path::new);
    roots.any(|root| {
        let hooks = root.join(".codex/hooks.json");
        let is_other = root != situation.root() && hooks != personal_hooks(situation);
        is_other && !hooks_in(&read_setting(&hooks, &["hooks"])).is_empty()
    })
}

fn personal_hooks(situation: &Situation) -> PathBuf {
    situation.environment.codex_dir.join("hooks.json")
}

fn has_permission_profile(situation: &Situation) -> bool {
    !read_setting(&user_config(situation), &["default_permissions"]).is_null()
}

fn closed_sandbox(situation: &Situation) -> Option<Obstacle> {
    let project_config = situation.root().join(".codex/config.toml");
    let folders = state_folders(situation);
    let lacks_them = |roots: &Vec<Value>| !folders.iter().all(|folder| roots.contains(folder));
    let place = if has_permission_profile(situation) {
        let profiles = read_setting(&user_config(situation), &["permissions"]).to_string();
        if folders.iter().all(|folder| profiles.contains(&folder.to_string())) {
            return None;
        }
        "your permission profile".to_owned()
    } else if read_setting(&project_config, ROOTS_KEYS).as_array().is_some_and(lacks_them) {
        format!("`writable_roots` in {}", project_config.display())
    } else {
        return None;
    };
    Some(Obstacle::new(
        format!("{place} decides what the sandbox may write, so `floppy add` may fail there"),
        format!(
            "allow {} and {} in it, or let the agent use the MCP tools",
            folders[0], folders[1]
        ),
    ))
}

/// Codex lists a skill twice if both the home folder and the project have it.
fn has_skills_twice(situation: &Situation) -> bool {
    let other = match situation.audience {
        Audience::Me => situation.root(),
        Audience::Team => &situation.environment.home,
    };
    situation.root() != situation.environment.home
        && skill_files(&other.join(".agents/skills")).iter().all(|skill| skill.file.exists())
}

/// Only the person's own config can switch a skill off.
fn project_skills_off(situation: &Situation) -> Vec<Part> {
    let mut parts = Vec::new();
    for skill in skill_files(&situation.root().join(".agents/skills")) {
        parts.push(Part::Setting(Setting {
            file: user_config(situation),
            keys: &["skills", "config"],
            value: json!({"path": skill.file.to_string_lossy(), "enabled": false}),
            is_list_item: true,
            purpose: "Codex lists floppy's skills once, though your home folder and this project both have them",
            is_needed_elsewhere: false,
        }));
    }
    parts
}

fn trusts_project(situation: &Situation, config: &Value) -> bool {
    let level_of =
        |root: &Path| config["projects"][&*root.to_string_lossy()]["trust_level"].as_str();
    level_of(situation.root()).or_else(|| level_of(situation.main_root())) == Some("trusted")
}

fn skipped_hooks(situation: &Situation, config: &Value) -> Option<Obstacle> {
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

//! Codex CLI.

mod skills;
mod trust;

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
pub(crate) use skills::list_once as list_skills_once;

use super::dialect::{Compaction, Dialect, FailureSign, Refusal, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation};
use crate::transcript::Format;
use crate::wiring::{Hooks, Part, Server, Setting, Wiring, hooks_in, read_setting};

const EVENTS: [(&str, Option<&str>); 5] = [
    ("SessionStart", None),
    ("UserPromptSubmit", None),
    ("PostToolUse", Some("Bash|apply_patch")),
    ("PreToolUse", Some("Bash")),
    ("SubagentStart", None),
];
/// Codex asks before it calls these, and cancels the call when nobody can answer. `consolidate` is
/// not among them, since a person is to approve what it does.
const APPROVED_TOOLS: [&str; 4] = ["edit", "move_or_remove", "now", "wrap"];
/// Codex gives a server only the variables that are named. Without these, the server and the hooks
/// would keep their state, settings and notes in different folders.
const PASSED_VARIABLES: [&str; 5] =
    ["XDG_STATE_HOME", "XDG_CACHE_HOME", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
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
        if skills::are_doubled(situation) {
            wiring.parts.extend(skills::switches(situation));
        } else {
            wiring.retired.extend(skills::switches(situation));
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
        if situation.audience == Audience::Team && !trust::covers_project(situation, &config) {
            obstacles.push(Obstacle::new(
                "Codex reads .codex/ only in a trusted project, and this one is not",
                "start `codex` here and trust the project",
            ));
        }
        obstacles.extend(trust::skipped_hooks(situation, &config));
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
            failure: FailureSign::Untold,
            refusal: Some(Refusal::Nested),
            subagent_tool: None,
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

//! Claude Code.
//!
//! It gets no file of instructions. A new `CLAUDE.md` or `CLAUDE.local.md` would stop it from
//! reading the project's `AGENTS.md` files, and the server's instructions say the same.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::dialect::{Compaction, Dialect, FailureSign, Refusal, Reply};
use super::profile::{Audience, Obstacle, Profile, Situation, skills_in};
use crate::transcript::Format;
use crate::wiring::{Hidden, Hooks, Instructions, Part, Server, Setting, Wiring, read_setting};

const EVENTS: [(&str, Option<&str>); 6] = [
    ("SessionStart", None),
    ("UserPromptSubmit", None),
    ("PostToolUse", Some("Read|Write|Edit|MultiEdit|NotebookEdit|Bash")),
    ("PostToolUseFailure", Some("Bash")),
    ("PreToolUse", Some("Bash")),
    ("SubagentStart", None),
];
const PLUGIN_KEYS: &[&str] = &["enabledPlugins", "floppy@floppy"];

pub(super) struct Claude;

impl Profile for Claude {
    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn is_tested(&self) -> bool {
        true
    }

    /// Only this host has settings for one person in one project.
    fn usual_audiences(&self) -> &'static [Audience] {
        &[Audience::Me]
    }

    fn wiring(&self, situation: &Situation) -> Wiring {
        let mut wiring = match situation.audience {
            Audience::Me => personal(situation),
            Audience::Team => shared(situation),
        };
        let settings = settings_file(situation);
        if read_setting(&settings, PLUGIN_KEYS) == true {
            wiring.retired.append(&mut wiring.parts);
            let file = settings.display();
            wiring.remarks = vec![format!("{file} enables floppy's plugin, which does it all.")];
            return wiring;
        }
        wiring.parts.push(Part::Setting(Setting {
            file: settings,
            keys: PLUGIN_KEYS,
            value: json!(false),
            is_list_item: false,
            purpose: "floppy's plugin, if it is installed, doubles nothing in this project",
            is_needed_elsewhere: false,
        }));
        wiring
    }

    /// There is no trust to look for: an interactive session asks before it starts, and `-p` needs none.
    fn obstacles(&self, situation: &Situation) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        if let Some((file, Value::Bool(true))) = in_force(situation, &["disableAllHooks"]) {
            obstacles.push(Obstacle::switched_off("every hook", "disableAllHooks", &file));
        }
        let key = "disabledMcpjsonServers";
        if situation.audience == Audience::Team
            && let Some((file, Value::Array(servers))) = in_force(situation, &[key])
            && servers.contains(&json!("floppy"))
        {
            obstacles.push(Obstacle::switched_off("floppy's server", key, &file));
        }
        obstacles
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            reply: Reply::Nested,
            compaction: Compaction::Restarts,
            transcript: Some(Format::Claude),
            loads_auto_memory: true,
            prompt_wrapper: None,
            failure: FailureSign::Event,
            refusal: Some(Refusal::Nested),
            subagent_tool: None,
        })
    }
}

/// Whether floppy's plugin is on in this project.
pub(crate) fn uses_plugin(situation: &Situation) -> bool {
    in_force(situation, PLUGIN_KEYS).is_some_and(|(_, is_on)| is_on == true)
}

/// A linked work tree gets the personal settings and skills of the main one, so they go there.
fn personal(situation: &Situation) -> Wiring {
    let main = situation.main_root();
    let settings = settings_file(situation);
    let mut parts = vec![hooks(situation, settings.clone()), personal_server(situation)];
    let skills = skills_in(&main.join(".claude/skills"));
    let mut hidden = vec![
        Hidden { pattern: "/.claude/settings.local.json", file: settings },
        Hidden { pattern: "/CLAUDE.local.md", file: main.join("CLAUDE.local.md") },
    ];
    if let Some(skill) = skills.first() {
        hidden.push(Hidden { pattern: "/.claude/skills/floppy-*/", file: skill.file().to_owned() });
    }
    parts.extend(skills);

    let mut retired = vec![old_instructions(main, "CLAUDE.local.md")];
    let root = situation.root();
    if root != main {
        retired.push(hooks(situation, root.join(".claude/settings.local.json")));
        retired.push(old_instructions(root, "CLAUDE.local.md"));
    }
    let remarks = vec!["These settings are yours alone; `--for team` shares the set-up.".into()];
    Wiring { parts, retired, hidden, remarks }
}

fn personal_server(situation: &Situation) -> Part {
    let environment = situation.environment;
    let is_moved = environment.claude_dir != environment.home.join(".claude");
    let folder = if is_moved { &environment.claude_dir } else { &environment.home };
    // This is only the host's key for the project, so a lossy one breaks no command.
    let project = situation.main_root().to_string_lossy().replace('\\', "/");
    Part::Server(Server {
        servers: vec!["projects".to_owned(), project, "mcpServers".to_owned()],
        ..Server::usual(folder.join(".claude.json"), &situation.launch, &[])
    })
}

fn shared(situation: &Situation) -> Wiring {
    let root = situation.root();
    let servers = root.join(".mcp.json");
    let mut remarks = vec![
        situation.reach(),
        "Claude Code asks each person once whether to run the server.".to_owned(),
    ];
    let copilots = read_setting(&root.join(".github/mcp.json"), &["mcpServers"]);
    let has_others = copilots.as_object().is_some_and(|all| all.keys().any(|it| it != "floppy"));
    if has_others && !servers.exists() {
        remarks.push(
            "Copilot CLI ignores .github/mcp.json once there is a .mcp.json, so copy your servers across."
                .to_owned(),
        );
    }
    let mut parts = vec![
        hooks(situation, settings_file(situation)),
        Part::Server(Server::usual(servers, &situation.launch, &[])),
    ];
    parts.extend(skills_in(&root.join(".claude/skills")));
    let retired = vec![old_instructions(root, "CLAUDE.md")];
    Wiring { parts, retired, remarks, hidden: Vec::new() }
}

fn settings_file(situation: &Situation) -> PathBuf {
    match situation.audience {
        Audience::Me => situation.main_root().join(".claude/settings.local.json"),
        Audience::Team => situation.root().join(".claude/settings.json"),
    }
}

fn hooks(situation: &Situation, file: PathBuf) -> Part {
    Part::Hooks(Hooks::grouped(file, &situation.launch, None, 10, &EVENTS))
}

fn old_instructions(dir: &Path, name: &str) -> Part {
    Part::Instructions(Instructions::retired(dir.join(name)))
}

/// The value that the host takes for a setting, and the file that has it.
fn in_force(situation: &Situation, keys: &[&str]) -> Option<(PathBuf, Value)> {
    let files = [
        situation.main_root().join(".claude/settings.local.json"),
        situation.root().join(".claude/settings.json"),
        situation.environment.claude_dir.join("settings.json"),
    ];
    files.into_iter().find_map(|file| {
        let value = read_setting(&file, keys);
        (!value.is_null()).then_some((file, value))
    })
}

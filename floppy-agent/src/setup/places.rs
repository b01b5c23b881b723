//! Where each host keeps its settings, and what floppy puts there.

use std::path::{Path, PathBuf};

use floppy_ops::{Session, shell_word};
use floppy_repo::Project;
use serde_json::{Value, json};

use super::Audience;
use crate::Host;

/// What goes around a committed hook's command.
const GUARD: [&str; 2] = ["if command -v floppy >/dev/null 2>&1; then ", "; fi"];

/// One host's files for one audience.
pub(crate) struct Places {
    pub(crate) host: Host,
    pub(crate) hooks: PathBuf,
    pub(crate) mcp: PathBuf,
    /// The keys that lead to the server's entry.
    pub(crate) mcp_path: Vec<String>,
    pub(crate) skills: PathBuf,
    /// The file of instructions that the host reads.
    pub(crate) instructions: Option<PathBuf>,
    program: String,
    folder: Vec<String>,
    is_shared: bool,
}

/// The `floppy` that a shell would run.
pub(crate) fn on_path() -> Option<PathBuf> {
    let name = format!("floppy{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|dir| dir.is_absolute())
        .map(|dir| dir.join(&name))
        .find(|path| floppy_repo::is_executable(path))
}

impl Places {
    pub(crate) fn new(session: &Session, host: Host, audience: Audience) -> Self {
        let (environment, is_shared) = (session.environment(), audience == Audience::Team);
        let project = Project::around(&environment.cwd);
        let root = project.root();
        let base = if is_shared { root } else { &environment.home };
        let mut mcp_path = vec![
            if host == Host::Codex { "mcp_servers" } else { "mcpServers" }.to_owned(),
            "floppy".to_owned(),
        ];
        let (hooks, mcp) = match (host, is_shared) {
            (Host::Claude, true) => (root.join(".claude/settings.json"), root.join(".mcp.json")),
            (Host::Claude, false) => {
                mcp_path.splice(
                    0..0,
                    [
                        "projects".to_owned(),
                        project.main_root().to_string_lossy().replace('\\', "/"),
                    ],
                );
                let is_moved = environment.claude_dir != environment.home.join(".claude");
                (
                    root.join(".claude/settings.local.json"),
                    if is_moved { &environment.claude_dir } else { base }.join(".claude.json"),
                )
            }
            (Host::Codex, true) => {
                (root.join(".codex/hooks.json"), root.join(".codex/config.toml"))
            }
            (Host::Codex, false) => (
                environment.codex_dir.join("hooks.json"),
                environment.codex_dir.join("config.toml"),
            ),
            (Host::Cursor, _) => (base.join(".cursor/hooks.json"), base.join(".cursor/mcp.json")),
            (Host::Gemini, _) => {
                (base.join(".gemini/settings.json"), base.join(".gemini/settings.json"))
            }
        };
        let skills = match host {
            Host::Claude => root.join(".claude/skills"),
            Host::Codex => base.join(".agents/skills"),
            // Each has a folder of its own, so that taking one host out leaves the others whole.
            Host::Cursor | Host::Gemini => base.join(format!(".{host}/skills")),
        };
        let instructions = match (host, is_shared) {
            (Host::Claude, true) => Some("CLAUDE.md"),
            (Host::Claude, false) => Some("CLAUDE.local.md"),
            (Host::Gemini, true) => Some("GEMINI.md"),
            (_, true) => Some("AGENTS.md"),
            (_, false) => None,
        };
        let is_found = on_path().is_some_and(|found| {
            floppy_repo::real_path(&found) == floppy_repo::real_path(&environment.program)
        });
        let program = if is_shared || is_found {
            "floppy".to_owned()
        } else {
            environment.program.to_string_lossy().into_owned()
        };
        let folder = session.dir().map(|dir| floppy_repo::real_path(&environment.cwd.join(dir)));
        let folder = folder.iter().flat_map(|dir| {
            [
                "--dir".to_owned(),
                dir.strip_prefix(root)
                    .ok()
                    .filter(|rest| is_shared && *rest != Path::new(""))
                    .unwrap_or(dir)
                    .to_string_lossy()
                    .into_owned(),
            ]
        });
        Self {
            host,
            hooks,
            mcp,
            mcp_path,
            skills,
            instructions: instructions.map(|name| root.join(name)),
            program,
            folder: folder.collect(),
            is_shared,
        }
    }

    /// The shell command of every hook. A teammate may not have floppy, and must notice nothing.
    pub(crate) fn hook_command(&self) -> String {
        let host =
            (self.host != Host::Claude).then(|| ["--host".to_owned(), self.host.to_string()]);
        let words = [self.program.clone(), "hook".to_owned()]
            .into_iter()
            .chain(host.into_iter().flatten())
            .chain(self.folder.clone());
        let command = words.map(|word| shell_word(&word)).collect::<Vec<_>>().join(" ");
        if self.is_shared { GUARD.join(&command) } else { command }
    }

    /// Each event, and what goes into its list.
    pub(crate) fn hook_entries(&self) -> Vec<(&'static str, Value)> {
        let events: &[(&str, Option<&str>)] = match self.host {
            Host::Claude => &[
                ("SessionStart", None),
                ("UserPromptSubmit", None),
                ("PostToolUse", Some("Read|Write|Edit|MultiEdit|NotebookEdit|Bash")),
            ],
            Host::Codex => &[
                ("SessionStart", None),
                ("UserPromptSubmit", None),
                ("PostToolUse", Some("Bash|apply_patch")),
            ],
            Host::Cursor => &[("sessionStart", None), ("postToolUse", None), ("preCompact", None)],
            Host::Gemini => &[
                ("SessionStart", None),
                ("BeforeAgent", None),
                ("AfterTool", Some("read_file|write_file|replace|run_shell_command")),
                ("PreCompress", None),
            ],
        };
        let command = self.hook_command();
        let hook = json!({"type": "command", "command": command, "timeout": if self.host == Host::Gemini { 10_000 } else { 10 }});
        let entry = |matcher: Option<&str>| match (self.host, matcher) {
            (Host::Cursor, _) => json!({"command": command, "timeout": 10}),
            (_, Some(matcher)) => json!({"matcher": matcher, "hooks": [hook]}),
            (_, None) => json!({"hooks": [hook]}),
        };
        events.iter().map(|(event, matcher)| (*event, entry(*matcher))).collect()
    }

    /// The server's entry.
    pub(crate) fn server(&self) -> Value {
        // Cursor does not start a server in the workspace.
        let workspace = if self.host == Host::Cursor {
            vec!["-C".to_owned(), "${workspaceFolder}".to_owned()]
        } else {
            Vec::new()
        };
        json!({"command": self.program, "args": ([vec!["mcp".to_owned()], workspace, self.folder.clone()].concat())})
    }
}

/// Whether a hook's entry runs `floppy hook` and nothing else. One that does more is the user's.
pub(crate) fn is_our_hook(entry: &Value) -> bool {
    let command = entry["command"].as_str().unwrap_or_default();
    let command = command
        .strip_prefix(GUARD[0])
        .and_then(|rest| rest.strip_suffix(GUARD[1]))
        .unwrap_or(command);
    let [program, verb, flags @ ..] = &shlex::split(command).unwrap_or_default()[..] else {
        return false;
    };
    Path::new(program).file_name().is_some_and(|name| name.to_string_lossy().starts_with("floppy"))
        && verb == "hook"
        && flags
            .chunks(2)
            .all(|pair| matches!(pair, [flag, _] if flag == "--host" || flag == "--dir"))
}

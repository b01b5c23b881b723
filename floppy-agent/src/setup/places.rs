//! Where each host keeps its settings, and what floppy puts there.

use std::path::{Path, PathBuf};

use camino::{FromPathBufError, Utf8Path, Utf8PathBuf};
use floppy_ops::{Failure, Session, shell_word};
use floppy_repo::{Project, real_path};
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
    /// A host's settings are text, so they cannot name a path that is not UTF-8.
    invocation: Result<Invocation, FromPathBufError>,
    is_shared: bool,
}

/// How a host starts floppy.
struct Invocation {
    program: Utf8PathBuf,
    /// The plain folder to work on, if there is one.
    folder: Option<Utf8PathBuf>,
}

impl Invocation {
    fn new(session: &Session, root: &Path, is_shared: bool) -> Result<Self, FromPathBufError> {
        let environment = session.environment();
        let own = &environment.program;
        let is_on_path = on_path().is_some_and(|found| real_path(&found) == real_path(own));
        let program =
            if is_shared || is_on_path { "floppy".into() } else { own.clone().try_into()? };
        let Some(dir) = session.dir() else { return Ok(Self { program, folder: None }) };
        let dir = real_path(&environment.cwd.join(dir));
        let folder = match dir.strip_prefix(root) {
            Ok(inside) if is_shared && dir != root => inside.to_owned(),
            _ => dir,
        };
        Ok(Self { program, folder: Some(folder.try_into()?) })
    }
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
        let environment = session.environment();
        let is_shared = audience == Audience::Team;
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
                // This is only Claude Code's key for the project, so a lossy one breaks no command.
                let key = project.main_root().to_string_lossy().replace('\\', "/");
                mcp_path.splice(0..0, ["projects".to_owned(), key]);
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
        Self {
            host,
            hooks,
            mcp,
            mcp_path,
            skills,
            instructions: instructions.map(|name| root.join(name)),
            invocation: Invocation::new(session, root, is_shared),
            is_shared,
        }
    }

    /// Fails if the commands below cannot name floppy or its folder.
    pub(crate) fn check_writable(&self) -> Result<(), Failure> {
        let Err(error) = &self.invocation else { return Ok(()) };
        Err(Failure::usage(
            format!("a host's settings cannot name {:?}, which is not UTF-8", error.as_path()),
            "rename it, or the folder above it that is at fault; nothing was changed",
        ))
    }

    fn program(&self) -> &str {
        self.invocation.as_ref().map_or("floppy", |invocation| invocation.program.as_str())
    }

    /// The arguments that name a plain folder.
    fn folder_arguments(&self) -> Vec<&str> {
        match &self.invocation {
            Ok(Invocation { folder: Some(folder), .. }) => vec!["--dir", folder.as_str()],
            _ => Vec::new(),
        }
    }

    /// The shell command of every hook. A teammate may not have floppy, and must notice nothing.
    pub(crate) fn hook_command(&self) -> String {
        let host = self.host.to_string();
        let mut words = vec![self.program(), "hook"];
        if self.host != Host::Claude {
            words.extend(["--host", &host]);
        }
        words.extend(self.folder_arguments());
        let command = words.into_iter().map(shell_word).collect::<Vec<_>>().join(" ");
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
        let mut arguments = vec!["mcp"];
        if self.host == Host::Cursor {
            // Cursor does not start a server in the workspace.
            arguments.extend(["-C", "${workspaceFolder}"]);
        }
        arguments.extend(self.folder_arguments());
        json!({"command": self.program(), "args": arguments})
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
    Utf8Path::new(program).file_name().is_some_and(|name| name.starts_with("floppy"))
        && verb == "hook"
        && flags
            .chunks(2)
            .all(|pair| matches!(pair, [flag, _] if flag == "--host" || flag == "--dir"))
}

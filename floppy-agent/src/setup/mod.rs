//! `setup`: wires a host, or takes the wiring out again.

mod editor;
mod jsonc;
pub(crate) mod places;

use std::fmt;
use std::path::Path;

use editor::Editor;
use floppy_model::Plan;
use floppy_ops::{Failure, FailureKind, Outcome, Session, Written};
use floppy_repo::Origin;
use places::{Places, is_our_hook};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Host;

/// Whose settings are changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    /// Those that are not committed.
    Me,
    /// Those that are.
    Team,
}

/// What was wired, and what a person must still do.
#[derive(Debug, Serialize)]
pub struct SetUp {
    host: String,
    #[serde(flatten)]
    written: Written,
    /// The settings that start the MCP server, for a host that floppy cannot set up.
    mcp: Option<Value>,
    next: Vec<String>,
}

/// Wires the host `name`, or with `remove` takes everything out again.
pub fn setup(
    session: &Session,
    name: &str,
    audience: Option<Audience>,
    remove: bool,
) -> Result<SetUp, Failure> {
    let mut editor = Editor { site: session.site()?, plan: Plan::new(), remove };
    let transaction = session.begin()?;
    let (mut mcp, mut next, mut hidden) = (None, Vec::new(), Vec::new());
    match name.parse::<Host>() {
        Ok(host) => {
            // Only Claude Code has settings for one person in one project.
            let usual = if host == Host::Claude { Audience::Me } else { Audience::Team };
            let audiences = if remove && audience.is_none() {
                vec![Audience::Me, Audience::Team]
            } else {
                vec![audience.unwrap_or(usual)]
            };
            for audience in &audiences {
                let places = Places::new(session, host, *audience);
                if !remove {
                    places.check_writable()?;
                }
                let other = Places::new(session, host, audience.other());
                let is_needed = audiences.len() == 1
                    && other.skills == places.skills
                    && installed(&other).is_ok_and(|(_, server)| !server.is_null());
                editor.host(session, &places, remove && is_needed)?;
            }
            if audiences[0] == Audience::Me && host == Host::Claude {
                hidden = vec![
                    "/.claude/settings.local.json",
                    "/CLAUDE.local.md",
                    "/.claude/skills/floppy-*/",
                ];
            } else if host == Host::Claude {
                editor.site.unexclude("/.claude/skills/floppy-*/").ok();
            }
            next.extend(advice(session, host, audiences[0]).into_iter().filter(|_| !remove));
        }
        Err(hosts) => {
            if let Some(near) = floppy_text::nearest(name, Host::NAMES, 1).pop() {
                return Err(Failure::usage(
                    format!("no host is named `{name}`"),
                    format!("did you mean `{near}`? {hosts}, and `other` for any else"),
                ));
            }
            let places = Places::new(session, Host::Codex, Audience::Team);
            if !remove {
                places.check_writable()?;
                mcp = Some(json!({"mcpServers": {"floppy": places.server()}}));
            }
            editor.instructions(&places)?;
        }
    }
    let written = transaction
        .commit(&editor.plan, &format!("setup {name}{}", if remove { " --remove" } else { "" }))?;
    if !session.is_dry_run() {
        hidden.iter().try_for_each(|pattern| {
            if remove { editor.site.unexclude(pattern) } else { editor.site.exclude(pattern) }
        })?;
        let gone = editor
            .plan
            .changes()
            .filter(|change| change.after().is_none())
            .map(|change| editor.site.path_of(change.location()));
        gone.for_each(|file| {
            drop(
                file.ancestors()
                    .skip(1)
                    .take(3)
                    .take_while(|dir| *dir != session.environment().cwd)
                    .try_for_each(std::fs::remove_dir),
            )
        });
    }
    Ok(SetUp { host: name.to_owned(), written, mcp, next })
}

impl Audience {
    fn other(self) -> Self {
        if self == Self::Me { Self::Team } else { Self::Me }
    }
}

fn advice(session: &Session, host: Host, audience: Audience) -> Vec<String> {
    let reach = match (audience, host) {
        (Audience::Team, _)
            if session
                .site()
                .is_ok_and(|site| site.origin() == Origin::Folder && site.is_external()) =>
        {
            "These files name a folder on this machine, so do not commit them."
        }
        (Audience::Team, _) => {
            "Commit these files to share them. The hooks do nothing for a teammate without floppy."
        }
        (Audience::Me, Host::Claude) => {
            "Nothing here will be committed; `--for team` shares the set-up."
        }
        (Audience::Me, _) => {
            "These settings hold in all your projects. The hooks are silent where there is no memory."
        }
    };
    let consent = match (host, audience) {
        (Host::Claude, Audience::Team) => {
            Some("Claude Code asks each person once whether to run the server.")
        }
        (Host::Codex, _) => Some(
            "Codex skips new hooks until you trust them in /hooks, and reads .codex/ only in a trusted project.",
        ),
        _ => None,
    };
    let test = format!("Start a new session. `{}` tests the wiring.", session.command("doctor"));
    [Some(reach), consent, Some(&test)].into_iter().flatten().map(str::to_owned).collect()
}

/// An event, and floppy's hooks on it.
type Hooked = (&'static str, Vec<Value>);

/// What a host's files have of floppy's: each event's hooks, and the server.
pub(crate) fn installed(places: &Places) -> Result<(Vec<Hooked>, Value), Failure> {
    let read = |file: &Path| {
        Ok::<_, Failure>(
            floppy_repo::read_text(file)?
                .map(|text| text.as_str().to_owned())
                .filter(|text| !text.trim().is_empty()),
        )
    };
    let (hooks, mut events) = (read(&places.hooks)?.unwrap_or("{}".to_owned()), Vec::new());
    for (event, _) in places.hook_entries() {
        events.push((
            event,
            our_hooks(
                &jsonc::get(&hooks, &["hooks", event])
                    .map_err(|reason| unusable(&places.hooks, &reason))?,
            ),
        ));
    }
    let path: Vec<&str> = places.mcp_path.iter().map(String::as_str).collect();
    let server = match read(&places.mcp)? {
        None => Ok(Value::Null),
        Some(text) if places.host == Host::Codex => toml::from_str::<Value>(&text)
            .map(|all| all[path[0]][path[1]].clone())
            .map_err(|error| error.to_string()),
        Some(text) => jsonc::get(&text, &path),
    };
    Ok((events, server.map_err(|reason| unusable(&places.mcp, &reason))?))
}

fn our_hooks(list: &Value) -> Vec<Value> {
    let entries = list.as_array().into_iter().flatten();
    entries
        .flat_map(|entry| entry["hooks"].as_array().into_iter().flatten().chain([entry]))
        .filter(|hook| is_our_hook(hook))
        .cloned()
        .collect()
}

fn unusable(file: &Path, reason: &str) -> Failure {
    Failure::new(
        FailureKind::Config,
        format!("{}: {reason}", file.display()),
        "correct that file; nothing was changed",
    )
}

impl fmt::Display for SetUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)?;
        self.mcp.iter().try_for_each(|snippet| writeln!(f, "AGENTS.md tells {} how to use floppy. If it speaks MCP, add this to its settings:\n{snippet:#}", self.host))?;
        self.next.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Outcome for SetUp {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

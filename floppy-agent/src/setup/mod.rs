//! `setup`: wires a host, or takes the wiring out again.

mod json;
pub(crate) mod places;

use std::fmt;
use std::path::Path;

use floppy_model::{Location, Plan, RelPath, Text};
use floppy_ops::{Failure, FailureKind, Outcome, Session, Written};
use floppy_repo::{AGENTS_MARKER, Origin, Site};
use places::{Places, is_our_hook};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Host, SKILLS};

const BLOCK: [&str; 2] = ["<!-- floppy:setup -->", "<!-- /floppy:setup -->"];
const SKILL_MARK: &str =
    "<!-- Written by `floppy setup`. Delete this line to keep your changes. -->";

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
                let (places, other) = (
                    Places::new(session, host, *audience),
                    Places::new(session, host, audience.other()),
                );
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
            editor.instructions(&places)?;
            mcp = (!remove).then(|| json!({"mcpServers": {"floppy": places.server()}}));
        }
    }
    let written = session
        .apply(&editor.plan, &format!("setup {name}{}", if remove { " --remove" } else { "" }))?;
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
                &json::get(&hooks, &["hooks", event])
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
        Some(text) => json::get(&text, &path),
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

/// Gathers the changes to a host's files into one plan.
struct Editor<'a> {
    site: &'a Site,
    plan: Plan,
    remove: bool,
}

impl Editor<'_> {
    fn host(
        &mut self,
        session: &Session,
        places: &Places,
        keep_skills: bool,
    ) -> Result<(), Failure> {
        let (remove, (events, server)) = (self.remove, installed(places)?);
        self.change(&places.hooks, "{}\n", |mut text| {
            if places.host == Host::Cursor && !remove && json::get(&text, &["version"])?.is_null() {
                text = json::add(&text, &["version"], json!(1), false)?;
            }
            for ((event, entry), (_, present)) in places.hook_entries().into_iter().zip(&events) {
                if remove
                    || !matches!(&present[..], [only] if only["command"] == places.hook_command())
                {
                    while let Some(shorter) = json::remove(&text, &["hooks", event], &is_our_hook)?
                    {
                        text = shorter;
                    }
                    text = if remove {
                        text
                    } else {
                        json::add(&text, &["hooks", event], entry, true)?
                    };
                }
            }
            Ok(if json::get(&text, &[])? == json!({"version": 1}) {
                "{}\n".to_owned()
            } else {
                text
            })
        })?;
        let (path, wanted): (Vec<&str>, _) =
            (places.mcp_path.iter().map(String::as_str).collect(), places.server());
        // Keys that the user added to the entry, such as `env`, are a reason to leave it alone.
        let is_settled = if remove {
            server.is_null()
        } else {
            ["command", "args"].iter().all(|key| server[key] == wanted[key])
        };
        if !is_settled && !remove && !server.is_null() {
            session.notice(format!(
                "the `floppy` server in {} ran {}; `floppy undo` brings that back",
                places.mcp.display(),
                server["command"]
            ));
        }
        match places.host {
            _ if is_settled => {}
            Host::Codex => self.change(&places.mcp, "", |text| {
                with_toml_server(&text, (!remove).then_some(&wanted))
            })?,
            _ => self.change(&places.mcp, "{}\n", |text| {
                let mut entry = server.as_object().cloned().unwrap_or_default();
                entry.extend(wanted.as_object().cloned().unwrap_or_default());
                let text = json::remove(&text, &path, &|_| true)?.unwrap_or(text);
                if remove { Ok(text) } else { json::add(&text, &path, entry.into(), false) }
            })?,
        }
        for skill in SKILLS.iter().filter(|_| !keep_skills) {
            let name = format!("floppy-{}", skill.name);
            let ours = format!(
                "{}\n{SKILL_MARK}\n",
                skill.text.replacen(&format!("name: {}", skill.name), &format!("name: {name}"), 1)
            );
            self.change(&places.skills.join(name).join("SKILL.md"), "", |text| {
                match (text.is_empty() || text.contains(SKILL_MARK), remove) {
                    (false, _) => Ok(text),
                    (true, true) => Ok(String::new()),
                    (true, false) => Ok(ours),
                }
            })?;
        }
        self.instructions(places)
    }

    fn instructions(&mut self, places: &Places) -> Result<(), Failure> {
        let Some(file) = &places.instructions else { return Ok(()) };
        let shared =
            self.site.read(&Location::Project(RelPath::fixed("AGENTS.md")))?.unwrap_or_default();
        let pointer = match (shared.as_str().contains(AGENTS_MARKER), places.host) {
            (true, Host::Gemini) => "@./AGENTS.md".to_owned(),
            (true, _) => "@AGENTS.md".to_owned(),
            (false, _) => floppy_ops::init::instructions(self.site),
        };
        let remove = self.remove;
        self.change(file, "", |text| {
            let newline = Text::from(text.as_str()).newline();
            let block = text
                .split_once(BLOCK[0])
                .and_then(|(before, rest)| Some((before, rest.split_once(BLOCK[1])?.1)));
            let own = block.map_or(text.clone(), |(before, after)| {
                format!(
                    "{}{}",
                    before.strip_suffix(newline).unwrap_or(before),
                    after.strip_prefix(newline).unwrap_or(after)
                )
            });
            let is_served = own.contains(AGENTS_MARKER)
                || pointer.starts_with('@')
                    && own
                        .lines()
                        .any(|line| ["@AGENTS.md", "@./AGENTS.md"].contains(&line.trim()));
            let new = format!("{}\n{}\n{}\n", BLOCK[0], pointer.trim_end(), BLOCK[1])
                .replace('\n', newline);
            Ok(match (remove || is_served, own.is_empty()) {
                (true, _) => own,
                _ if text.contains(&new) => text,
                (false, true) => new,
                (false, false) => format!("{own}{newline}{new}"),
            })
        })
    }

    /// Edits a file. One that is not there starts as `blank`, and one that ends as `blank` goes.
    fn change(
        &mut self,
        file: &Path,
        blank: &str,
        edit: impl FnOnce(String) -> Result<String, String>,
    ) -> Result<(), Failure> {
        let location = RelPath::below(self.site.project().root(), file)
            .map_or_else(|| Location::Outside(file.to_owned()), Location::Project);
        let current = match self.plan.get(&location) {
            Some(change) => change.after().and_then(|bytes| Text::decode(bytes.to_vec()).ok()),
            None => self.site.read(&location)?,
        };
        let old = current
            .as_ref()
            .map(Text::as_str)
            .filter(|text| !text.trim().is_empty())
            .unwrap_or(blank);
        match (edit(old.to_owned()).map_err(|reason| unusable(file, &reason))?, &current) {
            (new, _) if new == old => {}
            (new, Some(text)) if new == blank => self.plan.delete(location, text),
            (new, _) => self.plan.write(location, current.as_ref(), &new),
        }
        Ok(())
    }
}

fn with_toml_server(text: &str, server: Option<&Value>) -> Result<String, String> {
    let mut document: toml_edit::DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| error.to_string())?;
    let implicit = || {
        let mut table = toml_edit::Table::new();
        table.set_implicit(true);
        toml_edit::Item::Table(table)
    };
    let servers = document
        .entry("mcp_servers")
        .or_insert_with(implicit)
        .as_table_like_mut()
        .ok_or("`mcp_servers` is not a table")?;
    match server {
        Some(server) => {
            let entry = servers
                .entry("floppy")
                .or_insert(toml_edit::table())
                .as_table_like_mut()
                .ok_or("`mcp_servers.floppy` is not a table")?;
            entry.insert(
                "command",
                toml_edit::value(server["command"].as_str().unwrap_or_default()),
            );
            entry.insert(
                "args",
                toml_edit::value(
                    server["args"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .filter_map(Value::as_str)
                        .collect::<toml_edit::Array>(),
                ),
            );
        }
        None => drop(servers.remove("floppy")),
    }
    Ok(Text::from(text).with_newlines(&document.to_string()))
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

//! The changes to a host's files.

use super::places::{Places, is_our_hook};
use super::{installed, jsonc, unusable};
use crate::{Host, SKILLS};
use floppy_model::{Location, Plan, RelPath, Text};
use floppy_ops::{Failure, Session};
use floppy_repo::{AGENTS_MARKER, Site};
use serde_json::{Value, json};
use std::path::Path;

const BLOCK: [&str; 2] = ["<!-- floppy:setup -->", "<!-- /floppy:setup -->"];
const SKILL_MARK: &str =
    "<!-- Written by `floppy setup`. Delete this line to keep your changes. -->";

/// Gathers the changes to a host's files into one plan.
pub(super) struct Editor<'a> {
    pub(super) site: &'a Site,
    pub(super) plan: Plan,
    pub(super) remove: bool,
}

impl Editor<'_> {
    pub(super) fn host(
        &mut self,
        session: &Session,
        places: &Places,
        keep_skills: bool,
    ) -> Result<(), Failure> {
        let (remove, (events, server)) = (self.remove, installed(places)?);
        self.change(&places.hooks, "{}\n", |mut text| {
            if places.host == Host::Cursor && !remove && jsonc::get(&text, &["version"])?.is_null()
            {
                text = jsonc::add(&text, &["version"], json!(1), false)?;
            }
            for ((event, entry), (_, present)) in places.hook_entries().into_iter().zip(&events) {
                if remove
                    || !matches!(&present[..], [only] if only["command"] == places.hook_command())
                {
                    while let Some(shorter) = jsonc::remove(&text, &["hooks", event], &is_our_hook)?
                    {
                        text = shorter;
                    }
                    text = if remove {
                        text
                    } else {
                        jsonc::add(&text, &["hooks", event], entry, true)?
                    };
                }
            }
            Ok(if jsonc::get(&text, &[])? == json!({"version": 1}) {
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
                let text = jsonc::remove(&text, &path, &|_| true)?.unwrap_or(text);
                if remove { Ok(text) } else { jsonc::add(&text, &path, entry.into(), false) }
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

    pub(super) fn instructions(&mut self, places: &Places) -> Result<(), Failure> {
        let Some(file) = &places.instructions else { return Ok(()) };
        let shared =
            self.site.read(&Location::Project(RelPath::fixed("AGENTS.md")))?.unwrap_or_default();
        let pointer = match (shared.as_str().contains(AGENTS_MARKER), places.host) {
            (true, Host::Gemini) => "@./AGENTS.md".to_owned(),
            (true, _) => "@AGENTS.md".to_owned(),
            (false, _) => floppy_ops::set_up::init::instructions(self.site),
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

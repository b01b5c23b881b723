//! `doctor`.

use std::fmt;
use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;

use floppy_model::{Settings, clip, count, one_line};
use floppy_ops::tend::lint;
use floppy_ops::{Failure, Outcome, Refusal, Session};
use floppy_repo::{Side, Site, run_within};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Host;
use crate::setup::places::{Places, on_path};
use crate::setup::{Audience, installed};

/// Each thing that was checked.
#[derive(Debug, Default, Serialize)]
pub struct Diagnosis {
    checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
struct Check {
    name: String,
    /// `ok`, `warning` or `error`.
    state: &'static str,
    message: String,
    hint: Option<String>,
}

impl Diagnosis {
    fn note(&mut self, name: &str, state: &'static str, message: impl fmt::Display, hint: &str) {
        let hint = (state != "ok").then(|| hint.to_owned());
        self.checks.push(Check {
            name: name.to_owned(),
            state,
            message: message.to_string(),
            hint,
        });
    }

    fn fail(&mut self, name: &str, failure: &Failure) {
        self.note(name, "error", &failure.message, failure.hint.as_deref().unwrap_or_default());
    }
}

/// Checks the config, the stores, the merge driver and each host, and fires the hosts' hooks.
pub fn doctor(session: &Session) -> Result<Diagnosis, Failure> {
    let (site, mut diagnosis) = (session.site()?, Diagnosis::default());
    match lint::lint(session) {
        Ok(linted) => {
            let message = format!(
                "{} at {}, with {}",
                count(linted.findings.notes(), "note"),
                site.dir().display(),
                linted.findings.tally()
            );
            diagnosis.note(
                "memory",
                if linted.failed() { "warning" } else { "ok" },
                message,
                "run `floppy lint`",
            );
        }
        Err(failure) => diagnosis.fail("memory", &failure),
    }
    if !site.layout().is_plain() {
        config(site, &mut diagnosis);
        git(site, &mut diagnosis);
    }
    for claim in site.claims() {
        diagnosis.note(
            "trust",
            "warning",
            format!("{claim} is ignored"),
            "if you know it, run `floppy trust`",
        );
    }
    let before = diagnosis.checks.len();
    for (host, audience) in
        Host::ALL.into_iter().flat_map(|host| [(host, Audience::Me), (host, Audience::Team)])
    {
        self::host(session, site, &Places::new(session, host, audience), audience, &mut diagnosis);
    }
    if diagnosis.checks.len() == before {
        diagnosis.note(
            "hosts",
            "warning",
            "no host is set up here, unless through the plugin",
            "run `floppy setup claude`, or codex, cursor or gemini",
        );
    }
    Ok(diagnosis)
}

fn config(site: &Site, diagnosis: &mut Diagnosis) {
    let before = diagnosis.checks.len();
    for problem in site.config().problems() {
        diagnosis.note("config", "error", problem.message, "correct that line of .floppy/config");
    }
    for doubt in site.config().doubts() {
        let (state, consequence) =
            if doubt.stops_sync { ("error", ", so nothing is synced") } else { ("warning", "") };
        diagnosis.note("config", state, format!("{}{consequence}", doubt.message), &doubt.help);
    }
    let settings = Settings::parse(site.config_text().map_or("", |text| text.as_str()));
    if diagnosis.checks.len() == before {
        diagnosis.note("config", "ok", count(settings.iter().count(), "setting"), "");
    }
}

/// What would make notes go uncommitted with nobody the wiser.
fn wiring(site: &Site, diagnosis: &mut Diagnosis) -> Result<(), floppy_repo::Error> {
    let faults = site.wiring_faults()?;
    for fault in &faults {
        diagnosis.fail("wiring", &Refusal::of_wiring(fault).into());
    }
    // A memory that is ignored as a whole is one fault, and not one for each file.
    if faults.is_empty() {
        for file in site.ignored_files(&site.holders())? {
            diagnosis.fail("ignored", &Refusal::of_ignored(site, &file).into());
        }
    }
    Ok(())
}

fn git(site: &Site, diagnosis: &mut Diagnosis) {
    if let Err(error) = site.project().git().and_then(|git| git.position()) {
        return diagnosis.fail("git", &error.into());
    }
    if let Err(error) = wiring(site, diagnosis) {
        diagnosis.fail("wiring", &error.into());
    }
    for end in site.loose_ends(&site.holders()) {
        let Refusal { message, hint, .. } = Refusal::of_loose_end(&end);
        diagnosis.note("git", "warning", message, &hint);
    }
    for (side, command) in [(Side::Public, "store"), (Side::Private, "workplace")] {
        if let Ok(Some(store)) = site.store(side) {
            let (state, verb) = if store.is_wired() { ("ok", "is") } else { ("error", "is not") };
            diagnosis.note(
                &format!("{} store", side.name()),
                state,
                format!("{} {verb} cloned and linked", store.url()),
                &format!("run `floppy {command}`"),
            );
        }
    }
    for holder in site.holders() {
        let (state, verb) = if site.has_merge_driver(&holder) {
            ("ok", "uses")
        } else {
            ("warning", "does not use")
        };
        diagnosis.note(
            "merge driver",
            state,
            format!("`git pull` in {} {verb} it", holder.holding().name()),
            "run `floppy init`, which overwrites nothing",
        );
    }
}

fn host(
    session: &Session,
    site: &Site,
    places: &Places,
    audience: Audience,
    diagnosis: &mut Diagnosis,
) {
    let (host, whom) = (places.host, if audience == Audience::Me { "me" } else { "team" });
    let (name, again) =
        (format!("{host} for {whom}"), format!("run `floppy setup {host} --for {whom}`"));
    let (events, server) = match installed(places) {
        Ok((events, server))
            if server.is_null() && events.iter().all(|(_, hooks)| hooks.is_empty()) =>
        {
            return;
        }
        Ok(found) => found,
        Err(failure) => return diagnosis.fail(&name, &failure),
    };
    if audience == Audience::Team && on_path().is_none() {
        return diagnosis.note(
            &name,
            "error",
            "floppy is not on PATH, so its hooks do nothing",
            "add the folder of this binary to PATH",
        );
    }
    let root = site.project().root();
    for (event, hooks) in events {
        // A repository's settings may hold any command, so only floppy's own is run.
        let fired = match &hooks[..] {
            [only] if only["command"] == places.hook_command() => {
                fire(session, site, places, event)
            }
            [] => Err("there is no hook".to_owned()),
            _ => Err("the hook is not as this floppy writes it, so it was not run".to_owned()),
        };
        let state = if fired.is_ok() { "ok" } else { "error" };
        diagnosis.note(
            &name,
            state,
            format!("{event}: {}", fired.unwrap_or_else(|reason| reason)),
            &again,
        );
    }
    let wanted = places.server();
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "doctor", "version": "1"}}});
    let answered = (server["command"] == wanted["command"] && server["args"] == wanted["args"])
        .then(|| {
            run(
                Command::new(wanted["command"].as_str().unwrap_or_default())
                    .arg("mcp")
                    .current_dir(root),
                &hello,
            )
        });
    match answered {
        Some(Ok(output)) if output.contains("serverInfo") => {
            diagnosis.note(&name, "ok", "MCP: the server answers", "")
        }
        Some(Ok(reason) | Err(reason)) => {
            diagnosis.note(&name, "error", format!("MCP: {reason}"), &again)
        }
        None => diagnosis.note(
            &name,
            "error",
            format!("MCP: {} does not start this floppy", places.mcp.display()),
            &again,
        ),
    }
}

fn fire(session: &Session, site: &Site, places: &Places, event: &str) -> Result<String, String> {
    let (root, is_start) = (site.project().root(), event.eq_ignore_ascii_case("SessionStart"));
    let id = format!("doctor-{}-{}", std::process::id(), places.hooks.display());
    let sent = json!({"hook_event_name": event, "session_id": id, "cwd": root, "source": "startup", "prompt": "doctor", "tool_name": "Read", "tool_input": {}});
    let output = run(
        Command::new("sh")
            .args(["-c", &places.hook_command()])
            .current_dir(&session.environment().cwd),
        &sent,
    )?;
    let is_off =
        site.config().get("hooks_off").is_some() || std::env::var_os("FLOPPY_HOOKS_OFF").is_some();
    match serde_json::from_str::<Value>(&output) {
        Ok(_) if output.contains("[floppy]") => {
            Ok(format!("it answers with {}", count(output.len(), "byte")))
        }
        _ if output.trim().is_empty() && (!is_start || is_off) => {
            Ok("it runs, and has nothing to add".to_owned())
        }
        _ => Err(format!("it printed `{}`", clip(&one_line(&output), 120))),
    }
}

fn run(command: &mut Command, input: &Value) -> Result<String, String> {
    let mut start = || {
        let mut file = tempfile::tempfile()?;
        writeln!(file, "{input}")?;
        file.rewind()?;
        run_within(command.stdin(file), Duration::from_secs(10))
    };
    match start().map_err(|error| format!("it did not start: {error}"))? {
        (Some(status), output) if status.success() => Ok(output),
        (Some(status), output) => Err(format!("{status}: {}", clip(&one_line(&output), 200))),
        (None, _) => Err("it did not end in ten seconds".to_owned()),
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Check { name, state, message, hint } in &self.checks {
            writeln!(f, "{state:8}{name}: {message}")?;
            hint.iter().try_for_each(|hint| writeln!(f, "        hint: {hint}"))?;
        }
        Ok(())
    }
}

impl Outcome for Diagnosis {
    fn failed(&self) -> bool {
        self.checks.iter().any(|check| check.state == "error")
    }
}

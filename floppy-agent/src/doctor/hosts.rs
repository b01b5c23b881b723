//! The checks of each host that is set up.

use std::process::Command;

use floppy_ops::{Failure, Session};
use floppy_repo::Site;

use super::diagnosis::{Diagnosis, State};
use super::probe;
use crate::host::{Audience, Host, Obstacle, Situation, claude_uses_plugin, wirings_in_place};
use crate::wiring::{Draft, Hooks, Part, Server, Wiring, is_on_path, split_variables};

/// The events that the first release did not hook.
const LATER_EVENTS: [&str; 4] = ["PreToolUse", "BeforeTool", "PostToolUseFailure", "SubagentStart"];

pub(super) fn check(session: &Session, diagnosis: &mut Diagnosis) -> Result<(), Failure> {
    let site = session.site()?;
    let before = diagnosis.len();
    let in_place = wirings_in_place(session, |_, _| true)?;
    let mut present = Vec::new();
    let mut absent = Vec::new();
    for &host in Host::ALL {
        for &audience in Audience::BOTH {
            let situation = Situation::to_inspect(session, audience)?;
            let wiring = host.profile().wiring(&situation);
            let name = format!("{host} for {audience}");
            let again =
                format!("run `{}`", session.command(&format!("setup {host} --for {audience}")));
            let mut route = Route { name, again, host, site, situation: &situation, diagnosis };
            match route.check(&wiring, &in_place) {
                Ok(true) => present.push(wiring),
                Ok(false) => absent.push((route.name, route.again, wiring)),
                Err(failure) => route.diagnosis.fail(&route.name, &failure),
            }
        }
    }
    for (name, again, wiring) in absent {
        if has_lone_server(site, &wiring, &present) {
            diagnosis.note(&name, State::Warning, "it has the server, and no hooks", &again);
            present.push(wiring);
        }
    }
    let personal = Situation::to_inspect(session, Audience::Me)?;
    if claude_uses_plugin(&personal) {
        check_plugin(&personal, diagnosis);
    }
    if diagnosis.len() == before {
        let hint = format!("run `floppy setup HOST` with one of {}", Host::NAMES.join(", "));
        diagnosis.note("hosts", State::Warning, "no host is set up here", &hint);
    }
    Ok(())
}

/// Whether a wiring's server is there, and is not that of a wiring that is `present`.
fn has_lone_server(site: &Site, wiring: &Wiring, present: &[Wiring]) -> bool {
    wiring.parts.iter().any(|part| {
        matches!(part, Part::Server(_))
            && !present.iter().any(|other| other.needs(part))
            && part.is_present(&mut Draft::new(site)).unwrap_or(false)
    })
}

fn check_plugin(situation: &Situation, diagnosis: &mut Diagnosis) {
    let name = "claude plugin";
    if !is_on_path() {
        return note_not_on_path(name, diagnosis);
    }
    diagnosis.note(name, State::Ok, "it is enabled, and floppy is on PATH", "");
    note_obstacles(name, Host::Claude, situation, diagnosis);
}

fn note_not_on_path(name: &str, diagnosis: &mut Diagnosis) {
    let message = "floppy is not on PATH, so its hooks do nothing";
    diagnosis.note(name, State::Error, message, "add the folder of this binary to PATH");
}

fn note_obstacles(name: &str, host: Host, situation: &Situation, diagnosis: &mut Diagnosis) {
    for Obstacle { problem, remedy } in host.profile().obstacles(situation) {
        diagnosis.note(name, State::Warning, problem, &remedy);
    }
}

/// One host, wired for one audience.
struct Route<'a> {
    name: String,
    /// The hint that mends the wiring.
    again: String,
    host: Host,
    site: &'a Site,
    situation: &'a Situation<'a>,
    diagnosis: &'a mut Diagnosis,
}

impl Route<'_> {
    /// Checks the wiring if it is in place, and says whether it is.
    fn check(&mut self, wiring: &Wiring, in_place: &[Wiring]) -> Result<bool, Failure> {
        let mut disk = Draft::new(self.site);
        if !wiring.is_present(&mut disk)? {
            return Ok(false);
        }
        if self.situation.audience == Audience::Team && !is_on_path() {
            note_not_on_path(&self.name, self.diagnosis);
            return Ok(true);
        }
        let before = self.diagnosis.len();
        for part in &wiring.parts {
            self.check_part(part, &mut disk)?;
        }
        if self.diagnosis.is_well_from(before) {
            self.check_age(wiring, in_place)?;
        }
        note_obstacles(&self.name, self.host, self.situation, self.diagnosis);
        Ok(true)
    }

    /// A repository's settings may hold any command, so only those that this floppy writes are run.
    fn check_part(&mut self, part: &Part, disk: &mut Draft) -> Result<(), Failure> {
        let launch = &self.situation.launch;
        match part {
            Part::Hooks(hooks) => self.check_hooks(hooks, disk)?,
            Part::Plugin(_) => {
                let mut hook = Command::new(launch.program());
                hook.args(&launch.hook_words(Some(self.host.into()))[1..]);
                let answer = probe::fire(self.site, hook, &self.name, "SessionStart");
                self.note_answer("SessionStart", answer);
            }
            Part::Server(server) if Server::is_switched_off(&server.found(disk)?) => {
                let message =
                    format!("floppy's server is switched off in {}", server.file.display());
                self.diagnosis.note(&self.name, State::Warning, message, "change that setting");
            }
            Part::Server(server) if server.runs_the_same_as(&server.found(disk)?) => {
                self.note_answer("MCP", probe::greet(self.site, launch.program()));
            }
            Part::Server(server) => {
                let file = server.file.display();
                self.note_answer("MCP", Err(format!("{file} does not start this floppy")));
            }
            Part::Setting(setting) if !part.is_present(disk)? => {
                let (keys, file) = (setting.keys.join("."), setting.file.display());
                self.warn(format!("`{keys}` in {file} is not yet set so that {}", setting.purpose));
            }
            Part::Setting(_) | Part::Skill(_) | Part::Instructions(_) => {}
        }
        Ok(())
    }

    fn check_hooks(&mut self, hooks: &Hooks, disk: &mut Draft) -> Result<(), Failure> {
        let found = hooks.found(disk)?;
        for (event, _) in &hooks.entries {
            let own = found.iter().filter(|found| found.event == *event);
            let commands: Vec<&str> = own
                .filter_map(|it| it.hook["command"].as_str())
                .map(|command| split_variables(command).1)
                .collect();
            let answer = match commands[..] {
                [only] if only == hooks.command || only == hooks.posix_command => {
                    probe::fire(self.site, probe::in_shell(only), &self.name, event)
                }
                // The wiring of an earlier floppy still works, and is named as out of date.
                [] if LATER_EVENTS.contains(event) => continue,
                [] => Err("there is no hook".to_owned()),
                _ => Err("the hook is not as this floppy writes it, so it was not run".to_owned()),
            };
            self.note_answer(event, answer);
        }
        Ok(())
    }

    /// Warns if setting the host up again would change anything.
    fn check_age(&mut self, wiring: &Wiring, in_place: &[Wiring]) -> Result<(), Failure> {
        let mut draft = Draft::new(self.site);
        for part in &wiring.parts {
            part.install(&mut draft)?;
        }
        // A server or a setting that is left over does no harm, and may be another host's.
        for part in wiring.unneeded(in_place) {
            if !matches!(part, Part::Server(_) | Part::Setting(_)) {
                part.remove(&mut draft)?;
            }
        }
        let changed = draft.changed();
        if let Some(first) = changed.first() {
            let first = first.strip_prefix(self.situation.root()).unwrap_or(first).display();
            self.warn(match changed.len() - 1 {
                0 => format!("the wiring is out of date in {first}"),
                more => format!("the wiring is out of date in {first} and {more} more"),
            });
        }
        Ok(())
    }

    fn note_answer(&mut self, what: &str, answer: Result<String, String>) {
        let (state, words) = match answer {
            Ok(words) => (State::Ok, words),
            Err(words) => (State::Error, words),
        };
        self.diagnosis.note(&self.name, state, format!("{what}: {words}"), &self.again);
    }

    fn warn(&mut self, message: String) {
        self.diagnosis.note(&self.name, State::Warning, message, &self.again);
    }
}

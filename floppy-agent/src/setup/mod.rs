//! `setup`: wires a host, or takes the wiring out again.

mod originals;

use std::fmt;
use std::path::Path;

use floppy_model::Plan;
use floppy_ops::{Failure, Outcome, Session, Written};
use floppy_repo::Site;
use originals::Originals;
use serde::Serialize;
use serde_json::{Value, json};

pub use crate::host::Audience;
use crate::host::{Host, Obstacle, Situation, codex_list_skills_once, wirings_in_place};
use crate::wiring::{Draft, Part, Server, Wiring};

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

/// One way in which a host is wired. There is no host for one that floppy does not know.
struct Route<'a> {
    host: Option<Host>,
    situation: Situation<'a>,
    wiring: Wiring,
}

/// Wires the host `name`, or with `remove` takes everything out again.
pub fn setup(
    session: &Session,
    name: &str,
    audience: Option<Audience>,
    remove: bool,
) -> Result<SetUp, Failure> {
    let site = session.site()?;
    let host = known_host(name)?;
    let transaction = session.begin_outside(session.workspace()?)?;
    let routes = chosen_routes(session, host, audience, remove)?;
    let others = other_routes(session, &routes)?;

    let mut draft = Draft::new(site);
    let mut originals = Originals::new(session.environment());
    let mut next = Vec::new();
    if remove {
        if audience.is_none() {
            next.extend(personal_removal(name, &routes, &mut draft)?);
        }
        take_out(&routes, &others, &mut draft)?;
        originals.restore(&mut draft)?;
    } else {
        for route in &routes {
            next.extend(put_in(session, route, &others, &mut draft)?);
        }
        let mut bare = draft.clone();
        let mut untouched = Draft::new(site);
        take_out(&routes, &others, &mut bare)?;
        take_out(&routes, &others, &mut untouched)?;
        originals.note(&draft, &mut bare, &mut untouched)?;
    }

    let plan = draft.plan();
    let label = if remove { format!("setup {name} --remove") } else { format!("setup {name}") };
    let written = transaction.commit(&plan, &label)?;
    if !session.is_dry_run() {
        originals.save()?;
        remove_emptied_folders(session, site, &plan);
        hide_personal_files(session, site, host)?;
    }
    let mut mcp = None;
    if !remove {
        match host {
            Some(host) => next.extend(steps_left(session, host, &routes)),
            None => mcp = routes.first().map(snippet),
        }
    }
    Ok(SetUp { host: name.to_owned(), written, mcp, next })
}

/// `None` for a name that is no host's and no slip for one.
fn known_host(name: &str) -> Result<Option<Host>, Failure> {
    let hosts = match name.parse() {
        Ok(host) => return Ok(Some(host)),
        Err(hosts) => hosts,
    };
    match floppy_text::nearest(name, Host::NAMES.iter().copied(), 1).pop() {
        Some(near) => Err(Failure::usage(
            format!("no host is named `{name}`"),
            format!("did you mean `{near}`? {hosts}, and `other` for any else"),
        )),
        None => Ok(None),
    }
}

fn chosen_routes(
    session: &Session,
    host: Option<Host>,
    audience: Option<Audience>,
    remove: bool,
) -> Result<Vec<Route<'_>>, Failure> {
    let audiences = match (host, audience) {
        (None, _) => vec![Audience::Team],
        (Some(_), Some(audience)) => vec![audience],
        (Some(_), None) if remove => Audience::BOTH.to_vec(),
        (Some(host), None) => host.profile().usual_audiences().to_vec(),
    };
    let mut routes = Vec::new();
    for audience in audiences {
        let situation = if remove {
            Situation::to_inspect(session, audience)?
        } else {
            Situation::to_install(session, audience)?
        };
        let wiring = match host {
            Some(host) => host.profile().wiring(&situation),
            None => Wiring { parts: vec![situation.agents_section()], ..Wiring::default() },
        };
        routes.push(Route { host, situation, wiring });
    }
    Ok(routes)
}

/// The wirings that are in place beside the chosen ones, and may share parts with them.
fn other_routes(session: &Session, chosen: &[Route]) -> Result<Vec<Wiring>, Failure> {
    wirings_in_place(session, |host, audience| {
        !chosen.iter().any(|it| it.host == Some(host) && it.situation.audience == audience)
    })
}

/// Drafts one route, and says why each setting beyond the hooks and the server is changed.
fn put_in(
    session: &Session,
    route: &Route,
    others: &[Wiring],
    draft: &mut Draft,
) -> Result<Vec<String>, Failure> {
    for part in route.wiring.unneeded(others) {
        part.remove(draft)?;
    }
    let mut reasons = Vec::new();
    for part in &route.wiring.parts {
        match part {
            Part::Server(server) => notice_replaced(session, server, draft)?,
            Part::Setting(setting) if !part.is_present(draft)? => {
                let (keys, file) = (setting.keys.join("."), setting.file.display());
                reasons.push(format!("`{keys}` in {file} is set so that {}.", setting.purpose));
            }
            _ => {}
        }
        part.install(draft)?;
    }
    codex_list_skills_once(&route.situation, draft)?;
    reasons.dedup();
    Ok(reasons)
}

fn notice_replaced(session: &Session, server: &Server, draft: &mut Draft) -> Result<(), Failure> {
    let found = server.found(draft)?;
    if !found.is_null() && !server.runs_the_same_as(&found) {
        session.notice(format!(
            "the `floppy` server in {} ran {}; `floppy undo` brings that back",
            server.file.display(),
            Server::command_of(&found)
        ));
    }
    Ok(())
}

/// Drafts the removal of every part that none of `others` needs.
fn take_out(routes: &[Route], others: &[Wiring], draft: &mut Draft) -> Result<(), Failure> {
    let mut disk = draft.clone();
    let mut was_set_up = false;
    for route in routes {
        was_set_up |= route.wiring.is_present(&mut disk)?;
    }
    for Route { wiring, .. } in routes {
        let is_wired = wiring.is_present(draft)?;
        for part in wiring.parts.iter().rev().chain(&wiring.retired) {
            // A hook or a skill shows that floppy wrote it. These may be the user's, or another host's.
            let is_anothers = match part {
                Part::Setting(setting) => !is_wired || setting.is_needed_elsewhere,
                Part::Server(server) => {
                    !is_wired && !server.runs_the_same_as(&server.found(draft)?)
                }
                Part::Instructions(_) => !was_set_up && wiring.is_recognisable(),
                Part::Hooks(_) | Part::Plugin(_) | Part::Skill(_) => false,
            };
            let is_kept = is_anothers || others.iter().any(|other| other.needs(part));
            if !is_kept {
                part.remove(draft)?;
            }
        }
    }
    for route in routes {
        codex_list_skills_once(&route.situation, draft)?;
    }
    Ok(())
}

/// A removal with no audience takes the personal wiring too, which other projects may be using.
fn personal_removal(
    name: &str,
    routes: &[Route],
    draft: &mut Draft,
) -> Result<Option<String>, Failure> {
    for route in routes.iter().filter(|route| route.situation.audience == Audience::Me) {
        if route.wiring.is_present(draft)? {
            return Ok(Some(format!(
                "This includes your personal set-up, which `floppy setup {name} --for me` puts back."
            )));
        }
    }
    Ok(None)
}

fn remove_emptied_folders(session: &Session, site: &Site, plan: &Plan) {
    const LEVELS_MAX: usize = 3;
    let environment = session.environment();
    let is_users = |dir: &Path| dir == environment.cwd || dir == environment.home;
    for change in plan.changes().filter(|change| change.after().is_none()) {
        let file = site.path_of(change.location());
        for dir in file.ancestors().skip(1).take(LEVELS_MAX) {
            if is_users(dir) || std::fs::remove_dir(dir).is_err() {
                break;
            }
        }
    }
}

/// Makes git ignore the personal files that are in the work tree now, and no others.
fn hide_personal_files(session: &Session, site: &Site, host: Option<Host>) -> Result<(), Failure> {
    let Some(profile) = host.map(Host::profile) else { return Ok(()) };
    let personal = profile.wiring(&Situation::to_inspect(session, Audience::Me)?);
    let team = profile.wiring(&Situation::to_inspect(session, Audience::Team)?);
    let mut disk = Draft::new(site);
    let has_personal = personal.is_present(&mut disk).unwrap_or(false);
    let has_team = team.is_present(&mut disk).unwrap_or(false);
    for hidden in &personal.hidden {
        let is_teams = has_team && team.parts.iter().any(|part| part.file() == hidden.file);
        let is_own = personal.parts.iter().any(|part| part.file() == hidden.file);
        if is_teams || !hidden.file.exists() {
            site.unexclude(hidden.pattern)?;
        } else if has_personal && is_own {
            site.exclude(hidden.pattern)?;
        }
    }
    Ok(())
}

fn steps_left(session: &Session, host: Host, routes: &[Route]) -> Vec<String> {
    let profile = host.profile();
    let mut steps = Vec::new();
    for route in routes {
        steps.extend(route.wiring.remarks.iter().cloned());
        for Obstacle { problem, remedy } in profile.obstacles(&route.situation) {
            steps.push(format!("Still to do: {remedy}. {problem}."));
        }
    }
    if routes.iter().all(|route| route.wiring.parts.is_empty()) {
        return steps;
    }
    if !profile.is_tested() {
        steps.push(format!(
            "This follows the documentation of {}, and has not been run there.",
            profile.title()
        ));
    }
    steps.push(format!("Start a new session. `{}` tests the wiring.", session.command("doctor")));
    steps
}

fn snippet(route: &Route) -> Value {
    let launch = &route.situation.launch;
    let server = json!({"command": launch.program(), "args": launch.server_arguments(&[])});
    json!({"mcpServers": {"floppy": server}})
}

impl fmt::Display for SetUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)?;
        if let Some(snippet) = &self.mcp {
            let host = &self.host;
            writeln!(
                f,
                "AGENTS.md tells {host} how to use floppy. If it speaks MCP, add this to its settings:\n{snippet:#}"
            )?;
        }
        for line in &self.next {
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}

impl Outcome for SetUp {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

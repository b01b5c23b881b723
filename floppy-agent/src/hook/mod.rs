//! `hook`: answers a host's event with a little context, or with nothing.

mod before_tool;
mod brief;
mod error;
mod event;
pub mod gate;
mod marks;
mod nudge;
mod prompt;
mod quote;
mod recap;
mod run;
mod shell;
mod showing;
mod tool;
mod triggers;

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use event::{Event, Kind};
use floppy_ops::{Failure, FailureKind, Session, safe_json, safe_text};
use floppy_repo::{Environment, Project, Site, Workspace};
use floppy_settings::without_lone_surrogates;
use marks::Marks;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::capture::{self, SeenSession};
use crate::host::{Dialect, Host};
use crate::label::LABEL;

/// How long a hook may take, leaving a moment of its second for the process to end.
pub const TIME_LIMIT: Duration = Duration::from_millis(950);
const CONTEXT_BYTES: usize = floppy_ops::read::start::HOOK_BYTES;
/// The most notes that floppy picks for one event.
const NOTES_MAX: usize = 3;

/// How a hook was called.
#[derive(Clone, Debug)]
pub struct Call {
    /// The process's surroundings. The event's working directory takes the place of theirs.
    pub environment: Environment,
    /// The plain folder that was asked for.
    pub dir: Option<PathBuf>,
    /// Whose format the event has.
    pub host: Host,
    /// The hooks that are switched off, comma-separated, or `all`.
    pub off: String,
    /// When it gives up.
    pub limit: Duration,
}

/// What to print for the event on `input`. It returns within the call's limit, and the process must then exit.
pub fn run(call: Call, input: impl Read + Send + 'static) -> String {
    let begun = Instant::now();
    let limit = call.limit;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        // Nobody listens once the time is up.
        let reply = |text| drop(sender.send(text));
        // A failure must not disturb the host, so only the log hears of it.
        if let Err(failure) = answer(&call, input, begun, &reply) {
            tracing::warn!(reason = failure.message, "the hook says nothing");
        }
    });
    // Each reply is better than the last, and the first may only say that the work is slow.
    let mut last = String::new();
    loop {
        match receiver.recv_timeout(limit.saturating_sub(begun.elapsed())) {
            Ok(reply) => last = reply,
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                tracing::warn!(?limit, "the hook ran out of time");
                break;
            }
        }
    }
    tracing::debug!(bytes = last.len(), "the hook answers");
    last
}

fn answer(
    call: &Call,
    input: impl Read,
    begun: Instant,
    reply: &dyn Fn(String),
) -> Result<(), Failure> {
    let event = read_event(input)?;
    let host = event.host(call.host);
    let Some(dialect) = host.profile().dialect() else {
        return Err(Failure::usage(format!("floppy has no hooks for {host}"), "name another host"));
    };
    let environment = match event.dir() {
        Some(dir) => call.environment.in_dir(dir)?,
        None => call.environment.clone(),
    };
    let dir =
        call.dir.as_ref().map(|dir| find_folder(dir, &environment.cwd, &call.environment.cwd));
    let session = Session::new(environment, dir);
    let workspace = session.workspace()?;
    let site = workspace.site();
    site.follow_renames_until(begun + call.limit / 3);
    let hook = Hook {
        call,
        dialect,
        marks: Marks::new(site, &format!("{host} {}", event.context_id())),
        session: &session,
        workspace,
        site,
        event: &event,
        begun,
    };
    tracing::debug!(name = event.name(), ?host, "the hook has an event");
    if event.kind() == Kind::BeforeTool {
        // Not `safe_json`: a subagent's prompt must go back to the host as it came.
        reply(hook.before_tool().map(|answer| answer.to_string()).unwrap_or_default());
    } else {
        hook.note_transcript();
        hook.respond(&|lines| reply(hook.envelope(&lines)));
    }
    for notice in session.notices() {
        tracing::info!("{notice}");
    }
    // Freeing a large memory note by note would only hold the answer back.
    std::mem::forget(session);
    Ok(())
}

fn read_event(input: impl Read) -> Result<Event, Failure> {
    const EVENT_BYTES_MAX: u64 = 64 << 20;
    let mut input = BufReader::new(input.take(EVENT_BYTES_MAX));
    // PowerShell puts a byte order mark before the object.
    let read = input.skip_until(b'{').map_err(serde_json::Error::io).and_then(|_| {
        // A host may keep the pipe open, so the end of the object is the end of the event.
        let mut stream = serde_json::Deserializer::from_reader(b"{".chain(input));
        let object = Box::<RawValue>::deserialize(&mut stream)?;
        serde_json::from_str(&without_lone_surrogates(object.get()))
    });
    read.map_err(|error| {
        let message = format!("the event cannot be read: {error}");
        Failure::new(FailureKind::Usage, message, "send one JSON object").caused_by(error)
    })
}

/// A committed hook names its folder from the top of the project, wherever the agent has gone.
fn find_folder(dir: &Path, agent_cwd: &Path, process_cwd: &Path) -> PathBuf {
    for base in [agent_cwd, process_cwd] {
        if base.join(dir).is_dir() {
            return base.join(dir);
        }
    }
    Project::around(agent_cwd).root().join(dir)
}

/// The lines under floppy's label, safe to show and within the size that every host takes.
fn labelled(lines: &[String]) -> String {
    let mut context = safe_text(&format!("{LABEL}\n{}", lines.join("\n").trim_end()));
    context.truncate(context.floor_char_boundary(CONTEXT_BYTES));
    context
}

struct Hook<'a> {
    call: &'a Call,
    dialect: Dialect,
    session: &'a Session,
    workspace: &'a Workspace,
    site: &'a Site,
    event: &'a Event,
    marks: Marks,
    begun: Instant,
}

impl Hook<'_> {
    fn respond(&self, say: &dyn Fn(Vec<String>)) {
        match self.event.kind() {
            Kind::Start if self.is_on("start") => self.at_start(say),
            Kind::Start => self.marks.forget(),
            Kind::Compact => self.before_compaction(),
            Kind::Prompt | Kind::Tool | Kind::Subagent if self.is_second_firing() => {
                tracing::debug!("another hook answered the same event a moment ago");
            }
            Kind::Subagent => say(self.pins()),
            Kind::Prompt | Kind::Tool if self.has_lost_brief() && self.is_on("start") => {
                self.after_compaction(say);
            }
            Kind::Prompt | Kind::Tool => self.bring_notes(say),
            Kind::BeforeTool | Kind::Other => {
                tracing::debug!("the hook has nothing to do for this event")
            }
        }
    }

    fn bring_notes(&self, say: &dyn Fn(Vec<String>)) {
        if self.event.kind() == Kind::Prompt {
            self.after_prompt(say);
        } else if self.is_on("tool") {
            self.after_tool(say);
        }
    }

    /// A host that is wired in two ways sends each event twice.
    fn is_second_firing(&self) -> bool {
        self.event.identity().is_some_and(|identity| self.marks.is_echo(&identity))
    }

    fn is_on(&self, name: &str) -> bool {
        let configured = self.site.config().get("hooks_off").unwrap_or_default();
        for off in self.call.off.split(',').chain(configured.split(',')).map(str::trim) {
            if off.eq_ignore_ascii_case(name) || off.eq_ignore_ascii_case("all") {
                tracing::debug!(hook = name, "switched off by `hooks_off` or FLOPPY_HOOKS_OFF");
                return false;
            }
        }
        true
    }

    fn envelope(&self, lines: &[String]) -> String {
        if lines.is_empty() {
            return String::new();
        }
        safe_json(&self.dialect.reply.of(self.event.name(), &labelled(lines)))
    }

    /// This session, if floppy can read its transcript.
    fn seen_session(&self) -> Option<SeenSession> {
        Some(SeenSession {
            format: self.dialect.transcript?,
            id: self.event.session_id.clone(),
            path: self.event.transcript_path.clone(),
        })
    }

    fn note_transcript(&self) {
        let Some(seen) = self.seen_session().filter(|_| self.is_on("transcripts")) else { return };
        let is_prompt = self.event.kind() == Kind::Prompt;
        let environment = self.session.environment();
        if let Err(failure) = capture::note_session(self.site, environment, &seen, is_prompt) {
            tracing::warn!(reason = failure.message, "the transcript was not noted");
        }
    }
}

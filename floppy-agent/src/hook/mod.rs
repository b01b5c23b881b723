//! `hook`: answers a host's event with a little context, or with nothing.

mod event;
mod marks;
mod prompt;
mod tool;

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use event::{Event, Kind};
use floppy_model::count;
use floppy_ops::read::start;
use floppy_ops::{Failure, FailureKind, Session, safe_json, safe_text};
use floppy_repo::{Environment, Origin, Project, Site, Workspace};
use marks::Marks;
use serde::Deserialize;
use serde_json::json;

use crate::Host;
use crate::capture::{self, SeenSession};
use crate::label::LABEL;
use crate::transcript::Format;

/// How long a hook may take, leaving a moment of its second for the process to end.
pub const TIME_LIMIT: Duration = Duration::from_millis(950);
const CONTEXT_BYTES: usize = 9000;
/// The most notes that one event brings.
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
    let environment = match event.dir() {
        Some(dir) => call.environment.in_dir(dir)?,
        None => call.environment.clone(),
    };
    let dir =
        call.dir.as_ref().map(|dir| find_folder(dir, &environment.cwd, &call.environment.cwd));
    let session = Session::new(environment, dir);
    let workspace = session.workspace()?;
    let site = workspace.site();
    let hook = Hook {
        call,
        host: event.host(call.host),
        marks: Marks::new(&site.state_dir()?, &event.context_id()),
        session: &session,
        workspace,
        site,
        event: &event,
        begun,
    };
    tracing::debug!(name = ?event.hook_event_name, host = ?hook.host, "the hook has an event");
    hook.note_transcript();
    hook.respond(&|lines| reply(hook.envelope(&lines)));
    for notice in session.notices() {
        tracing::info!("{notice}");
    }
    // Freeing a large memory note by note would only hold the answer back.
    std::mem::forget(session);
    Ok(())
}

fn read_event(input: impl Read) -> Result<Event, Failure> {
    const EVENT_BYTES_MAX: u64 = 64 << 20;
    // A host may keep the pipe open, so the end of the object is the end of the event.
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::new(input.take(EVENT_BYTES_MAX)));
    Event::deserialize(&mut json).map_err(|error| {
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

struct Hook<'a> {
    call: &'a Call,
    host: Host,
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
            Kind::Start if self.is_on("start") => {
                say(vec!["The brief was not ready in time. `floppy start` prints it.".to_owned()]);
                let brief = self.brief();
                let firing = format!("{:?} {:?} {brief:?}", self.host, self.event.source);
                if self.marks.is_echo(&firing) {
                    tracing::debug!("the same brief was given a moment ago");
                    say(Vec::new());
                } else {
                    say(brief);
                }
            }
            // These hosts send no start after a compaction, so the brief goes with the next event.
            Kind::Compact if matches!(self.host, Host::Cursor | Host::Gemini) => {
                self.marks.first("brief owed");
            }
            Kind::Prompt | Kind::Tool if self.is_on("start") && self.marks.take("brief owed") => {
                say(self.brief());
            }
            Kind::Prompt => say(self.after_prompt()),
            Kind::Tool if self.is_on("tool") => say(self.after_tool()),
            Kind::Start | Kind::Compact => self.marks.forget(),
            _ => tracing::debug!("the hook has nothing to do for this event"),
        }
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
        let context = safe_text(&format!("{LABEL}\n{}", lines.join("\n").trim_end()));
        let context = &context[..context.floor_char_boundary(CONTEXT_BYTES)];
        match self.host {
            _ if lines.is_empty() => String::new(),
            Host::Cursor => safe_json(&json!({"additional_context": context})),
            _ => safe_json(
                &json!({"hookSpecificOutput": {"hookEventName": self.event.hook_event_name, "additionalContext": context}}),
            ),
        }
    }

    fn seen_session(&self) -> Option<SeenSession> {
        let format = match self.host {
            Host::Claude => Format::Claude,
            Host::Codex => Format::Codex,
            Host::Gemini => Format::Gemini,
            Host::Cursor => return None,
        };
        Some(SeenSession { format, id: None, path: self.event.transcript_path.clone() })
    }

    fn note_transcript(&self) {
        let Some(seen) = self.seen_session().filter(|_| self.is_on("transcripts")) else { return };
        let is_prompt = self.event.kind() == Kind::Prompt;
        let noted = capture::note_session(self.site, self.session.environment(), &seen, is_prompt);
        if let Err(failure) = noted {
            tracing::warn!(reason = failure.message, "the transcript was not noted");
        }
    }

    fn brief(&self) -> Vec<String> {
        if self.event.source.as_deref() != Some("resume") {
            self.marks.forget();
        }
        let own = self.seen_session();
        let waiting =
            capture::unreviewed_besides(self.site, self.session.environment(), own.as_ref());
        let reminder = match waiting {
            0 => None,
            _ => Some(format!(
                "{}: `floppy capture` lists what may be worth a note.",
                count(waiting, "unreviewed transcript")
            )),
        };
        let mut brief = match start::start_within(self.session, Some(self.call.limit / 2)) {
            Ok(brief) => brief,
            Err(failure) => {
                tracing::warn!(reason = failure.message, "there is no brief");
                return Vec::new();
            }
        };
        let loads_router = self.site.origin() == Origin::AutoMemory
            || self.site.host_links().iter().any(|link| link.is_wired());
        if self.host == Host::Claude && loads_router {
            brief = brief.without("router");
        }
        let room = CONTEXT_BYTES - LABEL.len() - reminder.as_ref().map_or(0, String::len) - 2;
        std::iter::once(brief.within(room).to_string()).chain(reminder).collect()
    }
}

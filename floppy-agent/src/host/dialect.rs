//! How a host talks to its hooks.

use serde_json::{Value, json};

use crate::transcript::Format;

/// What `hook` must know about the host that sent an event.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub(crate) reply: Reply,
    pub(crate) compaction: Compaction,
    /// The format of its transcripts, if floppy can read them.
    pub(crate) transcript: Option<Format>,
    /// Whether the host puts the router into the context itself when the memory is its auto-memory.
    pub(crate) loads_auto_memory: bool,
    /// The element in which the host puts hook output in front of the person's prompt, if it does.
    pub(crate) prompt_wrapper: Option<&'static str>,
    pub(crate) failure: FailureSign,
    /// How a command is stopped before it runs, if floppy can do that in this host.
    pub(crate) refusal: Option<Refusal>,
    /// The tool whose `prompt` starts a subagent, in a host that has no event for that.
    pub(crate) subagent_tool: Option<&'static str>,
}

/// Where in a hook's JSON the host looks for context.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reply {
    /// Under `hookSpecificOutput`, beside the event's name.
    Nested,
    /// Under this key at the top.
    Flat(&'static str),
}

/// How floppy learns that the host has compacted its context, and so has lost the brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compaction {
    /// The host starts the session again.
    Restarts,
    /// The host sends an event that takes no context, so the brief goes with the next one.
    Announced,
    /// No event tells when it has happened, but it puts this text into the transcript.
    Recorded(&'static str),
}

/// How a hook learns that a command has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureSign {
    /// The host sends an event of another name.
    Event,
    /// The host ends the output with `exit code` and the number.
    Text,
    /// The host does not say.
    Untold,
}

/// Where in a hook's JSON the host looks for the refusal of a tool call.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    /// A `permissionDecision` under `hookSpecificOutput`.
    Nested,
    /// A `permissionDecision` at the top.
    Flat,
    /// A `decision` at the top.
    Decision,
}

impl Refusal {
    pub(crate) fn of(self, event_name: &str, reason: &str) -> Value {
        let mut denial = json!({"permissionDecision": "deny", "permissionDecisionReason": reason});
        match self {
            Self::Nested => {
                denial["hookEventName"] = json!(event_name);
                json!({"hookSpecificOutput": denial})
            }
            Self::Flat => denial,
            Self::Decision => json!({"decision": "deny", "reason": reason}),
        }
    }
}

impl Reply {
    pub(crate) fn of(self, event_name: &str, context: &str) -> Value {
        match self {
            Self::Nested => json!({
                "hookSpecificOutput": {"hookEventName": event_name, "additionalContext": context}
            }),
            Self::Flat(key) => json!({key: context}),
        }
    }
}

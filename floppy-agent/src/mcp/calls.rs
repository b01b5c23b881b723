//! From a tool's arguments to one operation.

use std::num::NonZeroUsize;
use std::path::Path;

use floppy_consolidate::Verdict;
use floppy_edit::Revision;
use floppy_model::{Evidence, NoteType, ScopeName, parse_date};
use floppy_ops::plumbing::commit::Request;
use floppy_ops::read::show::Heat;
use floppy_ops::read::{search, show, start};
use floppy_ops::tend::consolidate;
use floppy_ops::write::edit::{Links, Target};
use floppy_ops::write::{add, edit, now, wrap};
use floppy_ops::{Attributes, Failure, FailureKind, Outcome, Session, safe_text};
use floppy_repo::StatusFile;
use floppy_report::Part;
use floppy_search::Query;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{RESULT_BYTES_MAX, tools};
use crate::capture;

/// The result's text, and whether it is an error.
type Reply = Result<(String, bool), Failure>;

/// The arguments of every tool. Each tool's schema says which it takes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    query: String,
    limit: Option<NonZeroUsize>,
    at: Option<String>,
    notes: Vec<String>,
    note: String,
    section: Option<String>,
    outline: bool,
    /// A text for `add`, and a flag for `read`.
    source: Value,
    slug: Option<String>,
    description: Option<String>,
    body: Option<String>,
    #[serde(rename = "type")]
    note_type: Option<NoteType>,
    evidence: Option<Evidence>,
    as_of: Option<String>,
    half: Option<String>,
    scope: Option<String>,
    cite: Vec<String>,
    rev: Option<String>,
    append: Option<String>,
    old: Option<String>,
    new: Option<String>,
    remove: bool,
    replaced_by: Option<String>,
    action: Option<String>,
    text: Option<String>,
    personal: bool,
    transcript: Option<String>,
    done: bool,
    approve: Option<String>,
    decline: Option<String>,
    reason: Option<String>,
    message: String,
    files: Vec<String>,
}

fn reply(outcome: Result<impl Outcome, Failure>) -> Reply {
    outcome.map(|outcome| (safe_text(&outcome), outcome.failed()))
}

pub(super) fn call(session: &Session, name: &str, arguments: Value) -> Reply {
    let given = checked(name, arguments)?;
    let limit = |usual: usize| given.limit.map_or(usual, |limit| limit.get().min(100));
    let transcript = given.transcript.as_deref().map(Path::new);
    session.look_back(given.at.as_deref())?;
    match name {
        "start" => reply(start::start(session).map(|brief| brief.within(RESULT_BYTES_MAX))),
        "search" => {
            let mut query = Query::new(&given.query);
            (query.limit, query.filter.half) = (limit(query.limit), given.half);
            reply(search::search(session, query, search::Options::default(), |_, _| {}))
        }
        "read" if given.source == true => reply(capture::sources(session, &given.notes)),
        "read" => {
            let part = given
                .section
                .map_or(if given.outline { Part::Outline } else { Part::Body }, Part::Section);
            reply(show::show(session, &given.notes, &part, Heat::Logged))
        }
        "add" => reply(add::add(
            session,
            given.slug.as_deref().unwrap_or_default(),
            given.body.as_deref().unwrap_or_default(),
            &given.attributes()?,
        )),
        "edit" => given.edit(session),
        "move_or_remove" if given.remove || given.replaced_by.is_some() => {
            let links = given.replaced_by.as_deref().map_or(Links::Refuse, Links::Repoint);
            reply(edit::rm(session, given.target(true)?, links))
        }
        "move_or_remove" => reply(edit::mv(
            session,
            given.target(false)?,
            given.slug.as_deref(),
            &given.attributes()?,
        )),
        "now" => given.now(session),
        "capture" if given.done => reply(capture::mark_done(session, transcript)),
        "capture" => reply(capture::capture(session, transcript, limit(20), false)),
        "consolidate" if given.approve.is_some() || given.decline.is_some() => {
            given.decide(session)
        }
        "consolidate" => {
            reply(consolidate::list(session, given.half.as_deref(), Some(limit(10)), None))
        }
        _ => reply(wrap::wrap(
            session,
            &Request { message: given.message, files: given.files, ..Default::default() },
        )),
    }
}

/// Holds a call to its tool's schema, so that a misspelt argument is never passed over.
fn checked(name: &str, mut arguments: Value) -> Result<Arguments, Failure> {
    let tools = tools::all();
    let names = || tools.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join(", ");
    let tool = tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
        Failure::usage(format!("no tool is named `{name}`"), format!("the tools are {}", names()))
    })?;
    let properties = &tool.input_schema["properties"];
    let known: Vec<&str> =
        properties.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
    let misuse =
        |message: String| Failure::usage(message, format!("`{name}` takes: {}", known.join(", ")));
    if let Some(given) = arguments.as_object_mut() {
        drop_unfilled(given);
    }
    for (key, value) in arguments.as_object().into_iter().flatten() {
        let (wanted, choices) = (
            properties[key]["type"]
                .as_str()
                .ok_or_else(|| misuse(format!("there is no argument `{key}`")))?,
            &properties[key]["enum"],
        );
        let fits = match value {
            Value::String(_) => {
                wanted == "string"
                    && choices.as_array().is_none_or(|choices| choices.contains(value))
            }
            Value::Bool(_) => wanted == "boolean",
            Value::Array(items) => wanted == "array" && items.iter().all(Value::is_string),
            _ => wanted == "integer" && value.as_u64().is_some_and(|number| number > 0),
        };
        if !fits {
            return Err(misuse(format!("`{key}` must be {}", properties[key])));
        }
    }
    let required = tool
        .input_schema
        .get("required")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    match required
        .into_iter()
        .find(|key| arguments[key].is_null() || arguments[key] == serde_json::json!([]))
    {
        Some(key) => Err(misuse(format!("`{key}` is missing"))),
        None => serde_json::from_value(arguments).map_err(|error| misuse(error.to_string())),
    }
}

/// Some clients send `null` or `""` for each option that they do not use, which must erase nothing.
fn drop_unfilled(given: &mut Map<String, Value>) {
    let has_old = given.get("old").and_then(Value::as_str).is_some_and(|old| !old.is_empty());
    given.retain(|key, value| match value {
        Value::Null => false,
        // Replacing a named text with nothing is meant.
        Value::String(_) if has_old && matches!(key.as_str(), "old" | "new") => true,
        Value::String(text) => !text.trim().is_empty(),
        _ => true,
    });
}

impl Arguments {
    fn attributes(&self) -> Result<Attributes, Failure> {
        let as_of = self
            .as_of
            .as_deref()
            .map(|date| if date == "today" { Ok(floppy_repo::today()) } else { parse_date(date) });
        Ok(Attributes {
            description: self.description.clone(),
            note_type: self.note_type,
            evidence: self.evidence,
            as_of: as_of.transpose().map_err(|error| {
                Failure::usage(format!("`as_of`: {error}"), "write it as YYYY-MM-DD")
                    .caused_by(error)
            })?,
            cite: self.cite.clone(),
            uncite: Vec::new(),
            source: self.source.as_str().map(str::to_owned),
            half: self.half.clone(),
            scope: self.scope.as_deref().map(str::parse).transpose().map_err(|error| {
                Failure::of(
                    FailureKind::Usage,
                    error,
                    format!("use {}", ScopeName::NAMES.join(", ")),
                )
            })?,
        })
    }

    fn target(&self, overwrites: bool) -> Result<Target<'_>, Failure> {
        if overwrites && self.rev.is_none() {
            return Err(Failure::usage(
                "this loses text, so it needs the note's `rev`",
                "`read` the note, and pass the rev that it shows",
            ));
        }
        Ok(Target { name: &self.note, if_rev: self.rev.as_deref() })
    }

    fn edit(&self, session: &Session) -> Reply {
        let (mut revision, attributes) = (Revision::default(), self.attributes()?);
        (revision.body, revision.append) = (self.body.clone(), self.append.clone());
        revision.replace = Vec::from_iter(self.old.clone().zip(self.new.clone()));
        if self.old.is_some() != self.new.is_some()
            || revision == Revision::default() && attributes == Attributes::default()
        {
            return Err(Failure::usage(
                "no whole change was given",
                "give `append`, `old` with `new`, `body` or a field",
            ));
        }
        reply(edit::edit(
            session,
            self.target(self.body.is_some() || self.description.is_some())?,
            revision,
            &attributes,
        ))
    }

    fn now(self, session: &Session) -> Reply {
        let which = if self.personal { StatusFile::Personal } else { StatusFile::Project };
        let (section, change) = match (self.action.as_deref(), self.section, self.text) {
            (None | Some("read"), _, None) => {
                let status = now::read(session, which)?;
                return Ok((format!("(rev {})\n{}", status.rev, safe_text(&status)), false));
            }
            (None | Some("set"), Some(section), Some(text)) => (section, now::Change::Set(text)),
            (Some("append"), Some(section), Some(text)) => (section, now::Change::Append(text)),
            (Some("remove"), Some(section), None) => (section, now::Change::Remove),
            _ => {
                return Err(Failure::usage(
                    "the arguments do not fit the action",
                    "`set` and `append` take `section` and `text`, and `remove` takes `section`",
                ));
            }
        };
        // No file has the empty rev, so without one only an empty section can be set.
        reply(now::change(
            session,
            which,
            &section,
            &change,
            Some(self.rev.as_deref().unwrap_or_default()),
        ))
    }

    fn decide(self, session: &Session) -> Reply {
        let answers = [(self.approve, Verdict::Approve), (self.decline, Verdict::Decline)]
            .into_iter()
            .filter_map(|(id, verdict)| Some((id?, verdict)));
        let mut decisions = consolidate::decisions(session, &answers.collect::<Vec<_>>())?;
        for decision in &mut decisions {
            (decision.body, decision.description, decision.reason) =
                (self.body.clone(), self.description.clone(), self.reason.clone());
        }
        reply(consolidate::apply(session, &decisions))
    }
}

//! Streams the words of a Claude Code or Codex transcript.

mod claude;
mod codex;

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Host;

/// The longest line that is read, in bytes.
pub const LINE_BYTES_MAX: usize = 16 << 20;

/// Who spoke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    User,
    /// The agent.
    Assistant,
}

/// What one line of a transcript says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The line, from 1.
    pub line: usize,
    /// Who spoke.
    pub role: Role,
    /// The words.
    pub text: String,
    /// Whether a tool failed since the last words.
    pub follows_failure: bool,
    /// Whether the person broke in, refused a tool or answered a question to say it.
    pub is_intervention: bool,
}

/// What a line is, in either format.
enum Record {
    Said(Role, String),
    Intervened(String),
    Failure,
    Interruption,
    Other,
}

/// The fields of both formats. Large parts stay unparsed until they are wanted.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    session_id: Option<String>,
    is_meta: Option<bool>,
    is_sidechain: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    operation: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    content: Option<&'a RawValue>,
    attachment: Option<&'a RawValue>,
    tool_use_result: Option<&'a RawValue>,
    payload: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    is_error: Option<bool>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

fn part<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> T {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

/// Content is a string or a list of blocks.
fn blocks(raw: Option<&RawValue>) -> Vec<Block<'_>> {
    match part::<Option<String>>(raw) {
        Some(text) => vec![Block { kind: "text".to_owned(), text: Some(text), ..Block::default() }],
        None => {
            let all =
                part::<Vec<&RawValue>>(raw).into_iter().map(|block| part::<Block>(Some(block)));
            all.filter(|block| block.text.is_some() || block.is_error.is_some()).collect()
        }
    }
}

/// The text of the blocks that a person or the agent wrote.
fn words(role: Role, blocks: &[Block]) -> String {
    let texts = blocks
        .iter()
        .filter(|block| block.kind.ends_with("text"))
        .filter_map(|block| block.text.as_deref());
    let own = texts.map(|text| if role == Role::User { typed(text) } else { text.trim() });
    own.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A user's text without what the host put there in the user's name.
fn typed(text: &str) -> &str {
    const INJECTED: [&str; 6] = [
        "Stop hook feedback",
        "# AGENTS.md instructions",
        "Implement the following plan",
        "Caveat: The messages below",
        "This session is being continued",
        crate::label::LABEL,
    ];
    let mut text = text.trim();
    // Each of a host's wrappers is an element whose name has a dash or an underscore, unlike pasted HTML.
    while let Some(name) =
        text.strip_prefix('<').and_then(|rest| rest.split(['>', ' ', '\n']).next())
    {
        if !name.contains(['-', '_'])
            && !["image", "/image", "skill", "permissions"].contains(&name)
        {
            break;
        }
        text = text.split_once(&format!("</{name}>")).map_or("", |(_, rest)| rest.trim());
    }
    if INJECTED.iter().any(|start| text.starts_with(start)) {
        ""
    } else {
        text.split("<system-reminder>").next().unwrap_or(text).trim()
    }
}

/// Reads a transcript one line at a time, and yields its turns.
pub struct Reader<R> {
    input: R,
    buffer: Vec<u8>,
    follows_failure: bool,
    follows_interruption: bool,
    is_subagent: bool,
    /// The host that wrote it, once a line has shown that.
    pub host: Option<Host>,
    /// The session's id, once a line has given it.
    pub session: Option<String>,
    /// How many lines were read.
    pub lines: usize,
    /// How many bytes were read.
    pub bytes: u64,
    /// How many lines were not JSON objects, and the first of them.
    pub damaged: (usize, Option<usize>),
    /// The lines past [`LINE_BYTES_MAX`].
    pub too_long: Vec<usize>,
}

impl<R: BufRead> Reader<R> {
    /// A reader at the start of a transcript.
    pub fn new(input: R) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            follows_failure: false,
            follows_interruption: false,
            is_subagent: false,
            host: None,
            session: None,
            lines: 0,
            bytes: 0,
            damaged: (0, None),
            too_long: Vec::new(),
        }
    }

    /// `None` at the end.
    fn record(&mut self) -> io::Result<Option<Record>> {
        self.buffer.clear();
        let length = (&mut self.input)
            .take(LINE_BYTES_MAX as u64 + 1)
            .read_until(b'\n', &mut self.buffer)?;
        if length == 0 {
            return Ok(None);
        }
        (self.lines, self.bytes) = (self.lines + 1, self.bytes + length as u64);
        if length > LINE_BYTES_MAX && !self.buffer.ends_with(b"\n") {
            self.bytes += self.input.skip_until(b'\n')? as u64;
            self.too_long.push(self.lines);
            return Ok(Some(Record::Other));
        }
        let text = String::from_utf8_lossy(&self.buffer);
        let text = text.trim_start_matches('\u{feff}').trim();
        let Some(line) =
            text.starts_with('{').then(|| serde_json::from_str::<Line>(text).ok()).flatten()
        else {
            if !text.is_empty() {
                self.damaged = (self.damaged.0 + 1, self.damaged.1.or(Some(self.lines)));
            }
            return Ok(Some(Record::Other));
        };
        if line.kind == "session_meta" && self.session.is_none() {
            (self.session, self.is_subagent) = codex::session(&line);
        }
        if line.payload.is_some() {
            self.host.get_or_insert(Host::Codex);
            return Ok(Some(if self.is_subagent { Record::Other } else { codex::record(&line) }));
        }
        if line.message.is_some() || line.session_id.is_some() || line.kind == "summary" {
            self.host.get_or_insert(Host::Claude);
            self.session = self.session.take().or(line.session_id.clone());
        }
        Ok(Some(claude::record(&line)))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = io::Result<Turn>;

    fn next(&mut self) -> Option<io::Result<Turn>> {
        loop {
            let (role, text, is_intervention) = match self.record().transpose()? {
                Err(error) => return Some(Err(error)),
                Ok(Record::Said(role, text)) if !text.is_empty() => {
                    (role, text, role == Role::User && self.follows_interruption)
                }
                Ok(Record::Intervened(text)) if !text.is_empty() => (Role::User, text, true),
                Ok(other) => {
                    self.follows_failure |= matches!(other, Record::Failure);
                    self.follows_interruption |= matches!(other, Record::Interruption);
                    continue;
                }
            };
            self.follows_interruption = false;
            let follows_failure = std::mem::take(&mut self.follows_failure);
            return Some(Ok(Turn {
                line: self.lines,
                role,
                text,
                follows_failure,
                is_intervention,
            }));
        }
    }
}

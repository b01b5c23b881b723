//! The output of `opencode export`: one JSON document, which is read a message at a time.

use std::fmt;
use std::io::BufRead;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::Message;
use crate::transcript::turns::Turns;
use crate::transcript::{Error, Format, Reading, Skipped};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Whether a file that starts with these bytes is an export, however it is indented.
pub(in crate::transcript) fn is_export(head: &[u8]) -> bool {
    const START: &[u8] = br#"{"info":{"id":"ses"#;
    let head = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
    head.iter().filter(|byte| !byte.is_ascii_whitespace()).take(START.len()).eq(START)
}

pub(in crate::transcript) fn read_export(
    input: impl BufRead,
    turns: &mut Turns,
) -> Result<Reading, Error> {
    // What is left of the limit tells how much was read.
    let mut input = input.take(u64::MAX);
    if input.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        input.consume(BYTE_ORDER_MARK.len());
    }
    let mut json = serde_json::Deserializer::from_reader(&mut input);
    let session = json.deserialize_map(Document(turns)).map_err(Error::Export)?;
    json.end().map_err(Error::Export)?;
    Ok(Reading {
        format: Format::OpenCode,
        folder: None,
        session: Some(session.id),
        lines: turns.line(),
        bytes: u64::MAX - input.limit(),
        damaged: Skipped::default(),
        too_long: Skipped::default(),
    })
}

#[derive(Deserialize)]
struct Session {
    id: String,
    /// Only a subagent's session has one.
    #[serde(rename = "parentID")]
    parent: Option<String>,
}

/// `{"info": SESSION, "messages": [...]}`, in that order.
struct Document<'t, 'e>(&'t mut Turns<'e>);

impl<'de> Visitor<'de> for Document<'_, '_> {
    type Value = Session;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a session and its messages")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Session, A::Error> {
        let missing = <A::Error as serde::de::Error>::missing_field;
        let (_, session) = map.next_entry::<IgnoredAny, Session>()?.ok_or(missing("info"))?;
        let mut has_messages = false;
        while let Some(key) = map.next_key::<String>()? {
            has_messages |= key == "messages";
            if key == "messages" && session.parent.is_none() {
                map.next_value_seed(Messages(self.0))?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        if has_messages { Ok(session) } else { Err(missing("messages")) }
    }
}

struct Messages<'t, 'e>(&'t mut Turns<'e>);

impl<'de> DeserializeSeed<'de> for Messages<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Messages<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of messages")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut messages: A) -> Result<(), A::Error> {
        while let Some(message) = messages.next_element::<Message>()? {
            self.0.next_line();
            message.read(self.0);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use serde_json::json;

    use crate::transcript::opencode::tests::{TURNS, messages};
    use crate::transcript::testing::heard;
    use crate::transcript::{Error, read};

    #[test]
    fn an_export_reads_the_same_however_it_was_saved() {
        let export = json!({"info": {"id": "ses_1"}, "messages": messages()});
        let from_windows = format!("\u{feff}{export:#}\n").replace('\n', "\r\n");
        for text in [export.to_string(), from_windows] {
            let (reading, turns) = heard(&text);
            assert_eq!(turns, TURNS);
            assert_eq!(reading.session.as_deref(), Some("ses_1"));
            assert_eq!((reading.lines, reading.bytes), (6, text.len() as u64));
        }
    }

    #[test]
    fn a_subagent_is_not_heard() {
        let export = json!({"info": {"id": "ses_2", "parentID": "ses_1"}, "messages": messages()});
        assert_eq!(heard(&export.to_string()).1, [""; 0]);
    }

    #[test]
    fn an_export_that_is_cut_short_is_an_error() {
        for text in [r#"{"info":{"id":"ses_1"},"messages":[{"#, r#"{"info":{"id":"ses_1"}}"#] {
            let result = read(text.as_bytes(), |_| ControlFlow::Continue(()));
            assert!(matches!(result, Err(Error::Export(_))), "{result:?}");
        }
    }
}

//! The formats that keep one JSON object on each line.

use std::io::{BufRead, Read};

use floppy_settings::without_lone_surrogates;
use serde::de::IgnoredAny;

use super::parser::Parser;
use super::turns::Turns;
use super::{Error, Format, Reading, Skipped, claude, codex, copilot, gemini};

/// The longest line that is read, in bytes.
pub const LINE_BYTES_MAX: usize = 16 << 20;

/// A parser for the format that alone writes such a line.
fn recognise(line: &str) -> Option<(Format, Box<dyn Parser>)> {
    Format::ALL.into_iter().find_map(|format| {
        let parser: Box<dyn Parser> = match format {
            Format::Claude => Box::new(claude::Session::recognise(line)?),
            Format::Codex => Box::new(codex::Session::recognise(line)?),
            Format::Gemini => Box::new(gemini::Session::recognise(line)?),
            Format::Copilot => Box::new(copilot::Session::recognise(line)?),
            Format::OpenCode => return None,
        };
        Some((format, parser))
    })
}

/// The first line that a format recognises decides for the whole file.
///
/// Once the session is known, the lines that start before the byte `from` are only counted.
pub(super) fn read(
    mut input: impl BufRead,
    from: u64,
    turns: &mut Turns,
) -> Result<Reading, Error> {
    let mut decided: Option<(Format, Box<dyn Parser>)> = None;
    let mut buffer = Vec::new();
    let mut bytes = 0;
    let mut damaged = Skipped::default();
    let mut too_long = Skipped::default();
    while !turns.is_finished() {
        if bytes < from && decided.as_ref().is_some_and(|(_, parser)| parser.session().is_some()) {
            match input.skip_until(b'\n')? {
                0 => break,
                length => bytes += length as u64,
            }
            turns.next_line();
            continue;
        }
        buffer.clear();
        let length = (&mut input).take(LINE_BYTES_MAX as u64 + 1).read_until(b'\n', &mut buffer)?;
        if length == 0 {
            break;
        }
        turns.next_line();
        bytes += length as u64;
        if length > LINE_BYTES_MAX && !buffer.ends_with(b"\n") {
            bytes += input.skip_until(b'\n')? as u64;
            too_long.add(turns.line());
            continue;
        }
        let text = String::from_utf8_lossy(&buffer);
        let text = without_lone_surrogates(&text);
        let line = text.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        // serde would take a list for the fields of an object.
        if !line.starts_with('{') {
            damaged.add(turns.line());
            continue;
        }
        if decided.is_none() {
            decided = recognise(line);
        }
        let parsed = match &mut decided {
            Some((_, parser)) => parser.read(line, turns),
            None => serde_json::from_str::<IgnoredAny>(line).map(drop),
        };
        if parsed.is_err() {
            damaged.add(turns.line());
        }
    }
    let (format, parser) = decided.ok_or(Error::Unknown)?;
    Ok(Reading {
        format,
        session: parser.session(),
        folder: parser.folder(),
        lines: turns.line(),
        bytes,
        damaged,
        too_long,
    })
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use crate::transcript::testing::heard;
    use crate::transcript::{Error, Format, read};

    #[test]
    fn a_key_in_common_does_not_make_a_transcript() {
        let foreign = [
            "",
            "plain text\n",
            r#"{"sessionId":"a","level":"info"}"#,
            r#"{"message":"started","level":"info"}"#,
            r#"{"type":"user","sessionId":"a","message":"logged in"}"#,
            r#"{"type":"user","sessionId":"a","message":{"parts":[{"text":"Hello"}]}}"#,
            r#"{"role":"user","message":{"content":"Hello"}}"#,
            r#"{"type":"summary","summary":"12 passed"}"#,
            r#"{"type":"push","payload":{"id":"a"}}"#,
            r#"{"type":"session.start","data":{"user":"a"}}"#,
            r#"{"sessionId":"a","projectHash":"b","messages":[{"type":"user"}]}"#,
            r#"{"info":{"title":"An API"},"paths":{}}"#,
            r#"["user","a"]"#,
        ];
        for text in foreign {
            let result = read(text.as_bytes(), |_| ControlFlow::Continue(()));
            assert!(matches!(result, Err(Error::Unknown)), "{text}: {result:?}");
        }
    }

    #[test]
    fn the_first_known_line_decides_for_the_file() {
        let (reading, turns) = heard(
            r#"{"type":"user","message":{"content":"One"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":"Two"}}"#,
        );
        assert_eq!(reading.format, Format::Claude);
        assert_eq!(turns, ["1 user: One"]);
    }

    #[test]
    fn a_message_with_half_an_emoji_is_heard() {
        let (_, turns) = heard(r#"{"type":"user","message":{"content":"Cut \ud83d"}}"#);
        assert_eq!(turns, ["1 user: Cut \u{fffd}"]);
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing_and_a_torn_line_is_counted() {
        let (reading, turns) =
            heard("\u{feff}{\"type\":\"user\",\"message\":{\"content\":\"One\"}}\r\n\r\n{\"ty");
        assert_eq!(turns, ["1 user: One"]);
        assert_eq!((reading.damaged.count, reading.damaged.first), (1, Some(3)));
    }
}

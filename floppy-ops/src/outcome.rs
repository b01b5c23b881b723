//! What a command gives back, and how that is made safe to show.

use std::fmt::{self, Display};

use floppy_text::{is_unprintable, mask_secrets, printable};
use serde::Serialize;
use serde_json::Value;

/// A command's result. It displays as text and serializes as one JSON object.
pub trait Outcome: Display + Serialize {
    /// Whether it is a finding that the exit code should carry.
    fn failed(&self) -> bool {
        false
    }
}

/// Text with no secret and no control character.
pub fn safe_text(text: &impl Display) -> String {
    printable(&mask_secrets(&text.to_string())).into_owned()
}

/// One line of JSON with no secret, and with every control character escaped.
pub fn safe_json(value: &impl Serialize) -> String {
    fn mask(value: &mut Value) {
        match value {
            Value::String(text) => *text = mask_secrets(text).into_owned(),
            Value::Array(items) => {
                for item in items {
                    mask(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    mask(field);
                }
            }
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value).unwrap_or_else(|error| {
        serde_json::json!({"error": {"kind": "io", "message": error.to_string(), "hint": null}})
    });
    mask(&mut value);
    let mut json = String::new();
    for c in value.to_string().chars() {
        if is_unprintable(c) {
            json += &format!("\\u{:04x}", u32::from(c));
        } else {
            json.push(c);
        }
    }
    json + "\n"
}

/// Writes each item on a line of its own.
pub(crate) fn write_lines(
    f: &mut fmt::Formatter<'_>,
    lines: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    for line in lines {
        writeln!(f, "{line}")?;
    }
    Ok(())
}

/// Writes the first `most` lines, and counts the rest.
pub(crate) fn write_first_lines(
    f: &mut fmt::Formatter<'_>,
    most: usize,
    lines: impl ExactSizeIterator<Item = impl Display>,
) -> fmt::Result {
    let rest = lines.len().saturating_sub(most);
    write_lines(f, lines.take(most))?;
    if rest > 0 {
        writeln!(f, "and {rest} more, which `--json` lists")?;
    }
    Ok(())
}

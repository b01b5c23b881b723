//! What a command gives back, and how that is made safe to show.

use std::fmt::Display;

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
            Value::Array(items) => items.iter_mut().for_each(mask),
            Value::Object(fields) => fields.values_mut().for_each(mask),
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

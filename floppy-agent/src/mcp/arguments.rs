//! Takes arguments as clients really send them.
//!
//! Some clients fill every option that they do not use, and some send every value as text. A filler
//! must erase nothing, and a misspelt argument that holds a value must never be passed over.

use serde_json::{Map, Value, json};

use super::schema::{Argument, Kind, ToolSchema};

/// Gemini CLI adds this to every tool to order its own calls, and passes it on.
const HOST_ARGUMENTS: [&str; 1] = ["wait_for_previous"];

/// How other languages print a value that is missing or empty.
const PLACEHOLDERS: [&str; 5] = ["null", "undefined", "none", "[]", "{}"];

/// The arguments that were given, each with the type that its schema has, or else what is wrong.
pub(super) fn normalize(
    tool: &ToolSchema,
    given: Map<String, Value>,
) -> Result<Map<String, Value>, String> {
    let mut arguments = Map::new();
    for (name, value) in given {
        let Some(argument) = tool.argument(&name) else {
            if is_filler(&value) || HOST_ARGUMENTS.contains(&name.as_str()) {
                continue;
            }
            return Err(format!("there is no argument `{name}`"));
        };
        // Nobody fills in what is required, so a note named `undefined` is meant.
        let is_absent = if tool.required.contains(&name) { is_empty } else { is_filler };
        let is_verbatim = argument.verbatim && (value.is_string() || value.is_number());
        if is_absent(&value) && !is_verbatim {
            continue;
        }
        let Some(value) = converted(argument, value, is_absent) else {
            return Err(format!("`{name}` must be {}", expectation(argument)));
        };
        // Text such as "0" shows that it is a filler only once it is converted.
        if is_verbatim || !is_absent(&value) {
            arguments.insert(name, value);
        }
    }
    match tool.required.iter().find(|name| !arguments.contains_key(*name)) {
        Some(name) => Err(format!("`{name}` is missing")),
        None => Ok(arguments),
    }
}

/// The arguments that held a word such as `None` and were left out, which a caller may not expect.
pub(super) fn dropped_words<'a>(
    given: &'a Map<String, Value>,
    kept: &Map<String, Value>,
) -> Vec<&'a str> {
    let is_word = |value: &Value| value.as_str().is_some_and(is_placeholder);
    let dropped = given.iter().filter(|(name, value)| is_word(value) && !kept.contains_key(*name));
    dropped.map(|(name, _)| name.as_str()).collect()
}

/// Whether a text is blank, or only a word such as `null`.
pub(super) fn is_filler_text(text: &str) -> bool {
    text.trim().is_empty() || is_placeholder(text)
}

fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|word| text.trim().eq_ignore_ascii_case(word))
}

/// Whether a client may have put this in an option that it does not use.
fn is_filler(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => is_filler_text(text),
        Value::Array(items) => items.iter().all(is_filler),
        Value::Null | Value::Bool(_) | Value::Object(_) => is_empty(value),
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(_) => false,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_empty),
        Value::Object(fields) => fields.is_empty(),
    }
}

fn converted(argument: &Argument, value: Value, is_absent: fn(&Value) -> bool) -> Option<Value> {
    match argument.kind {
        Kind::String if argument.choices.is_empty() => text(value).map(Value::String),
        Kind::String => {
            let word = text(value)?;
            let mut choices = argument.choices.iter();
            choices.find(|choice| choice.eq_ignore_ascii_case(word.trim())).map(|word| json!(word))
        }
        Kind::Integer => {
            let number: f64 = text(value)?.trim().parse().ok()?;
            let is_count = number >= 0.0 && number.fract() == 0.0;
            is_count.then(|| json!(number as usize))
        }
        Kind::Boolean if value.is_boolean() => Some(value),
        Kind::Boolean => match text(value)?.trim().to_ascii_lowercase().as_str() {
            "true" | "1" => Some(json!(true)),
            "false" | "0" => Some(json!(false)),
            _ => None,
        },
        Kind::Array => {
            let items = list(value).into_iter().filter(|item| !is_absent(item));
            items.map(|item| text(item).map(Value::String)).collect()
        }
    }
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        Value::Array(mut items) if items.len() == 1 => text(items.pop()?),
        _ => None,
    }
}

/// A list, a list written as JSON, or one item.
fn list(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::String(text) => serde_json::from_str(&text).unwrap_or_else(|_| vec![json!(text)]),
        item => vec![item],
    }
}

fn expectation(argument: &Argument) -> String {
    match argument.kind {
        Kind::String if argument.choices.is_empty() => "text".to_owned(),
        Kind::String => format!("one of {}", argument.choices.join(", ")),
        Kind::Integer => "a whole number above 0".to_owned(),
        Kind::Boolean => "true or false".to_owned(),
        Kind::Array => "a list of texts".to_owned(),
    }
}

//! Hides what differs from one machine or day to the next. The type of a value still shows.

use std::sync::LazyLock;

use floppy_testing::Sandbox;
use regex::Regex;
use serde_json::Value;

/// The fields that follow the clock, the machine, a ranking or the size of a template.
const UNSTABLE_FIELDS: [&str; 6] = ["age_days", "bytes", "coverage", "host", "pid", "score"];

static UNSTABLE_TEXT: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let patterns = [
        (r"\d{4}-\d\d-\d\dT[\d:.]+Z", "[time]"),
        (r"\d{4}-\d\d-\d\d", "[date]"),
        (r"\b[0-9a-f]{7,64}\b", "[hash]"),
        (r"[\d,]+ bytes", "[size]"),
    ];
    patterns.map(|(pattern, label)| (Regex::new(pattern).unwrap(), label)).into()
});

pub(super) fn text(sandbox: &Sandbox, text: &str) -> String {
    let top = sandbox.top.to_str().unwrap();
    // Claude Code names a project's folder after its path.
    let top_as_name = top.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let mut text = text
        .replace(env!("CARGO_BIN_EXE_floppy"), "[binary]")
        .replace(top, "[top]")
        .replace(&top_as_name, "[top]");
    for (pattern, label) in UNSTABLE_TEXT.iter() {
        text = pattern.replace_all(&text, *label).into_owned();
    }
    text
}

pub(super) fn json(sandbox: &Sandbox, value: Value) -> Value {
    match value {
        Value::String(string) => text(sandbox, &string).into(),
        Value::Array(items) => items.into_iter().map(|item| json(sandbox, item)).collect(),
        Value::Object(fields) => {
            let redacted = |(name, value): (String, Value)| {
                let value = if UNSTABLE_FIELDS.contains(&name.as_str()) {
                    type_of(value)
                } else {
                    json(sandbox, value)
                };
                (name, value)
            };
            fields.into_iter().map(redacted).collect()
        }
        other => other,
    }
}

fn type_of(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => "[float]".into(),
        Value::Number(_) => "[integer]".into(),
        Value::String(_) => "[text]".into(),
        other => other,
    }
}

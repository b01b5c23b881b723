//! JSON whose values stay as they were written, so that `1.10` is not read as a number.

use std::collections::BTreeMap;

use floppy_model::one_line;
use serde_json::value::RawValue;

pub(crate) type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(crate) fn as_object(value: &RawValue) -> Option<Object<'_>> {
    serde_json::from_str(value.get()).ok()
}

pub(crate) fn as_list(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

/// A string's text, or any other value as it is written. `None` if it says nothing.
pub(crate) fn text_of(value: &RawValue) -> Option<String> {
    let written = value.get();
    let text: String = serde_json::from_str(written).unwrap_or_else(|_| one_line(written));
    let text = text.replace('\0', "");
    if text.trim().is_empty() || ["null", "{}", "[]"].contains(&written) {
        return None;
    }
    Some(text)
}

/// Removes `keys` from `item` until one has a text, and gives that.
pub(crate) fn take_text(item: &mut Object, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| text_of(item.remove(*key)?))
}

/// What is left in `item`, as text.
pub(crate) fn other_keys(item: &Object) -> BTreeMap<String, String> {
    item.iter().filter_map(|(key, value)| Some((key.clone(), text_of(value)?))).collect()
}

/// What a value says in words, and its other fields.
///
/// An object says what its field for text does. One without such a field says all its fields.
pub(crate) fn statement(value: &RawValue) -> Option<(String, BTreeMap<String, String>)> {
    const TEXT_KEYS: [&str; 6] = ["content", "text", "memory", "observation", "fact", "value"];
    const TRIPLE_KEYS: [&str; 3] = ["subject", "predicate", "object"];
    let Some(mut object) = as_object(value) else {
        return Some((words_of(value, 0)?, BTreeMap::new()));
    };
    if let Some(inner) = TEXT_KEYS.iter().find_map(|key| object.remove(*key)) {
        // LangMem wraps a schema's object once, and nothing is known to wrap deeper.
        let mut inner_object = as_object(inner).unwrap_or_default();
        let text = match TEXT_KEYS.iter().find_map(|key| inner_object.remove(*key)) {
            Some(text) => words_of(text, 0),
            None if TRIPLE_KEYS.iter().all(|key| inner_object.contains_key(*key)) => {
                let parts =
                    TRIPLE_KEYS.map(|key| inner_object.remove(key).and_then(|it| words_of(it, 0)));
                Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
            }
            None => {
                inner_object.clear();
                words_of(inner, 0)
            }
        };
        object.extend(inner_object);
        return Some((text?, other_keys(&object)));
    }
    Some((words_of(value, 0)?, BTreeMap::new()))
}

/// Any value without the marks of JSON, as in `editor: vim; languages: Go, Rust`.
fn words_of(value: &RawValue, depth: usize) -> Option<String> {
    const DEPTH_MAX: usize = 8;
    let words = if depth > DEPTH_MAX {
        text_of(value)?
    } else if let Some(object) = as_object(value) {
        let field = |(key, value): (&String, &&RawValue)| {
            Some(format!("{}: {}", key.replace('_', " "), words_of(value, depth + 1)?))
        };
        object.iter().filter_map(field).collect::<Vec<_>>().join("; ")
    } else if let Some(list) = as_list(value) {
        list.into_iter().filter_map(|item| words_of(item, depth + 1)).collect::<Vec<_>>().join(", ")
    } else {
        let text = text_of(value)?;
        // Some tools store an object as a text of JSON.
        let inner =
            RawValue::from_string(text.clone()).ok().filter(|inner| inner.get().starts_with('{'));
        inner.and_then(|inner| words_of(&inner, depth + 1)).unwrap_or(text)
    };
    Some(words).filter(|words| !words.is_empty())
}

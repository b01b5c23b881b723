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

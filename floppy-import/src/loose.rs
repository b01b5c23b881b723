//! Reads the loose facts in a JSON or JSONL file. Each item goes to the format that knows it.

use std::collections::BTreeSet;

use floppy_model::fingerprint;
use serde_json::value::RawValue;

use crate::json::{as_list, as_object, text_of};
use crate::{Fact, Format, Skipped, SourceError};

pub(crate) struct LooseFacts {
    /// The format of the first item.
    pub(crate) format: Format,
    pub(crate) facts: Vec<Fact>,
    pub(crate) skipped: Vec<Skipped>,
}

/// One value of the file, and what a message calls its place.
type Item<'a> = (String, &'a RawValue);

pub(crate) fn read(text: &str) -> Result<LooseFacts, SourceError> {
    let mut skipped = Vec::new();
    let items = match serde_json::from_str(text) {
        Ok(whole) => items_of_json(whole, &mut skipped),
        Err(error) => items_of_lines(text, &mut skipped).ok_or_else(|| {
            SourceError::new(None, format!("it is neither JSON nor JSONL: {error}"))
        })?,
    };
    let mut found = if items.is_empty() { loose_formats().next() } else { None };
    let mut facts = Vec::new();
    for (place, item) in items {
        match read_item(item) {
            Ok((format, more)) => {
                found.get_or_insert(format);
                facts.extend(more);
            }
            Err(reason) => skipped.push(Skipped::new(place, reason)),
        }
    }
    let Some(format) = found else {
        return Err(SourceError::new(None, format!("it has no item with {}", item_keys())));
    };
    for format in loose_formats() {
        format.importer().finish_facts(&mut facts);
    }
    make_unique(&mut facts);
    Ok(LooseFacts { format, facts, skipped })
}

fn loose_formats() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| format.is_loose())
}

/// The items of a file that is one JSON value: a list, an object with lists, or a single item.
fn items_of_json<'a>(whole: &'a RawValue, skipped: &mut Vec<Skipped>) -> Vec<Item<'a>> {
    let top = as_object(whole).unwrap_or_default();
    let mut lists = Vec::new();
    for key in loose_formats().flat_map(|format| format.importer().list_keys()) {
        if let Some(list) = top.get(*key).and_then(|value| as_list(value))
            && !lists.iter().any(|(known, _)| known == key)
        {
            lists.push((*key, list));
        }
    }
    if let Some(list) = as_list(whole) {
        lists.push(("item", list));
    }
    let present = lists.first().map_or(1, |(_, first)| first.len());
    let counted = ["count", "total"].iter().find_map(|key| text_of(top.get(*key)?)?.parse().ok());
    let counted: usize = counted.unwrap_or(present);
    if counted > present {
        let fault = format!("the file counts {counted} memories and holds {present}");
        skipped.push(Skipped::new("the other pages", fault + ": save and import each page"));
    }
    if lists.is_empty() {
        return vec![("line 1".to_owned(), whole)];
    }
    let mut items = Vec::new();
    for (key, list) in lists {
        for (number, item) in (1..).zip(list) {
            items.push((format!("{key} {number}"), item));
        }
    }
    items
}

/// The items of a file that has one on each line. `None` if it is no such file.
fn items_of_lines<'a>(text: &'a str, skipped: &mut Vec<Skipped>) -> Option<Vec<Item<'a>>> {
    let mut items: Vec<Item> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        // One document over many lines is damaged as a whole, and its pieces mean nothing.
        if ["{", "["].contains(&line.trim_end()) {
            return None;
        }
        if line.trim().is_empty() {
            continue;
        }
        let place = format!("line {number}");
        match serde_json::from_str(line) {
            Ok(item) => items.push((place, item)),
            Err(_) => skipped.push(Skipped::new(place, "it is not valid JSON")),
        }
    }
    if items.iter().any(|(_, item)| item.get().starts_with('{')) { Some(items) } else { None }
}

fn read_item(item: &RawValue) -> Result<(Format, Vec<Fact>), String> {
    let item = as_object(item).ok_or("it is not an object")?;
    for format in loose_formats() {
        if let Some(facts) = format.importer().read_item(item.clone()) {
            return Ok((format, facts?));
        }
    }
    Err(format!("it has no {}", item_keys()))
}

/// The keys that an item could have had, as in "`a`, `b` or `c`".
fn item_keys() -> String {
    let keys = loose_formats().flat_map(|format| format.importer().item_keys());
    let mut keys: Vec<String> = keys.map(|key| format!("`{key}`")).collect();
    let last = keys.pop().unwrap_or_default();
    format!("{} or {last}", keys.join(", "))
}

/// Drops a fact that is there twice, and gives a new id to another fact with a taken one.
fn make_unique(facts: &mut Vec<Fact>) {
    let mut seen = BTreeSet::new();
    facts.retain(|fact| seen.insert((fact.id.clone(), fact.text.clone())));
    let mut ids = BTreeSet::new();
    for fact in facts {
        if !ids.insert(fact.id.clone()) {
            fact.id = format!("{}-{}", fact.id, fingerprint(fact.text.as_bytes()));
        }
    }
}

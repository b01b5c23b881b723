//! The items of a LangGraph store, which LangMem fills: as `Item.dict()` gives them, or as rows of its table.

use serde_json::value::RawValue;

use crate::Fact;
use crate::importer::Importer;
use crate::json::{Object, as_list, as_object, other_keys, statement, take_text, text_of};
use crate::personal::is_personal_type;

pub(super) struct LangGraph;

impl Importer for LangGraph {
    fn aliases(&self) -> &'static [&'static str] {
        &["langmem"]
    }

    fn list_keys(&self) -> &'static [&'static str] {
        &["items"]
    }

    fn item_keys(&self) -> &'static [&'static str] {
        &["namespace"]
    }

    fn read_item(&self, mut item: Object) -> Option<Result<Vec<Fact>, &'static str>> {
        let labels: Vec<String> = match item.remove("namespace") {
            Some(labels) => {
                as_list(labels).unwrap_or(vec![labels]).into_iter().filter_map(text_of).collect()
            }
            None => take_text(&mut item, &["prefix"])?.split('.').map(str::to_owned).collect(),
        };
        Some(
            read_fact(&labels, item)
                .map(|fact| vec![fact])
                .ok_or("the item lacks a key or a value"),
        )
    }
}

fn read_fact(labels: &[String], mut item: Object) -> Option<Fact> {
    let key = take_text(&mut item, &["key"])?;
    let written = item.remove("value")?;
    // A row of the table holds its value as a text of JSON.
    let decoded: Option<Box<RawValue>> =
        text_of(written).and_then(|text| RawValue::from_string(text).ok());
    let value = decoded.as_deref().unwrap_or(written);
    let (text, mut keys) = statement(value)?;
    let schema = as_object(value).and_then(|value| text_of(value.get("kind")?));
    item.remove("score");
    keys.extend(other_keys(&item));
    let namespace = labels.join(".");
    let is_personal = is_personal(labels, schema.as_deref().unwrap_or_default());
    let id = format!("{namespace}/{key}");
    keys.insert("namespace".to_owned(), namespace);
    Some(Fact::new(Some(id), text, is_personal.then(|| "user".to_owned()), keys))
}

/// Whether an item is about a person, by its namespace or by the name of its schema's class.
fn is_personal(labels: &[String], schema: &str) -> bool {
    const SHARED: [&str; 5] = ["project", "team", "shared", "org", "global"];
    let is_shared = labels.iter().any(|label| SHARED.contains(&label.to_lowercase().as_str()));
    // LangMem's default namespace is `memories` and then a user's id.
    let is_one_users = matches!(labels, [first, _, ..] if first == "memories") && !is_shared;
    let starts = schema.match_indices(char::is_uppercase).map(|(at, _)| at).chain([schema.len()]);
    let starts: Vec<usize> = starts.collect();
    is_one_users
        || starts.windows(2).any(|word| is_personal_type(&schema[word[0]..word[1]]))
        || labels
            .iter()
            .any(|label| is_personal_type(label) || label.to_lowercase().starts_with("user"))
}

//! What Mem0's `get_all` gives, saved as JSON: one fact in each item.

use crate::Fact;
use crate::importer::Importer;
use crate::json::{Object, as_object, other_keys, statement, take_text, text_of};

pub(super) struct Mem0;

impl Importer for Mem0 {
    fn list_keys(&self) -> &'static [&'static str] {
        &["results", "memories"]
    }

    fn item_keys(&self) -> &'static [&'static str] {
        &["memory"]
    }

    fn read_item(&self, mut item: Object) -> Option<Result<Vec<Fact>, &'static str>> {
        let (memory, mut keys) = statement(item.remove("memory")?)?;
        let id = take_text(&mut item, &["id"]);
        let metadata = item.get("metadata").and_then(|value| as_object(value)).unwrap_or_default();
        let kind = metadata.get("type").or(item.get("type")).and_then(|kind| text_of(kind));
        keys.extend(other_keys(&item));
        Some(Ok(vec![Fact::new(id, memory, kind, keys)]))
    }
}

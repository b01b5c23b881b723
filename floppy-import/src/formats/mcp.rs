//! The JSONL of the MCP reference memory server: entities with observations, and relations.
//!
//! The relations of Mem0's graph have the same shape under other keys, and are read here too.

use std::collections::{BTreeMap, BTreeSet};

use crate::Fact;
use crate::importer::Importer;
use crate::json::{Object, as_list, other_keys, statement, take_text};
use crate::personal::is_personal_type;

pub(super) struct Mcp;

impl Importer for Mcp {
    fn list_keys(&self) -> &'static [&'static str] {
        &["entities", "relations"]
    }

    fn item_keys(&self) -> &'static [&'static str] {
        &["name", "relationType"]
    }

    fn read_item(&self, mut item: Object) -> Option<Result<Vec<Fact>, &'static str>> {
        // It only says whether the item is an entity or a relation.
        item.remove("type");
        if let Some(relation) = take_text(&mut item, &["relationType", "relationship"]) {
            return Some(read_relation(&relation, item));
        }
        let name = take_text(&mut item, &["name"])?;
        Some(read_entity(&name, item))
    }

    /// A relation with a person at one end is as personal as what is observed of them.
    fn finish_facts(&self, facts: &mut [Fact]) {
        let mut people = BTreeSet::new();
        for fact in facts.iter().filter(|fact| is_personal_type(&fact.note_type)) {
            people.extend(fact.text.split_once(": ").map(|(name, _)| name.to_owned()));
        }
        for fact in facts {
            let mut ends = ["from", "to"].into_iter().filter_map(|end| fact.keys.get(end));
            if ends.any(|name| people.contains(name) || is_personal_type(name)) {
                fact.note_type = "person".to_owned();
            }
        }
    }
}

fn read_relation(relation: &str, mut item: Object) -> Result<Vec<Fact>, &'static str> {
    const LACKING: &str = "the relation lacks one of its ends";
    let from = take_text(&mut item, &["from", "source"]).ok_or(LACKING)?;
    let to = take_text(&mut item, &["to", "target", "destination"]).ok_or(LACKING)?;
    let text = format!("{from} {} {to}", relation.replace('_', " "));
    let mut keys = other_keys(&item);
    keys.extend([("from".to_owned(), from), ("to".to_owned(), to)]);
    Ok(vec![Fact::new(None, text, None, keys)])
}

/// One fact for each observation. An entity with none is the fact that it has its type.
fn read_entity(name: &str, mut item: Object) -> Result<Vec<Fact>, &'static str> {
    let mut kind = take_text(&mut item, &["entityType", "entity_type"]);
    // The reference server's prompt calls the person `default_user`, whatever the type is.
    if is_personal_type(name) && !kind.as_deref().is_some_and(is_personal_type) {
        kind = Some("person".to_owned());
    }
    let observations = match item.remove("observations") {
        Some(value) => as_list(value).unwrap_or(vec![value]),
        None => Vec::new(),
    };
    let mut said: Vec<_> = observations.into_iter().filter_map(statement).collect();
    if said.is_empty() {
        said.push((
            kind.clone().ok_or("the entity has no type and no observation")?,
            BTreeMap::new(),
        ));
    }
    let mut facts = Vec::new();
    for (words, mut keys) in said {
        keys.extend(other_keys(&item));
        facts.push(Fact::new(None, format!("{name}: {words}"), kind.clone(), keys));
    }
    Ok(facts)
}

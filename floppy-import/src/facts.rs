//! Loose facts from JSON, and the file in which they are reviewed.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::Slug;
use floppy_model::{Frontmatter, Text, clip, fingerprint, one_line};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::personal::is_personal_type;
use crate::{Format, Skipped, SourceError};

const DESCRIPTION_CHARS_MAX: usize = 240;
const GUIDE: &str = "\
# Nobody has selected these facts yet. Set `decision` to \"approve\" for each that cost work, outlives
# its task and cannot be read from the repository. You may change `text`, `slug` and `type`; the
# type \"user\" stays private. Then run `floppy import --apply` with this file.
";

/// One statement that a tool stored by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Fact {
    /// What it says.
    pub text: String,
    /// `approve`, `decline` or nothing.
    #[serde(default)]
    pub decision: String,
    /// The slug that it would get.
    #[serde(default)]
    pub slug: String,
    /// Its type, in floppy's words or the source's.
    #[serde(default, rename = "type")]
    pub note_type: String,
    /// What the source calls it.
    pub id: String,
    /// What tells a later import whether it has changed.
    pub rev: String,
    /// Its other keys, as text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub keys: BTreeMap<String, String>,
}

impl Fact {
    fn new(
        id: Option<String>,
        text: String,
        note_type: Option<String>,
        keys: BTreeMap<String, String>,
    ) -> Self {
        let words: Vec<&str> = text.split_whitespace().take(7).collect();
        let slug = Slug::new(&format!(" {}", clip(&words.join(" "), 48)))
            .map_or("fact".to_owned(), |slug| slug.to_string());
        let id = id.unwrap_or_else(|| fingerprint(text.as_bytes()));
        Self {
            slug,
            id,
            text,
            note_type: note_type.unwrap_or("project".to_owned()),
            keys,
            ..Self::default()
        }
    }

    /// Whether it was approved.
    pub fn is_approved(&self) -> bool {
        self.decision.trim().to_lowercase().starts_with("approve")
    }

    /// Its slug, and a note that holds all of it.
    pub(crate) fn as_note(&self) -> (String, String) {
        const OWN: [&str; 10] = [
            "name",
            "description",
            "metadata",
            "type",
            "evidence",
            "as_of",
            "cites",
            "replaces",
            "source",
            "superseded_by",
        ];
        let line = one_line(&self.text);
        let description = clip(&line, DESCRIPTION_CHARS_MAX);
        let body = if description == self.text.trim() { "" } else { &self.text };
        let mut text = Frontmatter::set(
            &Frontmatter::set("", "description", &description),
            "type",
            &self.note_type,
        );
        let mut taken = BTreeSet::new();
        for (key, value) in &self.keys {
            let mut key = key.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            while OWN.contains(&key.as_str())
                || !key.starts_with(char::is_alphabetic)
                || !taken.insert(key.clone())
            {
                key.insert_str(0, "original_");
            }
            text = Frontmatter::set(&text, &key, value);
        }
        (
            Slug::new(&self.slug).map_or("fact".to_owned(), |slug| slug.to_string()),
            format!("{text}\n{body}\n"),
        )
    }
}

/// A review file with these facts, none of them answered.
pub fn write_review(facts: &[Fact], format: Format) -> String {
    let review = Review { format: format.to_string(), fact: facts.to_vec() };
    format!("{GUIDE}\n{}", toml::to_string(&review).unwrap_or_default())
}

/// The facts in a review file, and the format that they came from.
pub fn read_review(text: &Text) -> Result<(Vec<Fact>, Format), SourceError> {
    let line = |error: &toml::de::Error| error.span().map(|span| text.position(span.start).line);
    let review: Review = toml::from_str(text.as_str())
        .map_err(|error| SourceError::new(line(&error), error.message()))?;
    let is_answer = |fact: &&Fact| {
        fact.is_approved()
            || fact.decision.trim().is_empty()
            || fact.decision.trim().to_lowercase().starts_with("decline")
    };
    match review.fact.iter().find(|fact| !is_answer(fact)) {
        Some(fact) => Err(SourceError::new(
            None,
            format!(
                "the decision on `{}` is `{}`, and not \"approve\" or \"decline\"",
                fact.slug, fact.decision
            ),
        )),
        None => Ok((review.fact, review.format.parse()?)),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Review {
    format: String,
    #[serde(default)]
    fact: Vec<Fact>,
}

/// Values stay as they were written, so that `1.10` is not read as a number.
type Object<'a> = BTreeMap<String, &'a RawValue>;

fn text_of(value: &RawValue) -> Option<String> {
    let text = serde_json::from_str(value.get())
        .unwrap_or_else(|_| one_line(value.get()))
        .replace('\0', "");
    Some(text)
        .filter(|text| !text.trim().is_empty() && !["null", "{}", "[]"].contains(&value.get()))
}

fn list<'a>(value: Option<&&'a RawValue>) -> Option<Vec<&'a RawValue>> {
    serde_json::from_str(value?.get()).ok()
}

pub(crate) fn read(
    text: &str,
    format: Option<Format>,
) -> Result<(Format, Vec<Fact>, Vec<Skipped>), SourceError> {
    let (mut items, mut skipped): (Vec<(String, &RawValue)>, _) = (Vec::new(), Vec::new());
    match serde_json::from_str::<&RawValue>(text) {
        Ok(whole) => {
            let top: Object = serde_json::from_str(whole.get()).unwrap_or_default();
            let lists = ["results", "memories", "entities", "relations"]
                .into_iter()
                .filter_map(|key| Some((key, list(top.get(key))?)));
            let lists: Vec<_> = lists.chain(list(Some(&whole)).map(|all| ("item", all))).collect();
            let present = lists.first().map_or(1, |(_, first)| first.len());
            if let Some(all) = ["count", "total"]
                .iter()
                .find_map(|key| text_of(top.get(*key)?)?.parse::<usize>().ok())
                .filter(|all| *all > present)
            {
                skipped.push(Skipped::new("the other pages", format!("the file counts {all} memories and holds {present}: save and import each page")));
            }
            items.extend(lists.is_empty().then(|| ("line 1".to_owned(), whole)));
            items.extend(lists.into_iter().flat_map(|(key, all)| {
                (1..).zip(all).map(move |(number, item)| (format!("{key} {number}"), item))
            }));
        }
        Err(error) => {
            for (number, line) in
                (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
            {
                match serde_json::from_str(line) {
                    Ok(item) => items.push((format!("line {number}"), item)),
                    Err(_) => {
                        skipped.push(Skipped::new(format!("line {number}"), "it is not valid JSON"))
                    }
                }
            }
            // One document over many lines is damaged as a whole, and its pieces mean nothing.
            if text.lines().any(|line| ["{", "["].contains(&line.trim_end()))
                || items.iter().all(|(_, item)| !item.get().starts_with('{'))
            {
                return Err(SourceError::new(
                    None,
                    format!("it is neither JSON nor JSONL: {error}"),
                ));
            }
        }
    }
    let (mut facts, mut found, is_empty) = (Vec::new(), None, items.is_empty());
    for (place, item) in items {
        match serde_json::from_str(item.get()).map_err(|_| "it is not an object").and_then(facts_of)
        {
            Ok((kind, more)) => {
                found.get_or_insert(kind);
                facts.extend(more);
            }
            Err(reason) => skipped.push(Skipped::new(place, reason)),
        }
    }
    // A relation with a person at one end is as personal as what is observed of them.
    let people: BTreeSet<String> = facts
        .iter()
        .filter(|fact| is_personal_type(&fact.note_type))
        .filter_map(|fact| Some(fact.text.split_once(": ")?.0.to_owned()))
        .collect();
    for fact in facts.iter_mut().filter(|fact| {
        ["from", "to"].iter().any(|end| {
            fact.keys.get(*end).is_some_and(|name| people.contains(name) || is_personal_type(name))
        })
    }) {
        fact.note_type = "person".to_owned();
    }
    let mut seen = BTreeSet::new();
    facts.retain(|fact| seen.insert((fact.id.clone(), fact.text.clone())));
    let mut ids = BTreeSet::new();
    facts
        .iter_mut()
        .filter(|fact| !ids.insert(fact.id.clone()))
        .for_each(|fact| fact.id += &format!("-{}", fingerprint(fact.text.as_bytes())));
    let found = found.or(is_empty.then_some(Format::Mem0)).ok_or_else(|| {
        SourceError::new(None, "it has no item with `memory`, `observations` or `relationType`")
    })?;
    Ok((format.filter(|format| format.is_loose()).unwrap_or(found), facts, skipped))
}

fn facts_of(mut item: Object) -> Result<(Format, Vec<Fact>), &'static str> {
    let observations = item.remove("observations");
    let mut take = |keys: &[&str]| keys.iter().find_map(|key| text_of(item.remove(*key)?));
    let rest = |item: &Object| {
        item.iter()
            .filter_map(|(key, value)| Some((key.clone(), text_of(value)?)))
            .collect::<BTreeMap<_, _>>()
    };
    if let Some(memory) = take(&["memory"]) {
        let id = take(&["id"]);
        let metadata: Object = item
            .get("metadata")
            .and_then(|value| serde_json::from_str(value.get()).ok())
            .unwrap_or_default();
        let kind = metadata.get("type").or(item.get("type")).and_then(|kind| text_of(kind));
        return Ok((Format::Mem0, vec![Fact::new(id, memory, kind, rest(&item))]));
    }
    if let Some(relation) = take(&["relationType", "relationship"]) {
        let (from, to) = take(&["from", "source"])
            .zip(take(&["to", "target", "destination"]))
            .ok_or("the relation lacks one of its ends")?;
        take(&["type"]);
        let (text, mut keys) = (format!("{from} {} {to}", relation.replace('_', " ")), rest(&item));
        keys.extend([("from".to_owned(), from), ("to".to_owned(), to)]);
        return Ok((Format::Mcp, vec![Fact::new(None, text, None, keys)]));
    }
    let name = take(&["name"]).ok_or("it has no `memory`, `name` or `relationType`")?;
    let mut kind = take(&["entityType", "entity_type"]);
    // The reference server's prompt calls the person `default_user`, whatever the type is.
    if is_personal_type(&name) && !kind.as_deref().is_some_and(is_personal_type) {
        kind = Some("person".to_owned());
    }
    take(&["type"]);
    let said = observations.map(|all| list(Some(&all)).unwrap_or(vec![all])).unwrap_or_default();
    let mut texts: Vec<String> = said
        .into_iter()
        .filter_map(text_of)
        .map(|observation| format!("{name}: {observation}"))
        .collect();
    if texts.is_empty() {
        texts.push(format!(
            "{name}: {}",
            kind.as_deref().ok_or("the entity has no type and no observation")?
        ));
    }
    Ok((
        Format::Mcp,
        texts.into_iter().map(|text| Fact::new(None, text, kind.clone(), rest(&item))).collect(),
    ))
}

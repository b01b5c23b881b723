//! The schema that schemars derives, cut down to what every model's API takes.
//!
//! Gemini's and OpenAI's APIs each refuse some of `$ref`, `anyOf`, null types, formats and
//! defaults. So an [`Argument`] can hold only a plain type, a description and a list of choices.

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// What a tool does at most. A host decides by this whether to ask before a call.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Effect {
    Reads,
    Adds,
    Overwrites,
    /// It adds, and reaches a remote.
    Publishes,
}

pub(super) struct ToolSchema {
    pub(super) name: String,
    description: String,
    effect: Effect,
    pub(super) arguments: Vec<(String, Argument)>,
    pub(super) required: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Argument {
    #[serde(rename = "type")]
    pub(super) kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Box<Argument>>,
    #[serde(rename = "enum", default, skip_serializing_if = "Vec::is_empty")]
    pub(super) choices: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    /// Whether a blank, or a word such as `null`, may be meant. Clients are not told.
    #[serde(default, skip_serializing)]
    pub(super) verbatim: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    String,
    Integer,
    Boolean,
    Array,
}

/// One tool for each variant of an enum that is tagged by `name` and holds its `arguments`.
pub(super) fn tools_of<Request: JsonSchema>() -> Vec<ToolSchema> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Request>().to_value();
    let variants = schema["oneOf"].as_array().into_iter().flatten();
    let tools: serde_json::Result<_> = variants.map(ToolSchema::of_variant).collect();
    tools.expect("each tool has a description, an effect and plain arguments")
}

impl ToolSchema {
    fn of_variant(variant: &Value) -> serde_json::Result<Self> {
        let request = &variant["properties"]["arguments"];
        let mut arguments = Vec::new();
        for (name, schema) in request["properties"].as_object().into_iter().flatten() {
            arguments.push((name.clone(), Argument::deserialize(without_null(schema))?));
        }
        Ok(Self {
            name: String::deserialize(&variant["properties"]["name"]["const"])?,
            description: String::deserialize(&variant["description"])?,
            effect: Effect::deserialize(&variant["effect"])?,
            required: Option::deserialize(&request["required"])?.unwrap_or_default(),
            arguments,
        })
    }

    pub(super) fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|(known, _)| known == name).map(|(_, argument)| argument)
    }

    /// The hint for a call that does not fit.
    pub(super) fn usage(&self) -> String {
        let names: Vec<&str> = self.arguments.iter().map(|(name, _)| name.as_str()).collect();
        if names.is_empty() {
            return format!("`{}` takes no arguments", self.name);
        }
        format!("`{}` takes: {}", self.name, names.join(", "))
    }

    /// The entry in `tools/list`.
    pub(super) fn into_listed(self) -> Tool {
        let arguments = self.arguments.into_iter().map(|(name, argument)| (name, json!(argument)));
        let mut schema = Map::new();
        schema.insert("type".to_owned(), json!("object"));
        schema.insert("properties".to_owned(), arguments.collect());
        if !self.required.is_empty() {
            schema.insert("required".to_owned(), json!(self.required));
        }
        let annotations = ToolAnnotations::new()
            .read_only(self.effect == Effect::Reads)
            .destructive(self.effect == Effect::Overwrites)
            .open_world(self.effect == Effect::Publishes);
        Tool::new(self.name, self.description, schema).with_annotations(annotations)
    }
}

/// The schema of an `Option`, as that of its value. `required` says that it may be left out.
fn without_null(schema: &Value) -> Value {
    let mut schema = schema.clone();
    if let Some(kinds) = schema["type"].as_array()
        && let Some(kind) = kinds.iter().find(|kind| *kind != "null")
    {
        schema["type"] = kind.clone();
    }
    if let Some(choices) = schema.get_mut("enum").and_then(Value::as_array_mut) {
        choices.retain(|choice| !choice.is_null());
    }
    schema
}

//! The tools. Their list is derived from [`Request`], so a tool cannot be listed without being handled.
//!
//! The doc comments of the variants, and of their arguments' fields, are what a model reads. Every
//! session pays for them, so they are short.

use floppy_ops::{Failure, Session};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::schema::{self, Effect, ToolSchema};
use super::{Reply, arguments, read, tend, write};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
pub(super) enum Request {
    /// The brief to begin a session with: what needs attention, git, status and the index.
    #[schemars(extend("effect" = Effect::Reads))]
    Start(read::Start),
    /// Find notes by what they say. Each hit has its evidence and age.
    #[schemars(extend("effect" = Effect::Reads))]
    Search(read::Search),
    /// Open notes, each with its rev. A half's name gives its index.
    #[schemars(extend("effect" = Effect::Reads))]
    Read(read::Read),
    /// Save one fact that cost work, outlives the task and is not in the repository. If you did not run it, the evidence is `read`. Give a rule or a trap the `on_` trigger that fits, so that it is shown unasked.
    #[schemars(extend("effect" = Effect::Adds))]
    Add(write::Add),
    /// Change a note. `body` and `description` overwrite, and need the `rev` of the last read or write.
    #[schemars(extend("effect" = Effect::Overwrites))]
    Edit(write::Edit),
    /// Rename, move or remove a note, and repair links. Removing needs `rev`, and `replaced_by` if it is linked.
    #[schemars(extend("effect" = Effect::Overwrites))]
    MoveOrRemove(write::MoveOrRemove),
    /// Read the status file, or change one section. Replacing or removing text needs the file's `rev`.
    #[schemars(extend("effect" = Effect::Overwrites))]
    Now(write::Now),
    /// List moments in unreviewed transcripts that may be worth a note. It saves none: select, `add`, then pass `done`.
    #[schemars(extend("effect" = Effect::Adds))]
    Capture(tend::Capture),
    /// Show what has changed in the code that notes cite.
    #[schemars(extend("effect" = Effect::Adds))]
    Verify(tend::Verify),
    /// List proposals to merge, rewrite or delete notes. `approve` only one that the person has said yes to.
    #[schemars(extend("effect" = Effect::Overwrites))]
    Consolidate(tend::Consolidate),
    /// End a session: check, commit and sync the memory and the status files.
    #[schemars(extend("effect" = Effect::Publishes))]
    Wrap(tend::Wrap),
}

impl Request {
    pub(super) fn tools() -> Vec<ToolSchema> {
        schema::tools_of::<Self>()
    }

    /// Reads a call as a client sent it. `notice` hears of words that were taken for fillers.
    pub(super) fn parse(
        name: &str,
        given: Map<String, Value>,
        notice: impl FnOnce(String),
    ) -> Result<Self, Failure> {
        let tools = Self::tools();
        let Some(tool) = tools.iter().find(|tool| tool.name == name) else {
            let names: Vec<&str> = tools.iter().map(|tool| tool.name.as_str()).collect();
            let hint = format!("the tools are {}", names.join(", "));
            return Err(Failure::usage(format!("no tool is named `{name}`"), hint));
        };
        let misuse = |message: String| Failure::usage(message, tool.usage());
        let arguments = arguments::normalize(tool, given.clone()).map_err(misuse)?;
        let dropped = arguments::dropped_words(&given, &arguments);
        if !dropped.is_empty() {
            notice(format!("a word such as `null` counts as not given: {}", dropped.join(", ")));
        }
        serde_json::from_value(json!({"name": name, "arguments": arguments}))
            .map_err(|error| misuse(error.to_string()))
    }

    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        match self {
            Self::Start(request) => request.run(session),
            Self::Search(request) => request.run(session),
            Self::Read(request) => request.run(session),
            Self::Add(request) => request.run(session),
            Self::Edit(request) => request.run(session),
            Self::MoveOrRemove(request) => request.run(session),
            Self::Now(request) => request.run(session),
            Self::Capture(request) => request.run(session),
            Self::Verify(request) => request.run(session),
            Self::Consolidate(request) => request.run(session),
            Self::Wrap(request) => request.run(session),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, Value, json};

    use super::Request;
    use crate::mcp::arguments::normalize;
    use crate::mcp::schema::{Kind, ToolSchema};

    fn tool(name: &str) -> ToolSchema {
        Request::tools().into_iter().find(|tool| tool.name == name).unwrap()
    }

    fn normalized(name: &str, given: Value) -> Result<Value, String> {
        normalize(&tool(name), serde_json::from_value(given).unwrap()).map(Value::Object)
    }

    #[test]
    fn each_filler_in_each_option_of_each_tool_counts_as_not_given() {
        let fillers = json!([
            null,
            "",
            " \n",
            [],
            [""],
            [null],
            {},
            0,
            false,
            "null",
            "undefined",
            "None",
            "[]",
            "{}"
        ]);
        for tool in Request::tools() {
            let needed: Map<String, Value> =
                tool.required.iter().map(|name| (name.clone(), json!("x"))).collect();
            let bare = normalize(&tool, needed.clone()).unwrap();
            for filler in fillers.as_array().unwrap() {
                let mut given = needed.clone();
                // A verbatim text is for its request to judge.
                for (name, _) in tool.arguments.iter().filter(|(_, schema)| !schema.verbatim) {
                    given.entry(name).or_insert(filler.clone());
                }
                given.insert("unheard_of".to_owned(), filler.clone());
                assert_eq!(normalize(&tool, given.clone()).as_ref(), Ok(&bare), "{filler}");
                assert!(Request::parse(&tool.name, given, drop).is_ok(), "{} {filler}", tool.name);
            }
        }
    }

    #[test]
    fn each_value_that_a_schema_offers_is_taken() {
        for tool in Request::tools() {
            for (name, schema) in &tool.arguments {
                let values = match schema.kind {
                    Kind::String if schema.choices.is_empty() => vec![json!("x")],
                    Kind::String => schema.choices.iter().map(|choice| json!(choice)).collect(),
                    Kind::Integer => vec![json!(u64::MAX)],
                    Kind::Boolean => vec![json!(true)],
                    Kind::Array => vec![json!(["x"])],
                };
                for value in values {
                    let mut given: Map<String, Value> =
                        tool.required.iter().map(|name| (name.clone(), json!("x"))).collect();
                    given.insert(name.clone(), value);
                    assert!(
                        Request::parse(&tool.name, given, drop).is_ok(),
                        "{} {name}",
                        tool.name
                    );
                }
            }
        }
    }

    #[test]
    fn a_value_of_another_type_is_converted() {
        for (name, key, given, meant) in [
            ("capture", "limit", json!("5"), json!(5)),
            ("capture", "limit", json!(5.0), json!(5)),
            ("capture", "limit", json!(" 5.0 "), json!(5)),
            ("capture", "limit", json!("0"), Value::Null),
            ("capture", "done", json!("true"), json!(true)),
            ("capture", "done", json!("True"), json!(true)),
            ("capture", "done", json!(1), json!(true)),
            ("capture", "done", json!("False"), Value::Null),
            ("read", "notes", json!("a"), json!(["a"])),
            ("read", "notes", json!("[\"a\", \"\", 404]"), json!(["a", "404"])),
            ("read", "notes", json!("[[a]]"), json!(["[[a]]"])),
            ("read", "notes", json!(404), json!(["404"])),
            ("read", "notes", json!(["null"]), json!(["null"])),
            ("search", "query", json!(5433), json!("5433")),
            ("search", "query", json!(0), json!("0")),
            ("search", "query", json!("undefined"), json!("undefined")),
            ("search", "query", json!("[\"a\"]"), json!("[\"a\"]")),
            ("verify", "note", json!(["a"]), json!("a")),
            ("now", "action", json!(" Set"), json!("set")),
            ("now", "text", json!("None"), json!("None")),
            ("now", "text", json!(0), json!("0")),
            ("now", "wait_for_previous", json!(true), Value::Null),
        ] {
            assert_eq!(normalized(name, json!({key: given})).unwrap()[key], meant, "{given}");
        }
    }

    #[test]
    fn a_value_that_means_nothing_here_is_refused() {
        for (name, given, complaint) in [
            ("capture", json!({"limit": 2.5}), "`limit` must be a whole number above 0"),
            ("capture", json!({"limit": "many"}), "`limit` must be a whole number above 0"),
            ("capture", json!({"done": "later"}), "`done` must be true or false"),
            ("capture", json!({"dome": true}), "there is no argument `dome`"),
            ("now", json!({"action": "rm"}), "`action` must be one of read, set, append, remove"),
            ("verify", json!({"note": ["a", "b"]}), "`note` must be text"),
            ("read", json!({"notes": [{"slug": "a"}]}), "`notes` must be a list of texts"),
            ("read", json!({"notes": [""]}), "`notes` is missing"),
            ("add", json!({"slug": "a", "description": " "}), "`description` is missing"),
        ] {
            assert_eq!(normalized(name, given).unwrap_err(), complaint);
        }
    }
}

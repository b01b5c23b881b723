//! The list of tools. Every session pays for it, so it is written by hand and kept short.

use floppy_model::{Evidence, NoteType};
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

#[derive(PartialEq)]
enum Effect {
    Reads,
    Adds,
    Overwrites,
}

fn text(description: &str) -> Value {
    if description.is_empty() {
        json!({"type": "string"})
    } else {
        json!({"type": "string", "description": description})
    }
}

fn texts(description: &str) -> Value {
    json!({"type": "array", "items": {"type": "string"}, "description": description})
}

fn one_of(values: &[&str]) -> Value {
    json!({"type": "string", "enum": values})
}

fn flag(description: &str) -> Value {
    json!({"type": "boolean", "description": description})
}

fn tool(
    name: &'static str,
    effect: Effect,
    description: &'static str,
    required: &[&str],
    properties: Value,
) -> Tool {
    let mut schema = Map::from_iter([
        ("type".to_owned(), json!("object")),
        ("properties".to_owned(), properties),
    ]);
    schema.extend((!required.is_empty()).then(|| ("required".to_owned(), json!(required))));
    let annotations = ToolAnnotations::new()
        .read_only(effect == Effect::Reads)
        .destructive(effect == Effect::Overwrites)
        .open_world(name == "wrap");
    Tool::new(name, description, schema).with_annotations(annotations)
}

pub(super) fn all() -> Vec<Tool> {
    use Effect::{Adds, Overwrites, Reads};
    let (limit, scope) =
        (json!({"type": "integer", "minimum": 1}), one_of(floppy_model::ScopeName::NAMES));
    let (note, rev) = (text("A slug or path"), text("As `read` gave it"));
    let (kind, evidence, cite) = (
        one_of(NoteType::NAMES),
        one_of(Evidence::NAMES),
        texts("Code that the fact rests on, as PATH[:FROM-TO]"),
    );
    vec![
        tool(
            "start",
            Reads,
            "The brief to begin a session with: what needs attention, git, the status files and the index.",
            &[],
            json!({}),
        ),
        tool(
            "search",
            Reads,
            "Find notes by what they say. Each hit is one line with its evidence and age.",
            &["query"],
            json!({"query": text("Any words; \"quotes\" mark a phrase"), "limit": limit, "half": text("Only this top-level folder"), "at": text("A past date or commit")}),
        ),
        tool(
            "read",
            Reads,
            "Open notes, each with its rev. A half's name gives its index.",
            &["notes"],
            json!({"notes": texts("Slugs or paths"), "section": text("Only this heading"), "outline": flag("Only the headings"), "source": flag("The transcript lines that it came from"), "at": text("A past date or commit")}),
        ),
        tool(
            "add",
            Adds,
            "Save one fact that cost work, outlives the task and cannot be read from the repository. If you did not run it, the evidence is `read`. Names similar notes.",
            &["slug", "description"],
            json!({"slug": text("A few words"), "description": text("The fact in one line"), "body": text("Why, and how to apply it"), "type": kind, "evidence": evidence, "as_of": text("The day of the evidence; today if absent"),
                "half": text("Its folder"), "scope": scope, "cite": cite, "source": text("As `capture` gave it")}),
        ),
        tool(
            "edit",
            Overwrites,
            "Change a note. `append` and `old` with `new` are safe beside other writers; `body` and `description` overwrite, and need `rev`.",
            &["note"],
            json!({"note": note, "rev": rev, "append": text(""), "old": text("Text that occurs once"), "new": text(""), "body": text(""), "description": text(""), "type": kind, "evidence": evidence,
                "as_of": text("Only after checking the fact again"), "cite": cite}),
        ),
        tool(
            "move_or_remove",
            Overwrites,
            "Rename or move a note, or remove it, and repair the links. Removing needs `rev`, and `replaced_by` if other notes link to it.",
            &["note"],
            json!({"note": note, "rev": rev, "slug": text("Its new slug"), "half": text("Its new folder"), "scope": scope, "remove": {"type": "boolean"}, "replaced_by": text("A note, path or URL")}),
        ),
        tool(
            "now",
            Overwrites,
            "Read the status file, or change one section of it. Replacing or removing text that is there needs the file's `rev`.",
            &[],
            json!({"action": one_of(&["read", "set", "append", "remove"]), "section": text("Its heading"), "text": text(""), "rev": text(""), "personal": flag("This person's file on this machine")}),
        ),
        tool(
            "capture",
            Adds,
            "List the moments in unreviewed transcripts that may be worth a note. It saves none: select, `add`, then call it with `done`.",
            &[],
            json!({"transcript": text("A .jsonl file; those that the hooks saw if absent"), "limit": limit, "done": flag("Mark them as reviewed")}),
        ),
        tool(
            "consolidate",
            Overwrites,
            "List proposals to merge, rewrite or delete notes. Pass `approve` only for one that the person has said yes to.",
            &[],
            json!({"half": text(""), "limit": limit, "approve": text("A proposal's id"), "body": text("The merged or rewritten text"), "description": text(""), "decline": text("A proposal's id"), "reason": text("")}),
        ),
        tool(
            "wrap",
            Adds,
            "End a session: check, commit and sync the memory and the status files.",
            &["message"],
            json!({"message": text("What was learned"), "files": texts("Only these, when others work in the same tree")}),
        ),
    ]
}

//! What the hook does before a tool runs: it holds a command, or hands the pins to a subagent.

use floppy_model::clip;
use floppy_search::Hit;
use serde_json::{Value, json};

use super::run::Run;
use super::triggers::Subjects;
use super::{Hook, NOTES_MAX, labelled};
use crate::label::LABEL;

const HELD: &str = "The command has not run: the user has asked that it be held once, so that you read this first. If it is still right, run it again.";
const BODY_CHARS: usize = 1200;

impl Hook<'_> {
    pub(super) fn before_tool(&self) -> Option<Value> {
        let tool = self.event.tool_name.as_deref();
        if tool.is_some() && tool == self.dialect.subagent_tool {
            return self.prompt_with_pins();
        }
        self.hold()
    }

    fn hold(&self) -> Option<Value> {
        let refusal = self.dialect.refusal?;
        if !self.site.personal().holds_commands || !self.is_on("tool") {
            tracing::debug!("commands are not held");
            return None;
        }
        let run = Run::of(self.event, self.dialect.failure)?;
        let applying = self.notes_applying(&Subjects::new(Vec::new(), Some(&run)));
        let mut notes = Vec::new();
        for applying in &applying {
            let path = applying.note.path();
            // A mark that cannot be kept would hold the command for ever.
            if self.marks.make(&format!("held for {path}")) {
                notes.push(applying);
            }
        }
        if notes.is_empty() {
            return None;
        }
        let mut lines = vec![HELD.to_owned()];
        for (number, applying) in notes.into_iter().enumerate() {
            self.marks.first(applying.note.path().as_str());
            let mut hit = Hit::of_note(self.site.layout(), &applying.note);
            let body = applying.note.body().trim();
            let shows_body = number < NOTES_MAX && hit.description.is_some();
            if shows_body {
                hit.snippet.clear();
            }
            lines.push(format!("- On {}: {}", applying.occasion, self.line(hit)));
            if shows_body {
                let body = floppy_text::mask_secrets(body);
                lines.extend(clip(&body, BODY_CHARS).lines().map(|line| format!("  {line}")));
            }
        }
        Some(refusal.of(self.event.name(), &labelled(&lines)))
    }

    fn prompt_with_pins(&self) -> Option<Value> {
        let prompt = self.event.tool_input["prompt"].as_str()?;
        let pins = self.pins();
        // A host that is wired in two ways has had them added already.
        if pins.is_empty() || prompt.contains(LABEL) {
            return None;
        }
        // The answer replaces the whole input, so the other arguments go along.
        let mut input = self.event.tool_input.clone();
        input["prompt"] = json!(format!("{prompt}\n\n{}", labelled(&pins)));
        Some(
            json!({"hookSpecificOutput": {"hookEventName": self.event.name(), "tool_input": input}}),
        )
    }
}

//! Maps what makes another tool load a rule onto pins and triggers.

use floppy_model::{Audience, Frontmatter, Memory, Note, RelPath, Trigger, TriggerKind};
use floppy_quota::{Fill, Pins};

use crate::item::Item;

/// Where Cursor and Copilot keep a rule's globs. Claude Code's `paths` is floppy's own name.
const GLOB_KEYS: [&str; 2] = ["globs", "applyTo"];
/// The globs with which a Copilot rule says "always".
const EVERYTHING: [&str; 3] = ["**", "**/*", "*"];

/// Hands out the pins that the memory has room for.
pub(crate) struct Rules<'a> {
    /// Where the source is.
    origin: &'a str,
    shared: Fill,
    personal: Fill,
    /// The slugs of the rules that always loaded, and got no pin.
    pub(crate) unpinned: Vec<String>,
}

impl<'a> Rules<'a> {
    pub(crate) fn new(memory: &Memory, origin: &'a str) -> Self {
        let pins = Pins::of(memory);
        let [shared, personal] = [Audience::Shared, Audience::Private].map(|it| pins.fill(it));
        Self { origin, shared, personal, unpinned: Vec::new() }
    }

    /// The text of an imported `note` with its pin and its globs.
    ///
    /// An update of `old` keeps what was set there, unless the source has a value of its own.
    pub(crate) fn apply(&mut self, note: &Note, item: &Item, old: Option<&Note>) -> String {
        let mut text = note.as_str().to_owned();
        let globs = globs(note);
        // A private note has no pointer, so only a pin can keep it in the brief.
        let was_in_brief =
            item.loaded_under.is_some() || item.mentions.iter().any(|it| it.loaded_at.is_some());
        let is_always = is_always_loaded(note, &whole_path(self.origin, &item.file), &globs)
            || old.is_none() && was_in_brief && note.scope().is_private();
        for kind in TriggerKind::ALL {
            let mut items = note.trigger_texts(*kind);
            if items.is_empty() && *kind == TriggerKind::Path && !is_always {
                items.clone_from(&globs);
            }
            if items.is_empty() {
                items = old.map(|old| old.trigger_texts(*kind)).unwrap_or_default();
            }
            if items != note.trigger_texts(*kind) {
                text = Frontmatter::set_list(&text, kind.key(), &items);
            }
        }
        let was_pinned = old.is_some_and(Note::is_pinned);
        if was_pinned || (is_always || note.is_pinned()) && self.take_pin(note) {
            Frontmatter::set_true(&text, "pinned")
        } else if note.is_pinned() {
            Frontmatter::remove(&text, "pinned")
        } else {
            text
        }
    }

    fn take_pin(&mut self, note: &Note) -> bool {
        let fill = if note.scope().is_private() { &mut self.personal } else { &mut self.shared };
        if fill.used >= fill.cap {
            self.unpinned.push(note.slug().to_owned());
            return false;
        }
        fill.used += 1;
        true
    }
}

fn globs(note: &Note) -> Vec<&str> {
    let items = GLOB_KEYS.iter().flat_map(|key| note.values(key));
    // Cursor writes each glob of a line in quotes or without, and `null` for none.
    let globs = items.flat_map(|item| TriggerKind::Path.split(item));
    let globs = globs.map(|glob| glob.trim_matches(['"', '\''])).filter(|glob| *glob != "null");
    globs.filter(|glob| Trigger::new(TriggerKind::Path, glob).is_ok()).collect()
}

fn is_always_loaded(note: &Note, file: &str, globs: &[&str]) -> bool {
    let is_flagged = note.value("alwaysApply").and_then(floppy_model::parse_switch);
    let is_for_everything =
        note.field("applyTo").is_some() && globs.iter().any(|glob| EVERYTHING.contains(glob));
    // Claude Code has no flag: it loads each rule that names no paths.
    let is_unscoped = file.contains("/.claude/rules/")
        && globs.is_empty()
        && note.trigger_texts(TriggerKind::Path).is_empty();
    is_flagged.unwrap_or(is_for_everything || is_unscoped)
}

/// The whole path of a source's file, with `/` on every system.
fn whole_path(origin: &str, file: &RelPath) -> String {
    format!("/{}/{file}", origin.replace('\\', "/").trim_end_matches('/'))
}

//! What loaded at every start in the source, and whether it still does.

use floppy_edit::{EditError, Editor, StandingRule, is_directive};
use floppy_model::{Memory, Note};

use crate::item::Item;
use crate::{Skipped, Summary};

/// The new notes that the source's tool put before the agent, by their text or by their pointer.
#[derive(Default)]
pub(crate) struct Loading {
    notes: Vec<Loaded>,
    /// The rules that an update has taken out of their notes.
    revoked: Vec<StandingRule>,
}

struct Loaded {
    id: String,
    slug: String,
    /// Its pointer's offset in the router. `None` if its whole text loaded.
    pointer_at: Option<usize>,
    rules: Vec<StandingRule>,
}

impl Loading {
    /// Records what loaded of `item`, which is now `note`. `router_line` is its new pointer there, if any.
    pub(crate) fn add(&mut self, item: &Item, note: &Note, router_line: Option<&str>) {
        let mention = item.mentions.iter().find(|mention| mention.loaded_at.is_some());
        let mut rules = Vec::new();
        if let Some(headings) = &item.loaded_under {
            rules = StandingRule::all_in(note, headings);
        } else if let Some(mention) = mention {
            let is_said = router_line.is_some_and(|line| line.contains(&mention.hook))
                && !mention.headings.iter().any(|heading| is_directive(heading));
            if mention.is_rule && !is_said {
                rules.push(StandingRule::of_pointer(
                    &mention.title,
                    &mention.hook,
                    &mention.headings,
                    note,
                ));
            }
        } else {
            return;
        }
        // The router is shared, so a private note's rule loads through its pin.
        if note.scope().is_private() {
            rules.clear();
        }
        let pointer_at =
            mention.and_then(|it| it.loaded_at).filter(|_| item.loaded_under.is_none());
        self.notes.push(Loaded {
            id: item.id.clone(),
            slug: note.slug().to_owned(),
            pointer_at,
            rules,
        });
    }

    /// Records how the rules of `item` have changed from the note `old` to `new`.
    pub(crate) fn update(&mut self, item: &Item, old: &Note, new: &Note) {
        let Some(headings) = item.loaded_under.as_ref().filter(|_| !new.scope().is_private())
        else {
            return;
        };
        let [before, mut rules] = [old, new].map(|note| StandingRule::all_in(note, headings));
        self.revoked.extend(before.iter().filter(|rule| !rules.contains(rule)).cloned());
        // A rule that is as it was may have been taken out of the router on purpose.
        rules.retain(|rule| !before.contains(rule));
        self.notes.push(Loaded {
            id: item.id.clone(),
            slug: new.slug().to_owned(),
            pointer_at: None,
            rules,
        });
    }

    /// Writes the rules into the router: those in prose first, then the pointers in their order.
    pub(crate) fn keep_rules(&mut self, editor: &mut Editor) -> Result<(), EditError> {
        editor.withdraw_rules(&self.revoked)?;
        self.notes.sort_by_key(|loaded| loaded.pointer_at);
        let rules = self.notes.iter().flat_map(|loaded| loaded.rules.clone());
        editor.keep_rules(rules.collect()).map(drop)
    }

    /// Says in `summary` what loads in `memory`, which the import has left, and what no longer does.
    pub(crate) fn account(self, memory: &Memory, summary: &mut Summary) {
        let router = memory.router().map_or("", |router| router.as_str());
        for Loaded { id, slug, pointer_at, rules } in self.notes {
            let Some(note) = memory.find(&slug) else { continue };
            let (kept, lost): (Vec<_>, Vec<_>) =
                rules.iter().partition(|rule| rule.is_stated_in(router));
            summary.rules.extend(kept.iter().map(|rule| rule.text.clone()));
            for rule in &lost {
                summary.rules_left_out.push(Skipped::new(note.path(), &rule.text));
            }
            let has_line = note.is_pinned() || note.path().depth() == 0 || !rules.is_empty();
            match pointer_at {
                None => summary.texts_not_loaded.push(id),
                Some(_) if !has_line => summary.pointers_not_loaded.push(id),
                Some(_) => {}
            }
        }
    }
}

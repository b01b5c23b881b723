//! Puts what an import did into words.

use std::fmt;

use floppy_import::Summary;
use floppy_model::{Thousands, clip, count};

use super::Imported;
use crate::outcome::write_lines;
use crate::read::start::HOOK_BYTES;
use crate::shell_word;

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEAD_LISTED: usize = 8;
        let Summary { imported, updated, changed, unchanged, skipped, dead_links, quota, .. } =
            &self.summary;
        for item in skipped {
            writeln!(f, "skipped {}: {}", item.source, item.reason)?;
        }
        for link in dead_links.iter().take(DEAD_LISTED) {
            let change = "now plain text, as the source has no such note";
            writeln!(f, "in {}, {change}: {}", link.source, link.reason)?;
        }
        if dead_links.len() > DEAD_LISTED {
            writeln!(
                f,
                "and {} more such links, which `--json` lists",
                dead_links.len() - DEAD_LISTED
            )?;
        }
        for note in changed {
            writeln!(
                f,
                "{} has changed in the source; `--update` overwrites {} with it",
                note.source, note.path
            )?;
        }
        if let pinned @ [_, ..] = &self.summary.pinned[..] {
            writeln!(
                f,
                "pinned, so see that each description states its rule: {}",
                pinned.join(", ")
            )?;
        }
        if let unpinned @ [_, ..] = &self.summary.unpinned[..] {
            writeln!(
                f,
                "no longer always loaded, as `pins_max` has no room: {}",
                unpinned.join(", ")
            )?;
        }
        write_loading(f, &self.summary)?;
        // The status and the git lines come first in a brief, and take about a tenth of it.
        if !self.summary.rules.is_empty() && self.router_bytes > HOOK_BYTES * 9 / 10 {
            writeln!(
                f,
                "The router has {}, and a hook's brief only {}, so its end is cut unless the host loads it by itself, as Claude Code does after `floppy link`. Take out the rules that need not always load.",
                count(self.router_bytes, "byte"),
                Thousands(HOOK_BYTES)
            )?;
        }
        if let copied @ [_, ..] = &self.summary.attachments[..] {
            writeln!(f, "{} copied, as notes link to them.", count(copied.len(), "attachment"))?;
        }
        for line in quota {
            writeln!(f, "quota.lock: {line}")?;
        }
        writeln!(
            f,
            "From {}: {} imported, {} updated, {unchanged} already here, {} skipped.",
            self.format,
            count(imported.len(), "note"),
            updated.len(),
            skipped.len()
        )?;
        if !imported.is_empty() {
            let private = imported.iter().filter(|note| note.private).count();
            writeln!(
                f,
                "{private} of type user went to the private scope. The other {} will be committed by `floppy wrap`, so read them first.",
                imported.len() - private
            )?;
        }
        if imported.iter().any(|note| !note.private && note.path.depth() > 0) {
            writeln!(
                f,
                "To name the halves and write their lines: `floppy index regroup --plan FILE`."
            )?;
        }
        if let Some(file) = &self.review
            && self.waiting > 0
        {
            writeln!(
                f,
                "Nobody has selected {} yet. Answer in `floppy inbox`, take all with `--all`, or answer in this file and apply it:\nfloppy import --apply {}",
                count(self.waiting, "loose fact"),
                shell_word(file)
            )?;
        }
        write_lines(f, &self.linked)
    }
}

/// What the source put before the agent at every start, and what has become of that.
fn write_loading(f: &mut fmt::Formatter<'_>, summary: &Summary) -> fmt::Result {
    const RULES_LISTED: usize = 20;
    let Summary { rules, rules_left_out, pointers_not_loaded, texts_not_loaded, .. } = summary;
    if !rules.is_empty() {
        let rules = count(rules.len(), "rule");
        writeln!(f, "Still in every brief: {rules}, under \"Standing rules\" in the router.")?;
    }
    for rule in rules_left_out.iter().take(RULES_LISTED) {
        let text = clip(&rule.reason, 100);
        writeln!(
            f,
            "no longer always loaded, as the router has no room: {text} ({})",
            rule.source
        )?;
    }
    if rules_left_out.len() > RULES_LISTED {
        writeln!(
            f,
            "and {} more such rules, which `--json` lists",
            rules_left_out.len() - RULES_LISTED
        )?;
    }
    if !pointers_not_loaded.is_empty() {
        let pointers = count(pointers_not_loaded.len(), "pointer");
        writeln!(
            f,
            "No longer in every brief, but one read away in the halves: {pointers}, which `--json` lists."
        )?;
    }
    if !texts_not_loaded.is_empty() {
        let texts = texts_not_loaded.join(", ");
        writeln!(f, "No longer loaded whole, but kept as notes: {}", clip(&texts, 400))?;
    }
    Ok(())
}

//! Codex lists a skill twice if both the home folder and the project have it.
//!
//! So the project's copy is switched off while there are two. Only the person's own config can do that.

use std::path::{Path, PathBuf};

use floppy_ops::Failure;
use serde_json::json;

use super::{personal_hooks, user_config};
use crate::host::{Audience, Situation};
use crate::wiring::{Draft, Part, Setting, hooks_in, skill_files};

const KEYS: &[&str] = &["skills", "config"];

/// Whether the skills of this audience would be a second set.
pub(super) fn are_doubled(situation: &Situation) -> bool {
    let other = match situation.audience {
        Audience::Me => situation.root(),
        Audience::Team => &situation.environment.home,
    };
    situation.root() != situation.environment.home
        && copies_in(other).iter().all(|file| file.exists())
}

/// The settings that switch this project's copies off.
pub(super) fn switches(situation: &Situation) -> Vec<Part> {
    copies_in(situation.root()).iter().map(|file| switch(situation, file)).collect()
}

/// Makes the switches follow a draft that adds or deletes skills, whichever host that is for.
pub(crate) fn list_once(situation: &Situation, draft: &mut Draft) -> Result<(), Failure> {
    // A damaged config is for `doctor` to name, and does not stop another host's set-up.
    let Ok(entries) = draft.setting(&user_config(situation), KEYS) else { return Ok(()) };
    let switched_off: Vec<&Path> = entries
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|entry| entry["path"].as_str().map(Path::new))
        .collect();
    let home = &situation.environment.home;
    let is_wired = is_wired(situation, draft);
    for (personal, shared) in copies_in(home).iter().zip(copies_in(situation.root())) {
        if draft.deletes(personal) {
            // Every project's copy is now the only one there.
            let inside = personal.strip_prefix(home).unwrap_or(personal);
            for file in switched_off.iter().filter(|file| file.ends_with(inside)) {
                switch(situation, file).remove(draft)?;
            }
        } else if draft.deletes(&shared) {
            switch(situation, &shared).remove(draft)?;
        } else if is_wired
            && *personal != shared
            && draft.text(personal)?.is_some()
            && draft.text(&shared)?.is_some()
        {
            switch(situation, &shared).install(draft)?;
        }
    }
    Ok(())
}

fn is_wired(situation: &Situation, draft: &mut Draft) -> bool {
    [personal_hooks(situation), situation.root().join(".codex/hooks.json")].iter().any(|file| {
        draft.setting(file, &["hooks"]).is_ok_and(|events| !hooks_in(&events).is_empty())
    })
}

fn copies_in(folder: &Path) -> Vec<PathBuf> {
    skill_files(&folder.join(".agents/skills")).into_iter().map(|skill| skill.file).collect()
}

fn switch(situation: &Situation, skill: &Path) -> Part {
    Part::Setting(Setting {
        file: user_config(situation),
        keys: KEYS,
        value: json!({"path": skill.to_string_lossy(), "enabled": false}),
        is_list_item: true,
        purpose: "Codex lists floppy's skills once, though your home folder and this project both have them",
        is_needed_elsewhere: false,
    })
}

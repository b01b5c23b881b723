//! Makes the ceilings and the indexes fit what was imported.

use floppy_edit::{EditError, Editor};
use floppy_model::{Plan, QUOTA_FILE, RelPath, Settings};
use floppy_quota::{CapMove, Quota, Usage};

/// Gives what it did to `quota.lock`. `is_new` tells an imported note by its slug.
pub(crate) fn fit(
    editor: &mut Editor,
    is_new: impl Fn(&str) -> bool,
) -> Result<Vec<String>, EditError> {
    let (path, mut said) = (RelPath::fixed(QUOTA_FILE), Vec::new());
    let write = |editor: &mut Editor, text: &str| {
        let mut plan = Plan::new();
        plan.write(&path, editor.memory().document(QUOTA_FILE).map(|lock| lock.text()), text);
        editor.apply(plan)
    };
    let is_first = editor.memory().file(QUOTA_FILE).is_none();
    if is_first {
        write(editor, &floppy_quota::first_lock(editor.memory(), 0))?;
    }
    let Some(quota) = Quota::of(editor.memory()) else { return Ok(said) };
    editor.split_full()?;
    let memory = editor.memory();
    let mut text = memory.document(QUOTA_FILE).map_or("", |lock| lock.as_str()).to_owned();
    if is_first {
        text = floppy_quota::first_lock(memory, 0);
    } else if let Ok(raised) = floppy_quota::raise(&quota, &Usage::of(memory), None) {
        said.extend(
            raised
                .iter()
                .map(|cap| format!("{} rises to {}", cap.key, floppy_model::Thousands(cap.to))),
        );
        text = CapMove::apply(&raised, &text);
    }
    let is_large = |size: usize| quota.note_chars_max().is_some_and(|cap| size > cap);
    let lock = Quota::parse(&text);
    let large = memory
        .notes()
        .filter(|note| note.scope().is_corpus() && is_large(note.size()) && is_new(note.slug()))
        .map(|note| note.path());
    let (large, known): (Vec<&RelPath>, _) = (large.collect(), lock.grandfathered());
    let more: Vec<&str> = large
        .iter()
        .filter(|path| !lock.is_grandfathered(path))
        .map(|path| path.as_str())
        .collect();
    if !more.is_empty() {
        text = Settings::set(&text, "grandfathered", &[known, more].concat().join(","));
    }
    said.extend((!large.is_empty()).then(|| {
        format!("{} over the note cap, and grandfathered", floppy_model::count(large.len(), "note"))
    }));
    write(editor, &text).map(|()| said)
}

//! Makes the ceilings and the indexes fit what was imported.

use floppy_edit::{EditError, Editor};
use floppy_index::{Load, Tree};
use floppy_model::{Plan, QUOTA_FILE, RelPath, Settings};
use floppy_quota::{Band, CapMove, Fill, Quota, Usage};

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
    // A split may fill the index above it, so this goes on until none has an effect.
    while let Some(dir) = overfull(editor, &quota).into_iter().find_map(|dir| {
        editor.split(&dir).map(|made| (!made.is_empty()).then_some(dir)).transpose()
    }) {
        dir?;
    }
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

/// The folders whose index is nearly full or over, the deepest first.
fn overfull(editor: &Editor, quota: &Quota) -> Vec<String> {
    let (memory, tree) = (editor.memory(), Tree::new(editor.memory()));
    let is_full = |used: usize, cap: usize| Fill::new(used, cap).band() != Band::Clear;
    let full = tree.indexes().iter().filter(|index| {
        let load = Load::by_host(index.document().as_str());
        let is_router_full = is_full(load.lines, Load::LINES_MAX)
            || is_full(load.units, Load::UNITS_MAX)
            || is_full(load.chars, memory.config().index_chars_max());
        quota.pointers_max().is_some_and(|cap| is_full(index.entries().count(), cap))
            || index.is_router() && is_router_full
    });
    let mut dirs: Vec<String> = full.map(|index| index.path().dir().to_owned()).collect();
    dirs.sort_by(|a, b| b.cmp(a));
    dirs
}

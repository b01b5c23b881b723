//! Places each note of a source in the memory.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::{EditError, Editor, Slug, pointer_for};
use floppy_index::{NewPointer, escape};
use floppy_model::{
    Date, Frontmatter, INDEX_FILE, Note, NoteType, Plan, RelPath, Splice, fingerprint, one_line,
    splice,
};
use floppy_quota::Quota;
use serde::Serialize;

use crate::convert::{Relinker, parse, with_fields, without_dead_links};
use crate::grouping::Grouping;
use crate::item::{Item, items};
use crate::place::Placer;
use crate::{Skipped, Source};

const FROM: &str = "imported_from";
const REV: &str = "imported_rev";

/// How to import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Take the source's version of each note that has changed there.
    pub update: bool,
    /// Today's date, so that an `as_of` in the future is not taken for one.
    pub today: Option<Date>,
}

/// One note of the source, and where it is in the memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// What the source calls it.
    pub source: String,
    /// The note.
    pub path: RelPath,
    /// Whether it is in the private scope.
    pub private: bool,
}

/// What became of everything in a source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The new notes.
    pub imported: Vec<Imported>,
    /// Those that were given the source's newer text.
    pub updated: Vec<Imported>,
    /// Those that have changed in the source, and were left as they are.
    pub changed: Vec<Imported>,
    /// How many were imported before.
    pub unchanged: usize,
    /// What was left out.
    pub skipped: Vec<Skipped>,
    /// The links that led nowhere and are now plain text. Each `reason` is the link's target.
    pub dead_links: Vec<Skipped>,
    /// What was done to `quota.lock`.
    pub quota: Vec<String>,
}

/// Plans the import. What an earlier one brought in is not added again.
pub fn import(
    editor: &mut Editor,
    source: &Source,
    options: &Options,
) -> Result<Summary, EditError> {
    let (memory, grouping) = (editor.memory().clone(), Grouping::of(source));
    let mut summary = Summary {
        skipped: [&source.skipped[..], &grouping.skipped].concat(),
        ..Summary::default()
    };
    let mut placer = Placer::new(&memory);
    let mut earlier: BTreeMap<&str, Vec<&Note>> = BTreeMap::new();
    memory
        .notes()
        .filter_map(|note| Some((note.value(FROM)?, note)))
        .for_each(|(id, note)| earlier.entry(id).or_default().push(note));
    for skipped in &mut summary.skipped {
        let live = earlier
            .get(skipped.source.as_str())
            .into_iter()
            .flatten()
            .find(|note| note.value(REV).is_some_and(|rev| rev.starts_with(&source.key)));
        skipped.reason.extend(
            live.map(|note| format!("; {}, from an earlier import, is still live", note.path())),
        );
    }
    let (mut relinker, mut pending) = (Relinker::new(&source.memory, &memory), Vec::new());
    for item in items(source, &grouping) {
        let (key, content) = item.rev.split_once('-').unwrap_or_default();
        let known = |test: &dyn Fn(&str) -> bool| {
            earlier
                .get(item.id.as_str())?
                .iter()
                .find(|note| note.value(REV).is_some_and(test))
                .copied()
        };
        let wanted =
            Slug::new(&format!(" {}", item.note.slug())).or_else(|_| Slug::new("imported note"))?;
        // A note that was merged into another has lost its marks, but not its name.
        let heir = || {
            memory
                .heirs(wanted.as_str())
                .into_iter()
                .find(|heir| heir.value(FROM) != Some(&item.id))
        };
        let same = known(&|rev| rev.split('-').nth(1) == Some(content)).or_else(heir);
        let old = same.or_else(|| known(&|rev| rev.starts_with(key)));
        let path = old.map_or_else(
            || placer.place(&wanted, &item.group, source.format.note_type(&item.note)),
            |old| Ok(old.path().clone()),
        )?;
        relinker.homes.insert(item.note.path().clone(), path.clone());
        let entry = Imported {
            source: item.id.clone(),
            private: memory.layout().scope(&path).is_private(),
            path,
        };
        match (same, old) {
            (Some(_), _) => summary.unchanged += 1,
            (None, Some(_)) if !options.update => summary.changed.push(entry),
            (None, Some(old))
                if !old.value(REV).is_some_and(|rev| rev.ends_with(&words_rev(old))) =>
            {
                summary.skipped.push(Skipped::new(&item.id, format!("{} has changed here too: bring the two together by hand, or remove it and import again", entry.path)));
            }
            (None, Some(_))
                if !entry.private && source.format.note_type(&item.note) == NoteType::User =>
            {
                summary.skipped.push(Skipped::new(
                    &item.id,
                    format!("it is about the user now, so first make {} private", entry.path),
                ));
            }
            _ => pending.push((item, entry, old)),
        }
    }
    let line_max = Quota::of(&memory).unwrap_or_default().pointer_line_max();
    let (mut plan, mut pointers) = (Plan::new(), Vec::new());
    for (item, entry, old) in pending {
        let mut dead = Vec::new();
        let (text, pointer) =
            convert(source, &item, &entry, &relinker, (line_max, options.today), &mut dead);
        summary.dead_links.extend(dead.into_iter().map(|target| Skipped::new(&item.id, target)));
        plan.write(&entry.path, old.map(|old| old.text()), &text);
        pointers.extend(old.is_none().then_some(pointer));
        if old.is_some() { &mut summary.updated } else { &mut summary.imported }.push(entry);
    }
    if plan.is_empty() {
        return Ok(summary);
    }
    for (dir, title) in &placer.new_folders {
        let index =
            RelPath::resolve(dir, INDEX_FILE).ok_or_else(|| EditError::BadHalf(dir.clone()))?;
        let inside = summary.imported.iter().filter(|new| new.path.inside(dir).is_some()).take(12);
        let hook = inside
            .map(|new| new.path.stem().replace(['-', '_'], " "))
            .collect::<Vec<_>>()
            .join(", ");
        plan.write(&index, None, &format!("# {}\n", escape(title)));
        pointers.push(NewPointer::new(index, title, &hook));
    }
    let after = memory.after(&plan);
    for path in summary.imported.iter().chain(&summary.updated).map(|new| &new.path) {
        if let Some((note, text)) =
            after.document(path.as_str()).zip(without_dead_links(&after, path))
        {
            plan.write(path, Some(note.text()), &text);
        }
    }
    editor.apply(plan)?;
    editor.point(pointers)?;
    let slugs: BTreeSet<String> = summary
        .imported
        .iter()
        .chain(&summary.updated)
        .map(|new| new.path.stem().to_owned())
        .collect();
    summary.quota = crate::fit::fit(editor, |slug| slugs.contains(slug))?;
    // A split has moved some of them.
    for entry in summary.imported.iter_mut().chain(&mut summary.updated) {
        entry.path = editor
            .memory()
            .find(entry.path.stem())
            .map_or(entry.path.clone(), |note| note.path().clone());
    }
    Ok(summary)
}

/// The note's text and its pointer.
fn convert(
    source: &Source,
    item: &Item,
    entry: &Imported,
    relinker: &Relinker,
    (line_max, today): (usize, Option<Date>),
    dead: &mut Vec<String>,
) -> (String, NewPointer) {
    let (path, first) = (&entry.path, item.mentions.first());
    let hooks: Vec<String> = item
        .mentions
        .iter()
        .map(|mention| relinker.relinked(&mention.hook, &mention.index, path, dead))
        .collect();
    let note = parse(
        item.note.path(),
        relinker.relinked(&item.note.as_str().replace("\r\n", "\n"), &item.file, path, dead),
    );
    let text = with_fields(
        &note,
        path.stem(),
        source.format.note_type(&item.note),
        hooks.first().map(String::as_str),
        today,
    );
    let mut note = parse(path, Frontmatter::set(&text, FROM, &item.id));
    let pointer = match first.zip(hooks.first()) {
        Some((mention, hook)) if !hook.is_empty() && !hook.contains("](") => {
            NewPointer::new(path.clone(), &mention.title, "")
                .with_markdown(hook)
                .among(note.note_type())
        }
        Some((mention, _)) => {
            NewPointer::new(path.clone(), &mention.title, note.summary()).among(note.note_type())
        }
        None => pointer_for(&note),
    };
    let line = if entry.private { String::new() } else { pointer.line(path.dir(), line_max) };
    for (mention, hook) in item.mentions.iter().zip(&hooks) {
        let said = one_line(&format!(
            "{line} {} {} {}",
            note.summary(),
            note.body(),
            path.stem().replace(['-', '_'], " ")
        ))
        .to_lowercase();
        if ![&mention.title, hook].iter().all(|part| said.contains(&part.to_lowercase())) {
            let dash = if hook.is_empty() { "" } else { " — " };
            note = parse(
                path,
                note.text().appended(&format!("Listed as: {}{dash}{hook}", mention.title), 2),
            );
        }
    }
    let text = Frontmatter::set(note.as_str(), REV, &format!("{}-{}", item.rev, words_rev(&note)));
    (format!("{}\n", text.trim_end()), pointer)
}

/// Tells whether anyone has changed an imported note's words. floppy's own moves change only its links.
fn words_rev(note: &Note) -> String {
    let unlinked = splice(
        note.as_str(),
        note.links()
            .iter()
            .filter(|link| link.span().start >= note.body_start())
            .map(|link| Splice::new(link.target_span(), "")),
    );
    fingerprint(
        one_line(&format!("{} {}", note.summary(), &unlinked[note.body_start()..])).as_bytes(),
    )[..6]
        .to_owned()
}

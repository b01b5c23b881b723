//! Places each note of a source in the memory.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::{EditError, Editor, Slug, pointer_for};
use floppy_index::NewPointer;
use floppy_model::{
    Date, Document, Frontmatter, Link, Memory, Note, NoteType, Plan, Splice, fingerprint, one_line,
    splice,
};
use floppy_quota::Quota;
use floppy_topics::spelled;

use crate::convert::{parse, with_fields};
use crate::grouping::Grouping;
use crate::item::{Item, items};
use crate::links::{Relinker, without_dead_links};
use crate::loading::Loading;
use crate::place::Placer;
use crate::rules::Rules;
use crate::{Imported, LinkedFile, Skipped, Source, Summary};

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
    /// Those of the source's [linked files](Source::linked_files) that were found.
    pub files: BTreeMap<String, LinkedFile>,
}

/// Plans the import. What an earlier one brought in is not added again.
pub fn import(
    editor: &mut Editor,
    source: &Source,
    options: &Options,
) -> Result<Summary, EditError> {
    let memory = editor.memory().clone();
    let mut run = Import::new(&memory, source, options);
    let grouping = Grouping::of(source, &|id| run.earlier.contains_key(id));
    run.list_skipped(&grouping);
    let mut items = items(source, &grouping);
    run.placer.group(items.iter_mut().filter(|item| run.old_note(item).is_none()));
    // Every note needs its place before any link can be rewritten.
    let mut pending = Vec::new();
    for item in items {
        pending.extend(run.place(item)?);
    }
    for note in pending {
        run.write(note);
    }
    run.account_for_files();
    if run.plan.is_empty() {
        return Ok(run.summary);
    }
    run.placer.add_indexes(&grouping.folder_lines, &mut run.plan, &mut run.pointers)?;
    run.drop_dead_links();

    let Import { plan, pointers, rules, mut loading, mut summary, .. } = run;
    summary.unpinned = rules.unpinned;
    editor.apply(plan)?;
    for old in summary.updated.iter().filter_map(|entry| memory.note(entry.path.as_str())) {
        editor.follow_new_description(old)?;
    }
    loading.keep_rules(editor)?;
    editor.point(pointers)?;
    let slugs: BTreeSet<String> = summary.written().map(|path| path.stem().to_owned()).collect();
    summary.quota = crate::fit::fit(editor, |slug| slugs.contains(slug))?;
    // A split has moved some of them.
    for entry in summary.imported.iter_mut().chain(&mut summary.updated) {
        if let Some(note) = editor.memory().find(entry.path.stem()) {
            entry.path = note.path().clone();
        }
    }
    loading.account(editor.memory(), &mut summary);
    Ok(summary)
}

/// One import while it is planned.
struct Import<'a> {
    memory: &'a Memory,
    source: &'a Source,
    options: &'a Options,
    /// The notes of earlier imports, by what their source called them.
    earlier: BTreeMap<&'a str, Vec<&'a Note>>,
    line_max: usize,
    placer: Placer<'a>,
    relinker: Relinker<'a>,
    rules: Rules<'a>,
    loading: Loading,
    plan: Plan,
    pointers: Vec<NewPointer>,
    summary: Summary,
}

/// A note that has its place, and is still to be written.
struct Pending<'a> {
    item: Item<'a>,
    entry: Imported,
    /// The note of an earlier import that it updates.
    old: Option<&'a Note>,
}

impl<'a> Import<'a> {
    fn new(memory: &'a Memory, source: &'a Source, options: &'a Options) -> Self {
        let mut earlier: BTreeMap<&str, Vec<&Note>> = BTreeMap::new();
        for note in memory.notes() {
            if let Some(id) = note.value(FROM) {
                earlier.entry(id).or_default().push(note);
            }
        }
        Self {
            memory,
            source,
            options,
            earlier,
            line_max: Quota::of(memory).unwrap_or_default().pointer_line_max(),
            placer: Placer::new(memory, source),
            relinker: Relinker::new(source, memory, &options.files),
            rules: Rules::new(memory, &source.origin),
            loading: Loading::default(),
            plan: Plan::new(),
            pointers: Vec::new(),
            summary: Summary::default(),
        }
    }

    /// The note that an earlier import made of `id`, if its `imported_rev` passes `test`.
    fn earlier_note(&self, id: &str, test: impl Fn(&str) -> bool) -> Option<&'a Note> {
        self.earlier.get(id)?.iter().copied().find(|note| note.value(REV).is_some_and(&test))
    }

    fn list_skipped(&mut self, grouping: &Grouping) {
        for skipped in self.source.skipped.iter().chain(&grouping.skipped) {
            let mut skipped = skipped.clone();
            let is_of_this_source = |rev: &str| rev.starts_with(&self.source.key);
            if let Some(live) = self.earlier_note(&skipped.source, is_of_this_source) {
                skipped.reason +=
                    &format!("; {}, from an earlier import, is still live", live.path());
            }
            self.summary.skipped.push(skipped);
        }
    }

    /// The note that an earlier import made of `item`, and whether the item is as it was then.
    fn old_note(&self, item: &Item) -> Option<(&'a Note, bool)> {
        let (key, content) = item.rev.split_once('-').unwrap_or_default();
        let same = self.earlier_note(&item.id, |rev| rev.split('-').nth(1) == Some(content));
        // A note that was merged into another has lost its marks, but not its name.
        let heir = || {
            let heirs = self.memory.heirs(wanted_slug(item).ok()?.as_str());
            heirs.into_iter().find(|heir| heir.value(FROM) != Some(&item.id))
        };
        match same.or_else(heir) {
            Some(note) => Some((note, true)),
            None => Some((self.earlier_note(&item.id, |rev| rev.starts_with(key))?, false)),
        }
    }

    /// Finds the item's note or a place for it. Gives it back if it is to be written.
    fn place(&mut self, item: Item<'a>) -> Result<Option<Pending<'a>>, EditError> {
        let (old, is_same) = self.old_note(&item).unzip();
        let path = match old {
            Some(old) => old.path().clone(),
            None => self.placer.place(&item, &wanted_slug(&item)?)?,
        };
        self.relinker.homes.insert(item.note.path().clone(), path.clone());
        let private = self.memory.layout().scope(&path).is_private();
        let entry = Imported { source: item.id.clone(), private, path };
        if is_same == Some(true) {
            self.summary.unchanged += 1;
            return Ok(None);
        }
        if let Some(old) = old {
            if !self.options.update {
                self.summary.changed.push(entry);
                return Ok(None);
            }
            if let Some(reason) = self.obstacle_to_update(old, &item) {
                self.summary.skipped.push(Skipped::new(&item.id, reason));
                return Ok(None);
            }
        }
        Ok(Some(Pending { item, entry, old }))
    }

    /// Why `old` cannot be given the text that `item` has now.
    fn obstacle_to_update(&self, old: &Note, item: &Item) -> Option<String> {
        let path = old.path();
        if has_changed_here(old) {
            let remedy = "bring the two together by hand, or remove it and import again";
            return Some(format!("{path} has changed here too: {remedy}"));
        }
        let is_personal = self.source.format.note_type(&item.note) == NoteType::User;
        if is_personal && !old.scope().is_private() {
            return Some(format!("it is about the user now, so first make {path} private"));
        }
        None
    }

    fn write(&mut self, Pending { item, entry, old }: Pending) {
        let mut dead = Vec::new();
        let (text, pointer) = self.convert(&item, &entry, &mut dead);
        let scope = self.memory.layout().scope(&entry.path);
        let note = Note::new(Document::parse(entry.path.clone(), text.into()), scope);
        let text = self.rules.apply(&note, &item, old);
        if parse(&entry.path, text.clone()).is_pinned() {
            self.summary.pinned.push(note.slug().to_owned());
        }
        self.summary
            .dead_links
            .extend(dead.into_iter().map(|target| Skipped::new(&item.id, target)));
        self.plan.write(&entry.path, old.map(|old| old.text()), &text);
        if let Some(old) = old {
            self.loading.update(&item, old, &note);
            self.summary.updated.push(entry);
        } else {
            let router_line = (entry.path.depth() == 0).then(|| pointer.line("", self.line_max));
            self.loading.add(&item, &note, router_line.as_deref());
            self.pointers.push(pointer);
            self.summary.imported.push(entry);
        }
    }

    /// The note's text and its pointer. `dead` gets the target of each link that leads nowhere.
    fn convert(
        &mut self,
        item: &Item,
        entry: &Imported,
        dead: &mut Vec<String>,
    ) -> (String, NewPointer) {
        let path = &entry.path;
        let mut hooks = Vec::new();
        for mention in item.mentions {
            hooks.push(self.relinker.relinked(&mention.hook, &mention.index, path, dead));
        }
        let text = item.note.as_str().replace("\r\n", "\n");
        let note = parse(item.note.path(), self.relinker.relinked(&text, &item.file, path, dead));
        let note_type = self.source.format.note_type(&item.note);
        let first_hook = hooks.first().map(String::as_str);
        let text = with_fields(&note, path.stem(), note_type, first_hook, self.options.today);
        let mut note = parse(path, Frontmatter::set(&text, FROM, &item.id));
        let pointer = match item.mentions.first().zip(first_hook) {
            Some((mention, hook)) => listed_pointer(&note, &mention.title, hook),
            None => listed_pointer(&note, "", ""),
        };
        // What an index said of the note, and its pointer has no room for, goes into the note.
        let line =
            if entry.private { String::new() } else { pointer.line(path.dir(), self.line_max) };
        let slug_words = path.stem().replace(['-', '_'], " ");
        for (mention, hook) in item.mentions.iter().zip(&hooks) {
            let said = format!("{line} {} {} {slug_words}", note.summary(), note.body());
            let said = one_line(&said).to_lowercase();
            if ![&mention.title, hook].iter().all(|part| said.contains(&part.to_lowercase())) {
                let dash = if hook.is_empty() { "" } else { " — " };
                let listed = format!("Listed as: {}{dash}{hook}", mention.title);
                note = parse(path, note.text().appended(&listed, 2));
            }
        }
        let text = Frontmatter::set(
            note.as_str(),
            REV,
            &format!("{}-{}", item.rev, words_rev(&note, note.links())),
        );
        (format!("{}\n", text.trim_end()), pointer)
    }

    /// Copies the attachments that are linked. Those, and the project's own files, are not left out.
    fn account_for_files(&mut self) {
        for (path, name) in &self.relinker.attachments {
            if let Some(LinkedFile::Attachment(bytes)) = self.options.files.get(*name)
                && self.memory.file(path.as_str()).is_none()
            {
                self.plan.change(path.into(), None, Some(bytes.clone()));
                self.summary.attachments.push(path.clone());
            }
        }
        self.summary.skipped.retain(|skipped| !self.options.files.contains_key(&skipped.source));
    }

    fn drop_dead_links(&mut self) {
        let after = self.memory.after(&self.plan);
        for path in self.summary.written() {
            if let Some(note) = after.document(path.as_str())
                && let Some(text) = without_dead_links(&after, path)
            {
                self.plan.write(path, Some(note.text()), &text);
            }
        }
    }
}

fn wanted_slug(item: &Item) -> Result<Slug, EditError> {
    Slug::new(&format!(" {}", item.note.slug())).or_else(|_| Slug::new("imported note"))
}

/// The pointer for a note, with what the source's index said of it. A hook with a link gives way to the summary.
fn listed_pointer(note: &Note, title: &str, hook: &str) -> NewPointer {
    let path = note.path().clone();
    let usual = spelled(pointer_for(note).title(), &[note.body()]);
    // A file's name says no more than the path beside it.
    let is_no_title = title.is_empty() || title.ends_with(".md") && !title.contains(' ');
    let title = if is_no_title { &usual } else { title };
    let pointer = if hook.is_empty() || hook.contains("](") {
        pointer_for(note).titled(title)
    } else {
        NewPointer::new(path, title, "").with_markdown(hook)
    };
    pointer.among(note.note_type())
}

/// Whether anyone has changed an imported note's words.
fn has_changed_here(note: &Note) -> bool {
    let Some(rev) = note.value(REV) else { return true };
    // Earlier versions of floppy counted the path of an HTML link among the words.
    let outside_html = note.links().iter().filter(|link| !link.is_html());
    !rev.ends_with(&words_rev(note, note.links())) && !rev.ends_with(&words_rev(note, outside_html))
}

/// A fingerprint of a note's words without the targets of `links`, which floppy's own moves change.
fn words_rev<'a>(note: &Note, links: impl IntoIterator<Item = &'a Link>) -> String {
    let in_body = links.into_iter().filter(|link| link.span().start >= note.body_start());
    let unlinked = splice(note.as_str(), in_body.map(|link| Splice::new(link.target_span(), "")));
    let words = one_line(&format!("{} {}", note.summary(), &unlinked[note.body_start()..]));
    fingerprint(words.as_bytes())[..6].to_owned()
}

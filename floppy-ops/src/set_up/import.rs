//! `import`.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_import::{Fact, Format, KnownFacts, Source, Summary, read_review, write_review};
use floppy_model::{RelPath, Text, count};
use floppy_quota::Quota;
use floppy_repo::{Site, Workspace, real_path};
use serde::Serialize;

use crate::editing::Warning;
use crate::outcome::write_lines;
use crate::pending::{Inbox, Item};
use crate::plumbing::link::link;
use crate::{Edited, Failure, FailureKind, Session, Written, review_file, shell_word};

/// What to import, and how.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A folder or a file. Without it, the project's Claude Code auto-memory.
    pub source: Option<PathBuf>,
    /// Its format, if that is not to be detected.
    pub from: Option<Format>,
    /// Take the notes that have changed in the source.
    pub update: bool,
    /// Take loose facts with no review.
    pub all: bool,
    /// Where to write the review file.
    pub plan: Option<PathBuf>,
    /// Afterwards, make the auto-memory a link to the floppy memory.
    pub link: bool,
}

/// What an import did.
#[derive(Debug, Serialize)]
pub struct Imported {
    format: Format,
    #[serde(flatten)]
    summary: Summary,
    /// The review file, and how many facts wait in it.
    review: Option<String>,
    waiting: usize,
    linked: Vec<String>,
}

impl Imported {
    fn new(format: Format, summary: Summary) -> Self {
        Self { format, summary, review: None, waiting: 0, linked: Vec::new() }
    }
}

/// Brings another tool's memory in, as one operation. The source is only read.
pub fn import(session: &Session, options: &Options) -> Result<Edited<Imported>, Failure> {
    let site = target(session)?;
    let auto_memory = site.auto_memory().map(|auto| auto.dir().to_owned());
    let own = auto_memory.filter(|dir| dir != site.dir());
    let cwd = &session.environment().cwd;
    let given = options.source.as_ref().map(|source| real_path(&cwd.join(source)));
    if options.link && given.is_some() && given != own {
        let hint = "give no source, or leave `--link` out";
        return Err(Failure::usage("`--link` is for this repository's own auto-memory", hint));
    }
    if given.is_none() || options.link {
        for host_link in site.host_links() {
            host_link.require_own()?;
        }
    }
    let source = match given.or(own) {
        Some(path) => read(session, site, &path, options.from)?,
        None if options.link => Source::of_folder("", [], Some(Format::Claude)),
        None => {
            return Err(Failure::not_found(
                "Claude Code has no auto-memory of its own for this repository",
                "name a folder or a file to import",
            ));
        }
    };
    if source.format().is_loose() && !options.all {
        return write_for_review(session, &source, options.plan.as_deref());
    }
    let mut imported = write_notes(session, &source, options.update)?;
    if options.link && imported.written.is_waiting() {
        session.notice("nothing was linked; run this again once the import is approved");
    } else if options.link {
        imported.detail.linked = link_auto_memory(session, site, &imported.detail.summary)?;
    }
    Ok(imported)
}

/// Imports the approved facts of a review file.
pub fn apply(session: &Session, file: &Path) -> Result<Edited<Imported>, Failure> {
    target(session)?;
    let (mut facts, format) = read_review(&review_file::read(session, file)?).map_err(|error| {
        let message = format!("{}: {error}", file.display());
        Failure::usage(message, "correct that; nothing was imported").caused_by(error)
    })?;
    let waiting = facts.iter().filter(|fact| fact.decision.trim().is_empty()).count();
    let is_declined = |fact: &&Fact| !fact.decision.trim().is_empty() && !fact.is_approved();
    let declined: Vec<String> = facts.iter().filter(is_declined).map(Item::id_of_fact).collect();
    facts.retain(Fact::is_approved);
    let mut imported = write_notes(session, &Source::of_facts(facts, format), true)?;
    session.settle(&imported.written, &declined);
    imported.detail.review = Some(file.display().to_string());
    imported.detail.waiting = waiting;
    Ok(imported)
}

fn target(session: &Session) -> Result<&Site, Failure> {
    session.floppy_site("import").map_err(|failure| {
        if !matches!(failure.kind, FailureKind::NoMemory | FailureKind::Usage) {
            return failure;
        }
        let message = "there is no floppy memory here to import into";
        let hint = "run `floppy init` first; the source is the argument, as in `floppy import DIR`";
        Failure::new(FailureKind::NoMemory, message, hint).caused_by(failure)
    })
}

fn read(
    session: &Session,
    site: &Site,
    path: &Path,
    format: Option<Format>,
) -> Result<Source, Failure> {
    let origin = path.to_string_lossy();
    if path.starts_with(site.dir()) {
        let message = format!("{origin} is part of the memory itself");
        return Err(Failure::usage(message, "name another folder"));
    }
    if path.is_dir() {
        return read_folder(session, site, path, format);
    }
    let text = review_file::read(session, path)?;
    if let Ok(name) = RelPath::new(&path.file_name().unwrap_or_default().to_string_lossy())
        && is_note_file(&name)
    {
        return Ok(Source::of_folder(&origin, [(name, Ok(text.to_bytes()))], format));
    }
    Source::of_json(&origin, text.as_str(), format)
        .map_err(|error| unusable(path, &error.to_string()).caused_by(error))
}

fn read_folder(
    session: &Session,
    site: &Site,
    dir: &Path,
    format: Option<Format>,
) -> Result<Source, Failure> {
    if format.is_some_and(Format::is_loose) {
        return Err(unusable(dir, "that format is one file, and this is a folder"));
    }
    let folder = Workspace::new(Site::folder(session.environment(), dir)?);
    let listing = folder.listing();
    let mut files = Vec::new();
    for entry in listing.entries() {
        if !dir.join(entry.path().as_str()).starts_with(site.dir()) {
            let bytes = if is_note_file(entry.path()) { entry.bytes() } else { Ok(Vec::new()) };
            files.push((entry.path().clone(), bytes));
        }
    }
    // The summary lists the files of other formats as skipped.
    let mut passed_over = listing.passed_over().clone();
    passed_over.other_formats.clear();
    for line in passed_over.to_string().lines() {
        session.notice(line);
    }
    for claim in folder.site().untrusted() {
        let notice =
            format!("a symlink in the source leads out of it, to {claim}, which was not read");
        session.notice(notice);
    }
    if !files.iter().any(|(path, _)| is_note_file(path)) {
        let message = format!("{} has no .md or .mdc file", dir.display());
        let hint = "name the folder that holds the notes, or a JSON file itself";
        return Err(Failure::not_found(message, hint));
    }
    Ok(Source::of_folder(&dir.to_string_lossy(), files, format))
}

fn is_note_file(path: &RelPath) -> bool {
    path.is_markdown() || path.as_str().ends_with(".mdc")
}

fn unusable(source: &Path, reason: &str) -> Failure {
    let hint = format!("the formats are {}", Format::NAMES.join(", "));
    Failure::usage(format!("cannot import {}: {reason}", source.display()), hint)
}

fn write_notes(
    session: &Session,
    source: &Source,
    update: bool,
) -> Result<Edited<Imported>, Failure> {
    let mut options = floppy_import::Options::default();
    options.update = update;
    options.today = Some(session.today());
    let mut quota = Quota::default();
    let mut imported = session.edit(&format!("import {}", source.format()), |_, editor| {
        let summary = floppy_import::import(editor, source, &options)?;
        quota = Quota::of(editor.memory()).unwrap_or_default();
        Ok(Imported::new(source.format(), summary))
    })?;
    session.settle(&imported.written, &Vec::from_iter(source.facts().iter().map(Item::id_of_fact)));
    // The summary has counted the long notes that the import allows.
    imported.warnings.retain(|warning| {
        let Warning::Finding(found) = warning else { return true };
        let path = found.location().and_then(|location| location.in_memory());
        found.rule() != "note-quota" || !path.is_some_and(|path| quota.is_grandfathered(path))
    });
    Ok(imported)
}

/// Puts the facts that are new into the inbox, and into a file in which many can be answered at once.
fn write_for_review(
    session: &Session,
    source: &Source,
    file: Option<&Path>,
) -> Result<Edited<Imported>, Failure> {
    let snapshot = session.snapshot()?;
    let known = KnownFacts::of(snapshot.memory());
    let mut new = source.facts().to_vec();
    new.retain(|fact| !known.contains(fact));
    let mut detail = Imported::new(source.format(), Summary::default());
    detail.summary.skipped = source.skipped().to_vec();
    detail.summary.unchanged = source.facts().len() - new.len();
    detail.waiting = new.len();

    if !new.is_empty() {
        let file = match file {
            Some(file) => file.to_owned(),
            // Outside the work tree, since these facts may be personal.
            None => session.draft_path("import.toml")?,
        };
        let is_pending = |fact: &Fact| fact.is_approved() && !known.contains(fact);
        let is_spent =
            |text: &Text| read_review(text).is_ok_and(|(facts, _)| !facts.iter().any(is_pending));
        let review = write_review(&new, source.format());
        detail.review = Some(review_file::write(session, &file, &review, is_spent)?);
    }
    if !session.is_dry_run() {
        let inbox = Inbox::of(session.site()?);
        for fact in &new {
            inbox.add(&Item::of_fact(fact, source.format()))?;
        }
    }
    Ok(Edited { written: Written::default(), detail, warnings: Vec::new() })
}

fn link_auto_memory(
    session: &Session,
    site: &Site,
    summary: &Summary,
) -> Result<Vec<String>, Failure> {
    if !summary.changed.is_empty() {
        let notes = count(summary.changed.len(), "note");
        let message =
            format!("the auto-memory was not linked, as it has a newer version of {notes}");
        return Err(Failure::refused(message, "add `--update`"));
    }
    if session.is_dry_run() {
        let line = "would back the auto-memory up, and link it to the floppy memory";
        return Ok(vec![line.to_owned()]);
    }
    let mut lines = Vec::new();
    for occupied in site.host_links().iter().filter(|link| link.is_occupied()) {
        lines.push(format!(
            "Claude Code's own folder is kept at {}. `floppy undo` does not move it back: to return to it, put it in the place of the link, and take `autoMemoryDirectory` out of .claude/settings.local.json.",
            occupied.back_up()?.display()
        ));
    }
    let wired = link(session)?;
    lines.extend(wired.done);
    lines.extend(wired.faults);
    Ok(lines)
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEAD_LISTED: usize = 20;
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

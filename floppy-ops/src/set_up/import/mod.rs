//! `import`.

mod reading;
mod report;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use floppy_import::{
    Fact, Format, KnownFacts, LinkedFile, Source, Summary, read_review, write_review,
};
use floppy_model::{Text, count};
use floppy_quota::Quota;
use floppy_repo::{Site, real_path};
use serde::Serialize;

use crate::editing::Warning;
use crate::pending::{Inbox, Item};
use crate::plumbing::link::link;
use crate::{Edited, Failure, FailureKind, Session, Written, review_file};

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
    /// The size of the router afterwards.
    #[serde(skip)]
    router_bytes: usize,
}

impl Imported {
    fn new(format: Format, summary: Summary) -> Self {
        Self { format, summary, review: None, waiting: 0, linked: Vec::new(), router_bytes: 0 }
    }
}

/// Brings another tool's memory in, as one operation. The source is only read.
pub fn import(session: &Session, options: &Options) -> Result<Edited<Imported>, Failure> {
    let site = target(session)?;
    let auto_memory = site.auto_memory().map(|auto| auto.dir().to_owned());
    let own = auto_memory.filter(|dir| dir != site.dir());
    let cwd = &session.environment().cwd;
    let given = options.source.as_ref().map(|source| real_path(&cwd.join(source)));
    let given = given.or_else(|| reading::usual_place(session, site, options.from?));
    if options.link && given.is_some() && given != own {
        let hint = "give no source, or leave `--link` out";
        return Err(Failure::usage("`--link` is for this repository's own auto-memory", hint));
    }
    if given.is_none() || options.link {
        for host_link in site.host_links() {
            host_link.require_own()?;
        }
    }
    // Serena's folder also holds its settings and caches, and a second import must know the notes again.
    let notes_in =
        |path: PathBuf| if path.ends_with(".serena") { path.join("memories") } else { path };
    let path = given.map(notes_in).or(own);
    let source = match &path {
        Some(path) => reading::read(session, site, path, options.from)?,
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
    let files = path.map(|path| reading::linked_files(site, &source, &path)).unwrap_or_default();
    let mut imported = write_notes(session, &source, files, options.update)?;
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
    let mut imported =
        write_notes(session, &Source::of_facts(facts, format), BTreeMap::new(), true)?;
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

fn write_notes(
    session: &Session,
    source: &Source,
    files: BTreeMap<String, LinkedFile>,
    update: bool,
) -> Result<Edited<Imported>, Failure> {
    let mut options = floppy_import::Options::default();
    options.update = update;
    options.files = files;
    options.today = Some(session.today());
    let mut quota = Quota::default();
    let mut imported = session.edit(&format!("import {}", source.format()), |_, editor| {
        let summary = floppy_import::import(editor, source, &options)?;
        quota = Quota::of(editor.memory()).unwrap_or_default();
        let router_bytes = editor.memory().router().map_or(0, |router| router.as_str().len());
        Ok(Imported { router_bytes, ..Imported::new(source.format(), summary) })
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

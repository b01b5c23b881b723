//! `import`.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_import::{Format, Source, Summary, read_review, write_review};
use floppy_model::{RelPath, Text, count};
use floppy_repo::{Error, HostLink, Site, real_path};
use serde::Serialize;

use crate::{Edited, Failure, FailureKind, Session, review_file, store};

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
pub struct Brought {
    format: Format,
    #[serde(flatten)]
    summary: Summary,
    /// The review file, and how many facts wait in it.
    review: Option<String>,
    waiting: usize,
    linked: Vec<String>,
}

/// Brings another tool's memory in, as one operation. The source is only read.
pub fn import(session: &Session, options: &Options) -> Result<Edited<Brought>, Failure> {
    let site = target(session)?;
    let own = site.auto_memory().map(|auto| auto.dir().to_owned()).filter(|dir| dir != site.dir());
    let given =
        options.source.as_ref().map(|source| real_path(&session.environment().cwd.join(source)));
    if options.link && given.is_some() && given != own {
        return Err(Failure::usage(
            "`--link` is for this repository's own auto-memory",
            "give no source, or leave `--link` out",
        ));
    }
    if given.is_none() || options.link {
        site.host_links().iter().try_for_each(HostLink::require_own)?;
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
        return review(session, site, &source, options.plan.as_deref());
    }
    let mut brought = bring(session, &source, options.update)?;
    if options.link {
        brought.detail.linked = link(session, site, &brought.detail.summary)?;
    }
    Ok(brought)
}

/// Imports the approved facts of a review file.
pub fn apply(session: &Session, file: &Path) -> Result<Edited<Brought>, Failure> {
    target(session)?;
    let unusable = |error| {
        Failure::usage(format!("{}: {error}", file.display()), "correct that; nothing was imported")
    };
    let (mut facts, format) = read_review(&review_file::read(session, file)?).map_err(unusable)?;
    let waiting = facts.iter().filter(|fact| fact.decision.trim().is_empty()).count();
    facts.retain(|fact| fact.is_approved());
    let mut brought = bring(session, &Source::of_facts(facts, format), true)?;
    (brought.detail.review, brought.detail.waiting) = (Some(file.display().to_string()), waiting);
    Ok(brought)
}

fn target(session: &Session) -> Result<&Site, Failure> {
    let hint = "run `floppy init` first; the source is the argument, as in `floppy import DIR`";
    session.floppy_site("import").map_err(|failure| match failure.kind {
        FailureKind::NoMemory | FailureKind::Usage => Failure::new(
            FailureKind::NoMemory,
            "there is no floppy memory here to import into",
            hint,
        ),
        _ => failure,
    })
}

fn read(
    session: &Session,
    site: &Site,
    path: &Path,
    format: Option<Format>,
) -> Result<Source, Failure> {
    let origin = path.to_string_lossy();
    let unusable = |reason: String| {
        Failure::usage(
            format!("cannot import {origin}: {reason}"),
            format!("the formats are {}", Format::NAMES.join(", ")),
        )
    };
    if path.starts_with(site.dir()) {
        return Err(Failure::usage(
            format!("{origin} is part of the memory itself"),
            "name another folder",
        ));
    }
    let is_markdown = |name: &RelPath| name.is_markdown() || name.as_str().ends_with(".mdc");
    let source = if path.is_dir() && format.is_some_and(Format::is_loose) {
        return Err(unusable("that format is one file, and this is a folder".to_owned()));
    } else if path.is_dir() {
        let folder = Site::folder(session.environment(), path)?;
        let entries = folder
            .entries(false)
            .into_iter()
            .filter(|entry| !path.join(entry.path().as_str()).starts_with(site.dir()));
        let files: Vec<_> = entries
            .map(|entry| {
                (
                    entry.path().clone(),
                    if is_markdown(entry.path()) { entry.bytes() } else { Ok(Vec::new()) },
                )
            })
            .collect();
        folder.untrusted().iter().for_each(|claim| {
            session.notice(format!(
                "a symlink in the source leads out of it, to {claim}, which was not read"
            ))
        });
        Source::of_folder(&origin, files, format)
    } else {
        let text: Text = review_file::read(session, path)?;
        match RelPath::new(&path.file_name().unwrap_or_default().to_string_lossy())
            .ok()
            .filter(is_markdown)
        {
            Some(name) => Source::of_folder(&origin, [(name, Ok(text.to_bytes()))], format),
            None => Source::of_json(&origin, text.as_str(), format)
                .map_err(|error| unusable(error.to_string()))?,
        }
    };
    if source.is_empty()
        && source.skipped().iter().all(|skipped| skipped.reason.contains("not markdown"))
        && !source.format().is_loose()
    {
        return Err(Failure::not_found(
            format!("{origin} has no .md or .mdc file"),
            "name the folder that holds the notes, or a JSON file itself",
        ));
    }
    Ok(source)
}

fn bring(session: &Session, source: &Source, update: bool) -> Result<Edited<Brought>, Failure> {
    let mut options = floppy_import::Options::default();
    (options.update, options.today) = (update, Some(session.today()));
    let mut brought = session.edit(&format!("import {}", source.format()), |_, editor| {
        let summary = floppy_import::import(editor, source, &options)?;
        Ok(Brought {
            format: source.format(),
            summary,
            review: None,
            waiting: 0,
            linked: Vec::new(),
        })
    })?;
    // The summary has counted these.
    brought.warnings.retain(|warning| !warning.contains("grandfathered"));
    Ok(brought)
}

fn review(
    session: &Session,
    site: &Site,
    source: &Source,
    file: Option<&Path>,
) -> Result<Edited<Brought>, Failure> {
    let memory = site.load();
    let known: std::collections::BTreeSet<(&str, &str)> = memory
        .notes()
        .filter_map(|note| {
            Some((note.value("imported_from")?, note.value("imported_rev")?.split('-').nth(1)?))
        })
        .collect();
    let is_known = |fact: &floppy_import::Fact| {
        fact.rev
            .split_once('-')
            .is_some_and(|(_, content)| known.contains(&(fact.id.as_str(), content)))
    };
    let new: Vec<_> = source.facts().iter().filter(|fact| !is_known(fact)).cloned().collect();
    let mut summary = Summary::default();
    (summary.skipped, summary.unchanged) =
        (source.skipped().to_vec(), source.facts().len() - new.len());
    // Outside the work tree unless asked for, since these facts may be personal.
    let file = file.map_or_else(
        || Ok::<_, Error>(site.state_dir()?.join("import.toml")),
        |file| Ok(file.to_owned()),
    )?;
    let is_spent = |text: &Text| {
        read_review(text)
            .is_ok_and(|(facts, _)| facts.iter().all(|fact| !fact.is_approved() || is_known(fact)))
    };
    let review = (!new.is_empty())
        .then(|| review_file::write(session, &file, &write_review(&new, source.format()), is_spent))
        .transpose()?;
    let detail = Brought {
        format: source.format(),
        summary,
        review,
        waiting: new.len(),
        linked: Vec::new(),
    };
    Ok(Edited { written: Default::default(), detail, warnings: Vec::new() })
}

fn link(session: &Session, site: &Site, summary: &Summary) -> Result<Vec<String>, Failure> {
    if !summary.changed.is_empty() {
        let message = format!(
            "the auto-memory was not linked, as it has a newer version of {}",
            count(summary.changed.len(), "note")
        );
        return Err(Failure::refused(message, "add `--update`"));
    }
    if session.is_dry_run() {
        return Ok(vec![
            "would back the auto-memory up, and link it to the floppy memory".to_owned(),
        ]);
    }
    let occupied = site.host_links().into_iter().filter(|link| link.is_occupied());
    let mut lines = occupied
        .map(|link| {
            Ok(format!("Claude Code's own folder is kept at {}. `floppy undo` does not move it back: to return to it, put it in the place of the link.", link.back_up()?.display()))
        })
        .collect::<Result<Vec<_>, Error>>()?;
    lines.extend(store::link(session, false)?.done);
    Ok(lines)
}

impl fmt::Display for Brought {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEAD_LISTED: usize = 20;
        let Summary { imported, updated, changed, unchanged, skipped, dead_links, quota, .. } =
            &self.summary;
        skipped
            .iter()
            .try_for_each(|item| writeln!(f, "skipped {}: {}", item.source, item.reason))?;
        dead_links.iter().take(DEAD_LISTED).try_for_each(|link| {
            writeln!(
                f,
                "in {}, now plain text, as the source has no such note: {}",
                link.source, link.reason
            )
        })?;
        if dead_links.len() > DEAD_LISTED {
            writeln!(
                f,
                "and {} more such links, which `--json` lists",
                dead_links.len() - DEAD_LISTED
            )?;
        }
        changed.iter().try_for_each(|note| {
            writeln!(
                f,
                "{} has changed in the source; `--update` overwrites {} with it",
                note.source, note.path
            )
        })?;
        quota.iter().try_for_each(|line| writeln!(f, "quota.lock: {line}"))?;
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
        if let Some(file) = self.review.as_ref().filter(|_| self.waiting > 0) {
            writeln!(
                f,
                "Nobody has selected {} yet. Answer in that file, or take all with `--all`:\nfloppy import --apply {}",
                count(self.waiting, "loose fact"),
                crate::shell_word(file)
            )?;
        }
        self.linked.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

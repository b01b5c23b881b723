//! `report`.

use std::fmt;
use std::fs;
use std::io::Read;
use std::path::Path;

use floppy_model::count;
use floppy_repo::{Error, Site, StatusFile};
use floppy_report::{Page, Sample};
use serde::Serialize;

use super::consolidate;
use crate::pending::Inbox;
use crate::{Failure, Outcome, Session};

/// Each sample lists a whole tree, so a long history is thinned to this many.
const SAMPLES_MAX: usize = 60;

/// The page shows this many proposals, and counts the rest.
const PROPOSALS_MAX: usize = 200;

/// The page that was written.
#[derive(Debug, Serialize)]
pub struct Reported {
    path: String,
    bytes: usize,
    /// How many private notes it has, and how many it leaves out.
    private: usize,
    left_out: usize,
    dry_run: bool,
}

/// Writes the HTML page. It replaces only an empty file, or another HTML page.
pub fn report(session: &Session, file: &Path, private: bool) -> Result<Reported, Failure> {
    let site = session.site()?;
    let path = session.environment().cwd.join(file);
    if !is_replaceable(&path) {
        let message = format!("{} exists, and is not an HTML page", file.display());
        return Err(Failure::refused(message, "name another file"));
    }
    let snapshot = session.snapshot()?;
    session.notice_passed_over(session.workspace()?);
    let findings = session.findings(site, &snapshot);
    let mut options = consolidate::options(session, site, &snapshot);
    options.limit = Some(PROPOSALS_MAX);
    let pass = floppy_consolidate::propose(snapshot.memory(), &options);
    let mut statuses = Vec::new();
    for which in StatusFile::ALL {
        if (private || which == StatusFile::Project)
            && let Some((location, Ok(text))) = site.status(which)
        {
            statuses.push((location, text));
        }
    }
    let named = if session.dir().is_some() { site.dir() } else { site.project().main_root() };
    let title = named.file_name().unwrap_or_default().to_string_lossy();
    let page = Page::new(&title, snapshot.memory(), session.today())
        .with_private(private)
        .with_dir(session.dir().map(Path::to_string_lossy).as_deref())
        .with_findings(&findings)
        .with_inbox(Inbox::of(site).ids().len())
        .with_proposals(&pass)
        .with_use(&options.heat, &options.drifted)
        .with_statuses(statuses)
        .with_history(history(session, site));

    let html = page.to_string();
    if !session.is_dry_run() {
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, &html))
            .map_err(|source| Error::Io { action: "write", path, source })?;
    }
    let private_notes = page.private_notes();
    Ok(Reported {
        path: file.display().to_string(),
        bytes: html.len(),
        private: if private { private_notes } else { 0 },
        left_out: if private { 0 } else { private_notes },
        dry_run: session.is_dry_run(),
    })
}

fn is_replaceable(path: &Path) -> bool {
    const DOCTYPE: &[u8] = b"<!doctype html>";
    if !path.is_file() || path.extension().is_some_and(|ending| ending == "html") {
        return true;
    }
    let mut start = Vec::new();
    let read =
        fs::File::open(path).and_then(|old| old.take(DOCTYPE.len() as u64).read_to_end(&mut start));
    read.is_ok() && (start.is_empty() || start.eq_ignore_ascii_case(DOCTYPE))
}

fn history(session: &Session, site: &Site) -> Vec<Sample> {
    let samples = site.corpus_history(SAMPLES_MAX).unwrap_or_else(|error| {
        session.notice(format!("the history is left out: {error}"));
        Vec::new()
    });
    samples.iter().map(|sample| Sample::new(sample.date, sample.chars, sample.chars_max)).collect()
}

impl fmt::Display for Reported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} {}, {}.",
            if self.dry_run { "Would write" } else { "Wrote" },
            self.path,
            count(self.bytes, "byte")
        )?;
        match (self.private, self.left_out) {
            (0, 0) => Ok(()),
            (0, left_out) => writeln!(
                f,
                "It leaves out {}; `--private` includes them.",
                count(left_out, "private note")
            ),
            (private, _) => {
                writeln!(f, "It holds {}, so do not share it.", count(private, "private note"))
            }
        }
    }
}

impl Outcome for Reported {}

//! `report`.

use std::fmt;
use std::io::Read;
use std::path::Path;

use floppy_model::{Location, QUOTA_FILE, RelPath, Text, count};
use floppy_quota::Quota;
use floppy_repo::{Error, Site, StatusFile, literal};
use floppy_report::{Page, Sample};
use serde::Serialize;

use crate::{Failure, Outcome, Session, consolidate, lint};

/// Each sample lists a whole tree, so a long history is thinned to this many.
const SAMPLES_MAX: usize = 60;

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
    let (site, memory) = session.load()?;
    let path = session.environment().cwd.join(file);
    let mut start = Vec::new();
    let is_other = path.is_file()
        && std::fs::File::open(&path)
            .and_then(|old| old.take(15).read_to_end(&mut start))
            .is_ok_and(|length| length > 0);
    if is_other
        && !start.eq_ignore_ascii_case(b"<!doctype html>")
        && path.extension().is_none_or(|ending| ending != "html")
    {
        return Err(Failure::refused(
            format!("{} exists, and is not an HTML page", file.display()),
            "name another file",
        ));
    }
    let (findings, mut options) =
        (lint::findings(session, site, &memory), consolidate::options(session, site, &memory));
    options.limit = Some(20);
    let pass = floppy_consolidate::propose(&memory, &options);
    let statuses = [StatusFile::Project]
        .into_iter()
        .chain(private.then_some(StatusFile::Personal))
        .filter_map(|which| site.status(which));
    let named = if session.dir().is_some() { site.dir() } else { site.project().main_root() };
    let page = Page::new(
        &named.file_name().unwrap_or_default().to_string_lossy(),
        &memory,
        session.today(),
    )
    .with_private(private)
    .with_findings(&findings)
    .with_proposals(&pass)
    .with_use(&options.heat, &options.drifted)
    .with_statuses(statuses.filter_map(|(location, text)| Some((location, text.ok()?))).collect())
    .with_history(history(site).unwrap_or_else(|error| {
        session.notice(format!("the history is left out: {error}"));
        Vec::new()
    }));
    let html = page.to_string();
    if !session.is_dry_run() {
        std::fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| std::fs::write(&path, &html))
            .map_err(|source| Error::Io { action: "write", path, source })?;
    }
    let unshared = page.private_notes();
    let (private, left_out) = if private { (unshared, 0) } else { (0, unshared) };
    Ok(Reported {
        path: file.display().to_string(),
        bytes: html.len(),
        private,
        left_out,
        dry_run: session.is_dry_run(),
    })
}

fn history(site: &Site) -> Result<Vec<Sample>, Error> {
    let holders = site.holders();
    let Some((holder, dir)) = holders.iter().find_map(|holder| Some((holder, holder.dir_of("")?)))
    else {
        return Ok(Vec::new());
    };
    let commits = holder.git().log(
        &["--first-parent", "--no-patch", "--reverse"],
        "HEAD",
        &[literal(dir)],
    )?;
    let (lock, mut objects) = (
        holder.path_of(&Location::Memory(RelPath::fixed(QUOTA_FILE))).unwrap_or_default(),
        holder.git().objects(),
    );
    let step = commits.len().div_ceil(SAMPLES_MAX).max(1);
    let sampled =
        commits.iter().enumerate().filter(|(at, _)| at % step == 0 || at + 1 == commits.len()).map(
            |(_, commit)| {
                let quota = Quota::parse(
                    Text::decode(objects.file(&commit.id, &lock)?.unwrap_or_default())
                        .unwrap_or_default()
                        .as_str(),
                );
                Ok(Sample::new(
                    commit.date,
                    objects.usage(&commit.id, dir, site.layout())?.chars(None),
                    quota.chars_max(None),
                ))
            },
        );
    sampled.collect()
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

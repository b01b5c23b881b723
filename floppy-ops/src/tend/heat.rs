//! `heat`.

use std::fmt;

use floppy_heat::HeatLog;
use floppy_index::Pointer;
use floppy_model::{Date, ROUTER_FILE, RelPath, count};
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// The slugs that were logged, and the arguments that were not.
#[derive(Debug, Serialize)]
pub struct Logged {
    logged: Vec<String>,
    skipped: Vec<String>,
}

/// Logs one read of each slug or path.
pub fn record(session: &Session, arguments: &[String]) -> Result<Logged, Failure> {
    let mut logged = Vec::new();
    let mut skipped = Vec::new();
    for argument in arguments {
        match floppy_heat::slug_of(argument) {
            Ok(slug) => logged.push(slug),
            Err(reason) => {
                session.notice(format!("skipped: {reason}"));
                skipped.push(argument.clone());
            }
        }
    }
    let site = session.site()?;
    if !session.is_dry_run() {
        match site.log_heat(session.today(), &logged) {
            // The log is started only where git can be told to ignore it, which a sandbox prevents.
            Err(error @ floppy_repo::Error::GitReadOnly(_)) => {
                session.notice(format!("not logged: {error}"));
                logged.clear();
            }
            other => other?,
        }
    }
    Ok(Logged { logged: logged.into_iter().map(str::to_owned).collect(), skipped })
}

impl fmt::Display for Logged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Logged {}.", count(self.logged.len(), "read"))
    }
}

impl Outcome for Logged {
    fn failed(&self) -> bool {
        !self.skipped.is_empty()
    }
}

/// Which notes are read, and which never are.
#[derive(Debug, Default, Serialize)]
pub struct Temperatures {
    reads: usize,
    since: Option<Date>,
    hot: Vec<Hot>,
    /// Null while the log is too short to tell.
    cold: Option<Vec<RelPath>>,
    /// The notes that are read often and that the router does not name.
    for_router: Vec<RelPath>,
    /// The router's pointers that led to no read. Null while the log is too short to tell.
    unopened: Option<Vec<RelPath>>,
}

#[derive(Debug, Serialize)]
struct Hot {
    slug: String,
    path: RelPath,
    reads: usize,
    last: Option<Date>,
}

/// Reports the hot and the cold notes.
pub fn report(session: &Session) -> Result<Temperatures, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    let log = session.heat(site)?;
    let mut report = Temperatures { reads: log.reads(), since: log.since(), ..Default::default() };

    let place = site.place();
    for (note, heat) in log.hot(memory) {
        if note.scope().holds_at(&place) {
            let slug = note.slug().to_owned();
            let path = note.path().clone();
            report.hot.push(Hot { slug, path, reads: heat.reads, last: heat.last });
        }
    }
    let mut routed: Vec<&RelPath> = Vec::new();
    if let Some(router) = snapshot.tree().index(ROUTER_FILE) {
        routed.extend(router.pointers().iter().filter_map(Pointer::target));
        let hottest = log.hottest(memory).into_iter().map(|note| note.path());
        report.for_router = hottest.filter(|path| !routed.contains(path)).cloned().collect();
    }
    if log.can_tell_cold() {
        report.cold = Some(log.cold(memory).iter().map(|note| note.path().clone()).collect());
        routed.retain(|path| log.is_unopened(memory, path));
        report.unopened = Some(routed.into_iter().cloned().collect());
    }
    Ok(report)
}

fn write_list(f: &mut fmt::Formatter<'_>, title: &str, items: &[impl fmt::Display]) -> fmt::Result {
    const LISTED: usize = 10;
    if !items.is_empty() {
        writeln!(f, "\n{title}: {}", items.len())?;
    }
    for item in items.iter().take(LISTED) {
        writeln!(f, "  {item}")?;
    }
    if items.len() > LISTED {
        writeln!(f, "  and {} more, which `--json` lists", items.len() - LISTED)?;
    }
    Ok(())
}

impl fmt::Display for Temperatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(since) = self.since else {
            return writeln!(f, "The heat log is empty. `floppy show` adds to it.");
        };
        writeln!(f, "{} since {since}.", count(self.reads, "read"))?;
        let line =
            |hot: &Hot| format!("{:>4}  {}  {}", hot.reads, hot.last.unwrap_or(since), hot.path);
        write_list(f, "Hot", &self.hot.iter().map(line).collect::<Vec<_>>())?;
        write_list(f, "Hot enough for a line in the router", &self.for_router)?;
        write_list(
            f,
            "Router lines that nobody opens",
            self.unopened.as_deref().unwrap_or_default(),
        )?;
        let days = HeatLog::COLD_AFTER_DAYS;
        match &self.cold {
            Some(cold) => write_list(f, "Never opened", cold),
            None => writeln!(f, "\nNo note is called cold until the log spans {days} days."),
        }
    }
}

impl Outcome for Temperatures {}

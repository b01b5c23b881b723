//! `heat`.

use std::fmt;

use floppy_heat::HeatLog;
use floppy_model::{Date, RelPath, count};
use floppy_repo::Site;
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
    let (mut logged, mut skipped) = (Vec::new(), Vec::new());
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
        site.log_heat(session.today(), &logged)?;
    }
    Ok(Logged { logged: logged.into_iter().map(str::to_owned).collect(), skipped })
}

/// Logs reads for a command that has done its work even if the log cannot be written.
pub fn log_quietly(session: &Session, site: &Site, slugs: &[&str]) {
    if !session.is_dry_run()
        && let Err(error) = site.log_heat(session.today(), slugs)
    {
        session.notice(format!("the read was not logged as heat: {error}"));
    }
}

/// The heat log, saying aside what is wrong with it.
pub(crate) fn log(session: &Session, site: &Site) -> Option<HeatLog> {
    let log = site.heat().map_err(|error| session.notice(error.to_string())).ok()?;
    if let [first, ..] = log.damaged_lines() {
        let lines = count(log.damaged_lines().len(), "line");
        session.notice(format!("the heat log has {lines} that are not `YYYY-MM-DD slug`, from line {first}; they are skipped"));
    }
    Some(log)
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
#[derive(Debug, Serialize)]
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
    let (site, memory) = session.load()?;
    let log = log(session, site).map_or_else(|| site.heat(), Ok)?;
    let place = site.place();
    let hot = log.hot(&memory).into_iter().filter(|(note, _)| note.scope().holds_at(&place));
    let hot = hot.map(|(note, heat)| Hot {
        slug: note.slug().to_owned(),
        path: note.path().clone(),
        reads: heat.reads,
        last: heat.last,
    });
    let cold = log
        .can_tell_cold()
        .then(|| log.cold(&memory).iter().map(|note| note.path().clone()).collect());
    let router = memory.router().map(|router| floppy_index::Index::new(&memory, router));
    let named: Vec<&RelPath> = router
        .iter()
        .flat_map(|router| router.pointers())
        .filter_map(|pointer| pointer.target())
        .collect();
    let for_router = log
        .hottest(&memory)
        .into_iter()
        .map(|note| note.path())
        .filter(|path| router.is_some() && !named.contains(path));
    let unopened = log.can_tell_cold().then(|| {
        named.iter().copied().filter(|path| log.is_unopened(&memory, path)).cloned().collect()
    });
    Ok(Temperatures {
        reads: log.reads(),
        since: log.since(),
        hot: hot.collect(),
        cold,
        for_router: for_router.cloned().collect(),
        unopened,
    })
}

const LISTED: usize = 10;

fn list(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    lines: impl ExactSizeIterator<Item = String>,
) -> fmt::Result {
    let all = lines.len();
    if all > 0 {
        writeln!(f, "\n{title}: {all}")?;
    }
    lines.take(LISTED).try_for_each(|line| writeln!(f, "  {line}"))?;
    if all > LISTED {
        writeln!(f, "  and {} more, which `--json` lists", all - LISTED)
    } else {
        Ok(())
    }
}

impl fmt::Display for Temperatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(since) = self.since else {
            return writeln!(f, "The heat log is empty. `floppy show` adds to it.");
        };
        writeln!(f, "{} since {since}.", count(self.reads, "read"))?;
        list(
            f,
            "Hot",
            self.hot.iter().map(|hot| {
                format!("{:>4}  {}  {}", hot.reads, hot.last.unwrap_or(since), hot.path)
            }),
        )?;
        list(
            f,
            "Hot enough for a line in the router",
            self.for_router.iter().map(RelPath::to_string),
        )?;
        list(
            f,
            "Router lines that nobody opens",
            self.unopened.as_deref().unwrap_or_default().iter().map(RelPath::to_string),
        )?;
        match &self.cold {
            Some(cold) => list(f, "Never opened", cold.iter().map(RelPath::to_string)),
            None => writeln!(
                f,
                "\nNo note is called cold until the log spans {} days.",
                HeatLog::COLD_AFTER_DAYS
            ),
        }
    }
}

impl Outcome for Temperatures {}

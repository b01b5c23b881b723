//! `now`.

use std::fmt;

use floppy_edit::status;
use floppy_model::{Location, Plan, Text, size};
use floppy_quota::{Band, Fill};
use floppy_repo::{FinishedStatus, Site, StatusFile};
use serde::Serialize;

use crate::editing::Warning;
use crate::{Edited, Failure, FailureKind, Outcome, Session, Written};

/// A status file.
#[derive(Debug, Serialize)]
pub struct Status {
    #[serde(flatten)]
    size: Size,
    /// A short name for exactly this content.
    pub rev: String,
    text: Option<String>,
    #[serde(skip)]
    which: Which,
}

/// A status file as a change leaves it.
#[derive(Debug, Serialize)]
pub struct Changed {
    #[serde(flatten)]
    size: Size,
    rev: String,
}

/// A status file against its cap.
#[derive(Debug, Serialize)]
struct Size {
    #[serde(flatten)]
    location: Location,
    chars: usize,
    chars_max: usize,
}

/// What to do with a section.
#[derive(Clone, Debug)]
pub enum Change {
    /// Give it this text.
    Set(String),
    /// Add this text at its end.
    Append(String),
    /// Take it out.
    Remove,
}

/// One of the status files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// The one that everyone shares.
    Project,
    /// The one for this person on this machine.
    Personal,
    /// The one of the branch that is checked out. The default branch's is the project's.
    Branch,
}

impl Which {
    /// The file that the two switches of a command name.
    pub fn of(personal: bool, branch: bool) -> Result<Self, Failure> {
        match (personal, branch) {
            (false, false) => Ok(Self::Project),
            (true, false) => Ok(Self::Personal),
            (false, true) => Ok(Self::Branch),
            (true, true) => {
                Err(Failure::usage("`personal` and `branch` are two files", "leave one out"))
            }
        }
    }
}

fn locate(session: &Session, which: Which) -> Result<(&Site, Location), Failure> {
    let site = session.floppy_site("now")?;
    let location = match which {
        Which::Project => site.status_location(StatusFile::Project),
        Which::Personal => site.status_location(StatusFile::Personal),
        Which::Branch => locate_for_branch(session, site)?,
    };
    let Some(location) = location else {
        let message = "the status file is outside this repository, and is not trusted";
        return Err(Failure::new(FailureKind::Untrusted, message, "allow it with `floppy trust`"));
    };
    Ok((site, location))
}

fn locate_for_branch(session: &Session, site: &Site) -> Result<Option<Location>, Failure> {
    let branches = site.branches()?;
    let Some(branch) = branches.current() else {
        let hint = "start one with `git switch -c NAME`, or use `floppy now --personal`";
        return Err(Failure::usage("HEAD is detached, so there is no branch", hint));
    };
    if branches.is_on_default() {
        session.notice(format!("{branch} is the default branch, so its status is the project's"));
        return Ok(site.status_location(StatusFile::Project));
    }
    Ok(site.branch_status(branch))
}

/// One of the status files.
pub fn read(session: &Session, which: Which) -> Result<Status, Failure> {
    let (site, location) = locate(session, which)?;
    let text = site.read(&location)?;
    let size = Size {
        location,
        chars: text.as_ref().map_or(0, Text::size),
        chars_max: site.config().status_chars_max(),
    };
    Ok(Status {
        size,
        rev: rev(text.as_ref()),
        text: text.map(|text| text.as_str().to_owned()),
        which,
    })
}

fn rev(text: Option<&Text>) -> String {
    floppy_model::fingerprint(text.map_or("", Text::as_str).as_bytes())
}

/// Changes one section. Growth past the cap is refused, since every session reads the whole file.
///
/// With `if_rev`, a change that loses text is made only to that version of the file.
pub fn change(
    session: &Session,
    which: Which,
    section: &str,
    change: &Change,
    if_rev: Option<&str>,
) -> Result<Edited<Changed>, Failure> {
    let (site, location) = locate(session, which)?;
    let transaction = session.begin()?;
    let current = site.read(&location)?;
    let old = current.clone().unwrap_or_else(|| "# Now\n".into());
    let new = match change {
        Change::Set(text) => status::set(&old, section, text),
        Change::Append(text) => status::append(&old, section, text),
        Change::Remove => status::remove(&old, section),
    }?;
    let current_rev = rev(current.as_ref());
    if if_rev.is_some_and(|known| known.trim() != current_rev) && loses_a_line(old.as_str(), &new) {
        let message = format!(
            "this would replace text in {location}, which is at rev {current_rev}:\n{}",
            old.as_str()
        );
        let hint = "if that text may go, repeat the call with this `rev`";
        return Err(Failure::new(FailureKind::Conflict, message, hint));
    }
    let fill = Fill::new(size(&new), site.config().status_chars_max());
    let remedy =
        "drop what is finished with `floppy now rm SECTION`, and turn what lasts into notes";
    if fill.band() == Band::Over && fill.used > old.size() {
        return Err(Failure::refused(
            format!("the characters in {location} would be at {fill}, so nothing was written"),
            remedy,
        ));
    }
    let mut plan = Plan::new();
    plan.write(location.clone(), current.as_ref(), &new);
    session.keep_out_of_git(site, &mut plan)?;
    let written = transaction.commit(&plan, &format!("now: {section}"))?;
    let mut warnings = Vec::new();
    if fill.band() != Band::Clear {
        warnings.push(Warning::Text(format!("the status file is nearly full; {remedy}")));
    }
    if which == Which::Project && site.leaves_notes_unfiled() && !plan.is_empty() {
        let text = "other branches change this file too; for this branch's own status, undo this and use `floppy now --branch`";
        warnings.push(Warning::Text(text.to_owned()));
    }
    let size = Size { location, chars: fill.used, chars_max: fill.cap };
    Ok(Edited { written, warnings, detail: Changed { size, rev: rev(Some(&new.into())) } })
}

/// Removes the status files of the branches that are merged or gone.
pub fn clear(session: &Session) -> Result<Written, Failure> {
    let site = session.floppy_site("now")?;
    let transaction = session.begin()?;
    let mut plan = Plan::new();
    for FinishedStatus { location, .. } in site.finished_statuses()? {
        if let Some(text) = site.read(&location)? {
            plan.delete(location, &text);
        }
    }
    if plan.is_empty() && !site.branches()?.is_on_default() {
        session.notice("the statuses of merged branches are cleared on the default branch");
    }
    transaction.commit(&plan, "now clear")
}

fn loses_a_line(old: &str, new: &str) -> bool {
    let is_kept = |line: &str| new.lines().any(|kept| kept.trim() == line);
    old.lines().map(str::trim).any(|line| !line.is_empty() && !is_kept(line))
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.text {
            Some(text) => writeln!(f, "{}", text.trim_end()),
            None => {
                let option = match self.which {
                    Which::Project => "",
                    Which::Personal => " --personal",
                    Which::Branch => " --branch",
                };
                let file = &self.size.location;
                writeln!(
                    f,
                    "There is no {file} yet. `floppy now{option} set SECTION TEXT` starts it."
                )
            }
        }
    }
}

impl Outcome for Status {}

impl fmt::Display for Changed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { location, chars, chars_max } = &self.size;
        writeln!(f, "{location} is at rev {}.", self.rev)?;
        writeln!(f, "Its characters are at {}.", Fill::new(*chars, *chars_max))
    }
}

//! `now`.

use std::fmt;

use floppy_edit::status;
use floppy_model::{Location, Plan, Text, size};
use floppy_quota::{Band, Fill};
use floppy_repo::{Site, StatusFile};
use serde::Serialize;

use crate::{Edited, Failure, FailureKind, Outcome, Session};

/// A status file.
#[derive(Debug, Serialize)]
pub struct Status {
    #[serde(flatten)]
    size: Size,
    /// A short name for exactly this content.
    pub rev: String,
    text: Option<String>,
}

/// A status file against its cap.
#[derive(Debug, Serialize)]
pub struct Size {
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

fn locate(session: &Session, personal: bool) -> Result<(&Site, Location), Failure> {
    let site = session.floppy_site("now")?;
    let location =
        site.status_location(if personal { StatusFile::Personal } else { StatusFile::Project });
    let untrusted = || {
        Failure::new(
            FailureKind::Untrusted,
            "the status file is outside this repository, and is not trusted",
            "allow it with `floppy trust`",
        )
    };
    Ok((site, location.ok_or_else(untrusted)?))
}

/// The project's status file, or the personal one.
pub fn read(session: &Session, personal: bool) -> Result<Status, Failure> {
    let (site, location) = locate(session, personal)?;
    let text = site.read(&location)?;
    let size = Size {
        location,
        chars: text.as_ref().map_or(0, Text::size),
        chars_max: site.config().status_chars_max(),
    };
    Ok(Status { size, rev: rev(text.as_ref()), text: text.map(|text| text.as_str().to_owned()) })
}

fn rev(text: Option<&Text>) -> String {
    floppy_model::fingerprint(text.map_or("", Text::as_str).as_bytes())
}

/// Changes one section. Growth past the cap is refused, since every session reads the whole file.
///
/// With `if_rev`, a change that loses text is made only to that version of the file.
pub fn change(
    session: &Session,
    personal: bool,
    section: &str,
    change: &Change,
    if_rev: Option<&str>,
) -> Result<Edited<Size>, Failure> {
    let (site, location) = locate(session, personal)?;
    let pending = session.begin(site)?;
    let current = site.read(&location)?;
    let old = current.clone().unwrap_or_else(|| "# Now\n".into());
    let new = match change {
        Change::Set(text) => status::set(&old, section, text),
        Change::Append(text) => status::append(&old, section, text),
        Change::Remove => status::remove(&old, section),
    }?;
    let loses_text = old
        .as_str()
        .lines()
        .any(|line| !new.lines().any(|kept| kept.trim() == line.trim()) && !line.trim().is_empty());
    if loses_text && if_rev.is_some_and(|known| known != rev(current.as_ref())) {
        let message = format!(
            "this would replace text in {location}, which is at rev {}:\n{}",
            rev(current.as_ref()),
            old.as_str()
        );
        return Err(Failure::new(
            FailureKind::Conflict,
            message,
            "if that text may go, repeat the call with this `rev`",
        ));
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
    Ok(Edited {
        written: pending.commit(&plan, &format!("now: {section}"))?,
        warnings: Vec::from_iter(
            (fill.band() != Band::Clear)
                .then(|| format!("the status file is nearly full; {remedy}")),
        ),
        detail: Size { location, chars: fill.used, chars_max: fill.cap },
    })
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.text {
            Some(text) => writeln!(f, "{}", text.trim_end()),
            None => writeln!(
                f,
                "There is no {} yet. `floppy now set SECTION TEXT` starts it.",
                self.size.location
            ),
        }
    }
}

impl Outcome for Status {}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Its characters are at {}.", Fill::new(self.chars, self.chars_max))
    }
}

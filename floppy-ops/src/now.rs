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
    Ok(Status { size, text: text.map(|text| text.as_str().to_owned()) })
}

/// Changes one section. Growth past the cap is refused, since every session reads the whole file.
pub fn change(
    session: &Session,
    personal: bool,
    section: &str,
    change: &Change,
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

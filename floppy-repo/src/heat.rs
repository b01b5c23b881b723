//! The heat log on disk.

use std::fs::{self, OpenOptions};
use std::io::{Read, Write};
use std::path::PathBuf;

use floppy_heat::HeatLog;
use floppy_model::{Date, Location, RelPath, Text};

use crate::error::At;
use crate::files::{read_text, real_path};
use crate::{Error, Site};

const LOG: &str = ".floppy/heat.log";

impl Site {
    /// The heat log; empty if there is none yet.
    pub fn heat(&self) -> Result<HeatLog, Error> {
        let path = self.heat_path()?;
        match read_text(&path) {
            Ok(text) => Ok(HeatLog::parse(text.as_ref().map_or("", Text::as_str))),
            // One torn line should not cost the whole log.
            Err(Error::Unreadable {
                reason: floppy_model::Unreadable::Encoding { .. }, ..
            }) => Ok(HeatLog::parse(&String::from_utf8_lossy(&fs::read(&path).at("read", &path)?))),
            Err(error) => Err(error),
        }
    }

    /// Records that these notes were read on `day`.
    pub fn log_heat(&self, day: Date, slugs: &[&str]) -> Result<(), Error> {
        if slugs.is_empty() {
            return Ok(());
        }
        let path = self.heat_path()?;
        if self.layout.is_plain() {
            self.state_dir()?;
        } else {
            let dir = path.parent().unwrap_or(&path);
            fs::create_dir_all(dir).at("create", dir)?;
            self.exclude(".floppy/heat.log*")?;
        }
        let mut file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .at("open", &path)
            .map_err(|error| error.blame_state(&self.environment.state_dir))?;
        // Appending is safe without the lock. It only keeps two rotations apart, so nobody waits for it.
        let may_rotate = file.try_lock().is_ok();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).at("read", &path)?;
        let decoded = Text::decode(bytes).ok();
        let old = decoded.as_ref().map_or("", Text::as_str);
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        let new: String =
            slugs.iter().fold(gap.to_owned(), |lines, slug| lines + &floppy_heat::line(day, slug));
        let whole = format!("{old}{new}");
        let is_utf8 = decoded.as_ref().is_none_or(Text::is_plain_utf8);
        let rewritten =
            floppy_heat::rotated(&whole).filter(|_| may_rotate).or((!is_utf8).then_some(&whole));
        if rewritten.is_some() {
            file.set_len(0).at("write", &path)?;
        }
        file.write_all(rewritten.unwrap_or(&new).as_bytes()).at("write", &path)
    }

    /// Where the heat log is: in the checkout, or for a plain folder with floppy's state.
    pub(crate) fn heat_path(&self) -> Result<PathBuf, Error> {
        if self.layout.is_plain() {
            return Ok(self.state_path().join("heat.log"));
        }
        // Every `show` appends to it, so a link to any other file needs trust.
        let named = self.project.root().join(LOG);
        let real = real_path(&named);
        if named.is_symlink() && !self.trust.allows_claimed(&real) {
            return Err(Error::Untrusted(format!("`{LOG}`, which leads to {},", real.display())));
        }
        self.reach(&Location::Project(RelPath::fixed(LOG)))
    }

    /// Takes back [`Site::exclude`].
    pub fn unexclude(&self, pattern: &str) -> Result<(), Error> {
        let Some(file) = self.project.common_dir().map(|dir| dir.join("info/exclude")) else {
            return Ok(());
        };
        let old = fs::read_to_string(&file).unwrap_or_default();
        let new: String = old.split_inclusive('\n').filter(|line| line.trim() != pattern).collect();
        if new == old { Ok(()) } else { fs::write(&file, new).at("write", &file) }
    }

    /// Hides a pattern from git in this clone alone, so that no tracked file changes.
    pub fn exclude(&self, pattern: &str) -> Result<(), Error> {
        let Some(dir) = self.project.common_dir() else { return Ok(()) };
        crate::files::add_lines(&dir.join("info/exclude"), &[pattern.to_owned()])
            .map_err(Error::blame_git_dir)
    }
}

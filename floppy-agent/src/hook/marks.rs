//! What one context has been shown. Each mark is a file that is created once, so nothing waits for a lock.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use floppy_model::fingerprint;
use floppy_repo::Site;

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
/// Two firings for one event come closer together than this.
const ECHO: Duration = Duration::from_secs(2);

/// If the state folder cannot be written, no mark is kept and everything is shown as if for the first time.
pub(super) struct Marks(PathBuf);

fn age(path: &Path) -> Option<Duration> {
    Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

impl Marks {
    pub(super) fn new(site: &Site, context: &str) -> Self {
        let state_dir = site.state_dir().unwrap_or_else(|_| site.state_path());
        Self(state_dir.join("sessions").join(fingerprint(context.as_bytes())))
    }

    /// Whether this is the first time since the last compaction.
    pub(super) fn first(&self, what: &str) -> bool {
        !self.was_there(&self.file(what))
    }

    /// As [`Marks::first`], but false if the mark cannot be kept.
    pub(super) fn make(&self, what: &str) -> bool {
        self.first(what) && self.has(what)
    }

    pub(super) fn has(&self, what: &str) -> bool {
        self.file(what).exists()
    }

    /// Whether the mark was there. It is not afterwards.
    pub(super) fn take(&self, what: &str) -> bool {
        fs::remove_file(self.file(what)).is_ok()
    }

    /// Whether the same thing was said a moment ago. It outlasts [`Marks::forget`].
    pub(super) fn is_echo(&self, what: &str) -> bool {
        let file = self.0.with_extension(fingerprint(what.as_bytes()));
        if age(&file).is_some_and(|age| age > ECHO) {
            fs::remove_file(&file).ok();
        }
        self.was_there(&file)
    }

    /// A place in the transcript that was noted under `name`. It outlasts [`Marks::forget`].
    pub(super) fn position(&self, name: &str) -> Option<u64> {
        fs::read_to_string(self.0.with_extension(name)).ok()?.parse().ok()
    }

    /// Notes a new [position](Marks::position), and gives the old one.
    pub(super) fn swap_position(&self, name: &str, new: u64) -> Option<u64> {
        let old = self.position(name);
        self.write(&self.0.with_extension(name), &new).ok()?;
        old
    }

    /// The number that a mark holds, or 0.
    pub(super) fn number(&self, what: &str) -> usize {
        fs::read_to_string(self.file(what)).ok().and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    pub(super) fn set_number(&self, what: &str, number: usize) {
        self.write(&self.file(what), &number).ok();
    }

    fn write(&self, file: &Path, value: &dyn ToString) -> std::io::Result<()> {
        fs::create_dir_all(&self.0)?;
        fs::write(file, value.to_string())
    }

    /// The context has lost what it was shown. Old sessions' marks go too.
    pub(super) fn forget(&self) {
        fs::remove_dir_all(&self.0).ok();
        let all = self
            .0
            .parent()
            .and_then(|dir| dir.read_dir().ok())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        for old in all.filter(|path| age(path).is_some_and(|age| age > KEPT_FOR)) {
            fs::remove_dir_all(&old).or_else(|_| fs::remove_file(&old)).ok();
        }
    }

    /// Whether a mark was there already. It is afterwards.
    fn was_there(&self, file: &Path) -> bool {
        fs::create_dir_all(&self.0).and_then(|()| File::create_new(file)).is_err() && file.exists()
    }

    fn file(&self, what: &str) -> PathBuf {
        self.0.join(fingerprint(what.as_bytes()))
    }
}

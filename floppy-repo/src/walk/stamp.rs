//! Tells whether a file has changed without reading it.

use std::fs::Metadata;
use std::time::{SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::xxh3_64;

const SECOND: i128 = 1_000_000_000;

/// What the file system says of a file. An edit changes it, unless it falls in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stamp {
    /// Its length in bytes.
    pub size: u64,
    /// When its content changed, in nanoseconds. A program can set this.
    pub modified: i128,
    /// When anything about it changed, in nanoseconds. No program can set this.
    /// `None` on systems that do not keep it.
    pub changed: Option<i128>,
    /// Its number on its file system.
    pub inode: u64,
}

impl Stamp {
    #[cfg(unix)]
    pub(super) fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let changed = i128::from(metadata.ctime()) * SECOND + i128::from(metadata.ctime_nsec());
        Self { changed: Some(changed), inode: metadata.ino(), ..Self::portable(metadata) }
    }

    #[cfg(not(unix))]
    pub(super) fn of(metadata: &Metadata) -> Self {
        Self::portable(metadata)
    }

    fn portable(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, Self::nanoseconds);
        Self { size: metadata.len(), modified, changed: None, inode: 0 }
    }

    /// A time on the scale of a stamp's own.
    pub fn nanoseconds(time: SystemTime) -> i128 {
        time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128)
    }

    /// The stamp as one number, unless the file is so new at `now` that another edit could share its tick.
    ///
    /// Where there is no change time, as on Windows, the size and the modification time must do.
    pub(super) fn version(self, now: i128) -> Option<u64> {
        let written = self.changed.unwrap_or(self.modified);
        // A time with no fine digits suggests a coarse clock, such as the two seconds of FAT.
        let tick = if written % (SECOND / 100) == 0 { 2 * SECOND } else { SECOND / 10 };
        if written == 0 || written + tick >= now {
            return None;
        }
        let parts = [self.size.into(), self.modified, written, self.inode.into()];
        Some(xxh3_64(parts.map(i128::to_le_bytes).as_flattened()))
    }
}

#[cfg(test)]
mod tests {
    use super::{SECOND, Stamp};

    const WRITTEN: i128 = 1_000 * SECOND + 1_234;
    const WINDOWS: Stamp = Stamp { size: 9, modified: WRITTEN, changed: None, inode: 0 };

    #[test]
    fn with_no_change_time_the_size_and_the_modification_time_tell_versions_apart() {
        let later = WRITTEN + 5 * SECOND;
        let version = WINDOWS.version(later);
        assert!(version.is_some());
        assert_eq!(WINDOWS.version(later + SECOND), version);
        assert_ne!(Stamp { size: 10, ..WINDOWS }.version(later), version);
        assert_ne!(Stamp { modified: WRITTEN + 1, ..WINDOWS }.version(later), version);
    }

    #[test]
    fn a_file_has_no_version_until_its_tick_has_passed() {
        assert_eq!(WINDOWS.version(WRITTEN + SECOND / 20), None);
        let coarse = Stamp { modified: 1_000 * SECOND, ..WINDOWS };
        assert_eq!(coarse.version(1_001 * SECOND), None);
        assert!(coarse.version(1_003 * SECOND).is_some());
        assert_eq!(Stamp { modified: 0, ..WINDOWS }.version(WRITTEN), None);
    }

    #[test]
    fn an_old_modification_time_does_not_hide_a_new_change() {
        let touched = Stamp { changed: Some(WRITTEN + 9 * SECOND), ..WINDOWS };
        assert_eq!(touched.version(WRITTEN + 9 * SECOND + 1), None);
    }
}

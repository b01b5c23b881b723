//! The code that a note rests on.

mod follow;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub use follow::Followed;
use xxhash_rust::xxh3::xxh3_64;

use crate::RelPath;

/// One item of `metadata.cites`: `path[:from-to]@fingerprint`.
///
/// Indentation and line ends are not part of the fingerprint.
///
/// ```
/// use floppy_model::{Citation, Drift};
///
/// let cited = "db.toml:2".parse::<Citation>()?.pinned(b"[db]\nport = 5433\n")?;
/// assert_eq!(cited.drift(Some(b"# Staging\n[db]\nport = 5433\n")), Drift::Moved(3..=3));
/// assert_eq!(cited.drift(Some(b"[db]\nport = 6543\n")), Drift::Changed);
/// # Ok::<(), floppy_model::CitationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    path: RelPath,
    lines: Option<RangeInclusive<usize>>,
    fingerprint: Option<u64>,
}

/// What has become of cited code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drift {
    /// It is as it was.
    Same,
    /// It is as it was, on these lines.
    Moved(RangeInclusive<usize>),
    /// The file no longer has it.
    Changed,
    /// The file is gone.
    Gone,
    /// The file is there, and the citation has no fingerprint to compare.
    Unpinned,
}

/// Why text is not a citation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CitationError {
    /// The path is absolute, or leaves the project.
    #[error("`{0}` is not a path inside the project")]
    Path(String),
    /// The lines start at 0, or end before they start.
    #[error("`{0}` is not a range of lines that counts from 1")]
    Lines(String),
    /// The file is shorter than the range.
    #[error("`{0}` ends at line {1}")]
    PastEnd(RelPath, usize),
}

/// The hash of a run of lines is a polynomial in this, so that a window slides in constant time.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const FINGERPRINT_DIGITS: usize = 12;

impl Citation {
    /// A whole file or some lines of it, with no fingerprint yet.
    pub fn new(path: RelPath, lines: Option<RangeInclusive<usize>>) -> Self {
        Self {
            path,
            lines: lines.filter(|lines| *lines.start() > 0 && !lines.is_empty()),
            fingerprint: None,
        }
    }

    /// The file, from the top of the project.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// The lines, unless it is the whole file.
    pub fn lines(&self) -> Option<RangeInclusive<usize>> {
        self.lines.clone()
    }

    /// The same code with the same fingerprint, in the file `path`, whose content is `content`.
    ///
    /// The lines are those that the code is on there, if it has only moved.
    pub fn found_in(&self, path: &RelPath, content: &[u8]) -> Self {
        let lines = match self.drift(Some(content)) {
            Drift::Moved(lines) if self.lines.is_some() => Some(lines),
            _ => self.lines(),
        };
        Self { path: path.clone(), lines, fingerprint: self.fingerprint }
    }

    /// The path and the lines, without the fingerprint.
    pub fn place(&self) -> String {
        match &self.lines {
            Some(lines) => format!("{}:{}-{}", self.path, lines.start(), lines.end()),
            None => self.path.to_string(),
        }
    }

    /// Whether the two have a line in common. A whole file has every line.
    pub fn overlaps(&self, other: &Self) -> bool {
        if self.path != other.path {
            return false;
        }
        match (&self.lines, &other.lines) {
            (Some(ours), Some(theirs)) => {
                ours.start() <= theirs.end() && theirs.start() <= ours.end()
            }
            _ => true,
        }
    }

    /// The items of a note's `cites` once some are `added` and some `dropped`.
    ///
    /// Either kind takes away the old citations that it overlaps. An old item that cannot be read
    /// stays, unless it is dropped by its exact text.
    pub fn revise_list(old: &[&str], added: &[String], dropped: &[String]) -> Vec<String> {
        let leaving: Vec<Self> =
            added.iter().chain(dropped).filter_map(|item| item.parse().ok()).collect();
        let mut items = Vec::new();
        for item in old {
            let goes = match item.parse::<Self>() {
                Ok(citation) => leaving.iter().any(|other| citation.overlaps(other)),
                Err(_) => dropped.iter().any(|other| other == item),
            };
            if !goes {
                items.push((*item).to_owned());
            }
        }
        items.extend_from_slice(added);
        items
    }

    /// The same place, with the fingerprint that it has in `content`.
    ///
    /// Lines that the file has twice are widened until they are unique, or a change would pass for a move.
    pub fn pinned(&self, content: &[u8]) -> Result<Self, CitationError> {
        let hashes = line_hashes(content);
        let cited = match &self.lines {
            Some(lines) => hashes.get(lines.start() - 1..*lines.end()),
            None => Some(&hashes[..]),
        };
        let cited = cited.ok_or_else(|| CitationError::PastEnd(self.path.clone(), hashes.len()))?;
        let fingerprint = finish(polynomial(cited));
        match &self.lines {
            Some(lines) if matches(&hashes, cited.len(), fingerprint).len() > 1 => {
                let more = cited.len().div_ceil(2);
                Self::new(
                    self.path.clone(),
                    Some(
                        lines.start().saturating_sub(more).max(1)
                            ..=hashes.len().min(lines.end() + more),
                    ),
                )
                .pinned(content)
            }
            _ => Ok(Self { fingerprint: Some(fingerprint), ..self.clone() }),
        }
    }

    /// Compares it with the file's `content`, which is `None` if there is no file.
    pub fn drift(&self, content: Option<&[u8]>) -> Drift {
        let Some(content) = content else { return Drift::Gone };
        let Some(wanted) = self.fingerprint else { return Drift::Unpinned };
        let hashes = line_hashes(content);
        let (start, length) = self.lines.as_ref().map_or((0, hashes.len()), |lines| {
            (lines.start() - 1, lines.end() - lines.start() + 1)
        });
        match matches(&hashes, length, wanted).into_iter().min_by_key(|at| at.abs_diff(start)) {
            Some(at) if at == start => Drift::Same,
            Some(at) => Drift::Moved(at + 1..=at + length),
            None => Drift::Changed,
        }
    }
}

/// Where each run of `length` lines with this fingerprint starts.
fn matches(hashes: &[u64], length: usize, fingerprint: u64) -> Vec<usize> {
    let Some(first) = hashes.get(..length) else { return Vec::new() };
    let leaving = first.iter().fold(1_u64, |power, _| power.wrapping_mul(BASE));
    let slid = hashes.iter().zip(&hashes[length..]).scan(polynomial(first), |hash, (old, new)| {
        *hash = hash.wrapping_mul(BASE).wrapping_add(*new).wrapping_sub(old.wrapping_mul(leaving));
        Some(*hash)
    });
    let windows = std::iter::once(polynomial(first)).chain(slid).enumerate();
    windows.filter(|(_, hash)| finish(*hash) == fingerprint).map(|(at, _)| at).collect()
}

fn line_hashes(content: &[u8]) -> Vec<u64> {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    content.split_inclusive(|byte| *byte == b'\n').map(|line| xxh3_64(line.trim_ascii())).collect()
}

fn polynomial(hashes: &[u64]) -> u64 {
    hashes.iter().fold(0, |sum, hash| sum.wrapping_mul(BASE).wrapping_add(*hash))
}

fn finish(hash: u64) -> u64 {
    xxh3_64(&hash.to_le_bytes()) >> 16
}

impl FromStr for Citation {
    type Err = CitationError;

    fn from_str(text: &str) -> Result<Self, CitationError> {
        // A path may hold `@` and `:`, so each ending counts only if it has the right form.
        let pinned = text.rsplit_once('@').filter(|(_, digits)| digits.len() == FINGERPRINT_DIGITS);
        let (place, fingerprint) = pinned
            .and_then(|(place, digits)| Some((place, Some(u64::from_str_radix(digits, 16).ok()?))))
            .unwrap_or((text, None));
        let ranged = place.rsplit_once([':', '#']).and_then(|(path, range)| {
            let (from, to) = range.split_once(['-', '–']).unwrap_or((range, range));
            let number = |digits: &str| digits.trim_start_matches('L').parse::<usize>().ok();
            Some((path, Some(number(from)?..=number(to)?)))
        });
        let (path, lines) = ranged.unwrap_or((place, None));
        if lines.as_ref().is_some_and(|lines| *lines.start() == 0 || lines.is_empty()) {
            return Err(CitationError::Lines(place[path.len() + 1..].to_owned()));
        }
        let path = RelPath::new(path).map_err(|_| CitationError::Path(path.to_owned()))?;
        Ok(Self { path, lines, fingerprint })
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place())?;
        self.fingerprint.iter().try_for_each(|hash| write!(f, "@{hash:0FINGERPRINT_DIGITS$x}"))
    }
}

#[cfg(test)]
mod tests {
    use super::{Citation, CitationError, Drift};

    fn cite(place: &str, content: &str) -> Citation {
        place.parse::<Citation>().unwrap().pinned(content.as_bytes()).unwrap()
    }

    #[test]
    fn the_stored_form_is_stable_and_reads_back() {
        let cited = cite("@scope/a:b.rs#L2-L3", "a\nb\nc\n");
        assert_eq!(cited.to_string(), "@scope/a:b.rs:2-3@e9fe55a97449");
        assert_eq!(cited.to_string().parse(), Ok(cited));
    }

    #[test]
    fn only_other_words_are_drift() {
        let drift = |now: &str| cite("a.rs:2-3", "a\nb\nc\nd\n").drift(Some(now.as_bytes()));
        assert_eq!(drift("x\r\n  b\r\n\tc"), Drift::Same);
        assert_eq!(drift("x\ny\na\nb\nc\n"), Drift::Moved(4..=5));
        assert_eq!([drift("a\nc\nb\nd\n"), drift("b\n"), drift("")], [const { Drift::Changed }; 3]);
        assert_eq!(cite("a.rs", "a\n").drift(Some(b"a\nb\n")), Drift::Changed);
        assert_eq!(cite("a.rs", "").drift(Some(b"")), Drift::Same);
        assert_eq!(cite("a.rs:2", "a\nx\nb\nx\n").drift(Some(b"a\ny\nb\nx\n")), Drift::Changed);
        assert_eq!(cite("a.rs", "a\n").drift(None), Drift::Gone);
    }

    #[test]
    fn a_new_or_dropped_citation_takes_away_those_that_it_overlaps() {
        let old = ["a.rs:1-3", "a.rs:8-9", "b.rs", "../bad"];
        let revised = |added: &[&str], dropped: &[&str]| {
            let owned =
                |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect::<Vec<_>>();
            Citation::revise_list(&old, &owned(added), &owned(dropped))
        };
        assert_eq!(revised(&["a.rs:3-7"], &[]), ["a.rs:8-9", "b.rs", "../bad", "a.rs:3-7"]);
        assert_eq!(revised(&[], &["a.rs", "b.rs:5"]), ["../bad"]);
        assert_eq!(revised(&[], &["../bad", "c.rs"]), old[..3]);
    }

    #[test]
    fn a_place_that_cannot_be_is_refused() {
        assert_eq!("../a:1".parse::<Citation>(), Err(CitationError::Path("../a".into())));
        assert_eq!("a:5-2".parse::<Citation>(), Err(CitationError::Lines("5-2".into())));
        assert!("a:2".parse::<Citation>().unwrap().pinned(b"one\n").is_err());
    }
}

//! Text that remembers how it was encoded.

use std::ops::Range;
use std::sync::OnceLock;

use crate::limits;

/// Why a file has no text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// The bytes are neither UTF-8 nor UTF-16 with a byte order mark.
    #[error("line {line} is not valid UTF-8")]
    Encoding {
        /// The first line with such bytes.
        line: usize,
    },
    /// It holds NUL bytes, or is broken UTF-16.
    #[error("this is a binary file, not text")]
    Binary,
    /// Its lines end in a carriage return alone, which git and hosts read as one line.
    #[error("its lines end in CR alone, and not in LF or CRLF")]
    LineEnds,
    /// It is past [`limits::FILE_BYTES`].
    #[error("the file is past the limit of {} MiB", limits::FILE_BYTES >> 20)]
    TooLarge,
    /// Its frontmatter is past [`limits::FRONTMATTER_BYTES`].
    #[error("the frontmatter is past the limit of {} KiB", limits::FRONTMATTER_BYTES >> 10)]
    FrontmatterTooLarge,
    /// Whoever loaded it could not, for this reason.
    #[error("{0}")]
    Access(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
}

/// A file's text, without its byte order mark. All offsets count its UTF-8 bytes.
#[derive(Clone, Debug, Default)]
pub struct Text {
    content: String,
    encoding: Encoding,
    line_starts: OnceLock<Vec<usize>>,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Text {
    /// Decodes UTF-8, or UTF-16 with a byte order mark.
    pub fn decode(mut bytes: Vec<u8>) -> Result<Self, Unreadable> {
        if bytes.len() > limits::FILE_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let (content, encoding) = match bytes.as_slice() {
            [0xFF, 0xFE, rest @ ..] => (utf16(rest, u16::from_le_bytes)?, Encoding::Utf16Le),
            [0xFE, 0xFF, rest @ ..] => (utf16(rest, u16::from_be_bytes)?, Encoding::Utf16Be),
            [0xEF, 0xBB, 0xBF, ..] => (utf8(bytes.split_off(3))?, Encoding::Utf8Bom),
            _ => (utf8(bytes)?, Encoding::Utf8),
        };
        if memchr::memchr(0, content.as_bytes()).is_some() {
            return Err(Unreadable::Binary);
        }
        if !content.contains('\n') && content.trim_end().contains('\r') {
            return Err(Unreadable::LineEnds);
        }
        Ok(Self { content, encoding, line_starts: OnceLock::new() })
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The bytes that were decoded.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode(&self.content)
    }

    /// Other text, in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => text.as_bytes().to_vec(),
            Encoding::Utf8Bom => ["\u{feff}".as_bytes(), text.as_bytes()].concat(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// Whether the file is UTF-8 with no byte order mark.
    pub fn is_plain_utf8(&self) -> bool {
        self.encoding == Encoding::Utf8
    }

    /// The line end that the file uses, judged by its first line.
    pub fn newline(&self) -> &'static str {
        newline_of(&self.content)
    }

    /// `addition` with this file's line ends.
    pub fn with_newlines(&self, addition: &str) -> String {
        addition.replace("\r\n", "\n").replace('\n', self.newline())
    }

    /// The text, then at least `breaks` line ends, then `addition` and a line end.
    pub fn appended(&self, addition: &str, breaks: usize) -> String {
        let present = self
            .content
            .bytes()
            .rev()
            .take_while(|byte| b"\r\n".contains(byte))
            .filter(|byte| *byte == b'\n');
        let missing =
            if self.content.is_empty() { 0 } else { breaks.saturating_sub(present.count()) };
        let addition = format!("{}{}\n", "\n".repeat(missing), addition.trim_end());
        self.content.clone() + &self.with_newlines(&addition)
    }

    /// Its [`size`].
    pub fn size(&self) -> usize {
        size(&self.content)
    }

    /// Where a byte offset falls.
    pub fn position(&self, offset: usize) -> Position {
        // Counting characters far into one line would make many look-ups quadratic.
        const EXACT_COLUMNS: usize = 4096;
        let (line, start) = self.line_start(offset);
        let before = self.content.get(start..offset).filter(|text| text.len() <= EXACT_COLUMNS);
        Position { line, column: before.map_or(offset - start, |text| text.chars().count()) + 1 }
    }

    /// The line around a byte offset, without its line end.
    pub fn line_span(&self, offset: usize) -> Range<usize> {
        let whole = self.whole_line(offset);
        whole.start..whole.start + self.content[whole].trim_end_matches(['\r', '\n']).len()
    }

    /// The line around a byte offset, with its line end.
    pub fn whole_line(&self, offset: usize) -> Range<usize> {
        let (line, start) = self.line_start(offset);
        start..self.line_starts().get(line).copied().unwrap_or(self.content.len())
    }

    fn line_start(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts().partition_point(|start| *start <= offset);
        (line, self.line_starts()[line - 1])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.content.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

impl From<String> for Text {
    fn from(content: String) -> Self {
        Self { content, ..Self::default() }
    }
}

impl From<&str> for Text {
    fn from(content: &str) -> Self {
        content.to_owned().into()
    }
}

fn utf8(bytes: Vec<u8>) -> Result<String, Unreadable> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        if valid.contains(&0) {
            return Unreadable::Binary;
        }
        Unreadable::Encoding { line: memchr::memchr_iter(b'\n', valid).count() + 1 }
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Unreadable> {
    let (pairs, []) = bytes.as_chunks() else { return Err(Unreadable::Binary) };
    let decoded = char::decode_utf16(pairs.iter().copied().map(unit));
    decoded.collect::<Result<_, _>>().map_err(|_| Unreadable::Binary)
}

pub(crate) fn newline_of(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// The size that quotas count: characters, with a final newline even if absent.
///
/// CRLF is one character, so that every checkout of a memory measures the same.
pub fn size(text: &str) -> usize {
    let returns = memchr::memchr_iter(b'\r', text.as_bytes());
    let paired = returns.filter(|at| text.as_bytes().get(at + 1) == Some(&b'\n')).count();
    text.chars().count() - paired + usize::from(!text.is_empty() && !text.ends_with('\n'))
}

/// Each line without its line end, with the offset where it starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        next = start + length + 1;
        Some((start, rest[..length].trim_end_matches('\r')))
    })
}

/// Twelve hex digits that tell contents apart. It is not a cryptographic hash.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:012x}", xxhash_rust::xxh3::xxh3_64(bytes) >> 16)
}

/// New text for a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    /// The bytes to replace; empty for an insertion.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}

impl Splice {
    /// Replaces `range` by `text`.
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

/// Applies splices that all refer to `text`. One that overlaps an earlier one is dropped.
pub fn splice(text: &str, splices: impl IntoIterator<Item = Splice>) -> String {
    let mut splices: Vec<Splice> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for Splice { range, text: new } in splices {
        if let (Some(kept), Some(_)) = (text.get(done..range.start), text.get(range.clone())) {
            result.push_str(kept);
            result.push_str(&new);
            done = range.end;
        }
    }
    result + &text[done..]
}

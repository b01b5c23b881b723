//! Fixtures that floppy's tests share. One string describes a tree of files:
//!
//! ```
//! let memory = floppy_testing::memory("
//! === MEMORY.md
//! - [A](a.md) — first
//! === a.md +
//! The body of a well-formed note.
//! ");
//! assert_eq!(memory.find("a").and_then(|note| note.description()), Some("About a"));
//! ```
//!
//! A `+` after a path puts healthy frontmatter before the text.

mod sandbox;

pub use sandbox::{Run, Sandbox};

use floppy_model::{Config, Date, Layout, Memory, NewNote, RelPath};
use proptest::test_runner::{Config as Cases, RngSeed};

/// The day on which tests without a clock take place.
pub const TODAY: Date = Date::constant(2026, 6, 15);

/// A well-formed note dated [`TODAY`].
pub fn note(slug: &str, body: &str) -> String {
    let mut note = NewNote::new(slug, format!("About {slug}"));
    (note.as_of, note.body) = (Some(TODAY), body.to_owned());
    note.to_string()
}

/// The paths and texts of a fixture.
pub fn files(fixture: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in fixture.split_inclusive('\n') {
        match (line.strip_prefix("=== "), files.last_mut()) {
            (Some(name), _) => files.push((name.trim().to_owned(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => {}
        }
    }
    let expand = |(name, text): (String, String)| match name.strip_suffix(" +") {
        Some(name) => (name.to_owned(), note(path(name).stem(), &text)),
        None => (name, text),
    };
    files.into_iter().map(expand).collect()
}

/// A floppy memory with the default config.
pub fn memory(fixture: &str) -> Memory {
    Memory::from_texts(Layout::floppy(Config::default()), files(fixture)).expect("relative paths")
}

/// A plain folder.
pub fn plain(fixture: &str) -> Memory {
    Memory::from_texts(Layout::plain(), files(fixture)).expect("relative paths")
}

/// A path in a memory.
pub fn path(path: &str) -> RelPath {
    RelPath::new(path).expect("a relative path")
}

/// The whole text of one file.
#[track_caller]
pub fn text<'a>(memory: &'a Memory, path: &str) -> &'a str {
    memory.document(path).expect("a text file at this path").as_str()
}

/// Settings for a property test that runs the same cases every time.
pub fn seeded(cases: u32) -> Cases {
    Cases { cases, rng_seed: RngSeed::Fixed(1440), failure_persistence: None, ..Cases::default() }
}

/// A made-up GitHub token, built here so that no scanner finds one in the source.
pub fn token() -> String {
    ["ghp", "Zx81mQp0Lw7Rt3Vb9Kd2Hs6Nf4Jc5Yg0AeUi"].join("_")
}

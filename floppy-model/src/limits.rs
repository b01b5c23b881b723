//! The sizes past which floppy refuses input. Below them, cost grows linearly.

/// The largest note, index or settings file, in bytes.
pub const FILE_BYTES: usize = 8 << 20;

/// The largest frontmatter, in bytes.
pub const FRONTMATTER_BYTES: usize = 64 << 10;

/// The most notes in one memory.
pub const NOTES: usize = 200_000;

/// The most markdown elements in one paragraph, table, quotation or list item.
///
/// Each line, link, cell and run of emphasis counts. A block with more is left
/// [unparsed](crate::Markdown::unparsed).
pub const BLOCK_ELEMENTS: usize = 250_000;

/// The most markdown elements that are read from one file. The rest is left unparsed.
pub const FILE_ELEMENTS: usize = 4_000_000;

//! The sizes past which floppy refuses input. Below them, cost grows linearly.

/// The largest note, index or settings file, in bytes.
pub const FILE_BYTES: usize = 8 << 20;

/// The largest frontmatter, in bytes.
pub const FRONTMATTER_BYTES: usize = 64 << 10;

/// The most notes in one memory.
pub const NOTES: usize = 200_000;

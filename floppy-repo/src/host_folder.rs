//! The name that Claude Code gives to the folder of a project.

use std::path::Path;

/// The host cuts a longer folder name here and adds a hash of its own.
pub(crate) const NAME_MAX: usize = 200;

/// The name that the host makes of a path.
pub(crate) fn folder_name(root: &Path) -> String {
    // The host replaces UTF-16 units, so a character outside the BMP gives two dashes.
    let fold = |unit: u16| {
        u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from)
    };
    root.to_string_lossy().encode_utf16().map(fold).collect()
}

/// The part of that name by which floppy finds the host's folder.
pub(crate) fn folder_key(root: &Path) -> String {
    let mut name = folder_name(root);
    name.truncate(NAME_MAX);
    name
}

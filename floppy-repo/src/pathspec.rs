//! Paths as git patterns that match only themselves.

/// `text` as a part of a pathspec, an ignore rule or an attribute's pattern that matches only itself.
pub fn escape_glob(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, '*' | '?' | '[' | '\\') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// The pathspec that means exactly this file or folder.
pub fn literal(path: &str) -> String {
    format!(":(top,literal){path}")
}

//! Text for a shell.

/// `word` as a shell reads it back, for a command that is meant to be pasted.
///
/// ```
/// assert_eq!(floppy_text::shell_word("notes/api"), "notes/api");
/// assert_eq!(floppy_text::shell_word("Ann's notes"), r"'Ann'\''s notes'");
/// ```
pub fn shell_word(word: &str) -> String {
    let is_bare =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:@+,=".contains(c));
    if is_bare { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

//! The ways in which frontmatter can mislead a strict YAML parser.

/// Why a strict YAML parser reads something else, or nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Hazard {
    /// `: ` in an unquoted value.
    #[error("a strict YAML parser rejects the unquoted `: `")]
    Colon,
    /// ` #` in unquoted prose.
    #[error("a strict YAML parser silently cuts the text at `#`")]
    Comment,
    /// A first character that means something to YAML.
    #[error("a strict YAML parser takes the leading `{0}` for syntax")]
    Indicator(char),
    /// A backslash in double quotes that starts no escape.
    #[error("a strict YAML parser rejects the backslash inside double quotes")]
    Escape,
    /// No space after the key's colon.
    #[error("a strict YAML parser needs a space after the key's colon")]
    NoSpace,
    /// Blank lines before the opening `---`.
    #[error("other tools only see frontmatter that starts on the first line")]
    NotFirst,
    /// Aliases or nesting that can exhaust a parser. floppy does not expand them.
    #[error("YAML aliases and deep nesting can exhaust a parser, so floppy does not follow them")]
    Expensive,
    /// Any other error, in the parser's words.
    #[error("a strict YAML parser rejects the frontmatter: {0}")]
    Rejected(String),
}

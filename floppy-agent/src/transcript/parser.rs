//! What each format of JSON lines must answer.

use std::path::PathBuf;

use super::turns::Turns;

/// Reads the lines of one transcript, in order.
pub(super) trait Parser {
    /// Tells `turns` what happened on this line.
    fn read(&mut self, line: &str, turns: &mut Turns) -> serde_json::Result<()>;

    /// The session's id, once a line has given it.
    fn session(&self) -> Option<String>;

    /// The folder that the session began in, once a line has given it.
    fn folder(&self) -> Option<PathBuf>;
}

//! floppy's block in a file of instructions, such as `AGENTS.md`.

use std::path::PathBuf;

use floppy_model::Text;
use floppy_ops::Failure;
use floppy_repo::{AGENTS_MARKER, SETUP_CLOSE as CLOSE, SETUP_OPEN as OPEN};

use super::draft::Draft;

/// A file of instructions, and what floppy says there.
#[derive(Clone, Debug)]
pub(crate) struct Instructions {
    pub(crate) file: PathBuf,
    pub(crate) text: String,
}

impl Instructions {
    /// The block that an earlier floppy put into `file`.
    pub(crate) fn retired(file: PathBuf) -> Self {
        Self { file, text: String::new() }
    }

    pub(super) fn is_present(&self, draft: &mut Draft) -> Result<bool, Failure> {
        Ok(draft.text(&self.file)?.and_then(without_block).is_some())
    }

    pub(super) fn install(&self, draft: &mut Draft) -> Result<(), Failure> {
        let old = draft.text(&self.file)?.unwrap_or_default();
        // `floppy init` has written the same there.
        if old.contains(AGENTS_MARKER) {
            return self.remove(draft);
        }
        let newline = Text::from(old).newline();
        let block = format!("{OPEN}\n{}\n{CLOSE}\n", self.text.trim_end()).replace('\n', newline);
        if old.contains(&block) {
            return Ok(());
        }
        let own = without_block(old).unwrap_or_else(|| old.to_owned());
        let new = if own.is_empty() { block } else { format!("{own}{newline}{block}") };
        draft.replace(&self.file, Some(new))
    }

    pub(super) fn remove(&self, draft: &mut Draft) -> Result<(), Failure> {
        match draft.text(&self.file)?.and_then(without_block) {
            Some(own) if own.is_empty() => draft.replace(&self.file, None),
            Some(own) => draft.replace(&self.file, Some(own)),
            None => Ok(()),
        }
    }
}

/// The user's own text, if there is a block to take out of it.
fn without_block(text: &str) -> Option<String> {
    let newline = Text::from(text).newline();
    let (before, rest) = text.split_once(OPEN)?;
    let (_, after) = rest.split_once(CLOSE)?;
    let after = after.strip_prefix(newline).unwrap_or(after);
    // The line end before the block was added with it, but text that follows needs its own line.
    let shorter = before.strip_suffix(newline).unwrap_or(before);
    let before = if after.is_empty() || shorter.ends_with('\n') { shorter } else { before };
    Some(format!("{before}{after}"))
}

#[cfg(test)]
mod tests {
    use super::{CLOSE, OPEN, without_block};

    #[test]
    fn the_lines_around_a_block_are_not_joined() {
        let text = format!("Mine\n{OPEN}\nOurs\n{CLOSE}\nLater\n");
        assert_eq!(without_block(&text).unwrap(), "Mine\nLater\n");
    }
}

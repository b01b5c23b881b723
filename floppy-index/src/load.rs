//! How much of a router the host loads.

use floppy_model::size;

/// A `MEMORY.md` measured as the host's loader measures it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// Its characters.
    pub chars: usize,
    /// Its lines.
    pub lines: usize,
    /// Its bytes in UTF-8.
    pub bytes: usize,
    /// The offset of the first line that is not loaded whole.
    pub cut: Option<usize>,
}

impl Load {
    /// The most lines that Claude Code loads.
    pub const LINES_MAX: usize = 200;
    /// The limit as Claude Code's documentation gives it. The measured one is in characters.
    pub const BYTES_MAX: usize = 25_000;

    /// Measures a router's text against `index_chars_max` and [`Load::LINES_MAX`].
    pub fn of(text: &str, chars_max: usize) -> Self {
        let mut load = Self { chars: 0, lines: 0, bytes: 0, cut: None };
        for line in text.split_inclusive('\n') {
            load.chars += size(line);
            load.lines += 1;
            if load.chars > chars_max || load.lines > Self::LINES_MAX {
                load.cut.get_or_insert(load.bytes);
            }
            load.bytes += line.len();
        }
        load
    }
}

#[cfg(test)]
mod tests {
    use super::Load;

    #[test]
    fn the_first_limit_reached_cuts() {
        assert_eq!(Load::of("яя\nяя\nяя", 9).cut, None);
        assert_eq!(Load::of("яя\nяя\nяя", 8).cut, Some(10));
        assert_eq!(Load::of(&"x\n".repeat(200), 1000).cut, None);
        assert_eq!(Load::of(&"x\n".repeat(201), 1000).cut, Some(400));
    }
}

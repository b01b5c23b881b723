//! How much of a router the host loads.

use std::ops::Range;

use floppy_model::{BlockKind, Header, Markdown, size};

/// A `MEMORY.md` measured as Claude Code measures it.
///
/// The host drops frontmatter and HTML comments first, so they count only in `bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// Its characters, as `index_chars_max` counts them: each line end is one, the last included.
    pub chars: usize,
    /// Its UTF-16 units, which the host counts. A CR is one, and blank space at either end is none.
    pub units: usize,
    /// Its lines, from the first to the last that is not blank.
    pub lines: usize,
    /// Its bytes in UTF-8.
    pub bytes: usize,
    /// The offset where loading stops: the start of the first line that is not loaded whole.
    /// Only a first line that is longer than [`Load::UNITS_MAX`] by itself is cut in the middle.
    pub cut: Option<usize>,
}

impl Load {
    /// The most lines that Claude Code loads.
    pub const LINES_MAX: usize = 200;
    /// The most UTF-16 units that Claude Code loads.
    pub const UNITS_MAX: usize = 25_000;
    /// The limit as Claude Code's documentation gives it. The real one is [`Load::UNITS_MAX`].
    pub const BYTES_MAX: usize = 25_000;

    /// Measures a router's text against the host's own limits.
    pub fn by_host(text: &str) -> Self {
        Self::of(text, usize::MAX)
    }

    /// The same, cutting also at the line that passes `chars_max` characters.
    pub fn of(text: &str, chars_max: usize) -> Self {
        let lines = kept_lines(text);
        let is_written = |(_, line): &(usize, &str)| !line.trim().is_empty();
        let first = lines.iter().position(is_written).unwrap_or(lines.len());
        let last = lines.iter().rposition(is_written).unwrap_or(0);
        let mut load = Self { chars: 0, units: 0, lines: 0, bytes: text.len(), cut: None };
        for (number, (start, line)) in lines.into_iter().enumerate() {
            load.chars += size(line);
            if (first..=last).contains(&number) {
                let counted = if number == last { line.trim_end() } else { line };
                load.lines += 1;
                load.units += counted.encode_utf16().count();
                // A line is loaded whole even if its line feed is not.
                let units = load.units - usize::from(counted.ends_with('\n'));
                if units > Self::UNITS_MAX && number == first {
                    load.cut.get_or_insert(start + bytes_within(line, Self::UNITS_MAX));
                } else if units > Self::UNITS_MAX || load.lines > Self::LINES_MAX {
                    load.cut.get_or_insert(start);
                }
            }
            if load.chars > chars_max {
                load.cut.get_or_insert(start);
            }
        }
        load
    }
}

/// The lines that the host keeps, each with its offset and its line end.
fn kept_lines(text: &str) -> Vec<(usize, &str)> {
    let body_start = Header::parse(text).end();
    let mut comments = comments(text).into_iter().peekable();
    let mut kept = Vec::new();
    let mut start = body_start;
    for line in text[body_start..].split_inclusive('\n') {
        while comments.next_if(|comment| comment.end <= start).is_some() {}
        let end = start + line.trim_end().len();
        if !comments.peek().is_some_and(|comment| comment.start <= end && end <= comment.end) {
            kept.push((start, line));
        }
        start += line.len();
    }
    kept
}

/// The comments that start a block of their own. One in a list, a paragraph or code is loaded.
fn comments(text: &str) -> Vec<Range<usize>> {
    if !text.contains("<!--") {
        return Vec::new();
    }
    let markdown = Markdown::parse_file(text);
    let mut comments = Vec::new();
    for block in markdown.top_blocks().filter(|block| block.kind() == BlockKind::Html) {
        let html = &text[block.span()];
        if html.trim_start().starts_with("<!--")
            && let Some(close) = html.find("-->")
        {
            comments.push(block.span().start..block.span().start + close + "-->".len());
        }
    }
    comments
}

/// How many bytes of `line` fit in this many UTF-16 units.
fn bytes_within(line: &str, units_max: usize) -> usize {
    let mut units = 0;
    for (offset, character) in line.char_indices() {
        units += character.len_utf16();
        if units > units_max {
            return offset;
        }
    }
    line.len()
}

#[cfg(test)]
mod tests {
    use super::Load;

    fn lines_loaded(text: &str) -> usize {
        let load = Load::by_host(text);
        load.cut.map_or(load.lines, |cut| Load::by_host(&text[..cut]).lines)
    }

    /// 100 lines that come to `total` characters without the last line feed.
    fn hundred_lines(letter: &str, total: usize) -> String {
        format!("{}\n", letter.repeat(249)).repeat(99) + &letter.repeat(total - 99 * 250) + "\n"
    }

    #[test]
    fn the_first_limit_reached_cuts() {
        assert_eq!(Load::of("яя\nяя\nяя", 9).cut, None);
        assert_eq!(Load::of("яя\nяя\nяя", 8).cut, Some(10));
        assert_eq!(Load::of(&"x\n".repeat(200), 1000).cut, None);
        assert_eq!(Load::of(&"x\n".repeat(201), 1000).cut, Some(400));
    }

    #[test]
    fn neither_bytes_nor_the_last_line_feed_count() {
        for letter in ["x", "語"] {
            assert_eq!(lines_loaded(&hundred_lines(letter, 25_000)), 100);
            assert_eq!(lines_loaded(&hundred_lines(letter, 25_001)), 99);
        }
    }

    #[test]
    fn an_emoji_counts_twice_and_a_carriage_return_once() {
        assert_eq!(lines_loaded(&format!("- 123{}\n", "😀".repeat(194)).repeat(100)), 63);
        assert_eq!(lines_loaded(&hundred_lines("x", 24_999).replace('\n', "\r\n")), 99);
    }

    #[test]
    fn frontmatter_and_comments_do_not_count() {
        let comment = format!("<!--\n{}-->\n", "A remark.\n\n".repeat(12));
        let text = format!("---\nname: index\n---\n\n{comment}\n{}", "x\n".repeat(200));
        let load = Load::by_host(&text);
        assert_eq!((load.lines, load.units, load.cut), (200, 399, None));
        assert_eq!(Load::by_host(&format!("{text}y\n")).cut, Some(text.len()));
    }

    #[test]
    fn what_only_looks_like_a_comment_counts() {
        for text in ["```\n<!-- a -->\n```\n", "a <!--\nb\n-->\n", "<!--\na\nb\n"] {
            assert_eq!(Load::by_host(text).lines, 3, "{text}");
        }
        assert_eq!(Load::by_host("a\n<!-- b --> c\n<!-- d -->\ne\n").lines, 3);
    }

    #[test]
    fn one_long_line_is_cut_in_the_middle() {
        assert_eq!(Load::by_host(&"x".repeat(30_005)).cut, Some(25_000));
        assert_eq!(Load::by_host(&"😀".repeat(13_000)).cut, Some(50_000));
    }
}

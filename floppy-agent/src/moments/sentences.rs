//! Cuts a turn into sentences.

use std::ops::Range;

use floppy_model::{BlockKind, Markdown, one_line};
use floppy_text::{is_unspaced, mask_secrets};

/// No more of a turn is weighed. What is longer is a pasted log.
pub(crate) const TURN_BYTES_MAX: usize = 20_000;
const CODE_BYTES_MAX: usize = 100;

/// What a sentence stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Paragraph,
    ListItem,
    TableRow,
}

#[derive(Clone, Debug)]
pub(super) struct Sentence {
    /// On one line, without the marker of a heading or a list item.
    pub(super) text: String,
    pub(super) place: Place,
    /// What stands for the fenced code after it. It is shown with the sentence, and not weighed.
    code: String,
}

impl Sentence {
    /// The text as it is offered.
    pub(super) fn with_code(&self) -> String {
        format!("{}{}", self.text, self.code)
    }

    /// Its length, where a character of a script without spaces counts as a short word.
    pub(super) fn length(&self) -> usize {
        self.text.chars().map(|c| if is_unspaced(c) { 3 } else { 1 }).sum()
    }

    /// The text with one plain word for each code span, since code is no cue.
    pub(super) fn prose(&self) -> String {
        if self.text.matches('`').count() % 2 == 1 {
            return self.text.clone();
        }
        self.text.split('`').step_by(2).collect::<Vec<_>>().join("x")
    }

    /// The share of its words that are words. In a pasted log or command few are.
    pub(super) fn plainness(&self) -> f64 {
        let is_plain = |word: &&str| {
            let word = word.trim_matches(|c| "\"“”«»()*.,;:!?¿¡".contains(c));
            word.contains(is_unspaced)
                || word.starts_with(char::is_alphabetic)
                    && !word.contains(|c: char| c.is_ascii() && !is_in_word(c))
        };
        let prose = self.prose();
        let words: Vec<&str> = prose.split_whitespace().collect();
        words.iter().copied().filter(is_plain).count() as f64 / words.len().max(1) as f64
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphabetic() || "'-".contains(c)
}

/// The prose of a turn, with secrets masked.
pub(super) fn sentences(turn: &str) -> Vec<Sentence> {
    // Masked before it is cut, since half of a secret no longer looks like one.
    let masked = mask_secrets(&turn[..turn.floor_char_boundary(TURN_BYTES_MAX * 2)]);
    let text = &masked[..masked.floor_char_boundary(TURN_BYTES_MAX)];
    let mut sentences = Vec::new();
    let mut prose_start = 0;
    for fence in fences(text) {
        sentences.extend(cut(text.get(prose_start..fence.start).unwrap_or_default()));
        if let Some(last) = sentences.last_mut().filter(|last| last.code.is_empty()) {
            last.code = stand_in(text.get(fence.clone()).unwrap_or_default());
        }
        prose_start = fence.end;
    }
    sentences.extend(cut(text.get(prose_start..).unwrap_or_default()));
    sentences
}

/// One short line of code is often the fact itself. Of anything longer only a mark is left.
fn stand_in(fenced: &str) -> String {
    let lines = fenced.lines().map(str::trim);
    let code = lines
        .filter(|line| !line.is_empty() && !line.starts_with("```") && !line.starts_with("~~~"));
    match code.collect::<Vec<_>>()[..] {
        [line] if line.len() <= CODE_BYTES_MAX => format!(" `{}`", one_line(line)),
        _ => " […]".to_owned(),
    }
}

/// Every sentence of a text, and each line of its code.
pub(crate) fn all_sentences(text: &str) -> Vec<String> {
    cut(text).into_iter().map(|sentence| sentence.text).collect()
}

fn cut(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for line in text.split(['\n', '\r']) {
        let (place, line) = without_marker(line.trim());
        for part in parts(line).into_iter().filter(|part| part.contains(char::is_alphabetic)) {
            sentences.push(Sentence { text: one_line(part), place, code: String::new() });
        }
    }
    sentences
}

fn without_marker(line: &str) -> (Place, &str) {
    let Some((first, rest)) = line.split_once(' ') else { return (Place::Paragraph, line) };
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u16>().is_ok());
    if line.starts_with('|') {
        (Place::TableRow, line)
    } else if is_number || ["-", "*", "+"].contains(&first) {
        (Place::ListItem, rest)
    } else if first.chars().all(|c| c == '#') {
        (Place::Paragraph, rest)
    } else {
        (Place::Paragraph, line)
    }
}

/// A line, cut after each full stop. One inside a code span or after `e.g` ends nothing.
fn parts(line: &str) -> Vec<&str> {
    const ABBREVIATIONS: [&str; 3] = ["e.g.", "i.e.", "vs."];
    let has_paired_ticks = line.matches('`').count().is_multiple_of(2);
    let mut parts = Vec::new();
    let mut start = 0;
    let mut is_in_code = false;
    for (at, c) in line.char_indices() {
        is_in_code ^= c == '`' && has_paired_ticks;
        let before = line[start..at].strip_suffix("**").unwrap_or(&line[start..at]);
        let is_after_stop = c.is_whitespace()
            && before.ends_with(['.', '!', '?'])
            && !ABBREVIATIONS.iter().any(|short| before.ends_with(short));
        if !is_in_code && (is_after_stop || "。！？।".contains(c)) {
            parts.push(&line[start..at + c.len_utf8()]);
            start = at + c.len_utf8();
        }
    }
    parts.push(&line[start..]);
    parts
}

fn fences(text: &str) -> Vec<Range<usize>> {
    let markdown = Markdown::parse(text);
    let mut fences = Vec::new();
    let mut prose_start = 0;
    for block in markdown.blocks().iter().filter(|block| block.kind() == BlockKind::FencedCode) {
        // People open a fence in the middle of a line. What they meant to close it then opens one.
        let before = text.get(prose_start..block.span().start).unwrap_or_default();
        if !(block.is_unclosed() && before.contains("```")) {
            fences.push(block.span());
        }
        prose_start = block.span().end;
    }
    fences
}

#[cfg(test)]
mod tests {
    fn sentences(turn: &str) -> Vec<String> {
        super::sentences(turn).into_iter().map(|sentence| sentence.text).collect()
    }

    #[test]
    fn fenced_code_is_left_out_however_it_is_fenced() {
        for fenced in ["```\nlet a\n```", "~~~\nlet a\n~~~", "````\n```\nlet a\n````"] {
            assert_eq!(sentences(&format!("Before.\n{fenced}\nAfter.")), ["Before.", "After."]);
        }
    }

    #[test]
    fn a_short_command_is_shown_with_its_sentence_and_longer_code_leaves_a_mark() {
        let found =
            super::sentences("Never run\n```sh\nnpm i\n```\nRun this:\n```\ncd a\npnpm i\n```");
        let shown: Vec<String> = found.iter().map(super::Sentence::with_code).collect();
        assert_eq!(shown, ["Never run `npm i`", "Run this: […]"]);
    }

    #[test]
    fn a_fence_that_opens_in_mid_line_swallows_nothing() {
        let found = sentences("Run ```\nmake\n```\nNever use sudo.");
        assert_eq!(found.last().unwrap(), "Never use sudo.");
    }

    #[test]
    fn a_sentence_ends_at_a_stop_of_its_script_but_not_in_code() {
        assert_eq!(
            sentences("1. **Yes.** Run `cd .. && make`, e.g. twice! Why?\r\n原因は鍵。直した。"),
            ["**Yes.**", "Run `cd .. && make`, e.g. twice!", "Why?", "原因は鍵。", "直した。"]
        );
    }
}

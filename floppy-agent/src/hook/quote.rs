//! Tells whether a note quotes a line of a command's output.

use floppy_text::{Analyzer, is_unspaced};

/// The most lines of one output that are looked up.
const LINES_MAX: usize = 8;
const LINE_BYTES_MAX: usize = 400;
/// Parts of the words with which programs report a fault.
const FAULT_WORDS: [&str; 22] = [
    "error",
    "err!",
    "fatal",
    "panic",
    "exception",
    "fail",
    "cannot",
    "can't",
    "could not",
    "couldn't",
    "unable",
    "denied",
    "refused",
    "reject",
    "not found",
    "no such",
    "timed out",
    "invalid",
    "unexpected",
    "closed",
    "broken",
    "missing",
];
/// Any program may print these, so they say nothing without the word beside them.
const STOCK_PHRASES: [&str; 14] = [
    "no such file or directory",
    "command not found",
    "permission denied",
    "exit code",
    "exit status",
    "traceback most recent call last",
    "operation not permitted",
    "failed to push some refs",
    "command failed",
    "process completed",
    "tests failed",
    "test failed",
    "build failed",
    "passed 0 failed",
];

/// The lines that may be an error: those that name a fault, and of a failed command the last ones too.
pub(super) fn error_lines(output: &str, has_failed: bool) -> Vec<&str> {
    let lines = output.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic));
    let lines: Vec<&str> =
        lines.map(|line| &line[..line.floor_char_boundary(LINE_BYTES_MAX)]).collect();
    let faults: Vec<&str> = lines.iter().copied().filter(|line| names_fault(line)).collect();
    let last = if has_failed { &lines[..] } else { &[] };
    // The first fault is often the cause, and the last one the verdict.
    let candidates = (faults.iter().take(3))
        .chain(faults.iter().rev().take(3))
        .chain(last.iter().rev().take(LINES_MAX))
        .chain(&faults);
    let mut chosen = Vec::new();
    for line in candidates {
        if chosen.len() < LINES_MAX && !chosen.contains(line) {
            chosen.push(*line);
        }
    }
    chosen
}

fn names_fault(text: &str) -> bool {
    let text = text.to_lowercase();
    FAULT_WORDS.iter().any(|word| text.contains(word))
}

/// Judges what notes have in common with the output of one command.
pub(super) struct Quotes {
    analyzer: Analyzer,
    /// The command's words. A program that repeats them has reported nothing.
    command: String,
}

impl Quotes {
    pub(super) fn new(language: &str, command: &str) -> Self {
        Self { analyzer: Analyzer::new(language), command: spaced(&words(command)) }
    }

    /// The longest run of the line's words that `note` has too, if chance cannot explain it.
    pub(super) fn shared(&mut self, line: &str, note: &str) -> Option<String> {
        let (line, note) = (words(line), spaced(&words(note)));
        let mut best: &[&str] = &[];
        let mut last_end = 0;
        for start in 0..line.len() {
            let held = (start + 1..=line.len())
                .take_while(|end| note.contains(&spaced(&line[start..*end])));
            let end = held.last().unwrap_or(start);
            let run = &line[start..end];
            // The tail of a run that was no quote is none either, though it may cut a stock phrase in two.
            if end > last_end && run.len() > best.len() && self.is_telling(run) {
                best = run;
            }
            last_end = end;
        }
        (!best.is_empty()).then(|| best.join(" "))
    }

    fn is_telling(&mut self, run: &[&str]) -> bool {
        let whole = spaced(run);
        if self.command.contains(&whole) {
            return false;
        }
        let mut own = whole.clone();
        for phrase in STOCK_PHRASES {
            own = own.replace(&format!(" {phrase} "), " ");
        }
        let telling = own.split_whitespace().filter(|word| self.is_telling_word(word)).count();
        // A character of a script without spaces is about half a word.
        let characters = run.iter().filter(|word| word.starts_with(is_unspaced)).count();
        let length = run.len() - characters + characters / 2;
        if run.iter().any(|word| is_error_code(word)) {
            true
        } else if own != whole {
            telling >= 1 && length >= 4
        } else if names_fault(&own) {
            telling >= 2 && length >= 3
        } else {
            telling >= 3 && length >= 4
        }
    }

    fn is_telling_word(&mut self, word: &str) -> bool {
        word.contains(char::is_alphabetic)
            && self.analyzer.tokens(word).iter().any(|token| token.kind.is_telling())
    }
}

/// Such as `EADDRINUSE`, `ERR_REQUIRE_ESM`, `TS2307` or `ORA-01555`.
fn is_error_code(word: &str) -> bool {
    const PLAIN_WORDS: [&str; 5] = ["EXCEPTION", "EXPECTED", "ENABLED", "EXECUTE", "ELIFECYCLE"];
    let is_of_code = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "_-".contains(c);
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered = word.len() - letters.len() >= 4 && (1..=4).contains(&letters.len());
    let is_named = word.starts_with("ERR_")
        || word.starts_with('E') && word.len() >= 8 && !word.contains(['_', '-']);
    word.chars().all(is_of_code) && (is_numbered || is_named) && !PLAIN_WORDS.contains(&word)
}

/// What stands between spaces, without the punctuation around it. A path is so one word, and no phrase.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for piece in text.split(|c: char| c.is_whitespace() || "[]()`\"".contains(c)) {
        for part in piece.split_inclusive(is_unspaced) {
            let word = part.trim_end_matches(is_unspaced);
            words.extend([word, &part[word.len()..]]);
        }
    }
    let bare = words
        .into_iter()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && !is_unspaced(c)));
    bare.filter(|word| !word.is_empty()).collect()
}

/// The words in lower case, with a space on both sides of each, so that `contains` finds whole words only.
fn spaced(words: &[&str]) -> String {
    format!(" {} ", words.join(" ").to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::{Quotes, error_lines};

    fn shared(line: &str, note: &str) -> Option<String> {
        Quotes::new("en", "make deploy target staging").shared(line, note)
    }

    #[test]
    fn a_quote_is_found_through_markup_and_line_ends() {
        let note = "A push ends in **\"Use of closed\n> network connection\"**.";
        let found = shared("write tcp 10.0.0.1:443: use of closed network connection", note);
        assert_eq!(found.unwrap(), "use of closed network connection");
        assert_eq!(shared("error[E0502]: borrowed", "We get `E0502` here.").unwrap(), "E0502");
        assert!(shared("sh: 1: jq: command not found", "`jq: command not found`").is_some());
        assert!(
            shared(
                "エラー: データベースに接続できません",
                "「データベースに接続できません」と出る"
            )
            .is_some()
        );
    }

    #[test]
    fn what_any_output_may_share_with_a_note_is_no_quote() {
        for (line, note) in [
            (
                "cat: a.txt: No such file or directory",
                "It says `b.txt: No such file or directory`.",
            ),
            ("error in src/net/push/retry.rs", "See src/net/push/retry.rs for that."),
            ("make deploy target staging: failed", "Run make deploy target staging first."),
            ("it is not in the list", "If it is not in the list, add it."),
            ("Process completed with exit code 1", "CI says Process completed with exit code 1"),
            ("ok. 12 passed; 0 failed", "The gate ends in `40 passed, 0 failed`."),
            ("ERROR EXPECTED 3", "An ERROR is EXPECTED."),
        ] {
            assert_eq!(shared(line, note), None, "{line}");
        }
    }

    #[test]
    fn the_first_and_last_faults_of_a_long_output_are_looked_up() {
        let output: String = (0..99).map(|number| format!("ok\nerror {number}\n")).collect();
        let lines = error_lines(&output, false);
        assert!(lines.len() == 8 && lines.contains(&"error 0") && lines.contains(&"error 98"));
        assert_eq!(error_lines("one\n\ntwo\n", true), ["two", "one"]);
        assert!(error_lines("one\ntwo\n", false).is_empty());
    }
}

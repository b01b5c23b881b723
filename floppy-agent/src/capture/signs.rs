//! How likely a turn is to hold a fact worth keeping, and which of its sentences say it.

use floppy_model::{BlockKind, Markdown, Splice, clip, one_line, splice};
use floppy_text::mask_secrets;

use crate::transcript::{Role, Turn};

/// Words that go with each kind of moment. One that ends in `*` is the start of a word.
const CUES: [(&str, &[&str]); 5] = [
    (
        "trap",
        &[
            "turns out",
            "turned out",
            "root cause",
            "the cause",
            "gotcha",
            "edge case",
            "surpris*",
            "interesting*",
            "unexpected*",
            "silently",
            "the problem",
            "the issue",
            "the bug",
            "workaround",
            "caveat",
            "heads up",
            "actually",
            "because",
            "only works",
            "quirk*",
            "exposed",
            "оказалось",
            "причина",
            "原因",
        ],
    ),
    (
        "rejected",
        &[
            "dead end",
            "won't work",
            "doesn't work",
            "does not work",
            "not possible",
            "cannot",
            "can't",
            "no way",
            "ruled out",
            "reject*",
            "revert*",
            "instead",
            "rather than",
            "tradeoff*",
            "trade off*",
            "conflict*",
            "not supported",
            "too slow",
            "не работает",
            "вместо",
        ],
    ),
    (
        "decision",
        &[
            "decid*",
            "decision",
            "let's",
            "go with",
            "going with",
            "stick",
            "chose",
            "choice",
            "option",
            "from now on",
            "for now",
            "renam*",
            "is now",
            "we use",
            "keep",
            "agreed",
            "constraint*",
            "решили",
            "決定",
        ],
    ),
    (
        "correction",
        &[
            "no",
            "not",
            "don't",
            "dont",
            "never",
            "always",
            "must",
            "should*",
            "needs to",
            "wrong",
            "stop",
            "prefer*",
            "remember",
            "only",
            "too much",
            "i want",
            "but",
            "нет",
            "всегда",
            "никогда",
            "不要",
        ],
    ),
    (
        "measurement",
        &[
            "measured",
            "benchmark*",
            "faster",
            "slower",
            "took",
            "ms",
            "seconds",
            "coverage",
            "latency",
            "throughput",
            "mb",
            "gb",
        ],
    ),
];
/// How an agent announces its next step, which says nothing that lasts.
const NARRATION: [&str; 9] =
    ["let me", "now let", "now i", "i'll", "i'm ", "i will", "next i", "next, i", "running"];
/// No more of a turn is looked at. What is longer is a pasted log.
const TURN_BYTES_MAX: usize = 20_000;

/// A turn's worth, the kinds of moment that it shows signs of, and its telling sentences.
pub(super) struct Weighed {
    pub(super) score: f64,
    pub(super) signs: Vec<&'static str>,
    pub(super) text: String,
}

/// `None` for a turn that is too slight to offer.
pub(super) fn weigh(turn: &Turn, chars_max: usize) -> Option<Weighed> {
    // Masked before it is cut, since half of a secret no longer looks like one.
    let window = &turn.text[..turn.text.floor_char_boundary(TURN_BYTES_MAX * 2)];
    let masked = mask_secrets(window);
    let sentences = sentences(&masked[..masked.floor_char_boundary(TURN_BYTES_MAX)]);
    let cued: Vec<Vec<&str>> = sentences.iter().map(|sentence| cues(sentence, turn.role)).collect();
    let is_narration = |at: usize| {
        turn.role == Role::Assistant
            && NARRATION.iter().any(|start| fold(&sentences[at]).starts_with(start))
    };
    let length: usize = (0..sentences.len())
        .filter(|at| !is_narration(*at) || !cued[*at].is_empty())
        .map(|at| sentences[at].len())
        .sum();
    let mut signs: Vec<&'static str> = CUES
        .iter()
        .map(|(kind, _)| *kind)
        .filter(|kind| cued.iter().flatten().any(|found| found == kind))
        .collect();
    if length < 12 || length < 40 && signs.is_empty() && !turn.is_intervention {
        return None;
    }
    let cue_score = (signs.len() as f64).min(2.0) * 0.5;
    // A person says in one line what an agent says in ten.
    let score = match turn.role {
        Role::User => {
            (length.min(500) as f64 / 25.0).ln() * 0.7
                + cue_score
                + 0.9
                + f64::from(u8::from(turn.is_intervention))
        }
        Role::Assistant => {
            (length.min(2500) as f64 / 120.0).ln() * 0.8
                + cue_score
                + 0.5
                    * f64::from(u8::from(signs.contains(&"trap")) + u8::from(turn.follows_failure))
        }
    };
    signs.extend(
        turn.follows_failure
            .then_some("after a failure")
            .into_iter()
            .chain(turn.is_intervention.then_some("intervention")),
    );
    let mut order: Vec<usize> = (0..sentences.len()).collect();
    order.sort_by_key(|at| {
        std::cmp::Reverse(
            2 * cued[*at].len() + 3 * usize::from(*at == 0) + 2 * usize::from(!is_narration(*at)),
        )
    });
    let (mut kept, mut room) = (Vec::new(), chars_max);
    for at in order {
        let size = sentences[at].chars().count() + 3;
        if size <= room || kept.is_empty() {
            room = room.saturating_sub(size);
            kept.push(at);
        }
    }
    kept.sort_unstable();
    let runs = kept
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| run.iter().map(|at| sentences[*at].as_str()).collect::<Vec<_>>().join(" "));
    Some(Weighed {
        score,
        signs,
        text: clip(&runs.collect::<Vec<_>>().join(" … "), chars_max).into_owned(),
    })
}

/// The prose, without fenced code.
fn sentences(text: &str) -> Vec<String> {
    let prose = without_fenced_code(text);
    let parts = prose
        .lines()
        .flat_map(|line| line.split_inclusive(". "))
        .flat_map(|part| part.split_inclusive('。'));
    parts.map(one_line).filter(|sentence| sentence.contains(char::is_alphabetic)).collect()
}

fn without_fenced_code(text: &str) -> String {
    let markdown = Markdown::parse(text);
    let mut fences = Vec::new();
    let mut prose_start = 0;
    for block in markdown.blocks().iter().filter(|block| block.kind() == BlockKind::FencedCode) {
        // People open a fence in the middle of a line. What they meant to close it then opens one.
        let before = text.get(prose_start..block.span().start).unwrap_or_default();
        if !(block.is_unclosed() && before.contains("```")) {
            fences.push(Splice::new(block.span(), ""));
        }
        prose_start = block.span().end;
    }
    splice(text, fences)
}

fn fold(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

fn cues(sentence: &str, role: Role) -> Vec<&'static str> {
    let words =
        format!(" {} ", fold(sentence).replace(|c: char| !c.is_alphanumeric() && c != '\'', " "));
    let has = |cue: &&str| {
        let stem = cue.trim_end_matches('*');
        let is_word = |(at, _): (usize, &str)| {
            words[..at].ends_with(' ')
                && (stem != *cue || words[at + stem.len()..].starts_with(' '))
        };
        words.contains(stem) && (!stem.is_ascii() || words.match_indices(stem).any(is_word))
    };
    // Only a person corrects: an agent's "not" and "should" are everywhere.
    let kinds = CUES.iter().filter(|(kind, _)| role == Role::User || *kind != "correction");
    kinds
        .filter(|(kind, cues)| {
            cues.iter().any(has) || *kind == "measurement" && sentence.contains('%')
        })
        .map(|(kind, _)| *kind)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::sentences;

    #[test]
    fn fenced_code_is_left_out_however_it_is_fenced() {
        for fenced in ["```\nlet a\n```", "~~~\nlet a\n~~~", "````\n```\nlet a\n````"] {
            assert_eq!(sentences(&format!("Before.\n{fenced}\nAfter.")), ["Before.", "After."]);
        }
    }

    #[test]
    fn a_fence_that_opens_in_mid_line_swallows_nothing() {
        let found = sentences("Run ```\nmake\n```\nNever use sudo.");
        assert_eq!(found.last().unwrap(), "Never use sudo.");
    }
}

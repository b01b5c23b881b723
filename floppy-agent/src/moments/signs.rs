//! What is measured of a sentence, and how much each measure counts.

use super::cues::{Cue, Cues};
use super::sentences::{Place, Sentence};
use crate::transcript::{Role, Turn};

/// The names of the signs, in their order. Those up to `measure` need no word of any language.
pub const SIGN_NAMES: [&str; 28] = [
    "person",
    "intervention",
    "first reply",
    "position",
    "length",
    "person's length",
    "plainness",
    "question",
    "lead-in",
    "list item",
    "table row",
    "bold",
    "link",
    "measure",
    "aside",
    "narration",
    "before mending",
    "oneself",
    "assented to",
    "assenting",
    "cause",
    "finding",
    "contrast",
    "denial",
    "norm",
    "decision",
    "person's denial",
    "person's norm",
];

/// A sentence's value for each of [`SIGN_NAMES`].
pub type Signs = [f64; SIGN_NAMES.len()];

/// A logistic model of whether a sentence states a lasting fact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// What is added to the sum.
    pub bias: f64,
    /// In the order of [`SIGN_NAMES`].
    pub each: Signs,
}

impl Weights {
    /// Those that floppy uses.
    pub const FITTED: Self = Self {
        bias: -3.84,
        each: [
            0.14,  // person
            0.58,  // intervention
            -0.47, // first reply
            -0.48, // position
            0.53,  // length
            0.21,  // person's length
            1.25,  // plainness
            -0.55, // question
            -1.01, // lead-in
            -0.7,  // list item
            -1.42, // table row
            0.97,  // bold
            -0.44, // link
            1.74,  // measure
            -0.62, // aside
            -0.89, // narration
            1.39,  // before mending
            -1.11, // oneself
            0.88,  // assented to
            0.53,  // assenting
            0.6,   // cause
            1.34,  // finding
            0.48,  // contrast
            0.54,  // denial
            0.44,  // norm
            1.54,  // decision
            0.43,  // person's denial
            0.76,  // person's norm
        ],
    };

    /// From 0 to 1.
    pub fn likelihood(&self, signs: &Signs) -> f64 {
        let sum: f64 = self.each.iter().zip(signs).map(|(weight, value)| weight * value).sum();
        1.0 / (1.0 + (-self.bias - sum).exp())
    }
}

/// What the turns around a sentence say of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setting<'a> {
    pub(super) turn: &'a Turn,
    /// The agent's first words after the person's.
    pub(super) is_first_reply: bool,
    /// A few words of the agent between two steps of its work.
    pub(super) is_aside: bool,
    /// The agent says in the same turn that it will mend something, so it has found a fault.
    pub(super) announces_mending: bool,
    /// The agent's next words give in to the person's.
    pub(super) is_assented_to: bool,
    pub(super) is_assenting: bool,
}

pub(super) fn signs(sentence: &Sentence, cues: Cues, position: usize, setting: Setting) -> Signs {
    const USUAL_LENGTH: f64 = 80.0;
    const LENGTH_MAX: usize = 250;
    let text = &sentence.text;
    let is_person = setting.turn.role == Role::User;
    let is_narration = !is_person && cues.has(Cue::Narration);
    let length = (sentence.length().min(LENGTH_MAX) as f64 / USUAL_LENGTH).ln();
    let has_norm = cues.has(Cue::Norm) || cues.has(Cue::Standing);
    [
        f64::from(is_person),
        f64::from(setting.turn.is_intervention),
        f64::from(setting.is_first_reply),
        (position as f64).ln_1p(),
        length,
        if is_person { length } else { 0.0 },
        sentence.plainness(),
        f64::from(has_question_mark(text) || is_person && cues.has(Cue::Asking)),
        f64::from(text.trim_end_matches('*').ends_with([':', '：'])),
        f64::from(sentence.place == Place::ListItem),
        f64::from(sentence.place == Place::TableRow),
        f64::from(text.contains("**")),
        f64::from(has_link(&sentence.prose())),
        f64::from(has_measure(text)),
        f64::from(setting.is_aside && !is_narration),
        f64::from(is_narration),
        f64::from(setting.announces_mending && !is_narration),
        f64::from(!is_person && cues.has(Cue::Oneself)),
        f64::from(setting.is_assented_to),
        f64::from(setting.is_assenting),
        f64::from(cues.has(Cue::Cause)),
        f64::from(cues.has(Cue::Finding)),
        f64::from(cues.has(Cue::Contrast)),
        f64::from(cues.has(Cue::Denial)),
        f64::from(has_norm),
        f64::from(cues.has(Cue::Decision)),
        f64::from(is_person && cues.has(Cue::Denial)),
        f64::from(is_person && has_norm),
    ]
}

pub(super) fn has_question_mark(text: &str) -> bool {
    text.ends_with(['?', '？'])
}

fn has_link(prose: &str) -> bool {
    prose.contains("](") || prose.contains("://")
}

/// Whether a number stands before a unit of time or size, or is a share or a factor.
pub(super) fn has_measure(text: &str) -> bool {
    const UNITS: [&str; 16] = [
        "ms", "s", "sec", "seconds", "min", "minutes", "x", "kb", "mb", "gb", "tb", "kib", "mib",
        "gib", "tib", "秒",
    ];
    text.match_indices(|c: char| c.is_ascii_digit()).any(|(at, _)| {
        let rest = &text[at + 1..];
        let rest = rest.strip_prefix(' ').unwrap_or(rest);
        let unit = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        rest.starts_with(['%', '×']) || UNITS.iter().any(|known| unit.eq_ignore_ascii_case(known))
    })
}

#[cfg(test)]
mod tests {
    use super::has_measure;

    #[test]
    fn a_measure_is_a_number_with_a_unit() {
        for text in ["from 209s down", "a 2 GiB cap", "4.3x faster", "96 % full"] {
            assert!(has_measure(text), "{text}");
        }
        for text in ["12 steps", "sha256sum", "port 8080"] {
            assert!(!has_measure(text), "{text}");
        }
    }
}

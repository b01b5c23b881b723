//! Sets and moves caps by rule.

use floppy_model::{Memory, Settings};
use serde::Serialize;

use crate::fill::cap_in_steps;
use crate::{Band, Fill, Quota, Usage};

/// Why no cap moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RatchetError {
    /// There is still room.
    #[error("`{key}` is at {fill}, and a cap only rises once it is over 96%")]
    BelowBand {
        /// The cap.
        key: String,
        /// Its use.
        fill: Fill,
    },
    /// The file has no such cap, or it is not a number.
    #[error("`{0}` has no valid value in quota.lock")]
    NoCap(String),
    /// The corpus has no such half.
    #[error("no note is in a half named `{0}`")]
    NoHalf(String),
}

/// One cap's old and new value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CapMove {
    /// Its key in `quota.lock`.
    pub key: String,
    /// The characters that it governs now.
    pub chars: usize,
    /// Its old value, if it had one.
    pub from: Option<usize>,
    /// Its new value.
    pub to: usize,
}

impl CapMove {
    /// The text of `quota.lock` with `moves` made, and every other byte as it was.
    pub fn apply(moves: &[Self], lock: &str) -> String {
        moves
            .iter()
            .fold(lock.to_owned(), |text, cap| Settings::set(&text, &cap.key, &cap.to.to_string()))
    }

    fn by_rule(half: Option<&str>, chars: usize, from: Option<usize>) -> Self {
        Self { key: Quota::key(half), chars, from, to: rule_cap(chars) }
    }
}

/// The cap that the ratchet gives a corpus: a tenth more, rounded up to 1,000.
pub fn rule_cap(chars: usize) -> usize {
    cap_in_steps(chars, 1000)
}

/// Raises one half's cap, or with `None` each cap that is over 96%.
pub fn raise(
    quota: &Quota,
    usage: &Usage,
    half: Option<&str>,
) -> Result<Vec<CapMove>, RatchetError> {
    let key = Quota::key(half);
    let cap = quota.chars_max(half).ok_or_else(|| RatchetError::NoCap(key.clone()))?;
    let moves: Vec<CapMove> = chosen(quota, usage, half)
        .filter(|(_, fill)| fill.band() != Band::Clear)
        .map(|(half, fill)| CapMove::by_rule(half, fill.used, Some(fill.cap)))
        .collect();
    if moves.is_empty() {
        return Err(RatchetError::BelowBand { key, fill: Fill::new(usage.chars(half), cap) });
    }
    Ok(moves)
}

/// Lowers one half's cap, or with `None` each cap, to the rule's. A half with no cap gets one.
pub fn tighten(
    quota: &Quota,
    usage: &Usage,
    half: Option<&str>,
) -> Result<Vec<CapMove>, RatchetError> {
    match (half, quota.chars_max(half)) {
        (None, None) => Err(RatchetError::NoCap(Quota::key(None))),
        (Some(name), None) if usage.notes(half) == 0 => Err(RatchetError::NoHalf(name.to_owned())),
        (Some(_), None) => Ok(vec![CapMove::by_rule(half, usage.chars(half), None)]),
        (_, Some(_)) => Ok(chosen(quota, usage, half)
            .filter(|(_, fill)| rule_cap(fill.used) < fill.cap)
            .map(|(half, fill)| CapMove::by_rule(half, fill.used, Some(fill.cap)))
            .collect()),
    }
}

fn chosen<'a>(
    quota: &'a Quota,
    usage: &Usage,
    half: Option<&str>,
) -> impl Iterator<Item = (Option<&'a str>, Fill)> {
    quota.fills(usage).into_iter().filter(move |(name, _)| half.is_none() || *name == half)
}

/// A first `quota.lock` that `memory` fits, given the pointer lines in its longest index.
pub fn first_lock(memory: &Memory, longest_index: usize) -> String {
    const NOTE_CHARS_MAX: usize = 10_000;
    let chars_max = cap_in_steps(Usage::of(memory).chars(None), 5000);
    let pointers_max = longest_index.max(40);
    let large =
        memory.notes().filter(|note| note.scope().is_corpus() && note.size() > NOTE_CHARS_MAX);
    let large: Vec<&str> = large.map(|note| note.path().as_str()).collect();
    let grandfathered = match large.join(",") {
        names if names.is_empty() => names,
        names => {
            format!("# These were over the note cap when it was set.\ngrandfathered={names}\n")
        }
    };
    format!(
        "# Ceilings in characters. Move chars_max with `floppy quota raise` or `floppy quota tighten`.\n\
         chars_max={chars_max}\nnote_chars_max={NOTE_CHARS_MAX}\n\
         # When an index is full, split it: this number does not rise.\n\
         pointers_max={pointers_max}\n{grandfathered}"
    )
}

#[cfg(test)]
mod tests {
    use floppy_testing::{memory, seeded};
    use proptest::prelude::*;

    use super::*;

    fn usage(chars: usize) -> Usage {
        let mut usage = Usage::default();
        usage.add("api", chars);
        usage
    }

    #[test]
    fn a_raise_moves_the_full_caps_and_keeps_comments() {
        let lock = "# why\nchars_max = 9000\nhalf_chars_max.api=1000\r\n# end";
        let moves = raise(&Quota::parse(lock), &usage(961), None).unwrap();
        assert_eq!(CapMove::apply(&moves, lock), lock.replace("=1000", "=2000"));
        assert!(matches!(
            raise(&Quota::parse(lock), &usage(960), None),
            Err(RatchetError::BelowBand { .. })
        ));
    }

    #[test]
    fn a_first_lock_grandfathers_large_notes() {
        let memory =
            memory(&format!("\n=== a.md\n{}\n=== private/p.md\n{0}\n", "x".repeat(10_000)));
        let quota = Quota::parse(&first_lock(&memory, 41));
        assert_eq!((quota.chars_max(None), quota.pointers_max()), (Some(15_000), Some(41)));
        assert_eq!((quota.grandfathered(), quota.problems()), (vec!["a.md"], vec![]));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn the_rule_is_the_least_thousand_with_a_tenth_to_spare(chars in 1_usize..1 << 31) {
            let cap = rule_cap(chars);
            prop_assert!(cap.is_multiple_of(1000) && cap * 10 >= chars * 11 && (cap - 1000) * 10 < chars * 11);
            prop_assert_eq!(Fill::new(chars, cap).band(), Band::Clear);
        }

        #[test]
        fn a_raise_is_legal_rises_and_cannot_repeat(cap in 0_usize..200_000, share in 900_usize..1100) {
            let (lock, usage) = (format!("chars_max={cap}\n"), usage(cap * share / 1000));
            let fill = Fill::new(usage.chars(None), cap);
            match raise(&Quota::parse(&lock), &usage, None) {
                Ok(moves) => {
                    prop_assert!(moves[0].to > cap && fill.may_rise_to(moves[0].to));
                    let after = Quota::parse(&CapMove::apply(&moves, &lock));
                    prop_assert!(raise(&after, &usage, None).is_err());
                    prop_assert_eq!(tighten(&after, &usage, None), Ok(vec![]));
                }
                Err(_) => prop_assert!(fill.used * 100 <= cap * 96 && !fill.may_rise_to(cap + 1)),
            }
        }

        #[test]
        fn tightening_only_lowers_and_leaves_room(chars in 0_usize..100_000, cap in 0_usize..200_000) {
            let quota = Quota::parse(&format!("chars_max={cap}"));
            for moved in tighten(&quota, &usage(chars), None).unwrap() {
                prop_assert!(moved.to < cap && Fill::new(chars, moved.to).band() == Band::Clear);
            }
        }
    }
}

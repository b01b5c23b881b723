//! Judges a change to `quota.lock` by the ratchet's rule.

use std::fmt;

use floppy_model::Thousands;
use serde::Serialize;

use crate::{Band, Quota, Usage};

/// A ceiling that went up, or was taken away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Raise {
    /// Its key in `quota.lock`.
    pub key: String,
    /// Its old value.
    pub from: usize,
    /// Its new value, unless it has none.
    pub to: Option<usize>,
    /// The characters that it governs, or those of the corpus.
    pub chars: usize,
    /// Whether the rule allows it.
    pub legal: bool,
    /// Why not.
    pub reason: Option<String>,
}

impl Raise {
    /// Each raise from the text `before` to the text `after`, for the corpus that goes with `after`.
    pub fn between(before: &str, after: &str, usage: &Usage) -> Vec<Self> {
        let (old, new) = (Quota::parse(before), Quota::parse(after));
        let ratcheted = old.fills(usage).into_iter().filter_map(|(half, fill)| {
            let (key, to) = (Quota::key(half), new.chars_max(half));
            let most = fill.rise_max();
            let is_joint = to
                .map(|to| Self::joint_mark(&key, to))
                .is_some_and(|mark| after.contains(&mark) && !before.contains(&mark));
            let reason = match to {
                Some(to) if to <= fill.cap => return None,
                None if half.is_some() && usage.notes(half) == 0 => return None,
                None => Some("a cap is never taken away".to_owned()),
                Some(_) if fill.band() == Band::Clear && !is_joint => {
                    Some(format!("its use is {}, and a cap only rises once that is over 96%", fill))
                }
                Some(to) if to > most => {
                    Some(format!("the rule allows {} at most", Thousands(most)))
                }
                Some(_) => None,
            };
            Some(Self {
                key,
                from: fill.cap,
                to,
                chars: fill.used,
                legal: reason.is_none(),
                reason,
            })
        });
        let fixed = [
            ("pointers_max", old.pointers_max(), new.pointers_max(), "a full index is split"),
            ("note_chars_max", old.note_chars_max(), new.note_chars_max(), "a long note is split"),
            (
                "pointer_line_max",
                old.note_chars_max().and(Some(old.pointer_line_max())),
                Some(new.pointer_line_max()),
                "a long hook is cut",
            ),
        ];
        let fixed = fixed.into_iter().filter_map(|(key, from, to, remedy)| {
            let from = from.filter(|from| to.is_none_or(|to| to > *from))?;
            let reason = Some(format!("it never rises: {remedy}"));
            Some(Self {
                key: key.to_owned(),
                from,
                to,
                chars: usage.chars(None),
                legal: false,
                reason,
            })
        });
        ratcheted.chain(fixed).collect()
    }

    /// Each raise that a commit makes, given the text of `quota.lock` in its parents and in itself.
    pub fn in_commit(parents: &[&str], after: &str, usage: &Usage) -> Vec<Self> {
        // A memory that moved away took its ceilings along.
        let has_moved_away = after.is_empty() && usage.notes(None) == 0;
        let [first, others @ ..] = parents else { return Vec::new() };
        if has_moved_away {
            return Vec::new();
        }
        // A merge raises only what is above all of its parents.
        let mut raises = Self::between(first, after, usage);
        for parent in others {
            let over_parent = Self::between(parent, after, usage);
            raises.retain(|raise| over_parent.iter().any(|other| other.key == raise.key));
        }
        raises
    }

    /// The comment that a merge leaves where two branches raised one cap.
    ///
    /// After a rebase the second raise follows the first at once, so it is excused from the 96% band.
    pub fn joint_mark(key: &str, to: usize) -> String {
        format!("# Two branches raised {key} at once, and the higher cap, {to}, stands.")
    }
}

impl fmt::Display for Raise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to = self.to.map_or("nothing".to_owned(), |to| Thousands(to).to_string());
        write!(
            f,
            "{} from {} to {to}, with {} characters",
            self.key,
            Thousands(self.from),
            Thousands(self.chars)
        )?;
        self.reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Raise;
    use crate::Usage;

    fn verdicts(after: &str, chars: usize) -> Vec<(String, bool)> {
        let mut usage = Usage::default();
        usage.add("api", chars);
        let before = "chars_max=50000\npointers_max=40\nhalf_chars_max.gone=9\n";
        Raise::between(before, after, &usage)
            .into_iter()
            .map(|raise| (raise.key, raise.legal))
            .collect()
    }

    #[test]
    fn a_raise_needs_the_band_and_stays_within_the_rule() {
        let legal =
            |cap: usize, chars| verdicts(&format!("chars_max={cap}\npointers_max=40"), chars)[0].1;
        assert!(legal(53_000, 48_001) && legal(55_000, 48_001));
        assert!(!legal(53_000, 48_000) && !legal(55_001, 48_001));
    }

    #[test]
    fn a_commit_raises_only_what_is_above_all_its_parents() {
        let mut usage = Usage::default();
        usage.add("api", 10);
        let [low, high] = ["chars_max=5000", "chars_max=9000"];
        let raises = |parents: &[&str]| Raise::in_commit(parents, high, &usage).len();
        assert_eq!([raises(&[low]), raises(&[low, low])], [1, 1]);
        assert_eq!([raises(&[]), raises(&[low, high]), raises(&[high, low])], [0, 0, 0]);
    }

    #[test]
    fn ceilings_may_go_only_together_with_the_notes() {
        let mut usage = Usage::default();
        assert_eq!(Raise::in_commit(&["chars_max=5000"], "", &usage), []);
        usage.add("api", 10);
        assert!(!Raise::in_commit(&["chars_max=5000"], "", &usage)[0].legal);
    }

    #[test]
    fn the_first_line_counts_and_removal_is_a_raise() {
        assert_eq!(verdicts("chars_max=40000\nchars_max=99000\npointers_max=40", 10), []);
        assert_eq!(
            verdicts("pointers_max=41", 49_000),
            [("chars_max".into(), false), ("pointers_max".into(), false)]
        );
    }
}

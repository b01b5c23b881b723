//! Joins the pairs that say one thing into clusters, each of which is one proposal.

use foldhash::{HashMap, HashSet};

use crate::Kind;
use crate::judge::{Case, Judge, ordered};

/// The most notes in one proposal. Nobody can check more at once, and it keeps the work linear.
pub(crate) const CLUSTER_NOTES_MAX: usize = 40;
/// How close every two notes of a cluster must be, so that no chain of pairs drifts off the subject.
const CLOSENESS_MIN: f32 = 0.35;

impl Judge<'_> {
    /// A merge for every three or more notes that the repeats among `pairs` join.
    ///
    /// `pairs` come best first. Two notes of which something else is proposed, or whose merge was
    /// declined, never share a cluster.
    pub(crate) fn clusters(&self, pairs: &[Case]) -> Vec<Case> {
        let (repeats, others): (Vec<&Case>, Vec<&Case>) =
            pairs.iter().partition(|case| case.is_repeat);
        let apart: HashSet<(usize, usize)> =
            others.iter().map(|case| ordered(case.notes[0], case.notes[1])).collect();
        let belong_together = |a: usize, b: usize| {
            !apart.contains(&ordered(a, b))
                && self.closeness(a, b) >= CLOSENESS_MIN
                && !self.is_declined(&[a, b])
        };

        // Each note starts in a cluster of its own, which has its number.
        let mut cluster_of: Vec<usize> = (0..self.profiles.all.len()).collect();
        let mut members: Vec<Vec<usize>> = cluster_of.iter().map(|note| vec![*note]).collect();
        let mut weakest_link: HashMap<usize, f32> = HashMap::default();
        for case in repeats {
            let (first, second) = (cluster_of[case.notes[0]], cluster_of[case.notes[1]]);
            let fits = first != second
                && members[first].len() + members[second].len() <= CLUSTER_NOTES_MAX
                && members[first]
                    .iter()
                    .all(|a| members[second].iter().all(|b| belong_together(*a, *b)));
            if fits {
                for note in std::mem::take(&mut members[second]) {
                    cluster_of[note] = first;
                    members[first].push(note);
                }
                weakest_link.insert(first, case.score);
            }
        }
        let clusters = members.into_iter().enumerate().filter(|(_, notes)| notes.len() > 2);
        clusters.map(|(cluster, notes)| self.merge_of(notes, weakest_link[&cluster])).collect()
    }

    fn merge_of(&self, mut notes: Vec<usize>, score: f32) -> Case {
        notes.sort_unstable();
        let (kept, why) = self.survivor(&notes);
        let mut reasons = vec![
            format!("all {} are alike", notes.len()),
            format!("{} stays: {why}", self.note(kept).slug()),
        ];
        reasons.extend(self.excess(&notes));
        notes.retain(|note| *note != kept);
        notes.push(kept);
        Case::new(Kind::Merge, notes, score, reasons)
    }
}

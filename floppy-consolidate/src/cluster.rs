//! Joins the pairs that say one thing into clusters, each of which is one proposal.

use foldhash::HashSet;

use crate::Kind;
use crate::judge::{Case, Judge, ordered};

/// The most notes in one proposal. Nobody can check more at once, and it keeps the work linear.
pub(crate) const CLUSTER_NOTES_MAX: usize = 40;
/// How close every two notes of a cluster must be, so that no chain of pairs drifts off the subject.
const CLOSENESS_MIN: f32 = 0.35;
/// The same, as a share of the best pair's score. Two copies should not wait for a doubtful third note.
const SHARE_OF_BEST_MIN: f32 = 0.6;

/// Notes, and the highest and the lowest score of the pairs that joined them.
struct Cluster {
    notes: Vec<usize>,
    best: f32,
    weakest: f32,
}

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
        let belong_together = |a: usize, b: usize, best: f32| {
            !apart.contains(&ordered(a, b))
                && self.closeness(a, b) >= CLOSENESS_MIN.max(SHARE_OF_BEST_MIN * best)
                && !self.is_declined(&[a, b])
        };

        // Each note starts in a cluster of its own, which has its number.
        let mut cluster_of: Vec<usize> = (0..self.profiles.all.len()).collect();
        let alone = |note: &usize| Cluster { notes: vec![*note], best: 0.0, weakest: 0.0 };
        let mut clusters: Vec<Cluster> = cluster_of.iter().map(alone).collect();
        for case in repeats {
            let first = cluster_of[case.notes[0]];
            let second = cluster_of[case.notes[1]];
            let (ours, theirs) = (&clusters[first].notes, &clusters[second].notes);
            let best = case.score.max(clusters[first].best).max(clusters[second].best);
            let fits = first != second
                && ours.len() + theirs.len() <= CLUSTER_NOTES_MAX
                && ours.iter().all(|a| theirs.iter().all(|b| belong_together(*a, *b, best)));
            if fits {
                for note in std::mem::take(&mut clusters[second].notes) {
                    cluster_of[note] = first;
                    clusters[first].notes.push(note);
                }
                clusters[first].best = best;
                clusters[first].weakest = case.score;
            }
        }
        clusters.retain(|cluster| cluster.notes.len() > 2);
        clusters.into_iter().map(|cluster| self.merge_of(cluster.notes, cluster.weakest)).collect()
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

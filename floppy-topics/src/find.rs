//! Finds topics. Each starts from a word that several names share, so that it has a name too.

use std::collections::{BTreeMap, BTreeSet};

use floppy_text::Term;

use crate::subject::Profile;
use crate::vector::Centre;

/// Fewer subjects than this are not worth a read of their own.
pub const TOPIC_MIN: usize = 3;

/// How strongly a word claims its subject: the first of the name, another there, or one of the summary.
const LEAD_CLAIM: f32 = 1.0;
const NAME_CLAIM: f32 = 0.5;
const SUMMARY_CLAIM: f32 = 0.15;
/// What a full claim is worth beside the cosine of the texts.
const CLAIM_WEIGHT: f32 = 0.4;
/// A subject that fits no topic this well stays loose, where a reader still sees it.
const FIT_MIN: f32 = 0.15;
/// How much more alike than usual the holders of a word must be, or it is only a common word.
const LIFT_MIN: f32 = 1.5;
/// This many names do not start with one word by chance, however unlike their texts are.
const DELIBERATE_LEADS: usize = 5;
/// How well a small topic's notes must fit a large one, beside that one's own, to be a part of it.
const PART_FIT_MIN: f32 = 0.8;
const ROUNDS: usize = 3;

/// Subjects that belong together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cluster {
    /// The words by which a subject claims to belong here.
    pub(crate) labels: Vec<Term>,
    /// The subjects that were here before, and stay.
    pub(crate) settled: Vec<usize>,
    /// The loose subjects that join, in order.
    pub(crate) members: Vec<usize>,
}

/// A word that could name a topic.
struct Candidate {
    label: Term,
    /// The subjects that have it, each with the strength of its claim.
    holders: Vec<(usize, f32)>,
    /// How much more alike than usual they are.
    lift: f32,
}

pub(crate) struct Finder<'a> {
    profiles: &'a [Profile],
    /// For each loose subject, how strongly its words claim it.
    claims: BTreeMap<usize, BTreeMap<Term, f32>>,
}

impl<'a> Finder<'a> {
    /// A finder for the subjects numbered in `loose`. The words in `spent` name nothing.
    pub(crate) fn new(profiles: &'a [Profile], loose: &[usize], spent: &BTreeSet<Term>) -> Self {
        let claims = loose.iter().map(|number| (*number, claims(&profiles[*number], spent)));
        Self { profiles, claims: claims.collect() }
    }

    /// The `given` clusters with their new members, and then up to `most` new clusters.
    pub(crate) fn find(&self, given: Vec<Cluster>, most: usize) -> Vec<Cluster> {
        let known = given.len();
        let mut clusters = given;
        self.assign(&mut clusters);
        clusters.extend(self.seeds(&clusters, most));
        for _ in 0..ROUNDS {
            self.assign(&mut clusters);
            let mut new = clusters.split_off(known);
            new.retain(|cluster| cluster.members.len() >= TOPIC_MIN);
            clusters.append(&mut new);
        }
        clusters
    }

    /// Joins each of the `clusters` after the first `known` to a larger one that it is only a part of.
    ///
    /// A few notes on a project's cryostat, whose names lack the project's, belong with the project.
    pub(crate) fn join_parts(&self, clusters: &mut Vec<Cluster>, known: usize) {
        let all = |cluster: &Cluster| [&cluster.settled[..], &cluster.members].concat();
        let everyone: Vec<Vec<usize>> = clusters.iter().map(all).collect();
        let centres: Vec<Centre> = everyone.iter().map(|numbers| self.centre(numbers)).collect();
        let mean_cosine = |numbers: &[usize], centre: &Centre, are_members: bool| {
            let cosines =
                numbers.iter().map(|it| centre.cosine(&self.profiles[*it].vector, are_members));
            cosines.sum::<f32>() / numbers.len().max(1) as f32
        };
        let own: Vec<f32> = everyone
            .iter()
            .zip(&centres)
            .map(|(it, centre)| mean_cosine(it, centre, true))
            .collect();
        let mut smallest_first = Vec::from_iter(known..clusters.len());
        smallest_first.sort_by_key(|part| everyone[*part].len());
        for part in smallest_first {
            let fit = |whole: usize| {
                let cosine = mean_cosine(&everyone[part], &centres[whole], false);
                let is_larger = everyone[whole].len() >= 2 * everyone[part].len();
                if is_larger && cosine >= FIT_MIN { cosine / own[whole].max(FIT_MIN) } else { 0.0 }
            };
            if let Some((whole, fit)) = highest((0..clusters.len()).map(fit))
                && fit >= PART_FIT_MIN
            {
                let members = std::mem::take(&mut clusters[part].members);
                clusters[whole].members.extend(members);
            }
        }
        let mut new = clusters.split_off(known);
        new.retain(|cluster| !cluster.members.is_empty());
        clusters.append(&mut new);
    }

    /// The word that best covers subjects which are alike, then the best for the rest, and so on.
    fn seeds(&self, given: &[Cluster], most: usize) -> Vec<Cluster> {
        // For each subject, the strongest claim that a cluster has on it so far.
        let mut covered = vec![0.0_f32; self.profiles.len()];
        let mut candidates = self.candidates();
        for cluster in given {
            for number in &cluster.members {
                covered[*number] = self.claim(*number, cluster).max(NAME_CLAIM);
            }
            candidates.retain(|candidate| !cluster.labels.contains(&candidate.label));
        }
        let mut seeds: Vec<Cluster> = Vec::new();
        while seeds.len() < most {
            let scores = candidates.iter().map(|candidate| candidate.score(&covered));
            let Some((best, score)) = highest(scores) else { break };
            if score == 0.0 {
                break;
            }
            let mut chosen = candidates.remove(best);
            chosen.holders.retain(|(number, claim)| *claim > covered[*number]);
            for (number, claim) in &chosen.holders {
                covered[*number] = *claim;
            }
            let members = core(&chosen.holders);
            for seed in &mut seeds {
                seed.members.retain(|number| members.binary_search(number).is_err());
            }
            seeds.push(Cluster { labels: vec![chosen.label], settled: Vec::new(), members });
        }
        seeds
    }

    fn candidates(&self) -> Vec<Candidate> {
        let mut holders: BTreeMap<Term, Vec<(usize, f32)>> = BTreeMap::new();
        for (number, claims) in &self.claims {
            for (label, claim) in claims {
                holders.entry(*label).or_default().push((*number, *claim));
            }
        }
        let whole = self.centre(self.claims.keys());
        let mut candidates = Vec::new();
        for (label, holders) in holders.into_iter().filter(|(_, holders)| holders.len() > 1) {
            let lift = self.centre(&core(&holders)).lift(&whole);
            let leads = holders.iter().filter(|(_, claim)| *claim == LEAD_CLAIM).count();
            if lift >= LIFT_MIN || leads >= DELIBERATE_LEADS {
                candidates.push(Candidate { label, holders, lift: lift.max(1.0) });
            }
        }
        candidates
    }

    /// Gives each subject to the cluster that its words and its text fit best, or to none.
    fn assign(&self, clusters: &mut [Cluster]) {
        let centre =
            |cluster: &Cluster| self.centre(cluster.settled.iter().chain(&cluster.members));
        let centres: Vec<Centre> = clusters.iter().map(centre).collect();
        let mut members = vec![Vec::new(); clusters.len()];
        for number in self.claims.keys() {
            let fits = clusters.iter().zip(&centres).map(|(cluster, centre)| {
                let is_member = cluster.members.binary_search(number).is_ok();
                let cosine = centre.cosine(&self.profiles[*number].vector, is_member);
                cosine + CLAIM_WEIGHT * self.claim(*number, cluster)
            });
            if let Some((best, fit)) = highest(fits)
                && fit >= FIT_MIN
            {
                members[best].push(*number);
            }
        }
        for (cluster, members) in clusters.iter_mut().zip(members) {
            cluster.members = members;
        }
    }

    fn claim(&self, number: usize, cluster: &Cluster) -> f32 {
        let claims = cluster.labels.iter().filter_map(|label| self.claims[&number].get(label));
        claims.copied().fold(0.0, f32::max)
    }

    fn centre<'n>(&self, numbers: impl IntoIterator<Item = &'n usize>) -> Centre {
        Centre::of(numbers.into_iter().map(|number| &self.profiles[*number].vector))
    }
}

impl Candidate {
    /// What it would add to the claims in `covered`, or 0 if that is too little for a topic.
    fn score(&self, covered: &[f32]) -> f32 {
        let gains = self.holders.iter().map(|(number, claim)| (claim - covered[*number]).max(0.0));
        let gain: f32 = gains.sum();
        if gain < NAME_CLAIM * TOPIC_MIN as f32 { 0.0 } else { gain * self.lift.sqrt() }
    }
}

/// The holders that have a word in their names, or all if hardly any has.
fn core(holders: &[(usize, f32)]) -> Vec<usize> {
    let by_name = holders.iter().filter(|(_, claim)| *claim >= NAME_CLAIM).count();
    let kept = holders.iter().filter(|(_, claim)| *claim >= NAME_CLAIM || by_name < 2);
    kept.map(|(number, _)| *number).collect()
}

/// The first of the highest values, with its position.
fn highest(values: impl Iterator<Item = f32>) -> Option<(usize, f32)> {
    values.enumerate().min_by(|a, b| b.1.total_cmp(&a.1))
}

fn claims(profile: &Profile, spent: &BTreeSet<Term>) -> BTreeMap<Term, f32> {
    let mut claims = BTreeMap::new();
    claims.extend(profile.summary_words.iter().map(|word| (word.term, SUMMARY_CLAIM)));
    claims.extend(profile.name_words.iter().map(|word| (word.term, NAME_CLAIM)));
    match profile.name_words.iter().find(|word| !spent.contains(&word.term)) {
        Some(lead) => claims.extend([(lead.term, LEAD_CLAIM)]),
        // A name such as `session-2026-03-01` says nothing, and then the summary stands for it.
        None => claims.values_mut().for_each(|claim| *claim = NAME_CLAIM),
    }
    claims.retain(|term, _| !spent.contains(term));
    claims
}

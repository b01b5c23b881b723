//! The pairs of notes whose vectors lie closest together.

use floppy_model::RelPath;
use rayon::prelude::*;

/// How many partners each note gets at most.
const PARTNERS: usize = 4;
/// Below this cosine, two notes are not about one thing.
const COSINE_MIN: f32 = 0.5;
/// Each note is compared with this many on either side in path order, so that the work stays linear.
const WINDOW: usize = 2000;

/// Notes that mean much the same.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Alike {
    /// Each pair in path order, with its cosine.
    pub pairs: Vec<([RelPath; 2], f32)>,
    /// How many files could not be compared.
    pub without_vectors: usize,
}

/// `notes` are in path order, each with its vector of length 1.
pub(crate) fn pairs(notes: &[(RelPath, Vec<f32>)]) -> Vec<([RelPath; 2], f32)> {
    let partners = |own: usize| {
        let others = (own.saturating_sub(WINDOW)..notes.len().min(own + WINDOW + 1))
            .filter(|other| *other != own);
        let mut near: Vec<([usize; 2], f32)> = others
            .map(|other| ([own.min(other), own.max(other)], dot(&notes[own].1, &notes[other].1)))
            .filter(|(_, cosine)| *cosine >= COSINE_MIN)
            .collect();
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        near.truncate(PARTNERS);
        near
    };
    let mut pairs: Vec<_> = (0..notes.len()).into_par_iter().flat_map_iter(partners).collect();
    pairs.sort_by_key(|(numbers, _)| *numbers);
    pairs.dedup_by_key(|(numbers, _)| *numbers);
    let named =
        |(numbers, cosine): ([usize; 2], f32)| (numbers.map(|it| notes[it].0.clone()), cosine);
    pairs.into_iter().map(named).collect()
}

/// The direction of the sum of the vectors that lie end to end in `vectors`.
pub(crate) fn centre(vectors: &[f32], width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    for vector in vectors.chunks(width) {
        sum.iter_mut().zip(vector).for_each(|(total, number)| *total += number);
    }
    let length = dot(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
    sum.iter().map(|number| number / length).collect()
}

/// With eight sums side by side, the compiler can use vector instructions.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_runs.iter().zip(b_runs) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

//! Texts as weighted features, and the sums of such.

use foldhash::HashMap;

/// A word of a text, or a note that a text is or links to.
pub(crate) type Feature = usize;

/// Features with weights whose squares add up to 1, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vector(Vec<(Feature, f32)>);

impl Vector {
    /// The `most` weightiest of `weights`.
    pub(crate) fn new(mut weights: Vec<(Feature, f32)>, most: usize) -> Self {
        weights.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        weights.truncate(most);
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        for (_, weight) in &mut weights {
            *weight /= length;
        }
        Self(weights)
    }
}

/// The sum of some vectors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Centre {
    sums: HashMap<Feature, f32>,
    /// The square of its length.
    square: f32,
    count: usize,
}

impl Centre {
    pub(crate) fn of<'a>(vectors: impl IntoIterator<Item = &'a Vector>) -> Self {
        let mut centre = Self::default();
        for vector in vectors.into_iter().filter(|vector| !vector.0.is_empty()) {
            centre.square += 1.0 + 2.0 * centre.dot(vector);
            centre.count += 1;
            for (feature, weight) in &vector.0 {
                *centre.sums.entry(*feature).or_default() += weight;
            }
        }
        centre
    }

    /// The mean cosine of two of its vectors, over that of the other pairs in `whole`.
    pub(crate) fn lift(&self, whole: &Self) -> f32 {
        let (sum, pairs) = self.cosines();
        let (whole_sum, whole_pairs) = whole.cosines();
        let usual = (whole_sum - sum) / (whole_pairs - pairs).max(1.0);
        sum / pairs.max(1.0) / usual.max(0.001)
    }

    /// The sum of the cosines of all its pairs, and their number.
    fn cosines(&self) -> (f32, f32) {
        let count = self.count as f32;
        ((self.square - count).max(0.0), count * (count - 1.0))
    }

    /// The cosine of `vector` and the sum. One that `is_member` is taken out of the sum first.
    pub(crate) fn cosine(&self, vector: &Vector, is_member: bool) -> f32 {
        let (mut dot, mut square) = (self.dot(vector), self.square);
        if is_member && !vector.0.is_empty() {
            square += 1.0 - 2.0 * dot;
            dot -= 1.0;
        }
        if square < 0.5 { 0.0 } else { dot / square.sqrt() }
    }

    fn dot(&self, vector: &Vector) -> f32 {
        let product = |(feature, weight): &(Feature, f32)| Some(self.sums.get(feature)? * weight);
        vector.0.iter().filter_map(product).sum()
    }
}

//! The part of BM25 that notes, passages and character runs share.

/// How repeats and length count.
pub(crate) struct Bm25 {
    /// How long more occurrences go on counting.
    k1: f64,
    /// How much a text's length counts against it.
    b: f64,
}

/// A long note mentions everything once, so only its repeats tell what it is about.
pub(crate) const NOTE: Bm25 = Bm25 { k1: 4.0, b: 0.75 };
/// In a few lines it matters more that each word is there at all.
pub(crate) const PASSAGE: Bm25 = Bm25 { k1: 0.9, b: 0.4 };

impl Bm25 {
    /// The weight of `count` occurrences in a text of `relative_length` times the usual.
    pub(crate) fn saturation(&self, count: f64, relative_length: f64) -> f64 {
        let Self { k1, b } = self;
        count * (k1 + 1.0) / (count + k1 * (1.0 - b + b * relative_length))
    }
}

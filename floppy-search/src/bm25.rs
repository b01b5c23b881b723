//! The part of BM25 that words and character runs share.

/// How soon more occurrences stop counting.
const K1: f64 = 0.9;
/// How much a text's length counts against it.
const B: f64 = 0.4;

/// BM25's weight for `count` occurrences in a text of `relative_length` times the usual.
pub(crate) fn saturation(count: f64, relative_length: f64) -> f64 {
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * relative_length))
}

//! Likeness in runs of four characters, which sees what terms cannot: parts of
//! compound words, shared roots, and words in the query's own order.

use foldhash::HashMap;

use crate::bm25::PASSAGE;

/// Enough for a long question. A pasted text is told apart by its terms.
const QUERY_CHARS_MAX: usize = 400;

/// Calls `each` with every run of four characters, reading any gap between words as one space.
fn for_each_gram(text: &str, mut each: impl FnMut(u128)) {
    let (mut gram, mut last) = (u128::from(b' '), ' ');
    for c in
        floppy_text::without_optional_marks(text).chars().flat_map(char::to_lowercase).chain([' '])
    {
        let c = if c.is_alphanumeric() { c } else { ' ' };
        if (last, c) != (' ', ' ') {
            (gram, last) = (gram << 32 | u128::from(c), c);
            if gram >> 96 != 0 {
                each(gram);
            }
        }
    }
}

/// BM25 over the query's grams for each text. A gram is rare if few of these texts have it.
pub(crate) fn scores(query: &str, texts: &[String]) -> Vec<f64> {
    let mut numbers: HashMap<u128, usize> = HashMap::default();
    for_each_gram(&floppy_model::clip(query, QUERY_CHARS_MAX), |gram| {
        let next = numbers.len();
        numbers.entry(gram).or_insert(next);
    });
    let count = |text: &String| {
        let mut counts = vec![0_u32; numbers.len()];
        for_each_gram(text, |gram| {
            numbers.get(&gram).into_iter().for_each(|number| counts[*number] += 1)
        });
        counts
    };
    let counts: Vec<Vec<u32>> = texts.iter().map(count).collect();
    let all = texts.len() as f64;
    let rarity = |number: usize| {
        let holding = counts.iter().filter(|counts| counts[number] > 0).count() as f64;
        (1.0 + (all - holding + 0.5) / (holding + 0.5)).ln()
    };
    let rarities: Vec<f64> = (0..numbers.len()).map(rarity).collect();
    let mean_length = (texts.iter().map(String::len).sum::<usize>() as f64 / all).max(1.0);
    let score = |(text, counts): (&String, &Vec<u32>)| {
        counts
            .iter()
            .zip(&rarities)
            .map(|(count, rarity)| {
                rarity * PASSAGE.saturation((*count).into(), text.len() as f64 / mean_length)
            })
            .sum()
    };
    texts.iter().zip(&counts).map(score).collect()
}

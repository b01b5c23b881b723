//! Adds what the models and the reader's folder say to the words' score, and puts the hits in order.

use floppy_model::{Layout, RelPath, clip};

use crate::meaning::QUERY_CHARS;
use crate::nearness::nearness;
use crate::rank::Ranked;
use crate::{Hit, ModelError, Reranker};

/// What a cosine of 1 is worth beside the words' score, of which a rare word gives about 5.
const MEANING_WEIGHT: f64 = 30.0;
/// The same for each unit of the reranker's log odds.
const RERANKER_WEIGHT: f64 = 1.0;
const RERANKED: usize = 10;
/// The share by which a note about the reader's folder gains. It decides only close cases.
const NEARNESS_WEIGHT: f64 = 0.1;

/// A note with no vectors is taken to be as near in meaning, for its words, as the others are.
pub(crate) fn add_meaning(ranked: &mut [Ranked]) {
    let known = ranked.iter().filter_map(|it| Some((it.fit.words, it.fit.similarity?)));
    let (words, meaning) = known.fold((0.0, 0.0), |sums, (a, b)| (sums.0 + a, sums.1 + b));
    let usual = if words > 0.0 { meaning / words } else { 0.0 };
    for ranked in ranked {
        let similarity = ranked.fit.similarity.unwrap_or((usual * ranked.fit.words).min(1.0));
        ranked.score += MEANING_WEIGHT * similarity;
    }
}

pub(crate) fn add_nearness(ranked: &mut [Ranked], dir: &RelPath) {
    for ranked in ranked {
        ranked.score *= 1.0 + NEARNESS_WEIGHT * nearness(&ranked.page.note, dir);
    }
}

/// Lets the reranker reorder the best few. They stay above the rest.
pub(crate) fn rerank(
    ranked: &mut [Ranked],
    query: &str,
    reranker: &dyn Reranker,
) -> Result<(), ModelError> {
    sort(ranked);
    let best = ranked.iter().take(RERANKED);
    let texts: Vec<String> = best.map(|it| it.page.excerpt(it.passage.start)).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let odds = reranker.rerank(&clip(query, QUERY_CHARS), &texts)?;
    let lowest = odds.iter().copied().fold(f32::INFINITY, f32::min);
    for (ranked, odds) in ranked.iter_mut().zip(odds) {
        ranked.score += RERANKER_WEIGHT * f64::from(odds - lowest);
    }
    Ok(())
}

/// The best `limit` hits. A successor takes the place of the note that it supersedes, just above it.
pub(crate) fn hits(layout: &Layout, mut ranked: Vec<Ranked>, limit: usize) -> Vec<Hit> {
    let fold = |name: &str| {
        name.rsplit('/')
            .next()
            .unwrap_or(name)
            .trim_end_matches(".md")
            .to_lowercase()
            .replace(['_', ' '], "-")
    };
    let successor = |old: &Ranked| {
        let named = fold(old.page.note.superseded_by()?);
        ranked.iter().position(|new| {
            [Some(new.page.note.slug()), new.page.note.name()]
                .into_iter()
                .flatten()
                .any(|name| fold(name) == named)
        })
    };
    let successors: Vec<Option<usize>> = ranked.iter().map(successor).collect();
    for start in 0..ranked.len() {
        let chain =
            std::iter::successors(Some(start), |old| successors[*old].filter(|new| *new != start));
        let chain: Vec<usize> = chain.take(ranked.len()).collect();
        for pair in chain.windows(2) {
            ranked[pair[1]].score = ranked[pair[1]].score.max(ranked[pair[0]].score + 0.001);
        }
    }
    sort(&mut ranked);
    let hit = |ranked: &Ranked| Hit {
        coverage: (ranked.coverage * 1000.0).round() / 1000.0,
        matched: ranked.matched,
        fit: ranked.fit,
        ..Hit::new(layout, &ranked.page, ranked.score, ranked.focus)
    };
    ranked.iter().take(limit).map(hit).collect()
}

fn sort(ranked: &mut [Ranked]) {
    ranked.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then_with(|| a.page.location.cmp(&b.page.location))
    });
}

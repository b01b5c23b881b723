//! The notes that a new note may repeat, contradict or belong with.

use floppy_model::{Memory, Note, Place, RelPath, clip};
use floppy_text::{Analyzer, Named, mask_secrets};

use crate::{Hit, Query};

/// How many notes are named although the new note does not link to them.
const NEAREST: usize = 3;
const SCORE_MIN: f64 = 0.3;
/// From this cosine on, two notes are about one thing, whatever their words.
const SIMILARITY_MIN: f64 = 0.6;
const SCORE_OF_A_REPEAT: f64 = 0.85;

/// A note that is near a new one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its path.
    pub path: RelPath,
    /// Its description, with any secret masked.
    pub description: Option<String>,
    /// The share of the new note's words that it holds, weighted by rarity.
    pub score: f64,
    /// The cosine of their vectors, if the search had an embedder.
    pub similarity: Option<f64>,
    /// Whether the new note links to it.
    pub is_linked: bool,
    /// What may be done about the two.
    pub advice: Option<Advice>,
}

/// What may be done about a new note and its neighbour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// They seem to give one subject two values, so the new note may replace the old.
    Replace {
        /// The neighbour's value.
        old: String,
        /// The new note's value.
        new: String,
    },
    /// They seem to be one fact.
    Merge,
}

/// The query that finds the notes near `note`, among those that are true at `place`.
pub fn neighbours_query(note: &Note, place: Place) -> Query {
    let mut query = Query::of_words(&format!("{} {}", note.summary(), clip(note.body(), 300)));
    query.filter.notes_only = true;
    query.filter.place = Some(place);
    query
}

/// The neighbours of a note in `memory`, given the `hits` for its [query](neighbours_query).
///
/// They are the notes that it links to and the nearest few. Those that it may replace come first.
pub fn neighbours(memory: &Memory, note: &Note, hits: &[Hit]) -> Vec<Neighbour> {
    let mut all = Vec::new();
    for hit in hits {
        if let Some(path) = hit.location.in_memory() {
            let by_words = Neighbour::new(path, hit.description.as_deref(), hit.coverage);
            all.push(Neighbour { similarity: hit.fit.similarity, ..by_words });
        }
    }
    for linked in note.links().iter().filter_map(|link| memory.linked_note(note.path(), link)) {
        match all.iter_mut().find(|known| known.path == *linked.path()) {
            Some(known) => known.is_linked = true,
            None => {
                let unscored = Neighbour::new(linked.path(), linked.description(), 0.0);
                all.push(Neighbour { is_linked: true, ..unscored });
            }
        }
    }
    all.retain(|neighbour| neighbour.path != *note.path());

    let mut analyzer = Analyzer::new(memory.config().language());
    let ours = Named { names: &note.naming(memory.layout()), statement: note.summary() };
    for neighbour in &mut all {
        let description = neighbour.description.as_deref().unwrap_or_default();
        // A merge would publish a private note's text.
        let may_merge =
            !note.scope().is_private() || memory.layout().scope(&neighbour.path).is_private();
        if let Some(clash) = analyzer.clash(description, note.summary()) {
            let old = memory.note(neighbour.path.as_str());
            let names = old.map(|old| old.naming(memory.layout())).unwrap_or_default();
            let theirs = Named { names: &names, statement: description };
            if !analyzer.are_two_subjects(&clash, theirs, ours) {
                neighbour.advice = Some(Advice::Replace { old: clash.first, new: clash.second });
            }
        } else if neighbour.score >= SCORE_OF_A_REPEAT && may_merge {
            neighbour.advice = Some(Advice::Merge);
        }
    }
    all.sort_by(|a, b| b.clashes().cmp(&a.clashes()).then(b.nearness().total_cmp(&a.nearness())));

    let mut kept = Vec::new();
    for (rank, neighbour) in all.into_iter().enumerate() {
        let is_near = rank < NEAREST
            && (neighbour.clashes()
                || neighbour.score >= SCORE_MIN
                || neighbour.similarity >= Some(SIMILARITY_MIN));
        if is_near || neighbour.is_linked {
            kept.push(neighbour);
        }
    }
    kept
}

impl Neighbour {
    fn new(path: &RelPath, description: Option<&str>, score: f64) -> Self {
        let description = description.map(|text| mask_secrets(text).into_owned());
        Self {
            path: path.clone(),
            description,
            score,
            similarity: None,
            is_linked: false,
            advice: None,
        }
    }

    fn nearness(&self) -> f64 {
        self.score + self.similarity.unwrap_or(0.0)
    }

    fn clashes(&self) -> bool {
        matches!(self.advice, Some(Advice::Replace { .. }))
    }
}

//! What is found.

use floppy_model::{Date, Evidence, Layout, Location, Note, NoteType, clip, one_line};
use serde::Serialize;

use crate::page::Page;
use crate::query::scope_of;

/// The result of one search.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The hits, best first.
    pub hits: Vec<Hit>,
    /// Whether no note had the quoted phrases, so that they were searched as plain words.
    pub phrases_dropped: bool,
    /// Each unknown word that was taken for a typo, and the stem it was read as.
    pub respelled: Vec<(String, String)>,
    /// How many more hits there are past the limit. A ranked search does not count them.
    pub more: Option<usize>,
    /// How many notes and status files a ranked search looked at.
    pub files: usize,
    /// How many of those hold any word of the query.
    pub matching: usize,
    /// How many were ranked by their words alone, although the searcher has an embedder.
    pub without_vectors: usize,
    /// Why a model was not used, if it failed.
    pub model_errors: Vec<String>,
}

/// How well a hit answers the query, in measures that compare across queries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// What its words alone score.
    pub words: f64,
    /// How many standard deviations its BM25 lies above that of the memory's other notes.
    pub prominence: f64,
    /// The share of the query's weight that the whole note holds, from 0 to 1.
    pub share: f64,
    /// How many words it has, without stop words.
    pub length: usize,
    /// The cosine between its vectors and the query's, if it has vectors.
    pub similarity: Option<f64>,
}

/// One note or status file that matches. Its texts hold no secret.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The file's stem.
    pub slug: String,
    /// The file.
    #[serde(flatten)]
    pub location: Location,
    /// Its description.
    pub description: Option<String>,
    /// How well it matches. Scores compare only within one search.
    pub score: f64,
    /// Its type.
    #[serde(rename = "type")]
    pub note_type: Option<NoteType>,
    /// How its fact is known.
    pub evidence: Option<Evidence>,
    /// The date of the evidence.
    pub as_of: Option<Date>,
    /// The name of its scope.
    pub scope: &'static str,
    /// The note that takes its place.
    pub superseded_by: Option<String>,
    /// The code that it rests on.
    #[serde(skip)]
    pub citations: Vec<floppy_model::Citation>,
    /// Its best passage, on one line.
    pub snippet: String,
    /// The line where that starts.
    pub line: usize,
    /// The share of the query's weight that its title and best passage hold, from 0 to 1.
    pub coverage: f64,
    /// How many of the query's words those hold.
    pub matched: usize,
    /// What else is known of how well it matches.
    #[serde(skip)]
    pub fit: Fit,
    /// Its position among the [other notes](crate::Searcher::with_other_notes), if it is one of them.
    #[serde(skip)]
    pub other: Option<usize>,
}

const SNIPPET_CHARS: usize = 240;

impl Hit {
    /// A hit with no score, whose snippet is the start of the note.
    pub fn of_note(layout: &Layout, note: &Note) -> Self {
        let page = Page::new(note.path().into(), note.clone(), true);
        Self::new(layout, &page, 0.0, page.note.body_start())
    }

    /// A hit whose snippet shows the text around the offset `focus`.
    pub(crate) fn new(layout: &Layout, page: &Page, score: f64, focus: usize) -> Self {
        const LEAD: usize = 80;
        let (note, text) = (&page.note, page.note.as_str());
        let line = note.text().line_span(focus);
        let earliest = text.floor_char_boundary(focus.saturating_sub(LEAD));
        let start = if earliest <= line.start {
            line.start
        } else {
            text[earliest..focus].find(' ').map_or(earliest, |at| earliest + at + 1)
        };
        // A match in the frontmatter is shown alone, without the fields after it.
        let limit = if focus < note.body_start() { line.end.max(start) } else { text.len() };
        let window =
            one_line(&text[start..text.floor_char_boundary(limit.min(start + SNIPPET_CHARS * 5))]);
        Self {
            slug: note.slug().to_owned(),
            location: page.location.clone(),
            description: note.description().map(str::to_owned),
            score: (score * 1000.0).round() / 1000.0,
            note_type: note.note_type(),
            evidence: note.evidence(),
            as_of: note.as_of(),
            scope: match page.other {
                Some(_) => note.scope().name(),
                None => scope_of(layout, &page.location).name(),
            },
            superseded_by: note.superseded_by().map(str::to_owned),
            citations: note.citations(),
            snippet: format!(
                "{}{}",
                if start > line.start { "…" } else { "" },
                clip(&window, SNIPPET_CHARS)
            ),
            line: note.text().position(focus.min(text.len().saturating_sub(1))).line,
            coverage: 0.0,
            matched: 0,
            fit: Fit::default(),
            other: page.other,
        }
    }
}

//! One file as search sees it.

use std::borrow::Cow;

use floppy_model::{Document, Location, Note};
use floppy_text::{Analyzer, Term, Token, TokenKind, mask_secrets};

use crate::dates;
use crate::query::Facets;

/// How many times a word of the name or description counts, against once in the body.
const TITLE_WEIGHT: u32 = 3;

/// A note, a status file or the prose of an index, with its secrets masked.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub(crate) location: Location,
    pub(crate) note: Note,
    is_note: bool,
}

/// A page's terms.
pub(crate) struct Analysis {
    /// Those of its slug, name, description and tags.
    pub(crate) title: Vec<Token>,
    /// Those of its body, with offsets into the file.
    pub(crate) body: Vec<Token>,
    /// Its `as_of`, and the dates in its text.
    pub(crate) dates: Vec<Term>,
}

impl Page {
    pub(crate) fn new(location: Location, note: Note, is_note: bool) -> Self {
        let note = match mask_secrets(note.as_str()) {
            Cow::Owned(masked) => {
                Note::new(Document::parse(note.path().clone(), masked.into()), note.scope().clone())
            }
            Cow::Borrowed(_) => note,
        };
        Self { location, note, is_note }
    }

    pub(crate) fn facets(&self) -> Facets {
        Facets {
            is_note: self.is_note,
            note_type: self.note.note_type(),
            evidence: self.note.evidence(),
            as_of: self.note.as_of(),
        }
    }

    pub(crate) fn analyse(&self, analyzer: &mut Analyzer) -> Analysis {
        let note = &self.note;
        // A name that only respells the slug would count the same words twice.
        let is_in_slug =
            |name: &&str| note.slug().replace('_', "-").contains(&name.replace('_', "-"));
        let named = [
            self.is_note.then(|| note.slug()),
            note.name().filter(|name| !is_in_slug(name)),
            note.description(),
        ];
        let title = named
            .into_iter()
            .flatten()
            .chain(note.values("tags"))
            .chain(note.values("aliases"))
            .collect::<Vec<_>>()
            .join("\n");
        let (mut body, start) = (analyzer.tokens(note.body()), note.body_start());
        body.iter_mut().for_each(|token| token.offset += start);
        let days = note
            .as_of()
            .into_iter()
            .chain(dates::written(&title))
            .chain(dates::written(note.body()));
        let mut dates: Vec<Term> =
            days.flat_map(dates::terms).map(|text| analyzer.term(&text)).collect();
        dates.sort();
        dates.dedup();
        Analysis { title: analyzer.tokens(&title), body, dates }
    }
}

impl Analysis {
    /// Each term with its weighted count.
    pub(crate) fn counts(&self) -> Vec<(Term, u32)> {
        let title = self.title.iter().map(|token| (token.term, TITLE_WEIGHT));
        let rest = self.body.iter().map(|token| token.term).chain(self.dates.iter().copied());
        let mut counts: Vec<(Term, u32)> = title.chain(rest.map(|term| (term, 1))).collect();
        counts.sort_unstable();
        counts.dedup_by(|later, kept| {
            kept.1 += if later.0 == kept.0 { later.1 } else { 0 };
            later.0 == kept.0
        });
        counts
    }

    /// How many words it has, without stop words.
    pub(crate) fn length(&self) -> u32 {
        self.title.iter().chain(&self.body).filter(|token| token.kind == TokenKind::Word).count()
            as u32
    }
}

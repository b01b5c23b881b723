//! One file as search sees it.

use std::borrow::Cow;

use floppy_model::{Document, Field, Frontmatter, Location, Note, one_line};
use floppy_text::{Analyzer, Term, Token, TokenKind, mask_secrets};

use crate::dates;
use crate::query::Facets;

/// How many times a word of the name or description counts, against once in the body.
const TITLE_WEIGHT: u32 = 3;
/// The fields that say what a note is about, as its name does.
const TITLE_KEYS: [&str; 6] = ["description", "title", "summary", "abstract", "tags", "aliases"];
/// The fields that floppy and the hosts keep for themselves. Their values are no part of the fact.
const BOOKKEEPING_KEYS: [&str; 9] = [
    "metadata",
    "name",
    "as_of",
    "pinned",
    "imported_rev",
    "imported_from",
    "modified",
    "node_type",
    "originSessionId",
];

/// About as much text as a small model takes in at once.
const GIST_CHARS: usize = 600;

/// A note, a status file or the prose of an index, with its secrets masked.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub(crate) location: Location,
    pub(crate) note: Note,
    pub(crate) is_note: bool,
    /// Its position among the notes from somewhere else, if it is one.
    pub(crate) other: Option<usize>,
}

/// A page's terms.
pub(crate) struct Analysis {
    /// Those of its slug, name, description and tags, and the whole paths that it cites.
    pub(crate) title: Vec<Token>,
    /// Those of its other fields and its body, with offsets into the file.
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
        Self { location, note, is_note, other: None }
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
        let title = self.title();
        let mut body = Vec::new();
        let values = self.other_fields().map(Field::span);
        for span in values.chain(std::iter::once(note.body_start()..note.as_str().len())) {
            let mut tokens = analyzer.tokens(&note.as_str()[span.clone()]);
            tokens.iter_mut().for_each(|token| token.offset += span.start);
            body.append(&mut tokens);
        }
        let days = note
            .as_of()
            .into_iter()
            .chain(dates::written(&title))
            .chain(dates::written(note.body()));
        let mut dates: Vec<Term> =
            days.flat_map(dates::terms).map(|text| analyzer.term(&text)).collect();
        dates.sort();
        dates.dedup();
        let mut title = analyzer.tokens(&title);
        for citation in note.citations() {
            // Not its parts, since `src` and `lib` say nothing of the note.
            let tokens = analyzer.tokens(citation.path().as_str()).into_iter();
            title.extend(tokens.filter(|token| token.kind == TokenKind::Whole));
        }
        Analysis { title, body, dates }
    }

    /// The texts that stand for it before a model: its headline, and the first two stretches of its body.
    pub(crate) fn gists(&self) -> Vec<String> {
        let body = self.note.body();
        let body = one_line(&body[..body.floor_char_boundary(GIST_CHARS * 10)]);
        let (first, rest) = split_after(&body, GIST_CHARS);
        let (second, _) = split_after(rest, GIST_CHARS);
        let said = self.note.description().unwrap_or(split_after(first, GIST_CHARS / 3).0);
        let mut gists = vec![self.under_name(split_after(said, GIST_CHARS).0)];
        gists.extend((!first.is_empty()).then(|| first.to_owned()));
        gists.extend((!second.is_empty()).then(|| self.under_name(second)));
        gists
    }

    /// What a reranker reads of it: its headline, and its text from the line around `offset`.
    pub(crate) fn excerpt(&self, offset: usize) -> String {
        let text = self.note.as_str();
        let rest = &text[self.note.text().line_span(offset).start.max(self.note.body_start())..];
        let rest = one_line(&rest[..rest.floor_char_boundary(GIST_CHARS * 5)]);
        let description = self.note.description().unwrap_or_default();
        self.under_name(&format!("{description} {}", split_after(&rest, GIST_CHARS).0))
    }

    fn under_name(&self, text: &str) -> String {
        format!("{}: {text}", self.note.slug().replace(['-', '_'], " "))
    }

    fn title(&self) -> String {
        let note = &self.note;
        let mut lines = Vec::from_iter(self.is_note.then(|| note.slug()));
        // A name that only respells the slug would count the same words twice.
        let is_in_slug =
            |name: &str| note.slug().replace('_', "-").contains(&name.replace('_', "-"));
        lines.extend(note.value("name").filter(|name| !is_in_slug(name)));
        for key in TITLE_KEYS {
            lines.extend(
                note.values(key).into_iter().filter(|it| key != "title" || !is_in_slug(it)),
            );
        }
        lines.join("\n")
    }

    /// The fields that are searched like the body. floppy's own types and kinds of evidence have filters.
    fn other_fields(&self) -> impl Iterator<Item = &Field> {
        let note = &self.note;
        note.frontmatter().into_iter().flat_map(Frontmatter::fields).filter(move |field| {
            let is = |key: &str| key.eq_ignore_ascii_case(field.key());
            let is_vocabulary = is("type") && note.note_type().is_some()
                || is("evidence") && note.evidence().is_some();
            !is_vocabulary && !TITLE_KEYS.into_iter().chain(BOOKKEEPING_KEYS).any(is)
        })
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

/// What a page's vectors are kept under.
pub(crate) fn gist_hash(gists: &[String]) -> i64 {
    xxhash_rust::xxh3::xxh3_64(gists.join("\n").as_bytes()).cast_signed()
}

fn split_after(text: &str, chars: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at))
}

//! What is asked for.

use floppy_model::{
    Date, Evidence, Layout, Location, Note, NoteType, Place, RelPath, Scope, dir_and_parents,
    without_case,
};

const QUOTES: [char; 3] = ['"', '“', '”'];

/// Words to look for. Any text is a valid query, and `"double quotes"` mark a phrase.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// The text.
    pub text: String,
    /// The most hits.
    pub limit: usize,
    /// Whether the text is a regular expression, matched exactly.
    pub regex: bool,
    /// Which notes may be hits.
    pub filter: Filter,
    /// The project's folder that the reader works in. Notes about it come first among equals.
    pub near: Option<RelPath>,
}

impl Query {
    /// The eight best hits for `text` among all notes.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), limit: 8, regex: false, filter: Filter::default(), near: None }
    }

    /// The same for text that nobody typed as a query, so that its quotes mark no phrase.
    pub fn of_words(text: &str) -> Self {
        Self::new(text.replace(QUOTES, " "))
    }

    /// The quoted parts, and whether anything stands outside them. A lone quote is plain text.
    pub(crate) fn phrases(&self) -> (Vec<&str>, bool) {
        let parts: Vec<&str> = self.text.split(QUOTES).collect();
        let phrases = parts[..parts.len() - 1].iter().copied().skip(1).step_by(2).collect();
        (phrases, parts.iter().step_by(2).any(|part| part.contains(char::is_alphanumeric)))
    }
}

/// Conditions that a hit must meet. The default has none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// In this half or group, as in `api` or `api/auth`; `root` is the notes at the top.
    pub half: Option<String>,
    /// In the scope of this [name](Scope::name). `private` includes `workplace` and `machine`.
    pub scope: Option<String>,
    /// Of this type.
    pub note_type: Option<NoteType>,
    /// With this evidence.
    pub evidence: Option<Evidence>,
    /// With an `as_of` on this day or later.
    pub since: Option<Date>,
    /// With an `as_of` on this day or earlier.
    pub until: Option<Date>,
    /// True for a reader at this place.
    pub place: Option<Place>,
    /// A note, and not a status file or an index.
    pub notes_only: bool,
    /// With each of these tags, in any letter case. `ops` includes `ops/oncall`.
    pub tags: Vec<String>,
    /// Pinned.
    pub pinned: bool,
}

/// The fields of a note that a filter looks at.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facets {
    pub(crate) is_note: bool,
    pub(crate) note_type: Option<NoteType>,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) as_of: Option<Date>,
}

impl Filter {
    /// The conditions that only a note's own text can settle.
    pub(crate) fn admits_text(&self, note: &Note) -> bool {
        let has_tag = |wanted: &String| {
            let wanted = without_case(wanted.trim().trim_start_matches('#'));
            let is_within = |tag: &str| dir_and_parents(&without_case(tag)).any(|it| it == wanted);
            !wanted.is_empty() && note.tags().into_iter().any(is_within)
        };
        self.tags.iter().all(has_tag) && (!self.pinned || note.is_current_pin())
    }

    pub(crate) fn admits(
        &self,
        layout: &Layout,
        location: &Location,
        scope: &Scope,
        facets: Facets,
    ) -> bool {
        let is_in = |half: &String| {
            let half = half.trim_matches('/');
            location
                .in_memory()
                .is_some_and(|path| layout.half(path) == Some(half) || path.inside(half).is_some())
        };
        let is_named = |name: &String| {
            scope.name() == name
                || name == "private" && matches!(scope.name(), "workplace" | "machine")
        };
        self.half.as_ref().is_none_or(is_in)
            && self.scope.as_ref().is_none_or(is_named)
            && self.note_type.is_none_or(|wanted| facets.note_type == Some(wanted))
            && self.evidence.is_none_or(|wanted| facets.evidence == Some(wanted))
            && self.since.is_none_or(|since| facets.as_of.is_some_and(|date| date >= since))
            && self.until.is_none_or(|until| facets.as_of.is_some_and(|date| date <= until))
            && (facets.is_note || !self.notes_only)
    }
}

pub(crate) fn scope_of(layout: &Layout, location: &Location) -> Scope {
    location.in_memory().map(|path| layout.scope(path)).unwrap_or_default()
}

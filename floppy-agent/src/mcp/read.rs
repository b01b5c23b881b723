//! The tools that read a memory.

use std::num::NonZeroUsize;

use floppy_model::{Evidence, NoteType, ScopeName};
use floppy_ops::read::show::Heat;
use floppy_ops::read::{search, show, start};
use floppy_ops::{Failure, Session};
use floppy_report::Part;
use floppy_search::Query;
use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Verbatim, Word, day, limit};
use super::{RESULT_BYTES_MAX, Reply};
use crate::capture;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Start {}

impl Start {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        Ok(Reply::of(&start::start(session)?.within(RESULT_BYTES_MAX)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Search {
    /// Words; "quotes" mark a phrase. Without it, the filters list notes
    query: Option<Verbatim>,
    limit: Option<NonZeroUsize>,
    #[serde(default)]
    regex: bool,
    /// Rerank, if a model is installed
    #[serde(default)]
    deep: bool,
    /// Past sessions, if no note has it
    #[serde(default)]
    transcripts: bool,
    /// Other branches' notes too
    #[serde(default)]
    branches: bool,
    #[serde(default)]
    all_projects: bool,
    /// Add linked notes
    #[serde(default)]
    expand: bool,
    /// Only this folder
    half: Option<String>,
    scope: Option<Word<ScopeName>>,
    #[serde(rename = "type")]
    note_type: Option<Word<NoteType>>,
    evidence: Option<Word<Evidence>>,
    tag: Option<String>,
    #[serde(default)]
    pinned: bool,
    /// Earliest as_of date
    since: Option<String>,
    until: Option<String>,
    /// Other machines' too
    #[serde(default)]
    elsewhere: bool,
    /// A past date or commit
    at: Option<String>,
}

impl Search {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        session.look_back(self.at.as_deref())?;
        let mut query = Query::new(self.query.map(|text| text.0).unwrap_or_default());
        query.limit = limit(self.limit, query.limit);
        if self.transcripts {
            return Ok(Reply::of(&capture::search(session, &query.text, query.limit)?));
        }
        query.regex = self.regex;
        query.filter.half = self.half;
        query.filter.scope = self.scope.map(|scope| scope.get().to_string());
        query.filter.note_type = self.note_type.map(Word::get);
        query.filter.evidence = self.evidence.map(Word::get);
        query.filter.since = day("since", self.since.as_deref())?;
        query.filter.until = day("until", self.until.as_deref())?;
        query.filter.tags.extend(self.tag);
        query.filter.pinned = self.pinned;
        let options = search::Options {
            expand: self.expand,
            elsewhere: self.elsewhere,
            deep: self.deep,
            branches: self.branches,
            all_projects: self.all_projects,
        };
        Ok(Reply::of(&search::search(session, query, options, |_, _| {})?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Read {
    /// Slugs or paths
    notes: Vec<String>,
    /// Only this heading
    section: Option<String>,
    #[serde(default)]
    outline: bool,
    /// Its transcript lines
    #[serde(default)]
    source: bool,
    /// A past date or commit
    at: Option<String>,
}

impl Read {
    pub(super) fn run(self, session: &Session) -> Result<Reply, Failure> {
        session.look_back(self.at.as_deref())?;
        if self.source {
            return Ok(Reply::of(&capture::sources(session, &self.notes)?));
        }
        let part = match self.section {
            Some(heading) => Part::Section(heading),
            None if self.outline => Part::Outline,
            None => Part::Body,
        };
        Ok(Reply::of(&show::show(session, &self.notes, &part, Heat::Logged)?))
    }
}

//! `search`.

use std::fmt;

use floppy_model::{Memory, clip, days_between, one_line};
use floppy_search::{Error, Found, Graph, Hit, Query, Searcher};
use serde::Serialize;

use crate::show::standing;
use crate::{Failure, FailureKind, Outcome, Session};

/// The hits of a search, best first.
#[derive(Debug, Serialize)]
pub struct Searched {
    hits: Vec<ShownHit>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ShownHit {
    #[serde(flatten)]
    pub(crate) hit: Hit,
    age_days: Option<i32>,
    /// Whether the code that it cites has changed.
    drifted: bool,
    /// The hit that it is linked with, if it matched nothing itself.
    via: Option<String>,
}

/// How a search goes beyond its query.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Add the notes that the hits are linked with.
    pub expand: bool,
    /// Include the notes of other machines and workplaces.
    pub elsewhere: bool,
}

/// Searches the notes and the status files. `progress` hears of a long build of the index.
pub fn search(
    session: &Session,
    mut query: Query,
    options: Options,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Searched, Failure> {
    if query.text.trim().is_empty() {
        return Err(Failure::usage("the query is empty", "give the words that a note would use"));
    }
    let site = session.site()?;
    query.filter.place = (!options.elsewhere).then(|| site.place());
    let searcher = match session.past() {
        Some(past) => past
            .statuses
            .iter()
            .cloned()
            .fold(Searcher::of_memory(&past.memory), |searcher, (location, text)| {
                searcher.with_status(location, text)
            }),
        None => Searcher::of_site(site),
    };
    let found = searcher.with_progress(progress).search(&query)?;
    let mut hits = shown(session, found);
    if options.expand {
        expand(session, &session.load()?.1, &query, &mut hits);
    }
    Ok(Searched { hits })
}

fn shown(session: &Session, found: Found) -> Vec<ShownHit> {
    for (word, stem) in &found.respelled {
        session.notice(format!("no note has `{word}`, so `{stem}` was tried too"));
    }
    if found.phrases_dropped {
        session.notice("no note has the quoted phrase, so its words were searched one by one");
    }
    found.hits.into_iter().map(|hit| ShownHit::new(session, hit)).collect()
}

/// Adds as many linked notes as there may be hits, those of the best hits first.
fn expand(session: &Session, memory: &Memory, query: &Query, hits: &mut Vec<ShownHit>) {
    let graph = Graph::new(memory, |note| {
        query.filter.place.as_ref().is_none_or(|place| note.scope().holds_at(place))
    });
    let notes: Vec<_> = hits
        .iter()
        .filter_map(|shown| memory.note(shown.hit.location.in_memory()?.as_str()))
        .collect();
    let most = hits.len().saturating_add(query.limit);
    for step in notes.into_iter().flat_map(|note| graph.around(note, 1)) {
        if hits.len() < most
            && hits.iter().all(|shown| shown.hit.location.in_memory() != Some(step.note.path()))
        {
            let via = Some(step.from.slug().to_owned());
            hits.push(ShownHit {
                via,
                ..ShownHit::new(session, Hit::of_note(memory.layout(), step.note))
            });
        }
    }
}

/// A hit on one line, with its evidence, its age and any drift.
pub fn line(session: &Session, mut hit: Hit) -> String {
    hit.description = hit
        .description
        .or_else(|| Some(hit.snippet.clone()))
        .map(|text| floppy_text::mask_secrets(&text).into_owned());
    ShownHit::new(session, hit).to_string()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Pattern(_) => Self::usage(
                error,
                "correct the pattern, or leave `--regex` out to search for the words",
            ),
            _ => Self::new(FailureKind::Io, error, "try again; `--regex` needs no index"),
        }
    }
}

impl ShownHit {
    pub(crate) fn new(session: &Session, hit: Hit) -> Self {
        let drifted =
            session.site().ok().zip(hit.location.in_memory()).is_some_and(|(site, path)| {
                session.past().is_none()
                    && !crate::drift::cautions(site, &site.layout().scope(path), &hit.citations)
                        .is_empty()
            });
        Self {
            drifted,
            age_days: hit.as_of.map(|date| days_between(date, session.today())),
            hit,
            via: None,
        }
    }
}

/// One line: the slug, the description, and how far to trust it.
impl fmt::Display for ShownHit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hit = &self.hit;
        match hit.location.in_memory() {
            Some(_) if hit.slug != "NOW" && hit.slug != "MEMORY" => f.write_str(&hit.slug)?,
            _ => return write!(f, "{}", hit.location),
        }
        hit.description
            .iter()
            .try_for_each(|description| write!(f, " — {}", clip(&one_line(description), 200)))?;
        write!(f, " [{}", standing(hit.evidence, self.age_days))?;
        if self.drifted {
            f.write_str("; drifted: its cited code has changed")?;
        }
        if hit.scope != "project" {
            write!(f, "; {}", hit.scope)?;
        }
        hit.superseded_by
            .iter()
            .try_for_each(|successor| write!(f, "; superseded by {successor}"))?;
        self.via.iter().try_for_each(|via| write!(f, "; linked with {via}"))?;
        f.write_str("]")
    }
}

impl fmt::Display for Searched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.hits.is_empty() {
            return writeln!(f, "No note matches.");
        }
        for shown in &self.hits {
            writeln!(f, "{shown}")?;
            if shown.via.is_none() && !shown.hit.snippet.is_empty() {
                writeln!(f, "    {}: {}", shown.hit.line, shown.hit.snippet)?;
            }
        }
        Ok(())
    }
}

impl Outcome for Searched {}

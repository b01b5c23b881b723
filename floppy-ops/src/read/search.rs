//! `search`.

use std::fmt;

use floppy_model::{
    Config, File, Layout, Location, Memory, Note, RelPath, ScopeName, clip, days_between, one_line,
};
use floppy_repo::Entry;
use floppy_search::{Filter, Found, Graph, Hit, Query, Searcher};
use floppy_text::mask_secrets;
use serde::Serialize;

use super::other_notes::{OtherNotes, project_of, show_in};
use super::show::standing;
use crate::halves::require_half;
use crate::outcome::write_lines;
use crate::{Failure, FailureKind, Outcome, Session, shell_word};

/// The hits of a search, best first.
#[derive(Debug, Serialize)]
pub struct Searched {
    hits: Vec<ShownHit>,
    /// How many more notes pass the filters, if there was no query.
    more: Option<usize>,
    /// How to get at the best hit that is not in this memory.
    #[serde(skip)]
    advice: Option<String>,
}

impl Searched {
    /// The hits, best first.
    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().map(|shown| &shown.hit)
    }
}

#[derive(Debug, Serialize)]
struct ShownHit {
    #[serde(flatten)]
    hit: Hit,
    age_days: Option<i32>,
    /// Whether the code that it cites has changed.
    drifted: bool,
    /// The hit that it is linked with, if it matched nothing itself.
    via: Option<String>,
    /// The other branches and work trees that have it, if this one does not.
    branches: Vec<String>,
    /// The folder of its project, if all projects were searched.
    project: Option<String>,
}

/// How a search goes beyond its query.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Add the notes that the hits are linked with.
    pub expand: bool,
    /// Include the notes of other machines and workplaces.
    pub elsewhere: bool,
    /// Have the reranker read the best hits again.
    pub deep: bool,
    /// Include the notes that only other branches and work trees have.
    pub branches: bool,
    /// Include every memory that was used on this machine.
    pub all_projects: bool,
}

/// Searches the notes and the status files, or with no query lists the notes that pass the filter.
///
/// `progress` hears of a long build of the index.
pub fn search(
    session: &Session,
    mut query: Query,
    options: Options,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Searched, Failure> {
    let is_listing = query.text.trim().is_empty();
    if is_listing && !has_condition(&query.filter) {
        let hint = "give the words that a note would use, or a filter such as a type or a tag";
        return Err(Failure::usage("the query is empty", hint));
    }
    let is_wide = options.branches || options.all_projects;
    if is_wide && (options.expand || session.past().is_some()) {
        let message = "other branches and projects are searched as they are now, without links";
        return Err(Failure::usage(message, "leave `expand` and `at` out"));
    }
    let workspace = match session.workspace() {
        Err(failure) if failure.kind == FailureKind::NoMemory && !options.branches && is_wide => {
            None
        }
        found => Some(found?),
    };
    check_dates(&query.filter)?;
    let mut others = OtherNotes::default();
    if let Some(workspace) = workspace {
        session.record_use();
        session.notice_passed_over(workspace);
        query.near = working_folder(session);
        if !options.elsewhere {
            query.filter.place = Some(workspace.site().place());
        }
        if options.branches {
            others.add_branches(workspace, options.elsewhere)?;
        } else if !is_wide {
            check_folders(session, &query.filter)?;
        }
    }
    if options.all_projects {
        others.add_projects(session, workspace, options.elsewhere);
    }

    let mut searcher = match (session.past(), workspace) {
        (Some(past), _) => Searcher::of_snapshot(past),
        (None, Some(workspace)) => session.searcher(workspace),
        (None, None) => Searcher::of_memory(&Memory::new(Layout::floppy(Config::default()), [])),
    };
    if !others.is_empty() {
        searcher = searcher.with_other_notes(others.notes());
    }
    let found = if is_listing {
        searcher.list(&query.filter, query.limit)
    } else if query.regex {
        searcher.search(&query)?
    } else {
        let has_vectors = session.past().is_none() && others.is_empty();
        ranked(session, searcher.with_progress(progress), &query, options.deep, has_vectors)?
    };
    notice_reading(session, &found);
    let more = found.more.filter(|_| is_listing);
    let advice = found.hits.iter().find_map(|hit| advice(session, &others, hit));
    let shown = |hit| ShownHit::among(session, hit, &others, options.all_projects);
    let mut hits: Vec<ShownHit> = found.hits.into_iter().map(shown).collect();
    if options.expand {
        expand(session, session.snapshot()?.memory(), &query, &mut hits);
    }
    Ok(Searched { hits, more, advice })
}

fn advice(session: &Session, others: &OtherNotes, hit: &Hit) -> Option<String> {
    if let Some(site) = others.site(hit.other?) {
        return Some(format!("To read one of another project: {}", show_in(site, &hit.slug)));
    }
    let place = shell_word(&others.whence(hit.other?).first()?.to_string());
    let command = session.command(&format!("add {} --from {place}", shell_word(&hit.slug)));
    Some(format!("To bring one here: {command}"))
}

fn ranked<'a>(
    session: &'a Session,
    mut searcher: Searcher<'a>,
    query: &Query,
    is_deep: bool,
    has_vectors: bool,
) -> Result<Found, Failure> {
    match session.models().ok().and_then(|models| models.reranker.as_deref()) {
        Some(reranker) if is_deep => searcher = searcher.with_reranker(reranker),
        None if is_deep => session.notice(
            "no reranker is installed, so this is an ordinary search; `floppy model install` adds one",
        ),
        _ => {}
    }
    if has_vectors {
        session.catch_up(&mut searcher);
    } else if session.has_embedder() {
        session
            .notice("only this memory as it is now has vectors, so this search is by words alone");
    }
    let found = searcher.search(query)?;
    session.notice_fallback(&found);
    Ok(found)
}

/// The folder of the project that the session works in, unless that is its top.
pub fn working_folder(session: &Session) -> Option<RelPath> {
    match session.site().ok()?.locate(&session.environment().cwd) {
        Location::Project(folder) => Some(folder),
        _ => None,
    }
}

fn has_condition(filter: &Filter) -> bool {
    filter.half.is_some()
        || filter.scope.is_some()
        || filter.note_type.is_some()
        || filter.evidence.is_some()
        || filter.since.is_some()
        || filter.until.is_some()
        || !filter.tags.is_empty()
        || filter.pinned
}

fn check_dates(filter: &Filter) -> Result<(), Failure> {
    if let (Some(since), Some(until)) = (filter.since, filter.until)
        && since > until
    {
        let message = format!("no day is both since {since} and until {until}");
        return Err(Failure::usage(message, "swap the two, or leave one out"));
    }
    Ok(())
}

/// Refuses a scope or a half that no note could be in, since "no note matches" would then mislead.
fn check_folders(session: &Session, filter: &Filter) -> Result<(), Failure> {
    let workspace = session.workspace()?;
    let layout = workspace.site().layout();
    if let Some(scope) = &filter.scope
        && layout.is_plain()
        && scope.parse() != Ok(ScopeName::Project)
    {
        let message = format!("a plain folder has no `{scope}` scope");
        return Err(Failure::usage(message, "leave it out; all its notes are in `project`"));
    }
    let Some(half) = &filter.half else { return Ok(()) };
    if let Some(past) = session.past() {
        return require_half(layout, past.memory().files().iter().map(File::path), half, "note");
    }
    require_half(layout, workspace.listing().entries().iter().map(Entry::path), half, "note")
}

/// Says where the query was not taken as it was typed.
fn notice_reading(session: &Session, found: &Found) {
    for (word, stem) in &found.respelled {
        session.notice(format!("no note has `{word}`, so `{stem}` was tried too"));
    }
    if found.phrases_dropped {
        session.notice("no note has the quoted phrase, so its words were searched one by one");
    }
}

/// Adds as many linked notes as there may be hits, those of the best hits first.
fn expand(session: &Session, memory: &Memory, query: &Query, hits: &mut Vec<ShownHit>) {
    let graph = Graph::new(memory, |note| {
        query.filter.place.as_ref().is_none_or(|place| note.scope().holds_at(place))
    });
    let paths = hits.iter().filter_map(|shown| shown.hit.location.in_memory());
    let notes: Vec<&Note> = paths.filter_map(|path| memory.note(path.as_str())).collect();
    let most = hits.len().saturating_add(query.limit);
    for step in notes.into_iter().flat_map(|note| graph.around(note, 1)) {
        let is_this = |shown: &ShownHit| shown.hit.location.in_memory() == Some(step.note.path());
        if hits.len() < most && !hits.iter().any(is_this) {
            let mut linked = ShownHit::new(session, Hit::of_note(memory.layout(), step.note));
            linked.via = Some(step.from.slug().to_owned());
            hits.push(linked);
        }
    }
}

/// A hit on one line, with its evidence, its age, any drift, and what its text adds to the description.
pub fn line(session: &Session, mut hit: Hit) -> String {
    let snippet = hit.snippet.clone();
    let description = mask_secrets(hit.description.as_ref().unwrap_or(&snippet)).into_owned();
    let is_said = one_line(&description).contains(snippet.trim_matches(['…', '.']));
    hit.description = Some(description);
    let line = ShownHit::new(session, hit).to_string();
    if is_said { line } else { format!("{line} {snippet}") }
}

impl ShownHit {
    fn new(session: &Session, hit: Hit) -> Self {
        Self::among(session, hit, &OtherNotes::default(), false)
    }

    /// A hit that may be one of `others`.
    fn among(session: &Session, hit: Hit, others: &OtherNotes, names_project: bool) -> Self {
        let site = match hit.other {
            // A note on another branch cites that branch's code.
            Some(position) => others.site(position),
            None => session.site().ok(),
        };
        let scope =
            site.zip(hit.location.in_memory()).map(|(site, path)| site.layout().scope(path));
        let mut drifted = false;
        if session.past().is_none()
            && let Some((site, scope)) = site.zip(scope.as_ref())
        {
            drifted = !site.drifted_citations(scope, &hit.citations).is_empty();
        }
        let whence = hit.other.map(|position| others.whence(position)).unwrap_or_default();
        let project = site.or(session.site().ok());
        let project =
            project.filter(|site| names_project && !site.is_for_all_projects(&hit.location));
        Self {
            age_days: hit.as_of.map(|date| days_between(date, session.today())),
            drifted,
            via: None,
            branches: whence.iter().map(ToString::to_string).collect(),
            project: project.map(project_of),
            hit,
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
        if let Some(description) = &hit.description {
            write!(f, " — {}", clip(&one_line(description), 200))?;
        }
        write!(f, " [{}", standing(hit.evidence, self.age_days))?;
        if self.drifted {
            f.write_str("; drifted: its cited code has changed")?;
        }
        if hit.scope != "project" {
            write!(f, "; {}", hit.scope)?;
        }
        if let Some(successor) = &hit.superseded_by {
            write!(f, "; superseded by {successor}")?;
        }
        if let Some(via) = &self.via {
            write!(f, "; linked with {via}")?;
        }
        if !self.branches.is_empty() {
            write!(f, "; only on {}", clip(&self.branches.join(", "), 200))?;
        }
        if let Some(project) = &self.project {
            write!(f, "; in {project}")?;
        }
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
        if let Some(more @ 1..) = self.more {
            writeln!(f, "And {more} more; a higher limit lists them.")?;
        }
        write_lines(f, &self.advice)
    }
}

impl Outcome for Searched {}

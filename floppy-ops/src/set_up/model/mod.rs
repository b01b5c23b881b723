//! `model`.

mod choose;
mod state;

use std::fs;
use std::io::ErrorKind;

use floppy_meaning::Installed;
use floppy_search::VECTORS_FILE;
pub use state::ModelState;
use state::{Described, Vectors};

use crate::models::record_path;
use crate::{Failure, FailureKind, Session};

/// What is installed, whether its files are whole, and how many files of this memory have vectors.
pub fn status(session: &Session) -> Result<ModelState, Failure> {
    let installed = read_record(session)?;
    let mut state = ModelState::of(session, &installed, Described::verified);
    if installed.embedder.is_some() && session.workspace().is_ok() {
        state.vectors = Some(update_vectors(session, 0, |_, _| {})?);
    }
    Ok(state)
}

/// Takes the model with this name or in this folder, and makes this memory's vectors.
///
/// `downloaded` hears of bytes and `embedded` of files, each with the number in all.
pub fn install(
    session: &Session,
    wanted: Option<&str>,
    downloaded: impl Fn(u64, u64),
    embedded: impl Fn(usize, usize) + Sync,
) -> Result<ModelState, Failure> {
    let sources = choose::sources(session, wanted)?;
    // A damaged record is what an install mends.
    let mut installed = read_record(session).unwrap_or_default();
    if session.is_dry_run() {
        let mut state = ModelState::of(session, &installed, Described::unverified);
        state.changes = sources.iter().map(|source| format!("Would take {source}.")).collect();
        return Ok(state);
    }
    choose::take(session, &sources, &mut installed, &downloaded)?;
    installed.write(&record_path(session.environment())).map_err(|error| {
        Failure::of(FailureKind::Io, error, "check that you may write to floppy's state folder")
    })?;
    let mut state = ModelState::of(session, &installed, Described::unverified);
    if installed.embedder.is_some() {
        if session.workspace().is_ok() {
            state.vectors = Some(update_vectors(session, usize::MAX, embedded)?);
        }
        let reach = "It is used in all your projects. Run `floppy model sync` once in each.";
        state.changes.push(reach.to_owned());
    }
    Ok(state)
}

/// Makes the vectors that this memory lacks, and deletes those that it no longer needs.
pub fn sync(
    session: &Session,
    embedded: impl Fn(usize, usize) + Sync,
) -> Result<ModelState, Failure> {
    let installed = read_record(session)?;
    if installed.embedder.is_none() {
        return Err(Failure::usage(
            "no embedding model is installed",
            "run `floppy model install`",
        ));
    }
    let mut state = ModelState::of(session, &installed, Described::verified);
    if state.embedder.as_ref().is_some_and(Described::is_whole) {
        let most = if session.is_dry_run() { 0 } else { usize::MAX };
        state.vectors = Some(update_vectors(session, most, embedded)?);
    }
    Ok(state)
}

/// Stops using the models, and deletes every memory's vectors. Other programs may need the models' files.
pub fn remove(session: &Session) -> Result<ModelState, Failure> {
    let environment = session.environment();
    let installed = read_record(session).unwrap_or_default();
    let mut state = ModelState::of(session, &Installed::default(), Described::unverified);
    for choice in [&installed.embedder, &installed.reranker].into_iter().flatten() {
        let verb = if session.is_dry_run() { "Would stop" } else { "Stopped" };
        state.changes.push(format!(
            "{verb} using {}. Its files stay in {}.",
            choice.name(),
            choice.folder.display()
        ));
    }
    if session.is_dry_run() {
        return Ok(state);
    }
    let caches = environment.cache_dir.read_dir().into_iter().flatten().flatten();
    let vectors = caches.map(|cache| cache.path().join(VECTORS_FILE));
    for file in std::iter::once(record_path(environment)).chain(vectors) {
        match fs::remove_file(&file) {
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                let message = format!("cannot remove {}: {error}", file.display());
                return Err(Failure::new(FailureKind::Io, message, "remove it by hand"));
            }
            _ => {}
        }
    }
    Ok(state)
}

/// For `doctor`: how the model is, if one is installed.
pub fn check(session: &Session) -> Option<Result<String, Failure>> {
    record_path(session.environment()).exists().then(|| status(session)?.verdict())
}

fn read_record(session: &Session) -> Result<Installed, Failure> {
    Installed::read(&record_path(session.environment())).map_err(|error| {
        let hint = "run `floppy model install` to write it anew, or `floppy model remove`";
        Failure::of(FailureKind::Config, error, hint)
    })
}

fn update_vectors(
    session: &Session,
    most: usize,
    embedded: impl Fn(usize, usize) + Sync,
) -> Result<Vectors, Failure> {
    let mut searcher = session.searcher(session.workspace()?);
    if most > 0 {
        // This brings the word index up to date too, whose progress is not the model's.
        searcher.prune_vectors()?;
    }
    Ok(searcher.with_progress(embedded).update_vectors(most)?.into())
}

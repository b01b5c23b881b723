//! A folder of notes, opened as the commands open it, in a home of its own.

use std::fs;

use anyhow::{Result, ensure};
use floppy_ops::Session;
use floppy_ops::read::search;
use floppy_ops::set_up::model;
use floppy_repo::Environment;
use floppy_search::Query;
use tempfile::TempDir;

/// How many hits count for a reciprocal rank.
pub(crate) const DEPTH: usize = 10;

pub(crate) struct Scratch {
    pub(crate) session: Session,
    _home: TempDir,
}

impl Scratch {
    /// `files` are paths and texts. A model is shared with the caller's own cache, so that it is fetched once.
    pub(crate) fn of(files: &[(String, String)], model: Option<&str>) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let dir = home.path().join("notes");
        for (path, text) in files {
            let file = dir.join(path);
            fs::create_dir_all(file.parent().unwrap_or(&dir))?;
            fs::write(file, text)?;
        }
        let caller = Environment::from_process()?;
        let mut environment = Environment::new(home.path(), home.path());
        environment.model_cache = caller.model_cache;
        environment.model_hub = caller.model_hub;
        if model.is_some() {
            let mut where_called = environment.clone();
            where_called.cwd = caller.cwd;
            model::install(
                &Session::new(where_called, Some(dir.clone())),
                model,
                |_, _| {},
                |_, _| {},
            )?;
        }
        let session = Session::new(environment, Some(dir));
        if model.is_some() {
            model::sync(&session, |_, _| {})?;
        }
        Ok(Self { session, _home: home })
    }

    /// The paths of the hits that `floppy search` gives.
    pub(crate) fn search(&self, question: &str, deep: bool) -> Result<Vec<String>> {
        let mut query = Query::new(question);
        query.limit = DEPTH;
        let options = search::Options { deep, ..search::Options::default() };
        let searched = search::search(&self.session, query, options, |_, _| {})?;
        // A figure for a model must not be that of the fallback.
        let fallback = self.session.notices().into_iter().find(|it| it.contains("floppy model"));
        ensure!(fallback.is_none(), "{}", fallback.unwrap_or_default());
        Ok(searched.hits().map(|hit| hit.location.to_string()).collect())
    }
}

/// The mean of 1 over each rank, given as a place from 0, or `None` for a miss.
pub(crate) fn mean_reciprocal_rank(places: &[Option<usize>]) -> f64 {
    places.iter().flatten().map(|place| 1.0 / (place + 1) as f64).sum::<f64>() / places.len() as f64
}

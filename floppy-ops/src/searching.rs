//! Search as every command has it: by meaning too if a model is installed, and by words if that fails.

use floppy_model::{RelPath, count};
use floppy_repo::Workspace;
use floppy_search::{Error, Found, Searcher};

use crate::Session;

/// A command embeds at most this many files on its way, which takes a few seconds. More wait for `model sync`.
const EMBEDDED_AFTER_A_WRITE: usize = 32;
const EMBEDDED_BEFORE_A_SEARCH: usize = 8;

impl Session {
    /// A searcher that embeds nothing but its queries.
    pub fn searcher<'a>(&'a self, workspace: &Workspace) -> Searcher<'a> {
        let searcher = Searcher::of_workspace(workspace);
        match self.models().map(|models| models.embedder.as_deref()) {
            Ok(Some(embedder)) => searcher.with_embedder(embedder),
            _ => searcher,
        }
    }

    /// Embeds the few notes that an editor or a pull has changed.
    pub fn catch_up(&self, searcher: &mut Searcher) {
        if !self.is_dry_run()
            && let Err(error) = searcher.update_vectors(EMBEDDED_BEFORE_A_SEARCH)
        {
            self.notice_failure_to_embed(&error);
        }
    }

    /// Why words alone decided a search, in whole or in part, although a model is installed.
    pub fn fallback(&self, found: &Found) -> Option<String> {
        if let Some(reason) = self.models().err().or(found.model_errors.first()) {
            return Some(unusable(reason));
        }
        (found.without_vectors > 0).then(|| self.without_vectors(found.without_vectors))
    }

    /// Says that in a notice.
    pub fn notice_fallback(&self, found: &Found) {
        // A model that cannot be run is why the vectors are missing, and has been named.
        let is_explained = self.notices().iter().any(|notice| notice.starts_with(UNUSABLE));
        if let Some(fallback) = self.fallback(found).filter(|_| !is_explained) {
            self.notice(fallback);
        }
    }

    /// Records the memory's use, and brings its vectors up to date after a write. The lock is free by then.
    pub fn finish(&self) {
        if self.has_used_a_memory() {
            self.record_use();
        }
        if !self.has_written() || !self.has_embedder() {
            return;
        }
        let Ok(workspace) = self.workspace() else { return };
        // A sync brings files in through git, which the workspace does not see.
        workspace.refresh();
        let mut searcher = self.searcher(workspace);
        match searcher
            .prune_vectors()
            .and_then(|()| searcher.update_vectors(EMBEDDED_AFTER_A_WRITE))
        {
            Ok(coverage) if coverage.missing > 0 => {
                self.notice(self.without_vectors(coverage.missing))
            }
            Ok(_) => {}
            Err(error) => self.notice_failure_to_embed(&error),
        }
    }

    /// The pairs of notes that the model finds alike, with their cosines.
    pub(crate) fn alike_notes(&self) -> Vec<([RelPath; 2], f32)> {
        let Ok(workspace) = self.workspace() else { return Vec::new() };
        if !self.has_embedder() || self.past().is_some() {
            return Vec::new();
        }
        let mut searcher = self.searcher(workspace);
        self.catch_up(&mut searcher);
        match searcher.alike_pairs() {
            Ok(alike) => {
                if alike.without_vectors > 0 {
                    self.notice(self.without_vectors(alike.without_vectors));
                }
                alike.pairs
            }
            Err(error) => {
                self.notice_failure_to_embed(&error);
                Vec::new()
            }
        }
    }

    pub(crate) fn has_embedder(&self) -> bool {
        self.models().is_ok_and(|models| models.embedder.is_some())
    }

    fn without_vectors(&self, files: usize) -> String {
        let sync = self.command("model sync");
        format!(
            "words alone are used for {} with no vectors yet; `{sync}` makes them",
            count(files, "file")
        )
    }

    fn notice_failure_to_embed(&self, error: &Error) {
        self.notice(match error {
            Error::Model(reason) => unusable(reason),
            other => other.to_string(),
        });
    }
}

const UNUSABLE: &str = "a model cannot be used, so words stand in for it";

fn unusable(reason: &str) -> String {
    format!("{UNUSABLE} ({reason}); `floppy model` says how to mend it")
}

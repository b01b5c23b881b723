//! A bar for a long build of the search index.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

/// It draws on stderr if that is a terminal, and is gone once dropped.
pub(crate) struct Progress {
    begun: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub(crate) fn new() -> Self {
        Self { begun: Instant::now(), bar: OnceLock::new() }
    }

    pub(crate) fn show(&self, done: usize, all: usize) {
        if self.begun.elapsed() > PATIENCE {
            let style = || {
                ProgressStyle::with_template("Indexing {bar:30} {pos}/{len}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let new = || {
                ProgressBar::new(all as u64)
                    .with_style(style())
                    .with_finish(ProgressFinish::AndClear)
            };
            self.bar.get_or_init(new).set_position(done as u64);
        }
    }
}

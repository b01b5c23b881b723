//! A bar for long work.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

/// It draws on stderr if that is a terminal, and is gone once the work is done or it is dropped.
pub(crate) struct Progress {
    template: &'static str,
    begun: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub(crate) fn indexing() -> Self {
        Self::new("Indexing {bar:30} {pos}/{len}")
    }

    pub(crate) fn embedding() -> Self {
        Self::new("Embedding {bar:30} {pos}/{len}, {eta} left")
    }

    pub(crate) fn fetching() -> Self {
        Self::new("Fetching {bar:30} {decimal_bytes}/{decimal_total_bytes}, {eta} left")
    }

    fn new(template: &'static str) -> Self {
        Self { template, begun: Instant::now(), bar: OnceLock::new() }
    }

    pub(crate) fn show(&self, done: u64, all: u64) {
        if self.begun.elapsed() > PATIENCE {
            let style = || {
                ProgressStyle::with_template(self.template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let new =
                || ProgressBar::new(all).with_style(style()).with_finish(ProgressFinish::AndClear);
            let bar = self.bar.get_or_init(new);
            bar.set_position(done);
            if done >= all {
                bar.finish_and_clear();
            }
        }
    }

    pub(crate) fn count(&self, done: usize, all: usize) {
        self.show(done as u64, all as u64);
    }
}

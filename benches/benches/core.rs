//! The libraries on one thread's worth of work, without the disk.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use floppy_benches::Corpus;
use floppy_lint::{Linter, Surroundings};
use floppy_model::{Config, Layout, Memory};

const NOTES: usize = 1000;

fn libraries(criterion: &mut Criterion) {
    let corpus = Corpus::new();
    let (files, memory) = (corpus.files(NOTES), corpus.memory(NOTES));
    criterion.bench_function("parse 1,000 notes", |bencher| {
        bencher.iter(|| {
            Memory::from_texts(
                Layout::floppy(Config::default()),
                files.iter().map(|(path, text)| (path, text.as_str())),
            )
        });
    });
    criterion.bench_function("lint 1,000 notes", |bencher| {
        // A new snapshot each time, so that its look-up tables are built again.
        let fresh = || Memory::new(memory.layout().clone(), memory.files().iter().cloned());
        bencher.iter(|| Linter::new().check(&fresh(), &Surroundings::new()));
    });
}

criterion_group!(benches, libraries);
criterion_main!(benches);

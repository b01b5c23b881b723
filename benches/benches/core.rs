//! The libraries, without the disk.
//!
//! Each benchmark asserts its result, so that one which does no work fails.
#![allow(missing_docs, clippy::unwrap_used)]

use std::sync::LazyLock;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use floppy_benches::Corpus;
use floppy_consolidate::{Options, propose};
use floppy_heat::HeatLog;
use floppy_index::Tree;
use floppy_lint::{Linter, Surroundings};
use floppy_model::{Config, Layout, Memory};
use floppy_search::{Query, Searcher};

/// An unoptimised run only proves that the benchmarks work, so it gets a small memory.
const NOTES: usize = if cfg!(debug_assertions) { 100 } else { 1000 };

static CORPUS: LazyLock<Corpus> = LazyLock::new(Corpus::new);
static FILES: LazyLock<Vec<(String, String)>> =
    LazyLock::new(|| CORPUS.files(NOTES).into_iter().collect());

fn load(files: &[(String, String)]) -> Memory {
    let texts = files.iter().map(|(path, text)| (path, text.as_str()));
    Memory::from_texts(Layout::floppy(Config::default()), texts).unwrap()
}

/// Times `work` on a memory that was just loaded, so that whatever it derives lazily is counted.
fn on_new_memory(
    criterion: &mut Criterion,
    name: &str,
    files: &[(String, String)],
    work: impl Fn(&Memory),
) {
    criterion.bench_function(name, |bencher| {
        bencher.iter_batched_ref(|| load(files), |memory| work(memory), BatchSize::PerIteration);
    });
}

fn parse(criterion: &mut Criterion) {
    let files = &*FILES;
    criterion.bench_function("parse/notes", |bencher| {
        bencher.iter(|| assert_eq!(load(files).notes().count(), NOTES));
    });
}

fn index(criterion: &mut Criterion) {
    on_new_memory(criterion, "index/build and walk the tree", &FILES, |memory| {
        let tree = Tree::new(memory);
        assert!(tree.indexes().len() > 1);
        assert_eq!(tree.walk().len(), tree.indexes().len());
        assert_eq!(tree.orphans().count(), 0);
    });
}

fn heat(criterion: &mut Criterion) {
    // A log as long as it grows, in which half of the notes are read.
    let mut text = String::new();
    for read in 0..5000 {
        text += &format!("2026-{:02}-01 note-{}\n", 1 + read / 1000, read % (NOTES / 2));
    }
    on_new_memory(criterion, "heat/read the log and rank", &FILES, |memory| {
        let log = HeatLog::parse(&text);
        assert_eq!(log.hot(memory).len(), NOTES / 2);
        assert_eq!(log.cold(memory).len(), NOTES / 2);
    });
}

fn lint(criterion: &mut Criterion) {
    on_new_memory(criterion, "lint/no findings", &FILES, |memory| {
        let findings = Linter::new().check(memory, &Surroundings::new());
        assert_eq!(findings.notes(), NOTES);
        assert_eq!(findings.tally(), "no problems");
    });

    let mut broken = FILES.clone();
    for (_, text) in &mut broken {
        *text = text.replace("[[note-", "[[gone-");
    }
    on_new_memory(criterion, "lint/two dead links in each note, with fixes", &broken, |memory| {
        let findings = Linter::new().check(memory, &Surroundings::new());
        let with_fix = findings.diagnostics().iter().filter(|found| found.fix().is_some());
        assert_eq!(with_fix.count(), 2 * NOTES);
    });
}

fn search(criterion: &mut Criterion) {
    let query = Query::new(CORPUS.query());
    let find = |searcher: &mut Searcher| {
        assert_eq!(searcher.search(&query).unwrap().hits[0].slug, "note-0");
    };
    on_new_memory(criterion, "search/build the index and query", &FILES, |memory| {
        find(&mut Searcher::of_memory(memory));
    });
    criterion.bench_function("search/query", |bencher| {
        let memory = load(&FILES);
        let mut searcher = Searcher::of_memory(&memory);
        find(&mut searcher);
        bencher.iter(|| find(&mut searcher));
    });
}

fn consolidate(criterion: &mut Criterion) {
    on_new_memory(criterion, "consolidate/propose", &FILES, |memory| {
        let pass = propose(memory, &Options::default());
        let mut twins: Vec<&str> = pass.proposals[0].notes.iter().map(|path| path.stem()).collect();
        twins.sort_unstable();
        assert_eq!(twins, ["note-1", "note-2"]);
    });
}

criterion_group!(benches, parse, index, heat, lint, search, consolidate);
criterion_main!(benches);

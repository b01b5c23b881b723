//! How well `consolidate` ranks pairs that were planted in a memory, beside TF-IDF alone.
//!
//! The plants are mechanical, so the figures compare the two rankings and promise nothing more.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;
use floppy_benches::Corpus;
use floppy_consolidate::{Options, propose};
use floppy_model::{Date, Memory, NewNote, Note, Plan, RelPath};
use floppy_repo::{Environment, Site};
use floppy_text::Analyzer;

const OF_EACH_KIND: usize = 8;
const ROUNDS: u64 = 10;

type Pair = BTreeSet<RelPath>;

pub(crate) fn run(dir: Option<&Path>) -> Result<()> {
    let memory = match dir {
        Some(dir) => Site::folder(&Environment::from_process()?, dir)?.load(),
        None => Corpus::new().memory(150),
    };
    let (mut ours, mut baseline, wanted) = (0, 0, 2 * OF_EACH_KIND);
    for round in 0..ROUNDS {
        let (memory, real) = plant(&memory, &mut Rng::with_seed(round))?;
        // The memory's own pairs have no label, so only those with a planted note are ranked.
        let right = |ranked: Vec<Pair>| {
            let planted = ranked.into_iter().filter(|pair| {
                pair.len() == 2 && pair.iter().any(|path| path.stem().ends_with("-planted"))
            });
            planted.take(wanted).filter(|pair| real.contains(pair)).count()
        };
        ours += right(
            propose(&memory, &Options::default())
                .proposals
                .into_iter()
                .map(|proposal| proposal.notes.into_iter().collect())
                .collect(),
        );
        baseline += right(by_tf_idf(&memory));
    }
    let precision = |right: usize| right as f64 / (wanted as f64 * ROUNDS as f64);
    println!(
        "Precision in the first {wanted}, over {ROUNDS} plantings: floppy {:.2}, TF-IDF alone {:.2}",
        precision(ours),
        precision(baseline)
    );
    ensure!(ours > baseline, "TF-IDF alone is as good");
    Ok(())
}

/// The memory with duplicates, successors and look-alikes, and the pairs of the first two kinds.
fn plant(memory: &Memory, rng: &mut Rng) -> Result<(Memory, BTreeSet<Pair>)> {
    let mut notes: Vec<&Note> = memory
        .notes()
        .filter(|note| note.description().is_some() && note.body().len() > 300)
        .collect();
    ensure!(
        notes.len() >= 3 * OF_EACH_KIND,
        "the memory needs {} notes with a description and a body",
        3 * OF_EACH_KIND
    );
    let vocabulary: Vec<&str> = notes
        .iter()
        .flat_map(|note| note.body().split_whitespace())
        .filter(|word| word.chars().all(char::is_alphabetic))
        .collect();
    let mut holders: BTreeMap<String, usize> = BTreeMap::new();
    for note in &notes {
        words(note.as_str())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(|word| *holders.entry(word.to_owned()).or_default() += 1);
    }
    rng.shuffle(&mut notes);
    let (mut plan, mut real) = (Plan::new(), BTreeSet::new());
    for (number, note) in notes.into_iter().take(3 * OF_EACH_KIND).enumerate() {
        let (description, body) = match number % 3 {
            0 => (
                reworded(note.summary(), 1.0, &vocabulary, rng),
                reworded(note.body(), 0.7, &vocabulary, rng),
            ),
            // Half of the successors say what they replace, and half only cover the same ground later.
            1 => {
                let mention = if number % 2 == 0 {
                    format!("\n\nThis supersedes [[{}]].", note.slug())
                } else {
                    String::new()
                };
                (
                    reworded(note.summary(), 1.0, &vocabulary, rng),
                    reworded(note.body(), 0.3, &vocabulary, rng) + &mention,
                )
            }
            _ => look_alike(note, &holders, rng),
        };
        let mut new = NewNote::new(format!("n{number}-planted"), description);
        (new.body, new.as_of) = (body, Some(Date::constant(2026, 6, 1)));
        let path = RelPath::new(&format!("{}.md", new.slug))?;
        plan.write(&path, None, &new.to_string());
        real.extend((number % 3 < 2).then(|| Pair::from([path, note.path().clone()])));
    }
    Ok((memory.after(&plan), real))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().nth(2).is_some())
}

/// A `share` of the runs of twelve words in another order, with three plain words in ten swapped.
fn reworded(text: &str, share: f64, vocabulary: &[&str], rng: &mut Rng) -> String {
    let words: Vec<&str> = text.split_whitespace().filter(|word| !word.contains('[')).collect();
    let mut runs: Vec<&[&str]> = words.chunks(12).collect();
    rng.shuffle(&mut runs);
    runs.truncate((runs.len() as f64 * share).ceil() as usize);
    let swap = |word| {
        if str::chars(word).all(char::is_alphabetic) && rng.f64() < 0.3 {
            rng.choice(vocabulary).copied().unwrap_or(word)
        } else {
            word
        }
    };
    runs.concat().into_iter().map(swap).collect::<Vec<_>>().join(" ")
}

/// The same wording about another subject: the rarest words of the title, and a third of the other rare ones, are new.
fn look_alike(note: &Note, holders: &BTreeMap<String, usize>, rng: &mut Rng) -> (String, String) {
    let mut subjects: Vec<&str> = words(note.summary()).collect();
    subjects.sort_by_key(|word| holders.get(*word));
    subjects.truncate(3);
    subjects.extend(
        words(note.body()).filter(|word| holders.get(*word) == Some(&1) && rng.f64() < 0.33),
    );
    let new: BTreeMap<&str, String> = subjects
        .into_iter()
        .map(|word| (word, (0..7).map(|_| rng.lowercase()).collect()))
        .collect();
    let swap = |text: &str| {
        let parts = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(|part| {
            let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
            new.get(word).map_or(part.to_owned(), |new| format!("{new}{}", &part[word.len()..]))
        });
        parts.collect::<String>()
    };
    (swap(note.summary()), swap(note.body()))
}

/// Every pair, by the cosine of its stemmed terms.
fn by_tf_idf(memory: &Memory) -> Vec<Pair> {
    let (mut analyzer, mut holders) = (Analyzer::new("en"), BTreeMap::<String, f64>::new());
    let mut vectors: Vec<(&RelPath, BTreeMap<String, f64>)> = Vec::new();
    for note in memory.notes() {
        let mut counts: BTreeMap<String, f64> = BTreeMap::new();
        analyzer
            .terms(&format!("{} {}", note.summary(), note.body()))
            .into_iter()
            .for_each(|term| *counts.entry(term).or_default() += 1.0);
        counts.keys().for_each(|term| *holders.entry(term.clone()).or_default() += 1.0);
        vectors.push((note.path(), counts));
    }
    let notes = vectors.len() as f64;
    for (_, vector) in &mut vectors {
        vector.iter_mut().for_each(|(term, weight)| {
            *weight = (1.0 + weight.ln()) * (notes / holders[term]).ln()
        });
        let length = vector
            .values()
            .map(|weight| weight * weight)
            .sum::<f64>()
            .sqrt()
            .max(f64::MIN_POSITIVE);
        vector.values_mut().for_each(|weight| *weight /= length);
    }
    let mut pairs: Vec<(f64, Pair)> = Vec::new();
    for (at, (path, vector)) in vectors.iter().enumerate() {
        for (other, theirs) in &vectors[..at] {
            let cosine =
                vector.iter().filter_map(|(term, weight)| Some(weight * theirs.get(term)?)).sum();
            pairs.push((cosine, Pair::from([(*path).clone(), (*other).clone()])));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

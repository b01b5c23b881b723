//! How near `index regroup` comes to the groups that a memory's authors chose, beside k-means on TF-IDF.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use floppy_edit::propose_regrouping;
use floppy_index::Tree;
use floppy_model::{Layout, Memory, Note};
use floppy_repo::{Environment, Site};
use floppy_text::Analyzer;

/// k-means depends on its start, so its figure is the mean of this many.
const STARTS: u64 = 20;
const ROUNDS: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Folders of notes that are grouped by subfolders, or by their router's headings; they are only read
    #[arg(required = true)]
    dirs: Vec<PathBuf>,
}

type Vector = BTreeMap<String, f64>;

pub(crate) fn run(options: &Options) -> Result<()> {
    let environment = Environment::from_process()?;
    println!("| Memory | Notes | Authors' groups | floppy's halves | floppy | k-means on TF-IDF |");
    println!("|---|--:|--:|--:|--:|--:|");
    for dir in &options.dirs {
        let memory = Site::folder(&environment, dir)?.load();
        let labelled = labelled(&memory);
        let groups = labelled.values().map(|(_, label)| label).collect::<BTreeSet<_>>().len();
        ensure!(groups > 1, "{} has no subfolders or headings that group its notes", dir.display());
        let name = dir.file_name().unwrap_or_default().to_string_lossy();
        let truth: Vec<&String> = labelled.values().map(|(_, label)| label).collect();
        for hides_names in [false, true] {
            // The numbers keep the order, and say nothing of a topic.
            let texts = labelled.iter().enumerate().map(|(number, (file, (note, _)))| {
                if hides_names {
                    (format!("{number:05}.md"), note.body())
                } else {
                    ((*file).to_owned(), note.as_str())
                }
            });
            let flat = Memory::from_texts(Layout::plain(), texts)?;
            let ours = halves(&flat);
            let halves =
                ours.iter().filter(|half| !half.ends_with(".md")).collect::<BTreeSet<_>>().len();
            let vectors = tf_idf(&flat);
            let starts =
                (0..STARTS).map(|seed| rand_index(&truth, &k_means(&vectors, groups, seed)));
            println!(
                "| {name}{} | {} | {groups} | {halves} | {:.2} | {:.2} |",
                if hides_names { ", bodies alone" } else { "" },
                truth.len(),
                rand_index(&truth, &ours),
                starts.sum::<f64>() / STARTS as f64
            );
        }
    }
    Ok(())
}

/// Each note by its file's name, with the router's heading above its pointer, or else its top folder.
fn labelled(memory: &Memory) -> BTreeMap<&str, (&Note, String)> {
    let tree = Tree::new(memory);
    let mut labelled = BTreeMap::new();
    if let Some(router) = tree.index_of("") {
        for entry in router.entries() {
            let mut headings = router.document().outline().iter();
            let heading = headings.rfind(|heading| heading.section.contains(&entry.line().start));
            let note = entry.target().and_then(|target| memory.note(target.as_str()));
            if let Some((note, heading)) = note.zip(heading) {
                labelled.insert(note.path().file_name(), (note, heading.title.clone()));
            }
        }
        return labelled;
    }
    for note in memory.notes() {
        if let Some((folder, _)) = note.path().as_str().split_once('/') {
            labelled.insert(note.path().file_name(), (note, folder.to_owned()));
        }
    }
    labelled
}

/// Each note's half, in path order. One that stays in the router is a group by itself.
fn halves(flat: &Memory) -> Vec<String> {
    let mut halves = BTreeMap::new();
    for folder in propose_regrouping(flat, None, true) {
        let half = folder.name.split('/').next().unwrap_or_default();
        for note in folder.notes {
            let label = if half == "root" { note.to_string() } else { half.to_owned() };
            halves.insert(note, label);
        }
    }
    halves.into_values().collect()
}

fn tf_idf(flat: &Memory) -> Vec<Vector> {
    let mut analyzer = Analyzer::new("en");
    let mut holders: BTreeMap<String, f64> = BTreeMap::new();
    let mut vectors = Vec::new();
    for note in flat.notes() {
        let mut counts = Vector::new();
        for term in
            analyzer.terms(&format!("{} {}", note.slug().replace(['-', '_'], " "), note.as_str()))
        {
            *counts.entry(term).or_default() += 1.0;
        }
        for term in counts.keys() {
            *holders.entry(term.clone()).or_default() += 1.0;
        }
        vectors.push(counts);
    }
    let notes = vectors.len() as f64;
    for vector in &mut vectors {
        for (term, weight) in vector.iter_mut() {
            *weight = (1.0 + weight.ln()) * (notes / holders[term]).ln();
        }
        normalise(vector);
    }
    vectors
}

fn normalise(vector: &mut Vector) {
    let length = vector.values().map(|weight| weight * weight).sum::<f64>().sqrt();
    for weight in vector.values_mut() {
        *weight /= length.max(f64::MIN_POSITIVE);
    }
}

/// Spherical k-means from `k` random notes. It is told the authors' number of groups, and floppy is not.
fn k_means(vectors: &[Vector], k: usize, seed: u64) -> Vec<usize> {
    let mut centres: Vec<Vector> =
        fastrand::Rng::with_seed(seed).choose_multiple(vectors.iter().cloned(), k);
    let mut clusters = Vec::new();
    for _ in 0..ROUNDS {
        let nearest = |vector: &Vector| {
            let cosine = |centre: &Vector| -> f64 {
                vector.iter().filter_map(|(term, weight)| Some(centre.get(term)? * weight)).sum()
            };
            let cosines = centres.iter().map(cosine).enumerate();
            cosines.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(cluster, _)| cluster)
        };
        let next: Vec<usize> = vectors.iter().map(nearest).collect();
        if next == clusters {
            break;
        }
        clusters = next;
        centres = vec![Vector::new(); k];
        for (vector, cluster) in vectors.iter().zip(&clusters) {
            for (term, weight) in vector {
                *centres[*cluster].entry(term.clone()).or_default() += weight;
            }
        }
        centres.iter_mut().for_each(normalise);
    }
    clusters
}

/// The adjusted Rand index: 1 if two groupings are the same, and about 0 if they agree only by chance.
fn rand_index(first: &[impl Ord], second: &[impl Ord]) -> f64 {
    fn pairs_together<T: Ord>(labels: impl Iterator<Item = T>) -> f64 {
        let mut sizes: BTreeMap<T, f64> = BTreeMap::new();
        for label in labels {
            *sizes.entry(label).or_default() += 1.0;
        }
        sizes.values().map(|size| size * (size - 1.0) / 2.0).sum()
    }
    let in_both = pairs_together(first.iter().zip(second));
    let (in_first, in_second) = (pairs_together(first.iter()), pairs_together(second.iter()));
    let by_chance = in_first * in_second / pairs_together(first.iter().map(|_| ()));
    (in_both - by_chance) / ((in_first + in_second) / 2.0 - by_chance)
}

#[cfg(test)]
mod tests {
    use super::rand_index;

    #[test]
    fn the_index_has_its_textbook_values() {
        assert_eq!(rand_index(&[0, 0, 1, 1], &["b", "b", "a", "a"]), 1.0);
        assert!((rand_index(&[0, 0, 1, 2], &[0, 0, 1, 1]) - 4.0 / 7.0).abs() < 1e-9);
        assert!((rand_index(&[0, 0, 1, 1], &[0, 1, 0, 1]) + 0.5).abs() < 1e-9);
    }
}

//! How many labelled pairs of real notes `consolidate` meets, beside TF-IDF alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use floppy_consolidate::propose;
use floppy_model::{Memory, RelPath};
use floppy_repo::{Environment, Site};
use floppy_text::Analyzer;
use serde::Deserialize;

/// How many comparisons of two notes a reviewer makes.
const BUDGET: usize = 30;
/// How many of the first labelled items count for the precision.
const JUDGED: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder with one folder of notes for each memory; it is only read
    memories: PathBuf,
    /// A TSV file with the columns folder, file_a, file_b and kind
    labels: PathBuf,
}

#[derive(Deserialize)]
struct Row {
    folder: String,
    file_a: RelPath,
    file_b: RelPath,
    kind: Label,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Label {
    Duplicate,
    Superseded,
    /// One note names the other as its successor, so there is nothing to find or to compare.
    Declared,
    Distinct,
}

impl Label {
    fn is_true(self) -> bool {
        matches!(self, Self::Duplicate | Self::Superseded)
    }
}

/// The notes of one proposal, or of one pair.
type Item = Vec<RelPath>;

/// The labelled pairs of one memory.
#[derive(Default)]
struct Labels(BTreeMap<BTreeSet<RelPath>, Label>);

impl Labels {
    fn inside(&self, item: &Item) -> impl Iterator<Item = (&BTreeSet<RelPath>, Label)> {
        let inside = self.0.iter().filter(|(pair, _)| pair.iter().all(|path| item.contains(path)));
        inside.map(|(pair, label)| (pair, *label))
    }

    fn true_pairs(&self) -> usize {
        self.0.values().filter(|label| label.is_true()).count()
    }

    /// The comparisons that an item takes.
    fn cost(&self, item: &Item) -> usize {
        let declared = self.inside(item).filter(|(_, label)| *label == Label::Declared).count();
        item.len().saturating_sub(1 + declared)
    }

    /// The share of the true pairs, of at most [`BUDGET`], that are met within it.
    fn recall(&self, items: &[Item]) -> f64 {
        let mut met = BTreeSet::new();
        let mut spent = 0;
        for item in items {
            spent += self.cost(item);
            if spent > BUDGET {
                break;
            }
            met.extend(self.inside(item).filter(|(_, it)| it.is_true()).map(|(pair, _)| pair));
        }
        met.len().min(BUDGET) as f64 / self.true_pairs().min(BUDGET) as f64
    }

    /// For each of the first items that have a label, whether it holds a true pair.
    fn verdicts(&self, items: &[Item]) -> Vec<bool> {
        let labelled = items.iter().filter(|it| self.cost(it) > 0 && self.inside(it).count() > 0);
        labelled.take(JUDGED).map(|it| self.inside(it).any(|(_, label)| label.is_true())).collect()
    }
}

/// The figures of one ranking.
#[derive(Default)]
struct Score {
    recalls: Vec<f64>,
    verdicts: Vec<bool>,
}

impl Score {
    fn of(labels: &Labels, proposals: &[Item], related: &[Item]) -> Self {
        let recall = labels.recall(&[proposals, related].concat());
        Self { recalls: vec![recall], verdicts: labels.verdicts(proposals) }
    }

    fn add(&mut self, other: Self) {
        self.recalls.extend(other.recalls);
        self.verdicts.extend(other.verdicts);
    }

    fn cells(&self) -> String {
        let recall = self.recalls.iter().sum::<f64>() / self.recalls.len() as f64;
        let right = self.verdicts.iter().filter(|is_true| **is_true).count();
        format!("{recall:.2} | {right} of {}", self.verdicts.len())
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let file = || options.labels.display().to_string();
    let mut table = csv::ReaderBuilder::new();
    table.delimiter(b'\t').quoting(false);
    let mut folders: BTreeMap<String, Labels> = BTreeMap::new();
    for row in table.from_path(&options.labels).with_context(file)?.deserialize() {
        let Row { folder, file_a, file_b, kind } = row.with_context(file)?;
        folders.entry(folder).or_default().0.insert([file_a, file_b].into(), kind);
    }
    folders.retain(|_, labels| labels.true_pairs() > 0);
    ensure!(!folders.is_empty(), "{} labels no pair `duplicate` or `superseded`", file());

    println!("| Memory | True pairs | Recall | Precision | TF-IDF: recall | Precision |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut all_ours = Score::default();
    let mut all_baseline = Score::default();
    for (folder, labels) in &folders {
        let dir = options.memories.join(folder);
        let memory = Site::folder(&Environment::from_process()?, &dir)?.load();
        for path in labels.0.keys().flatten() {
            let is_there = memory.file(path.as_str()).is_some();
            ensure!(is_there, "{} names {path}, which is not in {}", file(), dir.display());
        }
        let pass = propose(&memory, &floppy_consolidate::Options::default());
        let proposals: Vec<Item> = pass.proposals.into_iter().map(|it| it.notes).collect();
        let related: Vec<Item> = pass.related.into_iter().map(|it| it.notes).collect();
        let ours = Score::of(labels, &proposals, &related);
        let baseline = Score::of(labels, &by_tf_idf(&memory), &[]);
        println!(
            "| {folder} | {} | {} | {} |",
            labels.true_pairs(),
            ours.cells(),
            baseline.cells()
        );
        all_ours.add(ours);
        all_baseline.add(baseline);
    }
    println!("| All | | {} | {} |", all_ours.cells(), all_baseline.cells());
    Ok(())
}

/// Every pair, by the cosine of its stemmed terms.
fn by_tf_idf(memory: &Memory) -> Vec<Item> {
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
    let mut pairs: Vec<(f64, Item)> = Vec::new();
    for (at, (path, vector)) in vectors.iter().enumerate() {
        for (other, theirs) in &vectors[..at] {
            let cosine =
                vector.iter().filter_map(|(term, weight)| Some(weight * theirs.get(term)?)).sum();
            pairs.push((cosine, vec![(*path).clone(), (*other).clone()]));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

#[cfg(test)]
mod tests {
    use floppy_testing::path;

    use super::{BUDGET, Item, Label, Labels};

    fn item(names: &str) -> Item {
        names.split(' ').map(path).collect()
    }

    #[test]
    fn a_cluster_costs_one_less_than_its_notes_and_a_declared_pair_nothing() {
        let pairs =
            [("a b", Label::Duplicate), ("c d", Label::Superseded), ("e f", Label::Declared)];
        let labels =
            Labels(pairs.map(|(it, label)| (item(it).into_iter().collect(), label)).into());
        let mut items = vec![item("x y"); BUDGET - 2];
        items.extend([item("e f"), item("a b x"), item("c d")]);
        assert_eq!(labels.recall(&items), 0.5);
        assert_eq!(labels.verdicts(&items), [true, true]);
    }
}

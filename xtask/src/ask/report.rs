//! The results as markdown tables.

use std::collections::BTreeMap;

use super::Outcome;

/// The exact two-sided McNemar test: the chance of a split this uneven among the questions that only one arm got right.
fn mcnemar(first_only: usize, second_only: usize) -> f64 {
    let differing = (first_only + second_only) as f64;
    // In logarithms, since 2 to the power of a long list is no number.
    let log_terms = (0..=first_only.min(second_only)).scan(-differing * 2_f64.ln(), |term, k| {
        Some(std::mem::replace(term, *term + ((differing - k as f64) / (k as f64 + 1.0)).ln()))
    });
    (2.0 * log_terms.map(f64::exp).sum::<f64>()).min(1.0)
}

pub(super) fn render(outcomes: &[Outcome]) -> String {
    let mut text = "| Questions | Number | With the memory | Without | Only with | Only without | p |\n|---|--:|--:|--:|--:|--:|--:|\n".to_owned();
    for (name, only_silent) in [("All", false), ("The repository is silent", true)] {
        let group: Vec<[bool; 2]> = outcomes
            .iter()
            .filter(|outcome| outcome.question.silent || !only_silent)
            .map(|outcome| outcome.correct)
            .collect();
        let [with, without] = [0, 1].map(|arm| {
            let right = group.iter().filter(|correct| correct[arm]).count();
            format!("{right} ({:.0}%)", 100.0 * right as f64 / group.len().max(1) as f64)
        });
        let [gained, lost] = [[true, false], [false, true]]
            .map(|pattern| group.iter().filter(|correct| **correct == pattern).count());
        text += &format!(
            "| {name} | {} | {with} | {without} | {gained} | {lost} | {:.4} |\n",
            group.len(),
            mcnemar(gained, lost)
        );
    }
    let mut cited: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    for (arm, files) in outcomes.iter().flat_map(|outcome| outcome.cited.iter().enumerate()) {
        files.iter().for_each(|file| cited.entry(file).or_default()[arm] += 1);
    }
    text += "\n| Cited file | With the memory | Without |\n|---|--:|--:|\n";
    text.extend(
        cited.iter().map(|(file, [with, without])| format!("| {file} | {with} | {without} |\n")),
    );
    text += "\n| Missed with the memory | Why |\n|---|---|\n";
    let misses =
        outcomes.iter().filter_map(|outcome| Some((&outcome.question.id, outcome.was_written?)));
    text.extend(misses.map(|(id, was_written)| {
        format!(
            "| {id} | {} |\n",
            if was_written { "written and not found" } else { "never written" }
        )
    }));
    text
}

#[test]
fn the_test_is_the_exact_binomial_one() {
    // 2 × (1 + 10) / 2¹⁰, and 2 / 2⁶.
    for ((first, second), expected) in
        [((9, 1), 22.0 / 1024.0), ((0, 6), 2.0 / 64.0), ((0, 0), 1.0), ((900, 900), 1.0)]
    {
        assert!((mcnemar(first, second) - expected).abs() < 1e-9, "{first} against {second}");
    }
}

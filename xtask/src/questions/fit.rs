//! Fits the prompt hook's gate: a weighted logistic regression, and then a threshold for the noise.

use anyhow::{Result, ensure};
use floppy_agent::hook::gate::{Gate, SIGNAL_NAMES};

use super::table::Style;
use super::trial::Prompt;
use crate::regression::{Example, regress};

/// The threshold is set for this much noise, which leaves room for other memories under a limit of 5%.
const NOISE: f64 = 0.04;
const SIGNALS: usize = SIGNAL_NAMES.len();
const SHRINKAGE: f64 = 1.0;

pub(super) fn fit(prompts: &[&Prompt]) -> Result<Gate> {
    let examples: Vec<Example<SIGNALS>> =
        prompts.iter().filter_map(|prompt| example(prompt)).collect();
    let wanted = examples.iter().filter(|example| example.is_wanted).count();
    ensure!(
        0 < wanted && wanted < examples.len(),
        "a fit needs prompts that notes serve, and others"
    );
    let (_, weights) = regress(&examples, SHRINKAGE);
    let mut gate = Gate { bias: 0.0, weights };
    gate.bias = -threshold(&gate, prompts);
    Ok(gate)
}

/// A served prompt whose hits miss the note teaches nothing: neither an open gate nor a shut one helps it.
fn example(prompt: &Prompt) -> Option<Example<SIGNALS>> {
    let (signals, hits) = prompt.lookup.candidates().next()?;
    let is_wanted = prompt.is_served_by(hits);
    let is_unserved = prompt.noise_weight > 0.0;
    if prompt.lookup.results().count() > 1 || !is_wanted && !is_unserved {
        return None;
    }
    // Foreign tasks are many and easy, and the project's own unserved prompts are few and hard.
    let weight = match prompt.question.style {
        Style::Task if prompt.is_foreign => 0.35,
        Style::Task => 1.0,
        Style::Keywords | Style::Detail | Style::Cross => 0.15,
        Style::None => 2.5,
    };
    Some(Example { values: signals.values, is_wanted, weight })
}

/// The lowest margin, in hundredths, that keeps the noise within its limit.
fn threshold(gate: &Gate, prompts: &[&Prompt]) -> f64 {
    let mut margins = Vec::new();
    for prompt in prompts {
        let widest =
            prompt.lookup.candidates().map(|(signals, _)| gate.margin(&signals)).reduce(f64::max);
        margins.extend(widest.map(|margin| (margin, prompt.noise_weight)));
    }
    margins.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut allowed = NOISE * prompts.iter().map(|prompt| prompt.noise_weight).sum::<f64>();
    let mut threshold = 0.0;
    for (margin, weight) in margins {
        threshold = ((margin * 100.0).floor() + 1.0) / 100.0;
        allowed -= weight;
        if allowed < 0.0 {
            break;
        }
    }
    threshold
}

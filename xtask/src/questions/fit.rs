//! Fits the prompt hook's gate: a weighted logistic regression, and then a threshold for the noise.

use anyhow::{Result, ensure};
use floppy_agent::hook::gate::{Gate, SIGNAL_NAMES};

use super::table::Style;
use super::trial::Prompt;

/// The threshold is set for this much noise, which leaves room for other memories under a limit of 5%.
const NOISE: f64 = 0.04;
const SIGNALS: usize = SIGNAL_NAMES.len();
const STEPS: usize = 4000;
const STEP_SIZE: f64 = 0.5;
/// How strongly each weight is drawn to 0, in examples.
const SHRINKAGE: f64 = 1.0;

struct Example {
    values: [f64; SIGNALS],
    is_wanted: bool,
    weight: f64,
}

pub(super) fn fit(prompts: &[&Prompt]) -> Result<Gate> {
    let examples: Vec<Example> = prompts.iter().filter_map(|prompt| example(prompt)).collect();
    let wanted = examples.iter().filter(|example| example.is_wanted).count();
    ensure!(
        0 < wanted && wanted < examples.len(),
        "a fit needs prompts that notes serve, and others"
    );
    let mut gate = Gate { bias: 0.0, weights: regress(&examples) };
    gate.bias = -threshold(&gate, prompts);
    Ok(gate)
}

/// A served prompt whose hits miss the note teaches nothing: neither an open gate nor a shut one helps it.
fn example(prompt: &Prompt) -> Option<Example> {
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

/// Gradient descent, on signals that are scaled to a mean of 0 and a deviation of 1.
fn regress(examples: &[Example]) -> [f64; SIGNALS] {
    let mean_of = |value: &dyn Fn(&Example) -> f64| {
        examples.iter().map(value).sum::<f64>() / examples.len() as f64
    };
    let means: [f64; SIGNALS] = std::array::from_fn(|at| mean_of(&|it| it.values[at]));
    let deviations: [f64; SIGNALS] = std::array::from_fn(|at| {
        mean_of(&|it| (it.values[at] - means[at]).powi(2)).sqrt().max(1e-9)
    });
    let total: f64 = examples.iter().map(|example| example.weight).sum();

    let (mut bias, mut weights) = (0.0, [0.0; SIGNALS]);
    for _ in 0..STEPS {
        let mut bias_slope = 0.0;
        let mut slopes = weights.map(|weight| SHRINKAGE * weight);
        for example in examples {
            let scaled: [f64; SIGNALS] =
                std::array::from_fn(|at| (example.values[at] - means[at]) / deviations[at]);
            let log_odds: f64 = bias + weights.iter().zip(scaled).map(|(a, b)| a * b).sum::<f64>();
            let error =
                example.weight * (1.0 / (1.0 + (-log_odds).exp()) - f64::from(example.is_wanted));
            bias_slope += error;
            for (slope, value) in slopes.iter_mut().zip(scaled) {
                *slope += error * value;
            }
        }
        bias -= STEP_SIZE * bias_slope / total;
        for (weight, slope) in weights.iter_mut().zip(slopes) {
            *weight -= STEP_SIZE * slope / total;
        }
    }
    // Rounded as they are written into the hook, so that the threshold is that of those numbers.
    std::array::from_fn(|at| (weights[at] / deviations[at] * 100.0).round() / 100.0)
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

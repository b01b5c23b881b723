//! A weighted logistic regression, for the few weights that floppy has fitted.

const STEPS: usize = 4000;
const STEP_SIZE: f64 = 0.5;

pub(crate) struct Example<const N: usize> {
    pub(crate) values: [f64; N],
    pub(crate) is_wanted: bool,
    pub(crate) weight: f64,
}

/// The bias and the weights, rounded as they are written into the code.
///
/// It is gradient descent, on values that are scaled to a mean of 0 and a deviation of 1.
/// `shrinkage` is how strongly each scaled weight is drawn to 0, in examples.
pub(crate) fn regress<const N: usize>(examples: &[Example<N>], shrinkage: f64) -> (f64, [f64; N]) {
    let mean_of = |value: &dyn Fn(&Example<N>) -> f64| {
        examples.iter().map(value).sum::<f64>() / examples.len() as f64
    };
    let means: [f64; N] = std::array::from_fn(|at| mean_of(&|it| it.values[at]));
    let deviations: [f64; N] = std::array::from_fn(|at| {
        mean_of(&|it| (it.values[at] - means[at]).powi(2)).sqrt().max(1e-9)
    });
    let scale = |example: &Example<N>| -> [f64; N] {
        std::array::from_fn(|at| (example.values[at] - means[at]) / deviations[at])
    };
    let scaled: Vec<[f64; N]> = examples.iter().map(scale).collect();
    let total: f64 = examples.iter().map(|example| example.weight).sum();

    let (mut bias, mut weights) = (0.0, [0.0; N]);
    for _ in 0..STEPS {
        let mut bias_slope = 0.0;
        let mut slopes = weights.map(|weight| shrinkage * weight);
        for (example, values) in examples.iter().zip(&scaled) {
            let log_odds: f64 = bias + weights.iter().zip(values).map(|(a, b)| a * b).sum::<f64>();
            let error =
                example.weight * (1.0 / (1.0 + (-log_odds).exp()) - f64::from(example.is_wanted));
            bias_slope += error;
            for (slope, value) in slopes.iter_mut().zip(values) {
                *slope += error * value;
            }
        }
        bias -= STEP_SIZE * bias_slope / total;
        for (weight, slope) in weights.iter_mut().zip(slopes) {
            *weight -= STEP_SIZE * slope / total;
        }
    }
    let rounded = |value: f64| (value * 100.0).round() / 100.0;
    let weights: [f64; N] = std::array::from_fn(|at| rounded(weights[at] / deviations[at]));
    let shift: f64 = weights.iter().zip(means).map(|(weight, mean)| weight * mean).sum();
    (rounded(bias - shift), weights)
}

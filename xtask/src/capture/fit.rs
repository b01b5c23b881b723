//! Fits the weights that tell which sentence states a fact.

use floppy_agent::moments::{Remark, SIGN_NAMES, Weights};

use super::session::{Label, Session};
use crate::regression::{Example, regress};

const SHRINKAGE: f64 = 20.0;
/// The other sentences of a labelled turn may state the fact too, so they count for less as counter-examples.
const NEIGHBOUR_WEIGHT: f64 = 0.5;
/// A moment counts once however often it is restated. This is about the usual number of its lines.
const MOMENT_WEIGHT: f64 = 2.5;

/// A label without a quote does not say which sentence is meant. A first fit, without those, decides that.
pub(super) fn fit(sessions: &[&Session]) -> Weights {
    let first = fit_once(sessions, None);
    fit_once(sessions, Some(&first))
}

fn fit_once(sessions: &[&Session], earlier: Option<&Weights>) -> Weights {
    let mut all = Vec::new();
    for session in sessions {
        for remark in &session.remarks {
            all.extend(examples(session, remark, earlier));
        }
    }
    let (bias, each) = regress(&all, SHRINKAGE);
    Weights { bias, each }
}

fn examples(
    session: &Session,
    remark: &Remark,
    earlier: Option<&Weights>,
) -> Vec<Example<{ SIGN_NAMES.len() }>> {
    let labels: Vec<&Label> = session.labels.iter().filter(|it| it.line == remark.line).collect();
    let is_quoted =
        |text: &str| labels.iter().any(|it| !it.quote.is_empty() && text.contains(&it.quote));
    let mut wanted: Vec<bool> = remark.statements.iter().map(|it| is_quoted(&it.text)).collect();
    if !labels.is_empty() && !wanted.contains(&true) {
        let Some(weights) = earlier else { return Vec::new() };
        let likelihood = |at: &usize| weights.likelihood(&remark.statements[*at].signs);
        let best = (0..wanted.len()).max_by(|a, b| likelihood(a).total_cmp(&likelihood(b)));
        wanted[best.unwrap_or(0)] = true;
    }
    let lines_of =
        |label: &&Label| session.labels.iter().filter(|it| it.moment == label.moment).count();
    let fewest_lines = labels.iter().map(lines_of).min();
    let mut examples = Vec::new();
    for (statement, is_wanted) in remark.statements.iter().zip(wanted) {
        let weight = match fewest_lines {
            Some(lines) if is_wanted => MOMENT_WEIGHT / lines as f64,
            Some(_) => NEIGHBOUR_WEIGHT,
            None => 1.0,
        };
        examples.push(Example { values: statement.signs, is_wanted, weight });
    }
    examples
}

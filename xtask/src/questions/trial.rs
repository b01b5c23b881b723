//! Puts every question to one memory.

use anyhow::Result;
use floppy_agent::hook::gate::{Gate, Lookup, Signals};
use floppy_search::{Hit, Query};

use super::table::{Question, Style};
use crate::baseline::Baseline;
use crate::scratch::{DEPTH, Scratch};

/// In a folder's noise, the tasks of all other folders together count as this many prompts.
const FOREIGN_TASKS: f64 = 24.0;

/// What one memory gave.
pub(super) struct Trial<'a> {
    pub(super) folder: &'a str,
    /// For each question that a note serves, the place of the first such hit.
    pub(super) places: Vec<Option<usize>>,
    pub(super) baseline_places: Vec<Option<usize>>,
    pub(super) prompts: Vec<Prompt<'a>>,
}

/// One question, as the prompt hook takes it.
pub(super) struct Prompt<'a> {
    pub(super) question: &'a Question,
    pub(super) is_foreign: bool,
    /// What it counts for in the noise. It is 0 if a note serves it.
    pub(super) noise_weight: f64,
    pub(super) lookup: Lookup,
}

impl Prompt<'_> {
    pub(super) fn is_own_task(&self) -> bool {
        !self.is_foreign && self.question.style == Style::Task
    }

    pub(super) fn is_served_by(&self, hits: &[Hit]) -> bool {
        !self.is_foreign
            && hits.iter().any(|hit| self.question.is_served_by(&hit.location.to_string()))
    }
}

impl<'a> Trial<'a> {
    /// A question is left out if `files` has none of the notes that serve it.
    pub(super) fn run(
        folder: &'a str,
        files: &[(String, String)],
        questions: &'a [Question],
        model: Option<&str>,
        deep: bool,
    ) -> Result<Self> {
        let scratch = Scratch::of(files, model)?;
        let baseline = Baseline::of(files.iter().map(|(_, text)| text.as_str()))?;
        let mut searcher = scratch.session.searcher(scratch.session.workspace()?);
        let is_foreign_task = |it: &&Question| it.folder != folder && it.style == Style::Task;
        let foreign_weight =
            FOREIGN_TASKS / questions.iter().filter(is_foreign_task).count() as f64;

        let mut trial =
            Self { folder, places: Vec::new(), baseline_places: Vec::new(), prompts: Vec::new() };
        for question in questions {
            let is_foreign = question.folder != folder;
            let noise_weight = match question.style {
                Style::Task if is_foreign => foreign_weight,
                _ if is_foreign => continue,
                Style::None => 1.0,
                _ if !files.iter().any(|(path, _)| question.is_served_by(path)) => continue,
                _ => {
                    let hits = scratch.search(&question.text, deep)?;
                    trial.places.push(hits.iter().position(|path| question.is_served_by(path)));
                    let hits = baseline.search(&question.text, DEPTH)?;
                    let is_right = |number: &usize| question.is_served_by(&files[*number].0);
                    trial.baseline_places.push(hits.iter().position(is_right));
                    0.0
                }
            };
            let mut query = Query::of_words(&question.text);
            query.filter.notes_only = true;
            let lookup = Lookup::of(&mut searcher, &query)?;
            trial.prompts.push(Prompt { question, is_foreign, noise_weight, lookup });
        }
        Ok(trial)
    }

    pub(super) fn judge(&self, gate_for: &dyn Fn(&Signals) -> Gate, tally: &mut Tally) {
        for prompt in &self.prompts {
            let hits = prompt.lookup.passing(gate_for);
            tally.unserved += prompt.noise_weight;
            tally.noisy += if hits.is_empty() { 0.0 } else { prompt.noise_weight };
            if prompt.is_own_task() {
                tally.tasks += 1;
                tally.answered += usize::from(!hits.is_empty());
                tally.served += usize::from(prompt.is_served_by(hits));
            }
        }
    }
}

/// What a gate let through.
#[derive(Debug, Default)]
pub(super) struct Tally {
    tasks: usize,
    answered: usize,
    served: usize,
    unserved: f64,
    noisy: f64,
}

impl Tally {
    /// As cells of a table: a right note, only wrong ones, and the noise.
    pub(super) fn cells(&self) -> String {
        let of_tasks = |part: usize| 100.0 * part as f64 / self.tasks as f64;
        format!(
            "{:.1}% | {:.1}% | {:.1}%",
            of_tasks(self.served),
            of_tasks(self.answered - self.served),
            100.0 * self.noisy / self.unserved
        )
    }
}

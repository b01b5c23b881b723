//! Search and the prompt hook on real memories. `docs/evaluation.md` has the table's format and the method.

mod fit;
mod table;
mod trial;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use floppy_agent::hook::gate::{Gate, SIGNAL_NAMES};
use trial::{Prompt, Tally, Trial};

use crate::scratch::mean_reciprocal_rank;

/// How many small memories `--notes` draws from each folder.
const DRAWS: u64 = 8;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A table with tabs, and the columns folder, style, question and files
    table: PathBuf,
    /// Where the table's folders are; they are only read
    folders: PathBuf,
    /// Use this model, by name or folder; it is fetched if need be
    #[arg(long, value_name = "MODEL", num_args = 0..=1, default_missing_value = "english")]
    model: Option<String>,
    /// Search with the reranker
    #[arg(long, requires = "model")]
    deep: bool,
    /// Fit the hook's gate anew, and try it on each folder after a fit to the others
    #[arg(long)]
    fit: bool,
    /// Measure small memories, each of this many files drawn from a folder
    #[arg(long, value_name = "N", conflicts_with = "fit")]
    notes: Option<usize>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let questions = table::read(&options.table)?;
    let folders: BTreeSet<&str> = questions.iter().map(|it| it.folder.as_str()).collect();
    let mut trials = Vec::new();
    for folder in &folders {
        let files = table::files(&options.folders.join(folder))?;
        for question in questions.iter().filter(|it| it.folder == *folder) {
            let is_served = files.iter().any(|(path, _)| question.is_served_by(path));
            let is_right = is_served != (question.style == table::Style::None);
            ensure!(
                is_right,
                "the files of \"{}\" do not fit its style or {folder}",
                question.text
            );
        }
        for files in memories(files, options.notes) {
            let model = options.model.as_deref();
            trials.push(Trial::run(folder, &files, &questions, model, options.deep)?);
        }
    }

    println!("| Folder | Questions | FTS5, MRR | floppy, MRR | Hook: right | Only wrong | Noise |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for folder in &folders {
        print_row(
            folder,
            &trials.iter().filter(|trial| trial.folder == *folder).collect::<Vec<_>>(),
        );
    }
    print_row("All", &trials.iter().collect::<Vec<_>>());
    if options.fit {
        print_fit(&trials)?;
    }
    Ok(())
}

/// The whole folder, or small memories drawn from it.
fn memories(files: Vec<(String, String)>, size: Option<usize>) -> Vec<Vec<(String, String)>> {
    let Some(size) = size else { return vec![files] };
    let draw = |seed| fastrand::Rng::with_seed(seed).choose_multiple(files.iter().cloned(), size);
    (0..DRAWS).map(draw).collect()
}

fn print_row(name: &str, trials: &[&Trial]) {
    let (mut places, mut baseline, mut tally) = (Vec::new(), Vec::new(), Tally::default());
    for trial in trials {
        places.extend(&trial.places);
        baseline.extend(&trial.baseline_places);
        trial.judge(&Gate::fitted, &mut tally);
    }
    println!(
        "| {name} | {} | {:.3} | {:.3} | {} |",
        places.len(),
        mean_reciprocal_rank(&baseline),
        mean_reciprocal_rank(&places),
        tally.cells()
    );
}

fn print_fit(trials: &[Trial]) -> Result<()> {
    println!(
        "\n| Fitted to | Tried on | Hook: right | Only wrong | Noise |\n|---|---|--:|--:|--:|"
    );
    let mut held_out = Tally::default();
    for trial in trials {
        let others = trials.iter().filter(|other| other.folder != trial.folder);
        let mut prompts: Vec<&Prompt> = others.flat_map(|other| &other.prompts).collect();
        prompts.retain(|prompt| prompt.question.folder != trial.folder);
        let gate = fit::fit(&prompts)?;
        let mut own = Tally::default();
        trial.judge(&|_| gate, &mut own);
        trial.judge(&|_| gate, &mut held_out);
        println!("| The others | {} | {} |", trial.folder, own.cells());
    }
    println!("| The others | Each in turn | {} |", held_out.cells());

    let gate = fit::fit(&trials.iter().flat_map(|trial| &trial.prompts).collect::<Vec<_>>())?;
    let mut all = Tally::default();
    for trial in trials {
        trial.judge(&|_| gate, &mut all);
    }
    println!("| All | All | {} |\n\n{}\n{gate:?}", all.cells(), SIGNAL_NAMES.join(", "));
    Ok(())
}

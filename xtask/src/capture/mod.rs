//! Measures `capture`'s digest and the prompt hook's nudge on transcripts with labelled moments.

mod fit;
mod session;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use floppy_agent::capture::{CHARS_FOR_EACH, USUAL_LIMIT};
use floppy_agent::moments::{Moment, Picker, Pool, SIGN_NAMES, Weights, shorten_together};
use floppy_agent::transcript::{Role, Turn};
use floppy_model::{clip, one_line};
use floppy_testing::Sandbox;
use serde_json::json;
use session::Session;

const PLACES: usize = USUAL_LIMIT.get();

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A table with the columns file, line, moment and quote; the transcripts lie beside it
    labels: PathBuf,
    /// Also fit the weights: on all transcripts, and for each on the others
    #[arg(long)]
    fit: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let sessions = Session::load_all(&options.labels)?;
    println!("| Transcript | Moments | The longest turns | floppy | Fitted on the others |");
    println!("|---|--:|--:|--:|--:|");
    let mut totals = [0; 4];
    for session in &sessions {
        let others: Vec<&Session> = sessions.iter().filter(|it| it.name != session.name).collect();
        let held_out = if options.fit { offered(session, &fit::fit(&others)) } else { 0 };
        let counts =
            [session.moments(), longest(session), offered(session, &Weights::FITTED), held_out];
        print_row(&session.name, counts, options.fit);
        totals = std::array::from_fn(|at| totals[at] + counts[at]);
    }
    print_row("All", totals, options.fit);
    if options.fit {
        let weights = fit::fit(&Vec::from_iter(&sessions));
        println!("\nbias: {}", weights.bias);
        for (name, weight) in SIGN_NAMES.iter().zip(weights.each) {
            println!("{weight:?}, // {name}");
        }
    }
    print_nudges(&sessions)
}

fn print_row(name: &str, [moments, longest, floppy, held_out]: [usize; 4], has_fit: bool) {
    let held_out = if has_fit { held_out.to_string() } else { "-".to_owned() };
    println!("| {name} | {moments} | {longest} | {floppy} | {held_out} |");
}

/// How many moments a digest with these weights has, for an empty memory.
fn offered(session: &Session, weights: &Weights) -> usize {
    let mut pool = Pool::new(PLACES);
    pool.extend(session.remarks.iter().map(|remark| Moment::of(remark, weights)));
    let mut moments: Vec<Moment> =
        Picker::new(pool, "en").take(PLACES).map(|(moment, _)| moment).collect();
    shorten_together(&mut Vec::from_iter(&mut moments), PLACES * CHARS_FOR_EACH);
    session.covered(moments.iter().map(|moment| (moment.line, moment.text())))
}

/// The same for the starts of the longest turns, in as many characters.
fn longest(session: &Session) -> usize {
    let mut turns: Vec<&Turn> = session.turns.iter().collect();
    turns.sort_by_key(|turn| std::cmp::Reverse(turn.text.len()));
    let start = |turn: &Turn| clip(&one_line(&turn.text), CHARS_FOR_EACH).into_owned();
    session.covered(turns.into_iter().take(PLACES).map(|turn| (turn.line, start(turn))))
}

/// Sends each of the person's turns to the real hook, in their order.
fn print_nudges(sessions: &[Session]) -> Result<()> {
    let sandbox = Sandbox::new(crate::release_binary()?);
    sandbox.write("notes/MEMORY.md", "# Memory\n");
    println!(
        "\n| Transcript | Prompts | Labelled | Nudged | Nudged and labelled |\n|---|--:|--:|--:|--:|"
    );
    let mut totals = [0; 4];
    for session in sessions {
        let labelled: BTreeSet<usize> = session.labels.iter().map(|label| label.line).collect();
        let mut counts = [0; 4];
        for turn in session.turns.iter().filter(|turn| turn.role == Role::User) {
            let event = json!({"hook_event_name": "UserPromptSubmit", "session_id": session.name, "prompt": turn.text});
            // The memory is empty, so the hook has nothing else to say.
            let is_nudged =
                !sandbox.pipe(&["hook", "--dir", "notes"], &event.to_string()).out.is_empty();
            let is_labelled = labelled.contains(&turn.line);
            let signs = [true, is_labelled, is_nudged, is_nudged && is_labelled];
            counts = std::array::from_fn(|at| counts[at] + usize::from(signs[at]));
        }
        print_row(&session.name, counts, true);
        totals = std::array::from_fn(|at| totals[at] + counts[at]);
    }
    print_row("All", totals, true);
    Ok(())
}

//! Times whole processes as a ratio to `grep -rc`, which carries over between machines.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use floppy_benches::Corpus;
use floppy_testing::{Run, Sandbox};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The sizes of memory to try
    #[arg(long, value_delimiter = ',', default_value = "150,10000")]
    notes: Vec<usize>,
    /// Only these kinds of work
    work: Vec<String>,
}

struct Work {
    name: &'static str,
    /// Runs it for the nth time.
    run: fn(&Sandbox, &Corpus, usize) -> Run,
    /// What it must print, so that doing nothing cannot pass.
    proof: &'static str,
    rounds: usize,
    /// The most times `grep` that it may take, by the number of notes.
    targets: &'static [(usize, f64)],
}

const WORK: &[Work] = &[
    Work {
        name: "lint",
        run: |at, _, _| at.run(&["lint"]),
        proof: "no problems",
        rounds: 9,
        targets: &[(150, 5.0), (10_000, 3.0)],
    },
    Work {
        name: "start",
        run: |at, _, _| at.run(&["start"]),
        proof: "All is well",
        rounds: 9,
        targets: &[(150, 5.0)],
    },
    Work {
        name: "first search",
        run: search,
        proof: "note-0",
        rounds: 1,
        targets: &[(10_000, 40.0)],
    },
    Work {
        name: "search",
        run: search,
        proof: "note-0",
        rounds: 9,
        targets: &[(150, 5.0), (10_000, 0.6)],
    },
    Work { name: "hook", run: hook, proof: "note-0", rounds: 9, targets: &[(150, 5.0)] },
    Work { name: "add", run: add, proof: "created", rounds: 9, targets: &[(10_000, 4.0)] },
    Work {
        name: "consolidate",
        run: |at, _, _| at.run(&["consolidate"]),
        proof: "note-2",
        rounds: 3,
        targets: &[(10_000, 25.0)],
    },
];

fn add(sandbox: &Sandbox, corpus: &Corpus, round: usize) -> Run {
    let rng = &mut fastrand::Rng::with_seed(u64::MAX - round as u64);
    sandbox.run(&[
        "add",
        &format!("new-{round}"),
        "-d",
        &corpus.prose(rng, 10),
        "--body",
        &corpus.prose(rng, 40),
        "--half",
        "half-0",
    ])
}

fn hook(sandbox: &Sandbox, corpus: &Corpus, round: usize) -> Run {
    let event = serde_json::json!({"hook_event_name": "UserPromptSubmit", "session_id": round.to_string(), "prompt": corpus.query()});
    sandbox.pipe(&["hook"], &event.to_string())
}

fn search(sandbox: &Sandbox, corpus: &Corpus, _: usize) -> Run {
    sandbox.run(&["search", &corpus.query()])
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (binary, corpus) = (crate::release_binary()?, Corpus::new());
    let mut missed = 0;
    println!("| Work | Notes | Time | grep | Ratio | Target |\n|---|--:|--:|--:|--:|--:|");
    for &notes in &options.notes {
        let sandbox = Sandbox::new(&binary);
        fill(&sandbox, &corpus, notes)?;
        for work in WORK.iter().filter(|work| {
            options.work.is_empty() || options.work.iter().any(|name| work.name.ends_with(name))
        }) {
            let (time, grep) = measure(&sandbox, &corpus, work)?;
            let target =
                work.targets.iter().find(|(size, _)| *size == notes).map(|(_, ratio)| *ratio);
            missed += usize::from(target.is_some_and(|target| time / grep > target));
            let target = target.map(|ratio| format!("{ratio}×")).unwrap_or_default();
            println!(
                "| {} | {notes} | {time:.1} ms | {grep:.1} ms | {:.2}× | {target} |",
                work.name,
                time / grep
            );
        }
    }
    ensure!(missed == 0, "{missed} of the targets were missed");
    Ok(())
}

fn fill(sandbox: &Sandbox, corpus: &Corpus, notes: usize) -> Result<()> {
    sandbox
        .write(".floppy/config", "note_stale_days=99999\n")
        .write("docs/statuses/NOW.md", "All is well.\n");
    for (path, text) in corpus.files(notes) {
        sandbox.write(format!(".agent-memory/{path}"), text);
    }
    for (path, code) in (5..notes).step_by(10).map(|note| corpus.code(note)) {
        sandbox.write(path, code);
    }
    sandbox.commit("Notes");
    lengthen_history(sandbox)?;
    // Caches distrust files that were written a moment ago.
    std::thread::sleep(Duration::from_secs(3));
    Ok(())
}

/// Adds commits that each change one file, up to 2,000 in all.
fn lengthen_history(sandbox: &Sandbox) -> Result<()> {
    let commit = |number: usize| {
        let (from, text) =
            (if number == 1 { "from refs/heads/main^0\n" } else { "" }, number.to_string());
        let header = format!(
            "commit refs/heads/main\ncommitter Bench <bench@example.com> {} +0000\ndata 4\nWork\n",
            1_800_000_000 + number
        );
        format!("{header}{from}M 100644 inline counter\ndata {}\n{text}\n", text.len())
    };
    let stream = sandbox.top.join("commits");
    std::fs::write(&stream, (1..2000).map(commit).collect::<String>())?;
    let imported = sandbox
        .command("git", &["fast-import", "--quiet"])
        .stdin(std::fs::File::open(stream)?)
        .status()?;
    ensure!(imported.success(), "git fast-import failed");
    sandbox.git(&["reset", "--quiet", "--hard"]);
    Ok(())
}

/// The median milliseconds of the work and of `grep`, run in turn.
fn measure(sandbox: &Sandbox, corpus: &Corpus, work: &Work) -> Result<(f64, f64)> {
    let milliseconds = |since: Instant| since.elapsed().as_secs_f64() * 1000.0;
    let (mut times, mut greps) = (Vec::new(), Vec::new());
    for round in 0..work.rounds {
        let begun = Instant::now();
        sandbox.command("grep", &["-rc", "qqq", ".agent-memory"]).output()?;
        greps.push(milliseconds(begun));
        let begun = Instant::now();
        let run = (work.run)(sandbox, corpus, round);
        times.push(milliseconds(begun));
        ensure!(
            run.code == 0 && run.out.contains(work.proof),
            "{} did not do its work: {run:?}",
            work.name
        );
    }
    Ok((median(times), median(greps)))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

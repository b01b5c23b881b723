//! Times whole processes as a ratio to `grep -rc`, which carries over between machines.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use floppy_benches::Corpus;
use floppy_repo::Environment;
use floppy_testing::Sandbox;
use wait4::Wait4;

use crate::scratch::Scratch;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The sizes of memory to try
    #[arg(long, value_delimiter = ',', default_value = "150,10000")]
    notes: Vec<usize>,
    /// Also time this iwe binary
    #[arg(long, value_name = "FILE")]
    iwe: Option<PathBuf>,
    /// Install the English model first; it is fetched if need be, and no target applies
    #[arg(long)]
    model: bool,
    /// Time the libraries with criterion instead, without the disk
    #[arg(long, conflicts_with_all = ["notes", "iwe", "model"])]
    micro: bool,
    /// Only these kinds of work
    work: Vec<String>,
}

struct Work {
    name: &'static str,
    /// Its arguments. `QUERY` and `PROSE` stand for words of the corpus, and `ROUND` for a number.
    arguments: &'static [&'static str],
    /// What it reads, with the same stand-ins. `CITED` is a file that a note cites.
    input: &'static str,
    /// What it must print, so that doing nothing cannot pass.
    proof: &'static str,
    rounds: usize,
    /// The most times `grep` that it may take, by the number of notes.
    targets: &'static [(usize, f64)],
}

const fn work(
    name: &'static str,
    arguments: &'static [&'static str],
    proof: &'static str,
    rounds: usize,
    targets: &'static [(usize, f64)],
) -> Work {
    Work { name, arguments, input: "", proof, rounds, targets }
}

impl Work {
    const fn given(self, input: &'static str) -> Self {
        Self { input, ..self }
    }
}

const PROMPT_EVENT: &str =
    r#"{"hook_event_name":"UserPromptSubmit","session_id":"ROUND","prompt":"QUERY"}"#;
const TOOL_EVENT: &str = concat!(
    r#"{"hook_event_name":"PostToolUse","session_id":"tool-ROUND","#,
    r#""tool_name":"Read","tool_input":{"file_path":"CITED"}}"#
);
const WORK: &[Work] = &[
    work("lint", &["lint"], "no problems", 9, &[(150, 2.5), (10_000, 2.2)]),
    work("start", &["start"], "All is well", 9, &[(150, 3.5), (10_000, 2.2)]),
    work("first search", &["search", "QUERY"], "note-0", 1, &[(10_000, 15.0)]),
    work("search", &["search", "QUERY"], "note-0", 9, &[(150, 3.5), (10_000, 0.5)]),
    work("deep search", &["search", "--deep", "QUERY"], "note-0", 9, &[]),
    work("show", &["show", "note-7"], "note-7", 9, &[(10_000, 0.6)]),
    work("prompt hook", &["hook"], "note-0", 9, &[(150, 3.5)]).given(PROMPT_EVENT),
    work("tool hook", &["hook"], "note-5", 9, &[(10_000, 0.6)]).given(TOOL_EVENT),
    work(
        "add",
        &["add", "new-ROUND", "-d", "PROSE", "--body", "PROSE", "--half", "half-0"],
        "created",
        9,
        &[(10_000, 1.5)],
    ),
    work("check", &["check", ".agent-memory"], "can be committed", 3, &[(10_000, 3.0)]),
    work("consolidate", &["consolidate"], "note-2", 3, &[(10_000, 14.0)]),
    work("iwe stats", &["stats"], "", 1, &[]),
    work("iwe search", &["find", "--lexical", "QUERY"], "note-", 1, &[]),
];

pub(crate) fn run(options: &Options) -> Result<()> {
    if options.micro {
        return run_criterion(&options.work);
    }
    let binary = crate::release_binary()?;
    let corpus = Corpus::new();
    let mut missed = 0;
    println!(
        "| Work | Notes | Time | Peak memory | grep | Ratio | Target |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for &notes in &options.notes {
        // A hook that gave up on a large memory would print nothing, and its time would mean nothing.
        let mut sandbox = Sandbox::new(&binary).with("FLOPPY_HOOK_SECONDS", "60");
        // Linux counts a parent's peak as its child's, so the corpus goes with a thread, and the peak is reset.
        std::thread::scope(|scope| scope.spawn(|| fill(&sandbox, &corpus, notes)).join())
            .expect("no panic")?;
        if options.model {
            sandbox = with_model(&sandbox, &binary, notes)?;
        }
        fs::write("/proc/self/clear_refs", "5").ok();
        let is_wanted = |work: &&Work| {
            let is_named = options.work.iter().any(|name| work.name.ends_with(name));
            (is_named || options.work.is_empty()) && (options.model || work.name != "deep search")
        };
        for work in WORK.iter().filter(is_wanted) {
            let (program, at) = match (work.name.starts_with("iwe"), &options.iwe) {
                (true, Some(iwe)) => (std::path::absolute(iwe)?, sandbox.at(".agent-memory")),
                (true, None) => continue,
                (false, _) => (binary.clone(), sandbox.clone()),
            };
            let (mut times, mut greps, mut peak) = (Vec::new(), Vec::new(), 0);
            for round in 0..work.rounds {
                greps.push(
                    time(&sandbox, Path::new("grep"), &["-rc", "qqq", ".agent-memory"], "")?
                        .milliseconds,
                );
                let rng = &mut fastrand::Rng::with_seed(u64::MAX - round as u64);
                let mut filled = |text: &str| {
                    text.replace("QUERY", &corpus.query())
                        .replace("CITED", &corpus.code(5).0)
                        .replace("ROUND", &round.to_string())
                        .replace("PROSE", &corpus.prose(rng, 20))
                };
                let arguments: Vec<String> =
                    work.arguments.iter().map(|word| filled(word)).collect();
                let timed = time(
                    &at,
                    &program,
                    &arguments.iter().map(String::as_str).collect::<Vec<_>>(),
                    &filled(work.input),
                )?;
                ensure!(
                    timed.succeeded && timed.output.contains(work.proof),
                    "{} did not do its work: {}",
                    work.name,
                    timed.output
                );
                times.push(timed.milliseconds);
                peak = peak.max(timed.peak_bytes >> 20);
            }
            let (time, grep) = (median(times), median(greps));
            let target = work.targets.iter().find(|(size, _)| *size == notes && !options.model);
            let target = target.map(|(_, ratio)| *ratio);
            missed += usize::from(target.is_some_and(|target| time / grep > target));
            let target = target.map(|ratio| format!("{ratio}×")).unwrap_or_default();
            println!(
                "| {} | {notes} | {time:.0} ms | {peak} MB | {grep:.0} ms | {:.2}× | {target} |",
                work.name,
                time / grep
            );
        }
    }
    ensure!(missed == 0, "{missed} of the targets were missed");
    Ok(())
}

/// Installs the model from the caller's own cache, and prints what embedding every note costs.
fn with_model(sandbox: &Sandbox, binary: &Path, notes: usize) -> Result<Sandbox> {
    // This fetches it, which the sandbox has no certificates or proxy for.
    Scratch::of(&[("a.md".to_owned(), "A fact.".to_owned())], Some("english"))?;
    let cache = Environment::from_process()?.model_cache;
    let sandbox = sandbox.with("HF_HUB_CACHE", &cache.to_string_lossy());
    let Timed { milliseconds, peak_bytes, succeeded, output } =
        time(&sandbox, binary, &["model", "install"], "")?;
    ensure!(succeeded, "the model was not installed: {output}");
    println!("| model install | {notes} | {milliseconds:.0} ms | {} MB | | | |", peak_bytes >> 20);
    Ok(sandbox)
}

/// The groups in `benches/benches/core.rs`.
const MICRO_WORK: [&str; 6] = ["parse", "index", "heat", "lint", "search", "consolidate"];

fn run_criterion(work: &[String]) -> Result<()> {
    // criterion is content with a filter that matches nothing.
    for name in work {
        let known = MICRO_WORK.join(", ");
        ensure!(MICRO_WORK.contains(&name.as_str()), "`{name}` is none of {known}");
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["bench", "--package", "floppy-benches", "--bench", "core"]);
    if !work.is_empty() {
        cargo.arg("--").arg(format!("^({})/", work.join("|")));
    }
    ensure!(cargo.current_dir(crate::workspace()).status()?.success(), "a benchmark failed");
    Ok(())
}

struct Timed {
    milliseconds: f64,
    peak_bytes: u64,
    succeeded: bool,
    output: String,
}

fn time(sandbox: &Sandbox, program: &Path, arguments: &[&str], input: &str) -> Result<Timed> {
    let [from, to] = ["input", "output"].map(|name| sandbox.top.join(name));
    fs::write(&from, input)?;
    let mut command = sandbox.command(program, arguments);
    command.stdin(File::open(from)?).stdout(File::create(&to)?);
    let begun = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let milliseconds = begun.elapsed().as_secs_f64() * 1000.0;
    Ok(Timed {
        milliseconds,
        peak_bytes: ended.rusage.maxrss,
        succeeded: ended.status.success(),
        output: fs::read_to_string(to)?,
    })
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

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

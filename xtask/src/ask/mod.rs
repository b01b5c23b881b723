//! Does the memory help? Asks the same questions in a clone with it and in one without.

mod arms;
mod report;

use std::collections::BTreeSet;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use arms::{Arm, Arms};
use floppy_model::{Memory, fingerprint};
use floppy_repo::{Environment, Site};
use floppy_search::{Query, Searcher};
use serde::{Deserialize, Serialize};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A TOML file of `[[question]]` tables: id, question, gold, and optionally silent and note
    questions: PathBuf,
    /// The repository, which is only read
    #[arg(long, default_value = ".")]
    repo: PathBuf,
    /// A shell command that runs in a clone, reads a question and prints its answer
    #[arg(long)]
    answer: String,
    /// A shell command that reads {"question","gold","answer"} and ends with CORRECT or INCORRECT
    #[arg(long)]
    judge: String,
    /// Where each result is added as it comes; a second run goes on from there
    #[arg(long, default_value = "ask.jsonl")]
    results: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Questions {
    question: Vec<Question>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    id: String,
    question: String,
    gold: String,
    /// Whether the repository itself does not hold the answer.
    #[serde(default)]
    silent: bool,
    /// The note that holds it, if that is known.
    note: Option<String>,
}

/// One line of the results. Its key changes with everything that the output depends on.
#[derive(Serialize, Deserialize)]
struct Record {
    key: String,
    id: String,
    step: String,
    output: String,
}

/// One question's fate in each arm: with the memory, then without.
struct Outcome<'a> {
    question: &'a Question,
    correct: [bool; 2],
    cited: [BTreeSet<String>; 2],
    /// For a miss with the memory, whether a note had the answer.
    was_written: Option<bool>,
}

struct Results {
    file: fs::File,
    records: Vec<Record>,
}

impl Results {
    fn open(path: &Path) -> Result<Self> {
        let mut file = fs::File::options()
            .append(true)
            .create(true)
            .open(path)
            .with_context(|| format!("cannot open {}", path.display()))?;
        let text = fs::read_to_string(path)?;
        // A run that was killed may have left half a line.
        if !text.is_empty() && !text.ends_with('\n') {
            writeln!(file)?;
        }
        Ok(Self {
            file,
            records: text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(),
        })
    }

    fn once(
        &mut self,
        id: &str,
        step: &str,
        inputs: &[&str],
        work: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        let key = fingerprint([&[id, step], inputs].concat().join("\0").as_bytes());
        if let Some(known) = self.records.iter().find(|record| record.key == key) {
            return Ok(known.output.clone());
        }
        let output = work().with_context(|| {
            format!("question `{id}`, {step}; run this again to go on from here")
        })?;
        let record =
            self.records.push_mut(Record { key, id: id.to_owned(), step: step.to_owned(), output });
        writeln!(self.file, "{}", serde_json::to_string(record)?)?;
        Ok(record.output.clone())
    }
}

pub(crate) fn run(options: &Options, environment: &Environment) -> Result<String> {
    let text = floppy_repo::read_text(&options.questions)?
        .with_context(|| format!("there is no file {}", options.questions.display()))?;
    let questions = toml::from_str::<Questions>(text.as_str())
        .with_context(|| options.questions.display().to_string())?
        .question;
    let ids: BTreeSet<&str> = questions.iter().map(|question| question.id.as_str()).collect();
    ensure!(!ids.is_empty() && ids.len() == questions.len(), "give each question an id of its own");
    let site = Site::find(&environment.in_dir(&options.repo)?)?;
    let (arms, mut results) = (Arms::new(&site)?, Results::open(&options.results)?);
    let mut trials: Vec<(usize, Arm)> =
        (0..questions.len()).flat_map(|at| Arm::BOTH.map(|arm| (at, arm))).collect();
    // The order must not tell the judge which arm an answer is from.
    fastrand::Rng::with_seed(1).shuffle(&mut trials);
    let mut outcomes: Vec<Outcome> = questions
        .iter()
        .map(|question| Outcome {
            question,
            correct: [false; 2],
            cited: Default::default(),
            was_written: None,
        })
        .collect();
    for (at, arm) in trials {
        let question = &questions[at];
        let inputs = [question.question.as_str(), &options.answer, arms.state(arm)];
        let answer = results.once(&question.id, &format!("answer {arm}"), &inputs, || {
            shell(&options.answer, arms.fresh(arm)?, &question.question)
        })?;
        let (blinded, cited) =
            arms.blind(arm, &answer, &format!("{} {}", question.question, question.gold));
        outcomes[at].correct[arm as usize] = judge(options, &mut results, question, &blinded)?;
        outcomes[at].cited[arm as usize] = cited;
    }
    for outcome in outcomes.iter_mut().filter(|outcome| !outcome.correct[Arm::With as usize]) {
        outcome.was_written =
            Some(was_written(options, &mut results, outcome.question, &arms.memory)?);
    }
    Ok(report::render(&outcomes))
}

fn judge(
    options: &Options,
    results: &mut Results,
    question: &Question,
    answer: &str,
) -> Result<bool> {
    let input =
        serde_json::json!({"question": question.question, "gold": question.gold, "answer": answer})
            .to_string();
    let verdict = results.once(&question.id, "verdict", &[&input, &options.judge], || {
        let said = shell(&options.judge, tempfile::tempdir()?.path(), &input)?;
        let mut words = said
            .rsplit(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .map(str::to_uppercase);
        match (words.next(), words.next().as_deref()) {
            (Some(last), before)
                if last == "INCORRECT" || last == "CORRECT" && before != Some("NOT") =>
            {
                Ok(last)
            }
            _ => bail!("the judge must end with CORRECT or INCORRECT, and printed {said:?}"),
        }
    })?;
    Ok(verdict == "CORRECT")
}

/// With no note named, the judge reads the notes that a search for the gold answer finds.
fn was_written(
    options: &Options,
    results: &mut Results,
    question: &Question,
    memory: &Memory,
) -> Result<bool> {
    if let Some(name) = &question.note {
        return Ok(memory.find(name).is_some() || !memory.heirs(name).is_empty());
    }
    let mut query =
        Query::new(format!("{} {}", question.question, question.gold).replace('"', " "));
    query.limit = 3;
    let hits = Searcher::of_memory(memory).search(&query)?.hits;
    let notes = hits.iter().filter_map(|hit| memory.note(hit.location.in_memory()?.as_str()));
    let text: String = notes.map(|note| format!("{}\n{}\n", note.summary(), note.body())).collect();
    Ok(!text.is_empty() && judge(options, results, question, &text)?)
}

fn shell(command: &str, dir: &Path, input: &str) -> Result<String> {
    let mut file = tempfile::tempfile()?;
    writeln!(file, "{input}")?;
    file.rewind()?;
    // It runs elsewhere, and `./` means where the person is.
    let here = floppy_ops::shell_word(&std::env::current_dir()?.to_string_lossy());
    let script =
        command.strip_prefix("./").map_or(command.to_owned(), |rest| format!("{here}/{rest}"));
    let output = Command::new("sh").args(["-c", &script]).current_dir(dir).stdin(file).output()?;
    ensure!(
        output.status.success(),
        "`{command}` ended with {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use floppy_repo::Environment;
    use floppy_testing::Sandbox;

    use super::{Options, run};

    const QUESTIONS: &str = r#"question = [
        { id = "code", question = "pool", gold = "four" },
        { id = "noted", question = "port", gold = "5433", silent = true },
        { id = "missed", question = "Who bans clients", gold = "gateway", silent = true },
        { id = "unknown", question = "Which region", gold = "Dublin", silent = true },
    ]"#;

    #[test]
    fn scripted_arms_are_blinded_scored_and_resumed() {
        let sandbox = Sandbox::new("floppy");
        sandbox.write("src/db.rs", "pool is four\n").write_tree(
            ".agent-memory",
            "=== MEMORY.md\n=== staging.md +\nport 5433\n=== bans.md +\nThe gateway bans them.\n",
        );
        sandbox.commit("Start").write("../questions.toml", QUESTIONS);
        let top = sandbox.top.display();
        let options = Options {
            questions: sandbox.top.join("questions.toml"),
            repo: sandbox.dir.clone(),
            // It also searches the history, where the memory must not be either.
            answer: format!(
                "read q; echo . >> {top}/asked; git grep \"$q\"; git log -p | grep \"^+$q\"; touch \"$q\"; true"
            ),
            judge: format!(
                r#"test ! -e {top}/broken && tee -a {top}/judged | grep -q '"gold":"\([^"]*\)".*\1' && echo CORRECT || {{ test -e {top}/broken || echo Incorrect.; }}"#
            ),
            results: sandbox.top.join("results.jsonl"),
        };
        let environment = Environment::new(&sandbox.dir, &sandbox.home);
        sandbox.write("../broken", "");
        assert!(
            format!("{:#}", run(&options, &environment).unwrap_err())
                .contains("CORRECT or INCORRECT")
        );
        std::fs::remove_file(sandbox.top.join("broken")).unwrap();

        let report = run(&options, &environment).unwrap();
        for line in [
            "| All | 4 | 2 (50%) | 1 (25%) | 1 | 0 | 1.0000 |",
            "| The repository is silent | 3 | 1 (33%) | 0 (0%) | 1 | 0 | 1.0000 |",
            "| .agent-memory/staging.md | 1 | 0 |",
            "| missed | written and not found |",
            "| unknown | never written |",
        ] {
            assert!(report.contains(line), "{line} in\n{report}");
        }
        assert_eq!(run(&options, &environment).unwrap(), report);
        assert_eq!(sandbox.read("../asked").lines().count(), 8);
        assert!(!sandbox.read("../judged").contains("agent-memory"));
    }
}

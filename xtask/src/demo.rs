//! A made-up project's memory, from `init` to `wrap`, with the real binary.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use floppy_testing::Sandbox;
use jiff::ToSpan;

/// Half, slug, evidence, age in days, description and the slugs that it links to.
const NOTES: &str = include_str!("demo_notes.txt");

pub(crate) fn run(report: Option<&Path>) -> Result<()> {
    let sandbox = Sandbox::new(crate::release_binary()?).at("../shop");
    let floppy = |command: &str| {
        let words = shlex::split(command).context("a command is quoted wrongly")?;
        let run = sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
        println!("\n$ floppy {command}\n{}{}", run.out, run.err.trim_end());
        ensure!(run.code == 0, "that exited with {}", run.code);
        Ok(())
    };
    sandbox
        .write("src/db.rs", "// The database.\nconst POOL: usize = 4;\n")
        .git(&["init", "--quiet"]);
    sandbox.commit("Start").git(&["remote", "add", "origin", &sandbox.bare("shop.git")]);
    sandbox.git(&["push", "--quiet", "--set-upstream", "origin", "main"]);

    floppy("init")?;
    floppy(
        "add pool-size -d 'Staging refuses a fifth database connection' --evidence measured --cite src/db.rs:2 --half data",
    )?;
    floppy("now set Next 'Move the image resizer off the web hosts.'")?;
    floppy("wrap -m 'Start the memory'")?;

    println!("\n# Months pass, and other sessions add notes.");
    fill(&sandbox)?;
    floppy("search why do uploads fail on staging -n 2")?;
    floppy("show proxy-drops-chunks")?;

    println!("\n# Someone changes the code that a note rests on.");
    sandbox
        .write("src/db.rs", "// The database.\nconst POOL: usize = 8;\n")
        .commit("Widen the pool")
        .git(&["push", "--quiet"]);
    floppy("verify")?;
    floppy("consolidate -n 2")?;
    if let Some(file) = report {
        floppy(&format!(
            "report -o {}",
            floppy_ops::shell_word(&std::path::absolute(file)?.to_string_lossy())
        ))?;
    }
    floppy("edit pool-size -d 'Staging takes eight database connections'")?;
    floppy("verify pool-size --confirm")?;
    floppy("wrap -m 'The pool is wider now'")?;
    floppy("history pool-size")
}

fn fill(sandbox: &Sandbox) -> Result<()> {
    for (number, line) in NOTES.lines().enumerate() {
        let [half, slug, evidence, age, description, links] =
            line.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            anyhow::bail!("bad line: {line}")
        };
        let day = floppy_repo::today().checked_sub(age.parse::<i32>()?.days())?.to_string();
        let body: String =
            links.split_whitespace().map(|link| format!("See [[{link}]].\n")).collect();
        sandbox.ok(&[
            "add",
            slug,
            "-d",
            description,
            "--half",
            half,
            "--evidence",
            evidence,
            "--as-of",
            &day,
            "--body",
            &body,
        ]);
        links.split_whitespace().for_each(|link| drop(sandbox.ok(&["heat", link])));
        if number % 3 == 2 {
            // Each of these refuses when it is not yet due.
            sandbox.run(&["quota", "init"]);
            sandbox.run(&["quota", "raise"]);
            sandbox.ok(&["wrap", "-m", "A session's notes"]);
        }
    }
    Ok(())
}

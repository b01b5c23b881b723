//! The pages that are made from the code. A test fails when they drift.

use std::fs;

use anyhow::Result;

const WIDTH: usize = 100;
const NOTICE: &str = "<!-- Made by `cargo xtask docs`. Change the code, not this page. -->";

pub(crate) fn write() -> Result<()> {
    pages()?.iter().try_for_each(|(path, text)| Ok(fs::write(crate::workspace().join(path), text)?))
}

fn pages() -> Result<Vec<(&'static str, String)>> {
    Ok(vec![
        ("docs/rules.md", rules()?),
        ("docs/commands.md", commands()),
        ("docs/floppy.1", floppy_cli::manual()),
    ])
}

fn rules() -> Result<String> {
    let pages: Vec<String> =
        floppy_ops::tend::explain::explain(None)?.rules.iter().map(ToString::to_string).collect();
    Ok(format!(
        "{NOTICE}\n\n# Lint rules\n\n`floppy explain RULE` prints the same text. Levels are set in [`.floppy/lint.toml`](formats.md#floppylinttoml).\n\n{}",
        pages.join("\n")
    ))
}

fn commands() -> String {
    let globals: Vec<clap::Arg> = floppy_cli::command().get_arguments().cloned().collect();
    let globals = clap::Command::new("floppy").args(globals).help_template("{all-args}");
    let mut page = format!(
        "{NOTICE}\n\n# Commands\n\nWith no command, floppy says how the memory is and what to run next. Exit codes and JSON are in [formats](formats.md#output).\n\n{}",
        fenced(&floppy_cli::help(globals, WIDTH))
    );
    for (group, commands) in floppy_cli::reference(WIDTH) {
        page += &format!("\n## {group}\n");
        page.extend(
            commands.iter().map(|(name, help)| format!("\n### {name}\n\n{}", fenced(help))),
        );
    }
    page
}

fn fenced(help: &str) -> String {
    format!("```text\n{help}\n```\n")
}

#[test]
fn the_generated_pages_are_current() {
    for (path, text) in pages().unwrap() {
        assert!(
            fs::read_to_string(crate::workspace().join(path)).is_ok_and(|old| old == text),
            "{path} is out of date: run `cargo xtask docs`"
        );
    }
}

/// Prose may name a command without its arguments. A line of a shell example must be whole.
#[test]
fn every_command_in_the_docs_and_skills_parses() {
    use clap::error::ErrorKind::{
        DisplayHelp, DisplayVersion, InvalidValue, MissingRequiredArgument,
    };

    let files =
        fs::read_dir(crate::workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let files = files.chain(
        [
            "README.md",
            "floppy-ops/src/set_up/agents_section.md",
            "floppy-ops/src/set_up/agents_section_floppy.md",
        ]
        .map(|name| crate::workspace().join(name)),
    );
    let pages = files.filter(|path| {
        path.extension().is_some_and(|ending| ending == "md") && !path.ends_with("commands.md")
    });
    let texts = pages
        .map(|path| fs::read_to_string(path).unwrap())
        .chain(floppy_agent::SKILLS.map(|skill| skill.text.to_owned()));
    let mut parsed = 0;
    for text in texts {
        let prose = text
            .split("```")
            .step_by(2)
            .flat_map(|part| part.split('`').skip(1).step_by(2))
            .map(|span| (span, false));
        let shell = text
            .split("```")
            .filter(|part| part.starts_with("sh\n"))
            .flat_map(str::lines)
            .map(|line| (line, true));
        for (command, is_whole) in
            prose.chain(shell).filter(|(command, _)| command.starts_with("floppy "))
        {
            let words = shlex::split(command)
                .unwrap()
                .into_iter()
                .take_while(|word| !["|", ">"].contains(&word.as_str()));
            match floppy_cli::command().try_get_matches_from(words) {
                Err(error) if matches!(error.kind(), DisplayHelp | DisplayVersion) => {}
                Err(error)
                    if !is_whole
                        && matches!(error.kind(), MissingRequiredArgument | InvalidValue) => {}
                result => assert!(result.is_ok(), "`{command}`: {}", result.unwrap_err()),
            }
            parsed += 1;
        }
    }
    assert!(parsed > 50, "only {parsed} commands were found");
}

//! Lints a folder as `floppy lint` does, with one more rule.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use floppy_lint::{Context, Linter, Report, Rule};
use floppy_model::BlockKind;

/// A note is a fact, and should not paste a program.
struct LongCode;

impl Rule for LongCode {
    fn name(&self) -> &'static str {
        "acme/long-code"
    }

    fn check(&self, context: &Context, report: &mut Report) {
        for note in context.memory().notes() {
            for block in note.blocks() {
                let lines = note.as_str()[block.span()].lines().count();
                if block.kind() == BlockKind::FencedCode && lines > 40 {
                    let message = format!("this code has {lines} lines");
                    report.at(note, block.span(), message).help("cite the file instead");
                }
            }
        }
    }
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let dir = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder")?);
    let findings = floppy_repo::lint_folder(&dir, Linter::new().with_rule(LongCode))?;
    for found in findings.diagnostics() {
        let file = found.location().map(ToString::to_string).unwrap_or_default();
        println!("{} in {file} at {:?}: {}", found.rule(), found.span(), found.message());
        for edit in found.fix().into_iter().flat_map(|fix| fix.edits()) {
            println!("  replace {:?} by {:?}", edit.span(), edit.text());
        }
    }
    println!("{}", findings.tally());
    Ok(ExitCode::from(u8::from(findings.failed())))
}

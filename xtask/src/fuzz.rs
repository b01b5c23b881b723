//! Builds the fuzzer with coverage, which stable Rust can do, and runs it on each parser.

use std::process::Command;

use anyhow::{Result, ensure};
use floppy_fuzz::PARSERS;

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
-Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares -Cdebug-assertions -Coverflow-checks";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How long to run on each parser
    #[arg(long, default_value = "120")]
    seconds: u32,
    /// Only these parsers
    #[arg(value_parser = PARSERS.map(|parser| parser.name))]
    parsers: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let dir = crate::workspace().join("target/fuzz");
    // With a target named, the flags leave build scripts alone.
    let host =
        String::from_utf8(Command::new("rustc").args(["--print", "host-tuple"]).output()?.stdout)?;
    let mut build = Command::new(env!("CARGO"));
    build
        .args([
            "build",
            "--release",
            "--package",
            "floppy-fuzz",
            "--features",
            "libfuzzer",
            "--target",
            host.trim(),
            "--target-dir",
        ])
        .arg(&dir);
    ensure!(
        build
            .env("RUSTFLAGS", COVERAGE)
            .env("CARGO_PROFILE_RELEASE_LTO", "off")
            .current_dir(crate::workspace())
            .status()?
            .success(),
        "the build failed"
    );
    for parser in PARSERS.iter().filter(|parser| {
        options.parsers.is_empty() || options.parsers.iter().any(|name| name == parser.name)
    }) {
        let corpus = dir.join("corpus").join(parser.name);
        std::fs::create_dir_all(&corpus)?;
        parser.seeds.iter().enumerate().try_for_each(|(number, seed)| {
            std::fs::write(corpus.join(format!("seed-{number}")), seed)
        })?;
        let mut fuzzer = Command::new(dir.join(host.trim()).join("release/fuzz"));
        fuzzer.arg(&corpus).args([
            &format!("-max_total_time={}", options.seconds),
            "-max_len=2000",
            "-timeout=5",
            "-rss_limit_mb=1024",
        ]);
        let output = fuzzer.env("FLOPPY_PARSER", parser.name).current_dir(&dir).output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let last: Vec<&str> = log.lines().filter(|line| !line.starts_with('#')).collect();
        ensure!(
            output.status.success(),
            "{}: the input is in {}\n{}",
            parser.name,
            dir.display(),
            last[last.len().saturating_sub(25)..].join("\n")
        );
        println!("{}: {}", parser.name, last.last().unwrap_or(&""));
    }
    Ok(())
}

//! How often the prompt hook speaks. For prompts that have nothing to do with the memory, that is its error rate.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use floppy_testing::Sandbox;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder of notes, which is only read
    dir: PathBuf,
    /// A text file with one prompt on each line
    prompts: PathBuf,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (sandbox, dir) =
        (Sandbox::new(crate::release_binary()?), options.dir.canonicalize()?.display().to_string());
    sandbox.ok(&["search", "warm up", "--dir", &dir]);
    let text = std::fs::read_to_string(&options.prompts)?;
    let prompts: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    ensure!(!prompts.is_empty(), "there is no prompt in the file");
    let answered = prompts.iter().enumerate().filter(|(number, prompt)| {
        let event = serde_json::json!({"hook_event_name": "UserPromptSubmit", "session_id": number.to_string(), "prompt": prompt});
        !sandbox.pipe(&["hook", "--dir", &dir], &event.to_string()).out.is_empty()
    });
    let answered = answered.count();
    println!(
        "{answered} of {} prompts got a hit ({:.1}%)",
        prompts.len(),
        100.0 * answered as f64 / prompts.len() as f64
    );
    Ok(())
}

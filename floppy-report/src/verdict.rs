//! How a memory is, and what to run next. Bare `floppy` and the page both say it from here.

use floppy_index::Load;
use floppy_lint::{Diagnostic, Findings, Severity};
use floppy_model::{Memory, ROUTER_FILE, Thousands};
use floppy_quota::{Fill, Quota, Usage};
use floppy_text::shell_word;

/// The most findings that a verdict quotes.
const QUOTED_MAX: usize = 3;

/// The state of a memory in a few lines.
///
/// ```
/// use floppy_lint::{Linter, Surroundings};
/// use floppy_model::{Layout, Memory};
///
/// let memory = Memory::from_texts(Layout::plain(), [("MEMORY.md", "- [Gone](gone.md)\n")])?;
/// let findings = Linter::new().check(&memory, &Surroundings::new());
/// let verdict = floppy_report::Verdict::new(&memory, &findings, 0);
/// assert_eq!(verdict.worst()[0].rule(), "dangling-pointer");
/// assert_eq!(verdict.next(), "lint");
/// # Ok::<(), floppy_model::PathError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Verdict<'a> {
    memory: &'a Memory,
    findings: &'a Findings,
    inbox: usize,
}

impl<'a> Verdict<'a> {
    /// The verdict on a memory with these findings, and with `inbox` changes that wait for approval.
    pub fn new(memory: &'a Memory, findings: &'a Findings, inbox: usize) -> Self {
        Self { memory, findings, inbox }
    }

    /// The characters of the corpus, against its ceiling if there is one.
    pub fn size(&self) -> String {
        let chars = Usage::of(self.memory).chars(None);
        let size = match Quota::of(self.memory).and_then(|quota| quota.chars_max(None)) {
            Some(cap) => Fill::new(chars, cap).to_string(),
            None => Thousands(chars).to_string(),
        };
        format!("{size} characters")
    }

    /// How full the router is, if there is one.
    pub fn router(&self) -> Option<String> {
        let load = Load::by_host(self.memory.router()?.as_str());
        let mut line = format!(
            "{} lines, {} characters",
            Fill::new(load.lines, Load::LINES_MAX),
            Fill::new(load.chars, self.memory.config().index_chars_max())
        );
        if load.units > load.chars {
            line += &format!(", {} UTF-16 units", Fill::new(load.units, Load::UNITS_MAX));
        }
        Some(line)
    }

    /// Whether it is a floppy memory without a `MEMORY.md`, of which a session loads nothing.
    pub fn lacks_router(&self) -> bool {
        !self.memory.layout().is_plain() && self.memory.file(ROUTER_FILE).is_none()
    }

    /// The first error of each of the first few kinds, or else the first warning.
    pub fn worst(&self) -> Vec<&'a Diagnostic> {
        let mut firsts: Vec<&Diagnostic> = self.findings.kinds().map(|kind| &kind[0]).collect();
        let errors = firsts.iter().filter(|first| first.severity() == Severity::Error).count();
        firsts.truncate(errors.clamp(1, QUOTED_MAX));
        firsts
    }

    /// The arguments of the command to run next.
    pub fn next(&self) -> String {
        if self.lacks_router() {
            return "init".to_owned();
        }
        match self.findings.diagnostics().first() {
            // A finding whose help is one command needs no detour through `lint`.
            Some(first) => first.command().unwrap_or("lint").to_owned(),
            None if self.inbox > 0 => "inbox".to_owned(),
            None if self.findings.notes() == 0 => "add SLUG -d \"one fact\"".to_owned(),
            None => "start".to_owned(),
        }
    }
}

/// The floppy command with these arguments, as it is pasted for the plain folder `dir` or for none.
pub fn command_line(arguments: &str, dir: Option<&str>) -> String {
    match dir {
        Some(dir) => format!("floppy {arguments} --dir {}", shell_word(dir)),
        None => format!("floppy {arguments}"),
    }
}

//! The lint engine for floppy memories and plain folders of notes.
//!
//! A [`Linter`] runs [`Rule`]s over a [`Memory`](floppy_model::Memory) and its
//! [`Surroundings`]: today's date, the heat log, the files outside the folder. A rule
//! that needs something which was not gathered says so in [`Findings::unchecked`].
//!
//! ```
//! use floppy_lint::{Linter, Surroundings};
//! use floppy_model::{Layout, Memory};
//!
//! let memory = Memory::from_texts(Layout::plain(), [
//!     ("MEMORY.md", "- [Deploys](deploy.md) — never on Fridays\n"),
//! ])?;
//! let findings = Linter::new().check(&memory, &Surroundings::new());
//!
//! let first = &findings.diagnostics()[0];
//! assert_eq!((first.rule(), first.line()), ("dangling-pointer", Some(1)));
//! assert_eq!(first.span(), Some(12..21));
//!
//! // Its fix drops the line, so it is graded as unsafe.
//! let fix = first.fix().expect("a fix");
//! assert_eq!(fix.applicability(), floppy_lint::Applicability::Unsafe);
//! assert_eq!(fix.edits()[0].span(), 0..44);
//! # Ok::<(), floppy_model::PathError>(())
//! ```
//!
//! [`Linter::with_rule`] adds a rule of your own; the `custom_rule` example has one.
//! This crate touches no disk, clock, environment or terminal.

mod budget;
mod context;
mod diagnostic;
mod engine;
mod fix;
mod fixes;
mod format;
mod levels;
mod lint_toml;
mod offer;
mod report;
mod rule;
mod rules;
mod sarif;
mod settle;
#[cfg(test)]
mod testing;

pub use context::{Code, Context, Surroundings};
pub use diagnostic::{Diagnostic, Findings, Severity, Unchecked};
pub use engine::Linter;
pub use fix::{Applicability, Edit, Fix};
pub use fixes::{Fixes, Repairs};
pub use format::Printer;
pub use levels::{Level, Levels};
pub use lint_toml::LevelsError;
pub use report::{Finding, Report};
pub use rule::Rule;

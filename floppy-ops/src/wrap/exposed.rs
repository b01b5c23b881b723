//! How the gate and `lint --staged` report what a commit would give away.

use floppy_lint::{Diagnostic, Findings, Severity};
use floppy_model::{Location, RelPath};
use floppy_repo::{Exposure, ExposureKind, Holder};
use floppy_text::ALLOW_MARKER;

/// The file that an exposure is in, unless it is in the message.
pub(crate) fn exposed_file(holder: &Holder, exposure: &Exposure) -> Option<Location> {
    let path = exposure.path.as_deref()?;
    Some(match RelPath::new(path) {
        Ok(path) => holder.location_of(&path),
        Err(_) => Location::Outside(holder.git().root().join(path)),
    })
}

/// Whether lint refuses the same secret, which it does with the number of its line.
pub(crate) fn is_linted_secret(
    exposure: &Exposure,
    file: Option<&Location>,
    brought: &Findings,
) -> bool {
    let is_same = |found: &Diagnostic| {
        found.rule() == "secret" && found.severity() == Severity::Error && found.location() == file
    };
    matches!(exposure.kind, ExposureKind::Secret(_)) && brought.diagnostics().iter().any(is_same)
}

/// The name of the refusal, and the next step.
pub(crate) fn exposure_advice(kind: &ExposureKind) -> (&'static str, String) {
    match kind {
        ExposureKind::Secret(_) => (
            "secret",
            format!(
                "take it out, and replace the credential; if it is harmless, put `{ALLOW_MARKER}` on its line"
            ),
        ),
        ExposureKind::PrivateText(_) => (
            "private-text",
            "remove or reword each line that repeats that note, or share it with `floppy mv NOTE --scope project`"
                .to_owned(),
        ),
        ExposureKind::PrivateFile => {
            ("private-text", "unstage it with `git rm --cached`, and run `floppy init`".to_owned())
        }
        _ => ("unreadable", "unpack it, or keep it outside the memory".to_owned()),
    }
}

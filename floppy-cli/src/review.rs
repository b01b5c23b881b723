//! Asks a person at a terminal about one pending change. `inbox review` and `consolidate --review` share it.

use floppy_ops::Failure;

use crate::input;
use crate::ui::say;

/// What the person chose.
pub(crate) enum Choice {
    Approve,
    Edit,
    /// With the reason, if one was asked for.
    Decline(Option<String>),
    Skip,
    /// The review ends. What was answered so far still counts.
    Finish,
}

/// The answers that a change can be given, besides declining and skipping it.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    /// What approving it is called, if it can be approved as it is.
    pub(crate) approve: Option<&'static str>,
    /// What editing it is called, if it has a text.
    pub(crate) edit: Option<&'static str>,
    /// Whether the reason for declining it is recorded.
    pub(crate) keeps_reason: bool,
}

/// `instead` says how to answer without a terminal.
pub(crate) fn require_terminal(what: &str, instead: &str) -> Result<(), Failure> {
    if input::is_at_terminal() {
        return Ok(());
    }
    Err(Failure::usage(format!("`{what}` needs a terminal"), instead))
}

/// Asks until the answer is one of those on offer.
pub(crate) fn ask(offer: Offer) -> Choice {
    let approve = offer.approve.map(|name| format!("[y] {name}, ")).unwrap_or_default();
    let edit = offer.edit.map(|name| format!("[e] {name}, ")).unwrap_or_default();
    let question = format!("{approve}{edit}[n] decline, [Enter] skip, [q] finish:");
    loop {
        let Some(answer) = input::answer(&question) else { return Choice::Finish };
        return match answer.to_lowercase().as_str() {
            "y" | "yes" if offer.approve.is_some() => Choice::Approve,
            "e" if offer.edit.is_some() => Choice::Edit,
            "n" | "no" if offer.keeps_reason => Choice::Decline(input::answer("Why?")),
            "n" | "no" => Choice::Decline(None),
            "" | "s" => Choice::Skip,
            "q" => Choice::Finish,
            _ => continue,
        };
    }
}

/// The result of an edit. A failure is shown, and the question is asked again.
pub(crate) fn unless_failed<T>(result: Result<T, Failure>) -> Option<T> {
    result.inspect_err(say).ok()
}

//! An error with a kind and a next step.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

/// What sort of failure it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The command was not given what it needs.
    Usage,
    /// There is no memory to work on.
    NoMemory,
    /// A settings file cannot be used.
    Config,
    /// The repository asks for something outside itself.
    Untrusted,
    /// What was named does not exist.
    NotFound,
    /// It would break a rule.
    Refused,
    /// Something else changed the same files, or holds the lock.
    Conflict,
    /// The disk refused.
    Io,
    /// Git refused.
    Git,
}

/// Why a command did not do its work.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// What sort it is.
    pub kind: FailureKind,
    /// What went wrong, and where.
    pub message: String,
    /// What to do next.
    pub hint: Option<String>,
    #[serde(skip)]
    cause: Option<Arc<dyn Error + Send + Sync>>,
}

impl Failure {
    /// A failure that no other error is behind, and the step that follows it.
    pub fn new(kind: FailureKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: Some(hint.into()), cause: None }
    }

    /// A failure in the words of the `error` that it stands for, which is kept as its source.
    pub fn of(
        kind: FailureKind,
        error: impl Error + Send + Sync + 'static,
        hint: impl Into<String>,
    ) -> Self {
        Self::new(kind, error.to_string(), hint).caused_by(error)
    }

    /// The same, with the error that is behind it.
    pub fn caused_by(self, error: impl Error + Send + Sync + 'static) -> Self {
        Self { cause: Some(Arc::new(error)), ..self }
    }

    /// A misuse.
    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(FailureKind::Usage, message, hint)
    }

    /// A refusal.
    pub fn refused(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(FailureKind::Refused, message, hint)
    }

    /// Something named that does not exist.
    pub fn not_found(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(FailureKind::NotFound, message, hint)
    }

    /// 2 for misuse or no memory, and 1 for the rest.
    pub fn exit_code(&self) -> u8 {
        use FailureKind::{Config, NoMemory, Untrusted, Usage};
        if matches!(self.kind, Usage | NoMemory | Config | Untrusted) { 2 } else { 1 }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.message)?;
        if let Some(hint) = &self.hint {
            write!(f, "\nhint: {hint}")?;
        }
        Ok(())
    }
}

impl Error for Failure {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error;
    use std::io;

    use super::{Failure, FailureKind};

    #[test]
    fn the_chain_of_causes_reaches_the_error_of_the_system() {
        let full = io::Error::from(io::ErrorKind::StorageFull);
        let failure = Failure::of(FailureKind::Io, full, "make room");
        let cause = failure.source().and_then(|cause| cause.downcast_ref::<io::Error>());
        assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::StorageFull));
    }
}

//! What a run of the linter found.

use std::collections::BTreeMap;
use std::ops::Range;

use floppy_model::{Location, Position, count};
use serde::Serialize;
use serde::ser::SerializeMap;

use crate::Fix;

/// Whether a finding fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// Part of a source line, safe to print, and the bytes of it that are at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    /// The whole fault, in its file.
    pub(crate) span: Range<usize>,
    pub(crate) position: Position,
    /// Just past the whole fault.
    pub(crate) end: Position,
    pub(crate) text: String,
    pub(crate) marked: Range<usize>,
}

/// One fault. Its texts hold no secret and no control character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    pub(crate) location: Option<Location>,
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) command: Option<String>,
    pub(crate) measure: Option<(String, usize)>,
    pub(crate) fix: Option<Fix>,
}

impl Diagnostic {
    /// What stays the same while other lines and other files change.
    fn identity(&self) -> (&'static str, Severity, Option<&Location>, &str) {
        let subject = self.measure.as_ref().map_or(&self.message, |(subject, _)| subject);
        (self.rule, self.severity, self.location(), subject)
    }

    /// Its message and its next step, for a format that has one place for text.
    pub(crate) fn with_help(&self) -> String {
        match &self.help {
            Some(help) => format!("{}\nhelp: {help}", self.message),
            None => self.message.clone(),
        }
    }

    /// The rule that found it.
    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// Whether it fails the run.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Its file, unless it is about the whole memory.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The bytes at fault, unless it is about a whole file.
    ///
    /// They are counted in the file's [`Text`](floppy_model::Text): UTF-8, with no byte order mark.
    pub fn span(&self) -> Option<Range<usize>> {
        self.excerpt.as_ref().map(|excerpt| excerpt.span.clone())
    }

    /// Its line, unless it is about a whole file.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.position.line)
    }

    /// Its column in characters, unless it is about a whole file.
    pub fn column(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.position.column)
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do next.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The arguments of the floppy command that is the next step, if one is.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// The edits that mend it, if its rule knows them.
    ///
    /// A repair that mends several faults at once is given with the first of them only. There is no
    /// fix that would cross a ceiling, or for a file that holds a secret, which the fix might show.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rule", self.rule)?;
        map.serialize_entry("severity", &self.severity)?;
        map.serialize_entry("path", &self.location().map(Location::to_string))?;
        map.serialize_entry("root", &self.location().map(Location::root))?;
        map.serialize_entry("line", &self.line())?;
        map.serialize_entry("column", &self.column())?;
        map.serialize_entry("message", &self.message)?;
        map.serialize_entry("help", &self.help)?;
        map.serialize_entry("span", &self.span())?;
        map.serialize_entry("fix", &self.fix)?;
        map.end()
    }
}

/// Something that a rule could not look at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unchecked {
    /// The rule.
    pub rule: &'static str,
    /// What it left out, and why.
    pub reason: String,
}

/// The result of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Findings {
    pub(crate) notes: usize,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) unchecked: Vec<Unchecked>,
}

impl Findings {
    /// How many notes there were, readable or not.
    pub fn notes(&self) -> usize {
        self.notes
    }

    /// The faults: errors first, then by rule and by place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The faults in runs of one rule and severity.
    pub fn kinds(&self) -> impl Iterator<Item = &[Diagnostic]> {
        self.diagnostics.chunk_by(|a, b| (a.severity, a.rule) == (b.severity, b.rule))
    }

    /// The faults that a change brought, given the findings from before it.
    ///
    /// A ceiling that was already passed counts only if its use has grown.
    pub fn since(&self, before: &Self) -> Self {
        let mut known: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        let used = |found: &Diagnostic| found.measure.as_ref().map_or(0, |(_, used)| *used);
        for old in &before.diagnostics {
            known.entry(old.identity()).or_default().push(used(old));
        }
        let brought = self.diagnostics.iter().filter(|new| {
            known.get_mut(&new.identity()).and_then(Vec::pop).is_none_or(|old| used(new) > old)
        });
        Self {
            notes: self.notes,
            diagnostics: brought.cloned().collect(),
            unchecked: self.unchecked.clone(),
        }
    }

    /// These faults, and those that another run found in the same memory.
    pub fn joined(mut self, other: Self) -> Self {
        self.diagnostics.extend(other.diagnostics);
        self.diagnostics.sort_by_key(Diagnostic::severity);
        self
    }

    /// What was not checked.
    pub fn unchecked(&self) -> &[Unchecked] {
        &self.unchecked
    }

    /// How many faults have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Whether any fault is an error.
    pub fn failed(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// The counts in words: `2 errors, 1 warning`, or `no problems`.
    pub fn tally(&self) -> String {
        let counts =
            [Severity::Error, Severity::Warning].map(|severity| (self.count(severity), severity));
        let parts: Vec<_> = counts
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, kind)| count(*n, kind.as_str()))
            .collect();
        if parts.is_empty() { "no problems".to_owned() } else { parts.join(", ") }
    }
}

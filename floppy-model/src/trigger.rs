//! When a note applies: to which files, commands and errors.

use std::fmt;

use globset::{GlobBuilder, GlobMatcher};

use crate::{Note, RelPath, dir_and_parents, one_line};

/// A text of fewer characters is in too many outputs to say anything.
const ERROR_CHARS_MIN: usize = 4;

/// What a trigger looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TriggerKind {
    /// The path of a file that is read, edited or created.
    Path,
    /// A command that is run.
    Command,
    /// What a command prints.
    Error,
}

impl TriggerKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Path, Self::Command, Self::Error];

    /// The field that lists a note's triggers of this kind.
    pub fn key(self) -> &'static str {
        match self {
            Self::Path => "paths",
            Self::Command => "commands",
            Self::Error => "errors",
        }
    }

    /// The triggers in one item of that field. People put commas between several globs or commands.
    pub fn split(self, item: &str) -> Vec<&str> {
        // Within a command, a comma has no space after it.
        if self == Self::Command {
            return item.split(", ").map(str::trim).collect();
        }
        let mut depth = 0_usize;
        let divides = |c| {
            match c {
                '{' | '[' => depth += 1,
                '}' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            self == Self::Path && c == ',' && depth == 0
        };
        let mut parts: Vec<&str> = item.split(divides).map(str::trim).collect();
        if parts.len() > 1 {
            parts.retain(|part| !part.is_empty());
        }
        parts
    }
}

/// Why a text is no trigger.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TriggerError {
    /// It is empty.
    #[error("it is empty")]
    Empty,
    /// It is not a glob.
    #[error("it is not a glob ({0})")]
    Glob(String),
    /// It names a place that is not below the project's top.
    #[error("a glob counts from the top of the project, and stays inside it")]
    Outside,
    /// It starts with `!`.
    #[error("a glob cannot leave files out")]
    Negated,
    /// It would match nearly every output.
    #[error("an error's text needs at least {ERROR_CHARS_MIN} characters")]
    TooShort,
    /// It is a command of floppy's own.
    #[error("floppy's own commands meet no trigger")]
    OwnCommand,
}

/// One condition under which a note is shown. It displays as it was written.
///
/// ```
/// use floppy_model::{Trigger, TriggerKind};
///
/// let sql = Trigger::new(TriggerKind::Path, "db/**/*.{sql,psql}")?;
/// assert!(sql.matches("db/migrations/001.sql") && !sql.matches("docs/001.sql"));
/// let push = Trigger::new(TriggerKind::Command, "git push")?;
/// assert!(push.matches("make && git  push origin") && !push.matches("git pushd"));
/// # Ok::<(), floppy_model::TriggerError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trigger {
    kind: TriggerKind,
    written: String,
    /// The form that is compared: a path with `/`, or a text as [`Trigger::folded`] gives it.
    wanted: String,
    glob: Option<GlobMatcher>,
}

impl Trigger {
    /// A trigger, unless `text` can never match or would nearly always.
    pub fn new(kind: TriggerKind, text: &str) -> Result<Self, TriggerError> {
        let written = text.trim().to_owned();
        let (wanted, glob) = match kind {
            TriggerKind::Path => {
                let (path, glob) = compile(&written)?;
                (path, Some(glob))
            }
            // Hosts' permissions end a command in ` *` or `:*`, which a trigger implies.
            TriggerKind::Command => {
                let words = written.strip_suffix(" *").or(written.strip_suffix(":*"));
                (Self::folded(words.unwrap_or(&written)), None)
            }
            TriggerKind::Error => (Self::folded(&written), None),
        };
        if wanted.is_empty() {
            return Err(TriggerError::Empty);
        }
        if kind == TriggerKind::Error && wanted.chars().count() < ERROR_CHARS_MIN {
            return Err(TriggerError::TooShort);
        }
        if kind == TriggerKind::Command && wanted.starts_with("floppy ") {
            return Err(TriggerError::OwnCommand);
        }
        Ok(Self { kind, written, wanted, glob })
    }

    /// What it looks at.
    pub fn kind(&self) -> TriggerKind {
        self.kind
    }

    /// Its text, as it was written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Whether it applies to a path from the project's top, a command or an output, as its kind has it.
    pub fn matches(&self, subject: &str) -> bool {
        match self.kind {
            TriggerKind::Path => self.matches_folded(subject),
            _ => self.matches_folded(&Self::folded(subject)),
        }
    }

    /// As [`Trigger::matches`], for a command or an output that has been [folded](Trigger::folded) already.
    pub fn matches_folded(&self, subject: &str) -> bool {
        match &self.glob {
            // A name such as `app/[id]/page.tsx` is more often meant as it stands.
            Some(glob) => dir_and_parents(subject)
                .any(|path| path == self.wanted || !path.is_empty() && glob.is_match(path)),
            None if self.kind == TriggerKind::Command => {
                has_words(subject, &self.wanted) || has_words_around_options(subject, &self.wanted)
            }
            None => subject.contains(&self.wanted),
        }
    }

    /// A command or an output in lower case, on one line, and without the backslashes that continue lines.
    pub fn folded(text: &str) -> String {
        one_line(&text.replace("\\\r\n", " ").replace("\\\n", " ")).to_lowercase()
    }
}

/// As in a `.gitignore`, a glob with no `/` before its end matches at any depth.
fn compile(written: &str) -> Result<(String, GlobMatcher), TriggerError> {
    let slashed = crate::composed(written).replace('\\', "/");
    if slashed.starts_with('!') {
        return Err(TriggerError::Negated);
    }
    let is_on_a_drive = slashed.get(1..3) == Some(":/");
    if is_on_a_drive || slashed.starts_with("~/") || slashed.split('/').any(|part| part == "..") {
        return Err(TriggerError::Outside);
    }
    let path = RelPath::new(slashed.trim_matches('/')).map_err(|_| TriggerError::Empty)?;
    let depth = if slashed.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let glob = GlobBuilder::new(&format!("{depth}{path}")).literal_separator(true).build();
    let glob = glob.map_err(|error| TriggerError::Glob(error.kind().to_string()))?;
    Ok((path.to_string(), glob.compile_matcher()))
}

/// Whether `text` has `words`, and not as a part of longer ones.
fn has_words(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(start, _)| has_words_at(text, start, words))
}

fn has_words_at(text: &str, start: usize, words: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let Some(after) = text[start..].strip_prefix(words) else { return false };
    let runs_in = text[..start].ends_with(is_in_word) && words.starts_with(is_in_word);
    let runs_on = after.starts_with(is_in_word) && words.ends_with(is_in_word);
    !runs_in && !runs_on
}

/// Whether `text` has `words` with options after the first, as `git -C app push` has `git push`.
fn has_words_around_options(text: &str, words: &str) -> bool {
    const OPTION_WORDS_MAX: usize = 8;
    let Some((program, rest)) = words.split_once(' ') else { return false };
    let has_rest_after_options = |mut start: usize| {
        let mut may_be_value = false;
        for word in text[start..].split_inclusive(' ').take(OPTION_WORDS_MAX) {
            let is_option = word.starts_with('-');
            if !is_option && !may_be_value || word.contains([';', '|', '&']) {
                return false;
            }
            may_be_value = is_option;
            start += word.len();
            if has_words_at(text, start, rest) {
                return true;
            }
        }
        false
    };
    let program = format!("{program} ");
    text.match_indices(&program).any(|(start, _)| {
        has_words_at(text, start, &program) && has_rest_after_options(start + program.len())
    })
}

impl PartialEq for Trigger {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.written == other.written
    }
}

impl Eq for Trigger {}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written)
    }
}

impl Note {
    /// Whether its line belongs in every brief.
    pub fn is_pinned(&self) -> bool {
        self.value("pinned").and_then(parse_switch).unwrap_or(false)
    }

    /// Whether it is pinned and not superseded, and so is still a rule.
    pub fn is_current_pin(&self) -> bool {
        self.is_pinned() && self.superseded_by().is_none()
    }

    /// Its triggers of one kind as they are written, even those that cannot be used.
    pub fn trigger_texts(&self, kind: TriggerKind) -> Vec<&str> {
        self.values(kind.key()).into_iter().flat_map(|item| kind.split(item)).collect()
    }

    /// Its triggers of one kind, as far as they can be used.
    pub fn triggers(&self, kind: TriggerKind) -> Vec<Trigger> {
        let texts = self.trigger_texts(kind).into_iter();
        texts.filter_map(|text| Trigger::new(kind, text).ok()).collect()
    }
}

/// `true`, `yes` and `on`, or `false`, `no` and `off`, in any letter case.
pub fn parse_switch(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

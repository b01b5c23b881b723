//! The values that several commands' flags share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use floppy_model::{Date, Evidence, NoteType, ScopeName};
use floppy_ops::{Attributes, Failure, Triggers, parse_day};

use crate::input;

pub(super) fn note_type() -> impl TypedValueParser<Value = NoteType> {
    PossibleValuesParser::new(NoteType::NAMES).try_map(|word| word.parse::<NoteType>())
}

pub(super) fn evidence() -> impl TypedValueParser<Value = Evidence> {
    PossibleValuesParser::new(Evidence::NAMES).try_map(|word| word.parse::<Evidence>())
}

fn scope() -> impl TypedValueParser<Value = ScopeName> {
    PossibleValuesParser::new(ScopeName::NAMES).try_map(|word| word.parse::<ScopeName>())
}

#[derive(clap::Args)]
pub(crate) struct FieldArgs {
    /// The fact in one line
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// The body of the note, in markdown; - reads stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// What kind of fact it is [default for a new note: project]
    #[arg(long = "type", value_name = "TYPE", value_parser = note_type(), ignore_case = true)]
    note_type: Option<NoteType>,
    /// How the fact is known [default for a new note: read]
    #[arg(long, value_parser = evidence(), ignore_case = true)]
    evidence: Option<Evidence>,
    /// The day on which the fact was checked [default for a new note: today]
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    as_of: Option<Date>,
    /// Code that the fact rests on; when it changes, the note is marked
    #[arg(long, value_name = "PATH[:LINES]")]
    cite: Vec<String>,
    /// Keep its description in every brief, for a rule that always holds
    #[arg(long, conflicts_with = "unpin")]
    pin: bool,
    /// Take it out of the brief again
    #[arg(long)]
    unpin: bool,
    /// Show it when a matching file is read, edited or created; the glob counts from the project's top
    #[arg(long, value_name = "GLOB")]
    on_path: Vec<String>,
    /// Show it when a command with these words is run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    on_command: Vec<String>,
    /// Show it when a command's output holds this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    on_error: Vec<String>,
    /// Where it came from, as `capture` prints it
    #[arg(long, value_name = "HOST:SESSION:LINE")]
    source: Option<String>,
    #[command(flatten)]
    place: PlaceArgs,
}

#[derive(clap::Args)]
pub(crate) struct PlaceArgs {
    /// The half (a top-level folder of notes) or HALF/GROUP to put it in, which is created if need be; `root` means no folder
    #[arg(long)]
    pub(super) half: Option<String>,
    /// Who shares it (everyone, or only you) and where it holds (this project, or all)
    #[arg(long, value_parser = scope())]
    pub(super) scope: Option<ScopeName>,
}

#[derive(clap::Args)]
pub(crate) struct AtArg {
    /// Read the memory as it was at the end of this day (UTC), or at this commit
    #[arg(long, value_name = "DATE|REV")]
    pub(super) at: Option<String>,
}

impl AtArg {
    pub(super) fn apply(&self, session: &floppy_ops::Session) -> Result<(), Failure> {
        session.look_back(self.at.as_deref())
    }
}

impl FieldArgs {
    /// The body, and the rest.
    pub(super) fn read(self) -> Result<(Option<String>, Attributes), Failure> {
        let attributes = Attributes {
            description: self.description.map(input::text).transpose()?,
            note_type: self.note_type,
            evidence: self.evidence,
            as_of: self.as_of,
            cite: self.cite,
            source: self.source,
            pinned: (self.pin || self.unpin).then_some(self.pin),
            triggers: Triggers {
                paths: self.on_path,
                commands: self.on_command,
                errors: self.on_error,
                dropped: Vec::new(),
            },
            half: self.place.half,
            scope: self.place.scope,
            ..Attributes::default()
        };
        Ok((self.body.map(input::text).transpose()?, attributes))
    }
}

//! The values that several commands' flags share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use floppy_model::{Date, Evidence, NoteType, ScopeName};
use floppy_ops::{Attributes, Failure, parse_day};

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
        let Self {
            description,
            body,
            note_type,
            evidence,
            as_of,
            cite,
            source,
            place: PlaceArgs { half, scope },
        } = self;
        let description = description.map(input::text).transpose()?;
        Ok((
            body.map(input::text).transpose()?,
            Attributes {
                description,
                note_type,
                evidence,
                as_of,
                cite,
                uncite: Vec::new(),
                source,
                half,
                scope,
            },
        ))
    }
}

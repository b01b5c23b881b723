//! `consolidate`.

use std::fmt;
use std::path::{Path, PathBuf};

use floppy_consolidate::{
    Decision, Kind, Options, Pass, Proposal, Record, Verdict, propose, read_review, write_review,
};
use floppy_model::{Memory, Note, Thousands, count};
use floppy_repo::Site;
use serde::Serialize;

use crate::{Edited, Failure, FailureKind, Outcome, Session, Written, heat, review_file};

/// The proposals, best first.
#[derive(Debug, Serialize)]
pub struct Proposed {
    /// The pass.
    #[serde(flatten)]
    pub pass: Pass,
    /// The review file that was written.
    plan: Option<String>,
    /// The operation that recorded an empty pass.
    operation: Option<String>,
}

/// What a pass is given: the heat log, the record and today's date.
pub(crate) fn options(session: &Session, site: &Site, memory: &Memory) -> Options {
    let mut options = Options::default();
    (options.today, options.heat) =
        (Some(session.today()), heat::log(session, site).unwrap_or_default());
    options.drifted = crate::drift::drifted(site, memory);
    options.record = Record::of(memory).unwrap_or_else(|error| {
        session.notice(format!(
            "{}, {error}; until it is mended, declined proposals come back",
            Record::FILE
        ));
        Record::default()
    });
    options
}

/// Ranks the proposals for one half or for all, and with `plan` writes them to that file.
pub fn list(
    session: &Session,
    half: Option<&str>,
    limit: Option<usize>,
    plan: Option<&Path>,
) -> Result<Proposed, Failure> {
    let (site, memory) = session.load()?;
    let mut options = options(session, site, &memory);
    (options.half, options.limit) = (half.map(|half| half.trim_matches('/').to_owned()), limit);
    let pass = propose(&memory, &options);
    if let Some(half) = half.filter(|_| pass.notes == 0) {
        return Err(Failure::not_found(
            format!("no project note is in a half named `{half}`"),
            "`floppy quota` lists the halves",
        ));
    }
    let mut operation = None;
    if pass.proposals.is_empty() && !site.layout().is_plain() && Record::of(&memory).is_ok() {
        match record_empty_pass(session, site, options.half.as_deref()) {
            Ok(written) => operation = written.operation,
            Err(failure) => {
                session.notice(format!("the empty pass was not recorded: {}", failure.message))
            }
        }
    }
    let is_unanswered = |text: &_| {
        read_review(text).is_ok_and(|decisions| {
            decisions
                .iter()
                .all(|decision| decision.verdict == Verdict::Skip || !is_open(&pass, decision))
        })
    };
    let plan = plan
        .map(|file| {
            review_file::write(session, file, &write_review(&pass.proposals), is_unanswered)
        })
        .transpose()?;
    Ok(Proposed { pass, plan, operation })
}

/// The record is read again under the lock, since a pass takes long enough for another to change it.
fn record_empty_pass(
    session: &Session,
    site: &Site,
    half: Option<&str>,
) -> Result<Written, Failure> {
    let pending = session.begin(site)?;
    let memory = site.load();
    let noted = record(&memory)?.note_empty_pass(&memory, half, session.today());
    pending.commit(&noted, "consolidate: an empty pass")
}

fn record(memory: &Memory) -> Result<Record, Failure> {
    Record::of(memory).map_err(|error| {
        Failure::new(FailureKind::Config, format!("{}, {error}", Record::FILE), "correct that line")
    })
}

fn is_open(pass: &Pass, decision: &Decision) -> bool {
    decision.body.as_ref().is_some_and(|body| !body.trim().is_empty())
        || pass.proposals.iter().any(|proposal| proposal.id == decision.id)
}

/// What was done about the decisions.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Decided(Edited<Tally>);

#[derive(Debug, Serialize)]
#[serde(transparent)]
struct Tally(floppy_consolidate::Outcome);

/// Applies the decisions in a review file.
pub fn apply_file(session: &Session, file: &Path) -> Result<Decided, Failure> {
    let decisions = read_review(&review_file::read(session, file)?).map_err(|error| {
        Failure::usage(
            format!("{}, {error}", file.display()),
            "correct that line; nothing was applied",
        )
    })?;
    apply(session, &decisions)
}

/// A decision with no text on the proposal that now has this id.
pub fn decisions(
    session: &Session,
    answers: &[(String, Verdict)],
) -> Result<Vec<Decision>, Failure> {
    let (site, memory) = session.load()?;
    let mut options = options(session, site, &memory);
    let whole = propose(&memory, &options).proposals;
    let decide = |(id, verdict): &(String, Verdict)| {
        // A pass over one half can have a proposal that a better one hides in a pass over all.
        let usage = floppy_quota::Usage::of(&memory);
        let of_halves = usage.halves().flat_map(|half| {
            options.half = Some(half.to_owned());
            propose(&memory, &options).proposals
        });
        let found = whole.iter().cloned().chain(of_halves).find(|proposal| proposal.id == *id);
        let message = format!("no proposal has the id `{id}`; its notes may have changed since");
        found.map(|proposal| Decision::new(&proposal, *verdict)).ok_or(Failure::new(
            FailureKind::NotFound,
            message,
            "`floppy consolidate` lists them, each with its id",
        ))
    };
    answers.iter().map(decide).collect()
}

/// Applies the approved decisions as one operation, and records the declined ones.
pub fn apply(session: &Session, decisions: &[Decision]) -> Result<Decided, Failure> {
    session
        .edit("consolidate", |_, editor| {
            record(editor.memory())?;
            Ok(Tally(floppy_consolidate::apply(editor, decisions, session.today())?))
        })
        .map(Decided)
}

/// A file outside the work tree with the body that a merge or a rewrite would start from.
pub fn draft(session: &Session, proposal: &Proposal) -> Result<PathBuf, Failure> {
    let (site, memory) = session.load()?;
    let notes: Vec<&Note> =
        proposal.notes.iter().filter_map(|path| memory.note(path.as_str())).collect();
    let body = match notes[..] {
        [gone, kept] if proposal.kind == Kind::Merge => floppy_edit::joined_body(kept, &[gone]),
        _ => notes.first().map(|note| note.body().to_owned()).unwrap_or_default(),
    };
    // One name for each place in the list, so that a refused text can be found and drafts do not pile up.
    let file = site.state_dir()?.join(format!("consolidate-{}.md", proposal.number));
    review_file::write(session, &file, &floppy_text::mask_secrets(&body), |_| true)
        .map(PathBuf::from)
}

/// One sentence on the last pass, for whoever raises a cap.
pub(crate) fn last_pass(memory: &Memory) -> String {
    let Some(pass) = Record::of(memory).unwrap_or_default().last_pass().cloned() else {
        return "No consolidation pass is on record: `floppy consolidate` may have made room."
            .to_owned();
    };
    let half = pass.half.map(|half| format!(" over `{half}`")).unwrap_or_default();
    let result = match (pass.applied, pass.declined) {
        (0, 0) => "found nothing".to_owned(),
        (applied, declined) => format!(
            "applied {applied}, declined {declined} and gave back {}",
            count(pass.chars_before.saturating_sub(pass.chars_after), "character")
        ),
    };
    format!("The last consolidation pass, on {}{half}, {result}.", pass.date)
}

impl fmt::Display for Proposed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pass { notes, proposals, more, declined, .. } = &self.pass;
        proposals.iter().try_for_each(|proposal| writeln!(f, "{proposal}"))?;
        match proposals.len() {
            0 => write!(f, "Nothing to consolidate in {}", count(*notes, "note"))?,
            shown => write!(f, "{} for {}", count(shown, "proposal"), count(*notes, "note"))?,
        }
        let more = if *more > 0 {
            format!("; `-n` shows {} more", Thousands(*more))
        } else {
            String::new()
        };
        let declined =
            if *declined > 0 { format!("; {declined} declined before") } else { String::new() };
        writeln!(
            f,
            "{more}{declined}.{}",
            if self.operation.is_some() {
                " The pass is recorded in consolidate.toml."
            } else {
                ""
            }
        )?;
        match &self.plan {
            Some(file) => {
                writeln!(f, "Answer them in {file}, then run this with `--apply` and that file.")
            }
            None if proposals.is_empty() => Ok(()),
            None => writeln!(
                f,
                "Nothing was changed. Answer with `--review`, `--plan FILE`, `--approve ID` or `--decline ID`."
            ),
        }
    }
}

impl Outcome for Proposed {}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(outcome) = self;
        outcome.refused.iter().try_for_each(|reason| writeln!(f, "refused {reason}"))?;
        writeln!(
            f,
            "{} applied, {} declined, {} unanswered.",
            outcome.applied.len(),
            outcome.declined.len(),
            outcome.skipped.len()
        )?;
        writeln!(
            f,
            "The corpus goes from {} to {}.",
            Thousands(outcome.chars_before),
            count(outcome.chars_after, "character")
        )
    }
}

impl fmt::Display for Decided {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Outcome for Decided {
    fn failed(&self) -> bool {
        self.0.failed() || !self.0.detail.0.refused.is_empty()
    }
}

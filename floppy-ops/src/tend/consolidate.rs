//! `consolidate`.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use floppy_consolidate::{
    Decision, Kind, Options, Pass, Proposal, Record, Verdict, apply_with_rules, find_proposals,
    propose, read_review, write_review,
};
use floppy_model::{Memory, Note, Text, Thousands, count};
use floppy_repo::{Site, Snapshot, Writes};
use serde::Serialize;

use crate::halves::require_half;
use crate::pending::{Inbox, Item, Origin};
use crate::rule_files::rule_files;
use crate::{Edited, Failure, FailureKind, Outcome, Session, Written, review_file};

/// How many proposals are listed, unless another number is asked for.
pub const USUAL_LIMIT: NonZeroUsize = NonZeroUsize::new(10).unwrap();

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
    /// Whether the proposals were put into the inbox.
    in_inbox: bool,
}

/// What a pass is given: the heat log, the rule files, the record and today's date.
pub fn options(session: &Session, site: &Site, snapshot: &Snapshot) -> Options {
    let mut options = Options::default();
    options.today = Some(session.today());
    match session.heat(site) {
        Ok(log) => options.heat = log,
        Err(error) => session.notice(error.to_string()),
    }
    options.drifted = site.drifted_notes(snapshot);
    options.alike = session.alike_notes().into_iter().collect();
    let (rules, problems) = rule_files(site);
    options.rules = rules;
    for problem in problems {
        session.notice(format!("a rule file is left out of the comparison: {problem}"));
    }
    options.record = Record::of(snapshot.memory()).unwrap_or_else(|error| {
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
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    let mut options = options(session, site, &snapshot);
    options.half = half.map(|half| half.trim_matches('/').to_owned());
    options.limit = limit;
    if let Some(half) = half {
        let shared = memory.notes().filter(|note| note.scope().is_corpus());
        require_half(memory.layout(), shared.map(|note| note.path()), half, "project note")?;
    }
    let pass = propose(memory, &options);

    let mut proposed = Proposed { pass, plan: None, operation: None, in_inbox: false };
    let proposals = &proposed.pass.proposals;
    let is_recorded = !site.layout().is_plain() && Record::of(memory).is_ok();
    // A line that says that nothing was found is not worth a person's approval.
    if proposals.is_empty() && is_recorded && session.writes(site) == Writes::On {
        match record_empty_pass(session, options.half.as_deref()) {
            Ok(written) => proposed.operation = written.operation,
            Err(failure) => {
                session.notice(format!("the empty pass was not recorded: {}", failure.message));
            }
        }
    }
    if let Some(file) = plan {
        let is_spent = |text: &Text| match read_review(text) {
            Ok(decisions) => !decisions.iter().any(|decision| is_pending(decision, proposals)),
            Err(_) => false,
        };
        proposed.plan =
            Some(review_file::write(session, file, &write_review(proposals), is_spent)?);
    }
    Ok(proposed)
}

/// Puts the proposals into the inbox, where they wait for an answer.
pub fn put_in_inbox(session: &Session, mut proposed: Proposed) -> Result<Proposed, Failure> {
    if !session.is_dry_run() {
        let inbox = Inbox::of(session.site()?);
        for proposal in &proposed.pass.proposals {
            inbox.add(&Item::of_proposal(Origin::Consolidate, proposal, None, None))?;
            proposed.in_inbox = true;
        }
    }
    Ok(proposed)
}

/// The record is read again under the lock, since a pass takes long enough for another to change it.
fn record_empty_pass(session: &Session, half: Option<&str>) -> Result<Written, Failure> {
    let transaction = session.begin()?;
    let snapshot = transaction.snapshot();
    let memory = snapshot.memory();
    let noted = record(memory)?.note_empty_pass(memory, half, session.today());
    transaction.commit(&noted, "consolidate: an empty pass")
}

fn record(memory: &Memory) -> Result<Record, Failure> {
    Record::of(memory).map_err(|error| {
        let message = format!("{}, {error}", Record::FILE);
        Failure::new(FailureKind::Config, message, "correct that line").caused_by(error)
    })
}

/// Whether a decision in a review file is somebody's work that has not been applied.
fn is_pending(decision: &Decision, proposals: &[Proposal]) -> bool {
    let has_text = decision.body.as_ref().is_some_and(|body| !body.trim().is_empty());
    let is_still_proposed = proposals.iter().any(|proposal| proposal.id == decision.id);
    decision.verdict != Verdict::Skip && (has_text || is_still_proposed)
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
        let message = format!("{}, {error}", file.display());
        Failure::usage(message, "correct that line; nothing was applied").caused_by(error)
    })?;
    apply(session, &decisions)
}

/// Answers to proposals, by their ids.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// Those to apply.
    pub approve: Vec<String>,
    /// Those to decline.
    pub decline: Vec<String>,
    /// The merged or rewritten text.
    pub body: Option<String>,
    /// The merged or rewritten note's description.
    pub description: Option<String>,
    /// Why they are declined.
    pub reason: Option<String>,
}

impl Answers {
    /// Whether no proposal is answered.
    pub fn is_empty(&self) -> bool {
        self.approve.is_empty() && self.decline.is_empty()
    }
}

/// Applies the answers to the proposals that now have these ids.
pub fn answer(session: &Session, answers: &Answers) -> Result<Decided, Failure> {
    let approved = answers.approve.iter().map(|id| (id.as_str(), Verdict::Approve));
    let declined = answers.decline.iter().map(|id| (id.as_str(), Verdict::Decline));
    let verdicts: Vec<(&str, Verdict)> = approved.chain(declined).collect();
    let ids: Vec<&str> = verdicts.iter().map(|(id, _)| *id).collect();
    let hint = "`floppy consolidate` lists them, each with its id";
    if let Some(id) = ids.iter().find(|id| !Proposal::is_id(id)) {
        let message = format!("no proposal has the id `{id}`; an id is eight hexadecimal digits");
        return Err(Failure::not_found(message, hint));
    }
    let snapshot = session.snapshot()?;
    let options = options(session, session.site()?, &snapshot);
    let proposals = find_proposals(snapshot.memory(), &options, &ids);
    let mut decisions = Vec::new();
    for (id, verdict) in verdicts {
        let Some(proposal) = proposals.get(id) else {
            let message = format!(
                "no proposal has the id `{id}`; its notes or its replacement may have changed since"
            );
            return Err(Failure::not_found(message, hint));
        };
        let mut decision = Decision::new(proposal, verdict);
        decision.body.clone_from(&answers.body);
        decision.description.clone_from(&answers.description);
        decision.reason.clone_from(&answers.reason);
        decisions.push(decision);
    }
    apply(session, &decisions)
}

/// Applies the approved decisions as one operation, and records the declined ones.
pub fn apply(session: &Session, decisions: &[Decision]) -> Result<Decided, Failure> {
    let edited = session.edit("consolidate", |site, editor| {
        record(editor.memory())?;
        let (rules, _) = rule_files(site);
        Ok(Tally(apply_with_rules(editor, decisions, &rules, session.today())?))
    })?;
    let Tally(outcome) = &edited.detail;
    session.settle(&edited.written, &[&outcome.applied[..], &outcome.declined].concat());
    Ok(Decided(edited))
}

/// A file outside the work tree with the body that a merge or a rewrite would start from.
pub fn draft(session: &Session, proposal: &Proposal) -> Result<PathBuf, Failure> {
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    let notes: Vec<&Note> =
        proposal.notes.iter().filter_map(|path| memory.note(path.as_str())).collect();
    let body = match &notes[..] {
        [gone @ .., kept] if proposal.kind == Kind::Merge => floppy_edit::joined_body(kept, gone),
        _ => notes.first().map(|note| note.body().to_owned()).unwrap_or_default(),
    };
    // One name for each place in the list, so that a refused text can be found and drafts do not pile up.
    let file = session.draft_path(&format!("consolidate-{}.md", proposal.number))?;
    review_file::write(session, &file, &floppy_text::mask_secrets(&body), |_| true)
        .map(PathBuf::from)
}

/// One sentence on the last pass, for whoever raises a cap.
pub(super) fn last_pass(memory: &Memory) -> String {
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
        let Pass { notes, proposals, more, related, more_related, declined, .. } = &self.pass;
        for proposal in proposals {
            writeln!(f, "{}", proposal.brief())?;
        }
        if !related.is_empty() {
            writeln!(f, "Worth reading side by side, though nothing is proposed:")?;
            for item in related {
                writeln!(f, "   {item}")?;
            }
            if *more_related > 0 {
                writeln!(f, "   `-n` shows {} more.", Thousands(*more_related))?;
            }
            writeln!(f)?;
        }
        match proposals.len() {
            0 => write!(f, "Nothing to consolidate in {}", count(*notes, "note"))?,
            shown => write!(f, "{} for {}", count(shown, "proposal"), count(*notes, "note"))?,
        }
        if *more > 0 {
            write!(f, "; `-n` shows {} more", Thousands(*more))?;
        }
        if *declined > 0 {
            write!(f, "; {declined} declined before")?;
        }
        match self.operation {
            Some(_) => writeln!(f, ". The pass is recorded in consolidate.toml.")?,
            None => writeln!(f, ".")?,
        }
        match &self.plan {
            Some(file) => {
                writeln!(f, "Answer them in {file}, then run this with `--apply` and that file.")
            }
            None if proposals.is_empty() => Ok(()),
            None if self.in_inbox => writeln!(f, "They wait in `floppy inbox`."),
            None => writeln!(
                f,
                "Nothing was changed. Answer with `--review`, `--inbox`, `--plan FILE`, `--approve ID` or `--decline ID`."
            ),
        }
    }
}

impl Outcome for Proposed {}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(outcome) = self;
        for reason in &outcome.refused {
            writeln!(f, "refused {reason}")?;
        }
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

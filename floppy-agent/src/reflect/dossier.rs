//! What the agent is sent, within a fixed size. The answer is checked against the same.

use std::collections::{BTreeMap, BTreeSet};

use floppy_consolidate::{Kind, Proposal};
use floppy_model::{Date, Memory, Note, RelPath, clip};
use floppy_ops::pending::{Inbox, Item};
use floppy_ops::tend::consolidate;
use floppy_ops::{Failure, Session, safe_json};
use floppy_repo::Snapshot;
use floppy_text::mask_secrets;
use serde_json::{Value, json};

use super::Options;
use crate::capture::{Chosen, Unreviewed, Waiting};
use crate::transcript::Turn;

const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// The bytes for each kind of record. With the instructions they come to less than 120,000.
const MOMENTS_BYTES: usize = 64_000;
const PROPOSALS_BYTES: usize = 24_000;
const NOTES_BYTES: usize = 24_000;
const WAITING_BYTES: usize = 4_000;
const PROPOSALS_MAX: usize = 5;
/// A longer turn is sent as its telling sentences.
const TURN_CHARS: usize = 1200;
const NEIGHBOUR_CHARS: usize = 300;
/// A longer note is sent without its body, unless a proposal needs it.
const BODY_CHARS: usize = 3000;

/// Records of one kind, within their share of the prompt.
#[derive(Debug)]
struct Records {
    text: String,
    bytes_max: usize,
}

impl Records {
    fn new(bytes_max: usize) -> Self {
        Self { text: String::new(), bytes_max }
    }

    /// Adds all of `records`, or none if they do not fit.
    fn add(&mut self, records: &[Value]) -> bool {
        // Some hosts read the file that a prompt names after an `@`.
        let lines: String =
            records.iter().map(|it| safe_json(it).replace('@', r"\u0040")).collect();
        let fits = self.text.len() + lines.len() <= self.bytes_max;
        if fits {
            self.text += &lines;
        }
        fits
    }
}

/// A turn as it was sent.
pub(super) struct Sent {
    /// One turn can be sent both as a moment and beside another, and is then cut in two ways.
    pub(super) texts: Vec<String>,
    pub(super) date: Date,
}

pub(super) struct Dossier {
    /// Those whose moments were all sent.
    pub(super) transcripts: Vec<Unreviewed>,
    /// How many others there are.
    pub(super) left: usize,
    /// By source.
    pub(super) turns: BTreeMap<String, Sent>,
    /// The notes that were sent whole, so that a new text can be written for them.
    pub(super) whole_notes: BTreeSet<RelPath>,
    pub(super) proposed: Vec<Proposal>,
    moment_count: usize,
    moments: Records,
    proposals: Records,
    notes: Records,
    waiting: Records,
}

impl Dossier {
    pub(super) fn gather(
        session: &Session,
        snapshot: &Snapshot,
        options: &Options,
    ) -> Result<Self, Failure> {
        let site = session.site()?;
        let (in_inbox, _) = Inbox::of(site).items();
        let mut dossier = Self {
            transcripts: Vec::new(),
            left: 0,
            turns: BTreeMap::new(),
            whole_notes: BTreeSet::new(),
            proposed: Vec::new(),
            moment_count: 0,
            moments: Records::new(MOMENTS_BYTES),
            proposals: Records::new(PROPOSALS_BYTES),
            notes: Records::new(NOTES_BYTES),
            waiting: Records::new(WAITING_BYTES),
        };
        dossier.add_transcripts(session, options, &in_inbox)?;
        let memory = snapshot.memory();
        let mut pass_options = consolidate::options(session, site, snapshot);
        pass_options.limit = Some(consolidate::USUAL_LIMIT.get() + in_inbox.len());
        dossier.add_proposals(
            memory,
            floppy_consolidate::propose(memory, &pass_options).proposals,
            &in_inbox,
        );
        dossier.add_near_notes(memory);
        for item in in_inbox.iter().rev().filter(|item| item.has_text()) {
            dossier.waiting.add(&[json!({"waiting": item.title})]);
        }
        Ok(dossier)
    }

    pub(super) fn moments(&self) -> usize {
        self.moment_count
    }

    pub(super) fn proposals(&self) -> usize {
        self.proposed.len()
    }

    pub(super) fn prompt(&self) -> String {
        let parts = [&self.moments, &self.notes, &self.proposals, &self.waiting];
        INSTRUCTIONS.to_owned() + &parts.map(|records| records.text.as_str()).concat()
    }

    /// The newest first, until one has no room.
    fn add_transcripts(
        &mut self,
        session: &Session,
        options: &Options,
        in_inbox: &[Item],
    ) -> Result<(), Failure> {
        let all = Waiting::list(session, options.named, options.whole)?;
        if all.is_empty() {
            return Ok(());
        }
        let mut searcher = session.searcher(session.workspace()?);
        session.catch_up(&mut searcher);
        for (number, waiting) in all.iter().enumerate() {
            let Some(transcript) = waiting.read(session, &mut searcher, options.limit)? else {
                continue;
            };
            if !self.add_transcript(session, transcript, in_inbox) {
                self.left = all.len() - number;
                break;
            }
        }
        Ok(())
    }

    /// False if it must wait for the next run. The first is never put off: it loses its weakest moments.
    fn add_transcript(
        &mut self,
        session: &Session,
        mut transcript: Unreviewed,
        in_inbox: &[Item],
    ) -> bool {
        let is_waiting =
            |source: String| in_inbox.iter().any(|it| it.source.as_ref() == Some(&source));
        transcript.chosen.retain(|chosen| !is_waiting(chosen.moment.source()));
        let wanted = transcript.chosen.len();
        loop {
            let mut in_order: Vec<&Chosen> = transcript.chosen.iter().collect();
            in_order.sort_by_key(|chosen| chosen.moment.line);
            let excerpts: Vec<Excerpt> =
                in_order.iter().filter_map(|it| Excerpt::of(it, &transcript)).collect();
            let records: Vec<Value> =
                excerpts.iter().map(|it| it.record(transcript.date)).collect();
            if self.moments.add(&records) {
                self.moment_count += excerpts.len();
                for said in excerpts.into_iter().flat_map(Excerpt::into_turns) {
                    let sent = Sent { texts: Vec::new(), date: transcript.date };
                    self.turns.entry(said.source).or_insert(sent).texts.push(said.text);
                }
                break;
            }
            if self.moment_count > 0 {
                return false;
            }
            transcript.chosen.pop();
        }
        if transcript.chosen.len() < wanted {
            let (name, sent) = (transcript.name(), transcript.chosen.len());
            session.notice(format!(
                "{}: only its best {sent} moments fit in the prompt",
                name.display()
            ));
        }
        self.transcripts.push(transcript);
        true
    }

    /// Those that take a text and have none yet, if their notes can be sent whole.
    fn add_proposals(&mut self, memory: &Memory, proposals: Vec<Proposal>, in_inbox: &[Item]) {
        for proposal in proposals {
            let is_answered = in_inbox.iter().any(|item| item.id == proposal.id && item.has_text());
            // What a rewrite of one note alone needs is in the code, which the agent does not see.
            let takes_text = proposal.kind != Kind::Delete && proposal.notes.len() > 1;
            let notes: Vec<&Note> =
                proposal.notes.iter().filter_map(|it| memory.note(it.as_str())).collect();
            if is_answered || !takes_text || notes.iter().any(|note| has_secret(note)) {
                continue;
            }
            let unsent = notes.iter().filter(|note| !self.whole_notes.contains(note.path()));
            let mut records: Vec<Value> = unsent.map(|note| note_record(note, true)).collect();
            records.push(json!({"proposal": proposal.id, "action": proposal.action(), "notes": proposal.notes, "reasons": proposal.reasons}));
            if self.proposed.len() < PROPOSALS_MAX && self.proposals.add(&records) {
                self.whole_notes.extend(proposal.notes.iter().cloned());
                self.proposed.push(proposal);
            }
        }
    }

    /// Each moment's nearest note comes before any moment's second.
    fn add_near_notes(&mut self, memory: &Memory) {
        let mut near = Vec::new();
        for chosen in self.transcripts.iter().flat_map(|transcript| &transcript.chosen) {
            let paths = chosen.nearest.iter().filter_map(|hit| hit.location.in_memory());
            near.extend(paths.enumerate());
        }
        near.sort_by_key(|(rank, _)| *rank);
        let mut sent = self.whole_notes.clone();
        for (rank, path) in near {
            let Some(note) = memory.note(path.as_str()) else { continue };
            if !sent.insert(path.clone()) {
                continue;
            }
            // A text that is written from a masked body would put the mask into the note.
            let may_be_whole = note.body().chars().count() <= BODY_CHARS && !has_secret(note);
            // Half of the room is kept for the descriptions of the notes that come later.
            let has_room = rank == 0 || self.notes.text.len() < NOTES_BYTES / 2;
            if may_be_whole && has_room && self.notes.add(&[note_record(note, true)]) {
                self.whole_notes.insert(path.clone());
            } else {
                self.notes.add(&[note_record(note, false)]);
            }
        }
    }
}

fn has_secret(note: &Note) -> bool {
    mask_secrets(note.as_str()) != note.as_str()
}

fn note_record(note: &Note, is_whole: bool) -> Value {
    let as_of = note.as_of().map(|date| date.to_string());
    let mut record = json!({"note": note.path(), "as_of": as_of, "description": note.summary()});
    if is_whole {
        record["body"] = json!(note.body().trim());
    }
    record
}

/// A moment with the turns around it.
struct Excerpt {
    before: Option<Said>,
    moment: Said,
    after: Option<Said>,
}

#[derive(serde::Serialize)]
struct Said {
    source: String,
    role: &'static str,
    text: String,
}

impl Excerpt {
    fn of(Chosen { moment, .. }: &Chosen, transcript: &Unreviewed) -> Option<Self> {
        let said = |turn: &Turn, text: String| {
            let source = format!("{}:{}", moment.source_start, turn.line);
            Said { source, role: turn.role.name(), text }
        };
        let turns = &transcript.turns;
        let own = turns.get(&moment.line)?;
        let is_short = own.text.chars().count() <= TURN_CHARS;
        let before =
            turns.range(..moment.line).next_back().map(|(_, turn)| said(turn, ending(&turn.text)));
        let after = turns
            .range(moment.line + 1..)
            .next()
            .map(|(_, turn)| said(turn, clip(&turn.text, NEIGHBOUR_CHARS).into_owned()));
        Some(Self {
            before,
            moment: said(own, if is_short { own.text.clone() } else { moment.text() }),
            after,
        })
    }

    fn record(&self, date: Date) -> Value {
        json!({"date": date.to_string(), "before": self.before, "moment": self.moment, "after": self.after})
    }

    fn into_turns(self) -> impl Iterator<Item = Said> {
        [self.before, Some(self.moment), self.after].into_iter().flatten()
    }
}

/// The last words of a turn, which the next one answers.
fn ending(text: &str) -> String {
    match text.char_indices().rev().nth(NEIGHBOUR_CHARS) {
        Some((start, _)) => format!("…{}", &text[start..]),
        None => text.to_owned(),
    }
}

//! One pass over a transcript, which keeps only its best moments.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use floppy_model::count;
use floppy_ops::Session;

use crate::moments::{Moment, Pool, Remarks, TURN_BYTES_MAX, Weights};
use crate::transcript::{Error, LINE_BYTES_MAX, Reading, Transcript, Turn};

/// The part of a transcript that is weighed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) after_line: usize,
    /// Only this many bytes of its end, if time is short.
    pub(super) tail: Option<u64>,
}

impl Stretch {
    pub(super) fn after(line: usize) -> Self {
        Self { after_line: line, tail: None }
    }
}

/// Weighing a byte takes many times as long as reading it, so no more of a tail is weighed than one
/// byte in this many. In a real transcript the rest is tool traffic.
const SPEECH_SHARE: u64 = 16;

pub(super) struct Scan {
    pub(super) reading: Reading,
    /// How many turns were read.
    pub(super) turns: usize,
    pub(super) moments: Vec<Moment>,
}

/// Enough moments to pick `wanted` from.
pub(super) fn scan(transcript: &Transcript, part: Stretch, wanted: usize) -> Result<Scan, Error> {
    let mut turns = 0;
    let mut pool = Pool::new(wanted);
    let mut remarks = Remarks::default();
    let mut weigh = |turn| {
        pool.extend(remarks.hear(turn).map(|remark| Moment::of(&remark, &Weights::FITTED)));
    };
    let mut last_turns: VecDeque<Turn> = VecDeque::new();
    let mut held_bytes = 0;
    let reading = transcript.read_end(part.tail.unwrap_or(u64::MAX), |turn| {
        if turn.line <= part.after_line {
            return ControlFlow::Continue(());
        }
        turns += 1;
        let Some(tail) = part.tail else {
            weigh(Some(turn));
            return ControlFlow::Continue(());
        };
        held_bytes += weighed_bytes(&turn);
        last_turns.push_back(turn);
        while held_bytes > tail / SPEECH_SHARE
            && let Some(oldest) = last_turns.pop_front()
        {
            held_bytes -= weighed_bytes(&oldest);
        }
        ControlFlow::Continue(())
    })?;
    for turn in last_turns {
        weigh(Some(turn));
    }
    weigh(None);
    let mut moments = pool.into_moments();
    for moment in &mut moments {
        moment.source_start = transcript.source_start(&reading);
    }
    Ok(Scan { reading, turns, moments })
}

fn weighed_bytes(turn: &Turn) -> u64 {
    turn.text.len().min(TURN_BYTES_MAX) as u64
}

/// Names the lines that could not be read.
pub(super) fn notice_skipped(session: &Session, transcript: &Transcript, reading: &Reading) {
    if let Some(first) = reading.damaged.first {
        session.notice(format!(
            "{transcript}: skipped {} that could not be parsed, from line {first}",
            count(reading.damaged.count, "line")
        ));
    }
    if let Some(first) = reading.too_long.first {
        session.notice(format!(
            "{transcript}: skipped {} past the limit of {} MiB, from line {first}",
            count(reading.too_long.count, "line"),
            LINE_BYTES_MAX >> 20
        ));
    }
}

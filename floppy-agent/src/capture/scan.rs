//! One pass over a transcript, which keeps only its best moments.

use std::ops::ControlFlow;

use floppy_model::count;
use floppy_ops::Session;

use crate::moments::{Moment, Pool, Remarks, Weights};
use crate::transcript::{Error, LINE_BYTES_MAX, Reading, Transcript};

/// The part of a transcript that is weighed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) after_line: usize,
    /// Counted back from the end.
    pub(super) bytes_max: u64,
}

impl Stretch {
    pub(super) fn after(line: usize) -> Self {
        Self { after_line: line, bytes_max: u64::MAX }
    }
}

pub(super) struct Scan {
    pub(super) reading: Reading,
    /// How many turns were weighed.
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
    let reading = transcript.read_end(part.bytes_max, |turn| {
        if turn.line > part.after_line {
            turns += 1;
            weigh(Some(turn));
        }
        ControlFlow::Continue(())
    })?;
    weigh(None);
    let mut moments = pool.into_moments();
    for moment in &mut moments {
        moment.source_start = transcript.source_start(&reading);
    }
    Ok(Scan { reading, turns, moments })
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

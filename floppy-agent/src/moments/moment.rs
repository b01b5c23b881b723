//! A turn, clipped to the sentences that are likeliest to carry its fact.

use floppy_model::clip;

use super::remark::Remark;
use super::signs::Weights;
use crate::transcript::Role;

/// The most that one moment takes, and the most that its best sentence takes.
const MOMENT_CHARS: usize = 700;
const SENTENCE_CHARS: usize = 420;
/// What joins two sentences with others between them.
const GAP: &str = " … ";
/// Each further sentence adds this share of what the one before it would.
const DIMINISHING: f64 = 0.5;

/// What may be worth a note.
#[derive(Clone, Debug)]
pub struct Moment {
    /// `HOST:SESSION`, once the transcript has named its session.
    pub source_start: String,
    /// Its line in the transcript.
    pub line: usize,
    /// Who spoke.
    pub role: Role,
    /// What the agent had just said, if these are a few words of the person's.
    pub answers: Option<String>,
    /// The kinds of moment that it shows signs of.
    pub kinds: Vec<&'static str>,
    /// About how many lasting facts it is expected to state.
    pub worth: f64,
    /// The likeliest first. There is at least one.
    kept: Vec<Kept>,
}

#[derive(Clone, Debug)]
struct Kept {
    position: usize,
    text: String,
    likelihood: f64,
}

impl Kept {
    fn size(&self) -> usize {
        self.text.chars().count() + GAP.chars().count()
    }
}

impl Moment {
    /// Weighs a remark's sentences, and keeps the best.
    pub fn of(remark: &Remark, weights: &Weights) -> Self {
        let mut kept = Vec::new();
        for (position, statement) in remark.statements.iter().enumerate() {
            let text = clip(&statement.text, SENTENCE_CHARS).into_owned();
            kept.push(Kept { position, text, likelihood: weights.likelihood(&statement.signs) });
        }
        kept.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
        let mut moment = Self {
            source_start: String::new(),
            line: remark.line,
            role: remark.role,
            answers: remark.answers.clone(),
            kinds: remark.kinds.clone(),
            worth: 0.0,
            kept,
        };
        moment.shorten(MOMENT_CHARS);
        for kept in moment.kept.iter().rev() {
            moment.worth = moment.worth * DIMINISHING + kept.likelihood;
        }
        moment
    }

    /// What `add --source` takes.
    pub fn source(&self) -> String {
        format!("{}:{}", self.source_start, self.line)
    }

    /// Its sentences, in the order in which they were said.
    pub fn text(&self) -> String {
        let mut kept: Vec<&Kept> = self.kept.iter().collect();
        kept.sort_by_key(|kept| kept.position);
        let mut runs = Vec::new();
        for run in kept.chunk_by(|a, b| a.position + 1 == b.position) {
            runs.push(run.iter().map(|kept| kept.text.as_str()).collect::<Vec<_>>().join(" "));
        }
        runs.join(GAP)
    }

    /// Keeps the best sentence, and those of the others that fit in `chars_max` with it.
    pub fn shorten(&mut self, chars_max: usize) {
        let mut used = 0;
        self.kept.retain(|kept| {
            let fits = used == 0 || used + kept.size() <= chars_max;
            if fits {
                used += kept.size();
            }
            fits
        });
        self.kept.shrink_to_fit();
    }

    fn size(&self) -> usize {
        let answered = self.answers.as_ref().map_or(0, |text| text.chars().count());
        answered + self.kept.iter().map(Kept::size).sum::<usize>()
    }
}

/// Drops the least likely sentences of all until the moments fit in `chars_max`, so that a long
/// one has the room that short ones leave. Each keeps its best sentence.
pub fn shorten_together(moments: &mut [&mut Moment], chars_max: usize) {
    let mut size: usize = moments.iter().map(|moment| moment.size()).sum();
    let weakest = |moment: &Moment| moment.kept.last().map_or(0.0, |kept| kept.likelihood);
    while size > chars_max {
        let longer = moments.iter_mut().filter(|moment| moment.kept.len() > 1);
        let Some(moment) = longer.min_by(|a, b| weakest(a).total_cmp(&weakest(b))) else { return };
        size -= moment.kept.pop().map_or(0, |kept| kept.size());
    }
}

//! A turn as sentences with their signs, which depend on the turns before and after it.

use std::collections::BTreeSet;

use floppy_model::clip;

use super::cues::{Cue, Cues};
use super::sentences::{Sentence, sentences};
use super::signs::{Setting, Signs, has_measure, signs};
use crate::transcript::{Role, Turn};

/// Shorter words of the person are hard to follow without what they answer.
const TERSE_CHARS: usize = 160;
const ANSWERED_CHARS: usize = 160;
const ASIDE_SENTENCES_MAX: usize = 5;

/// One turn, ready to be weighed.
#[derive(Clone, Debug)]
pub struct Remark {
    /// Its line in the transcript.
    pub line: usize,
    /// Who spoke.
    pub role: Role,
    /// Its sentences. There is at least one.
    pub statements: Vec<Statement>,
    /// What the agent had just said, if these are a few words of the person's.
    pub answers: Option<String>,
    /// The kinds of moment that it shows signs of.
    pub kinds: Vec<&'static str>,
}

/// A sentence, with its secrets masked.
#[derive(Clone, Debug)]
pub struct Statement {
    /// On one line.
    pub text: String,
    /// What is measured of it.
    pub signs: Signs,
}

/// A turn that has been cut up.
struct Heard {
    turn: Turn,
    sentences: Vec<(Sentence, Cues)>,
}

impl Heard {
    fn new(turn: Turn) -> Self {
        let with_cues = |sentence: Sentence| {
            let cues = Cues::of(&sentence.prose());
            (sentence, cues)
        };
        let sentences = sentences(&turn.text).into_iter().map(with_cues).collect();
        Self { turn: Turn { text: String::new(), ..turn }, sentences }
    }

    fn is_agents(&self) -> bool {
        self.turn.role == Role::Assistant
    }

    fn has(&self, cue: Cue) -> bool {
        self.sentences.iter().any(|(_, cues)| cues.has(cue))
    }

    fn assents(&self) -> bool {
        self.is_agents() && self.sentences.iter().take(2).any(|(_, cues)| cues.has(Cue::Assent))
    }

    fn announces_mending(&self) -> bool {
        let announces = |cues: &Cues| cues.has(Cue::Narration) && cues.has(Cue::Mending);
        self.is_agents() && self.sentences.iter().any(|(_, cues)| announces(cues))
    }

    fn length(&self) -> usize {
        self.sentences.iter().map(|(sentence, _)| sentence.length()).sum()
    }

    fn kinds(&self) -> Vec<&'static str> {
        let corrects =
            [Cue::Denial, Cue::Norm, Cue::Standing, Cue::Objection].iter().any(|it| self.has(*it));
        let kinds = [
            ("trap", self.has(Cue::Cause) || self.has(Cue::Finding)),
            ("rejected", self.has(Cue::Contrast)),
            ("decision", self.has(Cue::Decision)),
            // Only a person corrects: an agent's "not" and "should" are everywhere.
            ("correction", corrects && !self.is_agents()),
            ("measurement", self.sentences.iter().any(|(it, _)| has_measure(&it.text))),
            ("after a failure", self.turn.follows_failure),
            ("intervention", self.turn.is_intervention),
        ];
        kinds.into_iter().filter(|(_, is_shown)| *is_shown).map(|(kind, _)| kind).collect()
    }

    /// Whether it is no more than "ok", or than what the agent will do next.
    fn is_slight(&self) -> bool {
        let says_more = |(_, cues): &&(Sentence, Cues)| {
            let reasons = [Cue::Cause, Cue::Contrast, Cue::Decision];
            !self.is_agents() || !cues.has(Cue::Narration) || reasons.iter().any(|it| cues.has(*it))
        };
        let length: usize = self.sentences.iter().filter(says_more).map(|it| it.0.length()).sum();
        length < 12 || length < 40 && self.kinds().is_empty()
    }

    /// The sentence that shares most words with `reply`, and the later one of two that share as many.
    fn sentence_answered_by(&self, reply: &Self) -> Option<String> {
        let words = |sentence: &Sentence| -> BTreeSet<String> {
            let all = sentence.text.split(|c: char| !c.is_alphanumeric());
            all.filter(|word| word.len() > 3).map(str::to_lowercase).collect()
        };
        let said: BTreeSet<String> = reply.sentences.iter().flat_map(|it| words(&it.0)).collect();
        let own = self.sentences.iter().map(|(sentence, _)| sentence);
        let shared = |sentence: &&Sentence| words(sentence).intersection(&said).count();
        let nearest = own.max_by_key(shared)?;
        // A rule such as "never push to main" stands by itself.
        if shared(&nearest) < 2 && reply.has(Cue::Standing) {
            return None;
        }
        Some(clip(&nearest.text, ANSWERED_CHARS).into_owned())
    }
}

/// Makes remarks of a session's turns. Each comes one turn late, since the reply to it is a sign.
#[derive(Default)]
pub struct Remarks {
    before: Option<Heard>,
    current: Option<Heard>,
    /// The agent's last words, which several messages of the person may answer.
    agents_last: Option<Heard>,
}

impl Remarks {
    /// Takes the next turn, or `None` at the end. Gives the turn before it, unless that is too slight.
    pub fn hear(&mut self, turn: Option<Turn>) -> Option<Remark> {
        let next = turn.map(Heard::new);
        let remark = self.remark(next.as_ref());
        let left = std::mem::replace(&mut self.current, next);
        if let Some(agents) = std::mem::replace(&mut self.before, left).filter(Heard::is_agents) {
            self.agents_last = Some(agents);
        }
        remark
    }

    fn remark(&self, next: Option<&Heard>) -> Option<Remark> {
        let heard = self.current.as_ref().filter(|heard| !heard.is_slight())?;
        let before = self.before.as_ref();
        let setting = Setting {
            turn: &heard.turn,
            is_first_reply: heard.is_agents() && before.is_some_and(|it| !it.is_agents()),
            is_aside: heard.is_agents()
                && next.is_some_and(Heard::is_agents)
                && heard.sentences.len() <= ASIDE_SENTENCES_MAX,
            announces_mending: heard.announces_mending(),
            is_assented_to: !heard.is_agents() && next.is_some_and(Heard::assents),
            is_assenting: heard.assents(),
        };
        let mut statements = Vec::new();
        for (position, (sentence, cues)) in heard.sentences.iter().enumerate() {
            let signs = signs(sentence, *cues, position, setting);
            statements.push(Statement { text: sentence.with_code(), signs });
        }
        let mut answers = None;
        if !heard.is_agents() && heard.length() <= TERSE_CHARS {
            let agents = before.filter(|it| it.is_agents()).or(self.agents_last.as_ref());
            answers = agents.and_then(|agents| agents.sentence_answered_by(heard));
        }
        let Turn { line, role, .. } = heard.turn;
        Some(Remark { line, role, statements, answers, kinds: heard.kinds() })
    }
}

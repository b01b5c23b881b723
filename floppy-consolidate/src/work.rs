//! Finds the logs of a piece of work that is finished.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{Note, NoteType};

use crate::Kind;
use crate::cluster::CLUSTER_NOTES_MAX;
use crate::judge::{Case, Judge};

const LOGS_MIN: usize = 3;
/// How many words at the start of a slug may name the work.
const NAME_WORDS_MAX: usize = 4;
const SCORE: f32 = 0.7;

/// Before a number, these count the stages of some work.
const STAGES: &str = "phase step stage part day week session round wave sprint batch chunk \
    milestone iteration attempt";
/// Before a number, these name the work.
const TICKETS: &str = "pr issue epic story ticket bug task";
/// In a slug, these say that the note is a record of work.
const RECORDS: &str = "plan kickoff status progress log worklog tracker handoff checkpoint todo \
    wip analysis investigation summary outcome retro retrospective postmortem final";
const DONE: &str = "done complete completed finished shipped landed merged closed resolved fixed";
const NOT_DONE: &str = "not yet until once when pending remaining remains next todo wip blocked \
    ongoing open partly partially almost nearly half";
/// Hosts put a note's type before its name.
const TYPES: &str = "project reference";

/// What a note's slug and summary say of it as a record of work.
struct Title {
    /// What the work may be called: the starts of its slug, and the tickets that it names.
    works: BTreeSet<String>,
    is_log: bool,
    /// Whether its slug has a date or a ticket.
    is_event: bool,
    is_done: bool,
    /// The number of its phase or step.
    stage: Option<u32>,
}

impl Judge<'_> {
    /// A merge for each finished piece of work, of its logs into the one that closes it.
    pub(crate) fn finished_works(&self) -> Vec<Case> {
        let titles: Vec<Title> = self.profiles.all.iter().map(|it| Title::of(it.note)).collect();
        let mut works: BTreeMap<(&str, String), Vec<usize>> = BTreeMap::new();
        for (number, title) in titles.iter().enumerate() {
            let note = self.note(number);
            // Two halves may each have a `migration`, and two machines each their own state.
            let scope = self.memory.layout().scope_dir(note.scope());
            let half = self.memory.layout().half(note.path()).unwrap_or_default();
            for work in &title.works {
                let place = if work.starts_with('#') { &scope } else { &format!("{scope}/{half}") };
                works.entry((work, place.clone())).or_default().push(number);
            }
        }
        // The longest name first, since `auth` may stand for several pieces of work.
        let mut works = Vec::from_iter(works);
        works.sort_by_key(|((work, _), _)| Reverse(work.matches('-').count()));

        let mut taken = BTreeSet::new();
        let mut cases = Vec::new();
        for ((work, _), named) in works {
            let mut logs = named.clone();
            logs.retain(|number| titles[*number].is_log);
            // One word before a date or a ticket, as in `incident-2026-01-05`, is only a category.
            if !work.contains(['-', '#']) {
                logs.retain(|number| !titles[*number].is_event);
            }
            // A name that most notes have without being logs is that of a project or a topic.
            if logs.len() < LOGS_MIN || 2 * logs.len() <= named.len() {
                continue;
            }
            let is_new = logs.iter().all(|number| !taken.contains(number));
            taken.extend(logs.iter().copied());
            if is_new {
                cases.extend(self.finished(work, logs, &titles));
            }
        }
        cases
    }

    /// The merge of `logs`, if the last of them says that the work is done.
    fn finished(&self, work: &str, mut logs: Vec<usize>, titles: &[Title]) -> Option<Case> {
        let are_dated = logs.iter().all(|number| self.profiles.all[*number].date.is_some());
        logs.sort_by_key(|number| {
            let Title { is_done, stage, .. } = titles[*number];
            let date = self.profiles.all[*number].date.filter(|_| are_dated);
            // "Done" with no stage is said of the whole work.
            (date, is_done && stage.is_none(), stage, is_done)
        });
        let last = *logs.last().filter(|last| titles[**last].is_done)?;
        let mut notes = vec![last];
        for log in logs.into_iter().rev().skip(1).take(CLUSTER_NOTES_MAX - 1) {
            if notes.iter().all(|other| !self.is_declined(&[log, *other])) {
                notes.insert(0, log);
            }
        }
        if notes.len() < LOGS_MIN {
            return None;
        }
        let mut reasons = vec![
            format!("all {} are logs of {work}", notes.len()),
            format!(
                "{} stays: it is the last, and says that the work is done",
                self.note(last).slug()
            ),
        ];
        reasons.extend(self.excess(&notes));
        Some(Case::new(Kind::Merge, notes, SCORE, reasons))
    }
}

impl Title {
    fn of(note: &Note) -> Self {
        let slug = words(note.slug());
        let summary = words(&note.summary().replace('#', " issue "));
        let both = || slug.iter().chain(&summary);
        let stage = numbers_after(STAGES, &slug).chain(numbers_after(STAGES, &summary)).next();
        let is_done = both().any(|it| is_in(DONE, it)) && !both().any(|it| is_in(NOT_DONE, it));
        let is_status = |word: &String| is_in(RECORDS, word) || is_in(DONE, word);
        let is_event =
            slug.iter().any(|word| is_year(word)) || numbers_after(TICKETS, &slug).next().is_some();
        let is_record =
            stage.is_some() || is_event || slug.iter().chain(summary.first()).any(is_status);
        // A rule outlives the work that taught it.
        let is_rule = note.is_pinned()
            || matches!(note.note_type(), Some(NoteType::Feedback | NoteType::User));

        let is_name = |word: &&String| {
            !word.starts_with(|c: char| c.is_ascii_digit())
                && ![STAGES, TICKETS, RECORDS, DONE, TYPES].iter().any(|list| is_in(list, word))
        };
        let name = slug.iter().skip_while(|word| !is_name(word)).take_while(is_name);
        let name: Vec<&str> = name.take(NAME_WORDS_MAX).map(String::as_str).collect();
        let mut works: BTreeSet<String> =
            (1..=name.len()).map(|length| name[..length].join("-")).collect();
        let tickets = numbers_after(TICKETS, &slug).chain(numbers_after(TICKETS, &summary));
        works.extend(tickets.map(|number| format!("#{number}")));
        Self { works, is_log: is_record && !is_rule, is_event, is_done, stage }
    }
}

/// In lower case, with a number apart from the letters before it, as in `phase2`.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let parts = [letters, &word[letters.len()..]];
        words.extend(parts.into_iter().filter(|part| !part.is_empty()).map(str::to_owned));
    }
    words
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_year(word: &str) -> bool {
    matches!(word.parse::<u32>(), Ok(2000..=2099))
}

/// The numbers that follow a word of `list`.
fn numbers_after(list: &str, words: &[String]) -> impl Iterator<Item = u32> {
    words.windows(2).filter_map(|pair| pair[1].parse().ok().filter(|_| is_in(list, &pair[0])))
}

//! Tells from a prompt alone whether the person corrects the agent or states a lasting preference.
//!
//! The fitted model does not serve here. It leans on the agent's reply, and on a sentence's length,
//! and the clearest corrections are short.

use super::cues::{Cue, Cues};
use super::sentences::{Place, Sentence, sentences};
use super::signs::has_question_mark;

/// A longer prompt is a brief or a paste, whose "never" and "don't" are about one task.
const PROMPT_CHARS_MAX: usize = 600;
/// "No, thanks" and "never mind" hold no fact.
const SENTENCE_CHARS_MIN: usize = 12;
const PLAINNESS_MIN: f64 = 0.6;
/// Turns of speech that have a cue and mean nothing by it.
const IDIOMS: [&str; 8] = [
    "never mind",
    "don't worry",
    "dont worry",
    "don't know",
    "dont know",
    "no, thank",
    "as always",
    ", not sure",
];

/// The first sentence of `prompt` that does, with its secrets masked.
pub(crate) fn lasting_sentence(prompt: &str) -> Option<String> {
    let sentences = sentences(prompt);
    if sentences.iter().map(Sentence::length).sum::<usize>() > PROMPT_CHARS_MAX {
        return None;
    }
    // "No." is a sentence of its own, and the next one says what is right.
    let refuses = sentences.first().is_some_and(|first| {
        ["no", "nope", "wrong"].contains(&first.text.to_lowercase().trim_end_matches(['.', '!']))
    });
    let is_lasting = |sentence: &Sentence| {
        let mut prose = sentence.prose().to_lowercase().replace('’', "'");
        for idiom in IDIOMS {
            prose = prose.replace(idiom, " x ");
        }
        let cues = Cues::of(&prose);
        sentence.place != Place::TableRow
            && sentence.length() >= SENTENCE_CHARS_MIN
            && sentence.plainness() >= PLAINNESS_MIN
            && !has_question_mark(&sentence.text)
            && (refuses
                || cues.has(Cue::Objection)
                || cues.has(Cue::Standing) && !cues.has(Cue::Asking))
    };
    sentences.into_iter().find(is_lasting).map(|sentence| sentence.text)
}

#[cfg(test)]
mod tests {
    use super::lasting_sentence;

    #[test]
    fn corrections_and_standing_wishes_are_heard() {
        for prompt in [
            "No, use pnpm here.",
            "no we deploy from the release branch",
            "That’s not right, the port is 8443",
            "Please don't touch the billing schema.",
            "From now on run the linter before each commit",
            "I prefer small commits.",
            "Use tabs, not spaces",
            "Nein, wir nehmen hier pnpm.",
            "Всегда запускай тесты перед коммитом",
            "今後はコミットの前にテストを実行してください。",
            "不要直接改生产数据库。",
        ] {
            assert_eq!(lasting_sentence(prompt).as_deref(), Some(prompt));
        }
        assert_eq!(lasting_sentence("No. The port is 8443.").unwrap(), "The port is 8443.");
    }

    #[test]
    fn questions_tasks_idioms_and_pastes_are_not() {
        let brief = "Add a button to the page. Never block the main thread. ".repeat(12);
        for prompt in [
            "Add a retry to the uploader",
            "Why does the build always fail?",
            "why does the build always fail",
            "Never mind, go on with the next one.",
            "No, thanks. That is all for today",
            "no",
            "Look at `always --never` and tell me more",
            "```\nerror: never run this as root\n```",
            "2026-01-02T10:00 [warn] worker=3 never pid=71 /srv/app",
            &brief,
        ] {
            assert_eq!(lasting_sentence(prompt), None, "{prompt}");
        }
    }
}

//! The agent's answer, as data.

use floppy_model::{clip, one_line};
use floppy_ops::{Failure, FailureKind};
use floppy_text::mask_secrets;
use serde::Deserialize;
use serde_json::Value;

/// More than a person would review. An answer with more has gone astray.
const ENTRIES_MAX: usize = 100;

/// Each entry is read later and by itself, so that a bad one can be named.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    pub(super) notes: Option<Vec<Value>>,
    pub(super) corrections: Option<Vec<Value>>,
    pub(super) merges: Option<Vec<Value>>,
}

#[derive(Debug, Deserialize)]
pub(super) struct NewNote {
    pub(super) slug: String,
    pub(super) description: String,
    pub(super) body: Option<String>,
    #[serde(rename = "type")]
    pub(super) note_type: Option<String>,
    pub(super) evidence: Option<String>,
    #[serde(flatten)]
    pub(super) ground: Ground,
}

#[derive(Debug, Deserialize)]
pub(super) struct Correction {
    pub(super) note: String,
    pub(super) description: Option<String>,
    pub(super) body: Option<String>,
    pub(super) evidence: Option<String>,
    #[serde(flatten)]
    pub(super) ground: Ground,
}

#[derive(Debug, Deserialize)]
pub(super) struct Merge {
    pub(super) proposal: String,
    pub(super) description: Option<String>,
    pub(super) body: Option<String>,
}

/// What a new fact rests on.
#[derive(Debug, Deserialize)]
pub(super) struct Ground {
    pub(super) source: String,
    pub(super) quote: String,
}

impl Answer {
    /// Reads the object in `output`. Models like to put a fence or a sentence around it.
    pub(super) fn read(output: &str) -> Result<Self, Failure> {
        // Only the first object counts, or an inner one of a cut answer could pass for the whole.
        let at_line_start = output.match_indices('{').find(|(at, _)| {
            output[..*at].rsplit('\n').next().is_some_and(|before| before.trim().is_empty())
        });
        let first_key = output.find("{\"");
        let start = [at_line_start.map(|(at, _)| at), first_key].into_iter().flatten().min();
        let Some(start) = start else {
            return Err(match output.trim() {
                "" => unusable("is empty"),
                words => {
                    let words = clip(&one_line(&mask_secrets(words)), 200).into_owned();
                    unusable(&format!("has no JSON object, and reads “{words}”"))
                }
            });
        };
        let mut stream = serde_json::Deserializer::from_str(&output[start..]);
        let answer = Self::deserialize(&mut stream).map_err(|error| {
            let fault =
                if error.is_eof() { "is cut off" } else { "is not in the form that was asked for" };
            unusable(&format!("{fault}: {}", clip(&error.to_string(), 300))).caused_by(error)
        })?;
        let lists = [&answer.notes, &answer.corrections, &answer.merges];
        if lists.iter().all(|list| list.is_none()) {
            return Err(unusable("has none of the lists `notes`, `corrections` and `merges`"));
        }
        let entries: usize = lists.into_iter().flatten().map(Vec::len).sum();
        if entries > ENTRIES_MAX {
            return Err(unusable(&format!(
                "has {entries} entries, and at most {ENTRIES_MAX} are taken"
            )));
        }
        Ok(answer)
    }
}

fn unusable(fault: &str) -> Failure {
    Failure::new(
        FailureKind::Refused,
        format!("the agent's answer {fault}"),
        "nothing was marked as reviewed, so run this again; `--dry-run` shows what is asked",
    )
}

#[cfg(test)]
mod tests {
    use super::Answer;

    const WHOLE: &str = r#"{"notes": [{"slug": "a", "inner": {"notes": []}}], "merges": null}"#;

    #[test]
    fn the_object_is_found_in_a_fence_and_among_words() {
        let pretty = "{\n  \"notes\": [\n    {\"slug\": \"a\"}\n  ]\n}";
        for output in [
            format!("\u{feff}{WHOLE}\r\n"),
            format!("Here it is, as {{asked}}: {WHOLE} Done."),
            format!("Sure.\n```json\n{pretty}\n```\nAnything else?"),
        ] {
            assert_eq!(Answer::read(&output).unwrap().notes.unwrap().len(), 1, "{output}");
        }
    }

    #[test]
    fn an_answer_that_is_cut_anywhere_is_an_error() {
        for end in 0..WHOLE.len() {
            assert!(Answer::read(&WHOLE[..end]).is_err(), "{}", &WHOLE[..end]);
        }
        assert!(Answer::read(&WHOLE[..40]).unwrap_err().message.contains("is cut off"));
    }

    #[test]
    fn another_object_is_not_an_answer_with_nothing_in_it() {
        for output in ["{}", r#"{"error": "overloaded"}"#, r#"{"notes": "none"}"#, "[]"] {
            assert!(Answer::read(output).is_err(), "{output}");
        }
    }
}

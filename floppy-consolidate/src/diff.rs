//! A few lines that show how notes differ.

use floppy_model::{Note, clip, one_line};
use floppy_text::mask_secrets;
use foldhash::HashSet;
use similar::{ChangeTag, TextDiff};

const LINE_CHARS_MAX: usize = 200;
const EXCERPT_CHARS_MAX: usize = 80;
const SENTENCES_MAX: usize = 150;

/// Their descriptions, then the two sentences that are most alike.
pub(crate) fn short_diff(old: &Note, new: &Note) -> String {
    let [first, second] = [old, new].map(|note| safe(note.body()));
    let [first, second] = [&first, &second].map(|body| sentences(body));
    let pairs = first.iter().flat_map(|a| second.iter().map(move |b| (a, b)));
    let shared = pairs
        .map(|(a, b)| (a.1.intersection(&b.1).count() * 100 / a.1.len().max(b.1.len()), a.0, b.0));
    let closest = shared
        .filter(|(percent, ..)| *percent >= 35)
        .max_by_key(|(percent, ..)| (*percent < 100, *percent));
    lines(&safe(old.summary()), &safe(new.summary()))
        + &closest.map(|(_, a, b)| lines(a, b)).unwrap_or_default()
}

/// The descriptions of the notes that go, then what stays.
pub(crate) fn overview(gone: &[&Note], kept: &str) -> String {
    let line = |mark: char, text: &str| format!("{mark} {}\n", clip(&safe(text), LINE_CHARS_MAX));
    gone.iter().map(|note| line('-', note.summary())).chain([line('+', kept)]).collect()
}

/// The start of `text`, to be quoted in a reason.
pub(crate) fn excerpt(text: &str) -> String {
    clip(&safe(text), EXCERPT_CHARS_MAX).into_owned()
}

/// Secrets are masked first, since a cut one would no longer be recognised.
fn safe(text: &str) -> String {
    one_line(&mask_secrets(text))
}

fn sentences(body: &str) -> Vec<(&str, HashSet<&str>)> {
    let all = body
        .split_inclusive(". ")
        .flat_map(|part| part.split_inclusive('。'))
        .map(|sentence| (sentence.trim(), sentence.split_whitespace().collect::<HashSet<_>>()));
    all.filter(|(_, words)| words.len() >= 5).take(SENTENCES_MAX).collect()
}

/// One line with the changed words marked if they are few, or else both versions.
fn lines(old: &str, new: &str) -> String {
    let old = clip(old, LINE_CHARS_MAX);
    let new = clip(new, LINE_CHARS_MAX);
    let diff = TextDiff::from_words(&*old, &*new);
    if diff.ops().len() > 7 || diff.ratio() < 0.7 {
        return format!("- {old}\n+ {new}\n");
    }
    let changes: Vec<_> = diff.iter_all_changes().collect();
    let marked = changes.chunk_by(|a, b| a.tag() == b.tag()).map(|run| {
        let text: String = run.iter().map(|change| change.value()).collect();
        match run[0].tag() {
            ChangeTag::Equal => text,
            ChangeTag::Delete => format!("[-{text}-]"),
            ChangeTag::Insert => format!("{{+{text}+}}"),
        }
    });
    format!("{} {}\n", if old == new { '=' } else { '~' }, marked.collect::<String>())
}

//! Whether a note's own words say that it takes another's place.

use floppy_model::{Memory, Note};

/// Just before a link, these say that the linked note is the old one.
const RETIRES: [&str; 12] = [
    "supersedes",
    "superseding",
    "replaces",
    "obsoletes",
    "overrides",
    "reverses",
    "reverts",
    "corrects",
    "contradicts",
    "заменяет",
    "отменяет",
    "取代",
];
/// Just before a link, these say that the linked note is the new one.
const IS_RETIRED: [&str; 12] = [
    "superseded",
    "replaced by",
    "obsolete",
    "outdated",
    "overridden by",
    "reversed by",
    "corrected by",
    "corrected in",
    "deprecated",
    "устарел",
    "заменен",
    "廃止",
];

/// How a note is known to be the old one.
pub(crate) struct Succession {
    /// Whether it is said of the whole note, in frontmatter or in its opening.
    pub(crate) is_declared: bool,
    pub(crate) reason: String,
}

/// What says that `new` takes the place of `old`.
pub(crate) fn succession(memory: &Memory, old: &Note, new: &Note) -> Option<Succession> {
    if let Some(said) = said_in(memory, old, new, "superseded_by", &IS_RETIRED, "itself") {
        return Some(said);
    }
    said_in(memory, new, old, "supersedes", &RETIRES, old.slug())
}

/// The first link from `from` to `to` that stands in the field `key`, or after one of `cues`.
///
/// `subject` is what the reason calls the note that is retired.
fn said_in(
    memory: &Memory,
    from: &Note,
    to: &Note,
    key: &str,
    cues: &[&str],
    subject: &str,
) -> Option<Succession> {
    for link in from.links() {
        if memory.linked_note(from.path(), link).is_none_or(|linked| linked.path() != to.path()) {
            continue;
        }
        let start = link.span().start;
        let place = format!("{}:{}", from.slug(), from.text().position(start).line);
        if link.is_in_frontmatter() {
            if from.field(key).is_some_and(|field| field.span().contains(&start)) {
                let reason = format!("{place} has `{key}: {}`", to.slug());
                return Some(Succession { is_declared: true, reason });
            }
        } else if let Some(cue) = cue_before(from, start, cues) {
            let reason = format!("{place} says \"{cue}\" of {subject}");
            return Some(Succession { is_declared: false, reason });
        }
    }
    None
}

/// The one of `cues` that leads up to the offset `start` in the note's body.
fn cue_before<'c>(note: &Note, start: usize, cues: &[&'c str]) -> Option<&'c str> {
    let text = note.as_str();
    let from = text.floor_char_boundary(start.saturating_sub(48)).max(note.body_start());
    let before = text.get(from..start)?.to_lowercase();
    // Further off, or in another sentence, the word is about something else.
    let leads_to_link =
        |rest: &str| rest.split_whitespace().count() <= 3 && !rest.contains(['.', '。', ']', ')']);
    cues.iter()
        .copied()
        .find(|cue| before.rsplit_once(cue).is_some_and(|(_, rest)| leads_to_link(rest)))
}

/// What says that `old` opens by calling itself retired, and names `new` first.
pub(crate) fn banner(memory: &Memory, old: &Note, new: &Note) -> Option<Succession> {
    const BANNERS: [&str; 8] = [
        "superseded",
        "retired",
        "obsolete",
        "outdated",
        "deprecated",
        "tombstone",
        "устарело",
        "廃止",
    ];
    let opening = |text: &str| {
        text.split(|c: char| !c.is_alphabetic())
            .find(|word| !word.is_empty())
            .map(str::to_lowercase)
    };
    let word = [old.summary(), old.body()]
        .into_iter()
        .filter_map(opening)
        .find(|word| BANNERS.contains(&word.as_str()))?;
    let first = old.links().iter().find_map(|link| memory.linked_note(old.path(), link));
    let names_it = match first {
        Some(first) => first.path() == new.path(),
        None => old.summary().contains(new.path().file_name()),
    };
    if !names_it {
        return None;
    }
    let reason = format!("{} opens with \"{word}\" and names {}", old.slug(), new.slug());
    Some(Succession { is_declared: true, reason })
}

/// Whether `old` is named as a plan and `new` as something done.
pub(crate) fn is_plan_and_outcome(old: &Note, new: &Note) -> bool {
    const PLANNED: [&str; 8] =
        ["plan", "planned", "todo", "proposal", "proposed", "pending", "wip", "deferred"];
    const DONE: [&str; 8] =
        ["done", "shipped", "landed", "merged", "completed", "implemented", "resolved", "outcome"];
    let has = |note: &Note, words: &[&str]| {
        let title = format!("{} {}", note.slug(), note.summary()).to_lowercase();
        title.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
    };
    has(old, &PLANNED) && !has(old, &DONE) && has(new, &DONE) && !has(new, &PLANNED)
}

//! Whether a note's own words say that it takes another's place.

use floppy_model::{LinkKind, Memory, Note};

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
    [(old, new, "superseded_by", &IS_RETIRED), (new, old, "supersedes", &RETIRES)]
        .into_iter()
        .find_map(|(from, to, key, cues)| {
            let links = from.links().iter().filter(|link| {
                memory
                    .linked_note(from.path(), link)
                    .is_some_and(|linked| linked.path() == to.path())
            });
            links.into_iter().find_map(|link| {
                let (start, text) = (link.span().start, from.as_str());
                let line = from.text().position(start).line;
                if link.kind() == LinkKind::Relation {
                    let is_declared =
                        from.field(key).is_some_and(|field| field.span().contains(&start));
                    return is_declared.then(|| Succession {
                        is_declared,
                        reason: format!("{}:{line} has `{key}: {}`", from.slug(), to.slug()),
                    });
                }
                let before = text[text
                    .floor_char_boundary(start.saturating_sub(48))
                    .max(from.body_start())..start]
                    .to_lowercase();
                // Further off, or in another sentence, the word is about something else.
                let leads_to_link = |rest: &str| {
                    rest.split_whitespace().count() <= 3 && !rest.contains(['.', '。', ']', ')'])
                };
                let cue = cues.iter().find(|cue| {
                    before.rsplit_once(**cue).is_some_and(|(_, rest)| leads_to_link(rest))
                })?;
                Some(Succession {
                    is_declared: false,
                    reason: format!(
                        "{}:{line} says \"{cue}\" of {}",
                        from.slug(),
                        if key == "supersedes" { to.slug() } else { "itself" }
                    ),
                })
            })
        })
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
    let names_it = first.map_or_else(
        || old.summary().contains(new.path().file_name()),
        |first| first.path() == new.path(),
    );
    names_it.then(|| Succession {
        is_declared: true,
        reason: format!("{} opens with \"{word}\" and names {}", old.slug(), new.slug()),
    })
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

//! `history`.

use std::collections::BTreeSet;
use std::fmt;

use floppy_model::{Date, Evidence, File, Memory, Note, RelPath, Role, clip, one_line};
use floppy_repo::{Commit, Holder};
use serde::Serialize;

use crate::{Failure, FailureKind, Outcome, Session, find};

/// What happened to a note and to those that it took the place of, newest first.
#[derive(Debug, Serialize)]
pub struct History {
    slug: String,
    events: Vec<Event>,
    shallow: bool,
}

#[derive(Debug, Serialize)]
struct Event {
    /// Null for a change that is not committed, as are the date, the author and the subject.
    commit: Option<String>,
    date: Option<Date>,
    author: Option<String>,
    subject: Option<String>,
    kind: &'static str,
    path: RelPath,
    from: Option<RelPath>,
    description: Option<String>,
    evidence: Option<Evidence>,
    as_of: Option<Date>,
    changes: Vec<String>,
}

/// Follows a note back through renames, merges and replacements. A note that is gone has a history too.
pub fn history(session: &Session, name: &str) -> Result<History, Failure> {
    let (site, memory) = session.load()?;
    let current = match find::note(site, &memory, name) {
        Err(failure) if failure.kind != FailureKind::NotFound => return Err(failure),
        found => found,
    };
    let typed = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".md");
    let slug = current.as_ref().map_or(typed, |note| note.slug()).to_owned();
    let mut slugs: BTreeSet<String> = current
        .iter()
        .flat_map(|note| note.replaces())
        .chain([slug.as_str()])
        .map(str::to_owned)
        .collect();
    let holders: Vec<Holder> =
        site.holders().into_iter().filter(|holder| holder.mounts().next().is_some()).collect();
    if holders.is_empty() {
        return Err(floppy_repo::Error::NotARepository(site.dir().to_owned()).into());
    }
    // Each version may name more former slugs, so the walk is repeated until none is new.
    let mut steps = loop {
        let (known, mut steps) = (slugs.len(), Vec::new());
        for holder in &holders {
            steps.extend(walk(holder, &memory, &mut slugs)?);
        }
        if slugs.len() == known {
            break steps;
        }
    };
    steps.sort_by_key(|step: &Step| std::cmp::Reverse(step.commit.time));
    let mut events: Vec<Event> = steps
        .iter()
        .flat_map(|step| events(Some(&step.commit), &step.before, &step.after))
        .collect();
    if let Ok(note) = &current {
        let committed = steps
            .iter()
            .flat_map(|step| &step.after)
            .find(|old| old.slug() == note.slug() || note.replaces().contains(&old.slug()));
        let is_same = |old: &Note| {
            old.path() == note.path()
                && old.as_str().replace('\r', "") == note.as_str().replace('\r', "")
        };
        if !committed.is_some_and(is_same) {
            events.splice(
                0..0,
                self::events(None, &Vec::from_iter(committed.cloned()), &[(*note).clone()]),
            );
        }
    }
    let shallow = holders.iter().any(|holder| holder.git().is_shallow());
    if shallow {
        session.notice(
            "this is a shallow clone, so the history is cut short: run `git fetch --unshallow`",
        );
    }
    match current {
        Err(unknown) if events.is_empty() => Err(unknown),
        _ => Ok(History { slug, events, shallow }),
    }
}

/// The versions of the followed notes that one commit replaced, and those that it made.
struct Step {
    commit: Commit,
    before: Vec<Note>,
    after: Vec<Note>,
}

fn walk(
    holder: &Holder,
    memory: &Memory,
    slugs: &mut BTreeSet<String>,
) -> Result<Vec<Step>, Failure> {
    let glob = |(dir, slug): (&str, &String)| {
        let [dir, slug] = [dir, slug].map(floppy_repo::escape_glob);
        format!(":(top,glob){}", format!("{dir}/**/{slug}.md").trim_start_matches('/'))
    };
    let globs: Vec<String> = holder
        .mounts()
        .flat_map(|(_, dir)| slugs.iter().map(move |slug| (dir, slug)))
        .map(glob)
        .collect();
    let (objects, mut steps) = (holder.git().objects(), Vec::new());
    for commit in
        holder.git().log(&["--full-history", "--no-merges", "--date-order"], "HEAD", &globs)?
    {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for change in &commit.changes {
            let location = RelPath::new(&change.path).map(|path| holder.location_of(&path));
            let Some(path) = location
                .as_ref()
                .ok()
                .and_then(|location| location.in_memory())
                .filter(|path| memory.layout().role(path) == Role::Note)
            else {
                continue;
            };
            for (blob, versions) in [(&change.before, &mut before), (&change.after, &mut after)] {
                let bytes = blob.as_ref().map(|blob| objects.blob(blob)).transpose()?;
                versions.extend(bytes.and_then(|bytes| {
                    File::parse(memory.layout(), path.clone(), Ok(bytes)).note().cloned()
                }));
            }
            if change.before.is_none()
                && let Some(new) = after.last()
            {
                slugs.extend(renamed_by_hand(holder, memory, &commit, &change.path, new)?);
            }
        }
        slugs.extend(after.iter().flat_map(|note: &Note| note.replaces()).map(str::to_owned));
        steps.push(Step { commit, before, after });
    }
    Ok(steps)
}

/// The former slug of a note that `commit` added at `path`. Git's guess counts only if the text is the same.
fn renamed_by_hand(
    holder: &Holder,
    memory: &Memory,
    commit: &Commit,
    path: &str,
    new: &Note,
) -> Result<Option<String>, Failure> {
    let from =
        holder.git().renamed_from(&commit.id, path).and_then(|from| RelPath::new(&from).ok());
    let Some((from, parent)) = from.zip(commit.parents.first()) else { return Ok(None) };
    let bytes = holder.git().objects().file(parent, from.as_str())?.unwrap_or_default();
    let old = File::parse(memory.layout(), new.path().clone(), Ok(bytes));
    Ok(old.note().filter(|old| has_same_text(old, new)).map(|_| from.stem().to_owned()))
}

fn has_same_text(old: &Note, new: &Note) -> bool {
    old.body() == new.body() && old.description() == new.description()
}

fn events(commit: Option<&Commit>, before: &[Note], after: &[Note]) -> Vec<Event> {
    let mut left: Vec<&Note> =
        before.iter().filter(|old| after.iter().all(|new| new.path() != old.path())).collect();
    let event = |kind, note: &Note, from: Option<&Note>, changes| Event {
        commit: commit.map(|commit| commit.id.clone()),
        date: commit.map(|commit| commit.date),
        author: commit.map(|commit| commit.author.clone()),
        subject: commit.map(|commit| commit.subject.clone()),
        kind,
        path: note.path().clone(),
        from: from.map(|old| old.path().clone()),
        description: note.description().map(str::to_owned),
        evidence: note.evidence(),
        as_of: note.as_of(),
        changes,
    };
    let mut events = Vec::new();
    for new in after {
        let origin =
            left.iter().position(|old| old.slug() == new.slug() || has_same_text(old, new));
        events.push(match (before.iter().find(|old| old.path() == new.path()), origin) {
            (Some(old), _) => event("changed", new, None, differences(Some(old), new)),
            (None, Some(at)) => {
                let old = left.remove(at);
                event(
                    if old.slug() == new.slug() { "moved" } else { "renamed" },
                    new,
                    Some(old),
                    differences(Some(old), new),
                )
            }
            (None, None) => event("added", new, None, differences(None, new)),
        });
    }
    events.extend(left.into_iter().map(|old| {
        match after.iter().find(|new| new.replaces().contains(&old.slug())) {
            Some(heir) => event("replaced", old, None, vec![format!("by {}", heir.slug())]),
            None => event("removed", old, None, Vec::new()),
        }
    }));
    events
}

fn differences(old: Option<&Note>, new: &Note) -> Vec<String> {
    let value = |note: &Note, key: &str| match key {
        "cites" => Some(note.values(key).join(", ")).filter(|cites| !cites.is_empty()),
        _ => note
            .value(key)
            .map(|text| clip(&one_line(&floppy_text::mask_secrets(text)), 200).into_owned()),
    };
    let fields = ["description", "evidence", "as_of", "cites", "superseded_by"]
        .into_iter()
        .filter_map(|key| match (old.map(|old| value(old, key)), value(new, key)) {
            (None, now) => Some(format!("{key}: {}", now?)),
            (Some(was), now) => (was != now).then(|| {
                format!(
                    "{key}: {} → {}",
                    was.as_deref().unwrap_or("none"),
                    now.as_deref().unwrap_or("none")
                )
            }),
        });
    let body = old.filter(|old| one_line(old.body()) != one_line(new.body()));
    fields
        .chain(body.map(|old| {
            format!(
                "body: {} → {} characters",
                old.body().chars().count(),
                new.body().chars().count()
            )
        }))
        .collect()
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for run in self.events.chunk_by(|a, b| a.commit == b.commit) {
            match &run[0] {
                Event {
                    commit: Some(id),
                    date: Some(date),
                    author: Some(author),
                    subject: Some(subject),
                    ..
                } => writeln!(f, "{date} {id:.8} {author}: {subject}")?,
                _ => writeln!(f, "Not committed")?,
            }
            for Event { kind, path, from, changes, .. } in run {
                writeln!(
                    f,
                    "  {kind} {}{path}",
                    from.as_ref().map(|from| format!("{from} to ")).unwrap_or_default()
                )?;
                changes.iter().try_for_each(|change| writeln!(f, "    {change}"))?;
            }
        }
        Ok(())
    }
}

impl Outcome for History {}

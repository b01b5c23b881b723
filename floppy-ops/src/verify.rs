//! `verify`.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use floppy_edit::Revision;
use floppy_lint::Code;
use floppy_model::{Citation, Drift, Memory, Note, RelPath, count};
use floppy_repo::{Site, literal};
use serde::Serialize;
use similar::{DiffTag, TextDiff};

use crate::{Failure, Outcome, Session, Written, drift, find};

/// What has become of the code that notes rest on.
#[derive(Debug, Serialize)]
pub struct Verified {
    notes: Vec<Checked>,
    /// How many notes were looked at.
    checked: usize,
    #[serde(flatten)]
    written: Written,
    #[serde(skip)]
    confirmed: bool,
}

#[derive(Debug, Serialize)]
struct Checked {
    slug: String,
    path: RelPath,
    citations: Vec<Cited>,
    /// The paths in its backticks that were once tracked and are now gone.
    gone: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Cited {
    cites: String,
    state: &'static str,
    /// Where the code is now, if that is another place.
    now: Option<String>,
    diff: Option<String>,
    /// The citation that a confirmation would store.
    #[serde(skip)]
    renewed: Option<String>,
}

impl Checked {
    fn has_drifted(&self) -> bool {
        self.citations.iter().any(|cited| matches!(cited.state, "changed" | "gone"))
    }

    fn renewed_citations(&self) -> Result<Vec<String>, Failure> {
        let not_found = |cited: &Cited| {
            Failure::refused(
                format!(
                    "{} cites {}, which cannot be found, so nothing was renewed",
                    self.slug, cited.cites
                ),
                format!(
                    "run `floppy edit {} --uncite {}`, with `--cite` for where the code is now",
                    self.slug, cited.cites
                ),
            )
        };
        self.citations
            .iter()
            .map(|cited| cited.renewed.clone().ok_or_else(|| not_found(cited)))
            .collect()
    }
}

/// Checks one note or all. `confirm` says that the note was read against the code and is true,
/// and with no name that each drifted one is.
pub fn verify(session: &Session, name: Option<&str>, confirm: bool) -> Result<Verified, Failure> {
    let site = session.site()?;
    let deleted = deleted_paths(session, site)?;
    if !confirm {
        return check(site, &session.load()?.1, name, &deleted);
    }
    // The citations are read under the lock, or a renewal would undo a `--cite` made meanwhile.
    let renewed =
        session.edit(&format!("verify {} --confirm", name.unwrap_or("all")), |_, editor| {
            let verified = check(site, editor.memory(), name, &deleted)?;
            for note in verified.notes.iter().filter(|note| name.is_some() || note.has_drifted()) {
                let mut revision = Revision::default();
                revision.fields.cites = Some(note.renewed_citations()?);
                revision.fields.as_of = Some(session.today());
                editor.revise(&note.path, &revision)?;
            }
            Ok(verified)
        })?;
    Ok(Verified { written: renewed.written, confirmed: true, ..renewed.detail })
}

fn check(
    site: &Site,
    memory: &Memory,
    name: Option<&str>,
    deleted: &BTreeSet<String>,
) -> Result<Verified, Failure> {
    let notes: Vec<&Note> = match name {
        Some(name) => vec![find::living(site, memory, name)?],
        None => memory.notes().filter(|note| drift::applies(site, note.scope())).collect(),
    };
    let checked = notes.iter().map(|note| Checked {
        slug: note.slug().to_owned(),
        path: note.path().clone(),
        citations: note.values("cites").into_iter().map(|item| cited(site, item)).collect(),
        gone: gone_paths(site, note, deleted),
    });
    let shown =
        checked.filter(|note| name.is_some() || note.has_drifted() || !note.gone.is_empty());
    Ok(Verified {
        notes: shown.collect(),
        checked: notes.len(),
        written: Written::default(),
        confirmed: false,
    })
}

fn cited(site: &Site, item: &str) -> Cited {
    let unknown =
        |cites: String| Cited { cites, state: "unreadable", now: None, diff: None, renewed: None };
    let Ok(citation) = item.parse::<Citation>() else { return unknown(item.to_owned()) };
    let Some(found) = drift::read(site.project(), citation.path()).drift(&citation) else {
        return unknown(citation.place());
    };
    let renamed =
        || RelPath::new(&site.project().git().ok()?.renamed_to(citation.path().as_str())?).ok();
    let path =
        (found == Drift::Gone).then(renamed).flatten().unwrap_or_else(|| citation.path().clone());
    let content = match drift::read(site.project(), &path) {
        Code::Content(content) => Some(content),
        _ => None,
    };
    let (lines, diff) = match (citation.drift(content.as_deref()), &content) {
        (Drift::Moved(lines), _) => (Some(lines), None),
        (Drift::Changed, Some(content)) => {
            let (lines, diff) =
                change(site, &citation, content).unwrap_or((citation.lines(), None));
            // A cloned note may cite a file that was once tracked, and is now the user's own.
            (lines, diff.filter(|_| site.may_quote(&path)))
        }
        _ => (citation.lines(), None),
    };
    let now = Citation::new(path, lines);
    Cited {
        state: match found {
            Drift::Same => "same",
            Drift::Moved(_) => "moved",
            Drift::Changed => "changed",
            Drift::Gone => "gone",
            _ => "unpinned",
        },
        now: Some(now.place()).filter(|place| *place != citation.place()),
        renewed: content
            .and_then(|content| now.pinned(&content).ok())
            .map(|pinned| pinned.to_string()),
        cites: citation.place(),
        diff,
    }
}

/// Finds the cited version in the history. Gives the lines that the code is on now, and the diff.
fn change(
    site: &Site,
    citation: &Citation,
    content: &[u8],
) -> Option<(Option<RangeInclusive<usize>>, Option<String>)> {
    const DIFF_LINES_MAX: usize = 60;
    let git = site.project().git().ok()?;
    let (objects, commits) =
        (git.objects(), git.log(&["-n500"], "HEAD", &[literal(citation.path().as_str())]).ok()?);
    let mut versions = commits
        .iter()
        .flat_map(|commit| &commit.changes)
        .filter_map(|change| objects.blob(change.after.as_ref()?).ok());
    let (old, lines) = versions.find_map(|old| match citation.drift(Some(&old)) {
        Drift::Same => Some((old, citation.lines())),
        Drift::Moved(lines) => Some((old, Some(lines))),
        _ => None,
    })?;
    let [old, new] =
        [&old[..], content].map(|bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n"));
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(&old, &new);
    let span = lines.as_ref().map_or(0..usize::MAX, |lines| lines.start() - 1..*lines.end());
    // An unchanged line has one place in the new text, and a changed one has all that replaced it.
    let place = |line: usize| {
        let op = diff.ops().iter().find(|op| op.old_range().contains(&line))?;
        let same = op.new_range().start + line - op.old_range().start;
        Some(if op.tag() == DiffTag::Equal { same..same + 1 } else { op.new_range() })
    };
    let now = lines.and_then(|_| Some(place(span.start)?.start + 1..=place(span.end - 1)?.end));
    let unified = diff.unified_diff();
    let hunks = unified.iter_hunks().filter(|hunk| {
        hunk.ops().iter().any(|op| {
            op.tag() != DiffTag::Equal
                && op.old_range().start < span.end
                && op.old_range().end > span.start
        })
    });
    let text = floppy_text::mask_secrets(&hunks.map(|hunk| hunk.to_string()).collect::<String>())
        .into_owned();
    let mut shown: String = text.split_inclusive('\n').take(DIFF_LINES_MAX).collect();
    if shown.len() < text.len() {
        shown += &format!("… and {} more\n", count(text.lines().count() - DIFF_LINES_MAX, "line"));
    }
    Some((now, Some(shown)))
}

fn deleted_paths(session: &Session, site: &Site) -> Result<BTreeSet<String>, Failure> {
    let Ok(git) = site.project().git() else {
        session.notice("there is no git history here, so paths in backticks were not checked");
        return Ok(BTreeSet::new());
    };
    if git.is_shallow() {
        session.notice(
            "this is a shallow clone, so older changes are not seen: run `git fetch --unshallow`",
        );
    }
    let committed = git
        .log(&["--diff-filter=D"], "HEAD", &[])?
        .into_iter()
        .flat_map(|commit| commit.changes)
        .map(|change| change.path);
    let pending = git
        .position()?
        .changes
        .into_iter()
        .filter(|change| change.code.contains('D'))
        .map(|change| change.path);
    Ok(committed.chain(pending).collect())
}

fn gone_paths(site: &Site, note: &Note, deleted: &BTreeSet<String>) -> Vec<String> {
    let spans = note.as_str().lines().flat_map(|line| line.split('`').skip(1).step_by(2));
    let paths = spans
        .filter_map(|span| span.parse::<Citation>().ok().filter(|_| span.contains(['/', '.'])))
        .map(|cited| cited.path().to_string());
    let was_tracked = |path: &String| {
        let dir = format!("{path}/");
        deleted.contains(path)
            || deleted.range(dir.clone()..).next().is_some_and(|file| file.starts_with(&dir))
    };
    let gone = paths
        .filter(was_tracked)
        .filter(|path| RelPath::new(path).is_ok_and(|path| !drift::exists(site.project(), &path)));
    gone.collect::<BTreeSet<_>>().into_iter().collect()
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for note in &self.notes {
            writeln!(
                f,
                "{}{}",
                note.path,
                if note.citations.is_empty() { " cites no code" } else { "" }
            )?;
            for Cited { cites, state, now, diff, .. } in &note.citations {
                let now = now.as_ref().map(|place| format!(", now at {place}")).unwrap_or_default();
                let unseen = if *state == "changed" && diff.is_none() {
                    "; git has no diff to show"
                } else {
                    ""
                };
                writeln!(f, "  {cites}: {state}{now}{unseen}")?;
                diff.iter()
                    .flat_map(|diff| diff.lines())
                    .try_for_each(|line| writeln!(f, "    {line}"))?;
            }
            note.gone.iter().try_for_each(|path| {
                writeln!(f, "  it names `{path}`, which was tracked and is gone")
            })?;
        }
        match self.notes.iter().filter(|note| note.has_drifted() || !note.gone.is_empty()).count() {
            _ if self.confirmed => self.written.fmt(f),
            0 => writeln!(f, "No drift in {}.", count(self.checked, "note")),
            some => writeln!(
                f,
                "{some} of {} to read again. Correct each path or claim; for a citation that still holds, run `floppy verify NOTE --confirm`.",
                count(self.checked, "note")
            ),
        }
    }
}

impl Outcome for Verified {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

//! `verify`.

use std::collections::BTreeSet;
use std::fmt;

use floppy_edit::Revision;
use floppy_model::{Citation, Memory, Note, RelPath, Trigger, TriggerKind, clip, count};
use floppy_repo::{CheckedCitation, CitationState, Commit, DeletedPaths, Site};
use floppy_text::mask_secrets;
use serde::Serialize;

use crate::outcome::write_first_lines;
use crate::{Failure, Outcome, Session, Written, shell_word};

const DIFF_LINES_MAX: usize = 60;
const COMMITS_MAX: usize = 10;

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
    gone: BTreeSet<RelPath>,
    /// Its globs that match no file of the project.
    unmatched: Vec<String>,
    /// Its new rev, if it was confirmed.
    rev: Option<String>,
}

#[derive(Debug, Serialize)]
struct Cited {
    cites: String,
    state: CitationState,
    /// Where the code is now, if that is another place.
    now: Option<String>,
    diff: Option<String>,
    /// The commits that changed it since the note was checked, newest first.
    commits: Vec<Commit>,
    /// The citation that a confirmation would store.
    #[serde(skip)]
    renewed: Option<Citation>,
}

impl Checked {
    fn new(site: &Site, note: &Note, deleted: &DeletedPaths, idle: &[&Trigger]) -> Self {
        let mut globs = note.triggers(TriggerKind::Path);
        globs.retain(|glob| idle.contains(&glob));
        let citations = note.values("cites").into_iter();
        let citations = citations.map(|item| site.check_citation(item, note.as_of()));
        Self {
            slug: note.slug().to_owned(),
            path: note.path().clone(),
            citations: citations.map(Cited::new).collect(),
            gone: deleted.named_in(note, site.project()),
            unmatched: globs.iter().map(Trigger::to_string).collect(),
            rev: None,
        }
    }

    fn has_drifted(&self) -> bool {
        let mut states = self.citations.iter().map(|cited| cited.state);
        states.any(|state| matches!(state, CitationState::Changed | CitationState::Gone))
    }

    fn needs_reading(&self) -> bool {
        self.has_drifted() || !self.gone.is_empty() || !self.unmatched.is_empty()
    }

    fn renewed_citations(&self) -> Result<Vec<String>, Failure> {
        let slug = &self.slug;
        let mut items = Vec::new();
        for Cited { cites, renewed, .. } in &self.citations {
            let Some(renewed) = renewed else {
                return Err(Failure::refused(
                    format!("{slug} cites {cites}, which cannot be found, so nothing was renewed"),
                    format!(
                        "run `floppy edit {} --uncite {}`, with `--cite` for where the code is now",
                        shell_word(slug),
                        shell_word(cites)
                    ),
                ));
            };
            items.push(renewed.to_string());
        }
        Ok(items)
    }
}

impl Cited {
    fn new(checked: CheckedCitation) -> Self {
        let CheckedCitation { cites, state, now, diff, renewed, commits, .. } = checked;
        Self { cites, state, now, diff: diff.as_deref().map(shortened), commits, renewed }
    }
}

/// The first lines of a diff. It is masked first, since a part of a secret is not recognised.
fn shortened(diff: &str) -> String {
    let masked = mask_secrets(diff);
    let mut shown: String = masked.split_inclusive('\n').take(DIFF_LINES_MAX).collect();
    let rest = masked.lines().count().saturating_sub(DIFF_LINES_MAX);
    if rest > 0 {
        shown += &format!("… and {} more\n", count(rest, "line"));
    }
    shown
}

/// Checks one note or all.
pub fn verify(session: &Session, name: Option<&str>) -> Result<Verified, Failure> {
    let site = session.site()?;
    let deleted = deleted_paths(session, site)?;
    check(site, session.snapshot()?.memory(), name, &deleted)
}

/// Records that a note was read against the code and is true, or with no name that each drifted one is.
pub fn confirm(session: &Session, name: Option<&str>) -> Result<Verified, Failure> {
    let deleted = deleted_paths(session, session.site()?)?;
    let label = format!("verify {} --confirm", name.unwrap_or("all"));
    // The citations are read under the lock, or a renewal would undo a `--cite` made meanwhile.
    let renewed = session.edit(&label, |site, editor| {
        let mut verified = check(site, editor.memory(), name, &deleted)?;
        for note in verified.notes.iter_mut().filter(|note| name.is_some() || note.has_drifted()) {
            let mut revision = Revision::default();
            revision.fields.cites = Some(note.renewed_citations()?);
            revision.fields.as_of = Some(session.today());
            editor.revise(&note.path, &revision)?;
            note.rev = editor.memory().note(note.path.as_str()).map(|note| note.rev());
        }
        Ok(verified)
    })?;
    if renewed.written.is_waiting() {
        return Ok(Verified { written: renewed.written, ..verify(session, name)? });
    }
    Ok(Verified { written: renewed.written, confirmed: true, ..renewed.detail })
}

fn check(
    site: &Site,
    memory: &Memory,
    name: Option<&str>,
    deleted: &DeletedPaths,
) -> Result<Verified, Failure> {
    let chosen: Vec<&Note> = match name {
        Some(name) => vec![site.find_current_note(memory, name)?],
        None => memory.notes().filter(|note| site.owns_citations(note.scope())).collect(),
    };
    let globs: Vec<Trigger> = chosen.iter().flat_map(|it| it.triggers(TriggerKind::Path)).collect();
    let project = site.project();
    let idle = if project.git().is_ok() { project.unmatched(&globs)? } else { Vec::new() };
    let checked = chosen.iter().map(|note| Checked::new(site, note, deleted, &idle));
    let notes = checked.filter(|note| name.is_some() || note.needs_reading()).collect();
    Ok(Verified { notes, checked: chosen.len(), written: Written::default(), confirmed: false })
}

fn deleted_paths(session: &Session, site: &Site) -> Result<DeletedPaths, Failure> {
    let Ok(git) = site.project().git() else {
        session.notice(
            "there is no git history here, so globs and paths in backticks were not checked",
        );
        return Ok(DeletedPaths::default());
    };
    if git.is_shallow() {
        session.notice(
            "this is a shallow clone, so older changes are not seen: run `git fetch --unshallow`",
        );
    }
    Ok(site.project().deleted_paths()?)
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = if self.citations.is_empty() { " cites no code" } else { "" };
        writeln!(f, "{}{remark}", self.path)?;
        for Cited { cites, state, now, diff, commits, .. } in &self.citations {
            write!(f, "  {cites}: {state}")?;
            if let Some(place) = now {
                write!(f, ", now at {place}")?;
            }
            if *state == CitationState::Changed && diff.is_none() {
                write!(f, "; git has no diff to show")?;
            }
            writeln!(f)?;
            let line = |commit: &Commit| {
                let subject = mask_secrets(&commit.subject);
                format!("    by {} {} {}", commit.short(), commit.date, clip(&subject, 160))
            };
            write_first_lines(f, COMMITS_MAX, commits.iter().map(line))?;
            for line in diff.as_deref().unwrap_or_default().lines() {
                writeln!(f, "    {line}")?;
            }
        }
        for path in &self.gone {
            writeln!(f, "  it names `{path}`, which was tracked and is gone")?;
        }
        for glob in &self.unmatched {
            writeln!(f, "  its glob `{glob}` matches no file")?;
        }
        Ok(())
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for note in &self.notes {
            note.fmt(f)?;
        }
        if self.written.is_waiting() {
            return self.written.fmt(f);
        }
        if self.confirmed {
            self.written.fmt(f)?;
            for note in &self.notes {
                if let Some(rev) = &note.rev {
                    writeln!(f, "{} is at rev {rev}.", note.path)?;
                }
            }
            return Ok(());
        }
        let checked = count(self.checked, "note");
        match self.notes.iter().filter(|note| note.needs_reading()).count() {
            0 => writeln!(f, "No drift in {checked}."),
            some => writeln!(
                f,
                "{some} of {checked} to read again. Correct each path or claim; for a citation that still holds, run `floppy verify NOTE --confirm`."
            ),
        }
    }
}

impl Outcome for Verified {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

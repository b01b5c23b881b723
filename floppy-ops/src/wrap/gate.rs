//! Refuses only what the chosen files bring.

use std::collections::BTreeSet;

use floppy_lint::{Diagnostic, Printer, Severity};
use floppy_model::{ChangeKind, Location, Memory, Plan, QUOTA_FILE, Text, clip, count};
use floppy_quota::{Raise, Usage};
use floppy_repo::{Holder, Past, Site, StatusFile};
use floppy_text::find_secrets;

use super::Refusal;
use super::selection::{Selection, listed_name};
use crate::{Failure, Session, lint};

/// What stops a commit, and what is only worth knowing.
pub(crate) fn judge(
    session: &Session,
    site: &Site,
    working: &Memory,
    selection: &Selection,
) -> Result<(Vec<Refusal>, Vec<String>), Failure> {
    // Drift is never gated, and reading the cited code three times is most of the work.
    let (linter, committed) = (
        lint::linter(site)?.retain(|rule| rule != "drifted-note"),
        site.committed(&selection.holders)?,
    );
    let chosen: BTreeSet<&Location> =
        selection.chosen().map(|file| &file.change.location).collect();
    let before = with_unheld(&committed.memory, working, &selection.holders);
    let after = with_chosen(&before, working, &chosen);
    let mut statuses = committed.statuses.clone();
    for (location, text) in [StatusFile::Project, StatusFile::Personal]
        .into_iter()
        .filter_map(|which| site.status(which))
    {
        if chosen.contains(&location) && location.in_memory().is_none() {
            statuses.retain(|(known, _)| *known != location);
            statuses.extend(text.map(|text| (location, text)));
        }
    }
    let check = |memory: &Memory, statuses: &[(Location, Text)]| {
        linter.check(memory, &lint::surroundings_with(session, site, statuses))
    };
    let (as_committed, now) =
        (check(&after, &statuses), linter.check(working, &lint::surroundings(session, site)));
    let brought = as_committed.since(&check(&before, &committed.statuses));
    // These go away once the files that were left out are committed too.
    let partial = brought.since(&now);
    let printer = Printer::new().with_paths(|location| listed_name(site, location));
    let (mut refusals, mut warnings) = (Vec::new(), Vec::new());
    for found in brought.diagnostics() {
        let line = format!("{} [{}]", clip(&printer.line(found), 300), found.rule());
        let is_partial =
            partial.diagnostics().contains(found) && selection.unlisted().next().is_some();
        match found.severity() {
            Severity::Warning => warnings.push(line),
            Severity::Error if is_partial && is_shared_index(found, selection) => {
                warnings.push(format!("{line}, until the file that is not listed is committed"))
            }
            Severity::Error if is_partial => refusals.push(Refusal::new(
                found.rule(),
                line,
                "list the index and the notes that go with this change too",
            )),
            Severity::Error => refusals.push(Refusal::new(
                found.rule(),
                line,
                found.help().unwrap_or("see `floppy lint`"),
            )),
        }
    }
    let others = now.since(&brought);
    if let Some(first) = others.diagnostics().first().filter(|_| others.failed()) {
        let errors = count(others.count(Severity::Error), "error");
        warnings.push(format!(
            "`floppy lint` has {errors} that these files do not bring, such as {}",
            clip(&printer.line(first), 200)
        ));
    }
    if chosen.iter().any(|location| location.to_string() == QUOTA_FILE) {
        let [old, new] = [&before, &after]
            .map(|memory| memory.document(QUOTA_FILE).map_or("", |lock| lock.as_str()));
        let illegal =
            Raise::between(old, new, &Usage::of(&after)).into_iter().filter(|raise| !raise.legal);
        let remedy = "restore quota.lock, and use `floppy consolidate`, `floppy index split` or `floppy quota raise`";
        refusals
            .extend(illegal.map(|raise| {
                Refusal::new("ratchet", format!("quota.lock raises {raise}"), remedy)
            }));
    }
    refusals.extend(status_faults(site, &committed, selection));
    refusals.extend(secrets_elsewhere(site, &after, selection)?);
    Ok((refusals, warnings))
}

/// Two sessions in one work tree share an index. One that needs it for its own new note must not wait for the other's.
fn is_shared_index(found: &Diagnostic, selection: &Selection) -> bool {
    let dir = found.location().and_then(Location::in_memory).map(|index| index.dir());
    let created = selection.chosen().filter(|file| file.change.kind != ChangeKind::Edit);
    found.rule() == "dangling-pointer"
        && created
            .filter_map(|file| file.change.location.in_memory())
            .any(|note| dir.is_some_and(|dir| note.inside(dir).is_some()))
}

/// A scope that no repository holds is as it is, before and after.
pub(crate) fn with_unheld(committed: &Memory, working: &Memory, holders: &[Holder]) -> Memory {
    let mounts: Vec<&str> = holders
        .iter()
        .flat_map(|holder| holder.mounts())
        .map(|(prefix, _)| prefix)
        .filter(|prefix| !prefix.is_empty())
        .collect();
    let unheld = working.files().iter().filter(|file| {
        !working.layout().scope(file.path()).is_corpus()
            && mounts.iter().all(|prefix| file.path().inside(prefix).is_none())
    });
    Memory::new(working.layout().clone(), unheld.chain(committed.files()).cloned())
}

fn with_chosen(before: &Memory, working: &Memory, chosen: &BTreeSet<&Location>) -> Memory {
    let is_chosen = |file: &&floppy_model::File| chosen.contains(&Location::from(file.path()));
    let files = working
        .files()
        .iter()
        .filter(is_chosen)
        .chain(before.files().iter().filter(|file| !is_chosen(file)));
    Memory::new(working.layout().clone(), files.cloned())
}

/// A journal without the status file, and rows that the status file has lost.
pub(crate) fn status_faults(site: &Site, committed: &Past, selection: &Selection) -> Vec<Refusal> {
    let Some(location) = site.status_location(StatusFile::Project) else { return Vec::new() };
    let name = listed_name(site, &location);
    if selection.chosen().all(|file| file.change.location != location) {
        let dir = name.rsplit_once('/').map_or("", |(dir, _)| dir);
        let journal = selection.chosen().map(|file| &file.change).find(|change| {
            change.kind != ChangeKind::Delete
                && change.path.dir() == dir
                && change.path.as_str().ends_with("_status.md")
        });
        let fault = |journal: &floppy_repo::Uncommitted| {
            Refusal::new(
                "journal",
                format!("{} is listed without {name}", journal.path),
                "bring the status file up to date, and list it too",
            )
        };
        return Vec::from_iter(journal.map(fault));
    }
    let inside = location
        .in_memory()
        .and_then(|path| committed.memory.document(path.as_str()))
        .map(|document| document.text());
    let old = inside.or(committed
        .statuses
        .iter()
        .find(|(known, _)| *known == location)
        .map(|(_, text)| text));
    let new = site.read(&location).ok().flatten().unwrap_or_default();
    let lost = floppy_edit::status::lost_rows(
        old.map_or("", Text::as_str),
        new.as_str(),
        &site.config().regress_marks(),
    );
    let remedy =
        "put it back with its new value; `statuses_regress_marks` narrows which rows are protected";
    lost.iter()
        .map(|row| {
            Refusal::new("lost-row", format!("{name} has lost its table row `{row}`"), remedy)
        })
        .collect()
}

/// Lint reads only notes, indexes and status files.
fn secrets_elsewhere(
    site: &Site,
    after: &Memory,
    selection: &Selection,
) -> Result<Vec<Refusal>, Failure> {
    let mut refusals = Vec::new();
    for file in selection.chosen() {
        let (location, git) = (&file.change.location, selection.holders[file.holder].git());
        let is_linted =
            location.in_memory().is_some_and(|path| after.document(path.as_str()).is_some())
                && file.change.kind == ChangeKind::Create;
        let Some(text) = site
            .read(location)
            .ok()
            .flatten()
            .filter(|text| !is_linted && !find_secrets(text.as_str()).is_empty())
        else {
            continue;
        };
        let old = git
            .resolve("HEAD")
            .map(|head| git.objects().file(&head, file.change.path.as_str()))
            .transpose()?
            .flatten();
        let mut plan = Plan::new();
        plan.change(location.clone(), old, Some(text.to_bytes()));
        if let Some(kind) = crate::write::new_secret(&plan) {
            refusals.push(Refusal::new(
                "secret",
                format!("{} brings a secret ({kind})", listed_name(site, location)),
                "take it out, and replace the credential",
            ));
        }
    }
    Ok(refusals)
}

//! The five commands that write. Each is one operation that `undo` takes back.

use floppy_edit::{Editor, FileBytes};
use floppy_gate::{Gate, Version};
use floppy_lint::{Diagnostic, Severity};
use floppy_model::{Location, Plan, RelPath, Text};
use floppy_quota::Quota;
use floppy_repo::{Browser, Site, Snapshot};

use super::contract::ContractError;
use super::view::read_text;
use super::{Answer, lines, path};
use crate::editing::{SHOWN, Warning};
use crate::transaction::refuse_secrets;
use crate::{Edited, Failure, Session};

/// What a command has planned.
struct Planned {
    /// The result in the contract's words.
    text: String,
    /// The file or folder that the model meant to change.
    path: RelPath,
    warnings: Vec<String>,
}

impl Planned {
    fn new(text: String, path: RelPath) -> Self {
        Self { text, path, warnings: Vec::new() }
    }
}

pub(super) fn create(session: &Session, written: &str, text: &str) -> Result<Answer, Failure> {
    refuse_secrets([written])?;
    write(session, &format!("create {written}"), |site, browser, editor| {
        let path = vacant(site, browser, written, ContractError::FileExists)?;
        if written.ends_with('/') {
            let message = format!("{written} names a folder");
            return Err(Failure::usage(message, "create a file in it, and the folder is made too"));
        }
        editor.write_file(&path, None, text)?;
        Ok(Planned::new(format!("File created successfully at: {written}"), path))
    })
}

pub(super) fn str_replace(
    session: &Session,
    written: &str,
    old: &str,
    new: &str,
) -> Result<Answer, Failure> {
    const CONTEXT_LINES: usize = 2;
    if old.is_empty() {
        return Err(Failure::usage("`old_str` is empty", "use `insert` to add text"));
    }
    write(session, &format!("str_replace {written}"), |_, browser, editor| {
        let (path, current) = editable(browser, written, ContractError::NothingToEdit)?;
        let (text, changed) = lines::replaced(written, &current, old, new)?;
        editor.write_file(&path, Some(&current), &text)?;
        let around = changed.start().saturating_sub(CONTEXT_LINES)..=changed.end() + CONTEXT_LINES;
        let mut answer = lines::numbered(&text, around);
        answer.insert(0, "The memory file has been edited.".to_owned());
        Ok(Planned::new(answer.join("\n"), path))
    })
}

pub(super) fn insert(
    session: &Session,
    written: &str,
    line: i64,
    addition: &str,
) -> Result<Answer, Failure> {
    write(session, &format!("insert {written}"), |_, browser, editor| {
        let (path, current) = editable(browser, written, ContractError::NoSuchPath)?;
        editor.write_file(&path, Some(&current), &lines::inserted(&current, line, addition)?)?;
        Ok(Planned::new(format!("The file {written} has been edited."), path))
    })
}

pub(super) fn delete(session: &Session, written: &str) -> Result<Answer, Failure> {
    write(session, &format!("delete {written}"), |site, browser, editor| {
        let path = path::removable(site, browser, written)?;
        let (files, warnings) = contents(browser, &path, written)?;
        editor.delete_files(files)?;
        Ok(Planned { text: format!("Successfully deleted {written}"), path, warnings })
    })
}

pub(super) fn rename(session: &Session, old: &str, new: &str) -> Result<Answer, Failure> {
    refuse_secrets([new])?;
    write(session, &format!("rename {old} to {new}"), |site, browser, editor| {
        let from = path::removable(site, browser, old)?;
        let (files, mut warnings) = contents(browser, &from, old)?;
        let to = vacant(site, browser, new, ContractError::DestinationExists)?;
        if to.inside(from.as_str()).is_some() {
            let message = format!("{old} cannot be moved into itself");
            return Err(Failure::refused(message, "choose a path outside it"));
        }
        if new.ends_with('/') && browser.is_file(from.as_str()) {
            let hint = format!("give the file's whole new path, such as {new}{}", from.file_name());
            return Err(Failure::usage(format!("{new} names a folder"), hint));
        }
        if editor.memory().note(from.as_str()).is_some() && !to.as_str().ends_with(".md") {
            warnings
                .push(format!("{new} does not end in .md, so it is no note and is not searched"));
        }
        if files.is_empty() {
            let message = format!("{old} holds no file to move");
            return Err(Failure::refused(
                message,
                "create a file at the new path, and its folder is made too",
            ));
        }
        let is_private = |path: &RelPath| site.layout().scope(path).is_private();
        if is_private(&from) && !is_private(&to) {
            return Err(Failure::refused(
                format!(
                    "{old} is private, and {new} is shared with everyone who has the repository"
                ),
                "if it may be shared, the user can run `floppy mv NOTE --scope project`",
            ));
        }
        if is_private(&to) && !is_private(&from) {
            session.notice("if it was ever committed, git's history still has its text");
        }
        let quota = Quota::of(editor.memory()).unwrap_or_default();
        if quota.chars_max(Some(from.as_str())).is_some() {
            warnings.push(format!(
                "the ceiling of `{from}` does not follow it; the user can set a new one with `floppy quota tighten HALF`"
            ));
        }
        editor.move_files(&from, &to, files)?;
        Ok(Planned { text: format!("Successfully renamed {old} to {new}"), path: from, warnings })
    })
}

/// A path where something new may be put.
fn vacant(
    site: &Site,
    browser: &Browser,
    written: &str,
    taken: fn(String) -> ContractError,
) -> Result<RelPath, Failure> {
    let is_free =
        |path: &RelPath| !browser.is_file(path.as_str()) && !browser.is_folder(path.as_str());
    let Some(path) = path::resolve(browser, written)?.filter(is_free) else {
        return Err(taken(written.to_owned()).into());
    };
    path::require_writable(&path)?;
    path::require_no_scope_folder(site, &path)?;
    path::require_folders(browser, &path)?;
    Ok(path)
}

/// A text file that may be changed. A folder counts as missing.
fn editable(
    browser: &Browser,
    written: &str,
    missing: fn(String) -> ContractError,
) -> Result<(RelPath, Text), Failure> {
    let file = path::resolve(browser, written)?.filter(|path| browser.is_file(path.as_str()));
    let Some(path) = file else { return Err(missing(written.to_owned()).into()) };
    path::require_writable(&path)?;
    let text = read_text(browser, &path)?;
    Ok((path, text))
}

/// The file at `path` or the files below it, and a warning for each other thing in that folder.
fn contents(
    browser: &Browser,
    path: &RelPath,
    written: &str,
) -> Result<(FileBytes, Vec<String>), Failure> {
    let (paths, left) = if browser.is_file(path.as_str()) {
        (vec![path.clone()], Vec::new())
    } else if browser.is_folder(path.as_str()) {
        let below = browser.below(path.as_str(), &[])?;
        (below.files.into_iter().map(|(file, _)| file).collect(), below.passed_over)
    } else {
        return Err(ContractError::NoSuchPath(written.to_owned()).into());
    };
    let mut files = FileBytes::new();
    for file in paths {
        path::require_writable(&file)?;
        let bytes = browser.bytes(&file)?;
        files.insert(file, bytes);
    }
    let warning =
        |other| format!("{} is no part of the memory, and was left there", path::shown(other));
    Ok((files, left.iter().take(SHOWN).map(warning).collect()))
}

/// Plans a command under the lock, applies it, and adds all that the model would not expect.
fn write(
    session: &Session,
    label: &str,
    command: impl FnOnce(&Site, &Browser, &mut Editor) -> Result<Planned, Failure>,
) -> Result<Answer, Failure> {
    let browser = session.site()?.browser()?;
    let edited = session.edit(&format!("memory-tool: {label}"), |site, editor| {
        let planned = command(site, &browser, editor)?;
        let followed = followed(editor.plan(), &planned.path);
        let faults = faults_brought(session, site, &*session.snapshot()?, editor);
        Ok((planned, followed, faults))
    })?;
    let Edited { written, detail: (planned, followed, faults), mut warnings } = edited;
    if !session.is_dry_run() && !written.is_waiting() {
        browser.remove_empty_folders(&planned.path)?;
    }
    for fault in faults.into_iter().map(Box::new).map(Warning::Finding) {
        if !warnings.iter().any(|known| known.to_string() == fault.to_string()) {
            warnings.push(fault);
        }
    }
    warnings.extend(planned.warnings.into_iter().map(Warning::Text));
    Ok(Answer { text: planned.text, written, followed, warnings })
}

/// The files whose text `plan` changes, but for the one at `meant`.
fn followed(plan: &Plan, meant: &RelPath) -> Vec<String> {
    let mut files = Vec::new();
    for change in plan.changes().filter(|change| change.after().is_some()) {
        let origin = change.moved_from().and_then(|from| plan.get(from)).unwrap_or(change);
        match change.location() {
            _ if origin.before() == change.after() => {}
            Location::Memory(path) if path == meant => {}
            Location::Memory(path) => files.push(path::shown(path)),
            status_file => files.push(status_file.to_string()),
        }
    }
    files
}

/// The errors, broken links and clashing names that the planned change brings.
///
/// floppy's own commands can break only a few rules. Free text can break any, so all are run.
fn faults_brought(
    session: &Session,
    site: &Site,
    before: &Snapshot,
    editor: &Editor,
) -> Vec<Diagnostic> {
    let mut statuses = before.statuses().to_vec();
    for (location, text) in &mut statuses {
        if let Some(bytes) = editor.plan().get(location).and_then(|change| change.after()) {
            *text = Text::decode(bytes.to_vec());
        }
    }
    let after = Version::of(editor.memory()).with_statuses(&statuses);
    let linter = session.lenient_linter(site);
    let surroundings = || site.surroundings(before);
    let brought = Gate::new(&linter, &surroundings).compare(before.version(), after).brought;
    let is_fault = |found: &&Diagnostic| {
        found.severity() == Severity::Error
            || ["broken-link", "name-collision"].contains(&found.rule())
    };
    brought.diagnostics().iter().filter(is_fault).take(SHOWN).cloned().collect()
}

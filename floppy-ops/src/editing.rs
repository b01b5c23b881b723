//! What the commands that change notes share: plan under the lock, apply, and say what that brought.

use std::collections::BTreeSet;
use std::fmt;

use floppy_edit::Editor;
use floppy_gate::{Gate, Version};
use floppy_lint::{Diagnostic, Linter, Printer};
use floppy_model::{Location, Memory, Note, Plan, QUOTA_FILE, Scope, clip, count};
use floppy_repo::{Site, Snapshot};
use serde::{Serialize, Serializer};

use crate::{Failure, Outcome, Refusal, Session, Written, shell_word};

/// The most warnings of one kind.
pub(crate) const SHOWN: usize = 6;

/// A write, what it gave, and what its author should know.
#[derive(Debug, Serialize)]
pub struct Edited<T> {
    #[serde(flatten)]
    pub(crate) written: Written,
    /// What the command has to say besides.
    #[serde(flatten)]
    pub detail: T,
    pub(crate) warnings: Vec<Warning>,
}

impl<T> Edited<T> {
    /// The same write, with its detail in another form.
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Edited<U> {
        Edited { written: self.written, detail: convert(self.detail), warnings: self.warnings }
    }
}

/// Something that the author of a write should hear of at once. It serializes as its text.
#[derive(Debug)]
pub(crate) enum Warning {
    Finding(Box<Diagnostic>),
    Text(String),
}

impl Session {
    /// Plans under the lock, applies the plan, and checks what it touched.
    pub(crate) fn edit<T>(
        &self,
        label: &str,
        steps: impl FnOnce(&Site, &mut Editor) -> Result<T, Failure>,
    ) -> Result<Edited<T>, Failure> {
        self.edit_then(label, steps, |detail, _| detail)
    }

    /// As [`Session::edit`]. `then` gets the memory that the write leaves, while that is being checked.
    pub(crate) fn edit_then<T, U>(
        &self,
        label: &str,
        steps: impl FnOnce(&Site, &mut Editor) -> Result<T, Failure>,
        then: impl FnOnce(T, &Memory) -> U,
    ) -> Result<Edited<U>, Failure> {
        let site = self.site()?;
        let transaction = self.begin()?;
        let before = transaction.snapshot();
        let mut editor = Editor::new(before.memory());
        if site.leaves_notes_unfiled() {
            editor = editor.leaving_notes_unfiled();
        }
        for (location, text) in before.statuses() {
            if let Ok(text) = text {
                editor = editor.with_status(location.clone(), text.clone());
            }
        }
        let detail = steps(site, &mut editor)?;
        let mut plan = editor.plan().clone();
        if let Some(pinned) = floppy_gate::crowded_pins(before.memory(), editor.memory(), &plan) {
            return Err(self.no_room_for_a_pin(&pinned));
        }
        self.keep_out_of_git(site, &mut plan)?;
        let written = transaction.commit(&plan, label)?;
        drop(transaction);

        let mut warnings = Vec::new();
        let detail = std::thread::scope(|scope| {
            scope.spawn(|| warnings = write_warnings(site, &before, &editor, &plan));
            then(detail, editor.memory())
        });
        Ok(Edited { written, detail, warnings })
    }

    /// Names the rules that a split has taken out of the router.
    pub(crate) fn notice_lost_rules(&self, before: &Memory, after: &Memory) {
        let lost = floppy_edit::rules_no_longer_loaded(before, after);
        for rule in lost.iter().take(SHOWN) {
            self.notice(format!("no longer always loaded, as the router has no room: {rule}"));
        }
        if lost.len() > SHOWN {
            self.notice(format!("and {} more such rules", lost.len() - SHOWN));
        }
    }

    fn no_room_for_a_pin(&self, pinned: &[&Note]) -> Failure {
        let slugs: Vec<&str> = pinned.iter().map(|note| note.slug()).collect();
        Failure::refused(
            format!(
                "there is no room for another pin beside {}, so nothing was written",
                count(slugs.len(), "pinned note")
            ),
            format!(
                "give it a trigger instead, or run `{}` on one of these: {}",
                self.command("edit NOTE --unpin"),
                clip(&slugs.join(", "), 400)
            ),
        )
    }

    /// Says where a new common-private note goes, since that is not plain from its path.
    fn fate_of_common_private(&self, site: &Site) -> Result<String, Failure> {
        if site.keeps_common_private_apart() {
            return Ok("this goes to this project's private store, so only the projects that are linked to it have it; if the store is yours, `floppy workplace --agree --migrate-local` gives it to all".to_owned());
        }
        let home = self.environment().common_private_dir();
        let real = floppy_repo::real_path(&home);
        if home.is_symlink() && !real.exists() {
            return Err(Failure::refused(
                format!("{} leads to {}, which is gone", home.display(), real.display()),
                "run `floppy workplace` in a project that has that store, or remove the link",
            ));
        }
        Ok(format!("this holds in all your projects here, and is kept in {}", real.display()))
    }

    /// Adds the ignore rules that a write to a private or common scope needs.
    pub(crate) fn keep_out_of_git(&self, site: &Site, plan: &mut Plan) -> Result<(), Failure> {
        let created = plan.changes().filter(|change| change.before().is_none());
        let paths = created.filter_map(|change| change.location().in_memory());
        let scopes: Vec<Scope> = paths.map(|path| site.layout().scope(path)).collect();
        let is_of_project = |scope: &Scope| scope.is_private() && !scope.is_common_private();
        if scopes.iter().any(is_of_project) && site.lacks_private_store() {
            self.notice(
                "the private store is not set up here, so this stays on this machine: run `floppy workplace --migrate-local`",
            );
        }
        if scopes.iter().any(Scope::is_common_private) {
            self.notice(self.fate_of_common_private(site)?);
        }
        if !scopes.iter().all(Scope::is_corpus) {
            site.plan_ignoring_unshared(plan)?;
        }
        Ok(())
    }
}

/// The warnings for a `plan` that leads from `before` to the memory of `editor`.
fn write_warnings(site: &Site, before: &Snapshot, editor: &Editor, plan: &Plan) -> Vec<Warning> {
    let after = editor.memory();
    let mut texts = Vec::new();
    for note in floppy_gate::shared_personal_notes(before.memory(), after, plan).iter().take(SHOWN)
    {
        texts.push(format!(
            "{} is about a person, and is shared with everyone who has the repository; `floppy mv {} --scope private` keeps it out",
            note.path(),
            shell_word(note.slug())
        ));
    }
    for note in floppy_gate::lost_pins(before.memory(), after, plan).iter().take(SHOWN) {
        texts.push(format!(
            "{} was pinned, and its line leaves the brief; if its rule still holds, see that the description of a pinned note states it",
            note.path()
        ));
    }
    for (path, keys) in editor.dropped_fields() {
        texts.push(format!(
            "the merge leaves out `{}` of {path}; copy what still holds (afterwards, `floppy undo --dry-run` shows the old note)",
            clip(&keys.join("`, `"), 240)
        ));
    }
    let written = plan.changes().filter(|change| change.after().is_some());
    let mut files: BTreeSet<Location> = written.map(|change| change.location().clone()).collect();
    if !plan.is_empty() {
        // No command writes it again for a long time, and a rule such as `*.lock` hides it.
        files.extend(after.file(QUOTA_FILE).map(|lock| lock.path().into()));
    }
    texts.extend(ignored_files(site, &Vec::from_iter(&files)));

    let mut warnings: Vec<Warning> = texts.into_iter().map(Warning::Text).collect();
    if let Ok(linter) = site.with_lint_levels(Linter::new().without_fixes()) {
        let surroundings = || site.surroundings(before);
        let brought = Gate::new(&linter, &surroundings).brought_by_write(plan, Version::of(after));
        warnings.extend(brought.into_iter().take(SHOWN).map(Box::new).map(Warning::Finding));
    }
    warnings
}

/// Names those of these files that git would never commit, or that a plain folder is read without.
pub(crate) fn ignored_files(site: &Site, files: &[&Location]) -> Vec<String> {
    let mut lines = Vec::new();
    for path in files.iter().filter_map(|file| file.in_memory()) {
        if site.passes_over(path) {
            lines.push(format!(
                "a .gitignore hides {path}, so floppy will pass over it; make an exception to that rule, or run `floppy undo`"
            ));
        }
    }
    match site.would_ignore(files) {
        Ok(ignored) => {
            lines.extend(ignored.iter().map(|file| Refusal::of_ignored(site, file).to_string()));
        }
        Err(error) => lines.push(format!("it is not known whether git will commit this: {error}")),
    }
    lines.truncate(SHOWN);
    lines
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Finding(found) => {
                let line = Printer::new().line(found);
                write!(f, "{}; {}", clip(&line, 240), found.help().unwrap_or_default())
            }
        }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<T: fmt::Display> fmt::Display for Edited<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)?;
        // The detail speaks of the write as made.
        if !self.written.is_waiting() {
            self.detail.fmt(f)?;
        }
        for warning in &self.warnings {
            writeln!(f, "warning: {warning}")?;
        }
        Ok(())
    }
}

impl<T: fmt::Display + Serialize> Outcome for Edited<T> {
    fn failed(&self) -> bool {
        self.written.failed()
    }
}

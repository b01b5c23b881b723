//! What a check, a commit or a wrap says.

use std::fmt;

use floppy_gate::Ruling;
use floppy_lint::Printer;
use floppy_model::{ChangeKind, clip, count};
use floppy_repo::{Holding, Judgment, Selection, Site, Uncommitted};
use serde::Serialize;

use super::repository::Repository;
use crate::outcome::write_first_lines;
use crate::{Outcome, Refusal, shell_word};

/// The files, what stopped them, and what became of each repository.
#[derive(Debug, Serialize)]
pub struct Wrapped {
    files: Vec<Listed>,
    pub(super) unlisted: Vec<String>,
    pub(super) refusals: Vec<Refusal>,
    pub(super) warnings: Vec<String>,
    pub(super) repositories: Vec<Repository>,
    #[serde(skip)]
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Guard,
    Check,
    Commit,
}

#[derive(Debug, Serialize)]
struct Listed {
    #[serde(flatten)]
    change: Uncommitted,
    repository: Holding,
    #[serde(skip)]
    name: String,
}

/// The gate's judgment in words: what stops a commit, and what is only worth knowing.
#[derive(Default)]
pub(super) struct Objections {
    pub(super) refusals: Vec<Refusal>,
    warnings: Vec<String>,
}

impl Objections {
    pub(super) fn of(site: &Site, selection: &Selection, judgment: &Judgment) -> Self {
        let verdict = &judgment.verdict;
        let printer = Printer::new().with_paths(|location| site.project_name(location));
        let mut refusals = Vec::new();
        let mut warnings = Vec::new();
        for ignored in selection.ignored() {
            let fault = Refusal::of_ignored(site, ignored);
            if verdict.needs_ignored_file() {
                refusals.push(fault);
            } else {
                warnings.push(fault.to_string());
            }
        }
        for (found, ruling) in &verdict.brought {
            let line = format!("{} [{}]", clip(&printer.line(found), 300), found.rule());
            match ruling {
                Ruling::CausedByIgnoredFile => {}
                Ruling::Warning => warnings.push(line),
                Ruling::AwaitsOtherCommit => {
                    warnings
                        .push(format!("{line}, until the file that is not listed is committed"));
                }
                Ruling::NeedsOtherFiles => {
                    let hint = "list the index and the notes that go with this change too";
                    refusals.push(Refusal::new(found.rule(), line, hint));
                }
                Ruling::Error => {
                    let hint = found.help().unwrap_or("see `floppy lint`");
                    refusals.push(Refusal::new(found.rule(), line, hint));
                }
            }
        }
        if let Some(first) = verdict.other_errors.first() {
            warnings.push(format!(
                "`floppy lint` has {} that these files do not bring, such as {}",
                count(verdict.other_errors.len(), "error"),
                clip(&printer.line(first), 200)
            ));
        }
        for raise in &verdict.illegal_raises {
            refusals.push(Refusal::new(
                "ratchet",
                format!("quota.lock raises {raise}"),
                "restore quota.lock, and use `floppy consolidate`, `floppy index split` or `floppy quota raise`",
            ));
        }
        for fault in &judgment.status_faults {
            refusals.push(Refusal::of_status(site, fault));
        }
        for (file, kind) in &judgment.exposures {
            refusals.push(Refusal::of_exposure(site, file.as_ref(), kind));
        }
        Self { refusals, warnings }
    }
}

impl Wrapped {
    pub(super) fn new(stage: Stage, site: &Site, selection: &Selection) -> Self {
        let files = selection.chosen().map(|(holder, change)| Listed {
            name: site.project_name(&change.location),
            repository: holder.holding(),
            change: change.clone(),
        });
        let unlisted = selection.unlisted().map(|change| site.project_name(&change.location));
        let wiring = selection.wiring_faults().iter().map(Refusal::of_wiring);
        let names = selection.name_faults().iter().map(|fault| Refusal::of_name(site, fault));
        let committed = selection.already_committed().iter();
        Self {
            stage,
            files: files.collect(),
            unlisted: unlisted.collect(),
            refusals: wiring.chain(names).collect(),
            warnings: committed.map(|name| format!("`{name}` is committed already")).collect(),
            repositories: Vec::new(),
        }
    }

    /// A commit that a hook has changed is judged again, so a warning may be known.
    pub(super) fn add(&mut self, mut objections: Objections) {
        objections.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.append(&mut objections.warnings);
        self.refusals.append(&mut objections.refusals);
    }

    pub(super) fn add_loose_ends(&mut self, site: &Site, selection: &Selection) {
        for end in site.loose_ends(selection.holders()) {
            let Refusal { message, hint, .. } = Refusal::of_loose_end(&end);
            self.warnings.push(format!("{message}: {hint}"));
        }
        let unignored = selection.unignored_local_files();
        if unignored > 0 {
            self.warnings.push(format!(
                "git does not ignore {} of the private or common scopes, which floppy leaves out: run `floppy init`",
                count(unignored, "file")
            ));
        }
    }

    /// The last line, if there is anything to sum up.
    fn conclusion(&self) -> Option<String> {
        if !self.refusals.is_empty() {
            if !self.repositories.is_empty() {
                return Some("The rest was not committed.".to_owned());
            }
            let reasons = count(self.refusals.len(), "reason");
            return Some(format!("Refused for {reasons}; nothing was committed."));
        }
        let in_code = self.files.iter().filter(|file| file.repository == Holding::Code);
        let paths: Vec<String> =
            in_code.map(|file| shell_word(file.change.path.as_str())).collect();
        match self.stage {
            Stage::Guard if !paths.is_empty() => Some(format!("git add -- {}", paths.join(" "))),
            Stage::Guard | Stage::Check => {
                Some(format!("{} can be committed.", count(self.files.len(), "file")))
            }
            Stage::Commit => None,
        }
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.change.kind {
            ChangeKind::Create => "added",
            ChangeKind::Delete => "removed",
            _ => "changed",
        };
        write!(f, "{verb:7} {}", self.name)
    }
}

impl fmt::Display for Wrapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_first_lines(f, 60, self.files.iter())?;
        if self.stage != Stage::Guard {
            let line = |name| format!("not listed, so left as it is: {name}");
            write_first_lines(f, 8, self.unlisted.iter().map(line))?;
        }
        write_first_lines(f, 8, self.warnings.iter().map(|warning| format!("warning: {warning}")))?;
        let error = |it: &Refusal| format!("error: {}\n  hint: {}", it.message, it.hint);
        write_first_lines(f, 10, self.refusals.iter().map(error))?;
        for repository in &self.repositories {
            repository.fmt(f)?;
        }
        if let Some(conclusion) = self.conclusion() {
            writeln!(f, "{conclusion}")?;
        }
        Ok(())
    }
}

impl Outcome for Wrapped {
    fn failed(&self) -> bool {
        !self.refusals.is_empty() || self.repositories.iter().any(Repository::failed)
    }
}

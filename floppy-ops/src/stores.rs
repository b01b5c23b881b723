//! Wires a store into a memory, for `init`, `store` and `workplace`.

use std::path::{Path, PathBuf};

use floppy_model::{Location, Plan, RelPath, Text};
use floppy_repo::{Project, Site, Store};

use crate::{Failure, Session};

/// What [`wire`] did, and the links that it made.
#[derive(Default)]
pub(crate) struct Linked {
    pub(crate) done: Vec<String>,
    links: Vec<PathBuf>,
}

/// Clones and links `store`. It may sync, so the caller must not hold the write lock.
pub(crate) fn wire(session: &Session, site: &Site, store: &Store) -> Result<Linked, Failure> {
    if session.is_dry_run() {
        let line = format!(
            "would clone or update {} at {}, and link it",
            store.url(),
            store.clone_dir().display()
        );
        return Ok(Linked { done: vec![line], links: Vec::new() });
    }
    let wiring = store.wire(site)?;
    wiring.warnings.iter().for_each(|warning| session.notice(warning));
    Ok(Linked { done: wiring.done, links: wiring.links })
}

impl Linked {
    /// The plan that keeps the links out of git.
    pub(crate) fn ignore_links(&self, site: &Site) -> Result<Plan, Failure> {
        let mut plan = Plan::new();
        for link in &self.links {
            let Some(dir) = link.parent() else { continue };
            let holder = Project::around(dir);
            let real = floppy_repo::real_path(dir).join(link.file_name().unwrap_or_default());
            if let Some(path) = RelPath::below(holder.root(), &real) {
                ignore(site, &mut plan, &holder, &path, "")?;
            }
        }
        Ok(plan)
    }
}

/// Adds `/path` and `ending` to the `.gitignore` of `holder`, unless git already ignores the path.
pub(crate) fn ignore(
    site: &Site,
    plan: &mut Plan,
    holder: &Project,
    path: &RelPath,
    ending: &str,
) -> Result<(), Failure> {
    if let Ok(git) = holder.git()
        && !git.matches_ignore_rule(&format!("{path}{ending}"))?
    {
        let escaped = floppy_repo::escape_glob(path.as_str());
        add_line(site, plan, &holder.root().join(".gitignore"), &format!("/{escaped}{ending}"))?;
    }
    Ok(())
}

/// Appends a line to a file, as the plan has it so far, unless the line is there.
pub(crate) fn add_line(
    site: &Site,
    plan: &mut Plan,
    file: &Path,
    line: &str,
) -> Result<(), Failure> {
    let location = RelPath::below(site.project().root(), file)
        .map_or_else(|| Location::Outside(file.to_owned()), Location::Project);
    let planned =
        plan.get(&location).and_then(|change| Text::decode(change.after()?.to_vec()).ok());
    let current = planned.map_or_else(|| site.read(&location), |text| Ok(Some(text)))?;
    let text = current.clone().unwrap_or_default();
    if !text.as_str().lines().any(|known| known.trim() == line) {
        plan.write(location, current.as_ref(), &text.appended(line, 1));
    }
    Ok(())
}

//! What is wrong with the way from a memory to its repositories.

use floppy_model::RelPath;
use floppy_repo::{Error, Holder, Ignored, Side, Site};

use super::Refusal;
use super::selection::listed_name;
use crate::shell_word;

/// What would make notes go uncommitted with nobody the wiser.
pub(crate) fn wiring_faults(site: &Site) -> Result<Vec<Refusal>, Error> {
    let (root, named) = (site.project().root(), site.config().memory_dir());
    let (own, mut faults) = (root.join(named), Vec::new());
    let is_ignored = |path: &str| match (RelPath::new(path), site.project().git()) {
        (Ok(path), Ok(git)) => git.matches_ignore_rule(path.as_str()),
        _ => Ok(false),
    };
    let mut fault =
        |message: String, remedy: &str| faults.push(Refusal::new("wiring", message, remedy));
    let private = site.store(Side::Private).ok().flatten();
    if private
        .is_some_and(|store| site.project().git().is_ok_and(|git| git.has_remote(store.url())))
    {
        fault(
            "`private_repo` is this project's own remote, where everyone could read the notes"
                .to_owned(),
            "name a repository of your own",
        );
    }
    if !site.is_external() {
        if let Some(router) = RelPath::below(root, &site.dir().join("MEMORY.md"))
            && is_ignored(router.as_str())?
        {
            fault(
                format!("git ignores {named}, so no note would be committed"),
                "take that rule out of .gitignore",
            );
        }
        return Ok(faults);
    }
    if site.holders().iter().all(|holder| holder.dir_of("").is_none()) {
        fault(
            format!("{} is in no git repository", site.dir().display()),
            "run `floppy store`, or `git init` there",
        );
    }
    if own.starts_with(root) && own.is_symlink() && !is_ignored(named)? {
        fault(
            format!("git does not ignore the link {named}"),
            &format!("add `/{named}` to .gitignore"),
        );
    }
    if site.store(Side::Public).is_ok_and(|store| store.is_some())
        && own.starts_with(root)
        && !own.is_symlink()
        && !crate::store::files_below(&own).is_empty()
    {
        fault(
            format!("{named} holds files, and the memory is in a store"),
            "run `floppy store --migrate`",
        );
    }
    Ok(faults)
}

/// Names a file that git would pass over, and the rule that hides it.
pub(crate) fn ignored_fault(site: &Site, ignored: &Ignored) -> Refusal {
    let name = listed_name(site, &ignored.location);
    Refusal::new(
        "ignored",
        format!("git ignores {name} by the rule `{}`, so it is not committed", ignored.rule),
        "make an exception to that rule, give the file another place, or track it with `git add --force`",
    )
}

/// What is not lost, but that nobody would otherwise hear of.
pub(crate) fn loose_ends(site: &Site, holders: &[Holder]) -> Vec<String> {
    let is_held = holders.iter().any(|holder| holder.dir_of(site.config().private_dir()).is_some());
    let unheld = (!is_held && site.store(Side::Private).is_ok_and(|store| store.is_some()))
        .then(|| "the private store is not set up here, so private notes stay on this machine: run `floppy workplace --migrate-local`".to_owned());
    let stranded = holders.iter().filter_map(|holder| {
        let (stash, root) = (shell_word(&holder.stranded_stash()?), holder.git().root().display());
        Some(format!("an interrupted sync left uncommitted changes in a stash: run `git stash pop {stash}` in {root}"))
    });
    unheld.into_iter().chain(stranded).collect()
}

//! `status`.

use std::time::Duration;

use floppy_model::count;
use floppy_repo::{Git, Holding, Position, Site, literal};
use floppy_report::{Brief, Section};

use super::branches::unmerged_notes;
use super::start::describe;
use crate::plumbing::{link, lock, store};
use crate::{Failure, Refusal, Session};

/// Where the work stands now, with a fetch. `flow` adds the state of the memory's own upkeep.
pub fn status(session: &Session, flow: bool) -> Result<Brief, Failure> {
    let site = session.site()?;
    let git = site.project().git()?;
    let mut remote = Vec::new();
    if !session.is_dry_run()
        && let Err(error) = git.fetch(Duration::from_secs(15))
    {
        remote.push(error.to_string());
    }
    let position = git.position()?;
    remote.extend(other_branches(&git, &position));

    let tools = floppy_repo::running_build_tools();
    let work_tree =
        [git.root().display().to_string(), describe(&position, &git.recent_commits(3, &[]))];
    let mut sections = vec![
        section("background", "Build tools running on this machine", &tools),
        section("git", "Git", &work_tree),
        section("remote", "Remote", &remote),
        section("unmerged-notes", "Notes that only unmerged branches have", &unmerged_notes(site)),
    ];
    if !site.layout().is_plain() {
        sections.push(section("wiring", "Wiring", &wiring(session, site)?));
        sections.push(section("status-files", "Status files", &site.status_file_ages()));
        sections.push(section("project", "Project", &site.run_status_script()));
    }
    if flow {
        let findings = session.findings(site, &*session.snapshot()?);
        let tally = format!("{}, {}", count(findings.notes(), "note"), findings.tally());
        let lock = lock::lock(session, &lock::Action::Status);
        let lock = Vec::from_iter(lock.map(|lock| lock.to_string().trim_end().to_owned()));
        sections.push(section("lint", "Lint", &[tally]));
        sections.push(section("translations", "Translations", &git.stale_translations()));
        sections.push(section("lock", "Lock", &lock));
        sections.push(section("worktrees", "Work trees", &[git.worktrees()]));
        sections.push(section("memory-commits", "Memory commits", &memory_commits(site)));
    }
    Ok(Brief::new(sections))
}

fn section(name: &'static str, title: &str, lines: &[String]) -> Section {
    Section::new(name, title, &lines.join("\n"), "floppy status")
}

/// The two remote branches that changed last, besides the upstream.
fn other_branches(git: &Git, position: &Position) -> Vec<String> {
    let upstream = format!("{} ", position.upstream.as_deref().unwrap_or_default());
    let others = git.remote_branches().into_iter().filter(|line| !line.starts_with(&upstream));
    others.take(2).map(|line| format!("also {line}")).collect()
}

fn wiring(session: &Session, site: &Site) -> Result<Vec<String>, Failure> {
    let links = link::check_link(session)?;
    let holders = site.holders();
    let mut lines = [links.done, links.faults].concat();
    match store::wiring_faults(site) {
        Ok(faults) => lines.extend(faults),
        Err(failure) => {
            lines.push(format!("{}: {}", failure.message, failure.hint.unwrap_or_default()));
        }
    }
    for end in site.loose_ends(&holders) {
        let Refusal { message, hint, .. } = Refusal::of_loose_end(&end);
        lines.push(format!("{message}: {hint}"));
    }
    for holder in holders.iter().filter(|holder| holder.holding() != Holding::Code) {
        let position = holder.git().position()?;
        let unpushed = match position.upstream {
            Some(_) => count(position.ahead, "unpushed commit"),
            None => "no upstream".to_owned(),
        };
        lines.push(format!(
            "{} at {}: {}, {unpushed}",
            holder.holding().name(),
            holder.git().root().display(),
            count(site.uncommitted(holder)?.len(), "uncommitted file")
        ));
    }
    Ok(lines)
}

fn memory_commits(site: &Site) -> Vec<String> {
    for holder in site.holders() {
        if let Some(dir) = holder.dir_of("") {
            return holder.git().recent_commits(4, &[".floppy", &literal(dir)]);
        }
    }
    Vec::new()
}

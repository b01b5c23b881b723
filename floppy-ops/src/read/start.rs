//! `start`.

use std::time::Duration;

use floppy_lint::Findings;
use floppy_model::{ROUTER_FILE, clip, count};
use floppy_quota::Pins;
use floppy_repo::{Git, Position, Site, Snapshot, StatusFile, Wanted, Writes};
use floppy_report::{Brief, Section};
use floppy_text::mask_secrets;

use super::branches;
use crate::pending::Inbox;
use crate::session::untrusted_notice;
use crate::{Failure, Outcome, Session};

/// The most of a brief that a hook gives the agent.
pub const HOOK_BYTES: usize = 9000;

/// The whole brief. It works whatever is broken in the memory.
pub fn start(session: &Session) -> Result<Brief, Failure> {
    start_within(session, None)
}

/// The same, giving git no more than `git_limit`.
pub fn start_within(session: &Session, git_limit: Option<Duration>) -> Result<Brief, Failure> {
    let workspace = session.workspace()?;
    let site = workspace.site();
    // Git takes as long as the memory does, so the two run at once.
    let mut git_text = String::new();
    let (snapshot, findings) = std::thread::scope(|scope| {
        if session.dir().is_none()
            && let Ok(git) = site.project().git()
        {
            let git_text = &mut git_text;
            scope.spawn(move || *git_text = git_section(&git.within(git_limit)));
        }
        let snapshot = workspace.snapshot();
        let findings = session.findings(site, &snapshot);
        (snapshot, findings)
    });
    Ok(brief(session, site, &snapshot, &findings, &git_text))
}

/// Only the pinned notes. No other note is read.
pub fn pins(session: &Session) -> Result<Brief, Failure> {
    let workspace = session.workspace()?;
    let place = workspace.site().place();
    let mut notes = workspace.notes_wanted(&[Wanted::Pinned]);
    notes.retain(|note| note.is_in_force(&place));
    Ok(Brief::new([floppy_report::pins(&notes)]))
}

fn git_section(git: &Git) -> String {
    let mut commits = Vec::new();
    let position = std::thread::scope(|scope| {
        scope.spawn(|| commits = git.recent_commits(3, &[]));
        git.position()
    });
    match position {
        Ok(position) => describe(&position, &commits),
        Err(error) => error.to_string(),
    }
}

fn brief(
    session: &Session,
    site: &Site,
    snapshot: &Snapshot,
    findings: &Findings,
    git: &str,
) -> Brief {
    let memory = snapshot.memory();
    let mut notices = Vec::new();
    if let Err(error) = site.require_router(memory) {
        notices.push(format!("{error}: run `floppy init`"));
    }
    let mut statuses = Vec::from_iter(branches::own_status(site));
    for (which, name, title, command) in [
        (StatusFile::Personal, "personal-status", "Personal status", "floppy now --personal"),
        (StatusFile::Project, "project-status", "Project status", "floppy now"),
    ] {
        if let Some((location, Ok(text))) = site.status(which) {
            let title = format!("{title} ({location})");
            statuses.push(Section::new(name, &title, text.as_str(), command));
        }
    }
    notices.extend(untrusted_notice(site));
    notices.extend(consent_notices(session, site));
    notices.extend(branches::finished_notice(site));

    let mut sections = vec![floppy_report::pins(Pins::of(memory).at(&site.place()))];
    sections.push(floppy_report::attention(findings, &notices));
    sections.push(Section::new("git", "Git", git, "git status"));
    sections.extend(statuses);
    sections
        .push(floppy_report::unfiled(site.unfiled_notes(snapshot, session.lenient_linter(site))));
    if let Some(router) = memory.router() {
        let title = format!("Router ({})", site.display(&router.path().into()));
        let command = session.command(&format!("show {ROUTER_FILE}"));
        sections.push(Section::new("router", &title, router.as_str(), &command));
    }
    sections.push(floppy_report::halves(memory, &site.place()));
    Brief::new(sections)
}

/// What waits in the inbox, and what will become of the agent's own writes.
fn consent_notices(session: &Session, site: &Site) -> Vec<String> {
    let mut notices = Vec::new();
    let waiting = Inbox::of(site).ids().len();
    if waiting > 0 {
        let changes = count(waiting, "change");
        notices
            .push(format!("{changes} in `{}`, for the person to answer", session.command("inbox")));
    }
    match site.personal().writes {
        Writes::Review => notices
            .push("an agent's writes wait for the person's approval (`writes=review`)".to_owned()),
        Writes::Off => notices.push(
            "the memory is read-only (`writes=off`): save nothing, and do not wrap".to_owned(),
        ),
        _ => {}
    }
    notices
}

/// A work tree's branch, changes and last commits, in a few lines.
pub(super) fn describe(position: &Position, commits: &[String]) -> String {
    const LISTED: usize = 8;
    let Position { ahead, behind, changes, .. } = position;
    let mut text = match &position.branch {
        Some(branch) => format!("On {branch}"),
        None => "HEAD is detached".to_owned(),
    };
    text += &match &position.upstream {
        _ if position.commit.is_none() => ", with no commit yet".to_owned(),
        None => ", with no upstream".to_owned(),
        Some(upstream) if ahead + behind == 0 => format!(", level with {upstream} as last fetched"),
        Some(upstream) => {
            format!(", {ahead} ahead of and {behind} behind {upstream} as last fetched")
        }
    };
    if changes.is_empty() {
        text += ". Nothing is uncommitted.";
    } else {
        let mut paths: Vec<&str> = changes.iter().take(LISTED).map(|it| it.path.as_str()).collect();
        if changes.len() > LISTED {
            paths.push("…");
        }
        text += &format!(". {}: {}", count(changes.len(), "uncommitted path"), paths.join(", "));
    }
    for commit in commits {
        text += &format!("\n{}", clip(&mask_secrets(commit), 100));
    }
    text
}

impl Outcome for Brief {}

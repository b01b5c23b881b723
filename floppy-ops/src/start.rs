//! `start`.

use floppy_lint::Findings;
use floppy_model::{Memory, ROUTER_FILE, count};
use floppy_repo::{Position, Site, StatusFile};
use floppy_report::{Brief, Section};

use crate::session::untrusted_notice;
use crate::{Failure, Outcome, Session, lint};

/// The whole brief. It works whatever is broken in the memory.
pub fn start(session: &Session) -> Result<Brief, Failure> {
    start_within(session, None)
}

/// The same, giving git no more than `git_limit`.
pub fn start_within(
    session: &Session,
    git_limit: Option<std::time::Duration>,
) -> Result<Brief, Failure> {
    let site = session.site()?;
    // Git's two processes take as long as the memory does, so all three run at once.
    let git = site
        .project()
        .git()
        .ok()
        .filter(|_| session.dir().is_none())
        .map(|git| git.within(git_limit));
    std::thread::scope(|scope| {
        let position = git.as_ref().map(|git| scope.spawn(|| git.position()));
        let commits = git.as_ref().map(|git| scope.spawn(|| git.recent_commits(3, &[])));
        let memory = site.load();
        let findings = lint::findings(session, site, &memory);
        let commits = commits.and_then(|thread| thread.join().ok()).unwrap_or_default();
        let git = match position.and_then(|thread| thread.join().ok()) {
            Some(Ok(position)) => describe(&position, &commits),
            Some(Err(error)) => error.to_string(),
            None => String::new(),
        };
        Ok(brief(session, site, &memory, &findings, &git))
    })
}

fn brief(session: &Session, site: &Site, memory: &Memory, findings: &Findings, git: &str) -> Brief {
    let status = |which, name, title: &str, command| {
        let (location, text) = site.status(which)?;
        Some(Section::new(name, &format!("{title} ({location})"), text.ok()?.as_str(), command))
    };
    let statuses = [
        status(StatusFile::Personal, "personal-status", "Personal status", "floppy now --personal"),
        status(StatusFile::Project, "project-status", "Project status", "floppy now"),
    ];
    let no_router = lint::require_router(site, memory)
        .err()
        .map(|failure| format!("{}: run `floppy init`", failure.message));
    let notices: Vec<String> = no_router.into_iter().chain(untrusted_notice(site)).collect();
    let router = memory.router().map(|router| {
        let title = format!("Router ({})", site.display(&router.path().into()));
        Section::new(
            "router",
            &title,
            router.as_str(),
            &session.command(&format!("show {ROUTER_FILE}")),
        )
    });
    let first = [
        floppy_report::attention(findings, &notices),
        Section::new("git", "Git", git, "git status"),
    ];
    let sections = first.into_iter().chain(statuses.into_iter().flatten()).chain(router);
    Brief::new(sections.chain([floppy_report::halves(memory, &site.place())]))
}

/// A work tree's position in a few lines.
pub(crate) fn describe(position: &Position, commits: &[String]) -> String {
    const LISTED: usize = 8;
    let mut text = position
        .branch
        .as_ref()
        .map_or("HEAD is detached".to_owned(), |branch| format!("On {branch}"));
    text += &match (&position.commit, &position.upstream, position.ahead, position.behind) {
        (None, ..) => ", with no commit yet".to_owned(),
        (_, None, ..) => ", with no upstream".to_owned(),
        (_, Some(upstream), 0, 0) => format!(", level with {upstream} as last fetched"),
        (_, Some(upstream), ahead, behind) => {
            format!(", {ahead} ahead of and {behind} behind {upstream} as last fetched")
        }
    };
    let paths: Vec<&str> =
        position.changes.iter().take(LISTED).map(|change| change.path.as_str()).collect();
    text += &match position.changes.len() {
        0 => ". Nothing is uncommitted.".to_owned(),
        all => format!(
            ". {}: {}{}",
            count(all, "uncommitted path"),
            paths.join(", "),
            if all > LISTED { ", …" } else { "" }
        ),
    };
    commits.iter().fold(text, |text, commit| {
        format!("{text}\n{}", floppy_model::clip(&floppy_text::mask_secrets(commit), 100))
    })
}

impl Outcome for Brief {}

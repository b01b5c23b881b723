//! `status`.

use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use floppy_model::count;
use floppy_repo::{Git, Holding, Site, StatusFile, is_executable, literal, run_within};
use floppy_report::{Brief, Section};

use crate::start::describe;
use crate::{Failure, Session, env, lint, lock, store};

const BUILD_TOOLS: [&str; 16] = [
    "cargo", "rustc", "make", "ninja", "cmake", "bazel", "gradle", "mvn", "go", "npm", "pnpm",
    "yarn", "tsc", "pytest", "tox", "dotnet",
];

/// Where the work stands now, with a fetch. `flow` adds the state of the memory's own upkeep.
pub fn status(session: &Session, flow: bool) -> Result<Brief, Failure> {
    let site = session.site()?;
    let git = site.project().git()?;
    let fetched = if session.is_dry_run() { Ok(()) } else { git.fetch(Duration::from_secs(15)) };
    let position = git.position()?;
    let own = format!("{} ", position.upstream.as_deref().unwrap_or_default());
    let others =
        git.remote_branches().into_iter().filter(|branch| !branch.starts_with(&own)).take(2);
    let remote = fetched
        .err()
        .map(|error| error.to_string())
        .into_iter()
        .chain(others.map(|branch| format!("also {branch}")));
    let mut sections = vec![
        ("background", "Build tools running on this machine", background()),
        (
            "git",
            "Git",
            vec![
                git.root().display().to_string(),
                describe(&position, &git.recent_commits(3, &[])),
            ],
        ),
        ("remote", "Remote", remote.collect()),
    ];
    if !site.layout().is_plain() {
        sections.extend([
            ("wiring", "Wiring", wiring(session, site)?),
            ("status-files", "Status files", status_files(site)),
            ("project", "Project", script(site)),
        ]);
    }
    if flow {
        let findings = lint::findings(session, site, &site.load());
        let lock = lock::lock(session, &lock::Action::Status)
            .map(|lock| lock.to_string().trim_end().to_owned());
        let memory = site
            .holders()
            .into_iter()
            .find_map(|holder| Some((holder.git().clone(), literal(holder.dir_of("")?))));
        sections.extend([
            (
                "lint",
                "Lint",
                vec![format!("{}, {}", count(findings.notes(), "note"), findings.tally())],
            ),
            ("translations", "Translations", translations(&git)),
            ("lock", "Lock", Vec::from_iter(lock)),
            ("worktrees", "Work trees", vec![git.worktrees()]),
            (
                "memory-commits",
                "Memory commits",
                memory
                    .map(|(git, dir)| git.recent_commits(4, &[".floppy", &dir]))
                    .unwrap_or_default(),
            ),
        ]);
    }
    Ok(Brief::new(
        sections.into_iter().map(|(name, title, lines)| {
            Section::new(name, title, &lines.join("\n"), "floppy status")
        }),
    ))
}

/// Names alone: a command line may hold a secret.
fn background() -> Vec<String> {
    let listed = run_within(
        Command::new("ps").args(["-A", "-o", "pid=", "-o", "etime=", "-o", "comm="]),
        Duration::from_secs(3),
    );
    let Ok((Some(_), processes)) = listed else {
        return vec!["not checked: `ps` did not run".to_owned()];
    };
    let running = processes.lines().filter_map(|line| {
        let [pid, age, program] = line.split_whitespace().take(3).collect::<Vec<_>>()[..] else {
            return None;
        };
        let name = program.rsplit('/').next().filter(|name| BUILD_TOOLS.contains(name))?;
        Some(format!("{name}, pid {pid}, for {age}"))
    });
    running.take(8).collect()
}

fn wiring(session: &Session, site: &Site) -> Result<Vec<String>, Failure> {
    let links = store::link(session, true)?;
    let mut lines: Vec<String> = links.done.into_iter().chain(links.faults).collect();
    lines.extend(
        store::wiring_faults(site)
            .into_iter()
            .map(|fault| format!("{}: {}", fault.message, fault.hint.unwrap_or_default())),
    );
    lines.extend(store::loose_ends(site));
    for holder in site.holders().iter().filter(|holder| holder.holding() != Holding::Code) {
        let (position, changes) = (holder.git().position()?, site.uncommitted(holder)?.len());
        let unpushed = position
            .upstream
            .map_or("no upstream".to_owned(), |_| count(position.ahead, "unpushed commit"));
        lines.push(format!(
            "{} at {}: {}, {unpushed}",
            holder.holding().name(),
            holder.git().root().display(),
            count(changes, "uncommitted file")
        ));
    }
    Ok(lines)
}

fn status_files(site: &Site) -> Vec<String> {
    let written =
        |path: &std::path::Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let when = |time: SystemTime| {
        jiff::Timestamp::try_from(time).map(|time| format!("written {time:.0}")).unwrap_or_default()
    };
    let locations =
        [StatusFile::Project, StatusFile::Personal].map(|which| site.status_location(which));
    let mut lines: Vec<String> = locations
        .iter()
        .flatten()
        .map(|location| {
            format!(
                "{location}: {}",
                written(&site.path_of(location)).map_or("none yet".to_owned(), when)
            )
        })
        .collect();
    if let Some(now) = locations[0].as_ref().map(|location| site.path_of(location)) {
        let beside =
            now.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
        let journals = beside.filter_map(|entry| {
            Some((
                written(&entry.path())?,
                entry.file_name().into_string().ok().filter(|name| name.ends_with("_status.md"))?,
            ))
        });
        lines.extend(journals.max().map(|(time, name)| {
            format!(
                "{name}: {}{}",
                when(time),
                if Some(time) > written(&now) { ", after the status file" } else { "" }
            )
        }));
    }
    lines
}

fn script(site: &Site) -> Vec<String> {
    let Some(path) = site.status_script() else { return Vec::new() };
    if !is_executable(&path) {
        return vec![format!("{} was not run: make it executable with `chmod +x`", path.display())];
    }
    let mut command = Command::new("bash");
    command
        .arg(&path)
        .current_dir(site.project().root())
        .envs(env::variables(site).0)
        .stdin(Stdio::null());
    match run_within(&mut command, Duration::from_secs(60)) {
        Ok((Some(status), output)) if status.success() => vec![output],
        Ok((status, output)) => vec![
            output,
            format!(
                "the script failed: {}",
                status.map_or("it took over a minute".to_owned(), |status| status.to_string())
            ),
        ],
        Err(error) => vec![format!("bash did not start: {error}")],
    }
}

/// Each `NAME.xx.md` that was last committed before `NAME.md` was.
fn translations(git: &Git) -> Vec<String> {
    let last = |path: &str| {
        Some(git.log(&["-n1", "--no-patch"], "HEAD", &[literal(path)]).ok()?.pop()?.time)
    };
    let behind = git.tracked("*.[a-z][a-z].md").into_iter().take(50).filter_map(|translation| {
        let source = format!("{}.md", translation.trim_end_matches(".md").rsplit_once('.')?.0);
        (last(&source)? > last(&translation)?)
            .then(|| format!("{translation} is older than {source}"))
    });
    behind.collect()
}

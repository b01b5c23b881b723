//! What `floppy status` looks at beyond the memory. Each probe gives lines for a person to read.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use crate::{Git, Site, StatusFile, is_executable, literal, run_within};

const BUILD_TOOLS: [&str; 16] = [
    "cargo", "rustc", "make", "ninja", "cmake", "bazel", "gradle", "mvn", "go", "npm", "pnpm",
    "yarn", "tsc", "pytest", "tox", "dotnet",
];

/// The first few build tools that run on this machine, by name alone: a command line may hold a secret.
pub fn running_build_tools() -> Vec<String> {
    const LISTED: usize = 8;
    let mut ps = Command::new("ps");
    ps.args(["-A", "-o", "pid=", "-o", "etime=", "-o", "comm="]);
    let Ok((Some(_), processes)) = run_within(&mut ps, Duration::from_secs(3)) else {
        return vec!["not checked: `ps` did not run".to_owned()];
    };
    let mut lines = Vec::new();
    for process in processes.lines() {
        let words: Vec<&str> = process.split_whitespace().collect();
        let [pid, age, program, ..] = words[..] else { continue };
        let name = program.rsplit('/').next().unwrap_or(program);
        if BUILD_TOOLS.contains(&name) {
            lines.push(format!("{name}, pid {pid}, for {age}"));
        }
    }
    lines.truncate(LISTED);
    lines
}

impl Site {
    /// When each status file was written, and the newest journal beside the project's.
    pub fn status_file_ages(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for which in [StatusFile::Project, StatusFile::Personal] {
            let Some(location) = self.status_location(which) else { continue };
            match modified(&self.path_of(&location)) {
                Some(time) => lines.push(format!("{location}: {}", written_at(time))),
                None => lines.push(format!("{location}: none yet")),
            }
        }
        let Some(location) = self.status_location(StatusFile::Project) else { return lines };
        let status = self.path_of(&location);
        if let Some((time, name)) = status.parent().and_then(newest_journal) {
            let is_newer = Some(time) > modified(&status);
            let remark = if is_newer { ", after the status file" } else { "" };
            lines.push(format!("{name}: {}{remark}", written_at(time)));
        }
        lines
    }

    /// Runs the project's status script, if it has one that is trusted, and gives what it printed.
    pub fn run_status_script(&self) -> Vec<String> {
        let Some(script) = self.status_script() else { return Vec::new() };
        if !is_executable(&script) {
            let name = script.display();
            return vec![format!("{name} was not run: make it executable with `chmod +x`")];
        }
        let mut bash = Command::new("bash");
        bash.arg(&script).current_dir(self.project.root());
        bash.envs(self.variables()).stdin(Stdio::null());
        match run_within(&mut bash, Duration::from_secs(60)) {
            Ok((Some(status), output)) if status.success() => vec![output],
            Ok((Some(status), output)) => vec![output, format!("the script failed: {status}")],
            Ok((None, output)) => {
                vec![output, "the script failed: it took over a minute".to_owned()]
            }
            Err(error) => vec![format!("bash did not start: {error}")],
        }
    }
}

impl Git {
    /// A line for each `NAME.xx.md` that was last committed before `NAME.md` was.
    pub fn stale_translations(&self) -> Vec<String> {
        const CHECKED: usize = 50;
        let mut lines = Vec::new();
        for translation in self.tracked("*.[a-z][a-z].md").iter().take(CHECKED) {
            let stem = translation.trim_end_matches(".md");
            let Some((name, _language)) = stem.rsplit_once('.') else { continue };
            let source = format!("{name}.md");
            if let Some(written) = self.last_commit_time(&source)
                && let Some(translated) = self.last_commit_time(translation)
                && written > translated
            {
                lines.push(format!("{translation} is older than {source}"));
            }
        }
        lines
    }

    fn last_commit_time(&self, path: &str) -> Option<i64> {
        let commits = self.log(&["-n1", "--no-patch"], "HEAD", &[literal(path)]).ok()?;
        Some(commits.first()?.time)
    }
}

fn newest_journal(dir: &Path) -> Option<(SystemTime, String)> {
    let mut journals = Vec::new();
    for entry in dir.read_dir().ok()?.flatten() {
        if let Ok(name) = entry.file_name().into_string()
            && name.ends_with("_status.md")
            && let Some(time) = modified(&entry.path())
        {
            journals.push((time, name));
        }
    }
    journals.into_iter().max()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn written_at(time: SystemTime) -> String {
    match jiff::Timestamp::try_from(time) {
        Ok(time) => format!("written {time:.0}"),
        Err(_) => String::new(),
    }
}

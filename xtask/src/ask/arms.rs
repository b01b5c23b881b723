//! The two clones. Both have the code's history, with the memory taken out of every commit.

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use floppy_model::{Config, Location, Memory};
use floppy_repo::{AGENTS_MARKER, Site, StatusFile};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arm {
    With,
    Without,
}

impl Arm {
    pub(super) const BOTH: [Self; 2] = [Self::With, Self::Without];
}

impl fmt::Display for Arm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::With { "with the memory" } else { "without the memory" })
    }
}

pub(super) struct Arms {
    /// The shared notes. No private one goes into a clone.
    pub(super) memory: Memory,
    /// Each clone, and the hash of its files.
    clones: Vec<(PathBuf, String)>,
    _scratch: Vec<tempfile::TempDir>,
}

fn git(dir: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    let settings = [
        "user.name=floppy",
        "user.email=floppy@example.com",
        "commit.gpgsign=false",
        "core.hooksPath=/dev/null",
    ];
    command
        .current_dir(dir)
        .args(settings.iter().flat_map(|setting| ["-c", setting]))
        .args(arguments);
    command
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn write(path: PathBuf, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    Ok(fs::write(path, text)?)
}

impl Arms {
    pub(super) fn new(site: &Site) -> Result<Self> {
        let (all, root, usual) = (site.load(), site.project().root(), Config::default());
        let memory = Memory::new(
            all.layout().clone(),
            all.files()
                .iter()
                .filter(|file| !all.layout().scope(file.path()).is_private())
                .cloned(),
        );
        ensure!(memory.notes().next().is_some(), "the memory has no shared note");
        let status = site.status(StatusFile::Project);
        let status_path = status
            .iter()
            .map(|(location, _)| location)
            .filter(|location| matches!(location, Location::Project(_)))
            .map(Location::to_string);
        let own = [".floppy".to_owned(), site.config().memory_dir().to_owned()]
            .into_iter()
            .filter(|path| Path::new(path).is_relative())
            .chain(status_path);
        let export = tempfile::NamedTempFile::new()?;
        let mut exporting =
            git(root, &["fast-export", "--reencode=yes", "--signed-tags=strip", "HEAD", "--", "."]);
        output(
            exporting
                .args(own.map(|path| format!(":(exclude,literal){path}")))
                .stdout(export.reopen()?),
        )?;
        let (mut clones, mut scratch) = (Vec::new(), Vec::new());
        for arm in Arm::BOTH {
            let dir = scratch
                .push_mut(tempfile::tempdir()?)
                .path()
                .join(root.file_name().unwrap_or("repository".as_ref()));
            fs::create_dir(&dir)?;
            output(&mut git(&dir, &["init", "--quiet"]))?;
            output(git(&dir, &["fast-import", "--quiet"]).stdin(export.reopen()?))?;
            let branch =
                output(&mut git(&dir, &["for-each-ref", "--count=1", "--format=%(refname)"]))?;
            if !branch.is_empty() {
                output(&mut git(&dir, &["symbolic-ref", "HEAD", &branch]))?;
            }
            output(&mut git(&dir, &["reset", "--quiet", "--hard"]))?;
            if arm == Arm::With {
                memory.documents().try_for_each(|file| {
                    write(dir.join(usual.memory_dir()).join(file.path().as_str()), file.as_str())
                })?;
                status
                    .iter()
                    .flat_map(|(_, text)| text)
                    .try_for_each(|text| write(dir.join(usual.status_file()), text.as_str()))?;
                write(
                    dir.join(Config::PATH),
                    &format!(
                        "memory_language={}\nmemory_private_dir={}\n",
                        site.config().language(),
                        site.config().private_dir()
                    ),
                )?;
            } else if let Some((before, section)) = fs::read_to_string(dir.join("AGENTS.md"))
                .unwrap_or_default()
                .split_once(AGENTS_MARKER)
            {
                let after =
                    section.match_indices("\n#").nth(1).map_or("", |(at, _)| &section[at..]);
                write(dir.join("AGENTS.md"), &format!("{before}{after}"))?;
            }
            output(&mut git(&dir, &["add", "--all", "--force"]))?;
            output(&mut git(&dir, &["commit", "--quiet", "--allow-empty", "-m", "Update"]))?;
            output(&mut git(&dir, &["tag", "start"]))?;
            let tree = output(&mut git(&dir, &["rev-parse", "HEAD^{tree}"]))?;
            clones.push((dir, tree));
        }
        Ok(Self { memory, clones, _scratch: scratch })
    }

    /// What changes when anything in the clone does.
    pub(super) fn state(&self, arm: Arm) -> &str {
        &self.clones[arm as usize].1
    }

    /// The clone, without what an earlier answer left in it.
    pub(super) fn fresh(&self, arm: Arm) -> Result<&Path> {
        let dir = &self.clones[arm as usize].0;
        output(&mut git(dir, &["reset", "--quiet", "--hard", "start"]))?;
        output(&mut git(dir, &["clean", "-qfdx"])).map(|_| dir.as_path())
    }

    /// The answer without the names of the files that it cites, which would give its arm away, and those names.
    /// A name that is in `subject` is part of the answer, and stays.
    pub(super) fn blind(
        &self,
        arm: Arm,
        answer: &str,
        subject: &str,
    ) -> (String, BTreeSet<String>) {
        let (dir, mut cited) = (&self.clones[arm as usize].0, BTreeSet::new());
        let is_name = |c: char| c.is_alphanumeric() || "/._-".contains(c);
        let words = answer.split_inclusive(|c: char| !is_name(c)).map(|word| {
            let name = word.trim_end_matches(|c: char| !is_name(c) || c == '.');
            let tails =
                std::iter::once(name).chain(name.match_indices('/').map(|(at, _)| &name[at + 1..]));
            let in_clone = tails
                .filter(|tail| {
                    tail.contains(['.', '/']) && !tail.contains("..") && !tail.starts_with('/')
                })
                .find(|tail| dir.join(tail).is_file());
            let as_note = self
                .memory
                .find(name)
                .filter(|_| arm == Arm::With && name.contains(['-', '_', '.']));
            let Some(file) =
                in_clone.map(str::to_owned).or(as_note
                    .map(|note| format!("{}/{}", Config::default().memory_dir(), note.path())))
            else {
                return word.to_owned();
            };
            cited.insert(file);
            if subject.contains(name) {
                word.to_owned()
            } else {
                format!("[file]{}", &word[name.len()..])
            }
        });
        (words.collect(), cited)
    }
}

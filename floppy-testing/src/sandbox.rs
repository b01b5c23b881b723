//! A scratch home with real git and the real binary.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use serde_json::Value;

/// A working directory and a home inside one temporary folder, which goes with the last clone.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// The working directory.
    pub dir: PathBuf,
    /// The home directory.
    pub home: PathBuf,
    /// The temporary folder.
    pub top: PathBuf,
    binary: PathBuf,
    variables: Vec<(String, String)>,
    _keep: Arc<tempfile::TempDir>,
}

/// A finished process.
#[derive(Clone, Debug)]
pub struct Run {
    /// Its exit code, or -1 if a signal ended it.
    pub code: i32,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl Run {
    /// Its standard output, once it is known to have exited with `code`.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    /// Checks that its standard output, where results go, holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let Self { out, err, .. } = &self;
        assert!(
            out.contains(text),
            "no {text:?} on stdout:\n{out}\nstderr, for `complains`:\n{err}"
        );
        self
    }

    /// Checks that its standard error, where errors and notices go, holds `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        let Self { out, err, .. } = &self;
        assert!(err.contains(text), "no {text:?} on stderr:\n{err}\nstdout, for `says`:\n{out}");
        self
    }

    /// Checks that neither stream holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.out.contains(text) && !self.err.contains(text),
            "{text:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    /// Its standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.out, self.err))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Sandbox {
    /// An empty git repository with no commit.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        let keep = tempfile::tempdir().expect("a temporary folder");
        let top = dunce::canonicalize(keep.path()).expect("a path that exists");
        let (dir, home) = (top.join("my_app"), top.join("home"));
        let sandbox = Self {
            dir,
            home,
            top,
            binary: binary.into(),
            variables: Vec::new(),
            _keep: Arc::new(keep),
        };
        for dir in [&sandbox.dir, &sandbox.home] {
            fs::create_dir(dir).expect("a new folder");
        }
        sandbox.write(sandbox.home.join(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n");
        sandbox.git(&["init", "--quiet"]);
        sandbox
    }

    /// The same home, working in another folder.
    pub fn at(&self, dir: impl AsRef<Path>) -> Self {
        Self { dir: self.dir.join(dir), ..self.clone() }
    }

    /// The same with one more environment variable.
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut sandbox = self.clone();
        sandbox.variables.push((name.to_owned(), value.to_owned()));
        sandbox
    }

    /// Writes a file, with its folders.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().expect("a folder"))
            .and_then(|()| fs::write(&path, content))
            .expect("a file that can be written");
        self
    }

    /// Writes the [`files`](crate::files) of a fixture below `dir`.
    pub fn write_tree(&self, dir: impl AsRef<Path>, fixture: &str) -> &Self {
        crate::files(fixture)
            .iter()
            .fold(self, |_, (path, text)| self.write(dir.as_ref().join(path), text))
    }

    /// A file's text.
    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.dir.join(path)).expect("a text file")
    }

    /// Whether a file or folder exists.
    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.dir.join(path).exists()
    }

    /// Every file below `dir` but git's own, with its bytes.
    pub fn snapshot(&self, dir: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let top = self.dir.join(dir);
        let (mut files, mut pending) = (BTreeMap::new(), vec![top.clone()]);
        while let Some(path) = pending.pop() {
            match fs::read_dir(&path) {
                _ if path.ends_with(".git") => {}
                Ok(entries) => pending.extend(entries.flatten().map(|entry| entry.path())),
                Err(_) => files.extend(fs::read(&path).map(|bytes| {
                    (path.strip_prefix(&top).expect("below the top").to_owned(), bytes)
                })),
            }
        }
        files
    }

    /// Any program, with nothing of this machine's environment but its `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let dirs = self
            .binary
            .parent()
            .map(Path::to_owned)
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.dir).env_clear().stdin(Stdio::null());
        command
            .env("PATH", std::env::join_paths(dirs).expect("a valid PATH"))
            .env("HOME", &self.home);
        if cfg!(windows) {
            // The first names the home there, and system libraries do not load without the second.
            command.env("USERPROFILE", &self.home);
            command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("LANG", "C.UTF-8").envs(self.variables.clone());
        command
    }

    /// The binary, not yet started.
    pub fn floppy(&self, arguments: &[&str]) -> Command {
        self.command(&self.binary, arguments)
    }

    /// Runs the binary.
    pub fn run(&self, arguments: &[&str]) -> Run {
        self.floppy(arguments).output().expect("the binary runs").into()
    }

    /// Runs the binary with text on its standard input.
    pub fn pipe(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = self.floppy(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the binary runs");
        // It may exit without reading.
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).ok();
        child.wait_with_output().expect("the binary ends").into()
    }

    /// Runs the binary, which must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> Run {
        self.run(arguments).exits(0)
    }

    /// Runs the binary with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[&["--json"], arguments].concat()).json()
    }

    /// Runs git, which must succeed, and gives its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        Run::from(self.command("git", arguments).output().expect("git runs"))
            .exits(0)
            .out
            .trim_end()
            .to_owned()
    }

    /// Commits everything.
    pub fn commit(&self, message: &str) -> &Self {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "-m", message]);
        self
    }

    /// A new bare repository, by its path.
    pub fn bare(&self, name: &str) -> String {
        let path = self.top.join(name).display().to_string();
        self.git(&["init", "--quiet", "--bare", &path]);
        path
    }
}

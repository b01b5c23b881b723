//! The command lines by which a host starts floppy.

use std::path::{Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};
use floppy_ops::{Failure, Session, shell_word};
use floppy_repo::real_path;

/// What follows a committed hook's command, so that a teammate without floppy notices nothing.
///
/// It means the same to a POSIX shell and to PowerShell. To the first, `${null-/dev/null}` is the
/// default of an unset variable, and the `trap` is never reached. To the second it is an unset
/// variable, which discards like `$null`, and the `trap` holds for the whole line.
const GUARD: &str = " 2>${null-/dev/null}; exit 0; trap {continue}";
/// What went around that command in the first release. PowerShell cannot parse it.
const POSIX_GUARD: [&str; 2] = ["if command -v floppy >/dev/null 2>&1; then ", "; fi"];

/// Which floppy a host starts, and on which folder.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    program: String,
    /// The plain folder to work on, if there is one.
    folder: Option<String>,
    is_shared: bool,
}

impl Launch {
    /// The `floppy` on `PATH`, on the memory of the working directory.
    pub(crate) fn usual(is_shared: bool) -> Self {
        Self { program: "floppy".to_owned(), folder: None, is_shared }
    }

    /// This floppy, on this session's memory. Settings that are shared name no path of this machine.
    pub(crate) fn new(session: &Session, root: &Path, is_shared: bool) -> Result<Self, Failure> {
        let environment = session.environment();
        let mut launch = Self::usual(is_shared);
        let own = &environment.program;
        if !is_shared && on_path().is_none_or(|found| real_path(&found) != real_path(own)) {
            launch.program = as_text(own)?;
        }
        if let Some(dir) = session.dir() {
            let dir = real_path(&environment.cwd.join(dir));
            launch.folder = Some(match dir.strip_prefix(root) {
                Ok(inside) if is_shared && dir != root => as_text(inside)?,
                _ => as_text(&dir)?,
            });
        }
        Ok(launch)
    }

    pub(crate) fn program(&self) -> &str {
        &self.program
    }

    /// The arguments that start the server, with `more` after the verb.
    pub(crate) fn server_arguments(&self, more: &[&str]) -> Vec<String> {
        self.arguments("mcp", more)
    }

    /// The program and the arguments of a hook. `host` is `None` for the default one.
    pub(crate) fn hook_words(&self, host: Option<&str>) -> Vec<String> {
        let named: Vec<&str> = host.into_iter().flat_map(|host| ["--host", host]).collect();
        [vec![self.program.clone()], self.arguments("hook", &named)].concat()
    }

    /// A hook's command, for a POSIX shell or PowerShell.
    pub(crate) fn hook_command(&self, host: Option<&str>) -> String {
        let words = self.hook_words(host);
        let quoted = words.iter().enumerate().map(|(at, word)| portable_word(word, at == 0));
        let command = quoted.collect::<Vec<_>>().join(" ");
        if self.is_shared { command + GUARD } else { command }
    }

    /// That command as the first release wrote it.
    pub(crate) fn posix_hook_command(&self, host: Option<&str>) -> String {
        let words: Vec<String> = self.hook_words(host).iter().map(|it| shell_word(it)).collect();
        if self.is_shared { POSIX_GUARD.join(&words.join(" ")) } else { words.join(" ") }
    }

    fn arguments(&self, verb: &str, more: &[&str]) -> Vec<String> {
        let mut arguments = vec![verb];
        arguments.extend(more);
        if let Some(folder) = &self.folder {
            arguments.extend(["--dir", folder]);
        }
        arguments.into_iter().map(str::to_owned).collect()
    }
}

/// Whether a command runs `floppy hook` and nothing else. One that does more is the user's.
pub(super) fn is_hook_command(command: &str) -> bool {
    let [open, close] = POSIX_GUARD;
    let (_, command) = split_variables(command);
    let command = command
        .strip_suffix(GUARD)
        .or_else(|| command.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(command);
    let [program, verb, flags @ ..] = &shlex::split(command).unwrap_or_default()[..] else {
        return false;
    };
    let is_own_flag =
        |pair: &[String]| matches!(pair, [flag, _] if flag == "--host" || flag == "--dir");
    Utf8Path::new(program).file_name().is_some_and(|name| name.starts_with("floppy"))
        && verb == "hook"
        && flags.chunks(2).all(is_own_flag)
}

/// The variables of floppy's that a person has set in front of a command, and the rest of it.
pub(crate) fn split_variables(command: &str) -> (&str, &str) {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_=,.".contains(c);
    let mut rest = command;
    while let Some((word, after)) = rest.split_once(' ')
        && word.starts_with("FLOPPY_")
        && word.contains('=')
        && word.chars().all(is_plain)
    {
        rest = after;
    }
    command.split_at(command.len() - rest.len())
}

/// Whether a shell would find a `floppy`.
pub(crate) fn is_on_path() -> bool {
    on_path().is_some()
}

fn on_path() -> Option<PathBuf> {
    let name = format!("floppy{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|dir| dir.is_absolute())
        .map(|dir| dir.join(&name))
        .find(|path| floppy_repo::is_executable(path))
}

/// A path with forward slashes, which every shell and system takes.
fn as_text(path: &Path) -> Result<String, Failure> {
    match Utf8PathBuf::from_path_buf(path.to_owned()) {
        Ok(text) => Ok(text.as_str().replace(std::path::MAIN_SEPARATOR, "/")),
        Err(path) => Err(Failure::usage(
            format!("a host's settings cannot name {path:?}, which is not UTF-8"),
            "rename it, or the folder above it that is at fault; nothing was changed",
        )),
    }
}

/// A path or a name, as both a POSIX shell and PowerShell read it back.
fn portable_word(word: &str, is_program: bool) -> String {
    // PowerShell takes the typographic single quotes for plain ones.
    const QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    let is_bare = |c: char| c.is_alphanumeric() || "_-./:".contains(c);
    if word.chars().all(is_bare) {
        return word.to_owned();
    }
    if !is_program && !word.contains(QUOTES) {
        return format!("'{word}'");
    }
    // PowerShell runs a quoted word, or joins its quoted parts, only if it starts without a quote.
    let mut rest = word.chars();
    let mut quoted = match rest.next() {
        Some(first) if is_bare(first) => format!("{first}'"),
        _ => {
            rest = word.chars();
            "./'".to_owned()
        }
    };
    for c in rest {
        if QUOTES.contains(&c) {
            quoted += &format!("'\"{c}\"'");
        } else {
            quoted.push(c);
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::{Launch, is_hook_command};

    #[test]
    fn a_command_is_known_again_in_each_form_but_not_with_more_in_it() {
        for is_shared in [false, true] {
            let folder = Some("Ann’s $notes".to_owned());
            let launch = Launch { program: "/opt/it's here/floppy".to_owned(), folder, is_shared };
            for command in [launch.hook_command(Some("codex")), launch.posix_hook_command(None)] {
                assert!(is_hook_command(&command), "{command}");
                assert!(!is_hook_command(&format!("{command}; ./audit.sh")), "{command}");
            }
        }
    }
}

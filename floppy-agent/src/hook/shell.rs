//! What a shell command does, as far as its words tell.

use camino::{Utf8Path, Utf8PathBuf};

/// The programs that print the files which they are given.
const PRINTERS: [&str; 7] = ["cat", "sed", "head", "tail", "nl", "bat", "less"];
/// With the printers, the programs whose output is stored text, and no report of their own.
const FINDERS: [&str; 8] = ["grep", "rg", "ag", "find", "ls", "awk", "diff", "jq"];
const GIT_READS: [&str; 5] = ["show", "diff", "log", "grep", "blame"];
/// These print nothing of note, and only prepare or trim another program's work.
const HELPERS: [&str; 8] = ["cd", "echo", "printf", "sort", "uniq", "wc", "cut", "true"];

/// A file that a tool used.
#[derive(Debug, PartialEq)]
pub(super) struct Touch {
    pub(super) path: String,
    pub(super) is_write: bool,
}

/// The files that a command line prints or redirects into.
pub(super) fn touches(line: &str) -> Vec<Touch> {
    let mut touches = Vec::new();
    let mut dir = Utf8PathBuf::new();
    for command in line.split([';', '|', '&', '\n']).take(20) {
        let words = shlex::split(&command.replace('>', " > ")).unwrap_or_default();
        if let [program, target] = &words[..]
            && program == "cd"
        {
            dir.push(target);
        }
        for Touch { path, is_write } in touches_of_simple(&words) {
            // The event's folder may be the one that the line began in, or the one that it ended in.
            if !dir.as_str().is_empty() {
                touches.push(Touch { path: dir.join(&path).into(), is_write });
            }
            touches.push(Touch { path, is_write });
        }
    }
    touches
}

fn touches_of_simple(words: &[String]) -> Vec<Touch> {
    let prints = words.first().is_some_and(|program| PRINTERS.contains(&program.as_str()));
    let in_place = words.iter().any(|word| word.starts_with("-i"));
    let files = words.windows(2).filter(|pair| {
        (prints || pair[0] == ">") && pair[1] != ">" && !pair[1].starts_with(['-', '<'])
    });
    files
        .map(|pair| Touch { path: pair[1].clone(), is_write: in_place || pair[0] == ">" })
        .collect()
}

/// The line without floppy's own commands, whose arguments quote triggers and whose output quotes notes.
pub(super) fn without_floppy(line: &str) -> String {
    simple_commands(line).into_iter().filter(|command| program(command) != "floppy").collect()
}

/// Whether the line only shows what files or history hold.
pub(super) fn only_reads(line: &str) -> bool {
    simple_commands(line).into_iter().all(|command| match program(command) {
        "" => true,
        "git" => command.split_whitespace().any(|word| GIT_READS.contains(&word)),
        name => [&PRINTERS[..], &FINDERS, &HELPERS].concat().contains(&name),
    })
}

/// What a line is run for, such as `npm test`: its last program that does work, and the first
/// word after that which is no option. Options and variables may differ from one try to the next.
pub(super) fn job(line: &str) -> Option<String> {
    let command = simple_commands(line).into_iter().rfind(|command| !only_reads(command))?;
    let words = command.trim_end_matches([';', '&', '|']).split_whitespace();
    let mut arguments = words.skip_while(|word| word.contains('='));
    let name = arguments.next()?;
    let is_name = |word: &&str| {
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        is_plain && !word.is_empty() && !word.starts_with('-')
    };
    let mut job = vec![name];
    job.extend(arguments.find(is_name));
    // `npm run` alone does not say what runs.
    if job.ends_with(&["run"]) || job.ends_with(&["exec"]) {
        job.extend(arguments.find(is_name));
    }
    Some(job.join(" "))
}

/// Whether one program can fail and the line still succeed, as in `make | tail`.
pub(super) fn can_hide_failure(line: &str) -> bool {
    let commands = simple_commands(line.trim_end());
    commands.iter().rev().skip(1).any(|command| !command.ends_with('&'))
}

/// The line cut after each `;`, `|`, `&` and line end that stands outside quotes.
fn simple_commands(line: &str) -> Vec<&str> {
    let mut quote = None;
    let mut before = ' ';
    let ends_command = |c: char| {
        let is_escaped = before == '\\' && quote != Some('\'');
        // The `&` of `2>&1` divides nothing.
        let is_redirection = before == '>' && c == '&';
        before = if is_escaped { ' ' } else { c };
        match (quote, c) {
            _ if is_escaped || is_redirection => {}
            (None, '\'' | '"') => quote = Some(c),
            (None, ';' | '|' | '&' | '\n') => return true,
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        false
    };
    line.split_inclusive(ends_command).collect()
}

/// The name of a simple command's program, or `""` if it has none.
fn program(command: &str) -> &str {
    let mut words = command.trim_end_matches([';', '|', '&']).split_whitespace();
    let path = words.find(|word| !word.contains('=')).unwrap_or_default();
    Utf8Path::new(path.trim_matches(['"', '\'', '('])).file_stem().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{can_hide_failure, job, only_reads, without_floppy};

    #[test]
    fn floppys_own_commands_are_left_out_whole() {
        let line = r#"floppy add a -d "no; \"git push\"" --on-command 'a | b' && make | tail"#;
        assert_eq!(without_floppy(line), "& make | tail");
        assert_eq!(without_floppy("A=1 /bin/floppy.exe show a"), "");
        assert_eq!(without_floppy("cargo test -p floppy"), "cargo test -p floppy");
    }

    #[test]
    fn a_job_is_the_same_whatever_its_options_and_variables() {
        for line in ["npm run test", "cd web && CI=1 npm run --silent test -- -u && echo ok"] {
            assert_eq!(job(line).unwrap(), "npm run test");
        }
        assert_eq!(job("./deploy.sh --force 2>&1").unwrap(), "./deploy.sh");
        assert_eq!(job("cat a | grep b"), None);
    }

    #[test]
    fn a_search_or_a_listing_only_reads() {
        assert!(only_reads("cd src && grep -rn 'a; make' . 2>&1 | head; git log -3"));
        assert!(!only_reads("make 2>&1 | grep error") && !only_reads("git push"));
    }

    #[test]
    fn only_a_chain_of_ands_reports_every_failure() {
        assert!(!can_hide_failure("cd a && make 2>&1\n") && !can_hide_failure("run 'a | b'"));
        assert!(can_hide_failure("make | tail") && can_hide_failure("make || true"));
    }
}

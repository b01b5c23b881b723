//! The lines of `.floppy/config` that are not understood.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::config_keys::{HOOKS, KEYS, PERSONAL_KEYS};
use crate::{Settings, clip, lines};

/// The keys that decide whether anything is pushed, and to which repository a note goes.
const GOVERNING_KEYS: [&str; 7] = [
    "commit_push",
    "public_repo",
    "private_repo",
    "project_key",
    "memory_project_key",
    "memory_dir",
    "memory_private_dir",
];

/// A line of the config that does not do what its author may have meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// The bytes of the line.
    pub span: Range<usize>,
    /// What is not understood.
    pub message: String,
    /// What to write instead.
    pub help: String,
    /// Whether it may govern pushing or privacy, so that nothing is synced until it is mended.
    pub stops_sync: bool,
}

pub(crate) fn find(text: &str, settings: &Settings) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let mut first_values: BTreeMap<&str, &str> = BTreeMap::new();
    for (start, line) in lines(text) {
        let span = start..start + line.trim_end().len();
        if line.trim().contains('\r') {
            // An editor shows several lines here, and any setting may be among them.
            let message = "a line ends with a carriage return alone".to_owned();
            let help = "save the file with LF or CRLF line ends".to_owned();
            doubts.push(Doubt { span, message, help, stops_sync: true });
            continue;
        }
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let setting = line.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
        let Some((key, value)) = setting.filter(|(key, _)| KEYS.contains(key)) else {
            doubts.push(unknown_line(line, span));
            continue;
        };
        let first = *first_values.entry(key).or_insert(value);
        if first == value {
            doubts.extend(unknown_value(settings, key, value, span));
        } else {
            doubts.push(Doubt {
                span,
                message: format!("`{key}` is set twice, to different values"),
                help: "keep one of the two lines".to_owned(),
                stops_sync: GOVERNING_KEYS.contains(&key),
            });
        }
    }
    doubts
}

fn unknown_line(line: &str, span: Range<usize>) -> Doubt {
    let written = line.split_once('=').map_or(line, |(key, _)| key).trim();
    let meant = meant_key(written);
    let shown = clip(written, 60);
    let is_personal = PERSONAL_KEYS.contains(&written);
    let message = if is_personal {
        format!("`{shown}` is a personal setting, and is not read here")
    } else if line.contains('=') {
        format!("`{shown}` is no setting")
    } else {
        format!("`{shown}` is not a `key=value` line")
    };
    let help = match meant {
        _ if is_personal => "move the line to .floppy/config.local".to_owned(),
        Some(key) => format!("did you mean `{key}=…`?"),
        None => "delete the line, or start it with `#`".to_owned(),
    };
    Doubt {
        span,
        message,
        help,
        stops_sync: meant.is_some_and(|key| GOVERNING_KEYS.contains(&key)),
    }
}

/// The key that `written` misspells, or holds among other words as in `export KEY` or `KEY: value`.
fn meant_key(written: &str) -> Option<&'static str> {
    const TYPOS_MAX: usize = 2;
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let written = letters(&clip(written, 200));
    let mut nearest = None;
    for key in KEYS {
        let key_letters = letters(key);
        let typos = strsim::osa_distance(&written, &key_letters);
        let is_near = typos <= TYPOS_MAX || written.contains(&key_letters);
        if is_near && nearest.is_none_or(|(_, fewest)| typos < fewest) {
            nearest = Some((*key, typos));
        }
    }
    match nearest {
        Some((key, _)) => Some(key),
        None if written.contains("push") || written.contains("sync") => Some("commit_push"),
        None => None,
    }
}

fn unknown_value(settings: &Settings, key: &str, value: &str, span: Range<usize>) -> Option<Doubt> {
    if value.is_empty() {
        return None;
    }
    let shown = clip(value, 60);
    let (message, help) = match key {
        "commit_push" if !matches!(value, "auto" | "never") => (
            format!("`commit_push` is `{shown}`"),
            "write `auto` or `never`, with no quotes and no comment on the line".to_owned(),
        ),
        "branch_notes" if !matches!(value, "filed" | "unfiled") => (
            format!("`branch_notes` is `{shown}`"),
            "write `filed` or `unfiled`, with no quotes and no comment on the line".to_owned(),
        ),
        // Git would take the quotes or the comment as part of the name.
        _ if GOVERNING_KEYS.contains(&key)
            && (value.starts_with(['"', '\'']) || value.contains(" #")) =>
        {
            (
                format!("the quotes or the comment are part of the value of `{key}`"),
                "write the value alone on its line".to_owned(),
            )
        }
        "public_repo"
            if settings.get("memory_project_key").is_none()
                && settings.filled("project_key").is_none() =>
        {
            (
                "`public_repo` does nothing without `project_key`".to_owned(),
                "set `project_key`, or delete this line".to_owned(),
            )
        }
        "hooks_off" => {
            let is_hook = |name: &str| HOOKS.contains(&name.to_lowercase().as_str());
            let mut names = value.split(',').map(str::trim);
            let unknown = names.find(|name| !name.is_empty() && !is_hook(name))?;
            (
                format!("`hooks_off` has `{}`, which is no hook", clip(unknown, 60)),
                format!("the names are {}", HOOKS.join(", ")),
            )
        }
        _ => return None,
    };
    Some(Doubt { span, message, help, stops_sync: GOVERNING_KEYS.contains(&key) })
}

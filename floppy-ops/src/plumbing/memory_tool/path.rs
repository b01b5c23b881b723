//! From a path that a model wrote to one in the memory, and what may be done there.

use floppy_model::{QUOTA_FILE, ROUTER_FILE, RelPath, dir_and_parents};
use floppy_repo::{Browser, Site};

use crate::Failure;

pub(super) const ROOT: &str = "/memories";

/// Percent-encoded `.`, `/`, `\`, `%` and NUL, and the starts of their overlong forms. Nothing here
/// decodes them, but a program that is handed the name later may.
const ENCODED: [&str; 7] = ["%2e", "%2f", "%5c", "%25", "%00", "%c0", "%c1"];

/// The ceilings, the lint levels and the declined proposals are a person's decisions.
const SETTINGS: [&str; 3] = [QUOTA_FILE, "lint.toml", "consolidate.toml"];

/// The path below [`ROOT`] as it was written, or `None` for the root itself.
pub(super) fn parse(written: &str) -> Result<Option<RelPath>, Failure> {
    let refusal = |reason: &str| {
        let hint = format!("give a plain path below {ROOT}, such as {ROOT}/notes.md");
        Failure::refused(format!("the path {written} {reason}"), hint)
    };
    let rest = written.strip_prefix(ROOT).filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let Some(rest) = rest else { return Err(refusal(&format!("is not in {ROOT}"))) };
    let lower = rest.to_ascii_lowercase();
    if rest.contains('\\') || rest.contains(char::is_control) {
        return Err(refusal("has a backslash or a control character"));
    }
    if ENCODED.iter().any(|code| lower.contains(code)) {
        return Err(refusal("is percent-encoded"));
    }
    let parts: Vec<&str> = rest.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.iter().any(|part| part.starts_with('.')) {
        return Err(refusal("has `..` or a hidden name"));
    }
    if parts.is_empty() {
        return Ok(None);
    }
    RelPath::new(&parts.join("/")).map(Some).map_err(|_| refusal("is no path on this system"))
}

/// The path in the memory that `written` leads to, or `None` for the root.
pub(super) fn resolve(browser: &Browser, written: &str) -> Result<Option<RelPath>, Failure> {
    let Some(named) = parse(written)? else { return Ok(None) };
    match browser.resolve(&named) {
        Some(path) => Ok(Some(path)),
        None => Err(Failure::refused(
            format!("the path {written} leads to something that is no part of {ROOT}"),
            format!("view {ROOT} to see what is there"),
        )),
    }
}

/// A path of the memory as the model knows it.
pub(super) fn shown(path: &RelPath) -> String {
    format!("{ROOT}/{path}")
}

/// Refuses a file or folder with the name of one of floppy's settings.
pub(super) fn require_writable(path: &RelPath) -> Result<(), Failure> {
    let is_setting = |part: &str| SETTINGS.iter().any(|name| part.eq_ignore_ascii_case(name));
    if let Some(name) = path.as_str().split('/').find(|part| is_setting(part)) {
        return Err(Failure::refused(
            format!("{name} holds the memory's settings, which this tool does not change"),
            "shorten or merge notes to stay within them, or ask the user",
        ));
    }
    Ok(())
}

/// Refuses a new path that has a file where it needs a folder.
pub(super) fn require_folders(browser: &Browser, path: &RelPath) -> Result<(), Failure> {
    match dir_and_parents(path.dir()).find(|dir| browser.is_file(dir)) {
        Some(file) => {
            let message = format!("{ROOT}/{file} is a file, so nothing can be put below it");
            Err(Failure::refused(message, "choose another folder"))
        }
        None => Ok(()),
    }
}

/// Refuses to make, move or delete the folder of a scope, which other projects and work trees may share.
pub(super) fn require_no_scope_folder(site: &Site, path: &RelPath) -> Result<(), Failure> {
    if site.scope_folders().contains(path) {
        let message = format!("{} is the folder of a whole scope, and stays as it is", shown(path));
        return Err(Failure::refused(message, "name the files in it"));
    }
    Ok(())
}

/// The path of something that is to be deleted or renamed.
pub(super) fn removable(site: &Site, browser: &Browser, written: &str) -> Result<RelPath, Failure> {
    let (Some(named), Some(path)) = (parse(written)?, resolve(browser, written)?) else {
        let message = format!("{ROOT} itself cannot be deleted or renamed");
        return Err(Failure::refused(message, "name a file or a folder in it"));
    };
    require_no_scope_folder(site, &path)?;
    if browser.is_symlink(named.as_str()) {
        let message = format!("{written} is a symlink, which this tool leaves alone");
        return Err(Failure::refused(message, format!("the file itself is {}", shown(&path))));
    }
    if path.as_str() == ROUTER_FILE && !site.layout().is_plain() {
        let message = format!("{written} is the index that every session starts from, and stays");
        return Err(Failure::refused(message, "change it with `str_replace` or `insert`"));
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_plain_path_is_taken_whatever_its_name() {
        for (written, meant) in [
            ("/memories", None),
            ("/memories/", None),
            ("/memories/./", None),
            ("/memories//a/./b.txt/", Some("a/b.txt")),
            ("/memories/100% 語 a..b%20c", Some("100% 語 a..b%20c")),
        ] {
            assert_eq!(parse(written).unwrap().as_ref().map(|path| path.as_str()), meant);
        }
    }

    #[test]
    fn a_path_that_could_leave_the_folder_is_refused() {
        for (written, reason) in [
            ("", "is not in"),
            ("memories/a", "is not in"),
            ("/memoriesX/a", "is not in"),
            ("/memories\\a", "is not in"),
            ("/memories/..", "`..`"),
            ("/memories/a/../b", "`..`"),
            ("/memories/.git/config", "hidden"),
            ("/memories/a\\b", "backslash"),
            ("/memories/a\0b", "control"),
            ("/memories/%2E%2E/a", "percent-encoded"),
            ("/memories/a%2fb", "percent-encoded"),
            ("/memories/%252e", "percent-encoded"),
        ] {
            assert!(parse(written).unwrap_err().message.contains(reason), "{written}");
        }
    }
}

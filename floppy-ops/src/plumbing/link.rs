//! `link`.

use floppy_repo::{HostLink, HostSetting, Writes};

use super::store::Wired;
use crate::{Failure, Session};

/// Makes Claude Code's auto-memory the floppy memory.
pub fn link(session: &Session) -> Result<Wired, Failure> {
    let mut wired = Wired::default();
    let site = session.floppy_site("link")?;
    session.refuse_if_read_only(site)?;
    if site.personal().writes == Writes::Review {
        session.notice(
            "Claude Code writes its auto-memory itself, so those notes do not wait in the inbox",
        );
    }
    let setting = site.host_setting()?;
    for link in site.host_links() {
        if !needs_link(&link, &mut wired) {
            continue;
        }
        let path = link.path().display();
        let target = link.target().display();
        if session.is_dry_run() {
            wired.done.push(format!("would link {path} to {target}"));
            continue;
        }
        link.wire()?;
        wired.done.push(format!("linked {path} to {target}"));
    }
    if !wired.faults.is_empty() {
        return Ok(wired);
    }
    let file = setting.file().display();
    if setting.named().is_some() {
        // In a dry run, the link that would lead from there to the memory has not been made.
        wired.faults.extend(misdirection(&setting).filter(|_| !session.is_dry_run()));
    } else if session.is_dry_run() {
        wired.done.push(format!("would set `autoMemoryDirectory` in {file}"));
    } else {
        site.name_memory_in(&setting)?;
        wired.done.push(format!(
            "set `autoMemoryDirectory` in {file}, so that the host's own writes need no approval"
        ));
    }
    Ok(wired)
}

/// Whether Claude Code's auto-memory is the floppy memory. It changes nothing.
pub fn check_link(session: &Session) -> Result<Wired, Failure> {
    let mut wired = Wired::default();
    let site = session.floppy_site("link")?;
    for link in site.host_links() {
        if needs_link(&link, &mut wired) {
            let path = link.path().display();
            wired.faults.push(format!("{path} does not lead to the memory: run `floppy link`"));
        }
    }
    if wired.faults.is_empty() {
        let setting = site.host_setting()?;
        wired.faults.extend(misdirection(&setting));
        if setting.named().is_none() {
            session.notice(
                "Claude Code asks before each write through the link; `floppy link` mends that",
            );
        }
    }
    Ok(wired)
}

/// The fault of a setting that overrules the link, as one does after the project has been moved or copied.
fn misdirection(setting: &HostSetting) -> Option<String> {
    let named = setting.named().filter(|_| !setting.leads_to_memory())?;
    Some(format!(
        "`autoMemoryDirectory` in {} names {}, which is not this memory: take that line out, and run `floppy link`",
        setting.file().display(),
        named.display()
    ))
}

/// Whether the link is missing and can be made. If not, `wired` is told why.
fn needs_link(link: &HostLink, wired: &mut Wired) -> bool {
    let path = link.path().display();
    if let Err(shared) = link.require_own().map_err(Failure::from) {
        wired.faults.push(format!("{}: {}", shared.message, shared.hint.unwrap_or_default()));
    } else if link.is_occupied() {
        wired.faults.push(format!(
            "{path} holds the host's own notes, or leads elsewhere: `floppy import --link` brings them in first"
        ));
    } else if link.path() == link.target() {
        wired.done.push(format!("the host's auto-memory is {path}"));
    } else if link.is_wired() {
        wired.done.push(format!("{path} leads to {}", link.target().display()));
    } else {
        return true;
    }
    false
}

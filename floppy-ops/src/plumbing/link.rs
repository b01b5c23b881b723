//! `link`.

use floppy_repo::HostLink;

use super::store::Wired;
use crate::{Failure, Session};

/// Makes Claude Code's auto-memory the floppy memory.
pub fn link(session: &Session) -> Result<Wired, Failure> {
    let mut wired = Wired::default();
    for link in session.floppy_site("link")?.host_links() {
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
        if !link.has_sessions() {
            session.notice(
                "Claude Code has no session beside that link yet, so the folder's name is not confirmed",
            );
        }
    }
    Ok(wired)
}

/// Whether Claude Code's auto-memory is the floppy memory. It changes nothing.
pub fn check_link(session: &Session) -> Result<Wired, Failure> {
    let mut wired = Wired::default();
    for link in session.floppy_site("link")?.host_links() {
        if needs_link(&link, &mut wired) {
            let path = link.path().display();
            wired.faults.push(format!("{path} does not lead to the memory: run `floppy link`"));
        }
    }
    Ok(wired)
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
    } else if link.is_wired() {
        wired.done.push(format!("{path} leads to {}", link.target().display()));
    } else {
        return true;
    }
    false
}

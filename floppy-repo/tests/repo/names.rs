//! The names that people type for a note.

use floppy_repo::{NameError, Site, Workspace};
use floppy_testing::{Sandbox, path};

use crate::{environment, repository};

const MEMORY: &str = "
=== .agent-memory/MEMORY.md
=== .agent-memory/port.md
---
name: vpn
replaces: [socket]
---
=== .agent-memory/api/INDEX.md
=== .agent-memory/api/vpn.md
=== .agent-memory/api/twice.md
=== .agent-memory/web/twice.md
=== .agent-memory/web/Rate_Limit.md
=== .agent-memory/private/machines/laptop/disk.md
=== .agent-memory/private/machines/server/disk.md
";

fn workspace(sandbox: &Sandbox) -> Workspace {
    Workspace::new(Site::find(&environment(sandbox)).unwrap())
}

fn find(workspace: &Workspace, name: &str) -> Result<String, NameError> {
    let snapshot = workspace.snapshot();
    Ok(workspace.site().find_file(snapshot.memory(), name)?.file.path().to_string())
}

#[test]
fn a_path_or_a_slug_gives_the_same_file_whether_or_not_the_memory_is_loaded() {
    let sandbox = repository(MEMORY);
    let workspace = workspace(&sandbox.at(".agent-memory/web"));
    for (name, file) in [
        ("port", "port.md"),
        ("vpn", "api/vpn.md"),
        ("api/twice.md", "api/twice.md"),
        ("./twice.md", "web/twice.md"),
        (".agent-memory/port.md", "port.md"),
        ("disk", "private/machines/laptop/disk.md"),
    ] {
        assert_eq!(workspace.read_named(name).unwrap().unwrap().path().as_str(), file);
        assert_eq!(find(&workspace, name).unwrap(), file);
    }
    let ambiguous = workspace.read_named("twice").unwrap_err();
    assert_eq!(ambiguous.to_string(), "`twice` could mean api/twice.md, web/twice.md");
    assert_eq!(find(&workspace, "twice"), Err(ambiguous));
}

#[test]
fn any_other_name_takes_the_whole_memory() {
    let sandbox = repository(MEMORY);
    let workspace = workspace(&sandbox);
    for (name, file) in
        [("rate limit", "web/Rate_Limit.md"), ("api", "api/INDEX.md"), ("socket", "port.md")]
    {
        assert!(workspace.read_named(name).unwrap().is_none());
        assert_eq!(find(&workspace, name).unwrap(), file);
    }
    let unknown = NameError::Unknown { name: "prot".into(), similar: vec!["port".into()] };
    assert_eq!(find(&workspace, "prot"), Err(unknown));
}

#[test]
fn a_write_never_lands_on_an_heir_or_an_index() {
    let sandbox = repository(MEMORY);
    let workspace = workspace(&sandbox);
    let snapshot = workspace.snapshot();
    let refusal = |name| workspace.site().find_current_note(snapshot.memory(), name).unwrap_err();
    assert_eq!(
        refusal("socket"),
        NameError::Replaced { name: "socket".into(), heir: path("port.md") }
    );
    assert_eq!(refusal("api"), NameError::NotANote(path("api/INDEX.md")));
}

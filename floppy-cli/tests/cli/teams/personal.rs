//! Personal settings, and whose private store it is.

use floppy_testing::Sandbox;

use super::with_setting;
use crate::{MEMORY, clone, with_remote, wrap};

const LOCAL: &str = ".floppy/config.local";

fn write_user_config(sandbox: &Sandbox, text: &str) {
    sandbox.write(sandbox.home.join(".config/floppy/config"), text);
}

#[test]
fn env_names_the_file_that_each_value_came_from() {
    let sandbox = with_setting("commit_push=never\nhooks_off=tool");
    write_user_config(
        &sandbox,
        "machine_key=desk\nnote_stale_days=7\nindex_chars_max=900\ncommit_push=auto\nhooks_off=prompt\nproject_key=all\nwrites=review\n",
    );
    sandbox.write(LOCAL, "\u{feff}Workplace_Key = \"office\"  # mine\r\nwrites=off\r\n");
    let own = sandbox.home.join(".config/floppy/config").display().to_string();
    let env = sandbox.json(&["env"]);
    for (key, value, source) in [
        ("MACHINE_KEY", "desk", own.as_str()),
        ("INDEX_CHARS_MAX", "900", &own),
        ("HOOKS_OFF", "tool,prompt", &own),
        ("NOTE_STALE_DAYS", "99999", ".floppy/config"),
        ("COMMIT_PUSH", "never", ".floppy/config"),
        ("WORKPLACE_KEY", "office", LOCAL),
        ("WRITES", "off", LOCAL),
        ("PROJECT_KEY", "", "default"),
    ] {
        let [found, from] = ["", "FROM_"].map(|prefix| &env[format!("FLOPPY_{prefix}{key}")]);
        assert_eq!((found.as_str(), from.as_str()), (Some(value), Some(source)), "{key}");
    }
    sandbox.ok(&["env"]).complains("`project_key` is about one project");

    sandbox.git(&["add", "--force", LOCAL]);
    assert_eq!(sandbox.json(&["env"])["FLOPPY_FROM_WORKPLACE_KEY"], "default");
}

#[test]
fn a_personal_line_that_may_have_meant_never_stops_the_sync() {
    let sandbox = with_remote();
    for line in [
        "commit_push=never",
        "commit_push=false",
        "comit_push=never",
        "commit_push: never",
        "# Mine\rcommit_push=never\r",
        "\0",
    ] {
        sandbox.write(LOCAL, line);
        wrap(&sandbox).exits(0).says("not synced");
    }
}

/// The author's clone, which uses a private store that the committed config names, and the store.
#[cfg(unix)]
fn with_authors_store() -> (Sandbox, String) {
    let author = with_remote();
    let store = author.bare("authors.git");
    author.write(".floppy/config", format!("private_repo={store}\nproject_key=app\n"));
    author.ok(&["workplace"]);
    author.ok(&["add", "salary", "-d", "The author's own affair", "--scope", "private"]);
    wrap(&author).exits(0).says("in the private store; pushed");
    (author, store)
}

#[cfg(unix)]
fn teammate(author: &Sandbox) -> Sandbox {
    let mut mate = clone(author, "mate");
    mate.home = author.top.join("mates-home");
    mate.write(mate.home.join(".gitconfig"), author.read(author.home.join(".gitconfig")));
    mate
}

#[cfg(unix)]
#[test]
fn a_teammate_is_not_linked_to_the_authors_store_without_agreeing() {
    let (author, store) = with_authors_store();
    let mate = teammate(&author);
    mate.ok(&["start"]).never_says("trust");
    wrap(&mate).exits(0).never_says("private");
    for command in ["init", "trust"] {
        mate.ok(&[command]).never_says(&store);
    }
    for arguments in [&["workplace"][..], &["workplace", "--migrate-local", "--apply"]] {
        mate.run(arguments).exits(1).complains(&store).complains("--agree");
    }
    assert!(!mate.home.join("agents_memory").exists());
    mate.ok(&["doctor"]).says("is not used here");

    mate.ok(&["workplace", "--agree"]);
    mate.ok(&["show", "salary"]);
    mate.ok(&["workplace"]);
}

#[cfg(unix)]
#[test]
fn a_teammates_own_store_wins_and_one_that_is_in_use_is_kept() {
    let (author, store) = with_authors_store();
    let mate = teammate(&author);
    let own = mate.bare("mates.git");
    for person in [&author, &mate] {
        write_user_config(person, &format!("private_repo={own}\n"));
    }
    mate.ok(&["workplace"]).says(&own);
    for (person, slug, remote) in [(&mate, "mine", &own), (&author, "more", &store)] {
        person.ok(&["add", slug, "-d", &format!("Only {slug}"), "--scope", "private"]);
        wrap(person).exits(0);
        let files = person.git(&["-C", remote, "ls-tree", "-r", "--name-only", "main"]);
        assert!(files.contains(&format!("private/projects/app/{slug}.md")), "{files}");
    }
    assert!(!mate.has(format!("{MEMORY}/private/salary.md")));

    write_user_config(&mate, &format!("private_repo={own}\nagents_memory_dir=~/elsewhere\n"));
    mate.ok(&["edit", "mine", "--append", "More."]);
    wrap(&mate).exits(0).says("in the private store; pushed");
}

#[cfg(unix)]
#[test]
fn a_store_that_the_first_release_linked_stays_and_gets_no_other_projects_notes() {
    let (author, store) = with_authors_store();
    let for_all = author.home.join(".local/share/floppy/common-private");
    std::fs::remove_file(&for_all).unwrap();
    author.ok(&["workplace"]).never_says("all your projects");
    assert!(!for_all.exists());
    let add = ["add", "tabs", "-d", "I indent with tabs", "--scope", "common-private"];
    author.ok(&add).complains("only the projects that are linked to it");
    author.ok(&["workplace", "--agree", "--migrate-local", "--apply"]).says(&store);
    assert!(for_all.join("tabs.md").is_file());
}

//! The house rules, as tests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cycles::import_cycles;
use crate::workspace;

/// A crate may depend on its own layer and those before it. The first two are pure.
const LAYERS: [&[&str]; 4] = [
    &[
        "floppy-model",
        "floppy-text",
        "floppy-index",
        "floppy-quota",
        "floppy-heat",
        "floppy-settings",
        "floppy-topics",
    ],
    &[
        "floppy-edit",
        "floppy-consolidate",
        "floppy-gate",
        "floppy-lint",
        "floppy-import",
        "floppy-report",
    ],
    &["floppy-repo", "floppy-search", "floppy-meaning"],
    &["floppy-ops", "floppy-agent", "floppy-cli"],
];
const IMPURE_CRATES: [&str; 8] =
    ["gix", "rusqlite", "tokio", "tempfile", "clap", "indicatif", "anstream", "gethostname"];
const IMPURE_CODE: [&str; 7] =
    ["std::fs", "std::env", "std::process", "std::net", "std::io::std", "::now()", "SystemTime"];
const LINES_MAX: usize = 500;

fn layer(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&name))
}

fn sources(dir: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| if path.is_dir() { sources(&path) } else { vec![path] };
    paths
        .flat_map(below)
        .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        .collect()
}

fn crates() -> Vec<String> {
    let names = fs::read_dir(workspace())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with("floppy-") && name != "floppy-testing").collect()
}

#[test]
fn dependencies_follow_the_layers() {
    for name in crates() {
        let own = layer(&name).unwrap_or_else(|| panic!("{name} is in no layer"));
        let manifest: toml::Table = fs::read_to_string(workspace().join(&name).join("Cargo.toml"))
            .unwrap()
            .parse()
            .unwrap();
        for dependency in manifest["dependencies"].as_table().unwrap().keys() {
            assert!(
                layer(dependency).is_none_or(|theirs| theirs <= own),
                "{name} depends on {dependency}, a later layer"
            );
            assert!(
                own > 1 || !IMPURE_CRATES.contains(&dependency.as_str()),
                "{name} is pure, and {dependency} is not"
            );
        }
    }
}

#[test]
fn pure_crates_touch_no_disk_clock_or_environment() {
    for file in
        LAYERS[..2].concat().iter().flat_map(|name| sources(&workspace().join(name).join("src")))
    {
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(
            IMPURE_CODE.iter().find(|code| text.contains(**code)),
            None,
            "in {}",
            file.display()
        );
    }
}

#[test]
fn no_file_outgrows_one_job() {
    for file in crates().iter().flat_map(|name| sources(&workspace().join(name))) {
        assert!(
            fs::read_to_string(&file).unwrap().lines().count() <= LINES_MAX,
            "split {}",
            file.display()
        );
    }
}

#[test]
fn embedding_the_model_or_the_linter_pulls_in_nothing_heavy() {
    let mut tree = std::process::Command::new(env!("CARGO"));
    tree.args([
        "tree",
        "--offline",
        "--edges=normal",
        "--prefix=none",
        "-p",
        "floppy-model",
        "-p",
        "floppy-lint",
    ]);
    let listed = String::from_utf8(tree.current_dir(workspace()).output().unwrap().stdout).unwrap();
    assert!(listed.contains("comrak"), "cargo tree listed nothing");
    assert_eq!(
        listed.lines().find(|line| ["sqlite", "gix", "tokio"].iter().any(|name| line
            .split(' ')
            .next()
            .unwrap()
            .contains(name))),
        None
    );
}

#[test]
fn the_page_on_embedding_quotes_only_examples_that_compile() {
    fn without_indentation(code: &str) -> String {
        code.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }
    let mut examples = String::new();
    for name in crates() {
        let dir = workspace().join(name).join("examples");
        if dir.is_dir() {
            for file in sources(&dir) {
                examples += &without_indentation(&fs::read_to_string(file).unwrap());
            }
        }
    }
    let page = fs::read_to_string(workspace().join("docs/embedding.md")).unwrap();
    let after_fences: Vec<&str> = page.split("```rust\n").skip(1).collect();
    assert!(
        after_fences.len() >= 4,
        "the page should show reading, linting, editing and searching"
    );
    for rest in after_fences {
        let (code, _) = rest.split_once("```").unwrap();
        assert!(examples.contains(&without_indentation(code)), "no example has this:\n{code}");
    }
}

#[test]
fn each_crate_opens_with_a_tour_and_a_doctest() {
    for name in crates() {
        let text = fs::read_to_string(workspace().join(&name).join("src/lib.rs")).unwrap();
        assert!(text.starts_with("//! ") && text.contains("//! ```\n"), "{name}");
    }
}

#[test]
fn no_modules_import_each_other() {
    let mut found = Vec::new();
    for name in crates() {
        let dir = workspace().join(&name).join("src");
        let mut files = Vec::new();
        for file in sources(&dir) {
            let path = file.strip_prefix(&dir).unwrap().to_str().unwrap().replace('\\', "/");
            files.push((path, fs::read_to_string(file).unwrap()));
        }
        found.extend(import_cycles(&files).iter().map(|cycle| format!("{name}: {cycle}")));
    }
    assert!(
        found.is_empty(),
        "move what these share into a module of its own:\n{}",
        found.join("\n")
    );
}

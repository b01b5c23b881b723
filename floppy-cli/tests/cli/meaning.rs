//! `model`. The ignored tests fetch the real models, and `.ci/run` runs them.

use std::path::Path;

use floppy_testing::Sandbox;
use serde_json::json;

use crate::hooks::fire;
use crate::{MEMORY, column, with_memory};

const NOTES: &str = "
=== car.md +
The automobile will not start in winter.
=== lunch.md +
The canteen serves soup at noon.
";
/// It shares no word with the note that answers it.
const QUESTION: &str = "vehicle engine trouble when cold";

#[test]
fn without_a_model_nothing_is_fetched_and_words_decide() {
    let sandbox = with_memory(NOTES);
    sandbox.ok(&["model"]).says("No model is installed.");
    sandbox.ok(&["search", "soup", "--deep"]).says("lunch").complains("no reranker is installed");
    sandbox.run(&["model", "sync"]).exits(2).complains("floppy model install");
    sandbox.ok(&["model", "install", "--dry-run"]).says("Would take sentence-transformers/");
    assert!(!sandbox.home.join(".cache/huggingface").exists());
}

#[test]
fn a_model_that_cannot_be_had_is_not_installed() {
    let sandbox = with_memory("").with("HF_HUB_OFFLINE", "1");
    sandbox.run(&["model", "install"]).complains("unset HF_HUB_OFFLINE");
    sandbox.run(&["model", "install", "klingon"]).complains("english, multilingual");
    sandbox.run(&["model", "install", "docs"]).exits(2).complains("config.json");
    sandbox.ok(&["model"]).says("No model is installed.");
}

#[test]
fn a_damaged_record_leaves_search_to_words_and_says_so() {
    let sandbox = with_memory(NOTES);
    sandbox.write(sandbox.home.join(".local/state/floppy/model.json"), "{");
    sandbox.ok(&["search", "soup"]).says("lunch").complains("words stand in for it");
    let prompt = || fire(&sandbox, "claude", "UserPromptSubmit", json!({"prompt": "Tidy up"}));
    assert!(prompt().contains("words stand in for it"));
    assert_eq!(prompt(), "");
    sandbox.ok(&["model", "remove"]);
    assert_eq!(sandbox.ok(&["search", "soup"]).err, "");
}

/// The models are kept with the build, and fetched with this machine's certificates and proxy.
fn with_model(notes: &str) -> Sandbox {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("huggingface");
    let mut sandbox = with_memory(notes).with("HF_HOME", cache.to_str().unwrap());
    for name in ["HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy"] {
        if let Ok(value) = std::env::var(name) {
            sandbox = sandbox.with(name, &value);
        }
    }
    sandbox.ok(&["model", "install"]).says("Embedder: sentence-transformers/all-MiniLM-L6-v2");
    sandbox
}

fn first_hit(sandbox: &Sandbox, words: &[&str]) -> String {
    let run = sandbox.ok(&[&["--json", "search"], words].concat());
    assert_eq!(run.err, "");
    column(&run.json()["hits"], "slug").first().unwrap_or(&"").to_string()
}

#[test]
#[ignore = "fetches the models"]
fn a_note_is_found_by_its_meaning_until_the_model_is_removed() {
    let sandbox = with_model(NOTES);
    assert_eq!(first_hit(&sandbox, &[QUESTION]), "car");
    assert_eq!(first_hit(&sandbox, &[QUESTION, "--deep"]), "car");
    sandbox.ok(&["model", "remove"]);
    assert_eq!(first_hit(&sandbox, &[QUESTION]), "");
}

#[test]
#[ignore = "fetches the models"]
fn writes_keep_the_vectors_current_and_a_hook_makes_none() {
    let sandbox = with_model(NOTES);
    let missing = || sandbox.json(&["model"])["vectors"]["missing"].clone();
    sandbox
        .ok(&["add", "cold-start", "-d", "The car does not start when it is freezing"])
        .says("car");
    assert_eq!(missing(), 0);

    sandbox.write(format!("{MEMORY}/lunch.md"), "The dog barks at the postman.\n");
    let prompt = json!({"prompt": "Why will the automobile not start in winter?"});
    let context = fire(&sandbox, "claude", "UserPromptSubmit", prompt);
    assert!(
        context.contains("- car — ") && context.contains("1 file with no vectors"),
        "{context}"
    );
    assert_eq!(missing(), 1);
    sandbox.ok(&["model", "sync"]).says("1 of them made now");
    assert_eq!(first_hit(&sandbox, &["noisy puppy"]), "lunch");
}

#[test]
#[ignore = "fetches the models"]
fn a_model_from_a_folder_works_and_its_damage_is_noticed() {
    let sandbox = with_model(NOTES);
    let cached = sandbox.json(&["model"])["embedder"]["folder"].as_str().unwrap().to_owned();
    let folder = sandbox.home.join("copy");
    for file in Path::new(&cached).read_dir().unwrap().flatten() {
        if let Ok(bytes) = std::fs::read(file.path()) {
            sandbox.write(folder.join(file.file_name()), bytes);
        }
    }
    sandbox.ok(&["model", "install", folder.to_str().unwrap()]);
    assert_eq!(first_hit(&sandbox, &[QUESTION]), "car");

    sandbox.write(folder.join("model.safetensors"), "cut off");
    sandbox.ok(&["search", "soup"]).says("lunch").complains("words stand in for it");
    sandbox.ok(&["add", "tea", "-d", "Tea is at four"]);
    sandbox.run(&["model"]).exits(1).says("it has changed since it was installed");
}

#[test]
#[ignore = "fetches the models"]
fn consolidate_says_how_alike_two_notes_are_in_meaning() {
    let sandbox = with_model("");
    sandbox.ok(&["add", "a", "-d", "The automobile will not start in winter"]);
    sandbox.ok(&["add", "b", "-d", "In winter the car fails to start"]);
    sandbox.ok(&["consolidate"]).says("similarity in meaning");
}

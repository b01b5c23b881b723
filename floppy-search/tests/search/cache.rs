//! The index on disk gives what a fresh one would, whatever happens to it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use floppy_repo::{Environment, Site};
use floppy_search::{Error, Found, Query, Searcher};
use floppy_testing::seeded;
use proptest::prelude::*;

use crate::slugs;

struct Folder {
    site: Site,
    _top: tempfile::TempDir,
}

impl Folder {
    fn new() -> Self {
        let top = tempfile::tempdir().unwrap();
        fs::create_dir(top.path().join("notes")).unwrap();
        let site =
            Site::folder(&Environment::new(top.path(), top.path()), "notes".as_ref()).unwrap();
        fs::write(site.dir().join("port.md"), "The staging port is 5433.").unwrap();
        fs::write(site.dir().join("vpn.md"), "The zanzibar VPN drops staging connections.")
            .unwrap();
        Self { site, _top: top }
    }

    fn cache(&self) -> PathBuf {
        self.site.cache_dir().unwrap().join("search.sqlite")
    }

    /// Also checks the answer against an index built from nothing.
    fn search(&self, text: &str) -> Found {
        let found = Searcher::of_site(&self.site).search(&Query::new(text)).unwrap();
        assert_eq!(
            found,
            Searcher::of_memory(&self.site.load()).search(&Query::new(text)).unwrap()
        );
        found
    }
}

#[test]
fn an_edit_with_the_same_size_and_time_is_seen() {
    let folder = Folder::new();
    let path = folder.site.dir().join("port.md");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    // Until a file is this old, the index does not go by its stamp.
    std::thread::sleep(Duration::from_millis(250));
    assert_eq!(slugs(&folder.search("5433")), ["port"]);
    fs::write(&path, "The staging port is 6543.").unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    std::thread::sleep(Duration::from_millis(250));
    assert_eq!(slugs(&folder.search("6543")), ["port"]);
    assert!(folder.search("5433").hits.is_empty());
}

#[test]
fn a_deleted_note_leaves_no_word_in_the_cache() {
    let folder = Folder::new();
    let holds_word =
        || fs::read(folder.cache()).unwrap().windows(8).any(|bytes| bytes == b"zanzibar");
    folder.search("staging");
    assert!(holds_word());
    fs::remove_file(folder.site.dir().join("vpn.md")).unwrap();
    assert_eq!(slugs(&folder.search("staging")), ["port"]);
    assert!(!holds_word());
}

#[test]
fn a_damaged_cache_changes_no_answer() {
    let folder = Folder::new();
    let sql = |text: &str| {
        rusqlite::Connection::open(folder.cache()).unwrap().execute_batch(text).unwrap()
    };
    let damages: [&dyn Fn(); 7] = [
        &|| fs::remove_file(folder.cache()).unwrap(),
        &|| fs::write(folder.cache(), "not a database, and long enough to be read as one").unwrap(),
        &|| fs::File::options().write(true).open(folder.cache()).unwrap().set_len(5000).unwrap(),
        &|| sql("UPDATE summary SET recipe = 'another version'"),
        &|| sql("UPDATE postings SET list = x'0102030405'"),
        &|| sql("DROP TABLE pages"),
        // No file can be made here, as on a read-only disk.
        &|| fs::remove_file(folder.cache()).and_then(|()| fs::create_dir(folder.cache())).unwrap(),
    ];
    folder.search("staging");
    for damage in damages {
        damage();
        assert_eq!(folder.search("staging").hits.len(), 2);
    }
}

#[test]
fn a_locked_cache_is_worked_around_or_given_up_at_once() {
    let folder = Folder::new();
    let holder = rusqlite::Connection::open(folder.cache()).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_eq!(folder.search("staging").hits.len(), 2);
    let mut hurried =
        Searcher::of_site(&folder.site).with_deadline(Instant::now() + Duration::from_secs(60));
    assert!(matches!(hurried.search(&Query::new("staging")), Err(Error::NotReady)));
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn an_updated_index_answers_as_a_rebuilt_one(
        edits in prop::collection::vec(("(sub/)?[a-d]", prop::option::weighted(0.75, "((port|ports|vpn|cache|cached|東京|2026-01-05)[ \n]){0,9}")), 1..10),
    ) {
        let folder = Folder::new();
        fs::create_dir(folder.site.dir().join("sub")).unwrap();
        for (name, text) in edits {
            let path = folder.site.dir().join(name + ".md");
            match text {
                Some(text) => fs::write(path, text).unwrap(),
                None => drop(fs::remove_file(path)),
            }
            prop_assert!(!folder.search("port cache 東京 January 2026").hits.is_empty());
        }
    }
}

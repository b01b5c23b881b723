//! What search does with a model, shown with one that knows two topics.

use std::fs;
use std::sync::Mutex;

use floppy_repo::{Environment, Site};
use floppy_search::{Embedder, ModelError, Query, Reranker, Searcher, VECTORS_FILE};
use tempfile::TempDir;

use crate::slugs;

/// It keeps what it was given to embed.
#[derive(Default)]
struct Topics {
    name: &'static str,
    embedded: Mutex<Vec<String>>,
}

impl Topics {
    fn has_embedded(&self, word: &str) -> bool {
        self.embedded.lock().unwrap().drain(..).any(|text| text.contains(word))
    }
}

impl Embedder for Topics {
    fn id(&self) -> String {
        self.name.to_owned()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        if self.name == "broken" {
            return Err("no weights".into());
        }
        self.embedded.lock().unwrap().extend(texts.iter().map(|text| text.to_string()));
        let is_driving = |text: &str| text.contains("truck") || text.contains("lorry");
        Ok(texts
            .iter()
            .map(|text| if is_driving(text) { vec![1.0, 0.0] } else { vec![0.0, 1.0] })
            .collect())
    }
}

fn folder() -> (TempDir, Site) {
    let top = tempfile::tempdir().unwrap();
    fs::create_dir(top.path().join("notes")).unwrap();
    let site = Site::folder(&Environment::new(top.path(), top.path()), "notes".as_ref()).unwrap();
    fs::write(site.dir().join("a.md"), "The truck leaves at six.").unwrap();
    fs::write(site.dir().join("b.md"), "The soup is served at six, and at six only.").unwrap();
    (top, site)
}

fn searcher<'a>(site: &Site, model: &'a Topics) -> Searcher<'a> {
    Searcher::of_site(site).with_embedder(model)
}

#[test]
fn a_search_embeds_only_its_query_and_counts_the_notes_without_vectors() {
    let ((_top, site), model) = (folder(), Topics::default());
    let found = searcher(&site, &model).search(&Query::new("lorry")).unwrap();
    assert_eq!((found.hits.len(), found.without_vectors), (0, 2));
    assert_eq!(searcher(&site, &model).update_vectors(1).unwrap().missing, 2);
    assert!(!model.has_embedded("six"));

    searcher(&site, &model).update_vectors(2).unwrap();
    let found = searcher(&site, &model).search(&Query::new("lorry")).unwrap();
    assert_eq!((slugs(&found), found.without_vectors), (vec!["a"], 0));
}

#[test]
fn vectors_belong_to_a_text_and_a_model_and_not_to_the_word_index() {
    let ((_top, site), model) = (folder(), Topics::default());
    searcher(&site, &model).update_vectors(9).unwrap();
    assert!(model.has_embedded("soup"));
    fs::remove_file(site.cache_dir().unwrap().join("search.sqlite")).unwrap();
    fs::write(site.dir().join("a.md"), "The bread is baked at five.").unwrap();
    let found = searcher(&site, &model).search(&Query::new("lorry")).unwrap();
    assert_eq!((found.hits.len(), found.without_vectors), (0, 1));
    assert_eq!(searcher(&site, &model).update_vectors(9).unwrap().embedded, 1);
    assert!(!model.has_embedded("soup"));

    let other = Topics { name: "other", ..Topics::default() };
    assert_eq!(searcher(&site, &other).update_vectors(0).unwrap().missing, 2);
}

#[test]
fn a_broken_model_or_file_of_vectors_leaves_the_words() {
    let ((_top, site), model) = (folder(), Topics::default());
    let broken = Topics { name: "broken", ..Topics::default() };
    assert!(searcher(&site, &broken).update_vectors(9).is_err());
    assert_eq!(slugs(&searcher(&site, &broken).search(&Query::new("soup")).unwrap()), ["b"]);

    fs::write(site.cache_dir().unwrap().join(VECTORS_FILE), "not a database".repeat(99)).unwrap();
    let found = searcher(&site, &model).search(&Query::new("soup")).unwrap();
    assert_eq!((slugs(&found), found.without_vectors), (vec!["b"], 2));
    assert_eq!(searcher(&site, &model).update_vectors(9).unwrap().embedded, 2);
}

#[test]
fn no_secret_is_given_to_the_model() {
    let ((_top, site), model) = (folder(), Topics::default());
    let token = floppy_testing::token();
    fs::write(site.dir().join("a.md"), format!("The runner uses {token}.")).unwrap();
    searcher(&site, &model).update_vectors(9).unwrap();
    assert!(!model.has_embedded(&token));
}

#[test]
fn the_reranker_reorders_the_hits() {
    struct LikesTrucks;
    impl Reranker for LikesTrucks {
        fn rerank(&self, _: &str, texts: &[&str]) -> Result<Vec<f32>, ModelError> {
            Ok(texts.iter().map(|text| if text.contains("truck") { 9.0 } else { -9.0 }).collect())
        }
    }
    let ((_top, site), query) = (folder(), Query::new("served at six"));
    assert_eq!(slugs(&Searcher::of_site(&site).search(&query).unwrap()), ["b", "a"]);
    let found = Searcher::of_site(&site).with_reranker(&LikesTrucks).search(&query).unwrap();
    assert_eq!(slugs(&found), ["a", "b"]);
}

//! The derived index in SQLite: each term's postings, and each page's stamp.
//!
//! It holds terms and never a note's text. Every function here runs inside the caller's transaction.

use std::collections::BTreeMap;

use floppy_text::Analyzer;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::collection::{Collection, Item, digest};
use crate::page::{Page, gist_hash};
use crate::postings::{Posting, decode, encode};
use crate::query::Facets;

/// Raise this when the tables or the analysis change.
const FORMAT: u32 = 2;

const TABLES: &str = "
    DROP TABLE IF EXISTS summary; DROP TABLE IF EXISTS pages; DROP TABLE IF EXISTS page_terms; DROP TABLE IF EXISTS postings;
    CREATE TABLE summary (recipe TEXT, digest INTEGER, pages INTEGER, length INTEGER);
    CREATE TABLE pages (id INTEGER PRIMARY KEY, key TEXT, stamp INTEGER, content INTEGER, length INTEGER,
        is_note INTEGER, type TEXT, evidence TEXT, as_of TEXT, gist INTEGER);
    CREATE TABLE page_terms (id INTEGER PRIMARY KEY, terms TEXT);
    CREATE TABLE postings (term TEXT UNIQUE, list BLOB);";

pub(crate) struct Index<'a>(pub(crate) &'a Connection);

/// A page's terms with their counts, ready to store.
struct Indexed {
    content: i64,
    gist: i64,
    length: u32,
    facets: Facets,
    /// One term to a line, in the order of `counts`.
    terms: String,
    counts: Vec<u32>,
}

/// A page, and the hash of the texts that its vectors are made from.
pub(crate) struct Gist {
    pub(crate) key: String,
    pub(crate) hash: i64,
}

struct Known {
    id: u32,
    stamp: Option<i64>,
    content: i64,
}

impl Index<'_> {
    /// Whether it is known to match `collection`, with no need to look at single pages.
    pub(crate) fn is_current(&self, collection: &Collection) -> bool {
        let stored = self.0.query_row(
            "SELECT digest FROM summary WHERE recipe = ?",
            [recipe(collection)],
            |row| row.get(0),
        );
        stored.ok().is_some_and(|stored: i64| Some(stored) == collection.digest())
    }

    /// Brings up to `batch` pages up to date, and gives how many are left.
    pub(crate) fn update(
        &self,
        collection: &Collection,
        batch: usize,
        tick: &(dyn Fn(usize) + Sync),
    ) -> Result<usize> {
        if self
            .0
            .query_row("SELECT 1 FROM summary WHERE recipe = ?", [recipe(collection)], |_| Ok(()))
            .is_err()
        {
            self.0.execute_batch(TABLES)?;
            self.0.execute("INSERT INTO summary VALUES (?, NULL, 0, 0)", [recipe(collection)])?;
        }
        let mut known = self.known()?;
        let doubtful = collection.items.iter().map(|item| (item, known.remove(item.key())));
        let mut doubtful: Vec<_> = doubtful
            .filter(|(item, known)| {
                item.stamp.is_none() || known.as_ref().is_none_or(|known| known.stamp != item.stamp)
            })
            .collect();
        // A page with no stamp is doubtful every time, so putting it off would never end.
        let total = doubtful.len();
        let mut room = batch;
        doubtful.retain(|(item, known)| {
            item.stamp.is_none() && known.is_some()
                || room.checked_sub(1).inspect(|left| room = *left).is_some()
        });

        let language = collection.layout.config().language();
        let share = doubtful.len().div_ceil(rayon::current_num_threads()).max(32);
        let read = doubtful.par_chunks(share).flat_map_iter(|chunk| {
            let mut analyzer = Analyzer::new(language);
            chunk.iter().map(move |(item, known)| {
                tick(total);
                let page = item.read(&collection.layout);
                let content = page.as_ref().map_or(0, |page| digest(page.note.as_str()));
                known
                    .as_ref()
                    .is_none_or(|known| known.content != content)
                    .then(|| Indexed::new(page.as_ref(), content, &mut analyzer))
            })
        });
        let read: Vec<Option<Indexed>> = read.collect();

        let mut gone: HashSet<u32> = known.values().map(|known| known.id).collect();
        let mut added = Vec::new();
        for ((item, known), indexed) in doubtful.iter().zip(&read) {
            match (known, indexed) {
                (known, Some(indexed)) => {
                    gone.extend(known.as_ref().map(|known| known.id));
                    added.push((self.insert(item, indexed)?, indexed));
                }
                (Some(known), None) if known.stamp != item.stamp => {
                    self.0
                        .prepare_cached("UPDATE pages SET stamp = ? WHERE id = ?")?
                        .execute(params![item.stamp, known.id])?;
                }
                _ => {}
            }
        }
        self.rewrite_postings(&gone, &added)?;
        let left = total - doubtful.len();
        let totals = "UPDATE summary SET digest = ?, (pages, length) = (SELECT count(*), coalesce(sum(length), 0) FROM pages WHERE length > 0)";
        self.0.execute(totals, [collection.digest().filter(|_| left == 0)])?;
        Ok(left)
    }

    /// How many pages have any word, and their mean length.
    pub(crate) fn size(&self) -> Result<(f64, f64)> {
        let (pages, length): (f64, f64) =
            self.0.query_row("SELECT pages, length FROM summary", [], |row| row.try_into())?;
        Ok((pages, (length / pages.max(1.0)).max(1.0)))
    }

    pub(crate) fn postings(&self, term: &str) -> Result<Vec<Posting>> {
        let mut select = self.0.prepare_cached("SELECT list FROM postings WHERE term = ?")?;
        let list = select.query_row([term], |row| {
            decode(row.get_ref(0)?.as_blob()?).ok_or(rusqlite::Error::InvalidQuery)
        });
        Ok(list.optional()?.unwrap_or_default())
    }

    /// The first terms that start with `prefix`.
    pub(crate) fn starting_with(&self, prefix: &str) -> Result<Vec<String>> {
        let mut select = self.0.prepare_cached("SELECT term FROM postings WHERE term >= ?1 AND term < ?1 || char(1114111) ORDER BY term LIMIT 200")?;
        select.query_map([prefix], |row| row.get(0))?.collect()
    }

    /// A page's key, length and facets.
    pub(crate) fn page(&self, id: u32) -> Result<(String, u32, Facets)> {
        self.0
            .prepare_cached(
                "SELECT key, length, is_note, type, evidence, as_of FROM pages WHERE id = ?",
            )?
            .query_row([id], |row| {
                let text = |column| {
                    row.get_ref(column)
                        .ok()
                        .and_then(|value| value.as_str().ok())
                        .unwrap_or_default()
                };
                let facets = Facets {
                    is_note: row.get(2)?,
                    note_type: text(3).parse().ok(),
                    evidence: text(4).parse().ok(),
                    as_of: text(5).parse().ok(),
                };
                Ok((row.get(0)?, row.get(1)?, facets))
            })
    }

    /// Every page that has any word, in the order of their keys.
    pub(crate) fn gists(&self) -> Result<Vec<Gist>> {
        let mut select =
            self.0.prepare("SELECT key, gist FROM pages WHERE length > 0 ORDER BY key")?;
        select.query_map([], |row| Ok(Gist { key: row.get(0)?, hash: row.get(1)? }))?.collect()
    }

    /// The number of each page, by its key.
    pub(crate) fn ids(&self) -> Result<HashMap<String, u32>> {
        Ok(self.known()?.into_iter().map(|(key, known)| (key, known.id)).collect())
    }

    fn known(&self) -> Result<HashMap<String, Known>> {
        let mut select = self.0.prepare("SELECT key, id, stamp, content FROM pages")?;
        select
            .query_map([], |row| {
                Ok((
                    row.get(0)?,
                    Known { id: row.get(1)?, stamp: row.get(2)?, content: row.get(3)? },
                ))
            })?
            .collect()
    }

    fn insert(&self, item: &Item, indexed: &Indexed) -> Result<u32> {
        let Facets { is_note, note_type, evidence, as_of } = indexed.facets;
        let (note_type, evidence, as_of) = (
            note_type.map(|value| value.as_str()),
            evidence.map(|value| value.as_str()),
            as_of.map(|date| date.to_string()),
        );
        let mut insert = self.0.prepare_cached(
            "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        )?;
        let values = params![
            item.key(),
            item.stamp,
            indexed.content,
            indexed.length,
            is_note,
            note_type,
            evidence,
            as_of,
            indexed.gist
        ];
        let id = insert.query_row(values, |row| row.get(0))?;
        self.0
            .prepare_cached("INSERT INTO page_terms VALUES (?, ?)")?
            .execute(params![id, indexed.terms])?;
        Ok(id)
    }

    /// New pages have higher ids than all others, so their postings go at the end.
    fn rewrite_postings(&self, gone: &HashSet<u32>, added: &[(u32, &Indexed)]) -> Result<()> {
        let mut old_terms: Vec<String> = Vec::new();
        for id in gone {
            old_terms.push(
                self.0
                    .prepare_cached("DELETE FROM page_terms WHERE id = ? RETURNING terms")?
                    .query_row([id], |row| row.get(0))?,
            );
            self.0.prepare_cached("DELETE FROM pages WHERE id = ?")?.execute([id])?;
        }
        let mut touched: HashMap<&str, Vec<Posting>> = old_terms
            .iter()
            .flat_map(|terms| terms.lines())
            .map(|term| (term, Vec::new()))
            .collect();
        for (page, indexed) in added {
            for (term, count) in indexed.terms.lines().zip(&indexed.counts) {
                touched.entry(term).or_default().push(Posting {
                    page: *page,
                    count: *count,
                    length: indexed.length,
                });
            }
        }
        let mut store = self.0.prepare("INSERT INTO postings VALUES (?, ?) ON CONFLICT (term) DO UPDATE SET list = excluded.list")?;
        for (term, new) in touched.into_iter().collect::<BTreeMap<_, _>>() {
            let mut list = self.postings(term)?;
            list.retain(|posting| !gone.contains(&posting.page));
            list.extend(new);
            if list.is_empty() {
                self.0.prepare_cached("DELETE FROM postings WHERE term = ?")?.execute([term])?;
            } else {
                store.execute(params![term, encode(&list)])?;
            }
        }
        Ok(())
    }
}

impl Indexed {
    /// A file that cannot be read is stored with no terms, so that it is not tried at every query.
    fn new(page: Option<&Page>, content: i64, analyzer: &mut Analyzer) -> Self {
        let mut indexed = Self {
            content,
            gist: 0,
            length: 0,
            facets: Facets::default(),
            terms: String::new(),
            counts: Vec::new(),
        };
        if let Some(page) = page {
            let analysis = page.analyse(analyzer);
            (indexed.length, indexed.facets) = (analysis.length(), page.facets());
            indexed.gist = gist_hash(&page.gists());
            for (term, count) in analysis.counts() {
                indexed.terms.extend([analyzer.text(term), "\n"]);
                indexed.counts.push(count);
            }
        }
        indexed
    }
}

/// Everything but the files that decides what the index holds.
fn recipe(collection: &Collection) -> String {
    let config = collection.layout.config();
    format!(
        "{FORMAT} {} {} {} {}",
        env!("CARGO_PKG_VERSION"),
        collection.layout.is_plain(),
        config.language(),
        config.private_dir()
    )
}

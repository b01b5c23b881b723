//! Search quality on LoCoMo (Maharana et al., ACL 2024), with its authors' labels.
//!
//! Each conversation becomes two memories: one note for each observation, and one for each
//! dialogue. A question is asked word for word, and a hit is a note that covers one of its evidence turns.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use floppy_model::{Date, Layout, Memory, NewNote, parse_date};
use floppy_search::{Query, Searcher};
use rusqlite::Connection;
use serde_json::Value;

const DEPTH: usize = 10;
/// The questions of the last category have no answer in the conversation.
const ANSWERABLE_CATEGORIES: u64 = 4;

type Turns = BTreeSet<(u32, u32)>;

struct Item {
    body: String,
    date: Date,
    turns: Turns,
}

pub(crate) fn run(file: &Path) -> Result<()> {
    let json = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let samples: Vec<Value> =
        serde_json::from_slice(&json).context("this is not LoCoMo's list of conversations")?;
    println!("| Notes | Engine | Questions | hit@1 | hit@5 | MRR |\n|---|---|--:|--:|--:|--:|");
    for (kind, of_session) in
        [("facts", facts as fn(&Value, &str, Date) -> Vec<Item>), ("dialogues", dialogue)]
    {
        let (mut ours, mut baseline) = (Vec::new(), Vec::new());
        for sample in &samples {
            let items = sessions(sample)?
                .into_iter()
                .flat_map(|(name, date)| of_session(sample, &name, date))
                .collect::<Vec<_>>();
            let (mut searcher, table) = (searcher(&items)?, fts5_table(&items)?);
            for question in list(&sample["qa"])
                .filter(|question| question["category"].as_u64() <= Some(ANSWERABLE_CATEGORIES))
            {
                let (evidence, text) = (
                    turns(&question["evidence"]),
                    question["question"].as_str().unwrap_or_default(),
                );
                let is_gold = |number: &usize| !items[*number].turns.is_disjoint(&evidence);
                if (0..items.len()).any(|number| is_gold(&number)) {
                    let mut query = Query::new(text);
                    query.limit = DEPTH;
                    ours.push(
                        searcher
                            .search(&query)?
                            .hits
                            .iter()
                            .filter_map(|hit| hit.slug[1..].parse().ok())
                            .position(|number| is_gold(&number)),
                    );
                    baseline.push(fts5_search(&table, text)?.iter().position(is_gold));
                }
            }
        }
        print_row(kind, "floppy", &ours);
        print_row(kind, "FTS5 with porter", &baseline);
    }
    Ok(())
}

fn print_row(kind: &str, engine: &str, places: &[Option<usize>]) {
    let mean = |score: &dyn Fn(usize) -> f64| {
        places.iter().flatten().map(|place| score(*place)).sum::<f64>() / places.len() as f64
    };
    let within = |top: usize| mean(&|place| f64::from(place < top));
    println!(
        "| {kind} | {engine} | {} | {:.3} | {:.3} | {:.3} |",
        places.len(),
        within(1),
        within(5),
        mean(&|place| 1.0 / (place + 1) as f64)
    );
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Ids such as `D8:6` anywhere in a value. A few in the data are written `D:8:6`, or several to a string.
fn turns(value: &Value) -> Turns {
    let id = |text: &str| {
        let mut numbers = text.trim_start_matches(':').splitn(2, ':');
        let session = numbers.next()?.parse().ok()?;
        Some((session, numbers.next()?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
    };
    value.to_string().split('D').skip(1).filter_map(id).collect()
}

fn sessions(sample: &Value) -> Result<Vec<(String, Date)>> {
    let talk = sample["conversation"].as_object().context("a sample has no conversation")?;
    let dated = talk.iter().filter(|(_, turns)| turns.is_array()).map(|(name, _)| {
        let stamp =
            talk.get(&format!("{name}_date_time")).and_then(Value::as_str).unwrap_or_default();
        Ok((
            name.clone(),
            parse_date(stamp.rsplit(" on ").next().unwrap_or_default())
                .with_context(|| format!("the date of {name}"))?,
        ))
    });
    dated.collect()
}

fn facts(sample: &Value, session: &str, date: Date) -> Vec<Item> {
    let by_speaker = sample["observation"][format!("{session}_observation")]
        .as_object()
        .into_iter()
        .flat_map(|speakers| speakers.values());
    let item = |entry: &Value| Item {
        body: entry[0].as_str().unwrap_or_default().to_owned(),
        date,
        turns: list(entry).skip(1).flat_map(turns).collect(),
    };
    by_speaker.flat_map(list).map(item).collect()
}

fn dialogue(sample: &Value, session: &str, date: Date) -> Vec<Item> {
    let talk = &sample["conversation"];
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let line = |turn: &Value| {
        let image = turn["blip_caption"]
            .as_str()
            .map(|caption| format!(" [image: {caption}]"))
            .unwrap_or_default();
        format!("\n{}: {}{image}", text(&turn["speaker"]), text(&turn["text"]))
    };
    let body = list(&talk[session])
        .fold(text(&talk[format!("{session}_date_time")]), |body, turn| body + &line(turn));
    vec![Item {
        body,
        date,
        turns: list(&talk[session]).flat_map(|turn| turns(&turn["dia_id"])).collect(),
    }]
}

fn searcher(items: &[Item]) -> Result<Searcher<'static>> {
    let files = items.iter().enumerate().map(|(number, item)| {
        let mut note = NewNote::new(format!("n{number}"), "Noted");
        (note.body, note.as_of) = (item.body.clone(), Some(item.date));
        (format!("{}.md", note.slug), note.to_string())
    });
    Ok(Searcher::of_memory(&Memory::from_texts(Layout::plain(), files)?))
}

fn fts5_table(items: &[Item]) -> Result<Connection> {
    let table = Connection::open_in_memory()?;
    table.execute(
        "CREATE VIRTUAL TABLE notes USING fts5(body, tokenize = 'porter unicode61')",
        [],
    )?;
    for (number, item) in (0_u32..).zip(items) {
        table.execute("INSERT INTO notes (rowid, body) VALUES (?, ?)", (number, &item.body))?;
    }
    Ok(table)
}

fn fts5_search(table: &Connection, question: &str) -> Result<Vec<usize>> {
    let words: Vec<String> = question
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(|word| format!("\"{word}\""))
        .collect();
    let mut select = table.prepare_cached(&format!(
        "SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT {DEPTH}"
    ))?;
    Ok(select
        .query_map([words.join(" OR ")], |row| row.get(0).map(|number: u32| number as usize))?
        .collect::<Result<_, _>>()?)
}

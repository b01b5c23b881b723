//! Search quality on LoCoMo (Maharana et al., ACL 2024), with its authors' labels.
//!
//! Each conversation becomes two memories: one note for each observation, and one for each
//! dialogue. A question is asked word for word, and a hit is a note that covers one of its evidence turns.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use floppy_model::{Date, NewNote, parse_date};
use serde_json::Value;

use crate::baseline::Baseline;
use crate::scratch::{DEPTH, Scratch, mean_reciprocal_rank};

/// The questions of the last category have no answer in the conversation.
const ANSWERABLE_CATEGORIES: u64 = 4;

type Turns = BTreeSet<(u32, u32)>;

struct Item {
    body: String,
    date: Date,
    turns: Turns,
}

/// A question, and the numbers of the items that hold its evidence.
struct Asked<'a> {
    text: &'a str,
    gold: Vec<usize>,
}

pub(crate) fn run(file: &Path, model: Option<&str>) -> Result<()> {
    let json = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let samples: Vec<Value> =
        serde_json::from_slice(&json).context("this is not LoCoMo's list of conversations")?;
    println!("| Notes | Engine | Questions | hit@1 | hit@5 | MRR |\n|---|---|--:|--:|--:|--:|");
    for (kind, of_session) in
        [("facts", facts as fn(&Value, &str, Date) -> Vec<Item>), ("dialogues", dialogue)]
    {
        let [mut baseline, mut words, mut meaning, mut deep] = [const { Vec::new() }; 4];
        for sample in &samples {
            let items = sessions(sample)?
                .into_iter()
                .flat_map(|(name, date)| of_session(sample, &name, date))
                .collect::<Vec<_>>();
            let asked = questions(sample, &items);
            let table = Baseline::of(items.iter().map(|item| item.body.as_str()))?;
            for Asked { text, gold } in &asked {
                baseline.push(table.search(text, DEPTH)?.iter().position(|it| gold.contains(it)));
            }
            words.extend(places(&Scratch::of(&notes(&items), None)?, &asked, false)?);
            if model.is_some() {
                let scratch = Scratch::of(&notes(&items), model)?;
                meaning.extend(places(&scratch, &asked, false)?);
                if model == Some("english") {
                    deep.extend(places(&scratch, &asked, true)?);
                }
            }
        }
        print_row(kind, Baseline::NAME, &baseline);
        print_row(kind, "floppy", &words);
        print_row(kind, "floppy with the model", &meaning);
        print_row(kind, "floppy with `--deep`", &deep);
    }
    Ok(())
}

fn questions<'a>(sample: &'a Value, items: &[Item]) -> Vec<Asked<'a>> {
    let mut asked = Vec::new();
    for question in list(&sample["qa"]) {
        let evidence = turns(&question["evidence"]);
        let is_gold = |number: &usize| !items[*number].turns.is_disjoint(&evidence);
        let gold: Vec<usize> = (0..items.len()).filter(is_gold).collect();
        if question["category"].as_u64() <= Some(ANSWERABLE_CATEGORIES) && !gold.is_empty() {
            asked.push(Asked { text: question["question"].as_str().unwrap_or_default(), gold });
        }
    }
    asked
}

fn places(scratch: &Scratch, asked: &[Asked], deep: bool) -> Result<Vec<Option<usize>>> {
    let mut places = Vec::new();
    for Asked { text, gold } in asked {
        let is_gold = |path: &String| gold.iter().any(|number| *path == format!("n{number}.md"));
        places.push(scratch.search(text, deep)?.iter().position(is_gold));
    }
    Ok(places)
}

fn print_row(kind: &str, engine: &str, places: &[Option<usize>]) {
    if places.is_empty() {
        return;
    }
    let within = |top: usize| {
        places.iter().flatten().filter(|place| **place < top).count() as f64 / places.len() as f64
    };
    println!(
        "| {kind} | {engine} | {} | {:.3} | {:.3} | {:.3} |",
        places.len(),
        within(1),
        within(5),
        mean_reciprocal_rank(places)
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

fn notes(items: &[Item]) -> Vec<(String, String)> {
    let file = |(number, item): (usize, &Item)| {
        let mut note = NewNote::new(format!("n{number}"), "Noted");
        (note.body, note.as_of) = (item.body.clone(), Some(item.date));
        (format!("{}.md", note.slug), note.to_string())
    };
    items.iter().enumerate().map(file).collect()
}

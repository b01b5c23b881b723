//! Searches a folder of notes.
#![allow(clippy::print_stdout)]

use std::error::Error;

use floppy_repo::{Environment, Workspace};
use floppy_search::{Query, Searcher};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (dir, words) = arguments.split_first().ok_or("give a folder and some words")?;
    let workspace = Workspace::open(&Environment::from_process()?, dir.as_ref())?;

    let mut query = Query::new(words.join(" "));
    query.limit = 3;
    for hit in Searcher::of_workspace(&workspace).search(&query)?.hits {
        println!("{}:{}: {}", hit.location, hit.line, hit.snippet);
    }
    Ok(())
}

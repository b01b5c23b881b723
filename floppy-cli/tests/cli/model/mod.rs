//! Three clones and a linked work tree do random things, and nothing is lost or given away.
//!
//! Every piece of text has a word that occurs nowhere else, so the model only has to follow words.
//! `FLOPPY_MODEL_RUNS=N` runs N seeds in place of the usual two, and `FLOPPY_MODEL_SEED` is the first.

mod steps;
mod world;

use std::collections::BTreeMap;

use world::World;

const STEPS: usize = 150;

fn number_from(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |number| number.parse().unwrap())
}

#[test]
fn no_work_is_lost_and_nothing_private_is_pushed() {
    let first = number_from("FLOPPY_MODEL_SEED", 1);
    let mut tally: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in first..first + number_from("FLOPPY_MODEL_RUNS", 2) {
        let mut world = World::new(seed);
        for _ in 0..STEPS {
            world.step();
        }
        for event in &world.events {
            *tally.entry(event).or_default() += 1;
        }
    }
    #[expect(clippy::print_stdout, reason = "a long run is worth nothing without its counts")]
    {
        println!("{tally:?}");
    }
    // A run in which these never happen proves nothing.
    for event in ["pushed", "pulled", "killed", "out of space", "left out", "stood back"] {
        assert!(tally.contains_key(event), "nothing was {event}: {tally:?}");
    }
}

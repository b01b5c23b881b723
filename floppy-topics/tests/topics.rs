//! What is taken for a topic, and that every arrangement fits.

use std::collections::{BTreeMap, BTreeSet};

use floppy_topics::{Limit, Shelf, Subject, arrange, is_topic};
use proptest::prelude::*;

const LIMIT: Limit = Limit { full: 9, size: 7 };

/// The folder of each of `names`, whose texts are their own words.
fn arranged(names: &[String], given: Vec<Shelf>) -> Vec<Shelf> {
    let subjects: Vec<Subject> = names.iter().map(|name| Subject::new(name, name)).collect();
    arrange("en", &subjects, given, LIMIT, LIMIT)
}

fn series(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}-{number}")).collect()
}

fn folders(names: &[String]) -> BTreeMap<String, usize> {
    let mut sizes = BTreeMap::new();
    for shelf in arranged(names, vec![Shelf::new(); names.len()]) {
        *sizes.entry(shelf.join("/")).or_default() += 1;
    }
    sizes
}

fn sizes<const N: usize>(expected: [(&str, usize); N]) -> BTreeMap<String, usize> {
    expected.into_iter().map(|(name, size)| (name.to_owned(), size)).collect()
}

#[test]
fn dates_and_kinds_of_note_are_no_topics() {
    let names = [
        series("session-2026-03-01-billing", 3),
        series("feedback_billing", 2),
        series("session-2026-03-01-search", 3),
        series("project_search", 2),
    ];
    assert_eq!(folders(&names.concat()), sizes([("Billing", 5), ("Search", 5)]));
    for heading in ["Feedback", "2026-03", "Phase 4 notes", "Sessions (May)", "v2", "Misc"] {
        assert!(!is_topic(heading), "{heading}");
    }
    for heading in ["CI", "Auth sessions", "S3", "検証フロー", "Сборка"] {
        assert!(is_topic(heading), "{heading}");
    }
}

#[test]
fn a_large_topic_is_one_half_with_groups() {
    let names = [
        series("lab-optics", 6),
        series("session-lab-cryostat", 6),
        series("lab-vacuum", 6),
        series("garden", 4),
    ];
    let expected = [("Garden", 4), ("Lab/Cryostat", 6), ("Lab/Optics", 6), ("Lab/Vacuum", 6)];
    assert_eq!(folders(&names.concat()), sizes(expected));
}

#[test]
fn a_word_that_every_name_has_divides_nothing() {
    let names = [series("acme-billing", 5), series("acme-search", 5)];
    assert_eq!(folders(&names.concat()), sizes([("Billing", 5), ("Search", 5)]));
}

#[test]
fn what_fits_is_left_as_it_is() {
    assert_eq!(folders(&series("billing", 9)), sizes([("", 9)]));
}

#[test]
fn a_note_joins_the_topic_that_its_text_is_about() {
    let mut subjects = vec![Subject::new("rounding", "Each invoice rounds its tax to cents.")];
    let (billing, search) = (series("billing", 5), series("search", 5));
    subjects
        .extend(billing.iter().map(|name| Subject::new(name, "The invoice shows tax in cents.")));
    subjects.extend(search.iter().map(|name| Subject::new(name, "The ranker stems each query.")));
    let shelves = arrange("en", &subjects, vec![Shelf::new(); 11], LIMIT, LIMIT);
    assert_eq!(shelves[0], ["Billing"]);
}

#[test]
fn a_part_of_a_project_goes_with_it_though_its_names_lack_the_projects() {
    let (lab, cryostat, garden) = (series("lab", 9), series("cryostat", 3), series("garden", 20));
    let subject = |name: &String, text| Subject::new(name, text);
    let bench = "Vent the cryostat, align the laser and wipe each mirror on the optical bench. Check the shutter, \
        the detector, the pump oil, the valve seals, the fibre coupling and the lamp before a long run.";
    let mut subjects: Vec<Subject> =
        cryostat.iter().chain(&lab).map(|it| subject(it, bench)).collect();
    subjects.extend(garden.iter().map(|it| subject(it, "Water the roses at dusk.")));
    let shelves = arrange("en", &subjects, vec![Shelf::new(); 32], LIMIT, LIMIT);
    assert!(shelves[..12].iter().all(|shelf| shelf[0].starts_with("Lab")), "{shelves:?}");
}

#[test]
fn too_many_halves_become_groups_and_stay_whole() {
    let halves = [series("api", 6), series("web", 6)].concat();
    let names: Vec<String> =
        halves.iter().flat_map(|half| series(&format!("{half}-note"), 2)).collect();
    let given: Vec<Shelf> =
        halves.iter().flat_map(|half| [vec![half.clone()], vec![half.clone()]]).collect();
    for (shelf, given) in arranged(&names, given.clone()).iter().zip(&given) {
        assert_eq!((shelf[0].to_lowercase(), &shelf[1]), (given[0][..3].to_owned(), &given[0]));
    }
}

proptest! {
    #![proptest_config(floppy_testing::seeded(100))]

    #[test]
    fn no_index_is_over_its_limit(words in prop::collection::vec((0..6_usize, 0..12_usize, 0..30_usize), 0..150)) {
        const WORDS: [&str; 12] = ["lab", "note", "api", "web", "2026", "cache", "queue", "mail", "tax", "dns", "log", "gpu"];
        let names: Vec<String> = words.iter().zip(0..).map(|((a, b, _), n)| format!("{}-{}-{n}", WORDS[*a], WORDS[*b])).collect();
        let given = words.iter().map(|(.., half)| Vec::from_iter((*half < 10).then(|| format!("half{half}"))));
        let mut entries: BTreeMap<Vec<String>, BTreeSet<String>> = BTreeMap::new();
        for (name, shelf) in names.iter().zip(arranged(&names, given.collect())) {
            prop_assert!(shelf.len() <= 2);
            for depth in 0..=shelf.len() {
                entries.entry(shelf[..depth].to_vec()).or_default().insert(shelf.get(depth).unwrap_or(name).clone());
            }
        }
        for (folder, entries) in entries {
            prop_assert!(entries.len() <= LIMIT.full, "{folder:?} has {entries:?}");
        }
    }
}

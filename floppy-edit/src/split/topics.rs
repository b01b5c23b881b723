//! Sorts pointers into groups by the words of their names and by their notes' links.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{Memory, NoteType};
use floppy_text::Analyzer;

use super::blocks::{Block, Kind};
use crate::route::unmarked;
use crate::slug::title_of;

/// The title of the pointers that share no word with a group.
pub(super) const OTHER: &str = "Other";

/// Each word of `text` that could name a topic, by its stem.
fn words(analyzer: &mut Analyzer, text: &str) -> BTreeMap<String, String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    let telling = words.filter(|word| {
        word.chars().nth(1).is_some()
            && word.starts_with(char::is_alphabetic)
            && !NoteType::NAMES.contains(&word.as_str())
    });
    telling.filter_map(|word| Some((analyzer.terms(&word).into_iter().next()?, word))).collect()
}

fn name_of(block: &Block) -> String {
    block.note.map_or_else(|| block.title.clone(), |note| note.slug().to_owned())
}

/// Titled groups of at most `size` of the blocks numbered in `members`.
pub(super) fn cluster(
    memory: &Memory,
    blocks: &[Block],
    members: &[usize],
    heading: Option<&str>,
    size: usize,
) -> Vec<(String, Vec<usize>)> {
    if let Some(heading) = heading.filter(|_| members.len() <= size) {
        return vec![(heading.to_owned(), members.to_vec())];
    }
    let mut analyzer = Analyzer::new(memory.config().language());
    let names: Names = members
        .iter()
        .map(|member| (*member, words(&mut analyzer, &name_of(&blocks[*member]))))
        .collect();
    let mut groups = seeds(&names, size);
    let seeded: BTreeSet<usize> = groups.iter().flatten().copied().collect();
    let features: BTreeMap<usize, BTreeSet<String>> = members
        .iter()
        .map(|member| (*member, features(memory, &mut analyzer, &blocks[*member])))
        .collect();

    // For each feature, how many pointers have it, and the share of each seed that does.
    let mut spread: BTreeMap<&str, (f64, BTreeMap<usize, f64>)> = BTreeMap::new();
    features.values().flatten().for_each(|feature| spread.entry(feature).or_default().0 += 1.0);
    for (number, group) in groups.iter().enumerate() {
        for feature in group.iter().flat_map(|member| &features[member]) {
            *spread.entry(feature).or_default().1.entry(number).or_default() +=
                1.0 / group.len() as f64;
        }
    }
    let mut others = Vec::new();
    for member in members.iter().filter(|member| !seeded.contains(member)) {
        let mut pulls = vec![0.0; groups.len()];
        for (holders, shares) in features[member].iter().map(|feature| &spread[feature.as_str()]) {
            let rarity = (members.len() as f64 / holders).ln();
            shares.iter().for_each(|(number, share)| pulls[*number] += share * rarity * rarity);
        }
        let open =
            groups.iter_mut().zip(pulls).filter(|(group, pull)| *pull > 0.0 && group.len() < size);
        open.max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(&mut others, |(group, _)| group)
            .push(*member);
    }
    others.sort_by_cached_key(|member| name_of(&blocks[*member]));
    let parts = others.chunks(others.len().div_ceil(others.len().div_ceil(size).max(1)).max(1));
    let others = parts.map(|part| (heading.unwrap_or(OTHER).to_owned(), part.to_vec()));
    groups.into_iter().map(|group| (title(&names, &group), group)).chain(others).collect()
}

/// For each pointer, the words of its name by their stems.
type Names = BTreeMap<usize, BTreeMap<String, String>>;

/// The pointers that share the commonest word, then those of the rest that share the next, and so on.
fn seeds(names: &Names, size: usize) -> Vec<Vec<usize>> {
    let mut holders: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for (member, words) in names {
        words.keys().for_each(|stem| holders.entry(stem).or_default().extend([*member]));
    }
    let mut holders: Vec<BTreeSet<usize>> =
        holders.into_values().filter(|holding| (2..=size).contains(&holding.len())).collect();
    let (mut seeds, enough) = (Vec::new(), (names.len() * 2).div_ceil(size));
    while let Some(seed) = holders.iter().min_by_key(|holding| Reverse(holding.len())).cloned() {
        if seeds.len() >= enough && seed.len() * 3 < size.max(9) {
            break;
        }
        holders.retain_mut(|holding| {
            holding.retain(|member| !seed.contains(member));
            holding.len() >= 2
        });
        seeds.push(seed.into_iter().collect());
    }
    seeds
}

/// The words of a pointer and of its note's description, and the notes that it is or links to.
fn features(memory: &Memory, analyzer: &mut Analyzer, block: &Block) -> BTreeSet<String> {
    let said = format!(
        "{} {}",
        block.text,
        block.note.and_then(|note| note.description()).unwrap_or_default()
    );
    let linked = block.note.into_iter().flat_map(|note| {
        note.links().iter().filter_map(|link| memory.linked_note(note.path(), link))
    });
    words(analyzer, &said)
        .into_keys()
        .chain(linked.chain(block.note).map(|note| note.path().to_string()))
        .collect()
}

/// The word that is most the group's own, and the next if that one names less than half of it.
fn title(names: &Names, group: &[usize]) -> String {
    let mut counts: BTreeMap<&str, (usize, &str)> = BTreeMap::new();
    for (stem, word) in group.iter().flat_map(|member| &names[member]) {
        counts.entry(stem).or_insert((0, word)).0 += 1;
    }
    let is_general = |stem: &str| {
        names.values().filter(|words| words.contains_key(stem)).count() * 2 > names.len()
    };
    let mut common: Vec<(&str, (usize, &str))> = counts.into_iter().collect();
    common.sort_by_key(|(_, (count, _))| Reverse(*count));
    let mut own =
        common.into_iter().filter(|(stem, _)| !is_general(stem)).map(|(_, counted)| counted);
    match (own.next(), own.next()) {
        (Some((count, first)), Some((2.., second))) if count * 2 < group.len() => {
            title_of(&format!("{first}, {second}"))
        }
        (first, _) => title_of(first.map_or(OTHER, |(_, word)| word)),
    }
}

/// What a reader would find under `title`: its headings, then its commonest words.
pub(super) fn hook<'a>(title: &str, blocks: impl Iterator<Item = &'a Block<'a>> + Clone) -> String {
    const WORDS_MAX: usize = 16;
    let mut analyzer = Analyzer::new("en");
    let named = blocks.clone().any(Block::is_pointer);
    let mut counts: BTreeMap<String, (usize, String)> = BTreeMap::new();
    for block in
        blocks.clone().filter(|block| block.is_pointer() || !named && block.kind == Kind::Prose)
    {
        for (stem, word) in words(
            &mut analyzer,
            &unmarked(&if named { name_of(block) } else { block.text.to_owned() }),
        ) {
            counts.entry(stem).or_insert((0, word)).0 += 1;
        }
    }
    let in_title = words(&mut analyzer, title);
    let mut common: Vec<(usize, String)> = counts
        .into_iter()
        .filter(|(stem, _)| !in_title.contains_key(stem))
        .map(|(_, counted)| counted)
        .collect();
    common.sort_by_key(|(count, word)| (Reverse(*count), Reverse(word.len().min(8))));
    let headings = blocks
        .filter(|block| block.kind == Kind::Heading && block.title != title)
        .map(|block| block.title.clone());
    headings
        .chain(common.into_iter().map(|(_, word)| word))
        .take(WORDS_MAX)
        .collect::<Vec<_>>()
        .join(", ")
}

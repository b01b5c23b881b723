//! Sorts pointers into groups by the words of their names and by their notes' links.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use floppy_model::{Memory, NoteType, RelPath};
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
    let mut holders: BTreeMap<String, (String, Vec<usize>)> = BTreeMap::new();
    for member in members {
        for (stem, word) in words(&mut analyzer, &name_of(&blocks[*member])) {
            holders.entry(stem).or_insert((word, Vec::new())).1.push(*member);
        }
    }
    // The word that the most free pointers share names the next group.
    let least = (size / 5).max(3);
    holders.retain(|_, (_, holding)| (least..=size).contains(&holding.len()));
    let (mut groups, mut homes) = (Vec::new(), BTreeMap::new());
    while let Some(stem) = holders
        .iter()
        .min_by_key(|(_, (_, holding))| Reverse(holding.len()))
        .map(|(stem, _)| stem.clone())
    {
        let (word, holding) = holders.remove(&stem).unwrap_or_default();
        homes.extend(holding.iter().map(|member| (*member, groups.len())));
        groups.push((stem, title_of(&word), holding));
        holders.retain(|_, (_, holding)| {
            holding.retain(|member| !homes.contains_key(member));
            holding.len() >= least
        });
    }

    let by_path: BTreeMap<&RelPath, usize> = homes
        .iter()
        .filter_map(|(member, home)| Some((blocks[*member].note?.path(), *home)))
        .collect();
    let mut others = Vec::new();
    for member in members.iter().filter(|member| !homes.contains_key(member)) {
        let block = &blocks[*member];
        let said = words(&mut analyzer, &format!("{} {}", name_of(block), block.text));
        let mut votes: Vec<usize> =
            groups.iter().map(|(stem, ..)| 2 * usize::from(said.contains_key(stem))).collect();
        let linked = block.note.into_iter().flat_map(|note| {
            note.links().iter().filter_map(|link| memory.linked_note(note.path(), link))
        });
        linked.filter_map(|note| by_path.get(note.path())).for_each(|home| votes[*home] += 1);
        let open = groups
            .iter_mut()
            .zip(votes)
            .filter(|((.., holding), votes)| *votes > 0 && holding.len() < size);
        open.min_by_key(|(_, votes)| Reverse(*votes))
            .map_or(&mut others, |((.., holding), _)| holding)
            .push(*member);
    }
    others.sort_by_cached_key(|member| name_of(&blocks[*member]));
    let parts = others.chunks(others.len().div_ceil(others.len().div_ceil(size).max(1)).max(1));
    let others = parts.map(|part| (heading.unwrap_or(OTHER).to_owned(), part.to_vec()));
    groups.into_iter().map(|(_, title, holding)| (title, holding)).chain(others).collect()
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

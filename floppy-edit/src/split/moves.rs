//! What can leave an index, in the order in which it should.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use floppy_model::{Memory, Note};
use floppy_topics::{OTHER, Room, Sorter, Subject, TOPIC_MIN, Topic, is_topic};

use super::blocks::{Block, Kind};
use super::outline::Outline;
use crate::shelves::{folder_title, last_name};

/// A section of prose with this many bytes is worth a read of its own.
const PROSE_BYTES_MIN: usize = 1000;

/// Blocks that go to the sub-index for one topic.
pub(super) struct Move {
    pub(super) title: String,
    pub(super) blocks: Vec<usize>,
    /// The heading that becomes the sub-index's title.
    pub(super) heading: Option<usize>,
}

/// A pointer, or a section with all that stands under it. It is never taken apart.
struct Unit {
    heading: Option<usize>,
    blocks: Vec<usize>,
}

/// How the moves must fit.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) room: Room,
    /// Whether the index is a group's, which has no room below it and so gets siblings.
    pub(super) is_lowest: bool,
}

/// Sections and topics first, then prose, and the rules last. The caller stops when the index fits.
pub(super) fn moves(memory: &Memory, outline: &Outline, fit: Fit) -> Vec<Move> {
    let (units, prose) = units(outline, fit.room.capacity);
    let (mut sections, mut pooled): (Vec<Unit>, Vec<Unit>) =
        units.into_iter().partition(|unit| stands_alone(outline, unit));
    // With too many sections to list, the smaller ones share folders, and keep their headings there.
    sections.sort_by_key(|unit| Reverse(weight(outline, &unit.blocks)));
    let places = if pooled.is_empty() { fit.room.places } else { fit.room.places * 2 / 3 };
    if sections.len() > places {
        pooled.extend(sections.drain(places / 2..));
    }
    let room = Room { places: fit.room.places.saturating_sub(sections.len()).max(1), ..fit.room };
    let (mut moves, strays) = by_topic(memory, outline, &pooled, Fit { room, ..fit });
    for Unit { heading, blocks } in sections {
        let title =
            heading.map(|heading| outline.blocks[heading].title.clone()).unwrap_or_default();
        moves.push(Move { title, blocks, heading });
    }
    moves.sort_by_key(|it| (it.title == OTHER, Reverse(weight(outline, &it.blocks))));
    moves.push(strays);

    moves.extend(from_the_end(&prose));
    let of_kind =
        |kind| (0..outline.blocks.len()).filter(move |it| outline.blocks[*it].kind == kind);
    let pinned: Vec<Unit> =
        of_kind(Kind::Pinned).map(|it| Unit { heading: None, blocks: vec![it] }).collect();
    let room =
        Room { places: pinned.len().div_ceil(fit.room.capacity).max(room.places / 4), ..room };
    let (rules, strays) = by_topic(memory, outline, &pinned, Fit { room, ..fit });
    moves.extend(rules.into_iter().chain([strays]));
    moves.extend(from_the_end(&Vec::from_iter(of_kind(Kind::Rule))));
    moves.retain(|it| !it.blocks.is_empty());
    moves
}

/// The moves that take prose out in parts, so that its opening words stay longest.
fn from_the_end(blocks: &[usize]) -> Vec<Move> {
    let parts = blocks.rchunks(blocks.len().div_ceil(8).max(1));
    parts
        .map(|part| Move { title: OTHER.to_owned(), blocks: part.to_vec(), heading: None })
        .collect()
}

/// The units of an index, and the prose that is in none.
///
/// A section is taken apart only if its heading names no topic for its pointers, or if no folder could hold it.
fn units(outline: &Outline, capacity: usize) -> (Vec<Unit>, Vec<usize>) {
    let (mut units, mut prose) = (Vec::new(), Vec::new());
    let mut number = 0;
    while let Some(block) = outline.blocks.get(number) {
        match block.kind {
            Kind::Pointer => units.push(Unit { heading: None, blocks: vec![number] }),
            Kind::Prose => prose.push(number),
            Kind::Heading => {
                let section = outline.section(number);
                let is_movable =
                    |it: &usize| matches!(outline.blocks[*it].kind, Kind::Pointer | Kind::Prose);
                let blocks: Vec<usize> = section.clone().filter(is_movable).collect();
                let pointers = pointers(outline, &blocks);
                if pointers <= capacity && (pointers < TOPIC_MIN || is_topic(&block.title)) {
                    units.push(Unit { heading: Some(number), blocks });
                    number = section.end;
                    continue;
                }
            }
            _ => {}
        }
        number += 1;
    }
    units.retain(|unit| !unit.blocks.is_empty());
    (units, prose)
}

fn stands_alone(outline: &Outline, unit: &Unit) -> bool {
    unit.heading.is_some_and(|heading| is_topic(&outline.blocks[heading].title))
        && (pointers(outline, &unit.blocks) >= TOPIC_MIN
            || weight(outline, &unit.blocks) >= PROSE_BYTES_MIN)
}

/// The moves that sort `units` by topic, into the folders that the index has too, and one for the rest.
fn by_topic(memory: &Memory, outline: &Outline, units: &[Unit], fit: Fit) -> (Vec<Move>, Move) {
    let texts: Vec<String> = units.iter().map(|unit| unit_text(outline, unit)).collect();
    let mut subjects: Vec<Subject> =
        units.iter().zip(&texts).map(|(unit, text)| subject(memory, outline, unit, text)).collect();
    let loose = Vec::from_iter(0..units.len());
    let mut given = Vec::new();
    for dir in outline.blocks.iter().filter_map(|block| block.branch.as_deref()) {
        let notes =
            memory.notes().filter(|note| !units.is_empty() && note.path().inside(dir).is_some());
        let first = subjects.len();
        subjects.extend(notes.map(|note| Subject::of_note(memory, note)));
        given.push(Topic {
            title: last_name(dir).to_owned(),
            members: (first..subjects.len()).collect(),
        });
    }
    let mut sorter = Sorter::new(memory.config().language(), &subjects);
    let dir = outline.index.path().dir();
    let own_title =
        if outline.index.is_router() { String::new() } else { folder_title(memory, dir) };
    let topics = if fit.is_lowest {
        sorter.parts("", Topic { title: own_title.clone(), members: loose }, fit.room.capacity)
    } else {
        sorter.divide(&own_title, &loose, &given, fit.room)
    };

    let mut strays: BTreeSet<usize> = (0..units.len()).collect();
    let blocks_of =
        |members: &[usize]| members.iter().flat_map(|it| &units[*it].blocks).copied().collect();
    let mut moves = Vec::new();
    for Topic { title, members } in topics {
        for member in &members {
            strays.remove(member);
        }
        moves.push(Move { title, blocks: blocks_of(&members), heading: None });
    }
    (
        moves,
        Move { title: OTHER.to_owned(), blocks: blocks_of(&Vec::from_iter(strays)), heading: None },
    )
}

fn subject<'a>(
    memory: &'a Memory,
    outline: &Outline<'a>,
    unit: &Unit,
    text: &'a str,
) -> Subject<'a> {
    let first: &Block<'a> = &outline.blocks[unit.heading.unwrap_or(unit.blocks[0])];
    let note: Option<&'a Note> = first.note;
    note.map_or_else(|| Subject::new(&first.title, text), |note| Subject::of_note(memory, note))
}

fn unit_text(outline: &Outline, unit: &Unit) -> String {
    unit.blocks.iter().map(|number| outline.blocks[*number].text).collect()
}

fn pointers(outline: &Outline, blocks: &[usize]) -> usize {
    blocks.iter().filter(|number| outline.blocks[**number].is_pointer()).count()
}

/// About how much room moving these blocks makes. A line counts as well as its bytes.
fn weight(outline: &Outline, blocks: &[usize]) -> usize {
    blocks.iter().map(|number| 40 + outline.blocks[*number].text.len()).sum()
}

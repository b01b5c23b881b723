//! What can leave an index, in the order in which it should.

use std::cmp::Reverse;

use floppy_model::Memory;

use super::blocks::{Block, Kind};
use super::topics::cluster;

/// With more sections than this, their headings alone would fill a router, so runs of them move whole.
const TOPICS_MAX: usize = 24;
const GROUP_USUAL: usize = 30;
/// Fewer pointers than this are not worth a read of their own.
const GROUP_MIN: usize = 3;

/// Blocks that go to one sub-index.
pub(super) struct Group {
    pub(super) title: String,
    pub(super) blocks: Vec<usize>,
    /// The section or run of sections that they come from.
    pub(super) topic: Option<usize>,
    /// Whether they join the topic's first group, if it has one.
    pub(super) is_remainder: bool,
}

/// Pointers first, then prose, then the pinned pointers. The caller stops when the index fits.
pub(super) fn groups(
    memory: &Memory,
    blocks: &[Block],
    pointers_max: usize,
    is_lowest: bool,
) -> Vec<Group> {
    let numbers: Vec<usize> = (0..blocks.len()).collect();
    let of_kind = |within: &[usize], kinds: &[Kind]| -> Vec<usize> {
        within.iter().copied().filter(|number| kinds.contains(&blocks[*number].kind)).collect()
    };
    let sections: Vec<&[usize]> =
        numbers.chunk_by(|a, b| blocks[*a].section == blocks[*b].section).collect();
    let movable = of_kind(&numbers, &[Kind::Pointer, Kind::Pinned]).len();
    let slots = TOPICS_MAX.min(pointers_max / 2).max(2);
    // Groups outgrow the usual size only when there would otherwise be too many to list.
    let size = GROUP_USUAL
        .min(pointers_max)
        .min(movable.div_ceil(3))
        .max(GROUP_MIN)
        .max(if is_lowest { 0 } else { movable.div_ceil(slots) });
    let weight = |group: &Group| {
        Reverse(group.blocks.iter().map(|block| 40 + blocks[*block].text.len()).sum::<usize>())
    };
    let clusters = |members: &[usize], heading: Option<&str>, topic| -> Vec<Group> {
        let group = |(title, blocks)| Group { title, blocks, topic, is_remainder: false };
        cluster(memory, blocks, members, heading, size).into_iter().map(group).collect()
    };

    let (mut first, mut second) = (Vec::new(), Vec::new());
    let (top, rest) = sections.split_at(sections.len().min(1));
    let runs = top.chunks(1).chain(rest.chunks(rest.len().div_ceil(slots).max(1)));
    for (topic, run) in runs.enumerate() {
        let heading = |section: &[usize]| {
            Some(&blocks[section[0]])
                .filter(|first| first.kind == Kind::Heading)
                .map(|first| first.title.as_str())
        };
        // The first heading is the index's own title, unless others of its rank follow.
        let is_title = topic == 0 && blocks[run[0][0]].level == 1;
        let own = if is_title { None } else { heading(run[0]) };
        if let [section] = run {
            let pointers = of_kind(section, &[Kind::Pointer]);
            let kinds: &[Kind] = if pointers.len() < GROUP_MIN {
                &[Kind::Prose, Kind::Pointer]
            } else {
                &[Kind::Prose]
            };
            if pointers.len() >= GROUP_MIN {
                first.extend(clusters(&pointers, own, Some(topic)));
            }
            let remainder = |blocks: &[usize]| Group {
                title: own.unwrap_or("More").to_owned(),
                blocks: blocks.to_vec(),
                topic: Some(topic),
                is_remainder: true,
            };
            let rest = of_kind(section, kinds);
            // The opening words of an index go last, and from the end.
            second.push(if topic == 0 {
                rest.rchunks(rest.len().div_ceil(8).max(1)).map(remainder).collect()
            } else {
                vec![remainder(&rest)]
            });
        } else {
            let whole = run.iter().flat_map(|section| {
                let keeps_heading = !of_kind(section, &[Kind::Pinned, Kind::Branch]).is_empty();
                of_kind(
                    section,
                    if keeps_heading {
                        &[Kind::Prose, Kind::Pointer]
                    } else {
                        &[Kind::Heading, Kind::Prose, Kind::Pointer]
                    },
                )
            });
            first.push(Group {
                title: own.unwrap_or("More").to_owned(),
                blocks: whole.collect(),
                topic: Some(topic),
                is_remainder: false,
            });
        }
    }
    first.sort_by_key(|group| (group.title.starts_with(super::topics::OTHER), weight(group)));
    let opening = if second.is_empty() { Vec::new() } else { second.remove(0) };
    let mut second: Vec<Group> = second.into_iter().flatten().collect();
    second.sort_by_key(weight);
    let pinned = clusters(&of_kind(&numbers, &[Kind::Pinned]), None, None);
    let all = first.into_iter().chain(second).chain(opening).chain(pinned);
    all.filter(|group| !group.blocks.is_empty()).collect()
}

//! Gives every subject its half and its group.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::sorter::{OTHER, Room, Sorter, Topic};
use crate::subject::Subject;

/// The titles of a subject's half and group. It has none at the top.
pub type Shelf = Vec<String>;

/// How many entries an index may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// With more than this it is divided.
    pub full: usize,
    /// A division leaves it at most this many.
    pub size: usize,
}

/// Where each of `subjects` goes, given where its author put it.
///
/// An author's halves and groups stay, and only an index that is over its limit is divided. `top`
/// is the limit of the router, and `below` that of every other index.
pub fn arrange(
    language: &str,
    subjects: &[Subject],
    given: Vec<Shelf>,
    top: Limit,
    below: Limit,
) -> Vec<Shelf> {
    let mut arrangement = Arrangement { language, subjects, sorter: None, shelves: given };
    let all: Vec<usize> = (0..subjects.len()).collect();
    let capacity = below.size * below.size;
    let (halves, loose) = arrangement.level(&all, 0);
    if halves.len() + loose.len().div_ceil(capacity) > top.full.max(top.size) {
        arrangement.nest_small_halves(&all, top, below);
    }
    arrangement.divide("", &all, 0, top, capacity);
    for half in arrangement.level(&all, 0).0 {
        arrangement.dissolve_small_groups(&half, below);
        arrangement.divide(&half.title, &half.members, 1, below, below.size);
    }
    arrangement.shelves
}

struct Arrangement<'a> {
    language: &'a str,
    subjects: &'a [Subject<'a>],
    /// Reading the subjects takes most of the time, and a memory that fits needs none of it.
    sorter: Option<Sorter>,
    shelves: Vec<Shelf>,
}

impl Arrangement<'_> {
    /// The folders that `members` have at `depth`, and the members that have none.
    fn level(&self, members: &[usize], depth: usize) -> (Vec<Topic>, Vec<usize>) {
        let mut folders: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let mut loose = Vec::new();
        for number in members {
            match self.shelves[*number].get(depth) {
                Some(title) => folders.entry(title).or_default().push(*number),
                None => loose.push(*number),
            }
        }
        let topic = |(title, members): (&str, _)| Topic { title: title.to_owned(), members };
        (folders.into_iter().map(topic).collect(), loose)
    }

    /// Brings the index that lists `members` within `limit`, in folders of `capacity`.
    fn divide(
        &mut self,
        title: &str,
        members: &[usize],
        depth: usize,
        limit: Limit,
        capacity: usize,
    ) {
        for folder in self.level(members, depth).0 {
            // The capacity leaves room to grow, which an author's own folder may have used.
            if folder.members.len() > capacity * 5 / 4 {
                let parts = self.sorter().parts(title, folder, capacity);
                self.shelve(parts, depth);
            }
        }
        let (folders, loose) = self.level(members, depth);
        if folders.len() + loose.len() > limit.full && !loose.is_empty() {
            let places = limit.size.saturating_sub(folders.len()).max(1);
            let topics = self.sorter().divide(title, &loose, &folders, Room { places, capacity });
            self.shelve(topics, depth);
        }
    }

    /// Makes the smaller halves groups, in new halves for those that are alike.
    fn nest_small_halves(&mut self, all: &[usize], top: Limit, below: Limit) {
        let mut halves = self.level(all, 0).0;
        halves.sort_by_key(|half| Reverse(half.members.len()));
        let large = halves.iter().take_while(|half| half.members.len() > below.size).count();
        let small = halves.split_off(large.min(top.size / 2));
        let names = |half: &Topic| {
            let subjects = half.members.iter().map(|number| &self.subjects[*number]);
            subjects.map(|it| format!("{} {}\n", it.name, it.summary)).collect::<String>()
        };
        let texts: Vec<String> = small.iter().map(names).collect();
        let subjects = small.iter().zip(&texts).map(|(half, text)| Subject::new(&half.title, text));
        let mut sorter = Sorter::new(self.language, &subjects.collect::<Vec<_>>());
        // Some places are left for the subjects that have no half.
        let room = Room { places: (top.size - halves.len()) * 3 / 4, capacity: below.size };
        for topic in sorter.divide("", &Vec::from_iter(0..small.len()), &[], room) {
            // The subjects that have no half may need the title `OTHER` for themselves.
            let title = if topic.title == OTHER { "More" } else { &topic.title };
            for half in topic.members.iter().map(|position| &small[*position]) {
                for number in &half.members {
                    self.shelves[*number] = vec![title.to_owned(), half.title.clone()];
                }
            }
        }
    }

    /// There is no third level, so in a half with too many groups the smallest give their places up.
    fn dissolve_small_groups(&mut self, half: &Topic, limit: Limit) {
        let (mut groups, mut loose) = self.level(&half.members, 1);
        groups.sort_by_key(|group| Reverse(group.members.len()));
        while groups.len() + loose.len().div_ceil(limit.size) > limit.full
            && let Some(smallest) = groups.pop()
        {
            for number in smallest.members {
                self.shelves[number].truncate(1);
                loose.push(number);
            }
        }
    }

    fn shelve(&mut self, topics: Vec<Topic>, depth: usize) {
        for topic in topics {
            for number in topic.members {
                match self.shelves[number].get_mut(depth) {
                    Some(title) => title.clone_from(&topic.title),
                    None => self.shelves[number].push(topic.title.clone()),
                }
            }
        }
    }

    fn sorter(&mut self) -> &mut Sorter {
        self.sorter.get_or_insert_with(|| Sorter::new(self.language, self.subjects))
    }
}

//! Divides the entries of one index into topics that fit.

use std::collections::BTreeSet;

use floppy_text::{Analyzer, Term};

use crate::find::{Cluster, Finder};
use crate::subject::{Profile, Subject, profiles, term_counts};
use crate::title::{range_titles, title};
use crate::words::topic_words;

/// The title of the subjects that share no topic, where they cannot stay loose.
pub const OTHER: &str = "Other";

/// Some subjects, by their positions in a [`Sorter`], under one title.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topic {
    /// What they are about.
    pub title: String,
    /// The subjects.
    pub members: Vec<usize>,
}

/// What a division must fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    /// The most new topics and loose subjects, together.
    pub places: usize,
    /// The most subjects in a topic.
    pub capacity: usize,
}

/// Subjects that have been read, and can be divided in any selection.
pub struct Sorter {
    analyzer: Analyzer,
    profiles: Vec<Profile>,
}

impl Sorter {
    /// Reads `subjects`. `language` picks the stemmer.
    pub fn new(language: &str, subjects: &[Subject]) -> Self {
        let mut analyzer = Analyzer::new(language);
        let profiles = profiles(&mut analyzer, subjects);
        Self { analyzer, profiles }
    }

    /// Sorts the `loose` subjects of the index titled `parent`. One that is in no topic stays loose.
    ///
    /// The result starts with each of the `given` topics, holding only the subjects that join it.
    /// It keeps to `room` unless there are more subjects than all its places can hold.
    pub fn divide(
        &mut self,
        parent: &str,
        loose: &[usize],
        given: &[Topic],
        room: Room,
    ) -> Vec<Topic> {
        // About as many topics as each has subjects make the shortest way to any of them.
        let natural = ((loose.len() as f32).sqrt() * 1.3).ceil() as usize;
        let most = natural.min(room.places.saturating_sub(1));
        let mut topics = self.find(parent, loose, given, most);
        // Within a half, a word that most names start with, and no group could hold, is the half's own.
        let is_most = |topic: &&Topic| topic.members.len() > room.capacity.max(loose.len() / 2);
        if let Some(most_of_it) =
            topics[given.len()..].iter().find(is_most).filter(|_| !parent.is_empty())
        {
            topics = self.find(&format!("{parent} {}", most_of_it.title), loose, given, most);
        }
        let found = topics.split_off(given.len());
        for (topic, old) in topics.iter_mut().zip(given) {
            topic.members.truncate(room.capacity.saturating_sub(old.members.len()));
        }
        let mut new: Vec<Topic> = Vec::new();
        for topic in found {
            new.extend(self.parts(parent, topic, room.capacity));
        }
        let mut strays = outside(loose, topics.iter().chain(&new));
        if new.len() + strays.len() > room.places {
            // The smallest topics give way until the strays have their places.
            new.sort_by_key(|topic| std::cmp::Reverse(topic.members.len()));
            while new.len() + strays.len().div_ceil(room.capacity) > room.places
                && let Some(smallest) = new.pop()
            {
                strays.extend(smallest.members);
            }
            new.extend(self.ranges("", strays, room.capacity));
        }
        topics.append(&mut new);
        topics
    }

    /// A topic of the index titled `parent` as parts of at most `capacity`, each named for its own subject.
    pub fn parts(&mut self, parent: &str, topic: Topic, capacity: usize) -> Vec<Topic> {
        if topic.members.len() <= capacity {
            return vec![topic];
        }
        let most = topic.members.len().div_ceil(capacity) * 2;
        let found = self.find(&format!("{parent} {}", topic.title), &topic.members, &[], most);
        let mut parts = self.ranges(&topic.title, outside(&topic.members, &found), capacity);
        for part in found {
            let title = format!("{}: {}", topic.title, part.title);
            parts.extend(self.ranges(&title, part.members, capacity));
        }
        parts
    }

    fn find(&mut self, parent: &str, loose: &[usize], given: &[Topic], most: usize) -> Vec<Topic> {
        let all = || loose.iter().chain(given.iter().flat_map(|topic| &topic.members));
        let counts = term_counts(all().map(|number| &self.profiles[*number]));
        // A word that nearly every subject has, such as the project's name, divides nothing.
        let total = all().count();
        let general = counts.iter().filter(|(_, count)| **count * 10 >= total * 9);
        let mut spent: BTreeSet<Term> = general.map(|(term, _)| *term).collect();
        spent.extend(self.terms(parent));

        let mut clusters = Vec::new();
        for topic in given {
            let labels = self.terms(&topic.title);
            clusters.push(Cluster { labels, settled: topic.members.clone(), members: Vec::new() });
        }
        let mut topics = Vec::new();
        let finder = Finder::new(&self.profiles, loose, &spent);
        let mut clusters = finder.find(clusters, most);
        // Within a half, such parts are what its groups are made of.
        if parent.is_empty() {
            finder.join_parts(&mut clusters, given.len());
        }
        for cluster in clusters {
            let members: Vec<&Profile> =
                cluster.members.iter().map(|number| &self.profiles[*number]).collect();
            let title = match given.get(topics.len()) {
                Some(topic) => topic.title.clone(),
                None => title(cluster.labels[0], &members, &counts, &spent),
            };
            topics.push(Topic { title, members: cluster.members });
        }
        topics
    }

    /// `members` under `title`, or in runs by name if they are more than `capacity`.
    fn ranges(&self, title: &str, mut members: Vec<usize>, capacity: usize) -> Vec<Topic> {
        if members.is_empty() {
            return Vec::new();
        }
        if members.len() <= capacity {
            let title = if title.is_empty() { OTHER } else { title };
            return vec![Topic { title: title.to_owned(), members }];
        }
        let name = |number: &usize| self.profiles[*number].name.as_str();
        members.sort_by_key(name);
        let runs = members.chunks(members.len().div_ceil(members.len().div_ceil(capacity)));
        let names: Vec<Vec<&str>> =
            runs.clone().map(|run| run.iter().map(name).collect()).collect();
        let topic = |(range, run): (String, &[usize])| {
            let is_told = range.to_lowercase().starts_with(&title.to_lowercase());
            let title = if is_told { range } else { format!("{title}: {range}") };
            Topic { title, members: run.to_vec() }
        };
        range_titles(&names).into_iter().zip(runs).map(topic).collect()
    }

    fn terms(&mut self, title: &str) -> Vec<Term> {
        topic_words(&mut self.analyzer, title).iter().map(|word| word.term).collect()
    }
}

/// Those of `subjects` that are in none of `topics`.
fn outside<'t>(subjects: &[usize], topics: impl IntoIterator<Item = &'t Topic>) -> Vec<usize> {
    let placed: BTreeSet<&usize> = topics.into_iter().flat_map(|topic| &topic.members).collect();
    subjects.iter().copied().filter(|number| !placed.contains(number)).collect()
}

//! Changes to files, as data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Location, Text};

/// What a change does to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The file is new.
    Create,
    /// Its content changes.
    Edit,
    /// It is new here, and comes from [`Change::moved_from`].
    Move,
    /// It goes.
    Delete,
}

/// One file's content before and after. `None` means that there is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    location: Location,
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
    moved_from: Option<Location>,
    moved_to: Option<Location>,
}

impl Change {
    /// The file.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The bytes that it must hold for the change to apply.
    pub fn before(&self) -> Option<&[u8]> {
        self.before.as_deref()
    }

    /// The bytes that it holds afterwards.
    pub fn after(&self) -> Option<&[u8]> {
        self.after.as_deref()
    }

    /// Where it comes from. The plan deletes that file in a change of its own.
    pub fn moved_from(&self) -> Option<&Location> {
        self.moved_from.as_ref()
    }

    /// What it does.
    pub fn kind(&self) -> ChangeKind {
        match (&self.before, &self.after, &self.moved_from) {
            (_, None, _) => ChangeKind::Delete,
            (Some(_), _, _) => ChangeKind::Edit,
            (None, _, Some(_)) => ChangeKind::Move,
            (None, _, None) => ChangeKind::Create,
        }
    }
}

/// Changes that apply together or not at all, at most one for each file.
///
/// A second change to a file is folded into the first, and one that changes nothing is dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan(BTreeMap<Location, Change>);

impl Plan {
    /// A plan that does nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a file from the bytes `before` to the bytes `after`.
    pub fn change(&mut self, location: Location, before: Option<Vec<u8>>, after: Option<Vec<u8>>) {
        self.fold(Change { location, before, after, moved_from: None, moved_to: None });
    }

    /// Gives a file new text in the encoding it has, or creates it if `current` is `None`.
    pub fn write(&mut self, location: impl Into<Location>, current: Option<&Text>, new: &str) {
        let after = current.map_or_else(|| new.as_bytes().to_vec(), |text| text.encode(new));
        self.change(location.into(), current.map(Text::to_bytes), Some(after));
    }

    /// Deletes a file.
    pub fn delete(&mut self, location: impl Into<Location>, current: &Text) {
        self.change(location.into(), Some(current.to_bytes()), None);
    }

    /// Moves a file and gives it new text.
    pub fn rename(&mut self, from: Location, to: Location, current: &Text, new: &str) {
        self.delete(from.clone(), current);
        self.change(to.clone(), None, Some(current.encode(new)));
        self.mark_moved(from, &to);
    }

    /// Records that the file which the plan creates at `to` is the one it deletes at `from`.
    pub fn mark_moved(&mut self, from: Location, to: &Location) {
        if from != *to
            && let Some(source) = self.0.get_mut(&from)
        {
            source.moved_to = Some(to.clone());
            self.0.entry(to.clone()).and_modify(|change| change.moved_from = Some(from));
        }
    }

    /// The change that creates a file which is moved away from `from`.
    pub fn destination(&self, from: &Location) -> Option<&Change> {
        self.get(self.get(from)?.moved_to.as_ref()?).filter(|change| change.after.is_some())
    }

    /// Adds a plan that was made for the state that this one leaves.
    pub fn then(&mut self, later: Plan) {
        // A file that moves twice is one move, from its first place to its last.
        let origin = |change: &Change| self.get(change.moved_from()?)?.moved_from.clone();
        let chained: Vec<(Location, Location)> = later
            .changes()
            .filter_map(|change| Some((origin(change)?, change.location.clone())))
            .collect();
        let moved: Vec<(Location, Location)> = later
            .changes()
            .filter_map(|change| Some((change.moved_from.clone()?, change.location.clone())))
            .collect();
        later.0.into_values().for_each(|change| self.fold(change));
        // A file that this plan created and then moved is only created.
        for (from, to) in moved {
            if !self.0.contains_key(&from) {
                self.0.entry(to).and_modify(|change| change.moved_from = None);
            }
        }
        chained.into_iter().for_each(|(from, to)| self.mark_moved(from, &to));
    }

    /// Whether it does nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its changes, in order of location.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.0.values()
    }

    /// Its change to one file.
    pub fn get(&self, location: &Location) -> Option<&Change> {
        self.0.get(location)
    }

    /// Its changes as a person counts them: a move is one, not a creation and a deletion.
    pub fn summary(&self) -> Vec<&Change> {
        self.changes()
            .filter(|change| change.after.is_some() || self.destination(&change.location).is_none())
            .collect()
    }

    /// A unified diff. `filter` sees each file's text first, and can hide parts of it.
    pub fn diff(&self, filter: impl Fn(&str) -> String) -> String {
        let text = |bytes: Option<&[u8]>| match Text::decode(bytes.unwrap_or_default().to_vec()) {
            Ok(text) => filter(text.as_str()),
            Err(reason) => format!("({reason})\n"),
        };
        let name = |change: &Change, bytes: Option<&[u8]>| {
            bytes.map_or("/dev/null".to_owned(), |_| change.location.to_string())
        };
        let diffs = self.summary().into_iter().map(|new| {
            let old = new.moved_from().and_then(|from| self.get(from)).unwrap_or(new);
            let (before, after) = (text(old.before()), text(new.after()));
            let hunks = similar::TextDiff::from_lines(&before, &after)
                .unified_diff()
                .context_radius(2)
                .to_string();
            format!("--- {}\n+++ {}\n{hunks}", name(old, old.before()), name(new, new.after()))
        });
        diffs.collect()
    }

    fn fold(&mut self, mut change: Change) {
        if let Some(earlier) = self.0.remove(&change.location) {
            change.before = earlier.before;
            change.moved_from = change.moved_from.or(earlier.moved_from);
            change.moved_to = change.moved_to.or(earlier.moved_to);
        }
        if change.before != change.after {
            self.0.insert(change.location.clone(), change);
        }
    }
}

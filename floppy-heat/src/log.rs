//! Reads and scores a heat log.

use std::collections::BTreeMap;

use floppy_model::{Date, Memory, Note, RelPath, days_between, parse_date};

/// How one note was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heat {
    /// How many times.
    pub reads: usize,
    /// The last day.
    pub last: Option<Date>,
}

/// The reads in a heat log, by slug.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeatLog {
    by_slug: BTreeMap<String, Heat>,
    period: Option<(Date, Date)>,
    damaged: Vec<usize>,
}

impl HeatLog {
    /// The days that a log must span before a note that it lacks is called cold.
    pub const COLD_AFTER_DAYS: i32 = 30;

    /// Reads any text, keeping the numbers of the lines that make no sense.
    pub fn parse(text: &str) -> Self {
        let mut log = Self::default();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let fields = line.split_once(char::is_whitespace);
            let Some((Ok(day), slug)) = fields.map(|(day, slug)| (parse_date(day), slug.trim()))
            else {
                log.damaged.push(number);
                continue;
            };
            let heat = log.by_slug.entry(slug.to_owned()).or_default();
            *heat = Heat { reads: heat.reads + 1, last: heat.last.max(Some(day)) };
            log.period = Some(
                log.period.map_or((day, day), |(first, last)| (first.min(day), last.max(day))),
            );
        }
        log
    }

    /// The reads of one slug.
    pub fn heat(&self, slug: &str) -> Heat {
        self.by_slug.get(slug).copied().unwrap_or_default()
    }

    /// The reads of a note, under its slug and those it replaces.
    pub fn heat_of(&self, note: &Note) -> Heat {
        let former = note
            .replaces()
            .into_iter()
            .filter(|slug| *slug != note.slug())
            .map(|slug| self.heat(slug));
        former.fold(self.heat(note.slug()), |a, b| Heat {
            reads: a.reads + b.reads,
            last: a.last.max(b.last),
        })
    }

    /// How many reads it holds.
    pub fn reads(&self) -> usize {
        self.by_slug.values().map(|heat| heat.reads).sum()
    }

    /// The first day with a read.
    pub fn since(&self) -> Option<Date> {
        self.period.map(|(first, _)| first)
    }

    /// The lines that are not a date and a slug.
    pub fn damaged_lines(&self) -> &[usize] {
        &self.damaged
    }

    /// Whether it spans [`HeatLog::COLD_AFTER_DAYS`].
    pub fn can_tell_cold(&self) -> bool {
        self.period.is_some_and(|(first, last)| days_between(first, last) >= Self::COLD_AFTER_DAYS)
    }

    /// The notes that were read, most often first.
    pub fn hot<'a>(&self, memory: &'a Memory) -> Vec<(&'a Note, Heat)> {
        let heats = memory.notes().map(|note| (note, self.heat_of(note)));
        let mut hot: Vec<_> = heats.filter(|(_, heat)| heat.reads > 0).collect();
        hot.sort_by_key(|(_, heat)| std::cmp::Reverse((heat.reads, heat.last)));
        hot
    }

    /// The shared project notes with at least five reads and a twentieth of all reads.
    pub fn hottest<'a>(&self, memory: &'a Memory) -> Vec<&'a Note> {
        let least = self.reads().div_ceil(20).max(5);
        self.hot(memory)
            .into_iter()
            .filter(|(note, heat)| note.scope().is_corpus() && heat.reads >= least)
            .map(|(note, _)| note)
            .collect()
    }

    /// Whether the note at `path`, or each note in the folder of the index there, was never read.
    pub fn is_unopened(&self, memory: &Memory, path: &RelPath) -> bool {
        let is_unread = |note: &Note| self.heat_of(note).reads == 0;
        let below = || memory.notes().filter(|note| note.path().inside(path.dir()).is_some());
        memory
            .note(path.as_str())
            .map_or_else(|| below().next().is_some() && below().all(is_unread), is_unread)
    }

    /// The shared project notes that were never read; none while the log is too short to tell.
    pub fn cold<'a>(&self, memory: &'a Memory) -> Vec<&'a Note> {
        let is_cold = |note: &&Note| note.scope().is_corpus() && self.heat_of(note).reads == 0;
        if self.can_tell_cold() { memory.notes().filter(is_cold).collect() } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::HeatLog;

    #[test]
    fn damage_is_counted_and_the_rest_is_read() {
        let log =
            HeatLog::parse("2026-01-31\ta\r\n\nnonsense\n 2026-01-01  Rye Loaf \n01/02/2026 a\n");
        assert_eq!((log.heat("a").reads, log.heat("Rye Loaf").reads), (1, 1));
        assert_eq!((log.damaged_lines(), log.can_tell_cold()), (&[3, 5][..], true));
    }

    #[test]
    fn a_renamed_note_keeps_its_heat() {
        let memory = floppy_testing::memory(
            "\n=== new.md\n---\nreplaces: [old]\n---\n=== b.md\n=== private/p.md\n",
        );
        let log = HeatLog::parse("2026-01-01 old\n2026-03-01 new\n");
        assert_eq!(log.hot(&memory)[0].1.reads, 2);
        assert_eq!(log.cold(&memory).iter().map(|note| note.slug()).collect::<Vec<_>>(), ["b"]);
    }
}

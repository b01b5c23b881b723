//! Judges one note by itself.

use floppy_edit::paragraphs;
use floppy_model::{count, days_between, outline};
use floppy_quota::{Band, Fill};

use crate::proposal::{Case, Judge, Kind};

impl Judge<'_> {
    /// A rewrite for a note that is out of date or holds several facts. Age ranks last, and never deletes.
    pub(crate) fn single(&mut self, number: usize) -> Option<Case> {
        let note = self.profiles.all[number].note;
        let age =
            self.options.today.zip(note.as_of()).map(|(today, date)| {
                (days_between(date, today).max(0).unsigned_abs() as usize, date)
            });
        let stale = age.filter(|(days, _)| *days >= self.memory.config().note_stale_days());
        let fill = self.quota.note_chars_max().map(|cap| Fill::new(note.size(), cap));
        let whys = note
            .body()
            .lines()
            .filter(|line| line.starts_with("**Why:") || line.starts_with("**Why**"))
            .count();
        let signs = [
            self.options.drifted.contains(note.path()).then(|| {
                (
                    0.5,
                    format!(
                        "the code that it cites has changed{}",
                        age.map(|(_, date)| format!(" since {date}")).unwrap_or_default()
                    ),
                )
            }),
            fill.filter(|fill| fill.band() != Band::Clear)
                .map(|fill| (0.32, format!("its characters are at {fill}"))),
            (whys > 1).then(|| {
                (0.28, format!("it has {whys} \"Why\" parts, so it may hold {whys} facts"))
            }),
            self.seam(number).map(|reason| (0.26, reason)),
            stale.map(|(days, date)| {
                (0.1, format!("its evidence is from {date}, {} ago", count(days, "day")))
            }),
        ];
        let (weights, mut reasons): (Vec<f32>, Vec<String>) = signs.into_iter().flatten().unzip();
        // A wrong note costs more the more it is read.
        let reads = self.reads(number);
        let score =
            weights.first()? + 0.03 * (weights.len() - 1) as f32 + 0.005 * reads.min(10) as f32;
        reasons.extend((reads > 0).then(|| count(reads, "read")));
        Some(Case { kind: Kind::Rewrite, notes: vec![number], score, reasons })
    }

    /// A heading from which on the note shares almost no word with its start or its description.
    fn seam(&mut self, number: usize) -> Option<String> {
        const PART_BYTES_MIN: usize = 300;
        const HEADINGS_MAX: usize = 12;
        const SIMILARITY_MAX: f32 = 0.02;
        let note = self.profiles.all[number].note;
        let (body, start) = (note.body(), note.body_start());
        let opens_part = |part: &&str| {
            outline(part).first().is_some_and(|heading| heading.section.start == 0)
                || ["Also", "Separately", "Unrelated"].iter().any(|word| part.starts_with(word))
        };
        let openers = paragraphs(body)
            .into_iter()
            .filter(opens_part)
            .take(HEADINGS_MAX)
            .filter_map(|part| body.find(part));
        openers.filter(|at| *at >= PART_BYTES_MIN && body.len() - at >= PART_BYTES_MIN).find_map(|at| {
            let first = self.profiles.vector(&format!("{} {}", note.summary(), &body[..at]));
            let cosine = first.cosine(&self.profiles.vector(&body[at..]));
            let line = note.text().position(start + at).line;
            (cosine <= SIMILARITY_MAX).then(|| format!("from line {line} it is about something else: similarity {cosine:.2} to the rest"))
        })
    }
}

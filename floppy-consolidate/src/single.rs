//! Judges one note by itself.

use floppy_edit::paragraphs;
use floppy_model::{Markdown, Note, count, days_between};
use floppy_quota::{Band, Fill};

use crate::Kind;
use crate::judge::{Case, Judge};

impl Judge<'_> {
    /// A rewrite for a note that is out of date or holds several facts. Age ranks last, and never deletes.
    pub(crate) fn single(&mut self, number: usize) -> Option<Case> {
        let signs = self.signs(number);
        let (strongest, _) = signs.first()?;
        // A wrong note costs more the more it is read.
        let reads = self.reads(number);
        let score = strongest + 0.03 * (signs.len() - 1) as f32 + 0.005 * reads.min(10) as f32;
        let mut reasons: Vec<String> = signs.into_iter().map(|(_, reason)| reason).collect();
        if reads > 0 {
            reasons.push(count(reads, "read"));
        }
        Some(Case::new(Kind::Rewrite, vec![number], score, reasons))
    }

    /// Each reason to rewrite a note with its weight, the strongest first.
    fn signs(&mut self, number: usize) -> Vec<(f32, String)> {
        let note = self.note(number);
        let dates = note.as_of().zip(self.options.today);
        let mut signs = Vec::new();
        if self.options.drifted.contains(note.path()) {
            let since = dates.map(|(as_of, _)| format!(" since {as_of}")).unwrap_or_default();
            signs.push((0.5, format!("the code that it cites has changed{since}")));
        }
        if let Some(cap) = self.quota.note_chars_max() {
            let fill = Fill::new(note.size(), cap);
            if fill.band() != Band::Clear {
                signs.push((0.32, format!("its characters are at {fill}")));
            }
        }
        let is_why = |line: &&str| line.starts_with("**Why:") || line.starts_with("**Why**");
        let whys = note.body().lines().filter(is_why).count();
        if whys > 1 {
            signs.push((0.28, format!("it has {whys} \"Why\" parts, so it may hold {whys} facts")));
        }
        if let Some(reason) = self.seam(note) {
            signs.push((0.26, reason));
        }
        if let Some((as_of, today)) = dates {
            let days = usize::try_from(days_between(as_of, today)).unwrap_or(0);
            if days >= self.memory.config().note_stale_days() {
                signs.push((
                    0.1,
                    format!("its evidence is from {as_of}, {} ago", count(days, "day")),
                ));
            }
        }
        signs
    }

    /// A heading from which on the note shares almost no word with its start or its description.
    fn seam(&mut self, note: &Note) -> Option<String> {
        const PART_BYTES_MIN: usize = 300;
        const HEADINGS_MAX: usize = 12;
        const SIMILARITY_MAX: f32 = 0.02;
        if note.body().len() < 2 * PART_BYTES_MIN {
            return None;
        }
        let body = note.body();
        for part in
            paragraphs(body).into_iter().filter(|part| opens_a_topic(part)).take(HEADINGS_MAX)
        {
            let (before, after) = body.split_at(body.find(part)?);
            if before.len() < PART_BYTES_MIN || after.len() < PART_BYTES_MIN {
                continue;
            }
            let first = self.profiles.vector(&format!("{} {before}", note.summary()));
            let cosine = first.cosine(&self.profiles.vector(after));
            if cosine <= SIMILARITY_MAX {
                let line = note.text().position(note.body_start() + before.len()).line;
                let measure = format!("similarity {cosine:.2} to the rest");
                return Some(format!("from line {line} it is about something else: {measure}"));
            }
        }
        None
    }
}

/// Whether a paragraph starts with a heading, or with a word that changes the subject.
fn opens_a_topic(paragraph: &str) -> bool {
    if paragraph.starts_with('#') {
        let first_line = paragraph.lines().next().unwrap_or_default();
        return !Markdown::parse(first_line).outline().is_empty();
    }
    ["Also", "Separately", "Unrelated"].iter().any(|word| paragraph.starts_with(word))
}

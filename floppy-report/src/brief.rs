//! The start brief, and how it is cut to a budget.

use std::fmt;

use floppy_model::{count, outline};
use floppy_text::{mask_secrets, printable};
use serde::Serialize;

/// One part of the brief. Its text holds no secret and no control character.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Section {
    name: &'static str,
    title: String,
    text: String,
    #[serde(skip)]
    command: String,
    #[serde(skip)]
    is_standing: bool,
}

impl Section {
    /// A section with a fixed `name` for programs, and the `command` that prints it alone.
    pub fn new(name: &'static str, title: &str, text: &str, command: &str) -> Self {
        // Made safe here, so that the budget counts the bytes that are printed.
        let safe = |text: &str| {
            printable(&mask_secrets(text)).trim_end().trim_start_matches('\n').to_owned()
        };
        Self {
            name,
            title: safe(title),
            text: safe(text),
            command: safe(command),
            is_standing: false,
        }
    }

    /// The same, never cut or left out. It must come first in its brief.
    pub(crate) fn standing(self) -> Self {
        Self { is_standing: true, ..self }
    }

    fn header(&self) -> String {
        format!("=== {} ===\n", self.title)
    }

    fn printed_len(&self) -> usize {
        self.header().len() + self.text.len() + 2
    }

    fn left_out(&self, kept: usize) -> LeftOut {
        LeftOut {
            name: self.name,
            bytes: self.text.len() - kept,
            partly: kept > 0,
            command: self.command.clone(),
        }
    }

    /// The most of its text in `room` bytes: up to a heading, or else a line, or else a character.
    fn cut_at(&self, room: usize) -> usize {
        let room = self.text.floor_char_boundary(room);
        let heading = outline(&self.text)
            .iter()
            .map(|heading| heading.section.start)
            .rfind(|start| *start <= room);
        // A boundary is not worth most of the room.
        let boundaries = [heading, self.text[..room].rfind('\n')];
        let end = boundaries.into_iter().flatten().find(|end| *end > room / 2).unwrap_or(room);
        self.text[..end].trim_end().len()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct LeftOut {
    name: &'static str,
    bytes: usize,
    partly: bool,
    command: String,
}

/// Everything that a session starts from, the most urgent first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Brief {
    sections: Vec<Section>,
    left_out: Vec<LeftOut>,
    #[serde(skip)]
    footer: String,
}

impl Brief {
    /// A brief of the sections that are not empty.
    pub fn new(sections: impl IntoIterator<Item = Section>) -> Self {
        Self {
            sections: sections.into_iter().filter(|section| !section.text.is_empty()).collect(),
            ..Self::default()
        }
    }

    /// The same without the section `name`.
    pub fn without(mut self, name: &str) -> Self {
        self.sections.retain(|section| section.name != name);
        self
    }

    /// As much of it as prints in `budget` bytes, the list of what is left out included.
    ///
    /// The [pins](crate::pins) always stay, even if they alone are over the budget.
    pub fn within(&self, budget: usize) -> Self {
        /// Less than this of a section is not worth its title.
        const PART_MIN: usize = 80;
        const ALL_LEFT_OUT: &str = "All left out: run `floppy start`.\n";
        const REST_LEFT_OUT: &str = "The rest is left out: run `floppy start`.\n";
        let printed =
            |sections: &[Section]| sections.iter().map(Section::printed_len).sum::<usize>();
        if printed(&self.sections) <= budget {
            return self.clone();
        }
        let standing = self.sections.iter().take_while(|section| section.is_standing).count();
        for whole in (standing..self.sections.len()).rev() {
            let (kept, dropped) = self.sections.split_at(whole);
            let mut left_out: Vec<LeftOut> =
                dropped.iter().map(|section| section.left_out(0)).collect();
            // The footer is longest when the next section is cut and none of its bytes are kept.
            left_out[0].partly = true;
            let Some(room) = budget.checked_sub(printed(kept) + footer(&left_out).len()) else {
                continue;
            };
            let next = &dropped[0];
            let room = room.saturating_sub(next.header().len() + 2);
            let end = if room < PART_MIN { 0 } else { next.cut_at(room) };
            left_out[0] = next.left_out(end);
            let mut sections = kept.to_vec();
            if end > 0 {
                sections.push(Section { text: next.text[..end].to_owned(), ..next.clone() });
            }
            return Self { sections, footer: footer(&left_out), left_out };
        }
        let (kept, dropped) = self.sections.split_at(standing);
        // Where the pins have broken the budget, leaving the notice out would save nothing.
        let room = budget.checked_sub(printed(kept)).unwrap_or(usize::MAX);
        let footer = match (kept, dropped) {
            ([], _) => &ALL_LEFT_OUT[..room.min(ALL_LEFT_OUT.len())],
            (_, [_, ..]) if REST_LEFT_OUT.len() <= room => REST_LEFT_OUT,
            _ => "",
        };
        Self {
            sections: kept.to_vec(),
            left_out: dropped.iter().map(|section| section.left_out(0)).collect(),
            footer: footer.to_owned(),
        }
    }
}

fn footer(left_out: &[LeftOut]) -> String {
    let lines = left_out.iter().map(|LeftOut { name, bytes, partly, command }| {
        let part = if *partly { "the rest of " } else { "" };
        format!("- {part}{name}, {}: `{command}`\n", count(*bytes, "byte"))
    });
    format!("Left out to fit the budget:\n{}", lines.collect::<String>())
}

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for section in &self.sections {
            write!(f, "{}{}\n\n", section.header(), section.text)?;
        }
        f.write_str(&self.footer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn brief(status: &str) -> Brief {
        Brief::new([
            Section::new("git", "Git", "On main.", "git status"),
            Section::new("status", "Status", status, "floppy now"),
            Section::new("router", "Router", &"- [A](a.md)\n".repeat(30), "floppy show MEMORY.md"),
        ])
    }

    #[test]
    fn a_cut_falls_before_a_heading_and_is_accounted_for() {
        let status = format!("## Now\n{0}## Later\n{0}", "One line of work.\n".repeat(10));
        let text = brief(&status).within(400).to_string();
        assert!(text.contains("## Now") && !text.contains("## Later"));
        assert!(text.ends_with("Left out to fit the budget:\n- the rest of status, 189 bytes: `floppy now`\n- router, 359 bytes: `floppy show MEMORY.md`\n"), "{text}");
    }

    #[test]
    fn pins_outlast_every_budget() {
        let pins = Section::new("pins", "Pins", "- Never push to main.", "").standing();
        let pinned = Brief::new([pins.clone()].into_iter().chain(brief("Busy.").sections));
        for budget in 0..600 {
            let text = pinned.within(budget).to_string();
            assert!(text.starts_with("=== Pins ===\n- Never push to main.\n"), "{budget}");
            assert!(text.len() <= budget || budget < pins.printed_len(), "{budget}");
        }
    }

    proptest! {
        #![proptest_config(floppy_testing::seeded(300))]

        #[test]
        fn every_budget_holds_and_every_byte_is_counted(status in "[語a #\n]{0,400}", budget in 0_usize..1500) {
            let (whole, cut) = (brief(&status), brief(&status).within(budget));
            prop_assert!(cut.to_string().len() <= budget);
            let bytes = |brief: &Brief| brief.sections.iter().map(|section| section.text.len()).sum::<usize>();
            prop_assert_eq!(bytes(&cut) + cut.left_out.iter().map(|left| left.bytes).sum::<usize>(), bytes(&whole));
        }
    }
}

//! The sections of the brief that floppy writes itself.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use floppy_lint::{Findings, Printer, Severity};
use floppy_model::{Memory, Note, Place, Thousands, clip, count, one_line};
use floppy_quota::{Fill, Quota, Usage};
use floppy_text::mask_secrets;

use crate::Section;

/// Warnings that change what a session should believe or do. The rest are only counted.
const PRESSING: [&str; 8] = [
    "index-truncated",
    "status-quota",
    "corpus-quota",
    "half-quota",
    "pointer-quota",
    "pin-quota",
    "drifted-note",
    "stale-note",
];

/// The line of each pinned note. No budget cuts this section, so it has a size limit of its own.
pub fn pins<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Section {
    const BYTES_MAX: usize = 6000;
    const SUMMARY_CHARS: usize = 240;
    const COMMAND: &str = "floppy search --pinned -n 100";
    let notes: Vec<&Note> = notes.into_iter().collect();
    // Past the limit every line gets shorter, before any is left out.
    let line_bytes = (BYTES_MAX / notes.len().max(1)).max(100);
    let mut text = String::new();
    for (shown, note) in notes.iter().enumerate() {
        if text.len() >= BYTES_MAX {
            text += &format!("- {} more: `{COMMAND}`", notes.len() - shown);
            break;
        }
        let summary = one_line(&mask_secrets(note.summary()));
        let scope = match note.scope().name() {
            "project" => String::new(),
            name => format!(" ({name})"),
        };
        let line = format!("- {}{scope} — {}", note.slug(), clip(&summary, SUMMARY_CHARS));
        let chars = line[..line.floor_char_boundary(line_bytes - 4)].chars().count();
        text.extend([&clip(&line, chars), "\n"]);
    }
    Section::new("pins", "Pinned notes", &text, COMMAND).standing()
}

/// One line for each kind of error or pressing warning, then `notices`.
pub fn attention(findings: &Findings, notices: &[String]) -> Section {
    let mut lines = Vec::new();
    let mut others = 0;
    for kind in findings.kinds() {
        let first = &kind[0];
        if first.severity() == Severity::Warning && !PRESSING.contains(&first.rule()) {
            others += kind.len();
            continue;
        }
        let more = if kind.len() > 1 {
            format!(" (and {} more)", Thousands(kind.len() - 1))
        } else {
            String::new()
        };
        let help = first.help().map(|help| format!("; {help}")).unwrap_or_default();
        lines.push(format!(
            "- {} {}{more}{help}",
            first.severity().as_str(),
            clip(&Printer::new().line(first), 260)
        ));
    }
    if others > 0 {
        lines.push(format!("- {} in `floppy lint`", count(others, "minor warning")));
    }
    lines.extend(notices.iter().map(|notice| format!("- {notice}")));
    Section::new("attention", "Needs attention", &lines.join("\n"), "floppy lint")
}

/// The notes that no index lists yet, those with the latest evidence first.
pub fn unfiled(mut notes: Vec<&Note>) -> Section {
    const LISTED: usize = 20;
    const COMMAND: &str = "floppy index";
    notes.sort_by_key(|note| Reverse(note.as_of()));
    let mut lines: Vec<String> =
        notes.iter().take(LISTED).map(|note| format!("- {}", summary_line(note))).collect();
    if notes.len() > LISTED {
        lines.push(format!("- {} more: `{COMMAND}`", notes.len() - LISTED));
    }
    Section::new("unfiled", "Notes that no index lists yet", &lines.join("\n"), COMMAND)
}

fn summary_line(note: &Note) -> String {
    format!("{}: {}", note.slug(), clip(&one_line(&mask_secrets(note.summary())), 120))
}

/// Each half with its size, then the notes of the scopes that have no index.
pub fn halves(memory: &Memory, place: &Place) -> Section {
    const LISTED: usize = 12;
    let usage = Usage::of(memory);
    let quota = Quota::of(memory).unwrap_or_default();
    let size = |half: Option<&str>| {
        let chars = usage.chars(half);
        let used = quota
            .chars_max(half)
            .map_or(Thousands(chars).to_string(), |cap| Fill::new(chars, cap).to_string());
        format!(
            "- {}: {}, {used} characters",
            half.unwrap_or("in all"),
            count(usage.notes(half), "note")
        )
    };
    let mut lines: Vec<String> = usage.halves().map(Some).chain([None]).map(size).collect();

    let (here, elsewhere): (Vec<&Note>, Vec<&Note>) =
        memory.notes().partition(|note| note.scope().holds_at(place));
    let mut scopes: BTreeMap<&str, Vec<&Note>> = BTreeMap::new();
    for note in here.into_iter().filter(|note| !note.scope().is_corpus()) {
        scopes.entry(note.scope().name()).or_default().push(note);
    }
    for (scope, notes) in scopes {
        lines.push(format!("- {scope} scope, which has no index: {}", count(notes.len(), "note")));
        let named = notes.iter().take(LISTED);
        lines.extend(named.map(|note| format!("  - {}", summary_line(note))));
        if notes.len() > LISTED {
            lines.push(format!(
                "  - {} more: `floppy search --scope {scope}`",
                notes.len() - LISTED
            ));
        }
    }
    if !elsewhere.is_empty() {
        lines.push(format!(
            "- left out: {} for other machines or workplaces",
            count(elsewhere.len(), "note")
        ));
    }
    Section::new("halves", "Halves", &lines.join("\n"), "floppy quota")
}

#[cfg(test)]
mod tests {
    use floppy_model::{Layout, Memory};

    use crate::Brief;

    fn section(notes: usize, description: &str) -> String {
        let text = format!("---\ndescription: {description}\n---\n");
        let files = (0..notes).map(|number| (format!("n{number}.md"), text.clone()));
        let memory = Memory::from_texts(Layout::plain(), files).unwrap();
        Brief::new([super::pins(memory.notes())]).to_string()
    }

    #[test]
    fn many_long_pins_get_shorter_and_are_then_counted() {
        assert_eq!(section(0, ""), "");
        assert_eq!(section(1, "Ask first"), "=== Pinned notes ===\n- n0 — Ask first\n\n");
        let long = "語".repeat(300);
        let twenty = section(20, &long);
        assert!(twenty.len() < 6100 && twenty.matches("語…\n").count() == 20);
        let hundreds = section(300, &long);
        let listed = hundreds.matches("語…\n").count();
        assert!(hundreds.len() < 6300 && hundreds.contains(&format!("- {} more", 300 - listed)));
    }
}

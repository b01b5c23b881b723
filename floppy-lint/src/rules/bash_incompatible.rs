//! The `bash-incompatible` rule.

use std::ops::Range;

use floppy_model::{Memory, Note, ROUTER_FILE};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds what floppy reads and the bash floppy's lint rejects.
    ///
    /// # Why it matters
    /// While a team uses both, such a note blocks the commits of those on the bash one. Switch
    /// the rule on in `.floppy/lint.toml` for that time.
    ///
    /// # How to fix
    /// Save as UTF-8 with LF line ends. Write `name`, `type` and `evidence` bare and in lower
    /// case, the last two under `metadata`, and `as_of` as YYYY-MM-DD. Link by exact slug, and
    /// point at a note from its own folder's index or the router.
    BashIncompatible = "bash-incompatible", floppy: Off, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        let mut faults = spelling(note);
        faults.extend(inexact_links(context.memory(), note));
        let indexes: Vec<_> =
            context.tree().listing(note.path()).map(|index| index.path()).collect();
        if !indexes.is_empty()
            && !indexes
                .iter()
                .any(|index| index.dir() == note.path().dir() || index.as_str() == ROUTER_FILE)
        {
            faults.push((
                0..0,
                "a pointer from another folder's index",
                "point at it from its own folder's index",
            ));
        }
        for (span, what, help) in faults {
            report.at(note, span, format!("the bash floppy rejects {what}")).help(help);
        }
    }
}

type Fault = (Range<usize>, &'static str, &'static str);

fn spelling(note: &Note) -> Vec<Fault> {
    let mut faults = Vec::new();
    if !note.text().is_plain_utf8() || note.text().newline() != "\n" {
        faults.push((
            0..0,
            "CRLF line ends and byte order marks",
            "save it as UTF-8 with LF line ends",
        ));
    }
    let canonical = [
        ("name", Some(note.slug().to_owned())),
        ("type", note.note_type().map(|value| value.to_string())),
        ("evidence", note.evidence().map(|value| value.to_string())),
        ("as_of", note.as_of().map(|value| value.to_string())),
    ];
    for (key, value) in canonical {
        let (Some(field), Some(value)) = (note.field(key), value) else { continue };
        let written = note.as_str()[field.span().start..field.entry_span().end].trim();
        if matches!(key, "type" | "evidence") && !field.is_nested() {
            faults.push((field.span(), "this field at the top level", "move it under `metadata:`"));
        } else if written != value
            && !(key == "as_of" && written.trim_matches(['"', '\'']) == value)
        {
            faults.push((
                field.span(),
                "this spelling",
                "write the value alone, bare and in its usual form",
            ));
        }
    }
    faults
}

/// It takes any `[[word]]` for a link, in code too, and knows only exact slugs.
fn inexact_links(memory: &Memory, note: &Note) -> Vec<Fault> {
    let text = note.as_str();
    let inexact = text.match_indices("[[").filter_map(|(at, _)| {
        let rest = &text[at + 2..];
        let word = &rest[..rest.find(|c: char| c.is_whitespace() || "[]".contains(c))?];
        let is_link = !word.is_empty() && rest[word.len()..].starts_with("]]");
        let is_exact = memory.find(word).is_some_and(|found| found.slug() == word);
        (is_link && !is_exact).then_some((
            at..at + word.len() + 4,
            "double brackets around anything but a slug",
            "write the exact slug, or put a space inside the brackets",
        ))
    });
    inexact.collect()
}

#[cfg(test)]
mod tests {
    use super::BashIncompatible;
    use crate::testing::assert_marked;

    #[test]
    fn finds_each_leniency() {
        assert_marked(
            BashIncompatible,
            "
=== a.md
---
name: 'a'
      ^^^ warning: the bash floppy rejects this spelling
type: user
      ^^^^ warning: the bash floppy rejects this field at the top level
---
`[[bin]]` [[b]] [[ -f x ]]
 ^^^^^^^ warning: the bash floppy rejects double brackets around anything but a slug
=== b.md +
",
        );
    }
}

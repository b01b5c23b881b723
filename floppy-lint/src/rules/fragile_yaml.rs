//! The `fragile-yaml` rule.

use floppy_model::{Hazard, Splice};

use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds frontmatter that a strict YAML parser would reject or cut.
    ///
    /// # Why it matters
    /// floppy reads the whole line, but other tools do not: an unquoted `: ` makes them drop
    /// the frontmatter, and at ` #` they silently lose the rest of the text, for good if they
    /// save the note again.
    ///
    /// # How to fix
    /// Put the value in double quotes.
    ///
    /// `--fix` quotes the value.
    FragileYaml = "fragile-yaml", floppy: Warning, plain: Warning, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    for note in context.memory().notes() {
        let Some(frontmatter) = note.frontmatter() else { continue };
        for fragility in frontmatter.fragilities(note.as_str()) {
            let finding = report.at(note, fragility.span, fragility.hazard.to_string());
            match fragility.hazard {
                Hazard::Escape => finding.help("double each backslash"),
                Hazard::NoSpace => finding.help("add the space"),
                Hazard::NotFirst => finding.help("delete the blank lines above"),
                Hazard::Expensive => finding.help("write the values out flat"),
                Hazard::Rejected(_) => {
                    finding.help("write each field once, as `key: value`, indented with spaces, and quote a glob")
                }
                _ => finding.run_next("lint --fix", ", which puts the value in double quotes"),
            };
        }
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    for note in context.memory().notes() {
        let Some(frontmatter) = note.frontmatter() else { continue };
        for fragility in frontmatter.fragilities(note.as_str()) {
            let quoted = fragility.field.and_then(|field| Some(field.replaced_by(field.text()?)));
            // A link in the value was meant as one, so its brackets are not escaped.
            let quoted = quoted.map(|splice| Splice {
                text: splice.text.replace("[\\x5B", "[[").replace("]\\x28", "]("),
                ..splice
            });
            let raised = (fragility.hazard == Hazard::NotFirst)
                .then(|| Splice::new(0..frontmatter.span().start, ""));
            if let Some(splice) = quoted.or(raised) {
                fixes.edit([(&**note, splice)]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FragileYaml;
    use crate::testing::assert_marked;

    #[test]
    fn tells_a_rejection_from_a_cut() {
        assert_marked(
            FragileYaml,
            "
=== a.md
---
name: Rule: x
      ^^^^^^^ warning: a strict YAML parser rejects the unquoted `: `
description: See #1
             ^^^^^^ warning: a strict YAML parser silently cuts the text at `#`
type: user # fine
---
",
        );
    }
}

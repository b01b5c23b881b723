//! The `missing-heading` rule.

use floppy_model::{Anchors, Document, Link, LinkKind, Memory, Role};
use foldhash::HashMap;

use super::phrases::{guess, quoted};
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds links to a heading or a block that their file does not have.
    ///
    /// # Why it matters
    /// The reader lands at the top of the file, and an embed shows nothing. A link may name a
    /// heading by its words, as in `[[deploy#Roll back]]`, or by GitHub's anchor, as in
    /// `deploy.md#roll-back`. It may also name a `^block` id or an HTML `id`. Only files in the
    /// memory are looked at.
    ///
    /// In a floppy memory a note with no heading at all is one fact, which is read whole. A link to
    /// one of its parts, as in `[[deploy#why]]`, is left alone.
    ///
    /// # How to fix
    /// Name the heading as it reads now, or remove the `#` and what follows it.
    MissingHeading = "missing-heading", floppy: Warning, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    let mut anchors_of = HashMap::default();
    for file in memory.files() {
        let Some(document) = file.document() else { continue };
        if !matches!(file.role(), Role::Note | Role::Index) {
            continue;
        }
        for link in document.links().iter().chain(document.anchor_links()) {
            let Some(fragment) = link.fragment() else { continue };
            let Some(target) = target_of(memory, document, link) else { continue };
            let anchors = anchors_of.entry(target.path()).or_insert_with(|| Anchors::of(target));
            let names_block = fragment.starts_with('^');
            let is_read_whole = !memory.layout().is_plain() && target.outline().is_empty();
            if anchors.contains(fragment) || is_read_whole && !names_block {
                continue;
            }
            if !target.unparsed().is_empty() {
                report.unchecked(format!(
                    "a link into `{}`, which is too dense to parse",
                    target.path()
                ));
                continue;
            }
            let noun = if names_block { "block" } else { "heading" };
            let message = format!("`{}` has no {noun} {}", target.path(), quoted(fragment));
            let help = help(memory, report, document, target, fragment);
            report.at(document, link.fragment_span().unwrap_or(link.span()), message).help(help);
        }
    }
}

/// The markdown file that a link leads into. One that leads nowhere is another rule's to report.
fn target_of<'a>(memory: &'a Memory, document: &'a Document, link: &Link) -> Option<&'a Document> {
    if link.target().is_empty() {
        return Some(document);
    }
    let from = document.path();
    if link.kind() == LinkKind::Markdown && link.names_markdown() {
        return memory.document(memory.resolver().named_path(from.dir(), link)?.as_str());
    }
    memory.linked_file(from, link)?.document().filter(|target| target.path().is_markdown())
}

fn help(
    memory: &Memory,
    report: &Report,
    from: &Document,
    to: &Document,
    fragment: &str,
) -> String {
    // The findings in shared files are shown to others, so they quote no private heading.
    let is_private = |document: &Document| memory.layout().scope(document.path()).is_private();
    let titles = to.outline().iter().map(|heading| heading.title.as_str());
    if (is_private(from) || !is_private(to))
        && let Some(title) = guess(report, fragment, titles)
    {
        return format!("did you mean the heading {}?", quoted(title));
    }
    "correct the name after the `#`, or remove it".to_owned()
}

#[cfg(test)]
mod tests {
    use floppy_testing::plain;

    use super::MissingHeading;
    use crate::Surroundings;
    use crate::testing::{assert_marked, check, check_in};

    #[test]
    fn a_floppy_note_with_no_heading_is_read_whole() {
        let fixture = "=== a.md\n**Why:** it leaks.\n=== b.md\n[[a#why]]\n[[a#^gone]]\n";
        assert_eq!(
            check(MissingHeading, fixture),
            ["warning b.md:2 «^gone»: `a.md` has no block `^gone`"]
        );
        assert_eq!(check_in(MissingHeading, &plain(fixture), Surroundings::new()).len(), 2);
    }

    #[test]
    fn a_heading_or_a_block_must_be_in_its_file() {
        assert_marked(
            MissingHeading,
            "
=== a.md
# Later name
Fact. ^fact
=== b.md
# Own
[[a#later name]] [x](a.md#later-name) ![[a#^fact]] [x](#own) [[gone#x]] [[spec.pdf#page=3]]
[[a#Former name]]
    ^^^^^^^^^^^ warning: `a.md` has no heading `Former name`
[x](/a.md#former-name)
          ^^^^^^^^^^^ warning: `a.md` has no heading `former-name`
![[a#^gone]]
     ^^^^^ warning: `a.md` has no block `^gone`
[[#Other]]
   ^^^^^ warning: `b.md` has no heading `Other`
=== spec.pdf
",
        );
    }
}

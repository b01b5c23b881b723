//! The `unparsed-markdown` rule.

use floppy_model::File;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds markdown that is too dense to parse.
    ///
    /// # Why it matters
    /// To bound its memory, floppy leaves out a paragraph, table, quotation or list item with more
    /// than 250,000 elements, and the rest of a file after 4,000,000. Markdown links there are
    /// not checked, and `mv` and `rm` do not repair them. Wikilinks still count, even in code.
    ///
    /// # How to fix
    /// Divide the block with blank lines, or split the file. Put data in a code fence, which
    /// counts as one element.
    UnparsedMarkdown = "unparsed-markdown", floppy: Warning, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    for document in context.memory().files().iter().filter_map(File::document) {
        for part in document.unparsed() {
            let last_line = document.text().position(part.end).line;
            let message = format!(
                "from here to line {last_line} the markdown is too dense to parse, \
                 so its links and headings are not checked"
            );
            report
                .at(document, part.start..part.start, message)
                .help("divide it with blank lines, put data in a code fence, or split the file");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::UnparsedMarkdown;
    use crate::testing::check;

    #[test]
    fn a_small_file_can_be_too_dense() {
        // The parser fills up each row to the header's 600 cells.
        let table = format!("{}\n{}\n{}", "|a".repeat(600), "|-".repeat(600), "b\n".repeat(600));
        let found = check(UnparsedMarkdown, &format!("=== a.md\n{table}=== b.md\nFine.\n"));
        assert_eq!(found.len(), 1);
        assert!(found[0].starts_with("warning a.md:1 «»: from here to line 602 the markdown"));
    }
}

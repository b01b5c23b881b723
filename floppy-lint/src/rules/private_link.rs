//! The `private-link` rule.

use floppy_model::{File, Link, LinkKind, Memory};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds links from shared files into a scope that other people do not have.
    ///
    /// # Why it matters
    /// The private and common scopes are not in the repository, so the link is dead in every
    /// other clone, and it gives away a private note's name. A path is an error. A wikilink to
    /// a private note is a warning.
    ///
    /// # How to fix
    /// Remove the link, or move the note into the project scope.
    PrivateLink = "private-link", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    let has_private_files = memory.files().iter().any(|file| match file.note() {
        Some(note) => note.scope().is_private(),
        None => memory.layout().scope(file.path()).is_private(),
    });
    for document in context.focused_files().into_iter().filter_map(File::document) {
        let from = memory.layout().scope(document.path());
        if from.is_private() {
            continue;
        }
        for link in document.links() {
            let is_path = link.kind() == LinkKind::Markdown;
            let target = match link.kind() {
                LinkKind::Markdown if from.is_corpus() && !may_leave_corpus(memory, link) => None,
                LinkKind::Markdown => memory.resolver().named_path(document.path().dir(), link),
                LinkKind::Wiki if has_private_files => {
                    memory.linked_file(document.path(), link).map(|file| file.path().clone())
                }
                _ => None,
            };
            let Some(target) = target else { continue };
            let to = memory.layout().scope(&target);
            if to.is_private() || is_path && from.is_corpus() && !to.is_corpus() {
                let message = format!("this shared file links into the {} scope", to.name());
                report
                    .at(document, link.span(), message)
                    .help("remove the link, or move that note into the project scope")
                    .mild_if(!is_path);
            }
        }
    }
}

/// A path from the corpus to another scope has to name that scope's folder.
fn may_leave_corpus(memory: &Memory, link: &Link) -> bool {
    let private = memory.config().private_dir();
    link.target().split('/').any(|part| part == private || part == "common")
}

#[cfg(test)]
mod tests {
    use super::PrivateLink;
    use crate::testing::assert_marked;

    #[test]
    fn a_path_is_an_error_and_a_wikilink_a_warning() {
        assert_marked(
            PrivateLink,
            "
=== h/a.md
[[p]] [[c]]
^^^^^ warning: this shared file links into the private scope
[x](../common/shared/c.md)
^^^^^^^^^^^^^^^^^^^^^^^^^^ error: this shared file links into the common scope
=== private/p.md
[x](p.md)
=== common/shared/c.md
",
        );
    }

    #[test]
    fn a_root_or_an_attachment_hides_nothing() {
        assert_marked(
            PrivateLink,
            "
=== a.md
[p](/.agent-memory/private/p.md)
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: this shared file links into the private scope
![[key.png]]
^^^^^^^^^^^^ warning: this shared file links into the private scope
=== private/key.png
",
        );
    }
}

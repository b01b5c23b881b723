//! The `private-link` rule.

use floppy_model::LinkKind;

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
    let has_private_notes = memory.notes().any(|note| note.scope().is_private());
    for document in memory.documents() {
        let from = memory.layout().scope(document.path());
        for link in document.links().iter().filter(|_| !from.is_private()) {
            let is_path = link.kind() == LinkKind::Markdown;
            let to = match link.kind() {
                LinkKind::Markdown => {
                    link.path_from(document.path()).map(|path| memory.layout().scope(&path))
                }
                LinkKind::Wiki if has_private_notes => {
                    memory.linked_note(document.path(), link).map(|note| note.scope().clone())
                }
                _ => None,
            };
            if let Some(to) =
                to.filter(|to| to.is_private() || is_path && from.is_corpus() && !to.is_corpus())
            {
                report
                    .at(
                        document,
                        link.span(),
                        format!("this shared file links into the {} scope", to.name()),
                    )
                    .help("remove the link, or move that note into the project scope")
                    .mild_if(!is_path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PrivateLink;
    use crate::testing::check;

    #[test]
    fn a_path_is_an_error_and_a_wikilink_a_warning() {
        assert_eq!(
            check(
                PrivateLink,
                "=== h/a.md\n[[p]] [[c]]\n[x](../common/shared/c.md)\n=== private/p.md\n[x](p.md)\n=== common/shared/c.md\n"
            ),
            [
                "error h/a.md:2: this shared file links into the common scope",
                "warning h/a.md:1: this shared file links into the private scope"
            ]
        );
    }
}

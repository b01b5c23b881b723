//! The `broken-link` rule.

use floppy_model::{Link, LinkKind, Role, Splice};

use super::phrases::{guess, quoted, report_unfollowed};
use super::retarget::retarget;
use crate::rule::rule;
use crate::{Context, Fixes, Report};

rule! {
    /// Finds wikilinks and markdown links to notes that do not exist.
    ///
    /// # Why it matters
    /// The reader is promised context and gets none. A wikilink resolves by name, file stem or
    /// path, and then ignoring letter case and `_` against `-`. Links in code do not count. In
    /// a floppy memory a slug has no spaces, so `[[two words]]` is left alone, and a dead link
    /// in an index or to a project file is a warning.
    ///
    /// # How to fix
    /// Correct the name, or make the link plain text.
    ///
    /// `--fix` repairs a link with one clear target: the note that replaced it, or the only note with
    /// that file name. `--unsafe-fixes` makes the other dead wikilinks plain text.
    BrokenLink = "broken-link", floppy: Error, plain: Warning, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    let is_plain = memory.layout().is_plain();
    let mut unfollowed = 0;
    for file in memory.files().iter().filter(|file| matches!(file.role(), Role::Note | Role::Index))
    {
        let Some(document) = file.document() else { continue };
        let is_index = context.tree().index(file.path().as_str()).is_some();
        for link in
            document.links().iter().filter(|link| memory.linked_file(file.path(), link).is_none())
        {
            let target = quoted(link.target());
            let path = link.path_from(file.path());
            let climbs = link.target().starts_with("../");
            match link.kind() {
                LinkKind::Wiki if climbs && path.is_none() => unfollowed += 1,
                LinkKind::Wiki if is_plain || !link.target().contains(char::is_whitespace) => {
                    let help = match guess(
                        report,
                        link.target(),
                        memory.notes().map(|note| note.slug()),
                    ) {
                        Some(slug) => format!("did you mean `[[{slug}]]`?"),
                        None => "correct the name, or remove the brackets".to_owned(),
                    };
                    report
                        .at(document, link.span(), format!("no note is named {target}"))
                        .help(help)
                        .mild_if(is_index);
                }
                // An index's markdown links are `dangling-pointer`'s to report.
                LinkKind::Markdown if link.names_markdown() && !is_index => {
                    let is_corpus = |path| memory.layout().scope(path).is_corpus();
                    let crosses_scopes = is_corpus(file.path())
                        && path.as_ref().is_some_and(|path| !is_corpus(path));
                    match context.is_in_project(file.path(), link) {
                        None if path.is_none() => unfollowed += 1,
                        Some(true) => {}
                        _ if crosses_scopes => {}
                        _ => {
                            report
                                .at(
                                    document,
                                    link.target_span(),
                                    format!("there is no file {target}"),
                                )
                                .help("correct the path, or make the link plain text")
                                .mild_if(path.is_none());
                        }
                    }
                }
                _ => {}
            }
        }
    }
    report_unfollowed(report, unfollowed, "link");
}

fn fix(context: &Context, fixes: &mut Fixes) {
    let memory = context.memory();
    for document in memory.documents() {
        let (path, is_index) =
            (document.path(), context.tree().index(document.path().as_str()).is_some());
        let is_own =
            |link: &&Link| link.kind() != LinkKind::Markdown || link.names_markdown() && !is_index;
        for link in document
            .links()
            .iter()
            .filter(is_own)
            .filter(|link| memory.linked_file(path, link).is_none())
        {
            let is_dead_slug = link.kind() == LinkKind::Wiki
                && link.path_from(path).is_some()
                && (memory.layout().is_plain() || !link.target().contains(char::is_whitespace));
            match retarget(context, document, link) {
                Some(splice) => fixes.edit([(document, splice)]),
                None if is_dead_slug && fixes.allows_unsafe() => fixes
                    .edit([(document, Splice::new(link.span(), link.label(document.as_str())))]),
                None => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::plain;

    use super::BrokenLink;
    use crate::Surroundings;
    use crate::testing::{check, check_in};

    const FIXTURE: &str =
        "=== a.md\n[[B_c]] [[gone]] `[[code]]`\n[x](gone.md) [[two words]]\n=== b-c.md\n";

    #[test]
    fn points_at_each_missing_target() {
        assert_eq!(
            check(BrokenLink, FIXTURE),
            ["error a.md:1: no note is named `gone`", "error a.md:2: there is no file `gone.md`"]
        );
    }

    #[test]
    fn a_plain_folder_links_by_title_too() {
        assert_eq!(
            check_in(BrokenLink, &plain(FIXTURE), Surroundings::new())[2],
            "warning a.md:2: no note is named `two words`"
        );
    }
}

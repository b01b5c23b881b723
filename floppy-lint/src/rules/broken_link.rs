//! The `broken-link` rule.

use floppy_model::{Document, Link, LinkKind, Memory, RelPath, Role, Splice};

use super::paths::{Destination, destination, is_uncertain};
use super::phrases::{guess, quoted, report_unfollowed};
use super::retarget::retarget;
use crate::rule::rule;
use crate::{Code, Context, Fixes, Report};

rule! {
    /// Finds wikilinks and markdown links to notes that do not exist.
    ///
    /// # Why it matters
    /// The reader is promised context and gets none. A wikilink resolves by a name, a file name, a
    /// path or the end of one, ignoring letter case and `_` against `-`. A markdown link is a path.
    /// Links in code do not count. In a floppy memory a slug has no spaces, so `[[two words]]` is
    /// left alone.
    ///
    /// A dead link is only a warning if it is in an index, in frontmatter or in HTML, if it starts
    /// with `/`, or if it names a project file. So is one in a common-private note, whose target may
    /// be in another project.
    ///
    /// # How to fix
    /// Correct the name, or make the link plain text.
    ///
    /// `--fix` repairs a link with one clear target: the note that replaced it, or the only note with
    /// that file name. `--unsafe-fixes` makes the other dead wikilinks to notes plain text. It leaves
    /// a link to an attachment or a project file, which may be there without floppy reading it.
    BrokenLink = "broken-link", floppy: Error, plain: Warning, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    let mut unfollowed = 0;
    for file in context.focused_files() {
        let Some(document) = file.document() else { continue };
        if document.links().is_empty() || !matches!(file.role(), Role::Note | Role::Index) {
            continue;
        }
        // Only in a plain folder can a file that is not named as an index be one.
        let may_be_index = file.role() == Role::Index || memory.layout().is_plain();
        let is_index = may_be_index && context.focused_tree().index(file.path().as_str()).is_some();
        for link in document.links() {
            if link.kind() == LinkKind::Markdown {
                if is_own_path(link, is_index) {
                    match destination(context, file.path(), link) {
                        Destination::Found => {}
                        Destination::Unknown => unfollowed += 1,
                        missing => report_path(context, report, document, link, &missing),
                    }
                }
            } else if memory.linked_file(file.path(), link).is_none() && is_wikilink(document, link)
            {
                if link.target().starts_with("../") && link.path_from(file.path()).is_none() {
                    unfollowed += 1;
                } else if may_be_a_name(memory, link) {
                    report_name(memory, report, document, link, is_index);
                }
            }
        }
    }
    report_unfollowed(report, unfollowed, "link");
}

/// Whether a markdown link is this rule's to check. An index's pointers are `dangling-pointer`'s.
fn is_own_path(link: &Link, is_in_index: bool) -> bool {
    link.names_markdown() && (!is_in_index || link.is_in_frontmatter())
}

fn report_path(
    context: &Context,
    report: &mut Report,
    document: &Document,
    link: &Link,
    missing: &Destination,
) {
    let memory = context.memory();
    let from = document.path();
    if let Destination::MissingInside(path) = missing {
        // A link into another scope is `private-link`'s to report.
        let is_corpus = |path| memory.layout().scope(path).is_corpus();
        if is_corpus(from) && !is_corpus(path) || context.is_in_project(from, link) == Some(true) {
            return;
        }
    }
    let help = match memory.linked_file(from, link) {
        Some(file) => format!(
            "write `{}`, since few tools but Obsidian look for a file by its name",
            file.path().relative_to(from.dir())
        ),
        None => "correct the path, or make the link plain text".to_owned(),
    };
    report
        .at(document, link.target_span(), format!("there is no file {}", quoted(link.target())))
        .help(help)
        .mild_if(
            *missing == Destination::MissingOutside
                || is_uncertain(link)
                || is_in_all_projects(memory, document),
        );
}

fn report_name(
    memory: &Memory,
    report: &mut Report,
    document: &Document,
    link: &Link,
    is_index: bool,
) {
    let noun = if names_attachment(link) { "file" } else { "note" };
    let help = match guess(report, link.target(), memory.notes().map(|note| note.slug())) {
        Some(slug) => format!("did you mean `[[{slug}]]`?"),
        None => "correct the name, or remove the brackets".to_owned(),
    };
    report
        .at(document, link.span(), format!("no {noun} is named {}", quoted(link.target())))
        .help(help)
        .mild_if(
            is_index || link.kind() == LinkKind::Relation || is_in_all_projects(memory, document),
        );
}

fn is_in_all_projects(memory: &Memory, document: &Document) -> bool {
    memory.layout().scope(document.path()).is_common_private()
}

/// Whether a link has double brackets and promises a file.
///
/// A bare name in frontmatter may be any word, and what a note `supersedes` is meant to be gone.
fn is_wikilink(document: &Document, link: &Link) -> bool {
    if link.kind() == LinkKind::Wiki {
        return true;
    }
    let supersedes = document.frontmatter().and_then(|fields| fields.get("supersedes"));
    document.as_str()[link.span()].contains("[[")
        && !supersedes.is_some_and(|field| field.span().contains(&link.span().start))
}

fn may_be_a_name(memory: &Memory, link: &Link) -> bool {
    memory.layout().is_plain() || !link.target().contains(char::is_whitespace)
}

/// Whether the target ends as `plan.png` does. The end of `node-v1.2` is no extension.
fn names_attachment(link: &Link) -> bool {
    let Some((_, ending)) = link.target().rsplit_once('.') else { return false };
    !link.names_markdown()
        && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && ending.bytes().any(|byte| byte.is_ascii_alphabetic())
}

fn fix(context: &Context, fixes: &mut Fixes) {
    let memory = context.memory();
    for document in memory.documents().filter(|it| !is_in_all_projects(memory, it)) {
        let path = document.path();
        let is_index = context.tree().index(path.as_str()).is_some();
        for link in document.links() {
            let is_dead = match link.kind() {
                LinkKind::Markdown if !is_own_path(link, is_index) => false,
                LinkKind::Markdown => destination(context, path, link) != Destination::Found,
                _ => memory.linked_file(path, link).is_none(),
            };
            if !is_dead {
                continue;
            }
            if let Some(splice) = retarget(context, document, link) {
                fixes.edit([(document, splice)]);
            } else if fixes.allows_unsafe() && is_surely_dead(context, path, link) {
                fixes.edit([(document, Splice::new(link.span(), plain_text(document, link)))]);
            }
        }
    }
}

/// Whether a link that the memory has no file for is a wikilink that works nowhere else either.
fn is_surely_dead(context: &Context, from: &RelPath, link: &Link) -> bool {
    if link.kind() != LinkKind::Wiki
        || link.path_from(from).is_none()
        || !may_be_a_name(context.memory(), link)
        || names_attachment(link)
    {
        return false;
    }
    // An editor that is opened on the whole project finds its files too.
    let file_name = format!("{}.md", link.target().trim_end_matches(".md"));
    !RelPath::new(&file_name).is_ok_and(|path| matches!(context.code(&path), Code::Content(_)))
}

/// The words of a wikilink: its alias, or else its target and its heading.
fn plain_text<'a>(document: &'a Document, link: &Link) -> &'a str {
    let text = document.as_str();
    match link.fragment_span() {
        Some(fragment) if !text[link.span()].contains('|') => {
            &text[link.target_span().start..fragment.end]
        }
        _ => link.label(text),
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::{memory, plain};

    use super::BrokenLink;
    use crate::testing::{assert_marked, check_in};
    use crate::{Code, Surroundings};

    const FIXTURE: &str =
        "=== a.md\n[[B_c]] [[gone]] `[[code]]`\n[x](gone.md) [[two words]]\n=== b-c.md\n";

    #[test]
    fn points_at_each_missing_target() {
        assert_marked(
            BrokenLink,
            "
=== a.md
[[B_c]] [[gone]] `[[code]]`
        ^^^^^^^^ error: no note is named `gone`
[x](gone.md) [[two words]]
    ^^^^^^^ error: there is no file `gone.md`
=== b-c.md
",
        );
    }

    #[test]
    fn a_plain_folder_links_by_title_too() {
        assert_eq!(
            check_in(BrokenLink, &plain(FIXTURE), Surroundings::new())[2],
            "warning a.md:2 «[[two words]]»: no note is named `two words`"
        );
    }

    #[test]
    fn attachments_tails_and_roots_are_found() {
        let folder = plain(
            "=== a.md\n![[plan.png]] [[db/pool]] [p](/work/db/pool.md)\n![[gone.png]]\n[g](/work/gone.md) [h](/home/me/x.md)\n[p](pool.md)\n=== files/plan.png\n=== work/db/pool.md\n",
        );
        assert_eq!(
            check_in(BrokenLink, &folder, Surroundings::new()),
            [
                "warning a.md:2 «![[gone.png]]»: no file is named `gone.png`",
                "warning a.md:3 «/work/gone.md»: there is no file `/work/gone.md`",
                "warning a.md:4 «pool.md»: there is no file `pool.md`",
                "unchecked 1 link to files outside the folder"
            ]
        );
    }

    #[test]
    fn a_slash_may_lead_into_the_project() {
        let fixture = "=== a.md\n[a](/.agent-memory/a.md) [d](/docs/d.md) [h](/home/me/x.md)\n[g](/.agent-memory/gone.md)\n[g](/docs/gone.md)\n";
        let project = Surroundings::new().with_code(|path| match path.as_str() {
            "docs/d.md" => Code::Content(Vec::new()),
            "docs" => Code::Unknown,
            _ => Code::Gone,
        });
        assert_eq!(
            check_in(BrokenLink, &memory(fixture), project),
            [
                "warning a.md:2 «/.agent-memory/gone.md»: there is no file `/.agent-memory/gone.md`",
                "warning a.md:3 «/docs/gone.md»: there is no file `/docs/gone.md`",
                "unchecked 1 link to files outside the folder"
            ]
        );
    }

    #[test]
    fn a_dead_wikilink_in_frontmatter_is_a_warning() {
        assert_marked(
            BrokenLink,
            "
=== a.md
---
up: \"[[gone]]\"
     ^^^^^^^^ warning: no note is named `gone`
supersedes: \"[[old]]\"
related: caching
---
",
        );
    }
}

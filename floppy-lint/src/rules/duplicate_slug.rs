//! The `duplicate-slug` rule.

use floppy_model::{RelPath, without_case};
use floppy_text::shell_word;
use foldhash::HashMap;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds two notes with one slug, in any scope.
    ///
    /// # Why it matters
    /// A wikilink or a line of the heat log could mean either. Slugs that differ only in letter case
    /// or Unicode form are a warning. So is a project's slug that one of your common-private notes
    /// has too, since the project cannot know of those.
    ///
    /// # How to fix
    /// Rename one of them, or merge the two.
    DuplicateSlug = "duplicate-slug", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let is_personal = |path| context.memory().layout().scope(path).is_common_private();
    let mut alike: HashMap<_, &RelPath> = HashMap::default();
    // Few slugs have a second spelling, so only those are looked up exactly.
    let mut other_spellings: HashMap<&str, &RelPath> = HashMap::default();
    for note in context.memory().notes() {
        let path = note.path();
        let mut first = *alike.entry(without_case(note.slug())).or_insert(path);
        if first.stem() != note.slug() {
            let same = *other_spellings.entry(note.slug()).or_insert(path);
            if same != path {
                first = same;
            }
        }
        let is_exact = first.stem() == note.slug();
        // Two spellings in one folder are `name-collision`'s to report.
        if first == path || !is_exact && first.dir() == path.dir() {
            continue;
        }
        let spelling = if is_exact { "" } else { " in another spelling" };
        report
            .in_file(path, format!("`{first}` has the same slug{spelling}"))
            .help(format!(
                "rename one with `floppy mv {} NEW-SLUG`, or merge the two",
                shell_word(if is_personal(first) { first } else { path }.as_str())
            ))
            .mild_if(!is_exact || is_personal(first) != is_personal(path));
    }
}

#[cfg(test)]
mod tests {
    use super::DuplicateSlug;
    use crate::testing::check;

    #[test]
    fn looks_across_scopes() {
        assert_eq!(
            check(DuplicateSlug, "=== a.md\n=== b.md\n=== private/a.md\n"),
            ["error private/a.md: `a.md` has the same slug"]
        );
    }

    #[test]
    fn another_spelling_in_another_folder_is_a_warning() {
        assert_eq!(
            check(DuplicateSlug, "=== A.md\n=== a.md\n=== h/a.md\n=== B.md\n=== h/b.md\n"),
            [
                "error h/a.md: `a.md` has the same slug",
                "warning h/b.md: `B.md` has the same slug in another spelling"
            ]
        );
    }
}

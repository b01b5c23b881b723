//! The `renamed-citation` rule.

use floppy_model::{Citation, Drift, Frontmatter, RelPath};

use super::citations::{Citations, Item};
use crate::rule::rule;
use crate::{Code, Context, Fixes, Report};

rule! {
    /// Finds citations of code that is unchanged, in a file that has been renamed.
    ///
    /// # Why it matters
    /// The note still holds, but the hooks look for its old path, so an agent that opens the file
    /// is not shown it.
    ///
    /// # How to fix
    /// Cite the new path.
    ///
    /// `--fix` does so. It leaves `as_of` as it is, since nobody has checked the fact again.
    RenamedCitation = "renamed-citation", floppy: Warning, plain: Off, fixed by fix
}

fn check(context: &Context, report: &mut Report) {
    for (item, now) in renamed(context) {
        let message = format!("`{}` is now `{}`", item.value.path(), now.path());
        report.at(item.note, item.span, message).run_next("lint --fix", ", which follows it");
    }
}

fn fix(context: &Context, fixes: &mut Fixes) {
    let mut renamed = renamed(context);
    renamed.sort_by_key(|(item, _)| item.note.path());
    for of_note in renamed.chunk_by(|(a, _), (b, _)| a.note.path() == b.note.path()) {
        let note = of_note[0].0.note;
        let mut cites = Vec::new();
        for text in note.values("cites") {
            let moved = of_note.iter().find(|(item, _)| text.parse().as_ref() == Ok(&item.value));
            cites.push(moved.map_or_else(|| text.to_owned(), |(_, now)| now.to_string()));
        }
        fixes.rewrite(note, Frontmatter::set_list(note.as_str(), "cites", &cites));
    }
}

/// Each such citation, with the one that should take its place.
fn renamed<'a>(context: &Context<'a>) -> Vec<(Item<'a>, Citation)> {
    let mut found = Vec::new();
    for (cited_path, items) in Citations::of(context.memory()).by_file {
        let Some((path, content)) = renamed_file(context, &cited_path) else { continue };
        for item in items {
            if item.value.drift(Some(&content)) != Drift::Changed {
                let now = item.value.found_in(&path, &content);
                found.push((item, now));
            }
        }
    }
    found
}

fn renamed_file(context: &Context, cited: &RelPath) -> Option<(RelPath, Vec<u8>)> {
    // Most files are there, and need not be read for this rule.
    if context.has_project_file(cited) == Some(true) {
        return None;
    }
    match context.cited_code(cited) {
        (path, Code::Content(content)) if path != *cited => Some((path, content)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use floppy_model::{Citation, RelPath};

    use super::RenamedCitation;
    use crate::testing::check_in;
    use crate::{Code, Linter, Surroundings};

    fn around() -> Surroundings {
        let code = |path: &RelPath| match path.as_str() {
            "new" => Code::Content(b"top\na\nB\n".into()),
            _ => Code::Gone,
        };
        Surroundings::new().with_code(code).with_renames(|_| Some(RelPath::fixed("new")))
    }

    #[test]
    fn unchanged_code_is_followed_to_its_new_lines_and_the_date_stays() {
        let [same, changed] = ["old:1", "old:2"]
            .map(|place| place.parse::<Citation>().unwrap().pinned(b"a\nb\n").unwrap().to_string());
        let memory = floppy_testing::memory(&format!(
            "=== a.md\n---\nas_of: 2026-01-05\ncites: [{same}, {changed}]\n---\n"
        ));
        assert_eq!(
            check_in(RenamedCitation, &memory, around()),
            [format!("warning a.md:3 «{same}»: `old` is now `new`")]
        );

        let repairs = Linter::empty().with_rule(RenamedCitation).fix(&memory, &around(), false);
        let after = memory.after(&repairs.plan);
        let note = after.note("a.md").unwrap();
        assert_eq!(note.values("cites"), [same.replace("old:1-1", "new:2-2"), changed]);
        assert_eq!(note.value("as_of"), Some("2026-01-05"));
    }
}

//! The `name-collision` rule.

use floppy_model::{composed, dir_and_parents, parent_dir, without_case};
use floppy_text::shell_word;
use foldhash::{HashMap, HashSet};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds files or folders whose names differ only in letter case or Unicode form.
    ///
    /// # Why it matters
    /// macOS takes the two for one name, and Windows does if they differ in case. A clone there
    /// gets only one of two such files, and one folder in place of two.
    ///
    /// # How to fix
    /// Rename one of them, or merge the two.
    NameCollision = "name-collision", floppy: Warning, plain: Warning
}

fn check(context: &Context, report: &mut Report) {
    let mut first_spellings = HashMap::default();
    let mut seen_dirs = HashSet::default();
    for file in context.memory().files() {
        let path = file.path();
        let new_dirs = dir_and_parents(path.dir()).take_while(|dir| seen_dirs.insert(*dir));
        for entry in std::iter::once(path.as_str()).chain(new_dirs) {
            // The parent is compared exactly, so that the files of two colliding folders are one finding.
            let parent = parent_dir(entry);
            let key = (parent, without_case(&entry[parent.len()..]));
            let first = *first_spellings.entry(key).or_insert(entry);
            if first == entry {
                continue;
            }
            let difference =
                if composed(first) == composed(entry) { "Unicode form" } else { "letter case" };
            let help = if entry != path.as_str() {
                "move the files of one folder into the other, or rename one".to_owned()
            } else if file.note().is_some() {
                format!(
                    "rename one with `floppy mv {} NEW-SLUG`, or merge the two",
                    shell_word(path.as_str())
                )
            } else {
                "rename one of them".to_owned()
            };
            report
                .in_file(path, format!("`{entry}` and `{first}` differ only in {difference}"))
                .help(help);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NameCollision;
    use crate::testing::check;

    #[test]
    fn files_collide_within_a_folder() {
        let fixture = "=== Foo.md\n=== foo.md\n=== h/FOO.md\n=== h/cafe\u{301}.png\n=== h/caf\u{e9}.png\n=== f_g.md\n=== f-g.md\n";
        assert_eq!(
            check(NameCollision, fixture),
            [
                "warning foo.md: `foo.md` and `Foo.md` differ only in letter case",
                "warning h/caf\u{e9}.png: `h/caf\u{e9}.png` and `h/cafe\u{301}.png` differ only in Unicode form"
            ]
        );
    }

    #[test]
    fn two_folders_are_one_finding() {
        assert_eq!(
            check(NameCollision, "=== Db/x/a.md\n=== db/x/a.md\n=== db/x/b.md\n"),
            ["warning db/x/a.md: `db` and `Db` differ only in letter case"]
        );
    }
}

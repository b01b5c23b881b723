use floppy_index::{Load, Tree};
use floppy_model::Memory;
use floppy_testing::{memory, plain, text};

use crate::edited;

const TOPICS: [&str; 8] =
    ["cache", "deploy", "billing", "search", "login", "queue", "email", "report"];

/// A fixture whose index in `dir` has `notes` pointers, and a heading with prose before each `run` of them.
fn long_index(dir: &str, index: &str, notes: usize, run: usize) -> String {
    let (mut list, mut files) =
        (String::from("# Memory\n\nRead this first.\n\n- [Me](me.md) — who I am\n"), String::new());
    for number in 0..notes {
        if run > 0 && number % run == 0 {
            list += &format!("\n## Part {number}\n\nProse {number}.\n\n");
        }
        let slug = format!("{}-{number}", TOPICS[number % 8]);
        list += &format!("- [Note]({slug}.md) — hook {number}.\n");
        files += &format!("=== {dir}{slug}.md +\n[Me](me.md)\n");
    }
    format!("=== {dir}{index}\n{list}=== {dir}me.md\n---\ntype: user\n---\n{files}")
}

#[track_caller]
fn assert_whole(before: &Memory, after: &Memory) {
    let tree = Tree::new(after);
    let all: String = tree.indexes().iter().map(|index| index.document().as_str()).collect();
    for line in
        Tree::new(before).indexes().iter().flat_map(|index| index.document().as_str().lines())
    {
        assert!(all.contains(line.rsplit(".md)").next().unwrap()), "lost {line}");
    }
    assert_eq!(
        (tree.orphans().count(), tree.unreachable().len(), after.notes().count()),
        (0, 0, before.notes().count())
    );
    for document in after.documents() {
        assert!(
            document.path().depth() <= 2
                && document
                    .links()
                    .iter()
                    .all(|link| after.linked_file(document.path(), link).is_some())
        );
    }
}

#[test]
fn a_router_of_any_shape_comes_under_the_cut_with_nothing_lost() {
    for (notes, run) in [(400, 0), (400, 50), (400, 4), (150, 1)] {
        for read in [plain, memory] {
            let before = read(&long_index("", "MEMORY.md", notes, run));
            let after = edited(&before, |editor| editor.split(""));
            let router = text(&after, "MEMORY.md");
            assert!(Load::of(router, 24_500).lines <= 150, "{router}");
            assert!(router.starts_with("# Memory\n\nRead this first.\n\n- [Me](me.md)"));
            assert_whole(&before, &after);
            if before.layout().is_plain() {
                assert!(
                    before.notes().all(|note| text(&after, note.path().as_str()) == note.as_str())
                );
            }
            assert_eq!(
                edited(&after, |editor| editor.split("")).files().len(),
                after.files().len()
            );
        }
    }
}

#[test]
fn an_index_of_prose_alone_is_split_too() {
    let facts: String = (0..400).map(|number| format!("- Fact {number} holds.\n")).collect();
    let before = plain(&format!("=== MEMORY.md\n# Memory\n{facts}"));
    let after = edited(&before, |editor| editor.split(""));
    assert!(text(&after, "MEMORY.md").lines().count() <= 150);
    assert_whole(&before, &after);
}

#[test]
fn groups_are_named_by_topic_and_never_make_a_fourth_level() {
    let quota = "=== quota.lock\npointers_max=40\n";
    let before = memory(&format!(
        "{quota}=== MEMORY.md\n- [A](a/INDEX.md)\n=== a/INDEX.md\n- [B](b/INDEX.md)\n{}",
        long_index("a/b/", "INDEX.md", 64, 0)
    ));
    let after = edited(&before, |editor| editor.split("a/b"));
    assert_whole(&before, &after);
    assert_eq!(after.find("billing-2").unwrap().path().as_str(), "a/billing/billing-2.md");

    let before = memory(&format!("{quota}{}", long_index("", "MEMORY.md", 900, 0)));
    let after = edited(&before, |editor| editor.split(""));
    assert_whole(&before, &after);
    assert!(Tree::new(&after).indexes().iter().all(|index| index.entries().count() <= 38));
}

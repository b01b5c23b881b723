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
            assert!(
                router.starts_with("# Memory\n\nRead this first.\n") && router.contains("who I am")
            );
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
    let moved = after.notes().filter(|note| note.path().dir() != "a/b");
    assert!(moved.clone().count() >= 34);
    for note in moved {
        let topic = note.slug().split('-').next().unwrap();
        assert_eq!(note.path().dir(), format!("a/memory-{topic}"));
    }

    let before = memory(&format!("{quota}{}", long_index("", "MEMORY.md", 900, 0)));
    let after = edited(&before, |editor| editor.split(""));
    assert_whole(&before, &after);
    assert!(Tree::new(&after).indexes().iter().all(|index| index.entries().count() <= 38));
}

/// Each line of prose in the indexes, with the headings that it stands under and its index's title.
fn trails(memory: &Memory) -> Vec<(String, String)> {
    let mut trails = Vec::new();
    for document in Tree::new(memory).indexes().iter().map(|index| index.document()) {
        for (start, line) in
            floppy_model::lines(document.as_str()).filter(|(_, line)| line.starts_with("- Fact"))
        {
            let above =
                document.outline().iter().filter(|heading| heading.section.contains(&start));
            trails.push((line.to_owned(), above.map(|it| format!("/{}", it.title)).collect()));
        }
    }
    trails.sort();
    trails
}

#[test]
fn a_section_stays_under_its_own_headings() {
    for (projects, facts) in [(7, 20), (60, 1)] {
        let mut router = String::from("=== MEMORY.md\n");
        for project in 0..projects {
            router += &format!("# Project p{project}\n\n");
            for section in ["Knowledge", "Failures"] {
                router += &format!("## {section}\n\n");
                router.extend(
                    (0..facts).map(|fact| format!("- Fact {fact} of p{project}, {section}\n")),
                );
                router += "\n";
            }
        }
        let before = plain(&router);
        let after = edited(&before, |editor| editor.split(""));
        assert!(text(&after, "MEMORY.md").lines().count() <= 150);
        assert_eq!(trails(&before).len(), trails(&after).len());
        for ((line, old), (_, new)) in trails(&before).iter().zip(trails(&after)) {
            assert!(new.ends_with(old), "{line} stood under {old}, and is now under {new}");
        }
    }
}

#[test]
fn notes_join_the_half_that_has_their_topic_and_rules_stay_in_the_router() {
    let mut router =
        "=== quota.lock\npointers_max=8\n=== MEMORY.md\n- [Cache](cache/INDEX.md) — mine\n"
            .to_owned();
    let mut notes =
        "=== cache/INDEX.md\n# Cache\n\n- [Size](size.md)\n=== cache/size.md +\n".to_owned();
    for number in 0..12 {
        let (slug, hook) = if number < 4 { ("cache", "warm") } else { ("git", "Never force") };
        router += &format!("- [Note]({slug}-{number}.md) — {hook} {number}\n");
        notes += &format!("=== {slug}-{number}.md +\n");
    }
    let after = edited(&memory(&(router + &notes)), |editor| editor.split(""));
    assert_eq!(after.find("cache-3").unwrap().path().dir(), "cache");
    let router = text(&after, "MEMORY.md");
    assert!(router.contains("— mine\n") && router.matches("Never force").count() == 8, "{router}");
    assert!(Tree::new(&after).indexes().iter().all(|index| index.entries().count() <= 7));
}

#[test]
fn prose_rules_are_the_last_to_leave_a_router_and_those_that_must_are_named() {
    let facts: String = (0..300).map(|number| format!("- Laser fact {number}.\n")).collect();
    let router = |rules: &str| {
        plain(&format!("=== MEMORY.md\n# Memory\n\n## Rules\n\n{rules}\n## Laser\n\n{facts}"))
    };
    let before = router("- Use uv, not pip.\n");
    let after = edited(&before, |editor| editor.split(""));
    assert!(text(&after, "MEMORY.md").contains("## Rules\n\n- Use uv, not pip.\n"));
    assert!(floppy_edit::rules_no_longer_loaded(&before, &after).is_empty());

    let before = router(&facts.replace("Laser fact", "Obey"));
    let after = edited(&before, |editor| editor.split(""));
    let lost = floppy_edit::rules_no_longer_loaded(&before, &after);
    let kept = text(&after, "MEMORY.md").matches("- Obey").count();
    // The host loaded four other lines, and then 196 rules.
    assert_eq!((lost.len() + kept, lost.last().unwrap().as_str()), (196, "Obey 195."));
}

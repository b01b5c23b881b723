use floppy_model::{LinkKind, outline};
use floppy_testing::{path, plain};

use crate::frontmatter::parse;

/// Each link's target, and the text that stands where it says the target is.
fn targets(text: &str) -> Vec<(String, String)> {
    let note = parse(text);
    note.links()
        .iter()
        .map(|link| (link.target().to_owned(), text[link.target_span()].to_owned()))
        .collect()
}

#[test]
fn every_form_is_found_with_its_position() {
    for (text, target, written) in [
        ("é [[a]]", "a", "a"),
        ("[[a|the first]]", "a", "a"),
        ("| [[a\\|alias]] |", "a", "a"),
        ("[[Rye Loaf#heat]]", "Rye Loaf", "Rye Loaf"),
        ("\\[\\[a\\_b\\]\\]", "a_b", "a\\_b"),
        ("[x](./b.md#why \"title\")", "./b.md", "./b.md"),
        ("[x](my%20note.md)", "my note.md", "my%20note.md"),
        ("[x](<my note.md>)", "my note.md", "my note.md"),
        ("[x](a\\_b.md)", "a_b.md", "a\\_b.md"),
        ("[x][r]\n\n[r]: sub/b.md", "sub/b.md", "sub/b.md"),
        ("---\nsuperseded_by: \"b.md\"\n---\n", "b.md", "b.md"),
    ] {
        assert_eq!(targets(text), [(target.to_owned(), written.to_owned())], "{text}");
    }
}

#[test]
fn code_and_the_web_hold_no_links() {
    for text in [
        "`[[a]]`",
        "`one\n[[a]]`",
        "```toml\n\n[[bin]]\n```",
        "~~~\n[x](a.md)\n~~~",
        "text\n\n    [[a]]",
        "<!-- [[a]] -->",
        "if [[ -f x ]] or [[:digit:]]",
        "[x](https://example.com/a.md) [y](#top) [z](mailto:a@b.md) [[1]](https://example.com)",
    ] {
        assert_eq!(targets(text), [], "{text}");
    }
}

#[test]
fn frontmatter_holds_relations() {
    let note = parse("---\nrelated: [[rye]] [[oat]]\nrelates_to: [a.md, b.md]\n---\n");
    assert!(note.links().iter().all(|link| link.kind() == LinkKind::Relation));
    assert_eq!(
        note.links().iter().map(|link| link.target()).collect::<Vec<_>>(),
        ["rye", "oat", "a.md", "b.md"]
    );
}

#[test]
fn links_resolve_by_name_then_stem_then_path_then_loosely() {
    let memory = plain(
        "\n=== one.md\n---\nname: two\n---\n=== two.md\n=== sub/Oven_Heat.md\n=== sub/two.md\n",
    );
    let found = |name| memory.find(name).map(|note| note.path().as_str());
    assert_eq!(found("two"), Some("one.md"));
    assert_eq!(found("one.md"), Some("one.md"));
    assert_eq!(found("sub/two"), Some("sub/two.md"));
    assert_eq!(found("oven heat"), Some("sub/Oven_Heat.md"));
    assert_eq!(found("../one"), None);
}

#[test]
fn of_two_notes_with_one_stem_the_neighbour_wins() {
    let memory = plain("\n=== a/x.md\n=== b/x.md\n=== b/y.md\n[[x]]\n");
    let link = &memory.find("y").unwrap().links()[0];
    assert_eq!(memory.linked_note(&path("b/y.md"), link).unwrap().path().as_str(), "b/x.md");
}

#[test]
fn a_section_runs_to_the_next_heading_of_its_level() {
    let text = "---\nname: a\n---\n# One\n## `Two`\n```\n# code\n```\n# Three\n";
    let found: Vec<_> = outline(text).into_iter().map(|h| (h.title, &text[h.section])).collect();
    assert_eq!(found[1], ("Two".to_owned(), "## `Two`\n```\n# code\n```\n"));
    assert_eq!(found.len(), 3);
}

#[test]
fn a_fragment_is_decoded_and_has_its_position() {
    for (text, fragment, written) in [
        ("[[a#Oven heat|x]]", "Oven heat", "Oven heat"),
        ("![[a#^intro]]", "^intro", "^intro"),
        ("[x](a.md#oven%20heat \"title\")", "oven heat", "oven%20heat"),
        ("[x](#top)", "top", "top"),
        ("[[#Top]]", "Top", "Top"),
    ] {
        let note = parse(text);
        let link = note.links().iter().chain(note.anchor_links()).next().unwrap();
        assert_eq!(link.fragment(), Some(fragment), "{text}");
        assert_eq!(&text[link.fragment_span().unwrap()], written, "{text}");
    }
}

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

#[test]
fn a_target_is_found_wherever_the_link_stands() {
    for (text, target, written) in [
        ("> - é\t[x\n>   y](\n>   b.md)", "b.md", "b.md"),
        ("-\t好 [x](b.md)\r\n", "b.md", "b.md"),
        ("one\rtwo\n[x](b.md)", "b.md", "b.md"),
        ("[x](b.md \"as in [y](c.md)\")", "b.md", "b.md"),
        ("[x](b(1).md?raw#h)", "b(1).md", "b(1).md"),
        ("[x](a&#38;b.md#h)", "a&b.md", "a&#38;b.md"),
        ("[r]: https://example.com\nThen é [x](b.md)", "b.md", "b.md"),
        ("Text.[^n]\n\n[^n]: See [x](b.md).", "b.md", "b.md"),
        ("| a | b |\n|-|-|\n| é \\| c | [x](b.md) |", "b.md", "b.md"),
        ("| a | b |\n|-|-|\n| `ls | wc` | [x](b.md) |", "b.md", "b.md"),
        ("é <a class=x HREF = 'my%20b.md#h'>x</a>", "my b.md", "my%20b.md"),
        ("<p>\r\n<img\r\n  src=a&amp;b.png>\r\n</p>", "a&b.png", "a&amp;b.png"),
        ("<source srcset=\"b.png 2x, data:x,y 1x\">", "b.png", "b.png"),
        ("---\nup: \"[x](sub/b.md)\"\n---\n", "sub/b.md", "sub/b.md"),
        ("---\nmetadata:\n  related:\n      - '[x](b.md)'\n---\n", "b.md", "b.md"),
    ] {
        assert_eq!(targets(text), [(target.to_owned(), written.to_owned())], "{text}");
        assert_eq!(parse(text).links()[0].kind(), LinkKind::Markdown, "{text}");
    }
}

#[test]
fn html_in_code_or_comments_and_calls_in_values_are_no_links() {
    for text in [
        "`<img src=\"a.png\">`",
        "```\n<a href=\"a.md\">x</a>\n```",
        "<div>\n<!-- <img src=\"a.png\"> [[a]] -->\n</div>",
        "<script>\nlet a = '<img src=\"a.png\">';\n</script>",
        "<a href=\"https://example.com/a.md\">x</a> <img data-src=\"a.png\" src=\"{{ x }}/a.png\">",
        "---\ndescription: Call handlers[kind](event)\n---\n",
    ] {
        assert_eq!(targets(text), [], "{text}");
    }
}

#[test]
fn each_form_has_its_span_its_label_and_its_way_of_showing() {
    for (written, label, is_embed) in [
        ("[[a|The A]]", "The A", false),
        ("![[plan.png]]", "plan.png", true),
        ("[[#Top]]", "Top", false),
        ("[a [b] `]`](c.md)", "a [b] `]`", false),
        ("![Plan](plan.png)", "Plan", true),
        ("<a href=\"a.md\">The *A*</a>", "The *A*", false),
        ("<img alt=\"Plan\" src=\"plan.png\"/>", "Plan", true),
        ("<img src=\"plan.png\">", "plan.png", true),
    ] {
        let text = format!("See {written} here.");
        let note = parse(text.as_str());
        let link = note.links().iter().chain(note.anchor_links()).next().unwrap();
        assert_eq!((&text[link.span()], link.label(&text)), (written, label));
        assert_eq!(link.is_embed(), is_embed, "{written}");
        assert_eq!(link.is_html(), written.starts_with('<'), "{written}");
    }
}

#[test]
fn a_new_path_cannot_end_the_quotes_around_it() {
    for text in ["<a href='a.md'>x</a>", "---\nup: '[x](a.md)'\n---\n"] {
        let link = parse(text).links()[0].clone();
        let mut moved = text.to_owned();
        moved.replace_range(link.target_span(), &link.written_path("Ann's notes/a.md"));
        let note = parse(moved);
        assert_eq!(note.links()[0].target(), "Ann's notes/a.md");
        assert!(note.frontmatter().is_none() || crate::frontmatter::hazards(&note).is_empty());
    }
}

#[test]
fn a_relation_may_mix_names_and_links() {
    let note = parse("---\nrelated: [a, \"[[b]]\"]\nsuperseded_by: \"[C](c.md)\"\n---\n");
    let found: Vec<_> = note.links().iter().map(|link| link.target()).collect();
    assert_eq!(found, ["a", "b", "c.md"]);
    assert_eq!(note.superseded_by(), Some("c.md"));
}

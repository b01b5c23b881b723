use floppy_model::{BlockKind, Document, Markdown, first_words};
use floppy_testing::path;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// One line for each block: its depth as dots, its kind and its text.
fn shown(text: &str) -> Vec<String> {
    let markdown = Markdown::parse(text);
    let mut lines = Vec::new();
    for block in markdown.blocks() {
        let dots = ".".repeat(block.depth());
        lines.push(format!("{dots}{:?} {}", block.kind(), &text[block.span()]));
    }
    lines
}

const SAMPLE: &str = "\
# Café

- 好 `x`
\t1. [a](a.md)

> <!-- [[b]] -->

````sh
```

| sort |
````

Title
===

***

| a | b |
|---|---|
| c \\| d | |

[r]: r.md

\tcode [[c]]

";

#[test]
fn each_block_has_its_bytes_with_either_line_end() {
    let expected = [
        "Heading # Café",
        "List - 好 `x`\n\t1. [a](a.md)",
        ".Item - 好 `x`\n\t1. [a](a.md)",
        "..Paragraph 好 `x`",
        "..List 1. [a](a.md)",
        "...Item 1. [a](a.md)",
        "....Paragraph [a](a.md)",
        "Quote > <!-- [[b]] -->",
        ".Html <!-- [[b]] -->",
        "FencedCode ````sh\n```\n\n| sort |\n````",
        "Heading Title\n===",
        "Rule ***",
        "Table | a | b |\n|---|---|\n| c \\| d | |",
        ".HeaderRow | a | b |",
        "..Cell a",
        "..Cell b",
        ".Row | c \\| d | |",
        "..Cell c \\| d",
        "LinkDefinition [r]: r.md",
        "IndentedCode code [[c]]",
    ];
    assert_eq!(shown(SAMPLE), expected);
    assert_eq!(
        shown(&SAMPLE.replace('\n', "\r\n")),
        expected.map(|line| line.replace('\n', "\r\n"))
    );
}

#[test]
fn rows_need_no_header_but_a_pipeline_is_no_table() {
    assert_eq!(shown("| a | b |"), ["Table | a | b |", ".Row | a | b |", "..Cell a", "..Cell b"]);
    assert_eq!(shown("cat log \\\n| sort |"), ["Paragraph cat log \\\n| sort |"]);
}

#[test]
fn a_heading_has_its_words_with_and_without_markup() {
    let text = "##  The *`A`* ##\n\nTwo\nlines\n---\n\n> # Quoted\n\n#4812 is none\n";
    let markdown = Markdown::parse(text);
    let titles: Vec<_> =
        markdown.outline().iter().map(|one| (&*one.title, &text[one.title_span.clone()])).collect();
    assert_eq!(titles, [("The A", "The *`A`*"), ("Two lines", "Two\nlines")]);
    assert_eq!(markdown.nested_headings()[0].title, "Quoted");
}

#[test]
fn html_gives_the_ids_that_a_fragment_may_name() {
    let markdown = Markdown::parse("<a name=one></a> <b id=\"two\" name=no>\n\n`<a id=no>`");
    assert_eq!(markdown.html_ids(), ["one", "two"]);
}

#[test]
fn only_what_would_swallow_more_text_is_unclosed() {
    for (text, is_unclosed) in [
        ("````\n```", true),
        ("<!-- a", true),
        ("<PRE>\n\na", true),
        ("<PRE>\n\na</Pre>", false),
        ("<div>", false),
        ("- ```\n  a", false),
        ("    ```", false),
    ] {
        assert_eq!(Markdown::parse(text).ends_unclosed(), is_unclosed, "{text}");
    }
}

#[test]
fn first_words_skip_what_says_nothing() {
    for text in [
        "<!-- c -->\n1. Words",
        "<!-- a\nb -->\nWords",
        "```sh\nWords",
        "#\n| Words |",
        "\t> Words",
    ] {
        assert_eq!(first_words(text), Some("Words"), "{text}");
    }
    assert_eq!(first_words("---\n"), None);
}

#[test]
fn a_long_text_reads_like_its_parts() {
    const TIMES: usize = 1500;
    let part = shown(SAMPLE);
    let long = SAMPLE.repeat(TIMES);
    assert!(shown(&long).iter().eq(part.iter().cycle().take(part.len() * TIMES)));
    let markdown = Markdown::parse(&long);
    assert_eq!(markdown.links().len(), 2 * TIMES);
    assert_eq!(markdown.outline().len(), 2 * TIMES);
}

#[test]
fn a_list_or_a_fence_may_be_longer_than_a_piece() {
    let list = "- [a](a.md)\n".repeat(9000);
    let fence = format!("```\n{}```", "# [a](a.md)\n\n".repeat(9000));
    let text = format!("{list}\n{fence}\n");
    let markdown = Markdown::parse(&text);
    let tops: Vec<&str> = markdown.top_blocks().map(|block| &text[block.span()]).collect();
    assert!(tops == [list.trim_end(), &fence]);
    assert_eq!(markdown.links().len(), 9000);
}

#[test]
fn a_block_that_is_too_dense_is_named_and_the_rest_is_read() {
    let dense = format!("{}[[kept]] [lost](lost.md)", "`a` ".repeat(130_000));
    let text = format!("[a](a.md)\n\n{dense}\n\n[b](b.md)\n");
    let document = Document::parse(path("a.md"), text.as_str().into());
    let unparsed: Vec<&str> = document.unparsed().iter().map(|part| &text[part.clone()]).collect();
    assert!(unparsed == [&dense]);
    let targets: Vec<&str> = document.links().iter().map(|link| link.target()).collect();
    assert_eq!(targets, ["a.md", "kept", "b.md"]);
    assert_eq!(document.blocks()[1].kind(), BlockKind::Unparsed);
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    const DEPTH: usize = 20_000;
    let quotes = Markdown::parse(&format!("{} [a](a.md)", ">".repeat(DEPTH)));
    assert_eq!(quotes.blocks().last().unwrap().depth(), DEPTH);
    assert_eq!(quotes.links().len(), 1);
    let emphasis = format!("# {}a{}", "*b ".repeat(DEPTH), " b*".repeat(DEPTH));
    assert_eq!(Markdown::parse(&emphasis).outline()[0].title.len(), 4 * DEPTH + 1);
}

fn any_markdown() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "\n", "\n\n", "\r\n", "\r", "\0", "\u{feff}", "\t", "  ", "- ", "1. ", "> ", "# ", "===\n",
        "é好", "`", "```", "\\", "|", "|a|b|\n|-|-|\n", "[[w#h|é]]", "[é](a.md#h)", "![", "](b.md)",
        "[r]: c.md\n", "[^n]: ", "<!--", "-->", "<a href='é.md'>", "</a>", "<img src=é", ">",
    ];
    proptest::collection::vec(proptest::sample::select(PARTS), 0..14)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spans_are_ordered_and_exact(text in any_markdown()) {
        let markdown = Markdown::parse(&text);
        prop_assert!(markdown.blocks().is_sorted_by_key(|block| block.span().start));
        for block in markdown.blocks() {
            prop_assert!(text.get(block.span()).is_some());
        }
        for code in markdown.code_spans() {
            prop_assert!(text[..code.start].trim_end_matches(['\0', ' ', '\t', '\r', '\n']).ends_with('`'));
        }
        for link in markdown.links().iter().filter(|link| link.names_markdown()) {
            let written = &text[link.target_span()];
            prop_assert!(written == link.target() || written.contains(['\\', '\r', '\0']));
            prop_assert!(text[link.span()].contains(written));
        }
    }

    #[test]
    fn skipping_the_parser_changes_no_link(text in any_markdown()) {
        let document = Document::parse(path("a.md"), text.into());
        prop_assert_eq!(document.links(), document.markdown().links());
    }
}

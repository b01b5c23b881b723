use floppy_model::{
    Config, Date, Evidence, Frontmatter, Layout, Memory, NewNote, outline, parse_date,
};
use floppy_testing::seeded;
use proptest::prelude::*;

use crate::frontmatter::{hazards, parse};

/// Text made of the pieces that the parsers look for.
fn syntax(pieces: usize) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "---\n",
        "\n",
        "\r\n",
        "  ",
        " ",
        "\t",
        "metadata:",
        "name: ",
        "related: ",
        "k:",
        ": ",
        "- ",
        "#",
        " #",
        "\"",
        "'",
        "\\",
        "[",
        "]",
        "[[",
        "]]",
        "](",
        ")",
        "]:",
        "{",
        "}",
        ",",
        "|",
        ">",
        "`",
        "```",
        "é",
        "語",
        "\u{a0}",
        "a.md",
        "x",
        "12",
        "%",
        "&a",
        "*a",
        "<",
        "?",
        "!",
    ]);
    prop::collection::vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

fn strictly(note: &floppy_model::Note) -> Result<serde_yaml::Value, serde_yaml::Error> {
    let span = note.frontmatter().unwrap().span();
    serde_yaml::from_str(&note.as_str()[span.start + 4..span.end - 4])
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn parsing_never_panics_and_spans_are_in_the_text(head in syntax(30), body in syntax(30)) {
        let note = parse(format!("---\nname: a\n{head}\n---\n{body}"));
        let text = note.as_str();
        let frontmatter = note.frontmatter().unwrap();
        let spans = note.links().iter().flat_map(|link| [link.span(), link.target_span()])
            .chain(frontmatter.fields().iter().flat_map(|field| [field.span(), field.entry_span()]))
            .chain(frontmatter.fragilities(text).into_iter().map(|fragility| fragility.span))
            .chain(outline(text).into_iter().map(|heading| heading.section));
        for span in spans {
            prop_assert!(text.get(span).is_some());
        }
        prop_assert!(Frontmatter::set(text, "source", "here").contains("here"));
        prop_assert!(parse_date(&body).is_err() || body.contains("12"));
        prop_assert!(Config::parse(&head).problems().is_empty());
    }

    #[test]
    fn any_bytes_are_a_note_or_unreadable(bytes: Vec<u8>) {
        let memory = Memory::from_texts(Layout::plain(), [("a.md", bytes.clone())]).unwrap();
        match memory.find("a") {
            Some(note) => prop_assert_eq!(note.text().to_bytes(), bytes),
            None => prop_assert!(memory.files()[0].unreadable().is_some()),
        }
    }

    #[test]
    fn a_written_note_reads_back_equal(
        slug in "[a-z0-9][a-z0-9.-]{0,8}",
        description in prop_oneof![syntax(8), any::<String>(), "(?s).{1,9}", "[0-9eox:._ -]{1,8}"],
        body in syntax(12),
        day in 1_i8..29,
    ) {
        prop_assume!(!description.trim().is_empty());
        let mut new = NewNote::new(&slug, &description);
        (new.evidence, new.as_of, new.body) = (Evidence::Decided, Some(Date::constant(2026, 2, day)), body.clone());
        let note = parse(new.to_string());
        prop_assert_eq!((note.name(), note.description()), (Some(&*slug), Some(&*description)));
        prop_assert_eq!((note.evidence(), note.as_of()), (Some(new.evidence), new.as_of));
        prop_assert_eq!(note.body().trim(), body.trim());
        prop_assert_eq!(hazards(&note), []);
        let strict = strictly(&note).unwrap();
        prop_assert_eq!((strict["name"].as_str(), strict["description"].as_str()), (Some(&*slug), Some(&*description)));
    }

    #[test]
    fn what_a_strict_parser_rejects_is_fragile(value in syntax(6)) {
        prop_assume!(!value.contains("---"));
        let note = parse(format!("---\ndescription: {value}\nmetadata:\n  other: {value}\n---\n"));
        prop_assert!(strictly(&note).is_ok() || !hazards(&note).is_empty());
    }
}

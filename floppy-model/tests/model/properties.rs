use floppy_model::{
    Config, Date, DateError, Evidence, Frontmatter, Layout, Memory, NewNote, outline, parse_date,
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

/// A text, and its bytes in one of the encodings that editors save.
fn saved_file() -> impl Strategy<Value = (String, Vec<u8>)> {
    (syntax(20), "[a-z😀\u{301}]{0,3}", 0..4).prop_map(|(head, tail, encoding)| {
        let text = head + &tail;
        let marked = format!("\u{feff}{text}");
        let bytes = match encoding {
            0 => text.clone().into_bytes(),
            1 => marked.into_bytes(),
            2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        (text, bytes)
    })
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
    }

    #[test]
    fn a_date_reads_back_in_each_usual_form(
        year in 1990_i16..2100,
        month in 1_i8..=12,
        day in 1_i8..=31,
    ) {
        let name = Date::constant(2026, month, 1).strftime("%B");
        let wanted = Date::new(year, month, day).map_err(|_| DateError::NoSuchDay);
        for text in [
            format!("{year}-{month:02}-{day:02}"),
            format!("{year}-{month:02}-{day:02}T23:59:00Z"),
            format!("{year}{month:02}{day:02}"),
            format!("{year}/{month}/{day}"),
            format!("{day} {name} {year}"),
            format!("{name} {day}, {year}"),
        ] {
            prop_assert_eq!(parse_date(&text), wanted, "{}", text);
        }
        let is_ambiguous = day <= 12 && day != month;
        let wanted = if is_ambiguous { Err(DateError::Ambiguous) } else { wanted };
        prop_assert_eq!(parse_date(&format!("{day}/{month}/{year}")), wanted);
        prop_assert_eq!(parse_date(&format!("{month}/{day}/{year}")), wanted);
    }

    #[test]
    fn text_with_no_year_is_no_date(text in syntax(12)) {
        prop_assume!(!text.contains("1212"));
        prop_assert!(parse_date(&text).is_err());
    }

    #[test]
    fn a_numeric_setting_is_read_or_is_a_problem(
        noise in syntax(12),
        value in prop_oneof!["[1-9][0-9]{0,5}", "[0-9]{0,2}[a-z#.][0-9]{0,2}", "-[0-9]"],
        newline in "\r?\n",
    ) {
        let text = format!("{noise}{newline}note_stale_days={value}{newline}");
        let config = Config::parse(&text);
        let problems = config.problems();
        if let Ok(days) = value.parse::<usize>() {
            prop_assert_eq!(config.note_stale_days(), days);
            prop_assert!(problems.is_empty());
        } else {
            prop_assert_eq!(config.note_stale_days(), Config::default().note_stale_days());
            prop_assert_eq!(problems.len(), 1);
            prop_assert!(text[problems[0].span.clone().unwrap()].contains(&value));
        }
    }

    #[test]
    fn a_note_in_any_encoding_gives_its_text_and_its_bytes_back((text, bytes) in saved_file()) {
        let memory = Memory::from_texts(Layout::plain(), [("a.md", bytes.clone())]).unwrap();
        let note = memory.find("a").unwrap();
        prop_assert_eq!(note.as_str(), text);
        prop_assert_eq!(note.text().to_bytes(), bytes);
    }

    #[test]
    fn a_damaged_file_gives_its_bytes_back_or_is_unreadable(
        (_, mut bytes) in saved_file(),
        at: prop::sample::Index,
        damage in prop::collection::vec(any::<u8>(), 1..3),
    ) {
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..at, damage);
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

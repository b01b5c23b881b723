use floppy_model::{
    Date, Evidence, Frontmatter, Hazard, Layout, Memory, Note, NoteType, Unreadable,
};

pub(crate) fn parse(text: impl Into<Vec<u8>>) -> Note {
    Memory::from_texts(Layout::plain(), [("a.md", text)]).unwrap().find("a").unwrap().clone()
}

pub(crate) fn hazards(note: &Note) -> Vec<Hazard> {
    let found = note.frontmatter().unwrap().fragilities(note.as_str());
    found.into_iter().map(|fragility| fragility.hazard).collect()
}

#[test]
fn descriptions_read_as_their_author_meant() {
    for (raw, meant, hazard) in [
        ("Plain words", "Plain words", None),
        ("Rule: preheat", "Rule: preheat", Some(Hazard::Colon)),
        ("Order #12 needs rye", "Order #12 needs rye", Some(Hazard::Comment)),
        ("#12 is open", "#12 is open", Some(Hazard::Comment)),
        ("C# at 12:30", "C# at 12:30", None),
        ("\"Bake\" means the oven", "\"Bake\" means the oven", Some(Hazard::Indicator('"'))),
        ("[old] use gas", "[old] use gas", Some(Hazard::Indicator('['))),
        ("\"a \\\"b\\\" \\u00e9\"  # why", "a \"b\" é", None),
        ("'it''s'", "it's", None),
        ("\"C:\\new\\Users\"", "C:\\new\\Users", Some(Hazard::Escape)),
        (">-\n  two\n  lines", "two lines", None),
        ("|\n  two\n  lines", "two\nlines", None),
        ("two\n  lines", "two lines", None),
        ("\n  below", "below", None),
    ] {
        let note = parse(format!("---\ndescription: {raw}\ntype: user\n---\n"));
        assert_eq!(note.description(), Some(meant));
        assert_eq!(note.note_type(), Some(NoteType::User), "{raw}");
        assert_eq!(hazards(&note), Vec::from_iter(hazard), "{raw}");
    }
}

#[test]
fn fields_are_found_in_every_shape() {
    for yaml in [
        "evidence: MEASURED\nreplaces: [b, \"c\"]",
        "metadata: \n  evidence: measured # twice\n\n  replaces:\n  - b\n  - 'c'",
        "metadata: {evidence: measured, replaces: [b, c]}",
        "metadata:\n\tevidence: measured\n\treplaces:\n\t\t- b\n\t\t- c",
        "other:\n  evidence: read\nMetadata:\n    Evidence : measured\n    replaces: [b,\n      c]",
    ] {
        let note = parse(format!("---\n{yaml}\n---\n"));
        assert_eq!(
            (note.evidence(), note.replaces()),
            (Some(Evidence::Measured), vec!["b", "c"]),
            "{yaml}"
        );
    }
}

#[test]
fn values_are_never_retyped() {
    let note = parse("---\nversion: 1.10\nzip: 01234\ncountry: NO\nat: 12:30\n---\n");
    let values = ["version", "zip", "country", "at"].map(|key| note.value(key).unwrap());
    assert_eq!(values, ["1.10", "01234", "NO", "12:30"]);
}

#[test]
fn every_encoding_reads_alike_and_keeps_its_bytes() {
    let text = "\u{feff}---\r\ndescription: Ёж\r\n---\r\n\r\nBody";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), little, big] {
        let note = parse(bytes.clone());
        assert_eq!((note.description(), note.body(), note.size()), (Some("Ёж"), "Body", 30));
        assert_eq!(note.text().to_bytes(), bytes);
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    let long = format!("---\n{}---\n", "key: value\n".repeat(7000));
    for (bytes, reason) in [
        (b"one\ntw\xf6".to_vec(), Unreadable::Encoding { line: 2 }),
        (b"PK\0\0\xff".to_vec(), Unreadable::Binary),
        (b"one\rtwo\r".to_vec(), Unreadable::LineEnds),
        (vec![b'x'; (8 << 20) + 1], Unreadable::TooLarge),
        (long.into_bytes(), Unreadable::FrontmatterTooLarge),
    ] {
        let memory = Memory::from_texts(Layout::plain(), [("a.md", bytes)]).unwrap();
        assert_eq!(memory.files()[0].unreadable(), Some(&reason));
    }
}

#[test]
fn bombs_never_reach_the_strict_parser() {
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9));
    let aliases = format!("k0: &k0 [x]\n{}", (1..30).map(level).collect::<String>());
    for yaml in [aliases, format!("deep: {}\n", "[".repeat(60_000))] {
        let note = parse(format!("---\nname: a\n{yaml}---\n"));
        assert_eq!((note.name(), hazards(&note)), (Some("a"), vec![Hazard::Expensive]));
    }
}

#[test]
fn a_repeated_key_is_left_to_the_strict_parser() {
    let note = parse("---\nname: a\nname: b\n---\n");
    assert!(matches!(hazards(&note)[..], [Hazard::Rejected(_)]));
    assert_eq!(note.name(), Some("a"));
}

#[test]
fn setting_a_field_changes_only_its_value() {
    let before = "---\r\n# mine\r\ndescription: See PR #762\r\nmetadata:\r\n    odd: 1.10\r\n    as_of: 2026-01-01 # checked\r\n---\r\nBody";
    let after = Frontmatter::set_date(before, "as_of", Date::constant(2026, 2, 3));
    assert_eq!(after, before.replace("2026-01-01", "2026-02-03"));
    let added = Frontmatter::set(before, "evidence", "read");
    assert_eq!(added, before.replace("checked\r\n", "checked\r\n    evidence: read\r\n"));
    assert_eq!(Frontmatter::remove(&added, "evidence"), before);
}

#[test]
fn a_new_field_finds_its_place() {
    for (before, after) in [
        ("Body\n", "---\nmetadata:\n  k: [a, \"b:1\"]\n---\n\nBody\n"),
        ("---\nmetadata: {x: 1}\n---\n", "---\nmetadata: {x: 1, k: [a, \"b:1\"]}\n---\n"),
        ("---\nmetadata:\nz: 1\n---\n", "---\nmetadata:\n  k: [a, \"b:1\"]\nz: 1\n---\n"),
        ("---\nk:\n- old\nz: 1\n---\n", "---\nk: [a, \"b:1\"]\nz: 1\n---\n"),
    ] {
        assert_eq!(Frontmatter::set_list(before, "k", &["a", "b:1"]), after);
    }
}

#[test]
fn prose_between_two_rules_is_no_frontmatter() {
    let long = format!("---\n\n{}\n---\n", "Words.\n".repeat(10_000));
    for text in [
        "---\n\nThe walrus job runs at night.\n\n---\n\nThe rest.\n",
        "---\r\nThe walrus job runs at 10:30.\r\n---\r\n",
        "---\nSee https://example.com\n---\n",
        "---\n\nNote: the walrus job runs at night.\n\n---\n",
        "---\nWhy: it is slow.\n\nSo it runs at night.\n---\n",
        "---\n**Why:** it is slow.\n---\n",
        "---\n\n# Walrus\n\n---\n",
        "---\n- one\n- two\n---\n",
        "---\n\nAn example.\n\n```yaml\nname: ci\n```\n\n---\n",
        "---\n\nNo second rule follows.\n",
        &long,
    ] {
        let note = parse(text);
        assert_eq!((note.header(), note.body()), (&floppy_model::Header::Absent, text));
    }
    assert_eq!(parse("---\n\nThe walrus job.\n\n---\n").summary(), "The walrus job.");
}

#[test]
fn fields_of_any_tool_are_frontmatter() {
    for inner in [
        "",
        "status: open\n",
        "\nstatus: open\n\n",
        "Date Created: 2026-01-01\n",
        "# comment\n\ntags:\n- a\n\naliases: [\n  b\n]\n",
        "author: Ann\nand a line that was wrapped\n",
        "status:open\n",
        "a stray line\nname: a\n",
        "{\"status\": \"open\"}\n",
    ] {
        assert_eq!(parse(format!("---\n{inner}---\nBody.")).body(), "Body.", "{inner}");
    }
}

use floppy_edit::EditError;
use floppy_edit::status::{append, remove, set};

const NOW: &str =
    "# Now\n\nIntro.\n\n## Next\n\n- one\n\n### Later\n\n```\n## Risks\n```\n\n## Risks\n";

#[test]
fn one_section_changes() {
    let now = &NOW.into();
    assert_eq!(
        set(now, "## next", "Ship.").unwrap(),
        "# Now\n\nIntro.\n\n## Next\n\nShip.\n\n## Risks\n"
    );
    assert_eq!(set(now, "Now", "Hello.").unwrap(), NOW.replace("Intro", "Hello"));
    assert_eq!(append(now, "Risks", "Rain.").unwrap(), format!("{NOW}\nRain.\n"));
    assert_eq!(set(now, "Done", "All.").unwrap(), format!("{NOW}\n## Done\n\nAll.\n"));
    assert_eq!(remove(now, "Next").unwrap(), "# Now\n\nIntro.\n\n## Risks\n");
    assert_eq!(
        append(&"## A\r\n- one\r\n## B\r\n".into(), "A", "- two").unwrap(),
        "## A\r\n- one\r\n- two\r\n\r\n## B\r\n"
    );
    assert_eq!(remove(now, "Nothing"), Err(EditError::NoSection("Nothing".into())));
}

#[test]
fn a_text_cannot_break_out_of_its_section() {
    let now = &"## A\n\n## B\n".into();
    assert_eq!(
        set(now, "A", "## A\nText\n# B\nMore").unwrap(),
        "## A\n\nText\n### B\nMore\n\n## B\n"
    );
    assert_eq!(set(now, "A", "```\nopen"), Err(EditError::Unclosed));
    assert_eq!(set(&"```\n".into(), "A", "Text"), Err(EditError::Unclosed));
}

#[test]
fn only_the_rows_of_tables_are_protected() {
    let lost = |before: &str, marks: &[&str]| floppy_edit::status::lost_rows(before, "", marks);
    for no_table in [
        "```sh\ncat log \\\n| sort |\n| uniq\n```",
        "Run:\n\n    cat log \\\n    | sort |",
        "cat log \\\n| sort |",
        "<!--\n| a | b |\n|---|---|\n| c | d |\n-->",
    ] {
        assert_eq!(lost(no_table, &[]), [""; 0], "{no_table}");
    }
    assert_eq!(lost("Name | Now\n--|--\n**p\\|q** | 3\nProse.", &[]), ["p\\|q"]);
    assert_eq!(lost("| speed | 3 |\n| size | 4 |", &[]), ["speed", "size"]);
    assert_eq!(lost("|a|b|\n|-|-|\n| c | `x | y` worse |\n| worse | |", &["worse"]), ["c"]);
}

#[test]
fn content_is_read_as_a_body_of_its_own() {
    let set = |content| floppy_edit::status::set(&"## Next\n".into(), "Next", content).unwrap();
    assert_eq!(set("Two\nlines\n===\n\n# End"), "## Next\n\n### Two lines\n\n### End\n");
    assert_eq!(set("---\n\n# Plan #\n\n---"), "## Next\n\n---\n\n### Plan\n\n---\n");
}

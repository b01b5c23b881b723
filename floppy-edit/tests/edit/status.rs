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

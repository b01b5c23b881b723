use floppy_model::{
    Config, Date, DateError, Layout, Place, Plan, RelPath, Role, Settings, Thousands, clip,
    parse_date,
};
use floppy_testing::{memory, path, text};

#[test]
fn dates_in_any_certain_spelling() {
    for spelling in [
        "2026-03-14",
        "2026/3/14",
        "20260314",
        "14.03.2026",
        "03/14/2026",
        "14 March 2026",
        "Mar 14th, 2026",
        "Saturday, 14-Mar-2026",
        "2026年3月14日",
        "2026-03-14 23:59",
        "2026-03-14T10:00:00.5+02:00",
    ] {
        assert_eq!(parse_date(spelling), Ok(Date::constant(2026, 3, 14)), "{spelling}");
    }
    assert_eq!(parse_date("03.04.2026"), Err(DateError::Ambiguous));
    assert_eq!(parse_date("2026-02-31"), Err(DateError::NoSuchDay));
    for wrong in ["", "2026-03", "14/03/26", "soon", "before 2026-03-14", "2026-04-05/06"] {
        assert_eq!(parse_date(wrong), Err(DateError::Unrecognised), "{wrong}");
    }
}

#[test]
fn the_config_reads_as_the_bash_floppy_reads_it() {
    let config = Config::parse(
        "# memory_dir=no\n memory_dir = first \r\nmemory_dir=second\nproject_key=k\nmemory_project_key=\nmemory_language=\"ru\" # x\nnote_stale_days=\nindex_chars_max=9,000\n",
    );
    assert_eq!((config.memory_dir(), config.language()), ("first", "\"ru\" # x"));
    assert_eq!((config.public_key(), config.private_key()), (None, Some("k")));
    assert_eq!((config.note_stale_days(), config.index_chars_max()), (180, 24_500));
    assert_eq!(config.problems().len(), 1);
}

#[test]
fn a_setting_changes_in_place() {
    assert_eq!(Settings::set("# why\r\na = 1 \r\n", "a", "22"), "# why\r\na = 22 \r\n");
    assert_eq!(Settings::set("x\r\na=1", "b", "2"), "x\r\na=1\r\nb=2\r\n");
}

#[test]
fn the_folder_decides_scope_and_role() {
    let layout = Layout::floppy(Config::parse("memory_private_dir=mine"));
    let here = Place::new("laptop.local", Some("acme"));
    for (file, scope, holds, role) in [
        ("a/README.md", "project", true, Role::Note),
        ("mine.md", "project", true, Role::Note),
        ("mine/README.md", "private", true, Role::Readme),
        ("mine/machines/laptop/NOW.md", "machine", true, Role::Status),
        ("mine/machines/tower/a.md", "machine", false, Role::Note),
        ("mine/workplaces/acme/a.md", "workplace", true, Role::Note),
        ("common/shared/workplaces/other/a.md", "common", false, Role::Note),
        ("common/mine/a.png", "common-private", true, Role::Asset),
    ] {
        let found = layout.scope(&path(file));
        assert_eq!(
            (found.name(), found.holds_at(&here), layout.role(&path(file))),
            (scope, holds, role)
        );
        assert!(path(file).inside(&layout.scope_dir(&found)).is_some());
    }
}

#[test]
fn no_path_leaves_its_root() {
    for wrong in ["", ".", "..", "a/../../b", "/etc/passwd", "a\0"] {
        assert!(RelPath::new(wrong).is_err(), "{wrong}");
    }
    assert_eq!(path("./a//b/../c.md").as_str(), "a/c.md");
    assert_eq!(path("a/c.md").relative_to("ab/d"), "../../a/c.md");
}

#[test]
fn changes_to_one_file_fold_together() {
    let before = memory("\n=== a.md\none\n");
    let mut plan = Plan::new();
    plan.write(&path("a.md"), Some(&"one\n".into()), "two\n");
    plan.rename((&path("a.md")).into(), (&path("b.md")).into(), &"two\n".into(), "three\n");
    assert_eq!(plan.diff(str::to_owned), "--- a.md\n+++ b.md\n@@ -1 +1 @@\n-one\n+three\n");
    let after = before.after(&plan);
    assert_eq!((after.files().len(), text(&after, "b.md")), (1, "three\n"));

    plan.rename((&path("b.md")).into(), (&path("a.md")).into(), &"three\n".into(), "one\n");
    assert!(plan.is_empty());
}

#[test]
fn numbers_and_long_text_read_well() {
    assert_eq!(
        [0, 999, 1000, 1_234_567].map(|n| Thousands(n).to_string()),
        ["0", "999", "1,000", "1,234,567"]
    );
    assert_eq!(clip("один два три четыре", 16), "один два три…");
    assert_eq!(clip("short", 5), "short");
}

//! Pins, triggers and tags.

use floppy_model::TriggerKind::{Command, Error, Path};
use floppy_model::{Document, Note, RelPath, Scope, Trigger, TriggerError, TriggerKind};

fn note(fields: &str) -> Note {
    let text = format!("---\n{fields}\n---\n");
    Note::new(Document::parse(RelPath::fixed("a.md"), text.into()), Scope::default())
}

fn assert_matches(kind: TriggerKind, cases: &[(&str, &str, &str)]) {
    for (text, yes, no) in cases {
        let trigger = Trigger::new(kind, text).unwrap();
        assert!(trigger.matches(yes), "{text} misses {yes}");
        assert!(!trigger.matches(no), "{text} matches {no}");
    }
}

#[test]
fn a_glob_reads_as_in_a_gitignore() {
    assert_matches(
        Path,
        &[
            ("*.sql", "db/old/1.sql", "db/1.sqlite"),
            ("db/*.sql", "db/1.sql", "db/old/1.sql"),
            ("db/**/*.sql", "db/1.sql", "app/db/1.sql"),
            ("migrations", "app/migrations/1.py", "migrations.py"),
            ("app/api/", "app/api/v1/a.py", "app/apis/a.py"),
            ("/Makefile", "Makefile", "docs/Makefile"),
            ("./Makefile", "Makefile", "docs/Makefile"),
            ("src/**/*.{ts,tsx}", "src/a/b.tsx", "src/a/b.js"),
            (r"src\db\*.rs", "src/db/a.rs", "src/a.rs"),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/x/page.tsx"),
            ("**/*.yml", ".github/workflows/ci.yml", "ci.yaml"),
            ("cafe\u{301}/*", "café/a", "cafe/a"),
        ],
    );
}

#[test]
fn a_command_matches_whole_words_however_it_is_spaced() {
    assert_matches(
        Command,
        &[
            ("git push", "cd app && GIT  push -f", "git pushd"),
            ("git push", "git -C app --no-pager push", "git -C app stash push"),
            ("git push", "git -c a=b push", "git -v; push"),
            ("git push *", "git push origin", "git pull"),
            ("npm run test:*", "npm run test:unit", "npm run build"),
            ("rm", "/bin/rm x", "npm run format"),
            ("terraform apply", "terraform \\\n  apply", "terraform plan # applying"),
            ("--force", "git push --force-with-lease", "git push --forced"),
            ("a.*b", "echo a.*b", "echo a and b"),
        ],
    );
}

#[test]
fn an_error_matches_in_any_case_and_across_lines() {
    assert_matches(
        Error,
        &[("closed network connection", "use of Closed network\r\n connection", "closed network")],
    );
}

#[test]
fn what_could_never_work_is_refused() {
    let error = |kind, text| Trigger::new(kind, text).unwrap_err();
    assert_eq!(error(Command, " \n"), TriggerError::Empty);
    assert_eq!(error(Path, "/"), TriggerError::Empty);
    assert_eq!(error(Error, "404"), TriggerError::TooShort);
    assert_eq!(error(Command, "floppy wrap"), TriggerError::OwnCommand);
    assert_eq!(error(Path, "!*.md"), TriggerError::Negated);
    assert!(matches!(error(Path, "src/{a,b"), TriggerError::Glob(_)));
    for outside in ["../lib/*.rs", "~/notes", r"C:\app\*.cs"] {
        assert_eq!(error(Path, outside), TriggerError::Outside);
    }
}

#[test]
fn fields_are_read_as_people_write_them() {
    for fields in [
        "paths: [\"*.{ts,tsx}\", docs/**]",
        "metadata:\n  Paths:\n    - '*.{ts,tsx}'\n    - docs/**",
        "paths: *.{ts,tsx}, docs/**",
    ] {
        let globs: Vec<String> =
            note(fields).triggers(Path).iter().map(Trigger::to_string).collect();
        assert_eq!(globs, ["*.{ts,tsx}", "docs/**"], "{fields}");
    }
    assert_eq!(note("errors: no, not now").triggers(Error)[0].as_str(), "no, not now");
    assert_eq!(note("commands: git push, cut -d,").trigger_texts(Command), ["git push", "cut -d,"]);
    assert!(note("pinned: True").is_pinned() && note("pinned: \"yes\"").is_pinned());
    assert!(!note("pinned: false").is_pinned() && !note("pinned: maybe").is_pinned());
    for fields in ["tags: [ci, '#on call']", "tags: ci, on call", "tags: \"#ci #on call\""] {
        assert_eq!(note(fields).tags(), ["ci", "on call"], "{fields}");
    }
}

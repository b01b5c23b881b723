use floppy_model::{Anchors, Document, LinkForm, Memory};
use floppy_testing::{memory, path, plain};

const FILES: &str = "
=== caf\u{e9}.md
=== files/plan.png
=== files/re\u{301}sume\u{301}.pdf
=== rye.md
---
name: Why rye sinks
---
=== work/INDEX.md
=== work/db/pool.md
=== work/web/here.md
";

/// Where `link` leads from `work/web/here.md`, and how it says so.
fn follow<'a>(memory: &'a Memory, link: &str) -> Option<(&'a str, LinkForm)> {
    let document = Document::parse(path("work/web/here.md"), link.into());
    let link = &document.links()[0];
    let file = memory.linked_file(document.path(), link)?;
    Some((file.path().as_str(), memory.resolver().form("work/web", link, file.path())))
}

#[test]
fn each_form_leads_to_its_file() {
    for memory in [plain(FILES), memory(FILES)] {
        for (link, file, form) in [
            ("[[Why rye sinks]]", "rye.md", LinkForm::Name),
            ("[[Pool]]", "work/db/pool.md", LinkForm::FileName),
            ("![[Plan.PNG|300]]", "files/plan.png", LinkForm::FileName),
            ("[[INDEX]]", "work/INDEX.md", LinkForm::FileName),
            ("[[DB/pool#Size]]", "work/db/pool.md", LinkForm::Tail),
            ("[[../db/Pool]]", "work/db/pool.md", LinkForm::Relative),
            ("[[work/db/pool.md]]", "work/db/pool.md", LinkForm::FullPath),
            ("[[/work/db/pool]]", "work/db/pool.md", LinkForm::MemoryRoot),
            ("[x](../db/pool.md)", "work/db/pool.md", LinkForm::Relative),
            ("[x](/work/db/pool.md)", "work/db/pool.md", LinkForm::MemoryRoot),
            ("[x](../../cafe%CC%81.md)", "caf\u{e9}.md", LinkForm::Relative),
            (
                "[x](/files/r\u{e9}sum\u{e9}.pdf)",
                "files/re\u{301}sume\u{301}.pdf",
                LinkForm::MemoryRoot,
            ),
            ("[[r\u{e9}sum\u{e9}.pdf]]", "files/re\u{301}sume\u{301}.pdf", LinkForm::FileName),
            ("---\nup: \"[[db/pool]]\"\n---\n", "work/db/pool.md", LinkForm::Tail),
        ] {
            assert_eq!(follow(&memory, link), Some((file, form)), "{link}");
        }
        for link in ["[[b/pool]]", "[[/db/pool]]", "[[./pool]]", "[[plan]]", "[x](/pool.md)"] {
            assert_eq!(follow(&memory, link), None, "{link}");
        }
    }
}

#[test]
fn only_a_floppy_memory_has_a_project_above_it() {
    let link = "[x](/.agent-memory/rye.md)";
    assert_eq!(follow(&memory(FILES), link), Some(("rye.md", LinkForm::ProjectRoot)));
    assert_eq!(follow(&plain(FILES), link), None);
}

#[test]
fn only_a_plain_folder_looks_for_a_markdown_link_by_name() {
    for (link, file) in [("![](plan.png)", "files/plan.png"), ("[x](db/pool)", "work/db/pool.md")] {
        assert_eq!(follow(&plain(FILES), link).map(|found| found.0), Some(file));
        assert_eq!(follow(&memory(FILES), link), None);
    }
    let beside_a_folder = plain("=== work/db.md\n=== work/db/pool.md\n");
    assert_eq!(follow(&beside_a_folder, "[x](../db)"), None);
}

#[test]
fn a_tie_goes_to_the_own_folder_then_the_root_then_a_folder_below() {
    let mut files = vec!["work/web/x.md", "x.md", "work/web/old/x.md", "a/x.md"];
    while !files.is_empty() {
        let memory = plain(&files.iter().map(|file| format!("=== {file}\n")).collect::<String>());
        assert_eq!(follow(&memory, "[[x]]").unwrap().0, files.remove(0));
    }
}

#[test]
fn a_fragment_names_a_heading_as_github_or_obsidian_would() {
    let text = "# Deploy\n## Step 2.0 - The `Vec<u8>` *fix*\n## Notes\n# Cafe\u{301} <a id=\"Old\"></a>\n## Notes\n### C# [docs](b.md)\n> # Quoted\n\nLast\n----\n\n- item ^my-id\n\n# Own {#custom}\n```\n# Code\n```\n";
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let anchors = Anchors::of(&Document::parse(path("a.md"), text.into()));
        for fragment in [
            "step-20---the-vecu8-fix",
            "Step 2.0 - The `Vec<u8>` *fix*",
            "step 2 0 - the Vec u8 fix",
            "notes-1",
            "user-content-notes",
            "Deploy#Notes",
            "Caf\u{e9}#Notes#C docs",
            "caf\u{e9}",
            "c-docs",
            "old",
            "Quoted",
            "last",
            "^My-Id",
            "custom",
            "L3-L9",
            "top",
        ] {
            assert!(anchors.contains(fragment), "{fragment}");
        }
        for fragment in [
            "notes-2",
            "step-2-0-the-fix",
            "Code",
            "Notes#Deploy",
            "Deploy#Last",
            "^Notes",
            "my-id",
            "lol",
        ] {
            assert!(!anchors.contains(fragment), "{fragment}");
        }
    }
}

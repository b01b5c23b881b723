//! What must hold for any input to each of floppy's parsers.
//!
//! An input that broke a check goes among that parser's seeds, which the tests run.
//!
//! ```
//! floppy_fuzz::PARSERS.iter().for_each(|parser| (parser.check)(b"\xff---\n"));
//! ```

use floppy_edit::{Editor, merge_versions};
use floppy_import::Source;
use floppy_lint::{Linter, Printer, Surroundings};
use floppy_model::{
    Citation, Config, Date, Document, Frontmatter, Header, Layout, Memory, RelPath, Settings, Text,
    parse_date,
};
use floppy_quota::{Quota, Raise, Usage};

const TODAY: Date = Date::constant(2026, 6, 15);
/// Parts one input into several files or versions.
const SEPARATOR: char = '\u{c}';

/// One parser's check, and the inputs to start from.
pub struct Parser {
    /// Its name.
    pub name: &'static str,
    /// Panics if anything is wrong.
    pub check: fn(&[u8]),
    /// Well-formed inputs, then those that once broke it.
    pub seeds: &'static [&'static str],
}

/// Every parser.
pub const PARSERS: [Parser; 8] = [
    Parser {
        name: "frontmatter",
        check: frontmatter,
        seeds: &[
            "---\nname: a\ndescription: >-\n  Two\n  lines\nmetadata:\n  type: \"user\" # c\n  as_of: 4 March 2026\n  cites: [a.rs:1-2@0123456789ab]\n  replaces:\n    - 'b'\n---\n# H\n[[a|b]] [c](d.md) `é`\n",
            "---\r\nmetadata: {type: user}\r\nsuperseded_by: [[a]]\r\n---\r\n",
            "---\nup: '[a](a.md)'\n---\n> - <a href='é.md#h'><img src=b.png></a>\n\n|a|\n|-|\n|`b|c`|\n",
            "---\n ]\n---",
            "---\nmetadata:\n  e:\n e:\n---",
        ],
    },
    Parser {
        name: "index",
        check: index,
        seeds: &[
            "# M\n\n## A\n- [A](a.md) — hook\n  more\n| [B](b/INDEX.md) | x |\n1. [[a]]\n<<<<<<< x\n- [C](<c d.md>)\n=======\n>>>>>>> y\n[r]: a.md\n",
        ],
    },
    Parser {
        name: "config",
        check: config,
        seeds: &[
            "memory_dir=~/m\n# c\nindex_chars_max = 12\nwatched_dirs=a, b\r\nstatuses_now=.agent-memory/N.md",
        ],
    },
    Parser {
        name: "quota",
        check: quota,
        seeds: &[
            "chars_max=10\nnote_chars_max=5\npointers_max=2\npointer_line_max=9\nhalf_chars_max.root=3\ngrandfathered=a.md,b\n\u{c}chars_max=4294967295\n",
        ],
    },
    Parser { name: "heat", check: heat, seeds: &["2026-01-01 a\n2026-06-01 b\r\nbad\n"] },
    Parser {
        name: "transcripts",
        check: transcripts,
        seeds: &[
            "{\"type\":\"user\",\"sessionId\":\"s\",\"message\":{\"content\":[{\"type\":\"text\",\"text\":\"<a-b>x</a-b> No. é\"},{\"is_error\":true,\"content\":\"The user doesn't want, the user said: x\"}]},\"toolUseResult\":{\"answers\":{\"q\":\"a\"}}}\n",
            "{\"type\":\"session_meta\",\"payload\":{\"id\":\"i\",\"source\":\"cli\"}}\n{\"type\":\"response_item\",\"payload\":{\"type\":\"message\",\"role\":\"user\",\"content\":\"x\",\"output\":\"Exit code: 1\"}}\n",
        ],
    },
    Parser {
        name: "imports",
        check: imports,
        seeds: &[
            "{\"count\":2,\"results\":[{\"id\":\"1\",\"memory\":\"A [[b]]\",\"k\":1.10}]}",
            "{\"name\":\"A\",\"entityType\":\"person\",\"observations\":[\"x\"]}\n{\"from\":\"A\",\"to\":\"B\",\"relationType\":\"r\"}",
            "{\"files\":[{\"path\":\"a/b.md\",\"text\":\"---\\nabstract: x\\n---\\n\"}]}",
            "# M\n## S\n- [A](a.md) — hook\nA fact.\n## T\n- [B](d/b.md)\n\u{c}---\nname: x\ntype: user\nas_of: 2026-01-01\n---\n[[b]] [m](MEMORY.md)\u{c}---\nmetadata:\n  k: v\n---\n[a](../a.md)",
            "[[](.md)](.md)",
            "\u{c}\u{5}",
        ],
    },
    Parser {
        name: "merges",
        check: merges,
        seeds: &[
            "# N\n\n## A\n- [A](a.md)\nk_max=1\n\u{c}# N\n\n## A\n- [A](a.md)\n- [B](b.md)\nk_max=2\n\u{c}# N\n\n## B\nk_max=3\n[[pass]]\n",
            "\u{c}_max=1\u{c}e\n=1",
        ],
    },
];

fn text(bytes: &[u8]) -> Text {
    Text::decode(bytes.to_vec())
        .inspect(|text| assert_eq!(text.to_bytes(), bytes))
        .unwrap_or_default()
}

fn memory(layout: Layout, files: &[(&str, &str)]) -> Memory {
    Memory::from_texts(layout, files.iter().copied()).expect("relative paths")
}

/// Lints, prints and repairs in both layouts.
fn lint(files: &[(&str, &str)], config: Config) {
    for layout in [Layout::floppy(config), Layout::plain()] {
        let (memory, around) = (memory(layout, files), Surroundings::new().with_today(TODAY));
        Printer::new().text(&Linter::new().check(&memory, &around));
        Linter::new().fix(&memory, &around, true);
    }
}

fn frontmatter(bytes: &[u8]) {
    let text = text(bytes);
    let parse = |text: &str| Document::parse(RelPath::fixed("a.md"), text.into());
    lint(&[("MEMORY.md", "- [A](a.md)\n"), ("a.md", text.as_str())], Config::default());
    assert_eq!(floppy_text::mask_secrets(text.as_str()).len(), text.as_str().len());
    parse_date(text.as_str()).ok();
    text.as_str().parse::<Citation>().map(|cited| cited.drift(Some(bytes))).ok();
    let old = parse(text.as_str());
    assert!(old.blocks().is_sorted_by_key(|block| block.span().start));
    assert!(old.blocks().iter().all(|block| old.as_str().get(block.span()).is_some()));
    assert_eq!(old.links(), old.markdown().links());
    if matches!(old.header(), Header::Present(_)) {
        for key in ["description", "evidence"] {
            let new = parse(&Frontmatter::set(text.as_str(), key, "a: #b"));
            assert_eq!(
                (new.frontmatter().and_then(|fields| fields.text(key)), new.body()),
                (Some("a: #b"), old.body())
            );
        }
    }
}

fn index(bytes: &[u8]) {
    let text = text(bytes);
    let files = [
        ("MEMORY.md", text.as_str()),
        ("a.md", "A."),
        ("b/INDEX.md", text.as_str()),
        ("quota.lock", "pointers_max=3"),
    ];
    lint(&files, Config::default());
    floppy_index::resolve_conflicts(text.as_str());
    let memory = memory(Layout::floppy(Config::default()), &files);
    let mut editor = Editor::new(&memory);
    editor.split("").ok();
    editor.remove(&RelPath::fixed("a.md"), &floppy_edit::Successor::Unlinked).ok();
}

fn config(bytes: &[u8]) {
    let text = text(bytes);
    assert_eq!(Config::parse(&Settings::set(text.as_str(), "memory_dir", "x")).memory_dir(), "x");
    lint(&[("MEMORY.md", "- [A](a.md)\n"), ("a.md", "A.")], Config::parse(text.as_str()));
}

fn quota(bytes: &[u8]) {
    let text = text(bytes);
    let (old, new) = text.as_str().split_once(SEPARATOR).unwrap_or((text.as_str(), ""));
    let files = [("MEMORY.md", "# M\n"), ("a.md", "A note."), ("quota.lock", old)];
    lint(&files, Config::default());
    let usage = Usage::of(&memory(Layout::floppy(Config::default()), &files));
    Raise::between(old, new, &usage);
    if let Ok(moves) = floppy_quota::raise(&Quota::parse(old), &usage, None) {
        assert!(
            Raise::between(old, &floppy_quota::CapMove::apply(&moves, old), &usage)
                .iter()
                .all(|raise| raise.legal)
        );
    }
    floppy_consolidate::read_review(&text).ok();
}

fn heat(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let log = floppy_heat::HeatLog::parse(&text);
    assert!(log.reads() + log.damaged_lines().len() <= text.lines().count());
    Linter::new().check(
        &memory(Layout::floppy(Config::default()), &[("a.md", "A.")]),
        &Surroundings::new().with_today(TODAY).with_heat(log),
    );
}

fn transcripts(bytes: &[u8]) {
    let read = floppy_agent::transcript::read(bytes, |turn| {
        assert!(!turn.text.is_empty());
        std::ops::ControlFlow::Continue(())
    });
    if let Ok(reading) = read {
        assert_eq!(reading.bytes, bytes.len() as u64);
    }
}

fn imports(bytes: &[u8]) {
    let text = text(bytes);
    let files = ["MEMORY.md", "a.md", "d/b.md"]
        .map(RelPath::fixed)
        .into_iter()
        .zip(text.as_str().split(SEPARATOR).map(|part| Ok(part.into())));
    let source = Source::of_json("", text.as_str(), None)
        .unwrap_or_else(|_| Source::of_folder("", files, None));
    let empty = memory(Layout::floppy(Config::default()), &[("MEMORY.md", "# Memory\n")]);
    let (mut editor, mut options) = (Editor::new(&empty), floppy_import::Options::default());
    options.today = Some(TODAY);
    floppy_import::import(&mut editor, &source, &options).expect("an import that applies");
    let findings = Linter::new().check(editor.memory(), &Surroundings::new().with_today(TODAY));
    assert!(!findings.failed(), "{}", Printer::new().line(&findings.diagnostics()[0]));
    assert!(
        floppy_import::import(&mut editor, &source, &options)
            .is_ok_and(|again| again.imported.is_empty()),
        "a second run adds a note"
    );
}

fn merges(bytes: &[u8]) {
    let text = text(bytes);
    let [base, ours, theirs] = text.as_str().splitn(3, SEPARATOR).collect::<Vec<_>>()[..] else {
        return;
    };
    for name in ["MEMORY.md", "NOW.md", "quota.lock", "consolidate.toml"] {
        let merged = merge_versions(name, base, ours, theirs);
        assert!(merged.conflicts == 0 || merged.text.contains("<<<<<<<"));
        let is_new = |word: &&str| word.chars().all(char::is_alphabetic) && !base.contains(word);
        let mut new_words = ours.split_whitespace().chain(theirs.split_whitespace()).filter(is_new);
        // A setting that both sides changed is written anew.
        assert!(
            name == "quota.lock" || new_words.all(|word| merged.text.contains(word)),
            "{name} lost a word: {:?}",
            merged.text
        );
    }
}

#[test]
fn every_seed_passes_its_check() {
    for parser in PARSERS {
        parser.seeds.iter().for_each(|seed| (parser.check)(seed.as_bytes()));
    }
}

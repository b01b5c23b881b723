//! Notes that a rule file already covers.

use floppy_consolidate::{
    Decision, Kind, Pass, RuleFile, Verdict, apply_with_rules, propose, read_review, write_review,
};
use floppy_edit::Editor;
use floppy_model::Memory;
use floppy_testing::{TODAY, memory, path, text};

use crate::{appended, decide, options};

pub(crate) const NOTES: &str = "
=== use-pnpm.md
---
description: Install packages with pnpm 9, never with yarn
---
The lockfile is pnpm's, so run `pnpm install --frozen-lockfile`.

**Why:** Two lockfiles drifted apart once.
=== ci.md +
The runners cache modules. See [[use-pnpm]].
";

pub(crate) const RULES: &str = "# Rules

- Commit messages are imperative.
- Never use yarn. Packages are installed with pnpm 9, which owns the lockfile:
  run `pnpm install --frozen-lockfile`.
";

pub(crate) fn rules(text: &str) -> Vec<RuleFile> {
    vec![RuleFile::new(path("AGENTS.md"), text.into())]
}

fn pass(memory: &Memory, text: &str) -> Pass {
    let mut options = options(memory);
    options.rules = rules(text);
    propose(memory, &options)
}

/// Why the note is only listed as related.
fn doubt(notes: &str, rules: &str) -> String {
    let pass = pass(&memory(notes), rules);
    assert_eq!(pass.proposals, []);
    pass.related.iter().find(|it| it.notes == [path("use-pnpm.md")]).unwrap().reasons[1].clone()
}

#[test]
fn a_reworded_rule_replaces_the_note_and_its_links_name_the_file() {
    let before = memory(NOTES);
    let proposals = pass(&before, RULES).proposals;
    assert_eq!(proposals[0].action(), "delete use-pnpm.md, covered by AGENTS.md");
    assert!(proposals[0].reasons[0].starts_with("AGENTS.md:4 has "));
    assert!(proposals[0].reasons[1].contains("\"Why\" is not there"));

    let file = write_review(&proposals).replace("decision = \"\"", "decision = \"approve\"");
    let decisions = read_review(&file.into()).unwrap();
    let mut editor = Editor::new(&before);
    let with_crlf = rules(&RULES.replace('\n', "\r\n"));
    apply_with_rules(&mut editor, &decisions, &with_crlf, TODAY).unwrap();
    assert!(editor.memory().find("use-pnpm").is_none());
    assert!(text(editor.memory(), "ci.md").contains("See use-pnpm (`AGENTS.md`)."));
}

#[test]
fn a_note_that_differs_or_says_more_is_only_related() {
    let opposite = RULES.replace("Never use yarn", "Use yarn").replace("are inst", "are not inst");
    assert_eq!(doubt(NOTES, &opposite), "one of the two may deny what the other says");
    assert_eq!(doubt(NOTES, &RULES.replace("pnpm 9", "pnpm 19")), "only the note has `9`");
    let longer = NOTES.replace("**Why", "Corepack hangs behind proxies.\n\n**Why");
    assert_eq!(doubt(&longer, RULES), "only the note says \"Corepack hangs behind proxies\"");
    let pinned = NOTES.replacen("description:", "pinned: true\ndescription:", 1);
    assert!(doubt(&pinned, RULES).contains("pin"));
    let story = NOTES.replace("once.", &"and a release broke. ".repeat(20));
    assert!(doubt(&story, RULES).starts_with("most of the note is its \"Why\""));
}

#[test]
fn another_answer_to_the_same_question_is_no_cover() {
    let note = "=== billing-postgres.md\n---\ndescription: The billing service keeps its invoices and refunds in Postgres\n---\n";
    let rule = "The billing service keeps its invoices and refunds in Postgres.";
    for note in [note, &note.replace("billing-postgres", "store")] {
        assert_eq!(pass(&memory(note), rule).proposals.len(), 1);
        assert_eq!(pass(&memory(note), &rule.replace("Postgres", "MySQL")).proposals, []);
    }
}

#[test]
fn a_comment_a_pointer_and_scattered_words_are_no_cover() {
    let filler = "\n\nEach release gets a changelog entry, a tag and an announcement.".repeat(12);
    for rules in [
        format!("<!--\n{RULES}-->\n"),
        format!("{RULES}\nThe reasons are in `.agent-memory/use-pnpm.md`.\n"),
        RULES.replace(" which owns", &format!("{filler}\n\nwhich owns")),
    ] {
        assert_eq!(pass(&memory(NOTES), &rules).proposals, [], "{rules}");
    }
}

#[test]
fn a_changed_or_missing_file_refuses_the_approval() {
    let before = memory(NOTES);
    let proposal = &pass(&before, RULES).proposals[0];
    let approval = [Decision::new(proposal, Verdict::Approve)];
    let changed = format!("{RULES}\nMore.\n");
    let mut editor = Editor::new(&before);
    let outcome = apply_with_rules(&mut editor, &approval, &rules(&changed), TODAY).unwrap();
    assert!(outcome.refused[0].ends_with("`AGENTS.md` has changed since this was proposed"));
    assert!(editor.plan().is_empty());
    assert!(decide(&before, &approval).1.refused[0].contains("not among the project's rule files"));
    assert_ne!(pass(&before, &changed).proposals[0].id, proposal.id);
}

#[test]
fn a_refusal_outlasts_changes_to_the_file_and_leaves_a_rewrite_open() {
    let before = memory(NOTES);
    let refusal = Decision::new(&pass(&before, RULES).proposals[0], Verdict::Decline);
    let (after, _) = decide(&before, &[refusal]);
    assert_eq!(pass(&after, &format!("{RULES}\nMore.\n")).declined, 1);
    assert_eq!(pass(&appended(&after, "use-pnpm.md"), RULES).declined, 0);
    let mut options = options(&after);
    options.drifted.insert(path("use-pnpm.md"));
    assert_eq!(propose(&after, &options).proposals[0].kind, Kind::Rewrite);
}

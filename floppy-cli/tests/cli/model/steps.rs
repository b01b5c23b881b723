//! The things that agents and people do.

use std::path::PathBuf;

use super::world::{CODE_MARK, PRIVATE, SECRET_START, Words, World, words_in};
use crate::MEMORY;

/// About how many writes and git calls a note's write and a whole wrap make.
const WRITE_POINTS: usize = 16;
const WRAP_POINTS: usize = 130;

struct Note {
    slug: String,
    file: PathBuf,
    words: Words,
}

impl World {
    pub(super) fn step(&mut self) {
        let at = self.random.usize(..self.trees.len());
        match self.random.u8(..100) {
            0..16 => self.add(at, "project"),
            16..20 => self.add(at, "private"),
            20..28 => self.append(at),
            28..33 => self.append_by_hand(at),
            33..37 => self.rename(at),
            37..39 => self.merge(at),
            39..41 => self.remove(at),
            41..45 => self.make_private(at),
            45..51 => self.save_code(at),
            51..55 => self.commit_by_hand(at),
            55..58 => self.leak(at),
            58..61 => self.force_push(at),
            61..66 => self.push_code(at),
            _ => self.wrap(at),
        }
    }

    /// One of the shared notes that the model has written. The newest are the likeliest to be unpushed.
    fn pick_note(&mut self, at: usize) -> Option<Note> {
        let mut notes = Vec::new();
        for (path, bytes) in self.trees[at].sandbox.snapshot(MEMORY) {
            let name = path.file_name().unwrap().to_str().unwrap();
            let number = name.strip_prefix("note-").and_then(|rest| rest.strip_suffix(".md"));
            let file = PathBuf::from(MEMORY).join(&path);
            if let Some(Ok(number)) = number.map(str::parse::<usize>)
                && !file.starts_with(PRIVATE)
            {
                let words = words_in(&String::from_utf8_lossy(&bytes));
                notes.push((number, Note { slug: format!("note-{number}"), file, words }));
            }
        }
        notes.sort_by_key(|(number, _)| std::cmp::Reverse(*number));
        notes.truncate(4);
        self.random.choice(notes).map(|(_, note)| note)
    }

    fn new_slug(&mut self) -> String {
        format!("note-{}", self.next_number())
    }

    /// Runs a write, whose `words` must be there if it says that it succeeded.
    fn write(&mut self, at: usize, arguments: &[&str], words: &[&String]) {
        if self.floppy(at, arguments, WRITE_POINTS).code == 0 {
            let all = &self.trees[at].shared_words() | &self.trees[at].private_words();
            self.require(words.iter().all(|word| all.contains(*word)), || {
                "it was not written".to_owned()
            });
            self.events.push("written");
        }
    }

    fn add(&mut self, at: usize, scope: &str) {
        let (slug, description, body) = (self.new_slug(), self.word(), self.word());
        if scope == "private" {
            self.private.extend([description.clone(), body.clone()]);
        }
        let half = self.random.choice(["root", "api", "ops"]).unwrap();
        let arguments =
            ["add", &slug, "-d", &description, "--body", &body, "--scope", scope, "--half", half];
        self.write(at, &arguments, &[&description, &body]);
    }

    fn append(&mut self, at: usize) {
        let Some(note) = self.pick_note(at) else { return };
        let word = self.word();
        self.write(at, &["edit", &note.slug, "--append", &word], &[&word]);
    }

    fn append_by_hand(&mut self, at: usize) {
        let Some(note) = self.pick_note(at) else { return };
        let word = self.word();
        let sandbox = &self.trees[at].sandbox;
        sandbox.write(&note.file, format!("{}\n{word}\n", sandbox.read(&note.file)));
        self.record(at, &format!("append {word} to {} by hand", note.slug));
    }

    fn rename(&mut self, at: usize) {
        let Some(note) = self.pick_note(at) else { return };
        let slug = self.new_slug();
        self.write(at, &["mv", &note.slug, &slug], &[]);
    }

    fn merge(&mut self, at: usize) {
        let Some((gone, kept)) = self.pick_note(at).zip(self.pick_note(at)) else { return };
        // The survivor keeps its own description.
        let text = self.trees[at].sandbox.read(&gone.file);
        let descriptions = text.lines().filter(|line| line.starts_with("description"));
        self.dropping = descriptions.flat_map(words_in).collect();
        self.write(at, &["merge", &gone.slug, "--into", &kept.slug], &[]);
    }

    fn remove(&mut self, at: usize) {
        let Some(note) = self.pick_note(at) else { return };
        self.dropping = note.words;
        self.write(at, &["rm", &note.slug, "--force"], &[]);
    }

    fn make_private(&mut self, at: usize) {
        let Some(note) = self.pick_note(at) else { return };
        let run = self.floppy(at, &["mv", &note.slug, "--scope", "private"], WRITE_POINTS);
        if run.code == 0 {
            let unshared = &(&note.words - &self.published) - &self.trees[at].shared_words();
            self.private.extend(unshared);
        }
        self.retired.extend(note.words);
    }

    fn code_file(&mut self) -> String {
        format!("code-{}.rs", self.random.u8(..4))
    }

    /// Changes the remote's version of a file, which a work tree may have changed too.
    fn push_code(&mut self, at: usize) {
        let (path, subject) = (self.code_file(), format!("Code {}", self.next_number()));
        let teammate = &self.teammate;
        teammate.git(&["fetch", "--quiet"]);
        teammate.git(&["reset", "--quiet", "--hard", "origin/main"]);
        let old = if teammate.has(&path) { teammate.read(&path) } else { String::new() };
        teammate.write(&path, format!("// {subject}\n{old}")).commit(&subject);
        teammate.git(&["push", "--quiet"]);
        self.tips = self.remote_tips();
        self.record(at, &format!("a teammate pushes {path}"));
    }

    fn save_code(&mut self, at: usize) {
        let path = self.code_file();
        let line = format!("{CODE_MARK}{}\n", self.next_number());
        let stages = self.random.bool();
        let tree = &mut self.trees[at];
        let old = if tree.sandbox.has(&path) { tree.sandbox.read(&path) } else { String::new() };
        let text = old + &line;
        tree.sandbox.write(&path, &text);
        if stages {
            tree.sandbox.git(&["add", &path]);
            tree.staged.insert(path.clone(), text.clone());
        }
        tree.unsaved.insert(path.clone(), text);
        self.record(at, &format!("save {path}, staged: {stages}"));
    }

    fn commit_by_hand(&mut self, at: usize) {
        let subject = format!("By hand {}", self.next_number());
        let tree = &mut self.trees[at];
        tree.sandbox.commit(&subject);
        tree.unsaved.clear();
        tree.staged.clear();
        self.record(at, &format!("commit everything as `{subject}`"));
    }

    fn leak(&mut self, at: usize) {
        let secret = format!("{}{:04}\n", &floppy_testing::token()[..36], self.next_number());
        let bytes: Vec<u8> = match self.random.u8(..3) {
            0 => secret.into_bytes(),
            1 => [b"caf\xe9 ", secret.as_bytes()].concat(),
            _ => secret.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        assert!(floppy_testing::token().starts_with(SECRET_START));
        self.trees[at].sandbox.write(".agent-memory/leak.txt", bytes);
        self.record(at, "save a secret");
        if self.random.bool() {
            self.commit_by_hand(at);
            std::fs::remove_file(self.trees[at].sandbox.dir.join(".agent-memory/leak.txt"))
                .unwrap();
        }
    }

    /// Takes the last commit off the remote's `main`.
    fn force_push(&mut self, at: usize) {
        let subject = self.remote.git(&["log", "-1", "--format=%s", "main"]);
        if subject == "Init" {
            return;
        }
        let removed = self.remote.git(&["diff", "--unified=0", "--text", "main^", "main"]);
        self.retired.extend(words_in(&removed));
        self.remote.git(&["push", "--quiet", "--force", ".", "main^:refs/heads/main"]);
        self.tips = self.remote_tips();
        self.record(at, &format!("force-push without `{subject}`"));
        self.purged.insert(subject);
        self.events.push("force-push");
    }

    fn wrap(&mut self, at: usize) {
        let subject = format!("Wrap {}", self.next_number());
        let note = self.pick_note(at);
        let mut arguments = vec!["wrap", "-m", &subject];
        match (self.random.u8(..10), &note) {
            (0..4, _) => arguments.push("--push"),
            (4, _) => arguments.push("--no-push"),
            (5..7, Some(note)) => arguments.push(&note.slug),
            _ => {}
        }
        let run = self.floppy(at, &arguments, WRAP_POINTS);
        let signs = [
            ("pushed 1", "pushed"),
            ("pulled ", "pulled"),
            ("a force-push removed", "left out"),
            ("not pushed: ", "kept back"),
            ("another version", "conflict"),
            ("conflict with uncommitted", "stood back"),
            ("Refused for", "refused"),
            ("finished a sync", "finished"),
        ];
        let said = run.out + &run.err;
        self.events.extend(
            signs.into_iter().filter(|(sign, _)| said.contains(sign)).map(|(_, event)| event),
        );
        self.react(at, &said);
    }

    /// Does what a person would about a wrap that stopped, so that no work tree is stuck for the rest of the run.
    fn react(&mut self, at: usize, said: &str) {
        let sandbox = self.trees[at].sandbox.clone();
        if let Some((_, rest)) = said.split_once("`git reset ") {
            sandbox.git(&["reset", "--quiet", rest.split('`').next().unwrap()]);
            self.trees[at].staged.clear();
            self.record(at, "follow the hint");
        } else if said.contains("Refused for") && !said.contains("no storage space") {
            std::fs::remove_file(sandbox.dir.join(".agent-memory/leak.txt")).ok();
            // A dangling pointer is dropped with its words.
            self.retired.extend(&self.trees[at].shared_words() - &self.words_in_notes(at));
            self.floppy(at, &["lint", "--unsafe-fixes"], 0);
        } else if ["another version", "conflict with uncommitted", "bring it back"]
            .iter()
            .any(|sign| said.contains(sign))
        {
            let tree = &mut self.trees[at];
            let branch = if self.tips.contains_key(tree.branch) { tree.branch } else { "main" };
            sandbox.git(&["fetch", "--quiet"]);
            sandbox.git(&["reset", "--quiet", "--hard", &format!("origin/{branch}")]);
            sandbox.git(&["clean", "--quiet", "--force", "-d"]);
            tree.unsaved.clear();
            tree.staged.clear();
            self.record(at, "start again from the remote");
        }
    }

    fn words_in_notes(&self, at: usize) -> Words {
        let mut files = self.trees[at].sandbox.snapshot(".");
        files.retain(|path, _| !path.ends_with("MEMORY.md") && !path.ends_with("INDEX.md"));
        files.values().flat_map(|bytes| words_in(&String::from_utf8_lossy(bytes))).collect()
    }
}

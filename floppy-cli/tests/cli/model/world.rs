//! What the model knows, and what must hold after each step.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use floppy_testing::{Run, Sandbox};

use crate::{clone, with_remote};

/// How each word that the model follows begins.
const MARK: &str = "canary";
pub(super) const CODE_MARK: &str = "canarycode";
pub(super) const SECRET_START: &str = "ghp_";
pub(super) const PRIVATE: &str = ".agent-memory/private";

pub(super) type Words = BTreeSet<String>;

pub(super) struct Tree {
    pub(super) sandbox: Sandbox,
    /// The work tree that holds its private scope.
    pub(super) main: Sandbox,
    pub(super) branch: &'static str,
    /// The code that was saved by hand and is not committed, by path.
    pub(super) unsaved: BTreeMap<String, String>,
    /// The part of that which was staged too.
    pub(super) staged: BTreeMap<String, String>,
}

pub(super) struct World {
    pub(super) random: fastrand::Rng,
    pub(super) trees: Vec<Tree>,
    pub(super) remote: Sandbox,
    /// The clone of somebody who only writes code, and does not use floppy.
    pub(super) teammate: Sandbox,
    /// Words that somebody removed or withdrew on purpose, which a pull may take away.
    pub(super) retired: Words,
    /// Words that the next command is asked to drop, even if an interrupted move has made them private.
    pub(super) dropping: Words,
    /// Words that must never reach the remote.
    pub(super) private: Words,
    /// Words that the remote has ever had.
    pub(super) published: Words,
    /// The subjects of the commits that a force-push removed from `main`.
    pub(super) purged: BTreeSet<String>,
    /// The remote's branches when it was last looked at.
    pub(super) tips: BTreeMap<String, String>,
    pub(super) events: Vec<&'static str>,
    serial: usize,
    log: Vec<String>,
}

pub(super) fn words_in(text: &str) -> Words {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| word.starts_with(MARK)).map(str::to_owned).collect()
}

fn words_below(sandbox: &Sandbox, dir: &str, skipped: &str) -> Words {
    let mut words = Words::new();
    for (path, bytes) in sandbox.snapshot(dir) {
        // Text that is only in a temporary file is as good as lost.
        if !path.starts_with(skipped) && path.extension().is_none_or(|ending| ending != "tmp") {
            words.extend(words_in(&String::from_utf8_lossy(&bytes)));
        }
    }
    words
}

impl Tree {
    pub(super) fn shared_words(&self) -> Words {
        words_below(&self.sandbox, ".", PRIVATE)
    }

    pub(super) fn private_words(&self) -> Words {
        words_below(&self.main, PRIVATE, "none")
    }
}

impl World {
    pub(super) fn new(seed: u64) -> Self {
        let first = with_remote();
        first.ok(&["init"]);
        first.commit("Init").git(&["push", "--quiet"]);
        first.git(&["worktree", "add", "--quiet", "-b", "topic", "../linked"]);
        let tree = |sandbox: &Sandbox, main: &Sandbox, branch| Tree {
            sandbox: sandbox.clone(),
            main: main.clone(),
            branch,
            unsaved: BTreeMap::new(),
            staged: BTreeMap::new(),
        };
        let mut trees =
            vec![tree(&first, &first, "main"), tree(&first.at("../linked"), &first, "topic")];
        for name in ["second", "third"] {
            let sandbox = clone(&first, name);
            trees.push(tree(&sandbox, &sandbox, "main"));
        }
        let mut world = Self {
            random: fastrand::Rng::with_seed(seed),
            trees,
            remote: first.at("../remote.git"),
            teammate: clone(&first, "teammate"),
            retired: Words::new(),
            dropping: Words::new(),
            private: Words::new(),
            published: Words::new(),
            purged: BTreeSet::new(),
            tips: BTreeMap::new(),
            events: Vec::new(),
            serial: 0,
            log: vec![format!("seed {seed}")],
        };
        world.tips = world.remote_tips();
        world
    }

    pub(super) fn next_number(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    /// A word that occurs nowhere else.
    pub(super) fn word(&mut self) -> String {
        format!("{MARK}word{}", self.next_number())
    }

    pub(super) fn record(&mut self, at: usize, what: &str) {
        self.log.push(format!("tree {at}: {what}"));
    }

    #[track_caller]
    pub(super) fn require(&self, holds: bool, fault: impl FnOnce() -> String) {
        assert!(holds, "{}\n\n{}", self.log.join("\n"), fault());
    }

    /// Runs floppy in a work tree, and checks all that must hold afterwards.
    ///
    /// One run in four dies or finds the disk full at one of its first `points` writes and git calls.
    pub(super) fn floppy(&mut self, at: usize, arguments: &[&str], points: usize) -> Run {
        let mut fault = String::new();
        if points > 0 && self.random.u8(..4) == 0 {
            let kind = if self.random.bool() { "kill" } else { "full" };
            fault = format!("{kind}:{}", self.random.usize(..points));
        }
        let dropping = std::mem::take(&mut self.dropping);
        self.retired.extend(dropping.iter().cloned());
        let tree = &self.trees[at];
        let mut expected = &tree.shared_words() - &self.retired;
        expected.extend(&tree.private_words() - &dropping);
        let run = tree.sandbox.with("FLOPPY_FAULT", &fault).run(arguments);
        self.record(
            at,
            &format!(
                "{fault} floppy {} exits {}\n{}{}",
                arguments.join(" "),
                run.code,
                run.out,
                run.err
            ),
        );
        // A refusal also fails, so only the fault's own traces show that it struck.
        if run.code == -1 {
            self.require(fault.starts_with("kill"), || "floppy died by itself".to_owned());
            self.events.push("killed");
        }
        if format!("{}{}", run.out, run.err).contains(&ErrorKind::StorageFull.to_string()) {
            self.events.push("out of space");
        }
        self.require(run.code != 101, || "floppy panicked".to_owned());

        let tree = &self.trees[at];
        let lost = &(&expected - &tree.shared_words()) - &tree.private_words();
        self.require(lost.is_empty(), || format!("lost: {lost:?}"));
        for (path, text) in &tree.unsaved {
            self.require(tree.sandbox.read(path) == *text, || format!("{path} was changed"));
        }
        for (path, text) in &tree.staged {
            let staged = tree.sandbox.git(&["show", &format!(":{path}")]);
            self.require(staged == text.trim_end(), || format!("{path} is no longer staged"));
        }
        self.check_remote(arguments.contains(&"--push"));
        run
    }

    pub(super) fn remote_tips(&self) -> BTreeMap<String, String> {
        let listed = self.remote.git(&["for-each-ref", "--format=%(refname:short) %(objectname)"]);
        let tips = listed.lines().map(|line| line.split_once(' ').unwrap());
        tips.map(|(branch, id)| (branch.to_owned(), id.to_owned())).collect()
    }

    fn check_remote(&mut self, may_push_code: bool) {
        let tips = self.remote_tips();
        for (branch, tip) in &tips {
            let old = self.tips.get(branch).unwrap_or(&self.tips["main"]).clone();
            if old == *tip {
                continue;
            }
            if self.tips.contains_key(branch) {
                let dropped = self.remote.git(&["rev-list", &format!("{tip}..{old}")]);
                self.require(dropped.is_empty(), || format!("{branch} lost {dropped}"));
            }
            let range = format!("{old}..{tip}");
            for subject in self.remote.git(&["log", "--format=%s", &range]).lines() {
                let is_back = branch == "main" && self.purged.contains(subject);
                self.require(!is_back, || format!("the removed commit `{subject}` is back"));
            }
            // Without its zero bytes, UTF-16 reads as ASCII.
            let sent =
                self.remote.git(&["log", "--patch", "--text", "-m", &range]).replace('\0', "");
            self.require(!sent.contains(SECRET_START), || "a secret is on the remote".to_owned());
            for word in &words_in(&sent) - &self.published {
                self.require(!self.private.contains(&word), || format!("{word} is private"));
                let is_code = word.starts_with(CODE_MARK);
                self.require(may_push_code || !is_code, || format!("{word} is code"));
                self.published.insert(word);
            }
        }
        self.tips = tips;
    }
}

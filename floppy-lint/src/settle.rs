//! Makes repairs until none is left, and never leaves a memory worse than it was.

use std::collections::{BTreeMap, BTreeSet};

use floppy_edit::Editor;
use floppy_model::{Location, Memory, Plan, RelPath};

use crate::{Context, Fixes, Linter, Repairs, Severity, Surroundings};

/// Far more than the built-in rules need. It stops two rules that undo each other.
const ROUNDS_MAX: usize = 20;
/// How often the repairs are planned again without the files that they would harm.
const ATTEMPTS_MAX: usize = 4;
/// The rules whose findings a split mends. Its repairs are counted under the first that runs.
const SPLIT_RULES: [&str; 2] = ["pointer-quota", "index-truncated"];

impl Linter {
    /// Plans every repair that the rules can make, until none is left. `memory` is not changed.
    ///
    /// The result has no more errors than `memory`, and no repair crosses a ceiling. Unless
    /// `allow_unsafe`, none loses text or moves a note. With it, a full index is split.
    pub fn fix(&self, memory: &Memory, surroundings: &Surroundings, allow_unsafe: bool) -> Repairs {
        let mut run = Run { linter: self, surroundings, allow_unsafe, spared: BTreeSet::new() };
        let mut repairs = run.settle(memory);
        if repairs.plan.is_empty() {
            return repairs;
        }
        let before = run.errors(memory);
        for _ in 0..ATTEMPTS_MAX {
            let after = run.errors(&memory.after(&repairs.plan));
            if after.values().sum::<usize>() <= before.values().sum() {
                return Repairs { spared: run.spared, ..repairs };
            }
            // For example, a pointer to a list of dead links makes an index of it, and errors of those.
            let harmed =
                after.iter().filter(|(file, errors)| before.get(*file).unwrap_or(&0) < errors);
            run.spared.extend(harmed.filter_map(|(file, _)| file.clone()));
            repairs = run.settle(memory);
        }
        let changed = repairs.plan.changes().filter_map(|change| change.location().in_memory());
        run.spared.extend(changed.cloned());
        Repairs { spared: run.spared, ..Repairs::default() }
    }
}

struct Run<'a> {
    linter: &'a Linter,
    surroundings: &'a Surroundings,
    allow_unsafe: bool,
    /// The files that get no repair.
    spared: BTreeSet<RelPath>,
}

impl Run<'_> {
    fn settle(&self, memory: &Memory) -> Repairs {
        let runs = |name: &&str| {
            self.linter.rule(name).is_some_and(|it| self.linter.runs(it, memory.layout()))
        };
        let split_rule = SPLIT_RULES.into_iter().find(runs).filter(|_| self.allow_unsafe);
        let mut repairs = Repairs::default();
        let mut memory = memory.clone();
        for _ in 0..ROUNDS_MAX {
            if self.repair_once(&mut memory, &mut repairs, split_rule.is_some()) {
                continue;
            }
            // Last, so that the groups are chosen once, with every pointer in place.
            let Some(rule) = split_rule else { break };
            let (indexes, step) = self.split(&memory, &repairs.plan);
            if step.is_empty() {
                break;
            }
            *repairs.made.entry(rule).or_default() += indexes;
            memory = memory.after(&step);
            repairs.plan.then(step);
        }
        repairs
    }

    /// Lets each rule make its repairs, and tells whether any did.
    fn repair_once(&self, memory: &mut Memory, repairs: &mut Repairs, will_split: bool) -> bool {
        let mut has_repaired = false;
        repairs.held_back.clear();
        for rule in self.linter.rules() {
            if !self.linter.runs(rule, memory.layout()) {
                continue;
            }
            let covers = |path: &RelPath| {
                self.linter.covers(rule, memory.layout(), path) && !self.spared.contains(path)
            };
            let context = Context::new(memory, self.surroundings);
            let mut fixes = Fixes::new(&context, self.allow_unsafe, covers);
            if will_split {
                fixes.let_indexes_grow();
            }
            rule.fix(&context, &mut fixes);
            repairs.held_back.append(&mut fixes.held_back);
            let made = fixes.len();
            let step = fixes.into_plan();
            if !step.is_empty() {
                *repairs.made.entry(rule.name()).or_default() += made;
                *memory = memory.after(&step);
                repairs.plan.then(step);
                has_repaired = true;
            }
        }
        has_repaired
    }

    /// How many indexes are split, and the plan for that. `earlier` may have changed a status file.
    fn split(&self, memory: &Memory, earlier: &Plan) -> (usize, Plan) {
        let mut editor = Editor::new(memory);
        let context = Context::new(memory, self.surroundings);
        for (location, text) in context.statuses().unwrap_or_default() {
            let changed = earlier.get(location).and_then(|change| change.after());
            let text = changed
                .map_or_else(|| text.clone(), |bytes| floppy_model::Text::decode(bytes.to_vec()));
            if let Ok(text) = text {
                editor = editor.with_status(location.clone(), text);
            }
        }
        match editor.split_full() {
            Ok(indexes) => (indexes.len(), editor.into_plan()),
            Err(_) => (0, Plan::new()),
        }
    }

    /// How many errors each file has. Those of no file of the memory are under `None`.
    fn errors(&self, memory: &Memory) -> BTreeMap<Option<RelPath>, usize> {
        let can_fail = |rule: &str| self.linter.can_fail(rule, memory.layout());
        let mut errors = BTreeMap::new();
        for found in self.linter.check_only(memory, self.surroundings, can_fail).diagnostics() {
            if found.severity() == Severity::Error {
                *errors
                    .entry(found.location().and_then(Location::in_memory).cloned())
                    .or_default() += 1;
            }
        }
        errors
    }
}

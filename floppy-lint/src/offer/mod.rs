//! Gives each diagnostic the repair that its rule proposes for it.
//!
//! A rule reports its faults and proposes its repairs in separate calls, since `--fix` runs without
//! a check. They are paired by place: a repair belongs to the first fault that its first edit touches.

mod pointers;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use floppy_model::{Location, Memory, RelPath, Splice};
use floppy_text::find_secrets;

use crate::fixes::Repair;
use crate::{Applicability, Context, Diagnostic, Edit, Fix, Fixes, Rule};

/// All of a file, however long it is.
const WHOLE_FILE: Range<usize> = 0..usize::MAX;

/// A repair that has not yet found its diagnostic.
struct Offer {
    at_fault: RelPath,
    /// The bytes of that file which it is about.
    span: Range<usize>,
    edits: Vec<Edit>,
}

/// Fills in the fixes of one rule's diagnostics.
pub(crate) fn offer_fixes<'a>(
    rule: &dyn Rule,
    context: &'a Context<'a>,
    covers: impl Fn(&RelPath) -> bool + Copy + 'a,
    diagnostics: &mut [Diagnostic],
) {
    let memory = context.memory();
    let mut secrets = Secrets { memory, by_file: BTreeMap::new() };
    for applicability in [Applicability::Safe, Applicability::Unsafe] {
        if diagnostics.iter().all(|diagnostic| diagnostic.fix.is_some()) {
            return;
        }
        let mut fixes = Fixes::new(context, applicability == Applicability::Unsafe, covers);
        rule.fix(context, &mut fixes);
        let mut offers = pointers::offers(memory, fixes.pointers);
        offers.extend(fixes.repairs.into_iter().filter_map(|repair| Offer::of(memory, repair)));
        for (number, offer) in pair(diagnostics, offers) {
            let diagnostic = &mut diagnostics[number];
            if diagnostic.fix.is_none() && !secrets.may_show_in(&offer) {
                diagnostic.fix = Some(Fix { applicability, edits: offer.edits });
            }
        }
    }
}

/// Each offer that touches a fault, with the number of that fault's diagnostic.
fn pair(diagnostics: &[Diagnostic], mut offers: Vec<Offer>) -> Vec<(usize, Offer)> {
    if offers.is_empty() {
        return Vec::new();
    }
    let mut faults = Vec::new();
    for (number, diagnostic) in diagnostics.iter().enumerate() {
        if let Some(path) = diagnostic.location().and_then(Location::in_memory) {
            faults.push((path, diagnostic.span().unwrap_or(WHOLE_FILE), number));
        }
    }
    faults.sort_by_key(|(path, span, _)| (*path, span.start));
    offers.sort_by(|a, b| (&a.at_fault, a.span.start).cmp(&(&b.at_fault, b.span.start)));

    // Both lists are in order of place, so one walk along them finds every pair.
    let mut offers = VecDeque::from(offers);
    let mut pairs = Vec::new();
    for (path, span, number) in faults {
        let is_passed = |offer: &mut Offer| match offer.at_fault.cmp(path) {
            std::cmp::Ordering::Equal => is_before(&offer.span, &span),
            order => order.is_lt(),
        };
        while offers.pop_front_if(is_passed).is_some() {}
        let touches = |offer: &mut Offer| offer.at_fault == *path && !is_before(&span, &offer.span);
        if let Some(offer) = offers.pop_front_if(touches) {
            pairs.push((number, offer));
        }
    }
    pairs
}

/// Whether `first` ends before `second` starts. An empty span touches what is on either side of it.
fn is_before(first: &Range<usize>, second: &Range<usize>) -> bool {
    if first.is_empty() || second.is_empty() {
        first.end < second.start
    } else {
        first.end <= second.start
    }
}

impl Offer {
    /// `None` if an edit does not fit its file.
    fn of(memory: &Memory, repair: Repair) -> Option<Self> {
        let at_fault = repair.first()?.0.clone();
        let mut edits = Vec::new();
        for (path, splice) in repair {
            let text = memory.document(path.as_str())?.as_str();
            let old = text.get(splice.range.clone())?;
            let is_rewrite = old.len() == text.len();
            let splice = if is_rewrite { changed_lines(old, &splice.text) } else { splice };
            edits.push(Edit {
                location: Location::Memory(path),
                span: splice.range,
                text: splice.text,
            });
        }
        Some(Self { at_fault, span: edits[0].span(), edits })
    }
}

/// The splice from `old` to `new`, without the first and last lines that they share.
fn changed_lines(old: &str, new: &str) -> Splice {
    let head = shared_bytes(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let old_rest = old[head..].split_inclusive('\n');
    let new_rest = new[head..].split_inclusive('\n');
    let tail = shared_bytes(old_rest.rev(), new_rest.rev());
    Splice::new(head..old.len() - tail, &new[head..new.len() - tail])
}

fn shared_bytes<'a>(
    old_lines: impl Iterator<Item = &'a str>,
    new_lines: impl Iterator<Item = &'a str>,
) -> usize {
    old_lines.zip(new_lines).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}

/// Which files hold a secret. Each is scanned once.
struct Secrets<'a> {
    memory: &'a Memory,
    by_file: BTreeMap<RelPath, bool>,
}

impl Secrets<'_> {
    /// A masked fix would write its stars into the file, so such a fix is left out whole. The files
    /// count as well as the new text, which may hold a clipped secret that no longer looks like one.
    fn may_show_in(&mut self, offer: &Offer) -> bool {
        if self.are_in(&offer.at_fault) {
            return true;
        }
        offer.edits.iter().any(|edit| {
            !find_secrets(&edit.text).is_empty()
                || edit.location.in_memory().is_some_and(|path| self.are_in(path))
        })
    }

    fn are_in(&mut self, path: &RelPath) -> bool {
        *self.by_file.entry(path.clone()).or_insert_with(|| {
            let document = self.memory.document(path.as_str());
            document.is_some_and(|document| !find_secrets(document.as_str()).is_empty())
        })
    }
}

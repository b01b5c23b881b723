//! The JSON that the page's script reads. `data.js` has its types.

use std::collections::BTreeMap;
use std::ops::Range;

use floppy_consolidate::{Kind, Pass, Proposal};
use floppy_index::Load;
use floppy_lint::{Diagnostic, Findings, Printer, Severity};
use floppy_model::{Document, Location, Note, ROUTER_FILE, RelPath, clip, days_between};
use floppy_quota::{Quota, Usage};
use floppy_text::{mask_secrets, shell_word};
use serde_json::{Value, json};

use super::Page;
use super::privacy::Privacy;
use crate::{Verdict, command_line};

/// A page, with what each part of its JSON needs to know.
pub(super) struct Data<'a> {
    page: &'a Page<'a>,
    privacy: Privacy<'a>,
    usage: Usage,
    notes: Vec<&'a Note>,
    /// The place of each note in `notes`, by which the JSON refers to it.
    numbers: BTreeMap<&'a RelPath, usize>,
}

impl<'a> Data<'a> {
    pub(super) fn new(page: &'a Page<'a>) -> Self {
        let privacy = Privacy::new(page.memory, page.private);
        let notes: Vec<&Note> =
            page.memory.notes().filter(|note| privacy.shows(note.path())).collect();
        let numbers = notes.iter().map(|note| note.path()).zip(0..).collect();
        Self { page, privacy, usage: Usage::of(page.memory), notes, numbers }
    }

    pub(super) fn to_json(&self) -> Value {
        let Self { page, usage, .. } = self;
        let quota = Quota::of(page.memory).unwrap_or_default();
        let share = |half: Option<&str>| {
            json!({
                "name": half,
                "chars": usage.chars(half),
                "cap": quota.chars_max(half),
            })
        };
        json!({
            "title": page.title,
            "today": page.today,
            "hidden": page.memory.notes().count() - self.notes.len(),
            "hasUse": page.usage.is_some(),
            "verdict": page.findings.map(|findings| self.verdict(findings)),
            "lint": page.findings.map(|findings| self.lint(findings)),
            "pass": page.pass.map(|pass| self.pass(pass)),
            "loads": self.loads(),
            "corpus": share(None),
            "halves": usage.halves().map(|half| share(Some(half))).collect::<Vec<_>>(),
            "history": page.history,
            "notes": self.notes.iter().map(|note| self.note(note)).collect::<Vec<_>>(),
        })
    }

    fn command(&self, arguments: &str) -> String {
        command_line(arguments, self.page.dir.as_deref())
    }

    fn verdict(&self, findings: &Findings) -> Value {
        let verdict = Verdict::new(self.page.memory, findings, self.page.inbox);
        let mut worst = Vec::new();
        for finding in verdict.worst() {
            if self.privacy.shows_finding(finding) {
                worst.push(self.privacy.redacted(&Printer::new().line(finding)));
            } else {
                worst.push(format!("{}, in a private file", finding.rule()));
            }
        }
        // Any command but `lint` that a finding suggests may name its file.
        let mut next = verdict.next();
        let first = findings.diagnostics().first();
        if first.is_some_and(|first| !self.privacy.shows_finding(first))
            && !next.starts_with("lint")
        {
            next = "lint".to_owned();
        }
        json!({
            "tally": findings.tally(),
            "worst": worst,
            "size": verdict.size(),
            "router": verdict.router(),
            "lacksRouter": verdict.lacks_router(),
            "inbox": self.page.inbox,
            "next": self.command(&next),
        })
    }

    fn lint(&self, findings: &Findings) -> Value {
        let shown = findings.diagnostics().iter().filter(|found| self.privacy.shows_finding(found));
        let mut unchecked = Vec::new();
        for skipped in findings.unchecked() {
            unchecked.push(format!("{}: {}", skipped.rule, self.privacy.redacted(&skipped.reason)));
        }
        json!({
            "totals": {
                "error": findings.count(Severity::Error),
                "warning": findings.count(Severity::Warning),
            },
            "unreadable": findings.notes().saturating_sub(self.page.memory.notes().count()),
            "findings": shown.map(|finding| self.finding(finding)).collect::<Vec<_>>(),
            "unchecked": unchecked,
            "command": self.command("lint --all"),
        })
    }

    fn finding(&self, finding: &Diagnostic) -> Value {
        let path = finding.location().and_then(Location::in_memory);
        json!({
            "rule": finding.rule(),
            "severity": finding.severity(),
            "place": Printer::new().place(finding),
            "message": self.privacy.redacted(finding.message()),
            "help": self.help(finding),
            "note": path.and_then(|path| self.numbers.get(path)),
        })
    }

    /// A finding's help, with commands that can be pasted. Lint does not know of `--dir`.
    fn help(&self, finding: &Diagnostic) -> Option<String> {
        let help = self.privacy.redacted(finding.help()?);
        let mut parts = Vec::new();
        for (position, part) in help.split('`').enumerate() {
            let is_code = position % 2 == 1;
            match part.strip_prefix("floppy ") {
                Some(arguments) if is_code => {
                    parts.push(self.command(arguments));
                }
                _ => parts.push(part.to_owned()),
            }
        }
        Some(parts.join("`"))
    }

    fn pass(&self, pass: &Pass) -> Value {
        let proposals: Vec<Value> =
            pass.proposals.iter().filter_map(|proposal| self.proposal(proposal)).collect();
        let mut related = Vec::new();
        for group in &pass.related {
            if let Some(notes) = self.numbers_of(&group.notes) {
                related.push(json!({ "notes": notes, "reasons": self.reasons(&group.reasons) }));
            }
        }
        let most = (pass.proposals.len() + pass.more).max(pass.related.len() + pass.more_related);
        json!({
            "proposals": listing(proposals, pass.proposals.len(), pass.more),
            "related": listing(related, pass.related.len(), pass.more_related),
            "declined": pass.declined,
            "command": self.command(&format!("consolidate -n {most}")),
        })
    }

    /// `None` if one of its notes is not shown.
    fn proposal(&self, proposal: &Proposal) -> Option<Value> {
        let notes = self.numbers_of(&proposal.notes)?;
        // `--approve` takes no text, and a review asks for it in an editor.
        let needs_text = proposal.kind == Kind::Rewrite && notes.len() == 1;
        let approve = if needs_text {
            format!("consolidate --review -n {}", proposal.number)
        } else {
            format!("consolidate --approve {}", proposal.id)
        };
        // The last line of the diff quotes what stays.
        let passage = proposal.diff.lines().last().and_then(|line| line.strip_prefix("+ "));
        let replacement =
            proposal.replacement.as_ref().map(|path| json!({ "path": path, "passage": passage }));
        Some(json!({
            "number": proposal.number,
            "kind": proposal.kind,
            "action": proposal.action(),
            "notes": notes,
            "replacement": replacement,
            "reasons": self.reasons(&proposal.reasons),
            "saved": proposal.chars_saved,
            "needsText": needs_text,
            "approve": self.command(&approve),
            "decline": self.command(&format!("consolidate --decline {}", proposal.id)),
        }))
    }

    fn reasons(&self, reasons: &[String]) -> Vec<String> {
        reasons.iter().map(|reason| self.privacy.redacted(reason)).collect()
    }

    /// `None` if one of the notes is not shown.
    fn numbers_of(&self, paths: &[RelPath]) -> Option<Vec<usize>> {
        paths.iter().map(|path| self.numbers.get(path).copied()).collect()
    }

    /// What a session loads by itself, and what it loses: the router, then the status files.
    fn loads(&self) -> Vec<Value> {
        let config = self.page.memory.config();
        let mut loads = Vec::new();
        if let Some(router) = self.page.memory.router() {
            let load = Load::by_host(router.as_str());
            let mut fills = vec![
                ("lines", load.lines, Load::LINES_MAX),
                ("characters", load.chars, config.index_chars_max()),
            ];
            if load.units > load.chars {
                fills.push(("UTF-16 units", load.units, Load::UNITS_MAX));
            }
            let end = router.as_str().len();
            let cut = load.cut.unwrap_or(end);
            loads.push(json!({
                "name": ROUTER_FILE,
                "loaded": self.pieces(router, 0..cut),
                "lost": self.pieces(router, cut..end),
                "fills": fills,
            }));
        }
        for (location, text) in &self.page.statuses {
            loads.push(json!({
                "name": location.to_string(),
                "loaded": [text.as_str()],
                "lost": [],
                "fills": [["characters", text.size(), config.status_chars_max()]],
            }));
        }
        loads
    }

    fn note(&self, note: &Note) -> Value {
        let Page { memory, today, usage, .. } = *self.page;
        let age = note.as_of().and_then(|date| usize::try_from(days_between(date, today)).ok());
        let outgoing = memory.link_graph().outgoing(note.path());
        let others = outgoing.into_iter().filter(|path| *path != note.path());
        let is_drifted = usage.is_some_and(|(_, drifted)| drifted.contains(note.path()));
        let verify = format!("verify {}", shell_word(note.path().as_str()));
        json!({
            "slug": note.slug(),
            "path": note.path(),
            "half": memory.layout().half(note.path()).unwrap_or(note.scope().name()),
            "summary": clip(&mask_secrets(note.summary()), 600),
            "type": note.note_type(),
            "evidence": note.evidence(),
            "asOf": note.as_of(),
            "stale": age.is_some_and(|days| days >= memory.config().note_stale_days()),
            "cites": !note.citations().is_empty(),
            "verify": is_drifted.then(|| self.command(&verify)),
            "reads": usage.map_or(0, |(heat, _)| heat.heat_of(note).reads),
            "chars": note.size(),
            "links": others.filter_map(|path| self.numbers.get(path)).collect::<Vec<_>>(),
            "body": self.pieces(note, note.body_start()..note.as_str().len()),
        })
    }

    /// Part of a document as runs of text, with each link to a shown note as its text and that note.
    fn pieces(&self, document: &Document, part: Range<usize>) -> Vec<Value> {
        // Mask first: a secret that is cut in two no longer looks like one.
        let text = mask_secrets(document.as_str());
        let mut pieces = Vec::new();
        let mut start = part.start;
        for link in document.links() {
            let span = link.span();
            if span.start < start || span.end > part.end {
                continue;
            }
            let target = self.page.memory.linked_note(document.path(), link);
            if let Some(number) = target.and_then(|note| self.numbers.get(note.path())) {
                pieces.push(json!(text[start..span.start]));
                start = span.end;
                pieces.push(json!([text[span], number]));
            }
        }
        if start < part.end {
            pieces.push(json!(text[start..part.end]));
        }
        pieces
    }
}

/// The items that are shown, of those `listed` by a pass that had `more` past its limit.
fn listing(shown: Vec<Value>, listed: usize, more: usize) -> Value {
    json!({ "total": listed + more, "hidden": listed - shown.len(), "more": more, "items": shown })
}

//! The HTML page. The memory goes in as JSON, and the script only ever sets text from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use floppy_consolidate::Pass;
use floppy_heat::HeatLog;
use floppy_index::Load;
use floppy_lint::{Diagnostic, Findings};
use floppy_model::{Date, Location, Memory, Note, ROUTER_FILE, RelPath, Text, days_between};
use floppy_quota::{Quota, Usage};
use floppy_text::{mask_secrets, printable};
use serde::Serialize;
use serde_json::{Value, json};

/// The corpus at one commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sample {
    date: Date,
    chars: usize,
    cap: Option<usize>,
}

impl Sample {
    /// The corpus's characters on a day, and its ceiling then.
    pub fn new(date: Date, chars: usize, cap: Option<usize>) -> Self {
        Self { date, chars, cap }
    }
}

/// One self-contained page about a memory. Displaying it gives the HTML.
///
/// ```
/// use floppy_model::{Date, Layout, Memory};
///
/// let memory = Memory::from_texts(Layout::plain(), [("a.md", "</script><b>Still text")])?;
/// let html = floppy_report::Page::new("notes", &memory, Date::constant(2026, 6, 15)).to_string();
/// assert!(html.contains("Still text") && !html.contains("<b>Still"));
/// # Ok::<(), floppy_model::PathError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Page<'a> {
    title: String,
    memory: &'a Memory,
    today: Date,
    private: bool,
    findings: Option<&'a Findings>,
    pass: Option<&'a Pass>,
    usage: Option<(&'a HeatLog, &'a BTreeSet<RelPath>)>,
    statuses: Vec<(Location, Text)>,
    history: Vec<Sample>,
}

impl<'a> Page<'a> {
    /// A page of the shared notes. What is not added to it shows as not checked.
    pub fn new(title: &str, memory: &'a Memory, today: Date) -> Self {
        Self {
            title: title.to_owned(),
            memory,
            today,
            private: false,
            findings: None,
            pass: None,
            usage: None,
            statuses: Vec::new(),
            history: Vec::new(),
        }
    }

    /// With the private notes too, if `private`.
    pub fn with_private(self, private: bool) -> Self {
        Self { private, ..self }
    }

    /// With lint's findings.
    pub fn with_findings(self, findings: &'a Findings) -> Self {
        Self { findings: Some(findings), ..self }
    }

    /// With consolidation's proposals.
    pub fn with_proposals(self, pass: &'a Pass) -> Self {
        Self { pass: Some(pass), ..self }
    }

    /// With the heat log, and the notes whose cited code has changed.
    pub fn with_use(self, heat: &'a HeatLog, drifted: &'a BTreeSet<RelPath>) -> Self {
        Self { usage: Some((heat, drifted)), ..self }
    }

    /// With the status files.
    pub fn with_statuses(self, statuses: Vec<(Location, Text)>) -> Self {
        Self { statuses, ..self }
    }

    /// With the corpus's past, oldest first.
    pub fn with_history(self, history: Vec<Sample>) -> Self {
        Self { history, ..self }
    }

    /// How many notes are private, whether or not the page has them.
    pub fn private_notes(&self) -> usize {
        self.memory.notes().filter(|note| is_private(self.memory, note.path())).count()
    }

    fn data(&self) -> Value {
        let (memory, config) = (self.memory, self.memory.config());
        let (notes, hidden): (Vec<&Note>, Vec<&Note>) =
            memory.notes().partition(|note| self.private || !is_private(memory, note.path()));
        let unnamed: BTreeSet<&str> = hidden.iter().map(|note| note.slug()).collect();
        // A finding elsewhere may name a private note: in a list, as a guess, or as the other of a pair.
        let redacted = |text: &str| -> String {
            let is_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            let words = text.split_inclusive(|c: char| !is_name(c)).map(|word| {
                let name = word
                    .trim_end_matches(|c: char| !is_name(c) || c == '.')
                    .trim_end_matches(".md");
                if unnamed.contains(name) {
                    format!("(private){}", &word[name.len()..])
                } else {
                    word.to_owned()
                }
            });
            words.collect()
        };
        let numbers: BTreeMap<&RelPath, usize> =
            notes.iter().map(|note| note.path()).zip(0..).collect();
        let (usage, quota) = (Usage::of(memory), Quota::of(memory).unwrap_or_default());
        let routers = memory.documents().filter(|file| file.path().as_str() == ROUTER_FILE).map(|router| {
            let (text, cap) = (router.as_str(), config.index_chars_max());
            let load = Load::of(text, cap);
            let masked = mask_secrets(text);
            let (loaded, lost) = masked.split_at(load.cut.unwrap_or(text.len()));
            json!({"name": ROUTER_FILE, "loaded": loaded, "lost": lost, "fills": [["lines", load.lines, Load::LINES_MAX], ["characters", load.chars, cap]]})
        });
        let statuses = self.statuses.iter().map(|(location, text)| json!({"name": location.to_string(), "loaded": text.as_str(), "lost": "", "fills": [["characters", text.size(), config.status_chars_max()]]}));
        let share = |half: Option<&str>| json!({"name": half, "notes": usage.notes(half), "chars": usage.chars(half), "cap": quota.chars_max(half)});
        let is_shown = |found: &&Diagnostic| {
            self.private
                || !found
                    .location()
                    .and_then(Location::in_memory)
                    .is_some_and(|path| is_private(memory, path))
        };
        let finding = |found: &Diagnostic| {
            let note =
                found.location().and_then(Location::in_memory).and_then(|path| numbers.get(path));
            json!({"rule": found.rule(), "severity": found.severity(), "path": found.location().map(Location::to_string), "line": found.line(), "message": redacted(found.message()), "help": found.help().map(redacted), "note": note})
        };
        let proposal = |proposal: &floppy_consolidate::Proposal| json!({"id": proposal.id, "kind": proposal.kind, "notes": proposal.notes.iter().filter_map(|path| numbers.get(path)).collect::<Vec<_>>(), "reasons": proposal.reasons, "saved": proposal.chars_saved_max});
        json!({
            "title": self.title,
            "today": self.today,
            "hidden": hidden.len(),
            "loads": routers.chain(statuses).collect::<Vec<_>>(),
            "corpus": share(None),
            "halves": usage.halves().map(|half| share(Some(half))).collect::<Vec<_>>(),
            "history": self.history,
            "notes": notes.iter().map(|note| self.note(note, &numbers)).collect::<Vec<_>>(),
            "findings": self.findings.map(|findings| findings.diagnostics().iter().filter(is_shown).map(finding).collect::<Vec<_>>()),
            "proposals": self.pass.map(|pass| pass.proposals.iter().filter(|proposal| proposal.notes.iter().all(|path| numbers.contains_key(path))).map(proposal).collect::<Vec<_>>()),
        })
    }

    fn note(&self, note: &Note, numbers: &BTreeMap<&RelPath, usize>) -> Value {
        let age = note.as_of().map(|date| days_between(date, self.today));
        let outgoing = self.memory.link_graph().outgoing(note.path());
        let linked: Vec<&usize> = outgoing.iter().filter_map(|path| numbers.get(path)).collect();
        json!({
            "slug": note.slug(),
            "path": note.path(),
            "half": self.memory.layout().half(note.path()).unwrap_or(note.scope().name()),
            "summary": floppy_model::clip(&mask_secrets(note.summary()), 600),
            "type": note.note_type(),
            "evidence": note.evidence(),
            "asOf": note.as_of(),
            "stale": age.is_some_and(|days| usize::try_from(days).is_ok_and(|days| days >= self.memory.config().note_stale_days())),
            "drifted": self.usage.is_some_and(|(_, drifted)| drifted.contains(note.path())),
            "reads": self.usage.map_or(0, |(heat, _)| heat.heat_of(note).reads),
            "chars": note.size(),
            "links": linked,
            "body": note.body(),
        })
    }
}

/// A floppy memory may be opened as a plain folder, and its private notes are private then too.
fn is_private(memory: &Memory, path: &RelPath) -> bool {
    memory.layout().scope(path).is_private()
        || ["private", "common/private"]
            .iter()
            .any(|dir| memory.layout().is_plain() && path.inside(dir).is_some())
}

fn make_safe(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(&mask_secrets(text)).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(make_safe),
        Value::Object(fields) => fields.values_mut().for_each(make_safe),
        _ => {}
    }
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut data = self.data();
        make_safe(&mut data);
        // With no `<` at all, nothing in it can close its element or open a comment.
        let data = data.to_string().replace('<', "\\u003c");
        let (head, body) = include_str!("page.html").split_once("</head>").unwrap_or_default();
        let script = [
            include_str!("data.js"),
            include_str!("graph.js"),
            include_str!("notes.js"),
            include_str!("page.js"),
        ]
        .concat();
        write!(f, "{head}<style>\n{}</style>\n</head>{body}", include_str!("page.css"))?;
        writeln!(
            f,
            "<script type=\"application/json\" id=\"data\">{data}</script>\n<script>\n{script}</script>\n</body>\n</html>"
        )
    }
}

//! The HTML page. The memory goes in as JSON, and the script only ever sets text from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use floppy_consolidate::Pass;
use floppy_heat::HeatLog;
use floppy_index::Load;
use floppy_lint::Findings;
use floppy_model::{Date, Location, Memory, Note, ROUTER_FILE, RelPath, Text, days_between};
use floppy_quota::{Quota, Usage};
use floppy_text::{mask_secrets, printable};
use serde::Serialize;
use serde_json::{Value, json};

/// The place in the page's list of each note that it shows.
type Numbers<'a> = BTreeMap<&'a RelPath, usize>;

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

    fn is_shown(&self, path: &RelPath) -> bool {
        self.private || !is_private(self.memory, path)
    }

    fn data(&self) -> Value {
        let (notes, hidden): (Vec<&Note>, Vec<&Note>) =
            self.memory.notes().partition(|note| self.is_shown(note.path()));
        let numbers: Numbers = notes.iter().map(|note| note.path()).zip(0..).collect();
        let usage = Usage::of(self.memory);
        let quota = Quota::of(self.memory).unwrap_or_default();
        let share = |half: Option<&str>| {
            json!({
                "name": half,
                "notes": usage.notes(half),
                "chars": usage.chars(half),
                "cap": quota.chars_max(half),
            })
        };
        json!({
            "title": self.title,
            "today": self.today,
            "hidden": hidden.len(),
            "loads": self.loads(),
            "corpus": share(None),
            "halves": usage.halves().map(|half| share(Some(half))).collect::<Vec<_>>(),
            "history": self.history,
            "notes": notes.iter().map(|note| self.note(note, &numbers)).collect::<Vec<_>>(),
            "findings": self.findings(&numbers, &hidden),
            "proposals": self.proposals(&numbers),
        })
    }

    /// What a session loads by itself, and what it loses: the router, then the status files.
    fn loads(&self) -> Vec<Value> {
        let config = self.memory.config();
        let mut loads = Vec::new();
        if let Some(router) = self.memory.router() {
            let cap = config.index_chars_max();
            let load = Load::by_host(router.as_str());
            let mut fills =
                vec![("lines", load.lines, Load::LINES_MAX), ("characters", load.chars, cap)];
            if load.units > load.chars {
                fills.push(("UTF-16 units", load.units, Load::UNITS_MAX));
            }
            let masked = mask_secrets(router.as_str());
            let (loaded, lost) = masked.split_at(load.cut.unwrap_or(masked.len()));
            loads.push(json!({
                "name": ROUTER_FILE,
                "loaded": loaded,
                "lost": lost,
                "fills": fills,
            }));
        }
        for (location, text) in &self.statuses {
            loads.push(json!({
                "name": location.to_string(),
                "loaded": text.as_str(),
                "lost": "",
                "fills": [["characters", text.size(), config.status_chars_max()]],
            }));
        }
        loads
    }

    fn findings(&self, numbers: &Numbers, hidden: &[&Note]) -> Option<Vec<Value>> {
        let hidden_slugs: BTreeSet<&str> = hidden.iter().map(|note| note.slug()).collect();
        let mut shown = Vec::new();
        for found in self.findings?.diagnostics() {
            let path = found.location().and_then(Location::in_memory);
            if path.is_some_and(|path| !self.is_shown(path)) {
                continue;
            }
            shown.push(json!({
                "rule": found.rule(),
                "severity": found.severity(),
                "path": found.location().map(Location::to_string),
                "line": found.line(),
                "message": redacted(found.message(), &hidden_slugs),
                "help": found.help().map(|help| redacted(help, &hidden_slugs)),
                "note": path.and_then(|path| numbers.get(path)),
            }));
        }
        Some(shown)
    }

    fn proposals(&self, numbers: &Numbers) -> Option<Vec<Value>> {
        let mut shown = Vec::new();
        for proposal in &self.pass?.proposals {
            let notes: Option<Vec<&usize>> =
                proposal.notes.iter().map(|path| numbers.get(path)).collect();
            let Some(notes) = notes else { continue };
            shown.push(json!({
                "id": proposal.id,
                "kind": proposal.kind,
                "notes": notes,
                "reasons": proposal.reasons,
                "saved": proposal.chars_saved_max,
            }));
        }
        Some(shown)
    }

    fn note(&self, note: &Note, numbers: &Numbers) -> Value {
        let age = note.as_of().map(|date| days_between(date, self.today));
        let stale_days = self.memory.config().note_stale_days();
        let is_stale =
            age.is_some_and(|days| usize::try_from(days).is_ok_and(|days| days >= stale_days));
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
            "stale": is_stale,
            "drifted": self.usage.is_some_and(|(_, drifted)| drifted.contains(note.path())),
            "reads": self.usage.map_or(0, |(heat, _)| heat.heat_of(note).reads),
            "chars": note.size(),
            "links": linked,
            "body": note.body(),
        })
    }
}

/// `text` without the slugs of private notes, which a finding may list, guess at or pair with its own.
fn redacted(text: &str, slugs: &BTreeSet<&str>) -> String {
    let is_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let mut redacted = String::with_capacity(text.len());
    for word in text.split_inclusive(|c: char| !is_name(c)) {
        let name = word.trim_end_matches(|c: char| !is_name(c) || c == '.').trim_end_matches(".md");
        if slugs.contains(name) {
            redacted.push_str("(private)");
            redacted.push_str(&word[name.len()..]);
        } else {
            redacted.push_str(word);
        }
    }
    redacted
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
        Value::Array(items) => {
            for item in items {
                make_safe(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                make_safe(field);
            }
        }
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

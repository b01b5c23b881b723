//! The HTML page. The memory goes in as JSON, and the script only ever sets text from it.

mod data;
mod privacy;

use std::collections::BTreeSet;
use std::fmt;

use floppy_consolidate::Pass;
use floppy_heat::HeatLog;
use floppy_lint::Findings;
use floppy_model::{Date, Location, Memory, RelPath, Text};
use floppy_text::{mask_secrets, printable};
use serde::Serialize;
use serde_json::Value;

use self::data::Data;
use self::privacy::is_private;

/// The parts of the page's one script. The last one starts it.
const SCRIPTS: &[&str] = &[
    include_str!("data.js"),
    include_str!("elements.js"),
    include_str!("address.js"),
    include_str!("verdict.js"),
    include_str!("problems.js"),
    include_str!("proposals.js"),
    include_str!("loads.js"),
    include_str!("size.js"),
    include_str!("rank.js"),
    include_str!("notes.js"),
    include_str!("reader.js"),
    include_str!("clusters.js"),
    include_str!("layout.js"),
    include_str!("camera.js"),
    include_str!("drawing.js"),
    include_str!("graph.js"),
    include_str!("page.js"),
];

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
    dir: Option<String>,
    inbox: usize,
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
            dir: None,
            inbox: 0,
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

    /// With commands that name this plain folder, if one is given.
    pub fn with_dir(self, dir: Option<&str>) -> Self {
        Self { dir: dir.map(str::to_owned), ..self }
    }

    /// With the number of changes that wait for approval.
    pub fn with_inbox(self, inbox: usize) -> Self {
        Self { inbox, ..self }
    }

    /// With lint's findings, and the [`Verdict`](crate::Verdict) that follows from them.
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
        let mut data = Data::new(self).to_json();
        make_safe(&mut data);
        // With no `<` at all, nothing in it can close its element or open a comment.
        let data = data.to_string().replace('<', "\\u003c");
        let (head, body) = include_str!("page.html").split_once("</head>").unwrap_or_default();
        let script = SCRIPTS.concat();
        write!(f, "{head}<style>\n{}</style>\n</head>{body}", include_str!("page.css"))?;
        writeln!(
            f,
            "<script type=\"application/json\" id=\"data\">{data}</script>\n<script>\n{script}</script>\n</body>\n</html>"
        )
    }
}

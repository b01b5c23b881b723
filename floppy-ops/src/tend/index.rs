//! `index`.

use std::fmt;

use floppy_index::{Load, Tree};
use floppy_model::{Document, INDEX_FILE, ROUTER_FILE, RelPath, Thousands, count};
use floppy_quota::{Fill, Quota};
use serde::Serialize;

use crate::outcome::write_first_lines;
use crate::{Edited, Failure, Outcome, Session};

/// The index tree, and how full each index is.
#[derive(Debug, Serialize)]
pub struct Indexes {
    indexes: Vec<IndexLine>,
    orphans: Vec<RelPath>,
    /// Whether those wait for the next wrap on the default branch, and are no fault.
    #[serde(skip)]
    are_unfiled: bool,
}

#[derive(Debug, Serialize)]
struct IndexLine {
    path: RelPath,
    /// How many indexes lead to it.
    depth: usize,
    reachable: bool,
    pointers: usize,
    pointers_max: Option<usize>,
    chars: usize,
    chars_max: Option<usize>,
    /// UTF-16 units, which the host counts.
    units: usize,
    units_max: Option<usize>,
    lines: usize,
    lines_max: Option<usize>,
    /// The first line that the host does not load.
    cut_line: Option<usize>,
}

/// Walks the tree from each router.
pub fn tree(session: &Session) -> Result<Indexes, Failure> {
    session.notice_config_problems(session.site()?);
    let snapshot = session.snapshot()?;
    let chars_max = snapshot.memory().config().index_chars_max();
    let pointers_max = Quota::of(snapshot.memory()).and_then(|quota| quota.pointers_max());
    let mut indexes = Vec::new();
    for visit in snapshot.tree().walk() {
        let document = visit.index.document();
        let load = Load::by_host(document.as_str());
        let mut line = IndexLine {
            path: document.path().clone(),
            depth: visit.depth,
            reachable: visit.reachable,
            pointers: visit.index.entries().count(),
            pointers_max,
            chars: load.chars,
            chars_max: None,
            units: load.units,
            units_max: None,
            lines: load.lines,
            lines_max: None,
            cut_line: None,
        };
        // The host loads only a router, so only that has these limits.
        if visit.reachable && visit.depth == 0 {
            line.chars_max = Some(chars_max);
            line.units_max = Some(Load::UNITS_MAX);
            line.lines_max = Some(Load::LINES_MAX);
            line.cut_line = load.cut.map(|cut| document.text().position(cut).line);
        }
        indexes.push(line);
    }
    let orphans = snapshot.tree().orphans().map(|note| note.path().clone()).collect();
    let are_unfiled = snapshot.memory().config().leaves_branch_notes_unfiled();
    Ok(Indexes { indexes, orphans, are_unfiled })
}

impl fmt::Display for Indexes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |index: &IndexLine| format!("{}{}", "  ".repeat(index.depth), index.path);
        let width = self.indexes.iter().map(|index| name(index).chars().count()).max().unwrap_or(0);
        let against = |used: usize, cap: Option<usize>| match cap {
            Some(cap) => Fill::new(used, cap).to_string(),
            None => Thousands(used).to_string(),
        };
        for index in &self.indexes {
            let pointers = against(index.pointers, index.pointers_max);
            let chars = against(index.chars, index.chars_max);
            write!(f, "{:width$}  pointers {pointers}, characters {chars}", name(index))?;
            // Only emoji and CRLF make the units outrun the characters.
            if let Some(cap) = index.units_max.filter(|_| index.units > index.chars) {
                write!(f, ", UTF-16 units {}", Fill::new(index.units, cap))?;
            }
            if let Some(cap) = index.lines_max {
                write!(f, ", lines {}", Fill::new(index.lines, cap))?;
            }
            if let Some(line) = index.cut_line {
                write!(f, "; the host stops at line {line}")?;
            }
            if !index.reachable {
                write!(f, "; the router does not lead here")?;
            }
            writeln!(f)?;
        }
        match (self.indexes.len(), self.orphans.len()) {
            (0, _) => writeln!(f, "There is no index."),
            (_, 0) => Ok(()),
            (_, _) if self.are_unfiled => {
                writeln!(f, "The next wrap on the default branch files these:")?;
                write_first_lines(f, 200, self.orphans.iter().map(|path| format!("  {path}")))
            }
            (_, orphans) => {
                writeln!(f, "No pointer to {}: see `floppy lint`.", count(orphans, "note"))
            }
        }
    }
}

impl Outcome for Indexes {}

/// The indexes that a split made.
#[derive(Debug, Serialize)]
pub struct Split {
    indexes: Vec<RelPath>,
    #[serde(skip)]
    summary: String,
}

/// Groups the index of `half`, or the router, into sub-indexes.
pub fn split(session: &Session, half: Option<&str>) -> Result<Edited<Split>, Failure> {
    let dir = match half {
        None | Some("root") => "",
        Some(half) => half,
    };
    let dir = dir.trim_end_matches(INDEX_FILE).trim_end_matches(ROUTER_FILE).trim_matches('/');
    session.edit(&format!("index split {dir}"), |_, editor| {
        let before = editor.memory().clone();
        let mut dirs = Vec::new();
        // A plain folder may have a router for each agent, and none at its top.
        if half.is_none() && editor.memory().layout().is_plain() {
            let paths = editor.memory().documents().map(Document::path);
            let routers = paths.filter(|path| path.file_name() == ROUTER_FILE);
            dirs.extend(routers.map(|path| path.dir().to_owned()));
        }
        if dirs.is_empty() {
            dirs.push(dir.to_owned());
        }
        let mut split = Split { indexes: Vec::new(), summary: String::new() };
        for dir in &dirs {
            split.indexes.extend(editor.split(dir)?);
        }
        session.notice_lost_rules(&before, editor.memory());
        let tree = Tree::new(editor.memory());
        for index in dirs.iter().filter_map(|dir| tree.index_of(dir)) {
            let load = Load::by_host(index.document().as_str());
            split.summary += &format!(
                "{} has {}, {}, {}.\n",
                index.path(),
                count(index.entries().count(), "pointer"),
                count(load.lines, "line"),
                count(load.chars, "character")
            );
        }
        Ok(split)
    })
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

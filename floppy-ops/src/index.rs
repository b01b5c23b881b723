//! `index`.

use std::fmt;

use floppy_index::{Load, Tree};
use floppy_model::{INDEX_FILE, ROUTER_FILE, RelPath, Thousands, count};
use floppy_quota::{Fill, Quota};
use serde::Serialize;

use crate::{Edited, Failure, Outcome, Session};

/// The index tree, and how full each index is.
#[derive(Debug, Serialize)]
pub struct Indexes {
    indexes: Vec<IndexLine>,
    orphans: Vec<RelPath>,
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
    lines: usize,
    lines_max: Option<usize>,
    /// The first line that the host does not load.
    cut_line: Option<usize>,
}

/// Walks the tree from each router.
pub fn tree(session: &Session) -> Result<Indexes, Failure> {
    let (site, memory) = session.load()?;
    session.notice_config_problems(site);
    let (tree, chars_max) = (Tree::new(&memory), memory.config().index_chars_max());
    let pointers_max = Quota::of(&memory).and_then(|quota| quota.pointers_max());
    let indexes = tree.walk().into_iter().map(|visit| {
        let document = visit.index.document();
        let (load, is_loaded) =
            (Load::of(document.as_str(), chars_max), visit.reachable && visit.depth == 0);
        IndexLine {
            path: document.path().clone(),
            depth: visit.depth,
            reachable: visit.reachable,
            pointers: visit.index.entries().count(),
            pointers_max,
            chars: load.chars,
            chars_max: is_loaded.then_some(chars_max),
            lines: load.lines,
            lines_max: is_loaded.then_some(Load::LINES_MAX),
            cut_line: load.cut.filter(|_| is_loaded).map(|cut| document.text().position(cut).line),
        }
    });
    Ok(Indexes {
        indexes: indexes.collect(),
        orphans: tree.orphans().map(|note| note.path().clone()).collect(),
    })
}

impl fmt::Display for Indexes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |index: &IndexLine| format!("{}{}", "  ".repeat(index.depth), index.path);
        let width = self.indexes.iter().map(|index| name(index).chars().count()).max().unwrap_or(0);
        let used = |used, cap: Option<usize>| {
            cap.map_or(Thousands(used).to_string(), |cap| Fill::new(used, cap).to_string())
        };
        for index in &self.indexes {
            write!(
                f,
                "{:width$}  pointers {}, characters {}",
                name(index),
                used(index.pointers, index.pointers_max),
                used(index.chars, index.chars_max)
            )?;
            index
                .lines_max
                .iter()
                .try_for_each(|cap| write!(f, ", lines {}", Fill::new(index.lines, *cap)))?;
            index
                .cut_line
                .iter()
                .try_for_each(|line| write!(f, "; the host stops at line {line}"))?;
            writeln!(
                f,
                "{}",
                if index.reachable { "" } else { "; the router does not lead here" }
            )?;
        }
        match (self.indexes.len(), self.orphans.len()) {
            (0, _) => writeln!(f, "There is no index."),
            (_, 0) => Ok(()),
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
    let dir = half.filter(|half| *half != "root").unwrap_or_default();
    let dir = dir.trim_end_matches(INDEX_FILE).trim_end_matches(ROUTER_FILE).trim_matches('/');
    session.edit(&format!("index split {dir}"), |_, editor| {
        // A plain folder may have a router for each agent, and none at its top.
        let routers: Vec<String> = Tree::new(editor.memory())
            .indexes()
            .iter()
            .filter(|index| index.is_router())
            .map(|index| index.path().dir().to_owned())
            .collect();
        let dirs = if half.is_none() && editor.memory().layout().is_plain() && !routers.is_empty() {
            routers
        } else {
            vec![dir.to_owned()]
        };
        let mut split = Split { indexes: Vec::new(), summary: String::new() };
        for dir in dirs {
            split.indexes.extend(editor.split(&dir)?);
            if let Some(index) = Tree::new(editor.memory()).index_of(&dir) {
                let load = Load::of(index.document().as_str(), usize::MAX);
                let sizes = [
                    (index.entries().count(), "pointer"),
                    (load.lines, "line"),
                    (load.chars, "character"),
                ]
                .map(|(number, noun)| count(number, noun));
                split.summary += &format!("{} has {}.\n", index.path(), sizes.join(", "));
            }
        }
        Ok(split)
    })
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

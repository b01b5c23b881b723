//! `links`.

use std::fmt;

use floppy_model::{LinkKind, RelPath, clip, one_line};
use floppy_search::{Direction, Graph, Step};
use floppy_text::mask_secrets;
use serde::Serialize;

use crate::{Failure, Outcome, Session};

/// The notes around one note, or on the way from it to another.
#[derive(Debug, Serialize)]
pub struct Links {
    slug: String,
    path: RelPath,
    to: Option<RelPath>,
    links: Vec<Reached>,
    /// Its wikilinks that lead nowhere.
    broken: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Reached {
    slug: String,
    path: RelPath,
    description: String,
    direction: Direction,
    depth: usize,
    from: String,
}

/// Follows links and backlinks from `name` for `depth` steps, or to the note `to`.
pub fn links(
    session: &Session,
    name: &str,
    to: Option<&str>,
    depth: usize,
    elsewhere: bool,
) -> Result<Links, Failure> {
    let site = session.site()?;
    let snapshot = session.snapshot()?;
    let memory = snapshot.memory();
    let start = site.find_note(memory, name)?;
    let end = to.map(|name| site.find_note(memory, name)).transpose()?;
    let place = site.place();
    let named = [Some(start.path()), end.map(|end| end.path())];
    let graph = Graph::new(memory, |note| {
        elsewhere || note.scope().holds_at(&place) || named.contains(&Some(note.path()))
    });
    let reached = |step: Step| Reached {
        slug: step.note.slug().to_owned(),
        path: step.note.path().clone(),
        description: mask_secrets(step.note.summary()).into_owned(),
        direction: step.direction,
        depth: step.depth,
        from: step.from.slug().to_owned(),
    };
    let steps = match end {
        Some(end) => graph.path(start, end),
        None => graph.around(start, depth),
    };
    let broken = start.links().iter().filter(|link| {
        link.kind() == LinkKind::Wiki && memory.linked_file(start.path(), link).is_none()
    });
    Ok(Links {
        slug: start.slug().to_owned(),
        path: start.path().clone(),
        to: end.map(|end| end.path().clone()),
        links: steps.into_iter().map(reached).collect(),
        broken: broken.map(|link| link.target().to_owned()).collect(),
    })
}

impl fmt::Display for Links {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for link in &self.links {
            let arrow = match link.direction {
                Direction::Link => "->",
                Direction::Backlink => "<-",
                Direction::Both => "<->",
            };
            writeln!(
                f,
                "{} {arrow} {} — {}",
                link.from,
                link.slug,
                clip(&one_line(&link.description), 120)
            )?;
        }
        if let Some(to) = &self.to {
            if self.links.is_empty() {
                writeln!(f, "No chain of links joins {} and {to}.", self.path)?;
            }
            return Ok(());
        }
        if self.links.is_empty() && self.broken.is_empty() {
            writeln!(f, "{} has no links and no backlinks.", self.slug)?;
        }
        for target in &self.broken {
            writeln!(f, "{} -> {target}, which does not exist", self.slug)?;
        }
        Ok(())
    }
}

impl Outcome for Links {}

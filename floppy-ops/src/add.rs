//! `add`.

use std::fmt;

use floppy_edit::Draft;
use floppy_model::{Note, RelPath, clip, one_line};
use floppy_repo::Site;
use floppy_search::{Query, Searcher};
use floppy_text::Analyzer;
use serde::Serialize;

use crate::editing::refuse_secrets;
use crate::{Attributes, Edited, Failure, Session};

/// The note, and the notes that it may belong with.
#[derive(Debug, Serialize)]
pub struct Added {
    slug: String,
    path: RelPath,
    neighbours: Vec<Neighbour>,
}

#[derive(Debug, Serialize)]
struct Neighbour {
    slug: String,
    path: RelPath,
    description: Option<String>,
    /// The share of the new note's words that it holds, weighted by rarity.
    score: f64,
    linked: bool,
    /// Its value and the new one, if they seem to disagree.
    clash: Option<[String; 2]>,
    /// The command that would fold the two.
    command: Option<String>,
}

/// Saves a note and its pointer, and names the nearest notes. It never retires one.
pub fn add(
    session: &Session,
    title: &str,
    body: &str,
    attributes: &Attributes,
) -> Result<Edited<Added>, Failure> {
    refuse_secrets([title, attributes.description.as_deref().unwrap_or_default()])?;
    let (fields, mut whereabouts) = (attributes.fields(session)?, attributes.whereabouts(session)?);
    let mut title = title;
    if let Some((half, rest)) = title.rsplit_once('/')
        && whereabouts.half.is_none()
        && RelPath::new(half).is_ok_and(|dir| {
            dir.as_str() == half && session.site().is_ok_and(|site| site.dir().join(half).is_dir())
        })
    {
        (whereabouts.half, title) = (Some(half.to_owned()), rest);
    }
    let mut draft = Draft::new(title, "")?;
    (draft.fields, draft.whereabouts, draft.body, draft.today) =
        (fields, whereabouts, body.to_owned(), Some(session.today()));

    let Edited { written, detail: (note, linked), warnings } =
        session.edit(&format!("add {}", draft.slug), |_, editor| {
            let path = editor.add(&draft)?;
            let memory = editor.memory();
            let note =
                memory.note(path.as_str()).ok_or(floppy_edit::EditError::Missing(path.clone()))?;
            let linked = note
                .links()
                .iter()
                .filter_map(|link| memory.linked_note(&path, link))
                .filter(|other| *other.path() != path);
            let linked: Vec<Neighbour> = linked
                .map(|other| Neighbour::new(other.path(), other.description(), 0.0, true))
                .collect();
            Ok((note.clone(), linked))
        })?;
    let neighbours = neighbours(session, session.site()?, &note, linked);
    Ok(Edited {
        written,
        detail: Added { slug: note.slug().to_owned(), path: note.path().clone(), neighbours },
        warnings,
    })
}

fn neighbours(
    session: &Session,
    site: &Site,
    note: &Note,
    linked: Vec<Neighbour>,
) -> Vec<Neighbour> {
    const NEAREST: usize = 3;
    const SCORE_MIN: f64 = 0.3;
    const SCORE_OF_A_REPEAT: f64 = 0.85;
    let said = format!("{} {}", note.summary(), clip(note.body(), 300));
    let mut query = Query::of_words(&said);
    (query.filter.notes_only, query.filter.place) = (true, Some(site.place()));
    let found = Searcher::of_site(site)
        .search(&query)
        .map_err(|error| session.notice(format!("no neighbours were looked for: {error}")));
    let near = found.iter().flat_map(|found| &found.hits).filter_map(|hit| {
        let path = hit.location.in_memory().filter(|path| *path != note.path())?;
        Some(Neighbour::new(path, hit.description.as_deref(), hit.coverage, false))
    });
    let mut all: Vec<Neighbour> = near.collect();
    for neighbour in linked {
        match all.iter_mut().find(|known| known.path == neighbour.path) {
            Some(known) => known.linked = true,
            None => all.push(neighbour),
        }
    }
    let mut analyzer = Analyzer::new(site.config().language());
    for neighbour in &mut all {
        let clash =
            analyzer.clash(neighbour.description.as_deref().unwrap_or_default(), note.summary());
        neighbour.clash = clash.map(|clash| [clash.first, clash.second]);
        let (old, new) = (crate::session::shell_word(&neighbour.slug), note.slug());
        let may_merge =
            !note.scope().is_private() || site.layout().scope(&neighbour.path).is_private();
        neighbour.command = match neighbour.clash {
            Some(_) => Some(format!("rm {old} --replaced-by {new}")),
            None => (neighbour.score >= SCORE_OF_A_REPEAT && may_merge)
                .then(|| format!("merge {new} --into {old}")),
        }
        .map(|words| session.command(&words));
    }
    all.sort_by(|a, b| b.clash.is_some().cmp(&a.clash.is_some()).then(b.score.total_cmp(&a.score)));
    let kept = all.into_iter().enumerate().filter(|(place, neighbour)| {
        neighbour.linked
            || *place < NEAREST && (neighbour.clash.is_some() || neighbour.score >= SCORE_MIN)
    });
    kept.map(|(_, neighbour)| neighbour).collect()
}

impl Neighbour {
    fn new(path: &RelPath, description: Option<&str>, score: f64, linked: bool) -> Self {
        let description = description.map(|text| floppy_text::mask_secrets(text).into_owned());
        Self {
            slug: path.stem().to_owned(),
            path: path.clone(),
            description,
            score,
            linked,
            clash: None,
            command: None,
        }
    }
}

impl fmt::Display for Added {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Neighbour { slug, description, linked, clash, command, .. } in &self.neighbours {
            let description = description
                .as_deref()
                .map(|text| format!(" — {}", clip(&one_line(text), 120)))
                .unwrap_or_default();
            writeln!(f, "{} {slug}{description}", if *linked { "linked:" } else { "near:  " })?;
            match (clash, command) {
                (Some([old, new]), Some(command)) => writeln!(
                    f,
                    "  It looks like the same subject with another value: {old} there, {new} here.\n  If it is outdated: {command}"
                )?,
                (None, Some(command)) => writeln!(f, "  If the two are one fact: {command}")?,
                _ => {}
            }
        }
        Ok(())
    }
}

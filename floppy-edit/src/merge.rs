//! Folds several notes into one.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{Evidence, Note, RelPath, one_line};

use crate::change::{reread, with_body};
use crate::fields::with_items;
use crate::relink::{Fate, Relink};
use crate::{EditError, Editor, Fields};

/// The parts of a body between blank lines. A code fence is never cut.
pub fn paragraphs(body: &str) -> Vec<&str> {
    let (mut paragraphs, mut start, mut in_fence) = (Vec::new(), 0, false);
    for (at, line) in floppy_model::lines(body) {
        in_fence ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if line.trim().is_empty() && !in_fence {
            paragraphs.push(&body[start..at]);
            start = at;
        }
    }
    let parts = paragraphs.into_iter().chain([&body[start..]]);
    parts
        .map(|part| part.trim_end().trim_start_matches(['\r', '\n']))
        .filter(|part| !part.is_empty())
        .collect()
}

/// The survivor's body, then each other note's description and paragraphs that it does not hold yet.
pub fn joined_body(survivor: &Note, absorbed: &[&Note]) -> String {
    let said = paragraphs(survivor.body()).into_iter().chain(survivor.description());
    let mut said: BTreeSet<String> = said.map(one_line).collect();
    let mut body = survivor.body().trim_end().to_owned();
    for note in absorbed {
        let is_repeated =
            |description: &&str| one_line(note.body()).contains(&one_line(description));
        let description = note
            .description()
            .filter(|text| !is_repeated(text))
            .map(|text| text.replace("[[", "\\[\\["));
        for part in description.as_deref().into_iter().chain(paragraphs(note.body())) {
            // A heading belongs to what follows it, however often it comes.
            if said.insert(one_line(part)) || part.starts_with('#') && !part.contains('\n') {
                body.extend([if body.is_empty() { "" } else { "\n\n" }, part]);
            }
        }
    }
    body
}

impl Editor<'_> {
    /// Folds notes into the one at `into`, with `body` or else their [joined](joined_body) text.
    ///
    /// Unless `fields` say otherwise, differing evidence becomes `read` and `as_of` is the earliest.
    pub fn merge(
        &mut self,
        notes: &[RelPath],
        into: &RelPath,
        body: Option<&str>,
        fields: &Fields,
    ) -> Result<(), EditError> {
        let survivor = self.note(into)?;
        let mut fates = BTreeMap::new();
        let others = notes.iter().filter(|path| {
            *path != into && fates.insert((*path).clone(), Fate::Replaced(into.clone())).is_none()
        });
        let absorbed: Vec<Note> = others.map(|path| self.note(path)).collect::<Result<_, _>>()?;
        if absorbed.is_empty() {
            return Err(EditError::Itself(into.clone()));
        }
        if let Some(private) =
            absorbed.iter().find(|note| note.scope().is_private() && !survivor.scope().is_private())
        {
            return Err(EditError::Private(private.path().clone()));
        }
        let relink =
            Relink { memory: self.memory(), fates: fates.clone(), line_max: self.line_max() };
        let absorbed: Vec<Note> =
            absorbed.iter().map(|note| reread(note, relink.text_at(note, into))).collect();
        let absorbed: Vec<&Note> = absorbed.iter().collect();

        let all = || absorbed.iter().copied().chain([&survivor]);
        let mut fields = fields.clone();
        let differs = all().any(|note| note.evidence() != survivor.evidence());
        fields.evidence = fields.evidence.or(differs.then_some(Evidence::Read));
        fields.as_of = fields.as_of.or(survivor.as_of().and(all().filter_map(Note::as_of).min()));
        self.all_or_none(|editor| {
            // The caller's text goes in first, so that its links to the absorbed notes are repaired too.
            if let Some(body) = body {
                editor.rewrite(&survivor, &with_body(&survivor, body))?;
            }
            editor.relink(fates)?;
            let mut note = editor.note(into)?;
            if body.is_none() {
                note = reread(&note, with_body(&note, &joined_body(&note, &absorbed)));
            }
            for key in ["cites", "tags"] {
                let more: Vec<&str> = absorbed.iter().flat_map(|old| old.values(key)).collect();
                note = reread(&note, with_items(note.as_str(), &note, key, &more, ""));
            }
            editor.overwrite(into, &fields.set_in(&note)?)?;
            editor.inherit(into, &absorbed)?;
            absorbed.iter().try_for_each(|old| editor.prune(old.path().dir()))
        })
    }
}

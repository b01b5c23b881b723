//! Folds several notes into one.

use std::collections::{BTreeMap, BTreeSet};

use floppy_model::{BlockKind, Evidence, Field, Note, RelPath, one_line};

use crate::body::{reread, with_body, with_text_as_body};
use crate::fields::with_items;
use crate::passages::{Passage, passages};
use crate::relink::{Fate, Relink};
use crate::{EditError, Editor, Fields};

/// The keys that a merge joins or settles, and those that only say which note this was.
const SETTLED_KEYS: [&str; 16] = [
    "metadata",
    "name",
    "description",
    "type",
    "evidence",
    "as_of",
    "cites",
    "tags",
    "pinned",
    "paths",
    "commands",
    "errors",
    "replaces",
    "superseded_by",
    "imported_from",
    "imported_rev",
];

/// The parts of a body that blank lines divide. Code and lists are never cut.
pub fn paragraphs(body: &str) -> Vec<&str> {
    passages(body).into_iter().map(|block| &body[block.span]).collect()
}

/// The survivor's body, then each other note's description and blocks.
///
/// A block is left out only if the survivor already has all of it. One that its own note
/// repeats is a step of a procedure, and always stays.
pub fn joined_body(survivor: &Note, absorbed: &[&Note]) -> String {
    let mut said: BTreeSet<String> = survivor.description().map(one_line).into_iter().collect();
    said.extend(passages(survivor.body()).iter().map(|block| wording(survivor.body(), block)));
    let mut parts = vec![survivor.body().trim_end().to_owned()];
    for note in absorbed {
        let body = note.body();
        if let Some(description) = note.description()
            && !one_line(body).contains(&one_line(description))
            && said.insert(one_line(description))
        {
            parts.push(description.replace("[[", "\\[\\["));
        }
        let own_blocks = passages(body);
        let mut times: BTreeMap<String, usize> = BTreeMap::new();
        for block in &own_blocks {
            *times.entry(wording(body, block)).or_default() += 1;
        }
        for block in own_blocks {
            let words = wording(body, &block);
            // A heading belongs to what follows it, however often it comes.
            if block.kind == Some(BlockKind::Heading) || times[&words] > 1 || !said.contains(&words)
            {
                parts.push(body[block.span].to_owned());
            }
        }
        said.extend(times.into_keys());
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// A block as it is compared. Only a paragraph may be wrapped another way and still be the same.
fn wording(body: &str, block: &Passage) -> String {
    let text = &body[block.span.clone()];
    if block.kind == Some(BlockKind::Paragraph) {
        one_line(text)
    } else {
        text.replace("\r\n", "\n")
    }
}

/// The keys of the other fields of `absorbed`, unless `survivor` has the same value.
///
/// They are not copied, since one such as `status: retired` may be false of the survivor.
fn dropped_keys(absorbed: &Note, survivor: &Note) -> Vec<String> {
    let entry = |note: &Note, field: &Field| one_line(&note.as_str()[field.entry_span()]);
    let mut keys = Vec::new();
    for field in absorbed.frontmatter().into_iter().flat_map(|header| header.fields()) {
        let is_settled = SETTLED_KEYS.iter().any(|key| key.eq_ignore_ascii_case(field.key()));
        let kept = survivor.field(field.key()).map(|own| entry(survivor, own));
        if !is_settled && kept != Some(entry(absorbed, field)) {
            keys.push(field.key().to_owned());
        }
    }
    keys
}

impl Editor<'_> {
    /// Folds notes into the one at `into`, with `body` or else their [joined](joined_body) text.
    ///
    /// Unless `fields` say otherwise, differing evidence becomes `read` and `as_of` is the earliest.
    /// The fields that are not carried over are listed in [`Editor::dropped_fields`].
    pub fn merge(
        &mut self,
        notes: &[RelPath],
        into: &RelPath,
        body: Option<&str>,
        fields: &Fields,
    ) -> Result<(), EditError> {
        if body.is_some_and(|body| body.trim().is_empty()) {
            return Err(EditError::Empty("body"));
        }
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
        let relink = Relink {
            memory: self.memory(),
            fates: fates.clone(),
            line_max: self.line_max(),
            leaves_pointers: false,
        };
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
                editor.rewrite(&survivor, &with_body(&survivor, body, &fields))?;
            }
            editor.relink(fates)?;
            let mut note = editor.note(into)?;
            if body.is_none() {
                note = reread(&note, with_text_as_body(&note, &joined_body(&note, &absorbed)));
            }
            for key in ["cites", "tags"] {
                let more: Vec<&str> = absorbed.iter().flat_map(|old| old.values(key)).collect();
                note = reread(&note, with_items(note.as_str(), &note, key, &more, ""));
            }
            editor.overwrite(into, note.as_str())?;
            editor.inherit(into, &absorbed)?;
            // Last, so that what was asked for wins over what was inherited.
            editor.overwrite(into, &fields.set_in(&editor.note(into)?)?)?;
            let merged = editor.note(into)?;
            for old in &absorbed {
                let keys = dropped_keys(old, &merged);
                if !keys.is_empty() {
                    editor.dropped_fields.insert(old.path().clone(), keys);
                }
                editor.prune(old.path().dir())?;
            }
            Ok(())
        })
    }
}

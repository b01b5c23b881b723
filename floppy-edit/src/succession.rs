//! What passes from a note to the one that takes its place.

use floppy_model::{Frontmatter, Note, RelPath, TriggerKind};

use crate::fields::require_header;
use crate::{EditError, Editor, Fields};

impl Editor<'_> {
    /// Marks the note at `old` as superseded by the one at `new`, which gets its pin and its triggers.
    pub fn supersede(&mut self, old: &RelPath, new: &RelPath) -> Result<(), EditError> {
        if old == new {
            return Err(EditError::Itself(old.clone()));
        }
        let note = self.note(old)?;
        require_header(&note)?;
        self.all_or_none(|editor| {
            editor.overwrite(old, &Frontmatter::set(note.as_str(), "superseded_by", new.stem()))?;
            editor.drop_rules(old)?;
            editor.hand_over(&[&note], new)
        })
    }

    /// Gives `heir` the pins and the triggers of `former`, so that a rule goes on arriving.
    ///
    /// One person's pin must not become everyone's, so a private note hands nothing to a shared one.
    pub(crate) fn hand_over(&mut self, former: &[&Note], heir: &RelPath) -> Result<(), EditError> {
        let heir = self.note(heir)?;
        let mut fields = Fields::default();
        for old in
            former.iter().filter(|old| heir.scope().is_private() || !old.scope().is_private())
        {
            if old.is_pinned() {
                fields.pinned = Some(true);
            }
            fields.triggers.extend(TriggerKind::ALL.iter().flat_map(|kind| old.triggers(*kind)));
        }
        self.rewrite(&heir, &fields.set_in(&heir)?)
    }
}

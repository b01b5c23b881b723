//! Files that floppy writes whole: the skills, and a host's plugin.

use std::path::{Path, PathBuf};

use floppy_model::Text;
use floppy_ops::Failure;
use floppy_repo::OWN_FILE_MARK as MARK;

use super::draft::Draft;
use crate::SKILLS;

/// A file, and its text. The text holds the mark.
#[derive(Clone, Debug)]
pub(crate) struct OwnFile {
    pub(crate) file: PathBuf,
    text: String,
}

impl OwnFile {
    /// A JavaScript file.
    pub(crate) fn script(file: PathBuf, code: &str) -> Self {
        Self { file, text: format!("// {MARK}\n{code}") }
    }

    pub(crate) fn is_present(&self, draft: &mut Draft) -> Result<bool, Failure> {
        Ok(draft.text(&self.file)?.is_some())
    }

    pub(super) fn install(&self, draft: &mut Draft) -> Result<(), Failure> {
        let text = match draft.text(&self.file)? {
            None | Some("") => self.text.clone(),
            // Git may have given the file other line ends.
            Some(old) if old.contains(MARK) => Text::from(old).with_newlines(&self.text),
            Some(_) => return Ok(()),
        };
        draft.replace(&self.file, Some(text))
    }

    pub(super) fn remove(&self, draft: &mut Draft) -> Result<(), Failure> {
        if draft.text(&self.file)?.is_some_and(|text| text.contains(MARK)) {
            draft.replace(&self.file, None)?;
        }
        Ok(())
    }
}

/// Each skill, in a folder of its own below `dir`.
pub(crate) fn skill_files(dir: &Path) -> Vec<OwnFile> {
    let mut files = Vec::new();
    for skill in SKILLS {
        let name = format!("floppy-{}", skill.name);
        let text =
            skill.text.replacen(&format!("name: {}", skill.name), &format!("name: {name}"), 1);
        let file = dir.join(name).join("SKILL.md");
        files.push(OwnFile { file, text: format!("{text}\n<!-- {MARK} -->\n") });
    }
    files
}

//! The project's rule files and skills, without what floppy wrote into them.

use floppy_consolidate::RuleFile;
use floppy_model::{Location, RelPath};
use floppy_repo::{AGENTS_MARKER, Error, OWN_FILE_MARK, SETUP_CLOSE, SETUP_OPEN, Site};

/// The files that may cover a note, and the errors of those that could not be read.
pub(crate) fn rule_files(site: &Site) -> (Vec<RuleFile>, Vec<Error>) {
    let paths = match site.rule_files() {
        Ok(paths) => paths,
        Err(error) => return (Vec::new(), vec![error]),
    };
    let mut rules = Vec::new();
    let mut errors = Vec::new();
    for path in paths {
        match site.read(&Location::Project(path.clone())) {
            Ok(Some(text)) if !is_own_skill(&path, text.as_str()) => {
                rules.push(RuleFile::new(path, without_own_text(text.as_str()).into()));
            }
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
    }
    (rules, errors)
}

fn is_own_skill(path: &RelPath, text: &str) -> bool {
    text.contains(OWN_FILE_MARK) || path.as_str().contains("/skills/floppy-")
}

/// floppy's lines become empty, so that the others keep their numbers.
fn without_own_text(text: &str) -> String {
    // The section that `init` adds has no closing mark, so it is known by its lines.
    let section =
        [include_str!("set_up/agents_section.md"), include_str!("set_up/agents_section_floppy.md")];
    let mut follows_marker = false;
    let mut is_in_block = false;
    let mut own = String::new();
    for line in text.lines() {
        follows_marker |= line.contains(AGENTS_MARKER);
        is_in_block |= line.contains(SETUP_OPEN);
        let is_in_section = follows_marker
            && (section.iter().flat_map(|part| part.lines()).any(|ours| ours == line)
                || line.contains("`floppy "));
        if !is_in_block && !is_in_section {
            own += line;
        }
        own.push('\n');
        is_in_block &= !line.contains(SETUP_CLOSE);
    }
    own
}

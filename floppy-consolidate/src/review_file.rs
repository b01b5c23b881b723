//! The TOML file in which a person or an agent answers the proposals.

use floppy_model::Text;
use floppy_text::{mask_secrets, printable};
use serde::Deserialize;
use toml::Value;

use crate::record::parse;
use crate::{Decision, Kind, Proposal, TomlError};

const GUIDE: &str = "\
# Set `decision` to \"approve\" or \"decline\". An item left empty is neither done nor recorded.
# The last of several `notes` stays, and the others go or are rewritten. You may reorder them, and
# take a note out of a merge.
# merge:   give `body` for the merged note, or leave it empty to join the texts.
# rewrite: give `body`, `description` or both. With neither, the first note is marked as
#          superseded by the second.
# delete:  it takes no text. A single note goes in favour of the file that `replacement` names.
# Then run `floppy consolidate --apply` with this file.
";

/// The proposals with empty answers.
pub fn write_review(proposals: &[Proposal]) -> String {
    let item = |proposal: &Proposal| {
        let shown = printable(&mask_secrets(&proposal.to_string())).into_owned();
        let comment: String = shown.lines().map(|line| format!("# {line}\n")).collect();
        let notes =
            Value::from(proposal.notes.iter().map(|path| path.as_str()).collect::<Vec<_>>());
        let kind = format!("{:?}", proposal.kind).to_lowercase();
        let revs = Value::from(proposal.revs.clone());
        let mut replacement = String::new();
        if let (Some(path), Some(rev)) = (&proposal.replacement, &proposal.replacement_rev) {
            let path = Value::from(path.as_str());
            replacement = format!("replacement = {path}\nreplacement_rev = \"{rev}\"\n");
        }
        let texts = if proposal.kind == Kind::Delete {
            ""
        } else {
            "description = \"\"\nbody = '''\n'''\n"
        };
        format!(
            "\n{comment}[[proposal]]\nid = \"{}\"\nkind = \"{kind}\"\nnotes = {notes}\nrevs = {revs}\n{replacement}decision = \"\"\nreason = \"\"\n{texts}",
            proposal.id
        )
    };
    proposals.iter().map(item).fold(GUIDE.to_owned(), |file, item| file + &item)
}

/// The decisions in a file that [`write_review`] wrote.
pub fn read_review(text: &Text) -> Result<Vec<Decision>, TomlError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        #[serde(default)]
        proposal: Vec<Decision>,
    }
    parse(text).map(|file: File| file.proposal)
}

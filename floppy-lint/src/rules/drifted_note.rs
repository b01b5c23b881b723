//! The `drifted-note` rule.

use std::collections::BTreeMap;

use floppy_model::{Citation, Drift, Subject, count};
use floppy_text::shell_word;

use crate::rule::rule;
use crate::{Code, Context, Report};

rule! {
    /// Finds notes whose cited code has changed or is gone.
    ///
    /// # Why it matters
    /// The note was true of code that is no longer there. Lines that only moved within their
    /// file, or were indented, are not drift.
    ///
    /// # How to fix
    /// `floppy verify NOTE` shows the change. Correct the note if need be, and then run it again
    /// with `--confirm`.
    DriftedNote = "drifted-note", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    // A common note's code is in whichever project wrote it.
    let notes = context.memory().notes().filter(|note| note.scope().subject == Subject::Project);
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (note, field) in notes.filter_map(|note| Some((note, note.field("cites")?))) {
        for (item, span) in field.items() {
            match item.parse::<Citation>() {
                Ok(cited) => {
                    by_file.entry(cited.path().clone()).or_default().push((note, span, cited))
                }
                Err(error) => {
                    report.at(note, span, error.to_string()).help("write it as `path:from-to`");
                }
            }
        }
    }
    let mut unread = 0;
    for (path, citations) in by_file {
        let code = context.code(&path);
        for (note, span, cited) in citations {
            let message = match code.drift(&cited) {
                Some(Drift::Changed) => {
                    format!("`{}` has changed since it was cited", cited.place())
                }
                Some(Drift::Gone) => format!("the cited file `{path}` is gone"),
                _ => {
                    unread += usize::from(code == Code::Unknown);
                    continue;
                }
            };
            report
                .at(note, span, message)
                .run_next(&format!("verify {}", shell_word(note.slug())), "");
        }
    }
    if unread > 0 {
        report.unchecked(format!("{} of code that was not read", count(unread, "citation")));
    }
}

#[cfg(test)]
mod tests {
    use floppy_model::Citation;

    use super::DriftedNote;
    use crate::testing::check_in;
    use crate::{Code, Surroundings};

    #[test]
    fn tells_changed_gone_and_unread_code_from_moved() {
        let cites = ["moved:1", "changed:1", "gone", "unread"].map(|place| {
            place.parse::<Citation>().unwrap().pinned(b"port = 1\n").unwrap().to_string()
        });
        let memory =
            floppy_testing::memory(&format!("=== a.md\n---\ncites: [{}]\n---\n", cites.join(", ")));
        let around = Surroundings::new().with_code(|path| match path.as_str() {
            "moved" => Code::Content(b"# x\nport = 1\n".into()),
            "changed" => Code::Content(b"port = 2\n".into()),
            "gone" => Code::Gone,
            _ => Code::Unknown,
        });
        assert_eq!(
            check_in(DriftedNote, &memory, around),
            [
                "warning a.md:2 «changed:1-1@98e85598ee73»: `changed:1-1` has changed since it was cited",
                "warning a.md:2 «gone@98e85598ee73»: the cited file `gone` is gone",
                "unchecked 1 citation of code that was not read"
            ]
        );
    }
}

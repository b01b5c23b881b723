//! The `drifted-note` rule.

use std::cell::LazyCell;
use std::time::Duration;

use floppy_model::{Citation, Drift, Location, RelPath, Text, clip, count, lines, one_line};
use floppy_text::{mask_secrets, shell_word};

use super::citations::{Citations, Item};
use crate::rule::rule;
use crate::{Code, Context, Finding, Report};

/// A diff that takes longer than this gives a rougher line.
const DIFF_TIME_MAX: Duration = Duration::from_secs(2);

rule! {
    /// Finds notes whose cited code has changed or is gone.
    ///
    /// # Why it matters
    /// The note was true of code that is no longer there. Lines that only moved within their
    /// file, were indented, or are in a renamed file are not drift. `lint --since` and `--staged`
    /// show the finding in the changed code, where a reviewer sees it.
    ///
    /// # How to fix
    /// `floppy verify NOTE` shows the change. Correct the note if need be, and then run it again
    /// with `--confirm`.
    DriftedNote = "drifted-note", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let Citations { by_file, invalid } = Citations::of(context.memory());
    for Item { note, span, value } in invalid {
        report.at(note, span, value.to_string()).help("write it as `path:from-to`");
    }
    let mut unread = 0;
    for (cited_path, items) in by_file {
        let (path, code) = context.cited_code(&cited_path);
        let earlier = LazyCell::new(|| match context.earlier_code(&cited_path) {
            // The file may have been renamed before this change.
            Code::Gone if path != cited_path => context.earlier_code(&path),
            earlier => earlier,
        });
        for item in items {
            let drift = code.drift(&item.value);
            unread += usize::from(drift.is_none());
            if matches!(drift, None | Some(Drift::Same | Drift::Moved(_))) {
                continue;
            }
            let finding = if let Some(line) = changed_line(&item.value, &earlier, &code) {
                in_change(report, &item, &path, &code, line)
            } else if drift == Some(Drift::Gone) {
                report.at(item.note, item.span, format!("the cited file `{path}` is gone"))
            } else if drift == Some(Drift::Changed) {
                let place = Citation::new(path.clone(), item.value.lines()).place();
                report.at(item.note, item.span, format!("`{place}` has changed since it was cited"))
            } else {
                continue;
            };
            finding.run_next(&format!("verify {}", shell_word(item.note.slug())), "");
        }
    }
    if unread > 0 {
        report.unchecked(format!("{} of code that was not read", count(unread, "citation")));
    }
}

/// The line of `now` at which the change from `earlier` touches the cited code, if it does.
fn changed_line(citation: &Citation, earlier: &Code, now: &Code) -> Option<usize> {
    let Code::Content(old) = earlier else { return None };
    let Code::Content(new) = now else { return Some(1) };
    // Where the code had changed before, or has no fingerprint, only its line numbers are known.
    let in_old = match citation.drift(Some(old)) {
        Drift::Same | Drift::Moved(_) => citation.clone(),
        _ => citation.pinned(old).ok()?,
    };
    if in_old.drift(Some(new)) != Drift::Changed {
        return None;
    }
    let followed = in_old.follow(old, new, DIFF_TIME_MAX)?;
    // A change may begin above the cited lines.
    let first_cited = followed.lines.map_or(1, |lines| *lines.start());
    Some(followed.first_change.unwrap_or(1).max(first_cited))
}

fn in_change<'r>(
    report: &'r mut Report,
    item: &Item,
    path: &RelPath,
    code: &Code,
    line: usize,
) -> &'r mut Finding {
    let location = Location::Project(path.clone());
    let summary = one_line(&mask_secrets(item.note.summary()));
    let note = format!("the note `{}` cites: {}", item.note.slug(), clip(&summary, 200));
    let Code::Content(content) = code else {
        return report
            .in_file(location, format!("this removes a file that {note}"))
            .about(item.note);
    };
    let message = format!("this changes code that {note}");
    let text = Text::decode(content.clone()).unwrap_or_default();
    // Lines that were deleted from the end of a file are shown at its last one.
    let finding = match lines(text.as_str()).take(line).last() {
        Some((start, line)) => report.in_text(location, &text, start..start + line.len(), message),
        None => report.in_file(location, message),
    };
    finding.about(item.note)
}

#[cfg(test)]
mod tests {
    use floppy_model::Citation;

    use super::DriftedNote;
    use crate::testing::check_in;
    use crate::{Code, Diagnostic, Linter, Surroundings};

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

    /// Each finding for a note that cites `place` in `cited`, where a change leads from `old` to `new`.
    fn in_review(place: &str, cited: &str, old: &'static str, new: &'static str) -> Vec<String> {
        let citation = place.parse::<Citation>().unwrap().pinned(cited.as_bytes()).unwrap();
        let memory = floppy_testing::memory(&format!("=== a.md\n---\ncites: [{citation}]\n---\n"));
        let around = Surroundings::new()
            .with_earlier_code(move |_| Code::Content(old.into()))
            .with_code(move |_| if new == "gone" { Code::Gone } else { Code::Content(new.into()) });
        let findings = Linter::empty().with_rule(DriftedNote).check(&memory, &around);
        let place =
            |found: &Diagnostic| format!("{}:{:?}", found.location().unwrap(), found.line());
        findings.diagnostics().iter().map(place).collect()
    }

    #[test]
    fn a_change_to_cited_code_is_shown_at_the_line_that_it_has_now() {
        let old = "a\nb\nc\nd\n";
        for (place, new, expected) in [
            ("f:2-3", "new\na\nb\nC\nd\n", "f:Some(4)"),
            ("f:2-3", "a\nb\nbetween\nc\nd\n", "f:Some(3)"),
            ("f:2-3", "a\r\nB\r\nc\r\nd\r\n", "f:Some(2)"),
            ("f:4", "a\nb\nc\n", "f:Some(3)"),
            ("f", "new\na\nb\nc\nd\n", "f:Some(1)"),
            ("f:2", "", "f:None"),
            ("f:2", "gone", "f:None"),
        ] {
            assert_eq!(in_review(place, old, old, new), [expected], "{place} in {new:?}");
        }
        assert_eq!(in_review("f:2-3", old, old, "A\nb\nc\nD\n"), [""; 0]);
    }

    #[test]
    fn older_drift_is_the_changes_only_if_it_touches_those_lines_again() {
        let cited = "a\nb\nc\n";
        assert_eq!(in_review("f:2", cited, "a\nB\nc\n", "a\nBB\nc\n"), ["f:Some(2)"]);
        assert_eq!(in_review("f:2", cited, "a\nB\nc\n", "a\nB\nC\n"), ["a.md:Some(2)"]);
    }
}

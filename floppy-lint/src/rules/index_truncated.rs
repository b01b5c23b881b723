//! The `index-truncated` rule.

use floppy_index::{Index, Load};
use floppy_model::count;
use floppy_quota::{Band, Fill};

use super::phrases::some_of;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a `MEMORY.md` that is longer than the host loads.
    ///
    /// # Why it matters
    /// Claude Code loads the first 200 lines or 25,000 UTF-16 units and drops the rest, so the
    /// newest pointers are the first that the agent never sees. An emoji is two units and a CR is
    /// one. Frontmatter and HTML comments do not count. More than `index_chars_max` characters is
    /// an error too, which leaves a margin. Over 96% of any of these limits is a warning.
    ///
    /// # How to fix
    /// Run `floppy index split`, which moves pointers into sub-indexes and keeps one line for
    /// each. `--unsafe-fixes` does that too.
    IndexTruncated = "index-truncated", floppy: Error, plain: Error
}

/// One measure of a router against its limit.
struct Limit {
    unit: &'static str,
    fill: Fill,
    name: &'static str,
}

const HOST: &str = "what the host loads";

fn check(context: &Context, report: &mut Report) {
    let is_plain = context.memory().layout().is_plain();
    for index in context.focused_tree().indexes() {
        if index.is_router() && (is_plain || index.path().depth() == 0) {
            check_router(context, index, report);
        }
    }
}

fn check_router(context: &Context, index: &Index, report: &mut Report) {
    let document = index.document();
    let chars_max = context.memory().config().index_chars_max();
    let load = Load::by_host(document.as_str());
    let lines = Limit { unit: "lines", fill: Fill::new(load.lines, Load::LINES_MAX), name: HOST };
    let units =
        Limit { unit: "UTF-16 units", fill: Fill::new(load.units, Load::UNITS_MAX), name: HOST };
    let chars = Limit {
        unit: "characters",
        fill: Fill::new(load.chars, chars_max),
        name: "`index_chars_max`",
    };
    let mut limit = fuller(&units, &lines);
    if load.cut.is_none() {
        limit = fuller(&chars, limit);
    }
    let Limit { unit, fill, name } = limit;
    let message = format!("the {unit} are at {fill} of {name}");
    let finding = if let Some(cut) = load.cut {
        let lost = what_is_lost(context, index, cut);
        let message = format!(
            "the host stops loading here, as the {unit} are at {fill}; the agent never sees {lost}"
        );
        report.at(document, cut..document.text().line_span(cut).end, message)
    } else if let Some(past) = Load::of(document.as_str(), chars_max).cut {
        report.at(document, document.text().line_span(past), message)
    } else if fill.band() == Band::Near {
        report.in_file(index.path(), message).mild_if(true)
    } else {
        return;
    };
    // Both measures of size are one subject, or a router that shrinks from one to the other would count as a new fault.
    let (subject, used) =
        if *unit == lines.unit { ("lines", load.lines) } else { ("size", load.units) };
    finding.run_next("index split", "").measuring(subject, used);
}

fn fuller<'a>(one: &'a Limit, other: &'a Limit) -> &'a Limit {
    std::cmp::max_by_key(one, other, |limit| {
        (limit.fill.band() == Band::Over, limit.fill.percent())
    })
}

fn what_is_lost(context: &Context, index: &Index, cut: usize) -> String {
    let text = index.document().text();
    let lines = text.as_str()[cut..].trim_end().lines().count();
    let part = match (text.line_span(cut).start == cut, lines) {
        (true, _) => format!("the last {}", count(lines, "line")),
        (false, 0 | 1) => "the rest of this line".to_owned(),
        (false, _) => format!("the rest of this line and {} more", lines - 1),
    };
    let notes = context.focused_tree().past(index, cut);
    if notes.is_empty() {
        return part;
    }
    let names = some_of(notes.iter().map(|path| path.as_str()));
    format!("{part}, with {}: {names}", count(notes.len(), "note"))
}

#[cfg(test)]
mod tests {
    use super::IndexTruncated;
    use crate::testing::check;

    #[test]
    fn names_the_notes_that_only_appear_past_the_cut() {
        let fixture = format!(
            "=== MEMORY.md\n- [A](a.md)\n{}- [A](a.md)\n- [B](b.md)\n=== a.md\n=== b.md\n",
            "\n".repeat(199)
        );
        assert_eq!(
            check(IndexTruncated, &fixture),
            [
                "error MEMORY.md:201 «- [A](a.md)»: the host stops loading here, as the lines are at 202 of 200 (101%); the agent never sees the last 2 lines, with 1 note: b.md"
            ]
        );
    }

    fn router(text: String) -> Vec<String> {
        check(IndexTruncated, &format!("=== MEMORY.md\n{text}"))
    }

    #[test]
    fn near_a_limit_is_a_warning() {
        assert!(router("x\n".repeat(192)).is_empty());
        assert_eq!(
            router("x\n".repeat(193)),
            ["warning MEMORY.md: the lines are at 193 of 200 (97%) of what the host loads"]
        );
    }

    #[test]
    fn bytes_and_comments_are_no_fault() {
        assert!(router("語".repeat(20_000)).is_empty());
        assert!(router(format!("<!--\n{}-->\nx\n", "y".repeat(30_000))).is_empty());
    }

    #[test]
    fn only_the_hosts_own_limit_is_called_a_cut() {
        let ending = |text: String| {
            let found = router(text).concat();
            assert!(found.starts_with("error MEMORY.md:"), "{found}");
            found.rsplit_once("»: ").unwrap().1.to_owned()
        };
        assert_eq!(
            ending("x".repeat(25_000) + "\n"),
            "the characters are at 25,001 of 24,500 (103%) of `index_chars_max`"
        );
        assert_eq!(
            ending(format!("{}\n", "😀".repeat(100)).repeat(126)),
            "the host stops loading here, as the UTF-16 units are at 25,325 of 25,000 (102%); the agent never sees the last 2 lines"
        );
        assert!(ending("x".repeat(30_005)).ends_with("never sees the rest of this line"));
    }
}

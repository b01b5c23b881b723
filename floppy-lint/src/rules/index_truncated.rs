//! The `index-truncated` rule.

use floppy_index::Load;
use floppy_model::{Thousands, count};
use floppy_quota::{Band, Fill};

use super::phrases::some_of;
use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a `MEMORY.md` that is longer than the host loads.
    ///
    /// # Why it matters
    /// Claude Code loads the first 200 lines or `index_chars_max` characters and drops the
    /// rest, so the newest pointers are the first that the agent never sees. Over 96% of either
    /// limit is a warning. So is more than 25,000 bytes, the limit as the host's documentation
    /// gives it.
    ///
    /// # How to fix
    /// Run `floppy index split`, which moves pointers into sub-indexes and keeps one line for
    /// each.
    IndexTruncated = "index-truncated", floppy: Error, plain: Error
}

fn check(context: &Context, report: &mut Report) {
    let chars_max = context.memory().config().index_chars_max();
    let is_plain = context.memory().layout().is_plain();
    let routers = context
        .focused_tree()
        .indexes()
        .iter()
        .filter(|index| index.is_router() && (is_plain || index.path().depth() == 0));
    for index in routers {
        let document = index.document();
        let load = Load::of(document.as_str(), chars_max);
        let fills = [
            ("characters", Fill::new(load.chars, chars_max)),
            ("lines", Fill::new(load.lines, Load::LINES_MAX)),
        ];
        let (unit, fill) = std::cmp::max_by_key(fills[0], fills[1], |(_, fill)| fill.percent());
        let finding = if let Some(cut) = load.cut {
            let lost = context.focused_tree().past(index, cut);
            let unseen = count(load.lines + 1 - document.text().position(cut).line, "line");
            let notes = match lost.len() {
                0 => String::new(),
                number => format!(
                    ", with {}: {}",
                    count(number, "note"),
                    some_of(lost.iter().map(|path| path.as_str()))
                ),
            };
            let message = format!(
                "the host stops loading here, as the {unit} are at {fill}; the agent never sees the last {unseen}{notes}"
            );
            report.at(document, document.text().line_span(cut), message)
        } else if fill.band() == Band::Near {
            report
                .in_file(index.path(), format!("the {unit} are at {fill} of what the host loads"))
                .mild_if(true)
        } else if load.bytes > Load::BYTES_MAX {
            let message = format!(
                "it is {} bytes, and the host's documentation says that it loads 25 KB",
                Thousands(load.bytes)
            );
            report.in_file(index.path(), message).mild_if(true)
        } else {
            continue;
        };
        finding.run_next("index split", "").measuring(unit, fill.used);
    }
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

    #[test]
    fn near_a_limit_or_past_the_documented_bytes_is_a_warning() {
        let router = |text: String| check(IndexTruncated, &format!("=== MEMORY.md\n{text}"));
        assert!(router("x\n".repeat(192)).is_empty());
        assert_eq!(
            router("x\n".repeat(193)),
            ["warning MEMORY.md: the lines are at 193 of 200 (97%) of what the host loads"]
        );
        assert!(router("я".repeat(12_501))[0].starts_with("warning MEMORY.md: it is 25,002 bytes"));
    }
}

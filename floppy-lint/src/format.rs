//! Findings for a terminal, for GitHub Actions and as SARIF.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use floppy_model::{Location, Thousands, count};

use crate::report::safe;
use crate::{Diagnostic, Findings, Linter, Severity};

/// How many findings of one kind are shown whole, and how many more by their place alone.
const SHOWN: usize = 3;
const LISTED: usize = 8;

/// Writes findings out.
pub struct Printer<'a> {
    path: Box<dyn Fn(&Location) -> String + 'a>,
    color: bool,
    fold: bool,
}

impl Default for Printer<'_> {
    fn default() -> Self {
        Self { path: Box::new(Location::to_string), color: false, fold: true }
    }
}

impl<'a> Printer<'a> {
    /// Without colour, folding many findings of one kind, and with paths as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// With a way to spell each path for the reader.
    pub fn with_paths(self, path: impl Fn(&Location) -> String + 'a) -> Self {
        Self { path: Box::new(path), ..self }
    }

    /// With or without ANSI colours.
    pub fn with_color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// Folding many findings of one kind, or showing each.
    pub fn with_folding(self, fold: bool) -> Self {
        Self { fold, ..self }
    }

    /// Each finding with its source line and next step, then a summary.
    pub fn text(&self, findings: &Findings) -> String {
        let mut text = String::new();
        for kind in findings.kinds() {
            let folds = self.fold && kind.len() > SHOWN + 1;
            let (shown, folded) = kind.split_at(if folds { SHOWN } else { kind.len() });
            for diagnostic in shown {
                text += &self.snippet(diagnostic);
                text += "\n\n";
            }
            if let Some(first) = folded.first() {
                let (severity, more) = (first.severity.as_str(), Thousands(folded.len()));
                text += &format!("{severity}[{}]: {more} more, which `--all` shows\n", first.rule);
                text.extend(
                    folded.iter().take(LISTED).map(|rest| format!("  {}\n", self.place(rest))),
                );
                text += if folded.len() > LISTED { "  …\n\n" } else { "\n" };
            }
        }
        for unchecked in findings.unchecked() {
            text += &format!("Not checked by {}: {}.\n", unchecked.rule, unchecked.reason);
        }
        match findings.notes() {
            0 => text + &format!("Found no notes to check; {} elsewhere.\n", findings.tally()),
            notes => text + &format!("Checked {}: {}.\n", count(notes, "note"), findings.tally()),
        }
    }

    /// A finding's file and line, as in `api/retry.md:3`. Empty if it has no file.
    pub fn place(&self, diagnostic: &Diagnostic) -> String {
        let path =
            diagnostic.location().map(|location| safe(&(self.path)(location))).unwrap_or_default();
        diagnostic.line().map_or(path.clone(), |line| format!("{path}:{line}"))
    }

    /// A finding on one line, as in `api/retry.md:3: what is wrong`.
    pub fn line(&self, diagnostic: &Diagnostic) -> String {
        match self.place(diagnostic) {
            place if place.is_empty() => diagnostic.message.clone(),
            place => format!("{place}: {}", diagnostic.message),
        }
    }

    /// One workflow command for each finding, which GitHub shows on the diff.
    pub fn github(&self, findings: &Findings) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let command = |diagnostic: &Diagnostic| {
            let file = diagnostic.location().map(|location| safe(&(self.path)(location)));
            let properties = [
                file.map(|file| {
                    format!("file={}", data(&file).replace(':', "%3A").replace(',', "%2C"))
                }),
                diagnostic.line().map(|line| format!("line={line}")),
                diagnostic.column().map(|column| format!("col={column}")),
                Some(format!("title={}", diagnostic.rule)),
            ];
            let properties = properties.into_iter().flatten().collect::<Vec<_>>().join(",");
            format!(
                "::{} {properties}::{}\n",
                diagnostic.severity.as_str(),
                data(&diagnostic.with_help())
            )
        };
        findings.diagnostics().iter().map(command).collect()
    }

    /// A SARIF 2.1.0 log that GitHub code scanning takes, with the manual page of each of `linter`'s rules.
    pub fn sarif(&self, findings: &Findings, linter: &Linter) -> String {
        format!("{:#}\n", crate::sarif::log(findings, linter, &self.path))
    }

    fn snippet(&self, diagnostic: &Diagnostic) -> String {
        let level =
            if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group =
            Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.rule));
        let place = self.place(diagnostic);
        if let Some(excerpt) = &diagnostic.excerpt {
            let path = place.rsplit_once(':').map_or(place.as_str(), |(path, _)| path);
            let source =
                Snippet::source(&excerpt.text).line_start(excerpt.position.line).path(path);
            group = group
                .element(source.annotation(AnnotationKind::Primary.span(excerpt.marked.clone())));
        } else if !place.is_empty() {
            group = group.element(Origin::path(&place));
        }
        let group = group.elements(diagnostic.help().map(|help| Level::HELP.message(help)));
        let renderer = if self.color { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.term_width(500).render(&[group]);
        // The renderer counts columns in the excerpt, which may start in the middle of the line.
        match &diagnostic.excerpt {
            Some(excerpt) => {
                let counted = excerpt.text[..excerpt.marked.start].chars().count() + 1;
                rendered.replacen(
                    &format!("{place}:{counted}"),
                    &format!("{place}:{}", excerpt.position.column),
                    1,
                )
            }
            None => rendered,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Surroundings;

    fn findings(fixture: &str) -> Findings {
        Linter::new().check(&floppy_testing::plain(fixture), &Surroundings::new())
    }

    #[test]
    fn many_of_one_kind_are_folded() {
        let found = findings(&format!("\n=== a.md\n{}", "[[gone]]\n".repeat(40)));
        let text = Printer::new().text(&found);
        assert_eq!(text.matches("-->").count(), 3);
        assert!(
            text.contains("warning[broken-link]: 37 more, which `--all` shows\n  a.md:4\n"),
            "{text}"
        );
        assert!(text.ends_with("Checked 1 note: 40 warnings.\n"));
        assert_eq!(Printer::new().with_folding(false).text(&found).matches("-->").count(), 40);
    }

    #[test]
    fn a_long_line_is_windowed_and_keeps_its_column() {
        let text = Printer::new()
            .text(&findings(&format!("\n=== a.md\n{} \x1b[[gone]]\n", "я".repeat(900))));
        assert!(
            text.contains("a.md:1:903") && text.len() < 700 && !text.contains('\x1b'),
            "{text}"
        );
    }

    #[test]
    fn ci_formats_escape_their_syntax() {
        let found = findings("\n=== a, b.md\n[[100%]]\n");
        let github = Printer::new().github(&found);
        assert!(github.starts_with("::warning file=a%2C b.md,line=1,col=1,title=broken-link::no note is named `100%25`%0A"), "{github}");
        let sarif: serde_json::Value =
            serde_json::from_str(&Printer::new().sarif(&found, &Linter::new())).unwrap();
        let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "a%2C%20b.md");
    }
}

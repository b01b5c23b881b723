//! Findings as SARIF 2.1.0, with each field that GitHub code scanning requires.

use std::collections::BTreeMap;

use floppy_model::{Location, Position, ROUTER_FILE, RelPath, clip, fingerprint, one_line};
use floppy_text::mask_secrets;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{Diagnostic, Findings, Linter, Rule};

/// Code scanning's limit on either description of a rule.
const DESCRIPTION_CHARS: usize = 1024;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn log(
    findings: &Findings,
    linter: &Linter,
    path: &dyn Fn(&Location) -> String,
) -> Value {
    let rules: Vec<Value> = linter.rules().map(descriptor).collect();
    // Code scanning drops a result with no file, so one about the whole memory goes to its router.
    let router = Location::Memory(RelPath::fixed(ROUTER_FILE));
    let mut occurrences: BTreeMap<String, usize> = BTreeMap::new();
    let mut results = Vec::new();
    for diagnostic in findings.diagnostics() {
        let path = path(diagnostic.location().unwrap_or(&router));
        let uri = utf8_percent_encode(&mask_secrets(&path), RESERVED).to_string();
        let hash = lasting_hash(diagnostic, &uri);
        let occurrence = occurrences.entry(hash.clone()).or_default();
        *occurrence += 1;
        results.push(json!({
            "ruleId": diagnostic.rule,
            "level": diagnostic.severity,
            "message": {"text": diagnostic.with_help()},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri},
                "region": region(diagnostic),
            }}],
            // Code scanning reads no other key.
            "partialFingerprints": {"primaryLocationLineHash": format!("{hash}:{occurrence}")},
        }));
    }
    let driver = json!({"name": "floppy", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    })
}

fn descriptor(rule: &dyn Rule) -> Value {
    // Another tool's rule may have no manual page, and no required text may be empty.
    let explanation = rule.explanation();
    let page = if explanation.trim().is_empty() { rule.name() } else { explanation.trim() };
    let summary = page.lines().next().unwrap_or(page);
    let before_remedy = page.split("\n# How to fix").next().unwrap_or(page);
    let reason = one_line(&before_remedy.replace("\n# Why it matters", ""));
    json!({
        "id": rule.name(),
        "shortDescription": {"text": clip(summary, DESCRIPTION_CHARS)},
        "fullDescription": {"text": clip(&reason, DESCRIPTION_CHARS)},
        "help": {"text": page, "markdown": page},
    })
}

/// A finding about a whole file is put at its start.
fn region(diagnostic: &Diagnostic) -> Value {
    const TOP: Position = Position { line: 1, column: 1 };
    let (start, end) = match &diagnostic.excerpt {
        Some(excerpt) => (excerpt.position, excerpt.end),
        None => (TOP, TOP),
    };
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

/// Leaves out the line's number, and the message, which may hold a size or an age.
fn lasting_hash(diagnostic: &Diagnostic, uri: &str) -> String {
    let subject = match (&diagnostic.measure, &diagnostic.excerpt) {
        (Some((subject, _)), _) => subject.as_str(),
        (None, Some(excerpt)) => excerpt.text.trim(),
        (None, None) => "",
    };
    fingerprint(format!("{}\n{uri}\n{subject}", diagnostic.rule).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Report, Surroundings};

    struct Wordy(&'static str, usize);

    impl Rule for Wordy {
        fn name(&self) -> &'static str {
            self.0
        }

        fn explanation(&self) -> String {
            "word ".repeat(self.1)
        }

        fn check(&self, _: &Context, report: &mut Report) {
            report.overall("all of it");
        }
    }

    fn results(linter: &Linter, fixture: &str) -> Vec<Value> {
        let findings = linter.check(&floppy_testing::plain(fixture), &Surroundings::new());
        let log = log(&findings, linter, &Location::to_string);
        log["runs"][0]["results"].as_array().unwrap().clone()
    }

    fn hashes(fixture: &str) -> Vec<String> {
        let hash = |result: &Value| {
            result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned()
        };
        results(&Linter::new(), fixture).iter().map(hash).collect()
    }

    #[test]
    fn every_rule_has_its_three_texts_within_the_limits() {
        let linter = Linter::new().with_rule(Wordy("x/none", 0)).with_rule(Wordy("x/long", 300));
        for rule in linter.rules().map(descriptor) {
            let length = |field: &str| rule[field]["text"].as_str().unwrap().chars().count();
            assert!((1..=1024).contains(&length("shortDescription")), "{rule}");
            assert!((1..=1024).contains(&length("fullDescription")), "{rule}");
            assert!(length("help") > 0, "{rule}");
        }
    }

    #[test]
    fn every_result_has_a_file_and_a_whole_region() {
        let linter = Linter::new().with_rule(Wordy("x/none", 0));
        let places: Vec<Value> = results(&linter, "\n=== é, b#.md\nText\nя😀 [[gone]].\n")
            .iter()
            .map(|result| result["locations"][0]["physicalLocation"].clone())
            .collect();
        let expected = [
            json!({
                "artifactLocation": {"uri": "%C3%A9%2C%20b%23.md"},
                "region": {"startLine": 2, "startColumn": 4, "endLine": 2, "endColumn": 12},
            }),
            json!({
                "artifactLocation": {"uri": "MEMORY.md"},
                "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1},
            }),
        ];
        assert_eq!(places, expected);
    }

    #[test]
    fn a_fingerprint_follows_its_line_and_tells_twins_apart() {
        let before = hashes("\n=== a.md\n[[gone]]\n[[lost]]\n[[lost]]\n");
        let after = hashes("\n=== a.md\nNew.\r\n[[lost]]\r\n[[lost]]\r\n\r\n[[gone]]\r\n");
        assert_eq!([&after[2], &after[0], &after[1]], [&before[0], &before[1], &before[2]]);
        assert!(before[0] != before[1] && before[1] != before[2]);
    }
}

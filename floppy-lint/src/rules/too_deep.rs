//! The `too-deep` rule.

use floppy_index::DEPTH_MAX;

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds notes and indexes below the third level.
    ///
    /// # Why it matters
    /// Each level is one more read before the fact. Three are enough: the router, a half and a
    /// group.
    ///
    /// # How to fix
    /// Move the note up into its group.
    TooDeep = "too-deep", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    for path in memory.documents().map(|document| document.path()) {
        if path.depth() > DEPTH_MAX && memory.layout().scope(path).is_corpus() {
            let group = path.as_str().split('/').take(DEPTH_MAX).collect::<Vec<_>>().join("/");
            report
                .in_file(
                    path,
                    format!(
                        "this file is {} folders down, and {DEPTH_MAX} is the most",
                        path.depth()
                    ),
                )
                .help(format!("move it up into `{group}`"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TooDeep;
    use crate::testing::check;

    #[test]
    fn other_scopes_may_go_deeper() {
        assert_eq!(
            check(TooDeep, "=== h/g/a.md\n=== h/g/x/b.md\n=== private/machines/m/c.md\n"),
            ["error h/g/x/b.md: this file is 3 folders down, and 2 is the most"]
        );
    }
}

//! The `exposure` rule.

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds what a staged commit would give away: a secret in any file of the memory, the text of
    /// a private note, or an archive that cannot be checked.
    ///
    /// # Why it matters
    /// What is pushed cannot be called back. Only `floppy lint --staged` has a commit to look at,
    /// so no other run reports this. `floppy wrap` refuses the same things at any level.
    ///
    /// # How to fix
    /// Take the text out of the file and stage it again, or unstage the file.
    Exposure = "exposure", floppy: Error, plain: Error
}

fn check(context: &Context, report: &mut Report) {
    for exposed in context.exposures() {
        report.in_file(exposed.location.clone(), &exposed.message).help(&exposed.help);
    }
}

#[cfg(test)]
mod tests {
    use floppy_model::{Location, RelPath};
    use floppy_testing::plain;

    use super::Exposure;
    use crate::Surroundings;
    use crate::testing::check_in;

    #[test]
    fn reports_what_the_caller_found_in_git() {
        let file = Location::Memory(RelPath::fixed("logs.zip"));
        let around = Surroundings::new().with_exposure(file, "it is an archive", "unpack it");
        assert_eq!(check_in(Exposure, &plain(""), around), ["error logs.zip: it is an archive"]);
    }
}

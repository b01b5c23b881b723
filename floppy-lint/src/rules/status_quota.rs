//! The `status-quota` rule.

use floppy_model::{Location, Role};
use floppy_quota::{Band, Fill};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds a status file over `statuses_now_chars_max`, which is 12,000 characters unless
    /// set.
    ///
    /// # Why it matters
    /// It is read whole at the start of every session. Over 96% is a warning, as is a personal
    /// status file at any excess.
    ///
    /// # How to fix
    /// Drop what is finished, and turn what lasts into notes.
    StatusQuota = "status-quota", floppy: Error, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let memory = context.memory();
    let Some(outside) = context.statuses() else {
        return report.unchecked("the status file was not given");
    };
    let outside = outside
        .iter()
        .filter_map(|(location, text)| Some((location.clone(), text.as_ref().ok()?.size())));
    let statuses = memory.files().iter().filter(|file| file.role() == Role::Status);
    let inside =
        statuses.filter_map(|file| Some((Location::from(file.path()), file.document()?.size())));
    for (location, size) in outside.chain(inside) {
        let fill = Fill::new(size, memory.config().status_chars_max());
        let is_personal =
            location.in_memory().is_some_and(|path| !memory.layout().scope(path).is_corpus());
        if fill.band() != Band::Clear {
            report
                .in_file(location, format!("the status file's characters are at {fill}"))
                .help("drop what is finished, and turn what lasts into notes")
                .measuring("characters", fill.used)
                .mild_if(fill.band() == Band::Near || is_personal);
        }
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::memory;

    use super::StatusQuota;
    use crate::Surroundings;
    use crate::testing::{check, check_in};

    #[test]
    fn measures_the_file_that_was_gathered() {
        let location = floppy_model::Location::Project(floppy_testing::path("NOW.md"));
        let around =
            Surroundings::new().with_statuses(vec![(location, Ok("я".repeat(12_000).into()))]);
        assert_eq!(
            check_in(StatusQuota, &memory(""), around),
            ["error NOW.md: the status file's characters are at 12,001 of 12,000 (101%)"]
        );
        assert_eq!(check(StatusQuota, ""), ["unchecked the status file was not given"]);
    }
}

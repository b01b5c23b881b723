//! The `unknown-setting` rule.

use floppy_model::{Config, Location, QUOTA_FILE, RelPath};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds keys, values and lines of `.floppy/config` that floppy does not understand, and
    /// unknown keys in `quota.lock`.
    ///
    /// # Why it matters
    /// A mistyped setting does nothing, while its author relies on it. If the line may govern
    /// pushing or privacy, floppy takes the safe side: it commits, and syncs nothing until the
    /// line is mended.
    ///
    /// # How to fix
    /// Write `key=value` with no quotes, and put a comment on a line of its own. Delete a line
    /// that is no longer needed.
    UnknownSetting = "unknown-setting", floppy: Warning, plain: Off
}

fn check(context: &Context, report: &mut Report) {
    let location = Location::Project(RelPath::fixed(Config::PATH));
    for doubt in context.memory().config().doubts() {
        let consequence = if doubt.stops_sync { ", so nothing is synced" } else { "" };
        let message = format!("{}{consequence}", doubt.message);
        let finding = match context.config_text() {
            Some(text) => report.in_text(location.clone(), text, doubt.span.clone(), message),
            None => report.in_file(location.clone(), message),
        };
        finding.help(&doubt.help);
    }
    if let Some((quota, lock)) = context.quota().zip(context.memory().document(QUOTA_FILE)) {
        for setting in quota.unknown_settings() {
            report
                .at(lock, setting.span.clone(), format!("`{}` is no ceiling", setting.key))
                .help("correct the key, or delete the line");
        }
    }
}

#[cfg(test)]
mod tests {
    use floppy_model::{Config, Layout, Memory};

    use super::UnknownSetting;
    use crate::Surroundings;
    use crate::testing::check_in;

    #[test]
    fn names_each_line_and_what_follows_from_it() {
        let config = "colour=red\ncommit_push=no\n";
        let layout = Layout::floppy(Config::parse(config));
        let memory =
            Memory::from_texts(layout, [("quota.lock", "chars_max=5\nhalf_char_max.api=3\n")]);
        let around = Surroundings::new().with_config(config.into());
        assert_eq!(
            check_in(UnknownSetting, &memory.unwrap(), around),
            [
                "warning .floppy/config:1 «colour=red»: `colour` is no setting",
                "warning .floppy/config:2 «commit_push=no»: `commit_push` is `no`, so nothing is synced",
                "warning quota.lock:2 «3»: `half_char_max.api` is no ceiling"
            ]
        );
    }
}

//! The `secret` rule.

use floppy_text::{ALLOW_MARKER, find_secrets};

use crate::rule::rule;
use crate::{Context, Report};

rule! {
    /// Finds credentials: provider tokens, private keys and passwords in URLs.
    ///
    /// # Why it matters
    /// A memory is committed, and is shown to every agent that starts from it.
    ///
    /// # How to fix
    /// Revoke the credential, then write where it is kept, such as `$API_TOKEN`, in its place.
    /// If it is not a secret, put `floppy:allow-secret` on the same line.
    Secret = "secret", floppy: Error, plain: Error
}

fn check(context: &Context, report: &mut Report) {
    for (location, text) in context.texts() {
        for secret in find_secrets(text.as_str()) {
            report.in_text(location.clone(), text, secret.span, format!("this looks like a real {}", secret.kind))
                .help(format!("revoke it and name a variable instead; if it is harmless, put `{ALLOW_MARKER}` on this line"));
        }
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::plain;

    use super::Secret;
    use crate::Surroundings;
    use crate::testing::check;

    #[test]
    fn finds_a_token_and_never_shows_it() {
        let fixture = format!("=== a.md\n\nUse {} for [[ci]].", floppy_testing::token());
        let found = format!(
            "error a.md:2 «{}»: this looks like a real GitHub token",
            &floppy_testing::token()[4..]
        );
        assert_eq!(check(Secret, &fixture), [found]);
        let findings = crate::Linter::new().check(&plain(&fixture), &Surroundings::new());
        assert!(!crate::Printer::new().text(&findings).contains(&floppy_testing::token()[4..12]));
    }
}

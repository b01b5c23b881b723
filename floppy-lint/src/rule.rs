//! What a rule is.

use floppy_model::Layout;

use crate::{Context, Fixes, Level, Report};

/// One kind of fault.
pub trait Rule: Send + Sync {
    /// Its name in kebab case, as in `broken-link`.
    ///
    /// Another tool's rule should be named `TOOL/RULE`. `lint.toml` can then set its level, and
    /// still be read by a linter that has no rule of that tool.
    fn name(&self) -> &'static str;

    /// Its manual page in markdown. The first line is its summary.
    fn explanation(&self) -> String {
        String::new()
    }

    /// Its level in a memory with this layout, unless `lint.toml` sets another.
    fn default_level(&self, _layout: &Layout) -> Level {
        Level::Warning
    }

    /// Reports each fault that it finds.
    fn check(&self, context: &Context, report: &mut Report);

    /// Proposes repairs. It is called again on their result, until it proposes none.
    ///
    /// A check that found something also calls it, to give each diagnostic its fix.
    fn fix(&self, _context: &Context, _fixes: &mut Fixes) {}
}

/// Declares a built-in rule around its module's `check`. The doc comment is its manual page.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $rule:ident = $name:literal, floppy: $floppy:ident, plain: $plain:ident $(, fixed by $fix:ident)?) => {
        $(#[doc = $doc])+
        pub(crate) struct $rule;

        impl $crate::Rule for $rule {
            fn name(&self) -> &'static str {
                $name
            }

            fn explanation(&self) -> String {
                [$($doc),+].map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n")
            }

            fn default_level(&self, layout: &floppy_model::Layout) -> $crate::Level {
                if layout.is_plain() { $crate::Level::$plain } else { $crate::Level::$floppy }
            }

            fn check(&self, context: &$crate::Context, report: &mut $crate::Report) {
                check(context, report);
            }

            $(fn fix(&self, context: &$crate::Context, fixes: &mut $crate::Fixes) {
                $fix(context, fixes);
            })?
        }
    };
}

pub(crate) use rule;

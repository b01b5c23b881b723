//! Where a strict YAML parser would reject or cut frontmatter.

use std::ops::Range;

use super::field::Field;
use super::hazard::Hazard;
use super::header::Frontmatter;
use super::scalar::needs_escape;

/// A place where frontmatter is not what it seems.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fragility<'a> {
    /// What is wrong.
    pub hazard: Hazard,
    /// Where.
    pub span: Range<usize>,
    /// The field, where quoting its value mends it.
    pub field: Option<&'a Field>,
}

impl Frontmatter {
    /// Where a strict parser would stumble. `text` is the file that this was read from.
    pub fn fragilities(&self, text: &str) -> Vec<Fragility<'_>> {
        let yaml = text.get(self.inner.clone()).unwrap_or_default();
        let unquotable = |hazard, at: usize| vec![Fragility { hazard, span: at..at, field: None }];
        if is_expensive(yaml) {
            return unquotable(Hazard::Expensive, self.inner.start);
        }
        let in_fields = self.fields.iter().filter_map(|field| {
            Some(Fragility {
                hazard: field.hazard.clone()?,
                span: field.span(),
                field: Some(field),
            })
        });
        let found: Vec<_> = in_fields.collect();
        if !found.is_empty() {
            return found;
        }
        if self.span.start > 0 {
            return unquotable(Hazard::NotFirst, self.span.start);
        }
        let is_odd =
            |c: char| (needs_escape(c) || c.is_whitespace()) && !matches!(c, ' ' | '\n' | '\r');
        let is_plain_ascii = yaml.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'));
        if self.regular && (is_plain_ascii || !yaml.contains(is_odd)) {
            return Vec::new();
        }
        let Err(error) = serde_yaml::from_str::<serde_yaml::Value>(yaml) else { return Vec::new() };
        let at = yaml.floor_char_boundary(error.location().map_or(0, |place| place.index()));
        // The parser counts lines from the frontmatter's start, which would mislead.
        let reason = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        unquotable(Hazard::Rejected(reason), self.inner.start + at)
    }
}

/// Aliases expand exponentially, and the parser is quadratic in open brackets.
fn is_expensive(yaml: &str) -> bool {
    const BRACKETS_MAX: usize = 500;
    let starts_node = |sigil: char| {
        yaml.match_indices(sigil).any(|(at, _)| {
            let before = yaml[..at].trim_end_matches([' ', '\t']);
            let after_tag =
                before.rsplit([' ', '\n']).next().is_some_and(|word| word.starts_with('!'));
            let named =
                yaml[at + 1..].starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c));
            named
                && (after_tag
                    || before.is_empty()
                    || before.ends_with([':', '-', '[', '{', ',', '?', '\n']))
        })
    };
    yaml.bytes().filter(|byte| matches!(byte, b'[' | b'{')).count() > BRACKETS_MAX
        || starts_node('&') && starts_node('*')
}

//! What goes into a heat log.

use floppy_model::Date;

/// An argument that cannot be logged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a slug: it is empty, starts with a dash or holds white space")]
pub struct BadSlug(String);

/// The slug in a slug or a path. Whether such a note exists is not checked.
pub fn slug_of(argument: &str) -> Result<&str, BadSlug> {
    let name = argument.rsplit('/').next().unwrap_or(argument);
    let slug = name.strip_suffix(".md").unwrap_or(name);
    if slug.is_empty() || slug.starts_with('-') || slug.contains(char::is_whitespace) {
        return Err(BadSlug(argument.to_owned()));
    }
    Ok(slug)
}

/// The line that records one read.
pub fn line(day: Date, slug: &str) -> String {
    format!("{day} {}\n", floppy_model::one_line(slug))
}

/// The last 4,000 lines of a log with more than 5,000.
pub fn rotated(log: &str) -> Option<&str> {
    let extra = log.lines().count().checked_sub(5001)?;
    let dropped: usize = log.split_inclusive('\n').take(extra + 1001).map(str::len).sum();
    Some(&log[dropped..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_give_slugs() {
        assert_eq!(slug_of(".agent-memory/api/retry.md"), Ok("retry"));
        assert!(["", "-x", "a b", "dir/"].iter().all(|wrong| slug_of(wrong).is_err()));
    }

    #[test]
    fn a_long_log_keeps_its_end() {
        let log =
            |lines: std::ops::Range<usize>| lines.map(|n| format!("{n}\n")).collect::<String>();
        assert_eq!(rotated(&log(0..5000)), None);
        assert_eq!(rotated(&log(0..5001)), Some(&*log(1001..5001)));
    }
}

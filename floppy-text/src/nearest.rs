//! What a mistyped name may have meant.

/// Up to `limit` of `names` that look like `wanted`, the likeliest first.
pub fn nearest<'a>(
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
    limit: usize,
) -> Vec<&'a str> {
    const LIKENESS_MIN: f64 = 0.6;
    // No name is this long, and comparing is quadratic.
    const BYTES_MAX: usize = 256;
    let fold = |name: &str| name.to_lowercase().replace(['_', ' '], "-");
    let wanted = fold(&wanted[..wanted.floor_char_boundary(BYTES_MAX)]);
    let likeness = |name: &str| {
        let name = fold(name);
        let (short, long) =
            if name.len() < wanted.len() { (&name, &wanted) } else { (&wanted, &name) };
        let share = short.len() as f64 / long.len() as f64;
        if short.len() >= 3 && long.contains(short.as_str()) {
            LIKENESS_MIN + share * (1.0 - LIKENESS_MIN)
        } else if share < LIKENESS_MIN {
            0.0
        } else {
            strsim::normalized_damerau_levenshtein(&wanted, &name)
        }
    };
    let mut scored: Vec<(f64, &str)> = names
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(score, _)| *score >= LIKENESS_MIN)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().take(limit).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_typos_and_parts_but_not_strangers() {
        let names = ["feedback_git_no_pager", "staging-port", "vpn"];
        assert_eq!(nearest("git-no-pager", names, 3), ["feedback_git_no_pager"]);
        assert_eq!(nearest("stagign-port", names, 3), ["staging-port"]);
        assert!(nearest("billing", names, 3).is_empty());
        assert!(nearest("", names, 3).is_empty());
    }
}

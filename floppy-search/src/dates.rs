//! Dates as terms, so that "in March 2026" finds a note dated then.

use floppy_model::{Date, parse_date};

/// The terms that a day is indexed under: its year, its month with and without the year, and itself.
pub(crate) fn terms(day: Date) -> [String; 4] {
    [
        format!("@{}", day.year()),
        format!("@{}-{:02}", day.year(), day.month()),
        format!("@-{:02}", day.month()),
        format!("@{day}"),
    ]
}

/// The `YYYY-MM-DD` dates in a text.
pub(crate) fn written(text: &str) -> impl Iterator<Item = Date> {
    text.match_indices('-').filter_map(|(at, _)| {
        let date = text.get(at.checked_sub(4)?..at + 6)?;
        (date.as_bytes()[7] == b'-' && date.as_bytes()[0].is_ascii_digit())
            .then(|| date.parse().ok())?
    })
}

/// A time that a query names: the terms that mean it, each with how well it does.
pub(crate) type Mention = Vec<(String, f64)>;

/// The days, months and years that a query names.
pub(crate) fn mentioned(query: &str) -> Vec<Mention> {
    let words: Vec<&str> = query
        .split(|c: char| !c.is_alphanumeric() && !"-/.".contains(c))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    let mut mentions = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let joined = |length: usize| words.get(at..at + length).map(|words| words.join(" "));
        let day = [1, 3, 4]
            .into_iter()
            .find_map(|length| Some((parse_date(&joined(length)?).ok()?, length)));
        let month = [(1, "-01"), (2, " 1")].into_iter().find_map(|(length, first)| {
            let words = joined(length)
                .filter(|words| length == 1 || words.starts_with(char::is_alphabetic))?;
            Some((parse_date(&(words + first)).ok()?, length))
        });
        let word = words[at];
        // `may` and `march` are verbs too, and `mar` or `dec` could be anything.
        let is_name = word.len() > 3 && word != "march" && word.chars().all(char::is_alphabetic)
            || word == "May" && at > 0;
        let exactly = |day: Date, term: usize| vec![(terms(day)[term].clone(), 1.0)];
        if let Some((day, length)) = day {
            mentions.extend([around(day), exactly(day, 1)]);
            at += length - 1;
        } else if let Some((day, length)) = month {
            mentions.extend([exactly(day, 1), exactly(day, 0)]);
            at += length - 1;
        } else if let Some(day) = parse_date(&format!("1 {word} 2000")).ok().filter(|_| is_name) {
            mentions.push(exactly(day, 2));
        } else if let Some(day) = parse_date(&format!("{word}-01-01"))
            .ok()
            .filter(|day| (1970..2200).contains(&day.year()))
        {
            mentions.push(exactly(day, 0));
        }
        at += 1;
    }
    mentions
}

/// A day and the week after it, since a fact is often written down a little later.
fn around(day: Date) -> Mention {
    let days = std::iter::successors(Some(day), |day| day.tomorrow().ok());
    days.zip([1.0, 0.8, 0.7, 0.6, 0.5, 0.5, 0.4, 0.4])
        .map(|(day, fit)| (format!("@{day}"), fit))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::mentioned;

    #[test]
    fn a_query_names_days_months_and_years() {
        let first = |query| {
            mentioned(query).into_iter().map(|mention| mention[0].0.clone()).collect::<Vec<_>>()
        };
        assert_eq!(first("what broke on March 4th, 2026?"), ["@2026-03-04", "@2026-03"]);
        assert_eq!(first("2026-03 or may 2025"), ["@2026-03", "@2026", "@2025-05", "@2025"]);
        assert_eq!(first("in June, as in 2024"), ["@-06", "@2024"]);
        assert!(first("May I use port 5433 on the march").is_empty());
    }
}

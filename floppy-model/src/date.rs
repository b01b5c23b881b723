//! Dates as people spell them.

use jiff::civil::Date;

/// Why text is not one certain day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DateError {
    /// Such as `03/04/2026`.
    #[error("the day and the month could be either way round")]
    Ambiguous,
    /// Such as `2026-02-31`.
    #[error("the calendar has no such day")]
    NoSuchDay,
    /// Anything else.
    #[error("it is not a date with a day, a month and a four-digit year")]
    Unrecognised,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Reads a date in any spelling that can only mean one day. A time after it is ignored.
///
/// ```
/// use floppy_model::{DateError, parse_date};
///
/// assert_eq!(parse_date("4 March 2026"), parse_date("2026-03-04T10:00:00Z"));
/// assert_eq!(parse_date("03/04/2026"), Err(DateError::Ambiguous));
/// ```
pub fn parse_date(text: &str) -> Result<Date, DateError> {
    // A time starts with the digits before the first colon.
    let text = text.split_once(':').map_or(text, |(head, _)| {
        head.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['T', 't'])
    });
    let words = || text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let month = words().find_map(month_number);
    let is_filler = |word: &str| {
        let word = word.to_ascii_lowercase();
        let weekdays = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
        ["st", "nd", "rd", "th", "of", "at"].contains(&word.as_str())
            || weekdays.iter().any(|day| word.starts_with(day))
    };
    if words().filter(|word| !is_filler(word)).count() != usize::from(month.is_some()) {
        return Err(DateError::Unrecognised);
    }
    let numbers: Vec<&str> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let number = |digits: &str| digits.parse::<i16>().map_err(|_| DateError::Unrecognised);
    let (year, month, day) = match (month, numbers.as_slice()) {
        (Some(month), [day, year] | [year, day]) if year.len() == 4 && day.len() <= 2 => {
            (number(year)?, month, number(day)?)
        }
        (None, [all]) if all.len() == 8 => {
            (number(&all[..4])?, number(&all[4..6])?, number(&all[6..])?)
        }
        (None, [year, month, day]) if year.len() == 4 => {
            (number(year)?, number(month)?, number(day)?)
        }
        (None, [first, second, year]) if year.len() == 4 => {
            let (first, second) = (number(first)?, number(second)?);
            if first != second && first.max(second) <= 12 {
                return Err(DateError::Ambiguous);
            }
            (number(year)?, first.min(second), first.max(second))
        }
        _ => return Err(DateError::Unrecognised),
    };
    let small = |value: i16| i8::try_from(value).map_err(|_| DateError::NoSuchDay);
    Date::new(year, small(month)?, small(day)?).map_err(|_| DateError::NoSuchDay)
}

fn month_number(word: &str) -> Option<i16> {
    let word = word.to_ascii_lowercase();
    (1..).zip(MONTHS).find(|(_, name)| word.len() >= 3 && name.starts_with(&word)).map(|(n, _)| n)
}

/// The days from `earlier` to `later`; negative if they are the other way round.
pub fn days_between(earlier: Date, later: Date) -> i32 {
    // The calendar spans 20,000 years, so the count always fits.
    (later.duration_since(earlier).as_hours() / 24) as i32
}

//! Small pieces of wording that every report shares.

use std::borrow::Cow;
use std::fmt;

/// Displays a number with a comma between each three digits.
#[derive(Clone, Copy, Debug)]
pub struct Thousands(pub usize);

impl fmt::Display for Thousands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = self.0.to_string();
        for at in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(at, ',');
        }
        f.pad(&digits)
    }
}

/// A number and its English noun: `1 note`, `1,200 notes`, `2 indexes`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with(['x', 's']) || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", Thousands(number))
}

/// How old something is, given in days: `today`, `12 days old`, `3 years old`.
pub fn age(days: i32) -> String {
    let whole = days.unsigned_abs() as usize;
    match days {
        -1..=0 => "today".to_owned(),
        ..=-2 => format!("{} ahead", count(whole, "day")),
        1..=90 => format!("{} old", count(whole, "day")),
        91..=729 => format!("{} old", count(whole * 12 / 365, "month")),
        _ => format!("{} old", count(whole / 365, "year")),
    }
}

/// `text` in at most `max` characters, with `…` where it was cut.
pub fn clip(text: &str, max: usize) -> Cow<'_, str> {
    if text.chars().nth(max).is_none() {
        return Cow::Borrowed(text);
    }
    let Some(room) = max.checked_sub(1) else { return Cow::Borrowed("") };
    let end = text.char_indices().nth(room).map_or(text.len(), |(at, _)| at);
    // End on a word, unless that would give up much of the room.
    let word_end = text[..end].rfind(' ').filter(|space| *space >= end - end / 5);
    let end = if text[end..].starts_with(' ') { end } else { word_end.unwrap_or(end) };
    Cow::Owned(format!("{}…", text[..end].trim_end()))
}

/// `text` with each run of white space or control characters as one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

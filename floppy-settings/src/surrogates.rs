//! JSON that JavaScript wrote from a string which was cut in the middle of an emoji.

use std::borrow::Cow;

const ESCAPE_BYTES: usize = r"\ud83d".len();

/// `json` with the replacement character's escape for each half of a surrogate pair that stands
/// alone. Rust's parsers refuse those. Every offset stays the same.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    if !json.contains(r"\ud") && !json.contains(r"\uD") {
        return mended;
    }
    let mut at = 0;
    while let Some(distance) = json.as_bytes()[at..].iter().position(|byte| *byte == b'\\') {
        at += distance;
        at += match (unit_at(json, at), unit_at(json, at + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut().replace_range(at..at + ESCAPE_BYTES, r"\ufffd");
                ESCAPE_BYTES
            }
            // Past the escaped character, which may be another backslash.
            _ => 2.min(json.len() - at),
        };
    }
    mended
}

/// The UTF-16 unit of the escape that starts at `at`, if one does.
fn unit_at(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::without_lone_surrogates;
    use crate::Syntax::Json;

    #[test]
    fn only_a_lone_half_is_replaced() {
        for (json, mended) in [
            (r#""a\ud83d""#, r#""a\ufffd""#),
            (r#""\uDE00\ud83d\ud83d\ude00""#, r#""\ufffd\ufffd\ud83d\ude00""#),
            (r#""\\ud83d \é \"#, r#""\\ud83d \é \"#),
        ] {
            assert_eq!(without_lone_surrogates(json), mended);
        }
    }

    #[test]
    fn a_settings_file_keeps_its_lone_half() {
        let text = r#"{"history": "cut \ud83d"}"#;
        let added = Json.set(text, &["ours"], &1.into()).unwrap();
        assert_eq!(added, r#"{"history": "cut \ud83d", "ours": 1}"#);
        assert_eq!(Json.unset(&added, &["ours"]).unwrap(), text);
    }
}

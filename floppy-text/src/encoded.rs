//! Finds credentials in bytes that may not be UTF-8 text.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::LazyLock;

use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::{Engine, alphabet};
use regex::bytes::{Captures, Regex};

use crate::find_secrets;

/// How much is scanned at once. Both sizes are multiples of the widest code unit.
const WINDOW_BYTES: usize = 4 << 20;
/// How much two windows share, so that a credential on the edge of one is whole in the next.
const OVERLAP_BYTES: usize = 64 << 10;
/// What 26 digits of base64, the shortest run that is decoded, stand for.
const SHORTEST_DECODED_BYTES: usize = 19;

/// Each credential in a stream of any length, by its value, with what it looks like.
///
/// Credentials are ASCII, so no encoding is detected. The bytes are read in each way that could
/// spell ASCII: as they are, as UTF-16 and UTF-32 in both byte orders, and with base64 decoded.
///
/// ```
/// let text = "postgres://app:k3Jq9vTz@db/main";
/// let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
/// assert_eq!(floppy_text::scan_for_secrets(&utf16[..])?["k3Jq9vTz"], "password in a URL");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn scan_for_secrets(mut stream: impl Read) -> io::Result<BTreeMap<String, &'static str>> {
    let mut found = BTreeMap::new();
    let mut window = Vec::new();
    loop {
        let wanted = WINDOW_BYTES - window.len();
        let read = stream.by_ref().take(wanted as u64).read_to_end(&mut window)?;
        scan_reading(&window, &mut found);
        if window.contains(&0) {
            // UTF-16 may start at an odd byte, as when it is appended to a log in another encoding.
            for (start, width) in [(0, 2), (1, 2), (0, 4)] {
                for low_byte in [0, width - 1] {
                    scan_reading(&narrowed(&window[start..], width, low_byte), &mut found);
                }
            }
        }
        if read < wanted {
            return Ok(found);
        }
        window.drain(..WINDOW_BYTES - OVERLAP_BYTES);
    }
}

fn scan_reading(bytes: &[u8], found: &mut BTreeMap<String, &'static str>) {
    // A line of base64 may stand by itself, or be one line of a wrapped block.
    static BASE64: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["[A-Za-z0-9+/]{26,}", r"(?:[A-Za-z0-9+/]{26,}\r?\n[ \t]*)+[A-Za-z0-9+/]+"]
            .map(|pattern| Regex::new(pattern).expect("the pattern is a constant"))
    });
    let mut scan = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        for secret in find_secrets(&text) {
            found.insert(text[secret.span].to_owned(), secret.kind);
        }
    };
    scan(bytes);
    for pattern in BASE64.iter() {
        let decoded = pattern.replace_all(bytes, |run: &Captures| match decoded_text(&run[0]) {
            // It stays on one line, where a marker may allow it.
            Some(text) => format!(" {} ", text.replace('\n', " ")).into_bytes(),
            None => run[0].to_vec(),
        });
        if *decoded != *bytes {
            scan(&decoded);
        }
    }
}

/// The text that a run of base64 begins with, if it is long enough to be no accident.
///
/// The end is not trusted, since a wrapped block runs on into the first word of the next line.
fn decoded_text(run: &[u8]) -> Option<String> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let mut digits: Vec<u8> =
        run.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    if digits.len() % 4 == 1 {
        // One digit is less than a byte.
        digits.pop();
    }
    let bytes = LENIENT.decode(digits).ok()?;
    let text = bytes.utf8_chunks().next()?.valid();
    (text.len() >= SHORTEST_DECODED_BYTES).then(|| text.to_owned())
}

/// One byte for each code unit of `width` bytes: its ASCII character, or else `?`.
fn narrowed(bytes: &[u8], width: usize, low_byte: usize) -> Vec<u8> {
    let narrow = |unit: &[u8]| {
        let zeros = unit.iter().filter(|byte| **byte == 0).count();
        if zeros == width - 1 && unit[low_byte] != 0 { unit[low_byte] } else { b'?' }
    };
    bytes.chunks_exact(width).map(narrow).collect()
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;
    use floppy_testing::token;

    use super::*;
    use crate::ALLOW_MARKER;

    fn kinds(bytes: &[u8]) -> Vec<&'static str> {
        scan_for_secrets(bytes).unwrap().into_values().collect()
    }

    #[test]
    fn a_token_is_found_in_each_encoding() {
        let text = format!("这是{}\r\n", token());
        let utf16_le: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let encoded = [
            [b"caf\xe9 ", token().as_bytes()].concat(),
            [b"\x7fELF\0\0name\0", token().as_bytes(), b"\0"].concat(),
            [&b"odd"[..], &utf16_le[4..]].concat(),
            utf16_le,
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
            format!("data: {}\n", STANDARD.encode(token())).into_bytes(),
        ];
        for (number, bytes) in encoded.iter().enumerate() {
            assert_eq!(kinds(bytes), ["GitHub token"], "case {number}");
        }
    }

    #[test]
    fn a_token_is_found_wherever_wrapped_base64_cuts_it() {
        let value = token().replace("ghp_", "");
        // The widths of the `base64` program and of PEM, and a block in YAML.
        for (width, line_end) in [(76, "\n"), (64, "\r\n"), (76, "\n    ")] {
            for offset in 0..width {
                let encoded = STANDARD.encode(format!("{} {}\n", "#".repeat(offset), token()));
                let lines: Vec<&[u8]> = encoded.as_bytes().chunks(width).collect();
                let file = [&lines.join(line_end.as_bytes())[..], b"\nother: 1\n"].concat();
                let found = scan_for_secrets(&file[..]).unwrap();
                assert!(found.contains_key(&value), "width {width}, offset {offset}");
            }
        }
    }

    #[test]
    fn a_token_on_the_edge_of_a_window_is_found() {
        let text = format!("{}{}\n", "\n".repeat(WINDOW_BYTES - 10), token());
        assert_eq!(kinds(text.as_bytes()), ["GitHub token"]);
    }

    #[test]
    fn the_marker_allows_its_line_in_any_encoding() {
        let text = format!("{} {} {ALLOW_MARKER}\n", token(), STANDARD.encode(token() + "\n"));
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(kinds(text.as_bytes()).is_empty());
        assert!(kinds(&utf16).is_empty());
    }
}

//! The list of pages that hold one term, as bytes.

use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Posting {
    pub(crate) page: u32,
    pub(crate) count: u32,
    /// The page's length, kept here so that scoring needs no second look-up.
    pub(crate) length: u32,
}

/// Variable-length numbers, pages as gaps, then a checksum: SQLite does not notice damage inside a value.
pub(crate) fn encode(postings: &[Posting]) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::with_capacity(postings.len() * 4 + 4), 0);
    for posting in postings {
        for mut number in [posting.page.wrapping_sub(last), posting.count, posting.length] {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
        last = posting.page;
    }
    bytes.extend(checksum(&bytes));
    bytes
}

/// `None` if the bytes are damaged.
pub(crate) fn decode(bytes: &[u8]) -> Option<Vec<Posting>> {
    let (bytes, _) = bytes.split_last_chunk().filter(|(bytes, sum)| checksum(bytes) == **sum)?;
    let mut numbers = bytes.split_inclusive(|byte| *byte < 0x80).map(|number| {
        number.iter().rev().fold(0_u32, |sum, byte| sum << 7 | u32::from(byte & 0x7f))
    });
    let (mut postings, mut page) = (Vec::with_capacity(bytes.len() / 3), 0_u32);
    while let Some(gap) = numbers.next() {
        page = page.wrapping_add(gap);
        postings.push(Posting { page, count: numbers.next()?, length: numbers.next()? });
    }
    Some(postings)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

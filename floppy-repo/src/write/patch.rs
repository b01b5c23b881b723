//! The way back from a file's new bytes to its old ones.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use floppy_model::Text;
use floppy_text::mask_secrets;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

/// Only the lines that changed, so a secret elsewhere in the file is never recorded.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Patch {
    hunks: Vec<Hunk>,
    /// Whether a changed line held a secret, which was masked.
    pub(super) masked: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Hunk {
    start: usize,
    end: usize,
    old: Bytes,
    /// The masked parts that the new bytes still hold: the offset in `old`, the one there, and the length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kept: Vec<[usize; 3]>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Bytes {
    Text(String),
    Raw(Vec<u8>),
}

impl Patch {
    pub(super) fn back(new: &[u8], old: &[u8]) -> Self {
        let safe = without_secrets(old);
        let (new_lines, safe_lines) = (lines(new), lines(&safe));
        // Masking keeps lines apart, except in rare UTF-16 text. Then the masked text is all there is.
        let old_lines = Some(lines(old))
            .filter(|lines| lines.len() == safe_lines.len())
            .unwrap_or_else(|| safe_lines.clone());
        let ends = new_lines.iter().scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        let offsets: Vec<usize> = std::iter::once(0).chain(ends).collect();
        let deadline = Some(Instant::now() + Duration::from_millis(500));
        let changes = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &new_lines,
            &old_lines,
            deadline,
        );
        let mut patch = Self::default();
        for (_, in_new, in_old) in
            changes.iter().map(|op| op.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal)
        {
            let safe = safe_lines[in_old.clone()].concat();
            let kept = still_in(new, &old_lines[in_old].concat(), &safe);
            patch.masked |= kept.is_none();
            let old = String::from_utf8(safe)
                .map_or_else(|raw| Bytes::Raw(raw.into_bytes()), Bytes::Text);
            patch.hunks.push(Hunk {
                start: offsets[in_new.start],
                end: offsets[in_new.end],
                old,
                kept: kept.unwrap_or_default(),
            });
        }
        patch.masked |= old_lines.concat() != old;
        patch
    }

    /// The old bytes, or `None` if the patch does not fit `new`.
    pub(super) fn apply(&self, new: &[u8]) -> Option<Vec<u8>> {
        let (mut old, mut done) = (Vec::new(), 0);
        for hunk in &self.hunks {
            // An insertion next to a deletion may be placed at either end of it.
            old.extend(new.get(done..hunk.start.max(done))?);
            let base = old.len();
            old.extend(match &hunk.old {
                Bytes::Text(text) => text.as_bytes(),
                Bytes::Raw(bytes) => bytes,
            });
            for [at, from, length] in hunk.kept.iter().copied() {
                old.get_mut(base + at..base + at + length)?
                    .copy_from_slice(new.get(from..from + length)?);
            }
            done = hunk.end.max(done);
        }
        old.extend(new.get(done..)?);
        Some(old)
    }
}

/// Where `new` has each run that is masked in `safe`. `None` if it lacks one.
fn still_in(new: &[u8], old: &[u8], safe: &[u8]) -> Option<Vec<[usize; 3]>> {
    let masked: Vec<usize> = (0..old.len()).filter(|at| old.get(*at) != safe.get(*at)).collect();
    let runs = masked.chunk_by(|a, b| a + 1 == *b);
    let found = runs.map(|run| {
        Some([run[0], memchr::memmem::find(new, &old[run[0]..][..run.len()])?, run.len()])
    });
    found.collect::<Option<_>>().filter(|_| old.len() == safe.len())
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n').collect()
}

fn without_secrets(bytes: &[u8]) -> Cow<'_, [u8]> {
    if let Ok(text) = Text::decode(bytes.to_vec()) {
        return Cow::Owned(text.encode(&mask_secrets(text.as_str())));
    }
    let parts = bytes
        .utf8_chunks()
        .map(|part| [mask_secrets(part.valid()).as_bytes(), part.invalid()].concat());
    Cow::Owned(parts.flatten().collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Patch;

    #[test]
    fn a_secret_is_never_recorded() {
        let token = floppy_testing::token();
        let (old, new) = (format!("{token}\none\n"), format!("{token}\ntwo\n"));
        let elsewhere = Patch::back(new.as_bytes(), old.as_bytes());
        assert_eq!(
            (elsewhere.apply(new.as_bytes()).unwrap(), elsewhere.masked),
            (old.clone().into_bytes(), false)
        );
        let longer = format!("{token}, and more\none\n");
        let beside = Patch::back(longer.as_bytes(), old.as_bytes());
        assert_eq!(
            (beside.apply(longer.as_bytes()).unwrap(), beside.masked),
            (old.clone().into_bytes(), false)
        );
        let removed = Patch::back(b"one\n", old.as_bytes());
        assert!(removed.masked);
        assert!(!serde_json::to_string(&[elsewhere, beside, removed]).unwrap().contains(&token));
    }

    proptest! {
        #![proptest_config(floppy_testing::seeded(2000))]

        #[test]
        fn it_restores_the_exact_bytes([new, old] in prop::array::uniform2(prop::collection::vec(prop::sample::select(&b"ab\n\n\xff"[..]), 0..30))) {
            let stored = serde_json::to_string(&Patch::back(&new, &old)).unwrap();
            prop_assert_eq!(serde_json::from_str::<Patch>(&stored).unwrap().apply(&new), Some(old));
        }
    }
}

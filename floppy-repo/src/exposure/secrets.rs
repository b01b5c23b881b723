//! The credentials that commits bring, in files of any kind and size, in their names and in messages.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use floppy_model::RelPath;
use floppy_text::{find_secrets, scan_for_secrets};

use super::{Exposure, ExposureKind, Outgoing};
use crate::error::At;
use crate::trees::TreeEntry;
use crate::{Error, Git, Holder, Site, Watch};

/// How gzip, zip, xz, zstd, 7z and RAR files begin.
const ARCHIVE_SIGNATURES: [&[u8]; 6] = [
    b"\x1f\x8b\x08",
    b"PK\x03\x04",
    b"\xfd7zXZ\0",
    b"\x28\xb5\x2f\xfd",
    b"7z\xbc\xaf\x27\x1c",
    b"Rar!\x1a\x07",
];
const LFS_SIGNATURE: &[u8] = b"version https://git-lfs";

/// What one blob holds.
struct Scan {
    /// Each credential's value, and what it looks like.
    secrets: BTreeMap<String, &'static str>,
    is_archive: bool,
    is_lfs_pointer: bool,
}

pub(super) fn find(
    site: &Site,
    holder: &Holder,
    git: &Git,
    commits: &[Outgoing],
) -> Result<Vec<Exposure>, Error> {
    let deltas = commits.iter().flat_map(|commit| &commit.changes.deltas);
    let written = scan_blobs(git, deltas.map(|delta| (delta.path.as_str(), &delta.after)))?;
    let watcher = site.watcher(holder);
    let mut found = Vec::new();
    for commit in commits {
        let in_message =
            scan_for_secrets(commit.message.as_bytes()).at("read", "the message".as_ref())?;
        if let Some(kind) = in_message.into_values().next() {
            found.push(commit.exposure(None, ExposureKind::Secret(kind)));
        }
        let mut known = None;
        for delta in &commit.changes.deltas {
            let Some(after) = &delta.after else { continue };
            let mut report = |kind| found.push(commit.exposure(Some(&delta.path), kind));
            if delta.before.is_none()
                && let Some(secret) = find_secrets(&delta.path).first()
            {
                report(ExposureKind::Secret(secret.kind));
            }
            let Some(scan) = written.get(&after.id) else { continue };
            let is_memory =
                || RelPath::new(&delta.path).is_ok_and(|path| watcher(&path) == Watch::Memory);
            if scan.is_archive && is_memory() {
                report(ExposureKind::Archive);
            }
            if scan.secrets.is_empty() {
                continue;
            }
            let known = match &known {
                Some(known) => known,
                None => known.insert(secrets_before(git, commit)?),
            };
            if let Some((_, kind)) = scan.secrets.iter().find(|(value, _)| !known.contains(*value))
            {
                report(ExposureKind::Secret(kind));
            }
        }
    }
    Ok(found)
}

/// A secret that the changed files already had is not brought by this commit, but by an earlier one.
fn secrets_before(git: &Git, commit: &Outgoing) -> Result<BTreeSet<String>, Error> {
    let replaced = commit.changes.deltas.iter().map(|delta| (delta.path.as_str(), &delta.before));
    Ok(scan_blobs(git, replaced)?.into_values().flat_map(|scan| scan.secrets.into_keys()).collect())
}

fn scan_blobs<'a>(
    git: &Git,
    files: impl Iterator<Item = (&'a str, &'a Option<TreeEntry>)>,
) -> Result<BTreeMap<String, Scan>, Error> {
    let mut paths: BTreeMap<&str, &str> = BTreeMap::new();
    for (path, entry) in files {
        if let Some(entry) = entry
            && !entry.is_submodule()
        {
            paths.insert(&entry.id, path);
        }
    }
    let mut scans = git.read_each(&paths.keys().copied().collect(), scan)?;
    // Git LFS uploads the file that such a blob stands for.
    for (id, pointer) in scans.iter_mut().filter(|(_, scan)| scan.is_lfs_pointer) {
        let path = paths[id.as_str()];
        let content = git.feed(&["cat-file", "--filters", &format!("--path={path}"), id], &[])?;
        *pointer = scan(&mut content.as_slice()).at("read", path.as_ref())?;
    }
    Ok(scans)
}

fn scan(blob: &mut dyn Read) -> io::Result<Scan> {
    let mut start = Vec::new();
    blob.take(LFS_SIGNATURE.len() as u64).read_to_end(&mut start)?;
    Ok(Scan {
        is_archive: is_archive(&start),
        is_lfs_pointer: start == LFS_SIGNATURE,
        secrets: scan_for_secrets(start.as_slice().chain(blob))?,
    })
}

fn is_archive(start: &[u8]) -> bool {
    // The fourth byte of a bzip2 file is its level of compression.
    let is_bzip2 = start.starts_with(b"BZh") && start.get(4..10) == Some(b"1AY&SY");
    is_bzip2 || ARCHIVE_SIGNATURES.iter().any(|signature| start.starts_with(signature))
}

//! Lists the files of a memory.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use floppy_model::{File, Layout, ROUTER_FILE, RelPath, Role, Thousands, Unreadable, limits};
use rayon::prelude::*;

use crate::Site;
use crate::files::{inaccessible, read_bounded, real_path};

/// What the file system says of a file. An edit changes it, unless it falls in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stamp {
    /// Its length in bytes.
    pub size: u64,
    /// When its content changed, in nanoseconds. A program can set this.
    pub modified: i128,
    /// When anything about it changed, in nanoseconds. No program can set this.
    /// `None` on systems that do not keep it.
    pub changed: Option<i128>,
    /// Its number on its file system.
    pub inode: u64,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (
                Some(
                    i128::from(metadata.ctime()) * 1_000_000_000
                        + i128::from(metadata.ctime_nsec()),
                ),
                metadata.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, inode) = (None, 0);
        Self {
            size: metadata.len(),
            modified: metadata.modified().map_or(0, Self::nanoseconds),
            changed,
            inode,
        }
    }

    /// A time on the scale of a stamp's own.
    pub fn nanoseconds(time: SystemTime) -> i128 {
        time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128)
    }
}

/// A file that was listed and not yet read.
#[derive(Clone, Debug)]
pub struct Entry {
    path: RelPath,
    dir: Arc<Path>,
    stamp: Option<Stamp>,
    fault: Option<Unreadable>,
    /// What git has, if the file is not checked out.
    tracked: Option<Arc<[u8]>>,
}

impl Entry {
    /// Its path in the memory.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// Its stamp, if stamps were asked for and it is a markdown file that can be opened.
    pub fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }

    /// Reads it, whatever kind of file it is.
    pub fn bytes(&self) -> Result<Vec<u8>, Unreadable> {
        match (&self.fault, &self.tracked) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(bytes)) => Ok(bytes.to_vec()),
            (None, None) => read_bounded(&self.dir.join(self.path.file_name())),
        }
    }

    fn new(path: RelPath, dir: Arc<Path>) -> Self {
        Self { path, dir, stamp: None, fault: None, tracked: None }
    }

    /// Stands for a folder whose files cannot be listed.
    fn of_folder(prefix: &str, dir: &Path, fault: Unreadable) -> Self {
        let path = RelPath::new(prefix).unwrap_or_else(|_| RelPath::fixed(ROUTER_FILE));
        Self { fault: Some(fault), ..Self::new(path, dir.into()) }
    }

    /// Reads and parses it.
    pub fn parse(self, layout: &Layout) -> File {
        let is_unread = self.fault.is_none() && layout.role(&self.path) == Role::Asset;
        let bytes = if is_unread { Ok(Vec::new()) } else { self.bytes() };
        File::parse(layout, self.path, bytes)
    }

    fn faulty(self, reason: impl Into<String>) -> Self {
        Self { fault: Some(Unreadable::Access(reason.into())), ..self }
    }
}

/// The files of one real folder tree, and the symlinks in it, which are not yet followed.
#[derive(Default)]
struct Listing {
    files: Vec<Entry>,
    links: Vec<Entry>,
}

impl Site {
    /// Every file in the memory but hidden ones, in path order, with stamps if `stamped`.
    ///
    /// A symlink is followed if it is trusted, and no folder is listed twice. A file that a
    /// sparse checkout leaves out is listed too, and is read from git.
    pub fn entries(&self, stamped: bool) -> Vec<Entry> {
        let mounts = self.mounts.iter().filter(|(_, home)| home.is_dir()).cloned();
        let mut roots: Vec<(String, PathBuf)> =
            std::iter::once((String::new(), self.dir.clone())).chain(mounts).collect();
        let (mut files, mut walked) = (Vec::new(), 0);
        while let Some((prefix, dir)) = roots.get(walked) {
            let Listing { files: found, mut links } = self.list_trusted(prefix, dir, stamped);
            files.extend(found);
            links.sort_by(|a, b| a.path.cmp(&b.path));
            files.extend(links.into_iter().filter_map(|link| self.follow(link, &mut roots)));
            walked += 1;
        }
        match self.left_out_files() {
            Ok(left_out) => files.extend(left_out.into_iter().map(|(path, bytes)| Entry {
                tracked: Some(bytes.into()),
                ..Entry::new(path, self.dir.as_path().into())
            })),
            Err(error) => {
                files.retain(|entry| entry.path.as_str() != ROUTER_FILE);
                files.push(Entry::of_folder("", &self.dir, Unreadable::Access(error.to_string())));
            }
        }
        files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        self.limit(files)
    }

    /// The files of one real folder tree, but for ignored ones that the repository may not reach.
    fn list_trusted(&self, prefix: &str, dir: &Path, stamped: bool) -> Listing {
        let ignored: BTreeSet<RelPath> = match self.ignored_below(prefix, dir) {
            Ok(ignored) => ignored,
            Err(_) if self.trust.allows_claimed(dir) => BTreeSet::new(),
            Err(error) => {
                let folder = Entry::of_folder(prefix, dir, Unreadable::Access(error.to_string()));
                return Listing { files: vec![folder], links: Vec::new() };
            }
        };
        let mut listing = list(prefix, dir, stamped);
        if ignored.is_empty() {
            return listing;
        }
        let is_allowed =
            |entry: &Entry| !ignored.contains(&entry.path) || self.trust.allows_claimed(dir);
        // An asset is never read.
        listing
            .files
            .retain(|entry| self.layout.role(&entry.path) == Role::Asset || is_allowed(entry));
        listing.links.retain(|link| !link.path.is_markdown() || is_allowed(link));
        listing
    }

    /// The file that a symlink stands for. A folder is added to `roots` instead.
    fn follow(&self, link: Entry, roots: &mut Vec<(String, PathBuf)>) -> Option<Entry> {
        let path = link.dir.join(link.path.file_name());
        let Ok(metadata) = fs::metadata(&path) else {
            let target = fs::read_link(&path).unwrap_or_default();
            return Some(
                link.faulty(format!("this symlink to {} leads nowhere", target.display())),
            );
        };
        let real = real_path(&path);
        if metadata.is_dir()
            && roots.iter().any(|(_, root)| root.starts_with(&real) || real.starts_with(root))
        {
            return Some(
                link.faulty("this symlink loops, or leads to a folder that is already read"),
            );
        }
        let is_allowed = if self.layout.is_plain() {
            self.trust.allows_path(&real)
        } else {
            self.trust.allows_detour(&real)
        };
        if !is_allowed {
            return None;
        }
        if metadata.is_dir() {
            roots.push((link.path.to_string(), real));
            return None;
        }
        Some(if metadata.is_file() {
            Entry { stamp: Some(Stamp::of(&metadata)), ..link }
        } else {
            link.faulty(NOT_REGULAR)
        })
    }

    /// Leaves out the notes past the limit, and makes the first of them say so.
    fn limit(&self, mut files: Vec<Entry>) -> Vec<Entry> {
        if files.len() > limits::NOTES {
            let past: Vec<Entry> = {
                let mut notes = 0;
                files
                    .extract_if(.., |entry| {
                        self.layout.role(&entry.path) == Role::Note && {
                            notes += 1;
                            notes > limits::NOTES
                        }
                    })
                    .collect()
            };
            let (limit, unread) = (Thousands(limits::NOTES), Thousands(past.len()));
            let reason = format!(
                "the memory is past the limit of {limit} notes, so {unread} from here on are not read"
            );
            files.extend(past.into_iter().next().map(|first| first.faulty(reason)));
        }
        files
    }
}

const NOT_REGULAR: &str = "it is not a regular file";

fn list(prefix: &str, dir: &Path, stamped: bool) -> Listing {
    let shared: Arc<Path> = dir.into();
    let entry = |path: RelPath| Entry::new(path, Arc::clone(&shared));
    let mut listing = Listing::default();
    let children = match fs::read_dir(dir).and_then(Iterator::collect::<Result<Vec<DirEntry>, _>>) {
        Ok(children) => children,
        Err(error) => {
            listing.files.push(Entry::of_folder(prefix, dir, inaccessible(error)));
            return listing;
        }
    };
    let (mut folders, mut regular) = (Vec::new(), Vec::new());
    for child in children {
        let name = child.file_name();
        let path = RelPath::resolve(prefix, &name.to_string_lossy())
            .filter(|path| !path.file_name().starts_with('.'));
        let (Some(path), Ok(kind)) = (path, child.file_type()) else { continue };
        if kind.is_dir() {
            folders.push((path, child.path()));
        } else if name.to_str().is_none() && path.is_markdown() {
            listing.files.push(entry(path).faulty("its name is not valid Unicode"));
        } else if kind.is_symlink() {
            listing.links.push(entry(path));
        } else if kind.is_file() {
            regular.push((path, child));
        } else if path.is_markdown() || path.as_str() == floppy_model::QUOTA_FILE {
            listing.files.push(entry(path).faulty(NOT_REGULAR));
        }
    }
    listing.files.par_extend(regular.into_par_iter().with_min_len(256).map(|(path, child)| {
        let metadata = (stamped && path.is_markdown()).then(|| child.metadata().ok()).flatten();
        Entry { stamp: metadata.as_ref().map(Stamp::of), ..entry(path) }
    }));
    let below: Vec<Listing> =
        folders.par_iter().map(|(path, dir)| list(path.as_str(), dir, stamped)).collect();
    for Listing { files, links } in below {
        listing.files.extend(files);
        listing.links.extend(links);
    }
    listing
}

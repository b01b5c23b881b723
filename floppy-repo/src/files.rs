//! Careful forms of the basic file operations.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use floppy_model::{RelPath, Text, Unreadable, limits};

use crate::Error;
use crate::error::At;

/// `path` with every symlink resolved, whether or not its last parts exist.
pub fn real_path(path: &Path) -> PathBuf {
    const HOPS_MAX: usize = 40;
    fn resolve(path: &Path, hops: &mut usize) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if *hops < HOPS_MAX
                && let Ok(target) = fs::read_link(&real)
            {
                *hops += 1;
                real.pop();
                real = resolve(&real.join(target), hops);
            }
        }
        real
    }
    dunce::canonicalize(path).unwrap_or_else(|_| resolve(path, &mut 0))
}

/// Whether the name of a file, or of a folder above it, starts with a dot.
pub(crate) fn is_hidden(path: &RelPath) -> bool {
    path.as_str().split('/').any(|part| part.starts_with('.'))
}

/// A regular file's bytes, and its metadata from before they were read. One past the limit is refused unread.
pub(crate) fn read_bounded(path: &Path) -> Result<(Vec<u8>, Metadata), Unreadable> {
    let file = File::open(path).map_err(inaccessible)?;
    let metadata = file.metadata().map_err(inaccessible)?;
    if metadata.len() > limits::FILE_BYTES as u64 {
        return Err(Unreadable::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes).map_err(inaccessible)?;
    Ok((bytes, metadata))
}

pub(crate) fn inaccessible(error: io::Error) -> Unreadable {
    Unreadable::Access(format!("it cannot be opened: {}", error.kind()))
}

/// The text of the file at `path`, or `None` if nothing is there.
pub(crate) fn text_at(path: &Path) -> Option<Result<Text, Unreadable>> {
    match fs::metadata(path) {
        Err(_) if fs::symlink_metadata(path).is_err() => None,
        Err(error) => Some(Err(inaccessible(error))),
        // Opening a pipe would wait for ever.
        Ok(metadata) if !metadata.is_file() => {
            Some(Err(Unreadable::Access("it is not a regular file".into())))
        }
        Ok(_) => Some(read_bounded(path).and_then(|(bytes, _)| Text::decode(bytes))),
    }
}

/// The text of the file at `path`, or `None` if nothing is there.
pub fn read_text(path: &Path) -> Result<Option<Text>, Error> {
    text_at(path).transpose().map_err(|reason| Error::Unreadable { path: path.to_owned(), reason })
}

/// The regular files below `dir`, in path order. No symlink is followed.
pub(crate) fn files_below(dir: &Path) -> Vec<RelPath> {
    let mut files = Vec::new();
    let mut pending = vec![dir.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => pending.push(entry.path()),
                Ok(kind) if kind.is_file() => files.extend(RelPath::below(dir, &entry.path())),
                _ => {}
            }
        }
    }
    files.sort();
    files
}

/// Creates a folder that only its owner can enter, since it will hold text from private notes.
pub(crate) fn create_private_dir(dir: &Path) -> Result<(), Error> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir).at("create", dir)
}

/// A temporary folder that only its owner can enter.
pub(crate) fn private_temp_dir() -> Result<tempfile::TempDir, Error> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("floppy-").tempdir().at("create a folder in", &std::env::temp_dir())
}

/// The bytes of one of floppy's own files, or `None` if it does not exist.
pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).at("read", path),
    }
}

pub(crate) fn remove_if_there(path: &Path) -> Result<(), Error> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match fs::remove_file(path) {
        Err(error) if !matches!(error.kind(), NotFound | NotADirectory) => {
            Err(error).at("remove", path)
        }
        _ => Ok(()),
    }
}

/// Replaces one of floppy's own files in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let dir = path.parent().unwrap_or(path);
    create_private_dir(dir)?;
    let mut temp = tempfile::NamedTempFile::new_in(dir).at("write in", dir)?;
    temp.write_all(bytes).at("write", path)?;
    temp.persist(path).map(drop).map_err(|failed| failed.error).at("write", path)
}

/// Appends the lines that one of git's untracked files lacks.
pub(crate) fn add_lines(path: &Path, lines: &[String]) -> Result<(), Error> {
    let old = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let lacking = lines.iter().filter(|line| !old.lines().any(|known| known.trim() == *line));
    let new: String = lacking.map(|line| format!("{line}\n")).collect();
    if new.is_empty() {
        return Ok(());
    }
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
    fs::create_dir_all(path.parent().unwrap_or(path)).at("create the folder of", path)?;
    let mut file = File::options().append(true).create(true).open(path).at("open", path)?;
    file.write_all(format!("{gap}{new}").as_bytes()).at("write", path)
}

/// Makes a folder's renames durable. Windows has no way to, and some file systems refuse.
pub(crate) fn sync_dir(dir: &Path) -> Result<(), Error> {
    use io::ErrorKind::{InvalidInput, NotFound, Unsupported};
    match File::open(dir).and_then(|dir| dir.sync_all()) {
        Err(error)
            if cfg!(unix) && !matches!(error.kind(), InvalidInput | NotFound | Unsupported) =>
        {
            Err(error).at("sync", dir)
        }
        _ => Ok(()),
    }
}

/// Whether `path` is a file that may be run.
pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let runs =
        |metadata: &fs::Metadata| std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let runs = |_: &fs::Metadata| true;
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && runs(&metadata))
}

/// Makes `link` a symlink to the folder `target`, mending a dead one. Whether anything changed.
pub(crate) fn link_dir(link: &Path, target: &Path) -> Result<bool, Error> {
    let dir = link.parent().unwrap_or(link);
    if link.exists() {
        if real_path(link) == real_path(&dir.join(target)) {
            return Ok(false);
        }
        let what =
            if link.is_symlink() { "a link that leads elsewhere" } else { "a real folder or file" };
        return Err(Error::Occupied(format!(
            "{} is {what}, and floppy will not replace it",
            link.display()
        )));
    }
    if link.is_symlink() {
        fs::remove_file(link).at("remove", link)?;
    }
    fs::create_dir_all(dir).at("create", dir)?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, link).at("link", link)?;
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(target, link).at("link", link)?;
    Ok(true)
}

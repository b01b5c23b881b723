//! The operating system locks of a write, one for each real folder that it may touch.
//!
//! Work trees share the private scope and projects share the common ones, so a lock for each
//! memory would not keep two writers apart.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use floppy_model::{Location, RelPath};

use crate::environment::key_of;
use crate::error::At;
use crate::files::{create_private_dir, real_path};
use crate::{Claim, Error, Project, Site, StatusFile};

const LOCK_WAIT: Duration = Duration::from_secs(30);

/// The places that are locked. A crash frees them.
#[derive(Debug)]
pub(super) struct Locks {
    lock_dir: PathBuf,
    places: BTreeSet<PathBuf>,
    held: Vec<File>,
}

impl Locks {
    /// Locks the memory's journal, and each place where the memory keeps files.
    pub(super) fn of(site: &Site) -> Result<Self, Error> {
        let lock_dir = site.environment.state_dir.join("locks");
        let journal = lock_file(&site.state_dir()?.join("write.lock"))?;
        create_private_dir(&lock_dir)?;
        let mut locks = Self { lock_dir, places: BTreeSet::new(), held: vec![journal] };
        // Everyone takes them in path order, so no two writers wait for each other.
        for place in places_of(site) {
            locks.lock(place)?;
        }
        Ok(locks)
    }

    /// Also locks the folders of these files, where they lie somewhere else.
    pub(super) fn cover<'p>(&mut self, files: impl Iterator<Item = &'p Path>) -> Result<(), Error> {
        let elsewhere =
            files.filter(|file| !self.places.iter().any(|place| file.starts_with(place)));
        let folders: BTreeSet<&Path> = elsewhere.filter_map(Path::parent).collect();
        for folder in folders {
            self.lock(folder.to_owned())?;
        }
        Ok(())
    }

    fn lock(&mut self, place: PathBuf) -> Result<(), Error> {
        self.held.push(lock_file(&self.lock_dir.join(key_of(&place) + ".lock"))?);
        // A writer in a container or of another user has another state folder, but sees this lock.
        // Windows and some network file systems cannot lock a folder, and have only the first.
        if place.is_dir()
            && let Ok(folder) = File::open(&place)
        {
            match wait_for(folder) {
                Ok(Some(folder)) => self.held.push(folder),
                Ok(None) => return Err(Error::Busy(LOCK_WAIT.as_secs())),
                Err(_) => {}
            }
        }
        self.places.insert(place);
        Ok(())
    }
}

fn places_of(site: &Site) -> BTreeSet<PathBuf> {
    // A link may have been made since the site was found, and a folder locked twice would wait for itself.
    let mut places = BTreeSet::from([real_path(&site.dir)]);
    if !site.layout.is_plain() {
        let private = site.config().private_dir();
        for scope in [private, "common/shared", &site.common_private()] {
            let scope = RelPath::new(scope).map(Location::Memory);
            places.extend(scope.map(|scope| real_path(&site.path_of(&scope))));
        }
        // A pull into a store changes the folders of every project in it.
        for scope in places.clone() {
            let store = Project::around(&scope);
            if store.git_dir().is_some() && store.main_root() != site.project.main_root() {
                places.insert(store.root().to_owned());
            }
        }
        for which in [StatusFile::Project, StatusFile::Personal] {
            places.extend(site.status_location(which).map(|file| real_path(&site.path_of(&file))));
        }
    }
    // A symlink in the memory leads outside only to a path that is trusted.
    for claim in site.granted() {
        if let Claim::Path(path) = claim {
            places.insert(real_path(Path::new(&path)));
        }
    }
    places
}

fn lock_file(path: &Path) -> Result<File, Error> {
    let file = File::options().create(true).append(true).read(true).open(path).at("open", path)?;
    wait_for(file).at("lock", path)?.ok_or(Error::Busy(LOCK_WAIT.as_secs()))
}

/// The file once it is locked, or `None` if that takes too long.
fn wait_for(file: File) -> io::Result<Option<File>> {
    match file.try_lock() {
        Ok(()) => return Ok(Some(file)),
        Err(TryLockError::Error(error)) => return Err(error),
        Err(TryLockError::WouldBlock) => {}
    }
    // Blocking is fairer than polling. If the wait is given up, the thread drops the lock it gets.
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(file.lock().map(|()| file)));
    receiver.recv_timeout(LOCK_WAIT).ok().transpose()
}

//! The lock that the bash floppy takes around a wrap: a folder with an `owner` file.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use floppy_model::{Settings, one_line};

use crate::error::At;
use crate::{Error, Owner, Project, Site, Turn};

/// The owner of a lock that one `wrap` process holds from its start to its end.
const WRAP: &str = "floppy wrap";

/// The wrap lock of one memory.
#[derive(Clone, Debug)]
pub struct WrapLock {
    dir: PathBuf,
    git_dir: PathBuf,
    age_max: Duration,
    hostname: String,
}

impl Site {
    /// Its wrap lock, in the git folder of whichever repository holds the shared notes.
    pub fn wrap_lock(&self) -> Result<WrapLock, Error> {
        let store = Some(Project::around(&self.dir))
            .filter(|store| self.is_external() && store.git_dir().is_some());
        let basename = self.project.main_root().file_name().unwrap_or_default().to_string_lossy();
        let name = match &store {
            Some(_) => format!(
                "wrap-{}.lock",
                self.config().public_key().unwrap_or(&basename).replace('/', "-")
            ),
            None => "wrap.lock".to_owned(),
        };
        let holder = store.as_ref().unwrap_or(&self.project);
        let git_dir =
            holder.git_dir().ok_or_else(|| Error::NotARepository(holder.root().to_owned()))?;
        let environment = &self.environment;
        Ok(WrapLock {
            dir: git_dir.join(name),
            git_dir: git_dir.to_owned(),
            age_max: environment.lock_age_max,
            hostname: environment.hostname.clone(),
        })
    }
}

impl WrapLock {
    /// Who holds it, unless it is free.
    pub fn owner(&self) -> Option<Owner> {
        let file = self.dir.join("owner");
        let settings = Settings::parse(&fs::read_to_string(&file).unwrap_or_default());
        let [owner, since, pid, host] = ["owner", "since", "pid", "host"]
            .map(|key| settings.filled(key).map(|setting| setting.value.clone()));
        let age = file
            .metadata()
            .and_then(|metadata| metadata.modified())
            .map(|time| time.elapsed().unwrap_or_default());
        // A full disk or a kill can leave the file empty, and nobody would ever free such a lock.
        let stale = settings.iter().next().is_none() || !age.is_ok_and(|age| age <= self.age_max);
        self.dir.exists().then_some(Owner { owner, since, pid, host, stale })
    }

    /// Takes it for a session. Gives the stale owner that it displaced, if any.
    pub fn acquire(&self, label: &str) -> Result<Option<Owner>, Error> {
        let turn = Turn::take(&self.git_dir, Duration::from_secs(2))
            .map_err(|busy| self.owner().map_or(busy, Error::Locked))?;
        self.take(&one_line(label), &turn)
    }

    /// Takes it for this process, which has its repository's turn.
    pub fn acquire_for_wrap(&self, turn: &Turn) -> Result<Option<Owner>, Error> {
        self.take(WRAP, turn)
    }

    /// Frees it, whoever holds it. Gives that owner.
    pub fn release(&self) -> Result<Option<Owner>, Error> {
        let owner = self.owner();
        match fs::remove_dir_all(&self.dir) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).at("remove", &self.dir).map_err(Error::blame_git_dir)
            }
            _ => Ok(owner),
        }
    }

    /// The turn makes a takeover atomic, and shows that a wrap which left its name here is dead.
    fn take(&self, label: &str, _turn: &Turn) -> Result<Option<Owner>, Error> {
        let displaced = match fs::create_dir(&self.dir) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => self.owner(),
            made => made.map(|()| None).at("create", &self.dir)?,
        };
        if let Some(owner) =
            displaced.clone().filter(|owner| !owner.stale && owner.owner.as_deref() != Some(WRAP))
        {
            return Err(Error::Locked(owner));
        }
        let text = format!(
            "owner={label}\nsince={:.0}\npid={}\nhost={}\n",
            jiff::Timestamp::now(),
            std::process::id(),
            self.hostname
        );
        if let Err(error) = fs::write(self.dir.join("owner"), text) {
            fs::remove_dir_all(&self.dir).ok();
            return Err(error).at("write in", &self.dir);
        }
        Ok(displaced)
    }
}

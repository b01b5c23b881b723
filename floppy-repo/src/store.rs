//! Stores: git repositories that keep memories apart from the code.

use std::fs;
use std::path::{Path, PathBuf};

use floppy_model::{RelPath, fingerprint};

use crate::error::At;
use crate::files::{is_executable, link_dir, real_path};
use crate::locate::views_dir;
use crate::{Claim, Environment, Error, Git, Project, Side, Site, SyncOptions, Synced};

/// A store that the config names, cloned or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Store {
    side: Side,
    url: String,
    key: String,
    clone: PathBuf,
    views: PathBuf,
    /// The name of its view, and of its folder under `common`.
    view_name: String,
    environment: Environment,
}

/// What wiring a store did, and what is left to do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wiring {
    /// One line for each thing that changed.
    pub done: Vec<String>,
    /// What failed without stopping it.
    pub warnings: Vec<String>,
    /// The links in the memory folder, which git must not track.
    pub links: Vec<PathBuf>,
}

impl Site {
    /// The store on one side, if the config gives its URL and the project's key.
    ///
    /// A private one may be somebody else's. [`Site::store_in_use`] gives only this person's.
    pub fn store(&self, side: Side) -> Result<Option<Store>, Error> {
        let Some(store) = self.named_store(side) else { return Ok(None) };
        if !self.trust.allows(Claim::Remote(store.url.clone())) {
            return Err(Error::Untrusted(format!("the remote {}", store.url)));
        }
        let refused = [store.clone.clone(), store.views.join(&store.key)]
            .map(|dir| (!self.trust.allows_path(&dir)).then_some(dir));
        match refused.into_iter().flatten().next() {
            Some(dir) => Err(Error::Untrusted(dir.display().to_string())),
            None => Ok(Some(store)),
        }
    }

    /// The store on one side, whether or not it is trusted.
    pub(crate) fn named_store(&self, side: Side) -> Option<Store> {
        let config = self.config();
        let (url, key, clone, view_name) = match side {
            Side::Public => (
                config.get("public_repo"),
                config.public_key(),
                config.get("memory_repo_dir"),
                "shared",
            ),
            Side::Private => (
                config.get("private_repo"),
                config.private_key(),
                config.get("workplace_memory_dir"),
                config.private_dir(),
            ),
        };
        let (url, key) = (url?, key?);
        let views = real_path(&views_dir(&self.environment, &self.project, config));
        let clone = clone.map_or_else(
            || derived_clone(&views, url),
            |dir| self.environment.expand(self.project.root(), dir),
        );
        Some(Store {
            side,
            url: url.to_owned(),
            key: key.to_owned(),
            clone: real_path(&clone),
            views,
            view_name: view_name.to_owned(),
            environment: self.environment.clone(),
        })
    }
}

impl Store {
    /// Its URL.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Where its clone is or will be.
    pub fn clone_dir(&self) -> &Path {
        &self.clone
    }

    /// This project's folder in the clone.
    pub fn scope_dir(&self) -> PathBuf {
        self.clone.join(self.side.name()).join("projects").join(&self.key)
    }

    /// The folder in the clone for the notes about any project.
    pub fn common_dir(&self) -> PathBuf {
        self.clone.join(self.side.name()).join("common")
    }

    /// The link that leads to [`Store::scope_dir`].
    pub fn view(&self) -> PathBuf {
        self.views.join(&self.key).join(&self.view_name)
    }

    /// Whether it is cloned and its view leads to the right folder.
    pub fn is_wired(&self) -> bool {
        self.view().is_dir() && real_path(&self.view()) == real_path(&self.scope_dir())
    }

    /// Clones or updates it, and links its scopes into the memory of `site`.
    pub fn wire(&self, site: &Site) -> Result<Wiring, Error> {
        let mut wiring = self.prepare(site.project.root())?;
        let memory = if self.side == Side::Public { self.scope_dir() } else { site.dir.clone() };
        let common = self.common_dir();
        fs::create_dir_all(&common).at("create", &common)?;
        let mut links = vec![(memory.join("common").join(&self.view_name), common)];
        if self.side == Side::Private {
            links.push((memory.join(&self.view_name), self.view()));
        }
        for (link, target) in links {
            if link_dir(&link, &target)? {
                wiring.done.push(format!("linked {} to {}", link.display(), target.display()));
            }
            wiring.links.push(link);
        }
        Ok(wiring)
    }

    /// Makes its common folder the person's [own](Environment::common_private_dir), unless they have one. Whether it did.
    pub fn take_in_all_projects(&self) -> Result<bool, Error> {
        let home = self.environment.common_private_dir();
        if home.exists() { Ok(false) } else { link_dir(&home, &self.common_dir()) }
    }

    /// Clones or updates it, and makes this project's folder and view.
    pub fn prepare(&self, base: &Path) -> Result<Wiring, Error> {
        let mut wiring = Wiring::default();
        let git = self.fetch(base, &mut wiring)?;
        let old_layout = self.clone.join("projects").join(&self.key);
        if old_layout.is_dir() {
            let (clone, key) = (self.clone.display(), &self.key);
            return Err(Error::Occupied(format!(
                "{clone} has the layout from before the bash floppy's 0.7: move the shared notes under projects/{key} to public/projects/{key}, and the private ones to private/projects/{key}"
            )));
        }
        if is_executable(&self.clone.join(".githooks/pre-commit")) {
            git.run(&["config", "core.hooksPath", ".githooks"])?;
        }
        let scope = self.scope_dir();
        fs::create_dir_all(&scope).at("create", &scope)?;
        // A relative view survives a move of the whole folder.
        let relative = RelPath::below(&self.views, &scope)
            .map(|scope| PathBuf::from(scope.relative_to(&self.key)));
        if link_dir(&self.view(), relative.as_ref().unwrap_or(&scope))? {
            wiring.done.push(format!("linked {} to {}", self.view().display(), scope.display()));
        }
        tempfile::tempfile_in(self.view()).at("write in", &self.view())?;
        Ok(wiring)
    }

    /// Takes what the remote has, by the same sync as a wrap. Whether that worked.
    fn pull(&self) -> Result<bool, Error> {
        let whole = Site::folder(&self.environment, &self.clone)?;
        let Some(holder) = whole.holders().pop() else { return Ok(false) };
        let _turn = holder.turn()?;
        Ok(matches!(whole.sync(&holder, SyncOptions::default()), Synced::Done(_)))
    }

    fn fetch(&self, base: &Path, wiring: &mut Wiring) -> Result<Git, Error> {
        let (git, clone) = (Git::at(&self.clone), self.clone.display().to_string());
        let around = Project::around(&self.clone);
        let occupied = |what: String| {
            Err(Error::Occupied(format!("the store belongs at {clone}, which {what}")))
        };
        match around.git_dir() {
            Some(_) if around.root() != self.clone => {
                return occupied(format!("is inside the repository {}", around.root().display()));
            }
            Some(_) if !is_clone_of(&self.clone, &self.url) => {
                return occupied(format!("is not a clone of {}", self.url));
            }
            Some(_) => {
                let position = git.position()?;
                if position.upstream.is_some() && position.changes.is_empty() && !self.pull()? {
                    wiring
                        .warnings
                        .push(format!("{clone} was not updated; the next wrap says why"));
                }
            }
            None if self.clone.read_dir().is_ok_and(|mut entries| entries.next().is_some()) => {
                return occupied("holds files and is not a repository".to_owned());
            }
            None => {
                Git::at(base).run(&["clone", "--quiet", "--", &self.url, &clone])?;
                wiring.done.push(format!("cloned {} to {clone}", self.url));
            }
        }
        Ok(git)
    }
}

/// A clone that an earlier layout made is kept. Two URLs that end alike get two clones.
fn derived_clone(views: &Path, url: &str) -> PathBuf {
    let last = url.trim_end_matches('/').rsplit(['/', ':', '\\']).next().unwrap_or_default();
    let name = Some(last.trim_end_matches(".git"))
        .filter(|name| !matches!(*name, "" | "." | ".."))
        .unwrap_or("store");
    let usual = views.join(".clones").join(name);
    let distinct = views.join(".clones").join(format!("{name}-{}", fingerprint(url.as_bytes())));
    let known = [&usual, &distinct, &views.join(name), &views.to_owned()]
        .into_iter()
        .find(|dir| is_clone_of(dir, url))
        .cloned();
    known.unwrap_or(if usual.join(".git").exists() { distinct } else { usual })
}

fn is_clone_of(dir: &Path, url: &str) -> bool {
    // Git makes a relative path absolute when it clones.
    let is_same = |origin: String| origin == url || url.starts_with('.') && origin.ends_with(url);
    dir.join(".git").exists()
        && Git::at(dir).setting("remote.origin.url").is_ok_and(|origin| origin.is_some_and(is_same))
}

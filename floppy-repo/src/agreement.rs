//! Whose private store it is. One that a committed config names may be its author's alone.

use floppy_model::{Config, Text};

use crate::files::real_path;
use crate::{Error, Side, Site, Store};

impl Site {
    /// As [`Site::store`], without a private store that this person has yet to take up here.
    pub fn store_in_use(&self, side: Side) -> Result<Option<Store>, Error> {
        // Nobody is asked to trust a store that they have not chosen for this project.
        let is_only_named = side == Side::Private
            && !self.uses_private_store()
            && (self.is_set_for_all_projects("private_repo") || self.is_private_repo_committed());
        if is_only_named { Ok(None) } else { self.store(side) }
    }

    /// The URL of a private store that came with the repository, unless this person uses it already.
    pub fn offered_private_store(&self) -> Option<String> {
        let store = self.named_store(Side::Private)?;
        let is_offered = !self.uses_private_store() && self.is_private_repo_committed();
        is_offered.then(|| store.url().to_owned())
    }

    /// Whether the settings name a private store that this machine does not use for the project.
    pub fn lacks_private_store(&self) -> bool {
        self.named_store(Side::Private).is_some() && !self.uses_private_store()
    }

    /// Whether this machine has a clone of the private store, and keeps this project's notes in it.
    pub(crate) fn uses_private_store(&self) -> bool {
        let Some(store) = self.named_store(Side::Private) else { return false };
        let private = real_path(&self.own_path(self.config().private_dir()));
        let leads_there = private.starts_with(store.clone_dir().join(Side::Private.name()));
        (store.is_wired() || leads_there) && store.clone_dir().join(".git").exists()
    }

    /// Whether the `private_repo` in force may be somebody else's word. One that was just typed is not.
    pub fn is_private_repo_committed(&self) -> bool {
        *self.is_private_repo_committed.get_or_init(|| self.has_head_private_repo())
    }

    fn has_head_private_repo(&self) -> bool {
        let Some(url) = self.config().get("private_repo") else { return false };
        if self.personal_sources.contains_key("private_repo") || !self.has_cloned_config() {
            return false;
        }
        let Ok(git) = self.project.git() else { return false };
        let committed = match git.head() {
            Ok(Some(head)) => git.objects().file(&head, Config::PATH),
            Ok(None) => return false,
            Err(_) => return true,
        };
        match committed.ok().flatten().and_then(|bytes| Text::decode(bytes).ok()) {
            Some(text) => Config::parse(text.as_str()).get("private_repo") == Some(url),
            // It may have come through a link, or under another name.
            None => true,
        }
    }
}

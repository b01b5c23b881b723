//! Reads objects in this process, with gix.
//!
//! Git is asked only for an object that gix cannot give. A partial clone fetches what it lacks when
//! git asks for it, and git streams a huge blob that gix would have to hold whole.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use floppy_model::limits;
use gix::objs::{Find, FindHeader};
use gix::odb::Handle;
use gix::{ObjectId, oid};

use crate::error::At;
use crate::git::{input_file, list_input};
use crate::{Error, Git, fault};

/// An object that is larger than this is streamed.
const HELD_BYTES_MAX: u64 = 32 << 20;
/// A walk through history reads the same trees again and again.
const CACHE_BYTES: usize = 8 << 20;

/// The objects that one [`Git`] sees, as they are stored, whatever `git replace` says.
pub(crate) struct Database {
    git: Git,
    /// The repository's objects, and those of a trial commit. Empty if gix cannot open the repository.
    stores: Vec<Handle>,
}

impl Database {
    pub(crate) fn open(git: &Git) -> Self {
        let mut stores = Vec::new();
        // Like floppy's git commands, this ignores the variables that git sets for its hooks.
        if let Ok(mut repository) = gix::open_opts(git.root(), gix::open::Options::isolated()) {
            if let Some(dir) = trial_objects(git)
                && let Ok(trial) = gix::odb::at(dir, repository.object_hash())
            {
                stores.push(trial);
            }
            repository.object_cache_size(CACHE_BYTES);
            repository.objects.ignore_replacements = true;
            stores.push(repository.objects.into_inner());
        }
        Self { git: git.unreplaced(), stores }
    }

    /// The bytes of one object.
    pub(crate) fn read(&self, id: &oid) -> Result<Vec<u8>, Error> {
        if let Some(bytes) = self.load(id) {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        let name = id.to_string();
        self.git.stream_each(&[&name], |_, object| object.read_to_end(&mut bytes).map(drop))?;
        Ok(bytes)
    }

    /// The bytes of one object, unless that needs git.
    fn load(&self, id: &oid) -> Option<Vec<u8>> {
        let mut buffer = Vec::new();
        for store in &self.stores {
            // gix asserts that an id is of the repository's kind.
            if id.kind() == store.store_ref().object_hash()
                && let Ok(Some(header)) = store.try_header(id)
                && header.size <= HELD_BYTES_MAX
                && let Ok(Some(object)) = store.try_find(id, &mut buffer)
            {
                return Some(object.data.to_vec());
            }
        }
        None
    }
}

/// The folder in which a trial commit keeps its objects out of the repository, if `git` makes one.
fn trial_objects(git: &Git) -> Option<PathBuf> {
    let command = git.command(&[]);
    let (_, dir) = command.get_envs().find(|(name, _)| *name == "GIT_OBJECT_DIRECTORY")?;
    dir.map(PathBuf::from)
}

impl Git {
    /// The bytes of one blob.
    pub(crate) fn read_blob(&self, id: &str) -> Result<Vec<u8>, Error> {
        Database::open(self).read(&parse_id(id)?)
    }

    /// What `read` makes of each of these objects, by id. One that cannot be had is an error.
    pub(crate) fn read_each<T>(
        &self,
        ids: &BTreeSet<&str>,
        mut read: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> Result<BTreeMap<String, T>, Error> {
        let mut results = BTreeMap::new();
        if ids.is_empty() {
            return Ok(results);
        }
        fault::point().at("read", self.root())?;
        let database = Database::open(self);
        let mut for_git = Vec::new();
        for id in ids {
            if let Some(bytes) = database.load(&parse_id(id)?) {
                let result = read(&mut bytes.as_slice()).at("read", Path::new(id))?;
                results.insert((*id).to_owned(), result);
            } else {
                for_git.push(*id);
            }
        }
        database.git.stream_each(&for_git, |id, object| {
            results.insert(id.to_owned(), read(object)?);
            Ok(())
        })?;
        Ok(results)
    }

    /// The bytes of these objects, each cut one byte past the limit for a text file.
    pub(crate) fn read_texts(
        &self,
        ids: &BTreeSet<&str>,
    ) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        self.read_each(ids, |object| {
            let mut bytes = Vec::new();
            object.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }

    /// Hands each of these objects to `read`, out of one git process.
    fn stream_each(
        &self,
        ids: &[&str],
        mut read: impl FnMut(&str, &mut dyn Read) -> io::Result<()>,
    ) -> Result<(), Error> {
        if ids.is_empty() {
            return Ok(());
        }
        let program = Path::new("git");
        let mut command = self.command(&["cat-file", "--batch"]);
        command.stdin(input_file(&list_input(ids, b'\n')).at("run", program)?);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().at("run", program)?;
        let mut done = 0;
        if let Some(stdout) = child.stdout.take() {
            let mut stream = BufReader::new(stdout);
            for id in ids {
                if next_object(&mut stream, |object| read(id, object)).is_err() {
                    break;
                }
                done += 1;
            }
        }
        child.wait().at("run", program)?;
        match ids.get(done) {
            Some(id) => Err(damaged(id)),
            None => Ok(()),
        }
    }
}

/// Each object comes as the line `ID KIND SIZE`, its bytes, and a newline.
fn next_object(
    stream: &mut impl BufRead,
    read: impl FnOnce(&mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut header = String::new();
    stream.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
    let mut object = stream.by_ref().take(size.ok_or(io::ErrorKind::NotFound)?);
    read(&mut object)?;
    io::copy(&mut object, &mut io::sink())?;
    stream.read_exact(&mut [0])
}

pub(crate) fn parse_id(id: &str) -> Result<ObjectId, Error> {
    ObjectId::from_hex(id.as_bytes()).map_err(|_| damaged(id))
}

pub(crate) fn damaged(id: impl std::fmt::Display) -> Error {
    Error::Git {
        command: "cat-file".to_owned(),
        output: format!("the object {id} is missing or damaged"),
    }
}

#[cfg(test)]
mod tests {
    use floppy_testing::Sandbox;

    use super::*;

    /// A repository, made with these options, that has committed `notes/a.md`.
    fn repository(options: &[&str]) -> Option<Sandbox> {
        let sandbox = Sandbox::new("floppy");
        let init = [&["init", "--quiet", "made"], options].concat();
        if !sandbox.command("git", &init).output().unwrap().status.success() {
            return None;
        }
        let sandbox = sandbox.at("made");
        sandbox.write("notes/a.md", "First.\n").commit("Start");
        Some(sandbox)
    }

    fn id_of(sandbox: &Sandbox, name: &str) -> ObjectId {
        parse_id(&sandbox.git(&["rev-parse", name])).unwrap()
    }

    /// The text of `notes/a.md` in `HEAD`, if it can be read without git.
    fn without_git(sandbox: &Sandbox, database: &Database) -> Option<String> {
        let bytes = database.load(&id_of(sandbox, "HEAD:notes/a.md"))?;
        Some(String::from_utf8(bytes).unwrap())
    }

    fn open(sandbox: &Sandbox) -> Database {
        Database::open(&Git::at(&sandbox.dir))
    }

    #[test]
    fn each_format_is_read_without_git_even_what_was_written_or_packed_after_opening() {
        for option in ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"] {
            let Some(sandbox) = repository(&[option]) else {
                assert_eq!(option, "--ref-format=reftable", "only that needs git 2.45");
                continue;
            };
            let database = open(&sandbox);
            assert_eq!(without_git(&sandbox, &database).unwrap(), "First.\n");
            sandbox.write("notes/a.md", "Loose.\n").commit("Second");
            assert_eq!(without_git(&sandbox, &database).unwrap(), "Loose.\n");
            sandbox.write("notes/a.md", "Packed.\n").commit("Third").git(&["gc", "--quiet"]);
            assert_eq!(without_git(&sandbox, &database).unwrap(), "Packed.\n");
        }
    }

    #[test]
    fn a_linked_work_tree_and_a_clone_with_alternates_are_read_without_git() {
        let sandbox = repository(&[]).unwrap();
        sandbox.git(&["worktree", "add", "--quiet", "../linked"]);
        sandbox.git(&["clone", "--quiet", "--shared", ".", "../borrower"]);
        for name in ["linked", "borrower"] {
            let other = sandbox.at(sandbox.dir.with_file_name(name));
            assert_eq!(without_git(&other, &open(&other)).unwrap(), "First.\n", "{name}");
        }
    }

    #[test]
    fn the_objects_of_a_trial_commit_are_read_without_git() {
        let sandbox = repository(&[]).unwrap();
        let dir = tempfile::tempdir().unwrap();
        let trial = Git::at(&sandbox.dir).with("GIT_OBJECT_DIRECTORY", dir.path());
        let id = parse_id(&trial.store_blob(b"Draft.\n").unwrap()).unwrap();
        assert_eq!(open(&sandbox).load(&id), None);
        let database = Database::open(&trial);
        assert_eq!(database.load(&id).unwrap(), b"Draft.\n");
        assert_eq!(without_git(&sandbox, &database).unwrap(), "First.\n");
    }

    #[test]
    fn a_replaced_object_is_read_as_it_would_be_pushed() {
        let sandbox = repository(&[]).unwrap();
        let other = sandbox.write("other", "Harmless.\n").git(&["hash-object", "-w", "other"]);
        sandbox.git(&["replace", &id_of(&sandbox, "HEAD:notes/a.md").to_string(), &other]);
        for setting in ["true", "false"] {
            sandbox.git(&["config", "core.useReplaceRefs", setting]);
            assert_eq!(without_git(&sandbox, &open(&sandbox)).unwrap(), "First.\n");
        }
    }

    #[test]
    fn git_fetches_what_a_partial_clone_lacks() {
        let sandbox = repository(&[]).unwrap();
        sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
        sandbox.git(&["config", "uploadpack.allowAnySHA1InWant", "true"]);
        let url = format!("file://{}", sandbox.dir.display());
        sandbox.git(&["clone", "--quiet", "--no-checkout", "--filter=tree:0", &url, "../partial"]);
        let git = Git::at(&sandbox.dir.with_file_name("partial"));
        assert_eq!(without_git(&sandbox, &Database::open(&git)), None);
        let head = sandbox.git(&["rev-parse", "HEAD"]);
        assert_eq!(git.objects().file(&head, "notes/a.md").unwrap().unwrap(), b"First.\n");
    }

    #[test]
    fn a_huge_blob_is_streamed_and_a_missing_one_is_named() {
        let sandbox = repository(&[]).unwrap();
        let git = Git::at(&sandbox.dir);
        let huge = git.store_blob(&vec![b'x'; HELD_BYTES_MAX as usize + 1]).unwrap();
        assert!(open(&sandbox).load(&parse_id(&huge).unwrap()).is_none());
        let sizes = git.read_each(&[&*huge].into(), |object| io::copy(object, &mut io::sink()));
        assert_eq!(sizes.unwrap()[&huge], HELD_BYTES_MAX + 1);

        for missing in ["1".repeat(40), "1".repeat(64)] {
            let error = git.read_texts(&[&*missing].into()).unwrap_err().to_string();
            assert!(error.contains(&format!("{missing} is missing or damaged")), "{error}");
        }
    }
}

//! Turns a name or a folder into models that are known to run.

use std::fmt;
use std::path::PathBuf;

use floppy_meaning::{Choice, ENGLISH, Error, Hub, Installed, Job, Published, RERANKER};
use floppy_repo::real_path;

use crate::{Failure, FailureKind, Session};

const FOLDER_HINT: &str =
    "give the folder of a BERT model with config.json, tokenizer.json and model.safetensors";

/// Where a model is taken from.
pub(super) enum Source {
    Published(Published),
    Folder(PathBuf),
}

/// The English model comes with its reranker. A name wins over a folder, which `./` tells apart.
pub(super) fn sources(session: &Session, wanted: Option<&str>) -> Result<Vec<Source>, Failure> {
    let wanted = wanted.unwrap_or(ENGLISH.name);
    let environment = session.environment();
    let folder = environment.expand(&environment.cwd, wanted);
    match Published::named(wanted) {
        Some(ENGLISH) => Ok(vec![Source::Published(ENGLISH), Source::Published(RERANKER)]),
        Some(other) => Ok(vec![Source::Published(other)]),
        None if !wanted.is_empty() && folder.is_dir() => {
            Ok(vec![Source::Folder(real_path(&folder))])
        }
        None => Err(Failure::not_found(
            format!("`{wanted}` is neither a model that floppy knows nor a folder"),
            format!("name english, multilingual or reranker, or {FOLDER_HINT}"),
        )),
    }
}

/// Fetches what is missing, tries each model once, and gives it its place in `installed`.
pub(super) fn take(
    session: &Session,
    sources: &[Source],
    installed: &mut Installed,
    downloaded: &dyn Fn(u64, u64),
) -> Result<(), Failure> {
    let all: u64 = sources.iter().map(Source::size).sum();
    let mut before = 0;
    for source in sources {
        let folder = match source {
            Source::Folder(folder) => folder.clone(),
            Source::Published(model) => {
                fetch(session, model, &|done| downloaded(before + done, all))?
            }
        };
        before += source.size();
        let unusable = |error| Failure::of(FailureKind::Usage, error, FOLDER_HINT);
        let choice = Choice::of(&folder).map_err(unusable)?;
        let model = choice.open().map_err(unusable)?;
        match model.job() {
            Job::Embedding => {
                model.embed(&["A trial."]).map_err(unusable)?;
                installed.embedder = Some(choice);
            }
            Job::Reranking => {
                model.rerank("Does it run?", &["A trial."]).map_err(unusable)?;
                installed.reranker = Some(choice);
            }
        }
    }
    Ok(())
}

fn fetch(session: &Session, model: &Published, progress: &dyn Fn(u64)) -> Result<PathBuf, Failure> {
    let environment = session.environment();
    let hub =
        Hub { endpoint: environment.model_hub.clone(), cache: environment.model_cache.clone() };
    hub.fetch(model, progress).map_err(|error| {
        let hint = match error {
            Error::Io { .. } => "make room there, or point HF_HOME at a folder that you may write to",
            Error::Offline { .. } => "unset HF_HUB_OFFLINE, or run `floppy model install DIR` with a copy",
            _ => "check the network, HTTPS_PROXY and HF_ENDPOINT, or run `floppy model install DIR` with a copy",
        };
        Failure::of(FailureKind::Io, error, hint)
    })
}

impl Source {
    /// How much may have to be fetched.
    fn size(&self) -> u64 {
        match self {
            Self::Published(model) => model.size(),
            Self::Folder(_) => 0,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Published(model) => {
                write!(f, "{} ({} MB)", model.repository, model.size().div_ceil(1_000_000))
            }
            Self::Folder(folder) => write!(f, "the model in {}", folder.display()),
        }
    }
}

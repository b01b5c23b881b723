//! Fetches a published model into the cache that all Hugging Face clients share.

use std::fmt::Display;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

use crate::published::FILES;
use crate::{Error, Published, checksum};

const CONNECT_LIMIT: Duration = Duration::from_secs(30);
/// A mirror may fetch the whole file before it sends any of it.
const SILENCE_LIMIT: Duration = Duration::from_secs(300);

/// Where models come from, and where they are kept.
#[derive(Clone, Debug)]
pub struct Hub {
    /// The hub's address, or a mirror's. Without one, only the cache is used.
    pub endpoint: Option<String>,
    /// The cache folder, usually `~/.cache/huggingface/hub`.
    pub cache: PathBuf,
}

impl Hub {
    /// The folder of the cache that holds `model`, or would.
    pub fn folder(&self, model: &Published) -> PathBuf {
        let repository = format!("models--{}", model.repository.replace('/', "--"));
        self.cache.join(repository).join("snapshots").join(model.commit)
    }

    /// Downloads each file that the cache lacks or has in a damaged state, and gives the model's folder.
    ///
    /// `progress` hears how many of the model's bytes are there.
    pub fn fetch(&self, model: &Published, progress: &dyn Fn(u64)) -> Result<PathBuf, Error> {
        let folder = self.folder(model);
        let mut done = 0;
        for (name, (size, pinned)) in FILES.into_iter().zip(model.files) {
            let path = folder.join(name);
            if checksum::of_file(&path).is_ok_and(|found| found == pinned) {
                done += size;
                continue;
            }
            let Some(endpoint) = &self.endpoint else { return Err(Error::Offline { path }) };
            let endpoint = endpoint.trim_end_matches('/');
            let url = format!("{endpoint}/{}/resolve/{}/{name}", model.repository, model.commit);
            download(&url, &path, (size, pinned), |bytes| {
                done += bytes;
                progress(done);
            })?;
        }
        Ok(folder)
    }
}

/// The file appears only once it is whole and has the pinned checksum.
fn download(
    url: &str,
    path: &Path,
    (size, pinned): (u64, &str),
    progress: impl FnMut(u64),
) -> Result<(), Error> {
    let failed =
        |reason: &dyn Display| Error::Download { url: url.to_owned(), reason: reason.to_string() };
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let mut partial = tempfile::NamedTempFile::new_in(folder).map_err(Error::io(folder))?;
    let response = client().get(url).call().map_err(|error| failed(&error))?;
    let body = response.into_body().into_reader().take(size + 1);
    let found = checksum::copy(body, &mut partial, progress).map_err(|error| failed(&error))?;
    if found != pinned {
        return Err(failed(&format!("its SHA-256 is {found}, and must be {pinned}")));
    }
    partial.persist(path).map_err(|error| Error::io(path)(error.error))?;
    Ok(())
}

#[allow(
    deprecated,
    reason = "ring lacks post-quantum ciphers, which public files with pinned checksums do not need"
)]
fn client() -> ureq::Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(CONNECT_LIMIT))
        .timeout_per_read(Some(SILENCE_LIMIT));
    config.build().into()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread::{self, JoinHandle};

    use super::Hub;
    use crate::Published;

    const ABC: (u64, &str) =
        (3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    const TINY: Published =
        Published { name: "tiny", repository: "maker/tiny", commit: "c0ffee", files: [ABC; 3] };

    /// A hub on loopback that gives these answers in turn, and then the paths that were asked for.
    fn serve(cache: &tempfile::TempDir, bodies: &[&'static str]) -> (Hub, JoinHandle<Vec<String>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let bodies = bodies.to_vec();
        let server = thread::spawn(move || {
            let mut paths = Vec::new();
            for body in bodies {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                paths.push(head[0].split(' ').nth(1).unwrap().to_owned());
                write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}").unwrap();
            }
            paths
        });
        (Hub { endpoint: Some(endpoint), cache: cache.path().to_owned() }, server)
    }

    #[test]
    fn only_what_is_missing_or_damaged_is_fetched() {
        let cache = tempfile::tempdir().unwrap();
        let (hub, server) = serve(&cache, &["abc"; 4]);
        let folder = hub.fetch(&TINY, &|_| {}).unwrap();
        assert_eq!(folder, cache.path().join("models--maker--tiny/snapshots/c0ffee"));

        std::fs::write(folder.join("tokenizer.json"), "abd").unwrap();
        hub.fetch(&TINY, &|done| assert_eq!(done, 6)).unwrap();
        assert_eq!(server.join().unwrap()[3], "/maker/tiny/resolve/c0ffee/tokenizer.json");
        assert_eq!(std::fs::read(folder.join("tokenizer.json")).unwrap(), b"abc");
    }

    #[test]
    fn other_bytes_than_the_pinned_ones_are_not_kept() {
        for body in ["ab", "abd", "abcd"] {
            let cache = tempfile::tempdir().unwrap();
            let (hub, _server) = serve(&cache, &[body]);
            let error = hub.fetch(&TINY, &|_| {}).unwrap_err().to_string();
            assert!(error.contains("config.json: its SHA-256 is"), "{error}");
            assert_eq!(hub.folder(&TINY).read_dir().unwrap().count(), 0);
        }
    }
}

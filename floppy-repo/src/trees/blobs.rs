//! Streams objects of any size out of git.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::Stdio;

use floppy_model::limits;

use crate::error::At;
use crate::git::{input_file, list_input};
use crate::{Error, Git, fault};

impl Git {
    /// What `read` makes of each of these objects, by id. One that git cannot give is an error.
    pub(crate) fn read_each<T>(
        &self,
        ids: &BTreeSet<&str>,
        mut read: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> Result<BTreeMap<String, T>, Error> {
        let mut results = BTreeMap::new();
        if ids.is_empty() {
            return Ok(results);
        }
        let start = || {
            fault::point()?;
            let mut command = self.command(&["cat-file", "--batch"]);
            command.stdin(input_file(&list_input(ids, b'\n'))?);
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        };
        let mut child = start().at("run", Path::new("git"))?;
        if let Some(stdout) = child.stdout.take() {
            let mut stream = BufReader::new(stdout);
            for id in ids {
                let Ok(result) = next_object(&mut stream, &mut read) else { break };
                results.insert((*id).to_owned(), result);
            }
        }
        child.wait().at("run", Path::new("git"))?;
        match ids.iter().find(|id| !results.contains_key(**id)) {
            Some(id) => Err(Error::Git {
                command: "cat-file".to_owned(),
                output: format!("the object {id} is missing or damaged"),
            }),
            None => Ok(results),
        }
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
}

/// Each object comes as the line `ID KIND SIZE`, its bytes, and a newline.
fn next_object<T>(
    stream: &mut impl BufRead,
    read: &mut impl FnMut(&mut dyn Read) -> io::Result<T>,
) -> io::Result<T> {
    let mut header = String::new();
    stream.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
    let mut object = stream.by_ref().take(size.ok_or(io::ErrorKind::NotFound)?);
    let result = read(&mut object)?;
    io::copy(&mut object, &mut io::sink())?;
    stream.read_exact(&mut [0])?;
    Ok(result)
}

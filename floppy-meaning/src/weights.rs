//! Reads parts of a safetensors file.
//!
//! Most of a small model is its table of words, of which a text needs a few rows. And the layers are
//! used one after another. So nothing is loaded ahead: a query costs milliseconds and little memory.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::Error;

/// The header's own length stands before it, in this many bytes.
const LENGTH_BYTES: u64 = 8;

/// The table of contents of a safetensors file.
#[derive(Debug)]
pub(crate) struct Weights {
    path: PathBuf,
    tensors: Metadata,
    data_start: u64,
}

/// An open handle on the weights, for one thread.
pub(crate) struct Reader<'a> {
    weights: &'a Weights,
    file: File,
}

impl Weights {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let mut file = File::open(path).map_err(Error::io(path))?;
        let size = file.metadata().map_err(Error::io(path))?.len();
        let mut length = [0; LENGTH_BYTES as usize];
        file.read_exact(&mut length).map_err(Error::io(path))?;
        let length = u64::from_le_bytes(length);
        let tensors: Metadata = serde_json::from_reader(BufReader::new(file.take(length)))
            .map_err(|error| Error::unusable(path, format!("it is not safetensors ({error})")))?;
        let data_start = LENGTH_BYTES.saturating_add(length);
        if size.checked_sub(data_start) != Some(tensors.data_len() as u64) {
            return Err(Error::unusable(path, "its size is not what its header says"));
        }
        Ok(Self { path: path.to_owned(), tensors, data_start })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.tensors.info(name).is_some()
    }

    pub(crate) fn reader(&self) -> Result<Reader<'_>, Error> {
        Ok(Reader { weights: self, file: File::open(&self.path).map_err(Error::io(&self.path))? })
    }

    /// The offset in the file and the number of rows of a tensor whose rows have `width` numbers.
    fn locate(&self, name: &str, width: usize) -> Result<(u64, usize), Error> {
        let unusable = |reason: &str| Error::unusable(&self.path, format!("`{name}` {reason}"));
        let tensor = self.tensors.info(name).ok_or_else(|| unusable("is missing"))?;
        if tensor.dtype != Dtype::F32 {
            return Err(unusable(&format!("is {}, and only F32 can be run", tensor.dtype)));
        }
        let rows = match tensor.shape[..] {
            [columns] if columns == width => 1,
            [rows, columns] if columns == width => rows,
            _ => return Err(unusable("does not have the shape that config.json gives it")),
        };
        Ok((self.data_start + tensor.data_offsets.0 as u64, rows))
    }
}

impl Reader<'_> {
    /// Fills `into` with rows of `width` numbers, starting at the row `first`.
    pub(crate) fn rows(
        &mut self,
        name: &str,
        width: usize,
        first: usize,
        into: &mut [f32],
    ) -> Result<(), Error> {
        let path = &self.weights.path;
        let (start, rows) = self.weights.locate(name, width)?;
        if first + into.len() / width > rows {
            return Err(Error::unusable(path, format!("`{name}` has too few rows")));
        }
        let offset = start + (first * width * size_of::<f32>()) as u64;
        self.file.seek(SeekFrom::Start(offset)).map_err(Error::io(path))?;
        self.file.read_exact(bytemuck::cast_slice_mut(into)).map_err(Error::io(path))?;
        for number in into {
            *number = f32::from_le_bytes(number.to_ne_bytes());
        }
        Ok(())
    }

    /// One row of `width` numbers.
    pub(crate) fn row(&mut self, name: &str, width: usize, row: usize) -> Result<Vec<f32>, Error> {
        // Checked first, so that a config cannot ask for more memory than the file has bytes.
        self.weights.locate(name, width)?;
        let mut numbers = vec![0.0; width];
        self.rows(name, width, row, &mut numbers)?;
        Ok(numbers)
    }
}

//! A model's folder, ready to run.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::Error;
use crate::bert::{Pass, Shape, add};
use crate::published::{CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE};
use crate::vocabulary::{Tokens, Vocabulary};
use crate::weights::Weights;

/// The published models were trained on texts of up to this many tokens. The rest is cut off.
const TOKENS_MAX: usize = 256;
/// How many texts go through the network together. More would only take more memory.
const BATCH: usize = 16;

/// What a model is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// It turns a text into a vector.
    Embedding,
    /// It scores a text against a query.
    Reranking,
}

/// A BERT model in a folder with `config.json`, `tokenizer.json` and `model.safetensors`.
pub struct Model {
    shape: Shape,
    weights: Weights,
    vocabulary: Vocabulary,
}

impl Model {
    /// Reads the config and the tokenizer. The weights are read as they are used.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let shape = read_shape(&folder.join(CONFIG_FILE))?;
        require_mean_pooling(&folder.join("1_Pooling").join(CONFIG_FILE))?;
        let weights = Weights::open(&folder.join(WEIGHTS_FILE))?;
        let vocabulary = Vocabulary::open(&folder.join(TOKENIZER_FILE))?;
        Ok(Self { shape, weights, vocabulary })
    }

    /// What it is for.
    pub fn job(&self) -> Job {
        if self.weights.has("classifier.weight") { Job::Reranking } else { Job::Embedding }
    }

    /// A vector of length 1 for each text: the mean of its tokens' states.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let width = self.shape.hidden_size.get();
        let mut pass = Pass::new(&self.shape, &self.weights)?;
        let mut vectors = Vec::new();
        for batch in self.tokenize(None, texts)?.chunks(BATCH) {
            let state = pass.encode(batch)?;
            let mut rows = state.chunks(width);
            for text in batch {
                let mut sum = vec![0.0; width];
                rows.by_ref().take(text.len()).for_each(|row| add(&mut sum, row));
                let length = sum.iter().map(|number| number * number).sum::<f32>().sqrt();
                vectors.push(self.finite(sum.iter().map(|number| number / length).collect())?);
            }
        }
        Ok(vectors)
    }

    /// For each text, the log odds that it answers `query`.
    pub fn rerank(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>, Error> {
        let width = self.shape.hidden_size.get();
        let mut pass = Pass::new(&self.shape, &self.weights)?;
        let mut logits = Vec::new();
        for batch in self.tokenize(Some(query), texts)?.chunks(BATCH) {
            let state = pass.encode(batch)?;
            let mut first_tokens = Vec::new();
            let mut start = 0;
            for pair in batch {
                first_tokens.extend(&state[start..start + width]);
                start += pair.len() * width;
            }
            logits.extend(pass.classify(&first_tokens)?);
        }
        self.finite(logits)
    }

    fn tokenize(&self, query: Option<&str>, texts: &[&str]) -> Result<Vec<Tokens>, Error> {
        self.vocabulary.encode(query, texts, TOKENS_MAX.min(self.shape.max_position_embeddings))
    }

    fn finite(&self, numbers: Vec<f32>) -> Result<Vec<f32>, Error> {
        if numbers.iter().all(|number| number.is_finite()) {
            return Ok(numbers);
        }
        Err(Error::unusable(self.weights.path(), "its weights give results that are not numbers"))
    }
}

fn read_json(path: &Path) -> Result<Value, Error> {
    let json = fs::read(path).map_err(Error::io(path))?;
    serde_json::from_slice(&json).map_err(|error| Error::unusable(path, error))
}

fn read_shape(path: &Path) -> Result<Shape, Error> {
    let config = read_json(path)?;
    let runnable =
        [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")];
    for (key, wanted) in runnable {
        if let Some(found) = config.get(key).filter(|found| *found != wanted) {
            let reason = format!("`{key}` is {found}, and only \"{wanted}\" can be run");
            return Err(Error::unusable(path, reason));
        }
    }
    let shape: Shape =
        serde_json::from_value(config).map_err(|error| Error::unusable(path, error))?;
    if shape.hidden_size.get() % shape.num_attention_heads != 0 {
        return Err(Error::unusable(path, "the heads do not divide `hidden_size`"));
    }
    Ok(shape)
}

/// A model that was trained for another pooling would run, and give poor vectors.
fn require_mean_pooling(path: &Path) -> Result<(), Error> {
    if path.exists() && read_json(path)?["pooling_mode_mean_tokens"] == false {
        return Err(Error::unusable(path, "only a model with mean pooling can be run"));
    }
    Ok(())
}

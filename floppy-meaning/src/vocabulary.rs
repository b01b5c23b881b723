//! Turns texts into a model's tokens.
//!
//! Building a tokenizer for a whole vocabulary takes longer than running the model on a query, and
//! a whole second for the multilingual one. A piece that does not occur in a text cannot be one of
//! its tokens, so each call builds a tokenizer from just the pieces that do.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, json};
use tokenizers::pipeline::Normalize;
use tokenizers::{EncodeOptions, Inputs, Tokenizer, TruncationParams};

use crate::Error;

/// One text, or a pair of texts, as the model takes it.
pub(crate) type Tokens = Vec<Token>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    /// Its row in the model's table of words.
    pub(crate) word: usize,
    /// Which text of a pair it is in.
    pub(crate) side: usize,
}

/// A `tokenizer.json`.
#[derive(Deserialize)]
pub(crate) struct Vocabulary {
    #[serde(skip)]
    path: PathBuf,
    model: Splitter,
    #[serde(flatten)]
    steps: Map<String, Value>,
}

#[derive(Deserialize)]
struct Splitter {
    #[serde(deserialize_with = "pieces")]
    vocab: Vec<Piece>,
    #[serde(flatten)]
    settings: Map<String, Value>,
}

struct Piece {
    text: String,
    word: usize,
    /// Its log probability. A WordPiece vocabulary has none.
    score: Option<f64>,
}

impl Vocabulary {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let json = std::fs::read_to_string(path).map_err(Error::io(path))?;
        let read: Self = serde_json::from_str(&json).map_err(|it| Error::unusable(path, it))?;
        if read.model.settings.contains_key("merges") {
            return Err(Error::unusable(path, "only WordPiece and Unigram tokenizers can be run"));
        }
        Ok(Self { path: path.to_owned(), ..read })
    }

    /// At most `most` tokens for each text, or for each pair of `query` and a text.
    pub(crate) fn encode(
        &self,
        query: Option<&str>,
        texts: &[&str],
        most: usize,
    ) -> Result<Vec<Tokens>, Error> {
        self.try_encode(query, texts, most).map_err(|error| Error::unusable(&self.path, error))
    }

    fn try_encode(
        &self,
        query: Option<&str>,
        texts: &[&str],
        most: usize,
    ) -> tokenizers::Result<Vec<Tokens>> {
        let (framing, others) = self.model.vocab.split_at(self.framing_pieces());
        let mut pieces: Vec<&Piece> = framing.iter().collect();
        let mut normal = [query.as_slice(), texts].concat().join(" ");
        for step in self.tokenizer(&pieces)?.get_normalizers() {
            normal = step.normalize(&normal)?.into_owned();
        }
        let longest = others.iter().map(|piece| piece.text.len()).max().unwrap_or_default();
        let occurring = parts_of_words(&normal, longest);
        pieces.extend(others.iter().filter(|piece| occurring.contains(piece.letters())));

        let inputs: Inputs = match query {
            Some(query) => Vec::from_iter(texts.iter().map(|text| (query, *text)))[..].into(),
            None => texts.into(),
        };
        let options =
            EncodeOptions::default().without_padding().with_truncation(TruncationParams::new(most));
        let mut all = Vec::new();
        for encoding in self.tokenizer(&pieces)?.encode(inputs, &options).wait()? {
            let mut tokens = Tokens::new();
            for (position, number) in encoding.ids().iter().enumerate() {
                let piece = pieces.get(*number as usize).ok_or("a token has no piece")?;
                let side = encoding.type_ids().map_or(0, |sides| sides[position].into());
                tokens.push(Token { word: piece.word, side });
            }
            if tokens.is_empty() {
                return Err("it puts no token before a text".into());
            }
            all.push(tokens);
        }
        Ok(all)
    }

    /// How many pieces must keep their numbers: up to the last that frames a text or stands for an unknown word.
    fn framing_pieces(&self) -> usize {
        let Splitter { vocab, settings } = &self.model;
        let framing = self.steps.get("post_processor").map(Value::to_string).unwrap_or_default();
        let mut last = settings.get("unk_id").and_then(Value::as_u64).unwrap_or_default();
        for added in self.steps.get("added_tokens").and_then(Value::as_array).into_iter().flatten()
        {
            let text = &added["content"];
            if framing.contains(&text.to_string()) || settings.get("unk_token") == Some(text) {
                last = last.max(added["id"].as_u64().unwrap_or_default());
            }
        }
        vocab.partition_point(|piece| piece.word as u64 <= last)
    }

    /// A tokenizer that knows only `pieces`, and numbers them in that order.
    fn tokenizer(&self, pieces: &[&Piece]) -> tokenizers::Result<Tokenizer> {
        let mut model = self.model.settings.clone();
        let vocab = if pieces.iter().any(|piece| piece.score.is_some()) {
            pieces.iter().map(|piece| json!([piece.text, piece.score])).collect()
        } else {
            let numbered = pieces.iter().map(|piece| &piece.text).zip(0_usize..);
            json!(numbered.collect::<BTreeMap<_, _>>())
        };
        model.insert("vocab".to_owned(), vocab);
        let mut whole = self.steps.clone();
        whole.insert("model".to_owned(), model.into());
        // A note that mentions `[SEP]` is only text.
        whole.insert("added_tokens".to_owned(), json!([]));
        tokenizers::from_str(&Value::from(whole).to_string())
    }
}

impl Piece {
    /// Its text without the sign that it continues a word, or that it starts one.
    fn letters(&self) -> &str {
        match self.score {
            Some(_) => self.text.trim_start_matches('▁'),
            None => self.text.strip_prefix("##").unwrap_or(&self.text),
        }
    }
}

/// Every run of up to `longest` bytes inside a word, and the empty one.
fn parts_of_words(text: &str, longest: usize) -> HashSet<&str> {
    let mut parts = HashSet::from_iter([""]);
    for word in text.split_whitespace().collect::<HashSet<_>>() {
        for (start, _) in word.char_indices() {
            let ends = start + 1..=word.len().min(start + longest);
            parts.extend(ends.filter_map(|end| word.get(start..end)));
        }
    }
    parts
}

/// WordPiece maps each piece to its number, and Unigram lists the pieces in order with their scores.
fn pieces<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Piece>, D::Error> {
    struct Pieces;

    impl<'de> Visitor<'de> for Pieces {
        type Value = Vec<Piece>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a vocabulary")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<Piece>, A::Error> {
            let mut pieces = Vec::new();
            while let Some((text, word)) = map.next_entry()? {
                pieces.push(Piece { text, word, score: None });
            }
            pieces.sort_by_key(|piece| piece.word);
            Ok(pieces)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Piece>, A::Error> {
            let mut pieces = Vec::new();
            while let Some((text, score)) = list.next_element()? {
                pieces.push(Piece { text, word: pieces.len(), score: Some(score) });
            }
            Ok(pieces)
        }
    }

    deserializer.deserialize_any(Pieces)
}

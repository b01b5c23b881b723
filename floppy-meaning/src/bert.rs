//! The forward pass of BERT (Devlin et al., 2019), on rten's kernels.
//!
//! The texts of a batch lie one after another in one matrix with a row for each token, so there is
//! no padding. Only attention must know where each text ends.

use std::num::NonZeroUsize;

use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;

use crate::Error;
use crate::vocabulary::Tokens;
use crate::weights::{Reader, Weights};

/// The part of `config.json` that the pass needs.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Shape {
    pub(crate) hidden_size: NonZeroUsize,
    pub(crate) num_attention_heads: NonZeroUsize,
    pub(crate) max_position_embeddings: usize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
}

/// One run of the network over one batch.
pub(crate) struct Pass<'a> {
    shape: &'a Shape,
    width: usize,
    /// What the names of the encoder's tensors start with.
    prefix: &'static str,
    weights: Reader<'a>,
    /// The weights of the current step. Reusing it spares the system from finding fresh memory.
    matrix: Vec<f32>,
}

impl<'a> Pass<'a> {
    pub(crate) fn new(shape: &'a Shape, weights: &'a Weights) -> Result<Self, Error> {
        let is_nested = weights.has("bert.embeddings.word_embeddings.weight");
        Ok(Self {
            shape,
            width: shape.hidden_size.get(),
            prefix: if is_nested { "bert." } else { "" },
            weights: weights.reader()?,
            matrix: Vec::new(),
        })
    }

    /// The last layer's state: a row for each token of each text.
    pub(crate) fn encode(&mut self, texts: &[Tokens]) -> Result<Vec<f32>, Error> {
        let (width, inner) = (self.width, self.shape.intermediate_size.get());
        let mut state = self.look_up(texts)?;
        for layer in 0..self.shape.num_hidden_layers {
            let name = |part: &str| format!("{}encoder.layer.{layer}.{part}", self.prefix);
            let [query, key, value, mix, first_norm, widen, narrow, second_norm] = [
                "attention.self.query",
                "attention.self.key",
                "attention.self.value",
                "attention.output.dense",
                "attention.output.LayerNorm",
                "intermediate.dense",
                "output.dense",
                "output.LayerNorm",
            ]
            .map(name);
            let queries = self.linear(&query, &state, width, width)?;
            let keys = self.linear(&key, &state, width, width)?;
            let values = self.linear(&value, &state, width, width)?;
            let attended = self.attend(texts, &queries, &keys, &values);
            add(&mut state, &self.linear(&mix, &attended, width, width)?);
            self.normalise(&first_norm, &mut state)?;

            let mut wide = self.linear(&widen, &state, width, inner)?;
            wide.par_chunks_mut(inner * 64).for_each(|rows| Gelu {}.map_mut(rows));
            add(&mut state, &self.linear(&narrow, &wide, inner, width)?);
            self.normalise(&second_norm, &mut state)?;
        }
        Ok(state)
    }

    /// A reranker's logit for each row, which is the state of a text's first token.
    pub(crate) fn classify(&mut self, first_tokens: &[f32]) -> Result<Vec<f32>, Error> {
        let pooler = format!("{}pooler.dense", self.prefix);
        let mut pooled = self.linear(&pooler, first_tokens, self.width, self.width)?;
        pooled.iter_mut().for_each(|number| *number = number.tanh());
        self.linear("classifier", &pooled, self.width, 1)
    }

    /// Each token's first state: its word, its position, and which of a pair of texts it is in.
    fn look_up(&mut self, texts: &[Tokens]) -> Result<Vec<f32>, Error> {
        let [words, positions, sides] = ["word", "position", "token_type"]
            .map(|table| format!("{}embeddings.{table}_embeddings.weight", self.prefix));
        let mut state = Vec::new();
        for text in texts {
            for (position, token) in text.iter().enumerate() {
                let mut row = self.weights.row(&words, self.width, token.word)?;
                add(&mut row, &self.weights.row(&positions, self.width, position)?);
                add(&mut row, &self.weights.row(&sides, self.width, token.side)?);
                state.extend(row);
            }
        }
        self.normalise(&format!("{}embeddings.LayerNorm", self.prefix), &mut state)?;
        Ok(state)
    }

    /// Rows of `from` numbers times the weights `name`, plus their bias, as rows of `to` numbers.
    fn linear(
        &mut self,
        name: &str,
        input: &[f32],
        from: usize,
        to: usize,
    ) -> Result<Vec<f32>, Error> {
        let bias = self.weights.row(&format!("{name}.bias"), to, 0)?;
        self.matrix.resize(self.matrix.len().max(to * from), 0.0);
        let matrix = &mut self.matrix[..to * from];
        self.weights.rows(&format!("{name}.weight"), from, 0, matrix)?;
        let options = GemmOptions { bias: Some(BiasVector::Row(&bias)), ..Default::default() };
        Ok(product(rows_of(input, from), rows_of(matrix, from).transposed(), options))
    }

    fn attend(&self, texts: &[Tokens], queries: &[f32], keys: &[f32], values: &[f32]) -> Vec<f32> {
        let width = self.width;
        let head_width = width / self.shape.num_attention_heads;
        let mut tokens = Vec::new();
        let mut start = 0;
        for text in texts {
            tokens.push(start..start + text.len());
            start += text.len();
        }
        let of_text = |tokens: std::ops::Range<usize>| {
            let mut attended = vec![0.0; tokens.len() * width];
            for head in (0..width).step_by(head_width) {
                let part = (tokens.clone(), head..head + head_width);
                let [queries, keys, values] =
                    [queries, keys, values].map(|all| rows_of(all, width).slice(part.clone()));
                let scale = (head_width as f32).sqrt().recip();
                let scaled = GemmOptions { alpha: scale, ..Default::default() };
                let mut shares = product(queries, keys.transposed(), scaled);
                for row in shares.chunks_mut(tokens.len()) {
                    Softmax::new_mut(row).dispatch();
                }
                let mixed = product(rows_of(&shares, tokens.len()), values, GemmOptions::default());
                for (row, mixed) in attended.chunks_mut(width).zip(mixed.chunks(head_width)) {
                    row[head..head + head_width].copy_from_slice(mixed);
                }
            }
            attended
        };
        tokens.into_par_iter().map(of_text).collect::<Vec<_>>().concat()
    }

    fn normalise(&mut self, name: &str, state: &mut [f32]) -> Result<(), Error> {
        let scales = self.weights.row(&format!("{name}.weight"), self.width, 0)?;
        let biases = self.weights.row(&format!("{name}.bias"), self.width, 0)?;
        for row in state.chunks_mut(self.width) {
            let mean = Sum::new(row).dispatch() / self.width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / self.width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.shape.layer_norm_eps).sqrt().recip(),
                element_scale: Some(&scales),
                bias: 0.0,
                element_bias: Some(&biases),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        Ok(())
    }
}

fn rows_of(numbers: &[f32], width: usize) -> Matrix<'_> {
    NdTensorView::from_data([numbers.len() / width, width], numbers)
}

fn product(left: Matrix, right: Matrix, options: GemmOptions<f32, f32, f32>) -> Vec<f32> {
    let mut product = vec![0.0; left.size(0) * right.size(1)];
    GemmExecutor::new()
        .gemm(&mut product, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("the shapes were checked when the weights were read");
    product
}

pub(crate) fn add(sum: &mut [f32], more: &[f32]) {
    for (sum, more) in sum.iter_mut().zip(more) {
        *sum += more;
    }
}

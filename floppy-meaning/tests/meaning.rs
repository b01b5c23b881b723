//! The published models give the numbers that their makers' reference gives. `.ci/run` runs these.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use floppy_meaning::{ENGLISH, Hub, Model, Published, RERANKER};

fn fetch(published: &Published) -> Model {
    let endpoint = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("huggingface/hub");
    Model::open(&Hub { endpoint: Some(endpoint), cache }.fetch(published, &|_| {}).unwrap())
        .unwrap()
}

fn assert_near(found: &[f32], expected: &[f32]) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near && found.len() == expected.len(), "{found:?}");
}

/// The numbers are those of the model's ONNX export.
#[test]
#[ignore = "fetches the models"]
fn a_text_has_the_same_vector_alone_and_beside_a_longer_one() {
    let model = fetch(&ENGLISH);
    let text = "Why does the label printer jam on glossy rolls?";
    let alone = model.embed(&[text]).unwrap();
    assert_near(&alone[0][..4], &[-0.086_206, 0.058_742, -0.074_170, -0.008_108]);
    assert_near(&model.embed(&[&"very ".repeat(900), "", text]).unwrap()[2], &alone[0]);
}

/// The example and the numbers are those of the model's card.
#[test]
#[ignore = "fetches the models"]
fn the_reranker_tells_an_answer_from_a_mention() {
    let texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ];
    let odds = fetch(&RERANKER).rerank("How many people live in Berlin?", &texts).unwrap();
    assert_near(&odds, &[8.607_14, -4.320_08]);
}

//! The fuzzer for the parser named in `FLOPPY_PARSER`. `cargo xtask fuzz` builds and runs it.

#![no_main]

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FLOPPY_PARSER").unwrap_or_default();
    floppy_fuzz::PARSERS
        .iter()
        .find(|parser| parser.name == name)
        .expect("FLOPPY_PARSER names a parser")
        .check
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));

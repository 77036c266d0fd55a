//! What commits 9153864 and cbb8cec released: the API and the files that it saved.
//!
//! These tests are a promise to users. Add to them, but never change one to make it pass.

#![allow(clippy::type_complexity, reason = "signatures are spelt out, to pin them")]

// Stands in for the crate that `fuzz_target!` expands to.
extern crate self as libfuzzer_sys;

mod api;
mod choices;
#[path = "../in_process/mod.rs"]
mod in_process;
mod names;
mod problems;
mod stored;

use std::path::Path;

/// Makes the body of a fuzz target a function that a test can call.
#[macro_export]
macro_rules! fuzz_target {
    (|$bytes:ident: &[u8]| $body:expr) => {
        pub fn fuzz_one($bytes: &[u8]) {
            $body
        }
    };
}

/// A temporary copy of the files that the release saved.
fn saved() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let saved =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/saved/proptest-regressions");
    copy_dir::copy_dir(saved, folder.path().join("proptest-regressions")).unwrap();
    folder
}

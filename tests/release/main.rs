//! What commits 9153864 and cbb8cec released: the API, the command line and the files that they saved.
//!
//! These tests are a promise to users. Add to them, but never change one to make it pass.

#![allow(clippy::type_complexity, reason = "signatures are spelt out, to pin them")]

// Stands in for the crate that `fuzz_target!` expands to.
extern crate self as libfuzzer_sys;

mod api;
mod choices;
mod command_line;
mod names;
mod problems;
mod stored;

use std::fs;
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
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let target = to.join(entry.file_name());
            match entry.path().is_dir() {
                true => copy(&entry.path(), &target),
                false => drop(fs::copy(entry.path(), target).unwrap()),
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/saved"), folder.path());
    folder
}

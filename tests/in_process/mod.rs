//! The body of `tests!`, for a test that looks at what it does.

use std::path::Path;

use twincheck::__private::Place;
use twincheck::Problem;

/// Runs it in this process, as if `root` were the folder of the crate under test.
pub fn test<I, O>(problem: &Problem<I, O>, root: &Path) {
    let root = root.to_str().unwrap().to_owned().leak();
    Place { test: "tests::in_process", file: file!(), package: None, root }.test(problem);
}

//! How long a user's tests take to compile, beside the same tests in plain proptest: eight input
//! types, at opt-level 1, with the dependencies already built.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

const ROUNDS: usize = 3;
const SOLVERS: &str = include_str!("solvers.rs");
const TESTS: [(&str, &str); 2] = [
    ("with_proptest", include_str!("with_proptest.rs")),
    ("with_twincheck", include_str!("with_twincheck.rs")),
];

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let rounds = if env::args().any(|argument| argument == "--bench") { ROUNDS } else { 1 };
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiling");
    write_crate(&root);
    cargo(&root, &["test"]);

    // The two take turns, so that a busy spell slows them alike.
    let mut best = [Duration::MAX; 2];
    for (at, (name, source)) in TESTS.iter().enumerate().cycle().take(rounds * TESTS.len()) {
        write(&root.join(format!("tests/{name}.rs")), &format!("{source}\n{SOLVERS}"));
        let start = Instant::now();
        cargo(&root, &["test", "--no-run", "--test", name]);
        best[at] = best[at].min(start.elapsed());
    }
    let [proptest, twincheck] = best;
    let ratio = twincheck.div_duration_f64(proptest);
    println!("| proptest | twincheck | Ratio |\n|--:|--:|--:|");
    println!("| {proptest:.1?} | {twincheck:.1?} | {ratio:.1}× |");
}

fn write_crate(root: &Path) {
    let library = env!("CARGO_MANIFEST_DIR");
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n\
         [dev-dependencies]\ntwincheck = {{ path = {library:?} }}\n\
         proptest = {{ version = \"1\", default-features = false, features = [\"std\"] }}\n\
         [profile.dev]\nopt-level = 1\nincremental = false\n\
         [workspace]\n"
    );
    write(&root.join("Cargo.toml"), &manifest);
    write(&root.join("src/lib.rs"), "");
    write(&root.join("Cargo.lock"), include_str!("../../Cargo.lock"));
    for (name, source) in TESTS {
        write(&root.join(format!("tests/{name}.rs")), &format!("{source}\n{SOLVERS}"));
    }
}

fn write(path: &Path, text: &str) {
    let folder = path.parent().expect("the file is in a folder");
    fs::create_dir_all(folder).and_then(|()| fs::write(path, text)).expect("a writable folder");
}

fn cargo(root: &Path, arguments: &[&str]) {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments).args(["--target-dir", "target"]).current_dir(root);
    let output = command.output().expect("cargo starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

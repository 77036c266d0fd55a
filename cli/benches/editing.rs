//! The time from saving a C++ file to its counterexample, against one plain `g++ -O2` of that file.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

const TARGET: f64 = 0.75;

/// Wrong once the sum leaves an `int`. Each `edit` gives another program.
fn source(edit: usize) -> String {
    format!(
        "#include <bits/stdc++.h>
using namespace std;
int main() {{
    int n;
    cin >> n;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    sort(a.begin(), a.end());
    if (n == -{edit}) return 1;
    cout << accumulate(a.begin(), a.end(), 0) << endl;
}}
"
    )
}

fn timed(folder: &Path, command: &[&str], code: i32) -> Duration {
    let start = Instant::now();
    let mut process = Command::new(command[0]);
    process
        .args(&command[1..])
        .current_dir(folder)
        .env("TWINCHECK_CACHE_DIR", folder.join("cache"));
    let output = process.output().expect("the command starts");
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    start.elapsed()
}

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let measuring = env::args().any(|argument| argument == "--bench");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).expect("the folder is writable")
    };
    write("brute.py", "input()\nprint(sum(map(int, input().split())))\n");
    write("input.spec", "n:1..2e5; a[n]:-1e9..1e9\n");

    let (mut plain, mut checks) = (Vec::new(), Vec::new());
    for edit in 1..=if measuring { 12 } else { 2 } {
        write("a.cpp", &source(edit));
        checks.push(timed(
            folder.path(),
            &[env!("CARGO_BIN_EXE_twincheck"), "check", "a.cpp", "--seed=1"],
            1,
        ));
        plain.push(timed(folder.path(), &["g++", "-O2", "a.cpp"], 0));
    }
    let first = checks.remove(0);
    let [plain, check] = [plain, checks].map(|mut times| {
        times.sort();
        times[times.len() / 2]
    });
    let ratio = check.div_duration_f64(plain);
    println!("| `g++ -O2` | The first `check` | After an edit | Ratio |\n|--:|--:|--:|--:|");
    println!("| {plain:.2?} | {first:.2?} | {check:.2?} | {ratio:.2} |");
    assert!(!measuring || ratio <= TARGET, "the target is {TARGET}");
}

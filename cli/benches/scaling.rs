//! How whole commands grow with their input: `solve` from side 1,000 to 10,000, and specs from 2e5
//! tokens to 2e6.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use twincheck::Draw;

const TWINCHECK: &str = env!("CARGO_BIN_EXE_twincheck");
const SURPLUS: &str = "surplus";
const RUNS: usize = 5;
/// Runs that are timed together, for the small input and the large. Timings of like length meet
/// the same share of a busy machine's noise; the best of short ones would escape it.
const BATCHES: [u32; 2] = [10, 1];

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let scale = if env::args().any(|argument| argument == "--bench") { 1000 } else { 10 };
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("input");
    let name = &*file.to_string_lossy();

    println!(
        "| `solve` | Side {scale} | Side {} | Ratio | Bytes a cell | Loading the larger file |\n|---|--:|--:|--:|--:|--:|",
        10 * scale
    );
    for (problem, letters) in [
        ("candy", &b"CPZY"[..]),
        ("blocks", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        ("palindrome", b"ABC"),
        ("palindrome-count", b"ABC"),
    ] {
        let [small, large] =
            [(scale, BATCHES[0]), (10 * scale, BATCHES[1])].map(|(side, batch)| {
                write_board(&file, problem, side, letters);
                best_time(batch, &["solve", problem, name])
            });
        let loading = best_of(|| drop(fs::read(&file)));
        let bytes = peak_bytes(&["solve", problem, name]) as f64 / (100 * scale * scale) as f64;
        println!(
            "| {problem} | {small:.1?} | {large:.1?} | {:.0}× | {bytes:.1} | {loading:.1?} |",
            large.div_duration_f64(small)
        );
    }

    println!(
        "\n| Spec | Step | {} tokens | Ten times that | Ratio |\n|---|---|--:|--:|--:|",
        200 * scale
    );
    for (shape, spec, tokens_each) in [
        ("array", "n:1..N; a[n]:-1e9..1e9", 1),
        ("tree", "n:2..N; tree(n)", 2),
        ("queries", "q:1..N; q*{ 1 x:1..1e9 | 2 x:1..9 }", 2),
    ] {
        let [small, large] =
            [(200 * scale, BATCHES[0]), (2000 * scale, BATCHES[1])].map(|(tokens, batch)| {
                let spec = spec.replace('N', &(tokens / tokens_each).to_string());
                let generate = ["gen", "--input", &spec, "--largest", "--seed=1"];
                let printed = command(&generate).stdout(Stdio::piped()).output().expect("gen runs");
                // With a token too many, the command stops as soon as it has read the input.
                fs::write(&file, [&printed.stdout[..], SURPLUS.as_bytes()].concat())
                    .expect("a writable folder");
                let read = ["check", TWINCHECK, "--input", &spec, "--from", name];
                [best_time(batch, &generate), best_time(batch, &read)]
            });
        for (step, (small, large)) in
            ["generate", "read"].into_iter().zip(small.into_iter().zip(large))
        {
            println!(
                "| {shape} | {step} | {small:.1?} | {large:.1?} | {:.1}× |",
                large.div_duration_f64(small)
            );
        }
    }
}

fn write_board(path: &Path, problem: &str, side: usize, letters: &[u8]) {
    let header = match problem {
        "candy" => side.to_string(),
        "blocks" => format!("{side} {side}"),
        _ => "5".to_owned(),
    };
    let (mut file, mut draw) =
        (BufWriter::new(File::create(path).expect("a writable folder")), Draw::seeded(1, 0));
    let rows = (0..side).map(|_| (0..side).map(|_| draw.pick(letters)).collect());
    for line in [header.into_bytes()].into_iter().chain(rows) {
        file.write_all(&line).and_then(|()| file.write_all(b"\n")).expect("room on the disk");
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(TWINCHECK);
    command.args(arguments).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

fn best_of(work: impl Fn()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..RUNS).map(time).min().unwrap_or_default()
}

fn best_time(batch: u32, arguments: &[&str]) -> Duration {
    let run = || {
        let output = command(arguments).output().expect("twincheck starts");
        let has_read_all = String::from_utf8_lossy(&output.stderr).contains(SURPLUS);
        assert!(output.status.success() || has_read_all, "{output:?}");
    };
    best_of(|| (0..batch).for_each(|_| run())) / batch
}

/// The resident high-water mark, sampled until the process ends; 0 where there is no `/proc`.
fn peak_bytes(arguments: &[&str]) -> usize {
    let mut child = command(arguments).spawn().expect("twincheck starts");
    let mut peak = 0;
    while child.try_wait().expect("the child can be waited for").is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kibibytes =
            status.split("VmHWM:").nth(1).and_then(|it| it.split_whitespace().next()?.parse().ok());
        peak = peak.max(kibibytes.unwrap_or(0));
        thread::sleep(Duration::from_micros(200));
    }
    peak << 10
}

//! Cases a second through `twincheck check`, against starting the program once for each case.
//! Both get one core.

#[path = "../../benches/pinning/mod.rs"]
mod pinning;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use self::pinning::on_one_core;

const TWINCHECK: &str = env!("CARGO_BIN_EXE_twincheck");

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let measuring = env::args().any(|argument| argument == "--bench");
    let time = Duration::from_millis(if measuring { 5000 } else { 200 });
    let folder = tempfile::tempdir().expect("a temporary folder");
    let solutions = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/solutions/candy");
    let inputs: Vec<String> = (0..20)
        .map(|seed| {
            output(
                folder.path(),
                TWINCHECK,
                &["gen", "candy", "--max-size=6", &format!("--seed={seed}")],
            )
        })
        .collect();

    println!("| Language | Started for each case | `check` | Ratio |\n|---|--:|--:|--:|");
    for (language, tool, file) in [
        ("C++", "c++", "right.cpp"),
        ("Python", "python3", "right.py"),
        ("Java", "javac", "Right.java"),
        ("JavaScript", "node", "right.js"),
    ] {
        if which::which(tool).is_err() {
            println!("| {language} | skipped: `{tool}` is not installed | | |");
            continue;
        }
        let source = solutions.join(file).to_string_lossy().into_owned();
        let cold =
            cold_rate(folder.path(), &prepare(folder.path(), language, &source), &inputs, time);
        // In a smoke test's time, too little might run for a verdict.
        let budget = if measuring { format!("--time={time:?}") } else { "--cases=3".to_owned() };
        let warm = check_rate(folder.path(), &source, &budget);
        println!("| {language} | {cold:.0}/s | {warm:.0}/s | {:.1}× |", warm / cold);
    }
}

fn output(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = on_one_core(program)
        .args(arguments)
        .current_dir(folder)
        .output()
        .expect("the command starts");
    assert!(output.status.success(), "{program} failed: {output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Builds the program as a person would, and gives the command that runs it.
fn prepare(folder: &Path, language: &str, source: &str) -> Vec<String> {
    match language {
        "C++" => {
            output(folder, "c++", &["-O2", source, "-o", "program"]);
            vec![folder.join("program").to_string_lossy().into_owned()]
        }
        "JavaScript" => vec!["node".to_owned(), source.to_owned()],
        // The interpreter itself, since a version manager's shim would flatter the ratio.
        "Python" => vec![
            output(folder, "python3", &["-c", "import sys; print(sys.executable, end='')"]),
            source.to_owned(),
        ],
        _ => {
            let text = fs::read_to_string(source).expect("the example exists");
            let class = text
                .split("class ")
                .nth(1)
                .and_then(|it| it.split_whitespace().next())
                .expect("it has a class");
            fs::write(folder.join(format!("{class}.java")), &text).expect("the folder is writable");
            output(folder, "javac", &[&format!("{class}.java")]);
            vec!["java".to_owned(), class.to_owned()]
        }
    }
}

fn cold_rate(folder: &Path, command: &[String], inputs: &[String], time: Duration) -> f64 {
    let start = Instant::now();
    let run = |input: &String| {
        let mut process = Command::new(&command[0]);
        process
            .args(&command[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = process.spawn().expect("the program starts");
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("the program reads");
        assert!(child.wait_with_output().expect("the program ends").status.success());
    };
    inputs.iter().cycle().take_while(|_| start.elapsed() < time).map(run).count() as f64
        / start.elapsed().as_secs_f64()
}

/// Timed as a whole process, with the build already cached.
fn check_rate(folder: &Path, source: &str, budget: &str) -> f64 {
    let check = |limit: &str| {
        output(
            folder,
            TWINCHECK,
            &["check", source, "--problem=candy", "--max-size=6", "--json", limit],
        )
    };
    check("--cases=1");
    let start = Instant::now();
    let report: serde_json::Value = serde_json::from_str(&check(budget)).expect("a JSON report");
    report["cases"].as_f64().expect("a count") / start.elapsed().as_secs_f64()
}

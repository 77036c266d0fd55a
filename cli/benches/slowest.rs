//! How many slow programs `check` exposes with no reference, beside uniform inputs of the largest size.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

const TWINCHECK: &str = env!("CARGO_BIN_EXE_twincheck");
const BUDGET: Duration = Duration::from_secs(30);
const LIMIT: &str = "--timeout=2s";

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let is_measuring = env::args().any(|argument| argument == "--bench");
    let filter = env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/slow");
    let mut tasks: Vec<_> =
        ["tuned", "blind"].iter().flat_map(|set| files(&root.join(set))).collect();
    tasks.retain(|task| task.to_string_lossy().contains(&filter));
    tasks.truncate(if is_measuring { usize::MAX } else { 1 });
    let budget = if is_measuring { BUDGET } else { Duration::from_millis(100) };

    println!("| Program | `check` | Uniform inputs | Its fixed version |\n|---|--:|--:|--:|");
    for task in tasks {
        let program = |stem: &str| {
            files(&task)
                .into_iter()
                .find(|it| it.file_stem() == Some(stem.as_ref()))
                .expect("both versions")
        };
        let (slow, fixed) = (program("slow"), program("fixed"));
        let spec = format!("--input=@{}", task.join("input.spec").display());
        let time = format!("--time={}", budget.as_secs_f64());
        let search = |program: &Path| check(program, &[&spec, &time, "--seed=1"]);
        // The build is not timed.
        check(&slow, &[&spec, "--max-size=1", "--time=1ms"]);
        let start = Instant::now();
        let exposed = if fails(&search(&slow)) {
            format!("{:.0?}", start.elapsed())
        } else {
            "missed".to_owned()
        };
        let uniform = if fails_on_uniform(&slow, &spec, budget) { "exposed" } else { "missed" };
        let report = search(&fixed);
        let seconds = report["slowest"]["seconds"].as_f64().unwrap_or(0.0);
        let fixed =
            if fails(&report) { "blamed".to_owned() } else { format!("at most {seconds:.2} s") };
        let name = task.strip_prefix(&root).expect("it is below the root").display();
        println!("| {name} | {exposed} | {uniform} | {fixed} |");
    }
}

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).expect("a folder").flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn check(program: &Path, flags: &[&str]) -> Value {
    let mut command = Command::new(TWINCHECK);
    command.arg("check").arg(program).args([LIMIT, "--json", "--no-save"]).args(flags);
    serde_json::from_slice(&command.output().expect("it starts").stdout).expect("a JSON report")
}

fn fails(report: &Value) -> bool {
    !report["counterexample"].is_null()
}

/// Inputs from `gen --largest`, for as long and on as many cores as the search had.
fn fails_on_uniform(program: &Path, spec: &str, budget: Duration) -> bool {
    let (start, cores) =
        (Instant::now(), std::thread::available_parallelism().map_or(1, usize::from));
    let fails_on = |seed: usize| {
        let mut command = Command::new(TWINCHECK);
        let input = command.args(["gen", spec, "--largest", &format!("--seed={seed}")]).output();
        let file = tempfile::NamedTempFile::new().expect("a temporary file");
        fs::write(&file, input.expect("it starts").stdout).expect("it is writable");
        fails(&check(
            program,
            &[spec, "--shrink-time=1ms", &format!("--from={}", file.path().display())],
        ))
    };
    let work = |first: usize| {
        (first..).step_by(cores).take_while(|_| start.elapsed() < budget).any(fails_on)
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|first| scope.spawn(move || work(first))).collect();
        workers.into_iter().any(|it| it.join().expect("no panic"))
    })
}

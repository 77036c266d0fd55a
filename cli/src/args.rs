//! The commands and their flags.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{
    OsStringValueParser, PossibleValue, PossibleValuesParser, RangedU64ValueParser,
    TypedValueParser,
};
use clap::{ArgGroup, Args, Parser, Subcommand};
use twincheck::__private::search::DEFAULT_TIME;
use twincheck::__private::support::parse_duration;
use twincheck::Search;
use twincheck::problems::Puzzle;

use crate::program::CheckerStyle;

/// In MiB.
pub(crate) const DEFAULT_MEMORY: u64 = 1024;

#[derive(Parser)]
#[command(name = "twincheck", version, about)]
#[command(
    after_help = "Exit codes: 0 all agreed, 1 a counterexample, 2 no verdict, 130 interrupted."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find an input on which your program is wrong, crashes or is too slow
    Check(Box<CheckArgs>),
    /// Time programs by size, and find the slowest input for each
    Bench(Box<BenchArgs>),
    /// Check every built-in solver against its reference
    Verify(VerifyArgs),
    /// Print the judge's output for an input
    Solve(SolveArgs),
    /// Print a legal input
    Gen(GenArgs),
    /// Run, shrink and report a fuzzer's artifact or a saved failure
    Replay(ReplayArgs),
    /// List the built-in problems and their solvers
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub(crate) fn seed(&self) -> Option<u64> {
        match self {
            Command::Check(args) => Some(args.search.seed.get()),
            Command::Bench(args) => Some(args.shared.search.seed.get()),
            Command::Verify(args) => Some(args.search.seed.get()),
            _ => None,
        }
    }
}

#[derive(Args)]
pub(crate) struct Seed {
    /// The same seed gives the same cases in the same order [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[arg(skip = RandomState::new().hash_one(()) % 1_000_000_000)]
    random: u64,
}

impl Seed {
    pub(crate) fn get(&self) -> u64 {
        self.seed.unwrap_or(self.random)
    }

    pub(crate) fn is_random(&self) -> bool {
        self.seed.is_none()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchArgs {
    #[command(flatten)]
    pub(crate) seed: Seed,
    /// How long to search, in all. Compiling, samples and shrinking come on top [default: 10s for each program]
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Run this many inputs; given alone, it lifts the time budget
    #[arg(long, value_name = "N")]
    pub(crate) cases: Option<u64>,
    /// Cap sides, lengths and counts, where the problem lets them vary
    #[arg(long, value_name = "N", value_parser = positive(usize::MAX as u64))]
    pub(crate) max_size: Option<usize>,
    /// Workers [default: all cores]
    #[arg(long, value_name = "N", value_parser = positive(1024))]
    jobs: Option<usize>,
    /// How long to shrink [default: 10s, and up to 60s for a slow program]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    shrink_time: Option<Duration>,
    /// Neither save counterexamples nor try saved ones
    #[arg(long)]
    pub(crate) no_save: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

impl SearchArgs {
    pub(crate) fn time(&self) -> Option<Duration> {
        self.time.or(self.cases.is_none().then_some(DEFAULT_TIME))
    }

    pub(crate) fn is_time_given(&self) -> bool {
        self.time.is_some()
    }

    /// A search with `time` as its budget.
    pub(crate) fn search(&self, time: Option<Duration>) -> Search {
        let mut search = Search::new().seed(self.seed.get());
        search = time.into_iter().fold(search, Search::time);
        search = self.cases.into_iter().fold(search, Search::cases);
        search = self.jobs.into_iter().fold(search, Search::jobs);
        self.shrink_time.into_iter().fold(search, Search::shrink_time)
    }
}

#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// The problems to check [default: all]
    #[arg(value_name = "PROBLEM", value_parser = puzzle())]
    pub(crate) problems: Vec<&'static Puzzle>,
    #[command(flatten)]
    pub(crate) search: SearchArgs,
}

#[derive(Args)]
pub(crate) struct SolveArgs {
    #[arg(value_parser = puzzle())]
    pub(crate) problem: &'static Puzzle,
    /// The input [default: standard input]
    pub(crate) file: Option<PathBuf>,
    /// One of the solvers that `list` shows
    #[arg(long, value_name = "NAME", default_value = "simd")]
    pub(crate) solver: String,
    /// Draw the board and show why each answer holds
    #[arg(long)]
    pub(crate) explain: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("inputs").required(true).args(["problem", "input", "validator"])))]
pub(crate) struct GenArgs {
    #[arg(value_parser = puzzle())]
    pub(crate) problem: Option<&'static Puzzle>,
    /// An input spec, or @FILE to read one
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    pub(crate) input: Option<String>,
    /// A testlib validator, to draw the input from
    #[arg(long, value_name = "FILE")]
    pub(crate) validator: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) seed: Seed,
    /// Cap sides, lengths and counts, where the problem lets them vary
    #[arg(long, value_name = "N", value_parser = positive(usize::MAX as u64))]
    pub(crate) max_size: Option<usize>,
    /// Make every side, length and count as large as it may be, for timing
    #[arg(long)]
    pub(crate) largest: bool,
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    #[arg(value_parser = puzzle())]
    pub(crate) problem: &'static Puzzle,
    /// A file from fuzz/artifacts or proptest-regressions
    pub(crate) artifact: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone)]
pub(crate) enum ProblemName {
    BuiltIn(&'static Puzzle),
    Folder(PathBuf),
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// A .py, .c, .cpp, .java, .kt, .js, .rs or .go file, an executable, or a quoted command. With none, every
    /// solution in the problem's folder is held to the verdict that its name or place promises
    #[arg(value_name = "PROGRAM", required_unless_present = "problem")]
    pub(crate) programs: Vec<PathBuf>,
    /// A built-in problem; a package of the ICPC, Polygon or Library Checker; or a folder with brute*, input.spec,
    /// validator*, gen*, checker* or samples [default: the first program's folder]
    #[arg(long, value_parser = OsStringValueParser::new().try_map(problem_name))]
    pub(crate) problem: Option<ProblemName>,
    /// Check it against your own brute force. With none, it runs alone
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) reference: Option<PathBuf>,
    /// Run these first: an input with its answer beside it, or a folder of them
    #[arg(long, value_name = "PATH")]
    pub(crate) samples: Option<PathBuf>,
    /// The programs are this function, such as 'best(nums, k)', with names from the spec
    #[arg(long, value_name = "CALL")]
    pub(crate) call: Option<String>,
    /// The input spec, such as 'n:1..2e5; a[n]:-1e9..1e9', or @FILE to read one
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    pub(crate) input: Option<String>,
    /// Validate this input, run it, and shrink it if it fails
    #[arg(long, value_name = "FILE")]
    pub(crate) from: Option<PathBuf>,
    /// Take inputs from a program that is given a seed, last or in place of {seed}
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) generator: Option<PathBuf>,
    /// Keep only inputs that this program accepts. One that uses testlib.h also draws and shrinks them
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) validator: Option<PathBuf>,
    /// Judge answers with a program. It needs no reference if it can tell by itself
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["tolerance", "ignore_case", "exact"])]
    pub(crate) checker: Option<PathBuf>,
    /// How the checker is called, and what its exit codes mean
    #[arg(long, value_name = "STYLE", value_enum, default_value_t)]
    pub(crate) checker_style: CheckerStyle,
    /// Compare line by line, ignoring only spaces at the ends of lines and blank lines at the end
    #[arg(long, conflicts_with = "call")]
    pub(crate) exact: bool,
    /// Let capital and small letters stand for each other
    #[arg(long)]
    pub(crate) ignore_case: bool,
    /// Let numbers differ by this much, absolutely or relatively
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub(crate) tolerance: Option<f64>,
    #[command(flatten)]
    pub(crate) running: RunningArgs,
    #[command(flatten)]
    pub(crate) search: SearchArgs,
}

#[derive(Args)]
#[command(mut_args = |flag| match flag.get_id().as_str() {
    "reference" | "samples" | "from" | "cases" | "shrink_time" | "cold" => flag.hide(true),
    "programs" => flag.help("The programs to time, whose answers must be the same"),
    "time" => flag.help("About how long to spend on each program [default: 10s]"),
    "timeout" => flag.help("The limit for one run [default: 5s]"),
    _ => flag,
})]
pub(crate) struct BenchArgs {
    #[command(flatten)]
    pub(crate) shared: CheckArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Building and running")]
pub(crate) struct RunningArgs {
    /// The limit for one run [default: a package's own, or 5s and more on large inputs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub(crate) timeout: Option<Duration>,
    /// The memory limit, in MiB [default: a package's own, or 1024]
    #[arg(long, value_name = "MIB", value_parser = RangedU64ValueParser::<u64>::new().range(16..=1 << 20))]
    pub(crate) memory: Option<u64>,
    /// Start a new process for every case
    #[arg(long)]
    pub(crate) cold: bool,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    pub(crate) sanitize: bool,
    /// Extra flags for the program's compiler or interpreter
    #[arg(long, allow_hyphen_values = true)]
    pub(crate) flags: Option<String>,
    /// The Python interpreter, such as pypy3
    #[arg(long, value_name = "COMMAND")]
    pub(crate) python: Option<String>,
    /// Run the program with this command, in which {} is the file
    #[arg(long, value_name = "COMMAND")]
    pub(crate) run: Option<String>,
    /// Also offer the input under this file name
    #[arg(long, value_name = "NAME")]
    pub(crate) input_file: Vec<PathBuf>,
}

fn puzzle() -> impl TypedValueParser<Value = &'static Puzzle> {
    let names = |puzzle: &'static Puzzle| {
        [PossibleValue::new(puzzle.name), PossibleValue::new(puzzle.alias)]
    };
    PossibleValuesParser::new(Puzzle::all().flat_map(names))
        .try_map(|name| Puzzle::find(&name).ok_or("no such problem"))
}

fn problem_name(name: OsString) -> Result<ProblemName, String> {
    match (name.to_str().and_then(Puzzle::find), PathBuf::from(name)) {
        (Some(puzzle), _) => Ok(ProblemName::BuiltIn(puzzle)),
        (None, folder) if folder.is_dir() => Ok(ProblemName::Folder(folder)),
        _ => {
            let names: Vec<_> = Puzzle::all().flat_map(|it| [it.name, it.alias]).collect();
            Err(format!("it is no folder, and the built-in problems are {}", names.join(", ")))
        }
    }
}

fn positive(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("expected a number such as 1e-6")
}

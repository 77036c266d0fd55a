//! `check --reference`: inputs from a spec or a generator, against the user's own brute force.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use anyhow::anyhow;

use super::report::{self, Story};
use super::{Candidate, Check, LEAST_TIMEOUT, read_spec, read_text};
use crate::cli::{Status, output};
use crate::harness::{Halt, Mode, Solver, fingerprint};
use crate::program::{Job, Paced, Program, WORD_SIZE, compare};
use crate::spec::{Inputs, Instance};
use crate::{Draw, Fails, Generator, OutOfTime, Problem};

/// For checkers, validators and generators, whose speed is not being judged.
const HELPER_TIMEOUT: Duration = Duration::from_secs(30);
/// A generator that prints one thing for this many seeds is ignoring them.
const SEEDS_BEFORE_WARNING: usize = 5;

pub(super) fn run(check: &Check<'_>, reference: &Path) -> anyhow::Result<Status> {
    let args = check.args;
    let spec =
        args.input.as_deref().map(|spec| read_spec(spec, args.search.max_size)).transpose()?;
    let from = args.from.as_deref().map(|path| {
        let input = parse(spec.as_ref(), read_text(path)?, &path.to_string_lossy())
            .map_err(|message| anyhow!(message))?;
        if spec.is_some() {
            output::note(&format!("{} fits the spec", path.display()));
        }
        anyhow::Ok(input)
    });
    let from = from.transpose()?;
    let helper = |path: &Option<std::path::PathBuf>| {
        path.as_deref().map(|path| check.build_helper(path)).transpose()
    };
    let (program, brute) =
        rayon::join(|| check.build_candidate(false), || check.build_helper(reference));
    let (program, brute) = (program?, Paced::new(brute?, args.search.time()));

    let timeout = args.running.timeout;
    let time_for = move |input: &Instance| {
        timeout.unwrap_or(
            LEAST_TIMEOUT + Duration::from_micros(5) * input.text.len().min(10_000_000) as u32,
        )
    };
    let name = folder_name(reference, args.generator.as_deref());
    let seen = Arc::new(Seen::default());
    let brute = Reference { brute, time_for, seen: Arc::clone(&seen) };
    let mut problem = match (helper(&args.generator)?, spec.clone()) {
        (None, Some(spec)) => Problem::with_reference(&name, spec, brute),
        (generator, spec) => Problem::with_reference(
            &name,
            External { generator, spec, printed: Mutex::default() },
            brute,
        ),
    };
    let prepare = move |input: &Instance| (input.text.clone(), time_for(input));
    problem = problem.with_solver("program", Candidate { program: Arc::clone(&program), prepare });

    problem.avoids_repeats = args.generator.is_none();

    let (checker, tolerance) = (helper(&args.checker)?, args.tolerance);
    problem.compare = Box::new(move |input, expected, actual| match &checker {
        Some(checker) => {
            compare::by_checker(checker, HELPER_TIMEOUT, &input.text, expected, actual)
        }
        None => compare::by_tokens(expected, actual, tolerance),
    });
    if let Some(validator) = helper(&args.validator)? {
        problem.is_valid = Box::new(move |input| validate(&validator, input));
    }
    let mut report =
        check.run(&problem, from, |text| parse(spec.as_ref(), text.to_owned(), "").ok());
    let compared_nothing =
        !seen.output.load(Ordering::Relaxed) && args.checker.is_none() && args.from.is_none();
    if report.agreed() && compared_nothing {
        report.error =
            Some("neither program printed anything, so there was nothing to compare".to_owned());
    }
    let hint = report.counterexamples().first().and_then(|found| match found.input().load.size {
        _ if spec.is_none() => Some("Add --input SPEC to have this input shrunk."),
        WORD_SIZE..=64 => Some(
            "If the reference loops over `1 << n`, that overflows at this size: add --max-size 20.",
        ),
        _ => None,
    });
    let hint = hint.map(str::to_owned);
    if report.tally.skipped > 0 {
        let [managed, offered] =
            [&seen.bits, &seen.offered_bits].map(|it| it.load(Ordering::Relaxed));
        let values = if managed < offered {
            format!(", and values of up to {managed} bits")
        } else {
            String::new()
        };
        let sizes = output::sizes(&report.tally);
        output::note(&format!(
            "some inputs were skipped as too slow for the reference; it managed sizes {sizes}{values}"
        ));
    }
    Ok(report::present(check, &report, &program, Story { hint, ..Story::default() }))
}

/// Where counterexamples are kept. A spec vets them when they are loaded, but what a generator
/// promises is unknown, so its inputs are kept apart for each version of it.
fn folder_name(reference: &Path, generator: Option<&Path>) -> String {
    let stem = reference.file_stem().unwrap_or_default().to_string_lossy();
    let Some(generator) = generator else { return stem.into_owned() };
    let contents =
        fs::read(generator).unwrap_or_else(|_| generator.as_os_str().as_encoded_bytes().into());
    format!("{stem}-{:08x}", fingerprint(&contents) as u32)
}

fn parse(spec: Option<&Inputs>, text: String, origin: &str) -> Result<Instance, String> {
    match spec {
        Some(spec) => spec.parse_input(&text, origin),
        None => Ok(Instance::opaque(text)),
    }
}

fn validate(validator: &Program, input: &Instance) -> Result<bool, String> {
    let broken = |why: String| format!("the validator {} failed: {why}", validator.name());
    let run = validator
        .run(&Job::new(&input.text, HELPER_TIMEOUT, Mode::Search))
        .map_err(|halt| broken(halt.to_string()))?;
    if run.shows_own_bug() {
        return Err(broken(format!("{}\n{}", run.status, run.errors)));
    }
    static FIRST_REASON: Once = Once::new();
    if let (false, Some(reason)) = (run.status.success(), run.errors.lines().last()) {
        FIRST_REASON
            .call_once(|| output::note(&format!("the validator's first rejection says: {reason}")));
    }
    Ok(run.status.success())
}

struct Reference<F> {
    brute: Paced,
    time_for: F,
    seen: Arc<Seen>,
}

/// What the reference's finished runs have had.
#[derive(Default)]
struct Seen {
    output: AtomicBool,
    /// The most bits in a value, and the same over the runs that were skipped too.
    bits: AtomicU32,
    offered_bits: AtomicU32,
}

impl<F: Fn(&Instance) -> Duration + Send + Sync> Solver<Instance, String> for Reference<F> {
    fn run(&self, input: &Instance, mode: Mode) -> Result<String, Halt> {
        // A tight --timeout is meant for the program under test.
        let time = (self.time_for)(input).max(LEAST_TIMEOUT);
        self.seen.offered_bits.fetch_max(input.load.bits, Ordering::Relaxed);
        let answer = self.brute.answer(&input.text, input.load, time, mode)?;
        self.seen.bits.fetch_max(input.load.bits, Ordering::Relaxed);
        self.seen.output.fetch_or(!answer.trim().is_empty(), Ordering::Relaxed);
        Ok(answer)
    }

    fn takes_shortcuts(&self) -> bool {
        self.brute.program.is_warm()
    }

    fn drop_shortcuts(&self) {
        self.brute.program.go_cold();
    }
}

/// Inputs from the user's own generator; with a spec, they are validated and can be shrunk.
struct External {
    generator: Option<Program>,
    spec: Option<Inputs>,
    /// The outputs for the first few seeds.
    printed: Mutex<Vec<String>>,
}

impl External {
    fn generate(&self, generator: &Program, seed: usize) -> Result<Instance, String> {
        let seed = seed.to_string();
        let job = Job { arguments: &[&seed], ..Job::new("", HELPER_TIMEOUT, Mode::Confirm) };
        let origin = format!("the output of `{} {seed}`", generator.name());
        let text = generator
            .answer(&job)
            .map_err(|halt| format!("the generator `{} {seed}` failed: {halt}", generator.name()))?
            .output;

        let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        if printed.len() < SEEDS_BEFORE_WARNING {
            printed.push(text.clone());
            if printed.len() == SEEDS_BEFORE_WARNING
                && printed.iter().collect::<HashSet<_>>().len() == 1
            {
                output::warning(&format!(
                    "{} always prints the same input; seed it with its first argument",
                    generator.name()
                ));
            }
        }
        drop(printed);
        parse(self.spec.as_ref(), text, &origin)
    }
}

impl Generator for External {
    type Input = Instance;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        let seed = 1 + draw.below(i32::MAX as usize - 1);
        self.generate(self.generator.as_ref()?, seed).map_err(|message| draw.fail(message)).ok()
    }

    fn shrink(
        &self,
        input: &mut Instance,
        fails: &mut Fails<'_, Instance>,
    ) -> Result<(), OutOfTime> {
        self.spec.as_ref().map_or(Ok(()), |spec| spec.shrink(input, fails))
    }

    fn size(&self, input: &Instance) -> usize {
        input.load.size
    }

    fn weight(&self, input: &Instance) -> usize {
        input.weight
    }

    fn print(&self, input: &Instance) -> String {
        input.text.clone()
    }
}

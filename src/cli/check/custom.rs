//! `check --reference`: inputs from a spec or a generator, against the user's own brute force.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use super::origin::{self, Origin};
use super::report::{self, Commentary};
use super::{Check, LEAST_TIMEOUT, read_spec, read_text};
use crate::cli::{Status, output};
use crate::engine::fingerprint;
use crate::engine::search::Run;
use crate::engine::solver::{Halt, Mode, Solver};
use crate::input_spec::{Instance, WORD_SIZE};
use crate::program::{Job, Paced, Program, ProgramError, compare};
use crate::{Problem, Report};

/// For checkers, validators and generators, whose speed is not being judged.
pub(super) const HELPER_TIMEOUT: Duration = Duration::from_secs(30);
/// The default time limit rises by this for each byte of input, up to this many.
const TIME_PER_BYTE: Duration = Duration::from_micros(5);
const MOST_BYTES_TIMED: usize = 10_000_000;

pub(super) fn run(check: &Check<'_>, reference: &Path) -> anyhow::Result<Status> {
    let args = check.args;
    let max_size = args.search.max_size.filter(|_| args.from.is_none());
    let spec = args.input.as_deref().map(|spec| read_spec(spec, max_size)).transpose()?;
    let from = args.from.as_deref().map(|path| {
        let input = origin::parse(spec.as_ref(), read_text(path)?, &path.to_string_lossy())?;
        if spec.is_some() {
            output::note(&format!("{} fits the spec", path.display()));
        }
        anyhow::Ok(input)
    });
    let from = from.transpose()?;
    let helper =
        |path: &Option<PathBuf>| path.as_deref().map(|it| check.build_helper(it)).transpose();
    let (program, brute) =
        rayon::join(|| check.build_candidate(false), || check.build_helper(reference));
    let (program, brute) = (program?, Paced::new(brute?, args.search.time()));

    let timeout = args.running.timeout;
    let time_for = move |input: &Instance| {
        timeout.unwrap_or(
            LEAST_TIMEOUT + TIME_PER_BYTE * input.text.len().min(MOST_BYTES_TIMED) as u32,
        )
    };
    let seen = Arc::new(Seen::default());
    let origin = Origin::new(spec.clone(), helper(&args.generator)?, Arc::clone(&check.progress));
    let (checker, tolerance) = (helper(&args.checker)?, args.tolerance);
    let validator = helper(&args.validator)?;
    let name = folder_name(reference, args.generator.as_deref());
    let prepare = move |input: &Instance| (input.text.clone(), time_for(input));
    let problem = Problem::with_reference(
        &name,
        origin.clone(),
        Reference { brute, time_for, seen: Arc::clone(&seen) },
    )
    .with_solver("program", check.candidate(&program, prepare))
    .validated_by(move |input| validator.as_ref().map_or(Ok(true), |it| Ok(validate(it, input)?)))
    .compared_by(move |input, expected, actual| match &checker {
        Some(checker) => {
            compare::by_checker(checker, HELPER_TIMEOUT, &input.text, expected, actual)
        }
        None => compare::by_tokens(expected, actual, tolerance),
    });

    let run = Run { avoids_repeats: args.generator.is_none(), ..Run::default() };
    let mut report = check
        .run(&problem, run, from, |text| origin::parse(spec.as_ref(), text.to_owned(), "").ok());
    origin.explain_stop(&mut report);
    let compared_nothing =
        !seen.output.load(Ordering::Relaxed) && args.checker.is_none() && args.from.is_none();
    if report.agreed() && compared_nothing {
        report.error =
            Some("neither program printed anything, so there was nothing to compare".to_owned());
    }
    seen.note_skipped(&report);
    let hint = report.counterexamples().first().and_then(|found| match found.input().load.size {
        _ if spec.is_none() => Some("Add --input SPEC to have this input shrunk."),
        WORD_SIZE..=64 => Some(
            "If the reference loops over `1 << n`, that overflows at this size: add --max-size 20.",
        ),
        _ => None,
    });
    let commentary = Commentary { hint: hint.map(str::to_owned), ..Commentary::default() };
    Ok(report::present(check, &report, &program, commentary))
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

fn validate(validator: &Program, input: &Instance) -> Result<bool, ProgramError> {
    let broken = |why| ProgramError::ValidatorFailed { name: validator.name().into(), why };
    let run = validator
        .run(&Job::new(&input.text, HELPER_TIMEOUT, Mode::Quick))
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

impl Seen {
    fn note_skipped(&self, report: &Report<Instance, String>) {
        let [managed, offered] =
            [&self.bits, &self.offered_bits].map(|it| it.load(Ordering::Relaxed));
        let values = if managed < offered {
            format!(", and values of up to {managed} bits")
        } else {
            String::new()
        };
        let sizes = report.tally.size_range();
        if report.tally.skipped > 0 {
            output::note(&format!(
                "some inputs were skipped as too slow for the reference; it managed sizes {sizes}{values}"
            ));
        }
    }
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

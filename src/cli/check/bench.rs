//! `twincheck bench`: the time and memory of programs by size, and the slowest input for each.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use indicatif::HumanBytes;
use rayon::prelude::*;
use serde::Serialize;

use super::alone::{self, Alone, Hunted, Slowest};
use super::tested::Tested;
use super::{Check, LEAST_TIMEOUT};
use crate::cli::args::CheckArgs;
use crate::cli::json::{self, Summary};
use crate::cli::output::{self, BAD, section};
use crate::cli::{Status, progress};
use crate::engine::cost::Meanings;
use crate::engine::cost::growth::{Curve, Point, table_and_plot};
use crate::engine::report::Counting;
use crate::engine::sample::Sample;
use crate::engine::search::DEFAULT_TIME;
use crate::engine::solver::{Fault, Halt, Mode};
use crate::{Counterexample, FailureKind, Input, Problem, Report};

/// A time is the least of this many runs, or of as many as fit in one part in so many of the budget.
const MOST_REPEATS: usize = 7;
const REPEATS_SHARE: u32 = 30;
/// On an input this light, a run is all start-up.
const TRIFLING_WEIGHT: usize = 100;

#[derive(Serialize)]
struct BenchKeys<'a> {
    programs: &'a [Record],
}

#[derive(Default, Serialize)]
struct Record {
    name: String,
    exponent: Option<f64>,
    sizes: Vec<Measurement>,
    slowest: Option<Slowest>,
    /// Whether larger inputs are too much for it.
    #[serde(skip)]
    is_out: bool,
}

#[derive(Serialize)]
struct Measurement {
    size: usize,
    seconds: f64,
    bytes: u64,
}

impl Record {
    /// Whether the next size would take longer than `limit`, if the last step is any guide.
    fn would_pass(&self, limit: Duration) -> bool {
        matches!(&self.sizes[..], [.., before, last]
            if last.seconds.powi(2) / before.seconds > limit.as_secs_f64() && last.seconds > limit.as_secs_f64() / 10.0)
    }

    fn curve(&self, has_trifling_size: bool) -> Curve {
        let point = |it: &Measurement| {
            let remark =
                (it.bytes > 0).then(|| format!("{:>10}", HumanBytes(it.bytes).to_string()));
            Point { size: it.size, seconds: it.seconds, remark: remark.unwrap_or_default() }
        };
        let quickest = self.sizes.iter().map(|it| it.seconds).reduce(f64::min);
        Curve {
            name: output::escaped(&self.name),
            points: self.sizes.iter().map(point).collect(),
            start_up: quickest.filter(|_| has_trifling_size).unwrap_or(0.0),
        }
    }
}

/// `bench` has the flags of `check`, but for those that supply answers.
pub(super) fn refuse_answers(args: &CheckArgs) -> anyhow::Result<()> {
    ensure!(args.reference.is_none(), "bench has no --reference: list it first among the programs");
    ensure!(args.samples.is_none() && args.from.is_none(), "--samples and --from are for check");
    Ok(())
}

/// `problem` supplies the inputs and the comparison. Its solvers never run.
pub(super) fn run<I: Input>(
    check: &Check<'_>,
    problem: &Problem<I, String>,
    first: &Arc<Tested<I>>,
    meanings: &Meanings<'_>,
) -> anyhow::Result<Status> {
    let others = check.rivals.unwrap_or_default().par_iter();
    let others =
        others.map(|path| Ok(first.with_program(check.build(path, first.program.entry())?)));
    let others: Vec<_> = others.collect::<anyhow::Result<_>>()?;
    let programs = [vec![Arc::clone(first)], others].concat();
    let record =
        |it: &Arc<Tested<I>>| Record { name: it.program.name().to_owned(), ..Record::default() };
    let mut bench = Bench {
        check,
        problem,
        limit: check.args.running.timeout.unwrap_or(LEAST_TIMEOUT),
        time: check.args.search.time().unwrap_or(DEFAULT_TIME),
        records: programs.iter().map(record).collect(),
        report: Report::new(problem.name(), check.args.search.seed.get()),
        warnings: Vec::new(),
        programs,
    };
    let inputs = check.progress.show("inputs", || alone::ladder(problem, bench.report.seed));
    ensure!(!inputs.is_empty(), "no legal input was found to time");
    check.progress.show("times by size", || inputs.iter().try_for_each(|it| bench.time_all(it)))?;
    (0..bench.programs.len()).for_each(|at| bench.find_slowest(at, meanings));
    Ok(bench.present(problem.inputs.weight(&inputs[0]) <= TRIFLING_WEIGHT))
}

struct Bench<'a, I> {
    check: &'a Check<'a>,
    problem: &'a Problem<I, String>,
    /// For one run, and for each program.
    limit: Duration,
    time: Duration,
    programs: Vec<Arc<Tested<I>>>,
    records: Vec<Record>,
    report: Report<I, String>,
    warnings: Vec<String>,
}

impl<I: Input> Bench<'_, I> {
    /// Times each program that is still in, and holds its answer against the first.
    fn time_all(&mut self, sample: &Sample<I>) -> anyhow::Result<()> {
        let (input, size) = (&sample.input, self.problem.inputs.size(sample));
        let mut first: Option<(usize, String)> = None;
        for at in 0..self.programs.len() {
            if self.records[at].is_out {
                continue;
            }
            let timed = match self.records[at].would_pass(self.limit) {
                true => Err(Halt::Fault(Fault::new(FailureKind::Timeout, ""))),
                false => self.time_one(&self.programs[at], input, size),
            };
            let (measurement, answer) = match timed {
                Ok(timed) => timed,
                Err(Halt::Broken(cause)) => bail!("{cause}"),
                Err(Halt::Fault(fault)) => {
                    self.drop_out(at, input, size, fault);
                    continue;
                }
            };
            self.records[at].sizes.push(measurement);
            let (leader, expected) = first.get_or_insert_with(|| (at, answer.clone()));
            match (at != *leader).then(|| (self.problem.compare)(input, expected, &answer)) {
                Some(Err(Halt::Broken(cause))) => bail!("{cause}"),
                Some(Err(Halt::Fault(fault))) => {
                    let detail = format!(
                        "differs from {}, whose answer is shown as expected\n{}",
                        self.records[*leader].name, fault.detail
                    );
                    let found =
                        alone::counterexample(self.problem, input, Fault { detail, ..fault }, 0);
                    let (expected, actual) = (Some(expected.clone()), Some(answer));
                    self.blame(at, Counterexample { expected, actual, ..found });
                }
                Some(Ok(())) | None => {}
            }
        }
        if first.is_some() {
            self.report.tally.count_checked(
                &*self.problem.inputs,
                sample,
                Counting::DistinctInputs,
            );
        }
        Ok(())
    }

    fn time_one(
        &self,
        program: &Tested<I>,
        input: &I,
        size: usize,
    ) -> Result<(Measurement, String), Halt> {
        let run = || program.measure(input, self.limit, Mode::Timed);
        let first = run()?;
        let (mut cpu, mut bytes, mut spent) =
            (first.usage.cpu, first.usage.peak_bytes, first.usage.elapsed);
        for _ in 1..MOST_REPEATS {
            if spent > self.time / REPEATS_SHARE {
                break;
            }
            let usage = run()?.usage;
            (cpu, bytes) = (cpu.min(usage.cpu), bytes.max(usage.peak_bytes));
            spent += usage.elapsed;
        }
        Ok((Measurement { size, seconds: cpu.as_secs_f64(), bytes }, first.output))
    }

    /// A brute force is expected to run out of time or memory, so that is no failure.
    fn drop_out(&mut self, at: usize, input: &I, size: usize, fault: Fault) {
        self.records[at].is_out = true;
        let name = &self.records[at].name;
        match fault.kind {
            FailureKind::Timeout => self.warnings.push(format!(
                "{name} needs over {:.1?} from size {size} on, so it was not timed or compared there; see --timeout",
                self.limit
            )),
            FailureKind::MemoryLimit => self.warnings.push(format!(
                "{name} needs too much memory from size {size} on, so it was not timed or compared there; see --memory"
            )),
            _ => self.blame(at, alone::counterexample(self.problem, input, fault, 0)),
        }
    }

    /// Sizes rise, so the first failure of a program is its smallest.
    fn blame(&mut self, at: usize, found: Counterexample<I, String>) {
        let solver = self.records[at].name.clone();
        if self.report.counterexamples.iter().all(|it| it.solver != solver) {
            let detail = format!("{solver}: {}", found.fault.detail);
            let fault = Fault { detail, ..found.fault };
            self.report.counterexamples.push(Counterexample { solver, fault, ..found });
        }
    }

    fn find_slowest(&mut self, at: usize, meanings: &Meanings<'_>) {
        let (check, problem, record) = (self.check, self.problem, &self.records[at]);
        let Some(last) = record.sizes.last() else { return };
        let size = if record.is_out { last.size } else { alone::largest_legal(problem, last.size) };
        let alone = Alone {
            check,
            problem,
            tested: &self.programs[at],
            meanings,
            patience: Some(self.limit),
        };
        let Hunted { mut report, slowest } = alone.hunt(Vec::new(), size, Some(self.time / 2));
        self.report.error = self.report.error.take().or(report.error);
        match report.counterexamples.pop() {
            Some(found) if found.kind() == FailureKind::MemoryLimit => {
                self.warnings.push(format!("{} {} on some input", record.name, found.fault.detail));
            }
            Some(found) => self.blame(at, found),
            None => self.records[at].slowest = slowest.map(|it| check.save_slowest(problem, it)),
        }
    }

    fn present(mut self, has_trifling_size: bool) -> Status {
        let curves: Vec<Curve> =
            self.records.iter().map(|it| it.curve(has_trifling_size)).collect();
        self.records.iter_mut().zip(&curves).for_each(|(it, curve)| it.exponent = curve.exponent());
        self.report.interrupted = progress::was_interrupted();
        if self.report.cases() == 0 && self.report.agreed() {
            self.report.error =
                Some("no program finished on any input; raise --timeout or --memory".to_owned());
        }
        self.check.save(&mut self.report);
        self.report.error().iter().for_each(|error| output::error(error));
        if self.check.args.search.json {
            let mut summary =
                Summary::new(&self.report, String::clone, BenchKeys { programs: &self.records });
            summary.warnings.clone_from(&self.warnings);
            let timed = self.records.iter().filter(|it| !it.sizes.is_empty()).count();
            json::print(&summary.compared(timed > 1));
        } else {
            output::print_styled(&self.text(&curves));
        }
        self.warnings.iter().for_each(|warning| output::warning(warning));
        Status::of(&self.report)
    }

    fn text(&self, curves: &[Curve]) -> String {
        let (seed, table) = (self.report.seed, table_and_plot(curves));
        let mut text =
            format!("CPU time and peak memory on random inputs (seed {seed})\n\n{table}\n");
        let slowest =
            |it: &Record| Some(format!("{}: {}\n", it.name, it.slowest.as_ref()?.account()));
        let slowest: String = self.records.iter().filter_map(slowest).collect();
        if !slowest.is_empty() {
            text += &format!("The slowest inputs found\n{}", output::escaped(&slowest));
        }
        for found in self.report.counterexamples() {
            text += &format!("\n{BAD}{}{BAD:#}\n\n{}", found.kind(), section("Input", &found.text));
            text.extend(found.expected().map(|it| section("Expected", it)));
            text.extend(found.actual().map(|it| section("Actual", it)));
            text += &section("Failure", &found.fault.detail);
            if let Some(Ok(path)) = &found.saved {
                text += &format!(
                    "\nSaved as {}. To shrink it, give it to `twincheck check` with --from.\n",
                    path.display()
                );
            }
        }
        text
    }
}

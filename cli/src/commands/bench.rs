//! `twincheck bench`: the time and memory of programs by size, and the slowest input for each.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use indicatif::HumanBytes;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use twincheck::__private::judge::{Failure, Judge, Lap, Leniency, Stop};
use twincheck::__private::problem::{DynAnswer, DynProblem, Party, Solver, Usage};
use twincheck::__private::report::{DynCounterexample, DynReport, Gap, Tally, Verdict, Wants};
use twincheck::__private::search::DEFAULT_TIME;
use twincheck::__private::source::DynInput;
use twincheck::__private::speed::{Curve, Point, table_and_plot, typical_inputs};
use twincheck::__private::values::Random;
use twincheck::FailureKind;

use crate::args::BenchArgs;
use crate::task::builtin::BuiltIn;
use crate::task::{Parts, Slowest, Subject, Task};
use crate::terminal::json::{self, Summary};
use crate::terminal::output::{self, BAD};
use crate::terminal::{Status, account, progress, verdict};
use crate::tuning::limits::LEAST_TIMEOUT;
use crate::tuning::phases::{
    COMPARED_CASES, MOST_REPEATS, PROBE_SIZE, REPEATS_SHARE, SMALL_SHARE, TRIFLING_WEIGHT,
};

#[derive(Default, Serialize)]
struct Record {
    name: String,
    exponent: Option<f64>,
    sizes: Vec<Measurement>,
    slowest: Option<Slowest>,
    /// Whether larger inputs are too much for it.
    #[serde(skip)]
    is_out: bool,
    /// The inputs on which its answer was held against another's.
    #[serde(skip)]
    compared: Tally,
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
        let point = |run: &Measurement| {
            let remark =
                (run.bytes > 0).then(|| format!("{:>10}", HumanBytes(run.bytes).to_string()));
            Point { size: run.size, seconds: run.seconds, remark: remark.unwrap_or_default() }
        };
        let quickest = self.sizes.iter().map(|run| run.seconds).reduce(f64::min);
        Curve {
            name: output::escaped(&self.name),
            points: self.sizes.iter().map(point).collect(),
            start_up: quickest.filter(|_| has_trifling_size).unwrap_or(0.0),
        }
    }
}

pub(super) fn run(BenchArgs { shared }: &BenchArgs) -> anyhow::Result<Status> {
    ensure!(
        shared.reference.is_none(),
        "bench has no --reference: list it first among the programs"
    );
    ensure!(
        shared.samples.is_none() && shared.from.is_none(),
        "--samples and --from are for check"
    );
    ensure!(!shared.programs.is_empty(), "there is no program to time: name one");
    let task = &Task::new(shared, false)?;
    let of_parts = |parts: anyhow::Result<Parts<'_>>| {
        let mut parts = parts?;
        parts.find_sources().map(|()| (parts.problem(), parts.tested))
    };
    let built: Vec<_> = match &task.subject {
        Subject::BuiltIn(puzzle) => {
            let build = |solution| {
                BuiltIn::build(task, puzzle, solution).map(|built| (built.problem, built.tested))
            };
            task.solutions.par_iter().map(build).collect::<anyhow::Result<_>>()
        }
        Subject::Own(files) => {
            Parts::build_all(task, files).and_then(|all| all.into_iter().map(of_parts).collect())
        }
    }
    .map_err(|error| task.with_call_hint(error))?;
    let (problem, programs) = (built[0].0.clone(), built.into_iter().map(|(_, tested)| tested));
    let candidates =
        programs.map(|tested| (tested.program.name().to_owned(), tested as Arc<dyn Solver>));
    let problem = &DynProblem { reference: None, candidates: candidates.collect(), ..problem };

    // A brute force is expected to run out of time or memory, so that is no failure.
    let limit = task.timeout().unwrap_or(LEAST_TIMEOUT);
    let record = |(name, _): &(String, _)| Record { name: name.clone(), ..Record::default() };
    let mut bench = Bench {
        task,
        judge: &Judge::new(problem).lenient(Leniency::TimeAndMemory(limit)),
        limit,
        time: task.time.unwrap_or(DEFAULT_TIME),
        records: problem.candidates.iter().map(record).collect(),
        report: DynReport::new(problem, task.seed),
    };
    let inputs =
        task.progress.show("inputs", || typical_inputs(problem, task.seed, &task.progress));
    if let Some(error) = problem.inputs.error() {
        bail!(error);
    }
    ensure!(!inputs.is_empty(), "no legal input was found to time");
    task.progress.show("answers", || bench.compare_small())?;
    task.progress
        .show("times by size", || inputs.iter().try_for_each(|input| bench.time_all(input)))?;
    for at in 0..bench.records.len() {
        bench.find_slowest(at);
    }
    Ok(bench.present(problem.inputs.weight(&inputs[0]) <= TRIFLING_WEIGHT))
}

struct Bench<'a> {
    task: &'a Task,
    judge: &'a Judge<'a>,
    /// For one run, and for each program.
    limit: Duration,
    time: Duration,
    records: Vec<Record>,
    report: DynReport,
}

impl Bench<'_> {
    /// One typical input of each size is too few to agree on, and has none of the repeats and extremes that bugs need.
    fn compare_small(&mut self) -> anyhow::Result<()> {
        let (problem, start) = (self.judge.problem, Instant::now());
        let all = Vec::from_iter(0..self.records.len());
        for case in (0..COMPARED_CASES).take_while(|_| all.len() > 1) {
            if start.elapsed() > self.time / SMALL_SHARE
                || !self.report.is_clean()
                || progress::was_interrupted()
            {
                break;
            }
            let random =
                Random::for_case(self.task.seed, case, PROBE_SIZE.min(problem.inputs.largest()));
            let Some(input) =
                problem.inputs.invent(&mut random.into()).and_then(|input| problem.if_legal(input))
            else {
                continue;
            };
            let (laps, leader) = self.race(&input, &all);
            for Lap { usage, stop } in laps {
                match stop {
                    Some(Stop::Broken(error)) => bail!("{error}"),
                    Some(Stop::Failed(failure)) => {
                        self.blame_lap(*failure, leader.filter(|_| usage.is_some()))
                    }
                    Some(Stop::Excused(_)) | None => {}
                }
            }
        }
        Ok(())
    }

    /// Runs these programs and counts what was compared. It also gives the one whose answer was taken as right.
    fn race(&mut self, input: &DynInput, running: &[usize]) -> (Vec<Lap>, Option<usize>) {
        let problem = self.judge.problem;
        let (laps, answer) =
            self.judge.race(input, &Vec::from_iter(running.iter().copied().map(Party::Candidate)));
        let finished = Vec::from_iter(
            running.iter().zip(&laps).filter(|(_, lap)| lap.usage.is_some()).map(|(&at, _)| at),
        );
        for (at, record) in self.records.iter_mut().enumerate() {
            match finished.len() > 1 && finished.contains(&at) {
                true => record.compared.count_checked(
                    problem,
                    input,
                    answer.as_ref().map(DynAnswer::value),
                    Wants::ALL,
                ),
                false => record.compared.count_skipped(problem.inputs.size(input)),
            }
        }
        if !finished.is_empty() {
            self.report.tally.count_checked(problem, input, None, Wants::ALL);
        }
        (laps, finished.first().copied())
    }

    /// With the program that it differs from, if it gave an answer.
    fn blame_lap(&mut self, mut failure: Failure, leader: Option<usize>) {
        if let Some(Record { name, .. }) = leader.map(|at| &self.records[at]) {
            failure.fault.detail.insert_str(
                0,
                &format!("differs from {name}, whose answer is shown as expected\n"),
            );
        }
        self.blame(DynCounterexample::new(self.judge.problem, failure, "typical inputs", 0));
    }

    /// Times each program that is still in, and has its answer held against the first.
    fn time_all(&mut self, input: &DynInput) -> anyhow::Result<()> {
        let problem = self.judge.problem;
        let size = problem.inputs.size(input);
        for at in 0..self.records.len() {
            if !self.records[at].is_out && self.records[at].would_pass(self.limit) {
                self.drop_out(at, size, FailureKind::Timeout);
            }
        }
        let running: Vec<usize> =
            (0..self.records.len()).filter(|&at| !self.records[at].is_out).collect();
        let (laps, leader) = self.race(input, &running);
        for (at, Lap { mut usage, mut stop }) in running.into_iter().zip(laps) {
            if let (Some(first), None) = (usage, &stop) {
                let least = self.least_of_several(at, input, first);
                (usage, stop) = (least.as_ref().ok().copied(), least.err());
            }
            match usage {
                Some(Usage { cpu, peak_bytes, .. }) => {
                    self.records[at].sizes.push(Measurement {
                        size,
                        seconds: cpu.as_secs_f64(),
                        bytes: peak_bytes,
                    });
                }
                None => self.records[at].is_out = true,
            }
            match stop {
                None => {}
                Some(Stop::Broken(error)) => bail!("{error}"),
                Some(Stop::Excused(fault)) => self.drop_out(at, size, fault.kind),
                Some(Stop::Failed(failure)) => {
                    self.blame_lap(*failure, leader.filter(|_| usage.is_some()))
                }
            }
        }
        Ok(())
    }

    /// The least CPU time and the most memory of `first` and of further runs.
    fn least_of_several(&self, at: usize, input: &DynInput, first: Usage) -> Result<Usage, Stop> {
        let mut all = first;
        for _ in 1..MOST_REPEATS {
            if all.elapsed > self.time / REPEATS_SHARE {
                break;
            }
            let Usage { elapsed, cpu, peak_bytes } =
                self.judge.measure_again(Party::Candidate(at), input)?;
            all = Usage {
                elapsed: all.elapsed + elapsed,
                cpu: all.cpu.min(cpu),
                peak_bytes: all.peak_bytes.max(peak_bytes),
            };
        }
        Ok(all)
    }

    fn drop_out(&mut self, at: usize, size: usize, limit: FailureKind) {
        self.records[at].is_out = true;
        let (need, flag) = match limit {
            FailureKind::Timeout => (format!("over {:.1?}", self.limit), "--timeout"),
            _ => ("too much memory".to_owned(), "--memory"),
        };
        let name = &self.records[at].name;
        self.report.warnings.push(format!("{name} needs {need} from size {size} on, so it was not timed or compared there; see {flag}"));
    }

    /// Small inputs come first, so only a program's first failure is kept.
    fn blame(&mut self, mut found: DynCounterexample) {
        if self.report.counterexamples.iter().all(|earlier| earlier.party != found.party) {
            found.fault.detail.insert_str(0, &format!("{}: ", found.solver));
            self.report.counterexamples.push(found);
        }
    }

    fn find_slowest(&mut self, at: usize) {
        let (task, problem, record) = (self.task, self.judge.problem, &mut self.records[at]);
        let Some(last) = record.sizes.last() else { return };
        let size = if record.is_out { last.size } else { Task::largest_legal(problem, last.size) };
        let (mut report, slowest) = task.hunt(
            (self.judge, Party::Candidate(at)),
            Vec::new(),
            size,
            Some(self.time / 2),
            false,
        );
        self.report.error = self.report.error.take().or(report.error);
        if let Some(found) = report.counterexamples.pop() {
            return self.blame(found);
        }
        let Some(mut slowest) = slowest else { return };
        if let Some(fault) =
            slowest.excused.as_ref().filter(|fault| fault.kind == FailureKind::MemoryLimit)
        {
            return self
                .report
                .warnings
                .push(format!("{} {} on some input", record.name, fault.detail));
        }
        slowest.save(task, problem);
        record.slowest = Some(slowest);
    }

    /// The times are worth having in any case. But the programs agree only if each was compared enough.
    fn weigh(&mut self) {
        self.report.is_search = false;
        let mut comparison = DynReport::new(self.judge.problem, self.report.seed);
        (comparison.is_compared, comparison.wanted) = (true, Some(self.report.tally.checked));
        self.report.is_compared = self.records.len() > 1;
        for record in self
            .records
            .iter()
            .filter(|_| self.report.is_compared && self.report.is_clean())
            .collect::<Vec<_>>()
        {
            comparison.tally = record.compared.clone();
            // Where there are few inputs, they are all that could be asked for.
            let gap = match comparison.verdict() {
                Verdict::Thin(Gap::Repeats { .. }) if record.compared.skipped == 0 => None,
                Verdict::Thin(gap) => Some(gap),
                _ => None,
            };
            if let Some(gap) = gap {
                let cause = match gap {
                    Gap::Blank(_) | Gap::BlankAbove(_) => verdict::with_remedy(&gap),
                    _ => format!(
                        "{} was compared on too few inputs: sizes {}",
                        record.name,
                        record.compared.size_range()
                    ),
                };
                self.report.is_compared = false;
                self.report
                    .warnings
                    .push(format!("the programs were not shown to agree, since {cause}"));
                return self.report.warnings.extend(self.task.call_hint());
            }
        }
    }

    fn present(mut self, has_trifling_size: bool) -> Status {
        let curves: Vec<Curve> =
            self.records.iter().map(|it| it.curve(has_trifling_size)).collect();
        self.records.iter_mut().zip(&curves).for_each(|(it, curve)| it.exponent = curve.exponent());
        self.report.interrupted = progress::was_interrupted();
        if self.report.tally.checked == 0 && self.report.is_clean() {
            self.report.error =
                Some("no program finished on any input; raise --timeout or --memory".to_owned());
        }
        self.weigh();
        self.task.add_warnings(&mut self.report);
        self.task.saved.save_failures(&mut self.report);
        self.report.error.iter().for_each(|error| output::error(error));
        if self.task.is_json {
            json::print(&Summary::new(&self.report, json!({ "programs": self.records })));
        } else {
            output::print_styled(&self.text(&curves));
        }
        verdict::warnings(&self.report).iter().for_each(|warning| output::warning(warning));
        Status::of(&self.report)
    }

    fn text(&self, curves: &[Curve]) -> String {
        let (seed, table) = (self.report.seed, table_and_plot(curves, None));
        let mut text =
            format!("CPU time and peak memory on random inputs (seed {seed})\n\n{table}\n");
        let slowest = |record: &Record| {
            Some(format!("{}: {}\n", record.name, record.slowest.as_ref()?.account()))
        };
        let slowest: String = self.records.iter().filter_map(slowest).collect();
        if !slowest.is_empty() {
            text += &format!("The slowest inputs found\n{}", output::escaped(&slowest));
        }
        for found in &self.report.counterexamples {
            text += &format!("\n{BAD}{}{BAD:#}\n\n{}", found.fault.kind, account::sections(found));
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

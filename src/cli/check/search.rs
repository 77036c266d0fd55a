//! Which inputs a user's problem is run on: a file, the samples, drawn ones, and large ones.

use std::time::Duration;

use super::alone::{Alone, Hunted, Slowest, USUAL_LIMIT, ladder, largest_legal};
use super::origin::Form;
use super::parts::Parts;
use crate::engine::search::{REDRAWS, Run};
use crate::engine::solver::{Mode, Solver};
use crate::input_spec::Instance;
use crate::{Generator, Report};

/// Each draw from a validator is a process, so only a small space is listed, and repeats are
/// drawn again only where an input is a few numbers.
const VALIDATOR_LISTING_DRAWS: u64 = 3000;
const VALIDATOR_REDRAWS: u8 = 3;
/// With no reference, inputs up to this size get one part in so many of the time.
const SMALL: usize = 256;
const SMALL_SHARE: u32 = 5;
/// After a comparison, large inputs get one part in this many of the time again.
const LARGE_SHARE: u32 = 2;

pub(super) struct Searched {
    pub(super) report: Report<Instance, String>,
    /// How many inputs the program ran on alone besides, and the slowest.
    pub(super) alone: Option<(u64, Slowest)>,
}

impl From<Report<Instance, String>> for Searched {
    fn from(report: Report<Instance, String>) -> Self {
        Searched { report, alone: None }
    }
}

impl Parts<'_> {
    pub(super) fn search(&self, samples: &[Instance]) -> Searched {
        let (args, time) = (self.check.args, self.check.args.search.time());
        let run_samples = || self.check.try_all(&self.problem(), Run::default(), samples.to_vec());
        if !self.origin.has_source() {
            return run_samples().into();
        }
        if self.files.reference.is_none() {
            return match self.files.has_answers().then(run_samples) {
                Some(compared) if !compared.agreed() => compared.into(),
                Some(compared) => after(compared, self.search_alone()),
                None => self.search_alone(),
            };
        }
        let saved = self.saved_inputs();
        let run = self.run([samples, &saved].concat());
        let compared = self.check.watch(&args.search.search(time), &self.problem(), run);
        let fell_short =
            compared.tally.sizes.is_some_and(|it| it.1 < self.origin.largest_allowed());
        // `--cases` alone asks for just so many runs, unless the reference could not manage them.
        let is_wanted = compared.tally.skipped > 0
            || time.is_some() && (fell_short || args.running.timeout.is_some());
        if !compared.agreed() || compared.is_exhausted || !is_wanted {
            return compared.into();
        }
        let patience = args.running.timeout.is_none().then_some(USUAL_LIMIT);
        after(compared, self.hunt(saved, time.map(|it| it / LARGE_SHARE), patience))
    }

    fn run(&self, given: Vec<Instance>) -> Run<'static, Instance, String> {
        let (redraws, listing_draws) = match self.origin.sole_form() {
            Some(Form::Spec(_)) => (REDRAWS, u64::MAX),
            Some(Form::Validator(validator)) => (
                if validator.largest() > 1 { 0 } else { VALIDATOR_REDRAWS },
                if validator.may_be_listed() { VALIDATOR_LISTING_DRAWS } else { 0 },
            ),
            _ => (0, 0),
        };
        let given = given.into_iter().map(Into::into).collect();
        Run { given, redraws: Some(redraws), listing_draws, ..Run::default() }
    }

    fn saved_inputs(&self) -> Vec<Instance> {
        let (form, max_size) = (&self.origin.form, self.check.args.search.max_size);
        let is_allowed = |input: &Instance| match form {
            Form::Spec(spec) => spec.is_within_max_size(input),
            Form::Validator(_) => max_size.is_none_or(|most| input.load.size <= most),
            Form::Unknown => true,
        };
        self.check.saved_inputs(&self.name, |text| form.read(text, "").ok().filter(is_allowed))
    }

    /// Small inputs come first, since a crash on one of those is quick to find and to shrink.
    fn search_alone(&self) -> Searched {
        let (search, time) = (&self.check.args.search, self.check.args.search.time());
        let (small, large) = self.saved_inputs().into_iter().partition(|it| it.load.size <= SMALL);
        let problem = self.alone(self.origin.up_to(SMALL));
        let budget = search.search(time.map(|it| it / SMALL_SHARE));
        let mut first = self.check.watch(&budget, &problem, self.run(small));
        first.counterexamples.iter_mut().for_each(|found| found.expected = None);
        if !first.agreed() || first.is_exhausted {
            return first.into();
        }
        let mut searched = self.hunt(large, time.map(|it| it - it / SMALL_SHARE), None);
        let report = &mut searched.report;
        report.counterexamples.iter_mut().for_each(|found| found.case += first.cases());
        report.elapsed += first.elapsed;
        report.tally.add(first.tally);
        searched
    }

    fn hunt(
        &self,
        mut given: Vec<Instance>,
        time: Option<Duration>,
        patience: Option<Duration>,
    ) -> Searched {
        let (check, problem) = (self.check, &self.alone(self.origin.clone()));
        let meanings = &|site| self.origin.form.meaning(site);
        let alone = Alone { check, problem, tested: &self.tested, meanings, patience };
        let rungs = ladder(problem, check.args.search.seed.get());
        let top = rungs.last().map_or(0, |it| it.input.load.size);
        let size = if top > SMALL { largest_legal(problem, top) } else { problem.inputs.largest() };
        let middling = rungs.into_iter().map(|it| it.input);
        given.extend(middling.filter(|it| SMALL < it.load.size && it.load.size < top));
        let Hunted { mut report, slowest } = alone.hunt(given, size, time);
        alone.shrink(&mut report);
        for found in &mut report.counterexamples {
            found.expected = self.reference.run(found.input(), Mode::Quick).ok();
        }
        let slowest = slowest.map(|it| match it.0.is_slow() && report.agreed() {
            true => check.save_slowest(problem, it),
            false => it.0,
        });
        Searched { alone: slowest.map(|it| (report.cases(), it)), report }
    }

    /// If the input is too much for the reference, the program can still crash on it.
    pub(super) fn try_file(&self, from: &(Instance, String)) -> Report<Instance, String> {
        let try_on = |problem| {
            let mut report = self.check.try_file(&problem, Run::default, &self.tested, from);
            if report.tally.rejected > 0 {
                report.error = report.error.map(|_| "the validator rejects the input".to_owned());
            }
            report
        };
        let compared = self.reference.can_answer(&from.0).then(|| try_on(self.problem_for_file()));
        let compared = match compared {
            Some(report) if report.tally.skipped == 0 || report.cases() > 0 => return report,
            unfinished => unfinished,
        };
        let mut alone = try_on(self.alone(self.origin.clone()));
        if let Some(compared) = compared.filter(|_| alone.agreed()) {
            let cause = "the reference is too slow for this input, so the answer was not checked. The program ran to its end; to wait longer for the reference, raise --timeout";
            return Report { error: Some(cause.to_owned()), ..compared };
        }
        for found in &mut alone.counterexamples {
            let is_shrunk = *found.input() != from.0;
            found.expected =
                is_shrunk.then(|| self.reference.run(found.input(), Mode::Exact).ok()).flatten();
        }
        alone
    }
}

/// The counts stay those of the comparison, and a failure alone is added to it.
fn after(mut compared: Report<Instance, String>, mut alone: Searched) -> Searched {
    alone.report.counterexamples.iter_mut().for_each(|found| found.case += compared.cases());
    compared.counterexamples = alone.report.counterexamples;
    (compared.error, compared.interrupted) = (alone.report.error, alone.report.interrupted);
    Searched { report: compared, alone: alone.alone }
}

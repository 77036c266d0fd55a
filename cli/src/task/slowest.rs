//! A program on large inputs, with nothing to compare it with: it can still crash, or be slow.

use std::time::Duration;

use serde::Serialize;
use twincheck::__private::judge::Judge;
use twincheck::__private::problem::{DynProblem, Fault, Party};
use twincheck::__private::report::DynReport;
use twincheck::__private::source::DynInput;
use twincheck::__private::speed::{Hunt, SlowestInput, show_seconds};
use twincheck::__private::values::sizes;

use super::settings::Task;
use crate::tuning::limits::USUAL_LIMIT;

/// The input that a program was slowest on, or was stopped on.
#[derive(Clone, Serialize)]
pub(crate) struct Slowest {
    /// The limit, if the run was stopped there.
    seconds: f64,
    size: usize,
    saved: Option<String>,
    /// The limit that the run broke, if that was no failure.
    #[serde(skip)]
    pub(crate) excused: Option<Fault>,
    /// How many large inputs were tried.
    #[serde(skip)]
    pub(crate) runs: u64,
    #[serde(skip)]
    shape: String,
    #[serde(skip)]
    input: DynInput,
}

impl Slowest {
    pub(crate) fn is_slow(&self) -> bool {
        self.excused.is_some() || self.seconds > USUAL_LIMIT.as_secs_f64()
    }

    pub(crate) fn save(&mut self, task: &Task, problem: &DynProblem) {
        self.saved = task.saved.save_slowest(&problem.name, &problem.inputs.print(&self.input));
    }

    /// Such as "0.9s at size 200000 (`n` = 200000, `a` ascending)".
    pub(crate) fn account(&self) -> String {
        let over = if self.excused.is_some() { "over " } else { "" };
        let shape = Some(format!(" ({})", self.shape)).filter(|_| !self.shape.is_empty());
        let saved = self.saved.as_ref().map(|path| format!(", saved as {path}"));
        let [shape, saved] = [shape, saved].map(Option::unwrap_or_default);
        format!("{over}{} at size {}{shape}{saved}", show_seconds(self.seconds), self.size)
    }

    pub(crate) fn hint(&self) -> Option<String> {
        (!self.shape.is_empty()).then(|| format!("In this input: {}.", self.shape))
    }
}

impl Task {
    /// Looks for the input of up to `size` on which `party` is slowest. `given` are tried first.
    pub(crate) fn hunt(
        &self,
        (judge, party): (&Judge<'_>, Party),
        given: Vec<DynInput>,
        size: usize,
        time: Option<Duration>,
        shrinks: bool,
    ) -> (DynReport, Option<Slowest>) {
        let (search, watcher) = (&self.search(time), &self.progress);
        let hunt = Hunt { judge, party, search, watcher, given, size, shrinks };
        let label = format!("{}, large inputs", judge.problem.name_of(party));
        let (report, slowest) = watcher.show(&label, || hunt.run());
        let slowest = slowest.map(|SlowestInput { input, size, cost, shape, excused }| {
            let (seconds, runs) = (cost.as_secs_f64(), report.tally.checked);
            Slowest { seconds, size, saved: None, excused, runs, shape, input }
        });
        (report, slowest)
    }

    /// The size to hunt at, if typical inputs end at `top`. A validator may turn away all that is larger.
    pub(crate) fn largest_legal(problem: &DynProblem, top: usize) -> usize {
        let largest = problem.inputs.largest();
        if sizes::is_well_below(top, largest) { top } else { largest }
    }
}

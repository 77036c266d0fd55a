//! `--from`: one input that the user brings.

use twincheck::__private::problem::DynProblem;
use twincheck::__private::report::DynReport;
use twincheck::__private::source::DynInput;

use crate::task::{Task, Tested};

pub(super) struct InputFile {
    pub(super) input: DynInput,
    /// What the program is to be sent for it, which may be less tidy than its print.
    pub(super) text: String,
}

impl InputFile {
    /// Runs it in its tidy form, which can be shrunk, and then as the file has it.
    pub(super) fn run(&self, task: &Task, problem: &DynProblem, tested: &Tested) -> DynReport {
        let report = task.run_only(problem, vec![self.input.clone()]);
        if !report.is_clean() || !tested.sends_verbatim(self.input.value(), &self.text) {
            return report;
        }
        let mut report = task.run_only(problem, vec![self.input.clone()]);
        for found in &mut report.counterexamples {
            found.text = tested.text(found.input.value());
        }
        report
    }
}

//! The samples vouch for the spec, the validator and the reference, and must agree with each other.

use std::collections::HashMap;

use anyhow::{bail, ensure};
use twincheck::__private::judge::{Failure, Judge, Outcome};
use twincheck::__private::problem::DynProblem;
use twincheck::__private::source::DynInput;

use crate::program::value::tidy_value;
use crate::spec::Instance;
use crate::task::{Parts, Sample};
use crate::terminal::account::as_printed;

impl Parts<'_> {
    /// Gives the samples to run.
    pub(super) fn check_samples(&mut self) -> anyhow::Result<Vec<DynInput>> {
        let (problem, files, has_brute) =
            (self.problem(), self.files, self.files.reference.is_some());
        // A reference that is among the programs under test gets its own verdict on them.
        let mut is_asked =
            has_brute && !(self.task.is_whole_folder && files.reference_solution().is_some());
        let (mut inputs, mut answered) = (Vec::new(), HashMap::new());
        for sample in files.samples.iter().filter(|sample| sample.answer.is_some() || has_brute) {
            let input = match self.read(&sample.input, &sample.path) {
                Err(_)
                    if sample.answer.is_none()
                        && sample.path.extension().is_none_or(|end| end != "in") =>
                {
                    self.warnings.push(format!(
                        "{} is no legal input, and did not run",
                        sample.path.display()
                    ));
                    continue;
                }
                input => DynInput::new(input?),
            };
            if let Some(answer) = &sample.answer {
                let answer = if self.call.is_some() { tidy_value(answer) } else { answer.clone() };
                let text = input.get::<Instance>().text.trim_end().to_owned();
                if let Some(first) = answered.get(&text) {
                    self.check_repeat(&input, first, (sample, &answer))?;
                    continue;
                }
                is_asked = is_asked && self.check_reference(&problem, sample, &input, &answer)?;
                self.reference.learn(input.get(), answer.clone());
                answered.insert(text, (sample, answer));
            }
            inputs.push(input);
        }
        // How the reference lays out its answers is nothing against the program.
        self.task.outputs.take_layout_difference();
        Ok(inputs)
    }

    /// For a sample that has the input of an earlier one.
    fn check_repeat(
        &mut self,
        input: &DynInput,
        (first, known): &(&Sample, String),
        (sample, answer): (&Sample, &String),
    ) -> anyhow::Result<()> {
        let [first, second] =
            [first, sample].map(|sample| sample.answer_path.display().to_string());
        if self.comparison.checker.is_none() {
            let are_alike = self.comparison.compare(input.value(), known, answer).is_ok();
            ensure!(
                are_alike,
                "the samples contradict each other: {first} and {second} are different answers to one input. If both are right, add --checker"
            );
        } else if !known.split_whitespace().eq(answer.split_whitespace()) {
            self.warnings.push(format!(
                "{first} and {second} answer the same input, and the checker gets only the first"
            ));
        }
        Ok(())
    }

    /// Says whether it is worth asking again. The samples are in order of length, so after one that
    /// is too slow, the rest would be too.
    fn check_reference(
        &mut self,
        problem: &DynProblem,
        sample: &Sample,
        input: &DynInput,
        answer: &String,
    ) -> anyhow::Result<bool> {
        let name = sample.path.display();
        match Judge::new(problem).check_reference(input, answer) {
            Outcome::Failed(failure) => {
                let cause = self.wrong_on_sample(sample, answer, &failure);
                bail!(
                    "the reference is wrong on the sample {name} ({}): fix it first\n{cause}",
                    failure.fault.kind
                )
            }
            Outcome::Skipped => {
                self.warnings.push(format!("the reference is too slow for the sample {name}, so that and longer ones do not vouch for it"));
                Ok(false)
            }
            Outcome::Broken(error) => bail!("{error}"),
            Outcome::Agreed(_) | Outcome::Rejected => Ok(true),
        }
    }

    fn wrong_on_sample(
        &self,
        sample: &Sample,
        answer: &str,
        Failure { actual, fault, .. }: &Failure,
    ) -> String {
        let Some(given) = actual.as_ref().map(as_printed) else { return fault.detail.clone() };
        let may_have_several = self.files.checker.is_none() && !fault.is_cosmetic;
        let lines = [
            Some(format!(
                "expected:\n{:.500}\nbut it gives:\n{:.500}",
                answer.trim_end(),
                given.trim_end()
            )),
            Some(fault.detail.clone()).filter(|detail| !detail.is_empty()),
            may_have_several.then(|| "If several answers are right, add --checker.".to_owned()),
            sample.may_be_own_output().then(|| {
                format!(
                    "If {} is only what your program printed, remove it.",
                    sample.answer_path.display()
                )
            }),
        ];
        Vec::from_iter(lines.into_iter().flatten()).join("\n")
    }
}

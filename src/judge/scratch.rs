//! Checks a solver with a scratch value that is not new.
//!
//! The longer inputs that dirty it are a fixed few for each problem. So a failure still needs only its own
//! input to be repeated, shrunk and saved.

use std::ptr;

use super::Judge;
use crate::choice::Draw;
use crate::problem::{DynAnswer, DynProblem, Party, RunError, Solver, Terms};
use crate::source::DynInput;
use crate::support::excerpt::cut_text;
use crate::tuning::judge::DIRTYING_TRIES;
use crate::tuning::search::FIRST_RANDOM_SIZE;
use crate::values::{Purpose, Random, Scale, sizes};

/// An input for each rung of the ladder, shortest first; none if no solver has a scratch value. A search
/// must check these before all others, so that a fault on one of them is not put down to another input.
pub fn dirtying_inputs(problem: &DynProblem) -> Vec<DynInput> {
    if !problem.candidates.iter().any(|(_, solver)| solver.has_scratch()) {
        return Vec::new();
    }
    let (inputs, largest) = (&problem.inputs, problem.inputs.largest());
    let at_rung = |size: usize| {
        let draw = |seed| {
            let purpose = if seed < DIRTYING_TRIES / 2 {
                Purpose::Extreme(Some(Scale::Uniform))
            } else {
                Purpose::Check
            };
            problem.if_legal(
                inputs.invent(&mut Draw::from(Random::seeded(seed, size).for_purpose(purpose)))?,
            )
        };
        (0..DIRTYING_TRIES).filter_map(draw).find(|input| {
            2 * inputs.size(input) >= size && !problem.is_meant_to_panic(input.value())
        })
    };
    let mut all = Vec::from_iter(
        sizes::ladder(largest)
            .filter(|&size| size >= FIRST_RANDOM_SIZE.min(largest))
            .filter_map(at_rung),
    );
    all.sort_by_key(|input| inputs.size(input));
    all
}

impl Judge<'_> {
    pub(super) fn is_dirtying(&self, input: &DynInput) -> bool {
        self.dirtying.iter().any(|own| ptr::addr_eq(own.value(), input.value()))
    }

    /// It is mostly just a little longer, which is cheap, and for some sizes far longer.
    fn dirtying_for(&self, input: &DynInput) -> Option<&DynInput> {
        let size = self.problem.inputs.size(input);
        let longer = self.dirtying.partition_point(|own| self.problem.inputs.size(own) <= size);
        let at = (longer + size.trailing_ones() as usize).min(self.dirtying.len().checked_sub(1)?);
        Some(&self.dirtying[at]).filter(|_| !self.is_dirtying(input))
    }

    pub(super) fn run_on_used_scratch(
        &self,
        terms: &Terms,
        party: Party,
        input: &DynInput,
        expected: Option<&DynAnswer>,
    ) -> Result<(), (RunError, Option<DynAnswer>)> {
        // There are two calls in each run.
        let terms = &Terms { limit: terms.limit.saturating_mul(2), ..*terms };
        for other in [None].into_iter().chain(self.dirtying_for(input).map(Some)) {
            let run = |solver: &dyn Solver| {
                solver.run_after(other.unwrap_or(input).value(), input.value())
            };
            let mut verdict = self.run_candidate(terms, party, input.value(), expected, run);
            if let Err((RunError::Fault(fault), _)) = &mut verdict {
                let how = other.map_or("that is used again.".to_owned(), |other| {
                    format!(
                        "that was used before on:\n{}",
                        cut_text(&self.problem.inputs.print(other))
                    )
                });
                fault.detail.insert_str(
                    0,
                    &format!("It is right with a new scratch value, and fails when {how}\n"),
                );
            }
            verdict?;
        }
        Ok(())
    }
}

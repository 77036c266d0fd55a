//! Tries a new spec out, to find what parsing cannot: bounds that overflow, and rules that are
//! almost never met.

use twincheck::__private::source::Source;
use twincheck::__private::values::{Random, Scale};

use super::error::{Cause, WalkError};
use super::inputs::{Inputs, SEARCH_BUDGET};
use super::random::Preset;
use super::{MOST_VALUES, SpecError};
use crate::tuning::spec::{ENOUGH_INPUTS, LEAST_TRIALS, ROOM_OVER_SMALLEST, TRIALS};

const SIZES: [usize; 4] = [1, 4, 16, 64];
/// The trials that put all values at one end of their ranges.
const EXTREME_TRIALS: [(usize, Scale); 3] = [(0, Scale::Low), (1, Scale::High), (5, Scale::High)];

impl Inputs {
    pub(super) fn try_out(&mut self) -> Result<(), SpecError> {
        let (mut made, mut spent, mut last) = (0, 0, None);
        for trial in 0..TRIALS {
            let size = SIZES[trial % SIZES.len()].min(self.largest());
            let scale =
                EXTREME_TRIALS.into_iter().find(|&(own, _)| own == trial).map(|(_, scale)| scale);
            let allowed = if trial == 0 { MOST_VALUES } else { self.budget(size) };
            let (mut random, mut left) = (Random::seeded(trial as u64, size), allowed);
            match self.generate(&mut random, Preset { scale, ..Preset::default() }, &mut left) {
                Ok(smallest) if made == 0 => {
                    self.least_budget = self.least_budget.max(ROOM_OVER_SMALLEST * smallest.weight);
                    made = 1;
                }
                Ok(_) => made += 1,
                Err(failed) if failed.cause == Cause::Fatal => return Err(failed.error),
                Err(failed) if failed.cause == Cause::TooLarge && last.is_some() => {}
                Err(failed) => last = Some(failed),
            }
            spent += allowed - left;
            if made >= ENOUGH_INPUTS && trial + 1 >= LEAST_TRIALS
                || made > 0 && spent > SEARCH_BUDGET
            {
                return Ok(());
            }
            if spent > SEARCH_BUDGET {
                break;
            }
        }
        last.map_or(Ok(()), |failed| Err(self.explain(*failed)))
    }

    fn explain(&self, WalkError { cause, error, .. }: WalkError) -> SpecError {
        let capped = if self.largest() < self.spec.largest { ", or raise --max-size" } else { "" };
        match cause {
            Cause::Condition => SpecError::new(error.span, "this condition is almost never met")
                .help(format!(
                    "build it into the bounds, as in `l:1..n r:l..n`, or use --generator{capped}"
                )),
            Cause::Values => {
                SpecError::new(error.span, format!("almost no input fits: {}", error.message))
                    .help(format!("widen this, or narrow the earlier bounds{capped}"))
            }
            Cause::TooLarge | Cause::Fatal => error,
        }
    }
}

//! Tries a new spec out, to find what parsing cannot: bounds that overflow, and rules that are
//! almost never met.

use super::inputs::{Inputs, SEARCH_BUDGET};
use super::random::Style;
use super::walk::{Cause, Violation};
use super::{MOST_VALUES, SpecError};
use crate::Generator;
use crate::engine::draw::{Random, Scale};

const TRIALS: usize = 100;
/// A spec passes once this many trials have given an input, and the extreme ones are behind it.
const ENOUGH_INPUTS: usize = TRIALS / 20;
const LEAST_TRIALS: usize = 10;
const SIZES: [usize; 4] = [1, 4, 16, 64];
/// The trials that put all values at one end of their ranges.
const EXTREME_TRIALS: [(usize, Scale); 3] = [(0, Scale::Low), (1, Scale::High), (5, Scale::High)];
/// A draw may always spend this many times what the first input took.
const ROOM_OVER_SMALLEST: usize = 4;

impl Inputs {
    pub(super) fn try_out(&mut self) -> Result<(), SpecError> {
        let (mut made, mut spent, mut last) = (0, 0, None);
        for trial in 0..TRIALS {
            let size = SIZES[trial % SIZES.len()].min(self.largest());
            let scale = EXTREME_TRIALS.into_iter().find(|it| it.0 == trial).map(|it| it.1);
            let allowed = if trial == 0 { MOST_VALUES } else { self.budget(size) };
            let (mut random, mut left) = (Random::seeded(trial as u64, size), allowed);
            match self.generate(&mut random, Style { scale, ..Style::default() }, &mut left) {
                Ok(smallest) if made == 0 => {
                    self.least_budget = self.least_budget.max(ROOM_OVER_SMALLEST * smallest.weight);
                    made = 1;
                }
                Ok(_) => made += 1,
                Err(violation) if violation.cause == Cause::Fatal => return Err(violation.error),
                Err(violation) if violation.cause == Cause::TooLarge && last.is_some() => {}
                Err(violation) => last = Some(violation),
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
        last.map_or(Ok(()), |violation| Err(self.explain(*violation)))
    }

    fn explain(&self, Violation { cause, error, .. }: Violation) -> SpecError {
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

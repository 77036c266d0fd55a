//! Draws operations one by one, running the model to know which are legal next.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::machine::Machine;
use super::steps::{Step, Steps};
use crate::choice::{Choice, Draw, Site};
use crate::source::{Generator, Value};
use crate::support::catch_quietly;
use crate::tuning::values::OPERATION_TRIES;
use crate::values::operations::Mix;
use crate::values::sizes::LONGEST;

type DrawStart = dyn Fn(&mut Draw<'_>, Site) -> Option<Arc<dyn Value>> + Send + Sync;
/// Draws an operation's arguments for the model as it stands.
pub(super) type DrawArgument =
    dyn Fn(&dyn Any, &mut Draw<'_>, Site) -> Option<Arc<dyn Value>> + Send + Sync;

pub(super) struct Sequences {
    pub(super) start: Box<DrawStart>,
    pub(super) largest_start: usize,
    pub(super) lengths: RangeInclusive<usize>,
    pub(super) operations: Vec<(Arc<str>, Box<DrawArgument>)>,
    pub(super) model: Machine,
}

impl Sequences {
    fn step(
        &self,
        model: &dyn Any,
        draw: &mut Draw<'_>,
        mix: &mut Mix,
        length: usize,
    ) -> Option<Step> {
        let (site, count) = (Site::caller(), self.operations.len());
        let request = Choice::pick(site, count);
        let operation = draw
            .choose(request, |sampler| mix.next(&mut sampler.random, count, length) as i128)
            as usize;
        let (name, arguments) = &self.operations[operation];
        let Some(argument) = arguments(model, draw, site.part(operation as u32)) else {
            // This mix may hold nothing that the model allows.
            *mix = Mix::default();
            return None;
        };
        Some(Step { operation, name: Arc::clone(name), argument })
    }
}

impl Generator for Sequences {
    type Input = Steps;

    /// If the model panics, the steps end there. It will do so again as the reference, and be reported.
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Steps> {
        let start = (self.start)(draw, Site::caller())?;
        let mut model = catch_quietly(|| (self.model.make)(&*start)).ok();
        let (length, mut mix) = (draw.length(self.lengths.clone()), Mix::default());
        let mut steps = Vec::with_capacity(length);
        draw.items(length, &mut |draw| {
            // A step that is ruled out is left out, so that any earlier one can be deleted.
            if let Some(state) = model.as_deref_mut()
                && let Some(step) =
                    draw.retry(OPERATION_TRIES, |draw| self.step(state, draw, &mut mix, length))
            {
                let apply = &self.model.operations[step.operation];
                if catch_quietly(|| apply(state, &*step.argument, false)).is_err() {
                    model = None;
                }
                steps.push(step);
            }
            Some(())
        })?;
        Some(Steps { start, steps })
    }

    fn largest(&self) -> usize {
        self.largest_start.max(LONGEST.min(*self.lengths.end()))
    }

    fn weight(&self, input: &Steps) -> usize {
        1 + input.steps.len()
    }

    fn size(&self, input: &Steps) -> usize {
        input.steps.len()
    }
}

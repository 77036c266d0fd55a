//! Draws operations one by one, running the model to know which are legal next.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Machine;
use super::steps::{Argument, Step, Steps};
use crate::engine::draw::{Choice, Kind, LONGEST, Random, Site};
use crate::engine::solver::catch_quietly;
use crate::{Draw, Generator};

/// How often an operation is drawn again if the model's state rules it out.
const TRIES: usize = 8;
/// How much an input uses an operation. A structure fills up only if some are rare or absent.
const WEIGHTS: [usize; 6] = [0, 1, 4, 4, 4, 16];

type DrawStart = dyn Fn(&mut Draw<'_>) -> Option<Arc<dyn Argument>> + Send + Sync;
type DrawArgument<M> = dyn Fn(&M, &mut Draw<'_>) -> Option<Arc<dyn Argument>> + Send + Sync;

/// An operation's name, and its arguments.
pub(super) struct Source<M> {
    pub(super) name: Arc<str>,
    pub(super) draw: Box<DrawArgument<M>>,
}

pub(super) struct Sequences<M> {
    pub(super) start: Box<DrawStart>,
    pub(super) largest_start: usize,
    pub(super) lengths: RangeInclusive<usize>,
    pub(super) sources: Vec<Source<M>>,
    pub(super) model: Machine<M>,
}

impl<M> Sequences<M> {
    /// The mix of operations changes now and then, so that what was filled is also drained.
    fn next_operation(
        &self,
        random: &mut Random<'_>,
        mix: &mut Vec<(usize, usize)>,
        length: usize,
    ) -> usize {
        if random.is_full() {
            return random.below(self.sources.len());
        }
        while mix.iter().all(|it| it.0 == 0) || random.one_in(length + 1) {
            *mix = (0..self.sources.len())
                .map(|operation| (random.pick(&WEIGHTS), operation))
                .collect();
        }
        random.weighted(mix)
    }

    fn step(
        &self,
        model: &M,
        draw: &mut Draw<'_>,
        mix: &mut Vec<(usize, usize)>,
        length: usize,
    ) -> Option<Step> {
        let request =
            Choice::request(Site::caller(), Kind::Number, 0, self.sources.len() as i128 - 1);
        let operation = draw
            .choose(request, |random| self.next_operation(random, mix, length) as i128)
            as usize;
        let Source { name, draw: argument } = &self.sources[operation];
        let argument = argument(model, draw);
        if argument.is_none() {
            mix.clear();
        }
        Some(Step { operation, name: Arc::clone(name), argument: argument? })
    }
}

impl<M: 'static> Generator for Sequences<M> {
    type Input = Steps;

    /// If the model panics, the steps end there. It will do so again as the reference, and be reported.
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Steps> {
        let start = (self.start)(draw)?;
        let mut model = catch_quietly(|| (self.model.make)(&*start)).ok();
        let (length, mut mix) = (draw.length(self.lengths.clone()), Vec::new());
        let steps = draw.items(length, |draw| {
            // A step that is ruled out is left out, so that any earlier one can be deleted.
            let step = model.as_ref().and_then(|model| {
                draw.retry(TRIES, |draw| self.step(model, draw, &mut mix, length))
            });
            if let Some((step, state)) = step.as_ref().zip(model.as_mut())
                && catch_quietly(|| {
                    self.model.operations[step.operation](state, &*step.argument, false)
                })
                .is_err()
            {
                model = None;
            }
            Some(step)
        })?;
        Some(Steps { start, steps: steps.into_iter().flatten().collect() })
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

//! Shrinking: edit the choices that a failure was drawn from, draw again, and keep what still fails.
//!
//! This file ties the [`passes`] to a generator. [`minimize`] is the whole procedure for a failure.

mod cutting;
mod descent;
pub(crate) mod minimize;
mod passes;
mod second_search;
mod shrinker;
pub(crate) mod stretches;
mod structure;

use std::collections::HashSet;

use self::shrinker::{Shrinker, Step, Subject};
use super::draw::{Choice, Draw, Trace};
use super::sample::Traced;
use super::solver::catch_quietly;
use super::{Fails, Generator, OutOfTime};

/// Draws with a recording. Edited choices may be ones that the generator's author never expected,
/// so a panic counts as a rejection.
pub(crate) fn record<G: Generator + ?Sized>(
    generator: &G,
    draw: &mut Draw<'_>,
) -> (Option<G::Input>, Trace) {
    draw.start_recording();
    let input = catch_quietly(|| generator.draw(draw)).ok().flatten();
    (input, draw.take_trace(generator.largest()))
}

/// What `generator` draws from the bare values of a trace.
pub(super) fn replay<G: Generator + ?Sized>(
    generator: &G,
    values: &[i128],
    size: usize,
) -> Option<Traced<G::Input>> {
    let (input, trace) = record(generator, &mut Draw::from_values(values, size));
    Some(Traced { input: input?, trace: Some(trace) })
}

pub(super) fn redraw<G: Generator + ?Sized>(
    generator: &G,
    trace: &[Choice],
) -> Option<Traced<G::Input>> {
    let values: Vec<i128> = trace[1..].iter().map(|choice| choice.value).collect();
    replay(generator, &values, trace[0].value as usize)
}

/// A trace for an input that came with none, if its generator can work one out.
pub(super) fn trace_of<G: Generator + ?Sized>(generator: &G, input: &G::Input) -> Option<Trace> {
    let mut values = Vec::new();
    let is_known = generator.write_choices(input, &mut values);
    is_known.then(|| replay(generator, &values, generator.largest()))??.trace
}

/// Runs the passes on a bare input. False if its generator cannot work out its choices.
pub(crate) fn by_choices<G: Generator + ?Sized>(
    generator: &G,
    input: &mut G::Input,
    fails: &mut Fails<'_, G::Input>,
) -> Result<bool, OutOfTime> {
    let Some(trace) = trace_of(generator, input) else { return Ok(false) };
    let mut best = Traced { input: input.clone(), trace: Some(trace) };
    let finished =
        run_passes(passes::run_all, generator, &mut best, fails, &mut HashSet::new(), &|| Ok(()));
    *input = best.input;
    finished.map(|()| true)
}

/// Moves `best` to each simpler input that `fails` accepts. `check_time` is asked before each draw.
fn run_passes<G: Generator + ?Sized>(
    passes: fn(&mut Shrinker<'_>) -> Step,
    generator: &G,
    best: &mut Traced<G::Input>,
    fails: &mut Fails<'_, G::Input>,
    tried: &mut HashSet<u64>,
    check_time: &dyn Fn() -> Step,
) -> Step {
    let Some(trace) = best.trace.take() else { return Ok(()) };
    let mut subject =
        Typed { generator, best: &mut best.input, candidate: None, fails, check_time };
    let mut shrinker = Shrinker::new(&mut subject, trace, tried);
    let finished = passes(&mut shrinker);
    best.trace = Some(shrinker.into_trace());
    finished
}

struct Typed<'a, 'f, G: Generator + ?Sized> {
    generator: &'a G,
    best: &'a mut G::Input,
    candidate: Option<G::Input>,
    fails: &'a mut Fails<'f, G::Input>,
    check_time: &'a dyn Fn() -> Step,
}

impl<G: Generator + ?Sized> Subject for Typed<'_, '_, G> {
    fn draw(&mut self, draw: &mut Draw<'_>) -> Result<(Trace, bool), OutOfTime> {
        (self.check_time)()?;
        let (candidate, trace) = record(self.generator, draw);
        self.candidate = candidate;
        Ok((trace, self.candidate.is_some()))
    }

    fn is_slow_to_draw(&self) -> bool {
        self.generator.is_slow_to_draw()
    }

    fn fails(&mut self) -> Result<bool, OutOfTime> {
        self.candidate.take().map_or(Ok(false), |it| stretches::adopt(self.best, it, self.fails))
    }
}

//! Goes between a source's inputs and their traces.

use std::collections::HashSet;

use super::erased::Source;
use super::input::{DynInput, Traced};
use crate::choice::{Choice, Draw, Trace};
use crate::shrink::{self, OutOfTime, Subject};
use crate::support::catch_quietly;
use crate::support::printed::unordered_digest;
use crate::values::Random;

/// Runs `generate` with a recording. Edited choices may be ones that the generator's author never
/// expected, so a panic counts as a rejection.
pub fn record(
    source: &dyn Source,
    draw: Draw<'_>,
    generate: &dyn Fn(&mut Draw<'_>) -> Option<DynInput>,
) -> Option<Traced> {
    let mut input = None;
    let trace = draw.record(source.largest(), &mut |draw| {
        input = catch_quietly(|| generate(draw)).ok().flatten();
    });
    Some(Traced { input: input?, trace: Some(trace) })
}

/// A random input, with the choices that were made on the way.
pub fn invent(source: &dyn Source, random: Random) -> Option<Traced> {
    record(source, random.into(), &|draw| source.invent(draw))
}

/// The input that the choices of `draw` stand for.
pub fn decode(source: &dyn Source, draw: Draw<'_>) -> Option<Traced> {
    record(source, draw, &|draw| source.draw(draw))
}

/// The input of `trace`, with its trace in as much detail as shrinking can use.
pub fn redraw(source: &dyn Source, trace: &[Choice]) -> Option<Traced> {
    let values: Vec<i128> = trace[1..].iter().map(|choice| choice.value).collect();
    let mut draw = Draw::from_values(&values, trace[0].value as usize);
    draw.is_for_shrinking = true;
    decode(source, draw)
}

/// A trace for an input that came with none, if its source can work one out.
pub fn trace_of(source: &dyn Source, input: &DynInput) -> Option<Trace> {
    let mut values = Vec::new();
    if !source.write_choices(input, &mut values) {
        return None;
    }
    decode(source, Draw::from_values(&values, source.largest()))?.trace
}

/// A trace is of use only if it draws its input again. A family's does not, nor does that of a
/// generator with randomness of its own.
pub fn checked(source: &dyn Source, trace: Option<Trace>, input: &DynInput) -> Option<Trace> {
    let again = redraw(source, &trace?)?;
    let digest = |input| unordered_digest(&source.print(input));
    again.trace.filter(|_| digest(&again.input) == digest(input))
}

/// What the passes ask of a smaller input.
pub trait Trial {
    /// Whether it is legal and still fails in the same way.
    fn fails(&mut self, input: &DynInput, trace: &[Choice]) -> Result<bool, OutOfTime>;

    fn is_legal(&self, _: &DynInput) -> bool {
        true
    }

    /// This is asked before each draw.
    fn check_time(&self) -> Result<(), OutOfTime> {
        Ok(())
    }
}

impl<F: FnMut(&DynInput) -> Result<bool, OutOfTime>> Trial for F {
    fn fails(&mut self, input: &DynInput, _: &[Choice]) -> Result<bool, OutOfTime> {
        self(input)
    }
}

/// Moves `best` to each simpler input that fails the `trial`, by editing its trace. `tried` holds the
/// traces that have run.
pub fn run_passes(
    source: &dyn Source,
    best: &mut Traced,
    trial: &mut dyn Trial,
    tried: &mut HashSet<u64>,
) -> Result<(), OutOfTime> {
    let Traced { input: best, trace: Some(trace) } = best else { return Ok(()) };
    shrink::run_passes(&mut Erased { source, best, candidate: None, trial }, trace, tried)
}

struct Erased<'a> {
    source: &'a dyn Source,
    best: &'a mut DynInput,
    candidate: Option<DynInput>,
    trial: &'a mut dyn Trial,
}

impl Subject for Erased<'_> {
    fn draw(&mut self, draw: &mut Draw<'_>) -> bool {
        self.candidate = self.source.draw(draw);
        self.candidate.is_some()
    }

    fn fails(&mut self, trace: &[Choice]) -> Result<bool, OutOfTime> {
        let Some(candidate) = self.candidate.take() else { return Ok(false) };
        shrink::adopt(self.best, candidate, &mut |input| self.trial.fails(input, trace))
    }

    fn is_legal(&self) -> bool {
        self.candidate.as_ref().is_some_and(|input| self.trial.is_legal(input))
    }

    fn largest(&self) -> usize {
        self.source.largest()
    }

    fn is_slow_to_draw(&self) -> bool {
        self.source.cost().is_slow
    }

    fn check_time(&self) -> Result<(), OutOfTime> {
        self.trial.check_time()
    }
}

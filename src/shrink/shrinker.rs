//! What every pass works with: the simplest failing trace so far, and a way to offer another.
//!
//! A pass edits choices with no regard for the generator's rules. The generator then draws from the
//! edit, so whatever comes out is legal. It is run only if its trace is new, and simpler.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::axis::Axis;
use crate::choice::{Choice, Draw, OnMismatch, Replay, Trace, trace};
use crate::support::catch_quietly;
use crate::tuning::shrink::LARGE;
use crate::values::Random;

/// Shrinking has used up its budget. Pass it on with `?`; the best input so far is kept.
///
/// ```
/// use twincheck::{Fails, OutOfTime};
///
/// fn halve(input: &mut u32, fails: &mut Fails<'_, u32>) -> Result<(), OutOfTime> {
///     while *input > 0 && fails(&(*input / 2))? {
///         *input /= 2;
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct OutOfTime(#[doc(hidden)] pub ());

pub type Step = Result<(), OutOfTime>;

/// The generator and the failure, with the type of their inputs hidden.
pub trait Subject {
    /// Draws a candidate, and says whether that gave an input.
    fn draw(&mut self, draw: &mut Draw<'_>) -> bool;

    /// Runs the last candidate, which has this `trace`, and keeps it if it fails.
    fn fails(&mut self, trace: &[Choice]) -> Result<bool, OutOfTime>;

    /// Whether the last candidate keeps the problem's rules. This runs no solver.
    fn is_legal(&self) -> bool {
        true
    }

    fn largest(&self) -> usize;

    fn is_slow_to_draw(&self) -> bool {
        false
    }

    /// This is asked before each draw.
    fn check_time(&self) -> Step {
        Ok(())
    }
}

/// Moves `input` to `candidate` if that still fails.
pub fn adopt<I>(
    input: &mut I,
    candidate: I,
    fails: &mut dyn FnMut(&I) -> Result<bool, OutOfTime>,
) -> Result<bool, OutOfTime> {
    let still_fails = fails(&candidate)?;
    if still_fails {
        *input = candidate;
    }
    Ok(still_fails)
}

/// Gives a candidate's trace, as far as that got, and whether it is an input. Edited choices may be
/// ones that the generator's author never expected, so a panic counts as a rejection.
pub(super) fn draw_quietly(subject: &mut dyn Subject, draw: Draw<'_>) -> (Trace, bool) {
    let mut is_input = false;
    let trace = draw.record(subject.largest(), &mut |draw| {
        is_input = catch_quietly(|| subject.draw(draw)).unwrap_or(false);
    });
    (trace, is_input)
}

/// How an edit must come out for it to be worth a run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    /// Simpler, however many choices went unused or had to be made up.
    Any,
    /// Shorter, with no choice skipped before the end.
    Shorter,
    /// With just the values that it was given.
    Exact,
}

pub(super) struct Shrinker<'a> {
    subject: &'a mut dyn Subject,
    trace: Rc<Trace>,
    /// The traces that have run.
    tried: &'a mut HashSet<u64>,
    /// What probes have shown of this trace, by the place probed. Every pass asks again.
    pub(super) known_axes: HashMap<usize, Vec<Axis>>,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(
        subject: &'a mut dyn Subject,
        trace: Trace,
        tried: &'a mut HashSet<u64>,
    ) -> Self {
        tried.insert(digest(&trace));
        Shrinker { subject, trace: Rc::new(trace), tried, known_axes: HashMap::new() }
    }

    /// The simplest so far. Places in it may mean something else once an offer has been taken.
    pub(super) fn trace(&self) -> Rc<Trace> {
        Rc::clone(&self.trace)
    }

    pub(super) fn into_trace(self) -> Trace {
        Rc::unwrap_or_clone(self.trace)
    }

    pub(super) fn is_large(&self) -> bool {
        self.trace.len() > LARGE
    }

    pub(super) fn is_slow_to_draw(&self) -> bool {
        self.subject.is_slow_to_draw()
    }

    /// Moves to what the generator draws from `edited`, if that is simpler and fails.
    pub(super) fn offer(&mut self, edited: &[Choice], fit: Fit) -> Result<bool, OutOfTime> {
        let Some(first_edit) = self.first_edit(edited) else { return Ok(false) };
        let on_mismatch = match fit {
            Fit::Any => OnMismatch::SkipUpTo(self.trace[first_edit].site),
            Fit::Shorter | Fit::Exact => OnMismatch::Insert,
        };
        let (drawn, is_input) = self.replay(&mut Replay::new(edited, on_mismatch))?;
        let fits = match fit {
            Fit::Any => true,
            Fit::Shorter => drawn.len() < self.trace.len(),
            Fit::Exact => values(&drawn).eq(values(edited)),
        };
        Ok(is_input && fits && self.take_if_failing(drawn)?)
    }

    /// Likewise, or `None` if the trace that is drawn is not one that `fits`.
    pub(super) fn offer_if(
        &mut self,
        edited: &[Choice],
        fits: impl Fn(&[Choice]) -> bool,
    ) -> Result<Option<bool>, OutOfTime> {
        let (drawn, is_input) = self.replay(&mut Replay::new(edited, OnMismatch::Insert))?;
        fits(&drawn).then(|| Ok(is_input && self.take_if_failing(drawn)?)).transpose()
    }

    /// Whether `edited` gives an input that keeps the rules.
    pub(super) fn is_legal(&mut self, edited: &[Choice]) -> Result<bool, OutOfTime> {
        Ok(self.replay(&mut Replay::new(edited, OnMismatch::Insert))?.1 && self.subject.is_legal())
    }

    fn take_if_failing(&mut self, drawn: Trace) -> Result<bool, OutOfTime> {
        let is_taken = trace::compare(&drawn, &self.trace).is_lt()
            && self.tried.insert(digest(&drawn))
            && self.subject.fails(&drawn)?;
        if is_taken {
            self.trace = Rc::new(drawn);
            self.known_axes.clear();
        }
        Ok(is_taken)
    }

    /// Offers `base` with new values at some places.
    pub(super) fn offer_values(
        &mut self,
        base: &[Choice],
        changes: impl IntoIterator<Item = (usize, i128)>,
    ) -> Result<bool, OutOfTime> {
        let mut edited = base.to_vec();
        changes.into_iter().for_each(|(at, value)| edited[at].value = value);
        self.offer(&edited, Fit::Any)
    }

    /// Draws with the choice at `at` one lower, and runs nothing. Gives, for each choice of the
    /// trace, what it became (`None` if the generator did without it), and whether an input came.
    pub(super) fn probe(&mut self, at: usize) -> Result<(Vec<Option<Choice>>, bool), OutOfTime> {
        let mut edited = self.trace.to_vec();
        edited[at].value -= 1;
        let mut replay = Replay::new(&edited, OnMismatch::SkipUpTo(edited[at].site));
        let (drawn, is_input) = self.replay(&mut replay)?;
        let mut became = vec![None; edited.len()];
        for (place, choice) in replay.taken.into_iter().zip(drawn) {
            if let Some(place) = place {
                became[place as usize] = Some(choice);
            }
        }
        Ok((became, is_input))
    }

    fn replay(&mut self, replay: &mut Replay<'_>) -> Result<(Trace, bool), OutOfTime> {
        self.subject.check_time()?;
        let random = Random::seeded(0, replay.size());
        Ok(draw_quietly(self.subject, Draw::supplied(replay, random)))
    }

    fn first_edit(&self, edited: &[Choice]) -> Option<usize> {
        let is_edited = |&at: &usize| edited.get(at) != Some(&self.trace[at]);
        (0..self.trace.len()).find(is_edited)
    }
}

fn values(trace: &[Choice]) -> impl Iterator<Item = i128> {
    trace.iter().map(|choice| choice.value)
}

pub fn digest(trace: &[Choice]) -> u64 {
    let mut hasher = DefaultHasher::new();
    values(trace).for_each(|value| value.hash(&mut hasher));
    hasher.finish()
}

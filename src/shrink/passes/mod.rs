//! The passes. Each tries one kind of edit, everywhere that it applies.
//!
//! A pass may assume nothing about the generator, and need not check its edits: the
//! [`Shrinker`] runs only those that give a legal input with a simpler trace.

mod cut;
mod cut_tied;
mod deal;
mod delete_repeats;
mod delete_steps;
mod follow;
mod hoist;
mod join;
mod lower;
mod lower_together;
mod merge;
mod prune;
mod rank;
mod renumber;
mod reset;
mod round;
mod sort;
mod stride;

use std::rc::Rc;

use super::shrinker::{Shrinker, Step};

type Pass = fn(&mut Shrinker<'_>) -> Step;

/// A stage runs only when none before it can do more. The passes that delete come first, since
/// every later run is then quicker, and the ones that take many runs for little come last.
const STAGES: [&[Pass]; 3] = [
    &[
        prune::prune,
        cut::cut,
        cut_tied::cut_tied,
        delete_repeats::delete_repeats,
        delete_steps::delete_steps,
        hoist::hoist,
    ],
    &[
        follow::follow,
        reset::reset,
        rank::rank,
        lower::lower_equal,
        lower_together::lower_all,
        lower::lower_each,
        lower_together::lower_pairs,
    ],
    &[
        join::join,
        merge::merge,
        merge::cut_and_saturate,
        renumber::renumber,
        deal::deal,
        sort::sort,
        lower_together::redistribute,
        stride::stride,
    ],
];

/// Runs the passes until none makes the trace simpler.
pub(super) fn run_all(shrinker: &mut Shrinker<'_>) -> Step {
    let mut stage = 0;
    while let Some(passes) = STAGES.get(stage) {
        let before = shrinker.trace();
        passes.iter().try_for_each(|pass| pass(shrinker))?;
        stage = if Rc::ptr_eq(&before, &shrinker.trace()) { stage + 1 } else { 0 };
    }
    Ok(())
}

/// What one pass makes of the input that `draw` gives for `values`.
#[cfg(test)]
fn after<I>(
    pass: Pass,
    draw: fn(&mut crate::Draw<'_>) -> Option<I>,
    values: &[i128],
    fails: impl Fn(&I) -> bool,
) -> I {
    use super::{OutOfTime, Subject};

    struct Closure<I, F> {
        draw: fn(&mut crate::Draw<'_>) -> Option<I>,
        fails: F,
        candidate: Option<I>,
        best: Option<I>,
    }

    impl<I, F: Fn(&I) -> bool> Subject for Closure<I, F> {
        fn draw(&mut self, draw: &mut crate::Draw<'_>) -> bool {
            self.candidate = (self.draw)(draw);
            self.candidate.is_some()
        }

        fn fails(&mut self, _: &[crate::choice::Choice]) -> Result<bool, OutOfTime> {
            let failing = self.candidate.take().filter(&self.fails);
            Ok(failing.map(|input| self.best = Some(input)).is_some())
        }

        fn largest(&self) -> usize {
            1000
        }
    }

    let mut subject = Closure { draw, fails, candidate: None, best: None };
    let (trace, _) = super::draw_quietly(&mut subject, crate::Draw::from_values(values, 1000));
    assert!(subject.fails(&trace).unwrap(), "the values must give a failure");
    pass(&mut Shrinker::new(&mut subject, trace, &mut Default::default())).unwrap();
    subject.best.unwrap()
}

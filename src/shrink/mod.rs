//! Shrinking: edit the choices that a failure was drawn from, draw again, and keep what still fails.
//!
//! This knows only traces. A [`Subject`] turns them into inputs and runs those.

mod axis;
mod cutting;
mod descent;
mod passes;
mod shrinker;
mod stretches;
mod structure;

use std::collections::HashSet;

pub use self::shrinker::{OutOfTime, Step, Subject, adopt, digest};
use self::shrinker::{Shrinker, draw_quietly};
pub use self::stretches::delete_stretches;
use crate::choice::{Draw, Trace};

/// Moves `trace` to each simpler one on which `subject` fails. `tried` holds those that have run.
pub fn run_passes(subject: &mut dyn Subject, trace: &mut Trace, tried: &mut HashSet<u64>) -> Step {
    let mut shrinker = Shrinker::new(subject, std::mem::take(trace), tried);
    let finished = passes::run_all(&mut shrinker);
    *trace = shrinker.into_trace();
    finished
}

/// Likewise, from the bare values of a trace. False if those give no input.
pub fn from_values(subject: &mut dyn Subject, values: &[i128]) -> Result<bool, OutOfTime> {
    let draw = Draw::from_values(values, subject.largest());
    let (mut trace, is_input) = draw_quietly(subject, draw);
    if is_input {
        run_passes(subject, &mut trace, &mut HashSet::new())?;
    }
    Ok(is_input)
}

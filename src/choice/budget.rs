//! Keeps one input within the memory there is, by counting the values that it is built of.
//!
//! Past `HEAVIEST` values, every length that is left to chance is its least, which ends most inputs
//! gracefully. One that still grows, as a user's own loop or recursion may, is given up.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use super::draw::Draw;
use crate::tuning::values::{DEEPEST, MOST_VALUES, PLAIN_DEPTH};

/// What a draw unwinds with when it is given up.
struct OverBudget;

/// A source's budget for each input, which remembers whether it has bitten.
#[derive(Default)]
pub struct Budget(AtomicBool);

impl Budget {
    /// Runs a whole generator. Only within this is an input ever given up.
    #[inline]
    pub fn draw<'a, T>(
        &self,
        draw: &mut Draw<'a>,
        generate: impl FnOnce(&mut Draw<'a>) -> Option<T>,
    ) -> Option<T> {
        let was_budgeted = std::mem::replace(&mut draw.is_budgeted, true);
        let drawn = panic::catch_unwind(AssertUnwindSafe(|| generate(draw)));
        draw.is_budgeted = was_budgeted;
        drawn.map_err(|payload| self.note(payload)).ok()?
    }

    #[cold]
    fn note(&self, payload: Box<dyn Any + Send>) {
        if !payload.is::<OverBudget>() {
            panic::resume_unwind(payload);
        }
        self.0.store(true, Ordering::Relaxed);
    }

    /// What it has left out, if anything.
    pub fn cap(&self) -> Option<String> {
        self.0
            .load(Ordering::Relaxed)
            .then(|| format!("inputs of over {MOST_VALUES} values, or nested over {DEEPEST} deep,"))
    }
}

impl Draw<'_> {
    /// Counts a sequence before it is built, with all the copies that will be made of it.
    #[inline]
    pub(super) fn count_sequence(&mut self, length: usize, least: usize) {
        // The user has asked for this much in so many words.
        let required =
            if self.sampler.depth == 0 && self.footprint.longest.is_none() { least } else { 0 };
        let values = (length - required).saturating_mul(self.sampler.copies);
        self.sampler.built = self.sampler.built.saturating_add(values);
        if self.sampler.built > MOST_VALUES {
            self.give_up();
        }
    }

    #[inline(always)]
    pub(super) fn count_choice(&mut self) {
        self.footprint.choices += 1;
        if self.footprint.choices > MOST_VALUES {
            self.give_up();
        }
    }

    /// Runs a user's own generator, and counts it so that a recursion can be ended.
    pub(crate) fn nested<T>(&mut self, closure: impl FnOnce(&mut Self) -> T) -> T {
        let sampler = &mut self.sampler;
        sampler.closures += 1;
        if sampler.closures > PLAIN_DEPTH {
            sampler.recursive_calls = sampler.recursive_calls.saturating_add(sampler.copies);
        }
        if sampler.closures > DEEPEST {
            self.give_up();
        }
        let drawn = closure(self);
        self.sampler.closures -= 1;
        drawn
    }

    /// Nothing else gets out of a user's loop. This skips the panic hook, so nothing is printed.
    #[cold]
    fn give_up(&self) {
        if self.is_budgeted {
            panic::resume_unwind(Box::new(OverBudget));
        }
    }
}

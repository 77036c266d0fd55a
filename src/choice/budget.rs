//! Keeps one input within the memory there is, by counting the values that it is built of.
//!
//! Past `HEAVIEST` values, every length that is left to chance is its least, which ends most inputs
//! gracefully. One that still grows, as a user's own loop or recursion may, is given up.

use std::any::{Any, TypeId};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use super::draw::Draw;
use super::trace::Site;
use crate::tuning::evidence::ROOMY_SIZE;
use crate::tuning::values::{
    DEEPEST, HEAVIEST, MOST_VALUES, PATIENT_TURNS, PLAIN_DEPTH, TURNS_PER_ITEM,
};
use crate::values::Random;

/// What a draw unwinds with when it is given up.
struct OverBudget;

/// A source's budget for each input. It remembers what has been left out.
#[derive(Default)]
pub struct Budget {
    has_given_up: AtomicBool,
    /// The greatest length that was allowed, and the greatest in an input that came of it.
    allowed: AtomicUsize,
    reached: AtomicUsize,
    /// As in a footprint, over all draws.
    alternatives: [AtomicU64; 2],
}

impl Budget {
    /// Runs a whole generator, whose size is at most `largest`. Only within this is an input ever given up.
    #[inline]
    pub fn draw<'a, T>(
        &self,
        draw: &mut Draw<'a>,
        largest: usize,
        generate: impl FnOnce(&mut Draw<'a>) -> Option<T>,
    ) -> Option<T> {
        let outer = draw.budgeted.replace(largest);
        let drawn = panic::catch_unwind(AssertUnwindSafe(|| generate(draw)));
        draw.budgeted = outer;
        raise(&self.allowed, draw.footprint.longest_allowed);
        for (all, own) in self.alternatives.iter().zip(draw.footprint.alternatives) {
            if own & !all.load(Ordering::Relaxed) != 0 {
                all.fetch_or(own, Ordering::Relaxed);
            }
        }
        let input = drawn.map_err(|payload| self.note(payload)).ok()??;
        raise(&self.reached, draw.footprint.longest.unwrap_or(0));
        Some(input)
    }

    #[cold]
    fn note(&self, payload: Box<dyn Any + Send>) {
        if !payload.is::<OverBudget>() {
            panic::resume_unwind(payload);
        }
        self.has_given_up.store(true, Ordering::Relaxed);
    }

    /// What it has left out, if anything.
    pub fn cap(&self) -> Option<String> {
        let [allowed, reached] =
            [&self.allowed, &self.reached].map(|length| length.load(Ordering::Relaxed));
        if self.has_given_up.load(Ordering::Relaxed) {
            return Some(format!(
                "inputs of over {MOST_VALUES} values, or nested over {DEEPEST} deep,"
            ));
        }
        let [failed, drew] =
            self.alternatives.each_ref().map(|sites| sites.load(Ordering::Relaxed));
        if failed & !drew != 0 {
            return Some("inputs with one alternative of a `one_of`, an `option` or an enum, which never drew anything,".to_owned());
        }
        (allowed >= ROOMY_SIZE && 2 * reached < allowed).then(|| {
            format!("lengths above {reached}, of the {allowed} that the generator allows,")
        })
    }
}

/// It seldom writes, so that workers do not contend for it.
#[inline]
fn raise(most: &AtomicUsize, value: usize) {
    if value > most.load(Ordering::Relaxed) {
        most.fetch_max(value, Ordering::Relaxed);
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

    /// Counts a choice, and says whether it should owe nothing to the input's style or size. A user's loop
    /// may draw until it gets something that those never give.
    #[inline(always)]
    pub(super) fn count_choice(&mut self) -> bool {
        self.footprint.choices += 1;
        self.turns += 1;
        self.turns.is_multiple_of(PATIENT_TURNS) && self.breaks_free()
    }

    #[inline(never)]
    fn breaks_free(&mut self) -> bool {
        // That makes the period a prime, so that each choice in a loop gets its turn.
        self.turns += 1;
        if self.footprint.choices > MOST_VALUES {
            self.give_up();
        }
        // A loop over a length that was drawn is no such loop.
        self.turns / TURNS_PER_ITEM > self.footprint.longest.unwrap_or(0)
            && self.sampler.closures > 0
            && self.supply.as_ref().is_none_or(|supply| !supply.is_random())
    }

    /// Two sites may share a bit, which can only hide a dead alternative, and never makes one up.
    pub(crate) fn note_alternative(&mut self, site: Site, has_drawn: bool) {
        self.footprint.alternatives[usize::from(has_drawn)] |=
            1 << (site.0 >> (u32::BITS - u64::BITS.ilog2()));
    }

    /// Random numbers with styles of their own.
    pub(super) fn free_random(&mut self) -> Random {
        let random = &mut self.sampler.random;
        Random::seeded(random.up_to(u64::MAX), random.size)
    }

    /// Runs a user's own generator, and counts it so that a recursion can be ended.
    pub(crate) fn nested<T>(&mut self, closure: impl FnOnce(&mut Self) -> T) -> T {
        let sampler = &mut self.sampler;
        sampler.closures += 1;
        if sampler.closures > PLAIN_DEPTH {
            sampler.recursive_calls = sampler.recursive_calls.saturating_add(sampler.copies);
        }
        if sampler.closures > DEEPEST || self.footprint.choices > MOST_VALUES {
            self.give_up();
        }
        let drawn = closure(self);
        self.sampler.closures -= 1;
        drawn
    }

    /// Draws a derived type. Only one that is met inside itself counts toward ending a recursion.
    pub(crate) fn inside_type<T>(
        &mut self,
        id: TypeId,
        generate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (outer, open) = (self.sampler.closures, self.open_types.len());
        let drawn = if self.open_types.contains(&id) {
            self.sampler.closures = outer.max(PLAIN_DEPTH);
            self.nested(generate)
        } else {
            self.open_types.push(id);
            generate(self)
        };
        self.sampler.closures = outer;
        self.open_types.truncate(open);
        drawn
    }

    /// The simplest choices, for a value in which at most `depth` derived types nest.
    pub(crate) fn nesting_at_most(depth: usize) -> Draw<'static> {
        let mut draw = Draw::from_values(&[], 1);
        (draw.depth_left, draw.sampler.built) = (Some(depth), HEAVIEST + 1);
        draw
    }

    /// Nothing else gets out of a user's loop. This skips the panic hook, so nothing is printed.
    #[cold]
    fn give_up(&self) {
        if self.budgeted.is_some() {
            panic::resume_unwind(Box::new(OverBudget));
        }
    }
}

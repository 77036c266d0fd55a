//! Goes through every way in which a generator's choices can fall.

use super::supply::{Guesses, Supply};
use super::trace::Choice;
use crate::values::Random;

/// No space that can be gone through has inputs with more choices.
const MOST_CHOICES: usize = 4096;

/// The choices of one draw.
#[derive(Clone, Default)]
pub struct Odometer {
    /// For each choice, how far above its least it is, and how far it can go.
    wheels: Vec<(u32, u32)>,
    read: usize,
    /// For a probe, what the product of its ranges may still grow by.
    breadth_left: Option<f64>,
    /// Whether a draw has shown that there are too many choices.
    pub cannot_enumerate: bool,
    guesses: Guesses,
}

impl Odometer {
    /// One that makes random choices. The product of their ranges is an estimate of how many draws
    /// there are, and it gives up if that is over `broadest`.
    pub fn probe(broadest: f64) -> Self {
        Odometer { breadth_left: Some(broadest), ..Odometer::default() }
    }

    /// One that makes the choices of an earlier [`reading`](Self::reading).
    pub fn set_to(reading: &[u32]) -> Self {
        Odometer { wheels: reading.iter().map(|&at| (at, at)).collect(), ..Odometer::default() }
    }

    pub fn reading(&self) -> Box<[u32]> {
        self.wheels.iter().map(|wheel| wheel.0).collect()
    }

    /// `None` once it has given up.
    fn take(&mut self, request: &Choice, random: &mut Random) -> Option<i128> {
        let last = u32::try_from(request.high.abs_diff(request.low)).ok();
        self.breadth_left =
            self.breadth_left.zip(last).map(|(left, last)| left / (f64::from(last) + 1.0));
        self.cannot_enumerate |= self.breadth_left.is_some_and(|left| left < 1.0)
            || self.read >= MOST_CHOICES
            || last.is_none();
        let last = last.filter(|_| !self.cannot_enumerate)?;
        if self.read == self.wheels.len() {
            self.wheels
                .push((self.breadth_left.map_or(0, |_| random.up_to(last.into()) as u32), last));
        }
        self.read += 1;
        Some(request.low + i128::from(self.wheels[self.read - 1].0.min(last)))
    }

    /// Moves on to the next draw; false if that was the last.
    pub fn advance(&mut self) -> bool {
        self.read = 0;
        while self.wheels.pop_if(|(at, last)| at == last).is_some() {}
        self.wheels.last_mut().map(|wheel| wheel.0 += 1).is_some()
    }
}

impl Supply for Odometer {
    fn answer(&mut self, request: &Choice, random: &mut Random) -> Option<i128> {
        self.take(request, random).or_else(|| self.guesses.spend(request.origin()))
    }
}

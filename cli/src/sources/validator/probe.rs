//! The answers that an experiment on the layout gives.

use std::collections::HashSet;

use twincheck::__private::choice::Site;
use twincheck::__private::values::Random;

use crate::sources::dialogue::Read;

/// A number is this far above its least while it is not being probed, and this far when it is.
pub(super) const USUAL: i64 = 2;
const RAISED: i64 = 6;
/// A range of no more values than this may choose a branch.
const FEW: i64 = 10;

/// How a probing run answers numbers.
#[derive(Clone, Default)]
pub(super) struct Probe {
    pub(super) round: u64,
    pub(super) raised: HashSet<Site>,
}

impl Probe {
    /// The same in two runs, wherever they have the same site and `visit`.
    pub(super) fn random(&self, site: Site, visit: usize) -> Random {
        Random::for_case(self.round << u32::BITS | u64::from(site.0), visit as u64, USUAL as usize)
    }

    /// A literal may choose a branch, but in the first round it must not end a loop by chance.
    pub(super) fn literal_odds(&self) -> usize {
        if self.round == 0 { usize::MAX } else { 2 }
    }

    /// Numbers rise along a line and from row to row, so that edges make a path, and few checks fail.
    pub(super) fn number(&self, question: &Read, visit: usize, place_on_line: usize) -> i64 {
        let Read { site, low, high, .. } = *question;
        let origin = 0.clamp(low, high);
        if self.raised.contains(&site) && visit == 0 {
            return origin.saturating_add(RAISED + place_on_line as i64).min(high);
        }
        if self.round > 0 && high.saturating_sub(low) < FEW && visit > 0 {
            return self.random(site, visit).uniform(low.into(), high.into()) as i64;
        }
        // Zero ends many loops, so the numbers go round without it.
        let first = if origin == 0 { high.min(1) } else { origin };
        let step = origin - first + USUAL + (visit + place_on_line) as i64;
        let room = high.saturating_sub(first);
        first + if room <= USUAL { step.min(room) } else { step % room.saturating_add(1) }
    }
}

//! The inputs that are kept to be varied: the user's own, and one for each feature that has been seen.

use std::collections::HashMap;
use std::sync::Arc;

use crate::choice::Original;
use crate::tuning::variation::{
    ASKED_COST, BUSY_PARTS, CHEAP_COST, IDLE_PARTS, KEEPING_RARITY, LONGEST_KEPT, MOST_FEATURES,
    MOST_KEPT, MOST_KEPT_CHOICES, PATIENCE,
};
use crate::values::Random;

/// Something that the case in a slot has shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sighting {
    pub(super) slot: u64,
    pub(super) feature: u64,
    /// Whether it is of a class that the user wants covered.
    pub(super) is_wanted: bool,
}

struct Kept {
    original: Arc<Original>,
    feature: u64,
    is_wanted: bool,
    /// How often its feature has been seen.
    sightings: u64,
}

#[derive(Default)]
struct Feature {
    sightings: u64,
    /// After this many, the next input to show it is kept in place of the last. So the pool drifts, at a cost
    /// that keeps falling.
    renewal: u64,
}

pub(super) struct Pool {
    given: Arc<[Original]>,
    kept: Vec<Kept>,
    features: HashMap<u64, Feature>,
    /// The last slot that showed a new feature.
    last_news: u64,
}

impl Pool {
    pub(super) fn new(given: Arc<[Original]>) -> Pool {
        Pool { given, kept: Vec::new(), features: HashMap::new(), last_news: 0 }
    }

    /// Takes in what a generation of so many `slots` has shown, in their order. `original` draws one again.
    pub(super) fn learn(
        &mut self,
        sightings: &[Sighting],
        slots: u64,
        original: &dyn Fn(u64) -> Option<Original>,
    ) {
        let mut due = Vec::new();
        for &sighting in sightings {
            if self.features.len() >= MOST_FEATURES {
                self.features.clear();
            }
            let feature = self.features.entry(sighting.feature).or_default();
            feature.sightings += 1;
            if feature.sightings == 1 {
                self.last_news = sighting.slot;
            }
            if feature.sightings > feature.renewal {
                due.push((!sighting.is_wanted, feature.renewal, sighting));
            }
        }
        due.sort_unstable();
        let mut drawn = HashMap::new();
        for (_, renewal, Sighting { slot, feature: key, is_wanted }) in due {
            let is_affordable =
                (drawn.len() as u64) < slots.div_ceil(KEEPING_RARITY) || drawn.contains_key(&slot);
            let Some(feature) = self
                .features
                .get_mut(&key)
                .filter(|feature| is_affordable && feature.renewal == renewal)
            else {
                continue;
            };
            feature.renewal = 4 * feature.sightings;
            let redraw = || {
                original(slot).filter(|original| original.choices() <= LONGEST_KEPT).map(Arc::new)
            };
            if let Some(original) = drawn.entry(slot).or_insert_with(redraw).clone() {
                if renewal > 0 {
                    self.kept.retain(|kept| kept.feature != key);
                }
                self.kept.push(Kept { original, feature: key, is_wanted, sightings: 0 });
            }
        }
        self.drop_commonest();
    }

    fn drop_commonest(&mut self) {
        for kept in &mut self.kept {
            kept.sightings =
                self.features.get(&kept.feature).map_or(u64::MAX, |feature| feature.sightings);
        }
        self.kept.sort_by_key(|kept| (!kept.is_wanted, kept.sightings));
        self.kept.truncate(MOST_KEPT);
        let mut room = MOST_KEPT_CHOICES;
        self.kept.retain(|kept| {
            room.checked_sub(kept.original.choices()).map(|left| room = left).is_some()
        });
    }

    /// What the slots from `first` on are to vary.
    pub(super) fn originals(&self, first: u64) -> Originals {
        let kept = Vec::from_iter(self.kept.iter().map(|kept| Arc::clone(&kept.original)));
        let wanted = self.kept.partition_point(|kept| kept.is_wanted);
        let share = match self.given.is_empty() && wanted == 0 {
            true => (BUSY_PARTS * PATIENCE / (first - self.last_news).max(1))
                .clamp(IDLE_PARTS, BUSY_PARTS),
            false => BUSY_PARTS,
        };
        Originals { given: Arc::clone(&self.given), kept, wanted, share }
    }
}

/// The pool as it stood for one generation.
pub(super) struct Originals {
    given: Arc<[Original]>,
    /// So many that are `wanted` and then the others, each with the rarest first.
    kept: Vec<Arc<Original>>,
    wanted: usize,
    /// The parts of the slots that are to be variations.
    pub(super) share: u64,
}

impl Originals {
    /// The user's own inputs, the wanted ones and the others take equal turns. The rarer is the likelier.
    pub(super) fn pick(&self, random: &mut Random) -> Option<&Original> {
        let (wanted, others) = self.kept.split_at(self.wanted);
        let groups = [self.given.len(), wanted.len(), others.len()].map(|count| count.min(1));
        if groups == [0; 3] {
            return None;
        }
        let kept = match random.weighted(&[
            (groups[0], None),
            (groups[1], Some(wanted)),
            (groups[2], Some(others)),
        ]) {
            None => &self.given[random.below(self.given.len())],
            Some(kept) => &*kept[random.below(kept.len()).min(random.below(kept.len()))],
        };
        let is_asked_for = self.wanted > 0 || !self.given.is_empty();
        (random.below(kept.cost) < if is_asked_for { ASKED_COST } else { CHEAP_COST })
            .then_some(kept)
    }
}

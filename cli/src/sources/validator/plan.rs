//! What one input from a validator is to be like.

use std::collections::HashMap;

use twincheck::__private::choice::{Edit, Kind, Site};
use twincheck::__private::values::shapes::Shape;
use twincheck::__private::values::{Aims, HEAVIEST, JUDGE_TOTAL, Purpose, Random};

use super::layout::Layout;
use super::probe::Probe;
use crate::sources::dialogue::{Read, belongs_to};

/// A count that can be no greater than this may be an exponent.
const GREATEST_EXPONENT: usize = 64;

/// All that decides an input, apart from repairs.
#[derive(Clone)]
pub(super) struct Plan {
    seed: u64,
    pub(super) size: usize,
    pub(super) max_size: usize,
    pub(super) purpose: Purpose,
    aims: Aims,
    /// Whether no earlier plan for this input has been refused.
    is_first: bool,
    /// The sites that have been given another style, and the most that some may have.
    pub(super) salts: HashMap<Site, u64>,
    pub(super) limits: HashMap<Site, i64>,
    /// The kinds of query that are drawn no more.
    pub(super) avoided: Vec<Read>,
    edits: Vec<Edit>,
    pub(super) probe: Option<(Probe, usize)>,
}

impl Plan {
    pub(super) fn new(random: &mut Random, max_size: usize) -> Plan {
        let (seed, size, purpose) =
            (random.below(usize::MAX) as u64, random.size.min(max_size).max(1), random.purpose);
        Plan {
            seed,
            size,
            max_size,
            purpose,
            aims: random.aims.clone(),
            is_first: true,
            salts: HashMap::new(),
            limits: HashMap::new(),
            avoided: Vec::new(),
            edits: Vec::new(),
            probe: None,
        }
    }

    pub(super) fn shaped(self, edits: &[Edit]) -> Plan {
        Plan { edits: edits.to_vec(), ..self }
    }

    /// The shape for the numbers or the letters of `site`, or for its lengths, unless it has had to be restyled.
    pub(super) fn shape(&self, site: Site, kind: Kind) -> Option<Shape> {
        let edit = self
            .edits
            .iter()
            .find(|edit| belongs_to(edit.key.site, site) && edit.key.kind == kind)?;
        (!self.salts.contains_key(&site)).then_some(edit.shape)
    }

    /// For an experiment on the layout, which is cut off at the weight `heaviest`.
    pub(super) fn probing(probe: Probe, heaviest: usize) -> Plan {
        Plan {
            probe: Some((probe, heaviest)),
            ..Plan::new(&mut Random::seeded(0, 2).for_purpose(Purpose::Extreme(None)), usize::MAX)
        }
    }

    pub(super) fn anew(&self, attempt: u64, size: usize) -> Plan {
        let purpose = if attempt == 0 { self.purpose } else { self.purpose.relaxed() };
        Plan {
            seed: self.seed.wrapping_add(attempt),
            size,
            purpose,
            is_first: attempt == 0,
            ..self.clone()
        }
    }

    pub(super) fn random(&self, stream: u64) -> Random {
        Random::for_case(self.seed, stream, self.size)
            .for_purpose(self.purpose)
            .aimed(self.aims.clone())
    }

    pub(super) fn stream_of(&self, site: Site) -> u64 {
        self.salts.get(&site).unwrap_or(&0) ^ u64::from(site.0) << u32::BITS
    }

    pub(super) fn restyle(&mut self, site: Site, random: &mut Random) {
        self.salts.insert(site, random.below(usize::MAX) as u64);
    }

    pub(super) fn limit(&mut self, site: Site, most: i64) {
        self.limits.insert(site, most);
    }

    pub(super) fn avoids(&self, read: &Read) -> bool {
        self.avoided.iter().any(|kind| kind.site == read.site && kind.has_answer_of(read))
    }

    /// What all the loops of an input may multiply to.
    pub(super) fn total(&self) -> usize {
        if self.purpose.fills_size() {
            self.size.saturating_mul(self.size).min(JUDGE_TOTAL).max(self.size)
        } else {
            self.size.saturating_mul(4)
        }
    }

    /// What the sides of a grid may multiply to. Few validators bound that, so at first it is all that
    /// can be afforded.
    pub(super) fn area(&self) -> usize {
        let whole = self.size.saturating_mul(self.size).min(HEAVIEST / 4);
        if self.is_first && self.purpose.fills_size() {
            whole.max(self.total())
        } else {
            self.total()
        }
    }

    /// The weight at which a run is given up.
    pub(super) fn heaviest(&self, layout: &Layout) -> usize {
        let own = (16 * self.total())
            .max(2 * self.area())
            .max(self.size.saturating_mul(self.size))
            .min(HEAVIEST);
        let is_timed = matches!(self.purpose, Purpose::Timing(_));
        let own = if is_timed && layout.largest <= GREATEST_EXPONENT { HEAVIEST } else { own };
        self.probe.as_ref().map_or(own + 64 * layout.least_weight + 2000, |&(_, heaviest)| heaviest)
    }
}

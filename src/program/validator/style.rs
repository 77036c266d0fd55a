//! What one input from a validator is to be like.

use std::collections::HashMap;

use super::layout::{Layout, Probe};
use crate::engine::draw::{Random, Scale, Site};

/// What the loops of a full-size input share, at least: the total that judges like.
const JUDGE_TOTAL: usize = 200_000;
const HEAVIEST: usize = 4_000_000;

/// All that decides an input, apart from repairs.
#[derive(Clone)]
pub(super) struct Style {
    seed: u64,
    pub(super) size: usize,
    pub(super) max_size: usize,
    pub(super) is_full: bool,
    /// The scale of all values, if one is asked for.
    pub(super) scale: Option<Scale>,
    /// The sites that have been given another style, and the most that some may have.
    pub(super) salts: HashMap<Site, u64>,
    pub(super) limits: HashMap<Site, i64>,
    pub(super) probe: Option<(Probe, usize)>,
}

impl Style {
    pub(super) fn new(random: &mut Random<'_>, max_size: usize, scale: Option<Scale>) -> Style {
        let (seed, size, is_full) =
            (random.below(usize::MAX) as u64, random.size().min(max_size).max(1), random.is_full());
        Style {
            seed,
            size,
            max_size,
            is_full,
            scale,
            salts: HashMap::new(),
            limits: HashMap::new(),
            probe: None,
        }
    }

    /// For an experiment on the layout, which is cut off at the weight `heaviest`.
    pub(super) fn probing(probe: Probe, heaviest: usize) -> Style {
        Style {
            probe: Some((probe, heaviest)),
            ..Style::new(&mut Random::seeded(0, 2).at_full_size(true), usize::MAX, None)
        }
    }

    pub(super) fn anew(&self, attempt: u64, size: usize) -> Style {
        let scale = self.scale.filter(|_| attempt == 0);
        Style { seed: self.seed.wrapping_add(attempt), size, scale, ..self.clone() }
    }

    pub(super) fn random(&self, stream: u64) -> Random<'static> {
        Random::for_case(self.seed, stream, self.size).at_full_size(self.is_full)
    }

    pub(super) fn stream_of(&self, site: Site) -> u64 {
        self.salts.get(&site).unwrap_or(&0) ^ u64::from(site.0) << u32::BITS
    }

    pub(super) fn restyle(&mut self, site: Site, random: &mut Random<'_>) {
        self.salts.insert(site, random.below(usize::MAX) as u64);
    }

    pub(super) fn limit(&mut self, site: Site, most: i64) {
        self.limits.insert(site, most);
    }

    /// What all the loops of an input may multiply to.
    pub(super) fn total(&self) -> usize {
        if self.is_full {
            self.size.saturating_mul(self.size).min(JUDGE_TOTAL).max(self.size)
        } else {
            self.size.saturating_mul(4)
        }
    }

    /// The weight at which a run is given up.
    pub(super) fn heaviest(&self, layout: &Layout) -> usize {
        let own = (16 * self.total()).max(self.size.saturating_mul(self.size)).min(HEAVIEST);
        self.probe.as_ref().map_or(own + 64 * layout.least_weight + 2000, |it| it.1)
    }
}

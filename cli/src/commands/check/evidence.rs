//! Whether a search that found nothing has earned the word "agree".

use twincheck::__private::report::Tally;

use crate::tuning::evidence::{
    FEW_CASES, HANDFUL, MANY, MODEST_SIZE, MOST, NEARLY_ALL, PLENTY, TINY_SIZE, VARIED,
};

/// A search that has ended with no failure, and without exhausting its inputs.
pub(super) struct Evidence<'a> {
    pub(super) tally: &'a Tally,
    /// From `--cases`.
    pub(super) wanted: Option<u64>,
    /// The greatest size that the inputs are known to reach.
    pub(super) largest: usize,
    /// The name of a generator whose output does not follow its seed.
    pub(super) unseeded: Option<&'a str>,
    /// Inputs from a validator get smaller until they pass, and none is counted as rejected for that.
    pub(super) is_from_validator: bool,
    /// Whether the search was for what goes wrong at the largest size.
    pub(super) is_after_largest: bool,
}

impl Evidence<'_> {
    fn is_few(&self) -> bool {
        self.tally.checked < FEW_CASES
    }

    fn is_as_asked(&self) -> bool {
        self.wanted.is_some_and(|wanted| self.tally.checked >= wanted)
    }

    fn percent_rejected(&self) -> u64 {
        100 * self.tally.rejected / (self.tally.rejected + self.tally.checked).max(1)
    }

    /// The cause and the remedy, if the search means nothing.
    pub(super) fn shortfall(&self) -> Option<String> {
        if self.is_few() && self.is_as_asked() {
            return None;
        }
        let cause = self
            .only_smallest()
            .or_else(|| self.nearly_all_rejected())
            .or_else(|| self.repeats())?;
        Some(format!("too little was checked for a verdict: {cause}"))
    }

    fn only_smallest(&self) -> Option<String> {
        let Tally { checked, skipped, largest_passed_over, .. } = *self.tally;
        let (least, most) = self.tally.sizes?;
        let cause = match largest_passed_over > most {
            _ if most > least.max(TINY_SIZE) => return None,
            true if skipped > 0 => "the reference was too slow on all larger ones. Look for an endless loop in it, or raise --time".to_owned(),
            true => "all larger ones were rejected. Make the spec or the generator keep the validator's rules".to_owned(),
            false if self.is_few() && self.largest > most => format!("time ran out after {checked} of them. Raise --time"),
            false if self.stayed_small(most) && self.tally.digests.len() < VARIED => "no larger one got past the validator's checks. Give a spec with --input, or a generator".to_owned(),
            false => return None,
        };
        Some(format!("only inputs of size {} ran, since {cause}", self.tally.size_range()))
    }

    fn nearly_all_rejected(&self) -> Option<String> {
        let (distinct, share) = (self.tally.digests.len(), self.percent_rejected());
        let is_thin = share >= NEARLY_ALL && distinct < PLENTY
            || share >= MOST && distinct < FEW_CASES as usize;
        is_thin.then(|| {
            let (rejected, checked) = (self.tally.rejected, self.tally.checked);
            format!("{rejected} inputs were rejected as illegal, and {checked} ran. Make the spec or the generator keep the rules by construction")
        })
    }

    fn repeats(&self) -> Option<String> {
        let (distinct, checked) = (self.tally.digests.len(), self.tally.checked);
        let remedy = match self.unseeded {
            Some(name) if distinct == 1 => {
                format!("{name} always prints the same input; seed it with its last argument")
            }
            Some(name) => format!("{name} ignores its seed; seed it with its last argument"),
            None if distinct <= HANDFUL && !self.is_few() => {
                "Widen the inputs, or if there are no more, give them as a spec with --input"
                    .to_owned()
            }
            None => return None,
        };
        Some(format!("{checked} cases held only {distinct} different inputs. {remedy}"))
    }

    fn stayed_small(&self, most: usize) -> bool {
        let had_its_chance = self.tally.skipped == 0 && self.wanted.is_none();
        self.is_from_validator && had_its_chance && 2 * most < self.largest.min(MODEST_SIZE)
    }

    fn falls_short(&self, most: usize) -> bool {
        self.is_after_largest && 2 * most < self.largest && !self.stayed_small(most)
    }

    /// Lesser doubts.
    pub(super) fn warnings(&self) -> Vec<String> {
        let (distinct, checked, share) =
            (self.tally.digests.len() as u64, self.tally.checked, self.percent_rejected());
        let doubts = [
            (self.is_few() && !self.is_as_asked()).then(|| {
                "so few cases are weak evidence; a longer --time, such as 2m, runs more".to_owned()
            }),
            self.tally.sizes.filter(|sizes| self.stayed_small(sizes.1)).map(|(_, most)| {
                format!("no input above size {most} ran, though the validator may allow {}; a longer --time, a spec or a generator reaches further", self.largest)
            }),
            self.tally.sizes.filter(|sizes| self.falls_short(sizes.1)).map(|(_, most)| {
                format!("no legal input above size {most} was found, though the limits go up to {}", self.largest)
            }),
            (share >= MANY).then(|| {
                format!(
                    "{share}% of the inputs were rejected as illegal, so the rest may be lopsided"
                )
            }),
            (distinct < FEW_CASES && 2 * distinct <= checked)
                .then(|| format!("{checked} cases held only {distinct} different inputs")),
        ];
        doubts.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(checked: u64, distinct: u64, sizes: (usize, usize)) -> Tally {
        let mut tally = Tally::default();
        (tally.checked, tally.digests, tally.sizes) =
            (checked, (0..distinct).collect(), Some(sizes));
        tally
    }

    fn passing_over(mut tally: Tally, rejected: u64, skipped: u64) -> Tally {
        (tally.rejected, tally.skipped, tally.largest_passed_over) = (rejected, skipped, 100);
        tally
    }

    fn shortfall(tally: Tally, wanted: Option<u64>) -> Option<String> {
        Evidence {
            tally: &tally,
            wanted,
            largest: 100,
            unseeded: None,
            is_from_validator: false,
            is_after_largest: false,
        }
        .shortfall()
    }

    #[test]
    fn a_thin_search_is_refused_with_its_cause() {
        for (tally, cause) in [
            (passing_over(tally(500, 200, (1, 1)), 0, 900), "reference was too slow"),
            (passing_over(tally(500, 200, (1, 2)), 900, 0), "all larger ones were rejected"),
            (tally(3, 3, (1, 1)), "time ran out"),
            (passing_over(tally(50, 50, (1, 9)), 9000, 0), "9000 inputs were rejected"),
            (tally(5000, 4, (1, 9)), "only 4 different inputs"),
        ] {
            assert!(shortfall(tally, None).is_some_and(|text| text.contains(cause)), "{cause}");
        }
    }

    #[test]
    fn a_slow_brute_force_a_fixed_size_and_a_small_count_are_no_shortfall() {
        assert_eq!(shortfall(passing_over(tally(300, 290, (1, 15)), 0, 90_000), None), None);
        assert_eq!(shortfall(tally(10, 10, (100, 100)), None), None);
        assert_eq!(shortfall(passing_over(tally(3, 1, (1, 1)), 900, 0), Some(3)), None);
    }
}

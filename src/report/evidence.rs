//! The one place where a verdict is given on a whole search. Nothing else can say "agree", since
//! nothing else can make an [`Earned`].

use super::gap::{Gap, Hindrance};
use super::summary::DynReport;
use super::tally::Tally;
use crate::tuning::evidence::{
    FEW_CASES, HANDFUL, MANY, MODEST_SIZE, MOST, NEARLY_ALL, PLENTY, ROOMY_SIZE, SHORT_BY,
    TINY_SIZE, VARIED,
};

/// The proof that the evidence was weighed.
pub struct Earned(());

pub enum Verdict {
    /// Answers were checked, on enough inputs, and all were right.
    Agreed(Earned),
    /// No answer was checked, and on enough inputs nothing else went wrong.
    NoFailure(Earned),
    /// There is a counterexample.
    Failed,
    /// Nothing was found, but too little was tried for that to mean anything.
    Thin(Gap),
    Error(String),
    Interrupted,
}

impl DynReport {
    pub fn verdict(&self) -> Verdict {
        if self.interrupted {
            return Verdict::Interrupted;
        }
        if let Some(error) = &self.error {
            return Verdict::Error(error.clone());
        }
        if !self.counterexamples.is_empty() {
            return Verdict::Failed;
        }
        if let Some(stall) = self.stall.as_ref().filter(|stall| stall.is_unexplained) {
            return Verdict::Error(format!(
                "{} ran out of time once, on an input that it otherwise answers at once. Either it hangs now and \
                 then, as in a deadlock, or the machine froze; run again to see which. The input:\n{}",
                stall.solver, stall.input
            ));
        }
        match self.shortfall() {
            Some(gap) => Verdict::Thin(gap),
            None if self.is_compared => Verdict::Agreed(Earned(())),
            None => Verdict::NoFailure(Earned(())),
        }
    }

    /// Whether no input is left that could show a difference.
    pub fn is_exhausted(&self) -> bool {
        self.is_listed && self.domain.cap.is_none() && !self.is_lenient && self.stall.is_none()
    }

    /// What weakens a verdict that was earned.
    pub fn doubts(&self) -> Vec<Gap> {
        let has_passed = matches!(self.verdict(), Verdict::Agreed(_) | Verdict::NoFailure(_));
        if !has_passed || !self.is_search {
            return Vec::new();
        }
        if self.is_listed {
            return Vec::from_iter(self.blank());
        }
        let (checked, distinct, percent) =
            (self.tally.checked, self.tally.digests.len(), self.tally.percent_rejected());
        let mut doubts = Vec::from_iter(
            (self.is_few() && !self.is_as_asked()).then_some(Gap::FewCases(checked)),
        );
        doubts.extend(self.short_of_size());
        // In Rust, cases are too cheap for waste to matter, and a constant is how a property is stated.
        if self.is_of_programs {
            doubts.extend((percent >= MANY).then_some(Gap::ManyRejected { percent }));
            let is_repetitive = distinct < FEW_CASES as usize && 2 * distinct as u64 <= checked;
            doubts.extend(is_repetitive.then_some(Gap::Repeats { checked, distinct }));
            doubts.extend(self.tally.answers.is_constant().then_some(Gap::Constant));
        }
        doubts
    }

    fn is_few(&self) -> bool {
        self.tally.checked < FEW_CASES
    }

    fn is_as_asked(&self) -> bool {
        self.wanted.is_some_and(|wanted| self.tally.checked >= wanted)
    }

    /// Why the search means nothing, if it does.
    fn shortfall(&self) -> Option<Gap> {
        if self.tally.checked == 0 {
            return Some(Gap::NoCase);
        }
        // Whoever asks for just a few cases wants to see those run, and draws no more from them.
        let is_spot_check = self.is_few() && self.is_as_asked();
        let is_whole = is_spot_check || self.is_listed;
        if !self.is_search || is_spot_check && !self.is_of_programs {
            return None;
        }
        let thin = || {
            self.only_smallest().or_else(|| self.nearly_all_rejected()).or_else(|| self.repeats())
        };
        // A Rust function that is blank on every input there is, is constant.
        let is_constant =
            self.is_listed && !self.is_of_programs && self.domain.operations.is_empty();
        self.never_ran()
            .or_else(|| self.never_covered())
            .or_else(|| self.blank().filter(|_| !is_constant))
            .or_else(|| if is_whole { self.stunted() } else { thin() })
    }

    /// A Rust generator with a part that draws nothing has few inputs, though it allows long ones.
    fn stunted(&self) -> Option<Gap> {
        let (distinct, checked) = (self.tally.digests.len(), self.tally.checked);
        (!self.is_of_programs && self.domain.cap.is_some() && distinct <= HANDFUL)
            .then_some(Gap::Repeats { checked, distinct })
    }

    fn never_ran(&self) -> Option<Gap> {
        let operations = &self.domain.operations;
        let idle = (0..operations.len()).find(|place| !self.tally.operations.contains(place))?;
        Some(Gap::NeverRan(operations[idle].clone()))
    }

    fn never_covered(&self) -> Option<Gap> {
        let missed =
            (0..self.classes.len()).find(|place| !self.tally.classes.contains_key(place))?;
        Some(Gap::NeverCovered(self.classes[missed].clone()))
    }

    fn blank(&self) -> Option<Gap> {
        let (answers, (_, most)) = (&self.tally.answers, self.tally.sizes?);
        let blank = answers.blank.as_ref().filter(|_| self.is_compared)?;

        let Some(largest) = answers.largest_telling else { return Some(Gap::Blank(blank.clone())) };
        // A program that works in place may still return early from a short input.
        let trivial = if self.is_of_programs { TINY_SIZE } else { 0 };
        (largest <= trivial && most >= ROOMY_SIZE).then_some(Gap::BlankAbove(largest))
    }

    fn only_smallest(&self) -> Option<Gap> {
        let Tally { checked, skipped, largest_passed_over, .. } = self.tally;
        let ((least, most), is_varied) = (self.tally.sizes?, self.tally.digests.len() >= VARIED);
        let hindrance = match largest_passed_over > most {
            _ if most > least.max(TINY_SIZE) => return None,
            true if skipped > 0 => Hindrance::SlowReference,
            // `valid_if` is often meant to fix a length.
            true if self.is_of_programs || !is_varied && self.is_narrowed() => Hindrance::Rules,
            false if self.is_few() && self.domain.largest > most => Hindrance::Time(checked),
            false if self.has_backed_off(most) && !is_varied => Hindrance::Checks,
            _ => return None,
        };
        Some(Gap::OnlySmallest { sizes: self.tally.size_range(), hindrance })
    }

    /// Whether there is reason to think that the inputs which ran are a small part of many. A Rust
    /// generator that gives only a few, and has few turned away, has shown all that it has.
    fn is_narrowed(&self) -> bool {
        self.is_of_programs || self.tally.has_unseen || self.tally.refused.len() >= VARIED
    }

    fn nearly_all_rejected(&self) -> Option<Gap> {
        let Tally { rejected, checked, .. } = self.tally;
        let (distinct, percent) = (self.tally.digests.len(), self.tally.percent_rejected());
        let is_thin = percent >= NEARLY_ALL && distinct < PLENTY
            || percent >= MOST && distinct < FEW_CASES as usize;
        (is_thin && self.is_narrowed()).then_some(Gap::NearlyAllRejected { rejected, checked })
    }

    fn repeats(&self) -> Option<Gap> {
        let (distinct, checked) = (self.tally.digests.len(), self.tally.checked);
        if let Some(name) = self.domain.unseeded.clone() {
            return Some(Gap::Unseeded { name, checked, distinct });
        }
        (distinct <= HANDFUL && !self.is_few() && self.is_narrowed())
            .then_some(Gap::Repeats { checked, distinct })
    }

    fn has_backed_off(&self, most: usize) -> bool {
        let had_its_chance = self.tally.skipped == 0 && self.wanted.is_none();
        self.domain.backs_off && had_its_chance && 2 * most < self.domain.largest.min(MODEST_SIZE)
    }

    fn short_of_size(&self) -> Option<Gap> {
        let most = self
            .tally
            .sizes
            .into_iter()
            .chain(self.uncompared.sizes)
            .map(|(_, most)| most)
            .max()?;
        let stated = if self.domain.is_largest_stated { self.domain.largest } else { 0 };
        let refused = if self.tally.rejected > 0 { self.tally.largest_passed_over } else { 0 };
        let largest = stated.max(refused);
        if self.has_sought_largest && most < stated - stated / SHORT_BY || 2 * most < refused {
            return Some(Gap::FellShort { most, largest });
        }
        (2 * most < stated).then_some(Gap::StayedSmall { most, largest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Domain;

    fn report(checked: u64, distinct: u64, sizes: (usize, usize)) -> DynReport {
        let tally = Tally {
            checked,
            digests: (0..distinct).collect(),
            sizes: Some(sizes),
            ..Tally::default()
        };
        let mut report = DynReport::new(&crate::Problem::new("any", 0..=9, |&n| n).data, 0);
        (report.tally, report.is_of_programs) = (tally, true);
        report.domain = Domain { largest: 100, is_largest_stated: true, ..Domain::default() };
        report
    }

    fn passing_over(mut report: DynReport, rejected: u64, skipped: u64) -> DynReport {
        let tally = &mut report.tally;
        (tally.rejected, tally.skipped, tally.largest_passed_over) = (rejected, skipped, 100);
        report
    }

    #[test]
    fn a_thin_search_is_refused_with_its_cause() {
        for (report, cause) in [
            (passing_over(report(500, 200, (1, 1)), 0, 900), "reference was too slow"),
            (passing_over(report(500, 200, (1, 2)), 900, 0), "all larger ones were rejected"),
            (report(3, 3, (1, 1)), "time ran out"),
            (passing_over(report(50, 50, (1, 9)), 9000, 0), "9000 inputs were rejected"),
            (report(5000, 4, (1, 9)), "only 4 different inputs"),
            (report(0, 0, (0, 0)), "no case ran"),
        ] {
            assert!(
                matches!(report.verdict(), Verdict::Thin(gap) if gap.to_string().contains(cause)),
                "{cause}"
            );
        }
    }

    #[test]
    fn a_slow_brute_force_a_fixed_size_and_a_small_count_are_no_shortfall() {
        let asked = DynReport { wanted: Some(3), ..passing_over(report(3, 1, (1, 1)), 900, 0) };
        for report in
            [passing_over(report(300, 290, (1, 15)), 0, 90_000), report(10, 10, (100, 100)), asked]
        {
            assert!(matches!(report.verdict(), Verdict::Agreed(_)));
        }
    }

    #[test]
    fn a_search_says_how_far_it_got() {
        assert_eq!(report(99, 99, (1, 8)).doubts(), [Gap::StayedSmall { most: 8, largest: 100 }]);
        assert_eq!(report(99, 99, (1, 64)).doubts(), []);
        let sought = DynReport { has_sought_largest: true, ..report(99, 99, (1, 64)) };
        assert_eq!(sought.doubts(), [Gap::FellShort { most: 64, largest: 100 }]);
    }

    #[test]
    fn a_cap_cancels_exhausted() {
        let mut report = DynReport { is_listed: true, ..report(4, 4, (1, 2)) };
        assert!(report.is_exhausted());
        report.domain.cap = Some("sizes above 2".to_owned());
        assert!(!report.is_exhausted() && matches!(report.verdict(), Verdict::Agreed(_)));
    }
}

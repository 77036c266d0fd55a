//! A report in words.

use std::fmt::{self, Display};

use super::evidence::Verdict;
use super::gap::Gap;
use super::summary::DynReport;

impl DynReport {
    /// Its warnings, with the caps and the stall, and then its doubts as `word` puts them.
    pub fn all_warnings(&self, word: fn(&Gap) -> String) -> Vec<String> {
        let cap = self.domain.cap.as_ref().filter(|_| {
            self.counterexamples.is_empty() && self.tally.checked + self.tally.rejected > 0
        });
        let cap = cap.map(|cap| format!("{cap} were left out"));
        let stall = self.stall.as_ref().filter(|stall| !stall.is_unexplained).map(|stall| {
            format!("{} is close to its time limit, and went over it once", stall.solver)
        });
        let illegal = Some(self.tally.rejected_given).filter(|&count| count > 0);
        let illegal = illegal.map(|count| {
            format!(
                "{count} of the saved failures or the corpus did not run, since they are not legal"
            )
        });
        self.warnings
            .iter()
            .cloned()
            .chain(illegal)
            .chain(cap)
            .chain(stall)
            .chain(self.doubts().iter().map(word))
            .collect()
    }

    /// Why there is no verdict, if there is none, with any gap as `word` puts it.
    pub fn obstacle(&self, word: fn(&Gap) -> String) -> Option<String> {
        match self.verdict() {
            Verdict::Error(error) => Some(error),
            Verdict::Thin(gap) => {
                Some(format!("too little was checked for a verdict: {}", word(&gap)))
            }
            _ => None,
        }
    }
}

/// A summary, with every counterexample.
impl Display for DynReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problem, seed, tally, elapsed, .. } = self;
        let (checked, sizes, rest) = (tally.checked, tally.size_range(), tally.passed_over());
        writeln!(f, "{problem}, seed {seed}: {checked} checked, {rest}")?;
        writeln!(f, "  sizes {sizes}, in {elapsed:.1?}")?;
        // The last is the whole space, which is not exhausted if a cap has cut it down.
        let is_cut = self.is_listed && !self.is_exhausted();
        for enumeration in &self.enumerations[..self.enumerations.len() - usize::from(is_cut)] {
            writeln!(f, "  {enumeration}")?;
        }
        for (&place, cases) in &tally.classes {
            writeln!(f, "  {cases} in the class `{}`", self.classes[place])?;
        }
        tally.statistics.write(tally.digests.len(), f)?;
        let has_failed =
            |solver: &str| self.counterexamples.iter().any(|found| found.solver == solver);
        for (solver, checked, left_out) in
            self.rows.iter().map(|row| (&row.solver, row.tally.checked, row.left_out))
        {
            match left_out {
                _ if has_failed(solver) => {}
                0 if self.counterexamples.is_empty() => {}
                0 => writeln!(f, "  `{solver}` agreed on {checked}")?,
                _ => writeln!(
                    f,
                    "  `{solver}` agreed on {}, and was skipped on {left_out}",
                    checked - left_out
                )?,
            }
        }
        for warning in self.all_warnings(Gap::for_rust) {
            writeln!(f, "warning: {warning}")?;
        }
        if let Some(error) = self.obstacle(Gap::for_rust) {
            writeln!(f, "error: {error}")?;
        }
        (self.counterexamples.iter().chain(&self.reference_failure))
            .try_for_each(|counterexample| write!(f, "\n{counterexample}"))
    }
}

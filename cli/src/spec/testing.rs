//! What the spec's tests share.

use std::sync::Arc;

use twincheck::__private::problem::{DynAnswer, DynProblem, RunError, Solver, Terms};
use twincheck::__private::report::DynReport;
use twincheck::__private::search::{self, Options};
use twincheck::__private::source::{Source, Value};
use twincheck::{Draw, Search};

use super::{Inputs, Instance};

pub fn inputs(spec: &str) -> Inputs {
    Inputs::new(spec, "spec", None).unwrap_or_else(|error| panic!("{error}"))
}

pub fn drawn(inputs: &Inputs, seed: u64, size: usize) -> Option<Instance> {
    inputs.invent(&mut Draw::seeded(seed, size)).map(|input| input.get::<Instance>().clone())
}

/// Searches with a solver that crashes where `is_bad` holds.
pub fn search(
    search: Search,
    inputs: &Inputs,
    is_bad: impl Fn(&Instance) -> bool + Send + Sync + 'static,
) -> DynReport {
    struct Planted<F>(F);
    impl<F: Fn(&Instance) -> bool + Send + Sync> Solver for Planted<F> {
        fn run(&self, input: &dyn Value, _: &Terms) -> Result<DynAnswer, RunError> {
            assert!(!(self.0)(input.get()));
            Ok(DynAnswer::new(()))
        }
    }
    let mut problem =
        DynProblem::new("spec", Arc::new(inputs.clone()), None, Arc::new(|_, _, _| Ok(())));
    problem.add_candidate("planted", Arc::new(Planted(is_bad)));
    search::run(&search, &problem, Options::default())
}

//! The inputs that solvers are timed on.

use std::iter::successors;
use std::time::Instant;

use crate::choice::Draw;
use crate::generate::as_bytes;
use crate::judge::{Judge, Stop};
use crate::problem::{DynAnswer, DynProblem, Party};
use crate::report::{DynCounterexample, Tally, Wants};
use crate::source::{DynInput, Value};
use crate::tuning::bench::{
    ENOUGH_WEIGHT, HEAVIEST_INPUT, LEAST_INPUTS, MOST_INPUTS, REFERENCE_TIME, TRIES_PER_INPUT,
};
use crate::values::{Purpose, Random};

/// The inputs of one size.
pub(super) struct Batch {
    pub(super) size: usize,
    pub(super) inputs: Vec<DynInput>,
}

/// How much there is in an input, on average.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub(super) amount: f64,
    pub(super) is_bytes: bool,
}

impl Batch {
    fn draw(
        problem: &DynProblem,
        size: usize,
        make: &dyn Fn(&mut Draw<'_>) -> Option<DynInput>,
    ) -> Batch {
        let (mut inputs, mut weight) = (Vec::new(), 0);
        for seed in 0..TRIES_PER_INPUT * MOST_INPUTS as u64 {
            if inputs.len() == MOST_INPUTS
                || inputs.len() >= LEAST_INPUTS && weight >= ENOUGH_WEIGHT
            {
                break;
            }
            let Some(input) =
                make(&mut Random::seeded(seed, size).for_purpose(Purpose::Extreme(None)).into())
            else {
                continue;
            };
            // Large inputs that are turned away must not go on for long.
            if problem.is_legal(input.value()).unwrap_or_else(|cause| panic!("{cause}"))
                && !problem.is_meant_to_panic(input.value())
            {
                weight += problem.inputs.weight(&input);
                inputs.push(input);
            } else if seed as usize * size > TRIES_PER_INPUT as usize * ENOUGH_WEIGHT {
                break;
            }
        }
        Batch { size, inputs }
    }

    pub(super) fn inputs_for(&self, problem: &DynProblem, party: Party) -> Vec<&dyn Value> {
        self.inputs
            .iter()
            .map(DynInput::value)
            .filter(|&input| problem.is_for(party, input))
            .collect()
    }

    pub(super) fn work(&self, problem: &DynProblem) -> Work {
        let amount = |input: &DynInput| {
            as_bytes(input.value()).map_or_else(|| problem.inputs.weight(input), <[u8]>::len)
        };
        let amount =
            self.inputs.iter().map(amount).sum::<usize>() as f64 / self.inputs.len() as f64;
        Work { amount, is_bytes: as_bytes(self.inputs[0].value()).is_some() }
    }
}

/// Each workload's name, its batches in rising order of size, and any warnings.
///
/// With none declared, the sizes are the powers of ten and the largest. They name the baselines that criterion has saved.
pub(super) fn workloads(
    problem: &DynProblem,
) -> impl Iterator<Item = (&str, Vec<Batch>, Vec<String>)> {
    let declared = problem.workloads.iter().map(|workload| {
        let mut sizes = workload.sizes.clone();
        sizes.sort_unstable();
        let batches = sizes
            .into_iter()
            .map(|size| Batch::draw(problem, size, &|draw| Some((workload.make)(draw))));
        (&*workload.name, batches.collect())
    });
    let random = problem.workloads.is_empty().then(|| {
        let (largest, mut batches) = (problem.inputs.largest(), Vec::<Batch>::new());
        for size in successors(Some(10_usize), |size| size.checked_mul(10))
            .take_while(|&size| size < largest)
            .chain([largest])
        {
            if batches
                .last()
                .and_then(|last| last.inputs.first())
                .is_some_and(|input| problem.inputs.weight(input) > HEAVIEST_INPUT)
            {
                break;
            }
            batches.push(Batch::draw(problem, size, &|draw| problem.inputs.draw(draw)));
        }
        ("random", batches)
    });
    declared.chain(random).map(|(name, mut batches)| {
        let empty = batches.extract_if(.., |batch| batch.inputs.is_empty());
        let mut warnings = Vec::from_iter(
            empty.map(|batch| format!("no legal input of size {} was found", batch.size)),
        );
        assert!(
            !batches.is_empty(),
            "`{}` has no legal input to time in its workload `{name}`",
            problem.name
        );
        // A strategy, for one, gives the same inputs whatever the size.
        let (print, count) = (|input: &DynInput| problem.inputs.print(input), batches.len());
        batches
            .dedup_by(|next, last| next.inputs.iter().map(print).eq(last.inputs.iter().map(print)));
        if batches.len() == 1 && count > 1 {
            warnings
                .push("these inputs ignore the size, so add a `workload` to see growth".to_owned());
        }
        (name, batches, warnings)
    })
}

/// Checks each solver against the first: the reference, unless it is too slow for this size. When
/// the first has had its time, the second takes over, so that every input is compared.
pub(super) fn check_answers(
    problem: &DynProblem,
    parties: &[Party],
    inputs: &[DynInput],
    tally: &mut Tally,
) {
    let (judge, start) = (Judge::new(problem), Instant::now());
    for input in inputs {
        let retired = usize::from(parties.len() > 2 && start.elapsed() > REFERENCE_TIME);
        let running = parties[retired..]
            .iter()
            .copied()
            .filter(|&party| problem.is_for(party, input.value()));
        let (laps, answer) = judge.race(input, &Vec::from_iter(running));
        tally.count_checked(problem, input, answer.as_ref().map(DynAnswer::value), Wants::ALL);
        match laps.into_iter().find_map(|lap| lap.stop) {
            None | Some(Stop::Excused(_)) => {}
            Some(Stop::Failed(failure)) => {
                panic!("{}", DynCounterexample::new(problem, *failure, "the benchmark", 1))
            }
            Some(Stop::Broken(error)) => panic!("{error}"),
        }
    }
}

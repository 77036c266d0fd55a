//! Learns a validator's [`Rules`] from small inputs that were repaired until they passed. The seeds
//! and the amount of work are fixed, so the rules are the same in every search that has the time for them.

use twincheck::__private::values::Random;

use super::Subject;
use super::plan::Plan;
use super::repair::{Effort, Repair};
use super::rules::Rules;
use crate::budget;
use crate::sources::dialogue::Read;
use crate::tuning::validator::{INPUTS_PER_ROUND, LAST_TRIES, RUNS_PER_INPUT, RUNS_PER_ROUND};

/// The size of each round's inputs. Each round keeps what the earlier ones learnt.
const SIZES: [usize; 5] = [3, 5, 6, 8, 12];

#[derive(Default)]
struct Samples {
    accepted: Vec<Vec<Read>>,
    refused: Vec<Vec<Read>>,
}

pub(super) fn rules(subject: &Subject) -> Rules {
    let (mut samples, mut rules) = (Samples::default(), Rules::default());
    for (round, size) in (0..).zip(SIZES) {
        let mut effort = Effort::of_runs(RUNS_PER_ROUND);
        for index in 0..INPUTS_PER_ROUND {
            if effort.is_spent() {
                break;
            }
            let random = &mut Random::for_case(round, index, size);
            // An input that is free to break a rule may show it to be wrong.
            let kept =
                if random.one_in(3) { rules.clone() } else { rules.but_for_one_site(random) };
            let mut repair = Repair::new(subject, &kept, Plan::new(random, subject.max_size));
            let passed = effort.lend(RUNS_PER_INPUT, |effort| repair.until_accepted(effort));
            samples.accepted.extend(passed.map(|heard| heard.reads));
            samples.refused.append(&mut repair.refused);
        }
        if samples.refused.is_empty() && round > 0 {
            break;
        }
        rules = Rules::infer(subject.layout(), &samples.accepted, &samples.refused);
    }
    rules
}

/// What the validator says to nearly every input, if it takes none.
pub(super) fn obstacle(subject: &Subject) -> Option<String> {
    let plan = |seed| Plan::new(&mut Random::seeded(seed, SIZES[0]), subject.max_size);
    let draws = |seed| {
        super::repair::draw(subject, plan(seed)).and_then(|heard| subject.accepted(heard)).is_some()
    };
    // The study is made now, or the search would take its time for the cost of one input.
    let rules = subject.rules();
    // That the time is up is no fault of the validator's.
    if budget::within(None, || (0..LAST_TRIES).any(draws)) {
        return None;
    }
    let mut repair = Repair::new(subject, rules, plan(0));
    repair.until_accepted(&mut Effort::of_runs(RUNS_PER_INPUT));
    Some(match repair.last_rejection {
        Some(message) => {
            format!("no input that was tried gets past its checks, such as: {message}")
        }
        None => "it crashes or does not end on the inputs that were tried".to_owned(),
    })
}

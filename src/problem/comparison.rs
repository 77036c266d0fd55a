//! Turns the user's rules, which may panic, into those of a problem.

use std::sync::Arc;

use super::data::{Comparison, DynProblem};
use super::data::{Features, Rule};
use super::fault::{FailureKind, RunError};
use crate::source::Value;
use crate::support::catch_quietly;
use crate::support::excerpt::cut;
use crate::support::kinds::mix;
use crate::support::printed::is_blank;

type Test = dyn Fn(&dyn Value) -> bool + Send + Sync;
type Acceptance = dyn Fn(&dyn Value, &dyn Value, &dyn Value) -> bool + Send + Sync;

/// `method` is where the user gave it.
pub(super) fn rule(method: &'static str, test: Box<Test>) -> Arc<Rule> {
    Arc::new(move |input| {
        catch_quietly(|| test(input))
            .map_err(|panic| format!("`{method}` {panic}\non {}", cut(input)).into())
    })
}

/// The first rule takes the place of `==`. An answer must pass each later one as well.
pub(super) fn add_acceptance(problem: &mut DynProblem, rule: Arc<Comparison>) {
    let earlier = Arc::clone(&problem.compare);
    problem.compare = match std::mem::replace(&mut problem.has_own_rule, true) {
        true => Arc::new(move |input, expected, actual| {
            earlier(input, expected, actual).and_then(|()| rule(input, expected, actual))
        }),
        false => rule,
    };
}

/// Where several answers are right, the reference may give another in each process, and the search must not
/// depend on that. So it learns only whether there is an answer.
pub(super) const WHETHER_BLANK: Features =
    |_, size, answer, show| show(mix(is_blank(&format!("{answer:?}")).into(), size));

pub(super) fn by_equality(are_equal: fn(&dyn Value, &dyn Value) -> bool) -> Arc<Comparison> {
    Arc::new(move |input, expected, actual| {
        if are_equal(expected, actual) {
            return Ok(());
        }
        if are_equal(expected, expected) {
            return Err(RunError::fault(FailureKind::WrongAnswer, ""));
        }
        let (input, answer) = (cut(input), cut(expected));
        let cause = format!(
            "the reference's answer is not equal to itself, as a NaN is not; compare with \
             `accept_ulps` or `accept_if`\ninput: {input}\nanswer: {answer}"
        );
        Err(RunError::Broken(cause.into()))
    })
}

pub(super) fn by_rule(accepts: Box<Acceptance>) -> Arc<Comparison> {
    Arc::new(move |input, expected, actual| {
        let ask = |answer| catch_quietly(|| accepts(input, expected, answer));
        match ask(actual) {
            Ok(true) => Ok(()),
            Ok(false) => Err(RunError::fault(FailureKind::WrongAnswer, "")),
            // The user's rule may panic on a bad answer, by indexing with it or asserting on it. If
            // it does not panic on the reference's answer, blame the solver and not the rule.
            Err(panic) if ask(expected).is_ok() => {
                Err(RunError::fault(FailureKind::WrongAnswer, format!("`accept_if` {panic}")))
            }
            Err(panic) => {
                let cause =
                    format!("`accept_if` {panic}\non {}\nand {}", cut(input), cut(expected));
                Err(RunError::Broken(cause.into()))
            }
        }
    })
}

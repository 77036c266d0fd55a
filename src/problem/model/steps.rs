//! A sequence of operations, and how a report shows it.

use std::any::Any;
use std::fmt::{self, Debug};
use std::sync::Arc;

use super::answers::{Answers, Said};
use crate::problem::data::{Depicted, DynProblem};
use crate::problem::fault::{Fault, Panicked};
use crate::source::Value;
use crate::support::excerpt::{cut, first_difference};
use crate::support::folding::folded;
use crate::support::kinds::{kind_of, magnitude, mix};

/// Answers start in this column at the latest, however long a call is.
const WIDEST_CALL: usize = 40;
/// So many equal steps in a row are shown as one.
const LEAST_FOLDED: usize = 4;

/// An input of a [`Model`](crate::Model): a start and some operations. It prints as calls.
///
/// ```
/// use twincheck::{Model, Search};
///
/// let counter = Model::new("counter", (), |()| 0_u32)
///     .against(|()| 0_u8)
///     .operation("add", |_| 0..=1000_u32)
///     .runs(|n, &x| *n += x, |n, &x| *n = n.wrapping_add(x as u8))
///     .observe(|&n| n, |&n| n.into());
/// let report = Search::new().run(&counter.problem());
/// assert_eq!(format!("{:?}", report.counterexamples()[0].input()), "new()\nadd(256)");
/// ```
#[derive(Clone)]
pub struct Steps {
    pub(super) start: Arc<dyn Value>,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) struct Step {
    pub(super) operation: usize,
    pub(super) name: Arc<str>,
    pub(super) argument: Arc<dyn Value>,
    /// Whether the model panics on it.
    pub(super) is_refused: bool,
}

/// The states that the model has been in, as far as its answers tell: how often each operation gave each kind of
/// answer, and after which other; and what the checks saw in the end.
pub(super) fn features(input: &dyn Value, _: u64, answers: &dyn Value, show: &mut dyn FnMut(u64)) {
    let (steps, mut seen, mut last) = (&input.get::<Steps>().steps, Vec::new(), 0);
    for Said { step, check, value } in &answers.get::<Answers>().said {
        match (check, step.checked_sub(1)) {
            (None, Some(at)) => {
                let operation = steps[at].operation as u64;
                seen.push(mix(mix(kind_of(value), operation), last));
                last = operation;
            }
            _ if *step == steps.len() => seen.push(kind_of(value)),
            _ => {}
        }
    }
    seen.sort_unstable();
    seen.chunk_by(u64::eq).for_each(|same| show(mix(same[0], magnitude(same.len() as u64))));
}

/// A tuple's own brackets serve as those of the call.
fn call(name: &str, argument: &dyn Value) -> String {
    let argument = format!("{argument:?}");
    if argument.starts_with('(') {
        format!("{name}{argument}")
    } else {
        format!("{name}({argument})")
    }
}

impl Debug for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", call("new", &*self.start))?;
        self.steps.iter().try_for_each(|step| write!(f, "\n{}", call(&step.name, &*step.argument)))
    }
}

fn panic_in(said: &Said) -> Option<&Panicked> {
    (&*said.value as &dyn Any).downcast_ref()
}

fn shown(said: &Said) -> String {
    if panic_in(said).is_some() { "a panic".to_owned() } else { cut(&said.value) }
}

/// The steps with their answers, up to and with the first that is not accepted.
pub(super) fn depict(
    problem: &DynProblem,
    whole: &dyn Value,
    [expected, actual]: [Option<&dyn Value>; 2],
    fault: &Fault,
) -> Depicted {
    let input: &Steps = whole.get();
    let [expected, actual] =
        [expected, actual].map(|answers| answers.map(<dyn Value>::get::<Answers>));
    let alone = |said: &Said| Answers::of(vec![said.clone()]);
    let wrong = expected.zip(actual).and_then(|(expected, actual)| {
        expected.unequal(actual).find(|(expected, actual)| {
            (problem.compare)(whole, &alone(expected), &alone(actual)).is_err()
        })
    });
    let crashed = fault.so_far.as_deref().map(|answers| (answers as &dyn Value).get::<Answers>());
    let last = wrong
        .map(|(one, other)| one.step.min(other.step))
        .or(crashed.and_then(|answers| answers.crashed_at));
    let steps = &input.steps[..input.steps.len().min(last.unwrap_or(usize::MAX))];
    let calls = Vec::from_iter(steps.iter().map(|step| folded(&call(&step.name, &*step.argument))));
    let width = calls.iter().map(|call| call.chars().count()).fold(0, usize::max).min(WIDEST_CALL);
    let mut answers = crashed
        .or(expected)
        .into_iter()
        .flat_map(|all| &all.said)
        .filter(|said| said.check.is_none());

    let line = |(number, call): (usize, &String)| match (
        answers.find(|said| said.step == number).map(shown),
        wrong,
    ) {
        (_, Some((said, _))) if said.step == number && said.check.is_none() => {
            ('>', format!("{call:width$}"))
        }
        (None, _) if crashed.is_some() => ('>', call.clone()),
        (Some(answer), _) if answer != "()" => (' ', format!("{call:width$}  {answer}")),
        _ => (' ', call.clone()),
    };
    let (mut text, mut number) = (format!("      {}", folded(&call("new", &*input.start))), 1);
    for same in Vec::from_iter((1..).zip(&calls).map(line)).chunk_by(PartialEq::eq) {
        let (mark, line) = &same[0];
        match same.len() {
            count @ LEAST_FOLDED.. => text += &format!("\n{number:>4}  {line}  ({count} times)"),
            count => text.extend(
                (number..number + count).map(|number| format!("\n{mark}{number:>3}  {line}")),
            ),
        }
        number += same.len();
    }
    text.extend(wrong.map(|(expected, actual)| difference(expected, actual)));
    Depicted { text, steps: steps.len() }
}

/// What follows the last step.
fn difference(expected: &Said, actual: &Said) -> String {
    let (mut text, who) =
        (String::new(), if panic_in(expected).is_some() { "model" } else { "fast structure" });
    match (panic_in(expected).or(panic_in(actual)), expected.check) {
        // Only `new` has no answer of its own to stand against its panic.
        (Some(Panicked(panic)), _) if expected.step.min(actual.step) == 0 => {
            return format!("\n\nonly the {who} {panic}");
        }
        (_, Some(label)) => text += &format!("\n>     {label}:"),
        _ => {}
    }
    text += &match [expected, actual].map(shown) {
        [expected, actual] if expected.len() + actual.len() <= WIDEST_CALL => {
            format!("  expected {expected}, actual {actual}\n")
        }
        [expected, actual] => format!("\n\nexpected: {expected}\nactual:   {actual}\n"),
    };
    match panic_in(expected).or(panic_in(actual)) {
        Some(Panicked(panic)) => format!("{text}\nthe {who} {panic}"),
        None => text + &first_difference(&expected.value, &actual.value),
    }
}

//! A sequence of operations, its answers, and how a report shows them.

use std::any::Any;
use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use crate::source::Value;
use crate::support::excerpt::cut;
use crate::support::kinds::{kind_of, magnitude, mix};

/// Answers start in this column at the latest, however long a call is.
const WIDEST_CALL: usize = 40;

/// What one step returned.
pub(super) trait StepAnswer: Value {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Value + PartialEq> StepAnswer for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// An input of a [`Model`](crate::Model): a start and some operations. It prints as calls.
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
}

/// What each of some [`Steps`] returned.
#[derive(Debug)]
pub struct Answers(pub(super) Vec<Box<dyn StepAnswer>>);

impl PartialEq for Answers {
    fn eq(&self, other: &Answers) -> bool {
        self.0.len() == other.0.len() && self.first_difference(other).is_none()
    }
}

impl Answers {
    fn first_difference(&self, other: &Answers) -> Option<usize> {
        self.0.iter().zip(&other.0).position(|(one, other)| !one.equals(&**other))
    }
}

/// The states that the model has been in, as far as its answers tell: how often each operation gave each kind of
/// answer, and after which other.
pub(super) fn features(input: &dyn Value, _: u64, answers: &dyn Value, show: &mut dyn FnMut(u64)) {
    let (mut seen, mut last) = (Vec::new(), 0);
    for (step, answer) in input.get::<Steps>().steps.iter().zip(&answers.get::<Answers>().0) {
        let operation = step.operation as u64;
        seen.push(mix(mix(kind_of(answer), operation), last));
        last = operation;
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

/// The steps with their answers, up to and with the first that differs.
pub(super) fn depict(
    input: &dyn Value,
    expected: Option<&dyn Value>,
    actual: Option<&dyn Value>,
) -> String {
    let input: &Steps = input.get();
    let [expected, actual] =
        [expected, actual].map(|answers| answers.map(<dyn Value>::get::<Answers>));
    let wrong =
        expected.zip(actual).and_then(|(expected, actual)| expected.first_difference(actual));
    let shown = &input.steps[..wrong.map_or(input.steps.len(), |at| at + 1)];
    let calls: Vec<String> = shown.iter().map(|step| call(&step.name, &*step.argument)).collect();
    let width = calls.iter().map(|call| call.chars().count()).fold(0, usize::max).min(WIDEST_CALL);
    let answer = |answers: Option<&Answers>, at: usize| {
        Some(cut(answers?.0.get(at)?)).filter(|shown| shown != "()")
    };
    let mut text = format!("      {}", call("new", &*input.start));
    for (at, call) in calls.iter().enumerate() {
        let _ = match (answer(expected, at), answer(actual, at)) {
            (Some(expected), Some(actual)) if wrong == Some(at) => {
                write!(
                    text,
                    "\n>{:>3}  {call:width$}  expected {expected}, actual {actual}",
                    at + 1
                )
            }
            (Some(expected), _) => write!(text, "\n{:>4}  {call:width$}  {expected}", at + 1),
            (None, _) => write!(text, "\n{:>4}  {call}", at + 1),
        };
    }
    text
}

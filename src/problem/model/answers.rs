//! What a structure said along the way, and how two such accounts are compared.

use std::any::{self, Any};
use std::fmt::{self, Debug, Display};
use std::panic::Location;
use std::sync::Arc;

use crate::problem::close::{Close, Difference, Leeway, difference_in_prints};
use crate::problem::fault::SoFar;
use crate::source::Value;

/// What one step or one check returned.
pub(super) trait StepAnswer: Value {
    fn equals(&self, other: &dyn Any) -> bool;

    fn type_name(&self) -> &'static str;
}

impl<T: Value + PartialEq> StepAnswer for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn type_name(&self) -> &'static str {
        any::type_name::<T>()
    }
}

/// A check has no name, so a report gives the call that declared it.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) method: &'static str,
    pub(super) place: &'static Location<'static>,
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {}:{}", self.method, self.place.file(), self.place.line())
    }
}

#[derive(Clone)]
pub(super) struct Said {
    /// How many steps had started.
    pub(super) step: usize,
    /// `None` for the step's own answer.
    pub(super) check: Option<Label>,
    pub(super) value: Arc<dyn StepAnswer>,
}

/// The answer to some [`Steps`](crate::Steps): what each operation and each check returned.
///
/// ```
/// use twincheck::{Answers, Model, Problem, Steps};
///
/// let counter: Problem<Steps, Answers> = Model::new("counter", (), |()| 0_u64)
///     .against(|()| 0_u16)
///     .operation("add", |_| 0..=9_u8)
///     .runs(|n, &x| *n += u64::from(x), |n, &x| *n += u16::from(x))
///     .observe(|&n| n, |&n| n.into())
///     .problem();
/// ```
#[derive(Clone)]
pub struct Answers {
    pub(super) said: Vec<Said>,
    /// The step in which or after which it crashed, if it did. What it has not said then counts for nothing.
    pub(super) crashed_at: Option<usize>,
}

impl SoFar for Answers {
    fn answer(&self) -> Box<dyn Value> {
        Box::new(self.clone())
    }
}

impl Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = Vec::from_iter(self.said.iter().map(|said| &said.value));
        f.debug_tuple("Answers").field(&values).finish()
    }
}

impl PartialEq for Answers {
    fn eq(&self, other: &Answers) -> bool {
        self.ends_like(other) && self.unequal(other).next().is_none()
    }
}

impl Answers {
    pub(super) fn of(said: Vec<Said>) -> Answers {
        Answers { said, crashed_at: None }
    }

    fn ends_like(&self, other: &Answers) -> bool {
        self.said.len() == other.said.len() || other.crashed_at.is_some()
    }

    pub(super) fn unequal<'a>(
        &'a self,
        other: &'a Answers,
    ) -> impl Iterator<Item = (&'a Said, &'a Said)> {
        self.said.iter().zip(&other.said).filter(|(one, other)| !one.value.equals(&*other.value))
    }
}

/// The types of the answers are erased, so their floats are found in their prints.
impl Close for Answers {
    fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
        let difference = |(expected, actual): (&Said, &Said)| {
            let may_be_single = !expected.value.type_name().contains("f64");
            difference_in_prints(&expected.value, &actual.value, may_be_single, leeway)
        };
        self.unequal(actual)
            .find_map(difference)
            .or_else(|| self.ends_like(actual).difference(&true, leeway))
    }
}

/// What a check may return: a `bool`, a `Result`, or `()` if it asserts.
///
/// ```
/// use twincheck::{Holds, Model};
///
/// fn stack<H: Holds>(check: fn(&Vec<u8>) -> H) -> Model<(), Vec<u8>, Vec<u8>> {
///     Model::new("stack", (), |()| Vec::new()).against(|()| Vec::new()).invariant(check)
/// }
///
/// let model = stack(|stack| stack.len() <= stack.capacity());
/// ```
#[diagnostic::on_unimplemented(
    note = "a check returns a `bool`, a `Result`, or `()` if it asserts"
)]
pub trait Holds: IntoHeld {}

impl Holds for () {}

impl Holds for bool {}

impl<T: 'static, E: Debug + 'static> Holds for Result<T, E> {}

pub trait IntoHeld: 'static {
    fn held(self) -> Held;
}

/// Holds what a check returned, if it failed.
#[derive(PartialEq)]
pub struct Held(pub(super) Option<String>);

impl Debug for Held {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or("true"))
    }
}

impl IntoHeld for () {
    fn held(self) -> Held {
        Held(None)
    }
}

impl IntoHeld for bool {
    fn held(self) -> Held {
        Held((!self).then(|| "false".to_owned()))
    }
}

impl<T: 'static, E: Debug + 'static> IntoHeld for Result<T, E> {
    fn held(self) -> Held {
        Held(self.err().map(|error| format!("Err({error:?})")))
    }
}

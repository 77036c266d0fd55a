//! What the engine needs to know about an input type.

use std::fmt::Debug;

use super::Draw;

/// A type that solvers can take. It is implemented for every type that qualifies.
pub trait Input: Clone + Debug + Send + Sync + 'static {}

impl<T: Clone + Debug + Send + Sync + 'static> Input for T {}

/// Shrinking has used up its budget. Pass it on with `?`; the best input so far is kept.
#[derive(Debug)]
pub struct OutOfTime(pub(crate) ());

/// Answers whether a candidate is legal and still fails in the same way.
pub type Fails<'a, I> = dyn FnMut(&I) -> Result<bool, OutOfTime> + 'a;

/// Draws the inputs of a problem. Only [`draw`](Self::draw) is required: a failure is shrunk,
/// saved and fuzzed through the choices that it was drawn from.
///
/// [`generate`](crate::generate) has ready-made ones, and makes one from a closure.
pub trait Generator: Send + Sync + 'static {
    /// What it generates.
    type Input: Input;

    /// One random input, or `None` to have the attempt counted as rejected. The same choices must
    /// give the same input.
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input>;

    /// Moves of your own, for when editing the choices gets no further, or an input has none
    /// because it is an example. Offers simpler inputs to `fails`, moving `input` to each that it
    /// accepts.
    ///
    /// One pass is enough: the engine calls again while there is progress, and never runs two
    /// candidates that [`print`](Self::print) alike.
    fn shrink(
        &self,
        input: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        super::shrink::by_choices(self, input, fails).map(drop)
    }

    /// Appends the values of the choices from which `draw` makes `input`. False if it cannot tell.
    #[doc(hidden)]
    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        let _ = (input, values);
        false
    }

    /// A quicker way to the sequence that single draws would give, where there is one. It draws
    /// nothing if it gives `None`.
    #[doc(hidden)]
    fn draw_in_bulk(&self, draw: &mut Draw<'_>, length: usize) -> Option<Vec<Self::Input>> {
        let _ = (draw, length);
        None
    }

    /// Whether a draw costs about as much as a run of a solver, so that shrinking must spare both.
    #[doc(hidden)]
    fn is_slow_to_draw(&self) -> bool {
        false
    }

    /// Inputs that are worth trying by name rather than by chance.
    fn families(&self) -> Vec<Family<Self::Input>> {
        Vec::new()
    }

    /// The largest [`Draw::size`] that still makes a difference.
    fn largest(&self) -> usize {
        100
    }

    /// The longest side, length or count in `input`.
    fn size(&self, input: &Self::Input) -> usize {
        self.weight(input)
    }

    /// How much there is to read, in cells or elements. Of two shrunk failures, the lighter wins.
    fn weight(&self, input: &Self::Input) -> usize {
        self.print(input).len()
    }

    /// The input as reports show it and regression files store it.
    fn print(&self, input: &Self::Input) -> String {
        format!("{input:?}")
    }

    /// Reads what [`print`](Self::print) wrote from the front of `text`, and advances past it.
    /// Without this, a failure is saved as its choices, which a change to `draw` may outdate.
    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        let _ = text;
        Err("this generator does not implement `read`".to_owned())
    }
}

/// When in the search a family is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Smallest,
    Edge { size: usize },
    Exhaustive,
}

type Member<I> = Box<dyn Fn(u64, &mut Draw<'_>) -> Option<I> + Send + Sync>;

/// A named, numbered set of inputs.
pub struct Family<I> {
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) count: u64,
    pub(crate) member: Member<I>,
}

impl<I: 'static> Family<I> {
    /// A few of the very smallest inputs, tried before anything that is generated.
    pub fn smallest(
        name: impl Into<String>,
        count: u64,
        member: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        Family {
            name: name.into(),
            role: Role::Smallest,
            count,
            member: Box::new(move |index, _| Some(member(index))),
        }
    }

    /// Inputs at an extreme of the rules, tried just before random inputs reach `size`.
    pub fn edge(
        name: impl Into<String>,
        size: usize,
        count: u64,
        member: impl Fn(u64, &mut Draw<'_>) -> Option<I> + Send + Sync + 'static,
    ) -> Self {
        Family { name: name.into(), role: Role::Edge { size }, count, member: Box::new(member) }
    }

    /// *Every* input that `name` describes. The report calls it exhausted only if all have run.
    pub fn exhaustive(
        name: impl Into<String>,
        count: u64,
        member: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        Family { role: Role::Exhaustive, ..Family::smallest(name, count, member) }
    }

    pub(crate) fn map<T>(self, convert: impl Fn(I) -> T + Send + Sync + 'static) -> Family<T> {
        let member = self.member;
        Family {
            name: self.name,
            role: self.role,
            count: self.count,
            member: Box::new(move |index, draw| member(index, draw).map(&convert)),
        }
    }
}

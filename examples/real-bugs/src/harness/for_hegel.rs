//! hegel's search, and its usual generator for each one that the tests use.

use std::ops::{Range, RangeInclusive};

use hegel::generators::{self as gs, BoxedGenerator, Generator, Integer};
use hegel::stateful::{Invariant, Rule, StateMachine};
use hegel::{Database, HealthCheck, Hegel, Settings, TestCase, Verbosity};
use twincheck::Input;
use twincheck::generate::Buffer;

pub(super) fn search(seed: u64, test: impl Fn(TestCase)) {
    let settings = Settings::new()
        .seed(Some(seed))
        .derandomize(false)
        .test_cases(u32::MAX.into())
        .database(Database::Disabled)
        .suppress_health_check(HealthCheck::all())
        .verbosity(Verbosity::Quiet);
    let stop_if_late = super::timer();
    let timed = |case| {
        stop_if_late();
        test(case);
    };
    Hegel::new(timed).settings(settings).run();
}

/// Runs a state machine whose rules are the numbers below `rules`.
pub(super) fn run_machine(case: TestCase, rules: usize, steps: usize, apply: Apply) {
    hegel::stateful::machine(Machine { rules, apply }).steps(steps as i64).run(case);
}

type Apply<'a> = &'a mut dyn FnMut(usize, &TestCase);

struct Machine<'a> {
    rules: usize,
    apply: Apply<'a>,
}

impl StateMachine for Machine<'_> {
    fn rules(&self) -> Vec<Rule<Self>> {
        // A rule is a plain function, so it cannot capture its number.
        macro_rules! numbered {
            ($($n:literal)+) => {
                vec![$(Rule::new(stringify!($n), 1.0, |it: &mut Self, case| (it.apply)($n, &case))),+]
            };
        }
        numbered!(0 1 2 3 4 5 6 7).drain(..self.rules).collect()
    }

    fn invariants(&self) -> Vec<Invariant<Self>> {
        Vec::new()
    }
}

type Boxed<T> = BoxedGenerator<'static, T>;

/// What twincheck and proptest take as a generator: also a range, or a tuple of generators.
pub trait Values<T> {
    fn generator(self) -> Boxed<T>;
}

impl<T> Values<T> for Boxed<T> {
    fn generator(self) -> Boxed<T> {
        self
    }
}

impl<T: Input + Integer> Values<T> for RangeInclusive<T> {
    fn generator(self) -> Boxed<T> {
        gs::integers().min_value(*self.start()).max_value(*self.end()).boxed()
    }
}

impl<T: Input + Integer> Values<T> for Range<T>
where
    Self: DoubleEndedIterator<Item = T>,
{
    fn generator(mut self) -> Boxed<T> {
        (self.start..=self.next_back().expect("the range is not empty")).generator()
    }
}

impl<A: Input, B: Input, X: Values<A>, Y: Values<B>> Values<(A, B)> for (X, Y) {
    fn generator(self) -> Boxed<(A, B)> {
        hegel::tuples!(boxed(self.0), boxed(self.1)).boxed()
    }
}

impl<A: Input, B: Input, C: Input, X: Values<A>, Y: Values<B>, Z: Values<C>> Values<(A, B, C)>
    for (X, Y, Z)
{
    fn generator(self) -> Boxed<(A, B, C)> {
        hegel::tuples!(boxed(self.0), boxed(self.1), boxed(self.2)).boxed()
    }
}

pub fn boxed<T>(values: impl Values<T>) -> Boxed<T> {
    values.generator()
}

pub fn any<T: Whole>() -> Boxed<T> {
    T::all()
}

/// Stands in for `DefaultGenerator`, whose strings have another greatest length.
pub trait Whole: Sized {
    fn all() -> Boxed<Self>;
}

macro_rules! whole {
    ($($type:ty),+) => {
        $(impl Whole for $type {
            fn all() -> Boxed<Self> {
                gs::default::<Self>().boxed()
            }
        })+
    };
}

whole!(bool, u8, u16, i32, i64, f32, f64, (u8, u8));

impl Whole for String {
    fn all() -> Boxed<Self> {
        text(0..=130)
    }
}

pub fn just<T: Input>(value: T) -> Boxed<T> {
    gs::just(value).boxed()
}

pub fn option<T: Input>(values: impl Values<T>) -> Boxed<Option<T>> {
    gs::optional(boxed(values)).boxed()
}

pub fn vec<T: Input>(values: impl Values<T>, lengths: RangeInclusive<usize>) -> Boxed<Vec<T>> {
    gs::vecs(boxed(values)).min_size(*lengths.start()).max_size(*lengths.end()).boxed()
}

pub fn bytes(lengths: RangeInclusive<usize>) -> Boxed<Buffer> {
    let all = gs::binary().min_size(*lengths.start()).max_size(*lengths.end()).boxed();
    boxed((all, 0..64_usize)).map(|(all, offset)| Buffer::new(&all, offset)).boxed()
}

pub fn text(lengths: RangeInclusive<usize>) -> Boxed<String> {
    gs::text().min_size(*lengths.start()).max_size(*lengths.end()).boxed()
}

pub fn string(alphabet: &str, lengths: RangeInclusive<usize>) -> Boxed<String> {
    gs::text().alphabet(alphabet).min_size(*lengths.start()).max_size(*lengths.end()).boxed()
}

pub fn regex(pattern: &str) -> Boxed<String> {
    gs::from_regex(pattern).boxed()
}

//! proptest's search, and its usual strategy for each generator that the tests use.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use proptest::strategy::{BoxedStrategy, Strategy};
use proptest::test_runner::{Config, RngSeed, TestRunner};
pub use proptest::{collection::vec, option::of as option, strategy::Just as just};
use twincheck::generate::Buffer;

pub(super) fn search<T: Debug>(inputs: &BoxedStrategy<T>, seed: u64, agrees: impl Fn(&T) -> bool) {
    let mut runner = TestRunner::new(Config {
        cases: u32::MAX,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    });
    let stop_if_late = super::timer();
    let result = runner.run(inputs, |input| {
        stop_if_late();
        super::require(|| agrees(&input));
        Ok(())
    });
    result.expect("no case is rejected");
}

pub fn boxed<S: Strategy + 'static>(values: S) -> BoxedStrategy<S::Value> {
    values.boxed()
}

pub fn any<T: Whole>() -> impl Strategy<Value = T> {
    T::all()
}

/// Stands in for `Arbitrary`, which leaves out NaN, the infinities and control characters, and ends
/// strings at 32 characters.
pub trait Whole: Debug + Sized {
    fn all() -> impl Strategy<Value = Self>;
}

macro_rules! whole {
    ($($($type:ty),+ => $strategy:expr;)+) => {
        $($(impl Whole for $type {
            fn all() -> impl Strategy<Value = Self> {
                $strategy
            }
        })+)+
    };
}

whole! {
    bool, u8, u16, i32, i64, (u8, u8) => proptest::arbitrary::any::<Self>();
    f32 => proptest::num::f32::ANY;
    f64 => proptest::num::f64::ANY;
    String => text(0..=130);
}

pub fn bytes(lengths: RangeInclusive<usize>) -> impl Strategy<Value = Buffer> {
    (vec(any::<u8>(), lengths), 0..64_usize).prop_map(|(all, offset)| Buffer::new(&all, offset))
}

pub fn text(lengths: RangeInclusive<usize>) -> impl Strategy<Value = String> {
    vec(proptest::char::any(), lengths).prop_map(String::from_iter)
}

pub fn string(alphabet: &str, lengths: RangeInclusive<usize>) -> impl Strategy<Value = String> {
    let characters = proptest::sample::select(Vec::from_iter(alphabet.chars()));
    vec(characters, lengths).prop_map(String::from_iter)
}

pub fn regex(pattern: &str) -> impl Strategy<Value = String> + use<> {
    proptest::string::string_regex(pattern).expect("the pattern is valid")
}

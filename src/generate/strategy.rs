//! A proptest strategy as a generator.
//!
//! A strategy takes its randomness from proptest and not from a [`Draw`], so the passes cannot edit
//! its values and a fuzzer cannot steer them. It is shrunk by its own tree, and by the second search.
//!
//! As a generator, its choices are a seed and a walk through that tree. A problem that is made from a strategy
//! alone keeps the two in a recipe, which is what its regression files hold.

use std::marker::PhantomData;
use std::sync::Arc;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::recipe;
use crate::choice::walk::Turn;
use crate::choice::{Draw, Site};
use crate::problem::{Answer, Problem};
use crate::shrink::OutOfTime;
use crate::source::{DynInput, Fails, Generator, Input, Source};
use crate::tuning::shrink::MOST_TURNS;
use crate::tuning::values::DEFAULT_LARGEST;

/// A recipe is a seed, then the steps taken in the strategy's tree.
const SEED_BYTES: usize = 32;
const SIMPLIFY: u8 = 0;
const COMPLICATE: u8 = 1;

/// The values of a proptest [`Strategy`], as a generator that can sit in a tuple, a vector or a model.
///
/// A boxed or recursive strategy cannot be shared between threads, so give the function that makes it. Its values
/// shrink as proptest would shrink them. The search cannot vary them, and a fuzzer cannot steer them.
///
/// ```
/// use proptest::prelude::Strategy;
/// use twincheck::{Problem, Search, generate};
///
/// let inputs = (generate::strategy(1..1000_u32), generate::strategy(|| (0..32_u32).boxed()));
/// let problem = Problem::new("scale", inputs, |&(n, bits)| u64::from(n) << bits)
///     .solver("narrow", |&(n, bits)| u64::from(n << bits));
/// let &(n, bits) = Search::new().run(&problem).counterexamples()[0].input();
/// assert_eq!(u64::from(n) << bits, 1 << 32);
/// ```
pub fn strategy<M, S: IntoStrategy<M>>(strategy: S) -> impl Generator<Input = S::Value> + Clone {
    Arc::new(Strategies(strategy.erased(), PhantomData))
}

/// What [`strategy`] takes: a `Strategy` that is `Send` and `Sync`, or a function that makes any. The compiler
/// infers `M`, which tells the two apart.
///
/// ```
/// use twincheck::{Generator, generate::*};
///
/// fn with_index<M, S: IntoStrategy<M>>(values: S) -> impl Generator<Input = (S::Value, usize)> {
///     (strategy(values), 0..10)
/// }
/// ```
#[diagnostic::on_unimplemented(
    note = "for a strategy that is boxed or recursive, pass a closure that makes it"
)]
pub trait IntoStrategy<M>: MakesTrees<M> {
    /// What the strategy generates.
    type Value: Input;
}

pub trait MakesTrees<M> {
    fn erased(self) -> StrategyValues;
}

impl<S: Strategy<Value: Input> + Send + Sync + 'static> IntoStrategy<()> for S {
    type Value = S::Value;
}

impl<S: Strategy<Value: Input> + Send + Sync + 'static> MakesTrees<()> for S {
    fn erased(self) -> StrategyValues {
        let shared = Arc::new(self);
        MakesTrees::<fn()>::erased(move || Arc::clone(&shared))
    }
}

impl<S: Strategy<Value: Input>, F: Fn() -> S + Send + Sync + 'static> IntoStrategy<fn()> for F {
    type Value = S::Value;
}

impl<S: Strategy<Value: Input>, F: Fn() -> S + Send + Sync + 'static> MakesTrees<fn()> for F {
    fn erased(self) -> StrategyValues {
        StrategyValues(Box::new(move |runner, visit| {
            if let Ok(mut tree) = self().new_tree(runner) {
                visit(&mut tree);
            }
        }))
    }
}

struct Strategies<T>(StrategyValues, PhantomData<fn() -> T>);

impl<T: Input> Generator for Strategies<T> {
    type Input = T;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<T> {
        Some(self.0.walked(draw, site)?.get::<T>().clone())
    }

    fn largest(&self) -> usize {
        DEFAULT_LARGEST
    }

    fn knows_size(&self) -> bool {
        false
    }
}

impl<I: Input, O: Answer> Problem<I, O> {
    /// A problem whose inputs come from a proptest [`Strategy`].
    ///
    /// It takes the function that makes the strategy, because boxed and recursive strategies
    /// cannot be shared between threads. To combine one with other generators, use [`strategy()`].
    pub fn from_strategy<S: Strategy<Value = I>>(
        name: &str,
        strategy: impl Fn() -> S + Send + Sync + 'static,
        reference: impl Fn(&I) -> O + Send + Sync + 'static,
    ) -> Self {
        Self::from_source(name, Arc::new(MakesTrees::<fn()>::erased(strategy)), reference)
    }
}

/// A strategy's value, and the way to simpler ones.
trait Tree {
    fn input(&self) -> DynInput;

    /// False if there is nowhere to go.
    fn take_step(&mut self, step: u8) -> bool;
}

impl<T: ValueTree<Value: Input>> Tree for T {
    fn input(&self) -> DynInput {
        DynInput::new(self.current())
    }

    fn take_step(&mut self, step: u8) -> bool {
        if step == SIMPLIFY { self.simplify() } else { self.complicate() }
    }
}

/// Makes a tree and lends it out, unless the strategy rejects the attempt.
type NewTree = dyn Fn(&mut TestRunner, &mut dyn FnMut(&mut dyn Tree)) + Send + Sync;

pub struct StrategyValues(Box<NewTree>);

impl StrategyValues {
    /// What `visit` makes of the tree that `recipe` leads to.
    fn with_tree<T>(
        &self,
        recipe: &[u8],
        config: Config,
        mut visit: impl FnMut(&mut dyn Tree) -> T,
    ) -> Option<T> {
        let (seed, steps) = recipe.split_at_checked(SEED_BYTES)?;
        let (rng, mut result) = (TestRng::from_seed(RngAlgorithm::ChaCha, seed), None);
        (self.0)(&mut TestRunner::new_with_rng(config, rng), &mut |tree| {
            for &step in steps {
                tree.take_step(step);
            }
            result = Some(visit(tree));
        });
        result
    }

    fn walked(&self, draw: &mut Draw<'_>, site: Site) -> Option<DynInput> {
        let seed = draw.opaque_at(site.part(0), |random| random.up_to(u64::MAX)).to_le_bytes();
        self.with_tree(&seed.repeat(SEED_BYTES / seed.len()), fixed_config(), |tree| {
            draw.walk(site.part(1), &mut |turn| {
                tree.take_step(if turn == Turn::Simplify { SIMPLIFY } else { COMPLICATE })
            });
            tree.input()
        })
    }

    fn build(&self, recipe: &[u8], config: Config) -> Option<DynInput> {
        self.with_tree(recipe, config, |tree| tree.input().with_recipe(recipe))
    }
}

/// proptest's own defaults. Its variables would change what a recipe builds.
fn fixed_config() -> Config {
    Config {
        cases: 256,
        max_local_rejects: 65_536,
        max_flat_map_regens: 1_000_000,
        max_default_size_range: 100,
        ..Config::default()
    }
}

impl Source for StrategyValues {
    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        let mut random = draw.recipe();
        self.build(&[(); SEED_BYTES].map(|()| random.byte()), fixed_config())
    }

    fn shrink(&self, input: &DynInput, fails: &mut Fails<'_, DynInput>) -> Result<(), OutOfTime> {
        let descend = |tree: &mut dyn Tree| {
            let (mut recipe, mut step) = (input.recipe().to_vec(), SIMPLIFY);
            while recipe.len() < MOST_TURNS && tree.take_step(step) {
                recipe.push(step);
                step =
                    if fails(&tree.input().with_recipe(&recipe))? { SIMPLIFY } else { COMPLICATE };
            }
            Ok(())
        };
        self.with_tree(input.recipe(), fixed_config(), descend).unwrap_or(Ok(()))
    }

    fn largest(&self) -> usize {
        DEFAULT_LARGEST
    }

    fn print(&self, input: &DynInput) -> String {
        recipe::print(input)
    }

    fn read(&self, text: &mut &str) -> Result<DynInput, String> {
        let whole = std::mem::take(text);
        let read = |config: fn() -> Config| {
            recipe::read(&mut { whole }, &|recipe| self.build(recipe, config()))
        };
        // An earlier release may have saved it under the variables that are set now.
        read(fixed_config).or_else(|_| read(Config::default))
    }
}

//! A proptest strategy as a generator.
//!
//! A strategy takes its randomness from proptest and not from a [`Draw`], so the passes cannot edit
//! its values and a fuzzer cannot steer them. It is shrunk by its own tree, and by the second search.

use std::sync::Arc;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::recipe;
use crate::choice::Draw;
use crate::problem::{Answer, Problem};
use crate::shrink::OutOfTime;
use crate::source::{DynInput, Fails, Input, Source};
use crate::tuning::values::DEFAULT_LARGEST;

/// A recipe is a seed, then the steps taken in the strategy's tree.
const SEED_BYTES: usize = 32;
const SIMPLIFY: u8 = 0;
const COMPLICATE: u8 = 1;
/// What proptest itself allows a run of 4,096 cases.
const MOST_STEPS: usize = 16_384;

impl<I: Input, O: Answer> Problem<I, O> {
    /// A problem whose inputs come from a proptest [`Strategy`].
    ///
    /// It takes the function that makes the strategy, because boxed and recursive strategies
    /// cannot be shared between threads. A fuzzer's coverage cannot guide a strategy.
    pub fn from_strategy<S: Strategy<Value = I>>(
        name: &str,
        strategy: impl Fn() -> S + Send + Sync + 'static,
        reference: impl Fn(&I) -> O + Send + Sync + 'static,
    ) -> Self {
        let new_tree = move |runner: &mut TestRunner, visit: &mut dyn FnMut(&mut dyn Tree)| {
            if let Ok(mut tree) = strategy().new_tree(runner) {
                visit(&mut tree);
            }
        };
        Self::from_source(name, Arc::new(StrategyValues(Box::new(new_tree))), reference)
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

struct StrategyValues(Box<NewTree>);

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
            while recipe.len() < MOST_STEPS && tree.take_step(step) {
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

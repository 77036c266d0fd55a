//! A proptest strategy as a generator.
//!
//! A strategy takes its randomness from proptest and not from a [`Draw`], so the passes cannot edit
//! its values and a fuzzer cannot steer them. It is shrunk by its own tree, and by the second search.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::recipe;
use crate::engine::sample::Sample;
use crate::engine::shrink::stretches::adopt;
use crate::engine::solver::Function;
use crate::{Answer, Draw, Fails, Generator, Input, OutOfTime, Problem};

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
        Self::assemble(name, StrategyValues(strategy), Function(reference))
    }
}

struct StrategyValues<F>(F);

impl<S: Strategy, F: Fn() -> S> StrategyValues<F> {
    fn tree(&self, recipe: &[u8], config: Config) -> Option<S::Tree> {
        let (seed, steps) = recipe.split_at_checked(SEED_BYTES)?;
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, seed);
        let mut runner = TestRunner::new_with_rng(config, rng);
        let mut tree = (self.0)().new_tree(&mut runner).ok()?;
        for &step in steps {
            take_step(&mut tree, step);
        }
        Some(tree)
    }

    fn build(&self, recipe: Vec<u8>, config: Config) -> Option<Sample<S::Value>> {
        self.tree(&recipe, config).map(|tree| Sample { input: tree.current(), recipe })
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

fn take_step(tree: &mut impl ValueTree, step: u8) -> bool {
    match step {
        SIMPLIFY => tree.simplify(),
        _ => tree.complicate(),
    }
}

impl<S, F> Generator for StrategyValues<F>
where
    S: Strategy<Value: Input>,
    F: Fn() -> S + Send + Sync + 'static,
{
    type Input = Sample<S::Value>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        let mut random = draw.recipe();
        self.build((0..SEED_BYTES).map(|_| random.byte()).collect(), fixed_config())
    }

    fn shrink(
        &self,
        sample: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        let Some(mut tree) = self.tree(&sample.recipe, fixed_config()) else { return Ok(()) };
        let (mut recipe, mut step) = (sample.recipe.clone(), SIMPLIFY);
        while recipe.len() < MOST_STEPS && take_step(&mut tree, step) {
            recipe.push(step);
            let candidate = Sample { input: tree.current(), recipe: recipe.clone() };
            step = if adopt(sample, candidate, fails)? { SIMPLIFY } else { COMPLICATE };
        }
        Ok(())
    }

    fn print(&self, sample: &Self::Input) -> String {
        recipe::print(sample)
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        let whole = std::mem::take(text);
        let read = |config| recipe::read(&mut { whole }, |recipe| self.build(recipe, config));
        // An earlier release may have saved it under the variables that are set now.
        read(fixed_config()).or_else(|_| read(Config::default()))
    }
}

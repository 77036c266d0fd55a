//! Generators for types that the harness cannot look into: `Arbitrary` types and proptest
//! strategies. It shrinks the bytes that such a value was built from.

use std::marker::PhantomData;

use arbitrary::{Arbitrary, Unstructured};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::reduce::{adopt, delete_stretches};
use super::source::Sample;
use super::{Draw, Fails, Generator, Input, OutOfTime};

/// Builds values from bytes.
pub(crate) trait Recipes: Send + Sync + 'static {
    type Value: Input;

    fn invent(&self, draw: &mut Draw<'_>) -> Vec<u8>;

    fn build(&self, recipe: &[u8]) -> Option<Self::Value>;

    fn simplify(
        &self,
        sample: &mut Sample<Self::Value>,
        fails: &mut Fails<'_, Sample<Self::Value>>,
    ) -> Result<(), OutOfTime>;

    fn sample(&self, recipe: Vec<u8>) -> Option<Sample<Self::Value>> {
        self.build(&recipe).map(|input| Sample { input, recipe })
    }
}

const RECIPE_LINE: &str = "\nrecipe: ";

pub(crate) struct FromRecipes<R>(pub(crate) R);

impl<R: Recipes> Generator for FromRecipes<R> {
    type Input = Sample<R::Value>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        self.0.sample(self.0.invent(draw))
    }

    fn shrink(
        &self,
        sample: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        self.0.simplify(sample, fails)
    }

    fn weight(&self, sample: &Self::Input) -> usize {
        self.print(sample).len()
    }

    fn print(&self, sample: &Self::Input) -> String {
        format!("{:?}", sample.input)
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        let (shown, hex) =
            std::mem::take(text).rsplit_once(RECIPE_LINE).ok_or("it has no `recipe:` line")?;
        let recipe = (hex.split_whitespace())
            .map(|byte| u8::from_str_radix(byte, 16))
            .collect::<Result<_, _>>()
            .map_err(|_| "its `recipe:` line is not hexadecimal bytes")?;
        // Characters are compared unordered, since a hash map prints in another order each time.
        let characters = |text: &str| {
            let mut characters: Vec<char> = text.trim().chars().collect();
            characters.sort_unstable();
            characters
        };
        (self.0.sample(recipe))
            .filter(|sample| characters(&self.print(sample)) == characters(shown))
            .ok_or_else(|| {
                "the generator has changed and no longer builds this input; keep it with \
                 `Problem::example` and delete the file"
                    .to_owned()
            })
    }
}

/// What follows the printed input in a regression file.
pub(crate) fn stored_form(recipe: &[u8]) -> String {
    if recipe.is_empty() {
        return String::new();
    }
    let bytes: Vec<String> = recipe.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{RECIPE_LINE}{}", bytes.join(" "))
}

pub(crate) struct ArbitraryValues<T>(pub(crate) PhantomData<fn() -> T>);

impl<T: Input + for<'a> Arbitrary<'a>> ArbitraryValues<T> {
    /// How many bytes of `recipe` a value takes.
    fn appetite(recipe: &[u8]) -> usize {
        let mut bytes = Unstructured::new(recipe);
        T::arbitrary(&mut bytes).map_or(0, |_| recipe.len() - bytes.len())
    }

    /// Keeps a zero where the recipe would be empty, which reads the same and can be stored.
    fn try_recipe(
        &self,
        sample: &mut Sample<T>,
        mut recipe: Vec<u8>,
        fails: &mut Fails<'_, Sample<T>>,
    ) -> Result<bool, OutOfTime> {
        recipe.resize(recipe.len().max(1), 0);
        (self.sample(recipe)).map_or(Ok(false), |candidate| adopt(sample, candidate, fails))
    }
}

impl<T: Input + for<'a> Arbitrary<'a>> Recipes for ArbitraryValues<T> {
    type Value = T;

    fn invent(&self, draw: &mut Draw<'_>) -> Vec<u8> {
        // Runs of 00 and FF make the small, negative and extreme numbers that noise never does.
        let plain_share = draw.pick(&[0, 4, 7, 8]);
        let plain = draw.pick(&[[0, 0, 0, 1], [0, 0, 0xff, 0xff], [0xff, 0xff, 0xff, 0x7f]]);
        let growth = draw.length(0..=usize::MAX / 2);
        let mut recipe: Vec<u8> = (0..64 + 16 * growth)
            .map(|_| match draw.below(8) < plain_share {
                true => draw.pick(&plain),
                false => draw.below(256) as u8,
            })
            .collect();

        // A derived collection goes on while a flag byte is odd, so it averages one element. Which
        // bytes are flags is unknown: keep each change that makes the value take more bytes.
        let mut appetite = Self::appetite(&recipe);
        for _ in 0..4 * growth {
            let reach = draw.pick(&[1, 16, appetite]).min(appetite);
            let Some(flag) = appetite.checked_sub(1 + draw.below(reach)) else {
                break;
            };
            recipe[flag] ^= 1;
            match Self::appetite(&recipe) {
                more if more > appetite => appetite = more,
                _ => recipe[flag] ^= 1,
            }
        }
        recipe
    }

    fn build(&self, recipe: &[u8]) -> Option<T> {
        T::arbitrary(&mut Unstructured::new(recipe)).ok()
    }

    fn simplify(
        &self,
        sample: &mut Sample<T>,
        fails: &mut Fails<'_, Sample<T>>,
    ) -> Result<(), OutOfTime> {
        // Dropping unread bytes changes no value, so there is nothing to run.
        let mut read = sample.recipe.clone();
        read.truncate(Self::appetite(&read).max(1));
        let print = |sample: &Sample<T>| format!("{:?}", sample.input);
        if let Some(trimmed) = self.sample(read).filter(|new| print(new) == print(sample)) {
            *sample = trimmed;
        }
        let without = |recipe: &[u8], start: usize, end: usize| {
            [&recipe[..start], recipe.get(end..).unwrap_or(&[])].concat()
        };
        delete_stretches(sample.recipe.len(), |stretch| {
            let recipe = without(&sample.recipe, stretch.start, stretch.end);
            Ok(!recipe.is_empty() && self.try_recipe(sample, recipe, fails)?)
        })?;
        // An element is a flag and its fields: any small width, at any offset.
        for width in (3..=17).rev() {
            for start in (0..sample.recipe.len().saturating_sub(width - 1)).rev() {
                if start < sample.recipe.len() {
                    let recipe = without(&sample.recipe, start, start + width);
                    self.try_recipe(sample, recipe, fails)?;
                }
            }
        }
        for at in (0..sample.recipe.len()).rev() {
            let byte = sample.recipe[at];
            for lower in [0, 1, byte / 2, byte.saturating_sub(1)] {
                let mut recipe = sample.recipe.clone();
                recipe[at] = lower;
                if lower < byte && self.try_recipe(sample, recipe, fails)? {
                    break;
                }
            }
        }
        Ok(())
    }
}

const SEED_BYTES: usize = 32;
const SIMPLIFY: u8 = 0;
const COMPLICATE: u8 = 1;

/// A recipe is a seed, then the steps taken in the strategy's own shrinking tree.
pub(crate) struct StrategyValues<F>(pub(crate) F);

impl<S: Strategy, F: Fn() -> S> StrategyValues<F> {
    fn tree(&self, recipe: &[u8]) -> Option<S::Tree> {
        let (seed, steps) = recipe.split_at_checked(SEED_BYTES)?;
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, seed);
        let mut runner = TestRunner::new_with_rng(Config::default(), rng);
        let mut tree = (self.0)().new_tree(&mut runner).ok()?;
        for &step in steps {
            take_step(&mut tree, step);
        }
        Some(tree)
    }
}

fn take_step(tree: &mut impl ValueTree, step: u8) -> bool {
    match step {
        SIMPLIFY => tree.simplify(),
        _ => tree.complicate(),
    }
}

impl<S, F> Recipes for StrategyValues<F>
where
    S: Strategy<Value: Input>,
    F: Fn() -> S + Send + Sync + 'static,
{
    type Value = S::Value;

    fn invent(&self, draw: &mut Draw<'_>) -> Vec<u8> {
        (0..SEED_BYTES).map(|_| draw.below(256) as u8).collect()
    }

    fn build(&self, recipe: &[u8]) -> Option<S::Value> {
        self.tree(recipe).map(|tree| tree.current())
    }

    fn simplify(
        &self,
        sample: &mut Sample<S::Value>,
        fails: &mut Fails<'_, Sample<S::Value>>,
    ) -> Result<(), OutOfTime> {
        let Some(mut tree) = self.tree(&sample.recipe) else {
            return Ok(());
        };
        let mut recipe = sample.recipe.clone();
        let mut step = SIMPLIFY;
        while take_step(&mut tree, step) {
            recipe.push(step);
            let candidate = Sample { input: tree.current(), recipe: recipe.clone() };
            // `fails` refuses a repeat, but the tree must hear that the current value still fails.
            let unchanged = format!("{:?}", candidate.input) == format!("{:?}", sample.input);
            let still_fails = adopt(sample, candidate, fails)? || unchanged;
            step = if still_fails { SIMPLIFY } else { COMPLICATE };
        }
        Ok(())
    }
}

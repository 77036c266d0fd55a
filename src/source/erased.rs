//! A source of inputs as the engine sees it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::family::Family;
use super::generator::{Fails, Generator};
use super::input::DynInput;
use crate::choice::{Budget, Draw, Edit, Site};
use crate::shrink::OutOfTime;
use crate::tuning::search::REDRAWS;
use crate::values::Random;

/// A [`Generator`] of inputs of any type. The methods that both have mean the same.
pub trait Source: Send + Sync {
    /// The input that these choices stand for.
    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput>;

    /// A random input. A source that must make up its values in bulk does that here, from
    /// [`Draw::recipe`], and lets [`write_choices`](Self::write_choices) work out the trace.
    fn invent(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.draw(draw)
    }

    /// Like [`draw`](Self::draw), when all choices will be tried in turn. It should ask for no more
    /// than it needs.
    fn enumerate(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.draw(draw)
    }

    fn shrink(&self, _: &DynInput, _: &mut Fails<'_, DynInput>) -> Result<(), OutOfTime> {
        Ok(())
    }

    fn write_choices(&self, _: &DynInput, _values: &mut Vec<i128>) -> bool {
        false
    }

    fn families(&self) -> Vec<Family<DynInput>> {
        Vec::new()
    }

    fn largest(&self) -> usize;

    fn size(&self, input: &DynInput) -> usize {
        self.weight(input)
    }

    fn weight(&self, input: &DynInput) -> usize {
        self.print(input).len()
    }

    fn print(&self, input: &DynInput) -> String;

    fn read(&self, _text: &mut &str) -> Result<DynInput, String> {
        Err("these inputs cannot be read from a regression file".to_owned())
    }

    fn cost(&self) -> DrawCost {
        DrawCost::CHEAP
    }

    /// What a search that has ended is to be held against.
    fn domain(&self) -> Domain {
        Domain { largest: self.largest(), ..Domain::default() }
    }

    /// Adds the place of each of the domain's operations that `input` has.
    fn operations_in(&self, _: &DynInput, _places: &mut BTreeSet<usize>) {}

    /// The choices for a saved input that is `shown`, if it had these `values` before its source changed.
    fn renumber(&self, _shown: &str, _values: &[i128], _size: usize) -> Option<Vec<i128>> {
        None
    }

    /// Whether choices that chance would never make, such as all equal, still give a legal input.
    fn may_be_shaped(&self) -> bool {
        true
    }

    /// A random input with some columns in other shapes, as `invent` gives it. The outer `None` is
    /// for a source that cannot make that in one go.
    fn invent_shaped(&self, _random: Random, _edits: &[Edit]) -> Option<Option<DynInput>> {
        None
    }

    /// What the user calls the values that are asked for at `site`.
    fn name_of(&self, _site: Site) -> Option<String> {
        None
    }

    /// Why no more inputs can be had, once that is so. No verdict holds then.
    fn error(&self) -> Option<String> {
        None
    }
}

/// What a source can give, as far as it knows.
#[derive(Clone, Default)]
pub struct Domain {
    /// The greatest size, or 0 if nothing is known of sizes.
    pub largest: usize,
    /// Whether the user set that size, so that a search must reach it or say so.
    pub is_largest_stated: bool,
    /// The legal inputs that it has left out, in words, if a cap has bitten.
    pub cap: Option<String>,
    /// A model's operations, each of which must run.
    pub operations: Vec<String>,
    /// Whether its inputs get smaller until they pass its checks, with none counted as rejected.
    pub backs_off: bool,
    /// The name of a generator whose output does not follow its seed.
    pub unseeded: Option<String>,
}

/// How many draws the engine may spend on saving runs.
#[derive(Clone, Copy)]
pub struct DrawCost {
    /// Whether a draw costs about as much as a run of a solver, so that shrinking must spare both.
    pub is_slow: bool,
    /// How often an input that repeats an earlier one may be drawn again.
    pub redraws: u8,
    /// The most draws to spend on listing every input there is.
    pub listing_draws: u64,
}

impl DrawCost {
    pub const CHEAP: DrawCost =
        DrawCost { is_slow: false, redraws: REDRAWS, listing_draws: u64::MAX };
}

/// This is all that is compiled for each type of input, beside the generator itself.
pub fn erase<G: Generator>(generator: G) -> Arc<dyn Source> {
    Arc::new(Erased {
        knows_size: generator.knows_size(),
        generator,
        budget: Budget::default(),
        largest: OnceLock::new(),
    })
}

struct Erased<G> {
    generator: G,
    knows_size: bool,
    budget: Budget,
    /// It may take many draws to work out.
    largest: OnceLock<usize>,
}

impl<G: Generator> Source for Erased<G> {
    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        let mut input = DynInput::new(self.budget.draw(draw, self.largest(), |draw| {
            self.generator.draw_at(draw, Site::default().part(0))
        })?);
        if !self.knows_size {
            input.size = Some(draw.footprint.longest.unwrap_or(draw.footprint.choices));
        }
        Some(input)
    }

    fn shrink(&self, input: &DynInput, fails: &mut Fails<'_, DynInput>) -> Result<(), OutOfTime> {
        let fails = &mut |simpler: &G::Input| fails(&DynInput::new(simpler.clone()));
        self.generator.shrink(&mut input.get::<G::Input>().clone(), fails)
    }

    fn write_choices(&self, input: &DynInput, values: &mut Vec<i128>) -> bool {
        self.generator.write_choices(input.get(), values)
    }

    fn families(&self) -> Vec<Family<DynInput>> {
        Family::map_all(self.generator.families(), Arc::new(|input| Some(DynInput::new(input))))
    }

    fn largest(&self) -> usize {
        *self.largest.get_or_init(|| self.generator.largest())
    }

    fn domain(&self) -> Domain {
        Domain { largest: self.largest(), cap: self.budget.cap(), ..Domain::default() }
    }

    fn size(&self, input: &DynInput) -> usize {
        match input.size {
            Some(size) => size,
            None => self.generator.size(input.get()),
        }
    }

    fn weight(&self, input: &DynInput) -> usize {
        self.generator.weight(input.get())
    }

    fn print(&self, input: &DynInput) -> String {
        self.generator.print(input.get())
    }

    fn read(&self, text: &mut &str) -> Result<DynInput, String> {
        Ok(DynInput::new(self.generator.read(text)?))
    }
}

//! A spec as a [`Generator`].

use std::sync::Arc;

use super::random::{Random, Wish};
use super::walk::{Misfit, Trouble, walk};
use super::{Instance, MOST_VALUES, Spec, SpecError, read, shrink};
use crate::harness::Scale;
use crate::program::WORD_SIZE;
use crate::{Draw, Fails, Family, Generator, OutOfTime};

/// Whole inputs that one draw may try before it is counted as rejected.
const ATTEMPTS: usize = 24;
/// Values that one draw may spend: this many, and `VALUES_PER_SIZE` more for each unit of size.
const LEAST_BUDGET: usize = 50_000;
const VALUES_PER_SIZE: usize = 2000;
const SEARCH_BUDGET: usize = 4_000_000;
/// A new spec is tried this many times, and must give an input in at least a twentieth.
const TRIALS: usize = 100;

#[derive(Clone)]
pub(crate) struct Inputs {
    spec: Arc<Spec>,
    /// The spec's text, and what to call it in errors.
    source: Arc<(String, String)>,
    max_size: usize,
    /// What the spec's smallest inputs take, if that is more than a draw's usual budget.
    least_budget: usize,
}

impl Inputs {
    /// Parses a spec and tries it out. An error is ready to print.
    pub(crate) fn new(text: &str, origin: &str, max_size: Option<usize>) -> Result<Inputs, String> {
        let spec = Arc::new(Spec::parse(text).map_err(|error| error.render(text, origin))?);
        let source = Arc::new((text.to_owned(), origin.to_owned()));
        let mut inputs = Inputs {
            spec,
            source,
            max_size: max_size.unwrap_or(usize::MAX),
            least_budget: LEAST_BUDGET,
        };
        inputs.try_out().map_err(|error| inputs.render(&error))?;
        Ok(inputs)
    }

    fn render(&self, error: &SpecError) -> String {
        error.render(&self.source.0, &self.source.1)
    }

    /// Finds what parsing cannot: bounds that overflow, and rules that are almost never met.
    fn try_out(&mut self) -> Result<(), SpecError> {
        let (mut made, mut spent, mut last) = (0, 0, None);
        for trial in 0..TRIALS {
            let size = [1, 4, 16, 64][trial % 4].min(self.largest());
            let extreme = [(0, Scale::Low), (1, Scale::High), (5, Scale::High)]
                .into_iter()
                .find(|it| it.0 == trial);
            let mut budget = if trial == 0 { MOST_VALUES } else { self.budget(size) };
            spent += budget;
            let drawn = self.generate(
                &mut Draw::seeded(trial as u64, size),
                Wish { scale: extreme.map(|it| it.1), ..Wish::default() },
                &mut budget,
            );
            spent -= budget;
            match drawn {
                Ok(instance) => {
                    self.least_budget =
                        self.least_budget.max(if made == 0 { 4 * instance.weight } else { 0 });
                    made += 1;
                }
                Err(misfit) if misfit.trouble == Trouble::Overflow => return Err(misfit.error),
                Err(misfit) if misfit.trouble == Trouble::TooLarge && last.is_some() => {}
                Err(misfit) => last = Some(misfit),
            }
            if made >= TRIALS / 20 && trial > 8 || made > 0 && spent > SEARCH_BUDGET {
                return Ok(());
            }
            if spent > SEARCH_BUDGET {
                break;
            }
        }
        let Some(misfit) = last else { return Ok(()) };
        let Misfit { trouble, error, .. } = *misfit;
        let capped = if self.max_size < self.spec.largest { ", or raise --max-size" } else { "" };
        Err(match trouble {
            Trouble::Condition => SpecError::new(error.span, "this condition is almost never met")
                .help(format!(
                    "build it into the bounds, as in `l:1..n r:l..n`, or use --generator{capped}"
                )),
            Trouble::Values => {
                SpecError::new(error.span, format!("almost no input fits: {}", error.message))
                    .help(format!("widen this, or narrow the earlier bounds{capped}"))
            }
            Trouble::TooLarge | Trouble::Overflow => error,
        })
    }

    fn budget(&self, size: usize) -> usize {
        (size.saturating_mul(VALUES_PER_SIZE).min(SEARCH_BUDGET) + self.least_budget)
            .min(MOST_VALUES)
    }

    /// Draws until an input fits. If the size is to blame it may be too large or too small, so
    /// later attempts move both ways.
    fn generate(
        &self,
        draw: &mut Draw<'_>,
        wish: Wish,
        budget: &mut usize,
    ) -> Result<Instance, Box<Misfit>> {
        let (mut attempt, mut size) = (0, draw.size());
        let mut unmet = None;
        loop {
            let few_rows =
                self.spec.names.iter().any(|name| name.ration.is_some()) && draw.one_in(2);
            let wish = if attempt < 2 { wish } else { Wish::default() };
            let wish = Wish { few_rows, rich_numbers: self.spec.largest == 1, ..wish };
            let mut random = Random::new(draw, size, self.max_size, wish);
            let misfit = match walk(&self.spec, &mut random, &[], budget) {
                Ok(nodes) => return Ok(Instance::new(&self.spec, nodes)),
                Err(misfit) => misfit,
            };
            attempt += 1;
            size = match misfit.trouble {
                Trouble::Overflow => return Err(misfit),
                Trouble::TooLarge if size <= 1 || draw.size() == usize::MAX => {
                    return Err(unmet.unwrap_or(misfit));
                }
                _ if attempt == ATTEMPTS => return Err(unmet.unwrap_or(misfit)),
                Trouble::TooLarge => size / 4,
                _ if attempt < 6 => size,
                _ if attempt % 2 == 0 => draw.size().min(self.largest()) >> (attempt / 2 - 2),
                _ => draw.size().saturating_mul(1 << (attempt - 5)).min(self.largest()),
            }
            .max(1);
            if misfit.trouble != Trouble::TooLarge {
                unmet = Some(misfit);
            }
        }
    }

    /// An input with every length and count at its most, for timing.
    pub(crate) fn largest_input(&self, seed: u64) -> Result<Instance, String> {
        let mut draw = Draw::seeded(seed, self.max_size).at_full_size();
        self.generate(&mut draw, Wish::at(Scale::Uniform), &mut { MOST_VALUES })
            .map_err(|misfit| self.render(&misfit.error))
    }

    /// Reads `text`; an error says where it departs from the spec, and from which part.
    pub(crate) fn parse_input(&self, text: &str, origin: &str) -> Result<Instance, String> {
        read::read(&self.spec, text).map_err(|read::Departure { line, column, mut error }| {
            error.message = format!(
                "{origin} does not fit the spec at line {line}, column {column}: {}",
                error.message
            );
            self.render(&error)
        })
    }

    /// An input for each wish, with every length at `size` or its most.
    fn at_full_size(&self, name: &str, size: usize, wishes: Vec<Wish>) -> Family<Instance> {
        let inputs = self.clone();
        Family::edge(name, size, wishes.len() as u64, move |index, draw| {
            let mut full = draw.fork().at_full_size();
            let input = inputs.draw_at(&mut full, wishes[index as usize]);
            full.take_failure().into_iter().for_each(|message| draw.fail(message));
            input
        })
    }

    fn draw_at(&self, draw: &mut Draw<'_>, wish: Wish) -> Option<Instance> {
        let budget = &mut self.budget(draw.size());
        self.generate(draw, wish, budget)
            .inspect_err(|misfit| {
                if misfit.trouble == Trouble::Overflow {
                    draw.fail(self.render(&misfit.error));
                }
            })
            .ok()
    }
}

impl Generator for Inputs {
    type Input = Instance;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        self.draw_at(draw, Wish::default())
    }

    fn shrink(
        &self,
        input: &mut Instance,
        fails: &mut Fails<'_, Instance>,
    ) -> Result<(), OutOfTime> {
        shrink::shrink(&self.spec, input, fails)
    }

    /// At a few sizes: every length at its most, with values at each extreme.
    fn families(&self) -> Vec<Family<Instance>> {
        let mut wishes =
            [Scale::Within(0), Scale::High, Scale::Low, Scale::Uniform].map(Wish::at).to_vec();
        wishes.extend(self.spec.has_graph.then_some(Wish { paths: true, ..Wish::at(Scale::High) }));
        let sizes = [1, 2, 3, 16, 256, 4096].into_iter().filter(|&size| size < self.largest());
        let extremes = |size| self.at_full_size("extreme lengths and values", size, wishes.clone());
        // Small steps show an exponential reference for what it is, before its bit masks overflow.
        let steps = (18..WORD_SIZE.min(self.largest())).step_by(2).map(|size| {
            self.at_full_size("growing lengths", size, vec![Wish::at(Scale::Within(10))])
        });
        sizes.chain([self.largest()]).map(extremes).chain(steps).collect()
    }

    fn largest(&self) -> usize {
        self.spec.largest.min(self.max_size)
    }

    fn size(&self, input: &Instance) -> usize {
        input.load.size
    }

    fn weight(&self, input: &Instance) -> usize {
        input.weight
    }

    fn print(&self, input: &Instance) -> String {
        input.text.clone()
    }
}

/// Panics unless small generated inputs of `spec` read back as the same text.
pub(super) fn assert_round_trip(spec: Spec) {
    let inputs =
        Inputs { spec: Arc::new(spec), source: Arc::default(), max_size: 4, least_budget: 0 };
    // Which alternative a row was, or whether a line was empty, may be ambiguous in the text.
    let is_plain =
        inputs.spec.body.iter().all(|item| !matches!(item.kind, super::ast::Kind::Repeat { .. }));
    for seed in 0..3 {
        if let Ok(input) = inputs.generate(&mut Draw::seeded(seed, 3), Wish::default(), &mut 1000) {
            assert_eq!(super::mend::mend(&inputs.spec, &input.nodes).as_ref(), Some(&input));
            let read = read::read(&inputs.spec, &input.text);
            assert!(
                !is_plain || read.is_ok_and(|read| read.text == input.text),
                "{:?} does not read back",
                input.text
            );
        }
    }
}

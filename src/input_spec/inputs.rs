//! A spec as a [`Generator`].

use std::sync::{Arc, OnceLock};

use super::enumerate::Enumerated;
use super::random::{RandomValues, Sharing, Style};
use super::replay::{self, Replayed};
use super::walk::{Cause, Walked, walk};
use super::{Diagnostic, Instance, MOST_VALUES, Spec, SpecError, WORD_SIZE, read};
use crate::engine::cost::Meaning;
use crate::engine::draw::{Random, Scale, Site};
use crate::{Draw, Family, Generator};

/// Whole inputs that one draw may try before it is counted as rejected. The first few keep the
/// style that was asked for, and a few more keep the size.
const ATTEMPTS: usize = 24;
const ATTEMPTS_IN_STYLE: usize = 2;
const ATTEMPTS_AT_SIZE: usize = 6;
/// Values that one draw may spend: this many, and `VALUES_PER_SIZE` more for each unit of size.
const LEAST_BUDGET: usize = 50_000;
const VALUES_PER_SIZE: usize = 2000;
pub(super) const SEARCH_BUDGET: usize = 4_000_000;
/// The sizes, beside the largest, at which every length is tried at its most.
const EXTREME_SIZES: [usize; 6] = [1, 2, 3, 16, 256, 4096];
/// From here up to the word size, sizes grow in small steps. These show an exponential reference
/// for what it is, before its bit masks overflow.
const FIRST_SMALL_STEP: usize = 18;
/// How many of the shrinker's candidates a round trip looks at.
const CANDIDATES_CHECKED: usize = 20;

#[derive(Clone)]
pub(crate) struct Inputs {
    pub(super) spec: Arc<Spec>,
    text: Arc<str>,
    /// What to call the spec in errors.
    origin: Arc<str>,
    max_size: usize,
    /// What the spec's smallest inputs take, if that is more than a draw's usual budget.
    pub(super) least_budget: usize,
    overflow: Arc<OnceLock<Diagnostic>>,
}

impl Inputs {
    /// Parses a spec and tries it out.
    pub(crate) fn new(
        text: &str,
        origin: &str,
        max_size: Option<usize>,
    ) -> Result<Inputs, Diagnostic> {
        let mut inputs = Inputs {
            spec: Arc::new(Spec::parse(text).map_err(|error| error.render(text, origin))?),
            text: text.into(),
            origin: origin.into(),
            max_size: max_size.unwrap_or(usize::MAX),
            least_budget: LEAST_BUDGET,
            overflow: Arc::default(),
        };
        inputs.try_out().map_err(|error| inputs.render(&error))?;
        Ok(inputs)
    }

    fn render(&self, error: &SpecError) -> Diagnostic {
        error.render(&self.text, &self.origin)
    }

    /// What is legal in the spec, but seldom meant.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.spec.doubts.iter().map(|doubt| self.render(doubt).to_string()).collect()
    }

    /// Whether it could have been drawn under `--max-size`.
    pub(crate) fn is_within_max_size(&self, input: &Instance) -> bool {
        let values: Vec<i128> = input.choices.iter().map(|&value| value.into()).collect();
        self.draw(&mut Draw::from_values(&values, 0)).is_some_and(|again| again.text == input.text)
    }

    /// A bound that has overflowed in some draw. The spec is then wrong, and no verdict holds.
    pub(crate) fn overflow(&self) -> Option<&Diagnostic> {
        self.overflow.get()
    }

    pub(super) fn budget(&self, size: usize) -> usize {
        (size.saturating_mul(VALUES_PER_SIZE).min(SEARCH_BUDGET) + self.least_budget)
            .min(MOST_VALUES)
    }

    /// Draws until an input fits.
    pub(super) fn generate(
        &self,
        random: &mut Random<'_>,
        style: Style,
        budget: &mut usize,
    ) -> Walked<Instance> {
        let (mut size, mut unmet) = (random.size(), None);
        for attempt in 1.. {
            let style = if attempt <= ATTEMPTS_IN_STYLE { style } else { Style::default() };
            let style = Style {
                few_rows: self.spec.shares_size()
                    && style.sharing.map_or_else(|| random.one_in(2), |_| style.few_rows),
                rich_numbers: self.spec.largest == 1,
                is_uncapped: attempt == 1
                    && size >= self.largest()
                    && (random.is_full() || random.one_in(4)),
                ..style
            };
            let violation = match walk(
                &self.spec,
                &mut RandomValues::new(random, size, self.max_size, style),
                budget,
            ) {
                Err(violation) if violation.cause != Cause::Fatal => violation,
                finished => return finished,
            };
            let is_too_large = violation.cause == Cause::TooLarge;
            if attempt == ATTEMPTS || is_too_large && (size <= 1 || random.size() == usize::MAX) {
                return Err(unmet.unwrap_or(violation));
            }
            size =
                if is_too_large { size / 4 } else { self.next_size(size, random.size(), attempt) }
                    .max(1);
            unmet = Some(violation).filter(|_| !is_too_large).or(unmet);
        }
        unreachable!("the attempts are limited")
    }

    /// If the size is to blame for a broken rule it may be too large or too small, so later attempts
    /// move both ways from the one that was `wanted`.
    fn next_size(&self, size: usize, wanted: usize, attempt: usize) -> usize {
        match attempt.checked_sub(ATTEMPTS_AT_SIZE) {
            None => size,
            Some(extra) if extra % 2 == 0 => wanted.min(self.largest()) >> (extra / 2 + 1),
            Some(extra) => wanted.saturating_mul(2 << extra).min(self.largest()),
        }
    }

    /// An input with every length and count at its most, for timing. Where rows share a total, seeds
    /// take turns: one row with all of it; the most rows, the first with all it can; even rows.
    pub(crate) fn largest_input(&self, seed: u64) -> Result<Instance, Diagnostic> {
        let mut random = Random::seeded(seed, self.max_size).at_full_size(true);
        let turns = [(true, Sharing::Greedy), (false, Sharing::Greedy), (false, Sharing::Even)];
        let (few_rows, sharing) = turns[seed as usize % turns.len()];
        let style = Style::largest(few_rows, sharing);
        self.generate(&mut random, style, &mut { MOST_VALUES }).map_err(|violation| {
            let mut error = violation.error;
            if violation.cause != Cause::Fatal {
                error.message =
                    format!("no input of the largest size was found: {}", error.message);
            }
            self.render(&error)
        })
    }

    /// What the choices from `site` stand for.
    pub(crate) fn meaning(&self, site: Site) -> Meaning {
        replay::meaning(&self.spec, &self.text, site)
    }

    /// Reads `text`; an error says where it departs from the spec, and from which part.
    pub(crate) fn parse_input(&self, text: &str, origin: &str) -> Result<Instance, Diagnostic> {
        read::read(&self.spec, text).map_err(|read::Departure { line, column, mut error }| {
            error.message = format!(
                "{origin} does not fit the spec at line {line}, column {column}: {}",
                error.message
            );
            self.render(&error)
        })
    }

    fn draw_in(&self, random: &mut Random<'_>, style: Style) -> Option<Instance> {
        self.kept(self.generate(random, style, &mut self.budget(random.size())))
    }

    fn kept(&self, drawn: Walked<Instance>) -> Option<Instance> {
        if let Some(violation) = drawn.as_ref().err().filter(|it| it.cause == Cause::Fatal) {
            self.overflow.get_or_init(|| self.render(&violation.error));
        }
        drawn.ok()
    }
}

impl Generator for Inputs {
    type Input = Instance;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        if draw.is_random() {
            let is_typical = draw.unrecorded().is_typical();
            let style =
                if is_typical { Style::largest(true, Sharing::Greedy) } else { Style::default() };
            return self.draw_in(draw.unrecorded(), style);
        }
        if draw.is_enumerating() {
            return self.kept(walk(&self.spec, &mut Enumerated::new(draw, self.max_size), &mut {
                MOST_VALUES
            }));
        }
        walk(&self.spec, &mut Replayed { draw, max_size: self.max_size }, &mut { MOST_VALUES }).ok()
    }

    fn write_choices(&self, input: &Instance, values: &mut Vec<i128>) -> bool {
        values.extend(input.choices.iter().map(|&value| i128::from(value)));
        true
    }

    fn families(&self) -> Vec<Family<Instance>> {
        let family = |(name, size, scales): (_, _, &[Scale])| {
            let (inputs, mut styles) =
                (self.clone(), Vec::from_iter(scales.iter().copied().map(Style::at)));
            let paths = Style { paths: true, ..Style::at(Scale::High) };
            styles.extend((self.spec.has_graph && scales.len() > 1).then_some(paths));
            Family::edge(name, size, styles.len() as u64, move |index, draw| {
                inputs.draw_in(
                    &mut draw.unrecorded().fork().at_full_size(true),
                    styles[index as usize],
                )
            })
        };
        extreme_sizes(self.largest()).map(family).collect()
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

/// The sizes at which every length is tried at its most, each with a name and the scales of the values.
pub(crate) fn extreme_sizes(
    largest: usize,
) -> impl Iterator<Item = (&'static str, usize, &'static [Scale])> {
    const EXTREMES: &[Scale] = &[Scale::Within(0), Scale::High, Scale::Low, Scale::Uniform];
    const MODEST: &[Scale] = &[Scale::Within(10)];
    let sizes = EXTREME_SIZES.into_iter().filter(move |&size| size < largest).chain([largest]);
    let steps = (FIRST_SMALL_STEP..WORD_SIZE.min(largest)).step_by(2);
    (sizes.map(|size| ("extreme lengths and values", size, EXTREMES)))
        .chain(steps.map(|size| ("growing lengths", size, MODEST)))
}

/// Panics unless small generated inputs of `spec`, and what they shrink to, replay and read back as
/// the same text.
pub(super) fn assert_round_trip(spec: Spec) {
    let (text, origin, overflow) = Default::default();
    let inputs = Inputs {
        spec: Arc::new(spec),
        text,
        origin,
        max_size: usize::MAX,
        least_budget: 0,
        overflow,
    };
    // Which alternative a row was, or whether a line was empty, may be ambiguous in the text.
    let is_plain = inputs
        .spec
        .body
        .iter()
        .all(|item| !matches!(item.kind, super::ast::Kind::Repeat(_)) && !item.is_joined);
    let check = |input: &Instance| {
        assert!(inputs.is_within_max_size(input), "{:?} does not replay", input.text);
        let read = read::read(&inputs.spec, &input.text);
        let reads_back = read.is_ok_and(|read| read.text == input.text);
        assert!(!is_plain || reads_back, "{:?} does not read back", input.text);
    };
    for seed in 0..3 {
        let mut random = Random::seeded(seed, 3);
        let Ok(mut input) = inputs.generate(&mut random, Style::default(), &mut 1000) else {
            continue;
        };
        check(&input);
        let mut offers = 0..CANDIDATES_CHECKED;
        let _ = inputs.shrink(&mut input, &mut |candidate| {
            check(candidate);
            offers.next().map(|_| random.one_in(3)).ok_or(crate::OutOfTime(()))
        });
    }
}

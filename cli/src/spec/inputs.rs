//! A spec as a source of inputs.

use std::sync::{Arc, OnceLock};

use twincheck::__private::choice::Site;
use twincheck::__private::source::{Domain, DynInput, Source, Traced, run_passes, trace_of};
use twincheck::__private::values::totals::Sharing;
use twincheck::__private::values::{HEAVIEST, Purpose, Random};
use twincheck::{Draw, OutOfTime};

use super::enumerate::Enumerated;
use super::error::Cause;
use super::random::{Preset, RandomValues};
use super::replay::{self, Replayed};
use super::walk::{Walked, walk};
use super::{Diagnostic, Instance, MOST_VALUES, Spec, SpecError, describes_instances, read};
use crate::tuning::spec::{
    ATTEMPTS, ATTEMPTS_AT_SIZE, ATTEMPTS_WITH_PRESET, LEAST_BUDGET, VALUES_PER_SIZE,
};

pub(super) const SEARCH_BUDGET: usize = HEAVIEST;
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

    /// What `--max-size` rules out, if anything.
    pub(crate) fn cap(&self) -> Option<String> {
        (self.max_size < self.spec.largest)
            .then(|| format!("inputs above --max-size {}", self.max_size))
    }

    /// Whether it could have been drawn under `--max-size`.
    pub(crate) fn is_within_max_size(&self, input: &Instance) -> bool {
        let values: Vec<i128> = input.choice_values().collect();
        self.replay(&mut Draw::from_values(&values, 0))
            .is_some_and(|again| again.text == input.text)
    }

    pub(super) fn budget(&self, size: usize) -> usize {
        (size.saturating_mul(VALUES_PER_SIZE).min(SEARCH_BUDGET) + self.least_budget)
            .min(MOST_VALUES)
    }

    /// Draws until an input fits.
    pub(super) fn generate(
        &self,
        random: &mut Random,
        preset: Preset,
        budget: &mut usize,
    ) -> Walked<Instance> {
        let (mut size, mut unmet) = (random.size, None);
        for attempt in 1.. {
            let preset = if attempt <= ATTEMPTS_WITH_PRESET { preset } else { Preset::default() };
            if attempt > ATTEMPTS_WITH_PRESET {
                random.purpose = random.purpose.relaxed();
            }
            let preset = Preset {
                few_rows: self.spec.shares_size()
                    && preset.sharing.map_or_else(|| random.one_in(2), |_| preset.few_rows),
                rich_numbers: self.spec.largest == 1,
                is_uncapped: attempt == 1
                    && size >= self.largest()
                    && (random.purpose.fills_size() || random.one_in(4)),
                ..preset
            };
            let failed = match walk(
                &self.spec,
                &mut RandomValues::new(random, size, self.max_size, preset),
                budget,
            ) {
                Err(failed) if failed.cause != Cause::Fatal => failed,
                finished => return finished,
            };
            let is_too_large = failed.cause == Cause::TooLarge;
            if attempt == ATTEMPTS || is_too_large && (size <= 1 || random.size == usize::MAX) {
                return Err(unmet.unwrap_or(failed));
            }
            size = if is_too_large { size / 4 } else { self.next_size(size, random.size, attempt) }
                .max(1);
            unmet = Some(failed).filter(|_| !is_too_large).or(unmet);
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
        let mut random = Random::seeded(seed, self.max_size).for_purpose(Purpose::Extreme(None));
        let turns = [(true, Sharing::Greedy), (false, Sharing::Greedy), (false, Sharing::Even)];
        let (few_rows, sharing) = turns[seed as usize % turns.len()];
        let preset = Preset::largest(few_rows, sharing);
        self.generate(&mut random, preset, &mut { MOST_VALUES }).map_err(|failed| {
            let mut error = failed.error;
            if failed.cause != Cause::Fatal {
                error.message =
                    format!("no input of the largest size was found: {}", error.message);
            }
            self.render(&error)
        })
    }

    /// Reads `text`; an error says where it departs from the spec, and from which part.
    pub(crate) fn parse_input(&self, text: &str, origin: &str) -> Result<Instance, Diagnostic> {
        read::read(&self.spec, text).map_err(|read::ReadError { line, column, mut error }| {
            error.message = format!(
                "{origin} does not fit the spec at line {line}, column {column}: {}",
                error.message
            );
            self.render(&error)
        })
    }

    fn replay(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        walk(&self.spec, &mut Replayed { draw, max_size: self.max_size }, &mut { MOST_VALUES }).ok()
    }

    fn kept(&self, drawn: Walked<Instance>) -> Option<DynInput> {
        if let Some(failed) = drawn.as_ref().err().filter(|failed| failed.cause == Cause::Fatal) {
            self.overflow.get_or_init(|| self.render(&failed.error));
        }
        drawn.ok().map(DynInput::new)
    }
}

impl Source for Inputs {
    fn invent(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        let random = &mut draw.aimed_recipe();
        let preset = match (random.purpose, random.purpose.scale()) {
            (Purpose::Timing(_), Some(_)) => Preset::largest(true, Sharing::Greedy),
            (_, scale) => Preset { scale, ..Preset::default() },
        };
        let mut budget = self.budget(random.size);
        self.kept(self.generate(random, preset, &mut budget))
    }

    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.replay(draw).map(DynInput::new)
    }

    fn enumerate(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.kept(walk(&self.spec, &mut Enumerated::new(draw, self.max_size), &mut { MOST_VALUES }))
    }

    fn write_choices(&self, input: &DynInput, values: &mut Vec<i128>) -> bool {
        values.extend(input.get::<Instance>().choice_values());
        true
    }

    fn largest(&self) -> usize {
        self.spec.largest.min(self.max_size)
    }

    describes_instances!();

    fn domain(&self) -> Domain {
        Domain { largest: self.largest(), is_largest_stated: true, ..Domain::default() }
    }

    fn name_of(&self, site: Site) -> Option<String> {
        replay::name_of(&self.text, site).map(str::to_owned)
    }

    /// A bound has overflowed in some draw, so the spec is wrong.
    fn error(&self) -> Option<String> {
        self.overflow.get().map(Diagnostic::to_string)
    }
}

/// Runs the shrinking passes on `input`, with `fails` in place of any program.
pub(super) fn shrink(
    inputs: &Inputs,
    input: Instance,
    fails: &mut dyn FnMut(&Instance) -> Result<bool, OutOfTime>,
) -> Instance {
    let input = DynInput::new(input);
    let mut best = Traced { trace: trace_of(inputs, &input), input };
    let _ = run_passes(
        inputs,
        &mut best,
        &mut |input: &DynInput| fails(input.get()),
        &mut Default::default(),
    );
    best.input.get::<Instance>().clone()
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
        let Ok(input) = inputs.generate(&mut random, Preset::default(), &mut 1000) else {
            continue;
        };
        check(&input);
        let mut offers = 0..CANDIDATES_CHECKED;
        shrink(&inputs, input, &mut |candidate| {
            check(candidate);
            offers.next().map(|_| random.one_in(3)).ok_or(OutOfTime(()))
        });
    }
}

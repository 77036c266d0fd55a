//! Draws operations one by one, running the model to know which are legal next.

use std::any::Any;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::machine::Machine;
use super::steps::{Step, Steps};
use crate::choice::{Budget, Choice, Draw, Site, longest_allowed};
use crate::source::{Domain, DynInput, Source, Value};
use crate::support::catch_quietly;
use crate::support::printed::show_the_same;
use crate::tuning::search::RENUMBERING_TRIES;
use crate::tuning::values::{MOST_PANICS, OPERATION_TRIES};
use crate::values::Sampler;
use crate::values::operations::Mix;
use crate::values::sizes::LONGEST;

type DrawStart = dyn Fn(&mut Draw<'_>, Site) -> Option<Arc<dyn Value>> + Send + Sync;
/// Draws an operation's arguments for the model as it stands.
pub(super) type DrawArgument =
    dyn Fn(&dyn Any, &mut Draw<'_>, Site) -> Option<Arc<dyn Value>> + Send + Sync;

pub(super) struct Sequences {
    pub(super) start: Box<DrawStart>,
    pub(super) largest_start: usize,
    pub(super) lengths: RangeInclusive<usize>,
    pub(super) operations: Vec<(Arc<str>, Box<DrawArgument>)>,
    pub(super) model: Machine,
    pub(super) budget: Budget,
    pub(super) largest: OnceLock<usize>,
    /// For each operation, whether the model has ever got through it, and whether it has ever panicked on it.
    pub(super) outcomes: Vec<[AtomicBool; 2]>,
}

/// Gives the place of the next operation, from a draw that is making so many steps.
type Picker<'a> = dyn FnMut(&mut Draw<'_>, &mut Mix, usize) -> Option<usize> + 'a;

impl Sequences {
    fn step(&self, model: &dyn Any, draw: &mut Draw<'_>, operation: usize) -> Option<Step> {
        let (name, arguments) = &self.operations[operation];
        let argument = arguments(model, draw, Site::caller().part(operation as u32))?;
        Some(Step { operation, name: Arc::clone(name), argument, is_refused: false })
    }

    /// Nothing is known of a structure that has panicked, so the model is then made again without that step. It will
    /// panic again as the reference.
    fn steps(&self, draw: &mut Draw<'_>, pick: &mut Picker<'_>) -> Option<Steps> {
        let start = (self.start)(draw, Site::caller())?;
        let after = |steps: &[Step]| catch_quietly(|| self.model.after(&*start, steps)).ok();
        let (mut model, mut panics) = (after(&[]), 0);
        let (length, mut mix) = (draw.length(self.lengths.clone()), Mix::default());
        let mut steps = Vec::with_capacity(length);
        draw.items(length, &mut |draw| {
            // A step that is ruled out is left out, so that any earlier one can be deleted.
            let Some(state) = model.as_deref_mut() else { return Some(()) };
            let step = draw.retry(OPERATION_TRIES, |draw| {
                let operation = pick(draw, &mut mix, length)?;
                let step = self.step(state, draw, operation);
                // This mix may hold nothing that the model allows.
                if step.is_none() {
                    mix = Mix::default();
                }
                step
            });
            let Some(step) = step else { return Some(()) };
            let is_refused = catch_quietly(|| self.model.apply(state, &step)).is_err();
            let seen = &self.outcomes[step.operation][usize::from(is_refused)];
            if !seen.load(Ordering::Relaxed) {
                seen.store(true, Ordering::Relaxed);
            }
            steps.push(Step { is_refused, ..step });
            if is_refused {
                panics += 1;
                model = (panics < MOST_PANICS).then(|| after(&steps)).flatten();
            }
            Some(())
        })?;
        Some(Steps { start, steps })
    }

    fn random_steps(&self, draw: &mut Draw<'_>) -> Option<Steps> {
        let (site, count) = (Site::caller(), self.operations.len());
        draw.leave_extremes();
        self.steps(draw, &mut |draw, mix, length| {
            let invent =
                |sampler: &mut Sampler| mix.next(&mut sampler.random, count, length) as i128;
            Some(draw.choose(Choice::pick(site, count), invent) as usize)
        })
    }

    /// Extends `places`, which gives today's place for some of the operations' saved ones, until the
    /// saved choices draw the steps that are `shown`. Gives those choices as they are numbered today.
    fn match_places(
        &self,
        saved: &SavedSteps<'_>,
        places: &mut BTreeMap<i128, usize>,
    ) -> Option<Vec<i128>> {
        let SavedSteps { shown, values, size, tries_left } = saved;
        tries_left.set(tries_left.get().checked_sub(1)?);
        let mut unknown = None;
        let mut pick = |draw: &mut Draw<'_>, _: &mut Mix, _| {
            let old = draw.choose(Choice::pick(Site::default(), usize::MAX), |_| 0);
            let place = places.get(&old).copied().filter(|_| unknown.is_none());
            unknown = unknown.or(place.is_none().then_some(old));
            place.inspect(|&place| draw.correct(&[place as i64]))
        };
        let mut steps = None;
        let trace = Draw::from_values(values, *size).record(self.largest(), &mut |draw| {
            steps = catch_quietly(|| self.steps(draw, &mut pick)).ok().flatten();
        });
        let text = format!("{:?}", steps?);
        let lines = text.lines().count();
        let is_on_track =
            show_the_same(&text, &Vec::from_iter(shown.lines().take(lines)).join("\n"));
        let Some(old) = unknown.filter(|_| is_on_track) else {
            return show_the_same(&text, shown)
                .then(|| trace[1..].iter().map(|choice| choice.value).collect());
        };
        // It is most likely the next that is shown, but may be one that the model ruled out.
        let next = shown.lines().nth(lines).unwrap_or_default();
        let mut free = Vec::from_iter(
            (0..self.operations.len()).filter(|place| !places.values().any(|taken| taken == place)),
        );
        free.sort_by_key(|&place| !next.starts_with(&format!("{}(", self.operations[place].0)));
        let found = free.into_iter().find_map(|place| {
            places.insert(old, place);
            self.match_places(saved, places)
        });
        places.remove(&old);
        found
    }
}

struct SavedSteps<'a> {
    shown: &'a str,
    values: &'a [i128],
    size: usize,
    tries_left: Cell<usize>,
}

impl Source for Sequences {
    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.budget.draw(draw, self.largest(), |draw| self.random_steps(draw)).map(DynInput::new)
    }

    /// The lengths of the arguments count too, which only drawing shows.
    fn largest(&self) -> usize {
        let least = self.largest_start.max(LONGEST.min(*self.lengths.end()));
        *self
            .largest
            .get_or_init(|| longest_allowed(least, &|draw| self.random_steps(draw).map(drop)))
    }

    fn weight(&self, input: &DynInput) -> usize {
        1 + self.size(input)
    }

    fn size(&self, input: &DynInput) -> usize {
        input.get::<Steps>().steps.len()
    }

    fn print(&self, input: &DynInput) -> String {
        format!("{:?}", input.value())
    }

    fn domain(&self) -> Domain {
        let operations = self.operations.iter().map(|(name, _)| name.to_string()).collect();
        let always_panics = |seen: &[AtomicBool; 2]| {
            seen.each_ref().map(|it| it.load(Ordering::Relaxed)) == [false, true]
        };
        let doomed = self.outcomes.iter().position(always_panics).map(|at| &self.operations[at].0);
        let cap =
            doomed.map(|name| format!("`{name}` panicked every time, so steps on which it works"));
        Domain {
            largest: self.largest(),
            operations,
            cap: cap.or(self.budget.cap()),
            ..Domain::default()
        }
    }

    fn operations_in(&self, input: &DynInput, places: &mut BTreeSet<usize>) {
        places.extend(input.get::<Steps>().steps.iter().map(|step| step.operation));
    }

    /// A choice holds an operation's place, which changes when another is added or they are reordered.
    fn renumber(&self, shown: &str, values: &[i128], size: usize) -> Option<Vec<i128>> {
        let saved = SavedSteps { shown, values, size, tries_left: RENUMBERING_TRIES.into() };
        self.match_places(&saved, &mut BTreeMap::new())
    }
}

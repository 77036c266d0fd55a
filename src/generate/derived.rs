//! What `#[derive(Any)]` expands to.
//!
//! A struct is an enum of one variant. Variants are numbered by how deep their simplest values nest, so the first
//! ends any recursion, through however many types that runs.

use std::any::{self, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use crate::choice::{Choice, Draw, Site, longest_allowed};
use crate::source::{Generator, Input};
use crate::support::threads::lock;
use crate::support::{catch_quietly, fingerprint};
use crate::tuning::values::{DEEPEST_SIMPLEST, DEFAULT_LARGEST};
use crate::values::{Aim, Sampler};

type DrawFields<T> = dyn Fn(&mut Draw<'_>, Site) -> Option<T> + Send + Sync;
/// Gives `None` for a value of another variant.
type WriteFields<T> = dyn Fn(&T, &mut Vec<i128>) -> Option<bool> + Send + Sync;

/// How to draw one variant, and how to work out its choices.
pub struct Variant<T> {
    draw: Box<DrawFields<T>>,
    write: Box<WriteFields<T>>,
}

impl<T: 'static> Variant<T> {
    /// `fields` holds a generator for each.
    pub fn new<G: Send + Sync + 'static>(
        fields: G,
        draw: fn(&G, &mut Draw<'_>, Site) -> Option<T>,
        write: fn(&G, &T, &mut Vec<i128>) -> Option<bool>,
    ) -> Self {
        let fields = Arc::new(fields);
        let also = Arc::clone(&fields);
        Variant {
            draw: Box::new(move |source, site| draw(&fields, source, site)),
            write: Box::new(move |value, values| write(&also, value, values)),
        }
    }
}

/// Tells the compiler the type of a field's `0..=9`.
pub fn field<T: Input>(inputs: impl Generator<Input = T>) -> Arc<dyn Generator<Input = T>> {
    Arc::new(inputs)
}

/// The one generator of `T`. Its fields' generators are made later, and may lead back to it.
pub fn derived<T: Input>(declare: fn() -> Vec<Variant<T>>) -> impl Generator<Input = T> {
    static ALL: Mutex<BTreeMap<TypeId, Arc<dyn any::Any + Send + Sync>>> =
        Mutex::new(BTreeMap::new());
    let new = || -> Arc<dyn any::Any + Send + Sync> {
        let site = Site(fingerprint(any::type_name::<T>().as_bytes()) as u32);
        Arc::new(Derived {
            declare,
            site,
            variants: OnceLock::new(),
            order: OnceLock::new(),
            largest: OnceLock::new(),
        })
    };
    let shared = Arc::clone(lock(&ALL).entry(TypeId::of::<T>()).or_insert_with(new));
    shared.downcast::<Derived<T>>().unwrap_or_else(|_| unreachable!("it is filed under its type"))
}

struct Derived<T> {
    declare: fn() -> Vec<Variant<T>>,
    /// The nodes of a recursion need the same at every depth.
    site: Site,
    variants: OnceLock<Vec<Variant<T>>>,
    /// The depth and the place of each variant, in rising order.
    order: OnceLock<Vec<(usize, usize)>>,
    largest: OnceLock<usize>,
}

impl<T: Input> Derived<T> {
    fn variants(&self) -> &[Variant<T>] {
        self.variants.get_or_init(self.declare)
    }

    fn order(&self) -> &[(usize, usize)] {
        let depth = |variant: &Variant<T>| {
            let fits = |&depth: &usize| {
                let drawn =
                    catch_quietly(|| (variant.draw)(&mut Draw::nesting_at_most(depth), self.site));
                matches!(drawn, Ok(Some(_)))
            };
            (0..DEEPEST_SIMPLEST).find(fits).unwrap_or(DEEPEST_SIMPLEST)
        };
        self.order.get_or_init(|| match self.variants() {
            [_] => vec![(0, 0)],
            variants => {
                let mut order = Vec::from_iter(variants.iter().map(depth).zip(0..));
                order.sort_unstable();
                order
            }
        })
    }

    fn draw_variant(&self, draw: &mut Draw<'_>) -> Option<T> {
        let order = self.order();
        let rank = match order.len() {
            1 => 0,
            count => draw.choose(Choice::pick(self.site, count), |sampler| {
                invent_rank(sampler, order) as i128
            }),
        };
        let place = order[rank as usize].1;
        let site = self.site.part(place as u32);
        let drawn = (self.variants()[place].draw)(draw, site);
        draw.note_alternative(site, drawn.is_some());
        drawn
    }
}

/// Among many leaves, an even pick would seldom get far from the root.
fn invent_rank(sampler: &mut Sampler, order: &[(usize, usize)]) -> usize {
    let leaves = order.partition_point(|&(depth, _)| depth == order[0].0);
    if sampler.must_end() {
        return 0;
    }
    let random = &mut sampler.random;
    let goes_deep =
        leaves < order.len() && random.aims.has(Aim::Deep) && !random.one_in(random.size);
    let first = if goes_deep { leaves } else { 0 };
    first + random.below(order.len() - first)
}

impl<T: Input> Generator for Derived<T> {
    type Input = T;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, _: Site) -> Option<T> {
        let Some(left) = draw.depth_left else {
            return draw.inside_type(TypeId::of::<T>(), |draw| self.draw_variant(draw));
        };
        draw.depth_left = Some(left.checked_sub(1)?);
        let drawn = self.variants().iter().find_map(|variant| (variant.draw)(draw, self.site));
        draw.depth_left = Some(left);
        drawn
    }

    fn write_choices(&self, input: &T, values: &mut Vec<i128>) -> bool {
        let (order, start) = (self.order(), values.len());
        let write = |(rank, &(_, place)): (i128, &(usize, usize))| {
            values.truncate(start);
            values.extend((order.len() > 1).then_some(rank));
            (self.variants()[place].write)(input, values)
        };
        (0..).zip(order).find_map(write).unwrap_or(false)
    }

    fn largest(&self) -> usize {
        *self
            .largest
            .get_or_init(|| longest_allowed(DEFAULT_LARGEST, &|draw| self.draw(draw).map(drop)))
    }

    fn knows_size(&self) -> bool {
        false
    }
}

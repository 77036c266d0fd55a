//! Recipes for inputs that may be slow. A recipe holds at any size, so it can be tried on a small
//! input and then used for the largest.

use fastrand::Rng;

use crate::choice::{Column, Edit, Key, Role};
use crate::values::shapes::Shape;
use crate::values::{Hub, Timing};

/// A column with no more values than this is taken for parameters, and not for data.
const FEW: usize = 4;
/// As parents or as ends of edges, these make a star, a path, and a tree with two long legs.
const PLAIN: [Shape; 4] = [Shape::Least, Shape::Most, Shape::NextToMost, Shape::Counting(0)];

/// An input in one of the generator's own styles, with some of its columns reshaped.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Design {
    pub(super) base: Timing,
    pub(super) edits: Vec<Edit>,
}

impl Design {
    pub(super) const TYPICAL: Design = Design { base: Timing::Typical, edits: Vec::new() };

    /// Whether this design must run at the full size to be judged. A path with shortcuts causes
    /// work that is quadratic in the vertices, but with a small factor, so at the trial size a
    /// denser graph would seem slower.
    pub(super) fn needs_full_size(&self) -> bool {
        matches!(self.base, Timing::Shortcuts(_))
    }

    fn with(mut self, slot: &Slot, shape: Shape) -> Design {
        self.edits.retain(|it| it.key != slot.key);
        self.edits.push(Edit { key: slot.key, shape, is_count: slot.role == Role::Count });
        self
    }
}

/// A column that can be reshaped.
struct Slot {
    key: Key,
    role: Role,
    is_parameter: bool,
}

impl Slot {
    /// Most shapes would break a graph's rules, and the generator has shapes of its own for those.
    fn is_data(&self) -> bool {
        matches!(self.role, Role::Value | Role::Pick) && !self.is_parameter
    }
}

pub(super) struct Designer {
    slots: Vec<Slot>,
    has_graph: bool,
    /// What is tried before anything is left to chance, last first.
    agenda: Vec<Design>,
    rng: Rng,
}

fn data_shapes() -> Vec<Shape> {
    [&Shape::CONSTANT[..2], &Shape::VARYING, &Shape::CONSTANT[2..]].concat()
}

impl Designer {
    /// `columns` are those of a typical input.
    pub(super) fn new(columns: &[Column], seed: u64) -> Self {
        let slot = |column: &Column| Slot {
            key: column.key,
            role: column.role,
            is_parameter: column.values.len() <= FEW,
        };
        let slots: Vec<Slot> = columns.iter().filter(|it| !it.is_fixed).map(slot).collect();
        let has_graph = slots.iter().any(|it| it.role == Role::EdgeStart);
        let mut designer =
            Designer { slots, has_graph, agenda: Vec::new(), rng: Rng::with_seed(seed) };
        designer.agenda = designer.systematic();
        designer.agenda.reverse();
        designer
    }

    /// For a graph, a light path with heavy shortcuts. Then each shape for all the data at once, in
    /// turn with the generator's own styles, and with a plain shape for one column alone, since a
    /// deep structure costs most with random queries. Then all the data again with one parameter
    /// halved, since a window or a pattern costs most at half the length.
    fn systematic(&mut self) -> Vec<Design> {
        let (mut designs, shapes) = (Vec::new(), data_shapes());
        for hub in [Hub::First, Hub::Middle].into_iter().filter(|_| self.has_graph) {
            let design = Design { base: Timing::Shortcuts(hub), ..Design::TYPICAL };
            designs.push(self.all_in(Shape::FlatThenFalling, design));
        }
        let data = Vec::from_iter(self.slots.iter().filter(|it| it.is_data()));
        let alone = |slot| PLAIN.map(|shape| Design::TYPICAL.with(slot, shape));
        let singles =
            Vec::from_iter(data.iter().filter(|_| data.len() > 1).copied().flat_map(alone));
        let mut singles = singles.into_iter();
        for &shape in &shapes {
            designs.push(self.all_in(shape, Design::TYPICAL));
            designs.push(self.restyled(Design::TYPICAL));
            designs.extend(singles.next());
        }
        let parameters = || self.slots.iter().filter(|it| it.is_parameter).rev();
        for &shape in &shapes {
            let halved = |slot| self.all_in(shape, Design::TYPICAL).with(slot, Shape::Middle);
            designs.extend(parameters().take(FEW).map(halved));
        }
        designs
    }

    fn all_in(&self, shape: Shape, design: Design) -> Design {
        self.slots
            .iter()
            .filter(|it| it.is_data())
            .fold(design, |design, slot| design.with(slot, shape))
    }

    fn restyled(&mut self, design: Design) -> Design {
        Design { base: Timing::Styled(self.rng.u64(..)), ..design }
    }

    /// The next design to try. `costliest` holds those that have been, in falling order of cost.
    pub(super) fn propose<'a>(&mut self, costliest: impl Iterator<Item = &'a Design>) -> Design {
        const AGENDA_ODDS: u8 = 3;
        const PARENT_ODDS: u8 = 3;
        if let Some(design) = self.agenda.pop_if(|_| self.rng.u8(..AGENDA_ODDS) > 0) {
            return design;
        }
        let parent = costliest.into_iter().find(|_| self.rng.u8(..PARENT_ODDS) == 0);
        match parent.filter(|_| self.rng.bool()) {
            Some(parent) => self.varied(parent.clone()),
            None => self.fresh(),
        }
    }

    /// Slowness often needs several columns to be right at once, and none of them alone shows it.
    fn fresh(&mut self) -> Design {
        let is_styled = self.has_graph || self.rng.bool();
        let design = if is_styled { self.restyled(Design::TYPICAL) } else { Design::TYPICAL };
        let shape = self.data_shape();
        let mut design = self.all_in(shape, design);
        for at in 0..self.slots.len() {
            let odds = match self.slots[at].role {
                Role::Value | Role::Pick => 2,
                Role::Count => 6,
                Role::EdgeStart | Role::EdgeEnd | Role::Walk => continue,
            };
            if self.rng.u8(..odds) == 0 {
                design = self.reshaped(design, at);
            }
        }
        design
    }

    fn varied(&mut self, design: Design) -> Design {
        let at = self.rng.usize(..self.slots.len() + 1);
        let is_edge = |slot: &Slot| matches!(slot.role, Role::EdgeStart | Role::EdgeEnd);
        match self.slots.get(at) {
            Some(slot) if !is_edge(slot) || self.rng.bool() => self.reshaped(design, at),
            _ => self.restyled(design),
        }
    }

    fn reshaped(&mut self, design: Design, at: usize) -> Design {
        let shape = match self.slots[at].is_parameter {
            true => Shape::CONSTANT[self.rng.usize(..Shape::CONSTANT.len())],
            false => self.data_shape(),
        };
        design.with(&self.slots[at], shape)
    }

    /// The two ends of the range come up most often.
    fn data_shape(&mut self) -> Shape {
        let shapes = data_shapes();
        let choices = if self.rng.u8(..4) == 0 { 2 } else { shapes.len() };
        shapes[self.rng.usize(..choices)]
    }
}

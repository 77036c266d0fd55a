//! All that each name has stood for so far, and expressions over that.

use std::cell::{RefCell, RefMut};
use std::collections::HashSet;

use super::ast::{Aggregate, Expr, Name, NameId, Term};

/// Why an expression has no value.
pub(super) enum NoValue {
    /// A division by zero, or the least of nothing: these values do not suit the spec.
    Undefined,
    Overflow,
}

/// How far a name's log had got: its length and its sum.
type Mark = (usize, i128);
pub(super) type Checkpoint = Vec<Mark>;

/// The aggregates over a stretch of a log. It grows with the log, so no row pays for earlier ones.
#[derive(Clone, Default)]
struct Digest {
    start: usize,
    end: usize,
    extremes: Option<(i64, i64)>,
    different: HashSet<i64>,
}

pub(super) struct Names<'a> {
    declared: &'a [Name],
    latest: Vec<i64>,
    /// Kept only for names that some aggregate ranges over.
    logs: Vec<Vec<i64>>,
    sums: Vec<i128>,
    /// For each open block, a mark for every name, and a digest of the log from there.
    blocks: Vec<Mark>,
    digests: RefCell<Vec<Digest>>,
}

impl<'a> Names<'a> {
    pub(super) fn new(declared: &'a [Name]) -> Self {
        Names {
            declared,
            latest: vec![0; declared.len()],
            logs: vec![Vec::new(); declared.len()],
            sums: vec![0; declared.len()],
            blocks: Vec::new(),
            digests: RefCell::default(),
        }
    }

    pub(super) fn record(&mut self, name: NameId, values: &[i64]) {
        self.latest[name] = values.last().copied().unwrap_or(0);
        if !self.declared[name].aggregates.is_empty() {
            self.logs[name].extend(values);
            self.sums[name] += values.iter().map(|&value| i128::from(value)).sum::<i128>();
        }
    }

    /// Empty unless `needed`, since most rows can never be rolled back.
    pub(super) fn checkpoint_if(&self, needed: bool) -> Checkpoint {
        if needed {
            self.logs.iter().map(Vec::len).zip(self.sums.iter().copied()).collect()
        } else {
            Vec::new()
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: &[Mark]) {
        for (name, &(length, sum)) in checkpoint.iter().enumerate() {
            self.logs[name].truncate(length);
            self.sums[name] = sum;
        }
        for (digest, log) in self.digests.get_mut().iter_mut().zip(self.logs.iter().cycle()) {
            if digest.end > log.len() {
                *digest = Digest::default();
            }
        }
    }

    pub(super) fn enter_block(&mut self) {
        self.blocks.extend(self.logs.iter().map(Vec::len).zip(self.sums.iter().copied()));
    }

    pub(super) fn leave_block(&mut self) {
        self.blocks.truncate(self.blocks.len() - self.logs.len());
    }

    pub(super) fn latest(&self, name: NameId) -> i64 {
        self.latest[name]
    }

    pub(super) fn value(&self, expr: &Expr) -> Result<i128, NoValue> {
        match &expr.term {
            Term::Constant(value) => Ok(*value),
            Term::Name(name) => Ok(self.latest[*name].into()),
            Term::Aggregate { function, name, depth } => {
                self.aggregate(*function, *name, *depth).ok_or(NoValue::Undefined)
            }
            Term::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                let by_zero_or_negative = operator.apply(1, right).is_none();
                operator.apply(left, right).ok_or(if by_zero_or_negative {
                    NoValue::Undefined
                } else {
                    NoValue::Overflow
                })
            }
        }
    }

    /// Over the current pass through the block at `depth`.
    pub(super) fn aggregate(
        &self,
        function: Aggregate,
        name: NameId,
        depth: usize,
    ) -> Option<i128> {
        let (start, sum_before) = *self.blocks.get(self.slot(name, depth))?;
        match function {
            Aggregate::Sum => Some(self.sums[name] - sum_before),
            Aggregate::Length => Some((self.logs[name].len() - start) as i128),
            Aggregate::Distinct => Some(self.digest(name, depth).different.len() as i128),
            Aggregate::Min => self.digest(name, depth).extremes.map(|it| it.0.into()),
            Aggregate::Max => self.digest(name, depth).extremes.map(|it| it.1.into()),
        }
    }

    pub(super) fn so_far(&self, name: NameId, depth: usize) -> &[i64] {
        &self.logs[name][self.blocks[self.slot(name, depth)].0..]
    }

    /// Only for a name that `distinct` ranges over.
    pub(super) fn has_had(&self, name: NameId, depth: usize, value: i64) -> bool {
        self.digest(name, depth).different.contains(&value)
    }

    fn slot(&self, name: NameId, depth: usize) -> usize {
        depth * self.logs.len() + name
    }

    fn digest(&self, name: NameId, depth: usize) -> RefMut<'_, Digest> {
        let (slot, log) = (self.slot(name, depth), &self.logs[name]);
        RefMut::map(self.digests.borrow_mut(), |digests| {
            digests.resize_with(digests.len().max(slot + 1), Digest::default);
            let (digest, start) = (&mut digests[slot], self.blocks[slot].0);
            if digest.start != start {
                *digest = Digest { start, end: start, ..Digest::default() };
            }
            for &value in &log[std::mem::replace(&mut digest.end, log.len())..] {
                let (min, max) = digest.extremes.unwrap_or((value, value));
                digest.extremes = Some((min.min(value), max.max(value)));
                digest.different.extend(self.declared[name].distinct_depth.map(|_| value));
            }
            digest
        })
    }
}

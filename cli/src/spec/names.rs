//! All that each name has stood for so far, and expressions over that.

use std::cell::{RefCell, RefMut};
use std::collections::HashSet;

use super::ast::{Aggregate, Expr, Form, Name, NameId, Term};

/// Why an expression has no value.
pub(super) enum NoValue {
    /// A division by zero, or the least of nothing: these values do not suit the spec.
    Undefined,
    Overflow,
    /// `prev` in the first pass.
    NoPrevious,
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

/// The values that an item may be one of: single numbers, or whole words.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    log: &'a [i64],
    pub(super) start: usize,
    ends: Option<&'a [usize]>,
}

impl<'a> Candidates<'a> {
    pub(super) fn of(values: &'a [i64]) -> Self {
        Candidates { log: values, start: 0, ends: None }
    }

    pub(super) fn len(self) -> usize {
        self.ends.map_or(self.log.len() - self.start, <[usize]>::len)
    }

    pub(super) fn get(self, place: usize) -> &'a [i64] {
        match self.ends {
            Some(ends) => {
                &self.log
                    [place.checked_sub(1).map_or(self.start, |before| ends[before])..ends[place]]
            }
            None => &self.log[self.start + place..][..1],
        }
    }
}

pub(super) struct Names<'a> {
    declared: &'a [Name],
    latest: Vec<i64>,
    logs: Vec<Vec<i64>>,
    /// For a string, where each of its words ends in the log.
    word_ends: Vec<Vec<usize>>,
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
            word_ends: vec![Vec::new(); declared.len()],
            sums: vec![0; declared.len()],
            blocks: Vec::new(),
            digests: RefCell::default(),
        }
    }

    pub(super) fn record(&mut self, name: NameId, values: &[i64]) {
        self.latest[name] = values.last().copied().unwrap_or(0);
        let declared = &self.declared[name];
        for &(target, tally) in &declared.counted {
            self.record(tally, &[values.iter().filter(|&&it| it == target).count() as i64]);
        }
        if declared.is_logged && !values.is_empty() {
            self.logs[name].extend(values);
            if declared.form == Form::Text {
                self.word_ends[name].push(self.logs[name].len());
            }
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
            while self.word_ends[name].pop_if(|end| *end > length).is_some() {}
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
                let lack = if *function == Aggregate::Previous {
                    NoValue::NoPrevious
                } else {
                    NoValue::Undefined
                };
                self.aggregate(*function, *name, *depth).ok_or(lack)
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
            Aggregate::Min => self.digest(name, depth).extremes.map(|(least, _)| least.into()),
            Aggregate::Max => self.digest(name, depth).extremes.map(|(_, most)| most.into()),
            Aggregate::Previous => {
                self.so_far(name, depth).iter().nth_back(1).map(|&value| value.into())
            }
        }
    }

    pub(super) fn so_far(&self, name: NameId, depth: usize) -> &[i64] {
        &self.logs[name][self.blocks[self.slot(name, depth)].0..]
    }

    pub(super) fn candidates(&self, name: NameId, depth: usize) -> Candidates<'_> {
        let (start, ends) = (self.blocks[self.slot(name, depth)].0, &self.word_ends[name]);
        let ends = (self.declared[name].form == Form::Text)
            .then(|| &ends[ends.partition_point(|&end| end <= start)..]);
        Candidates { log: &self.logs[name], start, ends }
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

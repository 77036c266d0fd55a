//! All that each name has stood for so far, and expressions over that.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::ast::{Aggregate, Expr, NameId, Term};

/// An aggregate over fewer values is quicker to compute again than to look up.
const WORTH_A_MEMO: usize = 16;

/// Why an expression has no value.
pub(super) enum NoValue {
    /// A division by zero, or the least of nothing: these values do not suit the spec.
    Undefined,
    Overflow,
}

/// How far a name's log had got: its length and its sum.
type Mark = (usize, i128);
pub(super) type Checkpoint = Vec<Mark>;
/// From a function, a name and a start in its log, to the end that it was computed for and its value.
type Memo = HashMap<(Aggregate, NameId, usize), (usize, Option<i128>)>;

pub(super) struct Names {
    logs: Vec<Vec<i64>>,
    sums: Vec<i128>,
    /// For each open block, a mark for every name.
    blocks: Vec<Mark>,
    /// Aggregates that take a pass over the log, so that a repeat does not pay for them each row.
    memo: RefCell<Memo>,
}

impl Names {
    pub(super) fn new(count: usize) -> Self {
        Names {
            logs: vec![Vec::new(); count],
            sums: vec![0; count],
            blocks: Vec::new(),
            memo: RefCell::default(),
        }
    }

    pub(super) fn record(&mut self, name: NameId, values: &[i64]) {
        self.logs[name].extend(values);
        self.sums[name] += values.iter().map(|&value| i128::from(value)).sum::<i128>();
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
        self.memo.get_mut().clear();
    }

    pub(super) fn enter_block(&mut self) {
        self.blocks.extend(self.logs.iter().map(Vec::len).zip(self.sums.iter().copied()));
    }

    pub(super) fn leave_block(&mut self) {
        self.blocks.truncate(self.blocks.len() - self.logs.len());
    }

    pub(super) fn value(&self, expr: &Expr) -> Result<i128, NoValue> {
        match &expr.term {
            Term::Constant(value) => Ok(*value),
            Term::Name(name) => {
                self.logs[*name].last().map(|&value| value.into()).ok_or(NoValue::Undefined)
            }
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

    fn aggregate(&self, function: Aggregate, name: NameId, depth: usize) -> Option<i128> {
        let (start, sum_before) = *self.blocks.get(depth * self.logs.len() + name)?;
        let (end, values) = (self.logs[name].len(), &self.logs[name][start..]);
        let compute = || match function {
            Aggregate::Sum => Some(self.sums[name] - sum_before),
            Aggregate::Length => Some(values.len() as i128),
            Aggregate::Distinct => Some(values.iter().collect::<HashSet<_>>().len() as i128),
            Aggregate::Min => values.iter().min().map(|&value| value.into()),
            Aggregate::Max => values.iter().max().map(|&value| value.into()),
        };
        if matches!(function, Aggregate::Sum | Aggregate::Length) || values.len() < WORTH_A_MEMO {
            return compute();
        }
        let mut memo = self.memo.borrow_mut();
        let known = memo.entry((function, name, start)).or_insert((0, None));
        if known.0 != end {
            *known = (end, compute());
        }
        known.1
    }
}

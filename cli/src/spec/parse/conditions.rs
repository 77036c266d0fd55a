//! What follows `where`.

use super::{Parsed, Parser};
use crate::spec::SpecError;
use crate::spec::ast::{Aggregate, Block, Comparison, Condition, Form, Term};

const SIGNS: [(&str, [bool; 3]); 7] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("!=", [true, false, true]),
    ("==", [false, true, false]),
    ("=", [false, true, false]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

impl Parser<'_> {
    /// `and` binds tighter than `or`, and `or` than a comma.
    pub(super) fn conditions(&mut self, block: &mut Block) -> Parsed<()> {
        loop {
            let mut ways = vec![self.conjunction()?];
            while self.cursor.eat_word("or") || self.cursor.eat("||") {
                ways.push(self.conjunction()?);
            }
            // Comparisons that must all hold are each decided as early as they can be.
            match <[_; 1]>::try_from(ways) {
                Ok([all]) => all
                    .into_iter()
                    .try_for_each(|comparison| self.attach(block, vec![vec![comparison]]))?,
                Err(ways) => self.attach(block, ways)?,
            }
            if !self.cursor.eat(",") {
                return Ok(());
            }
        }
    }

    /// Comparisons that are joined by `and`, or chained as in `1<=l<r`.
    fn conjunction(&mut self) -> Parsed<Vec<Comparison>> {
        let mut all = Vec::new();
        while all.is_empty() || self.cursor.eat_word("and") || self.cursor.eat("&&") {
            let (mut left, before) = (self.expression(true)?, all.len());
            while let Some((_, holds)) = SIGNS.into_iter().find(|(sign, _)| self.cursor.eat(sign)) {
                let right = self.expression(true)?;
                all.push(Comparison {
                    left: std::mem::replace(&mut left, right.clone()),
                    right,
                    holds,
                });
            }
            if all.len() == before {
                return Err(self
                    .cursor
                    .unexpected("a comparison")
                    .help("as in `where sum(n)<=2e5`"));
            }
        }
        all.iter().for_each(|comparison| self.doubt_distinct_words(comparison));
        Ok(all)
    }

    /// `where distinct(s)==n` looks as if it asked for n different words.
    fn doubt_distinct_words(&mut self, Comparison { left, right, holds }: &Comparison) {
        for (one, other) in [(left, right), (right, left)] {
            if let (Term::Aggregate { function: Aggregate::Distinct, name, .. }, Term::Name(count)) =
                (&one.term, &other.term)
                && let name = &self.names[*name]
                && name.form == Form::Text
                && name.is_in_rows
                && !name.is_one_letter
                && self.names[*count].counts_rows
                && holds[1]
                && !holds[usize::from(std::ptr::eq(one, right)) * 2]
            {
                let doubt = SpecError::new(
                    one.span.clone(),
                    "this counts different characters, and not different words",
                );
                self.doubts.push(
                    doubt.help("for words that all differ, write `n*{ s:[a-z]{1..9} } distinct`"),
                );
            }
        }
    }

    /// Hangs a condition on the earliest item after which it can be decided, so that a generator
    /// redraws just that item.
    fn attach(&mut self, block: &mut Block, ways: Vec<Vec<Comparison>>) -> Parsed<()> {
        let sides =
            || ways.iter().flatten().flat_map(|comparison| [&comparison.left, &comparison.right]);
        let span = sides().map(|side| side.span.start).min().unwrap_or(0)
            ..sides().map(|side| side.span.end).max().unwrap_or(0);
        let (depth, serial) = (self.here.len() - 1, self.here[self.here.len() - 1].0);
        let latest = (sides().flat_map(|side| side.mentions(true)))
            .filter_map(|name| {
                self.declared[name].get(depth).filter(|&&(block, _)| block == serial)
            })
            .map(|&(_, place)| place)
            .max();
        let index = latest.unwrap_or(block.len().saturating_sub(1));
        let item = block.get_mut(index).ok_or_else(|| {
            SpecError::new(span.clone(), "`where` must follow the items that it is about")
        })?;
        item.conditions.push(Condition { ways, span });
        Ok(())
    }
}

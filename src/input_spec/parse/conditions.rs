//! What follows `where`.

use super::cursor::Cursor;
use super::{Parsed, Parser};
use crate::input_spec::SpecError;
use crate::input_spec::ast::{Block, Condition};

impl Parser<'_> {
    /// Comparisons after `where`, joined by `and` or chained as in `1<=l<r`.
    pub(super) fn conditions(&mut self, block: &mut Block) -> Parsed<()> {
        const COMPARISONS: [(&str, [bool; 3]); 7] = [
            ("<=", [true, true, false]),
            (">=", [false, true, true]),
            ("!=", [true, false, true]),
            ("==", [false, true, false]),
            ("=", [false, true, false]),
            ("<", [true, false, false]),
            (">", [false, false, true]),
        ];
        let comparison =
            |cursor: &mut Cursor<'_>| COMPARISONS.into_iter().find(|(sign, _)| cursor.eat(sign));
        loop {
            let mut left = self.expression(true)?;
            let mut next = comparison(&mut self.cursor);
            if next.is_none() {
                return Err(self
                    .cursor
                    .unexpected("a comparison")
                    .help("as in `where sum(n)<=2e5`"));
            }
            while let Some((_, holds)) = next {
                let right = self.expression(true)?;
                let span = left.span.start..right.span.end;
                self.attach(block, Condition { left, right: right.clone(), holds, span })?;
                (left, next) = (right, comparison(&mut self.cursor));
            }
            if self.cursor.clone().eat_word("or") || self.cursor.rest().starts_with("||") {
                let error = self.cursor.unexpected("`and` or the end of the condition");
                return Err(error.help(
                    "there is no `or`: use arithmetic, as in `abs(x)+abs(y)>0`, or --validator",
                ));
            }
            if !self.cursor.eat_word("and") && !self.cursor.eat_any(&["&&", ","]) {
                return Ok(());
            }
        }
    }

    /// Hangs a condition on the earliest item after which it can be decided, so that a generator
    /// redraws just that item.
    fn attach(&mut self, block: &mut Block, condition: Condition) -> Parsed<()> {
        let Condition { left, right, span, .. } = &condition;
        let (depth, serial) = (self.here.len() - 1, self.here[self.here.len() - 1].0);
        let places = [left, right].into_iter().flat_map(|side| side.mentions(true));
        let latest = places
            .filter_map(|name| self.declared[name].get(depth).filter(|it| it.0 == serial))
            .map(|it| it.1)
            .max();
        let index = latest.unwrap_or(block.len().saturating_sub(1));
        let item = block.get_mut(index).ok_or_else(|| {
            SpecError::new(span.clone(), "`where` must follow the items that it is about")
        })?;
        item.conditions.push(condition);
        Ok(())
    }
}

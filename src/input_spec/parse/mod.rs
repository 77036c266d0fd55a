//! Parses the notation. Names are resolved as they are read, so errors can suggest them.

mod conditions;
mod cursor;
mod expression;
mod graph;
mod values;

use self::cursor::Cursor;
use super::ast::*;
use super::interval::Interval;
use super::{LONGEST_SPEC, MOST_NESTING, MOST_VALUES, SpecError};

/// A name is mostly a value if it counts no more than few, and its own range is far more.
const FEW: i128 = 1000;
const FAR_MORE: i128 = 8;

type Parsed<T> = Result<T, SpecError>;
/// For each enclosing block, outermost first: its serial number, and an item's index in it.
type Place = Vec<(usize, usize)>;

struct Parser<'a> {
    cursor: Cursor<'a>,
    names: Vec<Name>,
    /// Where each name was last declared.
    declared: Vec<Place>,
    here: Place,
    blocks: usize,
    /// How deep the current expression is.
    depth: usize,
    largest: i128,
    has_graph: bool,
    doubts: Vec<SpecError>,
}

impl Spec {
    pub(crate) fn parse(text: &str) -> Result<Spec, SpecError> {
        if text.len() > LONGEST_SPEC {
            return Err(SpecError::new(
                0..0,
                format!("the spec is longer than the limit of {LONGEST_SPEC} bytes"),
            ));
        }
        let (names, declared, here) = Default::default();
        let mut parser = Parser {
            cursor: Cursor::new(text),
            names,
            declared,
            here,
            blocks: 0,
            depth: 0,
            largest: 1,
            has_graph: false,
            doubts: Vec::new(),
        };
        let body = parser.block()?;
        if !parser.cursor.rest().is_empty() {
            return Err(parser
                .cursor
                .unexpected("an item")
                .help("`|` and `}` belong inside `k*{ ... }`; a choice of values is `n*{ -1 | 1 }`, one to a line"));
        }
        Ok(Spec {
            names: parser.names,
            body,
            largest: parser.largest.min(MOST_VALUES as i128) as usize,
            has_graph: parser.has_graph,
            doubts: parser.doubts,
        })
    }
}

impl Parser<'_> {
    fn enter_block(&mut self) {
        self.blocks += 1;
        self.here.push((self.blocks, 0));
    }

    fn push(&mut self, block: &mut Block, kind: Kind, start: usize) {
        let ends_line = matches!(kind, Kind::Repeat { .. } | Kind::Graph { .. });
        if ends_line {
            end_line(block);
        }
        block.push(Item {
            kind,
            span: self.cursor.span_from(start),
            ends_line,
            conditions: Vec::new(),
        });
        if let Some((_, index)) = self.here.last_mut() {
            *index = block.len();
        }
    }

    /// Lines, up to a `|`, a `}` or the end.
    fn block(&mut self) -> Parsed<Block> {
        self.enter_block();
        let mut block = Block::new();
        loop {
            self.cursor.skip_blanks();
            if self.cursor.eat_any(&[";", "\n", "\r"]) {
                end_line(&mut block);
            } else if self.cursor.rest().is_empty() || self.cursor.rest().starts_with(['|', '}']) {
                break;
            } else if self.cursor.eat_word("where") {
                self.conditions(&mut block)?;
            } else {
                self.check_line_may_go_on(&block)?;
                self.item(&mut block)?;
            }
        }
        if block.is_empty() {
            return Err(self
                .cursor
                .unexpected("an item")
                .help("a spec looks like `n:1..2e5; a[n]:-1e9..1e9`"));
        }
        end_line(&mut block);
        self.here.pop();
        Ok(block)
    }

    /// An empty string between other items would leave no trace to read.
    fn check_line_may_go_on(&self, block: &Block) -> Parsed<()> {
        match block.last() {
            Some(Item { kind: Kind::Values(values), ends_line: false, span, .. })
                if matches!(values.domain, Domain::Characters(_))
                    && self.reach(&values.lengths.low).low < 1 =>
            {
                Err(SpecError::new(span.clone(), "a string that may be empty must end its line")
                    .help("put `;` after it"))
            }
            _ => Ok(()),
        }
    }

    fn item(&mut self, block: &mut Block) -> Parsed<()> {
        let start = self.cursor.at;
        let kind = if self.cursor.eat("\"") {
            let word = self.cursor.take_while(|c| c != '"' && !c.is_whitespace());
            if word.is_empty() || !self.cursor.eat("\"") {
                return Err(self.cursor.unexpected("one word and a closing `\"`"));
            }
            Kind::Literal(word.to_owned())
        } else if self.cursor.rest().starts_with("tree(")
            || self.cursor.rest().starts_with("graph(")
        {
            return self.graph(block);
        } else if self.starts_declaration() {
            return self.declarations(block);
        } else {
            self.repeat_or_literal()?
        };
        self.push(block, kind, start);
        self.doubt_spaced_number(block);
        Ok(())
    }

    /// `n:1..200 000` is a number up to 200, and then a literal 0.
    fn doubt_spaced_number(&mut self, block: &Block) {
        let [.., before, last] = &block[..] else { return };
        let [bound, literal] = [before, last].map(|item| self.cursor.text_of(&item.span));
        let is_group = literal.len() == 3 && literal.bytes().all(|it| it.is_ascii_digit());
        let follows_bound = matches!(before.kind, Kind::Values(_))
            && !before.ends_line
            && bound.trim_end().ends_with(|c: char| c.is_ascii_digit());
        if is_group && follows_bound {
            let doubt = SpecError::new(
                last.span.clone(),
                "this is read as an item of its own, and not as part of the bound",
            );
            self.doubts.push(doubt.help("write `200 000` as `200_000`; put a literal in quotes"));
        }
    }

    fn starts_declaration(&self) -> bool {
        let mut ahead = self.cursor.clone();
        !ahead.name().is_empty()
            && ahead.rest().trim_start_matches(' ').starts_with([':', '[', ','])
    }

    fn repeat_or_literal(&mut self) -> Parsed<Kind> {
        let count = self.expression(false)?;
        if self.cursor.rest().trim_start().starts_with(['<', '≤']) {
            let error = SpecError::new(count.span, "a constraint is written as a range");
            return Err(error.help("write `1<=n<=100` as `n:1..100`"));
        }
        if self.cursor.eat_repeat_opening() {
            return self.repeat(count);
        }
        match count.term {
            Term::Constant(number) if !self.cursor.rest().starts_with('.') => Ok(Kind::Literal(number.to_string())),
            _ => Err(SpecError::new(count.span, "this is not an item")
                .help("write `name:LO..HI` for a number and `k*{ ... }` for a repeat; bounds take no spaces")),
        }
    }

    fn repeat(&mut self, count: Expr) -> Parsed<Kind> {
        let opening = self.cursor.at - 1..self.cursor.at;
        if self.here.len() > MOST_NESTING {
            return Err(SpecError::new(
                opening,
                format!("repeats nest deeper than the limit of {MOST_NESTING}"),
            ));
        }
        self.use_as_count(&count)?;
        count.numbers().into_iter().for_each(|name| self.names[name].counts_rows = true);
        let mut choices = vec![self.block()?];
        while self.cursor.eat("|") {
            choices.push(self.block()?);
        }
        match self.cursor.eat("}") {
            true => Ok(Kind::Repeat { count, choices }),
            false => {
                Err(SpecError::new(opening, "this `{` is never closed")
                    .help("end the body with `}`"))
            }
        }
    }

    fn use_as_count(&mut self, count: &Expr) -> Parsed<()> {
        let Interval { low: least, high: most } = self.reach(count);
        if most < 0 {
            return Err(SpecError::new(count.span.clone(), "this count is always negative"));
        }
        if least > MOST_VALUES as i128 {
            return Err(super::walk::too_large(count.span.clone()));
        }
        self.largest = self.largest.max(most);
        let mut counts = count.numbers();
        while let Some(name) = counts.pop() {
            let name = &mut self.names[name];
            // In `a[min(k,5)]`, k is mostly a value: holding it to a size would hide its range.
            let is_mostly_value =
                most <= FEW && name.reach.high / FAR_MORE > most && name.reach.low >= 0;
            let is_known = name.counts_at.contains(&name.declared_at);
            if !is_known && (!is_mostly_value || matches!(count.term, Term::Name(_))) {
                name.counts_at.push(name.declared_at);
                counts.extend(&name.at_least);
                // The size holds the name itself, which may be more than what it counts.
                self.largest = self.largest.max(name.reach.high);
            }
        }
        let mut bounding = count.numbers();
        while let Some(name) = bounding.pop() {
            if !std::mem::replace(&mut self.names[name].bounds_count, true) {
                bounding.extend(&self.names[name].at_most);
            }
        }
        Ok(())
    }
}

fn end_line(block: &mut Block) {
    if let Some(last) = block.last_mut() {
        last.ends_line = true;
    }
}

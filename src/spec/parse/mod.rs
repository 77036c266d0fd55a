//! Parses the notation. Names are resolved as they are read, so errors can suggest them.

mod cursor;
mod expression;
mod values;

use self::cursor::Cursor;
use super::ast::*;
use super::{LONGEST_SPEC, MOST_NESTING, MOST_VALUES, SpecError};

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
                    && self.reach(&values.lengths.low).0 < 1 =>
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
        Ok(())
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

    fn graph(&mut self, block: &mut Block) -> Parsed<()> {
        let start = self.cursor.at;
        self.has_graph = true;
        let is_tree = self.cursor.name() == "tree";
        self.cursor.expect("(")?;
        let vertices = self.expression(true)?;
        self.use_as_count(&vertices)?;
        let mut kind = GraphKind { connected: is_tree, ..GraphKind::default() };
        let edges = if is_tree {
            self.one_less(vertices.clone())?
        } else {
            self.cursor.expect(",").map_err(|error| error.help("write `graph(n,m)`"))?;
            self.expression(true)?
        };
        self.use_as_count(&edges)?;
        while self.cursor.eat(",") {
            self.cursor.skip_blanks();
            let start = self.cursor.at;
            match self.cursor.name() {
                "connected" => kind.connected = true,
                "directed" => kind.directed = true,
                "dag" => (kind.directed, kind.acyclic) = (true, true),
                _ => {
                    let error = SpecError::new(self.cursor.span_from(start), "unknown option");
                    return Err(error.help("the options are `connected`, `directed` and `dag`; for loops and repeated edges, write `m*{ u,v:1..n }`"));
                }
            }
            self.cursor.skip_blanks();
        }
        self.cursor.expect(")")?;
        if let Term::Name(name) = edges.term {
            self.names[name].edges_of = Some((vertices.clone(), kind));
        }
        let extras = self.edge_items()?;
        self.push(block, Kind::Graph { vertices, edges, kind, extras }, start);
        Ok(())
    }

    /// The rest of a graph's line, which goes on every edge's line.
    fn edge_items(&mut self) -> Parsed<Block> {
        self.enter_block();
        let mut extras = Block::new();
        loop {
            self.cursor.skip_blanks();
            let before = self.cursor.clone();
            if self.cursor.eat_word("where") {
                // A condition on all the edges together belongs to the enclosing block.
                if self.conditions(&mut extras).is_err() {
                    self.cursor = before;
                    break;
                }
            } else if self.cursor.rest().is_empty()
                || self.cursor.rest().starts_with([';', '\n', '\r', '|', '}'])
            {
                break;
            } else {
                self.check_line_may_go_on(&extras)?;
                if self.here.len() <= MOST_NESTING + 2 {
                    self.item(&mut extras)?;
                }
                if extras.last().is_none_or(|item| item.ends_line) {
                    let error = SpecError::new(
                        self.cursor.span_from(before.at),
                        "this cannot go on an edge's line",
                    );
                    return Err(error.help("put `;` before it"));
                }
            }
        }
        self.here.pop();
        Ok(extras)
    }

    /// Comparisons after `where`, joined by `and` or chained as in `1<=l<r`.
    fn conditions(&mut self, block: &mut Block) -> Parsed<()> {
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
        let Condition { left, right, holds, span } = &condition;
        for (sum, limit, holds_above) in [(left, right, holds[2]), (right, left, holds[0])] {
            if let (Term::Aggregate { function, name, .. }, false) = (&sum.term, holds_above)
                && *function
                    == if self.names[*name].form == Form::Text {
                        Aggregate::Length
                    } else {
                        Aggregate::Sum
                    }
            {
                self.names[*name].ration = Some((sum.clone(), limit.clone()));
            }
        }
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

    fn use_as_count(&mut self, count: &Expr) -> Parsed<()> {
        let (least, most) = self.reach(count);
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
            let is_mostly_value = most <= 1000 && name.reach.1 / 8 > most && name.reach.0 >= 0;
            let is_known = name.counts_at.contains(&name.declared_at);
            if !is_known && (!is_mostly_value || matches!(count.term, Term::Name(_))) {
                name.counts_at.push(name.declared_at);
                counts.extend(&name.at_least);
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

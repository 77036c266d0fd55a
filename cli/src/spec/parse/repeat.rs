//! Repeats: `k*{ ... }`, `1..9*{ ... }` and `for i in 1..n { ... }`, and the same in square
//! brackets, which keep to one line.

use super::{Parsed, Parser, end_line};
use crate::spec::ast::*;
use crate::spec::interval::Interval;
use crate::spec::{MOST_NESTING, SpecError};

impl Parser<'_> {
    pub(super) fn starts_for(&self) -> bool {
        let mut ahead = self.cursor.clone();
        ahead.eat_word("for") && ahead.eat_name().is_some() && ahead.eat_word("in")
    }

    pub(super) fn for_repeat(&mut self) -> Parsed<Kind> {
        self.cursor.eat_word("for");
        let (word, span) = self.cursor.eat_name().unwrap_or_default();
        self.cursor.eat_word("in");
        self.cursor.skip_blanks();
        let first = self.expression(false)?;
        self.cursor.expect("..").map_err(|error| error.help("as in `for i in 1..n { ... }`"))?;
        self.cursor.eat("=");
        let last = self.expression(false)?;
        let reach = Interval::new(self.reach(&first).low, self.reach(&last).high);
        let index = Name {
            text: word.to_owned(),
            reach,
            at_most: last.numbers(),
            is_in_rows: true,
            declared_at: span.start,
            ..Name::default()
        };
        let span_of_count = first.span.start..last.span.end;
        let passes = self.combine(Operator::Subtract, last, self.one_less(first.clone())?)?;
        let count =
            self.combine(Operator::Max, Expr::constant(0, span_of_count.clone()), passes)?;
        self.cursor.skip_blanks();
        if !self.cursor.eat_any(&["{", "["]) {
            return Err(self
                .cursor
                .unexpected("`{`")
                .help("as in `for i in 1..n { ... }`; bounds take no spaces"));
        }
        let mut repeat =
            self.repeat(Expr { span: span_of_count, ..count }, Some((&index, span)))?;
        repeat.index = self.names.iter().position(|it| it.text == word).map(|index| (index, first));
        Ok(Kind::Repeat(repeat))
    }

    /// A repeat whose count is not printed is an unprinted number, and then a repeat by that.
    pub(super) fn open_repeat(&mut self, block: &mut Block, counts: Bounds) -> Parsed<Kind> {
        let span = counts.low.span.start..counts.high.span.end;
        if !self.cursor.eat_repeat_opening() {
            return Err(SpecError::new(span, "this is not an item").help("write `name:LO..HI` for a number, and `1..9*{ ... }` for a repeat whose count is not printed"));
        }
        if !self.cursor.has_just_eaten("[") {
            end_line(block);
        }
        let (name, declared_at) = (self.names.len(), span.start);
        let reach =
            Interval::new(self.reach(&counts.low).low.max(0), self.reach(&counts.high).high);
        let (at_least, at_most) = (counts.low.numbers(), counts.high.numbers());
        let is_in_rows = self.here.len() > 1;
        self.add_name(Name {
            reach,
            declared_at,
            at_least,
            at_most,
            is_in_rows,
            is_unprinted: true,
            is_mentioned: true,
            ..Name::default()
        });
        let low = self.combine(
            Operator::Max,
            counts.low.clone(),
            Expr::constant(0, counts.low.span.clone()),
        )?;
        let domain = Domain::Numbers {
            bounds: Bounds { low, ..counts.clone() },
            sorted: false,
            distinct: false,
        };
        let lengths = Bounds::exactly(Expr::constant(1, span.clone()));
        self.push(
            block,
            Kind::Values(Values { name, declared_at, lengths, domain, mirror: None }),
            span.start,
        );
        Ok(Kind::Repeat(Repeat {
            open: Some(counts),
            ..self.repeat(Expr { term: Term::Name(name), span }, None)?
        }))
    }

    /// The cursor is just past the opening bracket.
    pub(super) fn repeat(&mut self, count: Expr, index: Option<(&Name, Span)>) -> Parsed<Repeat> {
        let (opening, is_inline) =
            (self.cursor.at - 1..self.cursor.at, self.cursor.has_just_eaten("["));
        if self.is_inline && !is_inline {
            return Err(SpecError::new(opening, "this repeat is within one line")
                .help("use `[` and `]` for it too"));
        }
        let mut repeat = self.within_repeat(count, opening.clone(), is_inline, |parser| {
            let mut choices = Vec::new();
            while choices.is_empty() || parser.cursor.eat("|") {
                parser.enter_block();
                if let Some((index, span)) = &index {
                    parser.register(
                        Name { repeats: parser.repeats.clone(), ..(*index).clone() },
                        span.clone(),
                    )?;
                }
                choices.push(parser.rest_of_block()?);
            }
            Ok(choices)
        })?;
        let (opener, closer) = if is_inline { ("[", "]") } else { ("{", "}") };
        if !self.cursor.eat(closer) {
            let error = SpecError::new(opening, format!("this `{opener}` is never closed"));
            return Err(error.help(format!("end the body with `{closer}`")));
        }
        loop {
            (repeat.sorted, repeat.distinct) =
                self.order_and_variety((repeat.sorted, repeat.distinct));
            let start = self.cursor.at;
            if !self.cursor.eat_keyword("symmetric") {
                return Ok(repeat);
            }
            self.make_symmetric(&mut repeat, start)?;
        }
    }

    /// Parses the alternatives with `body`.
    pub(super) fn within_repeat(
        &mut self,
        count: Expr,
        opening: Span,
        is_inline: bool,
        body: impl FnOnce(&mut Self) -> Parsed<Vec<Block>>,
    ) -> Parsed<Repeat> {
        if self.here.len() > MOST_NESTING {
            return Err(SpecError::new(
                opening,
                format!("repeats nest deeper than the limit of {MOST_NESTING}"),
            ));
        }
        self.use_as_count(&count)?;
        count.numbers().into_iter().for_each(|name| self.names[name].counts_rows = true);
        self.repeats.push(opening.start);
        let outer = std::mem::replace(&mut self.is_inline, is_inline);
        let choices = body(self)?;
        self.is_inline = outer;
        self.repeats.pop();
        Ok(Repeat {
            at: opening.start,
            count,
            choices,
            is_inline,
            open: None,
            ending: None,
            index: None,
            sorted: false,
            distinct: false,
        })
    }

    /// Adds any `sorted` and `distinct` that follow.
    pub(super) fn order_and_variety(
        &mut self,
        (mut sorted, mut distinct): (bool, bool),
    ) -> (bool, bool) {
        loop {
            match () {
                () if self.cursor.eat_keyword("sorted") => sorted = true,
                () if self.cursor.eat_keyword("distinct") => distinct = true,
                () => return (sorted, distinct),
            }
        }
    }

    fn make_symmetric(&mut self, repeat: &mut Repeat, start: usize) -> Parsed<()> {
        let diagonal = if self.cursor.eat("(") { Some(self.constant_then(")")?) } else { None };
        let error = |message| Err(SpecError::new(self.cursor.span_from(start), message));
        let text = |expr: &Expr| self.cursor.text_of(&expr.span).trim();
        let is_square =
            |lengths: &Bounds| [&lengths.low, &lengths.high].map(text) == [text(&repeat.count); 2];
        let mut items = repeat.choices.iter_mut().flatten();
        let values = match (items.next(), items.next()) {
            (Some(Item { kind: Kind::Values(values), .. }), None) => Some(values),
            _ => None,
        };
        let Some(values) = values.filter(|values| is_square(&values.lengths) && !repeat.sorted)
        else {
            return error(
                "only a square can be symmetric: `n*{ a[n]:0..9 }`, or `n*{ s:[01]{n} }`",
            );
        };
        match (&values.domain, diagonal) {
            (Domain::Characters(class), Some(diagonal)) if !class.holds(diagonal) => {
                return error("the diagonal is not in the class");
            }
            (Domain::Characters(_) | Domain::Numbers { sorted: false, distinct: false, .. }, _) => {
            }
            _ => return error("the rows of a symmetric matrix cannot have an order of their own"),
        }
        let name = &mut self.names[values.name];
        let diagonal = diagonal.map(|it| it.saturating_mul(10_i64.pow(name.decimals)));
        name.is_logged = true;
        name.reach = diagonal.map_or(name.reach, |it| name.reach.hull(Interval::point(it.into())));
        values.mirror = Some(Mirror { diagonal, depth: self.here.len() - 1 });
        Ok(())
    }
}

/// Tells each open repeat of the literals that follow it, since none of its rows may look like those.
pub(super) fn note_endings(block: &mut Block) {
    for at in 0..block.len() {
        let is_inline = matches!(&block[at].kind, Kind::Repeat(repeat) if repeat.is_inline);
        let (mut ending, mut is_whole) = (String::new(), false);
        for item in block[at + 1..].iter().filter(|_| !is_inline || !block[at].ends_line) {
            let Kind::Literal(word) = &item.kind else { break };
            ending += word;
            is_whole = item.ends_line || is_inline;
            if is_whole {
                break;
            }
            ending += if item.is_joined { "" } else { " " };
        }
        if let Kind::Repeat(repeat @ Repeat { open: Some(_), .. }) = &mut block[at].kind {
            repeat.ending = Some(ending).filter(|it| is_whole && !it.is_empty());
        }
    }
}

//! What follows the colon of a declaration.

use super::{Parsed, Parser};
use crate::spec::SpecError;
use crate::spec::ast::*;
use crate::spec::interval::Interval;
use crate::spec::walk::overflow;

/// The most digits that a number is padded to.
const WIDEST: usize = 30;

pub(super) enum Type {
    Numbers {
        bounds: Bounds,
        decimals: u32,
        width: usize,
        sorted: bool,
        distinct: bool,
    },
    Permutation(Expr),
    /// Holds the length, which is one less than the vertices.
    Parents(Expr),
    Text(Vec<i64>, Bounds),
    /// With a name that has the form of its values.
    OneOf(Options, Box<Name>),
}

impl Parser<'_> {
    pub(super) fn value_type(&mut self) -> Parsed<Type> {
        if self.cursor.eat("perm(") {
            let length = self.expression(true)?;
            return self.cursor.expect(")").map(|()| Type::Permutation(length));
        }
        if self.cursor.eat("parents(") {
            let vertices = self.expression(true)?;
            self.cursor.expect(")")?;
            return self.one_less(vertices).map(Type::Parents);
        }
        if self.cursor.rest().starts_with('"') {
            let error = self.cursor.unexpected("a range or a class");
            return Err(error.help("a choice of words is `{\"YES\",\"NO\"}`"));
        }
        if self.cursor.eat("{") {
            return self.listed();
        }
        if self.cursor.eat("in(") {
            return self.earlier();
        }
        if self.cursor.rest().starts_with('[') {
            let class = self.class()?;
            if self.cursor.rest().starts_with(['+', '*'])
                || self.cursor.rest().starts_with(']') && !self.is_inline
                || self.cursor.rest().starts_with("{}")
            {
                let error = self.cursor.unexpected("a length");
                return Err(error
                    .help("lengths are `{n}` or `{1..1e5}`; inside a class, write `]` as `\\]`"));
            }
            if !self.cursor.eat("{") {
                return Ok(Type::Text(
                    class,
                    Bounds::exactly(Expr::constant(1, self.cursor.at..self.cursor.at)),
                ));
            }
            let lengths = self.bounds(true)?;
            self.cursor
                .expect("}")
                .map_err(|error| error.help("lengths are `{n}` or `{1..1e5}`"))?;
            return Ok(Type::Text(class, lengths));
        }
        let (bounds, decimals) = match self.decimal_bounds() {
            Some((bounds, decimals)) => (self.checked(bounds)?, decimals),
            None => (self.bounds(false)?, 0),
        };
        if self.cursor.rest().starts_with(|c: char| !c.is_whitespace() && !";|}]~#".contains(c)) {
            return Err(self
                .cursor
                .unexpected("a space or `;`")
                .help("a range is `LO..HI`, with no commas in its numbers"));
        }
        let (mut width, mut sorted, mut distinct) = (0, false, false);
        loop {
            match () {
                () if self.cursor.eat_word("sorted") => sorted = true,
                () if self.cursor.eat_word("distinct") => distinct = true,
                () if self.cursor.rest().trim_start_matches(' ').starts_with("pad(") => {
                    width = self.width()?
                }
                () => return Ok(Type::Numbers { bounds, decimals, width, sorted, distinct }),
            }
        }
    }

    fn width(&mut self) -> Parsed<usize> {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        self.cursor.eat("pad(");
        let width = usize::try_from(self.constant_then(")")?)
            .ok()
            .filter(|width| (1..=WIDEST).contains(width));
        width.ok_or_else(|| {
            SpecError::new(
                self.cursor.span_from(start),
                format!("a number is padded to 1 to {WIDEST} digits"),
            )
        })
    }

    /// `{1,5,10}` or `{"L","R"}`, after its opening brace.
    fn listed(&mut self) -> Parsed<Type> {
        let (mut values, mut form) = (Vec::new(), None);
        while values.is_empty() || self.cursor.eat(",") {
            self.cursor.skip_blanks();
            let (start, own) = (
                self.cursor.at,
                if self.cursor.rest().starts_with('"') { Form::Word } else { Form::Number },
            );
            let value = self.constant()?;
            if *form.get_or_insert(own) != own {
                let error =
                    SpecError::new(self.cursor.span_from(start), "this mixes words and numbers");
                return Err(error.help("put them all in quotes"));
            }
            if !values.contains(&value) {
                values.push(value);
            }
        }
        self.cursor
            .expect("}")
            .map_err(|error| error.help("as in `{1,5,10}` or `{\"L\",\"R\"}`"))?;
        let reach = values
            .iter()
            .map(|&value| Interval::point(value.into()))
            .reduce(Interval::hull)
            .unwrap_or_default();
        Ok(Type::OneOf(
            Options::Listed(values),
            Box::new(Name { form: form.unwrap_or_default(), reach, ..Name::default() }),
        ))
    }

    /// `in(a)`, after its opening bracket.
    fn earlier(&mut self) -> Parsed<Type> {
        let (word, span) =
            self.cursor.eat_name().ok_or_else(|| self.cursor.unexpected("a name"))?;
        let (name, depth) = self.several(word, span)?;
        self.cursor.skip_blanks();
        self.cursor.expect(")")?;
        let source = &mut self.names[name];
        source.is_logged = true;
        let form = if source.form == Form::List { Form::Number } else { source.form };
        Ok(Type::OneOf(Options::Earlier { name, depth }, Box::new(Name { form, ..source.clone() })))
    }

    fn bounds(&mut self, spaced: bool) -> Parsed<Bounds> {
        let low = self.expression(spaced)?;
        let high = if self.cursor.eat_any(&["..=", ".."]) {
            self.expression(spaced)?
        } else {
            low.clone()
        };
        self.checked(Bounds { low, high })
    }

    pub(super) fn checked(&self, bounds: Bounds) -> Parsed<Bounds> {
        for bound in [&bounds.low, &bounds.high] {
            let Interval { low: least, high: most } = self.reach(bound);
            if least > i64::MAX.into() || most < i64::MIN.into() {
                return Err(overflow(bound.span.clone()));
            }
        }
        let (least, most) = (self.reach(&bounds.low).low, self.reach(&bounds.high).high);
        if least > most {
            let message = format!(
                "this range is empty: it starts at {least} or above, and ends at {most} or below"
            );
            return Err(SpecError::new(bounds.low.span.start..bounds.high.span.end, message)
                .help("write the lower bound first"));
        }
        Ok(bounds)
    }

    /// Two plain numbers of which one has a fraction, scaled to integers; and that scale.
    fn decimal_bounds(&mut self) -> Option<(Bounds, u32)> {
        let before = self.cursor.clone();
        let end = |parser: &mut Self| {
            let (start, sign) = (parser.cursor.at, if parser.cursor.eat("-") { -1 } else { 1 });
            let (digits, decimals) = parser.decimal_digits();
            Some((sign * digits.parse::<i128>().ok()?, decimals, parser.cursor.span_from(start)))
        };
        let mut parse = || {
            let low = end(self).filter(|_| self.cursor.eat(".."))?;
            let high = end(self).filter(|_| !self.cursor.rest().starts_with(['e', 'E']))?;
            let decimals =
                Some(low.1.max(high.1)).filter(|decimals| (1..=18).contains(decimals))?;
            let [low, high] = [low, high].map(|(value, own, span)| Expr {
                term: Term::Constant(value.saturating_mul(10_i128.pow(decimals - own))),
                span,
            });
            Some((Bounds { low, high }, decimals))
        };
        parse().or_else(|| {
            self.cursor = before;
            None
        })
    }

    /// `[a-z.#]`. A backslash takes the next character as it is.
    fn class(&mut self) -> Parsed<Vec<i64>> {
        let start = self.cursor.at;
        self.cursor.eat("[");
        if self.cursor.eat("^") {
            let error = SpecError::new(self.cursor.span_from(start), "a class cannot be negated");
            return Err(error.help("list its characters; `\\^` is a caret"));
        }
        let character = |parser: &mut Self| {
            parser.cursor.eat("\\");
            let unclosed = || SpecError::new(start..start + 1, "this `[` is never closed");
            parser.cursor.next_char().ok_or_else(unclosed)
        };
        let mut class = std::collections::BTreeMap::new();
        while !self.cursor.eat("]") {
            let (at, first) = (self.cursor.at, character(self)?);
            let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.eat("-");
            let last = if is_range { character(self)? } else { first };
            if first > last || class.len() + (last as usize - first as usize) > 1 << 16 {
                return Err(SpecError::new(
                    self.cursor.span_from(at),
                    "this range of characters is empty, or too large",
                ));
            }
            for member in first..=last {
                let order = class.len();
                class.entry(member).or_insert(order);
            }
        }
        let is_unfit =
            |&c: &char| c != ' ' && c.is_whitespace() || c.is_control() || c == '\u{feff}';
        if class.keys().all(|&c| c == ' ') || class.keys().any(is_unfit) {
            let error = SpecError::new(
                self.cursor.span_from(start),
                "a class needs characters, and no white space but the plain space",
            );
            return Err(error.help("as in `s:[a-z]{1..10}`"));
        }
        let mut members: Vec<(char, usize)> = class.into_iter().collect();
        members.sort_by_key(|&(_, order)| order);
        Ok(members.into_iter().map(|(member, _)| member as i64).collect())
    }
}

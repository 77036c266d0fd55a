//! Declarations of numbers, arrays, permutations and strings.

use super::{Parsed, Parser};
use crate::input_spec::SpecError;
use crate::input_spec::ast::*;
use crate::input_spec::interval::Interval;
use crate::input_spec::walk::overflow;

/// What follows the colon.
enum Type {
    Numbers {
        bounds: Bounds,
        decimals: u32,
        sorted: bool,
        distinct: bool,
    },
    Permutation(Expr),
    /// Holds the length, which is one less than the vertices.
    Parents(Expr),
    Text(Vec<i64>, Bounds),
}

impl Parser<'_> {
    /// `n:TYPE`, `a[n]:TYPE`, or several names with one type, as in `n,m:TYPE`.
    pub(super) fn declarations(&mut self, block: &mut Block) -> Parsed<()> {
        let start = self.cursor.at;
        let mut targets = Vec::new();
        loop {
            self.cursor.skip_blanks();
            let (at, word) = (self.cursor.at, self.cursor.name());
            if word.is_empty() {
                return Err(self.cursor.unexpected("a name"));
            }
            let mut length = None;
            if self.cursor.eat("[") {
                length = Some(self.expression(true)?);
                self.cursor.expect("]")?;
            }
            targets.push((word, at..at + word.len(), length));
            self.cursor.skip_blanks();
            if !self.cursor.eat(",") {
                break;
            }
        }
        self.cursor
            .expect(":")
            .map_err(|error| error.help("as in `a[n]:1..9`; a matrix is `h*{ a[w]:1..9 }`"))?;
        self.cursor.skip_blanks();
        let kind = self.value_type()?;
        for (word, span, length) in targets {
            self.check_line_may_go_on(block)?;
            let values = self.declare(word, span, length, &kind)?;
            self.push(block, Kind::Values(values), start);
        }
        Ok(())
    }

    fn declare(
        &mut self,
        word: &str,
        span: Span,
        length: Option<Expr>,
        kind: &Type,
    ) -> Parsed<Values> {
        let mut name = Name {
            text: word.to_owned(),
            form: Form::List,
            reach: Interval::new(0, i64::MAX.into()),
            is_in_rows: self.here.len() > 1,
            ..Name::default()
        };
        let (lengths, domain) = match (kind, length) {
            (Type::Numbers { bounds, decimals, sorted, distinct }, length) => {
                if length.is_none() {
                    name.form = Form::Number;
                    if *sorted || *distinct {
                        return Err(SpecError::new(
                            span,
                            "one number cannot be sorted or distinct",
                        )
                        .help(format!("an array is `{word}[n]`")));
                    }
                }
                name.decimals = *decimals;
                name.reach =
                    Interval::new(self.reach(&bounds.low).low, self.reach(&bounds.high).high);
                name.at_least = bounds.low.numbers();
                name.at_most = bounds.high.numbers();
                let length = length.unwrap_or(Expr { term: Term::Constant(1), span: span.clone() });
                (
                    Bounds::exactly(length),
                    Domain::Numbers {
                        bounds: bounds.clone(),
                        sorted: *sorted,
                        distinct: *distinct,
                    },
                )
            }
            (_, Some(_)) => {
                let error =
                    SpecError::new(span, "this kind of item takes its length after the colon");
                return Err(error.help(
                    "write `p:perm(n)`, `p:parents(n)`, `s:[a-z]{n}`, or `n*{ s:[a-z]{1..9} }` for n strings",
                ));
            }
            (Type::Permutation(length), None) => {
                (Bounds::exactly(length.clone()), Domain::Permutation)
            }
            (Type::Parents(length), None) => {
                name.reach.low = 1;
                (Bounds::exactly(length.clone()), Domain::Parents)
            }
            (Type::Text(class, lengths), None) => {
                name.form = Form::Text;
                let codes = class.iter().map(|&code| Interval::point(code.into()));
                name.reach = codes.reduce(Interval::hull).unwrap_or_default();
                (lengths.clone(), Domain::Characters(class.clone()))
            }
        };
        self.use_as_count(&lengths.low)
            .or_else(|error| if self.reach(&lengths.low).high < 0 { Ok(()) } else { Err(error) })?;
        self.use_as_count(&lengths.high)?;
        let declared_at = span.start;
        Ok(Values {
            name: self.register(Name { declared_at, ..name }, span)?,
            declared_at,
            lengths,
            domain,
        })
    }

    /// Alternatives and later repeats may reuse a name; `sum` then ranges over all its uses.
    fn register(&mut self, new: Name, span: Span) -> Parsed<NameId> {
        let Some(id) = self.names.iter().position(|known| known.text == new.text) else {
            self.names.push(new);
            self.declared.push(self.here.clone());
            return Ok(self.names.len() - 1);
        };
        let known = &self.names[id];
        if self.is_in_scope(id) || (known.form, known.decimals) != (new.form, new.decimals) {
            return Err(SpecError::new(span, format!("`{}` is already declared", new.text))
                .help("choose another name"));
        }
        let known = &mut self.names[id];
        (known.reach, known.at_least) = (known.reach.hull(new.reach), new.at_least);
        known.at_most.extend(new.at_most);
        (known.declared_at, known.is_in_rows) = (new.declared_at, true);
        self.declared[id] = self.here.clone();
        Ok(id)
    }

    fn value_type(&mut self) -> Parsed<Type> {
        if self.cursor.eat("perm(") {
            let length = self.expression(true)?;
            return self.cursor.expect(")").map(|()| Type::Permutation(length));
        }
        if self.cursor.eat("parents(") {
            self.has_graph = true;
            let vertices = self.expression(true)?;
            self.cursor.expect(")")?;
            return self.one_less(vertices).map(Type::Parents);
        }
        if self.cursor.rest().starts_with('"') {
            let error = self.cursor.unexpected("a range or a class");
            return Err(error.help("a choice of words is a repeat, as in `1*{ \"YES\" | \"NO\" }`"));
        }
        if self.cursor.rest().starts_with('[') {
            let class = self.class()?;
            if self.cursor.rest().starts_with(['+', '*', ']'])
                || self.cursor.rest().starts_with("{}")
            {
                let error = self.cursor.unexpected("a length");
                return Err(error
                    .help("lengths are `{n}` or `{1..1e5}`; inside a class, write `]` as `\\]`"));
            }
            if !self.cursor.eat("{") {
                return Ok(Type::Text(
                    class,
                    Bounds::exactly(Expr {
                        term: Term::Constant(1),
                        span: self.cursor.at..self.cursor.at,
                    }),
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
        if self.cursor.rest().starts_with(|c: char| !c.is_whitespace() && !";|}#".contains(c)) {
            return Err(self
                .cursor
                .unexpected("a space or `;`")
                .help("a range is `LO..HI`, with no commas in its numbers"));
        }
        let (mut sorted, mut distinct) = (false, false);
        loop {
            match () {
                () if self.cursor.eat_word("sorted") => sorted = true,
                () if self.cursor.eat_word("distinct") => distinct = true,
                () => return Ok(Type::Numbers { bounds, decimals, sorted, distinct }),
            }
        }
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

    fn checked(&self, bounds: Bounds) -> Parsed<Bounds> {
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
        if class.is_empty()
            || class.keys().any(|c| c.is_whitespace() || c.is_control() || *c == '\u{feff}')
        {
            let error = SpecError::new(
                self.cursor.span_from(start),
                "a class needs characters, and no white space",
            );
            return Err(error.help("a string is one token, as in `s:[a-z]{1..10}`"));
        }
        let mut members: Vec<(char, usize)> = class.into_iter().collect();
        members.sort_by_key(|&(_, order)| order);
        Ok(members.into_iter().map(|(member, _)| member as i64).collect())
    }
}

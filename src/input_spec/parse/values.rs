//! Declarations of numbers, arrays, permutations and strings.

use super::{Parsed, Parser};
use crate::input_spec::ast::*;
use crate::input_spec::interval::Interval;
use crate::input_spec::walk::overflow;
use crate::input_spec::{MOST_VALUES, SpecError};

/// The most digits that a number is padded to.
const WIDEST: usize = 30;

/// What follows the colon.
enum Type {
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
        if self.starts_graph() {
            let [(from, from_span, None), (to, to_span, None)] = &targets[..] else {
                return Err(SpecError::new(self.cursor.span_from(start), "an edge has two ends")
                    .help("as in `u,v:tree(n)`"));
            };
            return self.graph(
                block,
                start,
                Some([(from, from_span.clone()), (to, to_span.clone())]),
            );
        }
        let kind = self.value_type()?;
        let is_one_token = matches!(kind, Type::Text(..) | Type::OneOf(..));
        let has_length = targets.iter().any(|target| target.2.is_some());
        let order = if is_one_token && has_length {
            self.order_and_variety((false, false))
        } else {
            (false, false)
        };
        for (word, span, length) in targets {
            self.check_line_may_go_on(block)?;
            let kind = match length {
                Some(count) if is_one_token => {
                    Kind::Repeat(self.tokens(word, span, count, &kind, order)?)
                }
                length => Kind::Values(self.declare(word, span, length, &kind)?),
            };
            self.push(block, kind, start);
        }
        Ok(())
    }

    /// `w[n]:TYPE`, for a type that is no run of numbers, is short for `n*[ w:TYPE ]`.
    fn tokens(
        &mut self,
        word: &str,
        span: Span,
        count: Expr,
        kind: &Type,
        (sorted, distinct): (bool, bool),
    ) -> Parsed<Repeat> {
        let repeat = self.within_repeat(count, span.end..span.end + 1, true, |parser| {
            let mut body = Block::new();
            parser.enter_block();
            let values = parser.declare(word, span.clone(), None, kind)?;
            parser.push(&mut body, Kind::Values(values), span.start);
            parser.here.pop();
            parser.check_line_may_go_on(&body).map_err(|error| {
                error.help("the words of a line have no spaces, and none is empty")
            })?;
            Ok(vec![body])
        })?;
        Ok(Repeat { sorted, distinct, ..repeat })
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
            repeats: self.repeats.clone(),
            ..Name::default()
        };
        let (lengths, domain) = match (kind, length) {
            (Type::Numbers { bounds, decimals, width, sorted, distinct }, length) => {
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
                (name.decimals, name.width) = (*decimals, *width);
                name.reach =
                    Interval::new(self.reach(&bounds.low).low, self.reach(&bounds.high).high);
                name.at_least = bounds.low.numbers();
                name.at_most = bounds.high.numbers();
                let length = length.unwrap_or(Expr::constant(1, span.clone()));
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
                return Err(error.help("write `p:perm(n)` or `p:parents(n)`"));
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
                name.is_one_letter =
                    self.reach(&lengths.low).hull(self.reach(&lengths.high)) == Interval::point(1);
                let codes = class.iter().map(|&code| Interval::point(code.into()));
                name.reach = codes.reduce(Interval::hull).unwrap_or_default();
                (lengths.clone(), Domain::Characters(class.clone()))
            }
            (Type::OneOf(options, like), None) => {
                let Name { form, decimals, width, reach, is_one_letter, .. } = **like;
                name = Name { form, decimals, width, reach, is_one_letter, ..name };
                let most = if form == Form::Text { MOST_VALUES as i128 } else { 1 };
                let [low, high] = [1, most].map(|it| Expr::constant(it, span.clone()));
                (Bounds { low, high }, Domain::OneOf(options.clone()))
            }
        };
        if !matches!(domain, Domain::OneOf(_)) {
            self.use_as_count(&lengths.low).or_else(|error| {
                if self.reach(&lengths.low).high < 0 { Ok(()) } else { Err(error) }
            })?;
            self.use_as_count(&lengths.high)?;
        }
        let declared_at = span.start;
        Ok(Values {
            name: self.register(Name { declared_at, ..name }, span)?,
            declared_at,
            lengths,
            domain,
            mirror: None,
        })
    }

    pub(super) fn add_name(&mut self, name: Name) -> NameId {
        self.names.push(name);
        self.declared.push(self.here.clone());
        self.names.len() - 1
    }

    /// Alternatives and later repeats may reuse a name; `sum` then ranges over all its uses.
    pub(super) fn register(&mut self, new: Name, span: Span) -> Parsed<NameId> {
        let Some(id) = self.names.iter().position(|known| known.text == new.text) else {
            return Ok(self.add_name(new));
        };
        let known = &self.names[id];
        if self.is_in_scope(id)
            || (known.form, known.decimals, known.width) != (new.form, new.decimals, new.width)
        {
            return Err(SpecError::new(span, format!("`{}` is already declared", new.text))
                .help("choose another name"));
        }
        let known = &mut self.names[id];
        (known.reach, known.at_least) = (known.reach.hull(new.reach), new.at_least);
        known.at_most.extend(new.at_most);
        (known.declared_at, known.is_in_rows, known.repeats) = (new.declared_at, true, new.repeats);
        known.is_one_letter &= new.is_one_letter;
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
        let width =
            usize::try_from(self.constant_then(")")?).ok().filter(|it| (1..=WIDEST).contains(it));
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
            values.extend((!values.contains(&value)).then_some(value));
        }
        self.cursor
            .expect("}")
            .map_err(|error| error.help("as in `{1,5,10}` or `{\"L\",\"R\"}`"))?;
        let reach = values
            .iter()
            .map(|&it| Interval::point(it.into()))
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

//! Declarations of numbers, arrays, permutations and strings.

use super::types::Type;
use super::{Parsed, Parser};
use crate::spec::ast::*;
use crate::spec::class::Class;
use crate::spec::interval::Interval;
use crate::spec::{MOST_VALUES, SpecError};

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
                (lengths.clone(), Domain::Characters(Class::new(class.clone())))
            }
            (Type::OneOf(options, like), None) => {
                let Name { form, decimals, width, reach, is_one_letter, .. } = **like;
                name = Name { form, decimals, width, reach, is_one_letter, ..name };
                let most = if form == Form::Text { MOST_VALUES as i128 } else { 1 };
                let [low, high] = [1, most].map(|bound| Expr::constant(bound, span.clone()));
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
}

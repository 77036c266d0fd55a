//! Expressions, and what can be known of their values before any input exists.

use super::{Parsed, Parser};
use crate::spec::ast::{Aggregate, Expr, FIRST_WORD, Operator, Span, Term};
use crate::spec::interval::Interval;
use crate::spec::walk::overflow;
use crate::spec::{MOST_NESTING, MOST_VALUES, SpecError};

/// From the loosest binding to the tightest.
const OPERATORS: [&[(&str, Operator)]; 2] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];
/// Keeps the recursion over one expression shallow.
const MOST_TERMS: usize = 64;

impl Parser<'_> {
    /// Spaces end an expression, unless it is `spaced`: in brackets, or after `where`.
    pub(super) fn expression(&mut self, spaced: bool) -> Parsed<Expr> {
        self.binary(0, spaced)
    }

    fn binary(&mut self, level: usize, spaced: bool) -> Parsed<Expr> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.unary(spaced);
        };
        let mut left = self.binary(level + 1, spaced)?;
        while !self.cursor.clone().eat_repeat_opening()
            && let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.cursor.eat(sign))
        {
            let right = self.binary(level + 1, spaced)?;
            left = self.combine(operator, left, right)?;
        }
        Ok(left)
    }

    fn unary(&mut self, spaced: bool) -> Parsed<Expr> {
        if self.depth > MOST_NESTING {
            let message = format!("brackets nest deeper than the limit of {MOST_NESTING}");
            return Err(SpecError::new(self.cursor.at..self.cursor.at, message));
        }
        self.depth += 1;
        let parsed = self.signed_power(spaced);
        self.depth -= 1;
        parsed
    }

    fn signed_power(&mut self, spaced: bool) -> Parsed<Expr> {
        let skip = |parser: &mut Self| spaced.then(|| parser.cursor.skip_blanks());
        skip(self);
        let start = self.cursor.at;
        if self.cursor.eat("-") {
            let operand = self.unary(spaced)?;
            return self.negated(start, operand);
        }
        let base = Expr { term: self.primary()?, span: self.cursor.span_from(start) };
        skip(self);
        if self.cursor.eat_any(&["^", "**"]) {
            let exponent = self.unary(spaced)?;
            return self.combine(Operator::Power, base, exponent);
        }
        Ok(base)
    }

    fn primary(&mut self) -> Parsed<Term> {
        let start = self.cursor.at;
        if self.cursor.eat("(") {
            let inner = self.expression(true)?;
            return self.cursor.expect(")").map(|()| inner.term);
        }
        if self.cursor.eat("\"") {
            return self.word_code().map(|code| Term::Constant(code.into()));
        }
        if self.cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
            let number = self.integer()?;
            let mut ahead = self.cursor.clone();
            return match ahead.name() {
                "" if !ahead.rest().starts_with("<<") => Ok(Term::Constant(number)),
                "" => Err(self.cursor.unexpected("an operator").help("write `1<<30` as `2^30`")),
                name => Err(self
                    .cursor
                    .unexpected("an operator")
                    .help(format!("write `{number}*{name}`"))),
            };
        }
        let word = self.cursor.name();
        let span = self.cursor.span_from(start);
        match word {
            "" => Err(self
                .cursor
                .unexpected("a number or a name")
                .help("bounds take no spaces, as in `k:1..n-1`")),
            _ if self.cursor.eat("(") => self.call(word, span),
            _ => self.number_named(word, span).map(Term::Name),
        }
    }

    /// The number that a quoted word stands for. Its opening quote has been taken.
    fn word_code(&mut self) -> Parsed<i64> {
        let (start, word) = (self.cursor.at - 1, self.cursor.rest_of_quoted_word()?);
        match word.parse::<char>() {
            Ok(letter) => Ok(letter as i64),
            Err(_) if word.is_empty() => {
                Err(SpecError::new(self.cursor.span_from(start), "this word is empty"))
            }
            Err(_) => {
                let place =
                    self.words.iter().position(|known| known == word).unwrap_or(self.words.len());
                if place == self.words.len() {
                    self.words.push(word.to_owned());
                }
                Ok(FIRST_WORD + place as i64)
            }
        }
    }

    /// A number or a quoted word that depends on no name.
    pub(super) fn constant(&mut self) -> Parsed<i64> {
        self.cursor.skip_blanks();
        if self.cursor.eat("\"") {
            return self.word_code().inspect(|_| self.cursor.skip_blanks());
        }
        let Expr { term, span } = self.expression(true)?;
        match term {
            Term::Constant(value) => value.try_into().map_err(|_| overflow(span)),
            _ => Err(SpecError::new(
                span,
                "this must be a number or a quoted word, and not depend on a name",
            )),
        }
    }

    pub(super) fn constant_then(&mut self, mark: &str) -> Parsed<i64> {
        let value = self.constant()?;
        self.cursor.expect(mark).map(|()| value)
    }

    /// Digits, with an optional fraction and exponent that together make a whole number.
    fn integer(&mut self) -> Parsed<i128> {
        let start = self.cursor.at;
        let (digits, decimals) = self.decimal_digits();
        let mut exponent = Some(0);
        if self.cursor.eat_any(&["e", "E"]) {
            exponent = self.cursor.take_while(|c| c.is_ascii_digit()).parse::<u32>().ok();
        }
        let span = self.cursor.span_from(start);
        let Some(zeros) = exponent.and_then(|exponent| exponent.checked_sub(decimals)) else {
            return Err(SpecError::new(span, "this is not a whole number")
                .help("a range of decimals is two plain numbers, as in `x:0.00..1.00`"));
        };
        let value = || digits.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?);
        value().ok_or_else(|| overflow(span))
    }

    /// The digits of `12_345.678`, and how many of them follow the point.
    pub(super) fn decimal_digits(&mut self) -> (String, u32) {
        let whole = self.cursor.take_while(|c| c.is_ascii_digit() || c == '_');
        let mut fraction = "";
        if self
            .cursor
            .rest()
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            self.cursor.eat(".");
            fraction = self.cursor.take_while(|c| c.is_ascii_digit());
        }
        (whole.replace('_', "") + fraction, fraction.len() as u32)
    }

    fn call(&mut self, word: &str, span: Span) -> Parsed<Term> {
        let (function, operator) = match word {
            "abs" => {
                let value = self.expression(true)?;
                let negated = self.negated(value.span.start, value.clone())?;
                self.cursor.expect(")")?;
                return Ok(self.combine(Operator::Max, value, negated)?.term);
            }
            "count" => return self.count(),
            "prev" => (Aggregate::Previous, None),
            "sum" => (Aggregate::Sum, None),
            "distinct" => (Aggregate::Distinct, None),
            "len" => (Aggregate::Length, None),
            "min" => (Aggregate::Min, Some(Operator::Min)),
            "max" => (Aggregate::Max, Some(Operator::Max)),
            _ => {
                let error = SpecError::new(span, format!("unknown function `{word}`"));
                return Err(error
                    .help("the functions are `abs`, `min`, `max`, `sum`, `distinct`, `len`, `count` and `prev`"));
            }
        };
        self.cursor.skip_blanks();
        let mut ahead = self.cursor.clone();
        let (start, name) = (ahead.at, ahead.name());
        ahead.skip_blanks();
        if !name.is_empty() && ahead.eat(")") {
            self.cursor = ahead;
            return self.aggregate(function, name, start..start + name.len());
        }
        let operator = operator.ok_or_else(|| {
            SpecError::new(span, format!("`{word}` takes one name, as in `{word}(n)`"))
        })?;
        let mut result = self.expression(true)?;
        while self.cursor.eat(",") {
            let next = self.expression(true)?;
            result = self.combine(operator, result, next)?;
        }
        self.cursor.expect(")").map(|()| result.term)
    }

    /// `start` is where the result's span begins.
    fn negated(&self, start: usize, operand: Expr) -> Parsed<Expr> {
        let zero = Expr::constant(0, start..start);
        self.combine(Operator::Subtract, zero, operand)
    }

    pub(super) fn one_less(&self, count: Expr) -> Parsed<Expr> {
        let one = Expr::constant(1, count.span.clone());
        self.combine(Operator::Subtract, count, one)
    }

    /// Joins two expressions, working out the result now if both are constants.
    pub(super) fn combine(&self, operator: Operator, left: Expr, right: Expr) -> Parsed<Expr> {
        let span = left.span.start..right.span.end;
        let term = match (&left.term, &right.term) {
            (_, Term::Constant(0))
                if matches!(operator, Operator::Divide | Operator::Remainder) =>
            {
                return Err(SpecError::new(span, "division by zero"));
            }
            (&Term::Constant(a), &Term::Constant(b)) => {
                Term::Constant(operator.apply(a, b).ok_or_else(|| overflow(span.clone()))?)
            }
            _ if size(&left) + size(&right) > MOST_TERMS => {
                return Err(SpecError::new(
                    span,
                    format!("the expression has more than the limit of {MOST_TERMS} terms"),
                ));
            }
            _ => Term::Binary(operator, Box::new(left), Box::new(right)),
        };
        Ok(Expr { term, span })
    }

    /// Bounds on an expression's value. They may be loose, but are never too tight.
    pub(super) fn reach(&self, expr: &Expr) -> Interval {
        match &expr.term {
            Term::Constant(value) => Interval::point(*value),
            Term::Name(name)
            | Term::Aggregate {
                function: Aggregate::Min | Aggregate::Max | Aggregate::Previous,
                name,
                ..
            } => self.names[*name].reach,
            Term::Aggregate { name, .. } if self.names[*name].text.is_empty() => {
                self.names[*name].reach
            }
            Term::Aggregate { function: Aggregate::Sum, .. } => Interval::ANY,
            Term::Aggregate { .. } => Interval::new(0, MOST_VALUES as i128),
            Term::Binary(operator, left, right) => {
                self.reach(left).apply(*operator, self.reach(right))
            }
        }
    }
}

fn size(expr: &Expr) -> usize {
    match &expr.term {
        Term::Binary(_, left, right) => size(left) + size(right),
        _ => 1,
    }
}

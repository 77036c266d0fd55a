//! Names in expressions, and the functions that range over their values.

use super::{Parsed, Parser};
use crate::spec::ast::{Aggregate, FIRST_WORD, Form, Name, NameId, Span, Term};
use crate::spec::interval::Interval;
use crate::spec::{MOST_VALUES, SpecError};

impl Parser<'_> {
    pub(super) fn aggregate(
        &mut self,
        function: Aggregate,
        word: &str,
        span: Span,
    ) -> Parsed<Term> {
        let (name, depth) = match function {
            Aggregate::Previous => self.in_this_repeat(word, span)?,
            _ => self.several(word, span)?,
        };
        let known = &mut self.names[name];
        known.is_logged = true;
        if function != Aggregate::Previous {
            known.aggregates.push(function);
        }
        known.distinct_depth =
            known.distinct_depth.or((function == Aggregate::Distinct).then_some(depth));
        Ok(Term::Aggregate { function, name, depth })
    }

    /// `count(x,5)` is the sum of a nameless name, which follows `x` and counts its fives.
    pub(super) fn count(&mut self) -> Parsed<Term> {
        let help = "as in `count(a,0)` or `count(g,\"S\")`";
        let (word, span) =
            self.cursor.eat_name().ok_or_else(|| self.cursor.unexpected("a name").help(help))?;
        let (name, depth) = self.several(word, span)?;
        self.cursor.skip_blanks();
        self.cursor.expect(",").map_err(|error| error.help(help))?;
        self.cursor.skip_blanks();
        let (start, is_quoted) = (self.cursor.at, self.cursor.rest().starts_with('"'));
        let target = self.constant_then(")")?;
        let known = &self.names[name];
        let complaint = match known.form {
            Form::Text if target >= FIRST_WORD => "in a string, one character is counted",
            Form::Text | Form::Word if !is_quoted => "this must be in quotes",
            Form::Number | Form::List if is_quoted => "a number takes no quotes",
            _ => "",
        };
        if !complaint.is_empty() {
            return Err(SpecError::new(start..self.cursor.at - 1, complaint).help(help));
        }
        let tally = known
            .counted
            .iter()
            .find(|&&(value, _)| value == target)
            .map_or(self.names.len(), |&(_, tally)| tally);
        if tally == self.names.len() {
            let (reach, is_in_rows) = (Interval::new(0, MOST_VALUES as i128), known.is_in_rows);
            self.add_name(Name {
                reach,
                is_in_rows,
                is_logged: true,
                aggregates: vec![Aggregate::Sum],
                ..Name::default()
            });
            self.names[name].counted.push((target, tally));
        }
        self.declared[tally] = self.declared[name].clone();
        Ok(Term::Aggregate { function: Aggregate::Sum, name: tally, depth })
    }

    /// A name that stands for several values here, and the depth of the block that holds them all.
    pub(super) fn several(&mut self, word: &str, span: Span) -> Parsed<(NameId, usize)> {
        let name = self.lookup(word, span.clone())?;
        if matches!(self.names[name].form, Form::Number | Form::Word) && self.is_in_scope(name) {
            let error = SpecError::new(span, format!("`{word}` stands for just one number here"));
            return Err(error.help("to range over a repeat, put the `where` after its `}`"));
        }
        Ok((name, self.shared_blocks(name) - 1))
    }

    /// A single value in a pass that is under way, and the depth of the block that holds its repeat.
    fn in_this_repeat(&mut self, word: &str, span: Span) -> Parsed<(NameId, usize)> {
        let name = self.number_named(word, span.clone())?;
        match self.declared[name].len().checked_sub(2) {
            Some(depth) => Ok((name, depth)),
            None => Err(SpecError::new(span, format!("`{word}` is in no repeat"))
                .help("as in `n*[ a:1..9 where a!=prev(a) ]`")),
        }
    }

    pub(super) fn number_named(&mut self, word: &str, span: Span) -> Parsed<NameId> {
        let name = self.lookup(word, span.clone())?;
        let Name { form, is_one_letter, .. } = self.names[name];
        match (matches!(form, Form::Number | Form::Word) || is_one_letter) && self.is_in_scope(name) {
            true => Ok(name),
            false => Err(SpecError::new(span, format!("`{word}` is not one number here")).help(
                format!("use `sum({word})`, `max({word})`, `len({word})` or `distinct({word})`; for a rule on each value, write `n*[ {word}:1..9 where ... ]`"),
            )),
        }
    }

    fn lookup(&mut self, word: &str, span: Span) -> Parsed<NameId> {
        if let Some(name) = self.names.iter().position(|name| name.text == word) {
            self.names[name].is_mentioned = true;
            return match self.names[name].decimals {
                0 => Ok(name),
                _ => Err(SpecError::new(
                    span,
                    format!("`{word}` has decimals, and expressions take whole numbers"),
                )),
            };
        }
        let distance =
            |known: &&str| strsim::damerau_levenshtein(&known.to_lowercase(), &word.to_lowercase());
        let nearest = self
            .names
            .iter()
            .map(|name| name.text.as_str())
            .filter(|text| !text.is_empty())
            .min_by_key(distance);
        let declare = format!("declare it earlier, as in `{word}:1..100`");
        let help = match nearest.filter(|known| distance(known) <= 1 + word.len() / 3) {
            _ if word == "i" => {
                format!(
                    "an index is `for i in 1..n {{ ... }}`, and a tree's parent array `p:parents(n)`; otherwise {declare}"
                )
            }
            Some(known) => format!("did you mean `{known}`? If not, {declare}"),
            None => declare,
        };
        Err(SpecError::new(span, format!("unknown name `{word}`")).help(help))
    }

    /// How many blocks enclose both the name's declaration and this place.
    fn shared_blocks(&self, name: NameId) -> usize {
        self.declared[name]
            .iter()
            .zip(&self.here)
            .take_while(|(there, here)| there.0 == here.0)
            .count()
    }

    pub(super) fn is_in_scope(&self, name: NameId) -> bool {
        self.shared_blocks(name) == self.declared[name].len()
    }
}

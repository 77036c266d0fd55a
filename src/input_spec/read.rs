//! Reads an input that a user brings, line by line as the spec lays it out.

use std::ops::Range;

use super::MOST_VALUES;
use super::ast::{Form, Spec};
use super::error::SpecError;
use super::instance::Instance;
use super::mismatch::Mismatch;
use super::supplier::{Request, Run, Supplier};
use super::walk::walk;

/// Where a text departs from the spec.
#[derive(Debug)]
pub(super) struct Departure {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) error: SpecError,
}

pub(super) fn read(spec: &Spec, text: &str) -> Result<Instance, Departure> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = Reader { text: &text, at: 0 };
    let (position, error) = match walk(spec, &mut reader, &mut { MOST_VALUES }) {
        Ok(instance) if reader.rest().trim().is_empty() => return Ok(instance),
        Ok(_) => {
            let end = spec.body.last().map_or(0..0, |item| item.span.clone());
            let extra = reader.token().unwrap_or_default();
            (
                reader.at,
                SpecError::new(
                    end,
                    format!("the spec ends here, but the input goes on with `{extra:.20}`"),
                ),
            )
        }
        Err(violation) => (violation.position, violation.error),
    };
    // The reader stands after the token that it disliked.
    let before = text[..position].trim_end().trim_end_matches(|c: char| !c.is_whitespace());
    let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
    Err(Departure { line: 1 + before.matches('\n').count(), column, error })
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n'
    }

    /// What follows the spaces that come next on this line.
    fn after_spaces(&self) -> &'a str {
        self.rest().trim_start_matches(|c: char| c.is_whitespace() && c != '\n')
    }

    /// The next token on this line. Blank lines before a line's first token are passed over.
    fn token(&mut self) -> Option<&'a str> {
        let rest =
            if self.is_at_line_start() { self.rest().trim_start() } else { self.after_spaces() };
        let token = rest.split(char::is_whitespace).next().filter(|token| !token.is_empty())?;
        self.at = self.text.len() - rest.len() + token.len();
        Some(token)
    }

    fn expect(&mut self, wanted: impl FnOnce() -> String) -> Result<&'a str, Mismatch> {
        self.token().ok_or_else(|| {
            let ended = if self.rest().trim().is_empty() { "input" } else { "line" };
            Mismatch::Ended { ended, wanted: wanted() }
        })
    }
}

/// A number with at most `decimals` digits after the point, scaled to an integer.
fn number(token: &str, decimals: usize) -> Result<i64, Mismatch> {
    let scaled = match token.split_once('.').unwrap_or((token, "")) {
        _ if decimals == 0 => token.parse().ok(),
        (whole, fraction)
            if fraction.len() <= decimals && token.contains(|c: char| c.is_ascii_digit()) =>
        {
            format!("{whole}{fraction:0<decimals$}").parse().ok()
        }
        _ => None,
    };
    scaled.ok_or_else(|| match decimals {
        0 => Mismatch::NotAnInteger(token.to_owned()),
        _ => Mismatch::NotADecimal { token: token.to_owned(), decimals },
    })
}

impl Supplier for Reader<'_> {
    fn values(&mut self, request: &Request<'_>) -> Result<Run, Mismatch> {
        let (name, length) = (&request.name.text, *request.lengths.start());
        if request.name.form == Form::Text {
            let is_empty =
                length == 0 && self.after_spaces().chars().next().is_none_or(|c| c == '\n');
            let word = if is_empty { "" } else { self.expect(|| format!("`{name}`"))? };
            return Ok(word.chars().map(|c| c as i64).collect());
        }
        let mut values = Run::new();
        // Stopping at the first value out of range leaves the reader pointing at it.
        while values.len() < length && values.last().is_none_or(|last| request.range.contains(last))
        {
            let wanted = || match request.name.form {
                Form::Number => format!("`{name}`"),
                _ => format!("value {} of the {length} in `{name}`", values.len() + 1),
            };
            values.push(number(self.expect(wanted)?, request.name.decimals as usize)?);
        }
        values.resize(length, *request.range.start());
        Ok(values)
    }

    fn alternatives(&mut self, _: usize, count: usize) -> Range<usize> {
        0..count
    }

    fn edge(&mut self, _: usize, _: usize) -> Result<[i64; 2], Mismatch> {
        let mut end = || number(self.expect(|| "an edge's two vertices".to_owned())?, 0);
        Ok([end()?, end()?])
    }

    fn literal(&mut self, word: &str) -> Result<(), Mismatch> {
        match self.expect(|| format!("`{word}`"))? {
            token if token == word => Ok(()),
            token => Err(Mismatch::Literal { wanted: word.to_owned(), found: token.to_owned() }),
        }
    }

    fn end_line(&mut self) -> Result<(), Mismatch> {
        let rest = self.after_spaces();
        if rest.is_empty() || rest.starts_with('\n') {
            self.at = self.text.len() - rest.len().saturating_sub(1);
        } else if !self.is_at_line_start() {
            return Err(Mismatch::LongLine(self.token().unwrap_or_default().to_owned()));
        }
        Ok(())
    }

    fn position(&self) -> usize {
        self.at
    }

    fn rewind(&mut self, position: usize) {
        self.at = position;
    }
}

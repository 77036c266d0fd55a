//! Reads an input that a user brings, line by line as the spec lays it out.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use smallvec::smallvec;

use super::MOST_VALUES;
use super::ast::{Domain, Form, GraphKind, Name, Repeat, Spec};
use super::error::{SpecError, WalkError};
use super::instance::Instance;
use super::names::Candidates;
use super::supplier::{Request, Run, Supplier};
use super::violation::Violation;
use super::walk::walk;

/// Where a text departs from the spec.
#[derive(Debug)]
pub(super) struct ReadError {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) error: SpecError,
}

pub(super) fn read(spec: &Spec, text: &str) -> Result<Instance, ReadError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = Reader { text: &text, at: 0, given_up: None, places: HashMap::new() };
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
        Err(failed) => (failed.position, failed.error),
    };
    let further = reader.given_up.filter(|failed| failed.position >= position);
    let (position, error) =
        further.map_or((position, error), |failed| (failed.position, failed.error));
    // The reader stands after the token that it disliked.
    let before = text[..position].trim_end().trim_end_matches(|c: char| !c.is_whitespace());
    let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
    Err(ReadError { line: 1 + before.matches('\n').count(), column, error })
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// Why the last open repeat had no more rows. If the rest does not fit, that may be the real cause.
    given_up: Option<WalkError>,
    /// For each item that picks a value, where its candidates start, how many are known, and their places.
    places: HashMap<usize, (usize, usize, HashMap<Run, usize>)>,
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

    /// Gives back all but the first `length` bytes of the `token` just taken, unless that leaves none.
    fn keep(&mut self, token: &'a str, length: usize) -> &'a str {
        let kept = if length == 0 { token } else { &token[..length] };
        self.at -= token.len() - kept.len();
        kept
    }

    fn rest_of_line(&self) -> &'a str {
        let rest =
            if self.is_at_line_start() { self.rest().trim_start() } else { self.after_spaces() };
        rest.lines().next().unwrap_or_default().trim_end()
    }

    fn string(
        &mut self,
        request: &Request<'_>,
        fits: impl Fn(char) -> bool,
    ) -> Result<Run, Violation> {
        let is_empty = self.after_spaces().chars().next().is_none_or(|c| c == '\n');
        if is_empty && *request.lengths.start() == 0 {
            return Ok(Run::new());
        }
        let line = fits(' ').then(|| self.rest_of_line());
        let mut word = self.expect(|| format!("`{}`", request.name.text))?;
        if let Some(line) = line {
            (self.at, word) = (self.at - word.len() + line.len(), line);
        }
        if request.is_joined {
            let own = word.chars().take(*request.lengths.end()).take_while(|&c| fits(c));
            word = self.keep(word, own.map(char::len_utf8).sum());
        }
        Ok(word.chars().map(|c| c as i64).collect())
    }

    fn number(
        &mut self,
        request: &Request<'_>,
        wanted: impl FnOnce() -> String,
    ) -> Result<i64, Violation> {
        let (mut token, Name { decimals, width, .. }) = (self.expect(wanted)?, request.name);
        if request.is_joined {
            let digits = |from: usize, most: usize| {
                from + token[from..].bytes().take(most).take_while(u8::is_ascii_digit).count()
            };
            let is_fixed = *width > 0
                && request
                    .range
                    .end()
                    .checked_ilog10()
                    .is_none_or(|digits| digits < *width as u32 + decimals);
            let whole =
                digits(token.starts_with('-').into(), if is_fixed { *width } else { usize::MAX });
            let has_fraction = *decimals > 0 && token[whole..].starts_with('.');
            token = self.keep(
                token,
                if has_fraction { digits(whole + 1, *decimals as usize) } else { whole },
            );
        }
        number(token, *decimals as usize)
    }

    fn expect(&mut self, wanted: impl FnOnce() -> String) -> Result<&'a str, Violation> {
        self.token().ok_or_else(|| {
            let ended = if self.rest().trim().is_empty() { "input" } else { "line" };
            Violation::Ended { ended, wanted: wanted() }
        })
    }
}

/// A number with at most `decimals` digits after the point, scaled to an integer.
fn number(token: &str, decimals: usize) -> Result<i64, Violation> {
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
        0 => Violation::NotAnInteger(token.to_owned()),
        _ => Violation::NotADecimal { token: token.to_owned(), decimals },
    })
}

impl Supplier for Reader<'_> {
    const IS_READER: bool = true;

    fn values(&mut self, request: &Request<'_>) -> Result<Run, Violation> {
        let (name, length) = (&request.name.text, *request.lengths.start());
        if let Domain::Characters(class) = request.domain {
            return self.string(request, |c| class.holds(c as i64));
        }
        let mut values = Run::new();
        // Stopping at the first value out of range leaves the reader pointing at it.
        let is_in_range = |values: &Run| {
            values.len() <= request.fixed.len() || request.range.contains(&values[values.len() - 1])
        };
        while values.len() < length && is_in_range(&values) {
            let wanted = || match request.name.form {
                Form::Number => format!("`{name}`"),
                _ => format!("value {} of the {length} in `{name}`", values.len() + 1),
            };
            values.push(self.number(request, wanted)?);
        }
        values.resize(length, *request.range.start());
        Ok(values)
    }

    fn pick(
        &mut self,
        request: &Request<'_>,
        candidates: Candidates<'_>,
    ) -> Result<usize, Violation> {
        let (name, start) = (&request.name.text, self.at);
        let found = match request.name.form {
            Form::Word => {
                let token = self.expect(|| format!("`{name}`"))?;
                let words = (0..candidates.len())
                    .map(|at| (request.outlook.spec.word(candidates.get(at)[0]), at));
                let fits =
                    |word: &str| token == word || request.is_joined && token.starts_with(word);
                let longest = words
                    .filter(|(word, _)| fits(word))
                    .max_by_key(|(word, place)| (word.len(), Reverse(*place)));
                longest.map(|(word, at)| (self.keep(token, word.len()), at).1)
            }
            form => {
                let letters = request.name.reach;
                let value = match form {
                    Form::Text => self.string(request, |c| letters.contains(c as i128))?,
                    _ => smallvec![self.number(request, || format!("`{name}`"))?],
                };
                let (start, known, places) = self.places.entry(request.declared_at).or_default();
                if *start != candidates.start || *known > candidates.len() {
                    (*start, *known, *places) = (candidates.start, 0, HashMap::new());
                }
                for at in std::mem::replace(known, candidates.len())..candidates.len() {
                    places.entry(candidates.get(at).into()).or_insert(at);
                }
                places.get(&value).copied().filter(|&at| candidates.get(at) == &value[..])
            }
        };
        found.ok_or_else(|| Violation::NotAnOption {
            name: name.clone(),
            found: self.text[start..self.at].trim().to_owned(),
        })
    }

    fn alternatives(&mut self, _: usize, count: usize) -> Range<usize> {
        0..count
    }

    fn edge(&mut self, _: usize, kind: GraphKind, _: usize) -> Result<[i64; 2], Violation> {
        let mut end = || number(self.expect(|| "an edge's two vertices".to_owned())?, 0);
        Ok([end()?, end()?].map(|label| label.saturating_add(kind.is_from_zero.into())))
    }

    fn literal(&mut self, word: &str, is_joined: bool) -> Result<(), Violation> {
        if word.is_empty() {
            return Ok(());
        }
        match self.expect(|| format!("`{word}`"))? {
            token if token == word || is_joined && token.starts_with(word) => {
                self.keep(token, word.len());
                Ok(())
            }
            token => Err(Violation::Literal { wanted: word.to_owned(), found: token.to_owned() }),
        }
    }

    fn may_have_row(&self, repeat: &Repeat) -> bool {
        let line = if repeat.is_inline {
            self.after_spaces().split(char::is_whitespace).next().unwrap_or_default()
        } else {
            self.rest_of_line()
        };
        let tokens = line.split_whitespace();
        let is_ending = |ending: &String| tokens.clone().eq(ending.split(' '));
        tokens.clone().next().is_some() && !repeat.ending.as_ref().is_some_and(is_ending)
    }

    fn has_given_up(&mut self, failed: WalkError) {
        self.given_up = Some(failed);
    }

    fn end_line(&mut self) -> Result<(), Violation> {
        let rest = self.after_spaces();
        if rest.is_empty() || rest.starts_with('\n') {
            self.at = self.text.len() - rest.len().saturating_sub(1);
        } else if !self.is_at_line_start() {
            return Err(Violation::LongLine(self.token().unwrap_or_default().to_owned()));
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

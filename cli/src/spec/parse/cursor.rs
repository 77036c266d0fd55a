//! A position in the spec's text.

use super::Parsed;
use crate::spec::SpecError;
use crate::spec::ast::Span;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    pub(super) at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Cursor { text, at: 0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn text_of(&self, span: &Span) -> &'a str {
        &self.text[span.clone()]
    }

    pub(super) fn span_from(&self, start: usize) -> Span {
        start..start + self.text[start..self.at].trim_end().len()
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub(super) fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    /// Skips spaces and a comment, but not the end of the line.
    pub(super) fn skip_blanks(&mut self) {
        self.take_while(|c| c.is_whitespace() && !"\r\n".contains(c) || c == '\u{feff}');
        if self.eat("#") {
            self.take_while(|c| !"\r\n".contains(c));
        }
    }

    pub(super) fn eat(&mut self, mark: &str) -> bool {
        let found = self.rest().starts_with(mark);
        self.at += if found { mark.len() } else { 0 };
        found
    }

    pub(super) fn eat_any(&mut self, marks: &[&str]) -> bool {
        marks.iter().any(|mark| self.eat(mark))
    }

    /// Takes `word` if it comes next as a keyword, and not as a name being declared.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        ahead.skip_blanks();
        let found = ahead.name() == word && !ahead.rest().starts_with([':', '[']);
        self.at = if found { ahead.at } else { self.at };
        found
    }

    /// Likewise, and not as the start of an expression either.
    pub(super) fn eat_keyword(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        let is_call = |rest: &str| rest.starts_with('(') && word != "symmetric";
        let found = ahead.eat_word(word)
            && !is_call(ahead.rest())
            && !ahead.rest().starts_with(['+', '-', '/', '%', '^', '.'])
            && !ahead.rest().trim_start_matches(' ').starts_with([':', ',', '*']);
        self.at = if found { ahead.at } else { self.at };
        found
    }

    /// Takes `*{` or `*[`, with or without spaces.
    pub(super) fn eat_repeat_opening(&mut self) -> bool {
        let mut ahead = self.clone();
        let found = [&["*"][..], &["{", "["]].into_iter().all(|marks| {
            ahead.skip_blanks();
            ahead.eat_any(marks)
        });
        self.at = if found { ahead.at } else { self.at };
        found
    }

    pub(super) fn has_just_eaten(&self, mark: &str) -> bool {
        self.text[..self.at].ends_with(mark)
    }

    /// The name that comes after any spaces, and where it is.
    pub(super) fn eat_name(&mut self) -> Option<(&'a str, Span)> {
        self.skip_blanks();
        let (start, name) = (self.at, self.name());
        (!name.is_empty()).then_some((name, start..self.at))
    }

    /// What is between two quotes, the first of which has been taken.
    pub(super) fn rest_of_quoted_word(&mut self) -> Parsed<&'a str> {
        let word = self.take_while(|c| c != '"' && !c.is_whitespace());
        if self.eat("\"") { Ok(word) } else { Err(self.unexpected("one word and a closing `\"`")) }
    }

    /// Empty if no name comes next.
    pub(super) fn name(&mut self) -> &'a str {
        let starts = self.rest().starts_with(|c: char| c.is_alphabetic() || c == '_');
        self.take_while(|c| starts && (c.is_alphanumeric() || c == '_'))
    }

    pub(super) fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    pub(super) fn unexpected(&self, wanted: &str) -> SpecError {
        let (length, found) = match self.rest().chars().next() {
            None => (0, "the end".to_owned()),
            Some(' ') => (1, "a space".to_owned()),
            Some('\n' | '\r') => (0, "the end of the line".to_owned()),
            Some(plain @ ('"' | '\'' | '\\')) => (1, format!("`{plain}`")),
            Some(other) => (other.len_utf8(), format!("`{}`", other.escape_debug())),
        };
        SpecError::new(self.at..self.at + length, format!("expected {wanted}, but found {found}"))
    }
}

//! One input of a spec, as a walk writes it down.

use std::fmt::Write;

use super::ast::{Domain, Form};
use super::supplier::Request;

/// From this size on, a brute force over `1 << n` subsets overflows, and answers nonsense at once.
pub(crate) const WORD_SIZE: usize = 31;

/// The two things that make a brute force slow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Load {
    /// The greatest length or count.
    pub(crate) size: usize,
    /// The bits of the greatest value.
    pub(crate) bits: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Instance {
    pub(crate) text: String,
    /// Its tokens, with each character of a string counted as one.
    pub(crate) weight: usize,
    pub(crate) load: Load,
    /// The values from which [`Replayed`](super::replay::Replayed) draws it again.
    pub(super) choices: Vec<i64>,
}

/// How far an instance had been written.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    text: usize,
    weight: usize,
    load: Load,
    choices: usize,
}

impl Instance {
    pub(super) fn empty() -> Instance {
        Instance { load: Load { size: 1, bits: 0 }, ..Instance::default() }
    }

    /// An input with no spec behind it, so nothing to shrink by.
    pub(crate) fn opaque(text: String) -> Instance {
        const BITS_PER_DIGIT: u32 = 3;
        let weight = text.split_whitespace().count();
        let longest = text.split_whitespace().map(str::len).max().unwrap_or(0);
        let bits = u32::try_from(longest).unwrap_or(u32::MAX).saturating_mul(BITS_PER_DIGIT);
        Instance { text, weight, load: Load { size: weight, bits }, choices: Vec::new() }
    }

    pub(super) fn mark(&self) -> Mark {
        let Instance { text, weight, load, choices } = self;
        Mark { text: text.len(), weight: *weight, load: *load, choices: choices.len() }
    }

    pub(super) fn roll_back(&mut self, mark: Mark) {
        self.text.truncate(mark.text);
        self.choices.truncate(mark.choices);
        (self.weight, self.load) = (mark.weight, mark.load);
    }

    pub(super) fn push_literal(&mut self, word: &str) {
        self.start_token();
        self.text.push_str(word);
        self.weight += 1;
    }

    pub(super) fn push_length(&mut self, length: usize) {
        self.choices.push(length as i64);
        self.load.size = self.load.size.max(length);
    }

    pub(super) fn push_values(&mut self, request: &Request<'_>, values: &[i64]) {
        if request.name.form != Form::Number {
            self.push_length(values.len());
        }
        if let Domain::Characters(class) = request.domain {
            return self.push_word(class, values);
        }
        values.iter().for_each(|&value| self.push_number(value, request.name.decimals));
        let greatest = values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
        match request.is_count {
            true => self.load.size = self.load.size.max(greatest as usize),
            false => self.load.bits = self.load.bits.max(greatest.max(1).ilog2() + 1),
        }
    }

    fn push_word(&mut self, class: &[i64], codes: &[i64]) {
        if !codes.is_empty() {
            self.start_token();
        }
        self.text.extend(codes.iter().filter_map(|&code| char::from_u32(code as u32)));
        let place = |code| class.iter().position(|known| known == code).unwrap_or(0) as i64;
        self.choices.extend(codes.iter().map(place));
        self.weight += codes.len();
    }

    pub(super) fn push_number(&mut self, value: i64, decimals: u32) {
        self.start_token();
        self.choices.push(value);
        self.weight += 1;
        let (unit, sign) = (10_u64.pow(decimals), if value < 0 { "-" } else { "" });
        let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
        let _ = match decimals as usize {
            0 => write!(self.text, "{value}"),
            width => write!(self.text, "{sign}{whole}.{fraction:0width$}"),
        };
    }

    fn start_token(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
    }
}

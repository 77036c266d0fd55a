//! One input of a spec, as a walk writes it down.

use std::fmt::Write;

use super::ast::{Domain, Form, Name};
use super::supplier::Request;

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
    /// The values from which its spec, or its generator, draws it again.
    pub(crate) choices: Vec<i64>,
    /// Whether those are a generator's, and nothing else vouches for it.
    pub(crate) is_generated: bool,
    /// Where in the text the last item ended that the next is joined to.
    joined_at: usize,
}

/// The methods that every source of instances has alike.
macro_rules! describes_instances {
    () => {
        fn size(&self, input: &DynInput) -> usize {
            input.get::<Instance>().load.size
        }

        fn weight(&self, input: &DynInput) -> usize {
            input.get::<Instance>().weight
        }

        fn print(&self, input: &DynInput) -> String {
            input.get::<Instance>().text.clone()
        }
    };
}
pub(crate) use describes_instances;

/// How far an instance had been written.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    text: usize,
    weight: usize,
    load: Load,
    choices: usize,
    joined_at: usize,
}

impl Instance {
    pub(super) fn empty() -> Instance {
        Instance { load: Load { size: 1, bits: 0 }, ..Instance::default() }
    }

    pub(crate) fn new(text: String, weight: usize, load: Load) -> Instance {
        Instance { text, weight, load, ..Instance::default() }
    }

    /// An input of which only the text is known.
    pub(crate) fn opaque(text: String) -> Instance {
        const BITS_PER_DIGIT: u32 = 3;
        let weight = text.split_whitespace().count();
        let longest = text.split_whitespace().map(str::len).max().unwrap_or(0);
        let bits = u32::try_from(longest).unwrap_or(u32::MAX).saturating_mul(BITS_PER_DIGIT);
        Instance::new(text, weight, Load { size: weight, bits })
    }

    pub(crate) fn choice_values(&self) -> impl Iterator<Item = i128> {
        self.choices.iter().map(|&value| value.into())
    }

    pub(super) fn mark(&self) -> Mark {
        let Instance { text, weight, load, choices, joined_at, .. } = self;
        Mark {
            text: text.len(),
            weight: *weight,
            load: *load,
            choices: choices.len(),
            joined_at: *joined_at,
        }
    }

    pub(super) fn roll_back(&mut self, mark: Mark) {
        self.text.truncate(mark.text);
        self.choices.truncate(mark.choices);
        (self.weight, self.load, self.joined_at) = (mark.weight, mark.load, mark.joined_at);
    }

    pub(super) fn join(&mut self) {
        self.joined_at = self.text.len();
    }

    pub(super) fn push_literal(&mut self, word: &str) {
        if !word.is_empty() {
            self.start_token();
            self.text.push_str(word);
            self.weight += 1;
        }
    }

    pub(super) fn push_length(&mut self, length: usize) {
        self.choices.push(length as i64);
        self.load.size = self.load.size.max(length);
    }

    pub(super) fn push_values(&mut self, request: &Request<'_>, values: &[i64]) {
        if request.name.form != Form::Number {
            self.push_length(values.len());
        }
        match request.domain {
            Domain::Characters(class) => {
                let place = |&code| class.place_of(code).unwrap_or(0) as i64;
                self.choices.extend(values.iter().map(place));
            }
            _ => self.choices.extend(values),
        }
        self.write(request, values);
    }

    pub(super) fn push_pick(&mut self, request: &Request<'_>, place: usize, values: &[i64]) {
        self.choices.push(place as i64);
        self.write(request, values);
    }

    pub(super) fn push_vertex(&mut self, vertex: i64, label: i64) {
        self.choices.push(vertex);
        self.write_number(label, 0, 0);
    }

    fn write(&mut self, request: &Request<'_>, values: &[i64]) {
        let Name { form, decimals, width, is_unprinted, .. } = *request.name;
        match form {
            Form::Text => return self.write_text(values),
            Form::Word => return self.push_literal(&request.outlook.spec.word(values[0])),
            Form::Number | Form::List if is_unprinted => {}
            Form::Number | Form::List => {
                values.iter().for_each(|&it| self.write_number(it, decimals, width))
            }
        }
        let greatest = values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
        match request.is_count {
            true => self.load.size = self.load.size.max(greatest as usize),
            false => self.load.bits = self.load.bits.max(greatest.max(1).ilog2() + 1),
        }
    }

    fn write_text(&mut self, codes: &[i64]) {
        if !codes.is_empty() {
            self.start_token();
        }
        self.text.extend(codes.iter().filter_map(|&code| char::from_u32(code as u32)));
        self.weight += codes.len();
    }

    fn write_number(&mut self, value: i64, decimals: u32, width: usize) {
        self.start_token();
        self.weight += 1;
        let (unit, sign) = (10_u64.pow(decimals), if value < 0 { "-" } else { "" });
        let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
        let _ = match (decimals as usize, width) {
            (0, 0) => write!(self.text, "{value}"),
            (0, _) => write!(self.text, "{sign}{whole:0width$}"),
            (places, _) => write!(self.text, "{sign}{whole:0width$}.{fraction:0places$}"),
        };
    }

    fn start_token(&mut self) {
        if self.text.len() != self.joined_at && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
    }
}

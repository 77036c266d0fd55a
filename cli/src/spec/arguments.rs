//! An input's values by name, as JSON, for a program that is a function.

use std::fmt::Write;

use super::Inputs;
use super::ast::{Form, NameId};
use super::instance::Instance;
use super::walk::{Event, replay};

/// One name, or several that are taken side by side from each pass of their repeat.
pub(crate) struct Argument {
    names: Vec<NameId>,
    is_tuple: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArgumentError {
    #[error("the spec has no name `{name}`; it has {known}")]
    Unknown { name: String, known: String },
    #[error("the names in `{0}` must be in the same repeat")]
    Apart(String),
}

impl Inputs {
    /// `text` is a name, or names in brackets.
    pub(crate) fn argument(&self, text: &str) -> Result<Argument, ArgumentError> {
        let all = &self.spec.names;
        let find = |name: &str| {
            all.iter().position(|known| known.text == name).ok_or_else(|| {
                let known: Vec<&str> = all
                    .iter()
                    .map(|known| known.text.as_str())
                    .filter(|text| !text.is_empty())
                    .collect();
                ArgumentError::Unknown { name: name.to_owned(), known: known.join(", ") }
            })
        };
        let names: Vec<NameId> = text
            .trim_matches(['[', ']'])
            .split(',')
            .map(str::trim)
            .map(find)
            .collect::<Result<_, _>>()?;
        match names.iter().all(|&name| all[name].repeats == all[names[0]].repeats) {
            true => Ok(Argument { names, is_tuple: text.starts_with('[') }),
            false => Err(ArgumentError::Apart(text.to_owned())),
        }
    }

    /// With commas between them.
    pub(crate) fn values_of(&self, arguments: &[Argument], input: &Instance) -> String {
        let mut writers: Vec<Writer> =
            arguments.iter().map(|it| Writer::new(it.names.len())).collect();
        let mut observe = |event: Event<'_>| {
            for (writer, argument) in writers.iter_mut().zip(arguments) {
                writer.see(self, argument, &event);
            }
        };
        let _ = replay(&self.spec, &input.choices, Some(&mut observe));
        let finished = |(mut writer, argument): (Writer, _)| {
            writer.end_pass(argument);
            writer.json
        };
        writers.into_iter().zip(arguments).map(finished).collect::<Vec<_>>().join(", ")
    }
}

struct Writer {
    json: String,
    /// The value of each name in this pass.
    pass: Vec<Option<String>>,
}

impl Writer {
    fn new(names: usize) -> Writer {
        Writer { json: String::new(), pass: vec![None; names] }
    }

    fn see(&mut self, inputs: &Inputs, argument: &Argument, event: &Event<'_>) {
        let repeats = &inputs.spec.names[argument.names[0]].repeats;
        match *event {
            Event::StartRows(at) if repeats.contains(&at) => self.push("["),
            Event::EndRow(at) if repeats.contains(&at) => self.end_pass(argument),
            Event::EndRows(at) if repeats.contains(&at) => self.json.push(']'),
            Event::Values(name, text) => {
                let declared = &inputs.spec.names[name];
                let json = || match declared.form {
                    Form::Text | Form::Word => serde_json::Value::from(text).to_string(),
                    Form::Number => unpadded(text),
                    Form::List => format!(
                        "[{}]",
                        text.split_whitespace().map(unpadded).collect::<Vec<_>>().join(", ")
                    ),
                };
                let slots =
                    self.pass.iter_mut().zip(&argument.names).filter(|&(_, &own)| own == name);
                slots.for_each(|(slot, _)| *slot = Some(json()));
            }
            _ => {}
        }
    }

    /// A pass in which an alternative leaves the names out adds nothing.
    fn end_pass(&mut self, argument: &Argument) {
        let values: Vec<String> = self.pass.iter_mut().filter_map(Option::take).collect();
        match (&values[..], argument.is_tuple) {
            ([], _) => {}
            (_, true) => self.push(&format!("[{}]", values.join(", "))),
            ([value, ..], false) => self.push(value),
        }
    }

    fn push(&mut self, item: &str) {
        let separator = if self.json.is_empty() || self.json.ends_with('[') { "" } else { ", " };
        let _ = write!(self.json, "{separator}{item}");
    }
}

/// JSON has no leading zeros.
fn unpadded(number: &str) -> String {
    number.parse::<i64>().map_or_else(|_| number.to_owned(), |it| it.to_string())
}

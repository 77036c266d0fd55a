//! The parts that every command's account of a failure has.

use std::any::Any;

use twincheck::__private::problem::DynAnswer;
use twincheck::__private::report::DynCounterexample;

use super::output::section;

/// A program's output, or a built-in solver's answer as its judge would print it.
pub(crate) fn as_printed(answer: &DynAnswer) -> String {
    let value = answer.value();
    (value as &dyn Any).downcast_ref::<String>().cloned().unwrap_or_else(|| format!("{value:?}\n"))
}

/// The input, the answers and the cause, each under its heading.
pub(crate) fn sections(found: &DynCounterexample) -> String {
    let [expected, actual] =
        [&found.expected, &found.actual].map(|answer| answer.as_ref().map(as_printed));
    let detail = Some(found.fault.detail.clone()).filter(|detail| !detail.is_empty());
    let rest = [("Expected", expected), ("Actual", actual), ("Failure", detail)];
    let rest = rest.into_iter().filter_map(|(heading, text)| Some(section(heading, &text?)));
    section("Input", &found.text) + &String::from_iter(rest)
}

//! The input spec: one line from a problem's constraints, from which inputs are generated, read and
//! validated.
//!
//! One [`walk`] over the spec enforces every rule. Generating, reading and shrinking differ only in
//! where that walk gets its values: [`random`], [`enumerate`], [`read`] or [`replay`].

mod arguments;
mod ast;
mod class;
mod enumerate;
mod error;
mod inputs;
mod instance;
mod interval;
mod names;
mod outlook;
mod parse;
mod random;
#[cfg(test)]
mod reach_tests;
mod read;
mod replay;
mod supplier;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trial;
mod violation;
mod walk;

pub(crate) use arguments::Argument;
use ast::Spec;
pub(crate) use error::Diagnostic;
use error::SpecError;
pub(crate) use inputs::Inputs;
pub(crate) use instance::{Instance, Load, describes_instances};

/// The most values in one input: ten times what judges use.
const MOST_VALUES: usize = 20_000_000;
/// The deepest that repeats may nest, and brackets.
const MOST_NESTING: usize = 16;
/// The longest spec, in bytes.
const LONGEST_SPEC: usize = 1 << 14;

/// For the fuzzer: `text` must be refused with a message, or generate inputs that read back.
pub fn exercise(text: &str) {
    match Spec::parse(text) {
        Err(error) => assert!(!error.render(text, "spec").to_string().is_empty()),
        Ok(spec) => inputs::assert_round_trip(spec),
    }
}

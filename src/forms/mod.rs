//! Ways to declare a problem, beyond a function from an input to an answer that has `==`.

mod close;
mod in_place;
mod model;

pub use self::model::{Answers, Model, Operation, Steps};

//! The ways in which a search that found nothing can fall short.

use std::fmt::{self, Display};

/// It prints as the cause. Each front end adds a remedy in the terms of its own users.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    NoCase,
    /// With the name of the operation.
    NeverRan(String),
    /// With the name of a class from `covers`.
    NeverCovered(String),
    /// With one of the answers.
    Blank(String),
    /// With the greatest size at which an answer held anything.
    BlankAbove(usize),
    Constant,
    OnlySmallest {
        sizes: String,
        hindrance: Hindrance,
    },
    NearlyAllRejected {
        rejected: u64,
        checked: u64,
    },
    ManyRejected {
        percent: u64,
    },
    Repeats {
        checked: u64,
        distinct: usize,
    },
    /// With the name of the generator.
    Unseeded {
        name: String,
        checked: u64,
        distinct: usize,
    },
    FewCases(u64),
    /// Inputs never got near the size that is allowed, for want of time or cases.
    StayedSmall {
        most: usize,
        largest: usize,
    },
    /// Larger ones were sought, and none was legal.
    FellShort {
        most: usize,
        largest: usize,
    },
}

/// Why no larger input ran.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    SlowReference,
    Rules,
    /// With the number of cases that there was time for.
    Time(u64),
    /// The source backed off from its own checks.
    Checks,
}

impl Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Gap::NoCase => write!(f, "no case ran"),
            Gap::NeverRan(name) => write!(f, "the operation `{name}` never ran"),
            Gap::NeverCovered(name) => write!(f, "no input was in the class `{name}`"),
            Gap::Blank(answer) => {
                write!(f, "every answer was empty or an error, such as `{answer}`")
            }
            Gap::BlankAbove(size) => {
                write!(f, "above size {size}, every answer was empty or an error")
            }
            Gap::Constant => write!(f, "every answer was the same"),
            Gap::OnlySmallest { sizes, hindrance } => {
                write!(f, "only inputs of size {sizes} ran, since {hindrance}")
            }
            Gap::NearlyAllRejected { rejected, checked } => {
                write!(f, "{rejected} inputs were rejected as illegal, and {checked} ran")
            }
            Gap::ManyRejected { percent } => {
                write!(
                    f,
                    "{percent}% of the inputs were rejected as illegal, so the rest may be lopsided"
                )
            }
            Gap::Repeats { checked, distinct } | Gap::Unseeded { checked, distinct, .. } => {
                write!(f, "{checked} cases held only {distinct} different inputs")
            }
            Gap::FewCases(_) => write!(f, "so few cases are weak evidence"),
            Gap::StayedSmall { most, largest } => {
                write!(f, "no input above size {most} ran, though the limits go up to {largest}")
            }
            Gap::FellShort { most, largest } => {
                write!(
                    f,
                    "no legal input above size {most} was found, though the limits go up to {largest}"
                )
            }
        }
    }
}

impl Display for Hindrance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Hindrance::SlowReference => write!(f, "the reference was too slow on all larger ones"),
            Hindrance::Rules => write!(f, "all larger ones were rejected"),
            Hindrance::Time(cases) => write!(f, "time ran out after {cases} of them"),
            Hindrance::Checks => write!(f, "no larger one got past the validator's checks"),
        }
    }
}

impl Gap {
    /// The cause, and what the author of a Rust problem should change.
    pub fn for_rust(&self) -> String {
        let remedy = match self {
            Gap::NeverRan(_) => {
                "The generator of its arguments draws nothing in any state that the model reached: check its range and any `valid_if`, or allow more steps"
            }
            Gap::NeverCovered(_) => {
                "Give one as an example or in a corpus, or have the generator build such inputs"
            }
            Gap::Blank(_) | Gap::BlankAbove(_) => {
                "Return what the solvers compute, give a model an operation that reads its state, or draw inputs that are valid. \
                 If that is the one right answer, return a `bool` that says so"
            }
            Gap::NearlyAllRejected { .. }
            | Gap::ManyRejected { .. }
            | Gap::Repeats { .. }
            | Gap::FellShort { .. }
            | Gap::OnlySmallest { hindrance: Hindrance::Rules, .. } => {
                "Have the generator build legal inputs, in place of `valid_if` or `filter`. If there are no more, narrow it to those"
            }
            _ => "Give the search more cases or more time",
        };
        format!("{self}. {remedy}")
    }
}

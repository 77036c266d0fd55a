//! The ways in which values can fail to be what an item asks for.

use std::ops::RangeInclusive;

use twincheck::__private::values::graphs::GraphViolation;

#[derive(Debug, thiserror::Error)]
pub(super) enum Violation {
    #[error("this has no value")]
    Undefined,
    #[error("the range {low}..{high} is empty")]
    EmptyRange { low: i64, high: i64 },
    #[error("this count is negative")]
    NegativeCount,
    #[error("there is not enough memory for an input of {0} values")]
    NoMemory(usize),
    #[error("no value here lets the rest of the input keep the rules")]
    DeadEnd,

    #[error("`{name}` has length {found}, not {}", in_words(.wanted))]
    Length { name: String, found: usize, wanted: RangeInclusive<usize> },
    #[error("`{name}` holds {found:?}, which is not in its class")]
    Character { name: String, found: char },
    #[error("`{name}` gives vertex {child} the parent {parent}, which is outside 1..{}", child - 1)]
    Parent { name: String, child: i64, parent: i64 },
    #[error("`{name}` holds {found}, which is outside {low}..{high}")]
    OutOfRange { name: String, found: String, low: String, high: String },
    #[error("`{name}` is not sorted")]
    Unsorted { name: String },
    #[error("`{name}` holds {value} twice")]
    Repeated { name: String, value: i64 },
    #[error("`{name}` does not mirror the rows above it, or has another diagonal")]
    Asymmetric { name: String },
    #[error("`{name}` starts or ends with a space")]
    OuterSpace { name: String },
    #[error("there is nothing yet to choose from")]
    NothingToPick,
    #[error("`{found:.30}` is none of the values that `{name}` may take")]
    NotAnOption { name: String, found: String },

    #[error("`{0:.40}` comes twice")]
    RepeatedRow(String),
    #[error("`{0:.40}` is out of order")]
    UnsortedRow(String),
    #[error("a pass looks like what ends the repeat")]
    RowLikeEnding,

    #[error("no such graph has {vertices} vertices and {edges} edges")]
    NoSuchGraph { vertices: usize, edges: usize },
    #[error(transparent)]
    Graph(#[from] GraphViolation),

    /// `ended` is the input or the line.
    #[error("the {ended} ends before {wanted}")]
    Ended { ended: &'static str, wanted: String },
    #[error("`{0:.30}` is not a 64-bit integer")]
    NotAnInteger(String),
    #[error("`{token:.30}` is not a number with up to {decimals} decimals")]
    NotADecimal { token: String, decimals: usize },
    #[error("expected `{wanted}`, but found `{found:.30}`")]
    Literal { wanted: String, found: String },
    #[error("the line should end here, but goes on with `{0:.30}`")]
    LongLine(String),
}

fn in_words(range: &RangeInclusive<usize>) -> String {
    match range.clone().into_inner() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    }
}

//! What a solver costs: the input on which it is slowest, and how its time grows with the size.

mod describe;
mod design;
pub mod growth;
mod hunt;
mod plot;
mod table;

pub use self::hunt::{Hunt, SlowestInput, typical_inputs};
pub use self::table::table_and_plot;

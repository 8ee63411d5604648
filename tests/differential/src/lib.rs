//! Compares validation with a real API server. `tests/validation/README.md` tells how to use it.

mod admission;
mod area;
mod case;
mod change;
mod comparison;
mod expected;
mod expressions;
mod mutate;
mod openapi;
mod server;
mod stored;
mod tally;
mod values;
mod warnings;

pub use admission::{AdmissionTally, compare_admission};
pub use area::Area;
pub use case::Case;
pub use comparison::Comparison;
pub use expressions::{Answers, ExpressionTally, compare_expressions};
pub use stored::stored_difference;
pub use tally::{Tally, names_field};
pub use warnings::unpaired_warnings;

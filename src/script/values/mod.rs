//! Checking the values that scripts give to the host, and saying what is wrong with them.

mod spec;
mod value;

pub use spec::Spec;
pub use value::*;

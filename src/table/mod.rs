//! Tables in text files: reading them as people save them, and writing them as CSV.

mod number;
mod read;
mod write;

pub use number::parse_number;
pub use read::{Row, Separator, UnclosedQuote, rows};
pub use write::{CsvFile, inert_cell};

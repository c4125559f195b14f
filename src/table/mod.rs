//! Tables in text files: reading them as people save them, and writing them as CSV.

mod header;
mod number;
mod read;
mod separator;
#[cfg(test)]
mod tests;
mod write;

pub use header::Header;
pub use number::parse_number;
pub use read::{Row, Table, TableError};
pub use write::{CsvFile, inert_cell};

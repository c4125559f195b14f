//! The broad phase: finding what is near what.
//!
//! It may offer too many pairs, in any order, but never too few. No result depends on it.

mod disc;
mod entry;
mod grid;
mod level;
mod neighbours;
pub mod pile;
mod sieve;
mod surroundings;

pub use disc::Disc;
pub use neighbours::Neighbours;
pub use surroundings::{Nearby, Surroundings};

//! The broad phase: finding what is near what.
//!
//! It may offer too many pairs, in any order, but never too few. No result depends on it.

pub mod clumps;
mod disc;
mod entry;
mod grid;
mod level;
mod neighbours;
mod sieve;
mod surroundings;

pub use disc::Disc;
pub use neighbours::Neighbours;
pub use surroundings::{Nearby, Surroundings};

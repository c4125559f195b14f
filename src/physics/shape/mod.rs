//! The narrow phase: when two shapes meet, and where.

mod gauge;
mod manifold;
mod plane;
mod solid;
pub mod sweep;

pub use gauge::Gauge;
pub use manifold::{Manifold, Spot};
pub use solid::Solid;

//! The narrow phase: when two shapes meet, and where.

mod footing;
mod gauge;
mod manifold;
mod outline;
mod patch;
mod plane;
mod solid;
pub mod sweep;

pub use footing::{Footing, Placed};
pub use gauge::Gauge;
pub use manifold::{Manifold, Point};
pub use outline::Outline;
pub use patch::Patch;
pub use solid::Solid;

//! Plane geometry that the physics, circuits and drawing share.

mod bounds;
pub mod spline;
mod tree;

pub use bounds::Bounds;
pub use tree::{BoundsTree, Path};

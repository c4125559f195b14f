//! Bodies, hulls, joints, the broad phase, sweeps and contacts. `docs/physics.md` says what is
//! guaranteed.

mod axis;
mod body;
mod broad;
mod calm;
mod compound;
mod contents;
mod cutting;
mod fan;
mod filter;
mod flight;
mod frame;
mod glide;
mod hull;
mod ids;
mod joint;
mod machine;
mod memory;
mod mover;
mod order;
mod pad;
mod polygon;
pub mod prefetch;
mod query;
mod scripts;
mod shape;
mod solver;
mod steering;
mod step;
mod tolerances;
mod wall;
mod world;

pub use body::{Body, BodyId, Contributions, Limits};
pub use compound::{Compound, Part, Shape};
pub use contents::Contents;
pub use cutting::crossing;
pub use fan::Fan;
pub use filter::{Collider, Filter};
pub use frame::{Frame, heading};
pub use hull::Hull;
pub use joint::{Freedom, Joint, JointId, JointKind, Winch};
pub use memory::{Contact, ContactFace, JointLoad, Memory, Partner, Push, Visit};
pub use pad::{Mount, Pad, PadId};
pub use polygon::{Polygon, PolygonError};
pub use query::{Ray, clearance};
pub use scripts::{Answer, Hit, Law, Other, PadEvent, Scripts};
pub use shape::Outline;
pub use steering::Wanted;
pub use step::{Overload, Stepper};
pub use wall::{Wall, WallId};
pub use world::{Bearing, Motion, World};

#[cfg(test)]
mod tests;

//! Bodies, hulls, joints, the broad phase, sweeps and contacts. `docs/physics.md` says what is
//! guaranteed.

mod body;
mod broad;
mod calm;
mod contents;
mod fan;
mod filter;
mod flight;
mod frame;
mod glide;
mod hull;
mod joint;
mod memory;
mod mover;
mod order;
mod pad;
mod polygon;
pub mod prefetch;
mod query;
mod scripts;
mod shape;
mod slot;
mod solver;
mod steering;
mod step;
mod tolerances;
mod wall;
mod world;

pub use body::{Body, BodyId, Contributions, Limits};
pub use contents::Contents;
pub use fan::Fan;
pub use filter::{Collider, Filter};
pub use frame::{Frame, heading};
pub use hull::Hull;
pub use joint::{Freedom, Joint, JointId, JointKind};
pub use memory::{Contact, ContactFace, JointLoad, Memory, Partner, Visit};
pub use pad::{Mount, Pad, PadId};
pub use polygon::{Polygon, PolygonError};
pub use query::{Ray, clearance};
pub use scripts::{Answer, Hit, Law, Other, PadEvent, Scripts};
pub use steering::Wanted;
pub use step::{Overload, Stepper};
pub use wall::{Wall, WallId};
pub use world::{Motion, World};

#[cfg(test)]
mod tests;

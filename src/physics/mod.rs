//! Bodies, hulls, the broad phase, sweeps and contacts. `docs/physics.md` says what is guaranteed.

mod body;
mod broad;
mod calm;
mod fixtures;
mod flight;
mod glide;
mod hull;
mod memory;
mod mover;
mod order;
mod prefetch;
mod query;
mod scripts;
mod shape;
mod solver;
mod steering;
mod step;
mod tolerances;
mod world;

pub use body::{Body, BodyId, Contributions, Limits};
pub use fixtures::{Pad, PadId, Wall};
pub use hull::Hull;
pub use memory::{Bond, Memory, Partner, Visit};
pub use query::{Ray, clearance, heading};
pub use scripts::{Answer, Hit, Law, Other, PadEvent, Scripts};
pub use steering::Wanted;
pub use step::Stepper;
pub use world::{Contents, Motion, World};

#[cfg(test)]
mod tests;

//! `carom tune`: searching parameters, for an entry's least time or for a scene's best score.

mod axis;
mod cma;
mod races;
mod scene;
mod search;

pub use axis::{Axis, axes};
pub use races::{Findings, Progress, Search, Trial};
pub use scene::{SceneSearch, Score};

//! The things that never move: walls and pads.

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// A fixed segment with no thickness.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wall {
    pub a: DVec2,
    pub b: DVec2,
    /// A body whose `z` is greater clears the wall.
    pub height: f64,
    /// Whether a script of the wall's own wants to hear of its hits.
    pub reacts: bool,
}

impl Wall {
    /// A wall of endless height.
    pub fn new(a: DVec2, b: DVec2) -> Self {
        Wall { a, b, height: f64::INFINITY, reacts: false }
    }

    /// The point of the wall that is nearest to `point`.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        let along = self.b - self.a;
        let reach = (point - self.a).dot(along);
        if reach <= 0.0 {
            self.a
        } else if reach >= along.length_squared() {
            self.b
        } else {
            self.a + along * (reach / along.length_squared())
        }
    }
}

/// Names a pad for good: ids count from 1 in creation order and are never reused.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PadId(pub u32);

/// A disc on the ground that notices bodies and does not block them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pad {
    pub id: PadId,
    pub centre: DVec2,
    pub radius: f64,
    pub removed: bool,
}

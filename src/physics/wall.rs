//! Walls.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::DVec2;
use serde::Serialize;

use super::Filter;
use super::tolerances::{MAX_COORDINATE, MAX_SPEED};
use crate::geometry::{Bounds, BoundsTree};

/// Names the segments that a script knows as one wall. A track's walls have the id 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct WallId(pub u32);

/// A fixed segment with no thickness.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Wall {
    pub a: DVec2,
    pub b: DVec2,
    /// A body whose `z` is greater clears the wall.
    pub height: f64,
    /// Whether a script of the wall's own wants to hear of its hits.
    pub reacts: bool,
    /// How fast its surface runs from `a` toward `b`, as a belt does.
    pub surface_speed: f64,
    pub id: WallId,
    pub filter: Option<Arc<Filter>>,
}

impl Wall {
    /// Whether one that was read from a file is within what the physics takes for granted.
    pub fn is_sound(&self) -> bool {
        [self.a, self.b].iter().all(|end| end.abs().cmple(DVec2::splat(MAX_COORDINATE)).all())
            && !self.height.is_nan()
            && self.surface_speed.abs() <= MAX_SPEED
    }

    /// A wall of endless height.
    pub fn new(a: DVec2, b: DVec2) -> Self {
        Wall {
            a,
            b,
            height: f64::INFINITY,
            reacts: false,
            surface_speed: 0.0,
            id: WallId::default(),
            filter: None,
        }
    }

    /// The point of the wall that is nearest to `point`.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        nearest_on_segment([self.a, self.b], point)
    }
}

pub(super) fn nearest_on_segment([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = b - a;
    let reach = (point - a).dot(along);
    if reach <= 0.0 {
        a
    } else if reach >= along.length_squared() {
        b
    } else {
        a + along * (reach / along.length_squared())
    }
}

/// All the walls of a world, and a tree of them that is built when it is first needed.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Walls {
    pub list: Vec<Wall>,
    #[serde(skip)]
    tree: OnceLock<BoundsTree>,
}

impl Walls {
    pub fn new(list: Vec<Wall>) -> Self {
        Walls { list, tree: OnceLock::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, new: Vec<Wall>) {
        self.list.splice(range, new);
        self.tree.take();
    }

    pub fn tree(&self) -> &BoundsTree {
        self.tree
            .get_or_init(|| BoundsTree::new(self.list.iter().map(|w| Bounds::between(w.a, w.b))))
    }
}

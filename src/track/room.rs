//! How much road there is beside a car.

use glam::DVec2;

use super::Track;
use crate::geometry::Bounds;

/// How far to look for a wall, in road widths. Only at a crossing is there none so near.
const RANGE: f64 = 2.0;

impl Track {
    /// How far a stick of `length`, centred on `point` and lying along the unit vector
    /// `direction`, can slide to its left and to its right before it touches a wall. Where a
    /// wall already cuts the stick, the room on that side is negative.
    pub fn room(&self, point: DVec2, direction: DVec2, length: f64) -> [f64; 2] {
        let (half, range) = (length / 2.0, RANGE * self.width);
        let extent = direction.abs() * half + direction.perp().abs() * range;
        let mut room = [range; 2];
        let area = Bounds { min: point - extent, max: point + extent };
        self.wall_tree.search(area, |wall| {
            let [a, b] = self.walls[wall].map(|end| end - point);
            let [a, b] = [a, b].map(|end| DVec2::new(direction.dot(end), direction.perp_dot(end)));
            if a.x.min(b.x) > half || a.x.max(b.x) < -half {
                return;
            }
            let beside = |end: DVec2| match end.x.clamp(-half, half) {
                x if x == end.x => end.y,
                x => a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x),
            };
            let (low, high) = (beside(a).min(beside(b)), beside(a).max(beside(b)));
            // The road is on a wall's left, so one that runs against the stick is on the left.
            if b.x < a.x && high >= 0.0 {
                room[0] = room[0].min(low);
            } else if b.x >= a.x && low <= 0.0 {
                room[1] = room[1].min(-high);
            }
        });
        room
    }
}

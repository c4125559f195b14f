//! The parts of one thing that can be pulled by themselves.

use super::arrange::axis_angle;
use super::outline::Shape;
use super::{CENTRE, Id, JOINT_ENDS, Level, List, Plan, VELOCITY, WALL_ENDS};
use crate::editor::literal::Table;
use crate::editor::model::tidy;
use crate::physics::heading;
use glam::DVec2;

/// The arrow of a velocity ends where the body would be after this many seconds.
const ARROW_SECONDS: f64 = 0.5;
/// Where a hinge's grip for a limit is drawn while that limit is unset, in radians.
const UNSET_LIMIT: f64 = 2.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// Dropping it on a neighbouring corner removes it.
    Corner(usize),
    /// The middle of the side from that corner. Pulling it adds a corner.
    Side(usize),
    Radius,
    Velocity,
    /// A joint's `min` or `max`. Dropping it on the pivot removes the limit.
    Limit(&'static str),
}

impl Plan<'_> {
    /// Each grip of a thing, and where it is. That of a velocity starts `gap` from the outline.
    pub fn grips(&self, id: Id, gap: f64) -> Vec<(Grip, DVec2)> {
        let (thing, outline) = (self.level.thing(id), self.outline(id));
        let mut grips: Vec<_> = (0..).map(Grip::Corner).zip(outline.corners.clone()).collect();
        if thing.get("shapes").is_some() || thing.text("kind") == Some("gear") {
            grips.clear();
        } else if id.list == List::Walls || thing.points().is_some() {
            grips.extend((0..).map(Grip::Side).zip(outline.sides().map(|[a, b]| a.midpoint(b))));
        } else if let (Shape::Disc(radius), false) =
            (Shape::of(id.list, thing), id.list == List::Joints)
        {
            grips = vec![(Grip::Radius, self.anchor(id) + DVec2::NEG_Y * radius)];
        }
        if id.list == List::Bodies {
            let (centre, velocity) = (self.centre(id), thing.point(VELOCITY, DVec2::ZERO));
            let at_rest = centre.with_x(outline.bounds().max.x + gap);
            let tip =
                if velocity == DVec2::ZERO { at_rest } else { centre + velocity * ARROW_SECONDS };
            grips.push((Grip::Velocity, tip));
        }
        for (key, sign) in [("min", -1.0), ("max", 1.0)] {
            let Some((pivot, axis)) = self.travel(id) else { break };
            let at = if thing.text("kind") == Some("hinge") {
                axis.rotate(heading(thing.number(key).unwrap_or(sign * UNSET_LIMIT))) * 1.5 * gap
            } else {
                axis * thing.number(key).unwrap_or(sign * gap)
            };
            grips.extend(at.is_finite().then_some((Grip::Limit(key), pivot + at)));
        }
        grips
    }

    /// The pivot of a joint that can have limits, and the direction from which they are reckoned:
    /// that of its travel, or for a hinge that of its body.
    pub fn travel(&self, id: Id) -> Option<(DVec2, DVec2)> {
        let joint = self.level.thing(id);
        let axis = match joint.text("kind").filter(|_| id.list == List::Joints)? {
            "hinge" => {
                (self.centre(self.linked(id, "a")?) - self.anchor(id)).normalize_or(DVec2::X)
            }
            _ => heading(axis_angle(joint)?),
        };
        Some((self.anchor(id), axis))
    }

    pub fn has_key(&self, id: Id, key: &str) -> bool {
        self.level.thing(id).get(key).is_some()
    }

    pub fn is_moving(&self, body: Id) -> bool {
        self.level.thing(body).point(VELOCITY, DVec2::ZERO) != DVec2::ZERO
    }
}

impl Level {
    /// Moves a grip to `to`. Points within `reach` of each other count as the same.
    pub fn pull(&mut self, id: Id, grip: Grip, to: DVec2, reach: f64) {
        let before = self.clone();
        let plan = Plan::of(&before);
        let (frame, outline) = (plan.frame(id), plan.outline(id));
        self.change(id, |thing| match (grip, id.list) {
            (Grip::Radius, _) => thing.set("radius", tidy(frame.to_local(to).length())),
            (Grip::Velocity, _) if to.distance(plan.centre(id)) <= reach => {
                VELOCITY.into_iter().for_each(|key| thing.put(key, None));
            }
            (Grip::Velocity, _) => {
                thing.set_point(VELOCITY, (to - plan.centre(id)) / ARROW_SECONDS)
            }
            (Grip::Limit(key), _) => {
                let Some((pivot, axis)) = plan.travel(id) else { return };
                let is_hinge = thing.text("kind") == Some("hinge");
                let position =
                    if is_hinge { axis.angle_to(to - pivot) } else { axis.dot(to - pivot) };
                // The joint starts at 0, which must lie between the two.
                let limit = if key == "min" { position.min(0.0) } else { position.max(0.0) };
                thing.put(key, (to.distance(pivot) > reach).then(|| tidy(limit).into()));
            }
            (Grip::Corner(end), List::Joints) => {
                let keys = if outline.corners.len() == 1 { CENTRE } else { JOINT_ENDS[end % 2] };
                thing.set_point(keys, to);
            }
            (_, List::Walls) => set_wall(thing, pulled(outline.corners, grip, to, reach)),
            (Grip::Corner(corner), _) if thing.points().is_none() => {
                // The opposite corner of the box stays where it is.
                let Some(&fixed) = outline.corners.get((corner + 2) % 4) else { return };
                thing.set_point(CENTRE, fixed.midpoint(to));
                thing.set_point(
                    ["length", "width"],
                    (frame.to_local(to) - frame.to_local(fixed)).abs(),
                );
            }
            _ => {
                let corners = thing.points().unwrap_or_default();
                thing.set_points(pulled(corners, grip, frame.to_local(to), reach));
            }
        });
    }
}

fn pulled(mut corners: Vec<DVec2>, grip: Grip, to: DVec2, reach: f64) -> Vec<DVec2> {
    let count = corners.len();
    match grip {
        Grip::Side(side) if side < count => corners.insert(side + 1, to),
        Grip::Corner(corner) if corner < count => {
            let neighbours = [corner + 1, corner + count - 1].map(|other| corners[other % count]);
            corners[corner] = to;
            if count > 2 && neighbours.iter().any(|other| other.distance(to) <= reach) {
                corners.remove(corner);
            }
        }
        _ => {}
    }
    corners
}

/// A wall that is given by its ends stays so while it has only two.
pub(super) fn set_wall(wall: &mut Table, corners: Vec<DVec2>) {
    if corners.len() == 2 && wall.points().is_none() {
        WALL_ENDS.into_iter().zip(corners).for_each(|(keys, end)| wall.set_point(keys, end));
    } else {
        WALL_ENDS.as_flattened().iter().for_each(|key| wall.put(key, None));
        wall.set_points(corners);
    }
}

//! Moving, turning, resizing and deleting. Joints and riding pads go with their bodies.

use super::outline::Shape;
use super::{CENTRE, Id, JOINT_ENDS, Level, List, Plan, Selection, VELOCITY, WALL_ENDS};
use crate::editor::literal::{Literal, Table};
use crate::editor::model::tidy;
use crate::physics::heading;
use glam::DVec2;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// A turn and a change of size about `pivot`, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub pivot: DVec2,
    pub turn: f64,
    pub scale: f64,
    pub shift: DVec2,
}

impl Motion {
    pub const NONE: Self = Self { pivot: DVec2::ZERO, turn: 0.0, scale: 1.0, shift: DVec2::ZERO };

    pub fn by(shift: DVec2) -> Self {
        Self { shift, ..Self::NONE }
    }

    fn of(self, point: DVec2) -> DVec2 {
        self.pivot + (point - self.pivot).rotate(heading(self.turn)) * self.scale + self.shift
    }

    fn turn_key(self, thing: &mut Table, angle: f64) {
        if self.turn != 0.0 {
            thing.set("angle", tidy(PI - (PI - angle - self.turn).rem_euclid(TAU)));
        }
    }

    fn scale_key(self, thing: &mut Table, key: &str) {
        if let Some(size) = thing.number(key).filter(|_| self.scale != 1.0) {
            thing.set(key, tidy(size * self.scale));
        }
    }
}

impl Level {
    pub fn arrange(&mut self, selection: &Selection, motion: Motion) {
        if motion == (Motion { pivot: motion.pivot, ..Motion::NONE }) {
            return;
        }
        let before = self.clone();
        let plan = Plan::of(&before);
        for id in before.ids() {
            let carries = |key: &&str| plan.linked(id, key).is_some_and(|b| selection.contains(&b));
            if !selection.contains(&id) && !id.list.links().iter().any(carries) {
                continue;
            }
            self.change(id, |thing| match id.list {
                List::Walls => move_wall(thing, motion),
                List::Joints => move_joint(thing, &plan, id, selection, motion),
                List::Bodies | List::Pads => move_shape(thing, &plan, id, motion),
            });
        }
    }

    pub fn delete(&mut self, selection: &Selection) {
        let before = self.clone();
        let plan = Plan::of(&before);
        let is_gone = |id: Id| {
            let bodies = id.list.links().iter().filter_map(|key| plan.linked(id, key));
            bodies.chain([id]).any(|part| selection.contains(&part))
        };
        for list in List::ALL {
            let mut gone = before.ids_in(list).map(is_gone);
            self.change_list(list, |things| things.retain(|_| gone.next() != Some(true)));
        }
    }

    /// Points the joints and pads among `ids` that refer to the body `old` at `new` instead.
    pub(super) fn relink(&mut self, ids: impl Iterator<Item = Id>, old: &str, new: &str) {
        for (id, key) in ids.flat_map(|id| id.list.links().iter().map(move |key| (id, key))) {
            if self.thing(id).text(key) == Some(old) {
                self.change(id, |thing| thing.set(key, new));
            }
        }
    }
}

fn move_wall(wall: &mut Table, motion: Motion) {
    match wall.points() {
        Some(points) => wall.set_points(points.into_iter().map(|point| motion.of(point))),
        None => WALL_ENDS
            .into_iter()
            .for_each(|keys| wall.set_point(keys, motion.of(wall.point(keys, DVec2::ZERO)))),
    }
}

fn move_shape(thing: &mut Table, plan: &Plan, id: Id, motion: Motion) {
    let (origin, angle) = plan.pose(id);
    thing.set_point(CENTRE, motion.of(origin));
    motion.turn_key(thing, angle);
    if motion.turn != 0.0 && thing.has_point(VELOCITY) {
        thing.set_point(VELOCITY, thing.point(VELOCITY, DVec2::ZERO).rotate(heading(motion.turn)));
    }
    if motion.scale != 1.0 {
        resize(thing, id.list, motion);
    }
}

fn resize(thing: &mut Table, list: List, motion: Motion) {
    match Shape::of(list, thing) {
        Shape::Disc(radius) => thing.set("radius", tidy(radius * motion.scale)),
        Shape::Box(size) => thing.set_point(["length", "width"], size * motion.scale),
        Shape::Polygon(points) => {
            thing.set_points(points.into_iter().map(|point| point * motion.scale));
            motion.scale_key(thing, "radius");
        }
        Shape::Parts => {
            let parts = thing.keys.get_mut("shapes").map(|parts| &mut parts.table_mut().list);
            for part in parts.into_iter().flatten().map(Literal::table_mut) {
                CENTRE.into_iter().for_each(|key| motion.scale_key(part, key));
                resize(part, list, motion);
            }
        }
    }
}

/// A pivot moves with body `a`, and each end with its own body. A selected joint moves whole.
fn move_joint(joint: &mut Table, plan: &Plan, id: Id, selection: &Selection, motion: Motion) {
    if joint.text("kind") == Some("gear") {
        return;
    }
    let is_selected = selection.contains(&id);
    let ends = plan.outline(id).corners;
    let keys: &[_] = if ends.len() == 1 { &[CENTRE] } else { &JOINT_ENDS };
    for ((&keys, end), body) in keys.iter().zip(ends).zip(["a", "b"]) {
        let is_carried = plan.linked(id, body).is_some_and(|body| selection.contains(&body));
        // A point that is left out follows its body by itself.
        let needs_moving = if is_carried { joint.has_point(keys) } else { is_selected };
        if needs_moving {
            joint.set_point(keys, motion.of(end));
        }
    }
    if is_selected {
        motion.scale_key(joint, "length");
        if let Some(angle) = axis_angle(joint) {
            motion.turn_key(joint, angle);
            ["min", "max", "target"].into_iter().for_each(|key| motion.scale_key(joint, key));
        }
    }
}

/// The direction of travel of a slider or a wheel.
pub(super) fn axis_angle(joint: &Table) -> Option<f64> {
    let usual = match joint.text("kind")? {
        "slider" => 0.0,
        "wheel" => FRAC_PI_2,
        _ => return None,
    };
    Some(joint.number("angle").unwrap_or(usual))
}

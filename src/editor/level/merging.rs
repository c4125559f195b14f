//! Making one rigid body of several, and several of one.

use super::outline::Shape;
use super::{CENTRE, Id, JOINT_ENDS, Level, List, Plan, Selection};
use crate::editor::literal::{Literal, Table};
use crate::editor::model::tidy;
use crate::physics::Frame;
use glam::DVec2;
use std::iter::zip;

/// The keys that give the shape of a body, or of one entry in its `shapes`.
const HULL_KEYS: [&str; 5] = ["radius", "length", "width", "height", "points"];

impl Level {
    /// The first body selected takes the others' shapes, masses and joints. A body of several shapes
    /// that is selected alone is taken apart.
    pub fn merge_or_split(&mut self, selection: &Selection) -> Result<Selection, String> {
        let bodies: Vec<Id> =
            selection.iter().copied().filter(|id| id.list == List::Bodies).collect();
        match bodies[..] {
            [only] if self.thing(only).get("shapes").is_some() => Ok(self.split(only)),
            [first, _, ..] => {
                self.merge(first, &bodies);
                Ok([first].into())
            }
            _ => Err("select two bodies or more to merge, or a merged one to split".into()),
        }
    }

    fn merge(&mut self, first: Id, bodies: &[Id]) {
        let before = self.clone();
        let plan = Plan::of(&before);
        self.pin_points(&plan, bodies);
        let origin = plan.pose(first).0;
        let mut parts: Vec<Table> = bodies.iter().flat_map(|&id| before.parts(id)).collect();
        parts.iter_mut().for_each(|it| it.set_point(CENTRE, it.point(CENTRE, origin) - origin));
        let mass: f64 =
            bodies.iter().map(|&id| before.thing(id).number("mass").unwrap_or(1.0)).sum();
        self.change(first, |body| {
            HULL_KEYS.into_iter().chain(["angle"]).for_each(|key| body.put(key, None));
            body.set("shapes", Table::of(parts));
            body.set("mass", mass);
        });
        bodies[1..].iter().for_each(|&id| self.change(id, |body| body.put("name", None)));
        let name = self.name_uniquely(first);
        let name = name.text().unwrap_or_default();
        for old in bodies[1..].iter().filter_map(|&id| before.thing(id).text("name")) {
            self.relink(before.ids(), old, name);
        }
        let is_inside = |&id: &Id| self.links(id).filter(|linked| *linked == name).count() == 2;
        let mut gone: Selection = self.ids_in(List::Joints).filter(is_inside).collect();
        gone.extend(&bodies[1..]);
        self.delete(&gone);
    }

    /// Writes down where the joints and riding pads of `bodies` are. A point that is left out is at
    /// its body's centre, which is about to move.
    fn pin_points(&mut self, plan: &Plan, bodies: &[Id]) {
        for id in self.ids().collect::<Vec<_>>() {
            let mut linked = id.list.links().iter().filter_map(|key| plan.linked(id, key));
            if !linked.any(|body| bodies.contains(&body)) {
                continue;
            }
            self.change(id, |thing| match (id.list, &plan.outline(id).corners[..]) {
                (List::Pads, _) => {
                    let (centre, angle) = plan.pose(id);
                    thing.set_point(CENTRE, centre);
                    thing.set("angle", angle);
                }
                _ if thing.text("kind") == Some("gear") => {}
                (_, &[pivot]) => thing.set_point(CENTRE, pivot),
                (_, ends) => {
                    zip(JOINT_ENDS, ends).for_each(|(keys, &end)| thing.set_point(keys, end))
                }
            });
        }
    }

    /// Its joints stay with the first part.
    fn split(&mut self, id: Id) -> Selection {
        let before = self.clone();
        self.pin_points(&Plan::of(&before), &[id]);
        let (mut whole, parts) = (self.thing(id).clone(), self.parts(id));
        whole.put("shapes", None);
        whole.put("mass", whole.number("mass").map(|mass| (mass / parts.len() as f64).into()));
        let mut bodies = Selection::new();
        for part in parts {
            let mut body = whole.clone();
            body.put("angle", None);
            body.keys.extend(part.keys);
            if bodies.is_empty() {
                self.change(id, |first| *first = body);
                bodies.insert(id);
            } else {
                body.put("name", None);
                bodies.insert(self.add(List::Bodies, body));
            }
        }
        bodies
    }

    /// Each shape of a body, placed in the world.
    fn parts(&self, id: Id) -> Vec<Table> {
        let (body, (origin, angle)) = (self.thing(id), Plan::of(self).pose(id));
        let placed = |hull: &Table, at: DVec2, turn: f64| {
            let mut part = Table::default();
            HULL_KEYS.into_iter().for_each(|key| part.put(key, hull.get(key).cloned()));
            match Shape::of(List::Bodies, hull) {
                Shape::Disc(radius) => part.set("radius", radius),
                Shape::Box(size) => part.set_point(["length", "width"], size),
                Shape::Polygon(_) | Shape::Parts => {}
            }
            part.set_point(CENTRE, Frame::new(origin, angle).to_world(at));
            part.put("angle", (angle + turn != 0.0).then(|| tidy(angle + turn).into()));
            part
        };
        let Some(shapes) = body.get("shapes") else { return vec![placed(body, DVec2::ZERO, 0.0)] };
        let own = |it: &Table| {
            placed(it, it.point(CENTRE, DVec2::ZERO), it.number("angle").unwrap_or_default())
        };
        shapes.table().list.iter().map(Literal::table).map(own).collect()
    }
}

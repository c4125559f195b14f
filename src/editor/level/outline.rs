//! Where each thing of a level lies, worked out from its keys as `world` would.

use super::{CENTRE, Id, JOINT_ENDS, Level, List, WALL_ENDS};
use crate::editor::{Literal, Table};
use crate::geometry::{Bounds, spline};
use crate::physics::{self, Compound, Frame, Hull};
use glam::DVec2;
use std::collections::HashMap;

// What `world` takes for a size that is left out, in metres.
const BALL_RADIUS: f64 = 0.5;
const PAD_RADIUS: f64 = 1.0;
const BOX_SIDE: f64 = 1.0;

/// All that is within `radius` of a line through `corners`. A disc has one corner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub corners: Vec<DVec2>,
    pub closed: bool,
    pub radius: f64,
}

impl Outline {
    pub fn bounds(&self) -> Bounds {
        Bounds::around_or_empty(self.corners.iter().copied()).grown(self.radius)
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let next = self.corners.iter().skip(1).chain(self.corners.first().filter(|_| self.closed));
        self.corners.iter().zip(next).map(|(a, b)| [*a, *b])
    }

    fn distance(&self, point: DVec2) -> f64 {
        let to_side = |[a, b]: [DVec2; 2]| {
            let share = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            point.distance(a.lerp(b, share))
        };
        let to_corners = self.corners.iter().map(|corner| corner.distance(point));
        self.sides().map(to_side).chain(to_corners).fold(f64::INFINITY, f64::min) - self.radius
    }

    fn encloses(&self, point: DVec2) -> bool {
        let is_to_the_right = |&[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.closed && self.sides().filter(is_to_the_right).count() % 2 == 1
    }
}

/// What gives a body or a pad its outline, in its own frame.
pub(super) enum Shape {
    Disc(f64),
    Box(DVec2),
    Polygon(Vec<DVec2>),
    /// The `shapes` of a body.
    Parts,
}

impl Shape {
    pub fn of(list: List, thing: &Table) -> Self {
        let is_body = list == List::Bodies;
        let sides = ["length", "width"];
        match thing.points() {
            _ if is_body && thing.get("shapes").is_some() => Self::Parts,
            Some(points) => Self::Polygon(points),
            None if is_body && (thing.has_point(sides) || thing.get("height").is_some()) => {
                Self::Box(thing.point(sides, DVec2::splat(BOX_SIDE)))
            }
            None if is_body => Self::Disc(thing.number("radius").unwrap_or(BALL_RADIUS)),
            None => Self::Disc(thing.number("radius").unwrap_or(PAD_RADIUS)),
        }
    }
}

/// The corners of a thing in its own frame, and the radius round them. For a body of parts they are
/// those of a box that holds it.
fn corners_of(list: List, thing: &Table) -> (Vec<DVec2>, f64) {
    let of_box = |Bounds { min, max }| (vec![max, max.with_x(min.x), min, min.with_x(max.x)], 0.0);
    match Shape::of(list, thing) {
        Shape::Disc(radius) => (vec![DVec2::ZERO], radius),
        Shape::Box(size) => of_box(Bounds { min: -size / 2.0, max: size / 2.0 }),
        Shape::Polygon(points) => (points, thing.number("radius").unwrap_or_default()),
        Shape::Parts => {
            let bounds =
                |part: physics::Shape| Bounds::around_or_empty(part.points).grown(part.rounding);
            of_box(
                parts_of(thing)
                    .into_iter()
                    .map(bounds)
                    .reduce(Bounds::union)
                    .unwrap_or(Bounds::of_disc(DVec2::ZERO, BALL_RADIUS)),
            )
        }
    }
}

fn parts_of(body: &Table) -> Vec<physics::Shape> {
    let placed = |part: &Table| {
        let frame =
            Frame::new(part.point(CENTRE, DVec2::ZERO), part.number("angle").unwrap_or_default());
        let (corners, rounding) = corners_of(List::Bodies, part);
        let points = corners.into_iter().map(|corner| frame.to_world(corner)).collect();
        physics::Shape { points, rounding, height: 1.0 }
    };
    let parts = body.get("shapes").map_or(Table::empty(), Literal::table);
    parts.list.iter().map(Literal::table).map(placed).collect()
}

/// A level, ready to be asked where things are.
pub struct Plan<'a> {
    pub(super) level: &'a Level,
    bodies: HashMap<&'a str, Id>,
}

impl<'a> Plan<'a> {
    pub fn of(level: &'a Level) -> Self {
        let named = |id| Some((level.thing(id).text("name")?, id));
        Self { level, bodies: level.ids_in(List::Bodies).rev().filter_map(named).collect() }
    }

    /// The body that a joint or a pad names at `key`.
    pub(super) fn linked(&self, id: Id, key: &str) -> Option<Id> {
        self.bodies.get(self.level.thing(id).text(key)?).copied()
    }

    /// The origin and the angle of a body or a pad.
    pub(super) fn pose(&self, id: Id) -> (DVec2, f64) {
        let carrier = (id.list == List::Pads).then(|| self.linked(id, "follow")).flatten();
        let (origin, angle) =
            carrier.map(|body| (self.centre(body), self.pose(body).1)).unwrap_or_default();
        let thing = self.level.thing(id);
        (thing.point(CENTRE, origin), thing.number("angle").unwrap_or(angle))
    }

    pub(super) fn frame(&self, id: Id) -> Frame {
        let (origin, angle) = self.pose(id);
        Frame::new(origin, angle)
    }

    /// A body's centre of mass.
    pub fn centre(&self, body: Id) -> DVec2 {
        let thing = self.level.thing(body);
        let centre = match Shape::of(List::Bodies, thing) {
            Shape::Polygon(points) => {
                let rounding = thing.number("radius").unwrap_or_default();
                Hull::of_shape(physics::Shape { points, rounding, height: 1.0 })
                    .ok()
                    .map(|hull| hull.centre())
            }
            Shape::Parts => Compound::new(parts_of(thing)).ok().map(|compound| compound.centre()),
            Shape::Disc(_) | Shape::Box(_) => None,
        };
        self.frame(body).to_world(centre.unwrap_or_default())
    }

    /// The point of a thing that snaps to the grid.
    pub fn anchor(&self, id: Id) -> DVec2 {
        match id.list {
            List::Bodies | List::Pads => self.pose(id).0,
            _ => self.outline(id).corners.first().copied().unwrap_or_default(),
        }
    }

    pub fn outline(&self, id: Id) -> Outline {
        let thing = self.level.thing(id);
        let line = |corners| Outline { corners, ..Outline::default() };
        match id.list {
            List::Joints => line(self.joint_ends(id)),
            List::Walls => {
                let ends = || WALL_ENDS.map(|keys| thing.point(keys, DVec2::ZERO)).to_vec();
                let closed = thing.get("closed") == Some(&Literal::Switch(true));
                Outline { closed, ..line(thing.points().unwrap_or_else(ends)) }
            }
            List::Bodies | List::Pads => {
                let (mut corners, radius) = corners_of(id.list, thing);
                let frame = self.frame(id);
                corners.iter_mut().for_each(|corner| *corner = frame.to_world(*corner));
                Outline { closed: corners.len() > 2, corners, radius }
            }
        }
    }

    /// As [`Self::outline`], but for a curved wall it is the curve and not the corners that shape it.
    pub fn drawn_outline(&self, id: Id) -> Outline {
        let mut outline = self.outline(id);
        outline.corners.dedup();
        let is_curved = self.level.thing(id).get("curved") == Some(&Literal::Switch(true));
        if is_curved && outline.corners.len() > 2 {
            outline.corners = spline::through(&outline.corners, outline.closed);
        }
        outline
    }

    /// A joint's pivot, or its two ends.
    fn joint_ends(&self, id: Id) -> Vec<DVec2> {
        let thing = self.level.thing(id);
        let [a, b] = ["a", "b"].map(|key| self.linked(id, key).map(|body| self.centre(body)));
        let a = a.unwrap_or_default();
        match thing.text("kind") {
            Some("hinge" | "slider" | "wheel") => vec![thing.point(CENTRE, a)],
            Some("weld") => vec![thing.point(CENTRE, a.midpoint(b.unwrap_or(a)))],
            _ => {
                let first = thing.point(JOINT_ENDS[0], a);
                vec![first, thing.point(JOINT_ENDS[1], b.unwrap_or(first))]
            }
        }
    }

    /// The things within `reach` of `point`, from the top.
    pub fn under(&self, point: DVec2, reach: f64) -> impl Iterator<Item = Id> {
        self.level.ids().rev().filter(move |&id| {
            let outline = self.drawn_outline(id);
            outline.distance(point) <= reach || (id.list != List::Walls && outline.encloses(point))
        })
    }

    /// The things that lie wholly inside `bounds`.
    pub fn inside(&self, bounds: Bounds) -> impl Iterator<Item = Id> {
        self.level.ids().filter(move |&id| bounds.union(self.outline(id).bounds()) == bounds)
    }

    pub fn bounds(&self, ids: impl IntoIterator<Item = Id>) -> Option<Bounds> {
        let all = ids.into_iter().map(|id| self.drawn_outline(id).bounds());
        all.reduce(Bounds::union).filter(|bounds| bounds.size().is_finite())
    }
}

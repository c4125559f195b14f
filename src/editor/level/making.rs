//! New things, from the points that were drawn for them.

use super::grips::set_wall;
use super::{CENTRE, Id, JOINT_ENDS, Level, List, Outline, Plan};
use crate::editor::literal::{Literal, Table};
use crate::editor::model::tidy;
use glam::DVec2;

/// What can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Wall,
    /// A curved wall.
    Curve,
    Ball,
    Box,
    Polygon,
    Pad,
    /// A pad with corners.
    Area,
    /// A joint of this `kind`.
    Joint(&'static str),
}

impl Kind {
    /// Whether it is drawn corner by corner, and not by one drag.
    pub fn has_corners(self) -> bool {
        matches!(self, Self::Wall | Self::Curve | Self::Polygon | Self::Area)
    }
}

impl Level {
    /// Adds the thing that `drawn` stands for: its corners, or the two ends of a drag. A joint takes
    /// the bodies that are within `reach` of those.
    pub fn draw(&mut self, kind: Kind, drawn: &Outline, reach: f64) -> Result<Id, String> {
        let corners = &drawn.corners;
        let (Some(&from), Some(&to)) = (corners.first(), corners.last()) else {
            return Err("nothing was drawn".into());
        };
        let size = |dragged: f64, usual: f64| if dragged > 0.0 { tidy(dragged) } else { usual };
        let mut thing = Table::default();
        let list = match kind {
            Kind::Joint(kind) => return self.join(kind, [from, to], reach),
            Kind::Wall | Kind::Curve => {
                thing.put("curved", (kind == Kind::Curve).then_some(Literal::Switch(true)));
                thing.put("closed", drawn.closed.then_some(Literal::Switch(true)));
                set_wall(&mut thing, corners.clone());
                List::Walls
            }
            Kind::Ball | Kind::Pad => {
                thing.set_point(CENTRE, from);
                thing.set(
                    "radius",
                    size(from.distance(to), if kind == Kind::Pad { 1.0 } else { 0.5 }),
                );
                if kind == Kind::Pad { List::Pads } else { List::Bodies }
            }
            Kind::Box => {
                // A drag along a line gives a plank.
                let (sides, usual) = ((to - from).abs(), if from == to { 1.0 } else { 0.4 });
                thing.set_point(CENTRE, from.midpoint(to));
                thing.set_point(["length", "width"], sides.map(|side| size(side, usual)));
                thing.set("look", "crate");
                List::Bodies
            }
            Kind::Polygon | Kind::Area => {
                let centre = drawn.bounds().centre();
                thing.set_point(CENTRE, centre);
                thing.set_points(corners.iter().map(|corner| corner - centre));
                if kind == Kind::Area { List::Pads } else { List::Bodies }
            }
        };
        match kind {
            Kind::Pad => thing.set("script", "jump"),
            Kind::Area => thing.set("script", "sand"),
            Kind::Ball => thing.set("name", self.free_name("ball").as_str()),
            Kind::Box | Kind::Polygon => thing.set("name", self.free_name("block").as_str()),
            Kind::Wall | Kind::Curve | Kind::Joint(_) => {}
        }
        Ok(self.add(list, thing))
    }

    /// A pivot joins the top two bodies under it, and a rod or the like one at each end. Where there
    /// is no second, the joint holds to the world.
    fn join(&mut self, kind: &str, mut ends: [DVec2; 2], reach: f64) -> Result<Id, String> {
        let plan = Plan::of(self);
        let bodies_at = |end| plan.under(end, reach).filter(|id| id.list == List::Bodies);
        let has_pivot = ["hinge", "slider", "weld"].contains(&kind);
        if !has_pivot && bodies_at(ends[0]).next().is_none() {
            ends.reverse();
        }
        let is_round = |id: &Id| kind == "wheel" && plan.outline(*id).corners.len() == 1;
        let a = bodies_at(ends[0])
            .find(is_round)
            .or(bodies_at(ends[0]).next())
            .ok_or(format!("put a {kind} on a body"))?;
        let b = bodies_at(ends[usize::from(!has_pivot)]).find(|&other| other != a);

        let mut joint = Table::default().with("kind", kind);
        let keys: &[_] = match kind {
            "wheel" | "gear" if b.is_none() => {
                return Err(format!("drag a {kind} from one body to another"));
            }
            // These act at the bodies' centres.
            "wheel" | "gear" => &[],
            _ if has_pivot => &[CENTRE],
            _ => &JOINT_ENDS,
        };
        keys.iter().zip(ends).for_each(|(&keys, end)| joint.set_point(keys, end));
        if kind == "slider" {
            joint.set("angle", tidy((ends[1] - ends[0]).to_angle()));
        }
        if kind == "wheel" && self.thing(a).get("responses").is_none() {
            // With no friction it would only spin.
            let tyre = Table::of(["bounce"]).with("restitution", 0.0).with("friction", 1.0);
            self.change(a, |wheel| wheel.set("responses", Table::of([tyre.with("priority", 1.0)])));
        }
        joint.set("a", self.name_uniquely(a));
        joint.put("b", b.map(|b| self.name_uniquely(b)));
        Ok(self.add(List::Joints, joint))
    }

    /// A name that only this body has, which it is given if need be.
    pub(super) fn name_uniquely(&mut self, body: Id) -> Literal {
        let name = self.thing(body).text("name");
        let is_own = |name: &&str| self.body_names().filter(|other| other == name).count() == 1;
        let own = name.filter(is_own).map(str::to_owned);
        let name = Literal::Text(own.unwrap_or_else(|| self.free_name(name.unwrap_or("body"))));
        self.change(body, |body| body.set("name", name.clone()));
        name
    }
}

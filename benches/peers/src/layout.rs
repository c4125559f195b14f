//! A world for Box2D, read from the one that Carom has built. `benches/describe` writes it down.

use serde_json::Value;

pub type Point = [f64; 2];

pub const GRAVITY: f64 = 9.81;

/// Every point within `radius` of a point, a segment or a convex polygon.
#[derive(Clone)]
pub struct Shape {
    pub points: Vec<Point>,
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub struct State {
    pub at: Point,
    pub angle: f64,
    pub velocity: Point,
}

#[derive(Clone)]
pub struct Body {
    /// About its centre of mass.
    pub shapes: Vec<Shape>,
    pub start: State,
    pub spin: f64,
    /// Infinite for one that keeps its motion whatever it meets.
    pub mass: f64,
    /// Those that are grouped pass through each other.
    pub grouped: bool,
}

#[derive(Clone, Copy)]
pub enum Link {
    Rod { length: f64 },
    Hinge { limits: Option<[f64; 2]>, speed: f64, torque: f64 },
}

#[derive(Clone, Copy)]
pub struct Joint {
    pub link: Link,
    /// `None` stands for the world.
    pub bodies: [Option<usize>; 2],
    /// In the frame of each.
    pub anchors: [Point; 2],
}

/// What is the same for every body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Laws {
    /// Along -y.
    pub gravity: f64,
    pub restitution: f64,
    pub friction: f64,
}

#[derive(Clone)]
pub struct Layout {
    pub bodies: Vec<Body>,
    pub walls: Vec<[Point; 2]>,
    pub joints: Vec<Joint>,
    pub laws: Laws,
}

impl State {
    /// From a body in the report of `carom run`.
    pub fn read(body: &Value) -> Self {
        let [x, y, angle, vx, vy] = ["x", "y", "angle", "vx", "vy"].map(|key| number(&body[key]));
        State { at: [x, y], angle, velocity: [vx, vy] }
    }

    pub fn to_world(self, point: Point) -> Point {
        let [x, y] = turned(point, self.angle);
        [self.at[0] + x, self.at[1] + y]
    }

    fn to_local(self, [x, y]: Point) -> Point {
        turned([x - self.at[0], y - self.at[1]], -self.angle)
    }
}

impl Layout {
    /// From what `benches/describe` leaves in the report of `carom run`.
    pub fn read(layout: &Value, laws: Laws) -> Self {
        let shape = |shape: &Value| Shape {
            points: points(&shape["points"]),
            radius: number(&shape["radius"]),
        };
        let body = |body: &Value| Body {
            shapes: list(&body["shapes"]).map(shape).collect(),
            start: State::read(body),
            spin: number(&body["spin"]),
            mass: number(&body["mass"]),
            grouped: body["grouped"] == true,
        };
        let bodies: Vec<Body> = list(&layout["bodies"]).map(body).collect();
        let joint = |joint: &Value| {
            let [min, max, speed, torque] =
                ["min", "max", "speed", "torque"].map(|key| number(&joint[key]));
            let link = match joint["length"].as_f64() {
                Some(length) => Link::Rod { length },
                None => {
                    Link::Hinge { limits: min.is_finite().then_some([min, max]), speed, torque }
                }
            };
            let ends = ["a", "b"].map(|key| joint[key].as_f64().map(|id| id as usize - 1));
            let anchor = |end: Option<usize>, keys: [&str; 2]| {
                let point = keys.map(|key| number(&joint[key]));
                end.map_or(point, |body| bodies[body].start.to_local(point))
            };
            let anchors = [anchor(ends[0], ["ax", "ay"]), anchor(ends[1], ["bx", "by"])];
            Joint { link, bodies: ends, anchors }
        };
        let joints = list(&layout["joints"]).map(joint).collect();
        let walls = list(&layout["walls"]).map(points).map(|ends| [ends[0], ends[1]]);
        Layout { walls: walls.collect(), bodies, joints, laws }
    }
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// JSON has no infinity.
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::INFINITY)
}

fn points(value: &Value) -> Vec<Point> {
    list(value).map(number).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn turned([x, y]: Point, angle: f64) -> Point {
    let (sin, cos) = angle.sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}

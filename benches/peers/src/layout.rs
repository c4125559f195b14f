//! The worlds that Box2D is given. Carom builds the same ones from its `gas` and `stacks` scenes.

pub type Point = [f64; 2];

pub const GRAVITY: f64 = 9.81;
const GOLDEN_ANGLE: f64 = 2.399963229728653;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Ball { radius: f64 },
    Box { length: f64, width: f64 },
}

#[derive(Clone, Copy)]
pub struct Body {
    pub shape: Shape,
    pub at: Point,
    pub velocity: Point,
    pub spin: f64,
    /// Infinite for one that keeps its motion whatever it meets.
    pub mass: f64,
}

/// Between the centres of two bodies, or from one to a fixed point.
#[derive(Clone, Copy)]
pub struct Rod {
    pub a: usize,
    pub b: Result<usize, Point>,
    pub length: f64,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub bodies: Vec<Body>,
    /// The corners of a line of walls.
    pub walls: Vec<Point>,
    pub rods: Vec<Rod>,
    /// The bodies that are hinged to the world where they start.
    pub pins: Vec<usize>,
    /// Along -y.
    pub gravity: f64,
    pub restitution: f64,
    pub friction: f64,
}

const CRATE: Shape = Shape::Box { length: 1.0, width: 1.0 };

fn body(shape: Shape, x: f64, y: f64) -> Body {
    Body { shape, at: [x, y], velocity: [0.0; 2], spin: 0.0, mass: 1.0 }
}

fn room(width: f64, height: f64) -> Vec<Point> {
    vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]]
}

/// The column and the row of each of `count` places, with `across` to a row.
fn grid(count: usize, across: usize) -> impl Iterator<Item = (f64, f64)> {
    (0..count).map(move |i| ((i % across) as f64, (i / across) as f64))
}

fn sideways(bodies: Vec<Body>, walls: Vec<Point>) -> Layout {
    Layout { bodies, walls, gravity: GRAVITY, friction: 0.6, ..Layout::default() }
}

pub fn gas(count: usize) -> Layout {
    let across = (count as f64).sqrt().ceil() as usize;
    let ball = |(i, (column, row)): (usize, (f64, f64))| {
        let (sin, cos) = (i as f64 * GOLDEN_ANGLE).sin_cos();
        let placed = body(Shape::Ball { radius: 0.5 }, 2.0 * column + 1.0, 2.0 * row + 1.0);
        Body { velocity: [5.0 * cos, 5.0 * sin], mass: (1 + i % 3) as f64, ..placed }
    };
    let (bodies, side) = (grid(count, across).enumerate().map(ball).collect(), 2.0 * across as f64);
    Layout { bodies, walls: room(side, side), restitution: 1.0, ..Layout::default() }
}

pub fn pyramid(rows: usize) -> Layout {
    let row = |r: usize| {
        (0..rows - r).map(move |i| body(CRATE, 5.5 + i as f64 + 0.5 * r as f64, 0.5 + r as f64))
    };
    sideways((0..rows).flat_map(row).collect(), room(rows as f64 + 10.0, rows as f64 + 5.0))
}

/// Always 25 rows, so that more crates make a wider bin.
pub fn bin(count: usize) -> Layout {
    let across = count / 25;
    let place = |(column, row): (f64, f64)| {
        body(CRATE, 1.5 + 1.5 * column + 0.3 * (row % 3.0), 1.0 + 1.5 * row)
    };
    sideways(grid(count, across).map(place).collect(), room(1.5 * across as f64 + 2.0, 40.0))
}

/// There is a paddle for each thousand balls.
pub fn mixer(count: usize) -> Layout {
    let (across, ball) = (count / 25, Shape::Ball { radius: 0.3 });
    let place = |(column, row): (f64, f64)| {
        body(ball, 0.7 + 0.75 * column + 0.1 * (row % 3.0), 11.0 + 0.75 * row)
    };
    let paddle = |i: usize| {
        let placed = body(Shape::Box { length: 16.0, width: 1.0 }, 15.5 + 30.0 * i as f64, 9.5);
        Body { spin: 1.0, mass: f64::INFINITY, ..placed }
    };
    let bodies = grid(count, across).map(place).chain((0..count / 1000).map(paddle)).collect();
    Layout {
        restitution: 0.2,
        friction: 0.3,
        ..sideways(bodies, room(0.75 * across as f64 + 1.0, 31.0))
    }
}

pub fn net(side: usize) -> Layout {
    let bodies =
        grid(side * side, side).map(|(x, y)| body(Shape::Ball { radius: 0.2 }, x, -y)).collect();
    let rods_of = |a: usize| {
        let earlier = [(!a.is_multiple_of(side)).then(|| a - 1), a.checked_sub(side)];
        earlier.into_iter().flatten().map(move |b| Rod { a, b: Ok(b), length: 1.0 })
    };
    let rods = (0..side * side).flat_map(rods_of).collect();
    Layout { rods, pins: vec![0, side - 1], ..sideways(bodies, Vec::new()) }
}

/// Released level with its fixed end, which is at the origin.
pub fn chain(links: usize, length: f64, last_mass: f64) -> Layout {
    let ball = |i: usize| {
        let placed = body(Shape::Ball { radius: 0.1 }, length * (i + 1) as f64, 0.0);
        Body { mass: if i + 1 == links { last_mass } else { 1.0 }, ..placed }
    };
    let rods = (0..links).map(|a| Rod { a, b: a.checked_sub(1).ok_or([0.0; 2]), length }).collect();
    Layout { rods, ..sideways((0..links).map(ball).collect(), Vec::new()) }
}

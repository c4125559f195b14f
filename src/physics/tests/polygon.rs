//! Geometry by clipping and by distances to edges, to check the separating axes against.

use glam::DVec2;

use crate::physics::{Body, Hull, Wall};

/// The corners of a prism, anticlockwise; or the centre of a sphere.
pub fn outline(body: &Body) -> Vec<DVec2> {
    let centre = body.position.truncate();
    if let Hull::Polygon(polygon) = &body.hull {
        let place = |point: &DVec2| {
            centre + DVec2::from_angle(body.angle).rotate(*point - polygon.centre())
        };
        return polygon.points().iter().map(place).collect();
    }
    let Hull::Box { length, width, .. } = body.hull else { return vec![centre] };
    let corner = |(x, y): (f64, f64)| {
        DVec2::from_angle(body.angle).rotate(DVec2::new(x * length, y * width))
    };
    [(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|at| centre + corner(at)).to_vec()
}

pub fn rounding(body: &Body) -> f64 {
    match &body.hull {
        Hull::Sphere { radius } => *radius,
        Hull::Box { .. } | Hull::Compound(_) => 0.0,
        Hull::Polygon(polygon) => polygon.rounding(),
    }
}

fn edges(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..polygon.len()).map(|i| (polygon[i], polygon[(i + 1) % polygon.len()]))
}

/// The part of `subject` inside the convex `window`, by Sutherland and Hodgman's method.
pub fn clip(subject: &[DVec2], window: &[DVec2]) -> Vec<DVec2> {
    edges(window).fold(subject.to_vec(), |kept, (a, b)| {
        let side = |point: DVec2| (b - a).perp_dot(point - a);
        let cut = |(p, q): (DVec2, DVec2)| {
            let crossing = (side(p) > 0.0) != (side(q) > 0.0);
            [
                (side(p) > 0.0).then_some(p),
                crossing.then(|| p.lerp(q, side(p) / (side(p) - side(q)))),
            ]
        };
        edges(&kept).flat_map(cut).flatten().collect()
    })
}

fn to_edges(point: DVec2, polygon: &[DVec2]) -> f64 {
    let distances = edges(polygon).map(|(a, b)| Wall::new(a, b).nearest(point).distance(point));
    distances.fold(f64::INFINITY, f64::min)
}

/// The distance between two outlines; or if they overlap, minus how deep their shared part lies.
pub fn gap(a: &[DVec2], b: &[DVec2]) -> f64 {
    let (small, large) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let shared = if large.len() > 2 { clip(small, large) } else { Vec::new() };
    let parts = |[p, q]: [DVec2; 2], ends: &[DVec2]| {
        (q - p).perp_dot(ends[0] - p) * (q - p).perp_dot(ends[1] - p) < 0.0
    };
    if let (&[p, q], &[r, s]) = (a, b)
        && parts([p, q], b)
        && parts([r, s], a)
    {
        return 0.0;
    }
    if shared.is_empty() {
        let across = a.iter().map(|&p| to_edges(p, b)).chain(b.iter().map(|&p| to_edges(p, a)));
        return across.fold(f64::INFINITY, f64::min);
    }
    -to_edges(shared.iter().sum::<DVec2>() / shared.len() as f64, large)
}

pub fn gap_between(a: &Body, b: &Body) -> f64 {
    gap(&outline(a), &outline(b)) - rounding(a) - rounding(b)
}

pub fn gap_to_wall(body: &Body, wall: &Wall) -> f64 {
    gap(&outline(body), &[wall.a, wall.b]) - rounding(body)
}

/// The deepest overlap of two bodies, seen from above.
pub fn overlap(bodies: &[Body]) -> f64 {
    let pairs =
        bodies.iter().enumerate().flat_map(|(i, a)| bodies[..i].iter().map(move |b| (a, b)));
    let near =
        pairs.filter(|(a, b)| a.position.distance(b.position) < a.hull.radius() + b.hull.radius());
    near.map(|(a, b)| -gap_between(a, b)).fold(0.0, f64::max)
}

pub fn wall_overlap(bodies: &[Body], walls: &[Wall]) -> f64 {
    let depths =
        bodies.iter().flat_map(|body| walls.iter().map(move |wall| -gap_to_wall(body, wall)));
    depths.fold(0.0, f64::max)
}

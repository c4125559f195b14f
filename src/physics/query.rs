//! What scripts can ask about their surroundings. The answers are those of a view from above.

use std::sync::OnceLock;

use glam::DVec2;

use super::tolerances::TOUCH;
use super::{Body, BodyId, Collider, Filter, Hull, Wall, World, heading, order};
use crate::geometry::{Bounds, BoundsTree, Path};

/// How many bodies are searched one by one before a tree is worth building, or building again.
const UNINDEXED: usize = 32;

/// A tree of the bodies, built when it is first needed, and those that have moved since.
#[derive(Debug, Default)]
pub(super) struct BodyIndex {
    tree: OnceLock<BoundsTree>,
    moved: Vec<usize>,
    /// For each side of each contact: the body, and the contact's index in the memory. Sorted.
    pub contacts: OnceLock<Vec<(BodyId, usize)>>,
}

/// A copy of a world is mostly a snapshot, which has no use for an index.
impl Clone for BodyIndex {
    fn clone(&self) -> Self {
        BodyIndex::default()
    }
}

impl BodyIndex {
    pub fn clear(&mut self) {
        self.tree.take();
        self.contacts.take();
        self.moved.clear();
    }

    pub fn moved(&mut self, index: usize) {
        let Some(tree) = self.tree.get() else { return };
        if let Err(place) = self.moved.binary_search(&index) {
            self.moved.insert(place, index);
        }
        // This balances searching the list against building the tree.
        if self.moved.len() > UNINDEXED + 8 * tree.len().isqrt() {
            self.clear();
        }
    }
}

/// A ray in the plane, or the path of a disc if it has a radius.
#[derive(Clone, Copy, Debug)]
pub struct Ray<'a> {
    pub origin: DVec2,
    pub angle: f64,
    pub range: f64,
    pub radius: f64,
    /// The index of a body to pass through. It also passes through any body that the origin lies
    /// in.
    pub ignore: Option<usize>,
    /// What else it passes through.
    pub filter: Option<&'a Filter>,
    pub walls: bool,
    pub bodies: bool,
}

impl Ray<'_> {
    pub(super) fn sees_wall(&self, wall: &Wall) -> bool {
        !self.ignores(Collider::Wall(wall.id), wall.filter.as_deref())
    }

    pub(super) fn sees_body(&self, index: usize, body: &Body) -> bool {
        !body.removed
            && self.ignore != Some(index)
            && !self.ignores(Collider::Body(body.id), body.filter.as_deref())
    }

    fn ignores(&self, other: Collider, theirs: Option<&Filter>) -> bool {
        self.filter.is_some_and(|filter| filter.ignores(other, theirs))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    pub distance: f64,
    /// The index of the body, or `None` for a wall.
    pub body: Option<usize>,
    pub normal: DVec2,
}

impl World {
    /// The indices of the bodies whose centres are within `radius` of `point`, nearest first.
    pub fn near(&self, point: DVec2, radius: f64) -> Vec<usize> {
        let bodies = self.bodies();
        let mut found = Vec::with_capacity(UNINDEXED);
        self.search_bodies(Bounds::of_disc(point, radius), |index| {
            let squared = bodies[index].position.truncate().distance_squared(point);
            if squared <= radius * radius && radius >= 0.0 {
                found.push((squared, index));
            }
        });
        found.sort_unstable_by(|a, b| {
            a.0.total_cmp(&b.0).then_with(|| order::by_state(&bodies[a.1], &bodies[b.1]))
        });
        found.into_iter().map(|(_, index)| index).collect()
    }

    /// The indices of the bodies whose bounding circles reach into a disc, in no order.
    pub fn bodies_reaching(&self, point: DVec2, radius: f64) -> Vec<usize> {
        let mut found = Vec::new();
        self.search_bodies(Bounds::of_disc(point, radius + TOUCH), |index| {
            let body = &self.bodies()[index];
            let gap = body.position.truncate().distance(point) - body.hull.radius() - radius;
            found.extend((gap <= TOUCH).then_some(index));
        });
        found
    }

    /// Whether a disc would overlap no body and no wall.
    pub fn is_free(&self, point: DVec2, radius: f64) -> bool {
        let area = Bounds::of_disc(point, radius);
        let mut free = true;
        self.search_bodies(area, |index| free &= clearance(&self.bodies()[index], point) >= radius);
        self.0.walls.tree().search(area, |index| {
            free &= self.walls()[index].nearest(point).distance(point) >= radius;
        });
        free
    }

    /// The first thing that a ray meets.
    pub fn raycast(&self, ray: Ray) -> Option<RayHit> {
        let path = Path { origin: ray.origin, direction: heading(ray.angle), radius: ray.radius };
        let wide = Path { radius: ray.radius + TOUCH, ..path };
        let mut best = None;
        if ray.walls {
            self.0.walls.tree().cast(&wide, ray.range, |index| {
                let wall = &self.walls()[index];
                let wanted = ray.sees_wall(wall);
                let hit = if wanted { cast_at_segment(&path, [wall.a, wall.b]) } else { None };
                self.keep_nearer(&mut best, hit, ray.range)
            });
        }
        if ray.bodies {
            let range = best.map_or(ray.range, |hit| hit.distance);
            let mut visit = |index: usize| {
                let body = &self.bodies()[index];
                let wanted = ray.sees_body(index, body);
                let hit = if wanted { cast_at_body(&path, body) } else { None };
                let hit = hit.map(|hit| RayHit { body: Some(index), ..hit });
                self.keep_nearer(&mut best, hit, ray.range)
            };
            match self.body_tree() {
                Some(tree) => {
                    tree.cast(&wide, range, &mut visit);
                    self.0.index.moved.iter().for_each(|&index| _ = visit(index));
                }
                None => (0..self.bodies().len()).for_each(|index| _ = visit(index)),
            }
        }
        best
    }

    /// Keeps the nearer hit, and returns how far away another could be and still matter.
    fn keep_nearer(&self, best: &mut Option<RayHit>, hit: Option<RayHit>, range: f64) -> f64 {
        let nearer = |hit: &RayHit, best: &RayHit| {
            let tie = || match (hit.body, best.body) {
                (Some(a), Some(b)) => order::by_state(&self.bodies()[a], &self.bodies()[b]),
                (None, None) => order::by_numbers(hit.normal.to_array(), best.normal.to_array()),
                (a, b) => a.is_some().cmp(&b.is_some()),
            };
            hit.distance.total_cmp(&best.distance).then_with(tie).is_lt()
        };
        if hit.is_some_and(|hit| hit.distance <= range && best.is_none_or(|b| nearer(&hit, &b))) {
            *best = hit;
        }
        best.map_or(range, |hit| hit.distance)
    }

    fn body_tree(&self) -> Option<&BoundsTree> {
        let bounds = |body: &Body| Bounds::of_disc(body.position.truncate(), body.hull.radius());
        let build = || BoundsTree::new(self.bodies().iter().map(bounds));
        (self.bodies().len() > UNINDEXED).then(|| self.0.index.tree.get_or_init(build))
    }

    /// Visits, once each, at least the bodies that reach into `area`.
    fn search_bodies(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        let mut visit = |index: usize| {
            if !self.bodies()[index].removed {
                visit(index);
            }
        };
        let Some(tree) = self.body_tree() else { return (0..self.bodies().len()).for_each(visit) };
        let moved = &self.0.index.moved;
        tree.search(area, |index| {
            if moved.binary_search(&index).is_err() {
                visit(index);
            }
        });
        moved.iter().copied().for_each(visit);
    }
}

/// How far a point is outside a body; negative inside.
pub fn clearance(body: &Body, point: DVec2) -> f64 {
    match body.hull {
        Hull::Sphere { radius } => point.distance(body.position.truncate()) - radius,
        _ => {
            let point = body.frame().to_local(point);
            body.hull.outlines().map(|part| part.clearance(point)).fold(f64::INFINITY, f64::min)
        }
    }
}

pub(super) fn cast_at_body(path: &Path, body: &Body) -> Option<RayHit> {
    let centre = body.position.truncate();
    let aside = path.direction.perp_dot(centre - path.origin).abs();
    if aside > body.hull.radius() + path.radius + TOUCH || clearance(body, path.origin) < -TOUCH {
        return None;
    }
    if let Hull::Sphere { radius } = body.hull {
        return cast_at_circle(path, centre, path.radius + radius);
    }
    let frame = body.frame();
    nearest(body.hull.outlines().map(|outline| {
        let path = Path { radius: path.radius + outline.rounding, ..*path };
        let side = |i: usize| [i, i + 1].map(|corner| frame.to_world(outline.corner(corner)));
        let sides = (0..outline.corner_count()).map(side);
        let facing = sides.filter(|[a, b]| path.direction.perp_dot(*b - *a) <= 0.0);
        nearest(facing.map(|side| cast_at_segment(&path, side)))
    }))
}

fn nearest(hits: impl Iterator<Item = Option<RayHit>>) -> Option<RayHit> {
    hits.flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn cast_at_circle(path: &Path, centre: DVec2, radius: f64) -> Option<RayHit> {
    let offset = centre - path.origin;
    let (ahead, aside) = (path.direction.dot(offset), path.direction.perp_dot(offset));
    (ahead > 0.0 && aside.abs() < radius).then(|| {
        let distance = (ahead - (radius * radius - aside * aside).sqrt()).max(0.0);
        let normal = (path.direction * distance - offset).normalize_or(-path.direction);
        RayHit { distance, body: None, normal }
    })
}

fn cast_at_segment(path: &Path, ends: [DVec2; 2]) -> Option<RayHit> {
    let [first, second] = ends.map(|end| cast_at_circle(path, end, path.radius));
    nearest([cast_at_face(path, ends), first, second].into_iter())
}

fn cast_at_face(path: &Path, [a, b]: [DVec2; 2]) -> Option<RayHit> {
    let length = a.distance(b);
    let along = (b - a).try_normalize()?;
    let offset = path.origin - a;
    let normal = along.perp() * along.perp_dot(offset).signum();
    let closing = -normal.dot(path.direction);
    let distance = ((normal.dot(offset) - path.radius) / closing).max(0.0);
    let reach = along.dot(offset + path.direction * distance);
    // The slack keeps a ray from slipping through the seam of two walls.
    let meets = closing > 0.0 && (-TOUCH..=length + TOUCH).contains(&reach);
    meets.then_some(RayHit { distance, body: None, normal })
}

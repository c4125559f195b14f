//! The outlines of a map's road, without the steps of its cells.

use super::grid::{Grid, SIDES};
use crate::track::foot;
use glam::{DVec2, IVec2};

/// How far a wall may stray from the cells' edge, in cells.
const TOLERANCE: f64 = 0.7;

/// Closed lines, each with the road on its left.
pub fn outlines(road: &Grid<bool>) -> Vec<Vec<DVec2>> {
    // An outline is started from the lower side of a cell, and this marks those that have been passed.
    let mut passed = road.map(|_| false);
    let mut outlines = Vec::new();
    for start in road.places().filter(|&at| road[at] && !road.has(at - IVec2::Y)) {
        let (mut at, mut way, mut middles) = (start, SIDES[0], Vec::new());
        while !(way == SIDES[0] && std::mem::replace(&mut passed[at], true)) {
            let outward = -way.perp();
            middles.push(at.as_dvec2() + 0.5 + outward.as_dvec2() / 2.0);
            (at, way) = match (road.has(at + way), road.has(at + way + outward)) {
                (false, _) => (at, way.perp()),
                (true, false) => (at + way, way),
                (true, true) => (at + way + outward, outward),
            };
        }
        outlines.extend(Some(simplified(middles)).filter(|corners| corners.len() > 2));
    }
    outlines
}

/// By the method of Douglas and Peucker, on each third of the ring so that no island vanishes.
fn simplified(mut ring: Vec<DVec2>) -> Vec<DVec2> {
    let (count, mut kept) = (ring.len(), Vec::new());
    ring.extend(ring.first().copied());
    let mut spans =
        Vec::from_iter((0..3).rev().map(|part| (part * count / 3, (part + 1) * count / 3)));
    while let Some((from, to)) = spans.pop().filter(|_| count > 0) {
        let (a, b) = (ring[from], ring[to]);
        let miss = |at: usize| (ring[at].distance(a.lerp(b, foot(a, b, ring[at]))), at);
        match (from + 1..to).map(miss).max_by(|p, q| p.0.total_cmp(&q.0)) {
            Some((miss, at)) if miss > TOLERANCE => spans.extend([(at, to), (from, at)]),
            _ => kept.push(a),
        }
    }
    kept
}

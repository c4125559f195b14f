//! The centre line of a map's road: the way round its largest island that keeps furthest from walls.

use super::grid::{Grid, NEIGHBOURS};
use super::road::Road;
use crate::geometry::Bounds;
use crate::track::file::Point;
use crate::track::import::line;
use glam::{DVec2, IVec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NO_LOOP: &str = "this map has no loop: the free space at the start does not lead round \
    anything and back; look for a wall or a grey patch across the road";
/// In half widths of the road: how far the line is smoothed, the spacing of its points, and the
/// furthest that an edge is taken to be.
const SMOOTHING: f64 = 0.5;
const SPACING: f64 = 0.35;
const WIDEST: f64 = 4.0;
/// More room than this many times that at the start is no reason for a detour.
const ROOM_ENOUGH: f32 = 1.5;

/// In cells. It starts abreast of `start`, going the way that is nearer to `direction`.
pub fn centre_line(
    road: &Road,
    start: DVec2,
    direction: DVec2,
) -> Result<Vec<Point>, &'static str> {
    let (infield, between_edges) = find_infield(road).ok_or(NO_LOOP)?;
    // The start may be off the best line, but the far side of a lap from there is on it.
    let first = cheapest_lap(road, road.middle, infield).ok_or(NO_LOOP)?;
    let cells = cheapest_lap(road, first[first.len() / 2], infield).ok_or(NO_LOOP)?;
    let mut clearances: Vec<f32> = cells.iter().map(|&at| road.clearance[at]).collect();
    clearances.sort_by(f32::total_cmp);
    let half = f64::from(clearances[clearances.len() / 2]);

    let jagged: Vec<DVec2> = cells.iter().map(|at| at.as_dvec2() + 0.5).collect();
    let mut ring = line::smoothed(&jagged, (SMOOTHING * half).max(1.0), 0.5);
    let distance = |&at: &usize| ring[at].distance(start);
    let nearest = (0..ring.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    ring.rotate_left(nearest.unwrap_or_default());
    ring.push(ring[0]);
    if (ring[1] - ring[0]).dot(direction) < 0.0 {
        ring.reverse();
    }
    let mut ring = line::resampled(&ring, SPACING * half);
    ring.pop();

    let point = |at: usize| {
        let [before, centre, after] = [ring.len() - 1, 0, 1].map(|by| ring[(at + by) % ring.len()]);
        let to_edge = |way: DVec2| {
            let steps = (1..).map(|step| f64::from(step) / 4.0);
            let is_road = |&far: &f64| between_edges.has((centre + way * far).floor().as_ivec2());
            steps.take_while(|far| *far < WIDEST * half && is_road(far)).last().unwrap_or(0.25)
        };
        let left = (after - before).normalize_or_zero().perp();
        Point { centre, left: to_edge(left), right: to_edge(-left) }
    };
    Ok((0..ring.len()).map(point).collect())
}

/// A cell of the largest island, and the road with all smaller islands, which are obstacles on it.
fn find_infield(road: &Road) -> Option<(IVec2, Grid<bool>)> {
    let last = road.cells.size - 1;
    let is_inland = |at: &IVec2| at.min_element() > 0 && at.cmplt(last).all();
    let extent = |island: &[IVec2]| {
        Bounds::around_or_empty(island.iter().map(|at| at.as_dvec2())).size().max_element()
    };
    let islands = road.cells.map(|is_road| !is_road).patches();
    let islands = islands.filter(|patch| patch.iter().all(is_inland));
    let mut islands: Vec<_> = islands.map(|island| (extent(&island), island)).collect();
    islands.sort_by(|a, b| a.0.total_cmp(&b.0));
    let half = f64::from(road.clearance[road.middle]);
    let (_, infield) = islands.pop().filter(|(extent, _)| *extent >= half)?;
    let mut between_edges = road.cells.clone();
    let obstacles = islands.into_iter().filter(|(extent, _)| *extent < 2.0 * half);
    obstacles.flat_map(|(_, cells)| cells).for_each(|at| between_edges[at] = true);
    Some((infield[0], between_edges))
}

/// The cells of a way from `from` round `infield` and back, by Dijkstra's search. A cell is reached
/// twice: by ways that have crossed a line to the right of `infield` an even number of times, and an odd.
fn cheapest_lap(road: &Road, from: IVec2, infield: IVec2) -> Option<Vec<IVec2>> {
    let crosses =
        |a: IVec2, b: IVec2| a.x + b.x > 2 * infield.x && (a.y > infield.y) != (b.y > infield.y);
    let enough = ROOM_ENOUGH * road.clearance[road.middle];
    // For each cell, the step that first reached it by either kind of way.
    let mut arrivals = road.cells.map(|_| [None::<u8>; 2]);
    // Costs are kept as bits, which for positive floats sort as the numbers do.
    let mut open = BinaryHeap::from([Reverse((0, from.to_array(), false, 0))]);
    while arrivals[from][1].is_none() {
        let Reverse((cost, at, is_odd, arrival)) = open.pop()?;
        let at = IVec2::from(at);
        if arrivals[at][usize::from(is_odd)].is_some() {
            continue;
        }
        arrivals[at][usize::from(is_odd)] = Some(arrival);
        for (way, step) in (0..).zip(NEIGHBOURS) {
            let (next, is_odd) = (at + step, is_odd != crosses(at, at + step));
            if let Some(room) = road.clearance.get(next).filter(|&&room| room > 0.0)
                && arrivals[next][usize::from(is_odd)].is_none()
            {
                let narrowness = f64::from(enough / room.min(enough));
                let price = narrowness * narrowness * narrowness * narrowness;
                let cost = f64::from_bits(cost) + step.as_dvec2().length() * price;
                open.push(Reverse((cost.to_bits(), next.to_array(), is_odd, way)));
            }
        }
    }
    let back = |&(at, is_odd): &(IVec2, bool)| {
        let before = at - NEIGHBOURS[usize::from(arrivals[at][usize::from(is_odd)]?)];
        (at != from || is_odd).then_some((before, is_odd != crosses(at, before)))
    };
    Some(std::iter::successors(Some((from, true)), back).map(|(at, _)| at).collect())
}

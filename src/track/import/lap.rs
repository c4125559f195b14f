//! Finding one lap in a line that may hold several, with a way in from the pits and a way out.
//!
//! A *gate* is a line across the road at one of the points. A lap runs from one pass through a
//! gate to the next. To count as a pass, the line must also follow the same road before and after,
//! which tells a new lap from a crossing.

use super::SHORTEST_LAP;
use glam::DVec2;
use std::cmp::Reverse;

/// Gates are tried at this many even places, and at more near the start.
const GATES: usize = 32;
/// In road widths: how far to the side a pass may be, and how far on the road is compared.
const BESIDE: f64 = 0.75;
const COMPARED: f64 = 4.0;

/// One lap of `points`, which are `step` apart, starting at its nearest to the first of them; and
/// how many whole laps there are. If there is none, it is all of the points.
pub fn one_of(points: &[DVec2], step: f64, width: f64) -> (Vec<DVec2>, Option<usize>) {
    let count = points.len();
    let early = (0..usize::BITS).map(|power| (1 << power) - 1).take_while(|&at| at < count / GATES);
    let gates = early.chain((0..GATES).map(|gate| gate * count / GATES));
    let tried = gates.map(|gate| passes(points, gate, width / step, width));
    let covered = |passes: &Vec<usize>| passes.last().map_or(0, |last| last - passes[0]);
    let best = tried.min_by_key(|passes| Reverse(covered(passes))).unwrap_or_default();
    let mut laps: Vec<&[DVec2]> = best.windows(2).map(|pair| &points[pair[0]..=pair[1]]).collect();
    // The shortest may have cut a corner, and the longest have had a spin.
    laps.sort_by_key(|lap| lap.len());
    let Some(lap) = laps.get(laps.len().saturating_sub(1) / 2) else {
        return (points.to_vec(), None);
    };

    // No two laps take the same line, so the step between its ends is spread over all of it.
    let last = lap.len() - 1;
    let shift = (lap[0] - lap[last]) / last as f64;
    let mut ring: Vec<DVec2> = (0..last).map(|at| lap[at] + shift * at as f64).collect();
    let from_start = |at: &usize| ring[*at].distance(points[0]);
    let start = (0..last).min_by(|a, b| from_start(a).total_cmp(&from_start(b)));
    ring.rotate_left(start.unwrap_or(0));
    (ring, Some(laps.len()))
}

/// The points at which the line passes the gate at point `gate`. A road's width is `a_width`
/// points, or `width` metres.
fn passes(points: &[DVec2], gate: usize, a_width: f64, width: f64) -> Vec<usize> {
    let widths = |count: f64| (count * a_width).ceil() as usize;
    let heading = |at: usize| {
        let ahead = (at + widths(0.5)).min(points.len() - 1);
        (points[ahead] - points[at.saturating_sub(widths(0.5))]).normalize_or_zero()
    };
    let (centre, forward) = (points[gate], heading(gate));
    let is_beside = |at: usize, other: usize| {
        let (along, offset) = (heading(other), points[at] - points[other]);
        offset.perp_dot(along).abs() <= BESIDE * width
            && offset.dot(along).abs() <= COMPARED / 2.0 * width
            && heading(at).dot(along) > 0.0
    };
    let follows = |at: usize| {
        let span = widths(COMPARED);
        let (before, after) = (span.min(at.min(gate)), span.min(points.len() - 1 - at.max(gate)));
        [(at - before, gate - before), (at, gate), (at + after, gate + after)]
            .into_iter()
            .all(|(at, other)| is_beside(at, other))
    };
    let past = |at: usize| (points[at] - centre).dot(forward);
    let mut found: Vec<usize> = Vec::new();
    for at in (0..points.len() - 1).filter(|&at| past(at) <= 0.0 && past(at + 1) > 0.0) {
        let is_a_lap_on = found.last().is_none_or(|last| at - last >= widths(SHORTEST_LAP));
        if is_a_lap_on && follows(at) {
            found.push(at);
        }
    }
    found
}

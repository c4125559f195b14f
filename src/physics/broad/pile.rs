//! Bounds the number of pairs when a script puts a great many bodies in one place.

use crate::physics::tolerances::PILE_DEPTH;
use crate::physics::{Body, order};

/// Of the bodies that may overlap deeply, those that must wait for the ones before them to part.
/// They meet walls, pads and the ground as usual. The choice rests on the bodies' state alone.
pub fn waiting(bodies: &[Body], suspects: impl Iterator<Item = usize>) -> Vec<usize> {
    let suspects = suspects.filter(|&index| !bodies[index].removed);
    let mut cells: Vec<_> = suspects.map(|index| (cell(&bodies[index]), index)).collect();
    cells.sort_unstable();
    let mut waiting = Vec::new();
    for pile in cells.chunk_by_mut(|a, b| a.0 == b.0).filter(|pile| pile.len() > PILE_DEPTH) {
        pile.select_nth_unstable_by(PILE_DEPTH, |a, b| order::by_state(&bodies[a.1], &bodies[b.1]));
        waiting.extend(pile[PILE_DEPTH..].iter().map(|(_, index)| index));
    }
    waiting
}

/// A cube no wider than the body, among cubes for bodies of its size.
fn cell(body: &Body) -> [i64; 4] {
    let scale = libm::ilogb(body.hull.size().into_iter().fold(f64::INFINITY, f64::min));
    let place = (body.position * libm::scalbn(1.0, -scale)).floor();
    [scale.into(), place.x as i64, place.y as i64, place.z as i64]
}

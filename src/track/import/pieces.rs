//! One line in metres, from the pieces that a map holds in degrees.

use super::{earth, line};
use crate::track::TrackError;
use glam::DVec2;

/// Limited because joining pieces takes quadratic time.
const MOST_PIECES: usize = 10_000;
/// Pieces are joined across a gap of a road's width, or of this share of all their lengths.
const WIDEST_JOIN: f64 = 0.02;

/// What a map holds, in degrees.
#[derive(Default)]
pub struct Pieces {
    /// Each has two points or more.
    pub lines: Vec<Vec<DVec2>>,
    pub points: Vec<DVec2>,
}

impl Pieces {
    /// The longest line that they join up to make, in metres from the first position. `expected`
    /// is what the format calls a line.
    pub fn longest(
        self,
        width: f64,
        expected: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<DVec2>, TrackError> {
        let Self { mut lines, points } = self;
        // Beside a line, points are only markers. By themselves they are a log.
        if lines.is_empty() && points.len() > 2 {
            lines.push(points);
        }
        let Some(first) = lines.first() else {
            return Err(TrackError::whole(format!("there is no line here; expected {expected}")));
        };
        if lines.len() > MOST_PIECES {
            return Err(TrackError::whole(format!("a file has a limit of {MOST_PIECES} lines")));
        }
        let map = earth::map_around(first[0]);
        lines.iter_mut().flatten().for_each(|place| *place = map(*place));

        let total: f64 = lines.iter().map(|piece| line::length(piece)).sum();
        let mut chains = Vec::new();
        while !lines.is_empty() {
            chains.push(take_chain(&mut lines, width.max(WIDEST_JOIN * total)));
        }
        chains.sort_by(|a, b| line::length(b).total_cmp(&line::length(a)));
        if chains.len() > 1 {
            let others = chains.len() - 1;
            warnings.push(format!("the longest line is used, and {others} more left out"));
        }
        Ok(chains.swap_remove(0))
    }
}

/// Takes the first of `pieces`, with all that join on to it within `reach`, whichever way they
/// run. It keeps that piece's direction, and its start too if the chain closes.
fn take_chain(pieces: &mut Vec<Vec<DVec2>>, reach: f64) -> Vec<DVec2> {
    let mut chain = pieces.remove(0);
    for _forward_then_back in 0..2 {
        while let Some(next) = take_next(pieces, &chain, reach) {
            chain.extend(next);
        }
        chain.reverse();
    }
    chain
}

/// The piece that starts nearest to the end of `chain`, unless the chain's own start is as near.
fn take_next(pieces: &mut Vec<Vec<DVec2>>, chain: &[DVec2], reach: f64) -> Option<Vec<DVec2>> {
    let (start, end) = (chain[0], chain[chain.len() - 1]);
    let gaps = pieces.iter().enumerate().flat_map(|(index, piece)| {
        let (first, last) = (piece[0], piece[piece.len() - 1]);
        let ends = [(first.distance(end), index, false), (last.distance(end), index, true)];
        ends.into_iter().filter(move |_| first != last)
    });
    let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, index, backward) =
        nearest.filter(|&(gap, ..)| gap <= reach && gap < start.distance(end))?;
    let mut piece = pieces.remove(index);
    if backward {
        piece.reverse();
    }
    Some(piece)
}

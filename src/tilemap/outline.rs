//! The outline of a layer's tiles, as straight runs that are as long as they can be. A body that
//! slides along a row of tiles then meets no corner on the way.

use std::ops::Range;

use super::{Cell, Grid, Tile};

/// A line between cells. Runs are kept in the order of their lines, and then along each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub upright: bool,
    /// The column to its right, or the row below it.
    pub before: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub line: Line,
    pub start: i32,
    pub end: i32,
    /// Whether the tiles are to the right of the line or below it, and not on its other side.
    pub tiles_after: bool,
}

impl Line {
    /// The side of the cell at `place` along it, if that is part of the outline.
    fn run_at(self, grid: &Grid, place: i32) -> Option<Run> {
        let [before, after] = [self.before - 1, self.before].map(|across| {
            grid.get(if self.upright { [across, place] } else { [place, across] }) != Tile::NONE
        });
        (before != after).then_some(Run {
            line: self,
            start: place,
            end: place + 1,
            tiles_after: after,
        })
    }

    pub fn runs(self, grid: &Grid, places: Range<i32>) -> Vec<Run> {
        joined(places.filter_map(|place| self.run_at(grid, place)).collect())
    }
}

/// The lines that a cell's sides are on, and its place along each.
pub fn sides([column, row]: Cell) -> [(Line, i32); 4] {
    [(false, row, column), (false, row + 1, column), (true, column, row), (true, column + 1, row)]
        .map(|(upright, before, place)| (Line { upright, before }, place))
}

pub fn whole(grid: &Grid) -> Vec<Run> {
    let sides = grid.filled().flat_map(sides);
    let mut runs: Vec<Run> = sides.filter_map(|(line, place)| line.run_at(grid, place)).collect();
    runs.sort_unstable();
    joined(runs)
}

fn joined(mut runs: Vec<Run>) -> Vec<Run> {
    runs.dedup_by(|next, run| {
        let goes_on =
            (next.line, next.start, next.tiles_after) == (run.line, run.end, run.tiles_after);
        if goes_on {
            run.end = next.end;
        }
        goes_on
    });
    runs
}

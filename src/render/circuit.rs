//! The road of a circuit: verge, barriers, kerbs, edge lines, asphalt and the start line.
//!
//! Each layer is one band that spans the whole road, a little narrower than the one before. So
//! wherever road lies on road, at a crossing or in a tight corner, asphalt covers the markings.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::Canvas;
use super::camera::Projection;
use super::ground::Ground;
use super::outline::Outline;
use super::palette::{ASPHALT, BARRIER, GRAVEL, KERB, PAINT, SHADOW, TYRE};
use super::trees::{self, Grove};
use crate::geometry::Bounds;
use crate::track::{Station, Track};

// Lengths are in road widths, so that a 1:10 circuit looks like its original.
const VERGE: f64 = 0.19;
/// The barrier, whose inner face is the track's wall.
const RAIL: f64 = 0.045;
const SHOULDER: f64 = 0.075;
const EDGE_LINE: f64 = 0.018;
/// Between a kerb and the barrier.
const KERB_GAP: f64 = 0.012;
/// One red block and one white.
const KERB_PERIOD: f64 = 0.3;
/// There are kerbs where the road turns by `KERB_TURN` radians within this far to either side.
const KERB_REACH: f64 = 1.5;
const KERB_TURN: f64 = 0.17;
const MOST_BLOCKS_A_SEGMENT: usize = 16;
/// Rows and columns of the chequered line.
const CHEQUERS: (u32, u32) = (3, 16);
/// Markings are left out of a road narrower than this many logical pixels.
const MARKED_FROM: f64 = 14.0;
/// Segments that are found to be in view, or not, together.
const SECTION: usize = 8;

/// A track, with what is worked out once in order to paint it.
pub(super) struct Circuit {
    pub track: Arc<Track>,
    pub extent: Bounds,
    sections: Vec<Section>,
    kerbed: Vec<bool>,
}

struct Section {
    bounds: Bounds,
    grove: Grove,
}

impl Circuit {
    pub fn new(track: Arc<Track>) -> Self {
        let reach = KERB_REACH * track.width();
        let turn =
            |at: f64| track.sample(at - reach).normal.angle_to(track.sample(at + reach).normal);
        let kerbed =
            track.stations().iter().map(|at| turn(at.distance).abs() > KERB_TURN).collect();
        let (min, max) = track.bounds();
        let mut circuit = Self { track, extent: Bounds { min, max }, sections: Vec::new(), kerbed };
        circuit.sections = (0..circuit.kerbed.len().div_ceil(SECTION))
            .filter_map(|section| {
                let Range { start, end } = circuit.segments(section);
                Bounds::around((start..=end).flat_map(|at| edges(circuit.station(at), 0.0)))
            })
            .map(|bounds| Section { bounds, grove: Grove::default() })
            .collect();
        circuit
    }

    pub fn paint(&self, canvas: &mut Canvas, view: &Projection, ground: &mut Ground) {
        let width = self.track.width();
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for segments in
            self.sections_in(view.visible().grown(VERGE * width)).map(|at| self.segments(at))
        {
            match stretches.last_mut() {
                Some(last) if last.end == segments.start => last.end = segments.end,
                _ => stretches.push(segments),
            }
        }
        let road = |outline: &mut Outline, inset: f64| {
            stretches.iter().for_each(|stretch| self.band(outline, view, stretch.clone(), inset));
        };
        self.paint_trees(canvas, view);
        let pixel = 1.0 / (width * view.scale);
        if 1.0 / pixel < MARKED_FROM {
            canvas.fill(BARRIER, |outline| road(outline, -pixel));
            canvas.fill(ASPHALT, |outline| road(outline, 0.0));
        } else {
            canvas.fill(GRAVEL, |outline| road(outline, -VERGE));
            canvas.fill(BARRIER, |outline| road(outline, -RAIL));
            canvas.fill(ASPHALT.mix(SHADOW, 0.25), |outline| road(outline, 0.0));
            self.paint_kerbs(canvas, view, &stretches);
            // Under a pixel wide, a line would only shimmer.
            let line = if EDGE_LINE < pixel { 0.0 } else { EDGE_LINE };
            if line > 0.0 {
                canvas.fill(PAINT, |outline| road(outline, SHOULDER));
            }
            ground.pave(canvas, |outline| road(outline, SHOULDER + line));
        }
        self.paint_start(canvas, view);
    }

    fn station(&self, index: usize) -> &Station {
        let stations = self.track.stations();
        stations.get(index).unwrap_or(&stations[0])
    }

    fn segments(&self, section: usize) -> Range<usize> {
        section * SECTION..self.kerbed.len().min((section + 1) * SECTION)
    }

    fn sections_in(&self, area: Bounds) -> impl Iterator<Item = usize> {
        (0..self.sections.len()).filter(move |&at| self.sections[at].bounds.overlaps(area))
    }

    /// The road along some segments, less `inset` road widths at each side.
    fn band(&self, outline: &mut Outline, view: &Projection, segments: Range<usize>, inset: f64) {
        let across =
            |at| edges(self.station(at), inset * self.track.width()).map(|edge| view.screen(edge));
        let spacing = self.track.length() / self.kerbed.len() as f64 * view.scale;
        let stride = ((2.0 / spacing) as usize).max(1);
        let [mut left, mut right] = across(segments.start);
        outline.edge(right, left);
        for at in segments.clone().step_by(stride).skip(1).chain([segments.end]) {
            let [next_left, next_right] = across(at);
            outline.edge(left, next_left);
            outline.edge(next_right, right);
            (left, right) = (next_left, next_right);
        }
        outline.edge(left, right);
    }

    fn paint_kerbs(&self, canvas: &mut Canvas, view: &Projection, stretches: &[Range<usize>]) {
        let period = KERB_PERIOD * self.track.width();
        let kerbed = || stretches.iter().cloned().flatten().filter(|&at| self.kerbed[at]);
        for (color, phase) in [(PAINT, 0.0), (KERB, 0.5)] {
            canvas.fill(color, |outline| {
                for segment in kerbed() {
                    let (from, to) = (self.station(segment), self.station(segment + 1));
                    let length = from.centre.distance(to.centre);
                    let first = ((from.distance / period).floor() + phase) * period - from.distance;
                    let starts =
                        (0..MOST_BLOCKS_A_SEGMENT).map(|block| first + block as f64 * period);
                    for start in starts.take_while(|&start| start < length) {
                        let ends =
                            [start, start + period / 2.0].map(|at| (at / length).clamp(0.0, 1.0));
                        self.kerb_blocks(outline, view, [from, to], ends);
                    }
                }
            });
        }
    }

    /// A block on each shoulder, between two fractions of the way along a segment.
    fn kerb_blocks(
        &self,
        outline: &mut Outline,
        view: &Projection,
        segment: [&Station; 2],
        ends: [f64; 2],
    ) {
        if ends[0] == ends[1] {
            return;
        }
        let depth = (SHOULDER + EDGE_LINE / 2.0) * self.track.width();
        let [outer, inner] = [KERB_GAP * self.track.width(), depth]
            .map(|inset| segment.map(|station| edges(station, inset)));
        for side in 0..2 {
            let corners = [(outer, ends[0]), (outer, ends[1]), (inner, ends[1]), (inner, ends[0])];
            outline
                .polygon(corners.map(|([a, b], along)| view.screen(a[side].lerp(b[side], along))));
        }
    }

    fn paint_start(&self, canvas: &mut Canvas, view: &Projection) {
        let start = self.station(0);
        let [left, right] = edges(start, 0.0);
        let (rows, columns) = CHEQUERS;
        let across = (right - left) / f64::from(columns);
        let patch = |row: u32, column: u32, rows: u32, columns: u32| {
            [(0, 0), (rows, 0), (rows, columns), (0, columns)].map(|(forward, sideways)| {
                let forward = across.perp() * f64::from(row + forward);
                view.screen(left + forward + across * f64::from(column + sideways))
            })
        };
        canvas.polygon(patch(0, 0, rows, columns), PAINT);
        canvas.fill(TYRE, |outline| {
            let squares = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            for (row, column) in squares.filter(|(row, column)| (row + column) % 2 == 0) {
                outline.polygon(patch(row, column, 1, 1));
            }
        });
    }

    fn paint_trees(&self, canvas: &mut Canvas, view: &Projection) {
        let width = self.track.width();
        if width * view.scale < MARKED_FROM {
            return;
        }
        let near = self.sections_in(view.visible().grown(trees::REACH * width));
        let groves =
            near.flat_map(|at| self.sections[at].grove.trees(&self.track, self.segments(at)));
        trees::paint(canvas, view, groves);
    }
}

/// The left and right edges of the road, each moved `inset` metres toward the other.
fn edges(station: &Station, inset: f64) -> [DVec2; 2] {
    let inward = station.normal * inset.min((station.left + station.right) / 2.0);
    [station.left_edge() - inward, station.right_edge() + inward]
}

//! Trees beside a circuit. They are scenery only: something to rush past.

use std::cell::OnceCell;
use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::LazyLock;

use glam::DVec2;

use super::Canvas;
use super::SUNWARD;
use super::camera::Projection;
use super::grain::noise;
use super::palette::{FOLIAGE, GRASS, SHADOW, SUNLIT_FOLIAGE};
use crate::track::Track;

// Lengths are in road widths.
/// No leaf is further than this from the road.
pub(super) const REACH: f64 = 5.0;
/// Between the road and the nearest leaf.
const CLEARANCE: f64 = 0.45;
const RADII: Range<f64> = 0.14..0.3;
/// Trees for each road width of the lap, before those on the road are dropped.
const DENSITY: f64 = 1.3;
/// A crown of fewer logical pixels in radius than this has pointed lobes, which are cheaper.
const ROUND_FROM: f64 = 18.0;

pub(super) struct Tree {
    centre: DVec2,
    radius: f64,
}

/// The trees along some segments of a track, planted when they first come into view.
#[derive(Default)]
pub(super) struct Grove(OnceCell<Vec<Tree>>);

impl Grove {
    pub fn trees(&self, track: &Track, segments: Range<usize>) -> &[Tree] {
        self.0.get_or_init(|| segments.filter_map(|station| plant(track, station)).collect())
    }
}

fn plant(track: &Track, station: usize) -> Option<Tree> {
    let [chance, side, depth, size] = [0, 1, 2, 3].map(|draw| noise(4 * station as u64 + draw));
    let (width, stations) = (track.width(), track.stations());
    if chance > DENSITY * track.length() / stations.len() as f64 / width {
        return None;
    }
    let offset = (1.0 + depth * depth * (REACH - 2.0)) * width * (side - 0.5).signum();
    let centre = stations[station].centre + stations[station].normal * offset;
    let radius = (RADII.start + size * (RADII.end - RADII.start)) * width;
    let road = track.sample(track.locate(centre, None).distance);
    let room = centre.distance(road.centre) - road.left.max(road.right);
    (room > radius + CLEARANCE * width).then_some(Tree { centre, radius })
}

pub(super) fn paint<'a>(
    canvas: &mut Canvas,
    view: &Projection,
    trees: impl Iterator<Item = &'a Tree>,
) {
    let visible = view.visible();
    let trees: Vec<_> =
        trees.filter(|tree| visible.grown(2.0 * tree.radius).contains(tree.centre)).collect();
    // Each layer: its colour, how far it lies toward the sun, and its size.
    let layers =
        [(GRASS.mix(SHADOW, 0.3), -0.45, 1.0), (FOLIAGE, 0.0, 1.0), (SUNLIT_FOLIAGE, 0.24, 0.62)];
    for (color, sunward, size) in layers {
        for tree in &trees {
            let radius = tree.radius * view.scale;
            let centre = view.screen(tree.centre) + SUNWARD * radius * sunward;
            let turn = DVec2::from_angle(tree.centre.x + size).rotate(view.right);
            let stride = if radius * size < ROUND_FROM { 2 } else { 1 };
            canvas.polygon(
                CROWN.iter().step_by(stride).map(|&at| centre + turn.rotate(at) * radius * size),
                color,
            );
        }
    }
}

/// The edge of a crown of unit radius: a ring of round lobes.
static CROWN: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    const LOBES: u32 = 7;
    const STEPS: u32 = 4;
    let edge = |step: u32| {
        let lobes = f64::from(step) / f64::from(STEPS);
        let swell = (lobes.fract() * PI).sin();
        let depth = 0.12 + 0.14 * noise(u64::from(step / STEPS));
        DVec2::from_angle(lobes / f64::from(LOBES) * TAU) * (0.84 + depth * swell)
    };
    (0..LOBES * STEPS).map(edge).collect()
});

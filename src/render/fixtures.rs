//! Walls and pads.

use glam::DVec2;

use super::camera::Projection;
use super::outline::Outline;
use super::palette::{BARRIER, COOL, PANEL, SHADOW};
use super::sprites::{Placement, Sprites};
use super::{Canvas, SUNWARD};
use crate::physics::Wall;
use crate::script::WorldView;
use crate::world::Color;
use crate::world::draw::Bounds;

/// A wall has no thickness, so it is given this one, in logical pixels.
const WALL_WIDTH: f64 = 4.0;
/// On a circuit it is this share of the road's width instead, within these logical pixels.
const BARRIER_WIDTH: (f64, f64, f64) = (0.035, 1.0, 7.0);
/// How opaque a wall is that can be jumped.
const LOW_WALL: f64 = 0.55;

/// Walls in view that follow on from one another and look alike.
struct Chain {
    color: Color,
    /// Indices into the list of corners.
    corners: std::ops::Range<usize>,
}

pub(super) fn paint_walls(canvas: &mut Canvas, game: &WorldView, view: &Projection) {
    let (share, thinnest, thickest) = BARRIER_WIDTH;
    let width = game
        .track()
        .map_or(WALL_WIDTH, |track| (share * track.width() * view.scale).clamp(thinnest, thickest));
    let (chains, corners) = chain(game, view, view.visible().grown(2.0 * width / view.scale));
    let trace = |outline: &mut Outline, chains: &[Chain], shift: DVec2| {
        for chain in chains.iter().filter(|chain| chain.color.a > 0) {
            let corners = &corners[chain.corners.clone()];
            outline.stroke(corners.iter().map(|&corner| corner + shift), width);
            outline.disc(corners[0] + shift, width / 2.0);
            outline.disc(corners[corners.len() - 1] + shift, width / 2.0);
        }
    };
    canvas.fill(SHADOW.with_alpha(0.35), |outline| trace(outline, &chains, -SUNWARD * width));
    for alike in chains.chunk_by(|a, b| a.color == b.color) {
        canvas.fill(alike[0].color, |outline| trace(outline, alike, DVec2::ZERO));
    }
}

fn chain(game: &WorldView, view: &Projection, visible: Bounds) -> (Vec<Chain>, Vec<DVec2>) {
    let (mut chains, mut corners) = (Vec::<Chain>::new(), Vec::new());
    let mut end = None;
    for (index, wall) in game.world().walls().iter().enumerate() {
        if !Bounds::between(wall.a, wall.b).meets(visible) {
            continue;
        }
        let color = game
            .wall_look(index)
            .and_then(|look| look.color)
            .unwrap_or_else(|| default_color(wall));
        if end.replace((wall.b, color)) != Some((wall.a, color)) {
            chains.push(Chain { color, corners: corners.len()..corners.len() });
            corners.push(view.screen(wall.a));
        }
        corners.push(view.screen(wall.b));
        if let Some(chain) = chains.last_mut() {
            chain.corners.end = corners.len();
        }
    }
    (chains, corners)
}

fn default_color(wall: &Wall) -> Color {
    if wall.height.is_finite() { BARRIER.with_alpha(LOW_WALL) } else { BARRIER }
}

pub(super) fn paint_pads(
    canvas: &mut Canvas,
    game: &WorldView,
    view: &Projection,
    sprites: &mut Sprites,
) {
    let visible = view.visible();
    for (index, pad) in game.world().pads().iter().enumerate() {
        if pad.removed || !visible.grown(2.0 * pad.radius).contains(pad.centre) {
            continue;
        }
        let (centre, radius, look) =
            (view.screen(pad.centre), pad.radius * view.scale, game.pad_look(index));
        let color = look.color.unwrap_or(COOL);
        if let Some(name) = &look.sprite {
            sprites.paint(
                canvas,
                name,
                Placement { centre, size: 2.0 * radius, angle: 0.0 },
                color,
                false,
            );
            continue;
        }
        let rim = (radius * 0.12).clamp(1.0, 4.0);
        canvas.circle(centre, radius, color.mix(PANEL, 0.68).with_alpha(0.9));
        canvas.ring(centre, radius - rim / 2.0, rim, color);
    }
}

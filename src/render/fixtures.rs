//! Walls and pads.

use glam::DVec2;

use super::camera::Projection;
use super::joints::frame_at;
use super::outline::Outline;
use super::palette::{BARRIER, COOL, PANEL, SHADOW};
use super::sprites::{Placement, Sprites};
use super::{Canvas, SUNWARD};
use crate::draw::{Color, Style};
use crate::geometry::Bounds;
use crate::physics::{Frame, Wall};
use crate::script::WorldView;

/// A wall has no thickness, so it is given this one, in logical pixels.
const WALL_WIDTH: f64 = 4.0;
/// How opaque a wall is that can be jumped.
const LOW_WALL: f64 = 0.55;

/// Walls in view that follow on from one another and look alike.
struct Chain {
    color: Color,
    corners: Vec<DVec2>,
}

/// The walls that scripts added, with their indices. Those of a track or a map are part of its picture.
pub(super) fn loose_walls<'a>(game: &'a WorldView) -> impl Iterator<Item = (usize, &'a Wall)> {
    let walls = game.world().walls();
    game.loose_walls().into_iter().flatten().map(|index| (index, &walls[index]))
}

pub(super) fn paint_walls(canvas: &mut Canvas, game: &WorldView, view: &Projection, shadows: bool) {
    let chains = chains(game, view.visible().grown(2.0 * WALL_WIDTH / view.scale));
    let trace = |outline: &mut Outline, chains: &[Chain], shift: DVec2| {
        for Chain { corners, .. } in chains {
            let place = |corner: &DVec2| view.screen(*corner) + shift;
            outline.stroke(corners.iter().map(place), WALL_WIDTH);
            for end in corners.first().into_iter().chain(corners.last()) {
                outline.disc(place(end), WALL_WIDTH / 2.0);
            }
        }
    };
    if shadows {
        canvas.fill(SHADOW.with_alpha(0.35), |outline| {
            trace(outline, &chains, -SUNWARD * WALL_WIDTH)
        });
    }
    for alike in chains.chunk_by(|a, b| a.color == b.color) {
        canvas.fill(alike[0].color, |outline| trace(outline, alike, DVec2::ZERO));
    }
}

fn chains(game: &WorldView, visible: Bounds) -> Vec<Chain> {
    let mut chains = Vec::<Chain>::new();
    for (index, wall) in
        loose_walls(game).filter(|(_, wall)| Bounds::between(wall.a, wall.b).overlaps(visible))
    {
        let color = game
            .wall_look(index)
            .and_then(|look| look.color)
            .unwrap_or_else(|| default_color(wall));
        match chains.last_mut() {
            Some(chain) if chain.color == color && chain.corners.last() == Some(&wall.a) => {
                chain.corners.push(wall.b)
            }
            _ if color.a == 0 => {}
            _ => chains.push(Chain { color, corners: vec![wall.a, wall.b] }),
        }
    }
    chains
}

fn default_color(wall: &Wall) -> Color {
    if wall.height.is_finite() { BARRIER.with_alpha(LOW_WALL) } else { BARRIER }
}

pub(super) fn paint_pads(
    canvas: &mut Canvas,
    game: &WorldView,
    view: &Projection,
    fraction: f64,
    sprites: &mut Sprites,
) {
    let (visible, world) = (view.visible(), game.world());
    for (index, pad) in world.pads().iter().enumerate() {
        let ridden = pad.mount.and_then(|on| Some(on.pose(&frame_at(world, on.body, fraction)?)));
        let ((origin, angle), look) =
            (ridden.unwrap_or((pad.centre, pad.angle)), game.pad_look(index));
        let hidden = pad.removed || look.style == Some(Style::None);
        if hidden || !visible.grown(2.0 * pad.radius).contains(origin) {
            continue;
        }
        let (centre, radius) = (view.screen(origin), pad.radius * view.scale);
        let color = look.color.unwrap_or(COOL);
        if let Some(name) = &look.sprite {
            let placement = Placement::new(centre, 2.0 * radius, angle, Some(view));
            sprites.paint(canvas, name, placement, color, false);
            continue;
        }
        let solid = look.style == Some(Style::Plain);
        let inside = if solid { color } else { color.mix(PANEL, 0.68).with_alpha(0.9) };
        let rim = (radius * 0.12).clamp(1.0, 4.0);
        let Some(corners) = &pad.corners else {
            canvas.circle(centre, radius, inside);
            if !solid {
                canvas.ring(centre, radius - rim / 2.0, rim, color);
            }
            continue;
        };
        let frame = Frame::new(origin, angle);
        let corners = corners.iter().map(|&corner| view.screen(frame.to_world(corner)));
        canvas.polygon(corners.clone(), inside);
        if !solid {
            // Going one side further rounds the first corner like the others.
            canvas.path(corners.clone().chain(corners.take(2)), 0.7 * rim, color);
        }
    }
}

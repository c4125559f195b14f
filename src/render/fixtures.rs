//! Walls and pads.

use glam::DVec2;

use super::camera::Projection;
use super::outline::Outline;
use super::palette::{BARRIER, COOL, PANEL, SHADOW};
use super::picture::Placement;
use super::sprites::Sprites;
use super::{Canvas, SUNWARD};
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::physics::Wall;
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

/// The walls that scripts added, with their indices. A track's own are painted with its road.
pub(super) fn loose_walls<'a>(game: &'a WorldView) -> impl Iterator<Item = (usize, &'a Wall)> {
    let (walls, tracks) = (game.world().walls(), game.track_walls());
    (0..tracks.start).chain(tracks.end..walls.len()).map(|index| (index, &walls[index]))
}

pub(super) fn paint_walls(canvas: &mut Canvas, game: &WorldView, view: &Projection) {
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
    canvas.fill(SHADOW.with_alpha(0.35), |outline| trace(outline, &chains, -SUNWARD * WALL_WIDTH));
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
                Placement { centre, size: 2.0 * radius, angle: view.angle(0.0) },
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

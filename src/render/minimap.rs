//! The whole circuit, or the whole arena, in a corner of the view.

use glam::DVec2;

use super::Canvas;
use super::ball::{Orb, Stamps};
use super::bodies::color_of;
use super::camera::Projection;
use super::palette::{ACCENT, COOL, INK, MUTED, PANEL};
use crate::draw::{Look, Style};
use crate::geometry::Bounds;
use crate::script::WorldView;

// In logical pixels.
const SIDE: f64 = 190.0;
const MARGIN: f64 = 16.0;
const PADDING: f64 = 14.0;
const ROAD_WIDTH: f64 = 4.0;
const DOT: f64 = 3.5;
/// The map takes at most this share of the view's height.
const LARGEST_SHARE: f64 = 0.28;
/// The road is drawn through about this many points.
const ROAD_POINTS: usize = 160;
/// In a crowd, only this many walls, pads and bodies are shown.
const MOST_MARKS: usize = 400;

/// Paints the map of `extent`, unless it is all in view already.
pub(super) fn paint(
    canvas: &mut Canvas,
    game: &WorldView,
    view: &Projection,
    extent: Bounds,
    covered: Option<Bounds>,
    stamps: &mut Stamps,
) {
    let screen = view.area();
    if extent.corners().into_iter().all(|corner| screen.contains(view.screen(corner))) {
        return;
    }
    let side = SIDE.min(view.size.y * LARGEST_SHARE) - 2.0 * PADDING;
    if side <= 0.0 {
        return;
    }
    let fit = Projection::fitting(extent, DVec2::splat(side));
    let size = extent.size() * fit.scale;
    let above = |floor: f64| {
        Bounds::new(screen.max.with_y(floor) - MARGIN - PADDING - size, size).grown(PADDING)
    };
    let in_the_way = covered.filter(|covered| covered.overlaps(above(screen.max.y)));
    let frame = above(in_the_way.map_or(screen.max.y, |covered| covered.min.y));
    let map = Projection { size: 2.0 * frame.centre(), ..fit };
    canvas.rect(frame, 10.0, PANEL.with_alpha(0.8));
    canvas.clipped(frame, |canvas| {
        paint_ground_plan(canvas, game, &map);
        let seen = screen.corners().map(|corner| map.screen(view.world(corner)));
        canvas.path(seen.into_iter().chain([seen[0]]), 1.0, INK.with_alpha(0.25));
        paint_marks(canvas, game, &map, stamps);
    });
}

fn paint_ground_plan(canvas: &mut Canvas, game: &WorldView, map: &Projection) {
    let Some(track) = game.track() else {
        return canvas.fill(MUTED, |outline| {
            for wall in game.world().walls().iter().take(MOST_MARKS) {
                outline.stroke([wall.a, wall.b].map(|end| map.screen(end)), 1.5);
            }
        });
    };
    let stations = track.stations();
    let lap = stations.iter().step_by(stations.len().div_ceil(ROAD_POINTS)).chain(&stations[..1]);
    canvas.path(lap.map(|station| map.screen(station.centre)), ROAD_WIDTH, MUTED.mix(PANEL, 0.25));
    let across = stations[0].normal * 1.5 * ROAD_WIDTH / map.scale;
    let [from, to] = [-across, across].map(|end| map.screen(stations[0].centre + end));
    canvas.line(from, to, 2.0, ACCENT);
}

fn paint_marks(canvas: &mut Canvas, game: &WorldView, map: &Projection, stamps: &mut Stamps) {
    let world = game.world();
    let speck = |at: DVec2| Bounds::centred(map.screen(at), DVec2::splat(2.0));
    let is_drawn = |look: &Look| look.style != Some(Style::None);
    let pads = world.pads().iter().enumerate().take(MOST_MARKS);
    for (_, pad) in pads.filter(|&(index, _)| is_drawn(game.pad_look(index))) {
        canvas.rect(speck(pad.centre), 0.0, COOL);
    }
    // Backward, so that the first bodies, which a player's usually is, lie on top.
    let bodies = || {
        world
            .bodies()
            .iter()
            .enumerate()
            .take(MOST_MARKS)
            .rev()
            .filter(|&(index, _)| is_drawn(game.body_look(index)))
    };
    for (_, body) in bodies().filter(|&(index, _)| !game.has_controller(index)) {
        canvas.rect(speck(body.position.truncate()), 0.0, INK.with_alpha(0.6));
    }
    for (index, body) in bodies().filter(|&(index, _)| game.has_controller(index)) {
        let at = map.screen(body.position.truncate());
        stamps.paint(canvas, Orb::Ball, at, DOT, color_of(body, game.body_look(index)));
    }
}
